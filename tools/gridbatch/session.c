#include "session.h"

#include "plugin.h"
#include "problem/builtin/table.h"
#include "report/report.h"
#include "result/outcome.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/views.h"

#include <string.h>

static bool makes_study(const cli_arguments *arguments) {
    return arguments->command == CLI_BENCH || arguments->command == CLI_COMPARE;
}

bool cli_add_reports(const cli_arguments *arguments, const gb_run *run, const gb_study *study,
                     gb_reports *reports, gb_error *error) {
    for (size_t i = 0; i < arguments->reports.count; i++) {
        const char *name = arguments->reports.items[i], *path = gb_report_path(name);
        gb_report_format format;
        if (!gb_report_format_of(name, &format, error))
            return false;
        gb_content content = study ? gb_study_report(study, format) : gb_run_report(run, format);
        if (!content.write)
            return gb_fail(error, GB_ERROR_USAGE,
                           "%s: a report's name must end in .json, .csv, .html or .md", path);
        if (!gb_reports_add(reports, path, content, error))
            return false;
    }
    return true;
}

static bool protect_programs(cli_session *session, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_buffer *paths = &session->programs;
    gb_buffer_append(paths, arguments->solutions.items,
                     arguments->solutions.count * sizeof(char *));
    gb_buffer_append(paths, arguments->program.items, arguments->program.count * sizeof(char *));
    gb_buffer_append(paths, &arguments->checker, sizeof(char *));
    gb_buffer_append(paths, arguments->plugins.items, arguments->plugins.count * sizeof(char *));
    session->driver.gate.read =
        (gb_strings){(const char *const *)(void *)paths->data, paths->size / sizeof(char *)};
    return !paths->failed || gb_fail_memory(error);
}

/* A launcher that gives no rank is no slip of the hand, so the earlier reports must go. */
static bool choose_shard(cli_session *session, gb_error *error) {
    const char *text = session->arguments->shard;
    gb_driver *driver = &session->driver;
    if (!text || gb_shard_parse(text, &driver->cases.shard, error))
        return true;
    gb_error ignored;
    driver->cases.shard = (gb_shard){0};
    if (strcmp(text, "auto") == 0)
        gb_driver_begin(driver, &ignored);
    return false;
}

gb_driver cli_driver_of(const cli_arguments *arguments) {
    const char *directory = arguments->output ? arguments->output : "gridbatch-out";
    bool writes = arguments->command == CLI_RUN;
    return (gb_driver){
        .command = cli_commands[arguments->command].name,
        .label = arguments->label,
        .cases = {.paths = arguments->operands,
                  .pairs = arguments->pairs,
                  .only = arguments->only,
                  .exclude = arguments->exclude,
                  .with_archives = arguments->archives,
                  .names_only = arguments->command == CLI_LIST,
                  .output_directory = arguments->outputs ? arguments->outputs : directory},
        .outputs = {.directory = writes ? directory : NULL,
                    .update = arguments->update,
                    .gzip = arguments->gzip,
                    .resume = arguments->resume,
                    .force = arguments->force,
                    .sync = arguments->sync,
                    .by_program = cli_answers_by_program(arguments)},
        .loop = {.threads = (unsigned)arguments->jobs,
                 .repeat = (unsigned)arguments->repeat,
                 .memory_budget = arguments->memory_budget << 20,
                 .fail_fast = arguments->fail_fast,
                 .cancel = cli_catch_interrupts()},
        .pipeline = {.verify = arguments->verify || arguments->command == CLI_VERIFY ||
                               arguments->command == CLI_JUDGE,
                     .outputs = arguments->outputs}};
}

static bool open_session(cli_session *session, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_driver *driver = &session->driver;
    *driver = cli_driver_of(arguments);
    driver->loop.progress_context = &session->progress;
    if ((arguments->problem && !gb_builtin_find(arguments->problem, &session->statement, error)) ||
        !cli_add_reports(arguments, &driver->run, NULL, &driver->reports, error) ||
        !protect_programs(session, error) || !choose_shard(session, error) ||
        !gb_driver_begin(driver, error) ||
        !cli_choose_problem(arguments, &driver->pipeline.problem, error))
        return false;
    if (!arguments->no_package)
        driver->cases.screen = gb_packages_screen(&session->packages);
    /* A variant has a name of its own. */
    if (arguments->problem)
        driver->pipeline.problem.name = arguments->problem;
    if (!gb_driver_find_cases(driver, error) ||
        !cli_identify_plugins(arguments, &driver->run.checks.programs, error))
        return false;
    cli_choose_crew(arguments, driver);
    for (size_t i = 0; arguments->verbose && i < driver->set->left_out.count; i++)
        cli_warn("left out: %s", driver->set->left_out.items[i]);
    cli_progress_begin(&session->progress, arguments->quiet);
    if (session->progress.enabled)
        driver->loop.on_progress = cli_progress_update;
    return true;
}

static void note_interrupt(gb_run *run) {
    if (gb_cancelled(cli_interrupts()))
        gb_run_add_reason(run, GB_REASON_INTERRUPTED, "the run was interrupted");
}

int cli_conclude(const cli_arguments *arguments, gb_reports *reports, const gb_gate *gate,
                 gb_run *run) {
    if (arguments->command != CLI_LIST && !makes_study(arguments))
        cli_print_run(run, arguments);
    gb_error error;
    if (!cli_flush_results(&error))
        gb_run_add_reason(run, GB_REASON_TROUBLE, "%s", error.message);
    note_interrupt(run);
    gb_reports_write(reports, gate, run, true);
    cli_ignore_further_interrupts();
    note_interrupt(run);
    gb_reports_write(reports, gate, run, false);
    int status = run->outcome.passed ? CLI_EXIT_FINE : CLI_EXIT_FAILED;
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next)
        if (reason->kind == GB_REASON_TROUBLE && !reason->stored) {
            cli_warn("%s", reason->message);
            status = CLI_EXIT_TROUBLE;
        }
    return status;
}

int cli_run_session(const cli_arguments *arguments,
                    bool (*work)(cli_session *session, void *context, gb_error *error),
                    void *context) {
    cli_session session = {.arguments = arguments};
    gb_driver *driver = &session.driver;
    gb_error error;
    bool worked = open_session(&session, &error) && work(&session, context, &error);
    cli_progress_end(&session.progress);
    if (worked) {
        note_interrupt(&driver->run);
        gb_driver_finish(driver);
    }
    int status = worked ? cli_conclude(arguments, &driver->reports, &driver->gate, &driver->run)
                        : cli_trouble(&error);
    gb_driver_close(driver);
    gb_packages_free(&session.packages);
    gb_buffer_free(&session.programs);
    return status;
}
