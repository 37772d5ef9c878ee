/* Answers the calls that the filter hands over.
 *
 * A program could change a path between our look and the kernel's. So a call that Landlock does not
 * check is never let go on: the proxy opens the file, sees where it lies, and acts on that itself.
 */
#include "judge/supervisor/confine.h"

#include "base/directory.h"
#include "judge/supervisor/family.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* An answer is the call's result, minus an errno, or this. */
enum {
    GO_ON = INT_MIN
};

typedef struct seccomp_notif call;

static int listener;
static sem_t has_listener;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const territory *land;

static int outcome(int result) {
    return result < 0 ? -errno : result;
}

static ssize_t peek(const call *made, uint64_t address, void *bytes, size_t size) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%u/mem", made->pid);
    int memory = open(path, O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        return -1;
    ssize_t got = pread(memory, bytes, size, (off_t)address);
    close(memory);
    return got;
}

static bool peek_path(const call *made, uint64_t address, char path[PATH_MAX]) {
    ssize_t got = peek(made, address, path, PATH_MAX);
    return got > 0 && memchr(path, '\0', (size_t)got);
}

/* A file as the calls that end in "at" name one. Without a path, it is the descriptor's own. */
typedef struct target {
    int folder;
    uint64_t path;
    int flags;
} target;

static int open_target(const call *made, target file) {
    static const char self[] = "/proc/self/";
    char name[PATH_MAX] = "", path[PATH_MAX + 64];
    if (file.path && !peek_path(made, file.path, name))
        return -EFAULT;
    if (strncmp(name, self, strlen(self)) == 0)
        snprintf(path, sizeof path, "/proc/%u/%s", made->pid, name + strlen(self));
    else if (name[0] == '/')
        snprintf(path, sizeof path, "%s", name);
    else if (file.folder == AT_FDCWD)
        snprintf(path, sizeof path, "/proc/%u/cwd/%s", made->pid, name);
    else
        snprintf(path, sizeof path, "/proc/%u/fd/%d%s%s", made->pid, file.folder, *name ? "/" : "",
                 name);
    bool follows = !*name || !(file.flags & AT_SYMLINK_NOFOLLOW);
    return outcome(open(path, O_PATH | O_CLOEXEC | (follows ? 0 : O_NOFOLLOW)));
}

/* Writing to /dev/null does not make it the program's. */
static bool may_write(const char *handle) {
    char path[PATH_MAX] = "";
    struct stat status;
    if (readlink(handle, path, sizeof path - 1) < 0 || stat(handle, &status) != 0 ||
        S_ISCHR(status.st_mode))
        return false;
    for (size_t at = 0; at < land->size; at += strlen(land->grants + at) + 1)
        if (land->grants[at] == GB_GRANT_WRITE &&
            gb_path_lies_in(path, land->grants + at + 1, strlen(land->grants + at + 1)))
            return true;
    return gb_path_lies_in(path, land->directory, strlen(land->directory));
}

typedef int change(const call *made, const char *handle, uint64_t argument);

static int set_mode(const call *made, const char *handle, uint64_t mode) {
    (void)made;
    return outcome(chmod(handle, (mode_t)mode & (ACCESSPERMS | S_ISVTX)));
}

static int set_times(const call *made, const char *handle, uint64_t address) {
    struct timespec times[2];
    if (address && peek(made, address, times, sizeof times) != sizeof times)
        return -EFAULT;
    return outcome(utimensat(AT_FDCWD, handle, address ? times : NULL, 0));
}

/* Without a change, the call succeeds and does nothing: the files stay the user's. */
static int change_own(const call *made, target file, change *apply, uint64_t argument) {
    int fd = open_target(made, file);
    if (fd < 0)
        return fd;
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", fd);
    int result = !may_write(handle) ? -EPERM : apply ? apply(made, handle, argument) : 0;
    close(fd);
    return result;
}

/* /dev/shm is everybody's, so what a program would make there goes to its own directory. Python's
 * multiprocessing needs that. */
static bool peek_shared_name(const call *made, uint64_t address, char own[PATH_MAX]) {
    static const char shared[] = "/dev/shm/";
    char path[PATH_MAX];
    return peek_path(made, address, path) && strncmp(path, shared, strlen(shared)) == 0 &&
           !strchr(path + strlen(shared), '/') &&
           snprintf(own, PATH_MAX, "%s/.shm-%s", land->directory, path + strlen(shared)) < PATH_MAX;
}

/* So does the nameless file of tmpfile, which ignores TMPDIR. */
static bool peek_nameless(const call *made, uint64_t address, char own[PATH_MAX]) {
    return peek_path(made, address, own) && strcmp(own, P_tmpdir) == 0 &&
           snprintf(own, PATH_MAX, "%s", land->directory) < PATH_MAX;
}

static int open_shared(const call *made, uint64_t address, int flags) {
    char path[PATH_MAX];
    bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    if (!(is_nameless ? peek_nameless : peek_shared_name)(made, address, path))
        return GO_ON;
    int kept = flags & (O_CREAT | O_EXCL | O_TRUNC | O_TMPFILE);
    int fd = outcome(open(path, kept | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0600));
    if (fd < 0)
        return fd;
    struct seccomp_notif_addfd gift = {
        .id = made->id, .srcfd = (unsigned)fd, .newfd_flags = (unsigned)flags & O_CLOEXEC};
    int result = outcome(ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift));
    close(fd);
    return result;
}

static int link_shared(const call *made, uint64_t old_address, uint64_t new_address) {
    char old[PATH_MAX], new[PATH_MAX];
    return peek_shared_name(made, old_address, old) && peek_shared_name(made, new_address, new)
               ? outcome(link(old, new))
               : GO_ON;
}

static int unlink_shared(const call *made, uint64_t address) {
    char path[PATH_MAX];
    return peek_shared_name(made, address, path) ? outcome(unlink(path)) : GO_ON;
}

/* A number, unlike a path, cannot change behind our back. A group goes by its leader. */
static int act_on_process(pid_t pid) {
    if (pid == 0 || (pid != -1 && pid != INT_MIN && family_has(abs(pid))))
        return GO_ON;
    return kill(pid, 0) == 0 ? -EPERM : -errno;
}

static int answer(const call *made) {
    const __u64 *with = made->data.args;
    int first = (int)with[0];
    switch (made->data.nr) {
    case SYS_fchmod:
        return change_own(made, (target){.folder = first}, set_mode, with[1]);
    case SYS_fchmodat:
        return change_own(made, (target){first, with[1], 0}, set_mode, with[2]);
    case CALL_FCHMODAT2:
        return change_own(made, (target){first, with[1], (int)with[3]}, set_mode, with[2]);
    case SYS_utimensat:
        return change_own(made, (target){first, with[1], (int)with[3]}, set_times, with[2]);
    case SYS_fchown:
        return change_own(made, (target){.folder = first}, NULL, 0);
    case SYS_fchownat:
        return change_own(made, (target){first, with[1], (int)with[4]}, NULL, 0);
    case SYS_openat:
        return open_shared(made, with[1], (int)with[2]);
    case SYS_linkat:
        return link_shared(made, with[1], with[3]);
    case SYS_unlinkat:
        return unlink_shared(made, with[1]);
#ifdef SYS_chmod
    case SYS_chmod:
        return change_own(made, (target){AT_FDCWD, with[0], 0}, set_mode, with[1]);
    case SYS_chown:
    case SYS_lchown:
        return change_own(made, (target){AT_FDCWD, with[0], AT_SYMLINK_NOFOLLOW}, NULL, 0);
    case SYS_link:
        return link_shared(made, with[0], with[1]);
    case SYS_unlink:
        return unlink_shared(made, with[0]);
#endif
    default:
        return act_on_process(first);
    }
}

static void *serve(void *unused) {
    sem_wait(&has_listener);
    while (listener >= 0) {
        call made = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &made) != 0)
            continue; /* the caller has died */
        /* The supervisor is under the filter too, and so is a tool that it runs unconfined. */
        pthread_mutex_lock(&lock);
        int result = land && (pid_t)made.pid != getpid() ? answer(&made) : GO_ON;
        pthread_mutex_unlock(&lock);
        struct seccomp_notif_resp reply = {.id = made.id};
        if (result == GO_ON)
            reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        else if (result < 0)
            reply.error = result;
        else
            reply.val = result;
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
    }
    return unused;
}

bool proxy_start(void) {
    enum {
        STACK_BYTES = 256 * 1024
    };
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool started = sem_init(&has_listener, 0, 0) == 0 &&
                   pthread_create(&thread, &attributes, serve, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void proxy_listen(int given) {
    listener = given;
    sem_post(&has_listener);
}

void proxy_set_territory(const territory *given) {
    pthread_mutex_lock(&lock);
    land = given;
    pthread_mutex_unlock(&lock);
}
