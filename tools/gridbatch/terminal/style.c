#include "terminal/style.h"

#include "io/output_file.h"
#include "terminal/print.h"

#include <stdarg.h>
#include <unistd.h>

FILE *cli_results_stream(const cli_arguments *arguments) {
    gb_place place;
    gb_error unused;
    for (size_t i = 0; i < arguments->reports.count; i++)
        if (gb_find_place(arguments->reports.items[i], &place, &unused) &&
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
    cli_print_styled(view, CLI_FAINT, "(-v shows %zu more %s%s)", count, thing, cli_plural(count));
    fputc('\n', view->stream);
}

/* `units` ends in NULL, and each is `step` times the one before. */
static cli_figure scaled(double value, double step, const char *const *units) {
    for (; value >= 999.5 && units[1]; units++)
        value /= step;
    int decimals = value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : 2;
    cli_figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f%s", decimals, value, *units);
    return figure;
}

cli_figure cli_duration(uint64_t ns) {
    return scaled((double)ns / 1000, 1000, (const char *const[]){" us", " ms", " s", NULL});
}

cli_figure cli_size(uint64_t bytes) {
    return scaled((double)bytes / 1024, 1024, (const char *const[]){" KB", " MB", " GB", NULL});
}

cli_figure cli_amount(double amount) {
    return scaled(amount, 1000, (const char *const[]){"", " k", " M", " G", " T", NULL});
}
