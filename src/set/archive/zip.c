/* libzip reads the directory. A handle serves one thread and tells no offsets, but it reads through
 * us: so we see where each member lies, and need the handle no more once they are listed. */
#include "set/archive/members.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/contents.h"
#include "lazy/libzip.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <time.h>

enum {
    WINDOW_BYTES = 16 * 1024,
    HEADER_BYTES = 30,
    END_RECORD_BYTES = 22,
    DOS_FOLDER = 0x10
};

typedef struct zip_reader {
    gb_archive_reader *reader;
    zip_t *handle;
    gb_buffer window; /* the file's bytes from `window_start` */
    uint64_t window_start, position, first_seek;
    uint64_t members_end; /* of the bytes of those so far */
    bool failed;          /* in reading, as the error says */
    gb_buffer name, link;
} zip_reader;

/* The bytes must lie within the file. */
static const char *look(zip_reader *self, uint64_t offset, size_t size) {
    gb_buffer *window = &self->window;
    if (!window->data || offset < self->window_start ||
        offset + size > self->window_start + window->size) {
        self->window_start = offset;
        window->size = GB_MIN(GB_MAX(size, WINDOW_BYTES), self->reader->archive->size - offset);
        self->failed |=
            !(gb_buffer_reserve(window, window->size + 1) || gb_fail_memory(self->reader->error)) ||
            !gb_read_at(self->reader->fd, window->data, window->size, offset, self->reader->error);
    }
    return self->failed ? NULL : window->data + (offset - self->window_start);
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    zip_reader *self = context;
    uint64_t file_size = self->reader->archive->size;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = (zip_stat_t){.valid = ZIP_STAT_SIZE, .size = file_size};
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)self->position;
    case ZIP_SOURCE_SEEK: {
        zip_int64_t to =
            zip_source_seek_compute_offset(self->position, file_size, data, size, NULL);
        self->position = to < 0 ? file_size : (uint64_t)to;
        if (self->first_seek == UINT64_MAX)
            self->first_seek = self->position;
        return to < 0 ? -1 : 0;
    }
    case ZIP_SOURCE_READ: {
        size = GB_MIN(size, file_size - self->position);
        const char *bytes = look(self, self->position, size);
        self->position += size;
        return bytes && memcpy(data, bytes, size) ? (zip_int64_t)size : -1;
    }
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_INCONS}, data, size);
    default:
        return 0;
    }
}

static bool fail(const zip_reader *self, const zip_error_t *cause, const char *what) {
    return !self->failed && (zip_error_code_zip(cause) == ZIP_ER_MEMORY
                                 ? gb_fail_memory(self->reader->error)
                                 : gb_fail_damaged(self->reader->error, what));
}

static size_t read_16(const char *bytes) {
    return (size_t)(unsigned char)bytes[0] | (size_t)(unsigned char)bytes[1] << 8;
}

/* No checksum covers a name, but the member's own header repeats it. An old-style one may have
 * UTF-8 beside it, which libzip gives instead, and then there is a checksum. */
static bool names_agree(const char *name, const char *repeated, size_t size) {
    bool same_size = strlen(name) == size;
    return (same_size && memcmp(name, repeated, size) == 0) ||
           (gb_is_utf8(name, strlen(name)) && !(same_size && gb_is_utf8(repeated, size)));
}

static bool locate(zip_reader *self, const zip_stat_t *about, gb_extent *extent) {
    static const char cause[] = "its list of members does not match them";
    uint64_t file_size = self->reader->archive->size;
    self->first_seek = UINT64_MAX;
    zip_file_t *file = zip_fopen_index(self->handle, about->index, ZIP_FL_COMPRESSED);
    if (!file)
        return fail(self, zip_get_error(self->handle), cause);
    zip_fclose(file);
    uint64_t at = self->first_seek;
    const char *header = at < file_size - HEADER_BYTES ? look(self, at, HEADER_BYTES) : NULL;
    if (header && memcmp(header, "PK\3\4", 4) == 0) {
        size_t name_size = read_16(header + 26);
        extent->offset = at + HEADER_BYTES + name_size + read_16(header + 28);
        bool fits = extent->offset <= file_size && about->comp_size <= file_size - extent->offset;
        const char *name = fits ? look(self, at + HEADER_BYTES, name_size) : NULL;
        self->members_end = GB_MAX(self->members_end, extent->offset + about->comp_size);
        if (name && names_agree(about->name, name, name_size))
            return true;
    }
    return !self->failed && gb_fail_damaged(self->reader->error, cause);
}

static bool find_content(zip_reader *self, const zip_stat_t *about, gb_extent *extent) {
    static const uint8_t packings[] = {[ZIP_CM_DEFLATE] = GB_PACKING_GZIP,
                                       [ZIP_CM_BZIP2] = GB_PACKING_BZIP2,
                                       [ZIP_CM_LZMA] = GB_PACKING_LZMA,
                                       [93] = GB_PACKING_ZSTD,
                                       [ZIP_CM_XZ] = GB_PACKING_XZ};
    *extent = (gb_extent){
        .file = {.access = &gb_extent_access, .size = about->size, .has_checksum = true},
        .archive = self->reader->archive,
        .name = about->name,
        .stored_size = about->comp_size,
        .crc = about->crc};
    if (about->encryption_method != ZIP_EM_NONE)
        return gb_fail(self->reader->error, GB_ERROR_CONTENT,
                       "the archive is encrypted; unpack it with its password first");
    if (!about->comp_size)
        return true;
    extent->packing = about->comp_method < GB_COUNT(packings) ? packings[about->comp_method] : 0;
    if (about->comp_method != ZIP_CM_STORE && !extent->packing)
        return gb_fail(self->reader->error, GB_ERROR_CONTENT,
                       "%s is compressed by zip's method %d, which is not read; unpack it first",
                       about->name, about->comp_method);
    return locate(self, about, extent);
}

/* Some Windows programs write their own separator. In an old-style name, that byte may also be the
 * second half of a character, as in Shift-JIS. */
static const char *with_slashes(zip_reader *self, const zip_stat_t *about) {
    if (strchr(about->name, '/') || !strchr(about->name, '\\'))
        return about->name;
    const char *declared = zip_get_name(self->handle, about->index, ZIP_FL_ENC_STRICT);
    gb_buffer_clear(&self->name);
    if (!declared || !gb_buffer_append(&self->name, about->name, strlen(about->name)))
        return NULL;
    bool is_utf8 = strcmp(declared, about->name) == 0;
    for (char *at = self->name.data; (at = strchr(at, '\\')); at++)
        if (is_utf8 || at == self->name.data || !(at[-1] & 0x80))
            *at = '/';
    return self->name.data;
}

static bool read_link(zip_reader *self, gb_member_header *header) {
    const gb_file file = {.label = header->name, .member = &header->extent.file};
    bool read = gb_load_start(&file, GB_SOURCE_STORED, PATH_MAX, &self->link, self->reader->error);
    header->link = self->link.data;
    return read;
}

static bool read_member(zip_reader *self, uint64_t index) {
    zip_stat_t about;
    zip_uint8_t system;
    zip_uint32_t attributes;
    gb_member_header header = {0};
    if (zip_stat_index(self->handle, index, ZIP_FL_ENC_RAW, &about) != 0 ||
        zip_file_get_external_attributes(self->handle, index, 0, &system, &attributes) != 0 ||
        !(header.name = with_slashes(self, &about)))
        return gb_fail_memory(self->reader->error);
    mode_t mode = system == ZIP_OPSYS_UNIX ? attributes >> 16 : 0;
    /* What has content is never taken for a folder, which would hide it. */
    bool is_folder = !about.size &&
                     (gb_has_suffix(header.name, "/") || S_ISDIR(mode) || attributes & DOS_FOLDER);
    header.mode = is_folder ? S_IFDIR : S_IFREG | (mode & S_IXUSR);
    return find_content(self, &about, &header.extent) &&
           (!S_ISLNK(mode) || read_link(self, &header)) && gb_add_member(self->reader, &header);
}

/* Of two archives that were joined, libzip may read one in silence. */
static bool check_end(zip_reader *self, uint64_t count) {
    int comment_size = 0;
    zip_get_archive_comment(self->handle, &comment_size, ZIP_FL_ENC_RAW);
    size_t size = self->reader->archive->size - self->members_end;
    const char *at = look(self, self->members_end, size);
    if (!at)
        return false;
    const char *end = at + size, *content_end = at + gb_size_before_zeros(at, size);
    for (; (at = memmem(at, (size_t)(end - at), "PK\5\6", 4)) && end - at >= END_RECORD_BYTES; at++)
        if (read_16(at + 20) == (size_t)comment_size &&
            (read_16(at + 10) == (count & 0xffff) || read_16(at + 10) == 0xffff))
            break;
    if (!size)
        return gb_fail_damaged(self->reader->error, "its end is missing (was it cut short?)");
    return (at && content_end - at <= END_RECORD_BYTES + comment_size) ||
           gb_fail_damaged(self->reader->error, "data follows its end (are two archives joined?)");
}

static bool read_members(zip_reader *self) {
    uint64_t count = (uint64_t)zip_get_num_entries(self->handle, 0);
    for (uint64_t index = 0; index < count; index++)
        if (!read_member(self, index))
            return false;
    return check_end(self, count);
}

/* libzip calls mktime for each member. Unless TZ is set, that asks the system for the time zone
 * each time, which is a third of the work. The environment may change only while no other thread
 * runs. */
static zip_t *open_directory(zip_source_t *source, zip_error_t *cause) {
    bool sets_zone = __libc_single_threaded && !getenv("TZ") && setenv("TZ", "UTC0", 1) == 0;
    zip_t *handle = zip_open_from_source(source, ZIP_RDONLY, cause);
    if (sets_zone) {
        unsetenv("TZ");
        tzset();
    }
    return handle;
}

bool gb_read_zip(gb_archive_reader *reader) {
    if (!gb_load_libzip(reader->error))
        return false;
    zip_reader self = {.reader = reader};
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_function_create(serve, &self, &cause);
    self.handle = source ? open_directory(source, &cause) : NULL;
    bool read = self.handle
                    ? read_members(&self)
                    : fail(&self, &cause,
                           "its list of members cannot be read (was it cut short or split, or are "
                           "two archives joined?)");
    if (self.handle)
        zip_discard(self.handle);
    else
        zip_source_free(source);
    gb_buffer_free(&self.window);
    gb_buffer_free(&self.name);
    gb_buffer_free(&self.link);
    return read;
}
