#include "set/peek.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "compare/texts.h"
#include "io/stage.h"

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

bool gb_peek_starts_like_case(gb_source *source, gb_probe probe, const gb_file *file,
                              bool if_unreadable, bool *answer, gb_error *error) {
    *answer = false;
    bool read = gb_source_open_file(source, file, GB_SOURCE_TEXT, error) &&
                (!probe.look || probe.look(probe.context, source, answer, error)) &&
                (*answer || !gb_source_finds_damage(source, error));
    (*answer ? gb_source_abandon : gb_source_close)(source);
    *answer |= !read && if_unreadable;
    return read || !ends_the_scan(error);
}

static bool read_member_bytes(const gb_file *file, uint64_t offset, void *bytes, size_t size) {
    gb_source source = {0};
    gb_error error;
    bool read = gb_source_open_file(&source, file, GB_SOURCE_STORED, &error);
    for (size_t part; read && (part = GB_MIN(offset, gb_source_available(&source)));
         offset -= part) {
        source.next += part;
        read = gb_source_fill(&source, 1, &error);
    }
    read = read && gb_source_fill(&source, size, &error) && gb_source_available(&source) >= size;
    if (read)
        memcpy(bytes, source.next, size);
    gb_source_abandon(&source);
    gb_source_free(&source);
    return read;
}

static bool read_bytes(const gb_file *file, uint64_t offset, void *bytes, size_t size) {
    if (file->member)
        return read_member_bytes(file, offset, bytes, size);
    int fd = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool read = pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
    close(fd);
    return read;
}

uint64_t gb_peek_sample(const gb_file *file, bool with_middle, uint64_t seed) {
    char bytes[CONTENT_SAMPLE];
    struct stat status;
    if (!file->member && (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode)))
        return seed;
    uint64_t whole = file->member ? file->member->size : (uint64_t)status.st_size,
             size = GB_MIN(whole, sizeof bytes);
    if (read_bytes(file, 0, bytes, size))
        seed = gb_digest(bytes, size, seed);
    if (with_middle && whole > size && read_bytes(file, (whole - size) / 2, bytes, size))
        seed = gb_digest(bytes, size, seed);
    return seed;
}

bool gb_peek_is_program(const gb_file *file) {
    unsigned char bytes[4];
    struct stat status;
    return read_bytes(file, 0, bytes, 4) &&
           (memcmp(bytes, "\177ELF", 4) == 0 ||
            (memcmp(bytes, "#!", 2) == 0 && stat(file->path, &status) == 0 &&
             status.st_mode & S_IXUSR));
}

uint64_t gb_peek_inflated_size(const gb_file *file, uint64_t size) {
    unsigned char bytes[4];
    if (size < 18 || !read_bytes(file, size - 4, bytes, 4))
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
