#include "set/state.h"

#include "base/digest.h"
#include "base/split.h"
#include "set/peek.h"

#include <stdlib.h>

typedef struct pairing {
    const gb_listing *listing;
    gb_link *links;
    const gb_set_options *options;
    size_t named;
    uint64_t *names;  /* by entry: a digest of its case's name, if it may be an input */
    uint32_t *firsts; /* a hash table of the first entries of each name */
    size_t mask;
    uint32_t seeker; /* the expected file that is looking for its case */
} pairing;

static const char *path_of(const pairing *state, uint32_t entry) {
    return gb_listing_at(state->listing, entry - 1)->label + state->listing->root_size;
}

/* Holds the first entry of that name, or 0. */
static uint32_t *slot_of(const pairing *state, uint64_t name) {
    size_t at = name & state->mask;
    while (state->firsts[at] && state->names[state->firsts[at]] != name)
        at = (at + 1) & state->mask;
    return &state->firsts[at];
}

/* Call it for the last entry first. */
static void link_namesakes(pairing *state, uint32_t entry) {
    uint32_t *first = slot_of(state, state->names[entry]);
    state->links[*first].is_first = false;
    state->links[entry].next_namesake = *first;
    state->links[entry].is_first = true;
    *first = entry;
}

/* A backup is meant only by a rule that spells its ending. */
static void apply_rules(gb_strings rules, const gb_layout *file, gb_link *link) {
    for (uint32_t i = 0; i < rules.count && !link->rule; i++) {
        gb_mark mark = gb_pair_rule_mark(rules.items[i], file);
        if (mark && (!gb_layout_is_backup(file->path) || gb_layout_is_backup(rules.items[i])))
            *link = (gb_link){
                .rule = i + 1, .mark = (uint8_t)mark, .may_be_input = mark == GB_MARK_INPUT};
    }
}

static void describe(void *context, gb_part_of_work part) {
    const pairing *state = context;
    for (uint32_t entry = (uint32_t)part.first + 1; entry <= part.end; entry++) {
        gb_layout file = gb_layout_of(path_of(state, entry));
        gb_link *link = &state->links[entry];
        bool forced = entry <= state->named && file.mark != GB_MARK_EXPECTED &&
                      file.mark != GB_MARK_EXPECTED_FOLDER;
        link->mark = (uint8_t)(forced ? GB_MARK_INPUT : file.mark);
        link->may_be_input = forced || gb_layout_may_be_input(&file);
        for (gb_clue clue = 0; clue < GB_CLUE_COUNT; clue++)
            link->clues |= (uint8_t)(gb_layout_has_clue(&file, clue) << clue);
        apply_rules(state->options->pairs, &file, link);
        link->is_unread = file.is_unread;
        state->names[entry] = gb_digest(file.path, file.name_end, 0);
    }
}

static bool join_case(void *context, const char *name, size_t size) {
    pairing *state = context;
    gb_link *links = state->links;
    uint32_t first = *slot_of(state, gb_digest(name, size, 0)), input = first;
    while (input && (links[input].is_expected || links[input].rule != links[state->seeker].rule))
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
static bool settle_two_names(pairing *state, uint32_t entry, gb_source *source, gb_error *error) {
    gb_probe probe = state->options->probe;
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

static void follow_rules(pairing *state, gb_buffer *name) {
    gb_strings rules = state->options->pairs;
    for (uint32_t entry = 1; rules.count && entry <= gb_listing_count(state->listing); entry++) {
        const gb_link *link = &state->links[entry];
        if (!link->rule || link->mark != GB_MARK_EXPECTED)
            continue;
        gb_layout file = gb_layout_of(path_of(state, entry));
        name->size = 0;
        gb_pair_rule_partner(rules.items[link->rule - 1], &file, GB_MARK_EXPECTED, name);
        state->seeker = entry;
        if (!name->failed)
            join_case(state, name->data, gb_layout_of(name->data).name_end);
    }
}

static bool follow_clues(pairing *state, gb_error *error) {
    gb_buffer name = {0};
    gb_name_search search = {&name, join_case, state};
    size_t count = gb_listing_count(state->listing);
    follow_rules(state, &name);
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

gb_link *gb_pair_files(const gb_listing *listing, size_t named, gb_source *source,
                       const gb_set_options *options, gb_error *error) {
    size_t count = gb_listing_count(listing), slots = 2;
    while (slots < 2 * count)
        slots *= 2;
    pairing state = {.listing = listing,
                     .links = calloc(count + 1, sizeof *state.links),
                     .options = options,
                     .named = named,
                     .names = malloc((count + 1) * sizeof *state.names),
                     .firsts = calloc(slots, sizeof *state.firsts),
                     .mask = slots - 1};
    bool paired = (state.links && state.names && state.firsts) || gb_fail_memory(error);
    if (paired)
        gb_split(count, gb_count_parts(count, listing->threads), describe, &state);
    for (uint32_t entry = (uint32_t)count; paired && entry && !gb_cancelled(listing->cancel);
         entry--) {
        paired = settle_two_names(&state, entry, source, error);
        if (state.links[entry].may_be_input)
            link_namesakes(&state, entry);
    }
    paired = paired && follow_clues(&state, error);
    free(state.names);
    free(state.firsts);
    if (paired)
        return state.links;
    free(state.links);
    return NULL;
}
