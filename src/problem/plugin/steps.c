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
    task->instance =
        (gb_instance){.problem = problem->name,
                      .many_answers = problem->functions.check,
                      .reads_bytes = !problem->format.own && !problem->functions.reads_input};
    task->problem = problem;
    task->kernels = task->search.kernels = kernels;
    task->own_source.cancel = cancel;
    return &task->instance;
}

static void close_task(gb_instance *instance) {
    gridbatch_task *task = (gridbatch_task *)instance;
    gb_buffer *buffers[] = {
        &task->grid.bytes.memory, &task->bytes, &task->scratch, &task->grids_read,
        &task->answer_grids,      &task->text,  &task->whole,   &task->texts[0],
        &task->texts[1]};
    for (size_t i = 0; i < GB_COUNT(buffers); i++)
        gb_buffer_free(buffers[i]);
    gb_blocks_free(&task->blocks);
    gb_arena_free(&task->strings);
    gb_grid_search_free(&task->search);
    gb_digester_free(task->grid.digester);
    gb_source_free(&task->own_source);
    free(task);
}

gb_first_read gb_ask_first_read(const gb_plugin *plugin) {
    gb_first_read first = {0};
    gb_error unused;
    gridbatch_task *task = (gridbatch_task *)open_task(plugin, NULL, &unused);
    if (task) {
        first.tells = gb_task_call_for_first_read(task, &first.request);
        close_task(&task->instance);
    }
    return first;
}

static bool look_as_plugin(const gb_plugin *plugin, gb_source *source, bool *is_case,
                           gb_error *error) {
    enum {
        LOOK_BYTES = 64 * 1024
    };
    gridbatch_task *task = (gridbatch_task *)open_task(plugin, NULL, error);
    if (!task)
        return false;
    gb_first_read first =
        (plugin->ask_first_read ? plugin->ask_first_read : gb_ask_first_read)(plugin);
    bool read =
        !first.tells || gb_load_input(source, LOOK_BYTES, &task->bytes, &task->start, NULL, error);
    if (first.tells && read) {
        gb_text_begin(&task->reader, &task->bytes, task->start, task->kernels, plugin->name, error);
        *is_case = gb_text_starts_with(&task->reader, &first.request);
    }
    close_task(&task->instance);
    return read;
}

static bool look(const void *definition, gb_source *source, bool *is_case, gb_error *error) {
    const gb_plugin *plugin = definition;
    if (plugin->functions.reads_input)
        return look_as_plugin(plugin, source, is_case, error);
    gb_grid grid;
    return !plugin->format.own ||
           gb_look_at_case(source, (gb_formats){NULL, &plugin->format}, &grid, is_case, error);
}

static bool read_declared(gridbatch_task *task, gb_source *source, gb_error *error) {
    gb_instance *instance = &task->instance;
    gb_byte_grid *cells = &task->grid.bytes;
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
    task->input.grid = gb_byte_grid_view(cells);
    return true;
}

static bool read_case(gb_instance *instance, gb_source *source, gb_error *error) {
    gridbatch_task *task = (gridbatch_task *)instance;
    task->input = (gridbatch_input){.context = task->problem->functions.context};
    instance->rows = instance->cols = instance->title_lines = 0;
    task->reader.spoiled = false;
    if (instance->reads_bytes) {
        bool read = gb_read_rest(source, &task->bytes, error);
        task->input.bytes = task->bytes.data;
        task->input.size = task->bytes.size;
        return read;
    }
    if (!task->grid.digester && !(task->grid.digester = gb_digester_new()))
        return gb_fail_memory(error);
    gb_digester_reset(task->grid.digester);
    if (task->problem->format.own)
        return read_declared(task, source, error);
    return gb_refuse_foreign_file(source, error) &&
           gb_load_input(source, SIZE_MAX, &task->bytes, &task->start, task->grid.digester, error);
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
    gb_blocks_begin_case(&task->blocks);
    gb_arena_free(&task->strings);
    gb_buffer_clear(&task->grids_read);
    gb_buffer_clear(&task->answer_grids);
    gb_buffer_clear(&task->text);
    return gb_task_restore_input(task, error) && gb_task_call_solve(task, error) &&
           gb_task_finish_answer(task, error);
}

static bool write_input(gb_sink *sink, const void *instance, gb_error *error) {
    gridbatch_task *task = (gridbatch_task *)instance;
    if (!gb_task_restore_input(task, error))
        return false;
    for (unsigned i = 0, count = task->problem->grid.numbers; i < count; i++)
        gb_sink_printf(sink, "%" PRId64 "%c", task->grid.numbers[i], i + 1 < count ? ' ' : '\n');
    if (!task->problem->format.own)
        gb_sink_write(sink, task->bytes.data + task->start, task->bytes.size - task->start);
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

const gb_problem_type gb_own_problem_type = {.open = open_task,
                                             .close = close_task,
                                             .look = look,
                                             .read = read_case,
                                             .input_id = input_id,
                                             .solve = solve,
                                             .write_input = write_input,
                                             .write_answer = write_answer,
                                             .judge = gb_task_judge,
                                             .memory_per_byte = 12};
