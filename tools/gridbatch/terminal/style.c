#include "terminal/style.h"

#include "io/output_file.h"
#include "report/report.h"
#include "terminal/print.h"

#include <stdarg.h>
#include <unistd.h>

FILE *cli_results_stream(const cli_arguments *arguments) {
    gb_place place;
    gb_error unused;
    for (size_t i = 0; i < arguments->reports.count; i++)
        if (gb_find_place(gb_report_path(arguments->reports.items[i]), &place, &unused) &&
            place.fd == STDOUT_FILENO)
            return stderr;
    return stdout;
}

cli_view cli_view_of(const cli_arguments *arguments) {
    FILE *stream = cli_results_stream(arguments);
    return (cli_view){stream, cli_wants_color(stream, arguments->color), arguments->quiet,
                      arguments->verbose};
}

void cli_print_styled(const cli_view *view, const char *style, const char *format, ...) {
    if (view->color)
        fputs(style, view->stream);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(view->stream, format, arguments);
    va_end(arguments);
    if (view->color)
        fputs(CLI_PLAIN, view->stream);
}

const char *cli_status_style(gb_status status) {
    return status == GB_STATUS_OK ? CLI_GOOD : status == GB_STATUS_SKIPPED ? CLI_NOTABLE : CLI_BAD;
}

void cli_print_hidden(const cli_view *view, size_t count, const char *thing) {
    if (!count)
        return;
    cli_print_styled(view, CLI_FAINT, "(-v shows %zu more %s%s)", count, thing, gb_plural(count));
    fputc('\n', view->stream);
}
