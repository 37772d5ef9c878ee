#include "crash.h"

#include "base/clock.h"
#include "crew/child.h"
#include "signals.h"

#include <signal.h>
#include <sys/wait.h>

enum {
    TICK_NS = 50000000,
    GRACE_NS = 2000000000 /* after an interrupt */
};

typedef struct errand {
    int (*work)(void *context);
    void *context;
} errand;

static int run_errand(void *context, void *unused) {
    (void)unused;
    const errand *self = context;
    return self->work(self->context);
}

bool cli_run_apart(int (*work)(void *context), void *context, int *status, gb_error *error) {
    gb_child child;
    if (!gb_child_start(&child, 0, run_errand, &(errand){work, context}, error))
        return false;
    const gb_cancel *interrupts = cli_catch_interrupts();
    while (!gb_child_has_ended(&child) && !gb_cancelled(interrupts))
        gb_children_wait(TICK_NS);
    if (child.pid)
        kill(child.pid, SIGTERM);
    for (uint64_t end = gb_now_ns() + GRACE_NS; !gb_child_has_ended(&child) && gb_now_ns() < end;)
        gb_children_wait(TICK_NS);
    gb_child_kill(&child);
    *status = WEXITSTATUS(child.wait_status);
    bool returned = gb_child_finished(&child) ||
                    (gb_cancelled(interrupts) ? gb_fail_cancelled(error)
                                              : gb_fail(error, GB_ERROR_SYSTEM, "the plug-in %s",
                                                        gb_child_fate(&child).text));
    gb_child_free(&child);
    return returned;
}
