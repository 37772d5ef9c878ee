/* Finding a package among a SET's files, and looking files up in it. */
#include "package/parts.h"

#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"
#include "set/operands.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *gb_package_keep(gb_package *package, gb_buffer *text) {
    const char *kept =
        text->failed ? NULL
                     : gb_arena_copy(&package->arena, text->size ? text->data : "", text->size);
    gb_buffer_free(text);
    package->lacks_memory |= !kept;
    return kept ? kept : "";
}

const char *gb_package_text(gb_package *package, const char *format, ...) {
    gb_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    bool printed = gb_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    text.failed |= !printed;
    return gb_package_keep(package, &text);
}

void gb_package_list(gb_package *package, gb_buffer *list, const void *item, size_t size) {
    package->lacks_memory |= !gb_buffer_append(list, item, size);
}

void gb_package_remark(gb_package *package, const char *remark) {
    if (!package->remarks.size || !strstr(package->remarks.data, remark))
        package->lacks_memory |= !gb_buffer_printf(&package->remarks, "; %s", remark);
}

bool gb_package_refuse(const char *label, const char *what, gb_error *error) {
    return gb_fail(
        error, GB_ERROR_USAGE,
        "%s: %s cannot be judged by gridbatch; --no-package ignores the package's settings", label,
        what);
}

const gb_entry *gb_package_file_at(const gb_package *package, size_t index) {
    return index < package->files.size / sizeof(gb_entry)
               ? (const gb_entry *)(const void *)package->files.data + index
               : NULL;
}

const gb_entry *gb_package_file(const gb_package *package, const char *name) {
    for (size_t low = 0, high = package->files.size / sizeof(gb_entry); low < high;) {
        size_t middle = low + (high - low) / 2;
        const gb_entry *file = (const gb_entry *)(const void *)package->files.data + middle;
        int order = strcmp(gb_package_name(package, file), name);
        if (!order)
            return file;
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    return NULL;
}

gb_file gb_package_hold(gb_set_state *state, const gb_entry *file) {
    if (file && file->identity)
        gb_id_set_add(&state->held, file->identity);
    return file ? gb_entry_file(file) : (gb_file){0};
}

bool gb_package_has_folder(const gb_package *package, const char *name) {
    const gb_entry *file;
    for (size_t i = 0; (file = gb_package_file_at(package, i)); i++)
        if (gb_has_prefix(gb_package_name(package, file), name))
            return true;
    return false;
}

void gb_package_children(gb_package *package, const char *folder, unsigned depth,
                         gb_buffer *names) {
    const gb_entry *file;
    const char *last = "";
    for (size_t i = 0; (file = gb_package_file_at(package, i)); i++) {
        const char *name = gb_package_name(package, file),
                   *end = gb_has_prefix(name, folder) ? name + strlen(folder) : NULL;
        for (unsigned level = 1; end && level < depth; level++)
            end = strchr(end, '/') ? strchr(end, '/') + 1 : NULL;
        size_t size = end ? (size_t)(end - name) + strcspn(end, "/") : 0;
        if (!end || gb_has_prefix(end, "__pycache__") ||
            (strlen(last) == size && !memcmp(last, name, size)))
            continue;
        last = gb_package_text(package, "%.*s", (int)size, name);
        gb_package_list(package, names, &last, sizeof(const char *));
    }
}

bool gb_package_load(const gb_entry *file, gb_source_mode mode, gb_buffer *text, gb_error *error) {
    gb_source source = {0};
    const gb_file content = gb_entry_file(file);
    bool read =
        gb_source_open_file(&source, &content, mode, error) && gb_read_rest(&source, text, error);
    gb_source_free(&source);
    return read || gb_fail_in(error, file->label);
}

static int order_labels(const void *left, const void *right) {
    return strcmp(((const gb_entry *)left)->label, ((const gb_entry *)right)->label);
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

static const char *const settings_files[] = {"problem.yaml", "problem.xml", "domjudge-problem.ini"};

bool gb_may_be_package(const char *path) {
    char file[PATH_MAX];
    for (size_t i = 0; i < GB_COUNT(settings_files); i++)
        if (snprintf(file, sizeof file, "%s/%s", path, settings_files[i]) > 0 &&
            access(file, F_OK) == 0)
            return true;
    return gb_is_named_like_archive(path) || access(path, F_OK) != 0;
}

bool gb_lies_in_package(const char *path, char settings[PATH_MAX]) {
    char real[PATH_MAX];
    for (char *slash = realpath(path, real); slash && (slash = strrchr(real, '/')); *slash = '\0')
        for (size_t i = 0; i < GB_COUNT(settings_files); i++)
            if (snprintf(settings, PATH_MAX, "%.*s/%s", (int)(slash - real), real,
                         settings_files[i]) < PATH_MAX &&
                access(settings, F_OK) == 0)
                return true;
    return false;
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
                      const char *folder) {
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const char *label = gb_listing_at(listing, i)->label;
        if (strncmp(label, top, top_size) == 0 && gb_has_prefix(label + top_size, folder))
            return true;
    }
    return false;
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

/* The size of the label before "data/", if it lies in a folder of tests for the validators. */
static bool is_for_validators(const char *label, size_t *top_size) {
    for (const char *data = label; (data = strstr(data, "data/")); data++) {
        *top_size = (size_t)(data - label);
        if ((data == label || data[-1] == '/') && (gb_package_matches("data/invalid_*", data) ||
                                                   gb_package_matches("data/valid_output", data)))
            return true;
    }
    return false;
}

/* In every package of the listing, also those further down. */
static bool drop_what_is_no_case(gb_listing *listing) {
    gb_buffer kept = {0};
    for (size_t i = 0, top_size; i < gb_listing_count(listing); i++) {
        const gb_entry *file = gb_listing_at(listing, i);
        if (strcmp(file->label + gb_layout_of(file->label).base, listing->hidden_file) != 0 &&
            !(is_for_validators(file->label, &top_size) &&
              (has_below(listing, file->label, top_size, "problem.yaml") ||
               has_below(listing, file->label, top_size, "domjudge-problem.ini"))))
            gb_buffer_append(&kept, file, sizeof *file);
    }
    gb_buffer_free(&listing->entries);
    listing->entries = kept;
    return !kept.failed;
}

/* What may hide the data stays too, so that it fails in the open. */
static void keep_data(gb_package *package, gb_set_state *state, gb_listing *listing) {
    size_t kept = 0;
    for (size_t i = 0; i < gb_listing_count(listing); i++) {
        const gb_entry *file = gb_listing_at(listing, i);
        const char *name = gb_package_name(package, file);
        if ((gb_has_prefix(name, "data/") && !strstr(name, ".files/")) || strcmp(name, "data") == 0)
            *gb_listing_at(listing, kept++) = *file;
        else if (gb_has_suffix(name, ".in") && !gb_has_prefix(name, "attachments/"))
            gb_package_list(package, &state->left_out, &file->label, sizeof file->label);
    }
    listing->entries.size = kept * sizeof(gb_entry);
}

/* Settings are read as the cases are, so no report may replace them either. */
static void hold_settings(const gb_package *package, gb_set_state *state) {
    for (size_t i = 0; i < GB_COUNT(settings_files); i++)
        gb_package_hold(state, gb_package_file(package, settings_files[i]));
}

static bool screen(void *context, gb_set_state *state, gb_listing *listing, const char *prefix,
                   gb_error *error) {
    gb_package *package = context,
               candidate = {.top_size = gb_listing_count(listing) ? top_size_of(listing) : 0};
    bool is_package = false, fine = true;
    if (has_settings(listing, candidate.top_size)) {
        gb_package_list(&candidate, &candidate.files, listing->entries.data, listing->entries.size);
        if (!candidate.lacks_memory)
            qsort(candidate.files.data, gb_listing_count(listing), sizeof(gb_entry), order_labels);
    }
    candidate.lacks_memory |= !drop_what_is_no_case(listing);
    if (candidate.files.size) {
        candidate.case_top_size = strlen(prefix) + candidate.top_size - listing->root_size;
        is_package = (gb_package_file(&candidate, "problem.yaml") ||
                      gb_package_file(&candidate, "domjudge-problem.ini")) &&
                     gb_package_has_folder(&candidate, "data/");
        if (is_package)
            keep_data(&candidate, state, listing);
        else if (gb_package_file(&candidate, "problem.xml"))
            fine = gb_polygon_add_cases(&candidate, state, prefix, listing->root_size, &is_package,
                                        error);
        hold_settings(&candidate, state);
        if (candidate.is_polygon)
            listing->entries.size = 0;
    }
    fine = fine && (!candidate.lacks_memory || gb_fail_memory(error));
    size_t found = package->found + is_package;
    const char *deeper = package->deeper || is_package ? package->deeper : find_deeper(listing);
    gb_package_free(is_package ? package : &candidate);
    if (is_package)
        *package = candidate;
    package->found = found;
    package->deeper = deeper;
    return fine;
}

gb_screen gb_package_screen(gb_package *package) {
    return (gb_screen){.apply = screen, .context = package, .hidden_file = ".timelimit"};
}

bool gb_package_read(gb_package *package, gb_error *error) {
    return (package->is_polygon
                ? gb_polygon_read(package, error)
                : gb_kattis_read(package, error) && gb_kattis_read_promises(package, error)) &&
           (!package->lacks_memory || gb_fail_memory(error));
}

void gb_package_free(gb_package *package) {
    if (package->scratch)
        gb_remove_tree(package->scratch);
    free(package->scratch);
    gb_buffer *buffers[] = {&package->files,       &package->tests,    &package->resources,
                            &package->submissions, &package->promises, &package->remarks,
                            &package->constants};
    for (size_t i = 0; i < GB_COUNT(buffers); i++)
        gb_buffer_free(buffers[i]);
    gb_arena_free(&package->arena);
    *package = (gb_package){0};
}
