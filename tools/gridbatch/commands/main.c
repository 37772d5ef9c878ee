#include "commands/commands.h"
#include "kernels/kernels.h"
#include "plugin.h"
#include "signals.h"
#include "terminal/print.h"
#include "usage/parse.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int (*const handlers[CLI_COMMAND_COUNT])(const cli_arguments *) = {
    [CLI_RUN] = cli_run,       [CLI_VERIFY] = cli_run,        [CLI_SOLVE] = cli_solve,
    [CLI_LIST] = cli_list,     [CLI_VALIDATE] = cli_validate, [CLI_GEN] = cli_gen,
    [CLI_CHECK] = cli_check,   [CLI_JUDGE] = cli_run,         [CLI_STRESS] = cli_stress,
    [CLI_REPORT] = cli_report, [CLI_COMPARE] = cli_compare,   [CLI_SHOW] = cli_show,
    [CLI_BENCH] = cli_bench,   [CLI_INFO] = cli_info};

static bool dispatched;
static int early_status = CLI_EXIT_TROUBLE; /* if a library or a plug-in ends the process */

static int flush_results(int status) {
    gb_error error;
    return cli_flush_results(&error) ? status : cli_trouble(&error);
}

static int handle(const cli_arguments *arguments) {
    int status = handlers[arguments->command](arguments);
    cli_drop_plugins();
    return status;
}

static int handle_and_flush(void *arguments) {
    return flush_results(handle(arguments));
}

static int handle_apart(cli_arguments *arguments) {
    gb_error error;
    cli_errand errand = {.work = handle_and_flush, .context = arguments};
    if (cli_run_apart(&errand, &error))
        return errand.status;
    if (error.kind != GB_ERROR_CANCELLED)
        cli_warn("%s: %s", arguments->plugins.items[0], error.message);
    return early_status;
}

static int run_command(cli_command_id command, int argc, char **argv) {
    gb_arena memory = {0};
    cli_arguments arguments;
    gb_error error;
    int status = early_status = command == CLI_CHECK ? CLI_EXIT_CHECKER_FAILED : CLI_EXIT_TROUBLE;
    if (!cli_parse(command, argc, argv, &memory, &arguments, &error) ||
        !cli_forbid_with(&arguments, "plugin", "problem", &error) ||
        !cli_split_plugins(&arguments, &memory, &error)) {
        cli_trouble(&error);
        fprintf(stderr, "See 'gridbatch %s --help'.\n", cli_commands[command].name);
    } else if (arguments.help) {
        cli_print_help(stdout, command);
        status = CLI_EXIT_FINE;
    } else if (!arguments.reports.count && command != CLI_RUN && !gb_kernels_choose(&error)) {
        /* A command with reports finds this out itself, once the earlier ones are set aside. */
        cli_trouble(&error);
    } else {
        /* Or malloc would keep a thread's freed grids, where the budget cannot see them. */
        if (arguments.memory_budget)
            mallopt(M_MMAP_THRESHOLD, 256 * 1024);
        status = cli_needs_own_process(&arguments) ? handle_apart(&arguments) : handle(&arguments);
    }
    gb_arena_free(&memory);
    return status;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        cli_print_overview(stderr);
        return CLI_EXIT_TROUBLE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        puts("gridbatch " GB_VERSION);
        return CLI_EXIT_FINE;
    }
    bool help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
    if (help && argc == 2) {
        cli_print_overview(stdout);
        return CLI_EXIT_FINE;
    }
    if (help)
        name = argv[2];
    for (cli_command_id command = 0; command < CLI_COMMAND_COUNT; command++) {
        if (strcmp(name, cli_commands[command].name) != 0)
            continue;
        if (!help)
            return run_command(command, argc - 2, argv + 2);
        cli_print_help(stdout, command);
        return CLI_EXIT_FINE;
    }
    cli_warn("unknown command '%s'; 'gridbatch --help' lists them", name);
    return CLI_EXIT_TROUBLE;
}

/* A closed standard stream would lend its number to the next file, and messages would land there.
 */
static void occupy_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* GCC's OpenMP runtime prints its own failures and exits with 1, which would blame a case. */
static void correct_early_exit(void) {
    if (!dispatched)
        _exit(early_status);
}

int main(int argc, char **argv) {
    atexit(correct_early_exit);
    occupy_closed_streams();
    cli_ignore_write_signals();
    setvbuf(stderr, NULL, _IOLBF, 0);
    int status = dispatch(argc, argv);
    dispatched = true;
    status = flush_results(status);
    fflush(stderr);
    cli_end_if_interrupted();
    return status;
}
