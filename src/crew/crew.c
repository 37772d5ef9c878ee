#include "crew/crew.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "crew/child.h"
#include "crew/member.h"
#include "judge/runner.h"
#include "problem/several.h"
#include "result/outcome.h"

#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    SHORTEST_TICK_NS = 1000000,
    TICK_NS = 10000000,
    LONGEST_TICK_NS = 250000000, /* more has passed only if all of us were stopped */
    GRACE_NS = 1000000000        /* after an interrupt */
};

/* A turn that gets a process of its own. */
typedef struct retry {
    size_t turn;
    uint32_t suspect; /* the process that crashed at it after other turns; or 0 */
    gb_fate fate;     /* of the first try; or empty */
    uint64_t need;    /* of memory, if that proved more than the estimate */
} retry;

typedef struct retries {
    gb_buffer items;
    size_t begun;
} retries;

typedef struct seat {
    gb_child child;   /* has no shared memory while the seat is free */
    uint32_t process; /* counts the crew's, from 1 */
    gb_member_orders orders;
    retry retry; /* if it is there for one turn */
    gb_mail_reader reader;
    size_t delivered, last_delivered;          /* how many turns; and which, from 1 */
    uint64_t since_ns, cpu_before_ns, wall_ns; /* of the pass that is being watched */
    gb_fate lateness;                          /* why it was killed; or empty */
    uint64_t most_memory;                      /* of all that sat here */
} seat;

typedef struct crew {
    gb_loop *loop;
    gb_board *board;
    seat *seats;
    unsigned seat_count, usable, present;
    uint32_t processes;
    uint32_t *settled_by; /* for each turn, the process that gave its record; or 0 */
    retries beside_others, alone;
    bool one_is_alone, swept, stopped, failed;
    uint64_t interrupted_ns;
    gb_error *error; /* if it failed */
} crew;

static gb_record *record_of(const crew *self, size_t turn) {
    return &self->loop->run->records[self->loop->queue[turn].item];
}

static const gb_case *case_of(const crew *self, size_t turn) {
    const gb_set *set = self->loop->job->set;
    return &set->cases[self->loop->queue[turn].item % set->count];
}

static bool any_waits(const retries *list) {
    return list->begun < list->items.size / sizeof(retry);
}

static void add_retry(crew *self, retries *list, retry wanted) {
    if (!gb_buffer_append(&list->items, &wanted, sizeof wanted))
        self->failed = !gb_fail_memory(self->error);
}

/* ---- Records ---- */

/* Takes the record over. A second try that was cut short leaves the first. */
static void settle(crew *self, const seat *from, size_t turn, gb_record *result) {
    gb_record *record = record_of(self, turn);
    bool first = !self->settled_by[turn];
    self->settled_by[turn] = from->process;
    if (result->status == GB_STATUS_SKIPPED) {
        gb_record_reset(result);
        return;
    }
    result->name = record->name;
    result->solution = record->solution;
    result->thread = from->orders.seat;
    result->updated |= record->updated;
    gb_record_reset(record);
    *record = *result;
    if (first)
        gb_loop_announce(self->loop, turn);
}

static void note_failure(crew *self, size_t turn) {
    self->stopped |=
        self->loop->options->fail_fast && gb_status_failed(record_of(self, turn)->status);
}

static void distrust(crew *self, uint32_t process, gb_fate fate) {
    gb_run_add_reason(self->loop->run, GB_REASON_FINDING,
                      "the plug-in %s in a process that had run other cases; as one of them may "
                      "have damaged its memory, each was run again in a process of its own",
                      fate.text);
    /* The run may be interrupted before they are all run again. */
    const gb_destination *destination = self->loop->options->crew.pipeline->destination;
    if (destination)
        gb_destination_distrust(destination);
    for (size_t turn = 0; turn < self->loop->progress.total; turn++) {
        if (self->settled_by[turn] != process)
            continue;
        /* The second try knows the set as it was, and so would not replace a new expected file. */
        gb_record *record = record_of(self, turn);
        if (record->updated && gb_expected_files_take_back(case_of(self, turn)))
            record->updated = false;
        add_retry(self, &self->beside_others, (retry){.turn = turn});
    }
}

static void deliver(crew *self, seat *from, size_t turn, gb_record *result) {
    from->delivered++;
    from->last_delivered = turn + 1;
    bool in_doubt = from->orders.has_company && gb_may_be_crowded_out(result);
    if (from->retry.fate.text[0])
        gb_record_note(result, "at first, after other cases, the plug-in %s",
                       from->retry.fate.text);
    settle(self, from, turn, result);
    if (in_doubt)
        add_retry(self, &self->alone, (retry){.turn = turn});
    else
        note_failure(self, turn);
    if (from->retry.suspect)
        distrust(self, from->retry.suspect, from->retry.fate);
}

static void collect_mail(crew *self, seat *from) {
    gb_desk *desk = from->child.shared;
    gb_record result;
    for (size_t turn;
         gb_mailbox_take(&desk->mailbox, &from->reader, &self->loop->run->arena, &turn, &result);)
        if (turn < self->loop->progress.total)
            deliver(self, from, turn, &result);
        else
            gb_record_reset(&result);
}

/* ---- Deaths ---- */

static void blame(crew *self, const seat *dead, size_t turn, gb_status status, gb_fate fate) {
    const gb_run *run = self->loop->run;
    const gb_desk *desk = dead->child.shared;
    uint64_t now = gb_now_ns();
    uint64_t began = desk->since_ns > run->began_ns && desk->since_ns < now ? desk->since_ns : now;
    gb_record result = {.start_ns = began - run->began_ns,
                        .phase_ns[GB_PHASE_SOLVE] = now - began,
                        .total_ns = now - began};
    /* The other statuses would be verdicts on a solution. */
    gb_record_set(&result, run->solution_count ? GB_STATUS_ERROR : status, "%s: the plug-in %s",
                  case_of(self, turn)->input.label, fate.text);
    const gb_problem *problem =
        gb_problem_of_case(&self->loop->options->crew.pipeline->problem, case_of(self, turn)->name);
    result.problem = problem ? problem->name : NULL;
    settle(self, dead, turn, &result);
    note_failure(self, turn);
}

/* The turn that it died at, from 1; or 0. */
static size_t open_turn(const crew *self, const seat *dead) {
    const gb_desk *desk = dead->child.shared;
    size_t turn = dead->orders.one_turn ? dead->orders.turn + 1 : desk->turn;
    return turn <= self->loop->progress.total && turn != dead->last_delivered ? turn : 0;
}

static void hold_inquest(crew *self, const seat *dead) {
    int status = dead->child.wait_status;
    bool late = dead->lateness.text[0];
    bool own_doing = dead->reader.damaged || !WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL;
    gb_fate fate = dead->reader.damaged ? (gb_fate){"wrote over gridbatch's memory"}
                   : late               ? dead->lateness
                                        : gb_child_fate(&dead->child);
    size_t turn = open_turn(self, dead);
    const gb_destination *destination = self->loop->options->crew.pipeline->destination;
    if (turn && destination)
        gb_destination_clear_up(destination, case_of(self, turn - 1));
    if (self->failed)
        return;
    if (turn && self->interrupted_ns) {
        blame(self, dead, turn - 1, GB_STATUS_ERROR, fate);
    } else if (turn && !dead->delivered) {
        blame(self, dead, turn - 1, late ? GB_STATUS_TIMEOUT : GB_STATUS_CRASH, fate);
    } else if (turn) {
        add_retry(
            self, &self->beside_others,
            (retry){.turn = turn - 1, .suspect = own_doing ? dead->process : 0, .fate = fate});
    } else if (!dead->delivered && !self->interrupted_ns) {
        self->failed = !gb_fail(self->error, GB_ERROR_SYSTEM,
                                "the plug-in %s before its first case", fate.text);
    } else if (own_doing && !dead->orders.one_turn) {
        distrust(self, dead->process, fate);
    }
}

static uint64_t nanoseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

static void vacate(crew *self, seat *place) {
    gb_desk *desk = place->child.shared;
    const struct rusage *usage = &place->child.usage;
    uint64_t peak = (uint64_t)usage->ru_maxrss * 1024;
    self->loop->run->crew_cpu_ns += nanoseconds(usage->ru_utime) + nanoseconds(usage->ru_stime);
    size_t turn = open_turn(self, place);
    if (desk->refused > place->orders.share && turn) {
        place->retry.turn = turn - 1;
        place->retry.need = 2 * GB_MIN(desk->refused, UINT64_MAX / 4);
        add_retry(self, &self->beside_others, place->retry);
    } else if (!gb_child_finished(&place->child) || place->reader.damaged) {
        hold_inquest(self, place);
    } else if (desk->set_is_damaged) {
        self->failed = !gb_fail(self->error, GB_ERROR_SYSTEM, "%.*s", GB_MESSAGE_MAX - 1,
                                desk->damage.message);
    }
    uint64_t most_memory = GB_MAX(place->most_memory, peak - GB_MIN(peak, desk->inherited));
    __atomic_sub_fetch(&self->board->memory_used, GB_MAX(desk->share, place->orders.share),
                       __ATOMIC_RELAXED);
    /* One that was killed may have left the sum wrong. */
    if (--self->present == 0)
        self->board->memory_used = 0;
    self->one_is_alone = false;
    gb_child_free(&place->child);
    *place = (seat){.most_memory = most_memory};
}

/* ---- Time ---- */

static uint64_t cpu_time(const gb_child *child) {
    clockid_t clock;
    struct timespec time = {0};
    if (clock_getcpuclockid(child->pid, &clock) == 0)
        clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Counts from the tick that first sees a pass, so that the member needs no system call. */
static void hold_to_limit(const crew *self, seat *place, uint64_t tick_ns) {
    const gb_limits limits = {.time_ns = self->loop->options->crew.time_limit_ns};
    const gb_desk *desk = place->child.shared;
    uint64_t cpu_ns = cpu_time(&place->child);
    uint64_t since_ns = __atomic_load_n(&desk->since_ns, __ATOMIC_RELAXED);
    if (!since_ns || since_ns != place->since_ns) {
        place->since_ns = since_ns;
        place->cpu_before_ns = cpu_time(&place->child);
        place->wall_ns = 0;
    } else if (cpu_ns > place->cpu_before_ns + limits.time_ns) {
        snprintf(place->lateness.text, sizeof place->lateness.text,
                 "used more than %g s of CPU time", (double)limits.time_ns / 1e9);
    } else if ((place->wall_ns += tick_ns) > gb_wall_limit_ns(&limits)) {
        snprintf(place->lateness.text, sizeof place->lateness.text,
                 "was still running after %g s of wall time",
                 (double)gb_wall_limit_ns(&limits) / 1e9);
    }
}

static void watch(crew *self, seat *place, uint64_t tick_ns) {
    if (!gb_child_has_ended(&place->child)) {
        if (self->interrupted_ns && gb_now_ns() - self->interrupted_ns > GRACE_NS)
            place->lateness = (gb_fate){"had not returned when the run was interrupted"};
        else if (self->loop->options->crew.time_limit_ns)
            hold_to_limit(self, place, tick_ns);
        if (place->lateness.text[0] || place->reader.damaged || self->failed)
            gb_child_kill(&place->child);
    }
    collect_mail(self, place);
    if (!place->child.pid)
        vacate(self, place);
}

/* ---- Filling the seats ---- */

/* Turns get lighter, so the first bounds what a member is expected to need. */
static uint64_t share_for(const crew *self, const retry *first) {
    return GB_MAX(first->need, gb_loop_need(self->loop, first->turn));
}

static bool has_memory_for(const crew *self, const retry *first) {
    uint64_t used = __atomic_load_n(&self->board->memory_used, __ATOMIC_RELAXED);
    return !self->present || used + share_for(self, first) <= self->loop->budget.total;
}

static bool start(crew *self, seat *place, bool one_turn, bool alone) {
    place->process = ++self->processes;
    place->orders = (gb_member_orders){.loop = self->loop,
                                       .board = self->board,
                                       .seat = (unsigned)(place - self->seats),
                                       .has_company = self->seat_count > 1 && !alone,
                                       .one_turn = one_turn,
                                       .turn = place->retry.turn,
                                       .share = share_for(self, &place->retry)};
    __atomic_add_fetch(&self->board->memory_used, place->orders.share, __ATOMIC_RELAXED);
    gb_error error;
    if (gb_child_start(&place->child, sizeof(gb_desk), gb_member_work, &place->orders, &error)) {
        self->present++;
        self->one_is_alone = alone;
        return true;
    }
    __atomic_sub_fetch(&self->board->memory_used, place->orders.share, __ATOMIC_RELAXED);
    if (self->present) {
        self->loop->run->machine.threads = self->usable = self->present;
    } else {
        self->failed = true;
        *self->error = error;
    }
    return false;
}

/* A damaged mailbox or board loses turns, though nobody was seen to die at them. */
static void sweep_up(crew *self) {
    self->swept = true;
    for (size_t turn = 0; turn < self->loop->progress.total; turn++)
        if (!self->settled_by[turn])
            add_retry(self, &self->beside_others, (retry){.turn = turn});
}

/* The retries that come next; NULL for the queue, or if there are none. */
static retries *next_retries(crew *self, bool queue_is_open) {
    bool idle = !self->present && !queue_is_open && !any_waits(&self->beside_others);
    if (idle && !self->swept && !self->stopped)
        sweep_up(self);
    return any_waits(&self->beside_others)                     ? &self->beside_others
           : idle && !self->stopped && any_waits(&self->alone) ? &self->alone
                                                               : NULL;
}

/* False if no further seat can be filled for now. */
static bool fill(crew *self, seat *place) {
    size_t turn = __atomic_load_n(&self->board->next, __ATOMIC_RELAXED);
    bool queue_is_open = !self->stopped && !self->swept && turn < self->loop->progress.total;
    retries *list = next_retries(self, queue_is_open);
    if (!list && !queue_is_open)
        return false;
    place->retry =
        list ? ((const retry *)(void *)list->items.data)[list->begun] : (retry){.turn = turn};
    if (!has_memory_for(self, &place->retry)) {
        gb_cancel_raise(&self->board->crowded);
        return false;
    }
    if (!start(self, place, list != NULL, list == &self->alone))
        return false;
    if (list)
        list->begun++;
    return true;
}

static void give_orders(crew *self) {
    gb_board *board = self->board;
    if (!self->interrupted_ns && gb_cancelled(self->loop->options->cancel))
        self->interrupted_ns = gb_now_ns();
    bool ends = self->interrupted_ns || self->failed;
    (ends ? gb_cancel_raise : gb_cancel_lower)(&board->cancel);
    (ends || self->stopped ? gb_cancel_raise : gb_cancel_lower)(&board->stop);
    gb_cancel_lower(&board->crowded);
    for (seat *place = self->seats; place < self->seats + self->seat_count; place++)
        if (ends || self->failed || self->one_is_alone || self->present == self->usable ||
            (!place->child.shared && !fill(self, place)))
            break;
}

static void oversee(crew *self) {
    uint64_t limit_ns = self->loop->options->crew.time_limit_ns, mark = gb_now_ns();
    uint64_t tick_ns = limit_ns ? GB_MAX(GB_MIN(limit_ns / 8, TICK_NS), SHORTEST_TICK_NS) : TICK_NS;
    for (give_orders(self); self->present; give_orders(self)) {
        gb_children_wait(tick_ns);
        uint64_t passed_ns = gb_lap_ns(&mark);
        for (seat *place = self->seats; place < self->seats + self->seat_count; place++)
            if (place->child.shared)
                watch(self, place, GB_MIN(passed_ns, LONGEST_TICK_NS));
    }
    uint64_t memory = 0;
    for (unsigned i = 0; i < self->seat_count; i++)
        memory += self->seats[i].most_memory;
    gb_run *run = self->loop->run;
    run->crew_memory_bytes = GB_MAX(run->crew_memory_bytes, memory);
}

/* If members inherited the records, filling them would copy each of their pages. */
static void advise_on_records(const gb_run *run, int advice) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = run->record_count * sizeof *run->records;
    size_t skipped = -(uintptr_t)run->records % page;
    if (size >= skipped + page)
        madvise((char *)run->records + skipped, (size - skipped) / page * page, advice);
}

static bool run_crew(gb_loop *loop, unsigned wanted, gb_error *error) {
    crew self = {.loop = loop, .seat_count = wanted, .usable = wanted, .error = error};
    bool ready =
        (self.seats = gb_allocate(wanted + 1, sizeof *self.seats, error)) &&
        (self.settled_by = gb_allocate(loop->progress.total + 1, sizeof *self.settled_by, error)) &&
        (self.board = gb_share_memory(sizeof *self.board, error));
    /* Members inherit this. Where there are several, the other CPUs are taken. */
    int team = omp_get_max_threads();
    omp_set_num_threads(wanted > 1 ? 1 : team);
    advise_on_records(loop->run, MADV_DONTFORK);
    if (ready)
        oversee(&self);
    advise_on_records(loop->run, MADV_DOFORK);
    omp_set_num_threads(team);
    gb_unshare_memory(self.board, sizeof *self.board);
    gb_buffer_free(&self.beside_others.items);
    gb_buffer_free(&self.alone.items);
    free(self.settled_by);
    free(self.seats);
    return ready && !self.failed;
}

gb_crew gb_crew_of_processes(const gb_pipeline *pipeline, uint64_t time_limit_ns) {
    return (gb_crew){.run = run_crew, .time_limit_ns = time_limit_ns, .pipeline = pipeline};
}
