#include "signals.h"

#include "base/numbers.h"

#include <signal.h>

static gb_cancel cancel;
static int received;

void cli_ignore_write_signals(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void on_interrupt(int number) {
    __atomic_store_n(&received, number, __ATOMIC_RELAXED);
    gb_cancel_raise(&cancel);
}

const gb_cancel *cli_catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < GB_COUNT(numbers); i++) {
        struct sigaction old, action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
        sigaction(numbers[i], NULL, &old);
        /* nohup means it. */
        if (numbers[i] != SIGHUP || old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    return &cancel;
}

void cli_end_if_interrupted(void) {
    int number = __atomic_load_n(&received, __ATOMIC_RELAXED);
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
