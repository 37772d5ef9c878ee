/* From a line that differs to a cell, for an answer that has grids among its text. */
#include "problem/plugin/task.h"

#include "compare/texts.h"
#include "problem/plugin/spans.h"

#include <stdio.h>

static bool judge_text(gridbatch_task *task, const gb_byte_grid *own, gb_span text, gb_role role,
                       gb_verdict *verdict, gb_error *error) {
    return gb_source_open_memory(&task->own_source, text.start, gb_span_size(text),
                                 GB_SOURCE_STORED, error) &&
           gb_judge_byte_cells(own, &task->own_source, role, verdict, error);
}

/* Makes both sides grids of characters, which differ just where the words do. */
static bool draw_integers(gb_span own, gb_span judged, gb_byte_grid *own_cells,
                          gb_buffer *judged_cells) {
    for (size_t row = 0; row < own_cells->rows; row++) {
        gb_span own_line = gb_take_lines(&own, 1), line = gb_take_lines(&judged, 1);
        for (size_t col = 0;; col++) {
            gb_span own_word = gb_take_word(&own_line), word = gb_take_word(&line);
            if (!gb_span_size(own_word) && !gb_span_size(word))
                break;
            char own_cell = ' ', cell = ' ';
            if (gb_span_size(own_word))
                gb_byte_row(own_cells, row)[col] = own_cell = gb_word_as_cell(own_word);
            if (gb_span_size(word))
                cell = gb_word_as_cell(word);
            if (cell == own_cell && (gb_span_size(word) != gb_span_size(own_word) ||
                                     memcmp(word.start, own_word.start, gb_span_size(word)) != 0))
                cell = '*';
            gb_buffer_append(judged_cells, &cell, gb_span_size(word) != 0);
        }
        gb_buffer_append(judged_cells, "\n", 1);
    }
    return !judged_cells->failed;
}

/* Quotes the word at a diff's first wrong cell, and returns its column in the line. */
static uint64_t quote_word(gb_span rows, const gb_diff *diff, char *text, size_t size) {
    gb_take_lines(&rows, diff->row - 1);
    gb_span line = gb_take_lines(&rows, 1), rest = line, word = gb_take_word(&rest);
    for (uint32_t col = 1; col < diff->col; col++)
        word = gb_take_word(&rest);
    char excerpt[40];
    gb_take_excerpt(excerpt, sizeof excerpt, word.start, gb_span_size(word));
    if (gb_span_size(word))
        snprintf(text, size, "'%s'", excerpt);
    else
        snprintf(text, size, "the end of the %s", gb_span_size(line) ? "line" : "file");
    return (uint64_t)(word.start - line.start) + (gb_span_size(word) || !gb_span_size(line));
}

static bool judge_integers(gridbatch_task *task, const gb_answer_grid *grid, gb_span own,
                           gb_span judged, gb_role role, gb_verdict *verdict, gb_error *error) {
    gb_byte_grid cells = {.rows = grid->bytes.rows, .cols = grid->bytes.cols};
    gb_buffer drawn = {0};
    bool fine = gb_byte_grid_reserve_rows(&cells, cells.rows, error) &&
                (draw_integers(own, judged, &cells, &drawn) || gb_fail_memory(error)) &&
                judge_text(task, &cells, (gb_span){drawn.data, drawn.data + drawn.size}, role,
                           verdict, error);
    gb_buffer_free(&cells.memory);
    gb_buffer_free(&drawn);
    if (fine && verdict->diff) {
        char own_word[48], word[48];
        quote_word(own, verdict->diff, own_word, sizeof own_word);
        uint64_t column = quote_word(judged, verdict->diff, word, sizeof word);
        gb_diff_word(verdict->diff, role, own_word, word, &verdict->reason);
        verdict->reason.column = column;
    }
    return fine;
}

/* The index of the grid that has a row there, or else `count`. */
static size_t grid_at(const char *own, const char *line, const gb_answer_grid *grids,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *start = own + grids[i].start;
        if (start <= line && line < own + grids[i].end && (start == own || start[-1] == '\n'))
            return i;
    }
    return count;
}

bool gb_task_find_wrong_cell(gridbatch_task *task, const gb_buffer *text, gb_role role,
                             gb_verdict *verdict, gb_error *error) {
    size_t size, count;
    const char *own = gb_task_answer(task, &size);
    const gb_answer_grid *grids = gb_answer_grids(task, &count);
    const char *line = gb_take_lines(&(gb_span){own, own + size}, verdict->reason.line - 1).end;
    size_t index = grid_at(own, line, grids, count);
    if (index == count)
        return true;
    const gb_answer_grid *grid = &grids[index];
    const gb_span own_rows = {own + grid->start, own + grid->end};
    uint64_t lines_above = verdict->reason.line - 1;
    for (gb_span above = {own_rows.start, line}; gb_span_size(gb_take_lines(&above, 1));)
        lines_above--;
    gb_span rest = {text->data, text->data + text->size};
    gb_take_lines(&rest, lines_above);
    gb_span rows = gb_take_lines(&rest, grid->bytes.rows);

    gb_verdict cells = {0};
    if (!(grid->bytes.memory.data
              ? judge_text(task, &grid->bytes, rows, role, &cells, error)
              : judge_integers(task, grid, own_rows, rows, role, &cells, error)))
        return false;
    /* Without a diff, the rows differ only in how their cells are spaced. */
    if (!(verdict->diff = cells.diff))
        return true;
    char which[40] = "";
    if (count > 1)
        snprintf(which, sizeof which, "grid %zu, ", index + 1);
    gb_error_set(&verdict->reason, GB_ERROR_CONTENT, lines_above + cells.reason.line,
                 cells.reason.column, "%s%s", which, cells.reason.message);
    verdict->malformed = cells.malformed;
    gb_task_draw_input(task, grid, verdict->diff);
    return true;
}
