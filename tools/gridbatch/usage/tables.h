/* The commands and their options. Parsing, help, the man page and completion all read these. */
#pragma once

#include "set/set.h"

typedef enum cli_command_id {
    CLI_RUN,
    CLI_VERIFY,
    CLI_SOLVE,
    CLI_LIST,
    CLI_VALIDATE,
    CLI_GEN,
    CLI_CHECK,
    CLI_JUDGE,
    CLI_STRESS,
    CLI_REPORT,
    CLI_COMPARE,
    CLI_BENCH,
    CLI_SHOW,
    CLI_INFO,
    CLI_COMMAND_COUNT
} cli_command_id;

typedef enum cli_completion {
    CLI_NO_COMPLETION,
    CLI_FILES,
    CLI_DIRECTORIES,
    CLI_PROBLEMS,
    CLI_KINDS
} cli_completion;

typedef struct cli_command {
    const char *name;
    const char *operands; /* as the synopsis shows them */
    size_t min_operands, max_operands;
    cli_completion completion; /* of the operands */
    bool takes_program;        /* what follows "--" is a command to run */
    const char *summary;       /* one line */
    const char *details;       /* paragraphs, separated by '\n' and not wrapped */
    const char *examples;      /* one command to a line */
} cli_command;

extern const cli_command cli_commands[CLI_COMMAND_COUNT];

enum {
    CLI_MOST_OPTIONS = 128
};

/* A parsed command line. What was not given is zero, except that a real number is then negative. */
typedef struct cli_arguments {
    cli_command_id command;
    gb_strings operands;
    gb_strings program; /* after "--"; ends in NULL */
    gb_strings reports, pairs, only, exclude, solutions, expect, languages;
    gb_strings plugins, plugin_globs; /* see cli_split_plugins */
    const char *output, *outputs, *problem, *shard, *color, *protocol;
    const char *kind, *size, *compare, *checker, *plugin, *ignored;
    const char *generator, *reference, *validator, *label, *job_list, *kernel_list;
    uint64_t jobs, repeat, rounds, count, seed, steps, memory_budget, memory_limit, output_limit;
    double density, time_limit, tolerance, seconds, fail_slower, fail_wall, fail_memory;
    bool verify, gzip, resume, force, sync, update, fail_fast, fail_fast_each, no_package, archives,
        quiet, verbose, help;
    const char *since;
    double fail_cpu;
    bool keep_order;
    gb_strings allow_read, allow_write, allow_env;
    bool no_sandbox;
    bool given[CLI_MOST_OPTIONS]; /* for each row of cli_options */
} cli_arguments;

typedef enum cli_value_type {
    CLI_FLAG,   /* bool */
    CLI_TEXT,   /* const char * */
    CLI_TEXTS,  /* gb_strings: may be repeated */
    CLI_NUMBER, /* uint64_t, from min to max */
    CLI_REAL    /* double, from min to max */
} cli_value_type;

typedef struct cli_option {
    const char *name;
    const char *value_name; /* NULL for a flag */
    size_t offset;          /* in cli_arguments */
    cli_value_type type;
    unsigned commands; /* a bit for each cli_command_id */
    const char *help;
    char letter; /* or 0 */
    cli_completion completion;
    const char *choices; /* the only values allowed, separated by blanks; or NULL */
    double min, max;
} cli_option;

/* A name may have several rows, for different commands. */
extern const cli_option cli_options[];
extern const size_t cli_option_count;

static inline bool cli_option_applies(const cli_option *option, cli_command_id command) {
    return option->commands >> command & 1;
}

/* Notes on the whole program, as a heading and lines of "TERM\tmeaning". A NULL heading ends them.
 */
typedef struct cli_topic {
    const char *heading, *entries;
} cli_topic;

extern const cli_topic cli_topics[];
