#include "set/peek.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "grid/case_parser.h"
#include "io/line_compare.h"
#include "problems/problem.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ROW_SAMPLE = 64,
    CONTENT_SAMPLE = 16 * 1024,
    HEADER_ALLOWANCE = 64 * 1024,
    MOST_INFLATION = 1032 /* the best that deflate can do */
};

static const gb_format *format_at(size_t index) {
    return index < gb_problem_count ? &gb_problems[index]->format : NULL;
}

static bool is_cell(int character) {
    for (size_t i = 0; format_at(i); i++)
        if (gb_cell_value(format_at(i), character) >= 0)
            return true;
    return false;
}

/* Mostly cells will do: a case with a slip in its first row should fail, not be left out. */
static bool at_row(gb_scanner *scanner) {
    int balance = 0;
    for (int i = 0, next; i < ROW_SAMPLE; i++, gb_scan_take(scanner, next)) {
        next = gb_scan_peek(scanner);
        if (next == '\n' || next == GB_SCAN_END)
            break;
        balance += is_cell(next) ? 1 : gb_is_separator(next) ? 0 : -1;
    }
    return balance > 0;
}

/* Such a failure says nothing of the file, and must not decide what the set holds. */
static bool ends_the_scan(const gb_error *error) {
    return error->kind == GB_ERROR_CANCELLED || strcmp(error->message, "out of memory") == 0;
}

static bool peek(gb_source *source, const char *path, bool *like_case, const gb_format **format,
                 gb_error *error) {
    bool read = gb_source_open(source, path, GB_SOURCE_TEXT, error);
    *like_case = false;
    *format = NULL;
    if (read) {
        gb_grid grid = {0};
        gb_case_parser parser = {.scanner = gb_scan_begin(source, error),
                                 .formats = {format_at, NULL},
                                 .grid = &grid,
                                 .allowance = HEADER_ALLOWANCE};
        unsigned title_lines = 0;
        /* Once it has a size, whatever else is amiss is the case's fault. */
        gb_parse_header(&parser, &title_lines);
        *like_case = grid.cells.rows && at_row(&parser.scanner);
        *format = grid.format;
        read = !parser.scanner.failed;
    }
    gb_source_close(source);
    return read;
}

bool gb_peek_starts_like_case(gb_source *source, const char *path, bool if_unreadable, bool *answer,
                              gb_error *error) {
    const gb_format *format;
    bool read = peek(source, path, answer, &format, error);
    *answer |= !read && if_unreadable;
    return read || !ends_the_scan(error);
}

const gb_format *gb_peek_format(gb_source *source, const char *path) {
    const gb_format *format;
    bool like_case;
    gb_error error;
    peek(source, path, &like_case, &format, &error);
    return format;
}

static bool read_bytes(const char *path, uint64_t offset, void *bytes, size_t size) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool read = pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
    close(fd);
    return read;
}

uint64_t gb_peek_sample(const char *path, uint64_t seed) {
    char bytes[CONTENT_SAMPLE];
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return seed;
    uint64_t whole = (uint64_t)status.st_size, size = GB_MIN(whole, sizeof bytes);
    return read_bytes(path, (whole - size) / 2, bytes, size) ? gb_digest(bytes, size, seed) : seed;
}

bool gb_peek_is_program(const char *path) {
    unsigned char bytes[4];
    struct stat status;
    return read_bytes(path, 0, bytes, 4) &&
           (memcmp(bytes, "\177ELF", 4) == 0 ||
            (memcmp(bytes, "#!", 2) == 0 && stat(path, &status) == 0 && status.st_mode & S_IXUSR));
}

uint64_t gb_peek_inflated_size(const char *path, uint64_t size) {
    unsigned char bytes[4];
    if (size < 18 || !read_bytes(path, size - 4, bytes, 4))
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
