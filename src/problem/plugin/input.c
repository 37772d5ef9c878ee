/* The functions by which a plug-in reads its input. */
#include "problem/plugin/task.h"

#include <assert.h>
#include <string.h>

static void note_read(gridbatch_task *task, const gb_grid_read *read) {
    gb_task_require(task, gb_buffer_append(&task->grids_read, read, sizeof *read) ||
                              gb_task_lack_memory(task));
}

static void require_reader(gridbatch_task *task) {
    gb_task_require(task,
                    task->problem->functions.reads_input ||
                        gb_task_break(task, GB_ERROR_USAGE,
                                      "the problem reads its input, but does not set reads_input"));
}

/* `sign` is what a file starts with if this is the first read; NULL if that tells nothing. */
static gb_text_reader *begin_read(gridbatch_task *task, const gb_grid_request *sign) {
    require_reader(task);
    bool wanted = task->purpose != GB_CALLED_FOR_FIRST_READ;
    if (!wanted && sign)
        note_read(task, &(gb_grid_read){.request = *sign});
    gb_task_require(task, wanted);
    return &task->reader;
}

int64_t gridbatch_read_integer(gridbatch_task *task, int64_t least, int64_t most) {
    static const gb_grid_request integers = {.of_integers = true};
    int64_t value = 0;
    gb_task_require(task,
                    gb_text_integer(begin_read(task, &integers), (gb_range){least, most}, &value));
    return value;
}

static char *read_string(gridbatch_task *task,
                         bool (*read)(gb_text_reader *, const char **, size_t *)) {
    const char *text = NULL;
    size_t size = 0;
    gb_task_require(task, read(begin_read(task, NULL), &text, &size));
    char *copy = gb_arena_copy(&task->strings, text, size);
    gb_task_require(task, copy || gb_task_lack_memory(task));
    return copy;
}

char *gridbatch_read_word(gridbatch_task *task) {
    return read_string(task, gb_text_word);
}

char *gridbatch_read_line(gridbatch_task *task) {
    return read_string(task, gb_text_line);
}

int gridbatch_at_end(gridbatch_task *task) {
    require_reader(task);
    return task->purpose != GB_CALLED_FOR_FIRST_READ && gb_text_at_end(&task->reader);
}

/* A case has the size of its largest grid. */
static void note_grid(gridbatch_task *task, gb_grid_read read) {
    gb_instance *instance = &task->instance;
    if ((uint64_t)(read.rows * read.cols) > (uint64_t)instance->rows * instance->cols) {
        instance->rows = (uint32_t)read.rows;
        instance->cols = (uint32_t)read.cols;
    }
    read.request.cell_names = NULL;
    note_read(task, &read);
}

static gridbatch_grid read_grid(gridbatch_task *task, const gb_grid_request *request) {
    gb_text_reader *reader = begin_read(task, request);
    if (request->rows < GRIDBATCH_ANY || request->cols < GRIDBATCH_ANY)
        gb_task_require(task,
                        gb_fail_at(&task->cause, reader->line, reader->column,
                                   "a grid cannot be %td x %td", request->rows, request->cols));
    gb_text_place place = gb_text_tell(reader);
    gb_buffer *block = gb_blocks_take(&task->blocks);
    gridbatch_grid grid = {0};
    gb_task_require(task, block ? gb_text_grid_into(reader, request, block, &grid)
                                : gb_task_lack_memory(task));
    gb_task_settle(task, grid, 0);
    if (task->purpose == GB_CALLED_TO_SOLVE)
        note_grid(task, (gb_grid_read){place, *request, grid.rows, grid.cols});
    return grid;
}

gridbatch_grid gridbatch_read_grid(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols,
                                   const char *cells) {
    gb_task_require(task, (cells && *cells && !cells[strspn(cells, " " GRIDBATCH_VISIBLE)]) ||
                              gb_task_break(task, GB_ERROR_USAGE,
                                            "a grid's cells must be printable ASCII characters"));
    gb_grid_request request = {.rows = rows, .cols = cols, .cell_names = cells};
    gb_tabulate_cells(cells, request.cells);
    return read_grid(task, &request);
}

gridbatch_grid gridbatch_read_integers(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols,
                                       int64_t least, int64_t most) {
    return read_grid(task,
                     &(gb_grid_request){
                         .rows = rows, .cols = cols, .of_integers = true, .range = {least, most}});
}

/* Places in the text must stay good, so it is copied to where it was. */
bool gb_task_restore_input(gridbatch_task *task, gb_error *error) {
    if (!task->reader.spoiled)
        return true;
    assert(task->instance.origin);
    gb_source source = {.cancel = task->own_source.cancel};
    gb_buffer text = {0};
    bool read = gb_source_open_file(&source, task->instance.origin, GB_SOURCE_TEXT, error) &&
                gb_load_text(&source, &text, error) &&
                ((text.size == task->bytes.size - task->start &&
                  gb_digest(text.data, text.size, 0) == gb_digester_value(task->grid.digester)) ||
                 gb_fail(error, GB_ERROR_SYSTEM, "the input has changed since it was read"));
    if (read) {
        memcpy(task->bytes.data + task->start, text.data, text.size);
        task->reader.spoiled = false;
    }
    gb_source_free(&source);
    gb_buffer_free(&text);
    return read;
}

/* The latest grid of the answer's size that was read before it. Without one, nothing is drawn. */
static gridbatch_grid read_again(gridbatch_task *task, const gb_answer_grid *answer,
                                 gb_buffer *memory) {
    const gb_grid_read *reads = (const gb_grid_read *)(void *)task->grids_read.data;
    for (size_t i = answer->grids_read; i-- > 0;) {
        if (reads[i].rows != answer->bytes.rows || reads[i].cols != answer->bytes.cols)
            continue;
        gridbatch_grid grid;
        if (!gb_task_restore_input(task, &task->cause))
            break;
        task->reader.may_spoil = false;
        gb_text_seek(&task->reader, reads[i].place);
        task->reader.begun = reads[i].place.next != task->bytes.data + task->start;
        task->reader.parser.busy_line = 0;
        return gb_text_grid_into(&task->reader, &reads[i].request, memory, &grid)
                   ? grid
                   : (gridbatch_grid){0};
    }
    return (gridbatch_grid){0};
}

gridbatch_grid gb_task_input_grid(gridbatch_task *task, const gb_answer_grid *answer,
                                  gb_buffer *memory) {
    return task->problem->functions.reads_input ? read_again(task, answer, memory)
                                                : task->input.grid;
}

void gb_task_draw_input(gridbatch_task *task, const gb_answer_grid *answer, gb_diff *diff) {
    if (!diff)
        return;
    gb_buffer memory = {0};
    gridbatch_grid grid = gb_task_input_grid(task, answer, &memory);
    for (uint32_t i = 0; i < diff->height * diff->width; i++) {
        ptrdiff_t row = diff->top - 1 + i / diff->width, col = diff->left - 1 + i % diff->width;
        ptrdiff_t at = row * grid.stride + col;
        if (row < grid.rows && col < grid.cols)
            diff->input[i] =
                (char)(grid.cells ? grid.cells[at] : gb_integer_as_cell(grid.integers[at]));
    }
    gb_buffer_free(&memory);
}
