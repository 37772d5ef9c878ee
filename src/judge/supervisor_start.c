#include "judge/supervisor_start.h"

#include "base/cpu.h"
#include "base/error.h"
#include "judge/supervisor/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "gb_supervisor_image:\n"
        ".incbin \"" GB_SUPERVISOR_IMAGE "\"\n"
        "gb_supervisor_image_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char gb_supervisor_image[],
    gb_supervisor_image_end[];

/* Moves a descriptor above those that the supervisor is given, so that handing over one never
 * closes another. */
static int move_up(int fd) {
    if (fd < 0 || fd >= GB_WIRE_FIRST_FREE)
        return fd;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, GB_WIRE_FIRST_FREE);
    close(fd);
    return moved;
}

int gb_open_memory_file(const char *purpose) {
    return move_up(memfd_create(purpose, MFD_CLOEXEC));
}

/* These return an errno. */
static int write_image(int fd) {
    if (fd < 0)
        return errno;
    for (const char *next = gb_supervisor_image; next != gb_supervisor_image_end;) {
        ssize_t written = write(fd, next, (uintptr_t)gb_supervisor_image_end - (uintptr_t)next);
        if (written < 0)
            return errno;
        next += written;
    }
    return 0;
}

/* Every signal is blocked and has its default action, which is what the programs inherit once the
 * block is lifted for them. */
static int spawn(pid_t *pid, const char *path, const char *scratch, const int *descriptors) {
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    for (int fd = 0; fd < GB_WIRE_FIRST_FREE && !failure; fd++)
        failure =
            fd < GB_WIRE_SOCKET
                ? posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0)
                : posix_spawn_file_actions_adddup2(&actions, descriptors[fd - GB_WIRE_SOCKET], fd);
    char *words[] = {"gb-supervisor", (char *)scratch, NULL};
    if (!failure)
        failure = posix_spawn(pid, path, &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static int spawn_from_memory(pid_t *pid, const char *scratch, const int *descriptors) {
    int image = gb_open_memory_file("gb-supervisor"), failure = write_image(image);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", image);
    if (!failure)
        failure = spawn(pid, path, scratch, descriptors);
    if (image >= 0)
        close(image);
    return failure;
}

/* For systems that forbid running a file from memory. */
static int spawn_from_disk(pid_t *pid, const char *scratch, const int *descriptors) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/gb-supervisor", scratch);
    int image = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700);
    int failure = write_image(image);
    if (image >= 0)
        close(image);
    /* It is busy while another thread's child, not yet past its exec, holds it open. */
    for (int tries = 0;
         !failure && (failure = spawn(pid, path, scratch, descriptors)) == ETXTBSY && tries < 100;
         tries++) {
        failure = 0;
        usleep(10000);
    }
    return failure;
}

bool gb_supervisor_start(gb_supervisor *supervisor, const char *scratch, int input, int output,
                         gb_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return gb_fail_errno(error, errno, "cannot start a process to run programs");
    const int descriptors[] = {move_up(ends[1]), input, output};
    pid_t pid = 0;
    int failure = descriptors[0] < 0 ? errno : spawn_from_memory(&pid, scratch, descriptors);
    if (failure == EACCES || failure == EPERM)
        failure = spawn_from_disk(&pid, scratch, descriptors);
    close(descriptors[0]);
    if (failure) {
        close(ends[0]);
        return gb_fail_errno(error, failure, "cannot start a process to run programs");
    }
    gb_unbind(pid);
    *supervisor = (gb_supervisor){pid, ends[0]};
    return true;
}

void gb_supervisor_stop(gb_supervisor *supervisor) {
    if (!supervisor->pid)
        return;
    close(supervisor->socket);
    while (waitpid(supervisor->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    supervisor->pid = 0;
}
