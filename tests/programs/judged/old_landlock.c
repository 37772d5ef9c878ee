/* For LD_PRELOAD: Landlock says that it has version 2, as in Debian 12's kernel. */
#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's is reserved */
long syscall(long number, ...) {
    va_list list;
    long with[6];
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        with[i] = va_arg(list, long);
    va_end(list);
    long (*real)(long, ...);
    *(void **)&real = dlsym(RTLD_NEXT, "syscall");
    long result = real(number, with[0], with[1], with[2], with[3], with[4], with[5]);
    return number == SYS_landlock_create_ruleset && !with[0] && result > 2 ? 2 : result;
}
