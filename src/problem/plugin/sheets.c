#include "problem/plugin/sheets.h"

#include "base/numbers.h"
#include "problem/plugin/spans.h"
#include "problem/plugin/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    EXCERPT_ROWS = 30,
    EXCERPT_COLS = 60
};

/* A rectangle of a text. */
typedef struct region {
    uint64_t top, left; /* from 0 */
    uint32_t rows, cols;
    bool of_words;
} region;

static gb_span span_of(const char *text, size_t size) {
    const char *start = size ? text : "";
    return (gb_span){start, start + size};
}

static gb_span take_row(gb_span *text, const region *part) {
    gb_span line = gb_take_lines(text, 1);
    while (line.end > line.start && (line.end[-1] == '\n' || line.end[-1] == '\r'))
        line.end--;
    line.start += GB_MIN(part->left, gb_span_size(line));
    return line;
}

/* Beyond its end, a row goes on with blanks. */
static gb_span take_cell(gb_span *row, const region *part) {
    gb_span cell = {row->start, row->start};
    if (part->of_words)
        cell = gb_take_word(row);
    else if (gb_span_size(*row))
        cell.end = ++row->start;
    return gb_span_size(cell) ? cell : span_of(" ", 1);
}

static void widen_excerpt(region *part, gb_span text) {
    gb_take_lines(&text, part->top);
    for (uint32_t row = 1; row <= EXCERPT_ROWS && gb_span_size(text); row++) {
        size_t cols = gb_span_size(take_row(&text, part));
        part->rows = GB_MAX(part->rows, row);
        part->cols = GB_MAX(part->cols, (uint32_t)GB_MIN(cols, EXCERPT_COLS));
    }
}

static region excerpt_around(uint64_t line, uint64_t column, gb_span one, gb_span other) {
    region part = {.top = line > EXCERPT_ROWS ? line - EXCERPT_ROWS / 2 : 0,
                   .left = column > EXCERPT_COLS ? column - EXCERPT_COLS / 2 : 0,
                   .rows = 1,
                   .cols = 1};
    widen_excerpt(&part, one);
    widen_excerpt(&part, other);
    return part;
}

static bool copy_region(gb_byte_grid *sheet, gb_span text, const region *part, gb_error *error) {
    *sheet = (gb_byte_grid){.rows = part->rows, .cols = part->cols};
    if (!gb_byte_grid_reserve_rows(sheet, part->rows, error))
        return false;
    gb_take_lines(&text, part->top);
    for (uint32_t row = 0; row < part->rows; row++) {
        gb_span line = take_row(&text, part);
        for (uint32_t col = 0; col < part->cols; col++) {
            gb_span cell = take_cell(&line, part);
            gb_byte_row(sheet, row)[col] =
                (char)(part->of_words && *cell.start != ' ' ? gb_word_as_cell(cell) : *cell.start);
        }
    }
    return true;
}

static void mark_faults(gb_plane *faults, gb_span own, gb_span output, const region *part) {
    gb_take_lines(&own, part->top);
    gb_take_lines(&output, part->top);
    for (uint32_t row = 0; row < part->rows; row++) {
        gb_span own_line = take_row(&own, part), line = take_row(&output, part);
        for (uint32_t col = 0; col < part->cols; col++) {
            gb_span right = take_cell(&own_line, part), given = take_cell(&line, part);
            if (gb_span_size(right) != gb_span_size(given) ||
                memcmp(right.start, given.start, gb_span_size(given)) != 0)
                gb_plane_row(faults, row)[col / 64] |= UINT64_C(1) << col % 64;
        }
    }
}

/* The grid to show, and the lines above it; or NULL for text. */
static const gb_answer_grid *choose_grid(const gridbatch_task *task, gb_span own,
                                         const gb_verdict *verdict, uint64_t *top) {
    size_t count;
    const gb_answer_grid *grids = gb_answer_grids(task, &count);
    if (!count || (!verdict->right && !verdict->diff && verdict->reason.line))
        return NULL;
    const gb_answer_grid *chosen = NULL;
    gb_span rest = own;
    for (uint64_t i = 0, line = 0; i < count; i++) {
        for (; rest.start < own.start + grids[i].start; line++)
            gb_take_lines(&rest, 1);
        if (chosen && (!verdict->diff || line >= verdict->reason.line))
            break;
        /* One that starts within a line has no columns of its own. */
        if (rest.start == own.start + grids[i].start) {
            chosen = &grids[i];
            *top = line;
        }
    }
    return chosen;
}

static bool copy_grid(gb_byte_grid *sheet, gridbatch_grid grid, gb_error *error) {
    *sheet = (gb_byte_grid){.rows = (uint32_t)grid.rows, .cols = (uint32_t)grid.cols};
    if (!gb_byte_grid_reserve_rows(sheet, sheet->rows, error))
        return false;
    for (ptrdiff_t row = 0; row < grid.rows; row++)
        for (ptrdiff_t col = 0, at = row * grid.stride; col < grid.cols; col++, at++)
            gb_byte_row(sheet, (size_t)row)[col] =
                (char)(grid.cells ? grid.cells[at] : gb_integer_as_cell(grid.integers[at]));
    return true;
}

/* The grid that the answer's belongs to, else the largest, else the text. */
static bool fill_input(gb_byte_grid *sheet, gridbatch_task *task, const gb_answer_grid *answer,
                       gb_error *error) {
    const gb_answer_grid largest = {
        .bytes = {.rows = task->instance.rows, .cols = task->instance.cols},
        .grids_read = task->grids_read.size / sizeof(gb_grid_read)};
    gb_buffer memory = {0};
    gridbatch_grid grid = gb_task_input_grid(task, answer ? answer : &largest, &memory);
    if (!grid.rows)
        grid = gb_task_input_grid(task, &largest, &memory);
    gb_span text = span_of(task->bytes.data ? task->bytes.data + task->start : "",
                           task->bytes.size - task->start);
    region start = excerpt_around(0, 0, text, text);
    bool filled = grid.rows && grid.cols ? copy_grid(sheet, grid, error)
                                         : copy_region(sheet, text, &start, error);
    gb_buffer_free(&memory);
    return filled;
}

bool gb_sheets_fill(gb_sheets *sheets, gb_instance *instance, const gb_buffer *output,
                    const gb_verdict *verdict, gb_error *error) {
    gridbatch_task *task = (gridbatch_task *)instance;
    size_t size;
    const char *answer = gb_task_answer(task, &size);
    gb_span own = span_of(answer, size), judged = span_of(output->data, output->size);
    region part = {0};
    const gb_answer_grid *grid = choose_grid(task, own, verdict, &part.top);
    if (grid) {
        part.rows = grid->bytes.rows;
        part.cols = grid->bytes.cols;
        part.of_words = !grid->bytes.memory.data;
    } else {
        part = excerpt_around(verdict->reason.line, verdict->reason.column, own, judged);
    }
    sheets->problem = instance->problem;
    if (instance->many_answers)
        snprintf(sheets->about_answer, sizeof sheets->about_answer, "one of many that are right");
    else if (part.top)
        snprintf(sheets->about_answer, sizeof sheets->about_answer, "from line %" PRIu64,
                 part.top + 1);
    if (!fill_input(&sheets->input, task, grid, error) ||
        !copy_region(&sheets->answer, own, &part, error) ||
        !copy_region(&sheets->output, judged, &part, error) ||
        !gb_plane_resize(&sheets->faults, part.rows, part.cols, error))
        return false;
    gb_plane_fill(&sheets->faults, false);
    if (!verdict->right && !instance->many_answers)
        mark_faults(&sheets->faults, own, judged, &part);
    return true;
}

void gb_sheets_free(gb_sheets *sheets) {
    gb_buffer_free(&sheets->input.memory);
    gb_buffer_free(&sheets->answer.memory);
    gb_buffer_free(&sheets->output.memory);
    gb_plane_free(&sheets->faults);
}
