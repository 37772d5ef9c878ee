#include "commands/validate_job.h"
#include "judge/protocol.h"
#include "problem/builtin/table.h"
#include "session.h"
#include "terminal/print.h"

#include <string.h>

enum {
    PLACES_PER_RULE = 20,
    PLACES_PER_RULE_IF_VERBOSE = 100000
};

static bool validate_cases(cli_session *session, void *context, gb_error *error) {
    gb_validate_plan *plan = context;
    plan->set = session->driver.set;
    return gb_driver_run_job(&session->driver, gb_validate_job(plan), error) &&
           gb_note_duplicates(&session->driver.run, error);
}

static int validate_standard_input(const cli_arguments *arguments, gb_validate_plan *plan) {
    static const char *const for_sets[] = {"only",   "exclude", "archives", "shard",
                                           "repeat", "report",  NULL};
    for (const char *const *option = for_sets; *option; option++)
        if (cli_given(arguments, *option)) {
            cli_warn("--%s needs a SET", *option);
            return CLI_EXIT_TROUBLE;
        }
    gb_error error;
    gb_job job = gb_validate_job(plan);
    void *worker = job.open_worker(plan, NULL, &error);
    if (!worker)
        return cli_trouble(&error);
    gb_record record = {.status = GB_STATUS_OK};
    job.run(plan, worker, 0, &record);
    job.close_worker(worker);
    cli_print_diagnostics(gb_record_message(&record), "");
    gb_status status = record.status;
    gb_record_reset(&record);
    if (status == GB_STATUS_OK)
        return CLI_EXIT_FINE;
    return status == GB_STATUS_INVALID ? CLI_EXIT_FAILED : CLI_EXIT_TROUBLE;
}

int cli_validate(const cli_arguments *arguments) {
    gb_error error;
    gb_validate_plan plan = {.most_per_rule =
                                 arguments->verbose ? PLACES_PER_RULE_IF_VERBOSE : PLACES_PER_RULE};
    const gb_protocol *protocol = gb_protocol_find(arguments->protocol, &error);
    if (!protocol || (arguments->problem && !(plan.problem = gb_builtin_find(
                                                  arguments->problem, &plan.statement, &error))))
        return cli_trouble(&error);
    gb_strings sets = arguments->operands;
    bool has_sets = sets.count > 1 || (sets.count == 1 && strcmp(sets.items[0], "-") != 0);
    int status = has_sets ? cli_run_session(arguments, validate_cases, &plan)
                          : validate_standard_input(arguments, &plan);
    if (status == CLI_EXIT_TROUBLE || (has_sets && !arguments->protocol))
        return status;
    return status == CLI_EXIT_FINE ? protocol->valid_status : protocol->invalid_status;
}
