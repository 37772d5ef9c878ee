#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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

size_t gb_utf8_decode(const char *text, size_t size, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > size)
        return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code_point = value;
    return length;
}

size_t gb_utf8_encode(uint32_t code_point, char *bytes) {
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        bytes[i] = (char)(0x80 | (code_point & 0x3f));
    bytes[0] = (char)(lead[length] | code_point);
    return length;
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
