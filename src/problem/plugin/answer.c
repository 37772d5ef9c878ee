/* The functions by which a plug-in gives its answer. They return even when they fail, so that a
 * destructor may call them while the plug-in is being ended. */
#include "problem/plugin/task.h"

#include "grid/integer_grid.h"

#include <stdarg.h>
#include <string.h>

static bool may_answer(gridbatch_task *task) {
    return task->purpose != GB_CALLED_TO_CHECK ||
           gb_task_break(task, GB_ERROR_USAGE, "the problem's check function gives an answer");
}

void gridbatch_task_write(gridbatch_task *task, const void *bytes, size_t size) {
    if (may_answer(task) && (size > PTRDIFF_MAX || !gb_buffer_append(&task->text, bytes, size)))
        gb_task_lack_memory(task);
}

void gridbatch_task_printf(gridbatch_task *task, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (may_answer(task) && !gb_buffer_vprintf(&task->text, format, arguments))
        gb_task_lack_memory(task);
    va_end(arguments);
}

void gridbatch_write_integer(gridbatch_task *task, int64_t value, char after) {
    gb_buffer *text = &task->text;
    size_t room = text->size + GB_INTEGER_ROOM;
    if (!may_answer(task) ||
        (room > text->capacity && !gb_buffer_reserve(text, room) && !gb_task_lack_memory(task)))
        return;
    char *end = gb_spell_integer(value, text->data + text->size);
    *end = after;
    text->size = (size_t)(end - text->data) + (after != '\0');
}

/* The grid starts where its `start` says, and ends where the text does now. */
static bool add_grid(gridbatch_task *task, gb_answer_grid grid) {
    grid.end = task->text.size;
    grid.grids_read = task->grids_read.size / sizeof(gb_grid_read);
    return gb_buffer_append(&task->answer_grids, &grid, sizeof grid) || gb_task_lack_memory(task);
}

static void drop_grid_just_before(gridbatch_task *task) {
    size_t count;
    const gb_answer_grid *grids = gb_answer_grids(task, &count);
    if (count && grids[count - 1].in_place && grids[count - 1].end == task->text.size) {
        gb_blocks_give_back(&task->blocks, grids[count - 1].bytes.memory.data);
        task->answer_grids.size -= sizeof *grids;
    }
}

char *gridbatch_task_grid(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols) {
    if (rows < 1 || cols < 1)
        gb_task_break(task, GB_ERROR_USAGE, "the problem's answer has no cells");
    if (rows < 1 || cols < 1 || !may_answer(task))
        return NULL;
    if (!task->problem->functions.reads_input)
        drop_grid_just_before(task);
    gb_answer_grid grid = {.start = task->text.size, .in_place = true};
    if (!gb_task_new_bytes(task, rows, cols, &grid.bytes) || !add_grid(task, grid))
        return NULL;
    memset(gb_byte_row(&grid.bytes, 0), 0, gb_byte_grid_size(&grid.bytes));
    gb_byte_grid_end_rows(&grid.bytes);
    return gb_byte_row(&grid.bytes, 0);
}

void gridbatch_write_grid(gridbatch_task *task, gridbatch_grid grid) {
    if (!gb_task_accepts(task, grid) || !may_answer(task) || !grid.rows || !grid.cols)
        return;
    gb_answer_grid added = {.bytes = {.rows = (uint32_t)grid.rows, .cols = (uint32_t)grid.cols},
                            .start = task->text.size};
    if (grid.integers ? !gb_spell_integer_grid(grid, &task->text) && !gb_task_lack_memory(task)
                      : !gb_task_new_bytes(task, grid.rows, grid.cols, &added.bytes))
        return;
    if (grid.cells)
        memcpy(gb_byte_row(&added.bytes, 0), grid.cells, gb_byte_grid_size(&added.bytes));
    add_grid(task, added);
}

/* A loop over whole rows may well have written over their ends. */
static bool finish_grid(gb_byte_grid *grid, gb_error *error) {
    gb_byte_grid_end_rows(grid);
    const char *cells = gb_byte_row(grid, 0), *unset = memchr(cells, 0, gb_byte_grid_size(grid));
    size_t at = unset ? (size_t)(unset - cells) : 0, stride = (size_t)grid->cols + 1;
    return !unset ||
           gb_fail(error, GB_ERROR_USAGE, "the problem never set row %zu, column %zu of its answer",
                   at / stride + 1, at % stride + 1);
}

/* Puts the grids of characters in, and moves every grid's place. */
static bool join_parts(gridbatch_task *task, gb_answer_grid *grids, size_t count) {
    gb_buffer *whole = &task->whole;
    const char *text = task->text.data ? task->text.data : "";
    size_t copied = 0;
    for (gb_answer_grid *grid = grids; grid < grids + count; grid++) {
        gb_buffer_append(whole, text + copied, grid->end - copied);
        copied = grid->end;
        grid->start = whole->size - (grid->end - grid->start);
        if (grid->bytes.memory.data)
            gb_buffer_append(whole, gb_byte_row(&grid->bytes, 0), gb_byte_grid_size(&grid->bytes));
        grid->end = whole->size;
    }
    gb_buffer_append(whole, text + copied, task->text.size - copied);
    return !whole->failed;
}

bool gb_task_finish_answer(gridbatch_task *task, gb_error *error) {
    size_t count;
    gb_answer_grid *grids = gb_answer_grids(task, &count);
    bool has_characters = false;
    for (size_t i = 0; i < count; i++) {
        if (grids[i].bytes.memory.data && !finish_grid(&grids[i].bytes, error))
            return false;
        has_characters |= grids[i].bytes.memory.data != NULL;
    }
    gb_buffer_clear(&task->whole);
    return !has_characters || gb_task_sole_grid(task) || join_parts(task, grids, count) ||
           gb_fail_memory(error);
}

const gb_answer_grid *gb_task_sole_grid(const gridbatch_task *task) {
    size_t count;
    const gb_answer_grid *grids = gb_answer_grids(task, &count);
    return count == 1 && !task->text.size ? grids : NULL;
}

const char *gb_task_answer(const gridbatch_task *task, size_t *size) {
    const gb_answer_grid *sole = gb_task_sole_grid(task);
    const gb_buffer *text = task->whole.size ? &task->whole : &task->text;
    *size = sole ? gb_byte_grid_size(&sole->bytes) : text->size;
    return sole ? gb_byte_row(&sole->bytes, 0) : text->data;
}
