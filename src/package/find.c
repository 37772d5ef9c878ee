/* Finding a package among a SET's files or around them, and telling which files are its cases. */
#include "package/parts.h"

#include "base/numbers.h"
#include "base/text.h"
#include "set/archive/members.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const settings_files[] = {"problem.yaml", "domjudge-problem.ini", "problem.xml"};

static bool exists(const char *top, const char *name) {
    char *path = gb_sprintf("%s/%s", top, name);
    bool found = path && access(path, F_OK) == 0;
    free(path);
    return found;
}

static bool has_kattis_top(const char *folder) {
    return (exists(folder, "problem.yaml") || exists(folder, "domjudge-problem.ini")) &&
           exists(folder, "data");
}

bool gb_may_be_package(const char *path) {
    for (size_t i = 0; i < GB_COUNT(settings_files); i++)
        if (exists(path, settings_files[i]))
            return true;
    return gb_is_named_like_archive(path) || access(path, F_OK) != 0;
}

/* Where a path lies in a package on the disk. */
typedef struct place {
    const char *top, *name; /* NULL if it lies in none */
} place;

static place place_of_absolute(gb_package *package, const char *path) {
    char *top = strdup(path);
    place found = {0};
    for (char *slash; top && !found.top && (slash = strrchr(top, '/')) && slash > top;) {
        *slash = '\0';
        if (has_kattis_top(top) || (exists(top, "problem.xml") && exists(top, "tests")))
            found = (place){gb_package_text(package, "%s", top),
                            gb_package_text(package, "%s", path + (slash - top) + 1)};
    }
    package->lacks_memory |= !top;
    free(top);
    return found;
}

/* As typed first: a case is often a link to one of another group, whose settings differ. */
static place place_of(gb_package *package, const char *path) {
    gb_buffer typed = {0};
    char *here = *path == '/' ? NULL : getcwd(NULL, 0);
    gb_append_normal_path(&typed, here ? here : "");
    gb_append_normal_path(&typed, path);
    free(here);
    place found = place_of_absolute(
        package, gb_package_text(package, "/%s", gb_package_keep(package, &typed)));
    char *real = found.top ? NULL : realpath(path, NULL);
    if (real)
        found = place_of_absolute(package, real);
    free(real);
    return found;
}

static bool is_settings_file(const char *name) {
    for (size_t i = 0; i < GB_COUNT(settings_files); i++)
        if (strcmp(name, settings_files[i]) == 0)
            return true;
    return false;
}

static bool has_settings(const gb_listing *listing, size_t top_size) {
    for (size_t i = 0; i < gb_listing_count(listing); i++)
        if (is_settings_file(gb_listing_at(listing, i)->label + top_size))
            return true;
    return false;
}

static bool has_below(const gb_listing *listing, const char *top, size_t top_size,
                      const char *start) {
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const char *label = gb_listing_at(listing, i)->label;
        if (strncmp(label, top, top_size) == 0 && gb_has_prefix(label + top_size, start))
            return true;
    }
    return false;
}

/* An archive may wrap the package in one folder. */
static size_t top_size_of(const gb_listing *listing) {
    const gb_entry *first = gb_listing_at(listing, 0);
    const char *slash = strchr(first->label + listing->root_size, '/');
    size_t size = slash && first->path != first->label ? (size_t)(slash - first->label) + 1
                                                       : listing->root_size;
    for (size_t i = 1; i < gb_listing_count(listing); i++)
        if (strncmp(gb_listing_at(listing, i)->label, first->label, size) != 0)
            return listing->root_size;
    return size;
}

static bool is_in_group(const char *name) {
    return gb_package_matches("data/@(sample|secret)", name);
}

/* The folder or file of that name, or a dangling link, holds tests for the validators. */
static bool tests_validators(const char *name) {
    return gb_package_matches("data/@(invalid_*|valid_output)", name);
}

/* Whether a file of a Kattis package may belong to a case. An input that does not is named. What
 * may hide the data stays, so that it fails in the open. */
static bool admit(gb_package *package, gb_set_state *state, const gb_entry *file,
                  const char *name) {
    size_t ignored = gb_kattis_ignored_size(name);
    if (strcmp(name, "data") == 0 || (is_in_group(name) && !ignored))
        return !strstr(name, ".files/") && !gb_layout_is_document(name) &&
               !gb_package_matches("*.@(statement|download|interaction)",
                                   name + gb_layout_of(name).base);
    if (gb_layout_of(name).mark != GB_MARK_INPUT || gb_has_prefix(name, "attachments/") ||
        tests_validators(name))
        return false;
    gb_package_list(package, &state->left_out, &file->label, sizeof file->label);
    if (is_in_group(name))
        gb_package_remark(package, "%.*s is ignored, as the format says of such a name",
                          (int)ignored, name);
    else if (gb_has_prefix(name, "data/"))
        gb_package_remark(package, "%.*s is not judged, being neither sample nor secret",
                          (int)(strlen("data/") + strcspn(name + strlen("data/"), "/")), name);
    return false;
}

/* In the package, each file is called `folder` and then its label after `top_size` bytes. */
static void keep_cases(gb_package *package, gb_set_state *state, gb_listing *listing,
                       const char *folder, size_t top_size) {
    size_t kept = 0;
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const gb_entry *file = gb_listing_at(listing, i);
        if (admit(package, state, file,
                  gb_package_text(package, "%s%s", folder, file->label + top_size)))
            *gb_listing_at(listing, kept++) = *file;
    }
    listing->entries.size = kept * sizeof(gb_entry);
}

/* A SET that is a package's data/, or a group, has the cases that it has within the whole. */
static void keep_cases_of_part(gb_package *scratch, gb_set_state *state, gb_listing *listing) {
    const gb_entry *first = gb_listing_count(listing) ? gb_listing_at(listing, 0) : NULL;
    if (!first || first->path != first->label)
        return;
    place root =
        place_of(scratch, gb_package_text(scratch, "%.*s.", (int)listing->root_size, first->label));
    if (root.top && has_kattis_top(root.top) &&
        (!strcmp(root.name, "data") || is_in_group(root.name)))
        keep_cases(scratch, state, listing, gb_package_text(scratch, "%s/", root.name),
                   listing->root_size);
}

static bool tests_deeper_validators(const gb_listing *listing, const char *label) {
    for (const char *data = label; (data = strstr(data, "/data/")); data++) {
        size_t top_size = (size_t)(data + 1 - label);
        if (tests_validators(data + 1) &&
            (has_below(listing, label, top_size, "problem.yaml") ||
             has_below(listing, label, top_size, "domjudge-problem.ini")))
            return true;
    }
    return false;
}

/* Drops what is no case in packages further down, and the hidden file that was listed for us. */
static bool drop_special_files(gb_listing *listing) {
    gb_buffer kept = {0};
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const gb_entry *file = gb_listing_at(listing, i);
        if (strcmp(strrchr(file->label, '/') ? strrchr(file->label, '/') + 1 : file->label,
                   listing->hidden_file) != 0 &&
            !tests_deeper_validators(listing, file->label))
            gb_buffer_append(&kept, file, sizeof *file);
    }
    gb_buffer_free(&listing->entries);
    listing->entries = kept;
    return !kept.failed;
}

static const char *find_deeper(const gb_listing *listing) {
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const char *label = gb_listing_at(listing, i)->label,
                   *slash = strrchr(label + listing->root_size, '/');
        if (slash && is_settings_file(slash + 1) &&
            (gb_has_suffix(label, ".xml") ||
             has_below(listing, label, (size_t)(slash + 1 - label), "data/")))
            return label;
    }
    return NULL;
}

static int order_labels(const void *left, const void *right) {
    return strcmp(((const gb_entry *)left)->label, ((const gb_entry *)right)->label);
}

static void drop_ignored_files(gb_package *package) {
    gb_entry *files = (gb_entry *)(void *)package->files.data;
    size_t kept = 0;
    for (size_t i = 0; i < package->files.size / sizeof *files; i++) {
        const char *name = gb_package_name(package, &files[i]);
        size_t ignored = gb_kattis_ignored_size(name);
        if (!ignored)
            files[kept++] = files[i];
        else if (gb_package_matches("@(submissions|include|output_validator?(s))", name))
            gb_package_remark(package, "%.*s is ignored", (int)ignored, name);
    }
    package->files.size = kept * sizeof *files;
}

/* Sets `found` if the listing is a package, and leaves only its cases there. */
static bool take_package(gb_package *package, gb_set_state *state, gb_listing *listing,
                         const char *prefix, gb_error *error) {
    if (!gb_buffer_append(&package->files, listing->entries.data, listing->entries.size))
        return gb_fail_memory(error);
    qsort(package->files.data, gb_listing_count(listing), sizeof(gb_entry), order_labels);
    package->case_top_size = strlen(prefix) + package->top_size - listing->root_size;
    if ((gb_package_file(package, "problem.yaml") ||
         gb_package_file(package, "domjudge-problem.ini")) &&
        gb_package_has_folder(package, "data/")) {
        const char *top = gb_listing_at(listing, 0)->label;
        package->found = true;
        keep_cases(package, state, listing, "", package->top_size);
        drop_ignored_files(package);
        return gb_listing_count(listing) ||
               gb_fail(error, GB_ERROR_CONTENT,
                       "%.*sdata has no cases in sample/ or secret/, where a package keeps them; "
                       "--no-package takes every folder",
                       (int)package->top_size, top);
    }
    if (gb_package_file(package, "problem.xml") &&
        !gb_polygon_add_cases(package, state, prefix, listing->root_size, error))
        return false;
    if ((package->found = package->is_polygon))
        listing->entries.size = 0;
    return true;
}

static bool screen(void *context, gb_set_state *state, gb_listing *listing, const char *prefix,
                   gb_error *error) {
    gb_package *package = context,
               candidate = {.top_size = gb_listing_count(listing) ? top_size_of(listing) : 0};
    bool fine = !has_settings(listing, candidate.top_size) ||
                take_package(&candidate, state, listing, prefix, error);
    if (!candidate.found)
        keep_cases_of_part(&candidate, state, listing);
    fine =
        fine && ((drop_special_files(listing) && !candidate.lacks_memory) || gb_fail_memory(error));
    const char *deeper = package->deeper ? package->deeper : find_deeper(listing);
    if (candidate.found) {
        gb_package_free(package);
        *package = candidate;
    } else {
        gb_package_free(&candidate);
    }
    package->deeper = package->found ? NULL : deeper;
    return fine;
}

gb_screen gb_package_screen(gb_package *package) {
    return (gb_screen){.apply = screen, .context = package, .hidden_file = ".timelimit"};
}

bool gb_package_find_around(gb_package *package, gb_strings paths, const gb_cancel *cancel,
                            gb_error *error) {
    gb_package scratch = {0};
    const char *top = NULL;
    bool is_mixed = false;
    for (size_t i = 0; i < paths.count; i++) {
        const char *each = place_of(&scratch, paths.items[i]).top;
        is_mixed |= i && (!each || !top || strcmp(each, top) != 0);
        top = top ? top : each;
    }
    bool fine = !scratch.lacks_memory || gb_fail_memory(error);
    if (fine && top) {
        gb_set *whole = gb_set_open(&(gb_set_options){.screen = gb_package_screen(package),
                                                      .paths = {&top, 1},
                                                      .cancel = cancel},
                                    error);
        package->whole = whole;
        package->whole_path = gb_package_text(package, "%s", top);
        package->deeper = NULL;
        fine = whole && (!is_mixed || !package->found ||
                         gb_fail(error, GB_ERROR_USAGE,
                                 "only some SETs lie in the package %s, which is judged by itself; "
                                 "give those alone, or --no-package",
                                 top));
    }
    gb_package_free(&scratch);
    return fine;
}

void gb_package_hide_whole(const gb_package *package, gb_sandbox *sandbox) {
    if (!package->whole)
        return;
    gb_sandbox_hide(sandbox, package->whole_path);
    gb_sandbox_hide_set(sandbox, package->whole);
}

const char *gb_package_case_name(gb_package *package, const gb_set *set, const gb_case *item) {
    const char *label = item->input.label ? item->input.label : item->expected.label;
    const char *name = package->whole && set != package->whole ? place_of(package, label).name
                                                               : label + package->top_size;
    return name ? gb_package_text(package, "%.*s", (int)gb_layout_of(name).name_end, name) : "";
}
