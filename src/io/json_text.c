#include "io/json_text.h"

#include "base/text.h"

static const char hex_digits[] = "0123456789abcdef";

static bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<';
}

/* Returns how many bytes the character took. */
static size_t write_unusual(gb_sink *sink, const char *text, size_t size) {
    uint32_t code;
    size_t length = gb_utf8_decode(text, size, &code);
    if (!length)
        gb_sink_printf(sink, "\\\\x%02x", code);
    else if (code == '"' || code == '\\' || code == '\n')
        gb_sink_printf(sink, "\\%c", code == '\n' ? 'n' : (char)code);
    else if (code == '<' || !gb_is_printable(code))
        gb_sink_printf(sink, "\\u%04x", code);
    else
        gb_sink_write(sink, text, length);
    return length ? length : 1;
}

void gb_json_chars(gb_sink *sink, const char *text, size_t size) {
    gb_sink_write(sink, "\"", 1);
    for (const char *end = text + size; text < end;) {
        const char *plain = text;
        while (text < end && is_plain(*text))
            text++;
        gb_sink_write(sink, plain, (size_t)(text - plain));
        if (text < end)
            text += write_unusual(sink, text, (size_t)(end - text));
    }
    gb_sink_write(sink, "\"", 1);
}

void gb_json_digits(gb_sink *sink, const char *prefix, size_t prefix_size, uint64_t number) {
    char digits[20], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    char *room = gb_sink_reserve(sink, prefix_size + sizeof digits);
    if (room)
        sink->next = mempcpy(mempcpy(room, prefix, prefix_size), first, (size_t)(end - first));
}

void gb_json_string(gb_sink *sink, const char *prefix, const char *text) {
    gb_sink_puts(sink, prefix);
    if (text)
        gb_json_chars(sink, text, strlen(text));
    else
        gb_sink_puts(sink, "null");
}

void gb_json_id(gb_sink *sink, const char *prefix, uint64_t id) {
    char digits[17] = {0};
    for (unsigned i = 0; i < 16; i++)
        digits[i] = hex_digits[id >> (60 - 4 * i) & 15];
    gb_json_string(sink, prefix, id ? digits : NULL);
}

void gb_json_bytes_unless_utf8(gb_sink *sink, const char *prefix, const char *text) {
    if (gb_is_utf8(text, strlen(text)))
        return;
    gb_sink_printf(sink, "%s\"", prefix);
    for (; *text; text++)
        gb_sink_printf(sink, "%02x", (unsigned char)*text);
    gb_sink_puts(sink, "\"");
}

void gb_json_keyword(gb_sink *sink, const char *prefix, const char *phrase) {
    gb_sink_printf(sink, "%s\"", prefix);
    for (; *phrase; phrase++)
        gb_sink_write(sink, *phrase == ' ' ? "-" : phrase, 1);
    gb_sink_puts(sink, "\"");
}
