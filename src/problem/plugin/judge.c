/* Judging a text as the answer to a case of a user's own problem. */
#include "problem/plugin/task.h"

#include "compare/texts.h"
#include "grid/scanner.h"
#include "io/contents.h"

#include <stdio.h>
#include <stdlib.h>

/* From a line that differs to a cell, for an answer that has grids among its text. */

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

/* For a loaded text that is wrong at the line that the verdict names. If that is a row of one of
 * the answer's grids, the verdict gets its cell and a diff. */
static bool task_find_wrong_cell(gridbatch_task *task, const gb_buffer *text, gb_role role,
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

enum {
    MOST_EXCESS = 16 << 20 /* characters outside the grid that are read */
};

typedef struct comparison {
    gb_scanner scanner;
    const gb_byte_grid *own;
    gb_diff_grids grids;
    gb_verdict *verdict;
    char found[48]; /* at the first wrong cell */
    uint64_t outside;
} comparison;

static char shown(int character) {
    return (char)(character >= ' ' && character <= '~' ? character : '?');
}

static char cell_at(const gb_byte_grid *grid, uint32_t row, uint32_t col) {
    return (char)(row < grid->rows && col < grid->cols ? shown(gb_byte_row(grid, row)[col]) : ' ');
}

/* Up to the first wrong cell the text is the own answer, so both sides start as that. */
static gb_diff_cell window_cell(const void *context, uint32_t row, uint32_t col) {
    const comparison *self = context;
    char own = cell_at(self->own, row, col);
    return (gb_diff_cell){.input = ' ', .own = own, .judged = own};
}

/* `next` is what the text has there. Places count from 0. */
static bool note_wrong_cell(comparison *self, uint32_t row, uint32_t col, int next) {
    gb_verdict *verdict = self->verdict;
    if (!verdict->diff) {
        gb_scan_describe(&self->scanner, self->found, sizeof self->found);
        verdict->diff = gb_diff_around(&self->grids, row + 1, col + 1, "");
    }
    if (!verdict->diff)
        return gb_fail_memory(self->scanner.error);
    verdict->diff->count++;
    verdict->malformed |= row >= self->own->rows || col >= self->own->cols || shown(next) != next;
    gb_diff_put(verdict->diff, self->grids.role, row, col, shown(next));
    return true;
}

/* A line that has ended goes on with blanks, and so does the grid. */
static bool compare_line(comparison *self, uint32_t row) {
    gb_scanner *scanner = &self->scanner;
    uint32_t cols = row < self->own->rows ? self->own->cols : 0;
    for (uint32_t col = 0; self->outside < MOST_EXCESS; col++) {
        int next = gb_scan_peek(scanner);
        bool ended = next == '\n' || next == GB_SCAN_END;
        if ((ended ? ' ' : next) != (col < cols ? gb_byte_row(self->own, row)[col] : ' ') &&
            !note_wrong_cell(self, row, col, next))
            return false;
        self->outside += col >= cols && !(ended && cols);
        if (!ended || (col >= cols && next == '\n'))
            gb_scan_take(scanner, next);
        if (ended && col >= cols)
            return true;
    }
    return self->verdict->diff || note_wrong_cell(self, row, cols, '?');
}

static bool skip_equal_row(comparison *self, uint32_t row) {
    gb_scanner *scanner = &self->scanner;
    gb_text_rows offer = gb_scan_offer_rows(scanner, 1, self->own->cols);
    const char *text = scanner->source->next;
    bool equal = offer.rows && memcmp(text, gb_byte_row(self->own, row), offer.cols) == 0 &&
                 memcmp(text + offer.cols, offer.line_end, strlen(offer.line_end)) == 0;
    gb_scan_take_rows(scanner, offer, equal);
    return equal;
}

bool gb_judge_byte_cells(const gb_byte_grid *own, gb_source *source, gb_role role,
                         gb_verdict *verdict, gb_error *error) {
    comparison self = {.scanner = gb_scan_begin(source, error),
                       .own = own,
                       .verdict = verdict,
                       .grids = {.rows = own->rows,
                                 .cols = own->cols,
                                 .role = role,
                                 .cell = window_cell,
                                 .context = &self}};
    bool fine = true;
    for (uint32_t row = 0; fine && (self.outside < MOST_EXCESS || !verdict->diff) &&
                           (row < own->rows || gb_scan_peek(&self.scanner) != GB_SCAN_END);
         row++)
        fine = (row < own->rows && skip_equal_row(&self, row)) || compare_line(&self, row);
    if (!fine || self.scanner.failed) {
        free(verdict->diff);
        verdict->diff = NULL;
        return false;
    }
    verdict->right = !verdict->diff;
    if (verdict->diff)
        gb_diff_explain(verdict->diff, &self.grids, self.found, &verdict->reason);
    return true;
}

static bool open_own_answer(gridbatch_task *task, gb_error *error) {
    size_t size;
    const char *text = gb_task_answer(task, &size);
    return gb_source_open_memory(&task->own_source, text, size, GB_SOURCE_TEXT, error);
}

static bool compare_lines(gridbatch_task *task, gb_source *source, gb_role role,
                          gb_verdict *verdict, gb_error *error) {
    gb_source *own = &task->own_source;
    gb_text_difference difference;
    const gb_source *failed;
    if (!open_own_answer(task, error) ||
        !gb_compare_lines(role == GB_ROLE_EXPECTED ? source : own,
                          role == GB_ROLE_EXPECTED ? own : source, &difference, &failed, error))
        return false;
    verdict->right = !difference.found;
    gb_describe_difference(&difference, &verdict->reason);
    return true;
}

/* The text is kept, for a picture shows the rows around a difference. */
static bool compare_with_grids(gridbatch_task *task, gb_source *source, gb_role role,
                               gb_verdict *verdict, gb_error *error) {
    gb_buffer *text = &task->texts[0];
    return gb_load_text(source, text, error) &&
           gb_source_open_memory(source, text->data, text->size, GB_SOURCE_STORED, error) &&
           compare_lines(task, source, role, verdict, error) &&
           (verdict->right || task_find_wrong_cell(task, text, role, verdict, error));
}

static size_t without_ending(const char *text, size_t size, const char *characters) {
    while (size && text[size - 1] && strchr(characters, text[size - 1]))
        size--;
    return size;
}

/* Leaves out what the comparison of lines ignores, so that no checker has to. */
static bool read_tidily(gb_source *source, gb_buffer *text, gb_error *error) {
    if (!gb_read_rest(source, text, error))
        return false;
    char *data = text->data;
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++) {
        bool ends_line = data[i] == '\n' || data[i] == '\r';
        i += data[i] == '\r' && data[i + 1] == '\n';
        if (ends_line)
            size = without_ending(data, size, " \t");
        data[size++] = (char)(ends_line ? '\n' : data[i]);
    }
    text->size = without_ending(data, size, " \t\n\x1a");
    return gb_buffer_append(text, "\n", text->size != 0) || gb_fail_memory(error);
}

static bool ask_checker(gridbatch_task *task, const gb_buffer *answer, const gb_buffer *reference,
                        gb_error *reason) {
    if (strlen(answer->data) != answer->size)
        return gb_fail(reason, GB_ERROR_CONTENT, "a NUL byte, which no answer holds");
    return gb_task_call_check(task, answer->data, reference->data, reason);
}

/* Verifying must show up a wrong solver as well as a wrong file. */
static bool check(gridbatch_task *task, gb_source *source, gb_role role, gb_verdict *verdict,
                  gb_error *error) {
    gb_buffer *text = &task->texts[0], *own = &task->texts[1];
    gb_error *reason = &verdict->reason;
    if (!read_tidily(source, text, error) || !open_own_answer(task, error) ||
        !read_tidily(&task->own_source, own, error))
        return false;
    verdict->right = ask_checker(task, text, own, reason);
    if (verdict->right && role == GB_ROLE_EXPECTED && !ask_checker(task, own, text, reason))
        return gb_fail(error, GB_ERROR_SYSTEM, "the problem's own answer fails its check: %s",
                       reason->message);
    return verdict->right || reason->kind == GB_ERROR_CONTENT ||
           gb_fail(error, reason->kind, "%s", reason->message);
}

bool gb_task_judge(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                   gb_error *error) {
    gridbatch_task *task = (gridbatch_task *)instance;
    verdict->right = verdict->malformed = false;
    verdict->diff = NULL;
    if (role == GB_ROLE_EXPECTED && !gb_refuse_foreign_file(source, error))
        return false;
    if (instance->many_answers)
        return check(task, source, role, verdict, error);
    const gb_answer_grid *sole = gb_task_sole_grid(task);
    if (!sole)
        return (task->answer_grids.size ? compare_with_grids : compare_lines)(task, source, role,
                                                                              verdict, error);
    if (!gb_judge_byte_cells(&sole->bytes, source, role, verdict, error))
        return false;
    gb_task_draw_input(task, sole, verdict->diff);
    return true;
}
