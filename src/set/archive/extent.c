#include "set/archive/extent.h"

#include "base/digest.h"
#include "base/numbers.h"
#include "io/gzip.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct reader {
    gb_stage content, stored;
    gb_gunzip_stage gunzip;
    gb_unpack_stage unpack;
    gb_stage *last; /* the one that gives the content; NULL after a failure */
    const gb_extent *extent;
    int fd;
    int archive_fd;         /* stays open for the next member */
    uint64_t archive_stamp; /* 0 while there is none */
    uint64_t offset, taken, given;
    uint32_t crc;
} reader;

int gb_archive_open(gb_archive *archive, gb_error *error) {
    struct stat status;
    int fd = open(archive->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    bool opened =
        (fd >= 0 && fstat(fd, &status) == 0) || gb_fail_errno(error, errno, "cannot open");
    if (opened && !S_ISREG(status.st_mode))
        opened = gb_fail(error, GB_ERROR_SYSTEM, "cannot read: not a regular file");
    if (opened) {
        uint64_t seed = gb_file_identity(&status) + (uint64_t)status.st_size,
                 stamp = gb_digest(&status.st_mtim, sizeof status.st_mtim, seed) | 1;
        if (!archive->stamp) {
            archive->size = (uint64_t)status.st_size;
            archive->stamp = stamp;
        }
        if (stamp == archive->stamp)
            return fd;
        gb_error_set(error, GB_ERROR_SYSTEM, 0, 0, "the archive changed while it was read");
    }
    if (fd >= 0)
        close(fd);
    return -1;
}

bool gb_read_at(int fd, void *bytes, size_t size, uint64_t offset, gb_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return gb_fail(error, GB_ERROR_CONTENT, "the archive is damaged: it ends early");
        if (got < 0 && errno != EINTR)
            return gb_fail_errno(error, errno, "cannot read");
        done += (size_t)GB_MAX(got, 0);
    }
    return true;
}

/* The damage is kept for the set, since a reader may take it for a bad case. */
static bool fail_member(reader *self, gb_error *error) {
    gb_archives *all = self->extent->archive->all;
    self->last = NULL;
    if (error->kind != GB_ERROR_CONTENT)
        return false;
    gb_error_set(error, GB_ERROR_SYSTEM, 0, 0,
                 "%s: the archive is damaged: a member fails its checksum (at %s)",
                 self->extent->archive->path, self->extent->name);
    if (!__atomic_exchange_n(&all->damage_claimed, true, __ATOMIC_RELAXED)) {
        all->damage = *error;
        __atomic_store_n(&all->damaged, true, __ATOMIC_RELEASE);
    }
    return false;
}

/* A deflated member gets the header and the trailer that a gzip file of it would have. The gzip
 * library, which is several times as fast as libzip's, then inflates and checks it. */
static bool pull_stored(gb_stage *stage, gb_buffer *out, gb_error *error) {
    reader *self = (reader *)(void *)((char *)stage - offsetof(reader, stored));
    const gb_extent *extent = self->extent;
    const uint32_t trailer[] = {htole32(extent->crc), htole32((uint32_t)extent->file.size)};
    size_t trailer_size = extent->packing == GB_PACKING_GZIP ? sizeof trailer : 0;
    size_t size =
        GB_MIN(out->capacity - out->size - trailer_size, extent->stored_size - self->taken);
    if (!gb_read_at(self->fd, out->data + out->size, size, self->offset + self->taken, error))
        return false;
    out->size += size;
    self->taken += size;
    stage->ended = self->taken == extent->stored_size;
    if (stage->ended) {
        memcpy(out->data + out->size, trailer, trailer_size);
        out->size += trailer_size;
    }
    return true;
}

static bool pull_waiting(gb_stage *stage, gb_buffer *out, gb_error *error) {
    reader *self = (reader *)(void *)((char *)stage - offsetof(reader, stored));
    gb_waiting *waiting = self->extent->waiting;
    gb_archive *archive = self->extent->archive;
    if (self->taken < waiting->head_size || !self->extent->stored_size) {
        size_t size = GB_MIN(out->capacity - out->size, waiting->head_size - self->taken);
        memcpy(out->data + out->size, waiting->head + self->taken, size);
        out->size += size;
        self->taken += size;
        stage->ended = self->taken == self->extent->stored_size;
        return true;
    }
    if (!__atomic_load_n(&waiting->unpacked, __ATOMIC_ACQUIRE) &&
        !gb_unpack_waiting(archive, waiting, error))
        return false;
    self->fd = archive->all->scratch;
    self->offset = waiting->offset;
    return pull_stored(stage, out, error);
}

static bool pull_content(gb_stage *stage, gb_buffer *out, gb_error *error) {
    reader *self = (reader *)stage;
    const gb_extent *extent = self->extent;
    size_t before = out->size;
    if (!self->last)
        return gb_fail(error, GB_ERROR_SYSTEM, "cannot read on after a failure");
    if (!self->last->pull(self->last, out, error))
        return fail_member(self, error);
    bool sums = extent->file.has_checksum && extent->packing != GB_PACKING_GZIP;
    if (sums)
        self->crc = gb_crc32(self->crc, out->data + before, out->size - before);
    self->given += out->size - before;
    bool sound = self->last->ended
                     ? self->given == extent->file.size && (!sums || self->crc == extent->crc)
                     : self->given <= extent->file.size;
    stage->ended = sound && self->last->ended;
    return sound || gb_fail(error, GB_ERROR_CONTENT, "damaged") || fail_member(self, error);
}

/* A zip puts four bytes before LZMA's five of settings, where a .lzma file has the size after them.
 * libarchive knows such a file only if its dictionary is a round one. */
static bool attach_lzma(reader *self, gb_error *error) {
    unsigned char zipped[9], header[13];
    if (self->extent->stored_size < sizeof zipped)
        return gb_fail(error, GB_ERROR_CONTENT, "damaged");
    if (!gb_read_at(self->fd, zipped, sizeof zipped, self->extent->offset, error))
        return false;
    self->taken = sizeof zipped;
    uint32_t asked, dictionary = 1 << 12;
    memcpy(&asked, zipped + 5, sizeof asked);
    while (dictionary < GB_MIN(le32toh(asked), self->extent->file.size) && dictionary < 1 << 27)
        dictionary *= 2;
    header[0] = zipped[4];
    memcpy(header + 1, &(uint32_t){htole32(dictionary)}, 4);
    memcpy(header + 5, &(uint64_t){htole64(self->extent->file.size)}, 8);
    return gb_stage_attach(self->last, &self->stored, (char *)header, sizeof header, error);
}

static bool attach_unpacking(reader *self, gb_error *error) {
    gb_packing packing = self->extent->packing;
    self->last = packing == GB_PACKING_NONE   ? &self->stored
                 : packing == GB_PACKING_GZIP ? &self->gunzip.stage
                                              : &self->unpack.stage;
    if (packing == GB_PACKING_NONE)
        return true;
    if (packing == GB_PACKING_GZIP)
        return gb_gunzip_begin(&self->gunzip, error) &&
               gb_stage_attach(self->last, &self->stored, GB_GZIP_HEADER, sizeof GB_GZIP_HEADER - 1,
                               error);
    gb_unpack_begin(&self->unpack, packing);
    return packing == GB_PACKING_LZMA ? attach_lzma(self, error)
                                      : gb_stage_attach(self->last, &self->stored, "", 0, error);
}

static bool hold_archive(reader *self, gb_archive *archive, gb_error *error) {
    if (self->archive_stamp != archive->stamp) {
        if (self->archive_stamp)
            close(self->archive_fd);
        self->archive_fd = gb_archive_open(archive, error);
        self->archive_stamp = self->archive_fd < 0 ? 0 : archive->stamp;
    }
    self->fd = self->archive_fd;
    return self->fd >= 0;
}

static bool open_extent(gb_stage **stage, const gb_inner_file *file, gb_error *error) {
    if (!*stage && !(*stage = gb_allocate(1, sizeof(reader), error)))
        return false;
    reader *self = (reader *)*stage;
    const gb_extent *extent = (const gb_extent *)file;
    *self = (reader){.content.pull = pull_content,
                     .stored.pull = extent->waiting ? pull_waiting : pull_stored,
                     .gunzip = self->gunzip,
                     .unpack = self->unpack,
                     .extent = extent,
                     .archive_fd = self->archive_fd,
                     .archive_stamp = self->archive_stamp,
                     .offset = extent->offset};
    if (extent->in_scratch)
        self->fd = extent->archive->all->scratch;
    else if (!extent->waiting && !hold_archive(self, extent->archive, error))
        return false;
    return attach_unpacking(self, error) || fail_member(self, error);
}

static void close_extent(gb_stage *stage) {
    gb_unpack_close(&((reader *)stage)->unpack);
}

static void free_reader(gb_stage *stage) {
    reader *self = (reader *)stage;
    if (self->archive_stamp)
        close(self->archive_fd);
    gb_gunzip_free(&self->gunzip);
    gb_buffer_free(&self->unpack.stage.pending);
    free(self);
}

const gb_inner_access gb_extent_access = {
    .open = open_extent, .close = close_extent, .free = free_reader};
