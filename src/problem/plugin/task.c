/* What the user's functions may call. */
#include "problem/plugin/task.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void *break_task(gridbatch_task *task, gb_error_kind kind, const char *cause) {
    if (!task->broken)
        gb_error_set(&task->cause, kind, 0, 0, "%s", cause);
    task->broken = true;
    return NULL;
}

static void *lack_memory(gridbatch_task *task) {
    return break_task(task, GB_ERROR_MEMORY, "out of memory");
}

static bool may_answer(gridbatch_task *task, bool as_grid) {
    if (!task->solving)
        return break_task(task, GB_ERROR_USAGE, "the problem's check function gives an answer");
    if (as_grid ? task->text.size : task->answer.rows)
        return break_task(task, GB_ERROR_USAGE,
                          "the problem gives both a grid and text as its answer");
    return true;
}

void *gridbatch_task_scratch(gridbatch_task *task, size_t size) {
    gb_buffer *scratch = &task->scratch;
    if (size > PTRDIFF_MAX || !gb_buffer_reserve(scratch, size))
        return lack_memory(task);
    if (size > scratch->size) {
        memset(scratch->data + scratch->size, 0, size - scratch->size);
        scratch->size = size;
    }
    return scratch->data;
}

char *gridbatch_task_grid(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols) {
    if (!may_answer(task, true))
        return NULL;
    if (rows < 1 || cols < 1 || rows > GB_MAX_SIDE || cols > GB_MAX_SIDE ||
        (uint64_t)(rows * cols) > GB_MAX_CELLS)
        return break_task(task, GB_ERROR_USAGE,
                          "the problem's answer has no cells, or more than a grid may");
    gb_byte_grid *grid = &task->answer;
    gb_error error;
    grid->rows = 0;
    grid->cols = (uint32_t)cols;
    if (!gb_byte_grid_reserve_rows(grid, (uint32_t)rows, &error))
        return lack_memory(task);
    grid->rows = (uint32_t)rows;
    /* Or a cell that is left unset would show the answer to the thread's last case. */
    memset(gb_byte_row(grid, 0), '?', gb_byte_grid_size(grid));
    gb_byte_grid_frame(grid);
    gb_byte_grid_end_rows(grid);
    return gb_byte_row(grid, 0);
}

void gridbatch_task_write(gridbatch_task *task, const void *bytes, size_t size) {
    if (may_answer(task, false) &&
        (size > PTRDIFF_MAX || !gb_buffer_append(&task->text, bytes, size)))
        lack_memory(task);
}

void gridbatch_task_printf(gridbatch_task *task, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (may_answer(task, false) && !gb_buffer_vprintf(&task->text, format, arguments))
        lack_memory(task);
    va_end(arguments);
}

gridbatch_status gridbatch_task_fail(gridbatch_task *task, gridbatch_status status,
                                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!task->broken)
        vsnprintf(task->cause.message, sizeof task->cause.message, format, arguments);
    va_end(arguments);
    task->explained = true;
    return status;
}

const char *gb_task_answer(const gridbatch_task *task, size_t *size) {
    *size = task->answer.rows ? gb_byte_grid_size(&task->answer) : task->text.size;
    return task->answer.rows ? gb_byte_row(&task->answer, 0) : task->text.data;
}

void gb_task_begin(gridbatch_task *task, bool solving) {
    task->solving = solving;
    task->broken = task->explained = false;
}

bool gb_task_end(gridbatch_task *task, gridbatch_status status, gridbatch_status rejection,
                 gb_error *error) {
    if (task->broken)
        return gb_fail(error, task->cause.kind, "%s", task->cause.message);
    /* A cause with OK is a forgotten `return`, which must not pass. */
    if (status == GRIDBATCH_OK && !task->explained)
        return true;
    const char *unexplained = status != rejection ? "the problem's function failed"
                              : task->solving     ? "the problem refuses this input"
                                                  : "the problem rejects this answer";
    return gb_fail(error, status == rejection ? GB_ERROR_CONTENT : GB_ERROR_SYSTEM, "%s",
                   task->explained ? task->cause.message : unexplained);
}
