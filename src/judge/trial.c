#include "judge/trial.h"

#include "base/clock.h"
#include "batch/case_steps.h"
#include "judge/contents.h"
#include "judge/ending.h"

#include <stdlib.h>

void *gb_open_trial(void *context, const gb_cancel *cancel, gb_error *error) {
    (void)context;
    gb_trial *trial = calloc(1, sizeof *trial);
    if (!trial) {
        (void)gb_fail_memory(error);
        return NULL;
    }
    trial->second_source.cancel = cancel;
    if ((trial->workspace = gb_workspace_new(cancel, error)) &&
        (trial->runner = gb_runner_new(cancel, error)))
        return trial;
    gb_close_trial(trial);
    return NULL;
}

void gb_close_trial(void *worker) {
    gb_trial *trial = worker;
    gb_runner_free(trial->runner);
    if (trial->workspace)
        gb_workspace_free(trial->workspace);
    gb_source_free(&trial->second_source);
    gb_buffer_free(&trial->text);
    free(trial);
}

bool gb_trial_feed(gb_trial *trial, const gb_file *input, const gb_problem *problem,
                   gb_record *record) {
    gb_workspace *workspace = trial->workspace;
    if (problem && !gb_step_read(workspace, input, problem, record))
        return false;
    uint64_t mark = gb_now_ns();
    const gb_file_copy bytes = {&workspace->source, input, GB_SOURCE_BYTES};
    gb_error error;
    bool fed =
        gb_runner_feed(trial->runner, &workspace->sink,
                       problem ? gb_workspace_input(workspace) : gb_file_content(&bytes), &error);
    record->phase_ns[GB_PHASE_READ] += gb_lap_ns(&mark);
    if (!fed)
        return gb_record_fail_input(record, &error, NULL);
    if (!problem) {
        record->input_bytes = workspace->source.stored_bytes;
        record->input_id = workspace->sink.digest;
    }
    return true;
}

bool gb_trial_run(gb_trial *trial, const gb_program *program, const gb_limits *limits,
                  gb_record *record) {
    gb_ending ending;
    gb_error error;
    if (!gb_runner_run(trial->runner, &program->words, limits, GB_IN_EMPTY_DIRECTORY, &ending,
                       &error))
        return gb_record_fail(record, &error, NULL);
    record->phase_ns[GB_PHASE_SOLVE] = ending.wall_ns;
    record->cpu_ns = ending.cpu_ns;
    record->peak_memory_bytes = ending.peak_memory_bytes;
    record->output_bytes = ending.output_bytes;
    gb_phrase cause;
    gb_status status = gb_ending_status(&ending, limits, &cause);
    if (status != GB_STATUS_OK)
        gb_record_set(record, status, "%s", cause.text);
    return status == GB_STATUS_OK;
}
