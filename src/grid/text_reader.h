/* Reading a text piece by piece, as a plug-in asks for it. The text lies whole in memory, so that
 * it has an id before it is solved, can be fed to a program, and can be read again. */
#pragma once

#include "grid/case_parser.h"

/* Replaces `text` with what the source has left. Every line then ends in LF, and a final Ctrl-Z is
 * gone. */
bool gb_load_text(gb_source *source, gb_buffer *text, gb_error *error);

enum {
    GB_TEXT_MARGIN = 64 * 1024
};

/* The same for a text to read, or at least `enough` of it. It starts at *start in the buffer, with
 * a margin on both sides. `digester` may be NULL; else it is given the text. */
bool gb_load_input(gb_source *source, size_t enough, gb_buffer *memory, size_t *start,
                   gb_digester *digester, gb_error *error);

/* It points into itself, so it stays where it was begun. */
typedef struct gb_text_reader {
    gb_source window;
    gb_case_parser parser;
    const gb_kernels *kernels;
    const char *name; /* the problem's */
    bool begun;       /* something has been read, so no title can follow */
    /* A large grid that ends the text may be handed out where it lies, which spares a copy. Its
     * frame and whoever changes its cells then spoil the text. */
    bool may_spoil, spoiled;
    unsigned title_lines;
    uint64_t line, column; /* where the latest piece starts */
} gb_text_reader;

typedef struct gb_text_place {
    const char *next;
    uint64_t line, column;
} gb_text_place;

typedef struct gb_range {
    int64_t least, most;
} gb_range;

/* As the arguments of gridbatch_read_grid and gridbatch_read_integers. */
typedef struct gb_grid_request {
    ptrdiff_t rows, cols;
    bool of_integers;
    gb_range range;
    uint8_t cells[16];      /* as gb_tabulate_cells makes them */
    const char *cell_names; /* for messages; may be NULL */
} gb_grid_request;

/* For a text that gb_load_input made. Every failure of the reader goes to `error`. */
void gb_text_begin(gb_text_reader *reader, const gb_buffer *memory, size_t start,
                   const gb_kernels *kernels, const char *name, gb_error *error);
gb_text_place gb_text_tell(const gb_text_reader *reader);
void gb_text_seek(gb_text_reader *reader, gb_text_place place);

/* These do what the public functions of like names describe. Words and lines stay in the text. */
bool gb_text_integer(gb_text_reader *reader, gb_range range, int64_t *value);
bool gb_text_word(gb_text_reader *reader, const char **word, size_t *size);
bool gb_text_line(gb_text_reader *reader, const char **line, size_t *size);
bool gb_text_grid_into(gb_text_reader *reader, const gb_grid_request *request, gb_buffer *memory,
                       gridbatch_grid *grid);
bool gb_text_at_end(gb_text_reader *reader);
/* A content error unless it is at the end. */
bool gb_text_finish(gb_text_reader *reader);
/* Whether the text starts with cells of that kind, even if there is a slip among them. */
bool gb_text_starts_with(gb_text_reader *reader, const gb_grid_request *request);

/* ---- For the reader of grids ---- */

/* Skips separators, and line ends if `lines`. Returns the character that follows. */
int gb_text_skip(gb_text_reader *reader, bool lines);
/* Goes to the next line, if this one was partly read and only separators are left of it. */
void gb_text_leave_line(gb_text_reader *reader);
/* Goes to the next line. The text must not have ended. */
void gb_text_skip_line(gb_text_reader *reader);
/* Notes that a piece starts here. */
void gb_text_mark(gb_text_reader *reader);
void gb_text_skip_title(gb_text_reader *reader);
/* Reads up to `most` integers from the rest of the line, and counts them. */
bool gb_text_integers(gb_text_reader *reader, gb_range range, size_t most, int64_t *values,
                      size_t *count);
/* False, with "'x' where an integer is due" or the like about the next character. */
bool gb_text_fail_due(gb_text_reader *reader, const char *what);
