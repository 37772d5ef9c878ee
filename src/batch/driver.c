#include "batch/driver.h"

#include "base/digest.h"
#include "output/other_reports.h"
#include "output/update_check.h"
#include "report/report.h"
#include "result/outcome.h"

#include <stdlib.h>

static bool open_destination(gb_driver *driver, gb_error *error) {
    gb_destination_options *outputs = &driver->outputs;
    outputs->shard = driver->cases.shard;
    gb_name_share(outputs->shard, driver->share);
    return (outputs->update ||
            (((driver->report_path = gb_report_path(outputs->directory, outputs->shard)) ||
              gb_fail_memory(error)) &&
             gb_reports_add(&driver->reports, driver->report_path, driver->share,
                            gb_json_report(&driver->run), error))) &&
           (driver->pipeline.destination = gb_destination_open(outputs, error));
}

bool gb_driver_begin(gb_driver *driver, gb_error *error) {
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
    bool opened = !driver->outputs.directory || open_destination(driver, error);
    if ((!opened && error->kind == GB_ERROR_USAGE) ||
        !gb_reports_set_aside(&driver->reports, &driver->gate, error) ||
        (driver->report_path &&
         !gb_other_reports_hide(driver->outputs.directory, driver->cases.shard,
                                &driver->other_reports, error)) ||
        !opened || !gb_run_begin(&driver->run, driver->command, driver->loop.threads, error) ||
        !gb_run_name_sets(&driver->run, driver->cases.paths, error))
        return false;
    driver->run.label = driver->label;
    driver->run.shard = driver->cases.shard;
    driver->run.repeat = driver->loop.repeat;
    driver->loop.threads = driver->run.machine.threads;
    return true;
}

bool gb_driver_find_cases(gb_driver *driver, gb_error *error) {
    gb_pipeline *pipeline = &driver->pipeline;
    driver->run.checks = gb_pipeline_checks(pipeline);
    driver->cases.probe = (gb_probe){pipeline->problem.type->look, pipeline->problem.definition};
    driver->gate.set = pipeline->set = driver->set = gb_set_open(&driver->cases, error);
    return driver->set && gb_reports_check(&driver->reports, &driver->gate, error);
}

bool gb_driver_enter(gb_driver *driver, uint64_t program_id, gb_error *error) {
    gb_destination *destination = driver->pipeline.destination;
    if (!destination || gb_destination_enter(destination, &driver->gate, program_id, error))
        return true;
    if (error->kind == GB_ERROR_USAGE && !driver->outputs.update) {
        gb_reports_put_back(&driver->reports);
        gb_other_reports_restore(driver->outputs.directory, 0, &driver->other_reports);
    }
    return false;
}

bool gb_driver_run_job(gb_driver *driver, gb_job job, gb_error *error) {
    return gb_run_add_cases(&driver->run, driver->set, 1, error) &&
           gb_loop_run(&job, &driver->loop, &driver->run, error);
}

bool gb_driver_solve(gb_driver *driver, gb_error *error) {
    static const char program[] = "gridbatch " GB_VERSION;
    gb_pipeline *pipeline = &driver->pipeline;
    const gb_problem *problem = &pipeline->problem;
    uint64_t code =
        problem->identify && pipeline->destination ? problem->identify(problem->definition) : 0;
    return gb_driver_enter(driver, gb_digest(program, sizeof program, code), error) &&
           (!pipeline->update || pipeline->force || pipeline->problem.name ||
            gb_check_update_fits(&driver->gate, driver->loop.cancel, error)) &&
           gb_driver_run_job(driver, gb_pipeline_job(pipeline), error);
}

void gb_driver_finish(gb_driver *driver) {
    gb_run_end(&driver->run);
    gb_reports_write(&driver->reports, &driver->gate, &driver->run, false);
}

void gb_driver_release(gb_driver *driver) {
    const gb_run *run = &driver->run;
    if (run->wall_ns && !gb_run_find_reason(run, GB_REASON_TROUBLE) &&
        !gb_run_find_reason(run, GB_REASON_INTERRUPTED))
        gb_other_reports_restore(driver->outputs.directory, run->shard.count,
                                 &driver->other_reports);
    gb_buffer_free(&driver->other_reports);
    gb_destination_close(driver->pipeline.destination);
    driver->pipeline.destination = NULL;
}

void gb_driver_close(gb_driver *driver) {
    gb_driver_release(driver);
    gb_buffer_free(&driver->reports.files);
    gb_buffer_free(&driver->gate.uses);
    gb_run_free(&driver->run);
    gb_set_close(driver->set);
    free(driver->report_path);
    *driver = (gb_driver){0};
}
