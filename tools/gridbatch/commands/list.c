#include "base/text.h"
#include "commands/commands.h"
#include "session.h"
#include "terminal/print.h"

#include <string.h>
#include <unistd.h>

/* A script gets the bytes as they are, so that it can open the file, unless they would break the
 * line or could steer a terminal further down the pipe. */
static bool can_stay_exact(const char *text) {
    for (size_t size = strlen(text); size;) {
        uint32_t code;
        size_t length = gb_utf8_decode(text, size, &code);
        if (length && (code < 0x20 || (code >= 0x7f && code <= 0x9f)))
            return false;
        text += length ? length : 1;
        size -= length ? length : 1;
    }
    return true;
}

static void print_field(const char *text, char end, bool to_terminal) {
    if (text && !to_terminal && can_stay_exact(text))
        fputs(text, stdout);
    else if (text)
        cli_print_safely(stdout, "%s", text);
    putchar(end);
}

static bool list_cases(cli_session *session, void *unused, gb_error *error) {
    (void)unused;
    gb_driver *driver = &session->driver;
    if (!gb_run_add_cases(&driver->run, driver->set, 1, error))
        return false;
    const cli_arguments *arguments = session->arguments;
    bool print = cli_results_stream(arguments) == stdout, to_terminal = isatty(STDOUT_FILENO);
    for (size_t i = 0; i < driver->set->count && !gb_cancelled(driver->loop.cancel); i++) {
        const gb_case *item = &driver->set->cases[i];
        if (print && !ferror(stdout)) {
            print_field(item->name, '\t', to_terminal);
            print_field(item->input.label, '\t', to_terminal);
            print_field(item->expected.label, '\n', to_terminal);
        }
        gb_record *record = &driver->run.records[i];
        record->status = GB_STATUS_OK;
        if (!item->fault)
            continue;
        gb_record_admit(record, item);
        cli_warn("%s", item->fault);
        if (arguments->fail_fast)
            break;
    }
    size_t left_out = driver->set->left_out.count;
    if (left_out && !arguments->quiet && !arguments->verbose) {
        fflush(stdout);
        cli_warn("%zu other file%s left out; -v names them", left_out, gb_plural(left_out));
    }
    return true;
}

int cli_list(const cli_arguments *arguments) {
    return cli_run_session(arguments, list_cases, NULL);
}
