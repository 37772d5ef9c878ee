#include "io/source.h"

#include "base/numbers.h"
#include "io/packing.h"
#include "kernels/kernels.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct gb_source_state {
    gb_buffer window;
    gb_stage *last;
    bool owns_fd;
    gb_file_stage file;
    gb_gunzip_stage gunzip;
    gb_unpack_stage unpack;
    gb_utf16_stage utf16;
    const gb_inner_file *member; /* while one is open */
    const gb_inner_access *access;
    gb_stage *inner; /* the reader that came from `access` */
};

static bool grow_window(gb_buffer *window, size_t capacity) {
    size_t old_capacity = window->capacity;
    if (!gb_buffer_reserve(window, capacity))
        return false;
    /* Kernels read past the text, so keep checkers of uninitialised memory quiet. */
    memset(window->data + old_capacity, 0, window->capacity - old_capacity);
    return true;
}

/* Pulls into `text`, which becomes the window. */
static bool pull_into(gb_source *source, gb_buffer text, size_t wanted, gb_error *error) {
    struct gb_source_state *state = source->state;
    bool fine = true;
    while (fine && text.size < wanted && !state->last->ended)
        fine = gb_cancelled(source->cancel) ? gb_fail_cancelled(error)
                                            : state->last->pull(state->last, &text, error);
    source->next = text.data;
    source->end = text.data + text.size;
    source->ended = fine && state->last->ended;
    source->stored_bytes = state->file.taken;
    return fine;
}

bool gb_source_fill(gb_source *source, size_t wanted, gb_error *error) {
    size_t kept = gb_source_available(source);
    if (kept >= wanted || source->ended)
        return true;
    gb_buffer *window = &source->state->window;
    /* What is read starts a cache line. Zen 3 copies five times as slowly to a place that lies a
     * few bytes further into its page than the origin does, as a large block from malloc would. */
    size_t lead = -((uintptr_t)window->data + kept) % 64;
    if (kept)
        memmove(window->data + lead, source->next, kept);
    size_t capacity = GB_MAX(wanted + 4, kept + GB_CHUNK_BYTES);
    if (grow_window(window, lead + capacity + GB_KERNEL_SLACK))
        return pull_into(
            source, (gb_buffer){.data = window->data + lead, .size = kept, .capacity = capacity},
            wanted, error);
    source->next = source->end;
    return gb_fail_memory(error);
}

bool gb_source_borrow(gb_source *source, char *memory, size_t size, gb_error *error) {
    size_t kept = gb_source_available(source);
    memcpy(memory, source->next, kept);
    source->next = source->end;
    return (grow_window(&source->state->window, size + GB_KERNEL_SLACK) || gb_fail_memory(error)) &&
           pull_into(source, (gb_buffer){.data = memory, .size = kept, .capacity = size}, kept + 1,
                     error);
}

void gb_source_give_back(gb_source *source) {
    size_t kept = gb_source_available(source);
    source->next = memmove(source->state->window.data, source->next, kept);
    source->end = source->next + kept;
}

static bool starts_with(const gb_source *source, const char *magic) {
    size_t size = strlen(magic);
    return gb_source_available(source) >= size && memcmp(source->next, magic, size) == 0;
}

/* Hands the window's bytes to a further stage, and refills the window from that. */
static bool add_stage(gb_source *source, gb_stage *stage, gb_error *error) {
    if (!gb_stage_attach(stage, source->state->last, source->next, gb_source_available(source),
                         error))
        return false;
    source->state->last = stage;
    source->end = source->next;
    source->ended = false;
    return gb_source_fill(source, 3, error);
}

static bool undo_packing(gb_source *source, gb_error *error) {
    struct gb_source_state *state = source->state;
    gb_packing named = state->file.name ? gb_packing_by_name(state->file.name) : GB_PACKING_NONE;
    /* Only what may be compressed waits for more bytes, which a terminal may not have. */
    if (!named && !gb_packing_of(source->next, gb_source_available(source), false))
        return true;
    if (!gb_source_fill(source, GB_PACKING_MAGIC_BYTES, error))
        return false;
    gb_packing packing = gb_packing_of(source->next, gb_source_available(source), true);
    source->compressed = packing != GB_PACKING_NONE;
    if (!source->compressed)
        return !named ||
               (gb_source_fill(source, GB_PACKING_SAMPLE_BYTES, error) &&
                gb_check_is_plain(named, source->next, gb_source_available(source), error));
    if (packing == GB_PACKING_GZIP)
        return gb_gunzip_begin(&state->gunzip, error) &&
               add_stage(source, &state->gunzip.stage, error);
    gb_unpack_begin(&state->unpack, packing);
    return add_stage(source, &state->unpack.stage, error);
}

static bool skip_byte_order_mark(gb_source *source, gb_error *error) {
    gb_utf16_stage *utf16 = &source->state->utf16;
    if (starts_with(source, "\xfe\xff") || starts_with(source, "\xff\xfe")) {
        iconv_t decoder = iconv_open("UTF-8", *source->next == '\xfe' ? "UTF-16BE" : "UTF-16LE");
        if ((intptr_t)decoder == -1)
            return gb_fail_errno(error, errno, "cannot read UTF-16");
        utf16->decoder = decoder;
        source->next += 2;
        utf16->stage.pull = gb_pull_utf16;
        if (!add_stage(source, &utf16->stage, error))
            return false;
    }
    /* Converting a file that has this mark to UTF-16 gives it both. */
    if (!starts_with(source, "\xef\xbb\xbf"))
        return true;
    source->next += 3;
    return gb_source_fill(source, 1, error);
}

static bool prepare(gb_source *source, gb_error *error) {
    gb_source_close(source);
    return source->state || (source->state = gb_allocate(1, sizeof *source->state, error));
}

static bool start(gb_source *source, gb_file_stage file, bool owns_fd, gb_source_mode mode,
                  gb_error *error) {
    if (!file.inner && !prepare(source, error)) {
        if (owns_fd)
            close(file.fd);
        return false;
    }
    struct gb_source_state *state = source->state;
    *source = (gb_source){.cancel = source->cancel, .state = state};
    state->file = file;
    state->file.stage.pull = gb_pull_file;
    state->owns_fd = owns_fd;
    state->last = &state->file.stage;
    if (!gb_source_fill(source, 3, error))
        return false;
    if (mode != GB_SOURCE_STORED && !file.never_gzip && !undo_packing(source, error))
        return false;
    return mode != GB_SOURCE_TEXT || skip_byte_order_mark(source, error);
}

static bool open_regular(gb_source *source, const gb_file *file, gb_source_mode mode,
                         gb_error *error) {
    source->stored_bytes = 0;
    if (file->dangled)
        return gb_fail(error, GB_ERROR_SYSTEM, "cannot open: a link that leads nowhere");
    int fd = open(file->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return gb_fail_errno(error, errno, "cannot open");
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(fd);
        return gb_fail(error, GB_ERROR_SYSTEM, "cannot read: not a regular file");
    }
    return start(source,
                 (gb_file_stage){.fd = fd,
                                 .name = file->path,
                                 .size = (uint64_t)status.st_size,
                                 .never_gzip = file->never_gzip},
                 true, mode, error);
}

bool gb_source_open(gb_source *source, const char *path, gb_source_mode mode, gb_error *error) {
    return open_regular(source, &(gb_file){.path = path}, mode, error);
}

static bool open_member(gb_source *source, const gb_file *file, gb_source_mode mode,
                        gb_error *error) {
    const gb_inner_file *member = file->member;
    if (!prepare(source, error))
        return false;
    struct gb_source_state *state = source->state;
    assert(!state->access || state->access == member->access);
    state->access = member->access;
    if (!state->access->open(&state->inner, member, error))
        return false;
    state->member = member;
    return start(
        source,
        (gb_file_stage){.fd = -1, .name = file->label, .size = member->size, .inner = state->inner},
        false, mode, error);
}

bool gb_source_open_file(gb_source *source, const gb_file *file, gb_source_mode mode,
                         gb_error *error) {
    if (file->member)
        return open_member(source, file, mode, error);
    return file->memory ? start(source,
                                (gb_file_stage){.fd = -1,
                                                .memory = file->memory->data,
                                                .size = file->memory->size,
                                                .never_gzip = file->never_gzip},
                                false, mode, error)
                        : open_regular(source, file, mode, error);
}

bool gb_source_open_any(gb_source *source, const char *path, gb_source_mode mode, gb_error *error) {
    if (strcmp(path, "-") == 0)
        return gb_source_open_fd(source, STDIN_FILENO, mode, error);
    int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    return fd >= 0 ? start(source, (gb_file_stage){.fd = fd, .name = path}, true, mode, error)
                   : gb_fail_errno(error, errno, "cannot open");
}

bool gb_source_open_fd(gb_source *source, int fd, gb_source_mode mode, gb_error *error) {
    return start(source, (gb_file_stage){.fd = fd}, false, mode, error);
}

bool gb_source_open_memory(gb_source *source, const void *bytes, size_t size, gb_source_mode mode,
                           gb_error *error) {
    return start(source, (gb_file_stage){.fd = -1, .memory = bytes, .size = size}, false, mode,
                 error);
}

uint64_t gb_source_stored_size(const gb_source *source) {
    return GB_MAX(source->state->file.size, source->stored_bytes);
}

bool gb_source_finds_damage(gb_source *source, gb_error *error) {
    enum {
        MAX_SKIPPED = 64 << 20
    };
    gb_error damage;
    for (size_t skipped = 0; source->compressed && !source->ended && skipped < MAX_SKIPPED;) {
        skipped += gb_source_available(source);
        source->next = source->end;
        if (!gb_source_fill(source, 1, &damage)) {
            *error = damage;
            return true;
        }
    }
    return false;
}

/* What was concluded from a member's start holds only if its checksum does, which comes last. */
static void finish_member(gb_source *source) {
    struct gb_source_state *state = source->state;
    char skipped[32 * 1024];
    gb_error noted_in_the_archive;
    while (!state->file.stage.ended && !gb_cancelled(source->cancel) &&
           gb_pull_file(&state->file.stage,
                        &(gb_buffer){.data = skipped, .capacity = sizeof skipped},
                        &noted_in_the_archive)) {
    }
}

void gb_source_close(gb_source *source) {
    if (source->state && source->state->member && source->state->member->has_checksum)
        finish_member(source);
    gb_source_abandon(source);
}

void gb_source_abandon(gb_source *source) {
    if (source->state) {
        gb_unpack_close(&source->state->unpack);
        source->state->member = NULL;
    }
    if (source->state && source->state->inner)
        source->state->access->close(source->state->inner);
    if (source->state && source->state->utf16.decoder) {
        iconv_close(source->state->utf16.decoder);
        source->state->utf16.decoder = NULL;
    }
    if (source->state && source->state->owns_fd) {
        close(source->state->file.fd);
        source->state->owns_fd = false;
    }
    source->next = source->end;
    source->ended = true;
}

void gb_source_free(gb_source *source) {
    struct gb_source_state *state = source->state;
    gb_source_close(source);
    if (state) {
        gb_gunzip_free(&state->gunzip);
        if (state->inner)
            state->access->free(state->inner);
        gb_buffer_free(&state->unpack.stage.pending);
        gb_buffer_free(&state->utf16.stage.pending);
        gb_buffer_free(&state->window);
        free(state);
    }
    *source = (gb_source){0};
}
