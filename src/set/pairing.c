#include "set/pairing.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "set/peek.h"

#include <stdlib.h>

typedef struct named_entry {
    uint64_t name; /* its digest, first as the key */
    uint32_t entry;
} named_entry;

typedef struct pairing {
    const gb_listing *listing;
    gb_link *links;
    named_entry *inputs; /* the entries that may be inputs, sorted */
    size_t input_count;
    uint32_t seeker; /* the expected file that is looking for its case */
} pairing;

static const char *path_of(const pairing *state, uint32_t entry) {
    return gb_listing_at(state->listing, entry - 1)->label + state->listing->root_size;
}

/* The first entry of that name, or 0. */
static uint32_t find_name(const pairing *state, const char *name, size_t size) {
    uint64_t digest = gb_digest(name, size, 0);
    const named_entry *at =
        bsearch(&digest, state->inputs, state->input_count, sizeof *at, gb_order_u64);
    while (at && !state->links[at->entry].is_first)
        at--;
    return at ? at->entry : 0;
}

static void link_namesakes(pairing *state) {
    named_entry *inputs = state->inputs;
    qsort(inputs, state->input_count, sizeof *inputs, gb_order_u64);
    for (size_t i = 0; i < state->input_count; i++)
        if (i && inputs[i].name == inputs[i - 1].name)
            state->links[inputs[i - 1].entry].next_namesake = inputs[i].entry;
        else
            state->links[inputs[i].entry].is_first = true;
}

static void describe(pairing *state, uint32_t entry, bool named) {
    gb_layout file = gb_layout_of(path_of(state, entry));
    gb_link *link = &state->links[entry];
    bool forced = named && file.mark != GB_MARK_EXPECTED && file.mark != GB_MARK_EXPECTED_FOLDER;
    link->mark = (uint8_t)(forced ? GB_MARK_INPUT : file.mark);
    for (gb_clue clue = 0; clue < GB_CLUE_COUNT; clue++)
        link->clues |= (uint8_t)(gb_layout_has_clue(&file, clue) << clue);
    if (forced || gb_layout_may_be_input(&file))
        state->inputs[state->input_count++] =
            (named_entry){gb_digest(file.path, file.name_end, 0), entry};
}

static bool join_case(void *context, const char *name, size_t size) {
    pairing *state = context;
    gb_link *links = state->links;
    uint32_t first = find_name(state, name, size), input = first;
    while (input && links[input].is_expected)
        input = links[input].next_namesake;
    if (!input)
        return false;
    links[state->seeker].is_expected = true;
    links[state->seeker].next_expected = links[first].first_expected;
    links[first].first_expected = state->seeker;
    /* in/time_out.txt, once out/time_out.txt has found it, looks for no in/time_in.txt. */
    for (; input; input = links[input].next_namesake)
        if (links[input].mark == GB_MARK_INPUT)
            links[input].clues = 0;
    return true;
}

/* in/spiral_out.txt is named both like an input and like the expected file of in/spiral_in.txt, and
 * so is out/spiral_in.txt. */
static bool settle_two_names(pairing *state, uint32_t entry, gb_source *source, gb_probe probe,
                             gb_error *error) {
    gb_link *link = &state->links[entry];
    const gb_file file = gb_entry_file(gb_listing_at(state->listing, entry - 1));
    bool is_case = false;
    if (link->mark == GB_MARK_INPUT && link->clues &&
        !gb_peek_starts_like_case(source, probe, &file, true, &is_case, error))
        return false;
    if (is_case)
        link->clues = 0;
    return true;
}

static bool follow_clues(pairing *state, gb_error *error) {
    gb_buffer name = {0};
    gb_name_search search = {&name, join_case, state};
    size_t count = gb_listing_count(state->listing);
    for (gb_clue clue = 0; clue < GB_CLUE_COUNT; clue++) {
        for (uint32_t entry = 1; entry <= count && !gb_cancelled(state->listing->cancel); entry++) {
            if (state->links[entry].is_expected || !(state->links[entry].clues >> clue & 1))
                continue;
            state->seeker = entry;
            gb_layout file = gb_layout_of(path_of(state, entry));
            gb_layout_find_case(&file, clue, &search);
        }
    }
    bool failed = name.failed;
    gb_buffer_free(&name);
    if (gb_cancelled(state->listing->cancel))
        return gb_fail_cancelled(error);
    return !failed || gb_fail_memory(error);
}

gb_link *gb_pair_files(const gb_listing *listing, size_t named, gb_source *source, gb_probe probe,
                       gb_error *error) {
    size_t count = gb_listing_count(listing);
    pairing state = {.listing = listing};
    state.links = calloc(count + 1, sizeof *state.links);
    state.inputs = calloc(count + 1, sizeof *state.inputs);
    bool paired = (state.links && state.inputs) || gb_fail_memory(error);
    for (uint32_t entry = 1; paired && entry <= count && !gb_cancelled(listing->cancel); entry++) {
        describe(&state, entry, entry <= named);
        paired = settle_two_names(&state, entry, source, probe, error);
    }
    if (paired)
        link_namesakes(&state);
    paired = paired && follow_clues(&state, error);
    free(state.inputs);
    if (paired)
        return state.links;
    free(state.links);
    return NULL;
}
