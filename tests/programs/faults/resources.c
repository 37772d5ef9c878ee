/* Preloaded to deny the command memory or threads.
 *
 * FAULT_ALLOCATION  the allocation with this number, from 1, fails; "denied" on standard error
 *                   tells that the command got that far
 * FAULT_THREADS     how many threads may be started in all */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* dlsym allocates, so the allocator is reached by glibc's other names for it. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static long allocations_left, threads_left = 1 << 30;

/* Runs after the other libraries have set themselves up. */
__attribute__((constructor)) static void arm(void) {
    const char *allocation = getenv("FAULT_ALLOCATION"), *threads = getenv("FAULT_THREADS");
    if (allocation)
        allocations_left = strtol(allocation, NULL, 10);
    if (threads)
        threads_left = strtol(threads, NULL, 10);
}

static bool denied(void) {
    static const char word[] = "denied\n";
    if (__atomic_sub_fetch(&allocations_left, 1, __ATOMIC_RELAXED) != 0)
        return false;
    syscall(SYS_write, STDERR_FILENO, word, sizeof word - 1);
    errno = ENOMEM;
    return true;
}

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size) {
    return denied() ? NULL : real_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return denied() ? NULL : real_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return denied() ? NULL : real_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return denied() ? NULL : real_memalign(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    *memory = aligned_alloc(alignment, size);
    return *memory ? 0 : ENOMEM;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
    if (__atomic_sub_fetch(&threads_left, 1, __ATOMIC_RELAXED) < 0)
        return EAGAIN;
    return (__extension__(__typeof__(&pthread_create))
                dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, start, argument);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
