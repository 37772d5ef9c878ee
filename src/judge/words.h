/* A command line: a gb_buffer of words, each ending in a NUL. No shell ever reads it. */
#pragma once

#include "base/buffer.h"

#include <limits.h>
#include <string.h>

static inline void gb_add_word(gb_buffer *words, const char *word) {
    gb_buffer_append(words, word, strlen(word) + 1);
}

/* Adds one word, formatted as by printf. */
#define gb_format_word(words, format, ...) gb_buffer_printf(words, format "%c", __VA_ARGS__, '\0')

/* Adds each of the words that blanks separate in `text`, which may be NULL. */
void gb_add_words(gb_buffer *words, const char *text);

/* Copies the next part between separators, and moves the text on. That may be NULL. */
bool gb_next_part(const char **text, const char *separators, char part[PATH_MAX]);

bool gb_has_word(const gb_buffer *words, const char *word);

/* False if the path would be too long. */
bool gb_join_path(char path[PATH_MAX], const char *folder, const char *name);
bool gb_folder_has(const char *folder, const char *name);

/* Adds the path in a form that holds in any directory. Links are not resolved. */
bool gb_add_absolute_path(gb_buffer *words, const char *path, gb_error *error);

/* Adds the absolute path of an executable, looked up in PATH unless the name has a slash. Finding
 * none is a usage error. */
bool gb_add_executable(gb_buffer *words, const char *name, gb_error *error);

/* Adds a command that the user typed, so that it works in another directory: the words that name
 * files here become absolute. */
bool gb_add_typed_command(gb_buffer *words, const char *const *typed, gb_error *error);
