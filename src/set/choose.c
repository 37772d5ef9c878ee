#include "set/state.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "base/text.h"
#include "set/peek.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLED_STARTS = 1024,
    SAMPLED_MIDDLES = 64
};

static bool matches(gb_strings patterns, const char *name) {
    for (size_t i = 0; i < patterns.count; i++)
        if (gb_name_matches(patterns.items[i], name))
            return true;
    return false;
}

/* Whether a pattern might match a name below the folder; or if `all`, matches every such name. */
static bool reaches_into(gb_strings patterns, const char *folder, bool all) {
    size_t size = strlen(folder);
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = patterns.items[i];
        size_t literal = strcspn(pattern, "*?[\\");
        bool agrees = strncmp(pattern, folder, GB_MIN(literal, size)) == 0 &&
                      (literal > size ? pattern[size] == '/' : pattern[literal] != '\0');
        if (agrees && (!all || (literal <= size + 1 && strcmp(pattern + literal, "*") == 0)))
            return true;
    }
    return false;
}

static bool is_chosen(const char *name, bool folder, gb_strings only, gb_strings exclude) {
    if (matches(exclude, name) || (folder && reaches_into(exclude, name, true)))
        return false;
    return !only.count || matches(only, name) || (folder && reaches_into(only, name, false));
}

bool gb_may_choose_below(const gb_set_options *options, const char *folder) {
    return is_chosen(folder, true, options->only, options->exclude);
}

typedef struct guess {
    const gb_set_options *options;
    const char *prefix;
    bool included, excluded; /* by any name that the file's case might have */
} guess;

static bool weigh_name(void *context, const char *name, size_t size) {
    guess *self = context;
    char whole[2 * PATH_MAX];
    snprintf(whole, sizeof whole, "%s%.*s", self->prefix, (int)size, name);
    self->included |= !self->options->only.count || matches(self->options->only, whole);
    self->excluded |= matches(self->options->exclude, whole);
    return false;
}

bool gb_may_choose_file(const gb_set_options *options, const char *prefix, const char *path) {
    guess self = {.options = options, .prefix = prefix};
    gb_layout file = gb_layout_of(path);
    gb_buffer name = {0};
    if (gb_layout_may_be_input(&file))
        weigh_name(&self, path, file.name_end);
    for (gb_clue clue = 0; clue < GB_CLUE_COUNT; clue++)
        if (gb_layout_has_clue(&file, clue))
            gb_layout_find_case(&file, clue, &(gb_name_search){&name, weigh_name, &self});
    gb_buffer_free(&name);
    return self.included && !self.excluded;
}

void gb_choose_by_name(gb_set *set, gb_strings only, gb_strings exclude) {
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (is_chosen(set->cases[i].name, gb_case_is_inaccessible(&set->cases[i]), only, exclude))
            gb_keep_case(set->cases, &kept, i);
    set->count = set->selected_count = kept;
}

/* A case by its index, or a shard by its number. */
typedef struct load {
    uint64_t weight;
    size_t index;
} load;

static int heaviest_first(const void *left, const void *right) {
    const load *a = left, *b = right;
    return a->weight != b->weight ? GB_ORDER(b->weight, a->weight) : GB_ORDER(a->index, b->index);
}

static bool is_lighter(load a, load b) {
    return a.weight != b.weight ? a.weight < b.weight : a.index < b.index;
}

/* Adds to the lightest shard, which is the top of the heap, and returns its number. */
static size_t load_lightest(load *heap, size_t count, uint64_t weight) {
    load taker = {heap->weight + weight, heap->index};
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_lighter(heap[child + 1], heap[child]);
        if (!is_lighter(heap[child], taker))
            break;
        heap[at] = heap[child];
    }
    heap[at] = taker;
    return taker.index;
}

/* Each case, heaviest first, goes to the shard that has least so far. A lost input goes by its name
 * alone: another shard's fresh output can look like one, and must not move any other case. */
static void deal(const gb_set *set, gb_shard shard, load *queue, load *heap, bool *mine) {
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++) {
        const gb_case *item = &set->cases[i];
        if (item->input.path)
            queue[count++] = (load){item->weight, i};
        else
            mine[i] = gb_digest(item->name, strlen(item->name), 0) % shard.count + 1 == shard.index;
    }
    qsort(queue, count, sizeof *queue, heaviest_first);
    for (size_t i = 0; i < shard.count; i++)
        heap[i] = (load){0, i + 1};
    for (size_t i = 0; i < count; i++)
        mine[queue[i].index] = load_lightest(heap, shard.count, queue[i].weight) == shard.index;
}

/* Two sets from one generator can have the same names and sizes, so content counts too: of as many
 * files, spread over the set, as every shard can afford to read. */
uint64_t gb_set_sample(const gb_set *set, const gb_case *item, const gb_file *file, uint64_t size) {
    uint64_t name = gb_digest(item->name, strlen(item->name), 0), lot = name % set->selected_count;
    uint64_t id = gb_digest(&size, sizeof size, name);
    return lot < SAMPLED_STARTS && file->path ? gb_peek_sample(file, lot < SAMPLED_MIDDLES, id)
                                              : id;
}

bool gb_choose_share(gb_set *set, gb_shard shard, gb_error *error) {
    load *queue = malloc(set->count * sizeof *queue), *heap = calloc(shard.count, sizeof *heap);
    bool *mine = calloc(set->count, sizeof *mine);
    bool enough = queue && heap && mine;
    if (enough) {
        for (const gb_case *item = set->cases; item < set->cases + set->count; item++)
            if (item->input.path)
                set->identity += gb_set_sample(set, item, &item->input, item->weight);
        deal(set, shard, queue, heap, mine);
        size_t kept = 0;
        for (size_t i = 0; i < set->count; i++)
            if (mine[i])
                gb_keep_case(set->cases, &kept, i);
        set->count = kept;
    }
    free(queue);
    free(heap);
    free(mine);
    return enough || gb_fail_memory(error);
}
