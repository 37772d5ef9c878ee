#include "judge/supervisor/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Debian 12's header lacks the later ones. */
enum {
    REFER = 1 << 13,
    TRUNCATE = 1 << 14,
    RESOLVE_UNIX = 1 << 16,
    SCOPE_ABSTRACT_SOCKETS = 1 << 0,
    SCOPE_SIGNALS = 1 << 1,

    FIRST_RIGHTS = REFER - 1,
    READING =
        LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    MAKING_DEVICES = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK,
    OF_A_FILE = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                LANDLOCK_ACCESS_FS_WRITE_FILE | TRUNCATE | RESOLVE_UNIX
};

static struct { uint64_t files, network, scopes; } handled;

unsigned confine_set_up(void) {
    static unsigned guards;
    if (guards)
        return guards;
    int abi = (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (abi < 1 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || !(guards = filter_install(abi)))
        return 0;
    handled.files = FIRST_RIGHTS | (abi >= ABI_REFER ? REFER : 0) |
                    (abi >= ABI_TRUNCATE ? TRUNCATE : 0) |
                    (abi >= ABI_UNIX_SOCKETS ? RESOLVE_UNIX : 0);
    handled.scopes = abi >= ABI_SCOPES ? SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS : 0;
    return guards |= GB_GUARD_FILES | (handled.scopes ? GB_GUARD_SIGNALS : 0);
}

/* A path that is gone, or that we cannot reach ourselves, needs no rule. */
static bool allow(int rules, gb_grant_kind kind, const char *path) {
    int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT || errno == ENOTDIR || errno == EACCES;
    uint64_t rights = kind == GB_GRANT_WRITE  ? handled.files & ~(uint64_t)MAKING_DEVICES
                      : kind == GB_GRANT_LIST ? LANDLOCK_ACCESS_FS_READ_DIR
                                              : READING;
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISDIR(status.st_mode))
        rights &= OF_A_FILE;
    const struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = fd};
    bool added =
        !rights || syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    close(fd);
    return added;
}

int confine_make_rules(const territory *land) {
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    bool made = rules >= 0 && allow(rules, GB_GRANT_WRITE, land->directory);
    for (size_t at = 0; made && at < land->size; at += strlen(land->grants + at) + 1)
        made = land->grants[at] == GB_GRANT_VARIABLE ||
               allow(rules, (gb_grant_kind)land->grants[at], land->grants + at + 1);
    if (!made && rules >= 0)
        close(rules);
    return made ? rules : -1;
}

/* Root keeps only its right to pass over file modes, so that it can judge other users' files. */
static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, held) != 0)
        return false;
    uint32_t kept = held[0].effective & 1U << CAP_DAC_OVERRIDE;
    const struct __user_cap_data_struct left[_LINUX_CAPABILITY_U32S_3] = {
        {.effective = kept, .permitted = kept}};
    return syscall(SYS_capset, &header, left) == 0;
}

bool confine_self(int rules) {
    return drop_capabilities() && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
