/* A package's memory, and looking files up in it. */
#include "package/parts.h"

#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *gb_package_keep(gb_package *package, gb_buffer *text) {
    const char *kept = gb_arena_take(&package->arena, text);
    package->lacks_memory |= !kept;
    return kept ? kept : "";
}

const char *gb_package_text(gb_package *package, const char *format, ...) {
    gb_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    gb_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return gb_package_keep(package, &text);
}

void gb_package_list(gb_package *package, gb_buffer *list, const void *item, size_t size) {
    package->lacks_memory |= !gb_buffer_append(list, item, size);
}

void gb_package_remark(gb_package *package, const char *format, ...) {
    gb_buffer remark = {0};
    va_list arguments;
    va_start(arguments, format);
    bool printed = gb_buffer_printf(&remark, "; ") && gb_buffer_vprintf(&remark, format, arguments);
    va_end(arguments);
    if (printed && (!package->remarks.size || !strstr(package->remarks.data, remark.data)))
        printed = gb_buffer_append(&package->remarks, remark.data, remark.size);
    package->lacks_memory |= !printed;
    gb_buffer_free(&remark);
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

const gb_entry *gb_package_next_in(const gb_package *package, const char *name, size_t *at) {
    size_t size = strlen(name);
    for (const gb_entry *file; (file = gb_package_file_at(package, (*at)++));) {
        const char *each = gb_package_name(package, file);
        if (strncmp(each, name, size) == 0 && (!each[size] || each[size] == '/'))
            return file;
    }
    return NULL;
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

bool gb_package_read(gb_package *package, gb_error *error) {
    if (package->fault)
        return gb_fail(error, GB_ERROR_CONTENT, "%s", package->fault);
    return (package->is_polygon
                ? gb_polygon_read(package, error)
                : gb_kattis_read(package, error) && gb_domjudge_read(package, error) &&
                      gb_kattis_read_submissions(package, error)) &&
           (!package->lacks_memory || gb_fail_memory(error));
}

void gb_package_free(gb_package *package) {
    if (package->scratch)
        gb_remove_tree(package->scratch);
    free(package->scratch);
    gb_buffer *buffers[] = {&package->files,       &package->tests,       &package->resources,
                            &package->submissions, &package->promises,    &package->remarks,
                            &package->constants,   &package->data_folders};
    for (size_t i = 0; i < GB_COUNT(buffers); i++)
        gb_buffer_free(buffers[i]);
    gb_set_close(package->whole);
    gb_arena_free(&package->arena);
}

gb_package *gb_package_at(const gb_packages *packages, size_t index) {
    return index < packages->found.size / sizeof(gb_package)
               ? (gb_package *)(void *)packages->found.data + index
               : NULL;
}

void gb_packages_free(gb_packages *packages) {
    for (size_t i = 0; gb_package_at(packages, i); i++)
        gb_package_free(gb_package_at(packages, i));
    gb_buffer_free(&packages->found);
    free((void *)packages->by_case);
}
