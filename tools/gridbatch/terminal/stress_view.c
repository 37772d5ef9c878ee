#include "terminal/views.h"

#include <inttypes.h>

enum {
    MOST_SHOWN_BYTES = 600
};

static void print_size(FILE *stream, const gb_trial *trial) {
    const gb_trial_shape *shape = &trial->shape;
    if (shape->rows)
        fprintf(stream, " on %" PRIu32 "x%" PRIu32, shape->rows, shape->cols);
    else
        fprintf(stream, " on an input of %zu byte%s", trial->input.size,
                gb_plural(trial->input.size));
    if (shape->parameter_name)
        fprintf(stream, ", %s = %" PRIu64, shape->parameter_name, shape->parameter);
}

void cli_print_stress_step(const gb_trial *failure) {
    fputs(gb_status_name(failure->record.status), stderr);
    print_size(stderr, failure);
    if (failure->shape.of_builtin)
        fprintf(stderr, ", %" PRIu64 " set", failure->shape.set_cells);
    fputc('\n', stderr);
}

static void print_failure(const cli_view *view, const gb_trial *failure) {
    cli_print_styled(view, CLI_BAD, "%s", gb_status_name(failure->record.status));
    print_size(view->stream, failure);
    fputc('\n', view->stream);
    cli_print_message(view->stream, "    ", gb_record_message(&failure->record), "");
    if (failure->record.diff)
        cli_print_diff(view, failure->record.diff);
    else if (failure->input.size && failure->input.size <= MOST_SHOWN_BYTES)
        cli_print_message(view->stream, "    ", failure->input.data, "");
}

static void print_effort(FILE *stream, const gb_stress_plan *plan, const gb_stress_result *result,
                         uint64_t elapsed_ns) {
    const gb_trial *original = &result->original;
    bool found = original->record.status != GB_STATUS_OK;
    fprintf(stream, "%s %" PRIu64 " input%s", found ? "Found after" : "No failure in",
            result->tried, gb_plural(result->tried));
    if (original->shape.rows)
        fprintf(stream, ", shrunk from %" PRIu32 "x%" PRIu32 " in %" PRIu64 " run%s",
                original->shape.rows, original->shape.cols, result->shrink_runs,
                gb_plural(result->shrink_runs));
    if (!found && result->largest.rows)
        fprintf(stream, " of up to %" PRIu32 "x%" PRIu32, result->largest.rows,
                result->largest.cols);
    fprintf(stream, " (seed %" PRIu64 ", %s)\n", found ? original->seed : plan->seed,
            gb_duration(elapsed_ns).text);
    fprintf(stream, "Sandbox: %s\n", gb_sandbox_describe(plan->solution.solutions->sandbox));
    if (result->cut_short)
        fputs("Shrinking was cut short, so a smaller input may fail too\n", stream);
    if (result->flaky)
        fputs("The program passed a second run on this input, so it fails only sometimes\n",
              stream);
}

void cli_print_stress(const cli_view *view, const gb_stress_plan *plan,
                      const gb_stress_result *result, uint64_t elapsed_ns) {
    const gb_trial *smallest = gb_smallest_failure(result);
    if (smallest->record.status != GB_STATUS_OK)
        print_failure(view, smallest);
    if (!view->quiet)
        print_effort(view->stream, plan, result, elapsed_ns);
    if (smallest != &result->original && !plan->validator && !plan->builtin)
        fputs("Without --validator, the small case may break the statement's promises\n",
              view->stream);
    if (smallest->record.status != GB_STATUS_OK && plan->solution.inputs_are_bytes &&
        !plan->reference)
        fputs("Without --reference, the checker got an empty answer, and the saved one is empty\n",
              view->stream);
}
