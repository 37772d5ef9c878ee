#include "output/destination.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/directory.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/temporary.h"
#include "problem/several.h"
#include "set/partner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct gb_destination {
    gb_destination_options options;
    const gb_gate *gate;
    uint64_t program_id;
    gb_ledger ledger;
    char *report_path;
    /* An output may lie where an input's expected file would. Somebody may then correct it, so the
     * list has to seal its bytes. */
    bool among_inputs;
    struct {
        bool listed, marked;
    } * now; /* by case: what this run has done in the ledger */
};

/* One form of a case's output. */
typedef struct output {
    char *path;
    const char *file; /* the end of that: its path within the directory */
    bool listed;
} output;

const gb_destination_options *gb_destination_options_of(const gb_destination *self) {
    return &self->options;
}

char *gb_output_path(const char *directory, const char *name, bool gzip) {
    return gb_sprintf("%s%s%s.out%s", directory, gb_has_suffix(directory, "/") ? "" : "/", name,
                      gzip ? ".gz" : "");
}

/* The caller frees its path, which is NULL if memory ran out. */
static output output_of(const gb_destination *self, const char *name, bool gzip) {
    output found = {.path = gb_output_path(self->options.directory, name, gzip)};
    if (found.path) {
        found.file = strchr(found.path, '\0') - strlen(name) - strlen(gzip ? ".out.gz" : ".out");
        found.listed = gb_ledger_lists(&self->ledger, found.file);
    }
    return found;
}

static bool exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 || errno == ENOMEM;
}

/* A power cut may leave a file empty or full of zeros, and take its name off the list as well. */
static bool is_in_the_way(const gb_destination *self, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOMEM;
    if (!self->ledger.used || !S_ISREG(status.st_mode))
        return true;
    gb_source source = {0};
    gb_error unused;
    bool is_void = gb_source_open(&source, path, GB_SOURCE_STORED, &unused);
    while (is_void && gb_source_available(&source))
        is_void = !*source.next++ && gb_source_fill(&source, 1, &unused);
    gb_source_free(&source);
    return !is_void;
}

static bool fail_in_the_way(const char *path, gb_error *error) {
    return gb_fail(error, GB_ERROR_USAGE,
                   "%s is in the way, and gridbatch did not write it; choose another directory, or "
                   "give --force",
                   path);
}

gb_destination *gb_destination_open(const gb_destination_options *options, gb_reports *reports,
                                    gb_content report, gb_error *error) {
    gb_destination *self = gb_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (gb_destination){.options = *options,
                             .ledger = {.directory = options->directory,
                                        .shard = options->shard,
                                        .resume = options->resume,
                                        .sync = options->sync}};
    if (options->update ||
        (gb_ledger_open(&self->ledger, error) &&
         (self->report_path = gb_reports_add_directory(reports, &self->ledger, report, error))))
        return self;
    gb_destination_close(self);
    return NULL;
}

/* A directory that has no list is better left as it is than half written. */
static bool check_way_is_free(const gb_destination *self, gb_error *error) {
    const gb_set *set = self->gate->set;
    bool fine =
        !is_in_the_way(self, self->report_path) || fail_in_the_way(self->report_path, error);
    if (self->ledger.used || access(self->options.directory, F_OK) != 0)
        return fine;
    for (const gb_case *item = set->cases; fine && item < set->cases + set->count; item++) {
        char *path = gb_output_path(self->options.directory, item->name, self->options.gzip);
        fine = path ? !item->input.path || !exists(path) || fail_in_the_way(path, error)
                    : gb_fail_memory(error);
        free(path);
    }
    return fine;
}

bool gb_destination_enter(gb_destination *self, gb_gate *gate, uint64_t program_id,
                          gb_error *error) {
    const gb_destination_options *options = &self->options;
    self->gate = gate;
    self->program_id = program_id;
    if (options->update)
        return gb_expected_files_prepare(gate, !options->shard.count, error);
    const gb_target report = {.path = self->report_path, .purpose = GB_FOR_OUTPUT};
    if (!(options->force || check_way_is_free(self, error)) ||
        !gb_gate_allows(gate, &report, error) || !gb_ledger_enter(&self->ledger, error))
        return false;
    self->among_inputs = self->ledger.holds_others || gb_has_folder_of_inputs(options->directory);
    self->now = gb_share_memory((gate->set->count + 1) * sizeof *self->now, error);
    return self->now;
}

static bool has_output(const gb_destination *self, const char *name, bool gzip) {
    char *path = gb_output_path(self->options.directory, name, gzip);
    bool found = !path || exists(path);
    free(path);
    return found;
}

bool gb_destination_mark(gb_destination *self, const gb_case *item, const gb_record *record,
                         gb_error *error) {
    const gb_ledger *ledger = &self->ledger;
    if (!ledger->holds_files && !ledger->holds_marks)
        return true;
    bool *marked = &self->now[item - self->gate->set->cases].marked;
    if (record->written || record->reused)
        return !(ledger->holds_marks || *marked) ||
               gb_ledger_mark(ledger, item->name, false, error);
    bool outdated = gb_status_failed(record->status) && !*marked &&
                    (has_output(self, item->name, false) || has_output(self, item->name, true));
    return !outdated || (*marked = gb_ledger_mark(ledger, item->name, true, error));
}

void gb_destination_close(gb_destination *self) {
    if (!self)
        return;
    if (!self->options.update)
        gb_ledger_close(&self->ledger);
    if (self->now)
        gb_unshare_memory(self->now, (self->gate->set->count + 1) * sizeof *self->now);
    free(self->report_path);
    free(self);
}

void gb_destination_leave_lock(gb_destination *self) {
    if (!self->options.update)
        close(self->ledger.lock_fd);
}

void gb_destination_distrust(const gb_destination *self) {
    if (!self->options.update)
        gb_ledger_drop_receipts(&self->ledger);
}

void gb_destination_clear_up(const gb_destination *self, const gb_case *item) {
    if (self->options.update) {
        gb_expected_files_clear_up(item);
        return;
    }
    char *path = gb_output_path(self->options.directory, item->name, self->options.gzip);
    if (path)
        gb_remove_leftovers_beside(path, false);
    free(path);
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

/* Of a file with these bytes. That for 0 says that the file has been sealed at all. */
static uint64_t seal_of(const output *file, uint64_t digest) {
    return gb_digest(file->file, strlen(file->file), digest);
}

static bool seal(const gb_destination *self, const output *file, uint64_t digest, gb_error *error) {
    return gb_ledger_seal(&self->ledger, seal_of(file, digest), error) &&
           gb_ledger_seal(&self->ledger, seal_of(file, 0), error);
}

static bool digest_file(const output *file, uint64_t *digest) {
    gb_source source = {0};
    gb_error unused;
    bool read = gb_source_open(&source, file->path, GB_SOURCE_STORED, &unused) &&
                digest_rest(&source, digest);
    gb_source_free(&source);
    return read;
}

static bool is_unsealed(const gb_destination *self, const output *file) {
    return self->among_inputs && !gb_ledger_has_seal(&self->ledger, seal_of(file, 0));
}

static gb_origin origin_of(const gb_destination *self, const output *file) {
    if (!file->listed || !self->among_inputs)
        return file->listed ? GB_AS_WRITTEN : GB_UNLISTED;
    if (is_unsealed(self, file))
        return self->options.force ? GB_AS_WRITTEN : GB_UNSEALED;
    uint64_t digest;
    bool sealed =
        digest_file(file, &digest) && gb_ledger_has_seal(&self->ledger, seal_of(file, digest));
    return sealed ? GB_AS_WRITTEN : GB_CHANGED;
}

static bool gate_allows(const gb_destination *self, const output *file, gb_error *error) {
    const gb_target target = {
        .path = file->path, .purpose = GB_FOR_OUTPUT, .origin = origin_of(self, file)};
    return gb_gate_allows(self->gate, &target, error);
}

/* Of NAME.out and NAME.out.gz, removes the one that this run does not write, if it may. */
static bool remove_other_form(const gb_destination *self, const gb_case *item, gb_error *error) {
    if (!self->ledger.holds_files)
        return true;
    output file = output_of(self, item->name, !self->options.gzip);
    bool fine = file.path || gb_fail_memory(error);
    if (fine && (file.listed || self->options.force) && exists(file.path)) {
        if (!gate_allows(self, &file, error))
            fine = error->kind != GB_ERROR_MEMORY;
        else if (unlink(file.path) == 0)
            fine = !self->options.sync || gb_sync_parent_directory(file.path, error) ||
                   gb_fail_in(error, file.path);
        else if (errno != ENOENT)
            fine = gb_fail_errno(error, errno, "%s: cannot remove this older output", file.path);
    }
    free(file.path);
    return fine;
}

/* The input's id covers the problem. */
static uint64_t receipt(const gb_destination *self, const gb_worker *worker,
                        const gb_record *record, uint64_t output_digest) {
    uint64_t code = self->program_id + (worker->part ? worker->part->id : 0);
    const uint64_t parts[] = {record->input_id, code, output_digest};
    return gb_digest(parts, sizeof parts, gb_digest(record->name, strlen(record->name), 0));
}

static bool has_quick_digest(const gb_destination *self, const gb_instance *instance) {
    return !self->options.by_program && !self->options.gzip && instance->type->answer_id;
}

bool gb_destination_reuse(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_record *record) {
    if (!self->ledger.receipts.count)
        return false;
    uint64_t mark = gb_now_ns(), digest;
    gb_instance *instance = worker->instance;
    gb_source *source = worker->sources;
    gb_error error;
    output file = output_of(self, item->name, self->options.gzip);
    record->reused =
        file.path && gb_source_open(source, file.path, GB_SOURCE_STORED, &error) &&
        (has_quick_digest(self, instance) ? instance->type->answer_id(instance, source, &digest)
                                          : digest_rest(source, &digest)) &&
        gb_id_set_has(&self->ledger.receipts, receipt(self, worker, record, digest)) &&
        (!is_unsealed(self, &file) ||
         (digest_file(&file, &digest) && seal(self, &file, digest, &error))) &&
        remove_other_form(self, item, &error);
    if (record->reused)
        record->output_bytes = source->stored_bytes;
    gb_source_close(source);
    record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    free(file.path);
    return record->reused;
}

/* The rule for outputs. A file that holds the answer already needs no replacing. */
static bool place(gb_destination *self, const gb_case *item, const output *file, gb_sink *sink,
                  gb_content answer, gb_error *error) {
    const gb_file_options options = {.compression = self->options.gzip ? GB_GZIP_FAST : GB_PLAIN,
                                     .sync = self->options.sync,
                                     .replace = true,
                                     .owner = self->ledger.share};
    bool *listed_now = &self->now[item - self->gate->set->cases].listed;
    if (self->ledger.holds_files && !*listed_now) {
        if (file->listed && gb_file_holds(sink, file->path, &options, answer, true))
            return true;
        if (!gate_allows(self, file, error))
            return false;
        if (!file->listed && !self->options.force && is_in_the_way(self, file->path))
            return gb_file_holds(sink, file->path, &options, answer, false) ||
                   fail_in_the_way(file->path, error);
    }
    if (!file->listed && !*listed_now &&
        !(*listed_now = gb_ledger_list(&self->ledger, file->file, error)))
        return false;
    return gb_write_file(sink, file->path, &options, answer, error);
}

static bool write_output(gb_destination *self, const gb_case *item, gb_worker *worker,
                         gb_content answer, const gb_record *record, gb_error *error) {
    output file = output_of(self, item->name, self->options.gzip);
    gb_sink *sink = &worker->sink;
    bool is_quick = has_quick_digest(self, worker->instance);
    sink->skips_digest = is_quick && !self->among_inputs;
    bool fine = file.path ? place(self, item, &file, sink, answer, error) : gb_fail_memory(error);
    uint64_t digest = sink->digest;
    if (fine && self->among_inputs)
        fine = seal(self, &file, digest, error);
    free(file.path);
    if (!fine)
        return false;
    if (is_quick)
        worker->instance->type->answer_id(worker->instance, NULL, &digest);
    gb_ledger_add_receipt(&self->ledger, receipt(self, worker, record, digest));
    return remove_other_form(self, item, error);
}

bool gb_destination_write(gb_destination *self, const gb_case *item, gb_worker *worker,
                          gb_content answer, gb_record *record) {
    uint64_t mark = gb_now_ns();
    gb_error error;
    bool update = self->options.update;
    record->written = update ? gb_expected_files_write(self->gate, item, self->options.sync,
                                                       &worker->sink, answer, &error)
                             : write_output(self, item, worker, answer, record, &error);
    record->phase_ns[GB_PHASE_WRITE] += gb_lap_ns(&mark);
    if (!record->written)
        return gb_record_fail(record, &error, NULL);
    record->output_bytes = worker->sink.stored_bytes;
    record->updated = update;
    return true;
}
