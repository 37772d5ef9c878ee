/* What a package makes of a finished run. */
#include "package/parts.h"

#include "base/text.h"
#include "judge/languages.h"
#include "judge/program.h"
#include "result/outcome.h"

#include <fnmatch.h>
#include <string.h>

bool gb_package_matches(const char *pattern, const char *name) {
    return strcmp(pattern, name) == 0 ||
           fnmatch(pattern, name, FNM_EXTMATCH | FNM_PATHNAME | FNM_LEADING_DIR) == 0;
}

const gb_promise *gb_next_promise(const gb_package *package, const char *submission, size_t *at) {
    const gb_promise *all = (const gb_promise *)(const void *)package->promises.data;
    while (*at < package->promises.size / sizeof *all)
        if (strcmp(all[(*at)++].submission, submission) == 0)
            return &all[*at - 1];
    return NULL;
}

bool gb_promise_covers(const gb_package *package, const gb_promise *promise,
                       const char *case_name) {
    return !promise->cases ||
           gb_package_matches(promise->cases, case_name + strlen(package->case_top));
}

static const char *group_of(gb_package *package, const char *name) {
    const gb_package_test *tests = (const gb_package_test *)(const void *)package->tests.data;
    for (size_t i = 0; i < package->tests.size / sizeof *tests; i++)
        if (strcmp(tests[i].name + strlen(package->case_top), name) == 0)
            return tests[i].group;
    const char *group = gb_has_prefix(name, "data/") ? name + strlen("data/") : "";
    const char *slash = package->is_polygon ? NULL : strrchr(group, '/');
    return slash ? gb_package_text(package, "%.*s", (int)(slash - group), group) : NULL;
}

void gb_package_name_groups(gb_package *package, const gb_set *set, gb_run *run) {
    for (size_t i = 0; i < run->record_count; i++)
        run->records[i].group =
            i < set->count ? group_of(package, gb_package_case_name(package, set, &set->cases[i]))
                           : run->records[i - set->count].group;
}

typedef struct submission_run {
    gb_run *run;
    const char *path;
    gb_record *first, *end;
} submission_run;

static void hold_to(gb_package *package, const gb_promise *promise, const submission_run *of) {
    unsigned seen = 0;
    bool is_complete = true;
    for (gb_record *record = of->first; record < of->end; record++) {
        if (!gb_promise_covers(package, promise, record->name))
            continue;
        unsigned status = 1U << record->status;
        is_complete &= (status & (GB_ANY_VERDICT | (promise->permitted & GB_CE))) != 0;
        record->promised &= (status & promise->permitted) != 0;
        if (status & GB_ANY_VERDICT & ~promise->permitted & ~seen)
            gb_run_add_reason(of->run, GB_REASON_FINDING,
                              "%s gets %s%s%s, on %s, which its promise does not allow", of->path,
                              gb_status_name(record->status), record->group ? " in group " : "",
                              record->group ? record->group : "", record->name);
        seen |= status;
    }
    if (!seen && promise->cases)
        gb_run_add_reason(of->run, GB_REASON_FINDING,
                          "%s promises something of group %s, which matches no case", of->path,
                          promise->group);
    /* A case without a verdict might have been the one, and fails the run by itself. */
    if (seen && is_complete && promise->required && !(seen & promise->required) &&
        !(promise->may_pass && seen == GB_AC))
        gb_run_add_reason(of->run, GB_REASON_FINDING,
                          "%s promises %s on some case%s%s, and gets none", of->path,
                          gb_statuses_text(promise->required).text,
                          promise->group ? " in group " : "", promise->group ? promise->group : "");
}

static void hold_submission(gb_package *package, const submission_run *of) {
    size_t at = 0;
    const gb_promise *promise = gb_next_promise(package, of->path, &at);
    if (!promise)
        gb_run_add_reason(of->run, GB_REASON_FINDING,
                          "%s promises no verdict: move it to a folder that the format knows, or "
                          "give it one in submissions.yaml or by @EXPECTED_RESULTS@",
                          of->path);
    for (gb_record *record = of->first; record < of->end; record++)
        record->promised = promise && 1U << record->status & (GB_REJECTED | GB_CE);
    for (; promise; promise = gb_next_promise(package, of->path, &at))
        hold_to(package, promise, of);
}

void gb_package_hold_to_promises(gb_package *package, gb_run *run) {
    run->checks.promises = true;
    for (size_t i = 0; i < run->solution_count; i++) {
        size_t cases = run->record_count / run->solution_count;
        hold_submission(package, &(submission_run){.run = run,
                                                   .path = run->solutions[i].path,
                                                   .first = run->records + i * cases,
                                                   .end = run->records + (i + 1) * cases});
    }
}

void gb_package_explain_timeouts(const gb_package *package, const gb_programs *solutions,
                                 gb_run *run) {
    for (gb_record *record = run->records; record < run->records + run->record_count; record++)
        if (package->lacks_pypy && record->status == GB_STATUS_TIMEOUT && !record->promised &&
            solutions->items[record->solution].language == gb_language_of(".py"))
            gb_record_note(record, "judges run Python with PyPy, which is much faster; gridbatch "
                                   "does too once pypy3 is on the PATH (apt install pypy3)");
}
