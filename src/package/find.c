/* Finding the package that a path or a case lies in. */
#include "package/parts.h"

#include "base/numbers.h"
#include "base/text.h"
#include "judge/words.h"
#include "set/archive/members.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const settings_files[] = {"problem.yaml", "domjudge-problem.ini", "problem.xml"};

bool gb_has_kattis_top(const char *folder) {
    return (gb_folder_has(folder, "problem.yaml") ||
            gb_folder_has(folder, "domjudge-problem.ini")) &&
           gb_folder_has(folder, "data");
}

bool gb_is_settings_file(const char *name) {
    for (size_t i = 0; i < GB_COUNT(settings_files); i++)
        if (strcmp(name, settings_files[i]) == 0)
            return true;
    return false;
}

bool gb_may_be_package(const char *path) {
    for (size_t i = 0; i < GB_COUNT(settings_files); i++)
        if (gb_folder_has(path, settings_files[i]))
            return true;
    return gb_is_named_like_archive(path) || access(path, F_OK) != 0;
}

static gb_package_place place_of_absolute(gb_package *package, const char *path) {
    char *top = strdup(path);
    gb_package_place found = {0};
    for (char *slash; top && !found.top && (slash = strrchr(top, '/')) && slash > top;) {
        *slash = '\0';
        if (gb_has_kattis_top(top) ||
            (gb_folder_has(top, "problem.xml") && gb_folder_has(top, "tests")))
            found = (gb_package_place){gb_package_text(package, "%s", top),
                                       gb_package_text(package, "%s", path + (slash - top) + 1)};
    }
    package->lacks_memory |= !top;
    free(top);
    return found;
}

/* As typed first: a case is often a link to one of another group, whose settings differ. */
gb_package_place gb_package_place_of(gb_package *package, const char *path) {
    gb_buffer typed = {0};
    char *here = *path == '/' ? NULL : getcwd(NULL, 0);
    gb_append_normal_path(&typed, here ? here : "");
    gb_append_normal_path(&typed, path);
    free(here);
    gb_package_place found = place_of_absolute(
        package, gb_package_text(package, "/%s", gb_package_keep(package, &typed)));
    char *real = found.top ? NULL : realpath(path, NULL);
    if (real)
        found = place_of_absolute(package, real);
    free(real);
    return found;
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
    return true;
}

/* For SETs that may be parts of a package: it then takes the place of any that lie in them. */
static bool find_around(gb_packages *packages, gb_strings paths, const gb_cancel *cancel,
                        gb_error *error) {
    gb_package scratch = {0};
    const char *top = NULL;
    bool is_mixed = false;
    for (size_t i = 0; i < paths.count; i++) {
        const char *each = gb_package_place_of(&scratch, paths.items[i]).top;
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

static const char *label_of(const gb_case *item) {
    return item->input.label ? item->input.label : item->expected.label;
}

/* With several SETs, one's names may start like another's, and so may their paths. */
static bool holds(const gb_package *package, const gb_case *item) {
    return package->whole || (gb_has_prefix(item->name, package->case_top) &&
                              gb_has_prefix(label_of(item), package->top));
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
        if (by_case[i])
            by_case[i]->holds_a_case = true;
        packages->first = packages->first ? packages->first : by_case[i];
        packages->is_mixed |= by_case[i] != by_case[0];
    }
    return by_case;
}

void gb_package_hide_whole(const gb_package *package, gb_sandbox *sandbox) {
    if (!package || !package->whole)
        return;
    gb_sandbox_hide(sandbox, package->top);
    gb_sandbox_hide_set(sandbox, package->whole);
}

const char *gb_package_case_name(gb_package *package, const gb_set *set, const gb_case *item) {
    const char *label = label_of(item);
    const char *name = package->whole && set != package->whole
                           ? gb_package_place_of(package, label).name
                           : label + package->top_size;
    return name ? gb_package_text(package, "%.*s", (int)gb_layout_of(name).name_end, name) : "";
}
