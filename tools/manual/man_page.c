#include "writers.h"

#include "problem/builtin/table.h"
#include "usage/tables.h"

#include <stdio.h>
#include <string.h>

/* Writes up to one of `stops` so that roff prints it as typed, and returns what follows that. */
static const char *write_text(FILE *file, const char *text, const char *stops) {
    if (*text == '.')
        fputs("\\&", file);
    for (; *text && !strchr(stops, *text); text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                                             : NULL;
        if (escape)
            fputs(escape, file);
        else
            fputc(*text, file);
    }
    return text + (*text != '\0');
}

static const char *write_line(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    text = write_text(file, text, "\n");
    fprintf(file, "%s\n", after);
    return text;
}

static void write_option(FILE *file, const cli_option *option) {
    fputs(".TP\n", file);
    if (option->letter)
        fprintf(file, "\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", file);
    write_text(file, option->name, "");
    write_line(file, option->value_name ? "\\fR \\fI" : "",
               option->value_name ? option->value_name : "", "\\fR");
    write_line(file, "", option->help, ".");
    if (option->choices)
        write_line(file, "One of: ", option->choices, ".");
}

/* Those of several commands are described once, in a section of their own. */
static bool is_shared(const cli_option *option) {
    return __builtin_popcount(option->commands) > 3;
}

static void write_shared_names(FILE *file, cli_command_id command) {
    const char *before = ".PP\nAlso: ";
    for (const cli_option *option = cli_options; option < cli_options + cli_option_count;
         option++) {
        if (!cli_option_applies(option, command) || !is_shared(option))
            continue;
        fprintf(file, "%s\\fB\\-\\-", before);
        write_text(file, option->name, "");
        fputs("\\fR", file);
        before = ", ";
    }
    fputs(".\n", file);
}

static void write_command(FILE *file, cli_command_id command) {
    const cli_command *entry = &cli_commands[command];
    fprintf(file, ".SS gridbatch %s ", entry->name);
    write_line(file, "", entry->operands, "");
    write_line(file, "", entry->summary, ".");
    for (const char *text = entry->details; *text;)
        text = write_line(file, "", text, "");
    for (const cli_option *option = cli_options; option < cli_options + cli_option_count; option++)
        if (cli_option_applies(option, command) && !is_shared(option))
            write_option(file, option);
    write_shared_names(file, command);
    fputs(".PP\n.EX\n", file);
    for (const char *text = entry->examples; *text;)
        text = write_line(file, "", text, "");
    fputs(".EE\n", file);
}

static void write_topic(FILE *file, const cli_topic *topic) {
    fputs(".SH ", file);
    for (const char *at = topic->heading; *at; at++)
        fputc(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at, file);
    fputc('\n', file);
    for (const char *entry = topic->entries; *entry;) {
        fputs(".TP\n\\fB", file);
        entry = write_line(file, "\\fR\n", write_text(file, entry, "\t"), ".");
    }
}

void write_man_page(FILE *file) {
    fputs(".TH GRIDBATCH 1 \"\" \"gridbatch " GB_VERSION "\" \"User Commands\"\n"
          ".nh\n.ad l\n"
          ".SH NAME\n"
          "gridbatch \\- solve, verify and judge large test sets of grid problems\n"
          ".SH SYNOPSIS\n"
          "\\fBgridbatch\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]... [\\fIOPERAND\\fR]...\n"
          ".br\n\\fBgridbatch\\fR \\fB\\-\\-help\\fR | \\fB\\-\\-version\\fR\n"
          ".SH DESCRIPTION\n"
          "gridbatch finds the cases of a test set, solves or judges them on all cores, and "
          "reports verdicts and times.\nIt solves these problems itself:\n",
          file);
    for (size_t i = 0; i < gb_builtin_count; i++) {
        write_line(file, ".TP\n\\fB", gb_builtins[i]->format.name, "\\fR");
        write_line(file, "", gb_builtins[i]->title, "");
    }
    fputs(".SH COMMANDS\n", file);
    for (cli_command_id command = 0; command < CLI_COMMAND_COUNT; command++)
        write_command(file, command);
    fputs(".SH SHARED OPTIONS\n", file);
    for (size_t i = 0; i < cli_option_count; i++)
        if (is_shared(&cli_options[i]))
            write_option(file, &cli_options[i]);
    for (const cli_topic *topic = cli_topics; topic->heading; topic++)
        write_topic(file, topic);
    fputs(".SH SEE ALSO\nThe manual in \\fIshare/doc/gridbatch\\fR, under the prefix that "
          "gridbatch is installed in.\n",
          file);
}
