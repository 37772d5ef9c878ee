#include "io/packing.h"

#include "base/numbers.h"
#include "base/text.h"
#include "lazy/libarchive.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <string.h>
#include <xxhash.h>

/* Memory is in MB, at the levels that the compressions' own tools use by default. */
static const struct {
    const char *name, *suffix;
    int filter;
    unsigned to_read, to_write;
} packings[] = {
    [GB_PACKING_NONE] = {.suffix = ""},
    [GB_PACKING_GZIP] = {.name = "gzip", .suffix = ".gz"},
    [GB_PACKING_ZSTD] = {"zstd", ".zst", ARCHIVE_FILTER_ZSTD, .to_read = 3, .to_write = 4},
    [GB_PACKING_XZ] = {"xz", ".xz", ARCHIVE_FILTER_XZ, .to_read = 9, .to_write = 94},
    [GB_PACKING_BZIP2] = {"bzip2", ".bz2", ARCHIVE_FILTER_BZIP2, .to_read = 4, .to_write = 8},
    [GB_PACKING_LZMA] = {.name = "LZMA", .filter = ARCHIVE_FILTER_LZMA}};

static const struct {
    const char *magic; /* '?' is any byte */
    gb_packing packing;
} signs[] = {{"\x1f\x8b", GB_PACKING_GZIP},         {"\x28\xb5\x2f\xfd", GB_PACKING_ZSTD},
             {"?*M\x18", GB_PACKING_ZSTD}, /* a frame to skip, as pzstd starts */
             {"\xfd\x37zXZ", GB_PACKING_XZ},        {"BZh?1AY&SY", GB_PACKING_BZIP2},
             {"BZh?\x17rE8P\x90", GB_PACKING_BZIP2}}; /* of an empty file */

static size_t count_same(const char *magic, const char *bytes, size_t size) {
    size_t same = 0;
    while (same < size && magic[same] && (magic[same] == '?' || magic[same] == bytes[same]))
        same++;
    return same;
}

gb_packing gb_packing_of(const char *bytes, size_t size, bool is_whole) {
    for (size_t i = 0; i < GB_COUNT(signs); i++) {
        size_t same = count_same(signs[i].magic, bytes, size);
        if (!signs[i].magic[same] || (same == size && !is_whole))
            return signs[i].packing;
    }
    return GB_PACKING_NONE;
}

gb_packing gb_packing_by_name(const char *path) {
    for (gb_packing packing = GB_PACKING_GZIP; packings[packing].suffix; packing++)
        if (gb_has_suffix(path, packings[packing].suffix))
            return packing;
    return GB_PACKING_NONE;
}

bool gb_check_is_plain(gb_packing named, const char *bytes, size_t size, gb_error *error) {
    bool is_plain = true;
    for (size_t i = 0; i < GB_COUNT(signs); i++)
        is_plain &= signs[i].packing != named || *signs[i].magic == '?' ||
                    count_same(signs[i].magic, bytes, size) < size;
    bool is_utf16 = size > 1 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    for (size_t i = 0; named && !is_utf16 && i < GB_MIN(size, GB_PACKING_SAMPLE_BYTES); i++)
        is_plain &= (unsigned char)bytes[i] >= ' ' || isspace(bytes[i]) || bytes[i] == '\x1a';
    return is_plain || gb_fail(error, GB_ERROR_CONTENT, "the %s data is damaged or cut short",
                               packings[named].name);
}

uint64_t gb_packing_memory(gb_packing packing, bool writes) {
    return (uint64_t)(packings[packing].to_read + (writes ? packings[packing].to_write : 0)) << 20;
}

const char *gb_packing_suffix(gb_packing packing) {
    return packings[packing].suffix;
}

static la_ssize_t give_bytes(struct archive *handle, void *context, const void **bytes) {
    (void)handle;
    gb_unpack_stage *unpack = context;
    gb_stage *stage = &unpack->stage;
    while (!unpack->before_failed && stage->used == stage->pending.size && !stage->before->ended)
        unpack->before_failed = !gb_stage_refill(stage, unpack->error);
    if (unpack->before_failed)
        return ARCHIVE_FATAL;
    const char *start = *bytes = stage->pending.data + stage->used;
    size_t size = stage->pending.size - stage->used, content = gb_size_before_zeros(start, size);
    if (content)
        unpack->content_end = unpack->taken + content;
    unpack->taken += size;
    stage->used += size;
    return (la_ssize_t)size;
}

static bool fail_unpacking(const gb_unpack_stage *unpack, const char *how) {
    if (unpack->before_failed)
        return false;
    if (archive_errno(unpack->handle) == ENOMEM)
        return gb_fail_memory(unpack->error);
    const char *cause = archive_error_string(unpack->handle);
    if (cause && strstr(cause, "too much memory"))
        return gb_fail(unpack->error, GB_ERROR_SYSTEM,
                       "the zstd data needs a window of over 128 MB; compress it without --long");
    return gb_fail(unpack->error, GB_ERROR_CONTENT, "the %s data is damaged%s",
                   packings[unpack->packing].name, how);
}

/* libarchive ends a stream in silence at bytes that it does not know, as a damaged second one. */
static bool finish_unpacking(gb_unpack_stage *unpack) {
    uint64_t consumed = (uint64_t)archive_filter_bytes(unpack->handle, -1);
    const void *bytes;
    while (unpack->content_end <= consumed && give_bytes(unpack->handle, unpack, &bytes) > 0) {
    }
    unpack->stage.ended = !unpack->before_failed && unpack->content_end <= consumed;
    return unpack->stage.ended || fail_unpacking(unpack, ": other bytes follow it");
}

static bool start_unpacking(gb_unpack_stage *unpack) {
    if (!gb_load_libarchive(unpack->error))
        return false;
    struct archive *handle = unpack->handle = archive_read_new();
    if (!handle || archive_read_support_format_empty(handle) != ARCHIVE_OK ||
        archive_read_support_format_raw(handle) != ARCHIVE_OK)
        return gb_fail_memory(unpack->error);
    /* With a warning, libarchive would start a program to do it. */
    if (archive_read_support_filter_by_code(handle, packings[unpack->packing].filter) != ARCHIVE_OK)
        return gb_fail(unpack->error, GB_ERROR_SYSTEM, "this libarchive cannot read %s",
                       packings[unpack->packing].name);
    if (archive_read_open(handle, unpack, NULL, give_bytes, NULL) != ARCHIVE_OK ||
        archive_filter_count(handle) < 2)
        return fail_unpacking(unpack, " or cut short");
    struct archive_entry *header;
    int result = archive_read_next_header(handle, &header);
    return result == ARCHIVE_EOF ? finish_unpacking(unpack)
                                 : result == ARCHIVE_OK || fail_unpacking(unpack, " or cut short");
}

static bool pull_unpacked(gb_stage *stage, gb_buffer *out, gb_error *error) {
    gb_unpack_stage *unpack = (gb_unpack_stage *)stage;
    unpack->error = error;
    if (unpack->failed)
        return gb_fail(error, GB_ERROR_SYSTEM, "cannot read on after a failure");
    bool pulled;
    if (unpack->handle) {
        la_ssize_t got =
            archive_read_data(unpack->handle, out->data + out->size, out->capacity - out->size);
        out->size += (size_t)GB_MAX(got, 0);
        pulled =
            got > 0 || (got ? fail_unpacking(unpack, " or cut short") : finish_unpacking(unpack));
    } else {
        pulled = start_unpacking(unpack);
    }
    unpack->failed = !pulled;
    return pulled;
}

void gb_unpack_begin(gb_unpack_stage *unpack, gb_packing packing) {
    gb_unpack_close(unpack);
    unpack->stage.pull = pull_unpacked;
    *unpack = (gb_unpack_stage){.stage = unpack->stage, .packing = packing};
}

void gb_unpack_close(gb_unpack_stage *unpack) {
    if (unpack->handle)
        archive_read_free(unpack->handle);
    unpack->handle = NULL;
}

static la_ssize_t take_bytes(struct archive *handle, void *packed, const void *bytes, size_t size) {
    (void)handle;
    return gb_buffer_append(packed, bytes, size) ? (la_ssize_t)size : ARCHIVE_FATAL;
}

static bool pack(const gb_buffer *plain, gb_packing packing, gb_buffer *packed, gb_error *error) {
    if (!gb_load_libarchive(error))
        return false;
    struct archive *handle = archive_write_new();
    struct archive_entry *header = archive_entry_new();
    if (header)
        archive_entry_set_filetype(header, AE_IFREG);
    bool fine = handle && header && archive_write_set_format_raw(handle) == ARCHIVE_OK &&
                archive_write_add_filter(handle, packings[packing].filter) == ARCHIVE_OK &&
                archive_write_set_bytes_per_block(handle, 0) == ARCHIVE_OK &&
                archive_write_open(handle, packed, NULL, take_bytes, NULL) == ARCHIVE_OK &&
                archive_write_header(handle, header) == ARCHIVE_OK &&
                (!plain->size ||
                 archive_write_data(handle, plain->data, plain->size) == (la_ssize_t)plain->size) &&
                archive_write_close(handle) == ARCHIVE_OK;
    const char *cause = handle && !fine ? archive_error_string(handle) : NULL;
    if (!fine)
        gb_error_set(error, GB_ERROR_SYSTEM, 0, 0, "cannot compress with %s: %s",
                     packings[packing].name, cause ? cause : "out of memory");
    archive_entry_free(header);
    archive_write_free(handle);
    return fine;
}

/* libarchive 3.6 writes a frame without one, and damage to that could not be seen. */
static void add_zstd_checksum(const gb_buffer *plain, gb_buffer *frame) {
    enum {
        FLAGS_AT = 4,
        HAS_CHECKSUM = 4
    };
    if (frame->data[FLAGS_AT] & HAS_CHECKSUM)
        return;
    frame->data[FLAGS_AT] |= HAS_CHECKSUM;
    uint32_t sum = htole32((uint32_t)XXH64(plain->data, plain->size, 0));
    gb_buffer_append(frame, &sum, sizeof sum);
}

static bool write_packed(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_packed *content = subject;
    gb_buffer plain = {0}, packed = {0};
    gb_sink memory = {.cancel = sink->cancel};
    bool fine = gb_sink_open_memory(&memory, &plain, GB_PLAIN, error) &&
                gb_write_content(&memory, content->plain, error) &&
                pack(&plain, content->packing, &packed, error);
    if (fine && content->packing == GB_PACKING_ZSTD)
        add_zstd_checksum(&plain, &packed);
    fine = fine && (!packed.failed || gb_fail_memory(error));
    if (fine)
        gb_sink_write(sink, packed.data, packed.size);
    gb_sink_free(&memory);
    gb_buffer_free(&plain);
    gb_buffer_free(&packed);
    return fine;
}

gb_content gb_packed_content(const gb_packed *packed) {
    return (gb_content){.write = write_packed, .subject = packed};
}
