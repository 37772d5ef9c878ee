#include "io/contents.h"

#include "base/digest.h"
#include "base/numbers.h"

#include <ctype.h>

static bool write_file(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_file_copy *copy = subject;
    gb_source *source = copy->source;
    bool read = gb_source_open_file(source, copy->file, copy->mode, error);
    for (uint64_t size = 0; read && (gb_source_available(source) || !source->ended);) {
        size += gb_source_available(source);
        if (source->compressed && size > GB_MOST_UNPACKED_BYTES)
            return gb_fail(error, GB_ERROR_CONTENT, "%s: unpacks to more than 4 GB",
                           copy->file->label);
        gb_sink_write(sink, source->next, gb_source_available(source));
        source->next = source->end;
        /* A sink that has failed says so when it is finished. */
        if (!gb_sink_reserve(sink, 1))
            break;
        read = gb_source_fill(source, 1, error);
    }
    return read || gb_fail_in(error, copy->file->label);
}

gb_content gb_file_content(const gb_file_copy *copy) {
    return (gb_content){write_file, copy};
}

static bool write_buffer(gb_sink *sink, const void *subject, gb_error *error) {
    (void)error;
    const gb_buffer *buffer = subject;
    if (buffer->size)
        gb_sink_write(sink, buffer->data, buffer->size);
    return true;
}

gb_content gb_buffer_content(const gb_buffer *buffer) {
    return (gb_content){write_buffer, buffer};
}

gb_content gb_no_content(void) {
    static const gb_buffer empty;
    return gb_buffer_content(&empty);
}

bool gb_read_up_to(gb_source *source, size_t most, gb_buffer *text, gb_error *error) {
    gb_buffer_clear(text);
    do {
        size_t size = GB_MIN(gb_source_available(source), most - text->size);
        if (source->compressed && text->size > GB_MOST_UNPACKED_BYTES)
            return gb_fail(error, GB_ERROR_CONTENT, "unpacks to more than 4 GB");
        if (!gb_buffer_append(text, source->next, size))
            return gb_fail_memory(error);
        source->next += size;
        if (source->ended || text->size == most)
            return true;
    } while (gb_source_fill(source, 1, error));
    return false;
}

bool gb_read_rest(gb_source *source, gb_buffer *text, gb_error *error) {
    return gb_read_up_to(source, SIZE_MAX, text, error);
}

bool gb_digest_file(const char *path, uint64_t *id, gb_error *error) {
    gb_source source = {0};
    gb_buffer content = {0};
    bool read = gb_source_open(&source, path, GB_SOURCE_STORED, error) &&
                gb_read_rest(&source, &content, error);
    *id = gb_digest(content.data, content.size, *id);
    gb_buffer_free(&content);
    gb_source_free(&source);
    return read || gb_fail_in(error, path);
}

static bool read_start(const gb_file_copy *copy, size_t most, gb_buffer *text, gb_error *error) {
    gb_buffer_clear(text);
    return (gb_source_open_file(copy->source, copy->file, copy->mode, error) &&
            gb_read_up_to(copy->source, most, text, error)) ||
           gb_fail_in(error, copy->file->label);
}

bool gb_read_message(const gb_file_copy *copy, size_t most, gb_buffer *text, gb_error *error) {
    if (!read_start(copy, most, text, error))
        return false;
    while (text->size && isspace((unsigned char)text->data[text->size - 1]))
        text->data[--text->size] = '\0';
    return true;
}

bool gb_load_start(const gb_file *file, gb_source_mode mode, size_t most, gb_buffer *text,
                   gb_error *error) {
    gb_source source = {0};
    bool read = read_start(&(gb_file_copy){&source, file, mode}, most, text, error);
    gb_source_free(&source);
    return read;
}
