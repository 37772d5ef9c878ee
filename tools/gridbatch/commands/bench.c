/* `bench`: whole runs in this process, each followed by its floor, under each setting in turn. */
#include "report/study/bench.h"
#include "base/cpu.h"
#include "base/directory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "commands/commands.h"
#include "commands/floor_job.h"
#include "kernels/kernels.h"
#include "plugin.h"
#include "result/outcome.h"
#include "session.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/views.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_ROUNDS = 5,
    LONGEST_WORD = 32
};

/* Takes the next word of a list with commas. The list is NULL after its last. */
static void take_word(const char **list, char word[LONGEST_WORD]) {
    size_t size = strcspn(*list, ",");
    snprintf(word, LONGEST_WORD, "%.*s", (int)GB_MIN(size, LONGEST_WORD), *list);
    *list = (*list)[size] ? *list + size + 1 : NULL;
}

static bool choose_threads(const char *list, bool *chosen, gb_error *error) {
    unsigned cpus = gb_default_threads();
    for (unsigned threads = 1; !list && threads < 2 * cpus; threads *= 2)
        chosen[GB_MIN(threads, cpus)] = true;
    for (char word[LONGEST_WORD]; list;) {
        uint64_t threads;
        take_word(&list, word);
        if (!gb_parse_number(word, &threads) || threads < 1 || threads > GB_MAX_THREADS)
            return gb_fail(error, GB_ERROR_USAGE,
                           "--jobs takes numbers from 1 to %d between commas, not '%s'",
                           GB_MAX_THREADS, word);
        chosen[threads] = true;
    }
    return true;
}

/* Sets a bit for each, by its index. */
static bool choose_kernels(const char *list, unsigned *chosen, gb_error *error) {
    const gb_kernels *kernels = list ? NULL : gb_kernels_choose(error);
    if (!list && !kernels)
        return false;
    list = list ? list : kernels->name;
    for (char word[LONGEST_WORD]; list;) {
        take_word(&list, word);
        size_t index = 0;
        while ((kernels = gb_kernels_at(index)) && strcmp(kernels->name, word) != 0)
            index++;
        if (!kernels)
            return gb_fail(error, GB_ERROR_USAGE,
                           "--kernel: this CPU has no kernel '%s'; 'gridbatch info' lists its own",
                           word);
        *chosen |= 1U << index;
    }
    return true;
}

/* Gives the bench its configurations and rounds, in its run's arena. */
static bool plan_bench(const cli_arguments *arguments, gb_bench *bench, gb_error *error) {
    bool has_threads[GB_MAX_THREADS + 1] = {false};
    unsigned kernels = 0;
    if (!choose_threads(arguments->job_list, has_threads, error) ||
        !choose_kernels(arguments->kernel_list, &kernels, error))
        return false;
    gb_arena *arena = &bench->study.run.arena;
    bench->rounds = arguments->rounds ? arguments->rounds : DEFAULT_ROUNDS;
    bench->cpus = gb_usable_cpus();
    gb_buffer list = {0};
    for (size_t index = 0; kernels >> index; index++)
        for (unsigned threads = 1; kernels >> index & 1 && threads <= GB_MAX_THREADS; threads++) {
            if (!has_threads[threads])
                continue;
            gb_configuration added = {
                .threads = threads,
                .kernel = gb_kernels_at(index)->name,
                .rounds =
                    gb_arena_allocate(arena, bench->rounds * GB_READING_COUNT * sizeof(double))};
            list.failed |= !added.rounds;
            gb_buffer_append(&list, &added, sizeof added);
        }
    bench->count = list.size / sizeof(gb_configuration);
    bench->configurations = (gb_configuration *)(void *)gb_arena_take(arena, &list);
    return bench->configurations || gb_fail_memory(error);
}

typedef struct bencher {
    const cli_arguments *arguments;
    gb_bench bench;
    gb_problem problem;
    gb_packages packages; /* only to find their cases */
    gb_reports reports;
    gb_driver scout; /* holds the set that the reports must not replace */
    char *scratch, *outputs;
    uint64_t made; /* a bit for each slash in the scratch directory's path: we made the folder
                      before it */
} bencher;

/* Hidden, so that it is no part of a set around it. */
static bool make_scratch(bencher *self, gb_error *error) {
    const char *parent = self->arguments->output ? self->arguments->output : ".";
    char *path = gb_sprintf("%s/.gridbatch-bench-XXXXXX", parent);
    if (!(self->scratch = path))
        return gb_fail_memory(error);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        self->made = self->made << 1 | (mkdir(path, 0777) == 0);
        *slash = '/';
    }
    return (mkdtemp(path) ||
            gb_fail_errno(error, errno, "%s: cannot work here (-o picks the place)", parent)) &&
           ((self->outputs = gb_sprintf("%s/out", path)) || gb_fail_memory(error));
}

static void remove_scratch(bencher *self) {
    if (self->outputs)
        gb_remove_tree(self->scratch);
    for (char *slash; self->made && (slash = strrchr(self->scratch, '/')); self->made >>= 1) {
        *slash = '\0';
        if (self->made & 1)
            rmdir(self->scratch);
    }
    free(self->scratch);
    free(self->outputs);
}

static bool open_driver(bencher *self, gb_driver *driver, unsigned threads, const char *outputs,
                        gb_error *error) {
    const cli_arguments *arguments = self->arguments;
    *driver = cli_driver_of(arguments);
    driver->command = "run";
    driver->cases.output_directory = driver->outputs.directory = outputs;
    driver->loop.threads = threads;
    driver->pipeline.problem = self->problem;
    if (!arguments->no_package)
        driver->cases.screen = gb_packages_screen(&self->packages);
    return (!arguments->shard || gb_shard_parse(arguments->shard, &driver->cases.shard, error)) &&
           gb_driver_begin(driver, error) && gb_driver_find_cases(driver, error);
}

/* Each run starts with no memory of the one before, and with a peak of its own. */
static void forget_memory(void) {
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "we");
    if (file) {
        fputs("5", file);
        fclose(file);
    }
}

static bool passed(bencher *self, gb_driver *driver) {
    gb_run *run = &driver->run, *outcome = &self->bench.study.run;
    gb_driver_finish(driver);
    gb_driver_release(driver);
    gb_remove_tree(self->outputs);
    if (gb_cancelled(cli_interrupts()))
        return false;
    if (run->outcome.passed)
        return true;
    cli_print_run(run, self->arguments);
    gb_run_add_reason(outcome, GB_REASON_FINDING, "%s", run->outcome.headline);
    for (size_t i = 0; i < run->record_count && gb_run_reason_count(outcome) < GB_BRIEF_ROWS; i++)
        if (gb_status_failed(run->records[i].status))
            gb_run_add_reason(outcome, GB_REASON_FINDING, "%s",
                              gb_record_message(&run->records[i]));
    return false;
}

/* False only for trouble. A failing case becomes a reason of the study's. */
static bool measure(bencher *self, gb_configuration *setting, size_t round, gb_error *error) {
    gb_driver run = {0}, floor = {0};
    forget_memory();
    bool fine = (setenv("GRIDBATCH_KERNEL", setting->kernel, 1) == 0 || gb_fail_memory(error)) &&
                open_driver(self, &run, setting->threads, self->outputs, error);
    cli_choose_crew(self->arguments, &run);
    fine = fine && gb_driver_solve(&run, error);
    if (fine && passed(self, &run)) {
        fine = open_driver(self, &floor, setting->threads, NULL, error);
        cli_floor_plan plan = {floor.set, self->outputs, &run.run, self->arguments->verify};
        fine = fine && gb_driver_run_job(&floor, cli_floor_job(&plan), error);
        if (fine && passed(self, &floor))
            gb_bench_note(&self->bench, setting, round, run.set, &run.run, &floor.run);
    }
    gb_driver_close(&floor);
    gb_driver_close(&run);
    return fine;
}

/* The first turn warms up, and the next overwrites its readings. The order reverses each time, so
 * that a drifting machine favours no setting. */
static bool take_turns(bencher *self, gb_error *error) {
    gb_bench *bench = &self->bench;
    gb_run *outcome = &bench->study.run;
    for (size_t turn = 0; turn <= bench->rounds; turn++) {
        for (size_t i = 0; i < bench->count; i++) {
            gb_configuration *setting = &bench->configurations[turn % 2 ? bench->count - 1 - i : i];
            bool measured = measure(self, setting, turn ? turn - 1 : 0, error);
            if (gb_cancelled(cli_interrupts()))
                gb_run_add_reason(outcome, GB_REASON_INTERRUPTED, "the run was interrupted");
            if (!measured || gb_run_reason_count(outcome))
                return gb_run_reason_count(outcome);
        }
        bench->finished = turn;
    }
    return true;
}

static bool prepare(bencher *self, gb_error *error) {
    const cli_arguments *arguments = self->arguments;
    const gb_gate before = {.read = arguments->plugins};
    gb_run *outcome = &self->bench.study.run;
    cli_catch_interrupts();
    if (!cli_add_reports(arguments, NULL, &self->bench.study, &self->reports, error) ||
        !gb_reports_set_aside(&self->reports, &before, error) ||
        !gb_run_begin(outcome, "bench", 0, error) ||
        !gb_run_name_sets(outcome, arguments->operands, error) ||
        !plan_bench(arguments, &self->bench, error) ||
        !cli_choose_problem(arguments, &self->problem, error) ||
        !open_driver(self, &self->scout, 1, NULL, error))
        return false;
    if (!self->scout.set->count)
        return gb_fail(error, GB_ERROR_USAGE, "no cases found: this share is empty");
    outcome->label = arguments->label;
    self->scout.gate.read = before.read;
    return gb_reports_check(&self->reports, &self->scout.gate, error) && make_scratch(self, error);
}

int cli_bench(const cli_arguments *arguments) {
    bencher self = {.arguments = arguments};
    gb_study *study = &self.bench.study;
    study->bench = &self.bench;
    gb_error error;
    bool done = prepare(&self, &error) && take_turns(&self, &error);
    remove_scratch(&self);
    if (done) {
        gb_bench_conclude(&self.bench);
        cli_view view = cli_view_of(arguments);
        cli_print_finding(&view, study);
        cli_print_document(&view, &study->document);
    }
    int status = done ? cli_conclude(arguments, &self.reports, &self.scout.gate, &study->run)
                      : cli_trouble(&error);
    gb_driver_close(&self.scout);
    gb_packages_free(&self.packages);
    gb_study_free(study);
    gb_buffer_free(&self.reports.files);
    return status;
}
