#include "io/zip.h"

#include "io/gzip.h"

#include <string.h>
#include <zip.h>

enum {
    TRAILER_BYTES = 8
};

static bool fail_library(const zip_error_t *cause, gb_error *error) {
    int code = zip_error_code_zip(cause);
    if (code == ZIP_ER_MEMORY)
        return gb_fail_memory(error);
    if (code == ZIP_ER_READ || code == ZIP_ER_SEEK)
        return gb_fail_errno(error, zip_error_code_system(cause), "cannot read");
    return gb_fail(error, GB_ERROR_CONTENT, "damaged");
}

/* The damage is kept for whoever owns the archive, since a reader may take it for a bad case. */
static bool fail_member(gb_zip_reader *reader, gb_error *error) {
    gb_zip *zip = reader->member->zip;
    gb_zip_close_member(reader);
    if (error->kind != GB_ERROR_CONTENT)
        return false;
    gb_error_set(error, GB_ERROR_SYSTEM, 0, 0,
                 "%s: the archive is damaged: a member fails its checksum (at %s)", zip->path,
                 reader->member->name);
    pthread_mutex_lock(&zip->lock);
    if (!zip->damaged)
        zip->damage = *error;
    __atomic_store_n(&zip->damaged, true, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&zip->lock);
    return false;
}

/* A deflated member ends in the trailer that a gzip file of it would have. libzip checks a stored
 * one. */
static bool pull_packed(gb_stage *stage, gb_buffer *out, gb_error *error) {
    gb_zip_reader *reader = (gb_zip_reader *)stage;
    const gb_zip_member *member = reader->member;
    pthread_mutex_lock(&member->zip->lock);
    zip_int64_t got = zip_fread(reader->file, out->data + out->size, out->capacity - out->size);
    pthread_mutex_unlock(&member->zip->lock);
    if (got < 0)
        return fail_library(zip_file_get_error(reader->file), error);
    out->size += (size_t)got;
    stage->ended = !got;
    if (stage->ended && member->deflated) {
        const uint32_t trailer[] = {member->crc, (uint32_t)member->size};
        memcpy(out->data + out->size, trailer, TRAILER_BYTES);
        out->size += TRAILER_BYTES;
    }
    return true;
}

bool gb_zip_open_member(gb_zip_reader *reader, const gb_zip_member *member, gb_error *error) {
    gb_zip *zip = member->zip;
    reader->member = member;
    reader->given = 0;
    reader->packed = (gb_stage){.pull = pull_packed};
    if (member->deflated && !(gb_gunzip_begin(&reader->gunzip, error) &&
                              gb_stage_attach(&reader->gunzip.stage, &reader->packed,
                                              GB_GZIP_HEADER, sizeof GB_GZIP_HEADER - 1, error)))
        return false;
    pthread_mutex_lock(&zip->lock);
    reader->file = zip_fopen_index(zip->handle, member->index, ZIP_FL_COMPRESSED);
    bool opened = reader->file || fail_library(zip_get_error(zip->handle), error);
    pthread_mutex_unlock(&zip->lock);
    return opened || fail_member(reader, error);
}

bool gb_zip_pull(gb_zip_reader *reader, gb_buffer *out, bool *ended, gb_error *error) {
    if (!reader->file)
        return gb_fail(error, GB_ERROR_SYSTEM, "cannot read");
    gb_stage *last = reader->member->deflated ? &reader->gunzip.stage : &reader->packed;
    size_t before = out->size;
    bool pulled = last->pull(last, out, error);
    reader->given += out->size - before;
    if (pulled && (last->ended ? reader->given != reader->member->size
                               : reader->given > reader->member->size))
        pulled = gb_fail(error, GB_ERROR_CONTENT, "damaged");
    *ended = pulled && last->ended;
    return pulled || fail_member(reader, error);
}

void gb_zip_close_member(gb_zip_reader *reader) {
    if (!reader->file)
        return;
    pthread_mutex_lock(&reader->member->zip->lock);
    zip_fclose(reader->file);
    pthread_mutex_unlock(&reader->member->zip->lock);
    reader->file = NULL;
}

void gb_zip_reader_free(gb_zip_reader *reader) {
    gb_zip_close_member(reader);
    gb_gunzip_free(&reader->gunzip);
}
