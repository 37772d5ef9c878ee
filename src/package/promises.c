/* What a package makes of a finished run. */
#include "package/parts.h"

#include "result/outcome.h"

#include <fnmatch.h>
#include <string.h>

bool gb_package_matches(const char *pattern, const char *name) {
    return strcmp(pattern, name) == 0 ||
           fnmatch(pattern, name, FNM_EXTMATCH | FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

const gb_promise *gb_promise_at(const gb_package *package, size_t index) {
    return index < package->promises.size / sizeof(gb_promise)
               ? (const gb_promise *)(const void *)package->promises.data + index
               : NULL;
}

bool gb_promise_covers(const gb_package *package, const gb_promise *promise,
                       const char *case_name) {
    return !promise->cases ||
           gb_package_matches(promise->cases, case_name + package->case_top_size);
}

const char *gb_package_entry_of(const gb_package *package, const char *submission) {
    const gb_promise *promise;
    for (size_t i = 0; (promise = gb_promise_at(package, i)); i++)
        if (promise->entry && gb_package_matches(promise->submissions, submission))
            return promise->entry;
    return NULL;
}

void gb_package_name_groups(gb_package *package, gb_run *run) {
    const gb_package_test *tests = (const gb_package_test *)(const void *)package->tests.data;
    for (gb_record *record = run->records; record < run->records + run->record_count; record++) {
        const char *name = record->name + package->case_top_size, *slash = strrchr(name, '/');
        if (!package->is_polygon && slash && slash > name + strlen("data"))
            record->group = gb_arena_copy(&run->arena, name + strlen("data/"),
                                          (size_t)(slash - name) - strlen("data/"));
        for (size_t i = 0; i < package->tests.size / sizeof *tests && !record->group; i++)
            if (strcmp(tests[i].name, record->name) == 0)
                record->group = tests[i].group;
    }
}

static void hold_to(const gb_package *package, const gb_promise *promise, gb_run *run,
                    size_t solution) {
    const char *path = run->solutions[solution].path;
    size_t cases = run->record_count / run->solution_count;
    unsigned seen = 0;
    bool matched = false;
    for (gb_record *record = run->records + solution * cases;
         record < run->records + (solution + 1) * cases; record++) {
        if (!gb_promise_covers(package, promise, record->name))
            continue;
        matched = true;
        unsigned status = 1U << record->status & GB_ANY_VERDICT;
        record->promised &= (status & promise->permitted) != 0;
        if (status & ~promise->permitted & ~seen)
            gb_run_add_reason(run, GB_REASON_FINDING,
                              "%s gets %s on %s, which its promise does not allow", path,
                              gb_status_name(record->status), record->name);
        seen |= status;
    }
    if (!matched && promise->cases)
        gb_run_add_reason(run, GB_REASON_FINDING,
                          "%s promises something of %s, which matches no case", path,
                          promise->cases);
    if (seen && promise->required && !(seen & promise->required))
        gb_run_add_reason(run, GB_REASON_FINDING, "%s promises %s on some case, and gets none",
                          path, gb_statuses_text(promise->required).text);
}

void gb_package_hold_to_promises(const gb_package *package, gb_run *run) {
    run->checks.promises = true;
    for (gb_record *record = run->records; record < run->records + run->record_count; record++)
        record->promised = 1U << record->status & GB_REJECTED;
    const gb_promise *promise;
    for (size_t solution = 0; solution < run->solution_count; solution++)
        for (size_t i = 0; (promise = gb_promise_at(package, i)); i++)
            if (gb_package_matches(promise->submissions, run->solutions[solution].path))
                hold_to(package, promise, run, solution);
}
