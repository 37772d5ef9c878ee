#include "judge/stress/stress.h"

#include "base/numbers.h"
#include "io/contents.h"
#include "judge/words.h"
#include "problem/builtin/table.h"

#include <inttypes.h>
#include <stdlib.h>

static bool feed(gb_worker *worker, gb_content input, gb_record *record) {
    gb_error error;
    return gb_runner_feed(worker->runner, &worker->sink, input, &error) ||
           gb_record_fail(record, &error, NULL);
}

static bool capture(gb_worker *worker, const gb_program *program, gb_content input,
                    gb_buffer *output, gb_record *record) {
    gb_error error;
    return feed(worker, input, record) &&
           gb_run_program(worker->runner, program, &gb_checker_limits, record) &&
           ((gb_source_open_file(worker->sources, gb_runner_output(worker->runner),
                                 GB_SOURCE_STORED, &error) &&
             gb_read_rest(worker->sources, output, &error)) ||
            gb_record_fail(record, &error, NULL));
}

static void begin(gb_trial *trial, const char *culprit) {
    gb_record_reset(&trial->record);
    trial->record.name = "input";
    trial->record.status = GB_STATUS_OK;
    trial->culprit = culprit;
}

bool gb_trial_generate(const gb_stress_plan *plan, gb_worker *worker, gb_trial *trial) {
    gb_program seeded = *plan->generator;
    seeded.words = (gb_buffer){0};
    gb_buffer_append(&seeded.words, plan->generator->words.data, plan->generator->words.size);
    gb_format_word(&seeded.words, "%" PRIu64, trial->seed);
    begin(trial, "the generator");
    bool made = capture(worker, &seeded, gb_no_content(), &trial->input, &trial->record);
    gb_buffer_free(&seeded.words);
    return made;
}

bool gb_trial_take_case(gb_worker *worker, gb_trial *trial) {
    gb_error error;
    begin(trial, "making an input");
    return gb_worker_spell(worker, gb_input_content(worker->instance), &trial->input, &error) ||
           gb_record_fail(&trial->record, &error, NULL);
}

/* Kattis's validators accept with 42. */
static bool validate(const gb_stress_plan *plan, gb_worker *worker, gb_trial *trial) {
    gb_ending ending;
    gb_error error;
    if (!feed(worker, gb_buffer_content(&trial->input), &trial->record))
        return false;
    if (!gb_runner_run(worker->runner, &plan->validator->words, gb_program_grants(plan->validator),
                       &gb_checker_limits, GB_IN_EMPTY_DIRECTORY, &ending, &error))
        return gb_record_fail(&trial->record, &error, NULL);
    int status = gb_ending_exit_status(&ending);
    gb_phrase cause;
    gb_ending_status(&ending, &gb_checker_limits, &cause);
    if (status != 0 && status != 42)
        gb_record_set(&trial->record, GB_STATUS_INVALID, "the validator refuses its input: %s",
                      cause.text);
    return status == 0 || status == 42;
}

bool gb_trial_solve(gb_worker *worker, const gb_trial *trial, gb_error *error) {
    return gb_source_open_memory(worker->sources, trial->input.data, trial->input.size,
                                 gb_input_mode(worker->instance), error) &&
           gb_worker_read_and_solve(worker, error);
}

static bool solve(const gb_stress_plan *plan, gb_worker *worker, gb_trial *trial) {
    gb_error error;
    return (gb_trial_solve(worker, trial, &error) &&
            (!plan->statement ||
             gb_statement_allows(plan->statement, &gb_planes_of(worker->instance)->grid) ||
             gb_fail(&error, GB_ERROR_CONTENT, "it breaks the statement's limits or promises")) &&
            gb_worker_spell(worker, gb_answer_content(worker->instance), &trial->answer, &error)) ||
           gb_record_fail_input(&trial->record, &error, "input");
}

/* Replaces the window of a diff by the whole case, where that fits and hides no excess. */
static void picture_case(const gb_plane_case *planes, gb_record *record) {
    const gb_plane *cells = &planes->grid.cells;
    const gb_format *format = planes->grid.format;
    gb_diff *window = record->diff, *whole;
    if (GB_MAX(cells->rows, cells->cols) > GB_DIFF_MAX_SIDE ||
        (window && (window->top + window->height > cells->rows + 1 ||
                    window->left + window->width > cells->cols + 1)) ||
        !(whole = gb_diff_new(cells->rows, cells->cols)))
        return;
    whole->top = whole->left = 1;
    whole->row = window ? window->row : 0;
    whole->col = window ? window->col : 0;
    whole->count = window ? window->count : 0;
    whole->by_checker = !window || window->by_checker;
    for (uint32_t i = 0; i < cells->rows * cells->cols; i++) {
        uint32_t row = i / cells->cols, col = i % cells->cols;
        whole->input[i] = format->cells[gb_plane_get(cells, row, col)];
        whole->expected[i] = format->answer_cells[gb_answer_code(&planes->answer, row, col)];
        whole->actual[i] = '?';
        if (window)
            whole->actual[i] = format->answer_cells[gb_answer_code(&planes->candidate, row, col)];
    }
    free(window);
    record->diff = whole;
}

static gb_trial_shape shape_of(const gb_grid *grid) {
    return (gb_trial_shape){grid->cells.rows,
                            grid->cells.cols,
                            true,
                            grid->format->parameter_name,
                            grid->parameter,
                            gb_plane_count(&grid->cells)};
}

void gb_trial_run(const gb_stress_plan *plan, gb_worker *worker, gb_trial *trial) {
    /* A validator that is broken looks like one that refuses by a failed assertion. */
    begin(trial, "the generator or the validator");
    if (plan->validator && !validate(plan, worker, trial))
        return;
    begin(trial, "the generator");
    if (!plan->solution.inputs_are_bytes && !solve(plan, worker, trial))
        return;
    if (plan->builtin)
        trial->shape = shape_of(&gb_planes_of(worker->instance)->grid);
    begin(trial, "the reference");
    if (plan->reference && !capture(worker, plan->reference, gb_buffer_content(&trial->input),
                                    &trial->answer, &trial->record))
        return;
    begin(trial, NULL);
    const gb_case item = {
        .name = "input",
        .input = {.path = "input", .label = "input", .never_gzip = true, .memory = &trial->input},
        .expected = {.path = plan->reference ? "answer" : NULL,
                     .label = "answer",
                     .never_gzip = true,
                     .memory = &trial->answer}};
    gb_pipeline pipeline = gb_program_pipeline(&plan->solution, plan->pipeline);
    gb_pipeline_run(&pipeline, worker, &item, &trial->record);
    if (trial->record.status == GB_STATUS_ERROR)
        trial->culprit = "judging";
    else if (plan->builtin && gb_status_failed(trial->record.status))
        picture_case(gb_planes_of(worker->instance), &trial->record);
}

void gb_trial_free(gb_trial *trial) {
    gb_buffer_free(&trial->input);
    gb_buffer_free(&trial->answer);
    gb_record_reset(&trial->record);
    *trial = (gb_trial){0};
}
