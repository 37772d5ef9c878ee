#include "usage/tables.h"

#include "base/cpu.h"
#include "base/numbers.h"

#define ANY SIZE_MAX
#define SANDBOX                                                                                    \
    "Each program is confined: it reads the system and its own sources, and writes only in "       \
    "its working directory."

const cli_command cli_commands[CLI_COMMAND_COUNT] = {
    [CLI_RUN] = {"run", "SET... [-- COMMAND...]", 1, ANY, CLI_FILES, true,
                 "Solve every case and write its output",
                 "Writes DIR/NAME.out for each case, and DIR/report.json. A SET is a directory, "
                 "one case file, or a zip or tar archive; any file may be compressed with gzip, "
                 "zstd, xz or bzip2. An output appears whole or not at all. With --solution or a "
                 "COMMAND, that program makes the answers.",
                 "gridbatch run tests -o out\n"
                 "gridbatch run tests.zip --verify --report report.html\n"
                 "gridbatch run tests -o out --resume\n"
                 "gridbatch run tests --update\n"
                 "gridbatch run tests --plugin life.c --verify\n"
                 "gridbatch run tests --verify -e 1e-6 -- python3 main.py"},
    [CLI_VERIFY] = {"verify", "SET...", 1, ANY, CLI_FILES, false,
                    "Hold each case's answer against its expected file",
                    "Writes no outputs. Where a problem has many right answers, its checker "
                    "decides instead of a comparison.",
                    "gridbatch verify tests\n"
                    "gridbatch verify tests --only 'secret/*' --report junit.xml\n"
                    "gridbatch verify tests --outputs their-outputs\n"
                    "gridbatch verify all --plugin 'life/*=life.c' --plugin 'maze/*=maze.c' -t 2"},
    [CLI_SOLVE] = {"solve", "[FILE]", 0, 1, CLI_FILES, false, "Solve one case",
                   "Reads FILE or standard input, plain or compressed, and writes the answer to "
                   "standard output.",
                   "gridbatch solve tests/01.in\n"
                   "printf '1 2 5\\n.O\\n' | gridbatch solve"},
    [CLI_LIST] = {"list", "SET...", 1, ANY, CLI_FILES, false, "List the cases of a set",
                  "Prints each case's name, input file and expected file, separated by tabs.",
                  "gridbatch list tests\n"
                  "gridbatch list -v tests.zip"},
    [CLI_VALIDATE] = {"validate", "[SET...]", 0, ANY, CLI_FILES, false,
                      "Hold inputs to the statement's limits and exact format",
                      "Gives the place of every violation, and points out duplicate cases. With "
                      "no SET it reads one case on standard input, as the validator of another "
                      "judge system.",
                      "gridbatch validate tests\n"
                      "gridbatch validate -p bomberman-large tests\n"
                      "gridbatch validate -p islands --protocol kattis < tests/01.in"},
    [CLI_GEN] = {"gen", "PROBLEM -o DIR", 1, 1, CLI_PROBLEMS, false,
                 "Generate cases with their answers",
                 "Writes NAME.in and NAME.ans pairs; without --kind, a whole contest-grade set. "
                 "The same seed gives the same bytes on any machine. 'gridbatch info' lists the "
                 "kinds.",
                 "gridbatch gen islands -o tests\n"
                 "gridbatch gen islands -o big --kind random --density 0.6 --count 20\n"
                 "gridbatch gen bomberman -o small --kind checker --size 20x30 --steps 5"},
    [CLI_CHECK] =
        {"check", "INPUT OUTPUT [ANSWER]", 2, ANY, CLI_FILES, false,
         "Act as the checker of another judge system",
         "The order of the operands and the exit status follow the protocol. testlib: "
         "INPUT OUTPUT [ANSWER [RESULT_FILE [-appes]]]; 0 accepted, 1 wrong, 2 malformed, 3 the "
         "input, the answer or the checker failed. kattis: INPUT ANSWER FEEDBACK_DIR, with the "
         "output on standard input; 42 accepted, 43 wrong. cms: INPUT ANSWER OUTPUT, and the score "
         "on standard output. boj: the same operands; 0 accepted, 1 wrong.",
         "gridbatch check 01.in 01.out 01.ans\n"
         "gridbatch check --protocol kattis 01.in 01.ans feedback < 01.out"},
    [CLI_JUDGE] =
        {"judge", "SET... [--solution FILE | -- COMMAND...]", 1, ANY, CLI_FILES, true,
         "Run other programs on a set and give verdicts",
         "Works for any problem that reads standard input and writes standard output. "
         "A solution is an executable, or a C, C++, Python, Java or Rust source. With "
         "--problem the statement's limits apply, and gridbatch's own answer stands in "
         "for an absent expected file. A Kattis or Polygon package gives its limits and checker, "
         "and with no solution named, its own submissions are held to their promises.\n" SANDBOX,
         "gridbatch judge tests --solution main.cpp -t 2\n"
         "gridbatch judge tests -- python3 main.py\n"
         "gridbatch judge tests --solution submissions --report grades.csv\n"
         "gridbatch judge tests -p islands --solution naive.c --expect wrong"},
    [CLI_STRESS] = {"stress", "[PROBLEM] (--solution FILE | -- COMMAND...)", 0, 1, CLI_PROBLEMS,
                    true, "Find a small input that a program gets wrong",
                    "Tries small grids, then random and adversarial ones, within the statement's "
                    "limits. Shrinks the first that fails, shows it, saves it as DIR/NAME.in and "
                    "DIR/NAME.ans, and exits with 1. For a problem of your own, give --generator, "
                    "and --reference, --checker or --plugin.\n" SANDBOX,
                    "gridbatch stress islands --solution main.cpp\n"
                    "gridbatch stress --generator gen.py --reference slow.py --solution main.cpp\n"
                    "gridbatch stress whiten --seconds 60 -o found -- ./a.out"},
    [CLI_REPORT] = {"report", "REPORT.json...", 1, ANY, CLI_FILES, false,
                    "Merge stored reports and write them in any format",
                    "Given the reports of a run's shards, it names any shard that is missing, "
                    "doubled, from another set or checked in another way, and exits with 1.",
                    "gridbatch report out/report.json --report report.html\n"
                    "gridbatch report out/report-*.json --report merged.json"},
    [CLI_COMPARE] =
        {"compare", "REPORT.json...", 1, ANY, CLI_FILES, false,
         "Hold the last run against the earlier ones",
         "Two reports are the old and the new; more are put in the order of their start times. "
         "Exits with 1 if a case newly fails or is gone, a promise is broken, or a figure is over "
         "the limit that a --fail option sets. A figure's baseline is the median of its best three "
         "runs in a row.",
         "gridbatch compare old.json new.json --fail-slower 25\n"
         "gridbatch compare nightly/*.json --fail-cpu 20 --report trend.html\n"
         "gridbatch compare nightly/*.json --fail-cpu 20 --since v2.0"},
    [CLI_BENCH] =
        {"bench", "SET...", 1, ANY, CLI_FILES, false,
         "Find the best thread count for a set, and what limits its run",
         "Runs the set under each setting in turn, and holds each against the floor: the same "
         "reads and writes with no computing. It works in a scratch folder and leaves nothing.",
         "gridbatch bench tests\n"
         "gridbatch bench tests -j 1,4,16 --verify -o /scratch --report bench.html"},
    [CLI_SHOW] = {"show", "INPUT [OUTPUT] -o FILE.png", 1, 2, CLI_FILES, false,
                  "Draw a case and its answer",
                  "With OUTPUT, it also marks the cells where that is wrong.",
                  "gridbatch show tests/01.in -o 01.png\n"
                  "gridbatch show tests/01.in theirs/01.out -o 01.png"},
    [CLI_INFO] = {"info", "", 0, 0, CLI_NO_COMPLETION, false,
                  "Show the version, problems, kernels and gzip library",
                  "Also lists each problem's generator kinds.", "gridbatch info"},
};

enum {
    RUN = 1 << CLI_RUN,
    VERIFY = 1 << CLI_VERIFY,
    SOLVE = 1 << CLI_SOLVE,
    LIST = 1 << CLI_LIST,
    VALIDATE = 1 << CLI_VALIDATE,
    GEN = 1 << CLI_GEN,
    CHECK = 1 << CLI_CHECK,
    JUDGE = 1 << CLI_JUDGE,
    STRESS = 1 << CLI_STRESS,
    REPORT = 1 << CLI_REPORT,
    COMPARE = 1 << CLI_COMPARE,
    BENCH = 1 << CLI_BENCH,
    SHOW = 1 << CLI_SHOW,
    EVERY = (1 << CLI_COMMAND_COUNT) - 1,
    SETS = RUN | VERIFY | LIST | VALIDATE | JUDGE,
    PROGRAMS = RUN | JUDGE | STRESS
};

#define FIELD(name, value_name, field, type) name, value_name, offsetof(cli_arguments, field), type
#define FLAG(name, field) FIELD(name, NULL, field, CLI_FLAG)
#define TEXT(name, value_name, field) FIELD(name, value_name, field, CLI_TEXT)
#define TEXTS(name, value_name, field) FIELD(name, value_name, field, CLI_TEXTS)
#define NUMBER(name, value_name, field) FIELD(name, value_name, field, CLI_NUMBER)
#define REAL(name, value_name, field) FIELD(name, value_name, field, CLI_REAL)

const cli_option cli_options[] = {
    {TEXT("output", "DIR", output), RUN, .help = "Where to write (default: gridbatch-out)",
     .letter = 'o', .completion = CLI_DIRECTORIES},
    {TEXT("output", "DIR", output), GEN, .help = "Where to write", .letter = 'o',
     .completion = CLI_DIRECTORIES},
    {TEXT("output", "DIR", output), STRESS,
     .help = "Where to save the case (default: gridbatch-stress)", .letter = 'o',
     .completion = CLI_DIRECTORIES},
    {TEXT("output", "DIR", output), BENCH,
     .help = "Work below this directory, and so on its disk (default: .)", .letter = 'o',
     .completion = CLI_DIRECTORIES},
    {TEXT("output", "FILE", output), SHOW, .help = "The PNG file to write", .letter = 'o',
     .completion = CLI_FILES},
    {FLAG("verify", verify), RUN | BENCH,
     .help = "Also hold each answer against its expected file"},
    {FLAG("update", update), RUN, .help = "Write the set's expected files in place instead"},
    {FLAG("gzip", gzip), RUN | GEN | BENCH, .help = "Compress the files"},
    {FLAG("resume", resume), RUN, .help = "Keep outputs that are intact and up to date"},
    {FLAG("force", force), RUN | GEN | STRESS, .help = "Replace files that are in the way"},
    {FLAG("sync", sync), RUN, .help = "Flush each file to the disk before it appears"},
    {TEXT("outputs", "DIR", outputs), VERIFY, .help = "Judge the files DIR/NAME.out[.gz]",
     .completion = CLI_DIRECTORIES},

    {TEXT("kind", "KIND", kind), GEN, .help = "Make cases of this kind only",
     .completion = CLI_KINDS},
    {TEXT("size", "RxC", size), GEN, .help = "Rows and columns (default: the statement's largest)"},
    {NUMBER("count", "N", count), GEN, .help = "How many cases (default: 1)", .min = 1, .max = 1e7},
    {REAL("density", "SHARE", density), GEN, .help = "The share of set cells, from 0 to 1",
     .max = 1},
    {NUMBER("steps", "N", steps), GEN, .help = "Bomberman's number of seconds", .max = 1e18},
    {NUMBER("seed", "S", seed), GEN | STRESS, .help = "The random seed (default: 1)",
     .max = 0x1p64},
    {TEXT("generator", "FILE", generator), STRESS,
     .help = "A program that prints one input for the seed in its first argument",
     .completion = CLI_FILES},
    {TEXT("reference", "FILE", reference), STRESS, .help = "A program whose answers are right",
     .completion = CLI_FILES},
    {TEXT("validator", "FILE", validator), STRESS,
     .help = "A program that exits with 0 or 42 if its input keeps the statement",
     .completion = CLI_FILES},
    {REAL("seconds", "S", seconds), STRESS, .help = "How long to search (default: 10)",
     .min = 0.001, .max = 1e9},

    {TEXTS("solution", "FILE", solutions), JUDGE,
     .help = "A program, or a directory of them; may be repeated", .completion = CLI_FILES},
    {TEXTS("solution", "FILE", solutions), RUN, .help = "Make the answers with this program",
     .completion = CLI_FILES},
    {TEXTS("solution", "FILE", solutions), STRESS, .help = "The program to test",
     .completion = CLI_FILES},
    {REAL("time-limit", "SECONDS", time_limit), VERIFY,
     .help = "A plug-in's CPU time for a case (default: no limit)", .letter = 't', .min = 0.001,
     .max = 1e6},
    {REAL("time-limit", "SECONDS", time_limit), RUN,
     .help = "CPU time for a case (default: none for a plug-in; the statement's, else 10, for a "
             "solution)",
     .letter = 't', .min = 0.001, .max = 1e6},
    {REAL("time-limit", "SECONDS", time_limit), JUDGE | STRESS,
     .help = "A solution's CPU time for a case (default: the statement's, else 10)", .letter = 't',
     .min = 0.001, .max = 1e6},
    {NUMBER("memory-limit", "MB", memory_limit), PROGRAMS,
     .help = "A solution's memory (default: the statement's, else 1024)", .min = 1, .max = 1e9},
    {NUMBER("output-limit", "MB", output_limit), PROGRAMS,
     .help = "A solution's output (default: 256)", .min = 1, .max = 1e9},
    {TEXT("compare", "HOW", compare), PROGRAMS | VERIFY,
     .help = "How outputs are compared (default: lines)", .choices = "lines tokens exact kattis"},
    {REAL("tolerance", "E", tolerance), PROGRAMS | VERIFY,
     .help = "Accept real numbers within this absolute or relative error", .letter = 'e',
     .max = 1e18},
    {TEXT("checker", "FILE", checker), PROGRAMS | VERIFY, .help = "A program that decides instead",
     .completion = CLI_FILES},
    {TEXT("protocol", "P", protocol), PROGRAMS | VERIFY | CHECK,
     .help = "The checker's protocol (default: testlib)", .choices = "testlib kattis cms boj"},
    {TEXT("protocol", "P", protocol), VALIDATE,
     .help = "Exit as this system's validators do (default without a SET: testlib)",
     .choices = "testlib kattis cms boj"},
    {TEXTS("expect", "STATUS", expect), JUDGE,
     .help =
         "Succeed only if each solution gets this status on some case; if repeated, any of them",
     .choices = "wrong timeout memory output-limit crash compile-error"},
    {FLAG("fail-fast-each", fail_fast_each), JUDGE,
     .help = "Stop each solution at its own first failure"},
    {TEXTS("language", "EXT=COMMAND", languages), PROGRAMS | VERIFY,
     .help = "Run sources that end in .EXT with this interpreter; may be repeated"},
    {TEXTS("allow-read", "PATH", allow_read), PROGRAMS | VERIFY,
     .help = "Let programs read this file or directory; may be repeated", .completion = CLI_FILES},
    {TEXTS("allow-write", "PATH", allow_write), PROGRAMS | VERIFY,
     .help = "Let programs read and write it; may be repeated", .completion = CLI_FILES},
    {TEXTS("allow-env", "NAME", allow_env), PROGRAMS | VERIFY,
     .help = "Let programs see this environment variable; may be repeated"},
    {FLAG("no-sandbox", no_sandbox), PROGRAMS | VERIFY,
     .help = "Run programs with all your rights"},
    {TEXT("testset", "NAME", ignored), CHECK, .help = "Ignored; Polygon passes it to checkers"},
    {TEXT("group", "NAME", ignored), CHECK, .help = "Ignored likewise"},
    {REAL("fail-wall", "PERCENT", fail_wall), COMPARE,
     .help = "Fail if the wall time is more than this over its baseline", .max = 1e9},
    {REAL("fail-cpu", "PERCENT", fail_cpu), COMPARE,
     .help = "The same for CPU time, which is steadiest on a shared machine", .max = 1e9},
    {REAL("fail-memory", "PERCENT", fail_memory), COMPARE, .help = "The same for peak memory",
     .max = 1e9},
    {REAL("fail-slower", "PERCENT", fail_slower), COMPARE,
     .help = "The same for each problem's time on unchanged inputs", .max = 1e9},
    {TEXT("since", "LABEL", since), COMPARE,
     .help = "Accept a slowdown: start the history at the run with this label or file name"},
    {FLAG("keep-order", keep_order), COMPARE,
     .help = "Take the reports as given, not by their start times"},
    {TEXT("jobs", "LIST", job_list), BENCH,
     .help = "Thread counts, as 1,2,8 (default: 1, 2, 4... up to the CPUs)", .letter = 'j'},
    {TEXT("kernel", "LIST", kernel_list), BENCH,
     .help = "Kernels, as scalar,avx2 (default: the fastest)"},
    {NUMBER("rounds", "N", rounds), BENCH,
     .help = "Timed runs of each setting, after a warm-up (default: 5)", .min = 1, .max = 1e4},

    {TEXT("problem", "NAME", problem), (SETS & ~JUDGE) | SOLVE | CHECK | SHOW | BENCH,
     .help = "The problem (default: told from each file)", .letter = 'p',
     .completion = CLI_PROBLEMS},
    {TEXT("problem", "NAME", problem), JUDGE,
     .help = "The problem (default: none, and inputs are just bytes)", .letter = 'p',
     .completion = CLI_PROBLEMS},
    {TEXTS("plugin", "[GLOB=]FILE", plugins), RUN | VERIFY | LIST | BENCH | JUDGE,
     .help = "A problem of your own: a C or C++ source, or a shared object. It runs with your "
             "rights. With GLOB it takes the cases of matching names, and may be repeated",
     .completion = CLI_FILES},
    {TEXTS("plugin", "FILE", plugins), SOLVE | CHECK | SHOW | STRESS,
     .help =
         "A problem of your own: a C or C++ source, or a shared object. It runs with your rights",
     .completion = CLI_FILES},
    {NUMBER("jobs", "N", jobs), SETS | GEN, .help = "Threads (default: all usable CPUs)",
     .letter = 'j', .min = 1, .max = GB_MAX_THREADS},
    {NUMBER("jobs", "N", jobs), STRESS,
     .help = "Threads (default: all usable CPUs with --generator, else 1)", .letter = 'j', .min = 1,
     .max = GB_MAX_THREADS},
    {TEXTS("pair", "IN:OUT", pairs), SETS | BENCH,
     .help = "Also take this layout, as '*.dat:*.res'; may be repeated"},
    {TEXTS("only", "GLOB", only), SETS | BENCH,
     .help = "Take only matching names; may be repeated"},
    {TEXTS("exclude", "GLOB", exclude), SETS | BENCH,
     .help = "Leave out matching names; may be repeated"},
    {TEXT("shard", "I/N", shard), SETS | BENCH,
     .help = "Take the I-th of N shares; 'auto' asks MPI or Slurm"},
    {NUMBER("memory-budget", "MB", memory_budget), (SETS & ~LIST) | BENCH,
     .help = "Let cases wait rather than take more memory (default: 80% of what is free)", .min = 1,
     .max = 1e9},
    {FLAG("archives", archives), SETS | BENCH, .help = "Search the archives inside a folder too"},
    {FLAG("no-package", no_package), SETS | BENCH,
     .help = "Take a Kattis or Polygon package as a mere folder of files"},
    {FLAG("fail-fast", fail_fast), SETS, .help = "Stop at the first failure"},
    {NUMBER("repeat", "N", repeat), SETS, .help = "Time each case N times, after a warm-up",
     .min = 1, .max = 1e5},
    {TEXTS("report", "FILE", reports), SETS | REPORT | COMPARE,
     .help = "Write a .json, .csv, .xml (JUnit), .html or .md report. md:PATH and so on take any "
             "name, and '-' is JSON to standard output. May be repeated",
     .completion = CLI_FILES},
    {TEXTS("report", "FILE", reports), BENCH,
     .help = "Write a .json, .csv, .html or .md report, or with '-' JSON to standard output; may "
             "be repeated",
     .completion = CLI_FILES},
    {TEXT("label", "TEXT", label), SETS | REPORT | COMPARE | BENCH,
     .help = "A name for this run, in its reports"},
    {FLAG("quiet", quiet), BENCH | SETS | GEN | STRESS | REPORT | COMPARE | SHOW,
     .help = "Print only failures", .letter = 'q'},
    {FLAG("verbose", verbose), BENCH | SETS | GEN | STRESS | REPORT | COMPARE, .help = "Print more",
     .letter = 'v'},
    {TEXT("color", "WHEN", color), BENCH | SETS | STRESS | REPORT | COMPARE,
     .help = "When to use colour (default: auto)", .choices = "auto always never"},
    {FLAG("help", help), EVERY, .help = "Show this help", .letter = 'h'},
};

const size_t cli_option_count = GB_COUNT(cli_options);
_Static_assert(GB_COUNT(cli_options) <= CLI_MOST_OPTIONS,
               "cli_arguments.given has a flag for each row");

const cli_topic cli_topics[] = {
    {"Exit status", "0\tEvery case is fine\n"
                    "1\tAt least one is not\n"
                    "2\tWrong usage, no cases found, or the run could not go on"},
    {"Environment", "GRIDBATCH_KERNEL\tForces a kernel: scalar, avx2, avx512 or neon\n"
                    "OMP_NUM_THREADS\tThe default number of threads\n"
                    "NO_COLOR\tTurns colour off\n"
                    "TMPDIR\tWhere archives are unpacked and solutions built\n"
                    "CFLAGS, CXXFLAGS\tFurther flags for C and C++ solutions and plug-ins"},
    {NULL, NULL},
};
