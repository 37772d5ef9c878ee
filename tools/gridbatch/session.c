#include "session.h"

#include "io/output_file.h"
#include "report/report.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/summary.h"

static const char *output_directory(const cli_arguments *arguments) {
    if (arguments->outputs)
        return arguments->outputs;
    return arguments->output ? arguments->output : "gridbatch-out";
}

bool cli_check_report_formats(const cli_arguments *arguments, gb_error *error) {
    const gb_strings *reports = &arguments->reports;
    gb_content content;
    for (size_t i = 0; i < reports->count; i++)
        if (!gb_report_for_path(reports->items[i], NULL, &content, error))
            return false;
    return true;
}

static bool check_report_paths(const cli_session *session, gb_error *error) {
    const gb_strings *reports = &session->arguments->reports;
    for (size_t i = 0; i < reports->count; i++)
        if (gb_set_holds_file(session->set, reports->items[i]))
            return gb_fail(error, GB_ERROR_USAGE, "%s is a file of the set; no report replaces it",
                           reports->items[i]);
    return true;
}

bool cli_session_open(cli_session *session, const cli_arguments *arguments, bool with_lost_inputs,
                      gb_error *error) {
    *session = (cli_session){.arguments = arguments};
    gb_run *run = &session->run;
    if (!gb_run_begin(run, cli_commands[arguments->command].name, (unsigned)arguments->jobs,
                      error) ||
        (arguments->shard && !gb_shard_parse(arguments->shard, &run->shard, error)) ||
        (arguments->problem &&
         !(session->problem = gb_problem_find(arguments->problem, &session->statement, error))) ||
        !cli_check_report_formats(arguments, error))
        return false;
    run->repeat = (uint32_t)arguments->repeat;
    session->loop = (gb_loop_options){.threads = run->machine.threads,
                                      .repeat = run->repeat,
                                      .fail_fast = arguments->fail_fast,
                                      .cancel = cli_catch_interrupts(),
                                      .progress_context = &session->progress};
    session->set = gb_set_open(&(gb_set_options){.paths = arguments->operands,
                                                 .only = arguments->only,
                                                 .exclude = arguments->exclude,
                                                 .output_directory = output_directory(arguments),
                                                 .with_lost_inputs = with_lost_inputs,
                                                 .shard = run->shard,
                                                 .cancel = session->loop.cancel},
                               error);
    if (!session->set || !check_report_paths(session, error))
        return false;
    for (size_t i = 0; arguments->verbose && i < session->set->left_out.count; i++)
        cli_warn("left out: %s", session->set->left_out.items[i]);
    cli_progress_begin(&session->progress, arguments->quiet);
    if (session->progress.enabled)
        session->loop.on_progress = cli_progress_update;
    return true;
}

bool cli_session_open_destination(cli_session *session, uint64_t program_id, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_destination_options options = {.directory = output_directory(arguments),
                                      .update = arguments->update,
                                      .gzip = arguments->gzip,
                                      .resume = arguments->resume,
                                      .force = arguments->force,
                                      .sync = arguments->sync,
                                      .shard = session->run.shard,
                                      .program_id = program_id};
    session->destination = gb_destination_open(&options, session->set, error);
    return session->destination != NULL;
}

int cli_session_run(cli_session *session, gb_job job) {
    gb_error error;
    if (!gb_run_add_cases(&session->run, session->set, 1, &error) ||
        !gb_loop_run(&job, &session->loop, &session->run, &error))
        return cli_trouble(&error);
    return cli_session_finish(session, true);
}

bool cli_write_reports(const gb_run *run, const cli_arguments *arguments) {
    bool fine = true;
    for (size_t i = 0; i < arguments->reports.count; i++) {
        const char *path = arguments->reports.items[i];
        gb_content content;
        gb_error error;
        if (!gb_report_for_path(path, run, &content, &error) ||
            !gb_write_named_file(path, arguments->sync, content, &error)) {
            cli_trouble(&error);
            fine = false;
        }
    }
    return fine;
}

int cli_session_finish(cli_session *session, bool print) {
    gb_run *run = &session->run;
    cli_progress_end(&session->progress);
    gb_run_end(run);
    int status = CLI_EXIT_FINE;
    for (size_t i = 0; i < run->record_count; i++)
        if (run->records[i].status != GB_STATUS_OK)
            status = CLI_EXIT_FAILED;
    /* Files first: printing may block on a full pipe. */
    gb_error error;
    if (session->destination &&
        !gb_destination_write_report(session->destination, gb_json_report(run), &error))
        status = cli_trouble(&error);
    if (!cli_write_reports(run, session->arguments))
        status = CLI_EXIT_TROUBLE;
    if (print)
        cli_print_run(run, session->arguments);
    return status;
}

void cli_session_close(cli_session *session) {
    cli_progress_end(&session->progress);
    gb_destination_close(session->destination);
    gb_run_free(&session->run);
    gb_set_close(session->set);
}
