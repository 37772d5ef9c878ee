#include "base/text.h"

#include "base/numbers.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistr.h>

char *gb_sprintf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

bool gb_has_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool gb_has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

bool gb_is_among(const char *word, const char *words) {
    for (size_t size; *words; words += size + (words[size] != '\0'))
        if ((size = strcspn(words, " ")) == strlen(word) && !memcmp(words, word, size))
            return true;
    return false;
}

bool gb_name_matches(const char *glob, const char *name) {
    return fnmatch(glob, name, 0) == 0 || strcmp(glob, name) == 0;
}

bool gb_is_utf8(const char *text, size_t size) {
    return !u8_check((const uint8_t *)text, size);
}

size_t gb_utf8_decode(const char *text, size_t size, uint32_t *code_point) {
    int length = u8_mbtoucr(code_point, (const uint8_t *)text, size);
    if (length < 0)
        *code_point = (unsigned char)*text;
    return length < 0 ? 0 : (size_t)length;
}

bool gb_is_printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool barred_from_xml = code == 0xfffe || code == 0xffff;
    return !control && !reorders && !barred_from_xml;
}

bool gb_append_printable(gb_buffer *buffer, const char *text, size_t size) {
    size_t copied = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code;
        size_t length = gb_utf8_decode(text + at, size - at, &code);
        if (length && gb_is_printable(code)) {
            at += length;
            continue;
        }
        gb_buffer_append(buffer, text + copied, at - copied);
        if (code == '\n' || code == '\r' || code == '\t')
            gb_buffer_printf(buffer, "\\%c", code == '\n' ? 'n' : code == '\r' ? 'r' : 't');
        else
            gb_buffer_printf(buffer, length > 1 ? "\\u%04x" : "\\x%02x", code);
        copied = at += length ? length : 1;
    }
    gb_buffer_append(buffer, text + copied, size - copied);
    return !buffer->failed;
}

static int rank(char c) {
    return c == '\0' ? 0 : c == '/' ? 1 : (unsigned char)c + 1;
}

/* Compares the numbers at both places, and moves past them if they are equal. */
static int order_numbers(const char **left, const char **right) {
    const char *a = *left, *b = *right;
    while (*a == '0')
        a++;
    while (*b == '0')
        b++;
    int order = 0;
    for (; gb_is_digit(*a) && gb_is_digit(*b); a++, b++)
        order = order ? order : GB_ORDER(*a, *b);
    *left = a;
    *right = b;
    return gb_is_digit(*a) ? 1 : gb_is_digit(*b) ? -1 : order;
}

int gb_natural_order(const char *left, const char *right) {
    size_t same = 0;
    while (left[same] && left[same] == right[same])
        same++;
    while (same && gb_is_digit(left[same - 1]))
        same--;
    left += same;
    right += same;
    /* Among numbers of one value, the first difference in zeros decides, part by part. */
    int zeros = 0;
    while (*left || *right) {
        const char *a = left, *b = right;
        int order = gb_is_digit(*left) && gb_is_digit(*right) ? order_numbers(&left, &right)
                                                              : rank(*left++) - rank(*right++);
        if (order)
            return order;
        zeros = zeros ? zeros : GB_ORDER(right - b, left - a);
        if (zeros && (*left == '/' || !*left) && (*right == '/' || !*right))
            return zeros;
    }
    return zeros;
}
