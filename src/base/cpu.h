#pragma once

#include <stddef.h>
#include <sys/types.h>

enum {
    GB_MAX_THREADS = 1024
};

void gb_cpu_name(char *name, size_t size);

/* Those that affinity and the cgroup quota allow. */
unsigned gb_usable_cpus(void);
/* OMP_NUM_THREADS, else the usable CPUs. */
unsigned gb_default_threads(void);

/* The tightest CPU quota, rounded up, on the groups that `membership` (as /proc/self/cgroup) names
 * under `root` (as /sys/fs/cgroup) and on their parents. 0 for none. */
unsigned gb_cgroup_cpus(const char *membership, const char *root);
/* Under OMP_PROC_BIND a thread is bound to one place, and so are its children. This gives the
 * process all the places. 0 is the caller. */
void gb_unbind(pid_t pid);
