/* What the readers of the formats share. */
#pragma once

#include "package/package.h"
#include "set/state.h"

enum {
    GB_AC = 1 << GB_STATUS_OK,
    GB_OLE = 1 << GB_STATUS_OUTPUT_LIMIT,
    GB_WA = 1 << GB_STATUS_WRONG | GB_OLE,
    GB_TLE = 1 << GB_STATUS_TIMEOUT,
    GB_MLE = 1 << GB_STATUS_MEMORY,
    GB_RTE = 1 << GB_STATUS_CRASH | GB_MLE,
    GB_REJECTED = GB_WA | GB_TLE | GB_RTE,
    GB_ANY_VERDICT = GB_AC | GB_REJECTED,
    GB_CE = 1 << GB_STATUS_COMPILE_ERROR
};

static inline gb_strings gb_names_in(const gb_buffer *list) {
    return (gb_strings){(const char *const *)(const void *)list->data, list->size / sizeof(char *)};
}

/* In the package's arena. When memory runs out, this notes that and gives "". */
const char *gb_package_text(gb_package *package, const char *format, ...) GB_PRINTF(2, 3);
/* The same for what the buffer holds. Frees the buffer. */
const char *gb_package_keep(gb_package *package, gb_buffer *text);
void gb_package_list(gb_package *package, gb_buffer *list, const void *item, size_t size);
/* Adds to the remarks, once. */
void gb_package_remark(gb_package *package, const char *format, ...) GB_PRINTF(2, 3);
void gb_package_free(gb_package *package);
bool gb_package_refuse(const char *label, const char *what, gb_error *error);

/* NULL past the last. They are in the order of their names. */
const gb_entry *gb_package_file_at(const gb_package *package, size_t index);
const gb_entry *gb_package_file(const gb_package *package, const char *name);
/* Makes it a file of the set, which nothing replaces. It may be NULL. */
gb_file gb_package_hold(gb_set_state *state, const gb_entry *file);
bool gb_package_has_folder(const gb_package *package, const char *name);
/* The file of that name, or the files below that folder, in turn. `*at` starts at 0. */
const gb_entry *gb_package_next_in(const gb_package *package, const char *name, size_t *at);
/* Lists the files and folders that lie `depth` levels below a folder, whose name ends in a slash.
 */
void gb_package_children(gb_package *package, const char *folder, unsigned depth, gb_buffer *names);
bool gb_package_load(const gb_entry *file, gb_source_mode mode, gb_buffer *text, gb_error *error);
bool gb_package_put_in_constants(const gb_package *package, gb_buffer *text, gb_error *error);

static inline const char *gb_package_name(const gb_package *package, const gb_entry *file) {
    return file->label + package->top_size;
}

/* Where a path lies in a package on the disk. */
typedef struct gb_package_place {
    const char *top, *name; /* NULL if it lies in none */
} gb_package_place;

/* The texts are kept in `package`, which may be any. */
gb_package_place gb_package_place_of(gb_package *package, const char *path);
bool gb_has_kattis_top(const char *folder);
bool gb_is_settings_file(const char *name);

/* As a case of the whole package is called, from its top: "data/secret/1". */
const char *gb_package_case_name(gb_package *package, const gb_set *set, const gb_case *item);

/* Whether an extended glob matches the name, or a folder that holds it. */
bool gb_package_matches(const char *pattern, const char *name);

/* NULL past the last. */
const gb_submission *gb_submission_at(const gb_package *package, size_t index);
bool gb_package_add_submission(gb_package *package, const gb_submission *submission,
                               gb_programs *programs, gb_error *error);
/* A submission's promises, in turn. `*at` starts at 0. */
const gb_promise *gb_next_promise(const gb_package *package, const char *submission, size_t *at);
bool gb_promise_covers(const gb_package *package, const gb_promise *promise, const char *case_name);

bool gb_kattis_read(gb_package *package, gb_error *error);
bool gb_kattis_read_submissions(gb_package *package, gb_error *error);
/* How much of the name is a file or folder that counts as absent, or 0. */
size_t gb_kattis_ignored_size(const char *name);
/* Between the format's codes, as "cpp", and extensions with their dot. NULL if it is unknown. */
const char *gb_kattis_language_of(const char *extension);
const char *gb_kattis_extension_of(const char *language);
/* In any language. A header is none. */
bool gb_kattis_is_source(const gb_package *package, const char *name);
/* Whether a file or folder has a source, or if allowed a `build` or `run` script. */
bool gb_kattis_is_program(const gb_package *package, const char *name, bool with_scripts);

bool gb_domjudge_read(gb_package *package, gb_error *error);
/* The verdicts that a submission's @EXPECTED_RESULTS@ lists, or 0. */
unsigned gb_domjudge_expected(const gb_package *package, const char *submission);

/* Sets `is_polygon`, and if so adds its declared tests to the set. */
bool gb_polygon_add_cases(gb_package *package, gb_set_state *state, const char *prefix,
                          size_t root_size, gb_error *error);
bool gb_polygon_read(gb_package *package, gb_error *error);
