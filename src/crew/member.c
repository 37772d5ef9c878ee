#include "crew/member.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "crew/crew.h"

#include <signal.h>
#include <sys/resource.h>

static gb_desk *own_desk;
static const gb_member_orders *own_orders;
static void (*run_untimed)(void *context, void *worker, size_t item, gb_record *record);

void gb_crew_stop_clock(void) {
    if (own_desk)
        __atomic_store_n(&own_desk->since_ns, 0, __ATOMIC_RELAXED);
}

static void run_timed(void *context, void *worker, size_t item, gb_record *record) {
    __atomic_store_n(&own_desk->since_ns, gb_now_ns(), __ATOMIC_RELAXED);
    run_untimed(context, worker, item, record);
    gb_crew_stop_clock();
}

bool gb_may_be_crowded_out(const gb_record *record) {
    return record->status == GB_STATUS_TIMEOUT;
}

static bool covers(gb_allowance *allowance, int64_t bytes) {
    (void)allowance;
    uint64_t need = GB_WORKER_BYTES + (uint64_t)GB_MAX(bytes, 0), share = own_desk->share;
    if (need <= share)
        return true;
    uint64_t *used = &own_orders->board->memory_used;
    uint64_t all = __atomic_add_fetch(used, need - share, __ATOMIC_RELAXED);
    bool fits = all == need || all <= own_orders->loop->budget.total;
    if (fits)
        own_desk->share = need;
    else
        __atomic_sub_fetch(used, (own_desk->refused = need) - share, __ATOMIC_RELAXED);
    return fits;
}

static void settle_in(const gb_member_orders *orders, gb_desk *desk) {
    static gb_allowance allowance = {.covers = covers};
    desk->share = orders->share;
    gb_use_allowance(&allowance);
    /* A terminal or a scheduler sends these to every process. The parent passes them on. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    desk->inherited = (uint64_t)usage.ru_maxrss * 1024;
    gb_destination *destination = orders->loop->options->crew.pipeline->destination;
    if (destination)
        gb_destination_leave_lock(destination);
}

static bool set_is_sound(const gb_loop *loop, gb_desk *desk) {
    const gb_set *set = loop->job->set;
    if (!set || gb_set_is_sound(set, &desk->damage))
        return true;
    desk->set_is_damaged = true;
    return false;
}

/* A member does not inherit the run's records. */
static gb_record take_turn(const gb_member_orders *orders, size_t turn, void **worker) {
    const gb_loop *loop = orders->loop;
    const gb_set *set = loop->job->set;
    size_t item = loop->queue[turn].item;
    gb_record record = {.name = set->cases[item % set->count].name,
                        .solution = (uint32_t)(item / set->count)};
    __atomic_store_n(&own_desk->turn, turn + 1, __ATOMIC_RELAXED);
    gb_loop_take_turn(loop, turn, worker, &record);
    return record;
}

static bool holds_too_much(const gb_member_orders *orders, size_t last_turn) {
    return gb_cancelled(&orders->board->crowded) &&
           gb_loop_need(orders->loop, last_turn) <= own_desk->share / 2;
}

static void work_on_queue(const gb_member_orders *orders, gb_desk *desk) {
    gb_loop *loop = orders->loop;
    gb_board *board = orders->board;
    void *worker = NULL;
    uint64_t disk_reads = 0;
    for (bool leaves = false; !leaves && !gb_cancelled(&board->stop);) {
        size_t turn = __atomic_fetch_add(&board->next, 1, __ATOMIC_RELAXED);
        if (turn >= loop->progress.total)
            break;
        /* One fetches for all. */
        if (orders->seat == 0)
            gb_read_ahead_note(&loop->ahead, turn, &disk_reads);
        gb_record record = take_turn(orders, turn, &worker);
        if (desk->refused)
            break;
        bool stops = !set_is_sound(loop, desk) ||
                     (loop->options->fail_fast && gb_status_failed(record.status) &&
                      !(orders->has_company && gb_may_be_crowded_out(&record)));
        gb_mailbox_post(&desk->mailbox, turn, &record);
        gb_record_reset(&record);
        if (stops)
            gb_cancel_raise(&board->stop);
        leaves = stops || holds_too_much(orders, turn);
    }
    gb_read_ahead_end(&loop->ahead);
    /* Freeing is what shows a damaged heap. */
    if (worker)
        loop->job->close_worker(worker);
}

static void work_on_one(const gb_member_orders *orders, gb_desk *desk) {
    void *worker = NULL;
    gb_record record = take_turn(orders, orders->turn, &worker);
    if (worker)
        orders->loop->job->close_worker(worker);
    set_is_sound(orders->loop, desk);
    if (!desk->refused)
        gb_mailbox_post(&desk->mailbox, orders->turn, &record);
}

int gb_member_work(void *given, void *desk) {
    const gb_member_orders *orders = own_orders = given;
    gb_job job = *orders->loop->job;
    gb_loop_options options = *orders->loop->options;
    settle_in(orders, own_desk = desk);
    run_untimed = job.run;
    job.run = run_timed;
    options.cancel = &orders->board->cancel;
    orders->loop->job = &job;
    orders->loop->options = &options;
    (orders->one_turn ? work_on_one : work_on_queue)(orders, desk);
    return 0;
}
