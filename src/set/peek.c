#include "set/peek.h"

#include "base/numbers.h"
#include "io/line_compare.h"
#include "problems/problem.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    PEEK_BYTES = 16 * 1024,
    TITLE_LINES = 10,
    MOST_INFLATION = 1032 /* the best that deflate can do */
};

/* The last two are the bytes of a no-break space. */
static bool separates(char c) {
    return c && strchr(" \t,;\x1a\xc2\xa0", c);
}

/* How many numbers the line holds, or 0 if it holds anything else. */
static unsigned count_numbers(const char *at, const char *end) {
    unsigned numbers = 0;
    for (bool within = false; at < end; at++) {
        bool digit = *at >= '0' && *at <= '9';
        if (!digit && !separates(*at))
            return 0;
        numbers += digit && !within;
        within = digit;
    }
    return numbers;
}

/* Most of it will do: a case with a slip in its first row should fail, not be left out. */
static bool is_row_of(const gb_format *format, const char *at, const char *end) {
    size_t cells = 0, others = 0;
    for (; at < end; at++) {
        char upper = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
        if (upper == format->cells[0] || upper == format->cells[1])
            cells++;
        else
            others += !separates(*at);
    }
    return cells > others;
}

static bool is_row(const char *at, const char *end) {
    for (size_t i = 0; i < gb_problem_count; i++)
        if (is_row_of(&gb_problems[i]->format, at, end))
            return true;
    return false;
}

static bool starts_like_case(const char *at, const char *end) {
    unsigned numbers = 0;
    for (unsigned title_lines = 0; at < end && title_lines <= TITLE_LINES;) {
        while (at < end && (separates(*at) || *at == '\n' || *at == '\r'))
            at++;
        const char *line = at;
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        unsigned more = count_numbers(line, at);
        if (!more && numbers >= 2 && is_row(line, at))
            return true;
        numbers = more ? numbers + more : 0;
        title_lines += !more;
    }
    return false;
}

/* Such a failure says nothing of the file, and must not decide what the set holds. */
static bool ends_the_scan(const gb_error *error) {
    return error->kind == GB_ERROR_CANCELLED || strcmp(error->message, "out of memory") == 0;
}

bool gb_peek_starts_like_case(gb_source *source, const char *path, bool *answer, gb_error *error) {
    bool read = gb_source_open(source, path, GB_SOURCE_TEXT, error) &&
                gb_source_fill(source, PEEK_BYTES, error);
    size_t size = read ? GB_MIN(gb_source_available(source), (size_t)PEEK_BYTES) : 0;
    *answer = !read || starts_like_case(source->next, source->next + size);
    gb_source_close(source);
    return read || !ends_the_scan(error);
}

static bool read_four_bytes(const char *path, uint64_t offset, unsigned char bytes[4]) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool read = pread(fd, bytes, 4, (off_t)offset) == 4;
    close(fd);
    return read;
}

bool gb_peek_is_program(const char *path) {
    unsigned char bytes[4];
    return read_four_bytes(path, 0, bytes) && memcmp(bytes, "\177ELF", 4) == 0;
}

uint64_t gb_peek_inflated_size(const char *path, uint64_t size) {
    unsigned char bytes[4];
    if (size < 18 || !read_four_bytes(path, size - 4, bytes))
        return size;
    uint64_t claimed = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint64_t)bytes[3] << 24;
    return claimed > size && claimed / MOST_INFLATION <= size ? claimed : size;
}

static bool compare_files(gb_source sources[2], const gb_file *const files[2], gb_buffer *fault,
                          gb_error *error) {
    gb_text_difference difference;
    const gb_source *failed = NULL;
    if (!gb_source_open(&sources[0], files[0]->path, GB_SOURCE_TEXT, error))
        failed = &sources[0];
    else if (!gb_source_open(&sources[1], files[1]->path, GB_SOURCE_TEXT, error))
        failed = &sources[1];
    else if (gb_compare_lines(&sources[0], &sources[1], &difference, &failed, error))
        return !difference.found ||
               gb_buffer_printf(fault, "two expected files differ at line %" PRIu64 ": %s and %s",
                                difference.line, files[0]->label, files[1]->label) ||
               gb_fail_memory(error);
    if (ends_the_scan(error))
        return false;
    gb_error_locate(error, files[failed == &sources[1]]->label);
    return gb_buffer_printf(fault, "%s", error->message) || gb_fail_memory(error);
}

bool gb_peek_compare_twins(gb_source sources[2], const gb_file *expected, gb_buffer *fault,
                           gb_error *error) {
    bool compared = true;
    for (const gb_file *twin = expected->twin; twin && compared && !fault->size; twin = twin->twin)
        compared = compare_files(sources, (const gb_file *const[]){expected, twin}, fault, error);
    gb_source_close(&sources[0]);
    gb_source_close(&sources[1]);
    return compared;
}
