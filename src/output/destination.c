#include "output/destination.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/directory.h"
#include "base/text.h"
#include "io/output_file.h"
#include "ledger/claim.h"
#include "ledger/journal.h"
#include "output/expected_files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct gb_destination {
    gb_destination_options options;
    const gb_gate *gate;
    uint64_t program_id;
    gb_claim claim;
    gb_journal journal;
    gb_id_set own_outputs; /* the names under which this directory's runs write, by gb_output_id */
};

const char *gb_destination_directory(const gb_destination *self) {
    return self->options.directory;
}

char *gb_report_path(const char *directory, gb_shard shard) {
    return shard.count ? gb_sprintf("%s/report-%" PRIu32 "-of-%" PRIu32 ".json", directory,
                                    shard.index, shard.count)
                       : gb_sprintf("%s/report.json", directory);
}

/* Frees the path. */
static bool refuse_if_present(char *path, gb_error *error) {
    struct stat status;
    if (!path)
        return gb_fail_memory(error);
    bool absent = lstat(path, &status) != 0 ||
                  gb_fail(error, GB_ERROR_USAGE,
                          "%s is in the way, in a directory that gridbatch has not written to "
                          "before; choose another, or give --force",
                          path);
    free(path);
    return absent;
}

/* The first journal makes the directory ours for every shard, so each looks for all shards' files.
 */
static bool refuse_to_replace(const gb_destination *self, gb_error *error) {
    const char *directory = self->options.directory;
    gb_shard shard = {.index = 1, .count = self->options.shard.count};
    bool fine;
    do
        fine = refuse_if_present(gb_report_path(directory, shard), error);
    while (fine && shard.index++ < shard.count);
    for (size_t i = 0; fine && i < 2 * self->gate->set->selected_count; i++) {
        const gb_case *item = &self->gate->set->cases[i / 2];
        fine = !item->input.path ||
               refuse_if_present(gb_output_path(directory, item->name, i % 2), error);
    }
    return fine;
}

/* Before the lock is made, so that a refused directory stays as it was. */
static bool may_enter(const gb_destination *self, gb_error *error) {
    gb_claim seen = {0};
    if (!gb_claim_look(&seen, self->options.directory, error))
        return false;
    if (seen.ours || seen.empty || refuse_to_replace(self, error))
        return true;
    /* The file may be a shard's that started meanwhile. If so, its journal came before it. */
    return gb_claim_look(&seen, self->options.directory, error) && seen.ours;
}

static gb_target target_of(const gb_destination *self, const gb_case *item, const char *path,
                           bool gzip) {
    return (gb_target){.path = path,
                       .purpose = GB_FOR_OUTPUT,
                       .is_own_output = gb_output_is_listed(&self->own_outputs, item->name, gzip),
                       .by_program = self->options.by_program,
                       .in_empty_directory = self->claim.empty};
}

gb_destination *gb_destination_open(const gb_destination_options *options, gb_error *error) {
    gb_destination *self = gb_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (gb_destination){*options, .claim = {.lock_fd = -1, .shard = options->shard},
                             .journal.fd = -1};
    gb_name_share(options->shard, self->claim.share);
    /* A directory that cannot be looked into is found out on entering it. */
    if (options->update || !gb_claim_look(&self->claim, options->directory, error) ||
        !self->claim.ours ||
        (gb_claim_lock(&self->claim, options->directory, error) &&
         (!options->resume || gb_journal_load(&self->journal, options->directory, error))))
        return self;
    gb_destination_close(self);
    return NULL;
}

bool gb_destination_enter(gb_destination *self, gb_gate *gate, uint64_t program_id,
                          gb_error *error) {
    const gb_destination_options *options = &self->options;
    self->gate = gate;
    self->program_id = program_id;
    if (options->update)
        return gb_expected_files_prepare(gate, !options->shard.count, error);
    if (!gb_make_synced_directory(options->directory, options->sync, error) ||
        !(options->force || self->claim.ours || may_enter(self, error)) ||
        !gb_claim_lock(&self->claim, options->directory, error) ||
        !gb_claim_look(&self->claim, options->directory, error))
        return false;
    if (self->claim.ours)
        gb_claim_sweep(&self->claim, options->directory);
    return gb_list_outputs(options->directory, &self->claim, gate, options->gzip, options->sync,
                           &self->own_outputs, error) &&
           gb_journal_open(&self->journal, options->directory, self->claim.share, options->resume,
                           error);
}

void gb_destination_close(gb_destination *destination) {
    if (!destination)
        return;
    gb_journal_close(&destination->journal);
    gb_claim_release(&destination->claim);
    gb_buffer_free(&destination->own_outputs.ids);
    free(destination);
}

/* The input's id covers the problem. */
static uint64_t receipt(const gb_destination *self, const gb_record *record,
                        uint64_t output_digest) {
    const uint64_t parts[] = {record->input_id, self->program_id, output_digest};
    return gb_digest(parts, sizeof parts, gb_digest(record->name, strlen(record->name), 0));
}

static bool remove_output(const char *path, bool sync, gb_error *error) {
    if (unlink(path) == 0)
        return !sync || gb_sync_parent_directory(path, error) || gb_fail_in(error, path);
    return errno == ENOENT || errno == EISDIR || errno == ENAMETOOLONG ||
           gb_fail_errno(error, errno, "%s: cannot remove this older output", path);
}

/* Of NAME.out and NAME.out.gz, removes the one that this run does not write. */
static bool remove_counterpart(const gb_destination *self, const gb_case *item, gb_error *error) {
    if (self->claim.empty)
        return true;
    char *path = gb_output_path(self->options.directory, item->name, !self->options.gzip);
    if (!path)
        return gb_fail_memory(error);
    gb_target target = target_of(self, item, path, !self->options.gzip);
    bool fine = gb_gate_allows(self->gate, &target, error)
                    ? remove_output(path, self->options.sync, error)
                    : error->kind == GB_ERROR_USAGE;
    free(path);
    return fine;
}

static bool digest_rest(gb_source *source, uint64_t *digest) {
    gb_error error;
    gb_digester *digester = gb_digester_new();
    bool fine = digester != NULL;
    while (fine && gb_source_available(source)) {
        gb_digester_add(digester, source->next, gb_source_available(source));
        source->next = source->end;
        fine = gb_source_fill(source, 1, &error);
    }
    if (fine)
        *digest = gb_digester_value(digester);
    gb_digester_free(digester);
    return fine;
}

static bool has_quick_digest(const gb_destination *self, const gb_instance *instance) {
    return !self->options.by_program && !self->options.gzip && instance->type->answer_id;
}

bool gb_destination_reuse(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_record *record) {
    if (!self->journal.receipts.ids.size)
        return false;
    uint64_t mark = gb_now_ns(), digest;
    gb_instance *instance = worker->instance;
    gb_source *source = worker->sources;
    gb_error error;
    char *path = gb_output_path(self->options.directory, item->name, self->options.gzip);
    record->reused =
        path && gb_source_open(source, path, GB_SOURCE_STORED, &error) &&
        (has_quick_digest(self, instance) ? instance->type->answer_id(instance, source, &digest)
                                          : digest_rest(source, &digest)) &&
        gb_id_set_has(&self->journal.receipts, receipt(self, record, digest)) &&
        remove_counterpart(self, item, &error);
    if (record->reused)
        record->output_bytes = source->stored_bytes;
    gb_source_close(source);
    record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    free(path);
    return record->reused;
}

static bool write_output(gb_destination *self, const gb_case *item, gb_worker *worker,
                         gb_content answer, const gb_record *record, gb_error *error) {
    char *path = gb_output_path(self->options.directory, item->name, self->options.gzip);
    gb_sink *sink = &worker->sink;
    sink->skips_digest = has_quick_digest(self, worker->instance);
    gb_target target = target_of(self, item, path, self->options.gzip);
    gb_file_options options = {.compression = self->options.gzip ? GB_GZIP_FAST : GB_PLAIN,
                               .sync = self->options.sync,
                               .owner = self->claim.share,
                               .stamp = true,
                               .keep_if_same = !self->claim.empty};
    bool fine = path ? gb_gate_write(self->gate, &target, sink, options, answer, error)
                     : gb_fail_memory(error);
    free(path);
    if (!fine)
        return false;
    uint64_t digest = sink->digest;
    if (sink->skips_digest)
        worker->instance->type->answer_id(worker->instance, NULL, &digest);
    gb_journal_add(&self->journal, receipt(self, record, digest));
    return remove_counterpart(self, item, error);
}

bool gb_destination_write(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_content answer, gb_record *record) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    bool update = self->options.update;
    bool written = update ? gb_expected_files_write(self->gate, item, self->options.sync,
                                                    &worker->sink, answer, &error)
                          : write_output(self, item, worker, answer, record, &error);
    record->phase_ns[GB_PHASE_WRITE] += gb_lap_ns(&mark);
    if (!written)
        return gb_record_fail(record, &error, NULL);
    record->output_bytes = worker->sink.stored_bytes;
    record->updated = update;
    return true;
}
