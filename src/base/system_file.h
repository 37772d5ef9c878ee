/* The small text files under /proc and /sys. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Copies the value of the first "KEY: value" line, or with a NULL key the first line. */
bool gb_system_field(const char *path, const char *key, char *value, size_t size);

/* The limits of the control groups that a process is in. */

/* The least that `limit` says of any group with this controller, or of a group above one. 0 stands
 * for no limit. `membership` is as /proc/self/cgroup, and `root` as /sys/fs/cgroup. */
uint64_t gb_cgroup_tightest(const char *membership, const char *root, const char *controller,
                            uint64_t (*limit)(const char *group));
/* The first line of a group's file. */
bool gb_cgroup_setting(const char *group, const char *name, char *value, size_t size);

static inline uint64_t gb_tighter(uint64_t a, uint64_t b) {
    return a && (!b || a < b) ? a : b;
}
