#include "signals.h"

#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 100000,
    STALL_MILLISECONDS = 300
};

static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
static gb_cancel cancel;
static int received;

void cli_ignore_write_signals(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* After an interrupt, a pipe that nobody reads must not keep the process alive. The write that
 * waits on it starts again, and finds /dev/null in its place. */
static void on_tick(int number) {
    (void)number;
    int saved = errno;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, STALL_MILLISECONDS) != 0)
            continue;
        int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nowhere >= 0) {
            dup2(nowhere, fd);
            close(nowhere);
        }
    }
    errno = saved;
}

static void on_interrupt(int number) {
    const struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
    __atomic_store_n(&received, number, __ATOMIC_RELAXED);
    gb_cancel_raise(&cancel);
}

const gb_cancel *cli_catch_interrupts(void) {
    for (size_t i = 0; i < GB_COUNT(numbers); i++) {
        struct sigaction old, action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
        sigaction(numbers[i], NULL, &old);
        /* nohup means it. */
        if (numbers[i] != SIGHUP || old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    return &cancel;
}

const gb_cancel *cli_interrupts(void) {
    return &cancel;
}

void cli_ignore_further_interrupts(void) {
    for (size_t i = 0; i < GB_COUNT(numbers); i++)
        signal(numbers[i], SIG_IGN);
}

void cli_end_if_interrupted(void) {
    int number = __atomic_load_n(&received, __ATOMIC_RELAXED);
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
