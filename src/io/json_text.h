/* JSON values, written straight to a sink. Each comes after `prefix`, which is copied as it is. */
#pragma once

#include "io/sink.h"

#include <string.h>

/* Valid UTF-8 comes out of a parser as it went in; a stray byte comes out as the four characters
 * \xe9. Whatever could steer a terminal or end a script element is escaped. */
void gb_json_chars(gb_sink *sink, const char *text, size_t size);
void gb_json_digits(gb_sink *sink, const char *prefix, size_t prefix_size, uint64_t number);

static inline void gb_json_number(gb_sink *sink, const char *prefix, uint64_t number) {
    gb_json_digits(sink, prefix, strlen(prefix), number);
}

/* NULL is null. */
void gb_json_string(gb_sink *sink, const char *prefix, const char *text);
/* One of our own phrases as a value that programs test for, with hyphens for its blanks. */
void gb_json_keyword(gb_sink *sink, const char *prefix, const char *phrase);
/* A string of 16 hexadecimal digits, since many parsers round large numbers. 0 is null. */
void gb_json_id(gb_sink *sink, const char *prefix, uint64_t id);
/* If `text` is not UTF-8, its bytes as a hexadecimal string. Otherwise nothing, nor the prefix. */
void gb_json_bytes_unless_utf8(gb_sink *sink, const char *prefix, const char *text);
