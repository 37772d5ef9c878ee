#include "io/stage.h"

#include "base/numbers.h"
#include "io/gzip.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool gb_stage_attach(gb_stage *stage, gb_stage *before, const char *bytes, size_t size,
                     gb_error *error) {
    stage->before = before;
    stage->ended = false;
    stage->used = 0;
    gb_buffer_clear(&stage->pending);
    return (gb_buffer_reserve(&stage->pending, GB_CHUNK_BYTES + 1) &&
            gb_buffer_append(&stage->pending, bytes, size)) ||
           gb_fail_memory(error);
}

bool gb_stage_refill(gb_stage *stage, gb_error *error) {
    gb_buffer *pending = &stage->pending;
    pending->size -= stage->used;
    memmove(pending->data, pending->data + stage->used, pending->size);
    stage->used = 0;
    return stage->before->ended || stage->before->pull(stage->before, pending, error);
}

bool gb_pull_file(gb_stage *stage, gb_buffer *out, gb_error *error) {
    gb_file_stage *file = (gb_file_stage *)stage;
    size_t room = out->capacity - out->size;
    if (file->inner) {
        size_t before = out->size;
        bool pulled = file->inner->pull(file->inner, out, error);
        file->taken += out->size - before;
        stage->ended = file->inner->ended;
        return pulled;
    }
    ssize_t got;
    if (file->fd < 0) {
        got = (ssize_t)GB_MIN(room, file->size - file->taken);
        if (got)
            memcpy(out->data + out->size, file->memory + file->taken, (size_t)got);
    } else if ((got = read(file->fd, out->data + out->size, room)) < 0) {
        return errno == EINTR || gb_fail_errno(error, errno, "cannot read");
    }
    out->size += (size_t)got;
    file->taken += (size_t)got;
    /* A short read that reaches the known size saves the read that would return nothing. */
    stage->ended = got == 0 || ((size_t)got < room && file->taken == file->size);
    if (stage->ended && file->taken < file->size)
        return gb_fail(error, GB_ERROR_SYSTEM, "the file shrank while it was read");
    return true;
}

/* After a member comes another, or zeros to the end, as tapes and some archivers pad. */
static bool seek_member(gb_gunzip_stage *gunzip, gb_error *error) {
    enum {
        MAX_PADDING = 16 << 20
    };
    gb_stage *stage = &gunzip->stage;
    for (; stage->used < stage->pending.size && !stage->pending.data[stage->used]; stage->used++)
        gunzip->padding++;
    bool more = stage->used < stage->pending.size;
    if (gunzip->padding > MAX_PADDING ||
        (more && (gunzip->padding || stage->pending.data[stage->used] != '\x1f')))
        return gb_fail(error, GB_ERROR_CONTENT, "the gzip data is damaged: other bytes follow it");
    if (more) {
        gb_fast_inflater.restart(gunzip->inflater);
        gunzip->in_member = true;
    }
    stage->ended = !more && stage->before->ended;
    return true;
}

static bool pull_gunzip(gb_stage *stage, gb_buffer *out, gb_error *error) {
    gb_gunzip_stage *gunzip = (gb_gunzip_stage *)stage;
    if (stage->used == stage->pending.size && !gb_stage_refill(stage, error))
        return false;
    if (!gunzip->in_member)
        return seek_member(gunzip, error);

    uint32_t in_size = (uint32_t)(stage->pending.size - stage->used);
    uint32_t out_size = (uint32_t)GB_MIN(out->capacity - out->size, UINT32_MAX);
    gb_gzip_window window = {(unsigned char *)stage->pending.data + stage->used,
                             (unsigned char *)out->data + out->size, in_size, out_size};
    gb_gzip_result result = gb_fast_inflater.step(gunzip->inflater, &window, false);
    if (result == GB_GZIP_NO_MEMORY)
        return gb_fail_memory(error);
    bool stalled =
        result == GB_GZIP_MORE && window.in_size == in_size && window.out_size == out_size;
    if (result == GB_GZIP_DAMAGED || (stalled && in_size))
        return gb_fail(error, GB_ERROR_CONTENT, "the gzip data is damaged");
    /* No library calls truncation an error: it only asks for more. */
    if (stalled && stage->before->ended)
        return gb_fail(error, GB_ERROR_CONTENT, "the gzip data ends early");
    stage->used += in_size - window.in_size;
    out->size += out_size - window.out_size;
    gunzip->in_member = result == GB_GZIP_MORE;
    return true;
}

bool gb_gunzip_begin(gb_gunzip_stage *gunzip, gb_error *error) {
    gunzip->stage.pull = pull_gunzip;
    gunzip->in_member = false;
    gunzip->padding = 0;
    return gunzip->inflater || (gunzip->inflater = gb_fast_inflater.open()) ||
           gb_fail_memory(error);
}

void gb_gunzip_free(gb_gunzip_stage *gunzip) {
    if (gunzip->inflater)
        gb_fast_inflater.close(gunzip->inflater);
    gb_buffer_free(&gunzip->stage.pending);
}

bool gb_pull_utf16(gb_stage *stage, gb_buffer *out, gb_error *error) {
    if (stage->pending.size - stage->used < 4 && !gb_stage_refill(stage, error))
        return false;
    char *from = stage->pending.data + stage->used, *to = out->data + out->size;
    size_t left = stage->pending.size - stage->used, room = out->capacity - out->size;
    bool broken =
        iconv(((gb_utf16_stage *)stage)->decoder, &from, &left, &to, &room) == (size_t)-1 &&
        (errno == EILSEQ || (errno == EINVAL && stage->before->ended));
    /* What is broken becomes U+FFFD, for the reader to name at its place. */
    if (broken && room >= 4) {
        to = stpcpy(to, left == 1 && *from == '\x1a' ? "\x1a" : "\xef\xbf\xbd");
        left -= GB_MIN(left, 2);
    }
    stage->used = stage->pending.size - left;
    out->size = (size_t)(to - out->data);
    stage->ended = stage->before->ended && !left;
    return true;
}
