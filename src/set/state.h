/* What a set owns, while it is being found and after. */
#pragma once

#include "base/arena.h"
#include "io/source.h"
#include "ledger/list.h"
#include "set/archive/archives.h"
#include "set/set.h"

typedef struct gb_set_state {
    gb_arena arena;
    gb_buffer cases;       /* of gb_case */
    gb_buffer left_out;    /* of labels */
    gb_id_set held;        /* by gb_file_identity */
    gb_buffer other_links; /* of paths */
    gb_own_outputs own_outputs;
    gb_archives archives;
    gb_source sources[2];
    gb_buffer text;
} gb_set_state;

/* Moves `text` to the arena. NULL when memory runs out, or did while the text was made. */
static inline const char *gb_set_keep_text(gb_set_state *state) {
    gb_buffer *text = &state->text;
    const char *kept = text->failed ? NULL : gb_arena_copy(&state->arena, text->data, text->size);
    gb_buffer_clear(text);
    return kept;
}
