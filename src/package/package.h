/* A Kattis or Polygon problem package: where its cases are, and how its own judge would judge. */
#pragma once

#include "judge/program_jobs.h"
#include "set/files/listing.h"

typedef struct gb_submission {
    const char *name;
    const char *entry, *language; /* as the package gives them, or NULL */
} gb_submission;

/* The submission must keep to this on the cases that match. Statuses are bits. */
typedef struct gb_promise {
    const char *submission;
    const char *group, *cases;    /* as written, and for gb_package_matches; or NULL for all */
    unsigned permitted, required; /* on every case; on some case, unless 0 */
    bool may_pass;                /* every case, in place of what is required */
    bool is_lower_bound, is_upper_bound; /* of a time limit that is worked out */
} gb_promise;

typedef struct gb_package_test {
    const char *name, *group;
} gb_package_test;

/* Names of files are relative to its top. */
typedef struct gb_package {
    gb_set *whole;     /* all its cases, if the SETs are only parts of it */
    bool holds_a_case; /* that is selected; gb_packages_assign sets this */
    bool is_polygon;
    bool is_legacy;             /* a Kattis one */
    size_t top_size;            /* of a file's label, before its name */
    const char *top, *case_top; /* how its files' labels and its cases' names start */
    const char *fault;          /* why its cases cannot be told, or NULL */
    gb_buffer files;            /* of gb_entry, which borrow from the set */
    gb_buffer tests;            /* Polygon's, of gb_package_test */

    gb_strings interpreters; /* the caller's, as in gb_programs */

    /* gb_package_read sets these. A limit is 0 if the package does not give it. */
    gb_limits limits, checker_limits;
    uint64_t code_bytes;
    const char *time_source;       /* the file that gives the time limit */
    double time_factor, time_step; /* to work it out from the submissions */
    double time_margin;            /* by which the slow ones must then miss it */
    bool time_is_worked_out;
    const char *checker;                  /* a file or folder, or NULL for the default validator */
    const char *flags;                    /* for every case, as words up to an empty one */
    const char *input_file, *output_file; /* NULL for the standard streams */
    gb_buffer resources; /* of names: copied to the checker, and to Polygon's solutions */
    gb_buffer submissions, promises, constants;
    gb_buffer remarks; /* text: what is not judged as its own judge would */
    gb_checker asked;  /* how its checker is asked, once that is added */
    size_t checker_at; /* among the checkers that it was added to */

    gb_arena arena;
    bool lacks_memory;
    bool lacks_pypy;
    gb_buffer data_folders; /* of the programs that need files in their working directory */
    char *scratch;
    unsigned copies;
} gb_package;

/* Those among a command's SETs, at any depth, or around them. All zero is none. */
typedef struct gb_packages {
    gb_buffer found;      /* of gb_package */
    gb_package **by_case; /* other shards' too; NULL for a case that lies in none */
    gb_package *first;    /* that holds a case, or NULL */
    bool is_mixed;        /* some case lies outside that one */
} gb_packages;

/* By a quick look, before the set is opened. */
bool gb_may_be_package(const char *path);
/* For gb_set_options: of each package's files, leaves only its cases. */
gb_screen gb_packages_screen(gb_packages *packages);
/* Finds out which package each case lies in. SETs may also be parts of one. */
bool gb_packages_assign(gb_packages *packages, const gb_set *set, gb_strings paths,
                        const gb_cancel *cancel, gb_error *error);
/* NULL past the last. */
gb_package *gb_package_at(const gb_packages *packages, size_t index);
void gb_packages_free(gb_packages *packages);

/* Where the SETs are parts of it, keeps all of it from programs. It may be NULL. */
void gb_package_hide_whole(const gb_package *package, gb_sandbox *sandbox);
/* Refuses what cannot be judged. */
bool gb_package_read(gb_package *package, gb_error *error);
/* Fills in the rules of its own cases, other shards' too. Without `by_case`, all are its own. */
bool gb_package_set_rules(gb_package *package, const gb_set *set, gb_package *const *by_case,
                          gb_case_rules *rules, gb_error *error);
/* Each is copied to a folder of its own, with the files that go with it. */
bool gb_package_add_checker(gb_package *package, gb_programs *checkers, gb_error *error);
bool gb_package_add_submissions(gb_package *package, gb_programs *programs, gb_error *error);
bool gb_package_has_includes(const gb_package *package);
/* Treats solutions from elsewhere as submissions: they get the included files, for one. */
bool gb_package_adopt(gb_package *package, gb_programs *solutions, gb_error *error);
/* Gives built solutions their data files, and makes them use the package's file names. With
 * `only_files`, the standard streams then lead nowhere. */
bool gb_package_wrap(const gb_package *package, gb_programs *solutions, bool only_files,
                     gb_error *error);
/* Runs the submissions that must not time out, and sets the plan's time limit by them. */
bool gb_package_work_out_time_limit(gb_package *package, gb_program_plan *plan,
                                    const gb_driver *driver, gb_error *error);
void gb_package_name_groups(gb_package *package, const gb_set *set, gb_run *run);
/* For a run of its submissions: marks the failures that they promised, and adds a reason for each
 * broken promise. */
void gb_package_hold_to_promises(gb_package *package, gb_run *run);
/* After that, if the time limit was worked out: adds a reason for each submission that must time
 * out, and does so too narrowly. */
bool gb_package_check_time_margin(const gb_package *package, const gb_program_plan *plan,
                                  gb_driver *driver, gb_error *error);
/* Tells of PyPy where a Python program timed out for want of it. */
void gb_package_explain_timeouts(const gb_package *package, const gb_programs *solutions,
                                 gb_run *run);
