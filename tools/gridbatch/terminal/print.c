#include "terminal/print.h"

#include "base/text.h"
#include "io/output_file.h"
#include "report/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_safely(FILE *stream, const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    gb_buffer printable = {0};
    bool made = length >= 0 && gb_append_printable(&printable, text, (size_t)length);
    fputs(made ? printable.data : "(out of memory)", stream);
    gb_buffer_free(&printable);
    if (length >= 0)
        free(text);
}

void cli_print_safely(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_safely(stream, format, arguments);
    va_end(arguments);
}

static void print_lines(FILE *stream, const char *indent, const char *further_indent,
                        const char *message, const char *name) {
    const char *line_ends = strchr(name, '\n') ? "" : "\n";
    for (; *message; indent = further_indent) {
        size_t length = strcspn(message, line_ends);
        cli_print_line(stream, "%s%.*s", indent, (int)length, message);
        message += length + (message[length] != '\0');
    }
}

void cli_print_message(FILE *stream, const char *indent, const char *message, const char *name) {
    print_lines(stream, indent, "    ", message, name);
}

void cli_print_diagnostics(const char *message, const char *name) {
    print_lines(stderr, "", "", message, name);
}

void cli_warn(const char *format, ...) {
    fputs("gridbatch: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    print_safely(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void cli_diagnose(const gb_error *error) {
    cli_print_line(stderr, "%s", error->message);
}

int cli_trouble(const gb_error *error) {
    cli_warn("%s", error->message);
    return CLI_EXIT_TROUBLE;
}

bool cli_flush_results(gb_error *error) {
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    gb_error_set(error, GB_ERROR_SYSTEM, 0, 0, "standard output: cannot write%s%s",
                 errno ? ": " : "", errno ? strerror(errno) : "");
    clearerr(stdout);
    return false;
}

/* Given --color (or NULL), NO_COLOR and TERM. */
static bool wants_color(FILE *stream, const char *when) {
    if (when && strcmp(when, "auto") != 0)
        return strcmp(when, "always") == 0;
    const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
    return isatty(fileno(stream)) && !(no_color && *no_color) &&
           !(term && strcmp(term, "dumb") == 0);
}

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
    return (cli_view){stream, wants_color(stream, arguments->color), arguments->quiet,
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

void cli_print_diff(const cli_view *view, const gb_diff *diff) {
    gb_buffer text = {0};
    bool drawn =
        gb_append_diff(&text, diff, view->color ? CLI_MARKED : "", view->color ? CLI_PLAIN : "");
    fputs(drawn ? text.data : "  (out of memory for the picture)\n", view->stream);
    gb_buffer_free(&text);
}
