#include "report/json_fields.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_VALUE = 16 << 20
};

static void advance(gb_json_stream *stream, size_t size) {
    const char *next = stream->source->next, *end = next + size;
    for (const char *line_end; (line_end = memchr(next, '\n', (size_t)(end - next)));) {
        stream->place = (gb_json_place){stream->place.line + 1, 1};
        next = line_end + 1;
    }
    stream->place.column += (uint64_t)(end - next);
    stream->source->next = end;
}

static bool fail_here(const gb_json_stream *stream, const char *cause, gb_error *error) {
    return gb_fail_at(error, stream->place.line, stream->place.column, "damaged report: %s", cause);
}

static bool fail_cut_short(gb_json_stream *stream, gb_error *error) {
    advance(stream, gb_source_available(stream->source));
    return fail_here(stream, "it ends too early; was it truncated?", error);
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

bool gb_json_peek(gb_json_stream *stream, int *next, gb_error *error) {
    gb_source *source = stream->source;
    for (;; advance(stream, 1)) {
        if (source->next == source->end && !gb_source_fill(source, 1, error))
            return false;
        *next = source->next == source->end ? EOF : (unsigned char)*source->next;
        if (*next == EOF || !is_blank(*source->next))
            return true;
    }
}

bool gb_json_expect(gb_json_stream *stream, char wanted, gb_error *error) {
    int next;
    if (!gb_json_peek(stream, &next, error))
        return false;
    if (next == EOF)
        return fail_cut_short(stream, error);
    if (next != wanted)
        return gb_fail_at(error, stream->place.line, stream->place.column,
                          "damaged report: '%c' expected", wanted);
    advance(stream, 1);
    return true;
}

bool gb_json_step(gb_json_stream *stream, char closer, bool *more, gb_error *error) {
    int next;
    if (!gb_json_peek(stream, &next, error))
        return false;
    bool first = !*more;
    *more = next != closer;
    if (!*more)
        return gb_json_expect(stream, closer, error);
    return first || gb_json_expect(stream, ',', error);
}

/* Only follows strings and brackets: whether the value is sound is for jansson to say. */
typedef struct extent {
    size_t size, depth;
    bool in_string, escaped;
} extent;

static bool find_end(extent *value, const char *text, size_t available) {
    for (; value->size < available; value->size++) {
        char byte = text[value->size];
        if (value->in_string) {
            /* No string spans lines, so a lost quote is found where it was lost. */
            if (byte == '\n')
                return ++value->size;
            value->in_string = value->escaped || byte != '"';
            value->escaped = !value->escaped && byte == '\\';
            if (!value->in_string && !value->depth)
                return ++value->size;
        } else if (byte == '"') {
            value->in_string = true;
        } else if (byte == '{' || byte == '[') {
            value->depth++;
        } else if (!value->depth && (byte == ',' || byte == '}' || byte == ']')) {
            return true;
        } else if ((byte == '}' || byte == ']') && --value->depth == 0) {
            return ++value->size;
        }
    }
    return false;
}

/* Brings the value into the window. *whole is false if the text or our patience ended first. */
static bool gather(gb_json_stream *stream, extent *value, bool *whole, gb_error *error) {
    gb_source *source = stream->source;
    while (!(*whole = find_end(value, source->next, gb_source_available(source))) &&
           !source->ended && value->size < LONGEST_VALUE)
        if (!gb_source_fill(source, 2 * value->size + 1, error))
            return false;
    return true;
}

static bool take(gb_json_stream *stream, json_t **value, gb_error *error) {
    int next;
    extent text = {0};
    bool whole;
    if (!gb_json_peek(stream, &next, error) || !gather(stream, &text, &whole, error))
        return false;
    stream->value_place = stream->place;

    json_error_t fault;
    errno = 0;
    json_decref(stream->value);
    *value = stream->value = json_loadb(stream->source->next, text.size, JSON_DECODE_ANY, &fault);
    if (errno == ENOMEM && !*value)
        return gb_fail_memory(error);
    if (*value && whole) {
        advance(stream, text.size);
        return true;
    }
    if (!whole && (*value || (size_t)fault.position + 4 >= text.size))
        return stream->source->ended ? fail_cut_short(stream, error)
                                     : fail_here(stream, "a value of more than 16 MB", error);
    advance(stream, fault.position > 0 ? (size_t)fault.position - 1 : 0);
    return fail_here(stream, fault.text, error);
}

json_t *gb_json_take(gb_json_stream *stream, gb_error *error) {
    json_t *value = NULL;
    return take(stream, &value, error) ? value : NULL;
}

void gb_json_stream_free(gb_json_stream *stream) {
    json_decref(stream->value);
}
