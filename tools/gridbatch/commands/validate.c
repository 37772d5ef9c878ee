#include "base/clock.h"
#include "base/numbers.h"
#include "batch/loop.h"
#include "commands/commands.h"
#include "io/contents.h"
#include "judge/protocol.h"
#include "problem/builtin/builtin.h"
#include "problem/builtin/table.h"
#include "problem/builtin/violations.h"
#include "problem/worker.h"
#include "session.h"
#include "terminal/print.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PLACES_PER_RULE = 20,
    PLACES_PER_RULE_IF_VERBOSE = 100000
};

typedef struct validate_plan {
    const gb_set *set;             /* NULL: one case, on standard input */
    const gb_builtin *problem;     /* NULL: told from each file, and held to its first statement */
    const gb_statement *statement; /* with `problem` */
    size_t most_per_rule;          /* how many places of one violation a message lists */
} validate_plan;

typedef struct validator {
    gb_worker *worker;
    gb_buffer text, message;
    gb_violations violations;
} validator;

static void close_validator(void *worker) {
    validator *self = worker;
    gb_worker_free(self->worker);
    gb_buffer_free(&self->text);
    gb_buffer_free(&self->message);
    gb_violations_free(&self->violations);
    free(self);
}

static void *open_validator(void *context, const gb_cancel *cancel, gb_error *error) {
    const validate_plan *plan = context;
    const gb_problem problem = gb_builtin_problem(plan->problem);
    validator *self = gb_allocate(1, sizeof *self, error);
    if (self && (self->worker = gb_worker_new(&problem, cancel, error))) {
        self->violations.most_per_rule = plan->most_per_rule;
        return self;
    }
    free(self);
    return NULL;
}

/* Room for the largest case of any statement even with a blank after each cell. */
static size_t most_bytes_to_read(void) {
    size_t side = 0;
    for (size_t i = 0; i < gb_builtin_count; i++)
        for (const gb_statement *statement = gb_builtins[i]->statements; statement->name;
             statement++)
            side = GB_MAX(side, statement->max_side);
    return 2 * (side + 8) * (side + 8);
}

/* The bytes are gone over twice, and standard input cannot be read twice. */
static bool load(validator *self, const gb_file *file, gb_case_text *text, gb_record *record,
                 gb_error *error) {
    gb_source *source = self->worker->sources;
    gb_buffer_clear(&self->text);
    bool fine = file->path ? gb_source_open_file(source, file, GB_SOURCE_BYTES, error)
                           : gb_source_open_fd(source, STDIN_FILENO, GB_SOURCE_BYTES, error);
    fine = fine && gb_read_up_to(source, most_bytes_to_read(), &self->text, error) &&
           gb_source_fill(source, 1, error);
    *text = (gb_case_text){self->text.size ? self->text.data : "", self->text.size,
                           gb_source_available(source) > 0};
    record->input_bytes = source->stored_bytes;
    gb_source_close(source);
    return fine;
}

/* The tolerant reader ends a refusal with "; " and a guess at what was meant, where it has one. */
static void pass_on_hint(const gb_error *refusal, gb_violations *violations) {
    const char *hint = strstr(refusal->message, "; ");
    if (hint)
        gb_violations_add(violations, "hint", refusal->line, refusal->column, "hint: %s", hint + 2);
}

/* The tolerant reader tells the problem and the header, and gives a case one id in any spelling. */
static bool inspect(const validate_plan *plan, validator *self, gb_case_text text,
                    gb_record *record, gb_error *error) {
    gb_plane_case *planes = gb_planes_of(self->worker->instance);
    gb_grid *grid = &planes->grid;
    if (!gb_source_open_memory(self->worker->sources, text.bytes, text.size, GB_SOURCE_TEXT, error))
        return false;
    bool readable = planes->instance.type->read(&planes->instance, self->worker->sources, error);
    if (!readable && (error->kind != GB_ERROR_CONTENT || !planes->builtin || !grid->cells.rows))
        return false;
    record->problem = grid->format->name;
    if (readable && !text.cut_short) {
        record->rows = grid->cells.rows;
        record->cols = grid->cells.cols;
        record->input_id = gb_grid_id(grid);
    }
    gb_violations_clear(&self->violations);
    const gb_statement *statement = plan->problem ? plan->statement : planes->builtin->statements;
    if (!gb_check_exact_format(text, statement, grid, readable, &self->violations, error))
        return false;
    if (!readable && self->violations.rule_count)
        pass_on_hint(error, &self->violations);
    return readable || self->violations.rule_count;
}

/* An invalid case's message has a line for each violation. */
static void validate_case(void *context, void *worker, size_t item, gb_record *record) {
    const validate_plan *plan = context;
    validator *self = worker;
    gb_file input = {.label = "standard input"};
    if (plan->set) {
        if (!gb_record_admit(record, &plan->set->cases[item]))
            return;
        input = plan->set->cases[item].input;
    }
    gb_error error;
    gb_case_text text;
    uint64_t mark = gb_now_ns();
    bool fine = load(self, &input, &text, record, &error);
    record->phase_ns[GB_PHASE_READ] = gb_lap_ns(&mark);
    gb_buffer_clear(&self->message);
    fine = fine && inspect(plan, self, text, record, &error) &&
           gb_violations_describe(&self->violations, input.label, &self->message, &error);
    record->phase_ns[GB_PHASE_CHECK] = gb_lap_ns(&mark);
    if (!fine)
        gb_record_fail_input(record, &error, input.label);
    else if (self->violations.rule_count)
        gb_record_set(record, GB_STATUS_INVALID, "%s", self->message.data);
}

typedef struct fingerprint {
    uint64_t id;
    size_t index;
} fingerprint;

static int order_fingerprints(const void *left, const void *right) {
    const fingerprint *one = left, *other = right;
    return one->id != other->id ? GB_ORDER(one->id, other->id) : GB_ORDER(one->index, other->index);
}

/* Notes on each case that repeats an earlier one, however it is spelled, which that is. */
static bool note_duplicates(gb_run *run, gb_error *error) {
    fingerprint *prints = calloc(run->record_count + 1, sizeof *prints);
    if (!prints)
        return gb_fail_memory(error);
    for (size_t i = 0; i < run->record_count; i++)
        prints[i] = (fingerprint){run->records[i].input_id, i};
    qsort(prints, run->record_count, sizeof *prints, order_fingerprints);
    for (size_t first = 0, i = 1; i < run->record_count; i++) {
        if (!prints[i].id || prints[i].id != prints[first].id)
            first = i;
        else
            gb_record_note(&run->records[prints[i].index], "duplicate of %s",
                           run->records[prints[first].index].name);
    }
    free(prints);
    return true;
}

static bool validate_cases(cli_session *session, void *context, gb_error *error) {
    validate_plan *plan = context;
    plan->set = session->driver.set;
    const gb_job job = {.context = plan,
                        .open_worker = open_validator,
                        .close_worker = close_validator,
                        .run = validate_case,
                        .set = plan->set,
                        .memory_per_weight = 4};
    return gb_driver_run_job(&session->driver, job, error) &&
           note_duplicates(&session->driver.run, error);
}

static int validate_standard_input(const cli_arguments *arguments, validate_plan *plan) {
    const char *option = cli_given(arguments, "only exclude archives shard repeat report");
    if (option) {
        cli_warn("--%s needs a SET", option);
        return CLI_EXIT_TROUBLE;
    }
    gb_error error;
    void *worker = open_validator(plan, NULL, &error);
    if (!worker)
        return cli_trouble(&error);
    gb_record record = {.status = GB_STATUS_OK};
    validate_case(plan, worker, 0, &record);
    close_validator(worker);
    cli_print_diagnostics(gb_record_message(&record), "");
    gb_status status = record.status;
    gb_record_reset(&record);
    if (status == GB_STATUS_OK)
        return CLI_EXIT_FINE;
    return status == GB_STATUS_INVALID ? CLI_EXIT_FAILED : CLI_EXIT_TROUBLE;
}

int cli_validate(const cli_arguments *arguments) {
    gb_error error;
    validate_plan plan = {.most_per_rule =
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
