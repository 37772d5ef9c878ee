/* libarchive reads the headers. It leaves undone a compression's checksum and the end mark. */
#include "set/archive/reader.h"

#include "base/numbers.h"
#include "lazy/libarchive.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_UNPACKED_GIB = 16 /* for all of a set's archives together */
};

typedef struct tar_reader {
    gb_archive_reader *reader;
    struct archive *handle;
    gb_source source;
    bool source_failed;
    int64_t given, content_end; /* the bytes so far, and up to the last that is not 0 */
    gb_error *error;
} tar_reader;

static bool fail(const tar_reader *self) {
    if (self->source_failed)
        return self->error->kind == GB_ERROR_CONTENT &&
               gb_fail_damaged(self->error, self->error->message);
    if (archive_errno(self->handle) == ENOMEM)
        return gb_fail_memory(self->error);
    const char *cause = archive_error_string(self->handle);
    return gb_fail_damaged(self->error, cause ? cause : "it cannot be unpacked");
}

static la_ssize_t give_bytes(struct archive *handle, void *context, const void **bytes) {
    (void)handle;
    tar_reader *self = context;
    gb_source *source = &self->source;
    self->source_failed = self->source_failed || !gb_source_fill(source, 1, self->error);
    if (self->source_failed)
        return ARCHIVE_FATAL;
    size_t size = gb_source_available(source), content = gb_size_before_zeros(source->next, size);
    if (content)
        self->content_end = self->given + (int64_t)content;
    self->given += (int64_t)size;
    *bytes = source->next;
    source->next = source->end;
    return (la_ssize_t)size;
}

static const char *scratch_folder(void) {
    const char *asked = getenv("TMPDIR");
    return asked && *asked ? asked : "/tmp";
}

static bool fail_scratch(gb_error *error) {
    return gb_fail_errno(error, errno, "cannot unpack into %s (TMPDIR picks the place)",
                         scratch_folder());
}

/* Makes room for a member, all zeros as yet. So a sparse one counts as what it unpacks to. */
static bool make_room(gb_archives *all, gb_extent *extent, gb_error *error) {
    if (extent->stored_size > ((uint64_t)MOST_UNPACKED_GIB << 30) - all->scratch_size)
        return gb_fail(error, GB_ERROR_CONTENT,
                       "the archive holds more than %d GiB; unpack it first", MOST_UNPACKED_GIB);
    if (!all->has_scratch) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/gridbatch-XXXXXX", scratch_folder());
        if ((all->scratch = mkostemp(path, O_CLOEXEC)) < 0)
            return fail_scratch(error);
        all->has_scratch = true;
        unlink(path);
    }
    extent->in_scratch = true;
    extent->offset = all->scratch_size;
    all->scratch_size += extent->stored_size;
    return true;
}

static bool unpack(tar_reader *self, gb_extent *extent) {
    gb_archives *all = extent->archive->all;
    if (!make_room(all, extent, self->error))
        return false;
    const void *bytes;
    size_t size;
    la_int64_t at, end = 0;
    int result;
    while ((result = archive_read_data_block(self->handle, &bytes, &size, &at)) == ARCHIVE_OK) {
        if (at < 0 || (uint64_t)at + size > extent->stored_size)
            return gb_fail_damaged(self->error, "a member is longer than it says");
        for (size_t done = 0; done < size; end = at + (la_int64_t)done) {
            ssize_t written = pwrite(all->scratch, (const char *)bytes + done, size - done,
                                     (off_t)(extent->offset + done) + at);
            if (written < 0 && errno != EINTR)
                return fail_scratch(self->error);
            done += (size_t)GB_MAX(written, 0);
        }
    }
    if (result != ARCHIVE_EOF)
        return fail(self);
    return (uint64_t)end == extent->stored_size ||
           ftruncate(all->scratch, (off_t)all->scratch_size) == 0 || fail_scratch(self->error);
}

static bool read_member(tar_reader *self, struct archive_entry *entry) {
    const char *hard = archive_entry_hardlink(entry), *soft = archive_entry_symlink(entry);
    uint64_t size = (uint64_t)archive_entry_size(entry);
    gb_member_header header = {.name = archive_entry_pathname(entry),
                               .link = hard ? hard : soft,
                               .is_hard_link = hard,
                               .mode = archive_entry_mode(entry),
                               .extent = {.file = {.access = &gb_extent_access, .size = size},
                                          .archive = self->reader->archive,
                                          .stored_size = size}};
    if (!header.name)
        return fail(self);
    if (header.link || !S_ISREG(header.mode) || unpack(self, &header.extent))
        return gb_add_member(self->reader, &header);
    return self->error->kind == GB_ERROR_CONTENT &&
           gb_fail(self->error, GB_ERROR_CONTENT, "%s (at %s)", self->error->message, header.name);
}

static bool check_end(tar_reader *self) {
    int64_t end_mark = archive_read_header_position(self->handle);
    if (archive_filter_bytes(self->handle, 0) == end_mark)
        return gb_fail_damaged(self->error, "its end mark is missing (was it cut short?)");
    /* A compression's checksum comes last. */
    const void *bytes;
    while (give_bytes(self->handle, self, &bytes) > 0) {
    }
    if (self->source_failed)
        return fail(self);
    return self->content_end <= end_mark ||
           gb_fail_damaged(self->error, "data follows its end mark (are two archives joined?)");
}

static bool read_members(tar_reader *self) {
    self->handle = archive_read_new();
    if (!self->handle || archive_read_support_format_tar(self->handle) != ARCHIVE_OK)
        return gb_fail_memory(self->error);
    self->source_failed =
        !gb_source_open_fd(&self->source, self->reader->fd, GB_SOURCE_BYTES, self->error);
    if (archive_read_open(self->handle, self, NULL, give_bytes, NULL) != ARCHIVE_OK)
        return fail(self);
    struct archive_entry *entry;
    int result;
    /* A warning is about the name's encoding, or about attributes that do not matter here. */
    while ((result = archive_read_next_header(self->handle, &entry)) == ARCHIVE_OK ||
           result == ARCHIVE_WARN)
        if (!read_member(self, entry))
            return false;
    return result == ARCHIVE_EOF ? check_end(self) : fail(self);
}

bool gb_read_tar(gb_archive_reader *reader) {
    if (!gb_load_libarchive(reader->error))
        return false;
    /* In the C locale, libarchive gives no name that is not ASCII. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8 && errno == ENOMEM)
        return gb_fail_memory(reader->error);
    locale_t callers = uselocale(utf8);
    tar_reader self = {
        .reader = reader, .source.cancel = reader->listing->cancel, .error = reader->error};
    bool read = read_members(&self);
    archive_read_free(self.handle);
    gb_source_free(&self.source);
    uselocale(callers);
    if (utf8)
        freelocale(utf8);
    return read;
}
