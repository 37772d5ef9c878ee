/* Strings, which may hold any bytes. */
#pragma once

#include "base/buffer.h"

/* printf into new memory, which the caller frees. NULL when memory runs out. */
char *gb_sprintf(const char *format, ...) GB_PRINTF(1, 2);

bool gb_has_prefix(const char *text, const char *prefix);
/* Ignores the case of ASCII letters. */
bool gb_has_suffix(const char *text, const char *suffix);
/* Whether it is one of the words, which blanks separate. */
bool gb_is_among(const char *word, const char *words);
/* A name such as "big [1]" also matches itself. */
bool gb_name_matches(const char *glob, const char *name);

bool gb_is_utf8(const char *text, size_t size);
/* The length of the UTF-8 character that starts `text`, or 0 and its first byte. `size` is not 0.
 */
size_t gb_utf8_decode(const char *text, size_t size, uint32_t *code_point);

/* Whether gb_append_printable leaves the character as it is. */
bool gb_is_printable(uint32_t code);

/* Appends `text` as valid UTF-8 that cannot steer a terminal: control characters, marks that
 * reorder text and stray bytes are spelled \n, \x1b, \u202e. Doing it twice changes nothing. */
bool gb_append_printable(gb_buffer *buffer, const char *text, size_t size);

/* Like strcmp, but numbers go by their value and a folder's files stay together. Only equal
 * strings are equal. */
int gb_natural_order(const char *left, const char *right);
