#include "io/temporary.h"

#include "base/clock.h"
#include "base/digest.h"
#include "base/system_file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t machine; /* 0 if unknown */

/* A process id means something only within one boot and one container. */
static void identify_machine(void) {
    char boot[64];
    struct stat container;
    if (gb_system_field("/proc/sys/kernel/random/boot_id", NULL, boot, sizeof boot) &&
        stat("/proc/self/ns/pid", &container) == 0)
        machine = gb_digest(boot, strlen(boot), container.st_ino);
}

static uint64_t this_machine(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_machine);
    return machine;
}

static pid_t own_process;

static void note_process(void) {
    own_process = getpid();
}

static void follow_process(void) {
    note_process();
    pthread_atfork(NULL, NULL, note_process);
}

/* Among tiny cases, a system call for each would show. */
static pid_t this_process(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, follow_process);
    return own_process;
}

bool gb_temporary_name(const char *path, const char *owner, char name[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    return snprintf(name, PATH_MAX, "%.*s" GB_TEMPORARY_PREFIX "%s.%" PRIx64 ".%ld.%" PRIx64,
                    slash ? (int)(slash - path) + 1 : 0, path, owner ? owner : "file",
                    this_machine(), (long)this_process(), gb_now_ns()) < PATH_MAX;
}

/* A process that nobody has waited for yet is dead too. */
static bool has_ended(pid_t process) {
    char path[48], state[8];
    snprintf(path, sizeof path, "/proc/%ld/status", (long)process);
    return (getpgid(process) < 0 && errno == ESRCH) ||
           (gb_system_field(path, "State", state, sizeof state) && state[0] == 'Z');
}

bool gb_temporary_is_leftover(const char *name, bool if_unknown) {
    if (!gb_has_prefix(name, GB_TEMPORARY_PREFIX))
        return false;
    char *rest = strchr(name + strlen(GB_TEMPORARY_PREFIX), '.');
    if (!rest || !this_machine() || strtoull(rest + 1, &rest, 16) != this_machine() || *rest != '.')
        return if_unknown;
    return has_ended((pid_t)strtol(rest + 1, NULL, 10));
}

void gb_remove_leftovers_beside(const char *path, bool if_unknown) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    DIR *folder = opendir(dirname(copy));
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (gb_temporary_is_leftover(entry->d_name, if_unknown))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}
