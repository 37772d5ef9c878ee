#include "crash.h"

#include "base/numbers.h"
#include "base/text.h"
#include "commands/commands.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    HANDLER_STACK_BYTES = 64 * 1024
};

static pid_t watching;
static bool loading;
int cli_early_status = CLI_EXIT_TROUBLE;
static int at_work; /* atomic */
static _Thread_local char case_name[1024];
static _Thread_local bool has_handler_stack;

void cli_blame_case(const char *what) {
    const char *words[] = {"gridbatch: the plug-in ", what,
                           loading        ? " while it was loaded"
                           : case_name[0] ? " on case "
                                          : " in a thread of its own",
                           case_name, "\n"};
    struct iovec parts[GB_COUNT(words)];
    for (size_t i = 0; i < GB_COUNT(words); i++)
        parts[i] = (struct iovec){(char *)words[i], strlen(words[i])};
    ssize_t written =
        loading || cli_any_case_at_work() ? writev(STDERR_FILENO, parts, GB_COUNT(parts)) : 0;
    (void)written;
}

static void on_crash(int number) {
    cli_blame_case(number == SIGABRT   ? "aborted"
                   : number == SIGFPE  ? "crashed (SIGFPE: division by zero?)"
                   : number == SIGSEGV ? "crashed (SIGSEGV: a bad address, or recursion too deep)"
                                       : "crashed");
    raise(number);
}

void cli_watch_for_crashes(void) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    watching = getpid();
    for (size_t i = 0; i < GB_COUNT(numbers); i++)
        sigaction(
            numbers[i],
            &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND},
            NULL);
}

/* The thread's own stack may be what has overflowed. */
static void give_handler_a_stack(void) {
    stack_t stack;
    has_handler_stack = true;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_size = HANDLER_STACK_BYTES};
    stack.ss_sp =
        mmap(NULL, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack.ss_sp != MAP_FAILED)
        sigaltstack(&stack, NULL);
}

void cli_note_case(const char *name) {
    if (!watching)
        return;
    if (!has_handler_stack)
        give_handler_a_stack();
    __atomic_add_fetch(&at_work, (name != NULL) - (case_name[0] != '\0'), __ATOMIC_RELAXED);
    gb_buffer printable = {0};
    bool made = name && *name && gb_append_printable(&printable, name, strlen(name));
    snprintf(case_name, sizeof case_name, "%s", made ? printable.data : name ? "?" : "");
    gb_buffer_free(&printable);
}

void cli_note_loading(bool is_loading) {
    loading = is_loading;
}

/* These stand in for the C library's, which would let a plug-in end a run with status 0. */
__attribute__((visibility("default"))) void _exit(int status) {
    if (!(status & 0xff) && watching == getpid() && (loading || cli_any_case_at_work())) {
        cli_blame_case("called _exit");
        status = cli_early_status;
    }
    for (;;)
        syscall(SYS_exit_group, status);
}

__attribute__((visibility("default"))) void _Exit(int status) {
    _exit(status);
}

void cli_note_record(const gb_record *record) {
    cli_note_case(record ? record->name : NULL);
}

bool cli_any_case_at_work(void) {
    return __atomic_load_n(&at_work, __ATOMIC_RELAXED) > 0;
}
