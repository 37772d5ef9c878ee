#include "terminal/changes_view.h"

#include "base/numbers.h"
#include "terminal/print.h"

#include <math.h>
#include <stdlib.h>

/* Without --verbose. */
enum {
    MOST_HARMLESS_CHANGES = 20,
    MOST_CASE_SPEEDS = 10
};

static const struct {
    const char *style;
    bool fails;
} looks[GB_CHANGE_COUNT] = {
    [GB_UNCHANGED] = {CLI_PLAIN, false},
    [GB_NEWLY_FAILS] = {CLI_BAD, true},
    [GB_GONE] = {CLI_BAD, true},
    [GB_FIXED] = {CLI_GOOD, false},
    [GB_OTHER_VERDICT] = {CLI_NOTABLE, false},
    [GB_ADDED] = {CLI_NOTABLE, false},
};

static void print_name(const cli_view *view, const char *name, const char *solution) {
    cli_print_safely(view->stream, "%s", name);
    if (solution)
        cli_print_safely(view->stream, " (%s)", solution);
}

static void print_change(const cli_view *view, const gb_match *pair) {
    cli_print_styled(view, looks[pair->change].style, "%-14s", gb_change_name(pair->change));
    print_name(view, pair->name, pair->solution);
    fprintf(view->stream, ": %s -> %s%s\n",
            pair->before ? gb_status_name(pair->before->status) : "absent",
            pair->after ? gb_status_name(pair->after->status) : "removed",
            pair->input_changed ? ", on a changed input" : "");
    if (pair->change == GB_NEWLY_FAILS && pair->after && *gb_record_message(pair->after)) {
        cli_print_safely(view->stream, "    %s", gb_record_message(pair->after));
        fputc('\n', view->stream);
    }
}

static void print_changes(const cli_view *view, const gb_changes *changes, gb_change change) {
    size_t count = changes->counts[change];
    size_t most = looks[change].fails || view->verbose ? count : MOST_HARMLESS_CHANGES;
    for (size_t i = 0, shown = 0; i < changes->pair_count && shown < most; i++) {
        if (changes->pairs[i].change == change) {
            print_change(view, &changes->pairs[i]);
            shown++;
        }
    }
    cli_print_hidden(view, count - GB_MIN(count, most), "case");
}

static void print_speed(const cli_view *view, double old_ns, double new_ns, bool real,
                        bool too_slow) {
    const char *word = new_ns > old_ns ? "slower" : "faster";
    const char *style = new_ns > old_ns ? CLI_NOTABLE : CLI_GOOD;
    fprintf(view->stream, "  %8s -> %8s %6.2fx  ", gb_duration((uint64_t)old_ns).text,
            gb_duration((uint64_t)new_ns).text, new_ns / old_ns);
    if (too_slow)
        cli_print_styled(view, CLI_BAD, "%-14s", "too slow");
    else
        cli_print_styled(view, real ? style : CLI_FAINT, "%-14s", real ? word : "within noise");
}

static void print_groups(const cli_view *view, const gb_changes *changes, double fail_slower) {
    bool doubtful = false;
    if (changes->group_count && !view->quiet)
        fputs("Time by problem, on unchanged inputs:\n", view->stream);
    for (size_t i = 0; i < changes->group_count; i++) {
        const gb_speed_group *group = &changes->groups[i];
        bool too_slow = gb_too_slow(group, fail_slower);
        if (view->quiet && !too_slow)
            continue;
        doubtful |= !group->real && gb_over_limit(group, fail_slower);
        print_speed(view, group->old_ns, group->new_ns, gb_group_moved(group), too_slow);
        print_name(view, group->problem ? group->problem : "any problem", group->solution);
        fprintf(view->stream, ", %zu case%s\n", group->cases, gb_plural(group->cases));
    }
    if (doubtful)
        cli_warn("warning: a time over the limit may be noise; larger cases or a higher --repeat "
                 "in both runs would tell");
}

static bool print_case_speeds(const cli_view *view, const gb_history *history, gb_error *error) {
    const gb_changes *changes = &history->changes;
    const gb_match **pairs = gb_pairs_by_move(changes, view->verbose, error);
    if (!pairs)
        return false;
    size_t count = 0;
    while (pairs[count])
        count++;
    size_t shown = view->verbose ? count : GB_MIN(count, MOST_CASE_SPEEDS);
    if (count)
        fprintf(view->stream, "Time by case%s:\n",
                history->count > 2  ? ", for those that moved most"
                : changes->repeated ? ""
                                    : " (timed once: --repeat gives surer figures)");
    for (size_t i = 0; i < shown; i++) {
        print_speed(view, (double)pairs[i]->old_ns, (double)pairs[i]->new_ns,
                    pairs[i]->beyond_noise_ns != 0, false);
        print_name(view, pairs[i]->name, pairs[i]->solution);
        fputc('\n', view->stream);
    }
    cli_print_hidden(view, count - shown, "case");
    free(pairs);
    return true;
}

static void print_counts(const cli_view *view, const gb_changes *changes) {
    fprintf(view->stream, "Verdicts: %zu unchanged", changes->counts[GB_UNCHANGED]);
    for (gb_change change = GB_UNCHANGED + 1; change < GB_CHANGE_COUNT; change++) {
        if (!changes->counts[change])
            continue;
        fputs(", ", view->stream);
        cli_print_styled(view, looks[change].style, "%zu %s", changes->counts[change],
                         gb_change_name(change));
    }
    if (changes->renamed)
        fprintf(view->stream, "; %zu renamed", changes->renamed);
    if (changes->changed_inputs)
        fprintf(view->stream, "; %zu changed input%s not timed", changes->changed_inputs,
                gb_plural(changes->changed_inputs));
    fputc('\n', view->stream);
}

bool cli_print_changes(const cli_view *view, const gb_history *history, gb_error *error) {
    const gb_changes *changes = &history->changes;
    double fail_slower = history->fail_slower;
    for (gb_change change = GB_UNCHANGED + 1; change < GB_CHANGE_COUNT; change++)
        if (looks[change].fails || !view->quiet)
            print_changes(view, changes, change);
    if (gb_history_shows_groups(history))
        print_groups(view, changes, fail_slower);
    if (fail_slower >= 0 && !changes->group_count)
        cli_warn("warning: no case is ok on the same input in both runs, so no time was compared");
    if (view->quiet)
        return true;
    if (history->cases_comparable && !print_case_speeds(view, history, error))
        return false;
    print_counts(view, changes);
    return true;
}
