/* Finding the packages among a SET's files, and telling which of their files are cases. */
#include "package/parts.h"

#include "base/numbers.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Of a package that is the whole SET. An archive may wrap it in one folder. */
static size_t whole_top_size(const gb_listing *listing) {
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

/* A SET that is a package's data/, or a group, has the cases that it has within the whole. */
static void keep_cases_of_part(gb_package *scratch, gb_set_state *state, gb_listing *listing) {
    const gb_entry *first = gb_listing_count(listing) ? gb_listing_at(listing, 0) : NULL;
    if (!first || first->path != first->label)
        return;
    gb_package_place root = gb_package_place_of(
        scratch, gb_package_text(scratch, "%.*s.", (int)listing->root_size, first->label));
    if (!root.top || !gb_has_kattis_top(root.top) ||
        !(strcmp(root.name, "data") == 0 || is_in_group(root.name)))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const gb_entry *file = gb_listing_at(listing, i);
        if (admit(scratch, state, file,
                  gb_package_text(scratch, "%s/%s", root.name, file->label + listing->root_size)))
            *gb_listing_at(listing, kept++) = *file;
    }
    listing->entries.size = kept * sizeof(gb_entry);
}

/* It was listed only for us. */
static void drop_hidden_file(gb_listing *listing) {
    size_t kept = 0;
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const gb_entry *file = gb_listing_at(listing, i);
        if (strcmp(basename(file->label), listing->hidden_file) != 0)
            *gb_listing_at(listing, kept++) = *file;
    }
    listing->entries.size = kept * sizeof(gb_entry);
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

/* One listing on its way through the screen. */
typedef struct screening {
    gb_packages *packages;
    gb_set_state *state;
    gb_listing *listing; /* in the order of its labels */
    const char *prefix;
    size_t whole_top_size;
    gb_buffer kept; /* of entries */
} screening;

/* Many folders have a problem.yaml and data/ of their own making, so further down in a SET it
 * takes the format's groups too. */
static bool is_kattis(const screening *self, const gb_package *package) {
    return (gb_package_file(package, "problem.yaml") ||
            gb_package_file(package, "domjudge-problem.ini")) &&
           (package->top_size == self->whole_top_size
                ? gb_package_has_folder(package, "data/")
                : gb_package_has_folder(package, "data/sample/") ||
                      gb_package_has_folder(package, "data/secret/"));
}

static bool take_kattis(screening *self, gb_package *package, gb_error *error) {
    size_t before = self->kept.size;
    const gb_entry *file;
    for (size_t i = 0; (file = gb_package_file_at(package, i)); i++)
        if (admit(package, self->state, file, gb_package_name(package, file)))
            gb_package_list(package, &self->kept, file, sizeof *file);
    drop_ignored_files(package);
    return self->kept.size > before ||
           gb_fail(error, GB_ERROR_CONTENT,
                   "%sdata has no cases in sample/ or secret/, where a package keeps them; "
                   "--no-package takes every folder",
                   package->top);
}

/* Polygon keeps examples for its statements, and tests for its validator and checker. */
static bool looks_like_polygon_test(const char *name) {
    gb_mark mark = gb_layout_of(name).mark;
    return gb_has_prefix(name, "tests/")
               ? mark == GB_MARK_NONE || mark == GB_MARK_INPUT
               : mark == GB_MARK_INPUT && !gb_package_matches("@(statement*|files)", name);
}

static bool name_undeclared(gb_set_state *state, gb_package *package, size_t first_case,
                            gb_error *error) {
    const gb_entry *files = gb_package_file_at(package, 0);
    size_t count = package->files.size / sizeof *files;
    bool *is_declared = gb_allocate(count, sizeof *is_declared, error);
    if (!is_declared)
        return false;
    const gb_case *cases = (const gb_case *)(const void *)state->cases.data;
    for (size_t i = first_case; i < state->cases.size / sizeof *cases; i++) {
        const char *labels[] = {cases[i].input.label, cases[i].expected.label};
        for (size_t j = 0; j < 2 && labels[j]; j++) {
            const gb_entry *file = gb_package_file(package, labels[j] + package->top_size);
            if (file)
                is_declared[file - files] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = gb_package_name(package, &files[i]);
        if (is_declared[i] || !looks_like_polygon_test(name))
            continue;
        gb_package_list(package, &state->left_out, &files[i].label, sizeof files->label);
        gb_package_remark(package, "what problem.xml does not declare in %.*s is not judged",
                          (int)strcspn(name, "/"), name);
    }
    free(is_declared);
    return true;
}

static bool take_polygon(screening *self, gb_package *package, gb_error *error) {
    gb_set_state *state = self->state;
    size_t before = state->cases.size;
    if (!gb_polygon_add_cases(package, state, self->prefix, self->listing->root_size, error))
        return false;
    if (!package->is_polygon)
        return true;
    if (state->cases.size == before)
        return gb_fail(error, GB_ERROR_CONTENT,
                       "%sproblem.xml declares no tests; --no-package ignores this file",
                       package->top);
    return name_undeclared(state, package, before / sizeof(gb_case), error);
}

/* A damaged package among others costs only itself. Its settings become a case that fails, and its
 * files are those of a mere folder, so that no choice of cases gets past the fault. */
static bool take_damaged(screening *self, gb_package *package, const gb_entry *settings,
                         gb_error *error) {
    gb_set_state *state = self->state;
    gb_case item = {.input = gb_package_hold(state, settings),
                    .weight = 1,
                    .root_size = (uint32_t)self->listing->root_size};
    gb_buffer_printf(&state->text, "%s%s", self->prefix, settings->label + item.root_size);
    item.name = gb_set_keep_text(state);
    gb_buffer_printf(&state->text, "%s", error->message);
    package->fault = item.fault = gb_set_keep_text(state);
    return (item.name && item.fault && gb_buffer_append(&state->cases, &item, sizeof item)) ||
           gb_fail_memory(error);
}

/* Takes `count` files from `first` on, if they are a package with those settings. */
static bool take_package(screening *self, const gb_entry *settings, const gb_entry *first,
                         size_t count, bool *taken, gb_error *error) {
    gb_set_state *state = self->state;
    size_t cases_before = state->cases.size, left_out_before = state->left_out.size;
    gb_package package = {.top_size = (size_t)(basename(settings->label) - settings->label)};
    package.top = gb_package_text(&package, "%.*s", (int)package.top_size, settings->label);
    package.case_top = gb_package_text(&package, "%s%.*s", self->prefix,
                                       (int)(package.top_size - self->listing->root_size),
                                       settings->label + self->listing->root_size);
    gb_package_list(&package, &package.files, first, count * sizeof *first);
    *taken = is_kattis(self, &package);
    bool fine =
        *taken ? take_kattis(self, &package, error)
               : !gb_package_file(&package, "problem.xml") || take_polygon(self, &package, error);
    *taken |= package.is_polygon || !fine;
    if (!fine && gb_error_is_local(error) && package.top_size > self->whole_top_size) {
        state->cases.size = cases_before;
        state->left_out.size = left_out_before;
        gb_buffer_append(&self->kept, first, count * sizeof *first);
        fine = take_damaged(self, &package, settings, error);
    }
    if (package.lacks_memory ||
        (fine && *taken && !gb_buffer_append(&self->packages->found, &package, sizeof package)))
        fine = gb_fail_memory(error);
    if (!fine || !*taken)
        gb_package_free(&package);
    return fine;
}

static int order_tops(const void *left, const void *right) {
    const char *a = ((const gb_entry *)left)->label, *b = ((const gb_entry *)right)->label;
    size_t a_size = (size_t)(basename(a) - a), b_size = (size_t)(basename(b) - b);
    int order = memcmp(a, b, GB_MIN(a_size, b_size));
    return order ? order : (a_size > b_size) - (a_size < b_size);
}

/* Outer folders come first, so what lies in a package is never another. */
static bool take_packages(screening *self, gb_entry *settings, size_t count, gb_error *error) {
    gb_listing *listing = self->listing;
    self->whole_top_size = whole_top_size(listing);
    qsort(settings, count, sizeof *settings, order_tops);
    qsort(listing->entries.data, gb_listing_count(listing), sizeof(gb_entry), order_labels);
    const gb_entry *next = gb_listing_at(listing, 0), *last = next + gb_listing_count(listing);
    bool fine = true;
    for (const gb_entry *each = settings; fine && each < settings + count; each++) {
        size_t top_size = (size_t)(basename(each->label) - each->label);
        while (next < last && strncmp(next->label, each->label, top_size) < 0)
            gb_buffer_append(&self->kept, next++, sizeof *next);
        const gb_entry *end = next;
        while (end < last && strncmp(end->label, each->label, top_size) == 0)
            end++;
        bool taken = false;
        fine = end == next || take_package(self, each, next, (size_t)(end - next), &taken, error);
        if (taken)
            next = end;
    }
    gb_buffer_append(&self->kept, next, (size_t)(last - next) * sizeof *next);
    gb_buffer_free(&listing->entries);
    listing->entries = self->kept;
    return fine && (!self->kept.failed || gb_fail_memory(error));
}

static bool screen(void *packages, gb_set_state *state, gb_listing *listing, const char *prefix,
                   gb_error *error) {
    gb_package scratch = {0};
    keep_cases_of_part(&scratch, state, listing);
    for (size_t i = 0; i < gb_listing_count(listing); i++)
        if (gb_is_settings_file(basename(gb_listing_at(listing, i)->label)))
            gb_package_list(&scratch, &scratch.files, gb_listing_at(listing, i), sizeof(gb_entry));
    bool fine = (!scratch.lacks_memory || gb_fail_memory(error)) &&
                (!scratch.files.size ||
                 take_packages(&(screening){packages, state, listing, .prefix = prefix},
                               (gb_entry *)(void *)scratch.files.data,
                               scratch.files.size / sizeof(gb_entry), error));
    drop_hidden_file(listing);
    gb_package_free(&scratch);
    return fine;
}

gb_screen gb_packages_screen(gb_packages *packages) {
    return (gb_screen){.apply = screen, .context = packages, .hidden_file = ".timelimit"};
}
