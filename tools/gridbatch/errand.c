#include "plugin.h"

#include "base/clock.h"
#include "crew/child.h"
#include "signals.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum {
    TICK_NS = 50000000,
    GRACE_NS = 2000000000 /* after an interrupt */
};

static int run_errand(void *context, void *result) {
    const cli_errand *errand = context;
    int status = errand->work(errand->context);
    memcpy(result, errand->context, errand->result_bytes);
    return status;
}

static void wait_for(gb_child *child, uint64_t limit_ns, const gb_cancel *cancel) {
    uint64_t began = gb_now_ns();
    while (!gb_child_has_ended(child) && !gb_cancelled(cancel) &&
           (!limit_ns || gb_now_ns() - began < limit_ns))
        gb_children_wait(TICK_NS);
}

bool cli_run_apart(cli_errand *errand, gb_error *error) {
    gb_child child;
    if (!gb_child_start(&child, errand->result_bytes, run_errand, errand, error))
        return false;
    const gb_cancel *interrupts = cli_catch_interrupts();
    wait_for(&child, errand->limit_ns, interrupts);
    if (child.pid && gb_cancelled(interrupts)) {
        kill(child.pid, SIGTERM);
        wait_for(&child, GRACE_NS, NULL);
    }
    gb_child_kill(&child);
    bool returned = gb_child_finished(&child);
    if (returned)
        memcpy(errand->context, child.shared, errand->result_bytes);
    else if (gb_cancelled(interrupts))
        (void)gb_fail_cancelled(error);
    else
        gb_error_set(error, GB_ERROR_SYSTEM, 0, 0, "the plug-in %s", gb_child_fate(&child).text);
    errand->status = WEXITSTATUS(child.wait_status);
    gb_child_free(&child);
    return returned;
}
