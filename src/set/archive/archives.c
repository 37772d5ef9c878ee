#include "set/archive/archives.h"

#include "base/numbers.h"
#include "base/text.h"
#include "set/archive/members.h"

#include <string.h>
#include <unistd.h>

enum {
    SIGN_BYTES = 262 /* up to the end of a tar's own sign */
};

bool gb_is_named_like_archive(const char *path) {
    static const char *const suffixes[] = {".zip", ".kpp",     ".tar",  ".tar.gz",
                                           ".tgz", ".tar.zst", ".tzst", ".tar.xz",
                                           ".txz", ".tar.bz2", ".tbz2", ".tbz"};
    for (size_t i = 0; i < GB_COUNT(suffixes); i++)
        if (gb_has_suffix(path, suffixes[i]))
            return true;
    return false;
}

bool gb_fail_damaged(gb_error *error, const char *cause) {
    /* libarchive ends some messages with a line end. */
    return gb_fail(error, GB_ERROR_CONTENT, "the archive is damaged: %.*s",
                   (int)strcspn(cause, "\n"), cause);
}

/* Moves the reader's text to the arena. NULL when memory runs out. */
static const char *keep_text(gb_archive_reader *reader) {
    gb_buffer *text = &reader->text;
    const char *kept =
        text->failed ? NULL : gb_arena_copy(reader->listing->arena, text->data, text->size);
    gb_buffer_clear(text);
    return kept;
}

/* A link that leaves the archive gets no target, and so leads nowhere. */
static bool describe_link(gb_archive_reader *reader, const char *link, gb_member *member) {
    member->entry.kind = GB_ENTRY_BROKEN;
    if (!member->is_hard_link) {
        if (!*link || *link == '/')
            return true;
        gb_append_normal_path(&reader->text, member->name);
        gb_append_normal_path(&reader->text, "..");
    }
    bool within = gb_append_normal_path(&reader->text, link);
    const char *target = keep_text(reader);
    member->target = within ? target : NULL;
    return target;
}

static bool describe_file(gb_archive_reader *reader, const gb_member_header *header,
                          gb_member *member) {
    gb_extent *extent = gb_arena_allocate(reader->listing->arena, sizeof *extent);
    if (!extent)
        return false;
    *extent = header->extent;
    extent->name = member->name;
    /* The path only tells it from others, so the digits may go backwards. Among tiny members,
     * printf would show. */
    char number[24] = "/", *end = number + 1;
    for (size_t rest = member->place + 1; rest; rest /= 10)
        *end++ = (char)('0' + rest % 10);
    gb_buffer_append(&reader->text, reader->archive->path, strlen(reader->archive->path));
    gb_buffer_append(&reader->text, number, (size_t)(end - number));
    member->entry = (gb_entry){.path = keep_text(reader),
                               .member = &extent->file,
                               .size = extent->file.size,
                               .kind = GB_ENTRY_FILE,
                               .executable = header->mode & S_IXUSR};
    return member->entry.path;
}

bool gb_add_member(gb_archive_reader *reader, const gb_member_header *header) {
    if (gb_cancelled(reader->listing->cancel))
        return gb_fail_cancelled(reader->error);
    gb_append_normal_path(&reader->text, header->name);
    gb_member member = {.name = keep_text(reader),
                        .entry.kind = GB_ENTRY_SPECIAL,
                        .place = reader->members.size / sizeof member,
                        .is_hard_link = header->is_hard_link,
                        .is_folder = S_ISDIR(header->mode)};
    if (member.place == GB_MAX_MEMBERS)
        return gb_fail(reader->error, GB_ERROR_CONTENT,
                       "the archive holds more than %d files; unpack it first", GB_MAX_MEMBERS);
    if (member.name && !*member.name)
        return true;
    bool described = member.name && (header->link ? describe_link(reader, header->link, &member)
                                                  : !S_ISREG(header->mode) ||
                                                        describe_file(reader, header, &member));
    return (described && gb_buffer_append(&reader->members, &member, sizeof member)) ||
           gb_fail_memory(reader->error);
}

/* A zip that is split, or has a program before it, shows only by its name. */
static bool is_zip(const char *path, const char start[SIGN_BYTES]) {
    return memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "PK\5\6", 4) == 0 ||
           (gb_has_suffix(path, ".zip") && !gb_packing_of(start, SIGN_BYTES, true) &&
            memcmp(start + SIGN_BYTES - 5, "ustar", 5) != 0);
}

static bool read_headers(gb_archive_reader *reader) {
    char start[SIGN_BYTES] = "";
    reader->fd = gb_archive_open(reader->archive, reader->error);
    if (reader->fd < 0)
        return false;
    bool read = gb_read_at(reader->fd, start, GB_MIN(reader->archive->size, SIGN_BYTES), 0,
                           reader->error) &&
                (is_zip(reader->archive->path, start) ? gb_read_zip : gb_read_tar)(reader);
    close(reader->fd);
    return read;
}

bool gb_list_archive(gb_archives *archives, gb_listing *listing, const char *path,
                     gb_member_filter filter, gb_error *error) {
    gb_archive *archive = gb_arena_allocate(listing->arena, sizeof *archive);
    if (!archive || !(archive->path = gb_arena_copy(listing->arena, path, strlen(path))))
        return gb_fail_memory(error);
    archive->all = archives;
    archive->cancel = listing->cancel;
    archive->older = archives->newest;
    archives->newest = archive;
    gb_archive_reader reader = {
        .archive = archive, .listing = listing, .filter = filter, .error = error};
    bool listed = read_headers(&reader) &&
                  gb_list_members(listing, path, (gb_member *)(void *)reader.members.data,
                                  reader.members.size / sizeof(gb_member), error);
    gb_buffer_free(&reader.members);
    gb_buffer_free(&reader.text);
    return listed || gb_fail_in(error, path);
}

void gb_archives_want(const gb_file *file) {
    const gb_extent *extent = (const gb_extent *)file->member;
    if (extent && extent->waiting && extent->waiting->head_size < extent->stored_size)
        extent->waiting->wanted = true;
}

bool gb_archives_fetch(gb_archives *archives, gb_error *error) {
    for (gb_archive *archive = archives->newest; archive; archive = archive->older)
        if (!gb_unpack_waiting(archive, NULL, error))
            return gb_fail_in(error, archive->path);
    return true;
}

bool gb_archives_are_sound(const gb_archives *archives, gb_error *error) {
    if (!__atomic_load_n(&archives->damaged, __ATOMIC_ACQUIRE))
        return true;
    *error = archives->damage;
    return false;
}

void gb_archives_close(gb_archives *archives) {
    if (archives->has_scratch)
        close(archives->scratch);
}
