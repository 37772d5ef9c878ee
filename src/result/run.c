#include "result/run.h"

#include "base/clock.h"
#include "base/cpu.h"
#include "io/gzip.h"
#include "kernels/kernels.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool gb_run_begin(gb_run *run, const char *command, unsigned threads, gb_error *error) {
    *run = (gb_run){.version = GB_VERSION,
                    .command = command,
                    .checks.stated = true,
                    .began_ns = gb_now_ns(),
                    .cpu_ns = gb_process_cpu_ns()};
    time_t now = time(NULL);
    struct tm calendar;
    strftime(run->started, sizeof run->started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &calendar));

    const gb_kernels *kernels = gb_kernels_choose(error);
    if (!kernels)
        return false;
    char cpu[128], host[256] = "";
    gethostname(host, sizeof host - 1);
    gb_cpu_name(cpu, sizeof cpu);
    run->machine = (gb_machine){.cpu = gb_arena_copy(&run->arena, cpu, strlen(cpu)),
                                .kernel = kernels->name,
                                .gzip = gb_gzip_library(),
                                .threads = threads ? threads : gb_default_threads(),
                                .host = gb_arena_copy(&run->arena, host, strlen(host))};
    return (run->machine.cpu && run->machine.host) || gb_fail_memory(error);
}

bool gb_run_name_sets(gb_run *run, gb_strings paths, gb_error *error) {
    const char **copies = gb_arena_allocate(&run->arena, (paths.count + 1) * sizeof *copies);
    for (size_t i = 0; i < paths.count; i++)
        if (!copies ||
            !(copies[i] = gb_arena_copy(&run->arena, paths.items[i], strlen(paths.items[i]))))
            return gb_fail_memory(error);
    run->sets = (gb_strings){copies, paths.count};
    return true;
}

bool gb_run_add_cases(gb_run *run, const gb_set *set, size_t copies, gb_error *error) {
    run->records = calloc(set->count * copies + 1, sizeof *run->records);
    if (!run->records)
        return gb_fail_memory(error);
    for (size_t copy = 0; copy < copies; copy++)
        for (size_t i = 0; i < set->count; i++)
            run->records[run->record_count++] = (gb_record){.name = set->cases[i].name,
                                                            .solution = (uint32_t)copy,
                                                            .status = GB_STATUS_SKIPPED};
    run->set_identity = set->identity;
    run->left_out = set->left_out.count;
    return true;
}

bool gb_record_admit(gb_record *record, const gb_case *item) {
    if (item->fault)
        gb_record_set(record, item->absent ? GB_STATUS_MISSING : GB_STATUS_ERROR, "%s",
                      item->fault);
    else if (!item->input.path)
        gb_record_set(record, GB_STATUS_MISSING, "%s: this expected file has no input",
                      item->expected.label);
    return !item->fault && item->input.path;
}

bool gb_run_reuses(const gb_run *run) {
    for (size_t i = 0; i < run->record_count; i++)
        if (run->records[i].reused)
            return true;
    return false;
}

void gb_run_end(gb_run *run) {
    run->wall_ns = gb_now_ns() - run->began_ns;
    run->cpu_ns = gb_process_cpu_ns() - run->cpu_ns + run->crew_cpu_ns;
    run->peak_memory_bytes = gb_process_peak_memory_bytes() + run->crew_memory_bytes;
}

void gb_run_free(gb_run *run) {
    for (size_t i = 0; i < run->record_count; i++)
        gb_record_reset(&run->records[i]);
    free(run->records);
    gb_arena_free(&run->arena);
    *run = (gb_run){0};
}
