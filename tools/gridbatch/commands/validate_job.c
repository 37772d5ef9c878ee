#include "commands/validate_job.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "problem/builtin/exact_format.h"
#include "problem/builtin/table.h"
#include "problem/worker.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    const gb_validate_plan *plan = context;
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
    size_t most = most_bytes_to_read();
    gb_buffer_clear(&self->text);
    bool fine = file->path ? gb_source_open_file(source, file, GB_SOURCE_BYTES, error)
                           : gb_source_open_fd(source, STDIN_FILENO, GB_SOURCE_BYTES, error);
    while (fine && gb_source_available(source) && self->text.size < most) {
        size_t size = GB_MIN(gb_source_available(source), most - self->text.size);
        fine = gb_buffer_append(&self->text, source->next, size) || gb_fail_memory(error);
        source->next += size;
        fine = fine && gb_source_fill(source, 1, error);
    }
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
static bool inspect(const gb_validate_plan *plan, validator *self, gb_case_text text,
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

static void validate_case(void *context, void *worker, size_t item, gb_record *record) {
    const gb_validate_plan *plan = context;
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

gb_job gb_validate_job(gb_validate_plan *plan) {
    return (gb_job){plan,          open_validator, close_validator,
                    validate_case, plan->set,      .memory_per_weight = 4};
}

typedef struct fingerprint {
    uint64_t id;
    size_t index;
} fingerprint;

static int order_fingerprints(const void *left, const void *right) {
    const fingerprint *one = left, *other = right;
    return one->id != other->id ? GB_ORDER(one->id, other->id) : GB_ORDER(one->index, other->index);
}

bool gb_note_duplicates(gb_run *run, gb_error *error) {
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
