/* The paths that were given as SETs: what each is, and how it is told from the others. */
#pragma once

#include "set/archive/archives.h"
#include "set/set.h"

typedef enum gb_operand_kind {
    GB_OPERAND_DIRECTORY,
    GB_OPERAND_ARCHIVE,
    GB_OPERAND_FILE
} gb_operand_kind;

typedef struct gb_operand {
    gb_operand_kind kind;
    const char *path;
    const char *absolute; /* without a file's ".in" and the like */
    /* The shortest end of that which no other has. It is a file's whole name; for the others it is
     * empty if there is one SET only. */
    const char *name;
    size_t root_size; /* of a file's path: the folder under which its expected file may lie */
    gb_entry entry;
} gb_operand;

/* One for each different path, in the arena. Files with the same root are neighbours. */
gb_operand *gb_read_operands(gb_strings paths, gb_arena *arena, size_t *count, gb_error *error);

bool gb_operands_share_root(const gb_operand *left, const gb_operand *right);
