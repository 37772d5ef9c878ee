#include "reports.h"

#include "commands/commands.h"
#include "report/report.h"
#include "result/outcome.h"
#include "signals.h"
#include "terminal/print.h"
#include "terminal/summary.h"

#include <stdlib.h>

typedef struct ending {
    cli_reports *reports;
    gb_run *run;
    const gb_gate *gate;
    gb_destination *destination; /* NULL once its report has failed */
    bool troubled;
    bool outdated; /* the files that were written lack a reason */
} ending;

static size_t count_of(const cli_reports *reports) {
    return reports->files ? reports->arguments->reports.count : 0;
}

bool cli_reports_open(cli_reports *reports, const cli_arguments *arguments, gb_error *error) {
    const gb_strings *paths = &arguments->reports;
    *reports = (cli_reports){arguments, calloc(paths->count + 1, sizeof *reports->files)};
    gb_content content;
    for (size_t i = 0; i < count_of(reports); i++)
        if (!gb_report_for_path(paths->items[i], NULL, &content, error) ||
            !gb_report_file_init(&reports->files[i], paths->items[i], NULL, error))
            return false;
    return reports->files || gb_fail_memory(error);
}

bool cli_reports_set_aside(cli_reports *reports, gb_strings spared, gb_error *error) {
    const gb_gate sparing = {.read = spared};
    bool fine = true;
    for (size_t i = 0; i < count_of(reports); i++) {
        gb_error refusal;
        if (gb_gate_allows(&sparing, &reports->files[i].target, &refusal))
            fine &= gb_report_file_set_aside(&reports->files[i], error);
    }
    return fine;
}

void cli_reports_put_back(cli_reports *reports) {
    for (size_t i = 0; i < count_of(reports); i++)
        gb_report_file_put_back(&reports->files[i]);
}

bool cli_reports_check(const cli_reports *reports, const gb_gate *gate, gb_error *error) {
    for (size_t i = 0; i < count_of(reports); i++)
        if (!reports->files[i].place.is_stream &&
            !gb_gate_allows(gate, &reports->files[i].target, error))
            return false;
    return true;
}

static void add_reason(ending *self, gb_reason_kind kind, const char *message) {
    gb_run_add_reason(self->run, kind, "%s", message);
    gb_run_settle(self->run);
    self->outdated = true;
}

static void note_trouble(ending *self, const gb_error *error) {
    cli_trouble(error);
    self->troubled = true;
    add_reason(self, GB_REASON_TROUBLE, error->message);
}

static void note_interrupt(ending *self) {
    if (cli_interrupted() && !gb_run_has_reason(self->run, GB_REASON_INTERRUPTED))
        add_reason(self, GB_REASON_INTERRUPTED, "the run was interrupted");
}

static void write_named(ending *self, bool streams, bool again) {
    const gb_file_options options = {.sync = self->reports->arguments->sync};
    for (size_t i = 0; i < count_of(self->reports); i++) {
        gb_report_file *file = &self->reports->files[i];
        gb_content content;
        gb_error error;
        if (file->place.is_stream == streams && (!again || file->written) &&
            !(gb_report_for_path(file->target.path, self->run, &content, &error) &&
              gb_report_file_write(file, self->gate, options, content, &error)))
            note_trouble(self, &error);
    }
}

static void write_files(ending *self, bool again) {
    self->outdated = false;
    gb_error error;
    if (self->destination &&
        !gb_destination_write_report(self->destination, gb_json_report(self->run), &error)) {
        self->destination = NULL;
        note_trouble(self, &error);
    }
    write_named(self, false, again);
}

int cli_reports_finish(cli_reports *reports, gb_run *run, const gb_gate *gate,
                       gb_destination *destination, bool print) {
    ending self = {reports, run, gate, destination, false, false};
    note_interrupt(&self);
    gb_run_settle(run);
    /* Files first: a stream may block on a full pipe, and cannot be written again. */
    write_files(&self, false);
    write_named(&self, true, false);
    if (print)
        cli_print_run(run, reports->arguments);
    gb_error error;
    if (!cli_flush_results(&error))
        note_trouble(&self, &error);
    cli_ignore_further_interrupts();
    note_interrupt(&self);
    while (self.outdated)
        write_files(&self, true);
    return self.troubled ? CLI_EXIT_TROUBLE : run->outcome.passed ? CLI_EXIT_FINE : CLI_EXIT_FAILED;
}

void cli_reports_close(cli_reports *reports) {
    free(reports->files);
}
