/* The limits of the control groups that a process is in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The least that `limit` says of any group with this controller, or of a group above one. 0 stands
 * for no limit. `membership` is as /proc/self/cgroup, and `root` as /sys/fs/cgroup. */
uint64_t gb_cgroup_tightest(const char *membership, const char *root, const char *controller,
                            uint64_t (*limit)(const char *group));
/* The first line of a group's file. */
bool gb_cgroup_setting(const char *group, const char *name, char *value, size_t size);

static inline uint64_t gb_tighter(uint64_t a, uint64_t b) {
    return a && (!b || a < b) ? a : b;
}
