#include "judge/supervisor/family.h"

#include "base/numbers.h"
#include "base/system_file.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The next process of /proc, or 0. */
static pid_t next_process(DIR *processes) {
    for (const struct dirent *entry; processes && (entry = readdir(processes));)
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
            return (pid_t)strtol(entry->d_name, NULL, 10);
    return 0;
}

static uint64_t newest_pid(void) {
    char line[128];
    const char *last =
        gb_system_field("/proc/loadavg", NULL, line, sizeof line) ? strrchr(line, ' ') : NULL;
    return last ? strtoull(last, NULL, 10) : 0;
}

static bool read_process_file(pid_t pid, const char *name, const char *key, char *value,
                              size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    return gb_system_field(path, key, value, size);
}

/* Orphans become the supervisor's children, so every member's line of parents leads to it. */
bool family_has(pid_t pid) {
    char line[512];
    for (int steps = 0; pid > 1 && steps < FAMILY_MAX; steps++) {
        const char *end =
            read_process_file(pid, "stat", NULL, line, sizeof line) ? strrchr(line, ')') : NULL;
        pid = end ? (pid_t)strtol(end + strlen(") S "), NULL, 10) : 0;
        if (pid == getpid())
            return true;
    }
    return false;
}

/* Most members are in the supervisor's session. One that a member has started is younger than the
 * head, which saves looking at the others, unless the numbers have come all the way round. */
static bool is_member(const family *all, pid_t pid, bool is_thorough) {
    pid_t session = getsid(pid);
    if (session == getpid())
        return pid != session;
    bool is_young =
        (uint32_t)(session - all->head) <= (uint32_t)(all->newest_pid - (uint64_t)all->head);
    return session > 0 && (is_young || is_thorough) && family_has(pid);
}

/* Walking /proc is the dear part of a
 * sample, and there is no need while the machine has started no process. */
static void list_members(family *all) {
    uint64_t newest = newest_pid();
    bool is_thorough = ++all->samples % 16 == 0 || !newest;
    if (!is_thorough && newest == all->newest_pid)
        return;
    all->newest_pid = newest;
    all->count = 0;
    DIR *processes = opendir("/proc");
    for (pid_t pid; all->count < FAMILY_MAX && (pid = next_process(processes));)
        if (is_member(all, pid, is_thorough))
            all->members[all->count++] = pid;
    if (processes)
        closedir(processes);
}

/* Its time includes the children that it has waited for. */
static family_usage member_usage(pid_t pid) {
    enum { /* the fields of /proc/PID/stat, as proc(5) numbers them */
        AFTER_NAME = 3,
        FIRST_TIME = 14,
        LAST_TIME = 17,
        RESIDENT_PAGES = 24
    };
    family_usage usage = {0};
    char line[512];
    const char *at =
        read_process_file(pid, "stat", NULL, line, sizeof line) ? strrchr(line, ')') : NULL;
    for (int field = AFTER_NAME; field <= RESIDENT_PAGES && at && (at = strchr(at, ' ')); field++) {
        uint64_t value = strtoull(++at, NULL, 10);
        if (field >= FIRST_TIME && field <= LAST_TIME)
            usage.cpu_ns += value * (1000000000 / (uint64_t)sysconf(_SC_CLK_TCK));
        if (field == RESIDENT_PAGES)
            usage.memory_bytes = value * (uint64_t)sysconf(_SC_PAGESIZE);
    }
    return usage;
}

/* Counts a page that several members share only once, which is slow to find out. */
static uint64_t joint_memory(const family *all) {
    uint64_t bytes = 0;
    char kilobytes[64];
    for (size_t i = 0; i < all->count; i++)
        if (read_process_file(all->members[i], "smaps_rollup", "Pss:", kilobytes, sizeof kilobytes))
            bytes += strtoull(kilobytes, NULL, 10) * 1024;
    return bytes;
}

family_usage family_sample(family *all, uint64_t memory_limit) {
    list_members(all);
    family_usage usage = {.cpu_ns = all->cpu_ns};
    uint64_t memory_sum = 0;
    for (size_t i = 0; i < all->count; i++) {
        family_usage member = member_usage(all->members[i]);
        usage.cpu_ns += member.cpu_ns;
        usage.memory_bytes = GB_MAX(usage.memory_bytes, member.memory_bytes);
        memory_sum += member.memory_bytes;
    }
    if (usage.memory_bytes <= memory_limit && memory_sum > memory_limit) {
        uint64_t joint = joint_memory(all);
        usage.memory_bytes = GB_MAX(usage.memory_bytes, joint);
    }
    return usage;
}

static uint64_t nanoseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

static pid_t collect(family *all, pid_t pid, int options, int *status) {
    struct rusage usage;
    pid = wait4(pid, status, options | __WALL, &usage);
    if (pid > 0) {
        all->cpu_ns += nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
        all->peak_memory_bytes = GB_MAX(all->peak_memory_bytes, (uint64_t)usage.ru_maxrss * 1024);
    }
    return pid;
}

bool family_head_ended(family *all) {
    for (;;) {
        siginfo_t ended = {0};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || !ended.si_pid)
            return false;
        if (ended.si_pid == all->head)
            return true;
        collect(all, ended.si_pid, 0, NULL);
    }
}

/* waitid succeeds only for a child of ours, and a child keeps its number until it is collected, so
 * no stranger is ever signalled. */
static bool kill_children(void) {
    bool any = false;
    DIR *processes = opendir("/proc");
    siginfo_t unused;
    for (pid_t pid; (pid = next_process(processes));)
        if (waitid(P_PID, (id_t)pid, &unused, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0)
            any |= kill(pid, SIGKILL) == 0;
    if (processes)
        closedir(processes);
    return any;
}

int family_end(family *all) {
    kill(-all->head, SIGKILL);
    kill(all->head, SIGKILL);
    int status = 0;
    collect(all, all->head, 0, &status);
    /* Whoever left the group becomes our child when its parent dies, one generation at a time. */
    for (pid_t pid; (pid = collect(all, -1, WNOHANG, NULL)) >= 0;) {
        if (pid == 0 && !kill_children())
            break;
        if (pid == 0)
            collect(all, -1, 0, NULL);
    }
    return status;
}
