#include "base/cpu.h"

#include "base/numbers.h"
#include "base/system_file.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

void gb_cpu_name(char *name, size_t size) {
    struct utsname system;
    if (!gb_system_field("/proc/cpuinfo", "model name", name, size))
        snprintf(name, size, "%s", uname(&system) == 0 ? system.machine : "unknown");
}

static uint64_t group_cpus(const char *group) {
    char quota_text[64], period_text[64];
    long long quota = 0, period = 0;
    if (gb_cgroup_setting(group, "cpu.max", quota_text, sizeof quota_text)) {
        char *rest;
        quota = strtoll(quota_text, &rest, 10);
        period = strtoll(rest, NULL, 10);
    } else if (gb_cgroup_setting(group, "cpu.cfs_quota_us", quota_text, sizeof quota_text) &&
               gb_cgroup_setting(group, "cpu.cfs_period_us", period_text, sizeof period_text)) {
        quota = strtoll(quota_text, NULL, 10);
        period = strtoll(period_text, NULL, 10);
    }
    return quota > 0 && period > 0 ? (unsigned)GB_MIN((quota - 1) / period + 1, GB_MAX_THREADS) : 0;
}

unsigned gb_cgroup_cpus(const char *membership, const char *root) {
    return (unsigned)gb_cgroup_tightest(membership, root, "cpu", group_cpus);
}

unsigned gb_usable_cpus(void) {
    return (unsigned)gb_tighter((unsigned)omp_get_num_procs(),
                                gb_cgroup_cpus("/proc/self/cgroup", "/sys/fs/cgroup"));
}

unsigned gb_default_threads(void) {
    const char *asked = getenv("OMP_NUM_THREADS");
    long threads = asked ? strtol(asked, NULL, 10) : 0;
    if (threads <= 0)
        threads = gb_usable_cpus();
    return (unsigned)GB_MIN(threads, GB_MAX_THREADS);
}

void gb_unbind(pid_t pid) {
    if (omp_get_proc_bind() == omp_proc_bind_false)
        return;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    int ids[CPU_SETSIZE];
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            return;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET(ids[i], &cpus);
    }
    sched_setaffinity(pid, sizeof cpus, &cpus);
}
