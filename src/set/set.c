/* The steps from paths to cases: gather, sort, settle names that clash, choose, compare expected
 * files. */
#include "set/set.h"

#include "base/split.h"
#include "base/text.h"
#include "set/files/listing.h"
#include "set/peek.h"
#include "set/state.h"

#include <stdlib.h>
#include <string.h>

static int order_cases(const void *left, const void *right) {
    const gb_case *a = left, *b = right;
    int order = gb_natural_order(a->name, b->name);
    if (order || !a->input.path != !b->input.path)
        return order ? order : a->input.path ? -1 : 1;
    return a->input.path ? strcmp(a->input.label, b->input.label)
                         : strcmp(a->expected.label, b->expected.label);
}

static int order_labels(const void *left, const void *right) {
    return gb_natural_order(*(const char *const *)left, *(const char *const *)right);
}

/* Leaves one case of each name, since the name is where its output goes. */
static bool merge_namesakes(gb_set *set, gb_error *error) {
    gb_set_state *state = set->state;
    size_t kept = 0;
    for (const gb_case *item = set->cases; item < set->cases + set->count; item++) {
        gb_case *first = kept ? &set->cases[kept - 1] : NULL;
        if (!kept || strcmp(first->name, item->name) != 0) {
            gb_keep_case(set->cases, &kept, (size_t)(item - set->cases));
        } else if (!item->input.path) {
            gb_buffer_append(&state->left_out, &item->expected.label, sizeof(const char *));
        } else if (strcmp(first->input.path, item->input.path) != 0) {
            gb_buffer_printf(&state->text, "two inputs have one name: %s and %s",
                             first->input.label, item->input.label);
            if (!(first->fault = gb_set_keep_text(state)))
                return gb_fail_memory(error);
        }
    }
    set->count = kept;
    return !state->left_out.failed || gb_fail_memory(error);
}

static bool arrange(gb_set *set, unsigned threads, gb_error *error) {
    gb_set_state *state = set->state;
    set->cases = (gb_case *)(void *)state->cases.data;
    set->count = set->found_count = state->cases.size / sizeof(gb_case);
    set->has_archive = state->archives.newest;
    gb_split_sort(set->cases, set->count, sizeof *set->cases, threads, order_cases);
    if (set->count && !merge_namesakes(set, error))
        return false;
    gb_spread_naming(set->cases, set->count);
    set->other_links = (gb_strings){(const char *const *)(void *)state->other_links.data,
                                    state->other_links.size / sizeof(const char *)};
    set->left_out.items = (const char *const *)(void *)state->left_out.data;
    set->left_out.count = state->left_out.size / sizeof(const char *);
    if (set->left_out.count)
        qsort(state->left_out.data, set->left_out.count, sizeof(const char *), order_labels);
    return true;
}

static bool fail_empty(const gb_set *set, gb_strings paths, gb_error *error) {
    const char *where = paths.count == 1 ? paths.items[0] : "the given sets";
    if (!set->left_out.count)
        return gb_fail(error, GB_ERROR_USAGE, "no cases found in %s", where);
    return gb_fail(error, GB_ERROR_USAGE,
                   "no cases found in %s: inputs have names such as 1.in or input1.txt, not %s",
                   where, set->left_out.items[0]);
}

static bool choose(gb_set *set, const gb_set_options *options, gb_error *error) {
    size_t found = set->count;
    if (!found)
        return fail_empty(set, options->paths, error);
    gb_choose_by_name(set, options->only, options->exclude);
    if (!set->count)
        return gb_fail(error, GB_ERROR_USAGE,
                       "no cases found: --only and --exclude leave none of %zu, which have names "
                       "such as '%s'",
                       found, set->cases->name);
    return !options->shard.count || gb_choose_share(set, options->shard, error);
}

static bool fetch_members(const gb_set *set, const gb_set_options *options, gb_error *error) {
    for (const gb_case *item = set->cases; set->has_archive && item < set->cases + set->count;
         item++) {
        if (!options->names_only)
            gb_archives_want(&item->input);
        for (const gb_file *file = &item->expected; file; file = file->next)
            if (!options->names_only || item->expected.next)
                gb_archives_want(file);
    }
    return gb_archives_fetch(&set->state->archives, error);
}

/* After choosing: another shard's expected files may be half way through an update. */
static bool compare_expected_files(gb_set *set, gb_error *error) {
    gb_set_state *state = set->state;
    for (gb_case *item = set->cases; item < set->cases + set->count; item++) {
        if (item->fault || !item->expected.next)
            continue;
        if (!gb_peek_compare_expected_files(state->sources, &item->expected, &state->text, error))
            return false;
        if (state->text.size && !(item->fault = gb_set_keep_text(state)))
            return gb_fail_memory(error);
    }
    return true;
}

gb_set *gb_set_open(const gb_set_options *options, gb_error *error) {
    struct {
        gb_set set;
        gb_set_state state;
    } *whole = gb_allocate(1, sizeof *whole, error);
    if (!whole)
        return NULL;
    gb_set *set = &whole->set;
    gb_set_state *state = set->state = &whole->state;
    state->sources[0].cancel = state->sources[1].cancel = options->cancel;
    bool opened = gb_gather_cases(state, options, error) && arrange(set, options->threads, error) &&
                  choose(set, options, error) && fetch_members(set, options, error) &&
                  compare_expected_files(set, error);
    set->probe = options->probe;

    gb_source_free(&state->sources[0]);
    gb_source_free(&state->sources[1]);
    if (gb_set_is_sound(set, error) && opened)
        return set;
    gb_set_close(set);
    return NULL;
}

void gb_set_close(gb_set *set) {
    if (!set)
        return;
    gb_set_state *state = set->state;
    gb_archives_close(&state->archives);
    gb_buffer_free(&state->cases);
    gb_buffer_free(&state->left_out);
    gb_buffer_free(&state->held.ids);
    gb_buffer_free(&state->other_links);
    gb_own_outputs_free(&state->own_outputs);
    gb_buffer_free(&state->text);
    gb_arena_free(&state->arena);
    free(set);
}

bool gb_set_is_sound(const gb_set *set, gb_error *error) {
    return gb_archives_are_sound(&set->state->archives, error);
}

bool gb_set_holds_file(const gb_set *set, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && gb_id_set_has(&set->state->held, gb_file_identity(&status));
}
