/* Holding a program to its grants, with no privilege.
 *
 * Landlock decides which files it may open, and whom it may signal. It leaves gaps, such as chmod
 * and UDP, which a seccomp filter closes. A filter cannot read a path, so where the answer depends
 * on one, it hands the call to a thread of the supervisor, the proxy.
 *
 * The rules of Landlock are made anew for each program. The filter is dearer to install, so the
 * supervisor takes it on itself, once, and its programs inherit it. */
#pragma once

#include "judge/supervisor/wire.h"

#include <stddef.h>
#include <sys/syscall.h>

/* What a program may touch: its directory, and grants as in wire.h. */
typedef struct territory {
    const char *directory, *grants;
    size_t size;
} territory;

/* Calls that are newer than Debian 12's headers. They have the same order on every architecture. */
#define NEW_CALL(number) (SYS_landlock_restrict_self - 446 + (number))
enum {
    CALL_FCHMODAT2 = NEW_CALL(452),
    CALL_SETXATTRAT = NEW_CALL(463),
    CALL_REMOVEXATTRAT = NEW_CALL(466),
    CALL_FILE_SETATTR = NEW_CALL(469)
};

/* The versions of Landlock that brought something that we use. */
enum {
    ABI_REFER = 2,
    ABI_TRUNCATE = 3,
    ABI_SCOPES = 6,
    ABI_UNIX_SOCKETS = 9
};

/* landlock.c */

/* Prepares the supervisor, the first time. Returns the gb_guard bits of all that will be in force,
 * or 0 if programs cannot be confined. */
unsigned confine_set_up(void);
/* A descriptor with the rules, or -1 and errno. */
int confine_make_rules(const territory *land);
/* For the child, before its exec. Only system calls. */
bool confine_self(int rules);

/* filter.c */

/* Installs the filter in this thread. Returns the gb_guard bits that it adds, or 0. */
unsigned filter_install(int abi);

/* proxy.c */

/* Starts the thread, which must be older than the filter so as not to be under it. It waits to be
 * given the filter's listener, or -1 if there is none. */
bool proxy_start(void);
void proxy_listen(int given);
/* That of the program at hand, or NULL when there is none. */
void proxy_set_territory(const territory *given);
