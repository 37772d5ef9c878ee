#include "set/archive/reader.h"

#include "base/numbers.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    ZIP_END_BYTES = 22
};

static bool fail_damaged(gb_archive_reader *reader, const char *cause) {
    /* libarchive ends some messages with a line end. */
    return gb_fail(reader->error, GB_ERROR_CONTENT, "the archive is damaged: %.*s",
                   (int)strcspn(cause, "\n"), cause);
}

static bool fail_source(gb_archive_reader *reader) {
    return reader->error->kind == GB_ERROR_CONTENT && fail_damaged(reader, reader->error->message);
}

static bool fail(gb_archive_reader *reader) {
    if (reader->source_failed)
        return fail_source(reader);
    if (archive_errno(reader->handle) == ENOMEM)
        return gb_fail_memory(reader->error);
    const char *cause = archive_error_string(reader->handle);
    if (cause && strstr(cause, "Unsupported"))
        return gb_fail(reader->error, GB_ERROR_CONTENT, "cannot unpack the archive: %s", cause);
    return fail_damaged(reader, cause ? cause : "it cannot be unpacked");
}

static la_ssize_t give_bytes(struct archive *handle, void *context, const void **bytes) {
    (void)handle;
    gb_archive_reader *reader = context;
    gb_source *source = reader->source;
    reader->source_failed = reader->source_failed || !gb_source_fill(source, 1, reader->error);
    if (reader->source_failed)
        return ARCHIVE_FATAL;
    size_t size = gb_source_available(source);
    size_t content = size;
    while (content && !source->next[content - 1])
        content--;
    if (content)
        reader->content_end = reader->given + (int64_t)content;
    reader->given += (int64_t)size;
    *bytes = source->next;
    source->next = source->end;
    return (la_ssize_t)size;
}

/* Through its directory at the end, which alone tells that no member is lost. */
static bool open_zip(gb_archive_reader *reader, const char *path) {
    reader->zip_fd = open(path, O_RDONLY | O_CLOEXEC);
    if (reader->zip_fd < 0)
        return gb_fail_errno(reader->error, errno, "cannot read");
    if (archive_read_support_format_zip_seekable(reader->handle) != ARCHIVE_OK)
        return gb_fail_memory(reader->error);
    if (archive_read_open_fd(reader->handle, reader->zip_fd, 64 * 1024) == ARCHIVE_OK)
        return true;
    return archive_errno(reader->handle) == ENOMEM
               ? gb_fail_memory(reader->error)
               : fail_damaged(reader, "its list of members is missing (was it cut short?)");
}

bool gb_archive_open(gb_archive_reader *reader, const char *path, gb_source *source,
                     gb_error *error) {
    *reader = (gb_archive_reader){.source = source, .zip_fd = -1, .error = error};
    /* In the C locale, libarchive gives no name that is not ASCII. */
    reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (reader->utf8)
        reader->caller_locale = uselocale(reader->utf8);
    else if (errno == ENOMEM)
        return gb_fail_memory(error);
    reader->handle = archive_read_new();
    if (!reader->handle)
        return gb_fail_memory(error);
    if (!gb_source_open(source, path, GB_SOURCE_BYTES, error) || !gb_source_fill(source, 4, error))
        return fail_source(reader);
    bool may_be_zip = gb_source_available(source) >= 4 && !source->compressed;
    /* A zip that starts with its end record, which libarchive does not open. */
    if (may_be_zip && memcmp(source->next, "PK\5\6", 4) == 0)
        return gb_fail(error, GB_ERROR_CONTENT, "the archive is empty");
    if (may_be_zip && memcmp(source->next, "PK\3\4", 4) == 0)
        return open_zip(reader, path);
    if (archive_read_support_format_tar(reader->handle) != ARCHIVE_OK)
        return gb_fail_memory(error);
    return archive_read_open(reader->handle, reader, NULL, give_bytes, NULL) == ARCHIVE_OK ||
           fail(reader);
}

static bool finish_tar(gb_archive_reader *reader) {
    if (archive_filter_bytes(reader->handle, 0) == archive_read_header_position(reader->handle))
        return fail_damaged(reader, "its end mark is missing (was it cut short?)");
    /* gzip's checksum comes last. */
    const void *bytes;
    while (give_bytes(reader->handle, reader, &bytes) > 0) {
    }
    if (reader->source_failed)
        return fail_source(reader);
    return reader->content_end <= archive_read_header_position(reader->handle) ||
           fail_damaged(reader, "data follows its end mark (are two archives joined?)");
}

static uint64_t little_endian(const unsigned char *bytes, size_t size) {
    return size ? bytes[0] | little_endian(bytes + 1, size - 1) << 8 : 0;
}

/* The last record of a zip says how many members its directory lists, and where that lies.
 * libarchive passes silently over damaged entries, and over whatever comes before or after. */
static bool check_zip_end(gb_archive_reader *reader, const unsigned char *tail, size_t at,
                          size_t tail_size, uint64_t tail_offset) {
    enum {
        LOCATOR_BYTES = 20,
        RECORD_64_BYTES = 56
    };
    const unsigned char *record = tail + at;
    for (size_t after = at + ZIP_END_BYTES + little_endian(record + 20, 2); after < tail_size;
         after++)
        if (tail[after])
            return fail_damaged(reader, "data follows its end (are two archives joined?)");
    uint64_t listed = little_endian(record + 10, 2);
    uint64_t directory_end = little_endian(record + 12, 4) + little_endian(record + 16, 4);
    if (at >= LOCATOR_BYTES + RECORD_64_BYTES && memcmp(record - LOCATOR_BYTES, "PK\6\7", 4) == 0) {
        record = tail + (at -= LOCATOR_BYTES + RECORD_64_BYTES);
        listed = little_endian(record + 32, 8);
        directory_end = little_endian(record + 40, 8) + little_endian(record + 48, 8);
    }
    if (directory_end != tail_offset + at)
        return fail_damaged(reader, "data comes before its start (are two archives joined?)");
    return reader->members >= listed || fail_damaged(reader, "not all of its members can be found");
}

static bool finish_zip(gb_archive_reader *reader) {
    unsigned char tail[17 * 1024];
    off_t offset = GB_MAX(lseek(reader->zip_fd, 0, SEEK_END) - (off_t)sizeof tail, 0);
    ssize_t read = pread(reader->zip_fd, tail, sizeof tail, offset);
    if (read < 0)
        return gb_fail_errno(reader->error, errno, "cannot read");
    for (ssize_t at = read - ZIP_END_BYTES; at >= 0; at--)
        if (memcmp(tail + at, "PK\5\6", 4) == 0)
            return check_zip_end(reader, tail, (size_t)at, (size_t)read, (uint64_t)offset);
    return fail_damaged(reader, "its list of members is missing (was it cut short?)");
}

bool gb_archive_next(gb_archive_reader *reader, struct archive_entry **header) {
    int result = archive_read_next_header(reader->handle, header);
    if (result == ARCHIVE_EOF) {
        *header = NULL;
        return reader->zip_fd >= 0 ? finish_zip(reader) : finish_tar(reader);
    }
    reader->members++;
    /* A warning is about the name's encoding, or about attributes that do not matter here. */
    if ((result != ARCHIVE_OK && result != ARCHIVE_WARN) || !archive_entry_pathname(*header))
        return fail(reader);
    if (archive_entry_is_encrypted(*header))
        return gb_fail(reader->error, GB_ERROR_CONTENT,
                       "the archive is encrypted; unpack it with its password first");
    return true;
}

bool gb_archive_read(gb_archive_reader *reader, char *bytes, size_t *size) {
    /* A wrong checksum is a mere warning, and negative too. */
    la_ssize_t read = archive_read_data(reader->handle, bytes, *size);
    *size = read < 0 ? 0 : (size_t)read;
    return read >= 0 || fail(reader);
}

static bool has_korean(const gb_archive_reader *reader) {
    return reader->korean && (intptr_t)reader->korean != -1;
}

void gb_archive_close(gb_archive_reader *reader) {
    archive_read_free(reader->handle);
    gb_source_close(reader->source);
    if (reader->zip_fd >= 0)
        close(reader->zip_fd);
    if (has_korean(reader))
        iconv_close(reader->korean);
    if (reader->utf8) {
        uselocale(reader->caller_locale);
        freelocale(reader->utf8);
    }
}

static bool append_korean(gb_archive_reader *reader, gb_buffer *text, const char *part,
                          size_t size) {
    /* Tried once only, so that all names are read alike. */
    if (!reader->korean) {
        reader->korean = iconv_open("UTF-8", "CP949");
        text->failed |= !has_korean(reader) && errno == ENOMEM;
    }
    char converted[1024], *out = converted, *in = (char *)part;
    size_t room = sizeof converted;
    return has_korean(reader) && iconv(reader->korean, &in, &size, &out, &room) != (size_t)-1 &&
           gb_buffer_append(text, converted, sizeof converted - room);
}

void gb_archive_append_name(gb_archive_reader *reader, gb_buffer *text, const char *name) {
    bool is_zip = reader->zip_fd >= 0;
    /* Some Windows programs write their own separator. */
    const char *separators = is_zip && !strchr(name, '/') ? "\\" : "/";
    for (;; name++) {
        size_t size = strcspn(name, separators);
        if (!is_zip || gb_is_utf8(name, size) || !append_korean(reader, text, name, size))
            gb_buffer_append(text, name, size);
        name += size;
        if (!*name)
            return;
        gb_buffer_append(text, "/", 1);
    }
}
