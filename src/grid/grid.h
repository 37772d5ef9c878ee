/* A case and its answer as bits, and the description of how they are spelled. */
#pragma once

#include "base/digest.h"
#include "grid/byte_grid.h"
#include "grid/plane.h"

/* An answer's cell is a code of two bits, low + 2 * high. */
enum {
    GB_CODE_FOREIGN = 2 /* in an answer that was read: no cell, or no character of the format */
};

enum {
    GB_MOST_NUMBERS = 16
};

/* A header and cells that a user has declared. Such cells are held as bytes. */
typedef struct gb_own_format {
    unsigned numbers, rows_at, cols_at; /* places in the header */
    char header[96];                    /* the numbers' names */
    char cells[96];
    uint8_t table[16]; /* of those, as the kernel copy_rows takes it */
} gb_own_format;

/* Adds ASCII characters to such a table. */
void gb_tabulate_cells(const char *cells, uint8_t table[16]);

typedef struct gb_format {
    const char *name;
    const gb_own_format *own; /* if not NULL, the rest is unset */
    char cells[2];            /* the input's characters for 0 and 1 */
    char lookalike;           /* a character that people type for a cell, or 0 */
    const char *lookalike_hint;
    const char *parameter_name; /* the header's third number; NULL if it has only two */
    uint64_t parameter_max;
    const char *answer_header; /* a line above the answer's rows, without its end; or NULL */
    char answer_cells[4];      /* by code; '?' for GB_CODE_FOREIGN and for a code not in use */
} gb_format;

typedef struct gb_grid {
    const gb_format *format;
    gb_plane cells;
    uint64_t parameter;
    /* With an own format, `cells` has only a shape, and these stand for it and the parameter. */
    gb_byte_grid bytes;
    gb_digester *digester; /* is given the rows as they are read */
    int64_t numbers[GB_MOST_NUMBERS];
} gb_grid;

typedef struct gb_answer {
    gb_plane low, high;
    bool has_high; /* if not, `high` is unused and counts as zero */
} gb_answer;

static inline unsigned gb_answer_code(const gb_answer *answer, uint32_t row, uint32_t col) {
    return gb_plane_get(&answer->low, row, col) +
           2U * (answer->has_high && gb_plane_get(&answer->high, row, col));
}

/* A digest of what the case means: the same however its file is spelled or compressed. */
uint64_t gb_grid_id(const gb_grid *grid);

uint64_t gb_answer_id(const gb_answer *answer);

void gb_answer_free(gb_answer *answer);
