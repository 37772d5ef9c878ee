#include "batch/read_ahead.h"

#include "base/numbers.h"
#include "batch/threads.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
    /* Bounds for every four workers, so that a set larger than memory does not evict what it has
     * just fetched. */
    AHEAD_CASES = 16,
    AHEAD_BYTES = 64 << 20,
    FETCHERS = 12,
    STEP_BYTES = 4 << 20,
    STACK_BYTES = 512 * 1024
};

/* Sending a file to /dev/null reads it without a copy. */
static void fetch_file(const gb_read_ahead *self, const gb_file *file, int nowhere) {
    int fd = file->path && !file->member
                 ? open(file->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)
                 : -1;
    if (fd < 0)
        return;
    for (off_t at = 0; at < AHEAD_BYTES && !gb_cancelled(&self->stop) &&
                       sendfile(nowhere, fd, &at, STEP_BYTES) == STEP_BYTES;) {
    }
    close(fd);
}

static size_t depth(const gb_read_ahead *self) {
    return (self->workers + 3) / 4;
}

static bool has_room(gb_read_ahead *self) {
    self->fetched = GB_MAX(self->fetched, self->taken);
    uint64_t bytes = 0;
    for (size_t at = self->taken; at < self->fetched; at++)
        bytes += self->queue[at].weight;
    return self->fetched < GB_MIN(self->taken + depth(self) * AHEAD_CASES, self->count) &&
           bytes < depth(self) * AHEAD_BYTES;
}

static void *fetch(void *context) {
    gb_read_ahead *self = context;
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    pthread_mutex_lock(&self->lock);
    while (nowhere >= 0 && !gb_cancelled(&self->stop)) {
        if (!has_room(self)) {
            pthread_cond_wait(&self->moved, &self->lock);
            continue;
        }
        const gb_case *item =
            &self->set->cases[self->queue[self->fetched++].item % self->set->count];
        pthread_mutex_unlock(&self->lock);
        if (!item->fault) {
            fetch_file(self, &item->input, nowhere);
            if (self->with_expected)
                fetch_file(self, &item->expected, nowhere);
        }
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    if (nowhere >= 0)
        close(nowhere);
    return NULL;
}

/* Fewer threads, or none, only make it slower. */
static void start(gb_read_ahead *self) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* Each opens two files, and takes none that a worker needs. */
    unsigned reserved = self->workers * self->worker_files;
    unsigned spare = gb_spare_descriptors(reserved + 2 * GB_MOST_FETCHERS);
    size_t wanted = GB_MIN(depth(self) * FETCHERS, spare > reserved ? (spare - reserved) / 2 : 0);
    while (self->thread_count < GB_MIN(wanted, self->count - self->taken) &&
           pthread_create(&self->threads[self->thread_count], &attributes, fetch, self) == 0)
        self->thread_count++;
    pthread_attr_destroy(&attributes);
    __atomic_store_n(&self->started, true, __ATOMIC_RELAXED);
}

/* Writing reads a few blocks too, of the file system's own tables. */
static bool met_the_disk(uint64_t *disk_reads, uint64_t weight) {
    struct rusage usage;
    uint64_t before = *disk_reads;
    *disk_reads = getrusage(RUSAGE_THREAD, &usage) == 0 ? 1 + (uint64_t)usage.ru_inblock : 0;
    return before && *disk_reads > before + GB_MIN(weight, STEP_BYTES) / 16 / 512;
}

void gb_read_ahead_begin(gb_read_ahead *self) {
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->moved, NULL);
}

void gb_read_ahead_note(gb_read_ahead *self, size_t turn, uint64_t *disk_reads) {
    /* Among small cases, even asking would show. */
    bool asks = self->set && (self->queue[turn].weight >= STEP_BYTES / 64 || turn % 16 < 2);
    if (!__atomic_load_n(&self->started, __ATOMIC_RELAXED) &&
        !(asks && met_the_disk(disk_reads, self->queue[turn].weight)))
        return;
    pthread_mutex_lock(&self->lock);
    self->taken = GB_MAX(self->taken, turn + 1);
    if (!self->started)
        start(self);
    pthread_cond_signal(&self->moved);
    pthread_mutex_unlock(&self->lock);
}

void gb_read_ahead_end(gb_read_ahead *self) {
    pthread_mutex_lock(&self->lock);
    gb_cancel_raise(&self->stop);
    pthread_cond_broadcast(&self->moved);
    pthread_mutex_unlock(&self->lock);
    for (unsigned i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);
    pthread_cond_destroy(&self->moved);
    pthread_mutex_destroy(&self->lock);
}
