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

static const char *base_name(const char *label) {
    const char *slash = strrchr(label, '/');
    return slash ? slash + 1 : label;
}

static bool is_settings_file(const char *name) {
    for (size_t i = 0; i < GB_COUNT(settings_files); i++)
        if (strcmp(name, settings_files[i]) == 0)
            return true;
    return false;
}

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
    place root =
        place_of(scratch, gb_package_text(scratch, "%.*s.", (int)listing->root_size, first->label));
    if (!root.top || !has_kattis_top(root.top) ||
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
        if (strcmp(base_name(file->label), listing->hidden_file) != 0)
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
    const char *top = gb_package_file_at(package, 0)->label;
    const gb_entry *file;
    for (size_t i = 0; (file = gb_package_file_at(package, i)); i++)
        if (admit(package, self->state, file, gb_package_name(package, file)))
            gb_package_list(package, &self->kept, file, sizeof *file);
    drop_ignored_files(package);
    return self->kept.size > before ||
           gb_fail(error, GB_ERROR_CONTENT,
                   "%.*sdata has no cases in sample/ or secret/, where a package keeps them; "
                   "--no-package takes every folder",
                   (int)package->top_size, top);
}

/* A damaged package among others costs only itself. */
static bool add_faulty_case(screening *self, const gb_entry *settings, gb_error *error) {
    gb_set_state *state = self->state;
    gb_case item = {.input = gb_package_hold(state, settings),
                    .weight = 1,
                    .root_size = (uint32_t)self->listing->root_size};
    gb_buffer_printf(&state->text, "%s%s", self->prefix, settings->label + item.root_size);
    item.name = gb_set_keep_text(state);
    gb_buffer_printf(&state->text, "%s", error->message);
    item.fault = gb_set_keep_text(state);
    return (item.name && item.fault && gb_buffer_append(&state->cases, &item, sizeof item)) ||
           gb_fail_memory(error);
}

/* Takes `count` files from `first` on, if they are a package with those settings. */
static bool take_package(screening *self, const gb_entry *settings, const gb_entry *first,
                         size_t count, bool *taken, gb_error *error) {
    size_t root_size = self->listing->root_size;
    gb_package package = {.top_size = (size_t)(base_name(settings->label) - settings->label)};
    package.case_top =
        gb_package_text(&package, "%s%.*s", self->prefix, (int)(package.top_size - root_size),
                        settings->label + root_size);
    gb_package_list(&package, &package.files, first, count * sizeof *first);
    *taken = is_kattis(self, &package);
    bool fine =
        *taken ? take_kattis(self, &package, error)
               : !gb_package_file(&package, "problem.xml") ||
                     gb_polygon_add_cases(&package, self->state, self->prefix, root_size, error);
    *taken |= package.is_polygon || !fine;
    if (package.lacks_memory ||
        (fine && *taken && !gb_buffer_append(&self->packages->found, &package, sizeof package)))
        fine = gb_fail_memory(error);
    if (!fine || !*taken)
        gb_package_free(&package);
    return fine || (gb_error_is_local(error) && package.top_size > self->whole_top_size &&
                    add_faulty_case(self, settings, error));
}

static int order_tops(const void *left, const void *right) {
    const char *a = ((const gb_entry *)left)->label, *b = ((const gb_entry *)right)->label;
    size_t a_size = (size_t)(base_name(a) - a), b_size = (size_t)(base_name(b) - b);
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
        size_t top_size = (size_t)(base_name(each->label) - each->label);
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
        if (is_settings_file(base_name(gb_listing_at(listing, i)->label)))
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

/* Makes it the only one of `packages`, if the folder is one. */
static bool open_whole(gb_packages *packages, const char *top, const gb_cancel *cancel,
                       gb_error *error) {
    gb_set *whole = gb_set_open(&(gb_set_options){.screen = gb_packages_screen(packages),
                                                  .paths = {&top, 1},
                                                  .cancel = cancel},
                                error);
    gb_package *package = whole ? gb_package_at(packages, 0) : NULL;
    if (!package || package->top_size != strlen(top) + 1) {
        gb_packages_free(packages);
        *packages = (gb_packages){0};
        gb_set_close(whole);
        return whole;
    }
    package->whole = whole;
    package->whole_path = gb_package_text(package, "%s", top);
    return true;
}

/* For SETs that may be parts of a package: it then takes the place of any that lie in them. */
static bool find_around(gb_packages *packages, gb_strings paths, const gb_cancel *cancel,
                        gb_error *error) {
    gb_package scratch = {0};
    const char *top = NULL;
    bool is_mixed = false;
    for (size_t i = 0; i < paths.count; i++) {
        const char *each = place_of(&scratch, paths.items[i]).top;
        is_mixed |= i && (!each || !top || strcmp(each, top) != 0);
        top = top ? top : each;
    }
    gb_packages around = {0};
    bool fine = (!scratch.lacks_memory || gb_fail_memory(error)) &&
                (!top || open_whole(&around, top, cancel, error));
    if (around.found.size) {
        gb_packages_free(packages);
        *packages = around;
        fine = !is_mixed || gb_fail(error, GB_ERROR_USAGE,
                                    "only some SETs lie in the package %s, which is judged by "
                                    "itself; give those alone, or --no-package",
                                    top);
    }
    gb_package_free(&scratch);
    return fine;
}

static bool holds(const gb_package *package, const gb_case *item) {
    return package->whole || gb_has_prefix(item->name, package->case_top);
}

/* Cases come package by package, so that of the case before is the best guess. */
static gb_package *package_of(const gb_packages *packages, const gb_case *item, gb_package *guess) {
    for (size_t i = 0; !(guess && holds(guess, item)) && (guess = gb_package_at(packages, i));)
        i++;
    return guess;
}

bool gb_packages_assign(gb_packages *packages, const gb_set *set, gb_strings paths,
                        const gb_cancel *cancel, gb_error *error) {
    size_t count = set->selected_count, held = 0;
    for (gb_package *last = NULL;
         held < count && (last = package_of(packages, &set->cases[held], last));)
        held++;
    if (held < count && !find_around(packages, paths, cancel, error))
        return false;
    if (!packages->found.size)
        return true;
    gb_package **by_case = packages->by_case =
        (gb_package **)gb_allocate(count, sizeof(gb_package *), error);
    for (size_t i = 0; by_case && i < count; i++) {
        by_case[i] = package_of(packages, &set->cases[i], i ? by_case[i - 1] : NULL);
        packages->first = packages->first ? packages->first : by_case[i];
        packages->is_mixed |= by_case[i] != by_case[0];
    }
    return by_case;
}

void gb_package_hide_whole(const gb_package *package, gb_sandbox *sandbox) {
    if (!package || !package->whole)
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
