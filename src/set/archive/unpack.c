#include "set/archive/unpack.h"

#include "base/digest.h"
#include "base/directory.h"
#include "set/archive/members.h"
#include "set/archive/reader.h"
#include "set/archive/zip_listing.h"

#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 128 * 1024
};

typedef struct unpacker {
    gb_set_state *state;
    gb_archive_reader reader;
    gb_buffer members, chunk, decoded;
    const gb_cancel *cancel;
    gb_error *error;
} unpacker;

static bool fits(const unpacker *self, uint64_t more_bytes) {
    return more_bytes <= ((uint64_t)GB_MAX_UNPACKED_GIB << 30) - self->state->unpacked_bytes ||
           gb_fail(self->error, GB_ERROR_CONTENT,
                   "the archive holds more than %d GiB; unpack it first", GB_MAX_UNPACKED_GIB);
}

static bool fail_scratch(const unpacker *self) {
    return gb_fail_errno(self->error, errno, "cannot unpack into %s (TMPDIR picks the place)",
                         self->state->scratch);
}

static bool copy_content(unpacker *self, int fd, gb_entry *entry) {
    for (;;) {
        size_t size = CHUNK_BYTES;
        if (gb_cancelled(self->cancel))
            return gb_fail_cancelled(self->error);
        if (!gb_archive_read(&self->reader, self->chunk.data, &size) || !fits(self, size))
            return false;
        if (!size)
            return true;
        entry->size += size;
        self->state->unpacked_bytes += size;
        for (size_t done = 0; done < size;) {
            ssize_t written = write(fd, self->chunk.data + done, size - done);
            if (written < 0 && errno != EINTR)
                return fail_scratch(self);
            done += written < 0 ? 0 : (size_t)written;
        }
    }
}

static bool unpack_file(unpacker *self, struct archive_entry *header, gb_entry *entry) {
    gb_set_state *state = self->state;
    if (!fits(self, (uint64_t)archive_entry_size(header)))
        return false;
    gb_buffer_printf(&state->text, "%s/%" PRIu64, state->scratch, state->unpacked_files++);
    *entry = (gb_entry){.path = gb_set_keep_text(state),
                        .kind = GB_ENTRY_FILE,
                        .executable = archive_entry_perm(header) & S_IXUSR};
    if (!entry->path)
        return gb_fail_memory(self->error);
    int fd = open(entry->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_scratch(self);
    bool copied = copy_content(self, fd, entry);
    /* libarchive gives no bytes for a hole at a member's end. */
    uint64_t size = (uint64_t)archive_entry_size(header);
    if (copied && entry->size < size) {
        entry->size = size;
        copied = ftruncate(fd, (off_t)size) == 0 || fail_scratch(self);
    }
    bool closed = close(fd) == 0;
    return copied && (closed || fail_scratch(self));
}

/* Follows a name from the archive, starting at what the state's text holds. */
static bool follow_name(unpacker *self, const char *name) {
    self->decoded.size = 0;
    gb_archive_append_name(&self->reader, &self->decoded, name);
    self->state->text.failed |= self->decoded.failed;
    return self->decoded.failed || gb_append_normal_path(&self->state->text, self->decoded.data);
}

/* A link that leaves the archive gets no target, and so leads nowhere. */
static bool read_link(unpacker *self, struct archive_entry *header, gb_member *member) {
    const char *hard = archive_entry_hardlink(header), *soft = archive_entry_symlink(header);
    member->entry.kind = GB_ENTRY_BROKEN;
    if (!hard && (!soft || !*soft || *soft == '/'))
        return true;
    if (!hard) {
        gb_append_normal_path(&self->state->text, member->name);
        gb_append_normal_path(&self->state->text, "..");
    }
    bool within = follow_name(self, hard ? hard : soft);
    const char *target = gb_set_keep_text(self->state);
    member->target = within ? target : NULL;
    return target || gb_fail_memory(self->error);
}

static bool read_member(unpacker *self, struct archive_entry *header) {
    mode_t type = archive_entry_filetype(header);
    follow_name(self, archive_entry_pathname(header));
    gb_member member = {.name = gb_set_keep_text(self->state),
                        .entry.kind = GB_ENTRY_SPECIAL,
                        .place = self->members.size / sizeof member,
                        .is_hard_link = archive_entry_hardlink(header),
                        .is_folder = type == AE_IFDIR};
    if (!member.name)
        return gb_fail_memory(self->error);
    if (!*member.name)
        return true;
    bool is_link = type == AE_IFLNK || member.is_hard_link;
    if (is_link ? !read_link(self, header, &member)
                : type == AE_IFREG && !unpack_file(self, header, &member.entry)) {
        if (self->error->kind == GB_ERROR_CONTENT)
            gb_error_set(self->error, GB_ERROR_CONTENT, 0, 0, "%s (at %s)", self->error->message,
                         member.name);
        return false;
    }
    return gb_buffer_append(&self->members, &member, sizeof member) || gb_fail_memory(self->error);
}

static bool read_members(unpacker *self) {
    gb_set_state *state = self->state;
    if (!(state->scratch || (state->scratch = gb_make_scratch_directory(self->error))) ||
        !(gb_buffer_reserve(&self->chunk, CHUNK_BYTES) || gb_fail_memory(self->error)))
        return false;
    for (size_t count = 0; count <= GB_MAX_MEMBERS; count++) {
        struct archive_entry *header;
        if (gb_cancelled(self->cancel))
            return gb_fail_cancelled(self->error);
        if (!gb_archive_next(&self->reader, &header))
            return false;
        if (!header)
            return true;
        if (!read_member(self, header))
            return false;
    }
    return gb_fail(self->error, GB_ERROR_CONTENT,
                   "the archive holds more than %d files; unpack it first", GB_MAX_MEMBERS);
}

static uint64_t digest_member(const char *name, uint64_t size) {
    return gb_digest(name, strlen(name), size);
}

/* libzip reads only the directory, and libarchive the members' own headers. Where they disagree, as
 * after damage to a name, the listing is dropped, and the reader starts again for unpacking. */
static bool confirm_listing(unpacker *self, const char *path) {
    const gb_member *members = (const gb_member *)(const void *)self->members.data;
    gb_buffer *name = &self->state->text;
    uint64_t sum = 0;
    for (size_t i = 0; i < self->members.size / sizeof *members; i++)
        sum += digest_member(members[i].name, members[i].is_folder ? 0 : members[i].entry.size);
    for (struct archive_entry *header;; gb_buffer_clear(name)) {
        if (!gb_archive_next(&self->reader, &header))
            return false;
        if (!header)
            break;
        follow_name(self, archive_entry_pathname(header));
        if (name->failed)
            return gb_fail_memory(self->error);
        sum -= name->size ? digest_member(name->data, (uint64_t)archive_entry_size(header)) : 0;
    }
    if (!sum)
        return true;
    self->members.size = 0;
    gb_archive_close(&self->reader);
    return gb_archive_open(&self->reader, path, self->state->sources, self->error);
}

bool gb_unpack_archive(gb_set_state *state, gb_listing *listing, const char *path,
                       gb_error *error) {
    unpacker self = {.state = state, .cancel = listing->cancel, .error = error};
    bool unpacked = gb_archive_open(&self.reader, path, state->sources, error) &&
                    gb_list_zip(state, &self.reader, path, &self.members) &&
                    (!self.members.size || confirm_listing(&self, path)) &&
                    (self.members.size || read_members(&self));
    gb_archive_close(&self.reader);
    unpacked = unpacked && gb_list_members(listing, path, (gb_member *)(void *)self.members.data,
                                           self.members.size / sizeof(gb_member), error);
    gb_buffer_free(&self.members);
    gb_buffer_free(&self.chunk);
    gb_buffer_free(&self.decoded);
    return unpacked || gb_fail_in(error, path);
}
