/* What the readers of the formats share. */
#pragma once

#include "package/package.h"
#include "set/state.h"

enum {
    GB_AC = 1 << GB_STATUS_OK,
    GB_WA = 1 << GB_STATUS_WRONG | 1 << GB_STATUS_OUTPUT_LIMIT,
    GB_TLE = 1 << GB_STATUS_TIMEOUT,
    GB_MLE = 1 << GB_STATUS_MEMORY,
    GB_RTE = 1 << GB_STATUS_CRASH | GB_MLE,
    GB_REJECTED = GB_WA | GB_TLE | GB_RTE,
    GB_ANY_VERDICT = GB_AC | GB_REJECTED
};

/* In the package's arena. When memory runs out, this notes that and gives "". */
const char *gb_package_text(gb_package *package, const char *format, ...) GB_PRINTF(2, 3);
/* The same for what the buffer holds. Frees the buffer. */
const char *gb_package_keep(gb_package *package, gb_buffer *text);
void gb_package_list(gb_package *package, gb_buffer *list, const void *item, size_t size);
/* Adds to the remarks, once. */
void gb_package_remark(gb_package *package, const char *remark);
bool gb_package_refuse(const char *label, const char *what, gb_error *error);

/* NULL past the last. They are in the order of their names. */
const gb_entry *gb_package_file_at(const gb_package *package, size_t index);
const gb_entry *gb_package_file(const gb_package *package, const char *name);
/* Makes it a file of the set, which nothing replaces. It may be NULL. */
gb_file gb_package_hold(gb_set_state *state, const gb_entry *file);
bool gb_package_has_folder(const gb_package *package, const char *name);
/* Lists the files and folders that lie `depth` levels below a folder, whose name ends in a slash.
 */
void gb_package_children(gb_package *package, const char *folder, unsigned depth, gb_buffer *names);
bool gb_package_load(const gb_entry *file, gb_source_mode mode, gb_buffer *text, gb_error *error);
bool gb_package_put_in_constants(const gb_package *package, gb_buffer *text, gb_error *error);

static inline const char *gb_package_name(const gb_package *package, const gb_entry *file) {
    return file->label + package->top_size;
}

/* Whether an extended glob matches the name, or a folder that holds it. */
bool gb_package_matches(const char *pattern, const char *name);

/* NULL past the last. */
const gb_promise *gb_promise_at(const gb_package *package, size_t index);
bool gb_promise_covers(const gb_package *package, const gb_promise *promise, const char *case_name);

bool gb_kattis_read(gb_package *package, gb_error *error);
bool gb_kattis_read_promises(gb_package *package, gb_error *error);
/* Sets *is_package, and if so adds its declared tests to the set. */
bool gb_polygon_add_cases(gb_package *package, gb_set_state *state, const char *prefix,
                          size_t root_size, bool *is_package, gb_error *error);
bool gb_polygon_read(gb_package *package, gb_error *error);
