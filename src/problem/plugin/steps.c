/* Reading, solving and writing a case of a user's own problem. */
#include "problem/plugin/task.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "grid/case_reader.h"
#include "io/contents.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static gb_instance *open_task(const void *definition, const gb_cancel *cancel, gb_error *error) {
    const gb_plugin *problem = definition;
    const gb_kernels *kernels = gb_kernels_choose(error);
    gridbatch_task *task = kernels ? gb_allocate(1, sizeof *task, error) : NULL;
    if (!task)
        return NULL;
    task->instance = (gb_instance){.problem = problem->name,
                                   .many_answers = problem->functions.check,
                                   .reads_bytes = !problem->format.own};
    task->problem = problem;
    task->kernels = kernels;
    task->own_source.cancel = cancel;
    return &task->instance;
}

static void close_task(gb_instance *instance) {
    gridbatch_task *task = (gridbatch_task *)instance;
    gb_buffer *buffers[] = {&task->grid.bytes.memory, &task->bytes, &task->scratch,
                            &task->answer.memory,     &task->text,  &task->texts[0],
                            &task->texts[1]};
    for (size_t i = 0; i < GB_COUNT(buffers); i++)
        gb_buffer_free(buffers[i]);
    gb_digester_free(task->grid.digester);
    gb_source_free(&task->own_source);
    free(task);
}

static bool look(const void *definition, gb_source *source, bool *is_case, gb_error *error) {
    const gb_format *format = &((const gb_plugin *)definition)->format;
    gb_grid grid;
    return !format->own ||
           gb_look_at_case(source, (gb_formats){NULL, format}, &grid, is_case, error);
}

static bool read_case(gb_instance *instance, gb_source *source, gb_error *error) {
    gridbatch_task *task = (gridbatch_task *)instance;
    gb_byte_grid *cells = &task->grid.bytes;
    task->input = (gridbatch_input){.context = task->problem->functions.context};
    if (instance->reads_bytes) {
        bool read = gb_read_rest(source, &task->bytes, error);
        task->input.bytes = task->bytes.data;
        task->input.size = task->bytes.size;
        return read;
    }
    if (!task->grid.digester && !(task->grid.digester = gb_digester_new()))
        return gb_fail_memory(error);
    gb_digester_reset(task->grid.digester);
    bool read = gb_read_case(source, task->kernels, (gb_formats){NULL, &task->problem->format},
                             &task->grid, &instance->title_lines, error);
    task->input.rows = instance->rows = task->grid.cells.rows;
    task->input.cols = instance->cols = task->grid.cells.cols;
    if (!read)
        return false;
    gb_byte_grid_frame(cells);
    task->input.cells = gb_byte_row(cells, 0);
    task->input.stride = task->input.cols + 1;
    task->input.numbers = task->grid.numbers;
    return true;
}

static uint64_t input_id(const gb_instance *instance) {
    const gridbatch_task *task = (const gridbatch_task *)instance;
    if (instance->reads_bytes)
        return gb_digest(task->bytes.data, task->bytes.size, 0);
    uint64_t id = gb_digester_value(task->grid.digester);
    id = gb_digest(task->grid.numbers, task->problem->grid.numbers * sizeof(int64_t), id);
    return gb_digest(instance->problem, strlen(instance->problem), id);
}

static bool solve(gb_instance *instance, gb_error *error) {
    gridbatch_task *task = (gridbatch_task *)instance;
    task->answer.rows = 0;
    gb_buffer_clear(&task->text);
    gb_task_begin(task, true);
    if (!gb_task_end(task, task->problem->functions.solve(task, &task->input), GRIDBATCH_INVALID,
                     error))
        return false;
    /* A loop over whole rows may well have written over their ends. */
    if (task->answer.rows)
        gb_byte_grid_end_rows(&task->answer);
    return true;
}

static bool write_input(gb_sink *sink, const void *instance, gb_error *error) {
    (void)error;
    const gridbatch_task *task = instance;
    for (unsigned i = 0, count = task->problem->grid.numbers; i < count; i++)
        gb_sink_printf(sink, "%" PRId64 "%c", task->grid.numbers[i], i + 1 < count ? ' ' : '\n');
    if (task->instance.reads_bytes)
        gb_sink_write(sink, task->bytes.data, task->bytes.size);
    else
        gb_sink_write(sink, task->input.cells, gb_byte_grid_size(&task->grid.bytes));
    return true;
}

static bool write_answer(gb_sink *sink, const void *instance, gb_error *error) {
    (void)error;
    size_t size;
    const char *text = gb_task_answer(instance, &size);
    gb_sink_expect(sink, size);
    gb_sink_write(sink, text, size);
    return true;
}

const gb_problem_type gb_own_problem_type = {
    open_task,   close_task,   look,          read_case, input_id, solve,
    write_input, write_answer, gb_task_judge, NULL,      6};
