#include "commands/floor_job.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/numbers.h"
#include "batch/loop.h"
#include "io/output_file.h"
#include "output/destination.h"

#include <stdlib.h>

typedef struct copier {
    gb_source source;
    gb_sink sink;
    uint64_t size;
    uint64_t filling[GB_SINK_BLOCK_BYTES / 8]; /* noise, which no file system can leave out */
} copier;

static void *open_copier(void *plan, const gb_cancel *cancel, gb_error *error) {
    (void)plan;
    copier *self = gb_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->source.cancel = self->sink.cancel = cancel;
    self->sink.skips_digest = true;
    for (size_t i = 0; i < GB_COUNT(self->filling); i++)
        self->filling[i] = gb_digest(&i, sizeof i, 0);
    return self;
}

static void close_copier(void *worker) {
    copier *self = worker;
    gb_source_free(&self->source);
    gb_sink_free(&self->sink);
    free(self);
}

static bool read_through(gb_source *source, const gb_file *file, gb_error *error) {
    bool read = gb_source_open_file(source, file, GB_SOURCE_STORED, error);
    for (; read && !source->ended; read = gb_source_fill(source, 1, error))
        source->next = source->end;
    gb_source_close(source);
    return read || gb_fail_in(error, file->label);
}

static bool write_filling(gb_sink *sink, const void *worker, gb_error *error) {
    (void)error;
    const copier *self = worker;
    gb_sink_expect(sink, self->size);
    for (uint64_t done = 0; done < self->size; done += sizeof self->filling)
        gb_sink_write(sink, self->filling, GB_MIN(self->size - done, sizeof self->filling));
    return true;
}

static void copy_case(void *context, void *worker, size_t index, gb_record *record) {
    const cli_floor_plan *plan = context;
    const gb_case *item = &plan->set->cases[index];
    copier *self = worker;
    gb_error error;
    uint64_t mark = gb_now_ns();
    bool fine = ((item->input.path && index < plan->model->record_count) ||
                 gb_fail(&error, GB_ERROR_SYSTEM, "the set changed meanwhile")) &&
                read_through(&self->source, &item->input, &error) &&
                (!plan->reads_expected || !item->expected.path ||
                 read_through(&self->source, &item->expected, &error));
    record->phase_ns[GB_PHASE_READ] = gb_lap_ns(&mark);
    char *path = gb_output_path(plan->directory, item->name, false);
    self->size = fine ? plan->model->records[index].output_bytes : 0;
    if (!fine || !(path || gb_fail_memory(&error)) ||
        !gb_write_file(&self->sink, path, &(gb_file_options){0}, (gb_content){write_filling, self},
                       &error))
        gb_record_fail(record, &error, NULL);
    free(path);
}

gb_job cli_floor_job(cli_floor_plan *plan) {
    return (gb_job){.context = plan,
                    .open_worker = open_copier,
                    .close_worker = close_copier,
                    .run = copy_case,
                    .set = plan->set,
                    .reads_expected = plan->reads_expected};
}
