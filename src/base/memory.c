#include "base/memory.h"

#include "base/system_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* What cannot be evicted. Version 2 calls it anon and shmem, version 1 total_rss and shmem. */
static uint64_t group_use(const char *group) {
    char path[PATH_MAX + 32], key[64], value[32];
    snprintf(path, sizeof path, "%s/memory.stat", group);
    FILE *file = fopen(path, "re");
    uint64_t used = 0;
    while (file && fscanf(file, "%63s %31s", key, value) == 2)
        if (!strcmp(key, "anon") || !strcmp(key, "shmem") || !strcmp(key, "total_rss"))
            used += strtoull(value, NULL, 10);
    if (file)
        fclose(file);
    return used;
}

/* Above memory.high a group is not killed, but slowed to a crawl. */
static uint64_t group_room(const char *group) {
    static const char *const names[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    uint64_t limit = 0;
    char text[64];
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (gb_cgroup_setting(group, names[i], text, sizeof text))
            limit = gb_tighter(limit, strtoull(text, NULL, 10));
    uint64_t used = limit ? group_use(group) : 0;
    return limit > used ? limit - used : limit != 0;
}

uint64_t gb_cgroup_free_memory(const char *membership, const char *root) {
    return gb_cgroup_tightest(membership, root, "memory", group_room);
}

static uint64_t bytes_in(const char *path, const char *key) {
    char kilobytes[64] = "";
    gb_system_field(path, key, kilobytes, sizeof kilobytes);
    return 1024 * strtoull(kilobytes, NULL, 10);
}

uint64_t gb_free_memory(void) {
    return gb_tighter(bytes_in("/proc/meminfo", "MemAvailable"),
                      gb_cgroup_free_memory("/proc/self/cgroup", "/sys/fs/cgroup"));
}

enum {
    FENCE_BYTES = 1 << 20
};

void *gb_share_memory(size_t bytes, gb_error *error) {
    char *all = mmap(NULL, bytes + 2 * (size_t)FENCE_BYTES, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all != MAP_FAILED && mmap(all + FENCE_BYTES, bytes, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
        return all + FENCE_BYTES;
    if (all != MAP_FAILED)
        gb_unshare_memory(all + FENCE_BYTES, bytes);
    (void)gb_fail_memory(error);
    return NULL;
}

void gb_unshare_memory(void *memory, size_t bytes) {
    if (memory)
        munmap((char *)memory - FENCE_BYTES, bytes + 2 * (size_t)FENCE_BYTES);
}

uint64_t gb_resident_memory(void) {
    return bytes_in("/proc/self/status", "VmRSS");
}

static uint64_t spare_under(int resource, const char *key) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    uint64_t used = bytes_in("/proc/self/status", key);
    return limit.rlim_cur > used ? limit.rlim_cur - used : 0;
}

uint64_t gb_spare_addresses(void) {
    uint64_t all = spare_under(RLIMIT_AS, "VmSize"), data = spare_under(RLIMIT_DATA, "VmData");
    return all < data ? all : data;
}
