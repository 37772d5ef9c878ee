/* The ways of checking an answer that need no checker program. */
#include "batch/pipeline.h"

#include "base/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Has the problem judge a file: `wrong` with a diff, or `error` if it is unreadable. */
static bool judge(gb_step *at, const gb_file *file, gb_role role) {
    uint64_t mark = gb_now_ns();
    gb_worker *worker = at->worker;
    gb_record *record = at->record;
    gb_error error;
    gb_verdict verdict = {0};
    bool judged = gb_source_open_file(worker->sources, file, GB_SOURCE_TEXT, &error) &&
                  gb_worker_judge(worker, role, &verdict, &error);
    gb_source_close(worker->sources);
    record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    at->fits = judged && verdict.fits;
    if (!judged)
        return gb_record_fail(record, &error, file->label);
    if (!verdict.right) {
        gb_error_locate(&verdict.reason, file->label);
        gb_record_set(record, GB_STATUS_WRONG, "%s", verdict.reason.message);
        free(record->diff);
        record->diff = verdict.diff;
    }
    return verdict.right;
}

static bool judge_output(gb_step *at, const gb_file *output) {
    return judge(at, output, GB_ROLE_OUTPUT);
}

static bool judge_expected(gb_step *at) {
    return judge(at, &at->item->expected, GB_ROLE_EXPECTED);
}

/* The problem's answer as a file, in the worker's text. */
static bool spell_answer(gb_step *at, gb_file *answer) {
    gb_worker *worker = at->worker;
    gb_error error;
    *answer = (gb_file){.label = "answer", .memory = &worker->text};
    return gb_worker_spell(worker, gb_answer_content(worker->instance), &worker->text, &error) ||
           gb_record_fail(at->record, &error, NULL);
}

/* Judges NAME.out and NAME.out.gz, whichever are there; or the one that was `reused`. */
static bool check_stored_outputs(gb_step *at, const char *directory,
                                 const gb_destination_options *reused) {
    bool found = false, right = true;
    for (int gzip = 0; gzip <= 1 && right; gzip++) {
        if (reused && reused->gzip != gzip)
            continue;
        char *path = gb_output_path(directory, at->item->name, gzip);
        const gb_file output = {
            .path = path, .label = path, .never_gzip = !gzip && at->pipeline->answering->any_bytes};
        gb_error error;
        struct stat status;
        if (!path) {
            right =
                gb_fail_memory(&error) || gb_record_fail(at->record, &error, at->item->input.label);
        } else if (stat(path, &status) == 0) {
            found = true;
            at->record->output_bytes = (uint64_t)status.st_size;
            right = at->pipeline->checking->judge_output(at, &output);
        } else if (errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG) {
            gb_error_set_errno(&error, errno, "cannot open");
            right = gb_record_fail(at->record, &error, path);
        }
        free(path);
    }
    if (right && !found)
        gb_record_set(at->record, GB_STATUS_MISSING, "%s/%s.out: no such output", directory,
                      at->item->name);
    return right && found;
}

static bool is_from_last_run(gb_step *at, const char *directory) {
    char mark[PATH_MAX];
    if (!gb_marks_have(at->pipeline->marks, at->item->name, mark))
        return true;
    gb_record_set(at->record, GB_STATUS_MISSING,
                  "%s/%s.out: the last run failed on this case, so this output is older; run it "
                  "again, or delete %s",
                  directory, at->item->name, mark);
    return false;
}

bool gb_step_check_output(gb_step *at) {
    const gb_pipeline *pipeline = at->pipeline;
    if (at->record->reused) {
        const gb_destination_options *options = gb_destination_options_of(pipeline->destination);
        return check_stored_outputs(at, options->directory, options);
    }
    if (!pipeline->outputs)
        return pipeline->checking->judge_output(at, at->output);
    return is_from_last_run(at, pipeline->outputs) &&
           check_stored_outputs(at, pipeline->outputs, NULL) &&
           (!at->item->expected.path || pipeline->checking->judge_output(at, at->output));
}

bool gb_step_needs_expected(gb_step *at) {
    if (at->item->expected.path)
        return true;
    gb_record_set(at->record, GB_STATUS_MISSING, "%s: no expected file", at->item->input.label);
    if (at->item->own_output)
        gb_record_note(at->record,
                       "%s is gridbatch's own output; --update writes expected files, and deleting "
                       "the .gridbatch-* files in its output directory makes it one",
                       at->item->own_output);
    return false;
}

bool gb_step_passed_own_check(gb_step *at, bool passed) {
    if (at->record->status == GB_STATUS_WRONG)
        gb_record_set(at->record, GB_STATUS_WRONG,
                      "not updated, for the new answer fails its own check");
    return passed;
}

/* ---- The problem's own answer ---- */

static bool solve_if_reused(gb_step *at) {
    return !at->record->reused || gb_step_solve(at, GB_PHASE_SOLVE);
}

static bool check_own_answer(gb_step *at) {
    const char *outputs = at->pipeline->outputs;
    const gb_checking *checking = at->pipeline->checking;
    if (outputs)
        return is_from_last_run(at, outputs) && check_stored_outputs(at, outputs, NULL) &&
               (!at->item->expected.path || checking->judge_expected(at));
    return gb_step_needs_expected(at) && checking->judge_expected(at);
}

/* A plug-in's checker that rejects an answer would reject the file that it becomes. */
static bool vet_own_answer(gb_step *at) {
    gb_file answer;
    return !at->pipeline->problem.identify ||
           gb_step_passed_own_check(at, spell_answer(at, &answer) && judge_output(at, &answer));
}

const gb_checking gb_problem_checks = {.name = "problem",
                                       .prepare = solve_if_reused,
                                       .check = check_own_answer,
                                       .judge_output = judge_output,
                                       .vet_answer = vet_own_answer,
                                       .judge_expected = judge_expected};

/* ---- Another's answer, as text ---- */

static bool compare(gb_step *at, const gb_file *expected, const gb_file *output) {
    uint64_t mark = gb_now_ns();
    const gb_pipeline *pipeline = at->pipeline;
    gb_source *sources = at->worker->sources;
    gb_text_difference difference = {0};
    gb_error error;
    bool same = output == at->output && pipeline->answering->answer_is &&
                pipeline->answering->answer_is(at, expected);
    if (!same &&
        !gb_compare_texts(sources, expected, output, &pipeline->comparison, &difference, &error)) {
        gb_record_fail(at->record, &error, NULL);
        /* Bytes that only start like UTF-16. */
        if (difference.actual_unreadable && error.kind == GB_ERROR_CONTENT)
            at->record->status = GB_STATUS_WRONG;
    } else if (difference.found) {
        gb_explain_difference(sources, expected, output, &pipeline->comparison, &difference,
                              &error);
        gb_error_locate(&error, output->label);
        gb_record_set(at->record, GB_STATUS_WRONG, "%s", error.message);
    }
    at->record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    return at->record->status == GB_STATUS_OK;
}

static bool problem_decides(const gb_step *at) {
    const gb_comparison *how = &at->pipeline->comparison;
    return at->worker->instance->many_answers ? !how->asked_for : how->mode == GB_COMPARE_LINES;
}

/* If the output differs, the input is a case of one of our problems and the expected file is right
 * for it, then that problem's checker may accept the output, or else its grid shows where the
 * output is wrong. */
static bool compare_and_consult(gb_step *at, const gb_file *output) {
    if (compare(at, &at->item->expected, output) || at->record->status != GB_STATUS_WRONG)
        return at->record->status == GB_STATUS_OK;
    uint64_t mark = gb_now_ns();
    gb_record opinion = {.name = at->record->name};
    gb_step aside = *at;
    aside.record = &opinion;
    bool is_ours = gb_step_read(&aside) && problem_decides(at) &&
                   gb_step_solve(&aside, GB_PHASE_CHECK) && judge_expected(&aside);
    if (is_ours ? !judge_output(&aside, output) || at->worker->instance->many_answers
                : opinion.status == GB_STATUS_ERROR || opinion.status == GB_STATUS_SKIPPED)
        gb_record_take_verdict(at->record, &opinion);
    gb_record_reset(&opinion);
    at->record->phase_ns[GB_PHASE_CHECK] += gb_lap_ns(&mark);
    return at->record->status == GB_STATUS_OK;
}

static bool compare_expected(gb_step *at) {
    return compare_and_consult(at, at->output);
}

const gb_checking gb_text_checks = {.prepare = gb_step_needs_expected,
                                    .check = gb_step_check_output,
                                    .judge_output = compare_and_consult,
                                    .judge_expected = compare_expected};

/* ---- Another's answer to a case that the problem has solved ---- */

/* A comparison has rejected a text. Unless it let numbers differ, a plug-in can show the place. */
static bool add_picture(gb_step *at, const gb_file *file, gb_role role) {
    bool tolerant = gb_tolerance_of(&at->pipeline->comparison) >= 0;
    if (at->record->status != GB_STATUS_WRONG || tolerant || !at->pipeline->problem.identify ||
        at->worker->instance->many_answers)
        return false;
    gb_record opinion = {0};
    gb_step aside = *at;
    aside.record = &opinion;
    judge(&aside, file, role);
    at->record->diff = opinion.diff;
    free(opinion.message);
    return false;
}

static bool compare_own_answer(gb_step *at) {
    const gb_file *expected = &at->item->expected;
    gb_file answer;
    if (problem_decides(at))
        return judge_expected(at);
    return spell_answer(at, &answer) &&
           (compare(at, expected, &answer) || add_picture(at, expected, GB_ROLE_EXPECTED));
}

/* A plug-in's answer may be one of many that the comparison or a checker program accepts. */
static bool agrees_with_expected(gb_step *at) {
    if (!at->pipeline->problem.identify)
        return judge_expected(at);
    return at->pipeline->checking != &gb_reference_checks || compare_own_answer(at);
}

bool gb_step_prepare_reference(gb_step *at) {
    if (gb_step_solve(at, GB_PHASE_CHECK) &&
        (at->pipeline->update || !at->item->expected.path || agrees_with_expected(at)))
        return true;
    if (at->record->status == GB_STATUS_WRONG)
        gb_record_set(at->record, GB_STATUS_ERROR, "the expected file is wrong");
    return false;
}

static bool judge_by_reference(gb_step *at, const gb_file *output) {
    gb_file expected = at->item->expected;
    if (problem_decides(at))
        return judge_output(at, output);
    return ((expected.path && !at->pipeline->update) || spell_answer(at, &expected)) &&
           (compare(at, &expected, output) || add_picture(at, output, GB_ROLE_OUTPUT));
}

/* Where we know the answer, a wrong one never becomes the expected file. */
static bool vet_by_reference(gb_step *at) {
    return gb_step_prepare_reference(at) && judge_by_reference(at, at->output);
}

const gb_checking gb_reference_checks = {.prepare = gb_step_prepare_reference,
                                         .check = gb_step_check_output,
                                         .judge_output = judge_by_reference,
                                         .vet_answer = vet_by_reference,
                                         .judge_expected = compare_expected};

const gb_checking gb_compared_checks = {.prepare = solve_if_reused,
                                        .check = check_own_answer,
                                        .judge_output = judge_by_reference,
                                        .vet_answer = vet_own_answer,
                                        .judge_expected = compare_own_answer};
