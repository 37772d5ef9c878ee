#include "usage/parse.h"

#include <string.h>

enum {
    WIDTH = 80,
    TERM_WIDTH = 26
};

/* Prints one paragraph from column `indent` on, and returns what follows it. */
static const char *print_paragraph(FILE *stream, const char *text, int indent) {
    int column = indent;
    while (*text && *text != '\n') {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH)
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', stream);
    return text + (*text == '\n');
}

static const char *print_entry(FILE *stream, const char *term, int length, int width,
                               const char *meaning) {
    int room = width + 2 - fprintf(stream, "  %.*s", length, term);
    fprintf(stream, "%s%*s", room > 0 ? "" : "\n", room > 0 ? room : width + 2, "");
    return print_paragraph(stream, meaning, width + 2);
}

void cli_print_overview(FILE *stream) {
    fputs("Usage: gridbatch COMMAND [OPTION]... [OPERAND]...\n"
          "Solve, verify and judge large test sets of grid problems.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < CLI_COMMAND_COUNT; i++)
        print_entry(stream, cli_commands[i].name, -1, 10, cli_commands[i].summary);
    fputs("\nExamples:\n", stream);
    static const cli_command_id shown[] = {CLI_GEN, CLI_RUN, CLI_VERIFY, CLI_JUDGE};
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++) {
        const char *examples = cli_commands[shown[i]].examples;
        fprintf(stream, "  %.*s\n", (int)strcspn(examples, "\n"), examples);
    }
    for (const cli_topic *topic = cli_topics; topic->heading; topic++) {
        fprintf(stream, "\n%s:\n", topic->heading);
        for (const char *entry = topic->entries; *entry;) {
            int length = (int)strcspn(entry, "\t");
            entry = print_entry(stream, entry, length, length < 3 ? 3 : 18, entry + length + 1);
        }
    }
    fputs("\n'gridbatch COMMAND --help' lists its options; 'gridbatch --version' the version.\n",
          stream);
}

static void print_option(FILE *stream, const cli_option *option) {
    char term[64], meaning[256];
    snprintf(term, sizeof term, "%c%c%c --%s %s", option->letter ? '-' : ' ',
             option->letter ? option->letter : ' ', option->letter ? ',' : ' ', option->name,
             option->value_name ? option->value_name : "");
    snprintf(meaning, sizeof meaning, "%s%s%s", option->help, option->choices ? ". One of: " : "",
             option->choices ? option->choices : "");
    print_entry(stream, term, -1, TERM_WIDTH, meaning);
}

void cli_print_help(FILE *stream, cli_command_id command) {
    const cli_command *entry = &cli_commands[command];
    fprintf(stream, "Usage: gridbatch %s [OPTION]... %s\n%s.\n", entry->name, entry->operands,
            entry->summary);
    for (const char *text = entry->details; *text;) {
        fputc('\n', stream);
        text = print_paragraph(stream, text, 0);
    }
    fputs("\nOptions:\n", stream);
    for (size_t i = 0; i < cli_option_count; i++)
        if (cli_option_applies(&cli_options[i], command))
            print_option(stream, &cli_options[i]);
    fputs("\nExamples:\n", stream);
    for (const char *line = entry->examples; *line;) {
        int length = (int)strcspn(line, "\n");
        fprintf(stream, "  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}
