#include "writers.h"

#include "problem/builtin/builtin.h"
#include "problem/builtin/generator.h"
#include "problem/builtin/table.h"
#include "usage/tables.h"

#include <stdio.h>

/* One arm of the shell's `case`: what kind of word fits, and for "words" which. */
static void write_answer(FILE *file, cli_completion completion, const char *choices) {
    const char *kind = completion == CLI_FILES         ? "files"
                       : completion == CLI_DIRECTORIES ? "directories"
                                                       : "words";
    fprintf(file, ") kind=%s words='%s", kind, choices ? choices : "");
    for (size_t i = 0; completion == CLI_PROBLEMS && i < gb_builtin_count; i++)
        for (const gb_statement *at = gb_builtins[i]->statements; at->name; at++)
            fprintf(file, "%s ", at->name);
    for (size_t i = 0; completion == CLI_KINDS && i < gb_builtin_count; i++)
        for (size_t index = 0; gb_kind_name(gb_builtins[i], index); index++)
            fprintf(file, "%s ", gb_kind_name(gb_builtins[i], index));
    fputs("' ;;\n", file);
}

static void write_completions(FILE *file, cli_command_id command) {
    const cli_command *entry = &cli_commands[command];
    const cli_option *end = cli_options + cli_option_count;
    fprintf(file, "    '%s operand'", entry->name);
    write_answer(file, entry->completion, NULL);
    if (entry->takes_program)
        fprintf(file, "    '%s --') kind=programs ;;\n", entry->name);
    fprintf(file, "    '%s option') kind=words words='", entry->name);
    for (const cli_option *option = cli_options; option < end; option++)
        if (cli_option_applies(option, command))
            fprintf(file, "--%s ", option->name);
    fputs("' ;;\n", file);
    for (const cli_option *option = cli_options; option < end; option++) {
        if (!cli_option_applies(option, command) || !option->value_name)
            continue;
        fprintf(file, "    '%s --%s'", entry->name, option->name);
        if (option->letter)
            fprintf(file, " | '%s -%c'", entry->name, option->letter);
        write_answer(file, option->completion, option->choices);
    }
}

void write_completion_tables(FILE *file) {
    fputs("\n_gridbatch_look_up() {\n    case $1 in\n    command) kind=words words='", file);
    for (cli_command_id command = 0; command < CLI_COMMAND_COUNT; command++)
        fprintf(file, "%s ", cli_commands[command].name);
    fputs("--help --version' ;;\n", file);
    for (cli_command_id command = 0; command < CLI_COMMAND_COUNT; command++)
        write_completions(file, command);
    fputs("    *) return 1 ;;\n    esac\n}\n", file);
}
