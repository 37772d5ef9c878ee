#include "batch/destination.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/directory.h"
#include "base/text.h"
#include "batch/claim.h"
#include "batch/expected_files.h"
#include "batch/journal.h"
#include "io/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct gb_destination {
    gb_destination_options options;
    const gb_set *set;
    gb_claim claim;
    gb_journal journal;
    gb_expected_files expected_files;
    char *report_path, *old_report_path;
};

char *gb_output_path(const char *directory, const char *name, bool gzip) {
    return gb_sprintf("%s%s%s.out%s", directory, gb_has_suffix(directory, "/") ? "" : "/", name,
                      gzip ? ".gz" : "");
}

char *gb_destination_output_path(const gb_destination *destination, const gb_case *item) {
    return gb_output_path(destination->options.directory, item->name, destination->options.gzip);
}

static char *report_path(const char *directory, gb_shard shard) {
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
        fine = refuse_if_present(report_path(directory, shard), error);
    while (fine && shard.index++ < shard.count);
    for (size_t i = 0; fine && i < 2 * self->set->selected_count; i++) {
        const gb_case *item = &self->set->cases[i / 2];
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

/* In a directory that was empty, nothing can be the set's, and no look is needed. */
static bool belongs_to_set(const gb_destination *self, const char *path) {
    return !self->claim.empty && gb_set_holds_file(self->set, path);
}

/* If this run dies, the report of the one before must neither pass for its own nor be lost. The
 * journal, which is open by now, keeps the directory ours. */
static bool set_old_report_aside(gb_destination *self, gb_error *error) {
    const char *path = self->report_path;
    self->old_report_path =
        gb_sprintf("%s/.gridbatch-old-report-%s", self->options.directory, self->claim.share);
    if (!self->old_report_path)
        return gb_fail_memory(error);
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISDIR(status.st_mode) || belongs_to_set(self, path))
        return true;
    return rename(path, self->old_report_path) == 0 ||
           gb_fail_errno(error, errno, "%s: cannot set this older report aside", path);
}

static bool open_directory(gb_destination *self, gb_error *error) {
    const gb_destination_options *options = &self->options;
    self->report_path = report_path(options->directory, options->shard);
    if (!self->report_path)
        return gb_fail_memory(error);
    return gb_make_synced_directory(options->directory, options->sync, error) &&
           (options->force || may_enter(self, error)) &&
           gb_claim_take(&self->claim, options->directory, options->shard, error) &&
           gb_journal_open(&self->journal, options->directory, self->claim.share, options->resume,
                           error) &&
           set_old_report_aside(self, error);
}

gb_destination *gb_destination_open(const gb_destination_options *options, const gb_set *set,
                                    gb_error *error) {
    gb_destination *self = malloc(sizeof *self);
    if (!self) {
        (void)gb_fail_memory(error);
        return NULL;
    }
    *self = (gb_destination){*options, set, .claim.lock_fd = -1, .journal.fd = -1};
    if (options->update ? gb_expected_files_open(&self->expected_files, set, options->sync, error)
                        : open_directory(self, error))
        return self;
    gb_destination_close(self);
    return NULL;
}

void gb_destination_close(gb_destination *destination) {
    if (!destination)
        return;
    gb_expected_files_close(&destination->expected_files);
    gb_journal_close(&destination->journal);
    gb_claim_release(&destination->claim);
    free(destination->report_path);
    free(destination->old_report_path);
    free(destination);
}

static bool write_in_directory(const gb_destination *self, const char *path, bool gzip,
                               gb_sink *sink, gb_content content, gb_error *error) {
    if (belongs_to_set(self, path))
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s: not replaced, for it is an input or expected file of the set", path);
    gb_file_options options = {.compression = gzip ? GB_GZIP_FAST : GB_PLAIN,
                               .sync = self->options.sync,
                               .owner = self->claim.share};
    return gb_write_file(sink, path, &options, content, error);
}

bool gb_destination_write_report(gb_destination *destination, gb_content report, gb_error *error) {
    gb_sink sink = {0};
    bool fine =
        !destination->report_path ||
        write_in_directory(destination, destination->report_path, false, &sink, report, error);
    gb_sink_free(&sink);
    if (fine && destination->old_report_path && access(destination->old_report_path, F_OK) == 0)
        unlink(destination->old_report_path);
    return fine;
}

/* The input's id covers the problem. */
static uint64_t receipt(const gb_destination *self, const gb_record *record,
                        uint64_t output_digest) {
    const uint64_t parts[] = {record->input_id, self->options.program_id, output_digest};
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
    bool fine = belongs_to_set(self, path) || remove_output(path, self->options.sync, error);
    free(path);
    return fine;
}

static bool digest_file(gb_source *source, const char *path, uint64_t *digest) {
    gb_error error;
    gb_digester *digester = gb_digester_new();
    bool fine = digester && gb_source_open(source, path, GB_SOURCE_STORED, &error);
    while (fine && gb_source_available(source)) {
        gb_digester_add(digester, source->next, gb_source_available(source));
        source->next = source->end;
        fine = gb_source_fill(source, 1, &error);
    }
    if (fine)
        *digest = gb_digester_value(digester);
    gb_source_close(source);
    gb_digester_free(digester);
    return fine;
}

/* gridbatch's own plain answers are digested as bits, an eighth of their bytes. `own` is the
 * workspace that makes the answer, or NULL if another program does. */
static bool goes_by_bits(const gb_destination *self, const gb_workspace *own) {
    return own && !self->options.gzip;
}

static bool digest_bits(gb_workspace *own, const char *path, uint64_t *digest) {
    gb_error error;
    bool fine = gb_source_open(&own->source, path, GB_SOURCE_STORED, &error) &&
                gb_workspace_identify_clean_answer(own, digest);
    gb_source_close(&own->source);
    return fine;
}

static bool reuse(gb_destination *self, const gb_case *item, gb_source *source, gb_workspace *own,
                  gb_record *record) {
    if (!self->journal.receipts.size)
        return false;
    uint64_t mark = gb_now_ns(), digest;
    gb_error error;
    char *path = gb_destination_output_path(self, item);
    record->reused = path &&
                     (goes_by_bits(self, own) ? digest_bits(own, path, &digest)
                                              : digest_file(source, path, &digest)) &&
                     gb_journal_holds(&self->journal, receipt(self, record, digest)) &&
                     remove_counterpart(self, item, &error);
    if (record->reused)
        record->output_bytes = source->stored_bytes;
    record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    free(path);
    return record->reused;
}

bool gb_destination_reuse(gb_destination *destination, const gb_case *item, gb_source *source,
                          gb_record *record) {
    return reuse(destination, item, source, NULL, record);
}

bool gb_destination_reuse_own(gb_destination *destination, const gb_case *item,
                              gb_workspace *workspace, gb_record *record) {
    return reuse(destination, item, &workspace->source, workspace, record);
}

static bool write_output(gb_destination *self, const gb_case *item, gb_sink *sink,
                         gb_content answer, const gb_workspace *own, const gb_record *record,
                         gb_error *error) {
    char *path = gb_destination_output_path(self, item);
    bool by_bits = sink->skips_digest = goes_by_bits(self, own);
    bool fine = path ? write_in_directory(self, path, self->options.gzip, sink, answer, error)
                     : gb_fail_memory(error);
    free(path);
    if (!fine)
        return false;
    uint64_t digest = by_bits ? gb_answer_id(&own->answer) : sink->digest;
    gb_journal_add(&self->journal, receipt(self, record, digest));
    return remove_counterpart(self, item, error);
}

static bool write_answer(gb_destination *self, const gb_case *item, gb_sink *sink,
                         gb_content answer, const gb_workspace *own, gb_record *record) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    bool update = self->options.update;
    bool written = update
                       ? gb_expected_files_write(&self->expected_files, item, sink, answer, &error)
                       : write_output(self, item, sink, answer, own, record, &error);
    record->phase_ns[GB_PHASE_WRITE] += gb_lap_ns(&mark);
    if (!written)
        return gb_record_fail(record, &error, NULL);
    record->output_bytes = sink->stored_bytes;
    record->updated = update;
    return true;
}

bool gb_destination_write(gb_destination *destination, const gb_case *item, gb_sink *sink,
                          gb_content answer, gb_record *record) {
    return write_answer(destination, item, sink, answer, NULL, record);
}

bool gb_destination_write_own(gb_destination *destination, const gb_case *item,
                              gb_workspace *workspace, gb_record *record) {
    return write_answer(destination, item, &workspace->sink, gb_workspace_answer(workspace),
                        workspace, record);
}
