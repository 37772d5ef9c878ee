#include "base/cpu.h"

#include "base/numbers.h"
#include "base/system_file.h"

#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

void gb_cpu_name(char *name, size_t size) {
    struct utsname system;
    if (!gb_system_field("/proc/cpuinfo", "model name", name, size))
        snprintf(name, size, "%s", uname(&system) == 0 ? system.machine : "unknown");
}

static bool read_setting(const char *group, const char *name, char *value, size_t size) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", group, name);
    return gb_system_field(path, NULL, value, size);
}

static unsigned group_cpus(const char *group) {
    char quota_text[64], period_text[64];
    long long quota = 0, period = 0;
    if (read_setting(group, "cpu.max", quota_text, sizeof quota_text)) {
        char *rest;
        quota = strtoll(quota_text, &rest, 10);
        period = strtoll(rest, NULL, 10);
    } else if (read_setting(group, "cpu.cfs_quota_us", quota_text, sizeof quota_text) &&
               read_setting(group, "cpu.cfs_period_us", period_text, sizeof period_text)) {
        quota = strtoll(quota_text, NULL, 10);
        period = strtoll(period_text, NULL, 10);
    }
    return quota > 0 && period > 0 ? (unsigned)GB_MIN((quota - 1) / period + 1, GB_MAX_THREADS) : 0;
}

static unsigned tighter(unsigned a, unsigned b) {
    return a && b ? GB_MIN(a, b) : a | b;
}

unsigned gb_cgroup_cpus(const char *membership, const char *root) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return 0;
    unsigned cpus = 0;
    char line[PATH_MAX / 2], group[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        /* "ID:CONTROLLERS:PATH", where version 2 names no controllers. */
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *path = strsep(&rest, "\n");
        if (!path || (*controllers && !strstr(controllers, "cpu")))
            continue;
        snprintf(group, sizeof group, "%s/%s%s/", root, controllers, path);
        for (char *slash; (slash = strrchr(group + strlen(root), '/'));) {
            *slash = '\0';
            cpus = tighter(cpus, group_cpus(group));
        }
    }
    fclose(file);
    return cpus;
}

unsigned gb_default_threads(void) {
    const char *asked = getenv("OMP_NUM_THREADS");
    long threads = asked ? strtol(asked, NULL, 10) : 0;
    if (threads <= 0)
        threads = tighter((unsigned)omp_get_num_procs(),
                          gb_cgroup_cpus("/proc/self/cgroup", "/sys/fs/cgroup"));
    return (unsigned)GB_MIN(threads, GB_MAX_THREADS);
}
