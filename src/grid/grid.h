/* A case and its answer as bits, and the description of how they are spelled. */
#pragma once

#include "grid/plane.h"

/* An answer's cell is a code of two bits, low + 2 * high. */
enum {
    GB_CODE_FOREIGN = 2 /* in an answer that was read: no cell, or no character of the format */
};

typedef struct gb_format {
    const char *name;
    char cells[2];  /* the input's characters for 0 and 1 */
    char lookalike; /* a character that people type for a cell, or 0 */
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
