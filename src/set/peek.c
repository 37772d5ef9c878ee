#include "set/peek.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "compare/texts.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CONTENT_SAMPLE = 16 * 1024,
    MOST_INFLATION = 1032 /* the best that deflate can do */
};

/* Such a failure says nothing of the file, and must not decide what the set holds. */
static bool ends_the_scan(const gb_error *error) {
    return error->kind == GB_ERROR_CANCELLED || error->kind == GB_ERROR_MEMORY;
}

bool gb_peek_starts_like_case(gb_source *source, gb_probe probe, const char *path,
                              bool if_unreadable, bool *answer, gb_error *error) {
    *answer = false;
    bool read = gb_source_open(source, path, GB_SOURCE_TEXT, error) &&
                (!probe.look || probe.look(probe.context, source, answer, error));
    gb_source_close(source);
    *answer |= !read && if_unreadable;
    return read || !ends_the_scan(error);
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

bool gb_peek_compare_expected_files(gb_source sources[2], const gb_file *expected, gb_buffer *fault,
                                    gb_error *error) {
    for (const gb_file *other = expected->next; other && !fault->size; other = other->next) {
        gb_text_difference difference;
        if (!gb_compare_texts(sources, expected, other, &(gb_comparison){0}, &difference, error)) {
            if (ends_the_scan(error))
                return false;
            gb_buffer_printf(fault, "%s", error->message);
        } else if (difference.found) {
            gb_buffer_printf(fault, "two expected files differ at line %" PRIu64 ": %s and %s",
                             difference.line, expected->label, other->label);
        }
    }
    return !fault->failed || gb_fail_memory(error);
}
