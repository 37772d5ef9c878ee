/* The system calls by which a program could reach past Landlock. */
#include "judge/supervisor/confine.h"

#include "base/numbers.h"
#include "base/system_file.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define PROXY SECCOMP_RET_USER_NOTIF
#define REFUSE (SECCOMP_RET_ERRNO | EPERM)
#define FAIL(number) (SECCOMP_RET_ERRNO | (number))

typedef struct rule {
    unsigned call, action;
    /* With a mask, only if those bits of the argument have the value, or `unless` they have. */
    unsigned argument, mask, value;
    bool unless;
    int before_abi; /* if not 0, only until Landlock itself sees to it */
} rule;

#define IF(number, bits, wanted) .argument = (number), .mask = (bits), .value = (wanted)
#define IF_IS(number, wanted) IF(number, ~0U, wanted)
#define UNLESS_IS(number, wanted) IF_IS(number, wanted), .unless = true
#define IF_HAS(number, flag) IF(number, O_ACCMODE | (flag), O_RDWR | (flag))

static const rule rules[] = {
    /* A file's mode, times, owner and further attributes. */
    {SYS_fchmod, .action = PROXY},
    {SYS_fchmodat, .action = PROXY},
    {SYS_utimensat, .action = PROXY},
    {SYS_fchown, .action = PROXY},
    {SYS_fchownat, .action = PROXY},
    {CALL_FCHMODAT2, .action = PROXY},
#ifdef SYS_chmod
    {SYS_chmod, .action = PROXY},
    {SYS_chown, .action = PROXY},
    {SYS_lchown, .action = PROXY},
    {SYS_utimes, .action = REFUSE},
    {SYS_futimesat, .action = REFUSE},
#endif
#ifdef SYS_utime
    {SYS_utime, .action = REFUSE},
#endif
    {SYS_setxattr, .action = FAIL(ENOTSUP)},
    {SYS_lsetxattr, .action = FAIL(ENOTSUP)},
    {SYS_fsetxattr, .action = FAIL(ENOTSUP)},
    {SYS_removexattr, .action = FAIL(ENOTSUP)},
    {SYS_lremovexattr, .action = FAIL(ENOTSUP)},
    {SYS_fremovexattr, .action = FAIL(ENOTSUP)},
    {CALL_SETXATTRAT, .action = FAIL(ENOTSUP)},
    {CALL_REMOVEXATTRAT, .action = FAIL(ENOTSUP)},
    {CALL_FILE_SETATTR, .action = FAIL(ENOTSUP)},
    {SYS_ioctl, REFUSE, IF_IS(1, FS_IOC_SETFLAGS)},
    {SYS_ioctl, REFUSE, IF_IS(1, FS_IOC_FSSETXATTR)},

    /* Emptying a file without opening it for writing. */
    {SYS_truncate, FAIL(EACCES), .before_abi = ABI_TRUNCATE},
    {SYS_openat2, FAIL(ENOSYS), .before_abi = ABI_TRUNCATE},
    {SYS_openat, FAIL(EACCES), IF(2, O_ACCMODE | O_TRUNC, O_TRUNC), .before_abi = ABI_TRUNCATE},
    {SYS_openat, FAIL(EACCES), IF(2, O_ACCMODE | O_TRUNC, O_ACCMODE | O_TRUNC),
     .before_abi = ABI_TRUNCATE},
#ifdef SYS_open
    {SYS_open, FAIL(EACCES), IF(1, O_ACCMODE | O_TRUNC, O_TRUNC), .before_abi = ABI_TRUNCATE},
    {SYS_open, FAIL(EACCES), IF(1, O_ACCMODE | O_TRUNC, O_ACCMODE | O_TRUNC),
     .before_abi = ABI_TRUNCATE},
#endif

    /* The network, and the sockets of the user's desktop and daemons. */
    {SYS_socket, FAIL(EACCES), UNLESS_IS(0, AF_UNIX)},
    {SYS_socket, FAIL(EACCES), .before_abi = ABI_UNIX_SOCKETS},
    {SYS_socketpair, FAIL(EACCES), IF(1, 0xe, SOCK_DGRAM), .before_abi = ABI_UNIX_SOCKETS},
    /* Its requests would pass no filter. */
    {SYS_io_uring_setup, .action = FAIL(ENOSYS)},

    /* Other processes' limits and share of the machine. */
    {SYS_prlimit64, PROXY, UNLESS_IS(0, 0)},
    {SYS_sched_setaffinity, PROXY, UNLESS_IS(0, 0)},
    {SYS_sched_setscheduler, PROXY, UNLESS_IS(0, 0)},
    {SYS_sched_setparam, PROXY, UNLESS_IS(0, 0)},
    {SYS_sched_setattr, PROXY, UNLESS_IS(0, 0)},
    {SYS_setpriority, REFUSE, UNLESS_IS(0, PRIO_PROCESS)},
    {SYS_setpriority, REFUSE, UNLESS_IS(1, 0)},
    {SYS_ioprio_set, .action = REFUSE},
    {SYS_kill, PROXY, .before_abi = ABI_SCOPES},

    /* What outlives a case, and is shared with the user's other processes. */
    {SYS_add_key, .action = REFUSE},
    {SYS_request_key, .action = REFUSE},
    {SYS_keyctl, .action = REFUSE},
    {SYS_mq_open, .action = REFUSE},
    {SYS_mq_unlink, .action = REFUSE},
    {SYS_shmget, .action = REFUSE},
    {SYS_shmat, .action = REFUSE},
    {SYS_shmctl, .action = REFUSE},
    {SYS_semget, .action = REFUSE},
    {SYS_semctl, .action = REFUSE},
    {SYS_msgget, .action = REFUSE},
    {SYS_msgctl, .action = REFUSE},

    /* As the C library makes semaphores and shared memory in /dev/shm, and tmpfile's in /tmp. */
    {SYS_openat, PROXY, IF_HAS(2, O_EXCL)},
    {SYS_openat, PROXY, IF_HAS(2, O_NOFOLLOW)},
    {SYS_linkat, .action = PROXY},
    {SYS_unlinkat, .action = PROXY},
#ifdef SYS_link
    {SYS_link, .action = PROXY},
    {SYS_unlink, .action = PROXY},
#endif
};

enum {
    IS_LITTLE_ENDIAN = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
    STEPS_PER_RULE = 6
};

typedef struct filter {
    struct sock_filter steps[(GB_COUNT(rules) + 2) * STEPS_PER_RULE];
    unsigned short count;
} filter;

static void add(filter *self, uint16_t code, uint32_t operand, uint8_t if_so, uint8_t if_not) {
    self->steps[self->count++] = (struct sock_filter){code, if_so, if_not, operand};
}

static void load(filter *self, size_t offset) {
    add(self, BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset, 0, 0);
}

static void answer(filter *self, uint32_t action) {
    add(self, BPF_RET | BPF_K, action, 0, 0);
}

static void add_rule(filter *self, const rule *each) {
    load(self, offsetof(struct seccomp_data, nr));
    add(self, BPF_JMP | BPF_JEQ | BPF_K, each->call, 0, each->mask ? 4 : 1);
    if (each->mask) {
        /* The arguments in question are all of 32 bits. */
        load(self, offsetof(struct seccomp_data, args) + sizeof(uint64_t) * each->argument +
                       (IS_LITTLE_ENDIAN ? 0 : 4));
        add(self, BPF_ALU | BPF_AND | BPF_K, each->mask, 0, 0);
        add(self, BPF_JMP | BPF_JEQ | BPF_K, each->value, each->unless, !each->unless);
    }
    answer(self, each->action);
}

static uint32_t own_architecture(void) {
    extern const ElfW(Ehdr) __ehdr_start;
    return __ehdr_start.e_machine | (sizeof(void *) == 8 ? __AUDIT_ARCH_64BIT : 0) |
           (IS_LITTLE_ENDIAN ? __AUDIT_ARCH_LE : 0);
}

/* Returns the listener, or 0 if none was asked for, or -1. */
static int install(int abi, bool with_proxy) {
    filter made = {0};
    /* The calls of a 32-bit program have other numbers, and a later kernel's are unknown here. */
    load(&made, offsetof(struct seccomp_data, arch));
    add(&made, BPF_JMP | BPF_JEQ | BPF_K, own_architecture(), 1, 0);
    answer(&made, SECCOMP_RET_KILL_PROCESS);
    load(&made, offsetof(struct seccomp_data, nr));
    add(&made, BPF_JMP | BPF_JGT | BPF_K, CALL_FILE_SETATTR, 0, 1);
    answer(&made, FAIL(ENOSYS));
    for (const rule *each = rules; each < rules + GB_COUNT(rules); each++)
        if ((!each->before_abi || abi < each->before_abi) && (with_proxy || each->action != PROXY))
            add_rule(&made, each);
    answer(&made, SECCOMP_RET_ALLOW);
    /* Without SPEC_ALLOW, older kernels slow a filtered program down, to guard it from Spectre. */
    unsigned flags =
        SECCOMP_FILTER_FLAG_SPEC_ALLOW | (with_proxy ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags,
                        &(struct sock_fprog){made.count, made.steps});
}

/* The proxy reads a program's memory, which Yama's stricter settings forbid even to a parent. */
static bool may_read_children(void) {
    char scope[8];
    return !gb_system_field("/proc/sys/kernel/yama/ptrace_scope", NULL, scope, sizeof scope) ||
           scope[0] < '2';
}

unsigned filter_install(int abi) {
    /* A process can have only one listener, and some containers have taken it. */
    if (may_read_children() && proxy_start()) {
        int listener = install(abi, true);
        proxy_listen(listener);
        if (listener >= 0)
            return GB_GUARD_NETWORK | GB_GUARD_ATTRIBUTES;
    }
    return install(abi, false) == 0 ? GB_GUARD_NETWORK : 0;
}
