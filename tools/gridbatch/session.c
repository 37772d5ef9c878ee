#include "session.h"

#include "base/numbers.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/summary.h"

static const char *output_directory(const cli_arguments *arguments) {
    if (arguments->outputs)
        return arguments->outputs;
    return arguments->output ? arguments->output : "gridbatch-out";
}

static bool open_destination(cli_session *session, gb_shard shard, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    gb_destination_options options = {.directory = output_directory(arguments),
                                      .update = arguments->update,
                                      .gzip = arguments->gzip,
                                      .resume = arguments->resume,
                                      .force = arguments->force,
                                      .sync = arguments->sync,
                                      .shard = shard,
                                      .by_program = arguments->solutions.count};
    return arguments->command != CLI_RUN ||
           (session->destination = gb_destination_open(&options, error));
}

static bool set_reports_aside(cli_session *session, gb_shard shard, gb_error *error) {
    bool opened = open_destination(session, shard, error);
    if (!opened && error->kind == GB_ERROR_USAGE)
        return false;
    return cli_reports_set_aside(&session->reports, (gb_strings){0}, error) && opened;
}

static void note_checks(const cli_session *session, gb_checks *checks) {
    const cli_arguments *arguments = session->arguments;
    checks->answers =
        arguments->verify || arguments->command == CLI_VERIFY || arguments->command == CLI_JUDGE;
    checks->outputs = arguments->outputs;
    checks->comparison = checks->answers ? "problem" : NULL;
    checks->problem = arguments->problem;
}

static bool protect(cli_session *session, const char *program, gb_error *error) {
    if (!gb_buffer_append(&session->programs, &program, sizeof program))
        return gb_fail_memory(error);
    session->gate.read = (gb_strings){(const char *const *)(void *)session->programs.data,
                                      session->programs.size / sizeof program};
    return true;
}

static bool protect_named_programs(cli_session *session, gb_error *error) {
    const cli_arguments *arguments = session->arguments;
    const gb_strings lists[] = {arguments->solutions, arguments->program, {&arguments->checker, 1}};
    for (size_t list = 0; list < GB_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            if (!protect(session, lists[list].items[i], error))
                return false;
    return true;
}

bool cli_session_open(cli_session *session, const cli_arguments *arguments, bool with_lost_inputs,
                      gb_error *error) {
    *session = (cli_session){.arguments = arguments};
    const gb_cancel *cancel = cli_catch_interrupts();
    gb_run *run = &session->run;
    gb_shard shard = {0};
    if ((arguments->shard && !gb_shard_parse(arguments->shard, &shard, error)) ||
        (arguments->problem &&
         !(session->problem = gb_problem_find(arguments->problem, &session->statement, error))) ||
        !cli_reports_open(&session->reports, arguments, error) ||
        !set_reports_aside(session, shard, error) || !protect_named_programs(session, error) ||
        !gb_run_begin(run, cli_commands[arguments->command].name, (unsigned)arguments->jobs, error))
        return false;
    note_checks(session, &run->checks);
    run->shard = shard;
    run->repeat = (uint32_t)arguments->repeat;
    session->loop = (gb_loop_options){.threads = run->machine.threads,
                                      .repeat = run->repeat,
                                      .fail_fast = arguments->fail_fast,
                                      .cancel = cancel,
                                      .progress_context = &session->progress};
    session->set =
        gb_set_open(&(gb_set_options){.paths = arguments->operands,
                                      .only = arguments->only,
                                      .exclude = arguments->exclude,
                                      .output_directory = output_directory(arguments),
                                      .uses_output_directory =
                                          arguments->outputs ||
                                          (arguments->command == CLI_RUN && !arguments->update),
                                      .with_lost_inputs = with_lost_inputs,
                                      .shard = run->shard,
                                      .cancel = session->loop.cancel},
                    error);
    session->gate.set = session->set;
    if (!session->set || !cli_reports_check(&session->reports, &session->gate, error))
        return false;
    for (size_t i = 0; arguments->verbose && i < session->set->left_out.count; i++)
        cli_warn("left out: %s", session->set->left_out.items[i]);
    cli_progress_begin(&session->progress, arguments->quiet);
    if (session->progress.enabled)
        session->loop.on_progress = cli_progress_update;
    return true;
}

bool cli_session_enter_destination(cli_session *session, uint64_t program_id, gb_error *error) {
    if (gb_destination_enter(session->destination, &session->gate, program_id, error))
        return true;
    if (gb_destination_is_refused(session->destination))
        cli_reports_put_back(&session->reports);
    return false;
}

int cli_session_run(cli_session *session, gb_job job) {
    gb_error error;
    if (!gb_run_add_cases(&session->run, session->set, 1, &error) ||
        !gb_loop_run(&job, &session->loop, &session->run, &error))
        return cli_trouble(&error);
    return cli_session_finish(session, true);
}

int cli_session_finish(cli_session *session, bool print) {
    cli_progress_end(&session->progress);
    gb_run_end(&session->run);
    return cli_reports_finish(&session->reports, &session->run, &session->gate,
                              session->destination, print);
}

void cli_session_close(cli_session *session) {
    cli_progress_end(&session->progress);
    gb_destination_close(session->destination);
    cli_reports_close(&session->reports);
    gb_gate_free(&session->gate);
    gb_buffer_free(&session->programs);
    gb_run_free(&session->run);
    gb_set_close(session->set);
}
