/* libarchive reads the headers. It leaves undone a compression's checksum and the end mark. A
 * member has to be unpacked if the archive is compressed, or if it is sparse. */

#include "base/numbers.h"
#include "lazy/libarchive.h"
#include "set/archive/members.h"
#include "set/files/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_UNPACKED_GIB = 16, /* for all of a set's archives together */
    BLOCK_BYTES = 8 * 1024,
    END_MARK_BYTES = 1024,
    USUAL_RECORD_BYTES = 10240,
    MOST_PADDING = 1 << 20,
    /* Each costs a pass over the archive, so after these all the members that wait are unpacked. */
    MOST_SINGLE_FETCHES = 3,
    /* What is kept of a member that waits. Finding cases looks at a program's first bytes, and into
     * files whose names do not tell what they are. */
    SHORT_HEAD_BYTES = 16,
    LONG_HEAD_BYTES = 64 * 1024,
    MOST_HEAD_BYTES = 64 << 20
};

typedef struct tar_reader {
    gb_archive *archive;
    int fd;
    gb_archive_reader *reader; /* while listing */
    gb_waiting *sought;        /* else */
    bool seeks_all;
    struct archive *handle;
    gb_source source;
    bool source_failed;
    int64_t given, content_end; /* the bytes so far, and up to the last that is not 0 */
    gb_error *error;
    char block[BLOCK_BYTES];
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
    size_t size = GB_MIN(BLOCK_BYTES, self->archive->size - (uint64_t)self->given);
    *bytes = self->block;
    if (self->source_failed)
        return ARCHIVE_FATAL;
    if (source->compressed) {
        self->source_failed = !gb_source_fill(source, 1, self->error);
        size = gb_source_available(source);
        *bytes = source->next;
        source->next = source->end;
    } else {
        self->source_failed =
            !gb_read_at(self->fd, self->block, size, (uint64_t)self->given, self->error);
    }
    if (self->source_failed)
        return ARCHIVE_FATAL;
    size_t content = gb_size_before_zeros(*bytes, size);
    if (content)
        self->content_end = self->given + (int64_t)content;
    self->given += (int64_t)size;
    return (la_ssize_t)size;
}

static la_int64_t skip_bytes(struct archive *handle, void *context, la_int64_t size) {
    (void)handle;
    tar_reader *self = context;
    size = self->source.compressed ? 0 : GB_MIN(size, (int64_t)self->archive->size - self->given);
    self->given += size;
    return size;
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
static bool make_room(gb_archives *all, uint64_t size, uint64_t *offset, gb_error *error) {
    if (size > ((uint64_t)MOST_UNPACKED_GIB << 30) - all->scratch_size)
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
    *offset = all->scratch_size;
    all->scratch_size += size;
    return true;
}

static bool unpack(tar_reader *self, uint64_t whole, uint64_t *offset) {
    gb_archives *all = self->archive->all;
    if (!make_room(all, whole, offset, self->error))
        return false;
    const void *bytes;
    size_t size;
    la_int64_t at, end = 0;
    int result;
    while ((result = archive_read_data_block(self->handle, &bytes, &size, &at)) == ARCHIVE_OK) {
        if (gb_cancelled(self->archive->cancel))
            return gb_fail_cancelled(self->error);
        if (at < 0 || (uint64_t)at + size > whole)
            return gb_fail_damaged(self->error, "a member is longer than it says");
        for (size_t done = 0; done < size; end = at + (la_int64_t)done) {
            ssize_t written = pwrite(all->scratch, (const char *)bytes + done, size - done,
                                     (off_t)(*offset + done) + at);
            if (written < 0 && errno != EINTR)
                return fail_scratch(self->error);
            done += (size_t)GB_MAX(written, 0);
        }
    }
    if (result != ARCHIVE_EOF)
        return fail(self);
    return (uint64_t)end == whole || ftruncate(all->scratch, (off_t)all->scratch_size) == 0 ||
           fail_scratch(self->error);
}

static bool leave_in_place(tar_reader *self, gb_extent *extent) {
    extent->offset = (uint64_t)archive_filter_bytes(self->handle, 0);
    if (archive_read_data_skip(self->handle) != ARCHIVE_OK)
        return fail(self);
    return (uint64_t)archive_filter_bytes(self->handle, 0) - extent->offset >=
               extent->stored_size ||
           gb_fail_damaged(self->error, "a member is shorter than it says");
}

static bool leave_waiting(tar_reader *self, const char *name, gb_extent *extent) {
    gb_archive *archive = self->archive;
    gb_extension extension = gb_layout_of(name).extension;
    bool name_tells = extension == GB_EXTENSION_IN || extension >= GB_EXTENSION_ANS;
    size_t size = name_tells || archive->all->head_bytes > MOST_HEAD_BYTES ? SHORT_HEAD_BYTES
                                                                           : LONG_HEAD_BYTES;
    size = GB_MIN(size, extent->stored_size);
    gb_waiting *waiting = gb_arena_allocate(self->reader->listing->arena, sizeof *waiting + size);
    if (!waiting)
        return gb_fail_memory(self->error);
    waiting->place = archive_read_header_position(self->handle);
    waiting->head_size = (uint32_t)size;
    archive->all->head_bytes += size;
    *(archive->last_waiting ? &archive->last_waiting->next : &archive->first_waiting) = waiting;
    archive->last_waiting = extent->waiting = waiting;
    return archive_read_data(self->handle, waiting->head, size) >= 0 || fail(self);
}

static bool is_wanted(const tar_reader *self, const char *name) {
    gb_member_filter filter = self->reader->filter;
    gb_buffer *normal = &self->reader->text;
    gb_append_normal_path(normal, name);
    bool wanted = normal->failed || !normal->size ||
                  (!gb_is_passed_over(self->reader->listing, normal->data) &&
                   (!filter.wants || filter.wants(filter.context, normal->data)));
    gb_buffer_clear(normal);
    return wanted;
}

static bool place_content(tar_reader *self, struct archive_entry *entry, gb_member_header *header) {
    gb_extent *extent = &header->extent;
    if (!self->source.compressed && !archive_entry_sparse_count(entry))
        return leave_in_place(self, extent);
    extent->in_scratch = is_wanted(self, header->name);
    return extent->in_scratch ? unpack(self, extent->stored_size, &extent->offset)
                              : leave_waiting(self, header->name, extent);
}

static bool list_member(tar_reader *self, struct archive_entry *entry) {
    const char *hard = archive_entry_hardlink(entry), *soft = archive_entry_symlink(entry);
    uint64_t size = (uint64_t)archive_entry_size(entry);
    gb_member_header header = {.name = archive_entry_pathname(entry),
                               .link = hard ? hard : soft,
                               .is_hard_link = hard,
                               .mode = archive_entry_mode(entry),
                               .extent = {.file = {.access = &gb_extent_access, .size = size},
                                          .archive = self->archive,
                                          .stored_size = size}};
    if (!header.name)
        return fail(self);
    if (header.link || !S_ISREG(header.mode) || place_content(self, entry, &header))
        return gb_add_member(self->reader, &header);
    return self->error->kind == GB_ERROR_CONTENT &&
           gb_fail(self->error, GB_ERROR_CONTENT, "%s (at %s)", self->error->message, header.name);
}

static gb_waiting *next_sought(gb_waiting *waiting, bool all) {
    while (waiting && (waiting->unpacked || !(all || waiting->wanted)))
        waiting = waiting->next;
    return waiting;
}

static bool unpack_if_sought(tar_reader *self, struct archive_entry *entry) {
    gb_waiting *sought = self->sought;
    if (sought->place != archive_read_header_position(self->handle))
        return true;
    if (!unpack(self, (uint64_t)archive_entry_size(entry), &sought->offset))
        return false;
    __atomic_store_n(&sought->unpacked, true, __ATOMIC_RELEASE);
    self->sought = next_sought(sought, self->seeks_all);
    return true;
}

/* Padding fills the last record, whose size is the usual one or a power of two. More zeros are room
 * that was made for a download, and never filled. */
static bool is_padding(int64_t zeros, int64_t archive_size) {
    return zeros <= GB_MIN(USUAL_RECORD_BYTES + (archive_size & -archive_size), MOST_PADDING);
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
    if (self->content_end > end_mark)
        return gb_fail_damaged(self->error, "data follows its end mark (are two archives joined?)");
    return self->source.compressed ||
           is_padding(self->given - end_mark - END_MARK_BYTES, self->given) ||
           gb_fail_damaged(self->error,
                           "it ends in more zeros than pad a record (was it cut short?)");
}

/* A second pass stops at the last member that it seeks: the first has checked the whole. */
static bool read_members(tar_reader *self) {
    self->handle = archive_read_new();
    if (!self->handle || archive_read_support_format_tar(self->handle) != ARCHIVE_OK)
        return gb_fail_memory(self->error);
    self->source_failed = !gb_source_open_fd(&self->source, self->fd, GB_SOURCE_BYTES, self->error);
    if (archive_read_open2(self->handle, self, NULL, give_bytes, skip_bytes, NULL) != ARCHIVE_OK)
        return fail(self);
    while (self->reader || self->sought) {
        struct archive_entry *entry;
        int result = archive_read_next_header(self->handle, &entry);
        if (result == ARCHIVE_EOF && self->reader)
            return check_end(self);
        /* Only a warning about a name's encoding is harmless. */
        if (result != ARCHIVE_OK &&
            (result != ARCHIVE_WARN || archive_errno(self->handle) != EILSEQ))
            return fail(self);
        if (!(self->reader ? list_member : unpack_if_sought)(self, entry))
            return false;
    }
    return true;
}

static bool make_pass(tar_reader *self) {
    if (!gb_load_libarchive(self->error))
        return false;
    /* In the C locale, libarchive gives no name that is not ASCII. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8 && errno == ENOMEM)
        return gb_fail_memory(self->error);
    locale_t callers = uselocale(utf8);
    self->source.cancel = self->archive->cancel;
    bool read = read_members(self);
    archive_read_free(self->handle);
    gb_source_free(&self->source);
    uselocale(callers);
    if (utf8)
        freelocale(utf8);
    return read;
}

bool gb_read_tar(gb_archive_reader *reader) {
    return make_pass(&(tar_reader){
        .archive = reader->archive, .fd = reader->fd, .reader = reader, .error = reader->error});
}

bool gb_unpack_waiting(gb_archive *archive, gb_waiting *needed, gb_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (needed)
        needed->wanted = true;
    bool all = needed && !needed->unpacked && ++archive->single_fetches > MOST_SINGLE_FETCHES;
    tar_reader self = {.archive = archive,
                       .fd = -1,
                       .sought = next_sought(archive->first_waiting, all),
                       .seeks_all = all,
                       .error = error};
    bool unpacked =
        !self.sought || ((self.fd = gb_archive_open(archive, error)) >= 0 && make_pass(&self));
    if (self.fd >= 0)
        close(self.fd);
    pthread_mutex_unlock(&lock);
    return unpacked;
}
