#include "batch/driver.h"

#include "base/digest.h"

#include "report/report.h"
#include "result/outcome.h"

#include <stdlib.h>
#include <string.h>

static void share_settings(gb_driver *driver) {
    gb_pipeline *pipeline = &driver->pipeline;
    pipeline->answering = &gb_problem_answers;
    pipeline->checking = &gb_problem_checks;
    pipeline->update = driver->outputs.update;
    pipeline->force = driver->outputs.force;
    driver->reports.sync = driver->outputs.sync;
    driver->cases.cancel = driver->loop.cancel;
    driver->cases.writes_output_directory = driver->outputs.directory && !pipeline->update;
    driver->cases.uses_output_directory =
        driver->cases.writes_output_directory || pipeline->outputs;
    driver->cases.with_lost_inputs = pipeline->verify;
    driver->outputs.shard = driver->cases.shard;
}

bool gb_driver_begin(gb_driver *driver, gb_error *error) {
    share_settings(driver);
    bool opened = !driver->outputs.directory ||
                  (driver->pipeline.destination = gb_destination_open(
                       &driver->outputs, &driver->reports, gb_json_report(&driver->run), error));
    /* A directory that is in use is refused with nothing touched. */
    if (!opened && error->kind == GB_ERROR_USAGE)
        return false;
    if (!gb_reports_set_aside(&driver->reports, &driver->gate, error) || !opened)
        return false;
    if (!gb_run_begin(&driver->run, driver->command, driver->loop.threads, error) ||
        !gb_run_name_sets(&driver->run, driver->cases.paths, error))
        return false;
    driver->run.label = driver->label;
    driver->run.shard = driver->cases.shard;
    driver->run.repeat = driver->loop.repeat;
    driver->loop.threads = driver->cases.threads = driver->run.machine.threads;
    return true;
}

/* What the shards of a run hold their answers against, as far as that is in files. */
static bool identify_files(gb_driver *driver, gb_error *error) {
    const gb_set *set = driver->set;
    const char *outputs = driver->pipeline.outputs;
    for (const gb_case *item = set->cases; item < set->cases + set->selected_count; item++) {
        driver->files_id += gb_set_sample(set, item, &item->expected, item->expected_bytes);
        char mark[PATH_MAX];
        if (outputs && gb_marks_have(&driver->marks, item->name, mark))
            driver->files_id += gb_digest(item->name, strlen(item->name), 0);
        for (int gzip = 0; outputs && gzip <= 1; gzip++) {
            char *path = gb_output_path(outputs, item->name, gzip);
            struct stat status;
            if (!path)
                return gb_fail_memory(error);
            if (stat(path, &status) == 0)
                driver->files_id +=
                    gb_set_sample(set, item, &(gb_file){.path = path}, ~(uint64_t)status.st_size);
            free(path);
        }
    }
    return true;
}

bool gb_driver_find_cases(gb_driver *driver, gb_error *error) {
    gb_pipeline *pipeline = &driver->pipeline;
    driver->run.checks = gb_pipeline_checks(pipeline);
    pipeline->marks = &driver->marks;
    if (pipeline->outputs)
        gb_marks_find(&driver->marks, pipeline->outputs);
    driver->cases.probe = (gb_probe){pipeline->problem.type->look, pipeline->problem.definition,
                                     pipeline->problem.looks_loosely};
    driver->gate.set = pipeline->set = driver->set = gb_set_open(&driver->cases, error);
    if (!driver->set || !gb_reports_check(&driver->reports, &driver->gate, error))
        return false;
    return !driver->cases.shard.count || !pipeline->verify || identify_files(driver, error);
}

bool gb_driver_enter(gb_driver *driver, uint64_t program_id, gb_error *error) {
    gb_destination *destination = driver->pipeline.destination;
    return !destination || gb_destination_enter(destination, &driver->gate, program_id, error);
}

bool gb_driver_run_job(gb_driver *driver, gb_job job, gb_error *error) {
    return gb_run_add_cases(&driver->run, driver->set, 1, error) &&
           gb_loop_run(&job, &driver->loop, &driver->run, error);
}

bool gb_driver_enter_to_solve(gb_driver *driver, gb_error *error) {
    gb_pipeline *pipeline = &driver->pipeline;
    const gb_problem *problem = &pipeline->problem;
    uint64_t code =
        problem->identify && pipeline->destination ? problem->identify(problem->definition) : 0;
    /* The second is the last version in which a built-in problem's answers changed. */
    const char *program = code ? "gridbatch " GB_VERSION : "gridbatch 0.2.0";
    return gb_driver_enter(driver, gb_digest(program, strlen(program) + 1, code), error);
}

bool gb_driver_solve(gb_driver *driver, gb_error *error) {
    return gb_driver_enter_to_solve(driver, error) &&
           gb_driver_run_job(driver, gb_pipeline_job(&driver->pipeline), error);
}

void gb_driver_finish(gb_driver *driver) {
    gb_destination *destination = driver->pipeline.destination;
    gb_error error;
    bool marked = true;
    for (size_t i = 0; destination && marked && i < driver->run.record_count; i++)
        marked = gb_destination_mark(destination, &driver->set->cases[i % driver->set->count],
                                     &driver->run.records[i], &error);
    if (!marked)
        gb_run_add_reason(&driver->run, GB_REASON_TROUBLE, "%s", error.message);
    driver->run.checks.files = driver->files_id;
    gb_run_end(&driver->run);
    gb_reports_write(&driver->reports, &driver->gate, &driver->run, false);
}

void gb_driver_release(gb_driver *driver) {
    gb_destination_close(driver->pipeline.destination);
    driver->pipeline.destination = NULL;
}

void gb_driver_close(gb_driver *driver) {
    gb_driver_release(driver);
    gb_buffer_free(&driver->reports.files);
    gb_buffer_free(&driver->gate.uses);
    gb_run_free(&driver->run);
    gb_set_close(driver->set);

    *driver = (gb_driver){0};
}
