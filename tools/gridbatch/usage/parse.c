#include "usage/parse.h"

#include "base/numbers.h"
#include "base/text.h"
#include "set/files/layout.h"
#include "set/operands.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct parser {
    cli_arguments *arguments;
    char **next, **end;
    size_t word_count;
    gb_arena *memory;
    gb_error *error;
} parser;

static bool append(parser *p, gb_strings *list, const char *text) {
    if (!list->items)
        list->items = gb_arena_allocate(p->memory, (p->word_count + 1) * sizeof *list->items);
    if (!list->items)
        return gb_fail_memory(p->error);
    ((const char **)list->items)[list->count++] = text;
    return true;
}

static bool store_number(parser *p, const cli_option *option, const char *text, void *field) {
    double value;
    bool valid;
    if (option->type == CLI_NUMBER) {
        uint64_t *number = field;
        valid = gb_parse_number(text, number) &&
                (option->max >= 0x1p64 || *number <= (uint64_t)option->max);
        value = (double)*number;
    } else {
        char *rest;
        value = *(double *)field = strtod(text, &rest);
        valid = rest != text && !*rest;
    }
    if (valid && value >= option->min && value <= option->max)
        return true;
    return gb_fail(p->error, GB_ERROR_USAGE, "--%s takes a %snumber from %.10g to %.10g, not '%s'",
                   option->name, option->type == CLI_NUMBER ? "whole " : "", option->min,
                   option->max, text);
}

/* `text` is the value that was joined to the option, or NULL. */
static bool store(parser *p, const cli_option *option, const char *text) {
    void *field = (char *)p->arguments + option->offset;
    p->arguments->given[option - cli_options] = true;
    if (option->type == CLI_FLAG) {
        *(bool *)field = true;
        return !text || gb_fail(p->error, GB_ERROR_USAGE, "--%s takes no value", option->name);
    }
    if (!text && p->next < p->end)
        text = *p->next++;
    if (!text || (!*text && field != &p->arguments->ignored))
        return gb_fail(p->error, GB_ERROR_USAGE, "--%s needs a value: %s", option->name,
                       option->value_name);
    if (option->choices && !gb_is_among(text, option->choices))
        return gb_fail(p->error, GB_ERROR_USAGE, "--%s takes one of '%s', not '%s'", option->name,
                       option->choices, text);
    if (option->type == CLI_TEXTS)
        return append(p, field, text);
    if (option->type != CLI_TEXT)
        return store_number(p, option, text, field);
    *(const char **)field = text;
    return true;
}

/* By letter if that is not 0. Names are never abbreviated, so that new ones break no script. */
static const cli_option *find_option(cli_command_id command, char letter, const char *name,
                                     size_t length) {
    for (size_t i = 0; i < cli_option_count; i++) {
        const cli_option *option = &cli_options[i];
        if (cli_option_applies(option, command) &&
            (letter ? option->letter == letter
                    : strlen(option->name) == length && memcmp(option->name, name, length) == 0))
            return option;
    }
    return NULL;
}

static bool parse_long(parser *p, const char *name) {
    size_t length = strcspn(name, "=");
    const cli_option *option = find_option(p->arguments->command, 0, name, length);
    if (!option)
        return gb_fail(p->error, GB_ERROR_USAGE, "unknown option --%.*s", (int)length, name);
    return store(p, option, name[length] ? name + length + 1 : NULL);
}

static bool parse_letters(parser *p, const char *letters) {
    for (; *letters; letters++) {
        const cli_option *option = find_option(p->arguments->command, *letters, NULL, 0);
        if (!option)
            return gb_fail(p->error, GB_ERROR_USAGE, "unknown option -%c", *letters);
        if (option->type != CLI_FLAG)
            return store(p, option, letters[1] ? letters + 1 : NULL);
        store(p, option, NULL);
    }
    return true;
}

static bool can_be_set(const char *word) {
    struct stat status;
    return stat(word, &status) == 0 &&
           (S_ISDIR(status.st_mode) || gb_layout_of(word).mark == GB_MARK_INPUT ||
            gb_is_named_like_archive(word) ||
            (access(word, X_OK) != 0 && !gb_layout_is_source(word)));
}

/* In `run -- SET`, the dashes only end the options. A command has some word that is no set. */
static bool ends_options_only(const parser *p) {
    char **word = p->next;
    while (word < p->end && can_be_set(*word))
        word++;
    return word == p->end || !p->arguments->operands.count;
}

static bool parse_word(parser *p) {
    cli_arguments *arguments = p->arguments;
    const char *word = *p->next++;
    /* testlib's last operand looks like a bundle of options. */
    bool is_appes = arguments->command == CLI_CHECK && strcasecmp(word, "-appes") == 0;
    if (word[0] != '-' || !word[1] || is_appes)
        return append(p, &arguments->operands, word);
    if (word[1] != '-')
        return parse_letters(p, word + 1);
    if (word[2])
        return parse_long(p, word + 2);
    bool is_program = cli_commands[arguments->command].takes_program &&
                      (arguments->command != CLI_RUN || !ends_options_only(p));
    while (p->next < p->end)
        if (!append(p, is_program ? &arguments->program : &arguments->operands, *p->next++))
            return false;
    return true;
}

bool cli_parse(cli_command_id command, int argc, char **argv, gb_arena *memory,
               cli_arguments *arguments, gb_error *error) {
    *arguments = (cli_arguments){.command = command};
    for (size_t i = 0; i < cli_option_count; i++)
        if (cli_options[i].type == CLI_REAL)
            *(double *)((char *)arguments + cli_options[i].offset) = -1;

    parser p = {arguments, argv, argv + argc, (size_t)argc, memory, error};
    while (p.next < p.end && !arguments->help)
        if (!parse_word(&p))
            return false;
    if (arguments->help)
        return true;

    for (size_t i = 0; i < arguments->pairs.count; i++)
        if (!gb_check_pair_rule(arguments->pairs.items[i], error))
            return false;
    const cli_command *entry = &cli_commands[command];
    if (arguments->operands.count < entry->min_operands)
        return gb_fail(error, GB_ERROR_USAGE, "%s needs %s", entry->name, entry->operands);
    if (arguments->operands.count > entry->max_operands)
        return gb_fail(error, GB_ERROR_USAGE, "unexpected operand '%s'",
                       arguments->operands.items[entry->max_operands]);
    return true;
}

const char *cli_given(const cli_arguments *arguments, const char *words) {
    for (size_t i = 0; i < cli_option_count; i++)
        if (arguments->given[i] && gb_is_among(cli_options[i].name, words))
            return cli_options[i].name;
    return NULL;
}

bool cli_forbid_with(const cli_arguments *arguments, const char *option, const char *others,
                     gb_error *error) {
    const char *other = cli_given(arguments, others);
    return !other || !cli_given(arguments, option) ||
           gb_fail(error, GB_ERROR_USAGE, "--%s does not go with --%s", other, option);
}

bool cli_forbid_without(const cli_arguments *arguments, const char *option, const char *others,
                        gb_error *error) {
    const char *other = cli_given(arguments, others);
    return !other || cli_given(arguments, option) ||
           gb_fail(error, GB_ERROR_USAGE, "--%s needs --%s", other, option);
}
