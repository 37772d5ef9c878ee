#include "set/state.h"

#include "set/operands.h"

#include <string.h>

/* With one slash at its end, or empty. */
static const char *as_folder(gb_set_state *state, const char *path) {
    size_t size = strlen(path);
    while (size && path[size - 1] == '/')
        size--;
    bool is_here = !*path || (size == 1 && *path == '.');
    gb_buffer_printf(&state->text, "%.*s%s", is_here ? 0 : (int)size, path, is_here ? "" : "/");
    return gb_set_keep_text(state);
}

static bool wants_member(const void *context, const char *name) {
    const gb_case_source *source = context;
    return !source->options->names_only &&
           gb_may_choose_file(source->options, source->prefix, name);
}

static bool list_archive(gb_set_state *state, const gb_case_source *source, const char *path,
                         uint64_t identity, gb_listing *listing, gb_error *error) {
    const gb_set_options *options = source->options;
    /* A shard looks into the other shards' files too. */
    bool spares = !options->shard.count &&
                  (options->names_only || options->only.count || options->exclude.count);
    gb_member_filter filter = {.wants = spares ? wants_member : NULL, .context = source};
    gb_id_set_add(&state->held, identity);
    return gb_list_archive(&state->archives, listing, path, filter, error);
}

/* Appends the members of a file of the listing, if it is an archive that may hold a chosen case. */
static bool search_archive(gb_set_state *state, const gb_case_source *source, gb_entry file,
                           gb_listing *listing, bool *searched, gb_error *error) {
    *searched = false;
    if (file.kind != GB_ENTRY_FILE || !gb_is_named_like_archive(file.label))
        return true;
    gb_buffer_printf(&state->text, "%s%s", source->prefix, file.label + listing->root_size);
    const char *name = gb_set_keep_text(state);
    gb_case_source inner = {.prefix = name ? as_folder(state, name) : NULL,
                            .options = source->options};
    if (!inner.prefix)
        return gb_fail_memory(error);
    if (!(*searched = gb_may_choose_below(source->options, name)))
        return true;
    gb_listing members = *listing;
    members.entries = (gb_buffer){0};
    bool listed =
        list_archive(state, &inner, file.path, file.identity, &members, error) &&
        (!members.entries.size ||
         gb_buffer_append(&listing->entries, members.entries.data, members.entries.size) ||
         gb_fail_memory(error));
    gb_buffer_free(&members.entries);
    return listed;
}

/* Goes backwards, so that the last entry, which takes an archive's place, has had its turn. */
static bool search_archives(gb_set_state *state, const gb_case_source *source, gb_listing *listing,
                            gb_error *error) {
    for (size_t i = gb_listing_count(listing); i--;) {
        bool searched;
        if (!search_archive(state, source, *gb_listing_at(listing, i), listing, &searched, error))
            return false;
        if (!searched)
            continue;
        *gb_listing_at(listing, i) = *gb_listing_at(listing, gb_listing_count(listing) - 1);
        listing->entries.size -= sizeof(gb_entry);
    }
    return true;
}

static bool list_tree(gb_set_state *state, const gb_case_source *source, const gb_operand *operand,
                      gb_listing *listing, gb_error *error) {
    if (operand->kind == GB_OPERAND_ARCHIVE)
        return list_archive(state, source, operand->path, operand->entry.identity, listing, error);
    const char *root = as_folder(state, operand->path);
    if (!root)
        return gb_fail_memory(error);
    return gb_walk_tree(listing, root, source->options->output_directory, error) &&
           (!source->options->with_archives || search_archives(state, source, listing, error));
}

/* The folder of a single file, and the one in which its layout keeps expected files. */
static bool list_neighbours(gb_set_state *state, const gb_operand *operand, gb_listing *listing,
                            gb_error *error) {
    gb_layout file = gb_layout_of(operand->path + operand->root_size);
    size_t places = file.folder.pair ? GB_LAYOUT_PLACES : 1;
    bool listed = true;
    for (unsigned place = 0; listed && place < places; place++) {
        gb_buffer_append(&state->text, operand->path, operand->root_size);
        gb_layout_append_folder(&file, place, &state->text);
        const char *folder = gb_set_keep_text(state);
        listed = folder ? gb_walk_folder(listing, folder, error) : gb_fail_memory(error);
    }
    return listed;
}

/* Files that share a root are listed together, or `run *.in` would read its folder once for each.
 */
static bool list_files(gb_set_state *state, const gb_operand *operands, size_t count,
                       gb_listing *listing, gb_strings *names, gb_error *error) {
    const char **items = gb_arena_allocate(&state->arena, count * sizeof *items);
    *names = (gb_strings){items, count};
    listing->root_size = operands->root_size;
    bool listed = items || gb_fail_memory(error);
    for (size_t i = 0; listed && i < count; i++) {
        items[i] = operands[i].name;
        gb_buffer_printf(&state->text, "%s", operands[i].path);
        gb_entry entry = operands[i].entry;
        entry.is_link = true;
        listed = gb_listing_add(listing, entry, &state->text, error);
        gb_buffer_clear(&state->text);
    }
    for (size_t i = 0; listed && i < count; i++)
        if (i == 0 || !gb_in_same_folder(operands[i - 1].path, operands[i].path))
            listed = list_neighbours(state, &operands[i], listing, error);
    return listed;
}

static bool gather(gb_set_state *state, const gb_set_options *options, const gb_operand *operands,
                   size_t count, gb_error *error) {
    gb_listing listing = {.arena = &state->arena,
                          .cancel = options->cancel,
                          .threads = options->threads,
                          .hidden_file = options->screen.hidden_file};
    gb_case_source source = {&listing, "", .options = options};
    bool listed;
    if (operands->kind == GB_OPERAND_FILE) {
        listed = list_files(state, operands, count, &listing, &source.names, error);
    } else {
        source.prefix = as_folder(state, operands->name);
        listed = source.prefix ? list_tree(state, &source, operands, &listing, error)
                               : gb_fail_memory(error);
        listed = listed &&
                 (!options->screen.apply || options->screen.apply(options->screen.context, state,
                                                                  &listing, source.prefix, error));
    }
    bool gathered = listed && gb_collect_cases(state, &source, error);
    gb_buffer_free(&listing.entries);
    return gathered;
}

bool gb_gather_cases(gb_set_state *state, const gb_set_options *options, gb_error *error) {
    size_t count;
    const gb_operand *operands = gb_read_operands(options->paths, &state->arena, &count, error);
    if (!operands)
        return false;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1;
             end < count && gb_operands_share_root(operands + first, operands + end);)
            end++;
        if (!gather(state, options, operands + first, end - first, error))
            return false;
    }
    return true;
}
