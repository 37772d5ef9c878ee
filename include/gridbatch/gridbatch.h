/* libgridbatch: solve, check and batch-run grid problems.
 *
 * The library's own code never prints, exits or installs a signal handler. Two libraries under it
 * may end the process when the system refuses them memory or a thread: OpenMP and libarchive.
 *
 * Different handles may be used on different threads at once; one handle serves one thread at a
 * time, except where a function says otherwise. Strings that a function is given are copied.
 * Strings that it returns belong to the handle, and may hold any bytes that a file name does.
 *
 * Enumerations only grow: expect values that are not listed here. */
#ifndef GRIDBATCH_GRIDBATCH_H
#define GRIDBATCH_GRIDBATCH_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define GRIDBATCH_API __attribute__((visibility("default")))
#define GRIDBATCH_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define GRIDBATCH_API
#define GRIDBATCH_PRINTF(text, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the library in use, as "MAJOR.MINOR.PATCH". */
GRIDBATCH_API const char *gridbatch_version(void);

typedef enum gridbatch_status {
    GRIDBATCH_OK = 0,      /* solved or accepted */
    GRIDBATCH_WRONG = 1,   /* the answer is not right */
    GRIDBATCH_INVALID = 2, /* the input is not a case */
    GRIDBATCH_MISSING = 3, /* there is no expected file, or one without an input */
    GRIDBATCH_ERROR = 4,   /* a file or memory failed, or an argument makes no sense */
    GRIDBATCH_SKIPPED = 5  /* not reached, because the run was cancelled */
} gridbatch_status;

/* "ok", "wrong" and so on, as in reports; "unknown" for any other value. */
GRIDBATCH_API const char *gridbatch_status_name(gridbatch_status status);

/* ---- A problem of one's own ----
 *
 * Its functions are called on several threads at once, each thread with a task of its own. They run
 * in the calling process, and must not leave by exit, longjmp or a C++ exception. What a task hands
 * out, but for its scratch memory, lasts until the next case. */

/* One thread's work on the case at hand. Only that thread may use it, and not from inside an OpenMP
 * region of its own. */
typedef struct gridbatch_task gridbatch_task;

/* A grid of characters or of integers; the other pointer is NULL. The cell in row r and column c,
 * from 0, has the index r * stride + c. The stride is cols + 1, so an index means the same cell in
 * all grids of one size. A frame one cell wide lies around the grid, and may be read. That of
 * characters holds '\n'; that of integers holds what the function that made the grid says. */
typedef struct gridbatch_grid {
    char *cells;
    int64_t *integers;
    ptrdiff_t rows, cols, stride;
} gridbatch_grid;

/* A case that has been read and checked. With `reads_input`, only `context` is set. gridbatch makes
 * this, and may add members at its end. */
typedef struct gridbatch_input {
    /* The cell in row r and column c, from 0, is cells[r * stride + c]. A frame one cell wide lies
     * around the grid. It may be read, and holds '\n', which is no problem's cell. */
    const char *cells;
    ptrdiff_t rows, cols, stride;
    const int64_t *numbers; /* all of the header's, in their order */
    /* Only for a problem without a header, where all the above are 0: the file's bytes,
     * uncompressed, and followed by a NUL that `size` does not count. */
    const char *bytes;
    size_t size;
    void *context;       /* the problem's */
    gridbatch_grid grid; /* `cells` and its size again, for functions that take a grid; read only */
} gridbatch_input;

/* Members may be added at the end, and will mean "as before" when they are 0. */
typedef struct gridbatch_problem {
    size_t size;      /* sizeof(gridbatch_problem) */
    const char *name; /* for reports: 1 to 63 printable ASCII characters */
    /* Names for the header's numbers, separated by blanks, as "R C N". R is the number of rows and
     * C of columns; with only one of them the grid is square. There are at most 16 numbers, from 0
     * to 2^63 - 1. NULL if the problem reads its input itself, or takes it as bytes. */
    const char *header;
    /* The characters of an input's cells, as ".#": printable ASCII but for blank, ',' and ';'. A
     * lower-case letter that is not among them is read as its capital. NULL without a header. */
    const char *cells;
    /* Gives the task its answer and returns OK. Or returns INVALID to refuse the
     * input, or ERROR. The answer must depend on the input alone. */
    gridbatch_status (*solve)(gridbatch_task *task, const gridbatch_input *input);
    /* NULL if only one answer is right: lines are then compared. Otherwise it returns OK, WRONG or
     * ERROR for `answer`, and is called after `solve`. `reference` is taken to be right, as for its
     * cost. An expected file and solve's answer are each held against the other. Both are strings,
     * in which each line ends in '\n', with no blanks before that and no blank line at the end. */
    gridbatch_status (*check)(gridbatch_task *task, const gridbatch_input *input,
                              const char *answer, const char *reference);
    void *context;
    /* May be NULL. Resuming starts over when the file that holds `solve` changes, or this text. So
     * put here whatever else the answers depend on, such as the settings in `context`. */
    const char *version;
    /* 1 if `solve` takes its input with the gridbatch_read functions, in place of a `header`. It
     * must read all of it. `check` may read it again, from the start. To tell whether a file is a
     * case, `solve` may also be called without one, and is then ended at its first read. */
    int reads_input;
} gridbatch_problem;

/* A plug-in for the command is a source or shared object that defines this. */
extern GRIDBATCH_API const gridbatch_problem gridbatch_plugin;

/* When memory runs out, the functions of this part give NULL or do nothing, and the case is an
 * ERROR whatever is returned. The answer is all that they are given, in its order. */

/* At least `size` bytes, aligned for any type. They keep their content from call to call and from
 * case to case, but may move when they grow, and start afresh when memory is short. Bytes that are
 * new are 0. */
GRIDBATCH_API void *gridbatch_task_scratch(gridbatch_task *task, size_t size);
/* Adds a grid of characters to the answer, to be filled in place, and returns its cells. Set each
 * to a printable character: one that is left 0 is an ERROR. Its sides are at most 1,000,000, and it
 * has 1 to 2^31 cells. Without `reads_input`, it takes the place of one that was added so just
 * before.
 */
GRIDBATCH_API char *gridbatch_task_grid(gridbatch_task *task, ptrdiff_t rows, ptrdiff_t cols);
/* These add text to the answer. */
GRIDBATCH_API void gridbatch_task_write(gridbatch_task *task, const void *bytes, size_t size);
GRIDBATCH_API void gridbatch_task_printf(gridbatch_task *task, const char *format, ...)
    GRIDBATCH_PRINTF(2, 3);
/* Adds an integer and the character `after`, such as ' ' or '\n', or none for 0. It is several
 * times as fast as gridbatch_task_printf. */
GRIDBATCH_API void gridbatch_write_integer(gridbatch_task *task, int64_t value, char after);
/* Adds a copy of a grid, a row to a line, with one blank between integers. */
GRIDBATCH_API void gridbatch_write_grid(gridbatch_task *task, gridbatch_grid grid);
/* Gives the cause of a failure, and returns `status` for the function to return. */
GRIDBATCH_API gridbatch_status gridbatch_task_fail(gridbatch_task *task, gridbatch_status status,
                                                   const char *format, ...) GRIDBATCH_PRINTF(3, 4);

/* ---- Reading the input, for a problem with `reads_input` ----
 *
 * These functions, and those for grids below, need no check: they return only if they succeed.
 * Otherwise they end the case, as INVALID with the line and column of a bad input, or as an ERROR.
 * On the way out of the problem's function, C++ destructors run as for an exception, so nothing
 * between it and the call may be `noexcept`. Memory from malloc is not freed. */

enum {
    GRIDBATCH_ANY = -1 /* as a side of a grid: as large as the input has it */
};
/* The frame of a grid of integers that was read. */
#define GRIDBATCH_OUTSIDE INT64_MIN
/* As a grid's cells: every printable ASCII character but the blank. */
#define GRIDBATCH_VISIBLE                                                                          \
    "!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`"                           \
    "abcdefghijklmnopqrstuvwxyz{|}~"

/* Skips blanks, line ends, ',' and ';', and reads an integer from `least` to `most`. */
GRIDBATCH_API int64_t gridbatch_read_integer(gridbatch_task *task, int64_t least, int64_t most);
/* Skips blanks and line ends, and reads up to the next of them. The string may be changed. */
GRIDBATCH_API char *gridbatch_read_word(gridbatch_task *task);
/* The rest of a line that was partly read, if that is more than blanks. Else the next line, which
 * may be empty. Blanks at its end are left out. The string may be changed. */
GRIDBATCH_API char *gridbatch_read_line(gridbatch_task *task);
/* Reads a grid of the characters in `cells`, which may then be changed. A row is one word, or a
 * line of separated cells. With GRIDBATCH_ANY rows, the grid runs to a blank line or the input's
 * end. With GRIDBATCH_ANY columns, it is as wide as its first row. A side of 0 reads nothing.
 *
 * If the blank is among the cells, a row is a whole line as it stands, and a short one is filled up
 * with blanks. GRIDBATCH_ANY then runs to an empty line, and is as wide as the longest row. */
GRIDBATCH_API gridbatch_grid gridbatch_read_grid(gridbatch_task *task, ptrdiff_t rows,
                                                 ptrdiff_t cols, const char *cells);
/* The same for integers from `least` to `most`. If both sides are given, rows may run over the ends
 * of lines. The grid must then end with a line, and its lines not look like its rows or columns. */
GRIDBATCH_API gridbatch_grid gridbatch_read_integers(gridbatch_task *task, ptrdiff_t rows,
                                                     ptrdiff_t cols, int64_t least, int64_t most);
/* Whether nothing is left but blanks, line ends, ',' and ';'. It reads nothing. */
GRIDBATCH_API int gridbatch_at_end(gridbatch_task *task);

/* ---- Working with grids, for any problem ---- */

/* A grid of characters that are all `cell`, and one of integers that are 0, as its frame is. */
GRIDBATCH_API gridbatch_grid gridbatch_new_grid(gridbatch_task *task, ptrdiff_t rows,
                                                ptrdiff_t cols, char cell);
GRIDBATCH_API gridbatch_grid gridbatch_new_integers(gridbatch_task *task, ptrdiff_t rows,
                                                    ptrdiff_t cols);
/* Frees a grid before the case ends. Only a loop that makes many large ones needs to. */
GRIDBATCH_API void gridbatch_free_grid(gridbatch_task *task, gridbatch_grid grid);

/* The index of the one cell that holds `cell`. The input is INVALID if none does, or several. */
GRIDBATCH_API ptrdiff_t gridbatch_find(gridbatch_task *task, gridbatch_grid grid, char cell);

/* The functions below choose cells by a string of their characters, or all of them by NULL. In a
 * grid of integers, a digit stands for its number, here and in gridbatch_find. Cells are neighbours
 * if they share a side, and these flags may be combined with `|`. */
enum {
    GRIDBATCH_CORNERS = 1, /* cells that share a corner are neighbours too */
    GRIDBATCH_EQUAL = 2,   /* for regions: neighbours join only if they are equal */
    GRIDBATCH_ALL_BUT = 4  /* `cells` names those that are not chosen */
};

typedef struct gridbatch_regions {
    int64_t count;
    /* Each cell's region, numbered from 1 in the order of their first cells. Cells that are not
     * chosen, and the frame, hold 0. */
    gridbatch_grid labels;
    /* The number of cells with each label, from 0 to `count`. It is freed with `labels`. */
    int64_t *sizes;
} gridbatch_regions;

/* The connected regions of the chosen cells. Only counting them is quicker, and makes no grid. */
GRIDBATCH_API gridbatch_regions gridbatch_label_regions(gridbatch_task *task, gridbatch_grid grid,
                                                        const char *cells, unsigned flags);
GRIDBATCH_API int64_t gridbatch_count_regions(gridbatch_task *task, gridbatch_grid grid,
                                              const char *cells, unsigned flags);
/* For each cell, the fewest steps to it from any of the `sources`, where each step goes to a
 * neighbour among `cells`. Cells that cannot be reached, and the frame, hold -1. */
GRIDBATCH_API gridbatch_grid gridbatch_distances(gridbatch_task *task, gridbatch_grid grid,
                                                 const char *sources, const char *cells,
                                                 unsigned flags);

/* ---- One case in memory ----
 *
 * `problem` is "islands", "bomberman" or "whiten", or NULL to tell it from the input. Inputs and
 * answers are the bytes of a file, plain or gzip, and need no NUL. */

/* Working memory, kept from one case to the next. Reuse never changes a result. */
typedef struct gridbatch_solver gridbatch_solver;

/* NULL when memory runs out. */
GRIDBATCH_API gridbatch_solver *gridbatch_solver_new(void);
/* Accepts NULL. */
GRIDBATCH_API void gridbatch_solver_free(gridbatch_solver *solver);

/* From now on, a `problem` of NULL or of this one's name means this one. NULL takes it back. ERROR
 * if it is malformed, or of a newer version of this header. */
GRIDBATCH_API gridbatch_status gridbatch_solver_set_own_problem(gridbatch_solver *solver,
                                                                const gridbatch_problem *problem);

/* Returns OK, INVALID or ERROR. With OK, *answer is the answer's text, followed by a NUL that
 * *answer_size does not count; else NULL and 0. The text lasts until the next gridbatch_solve on
 * this solver, or until that is freed, so it may be passed to gridbatch_check. */
GRIDBATCH_API gridbatch_status gridbatch_solve(gridbatch_solver *solver, const char *problem,
                                               const void *input, size_t input_size,
                                               const char **answer, size_t *answer_size);

/* Whether `answer` is right for `input`: OK, WRONG, INVALID or ERROR. Where a problem has many
 * right answers, each of them is OK. */
GRIDBATCH_API gridbatch_status gridbatch_check(gridbatch_solver *solver, const char *problem,
                                               const void *input, size_t input_size,
                                               const void *answer, size_t answer_size);

/* Why the last solve or check was not OK, as "input:LINE:COLUMN: cause" or "answer:..."; else "".
 * The wording may change. It lasts until the next call on the solver. */
GRIDBATCH_API const char *gridbatch_solver_message(const gridbatch_solver *solver);

/* ---- A set of cases ---- */

/* The settings of a run, and afterwards its results. */
typedef struct gridbatch_batch gridbatch_batch;
/* The result of one case. It lasts until its batch is run again or freed. */
typedef struct gridbatch_case gridbatch_case;

/* Called as each case ends, on any of the run's threads but never on two at once. It may read
 * `result`, and call gridbatch_batch_cancel, but must not otherwise use the batch or throw. */
typedef void (*gridbatch_progress)(void *context, const gridbatch_case *result, size_t done,
                                   size_t total);

/* Flags for gridbatch_batch_run. Each does what the command's option of that name does. */
enum {
    GRIDBATCH_VERIFY = 1, /* hold each answer against its expected file */
    GRIDBATCH_GZIP = 2,   /* compress the outputs */
    GRIDBATCH_RESUME = 4, /* keep outputs that are intact and up to date */
    GRIDBATCH_FORCE = 8,  /* replace files in a directory that gridbatch has not written to */
    GRIDBATCH_SYNC = 16   /* flush each output to the disk before it appears */
};

/* NULL when memory runs out. */
GRIDBATCH_API gridbatch_batch *gridbatch_batch_new(void);
/* Accepts NULL. */
GRIDBATCH_API void gridbatch_batch_free(gridbatch_batch *batch);

/* Adds a directory, a case file or an archive. OK, or ERROR when memory runs out. */
GRIDBATCH_API gridbatch_status gridbatch_batch_add_set(gridbatch_batch *batch, const char *path);
/* NULL, the default, tells the problem from each file. ERROR for an unknown name. */
GRIDBATCH_API gridbatch_status gridbatch_batch_set_problem(gridbatch_batch *batch,
                                                           const char *problem);
/* Instead of that. ERROR if it is malformed, or of a newer version of this header. */
GRIDBATCH_API gridbatch_status gridbatch_batch_set_own_problem(gridbatch_batch *batch,
                                                               const gridbatch_problem *problem);
/* 0, the default, is OMP_NUM_THREADS or else all usable CPUs. */
GRIDBATCH_API void gridbatch_batch_set_threads(gridbatch_batch *batch, unsigned threads);
/* NULL, the default, is no callback. */
GRIDBATCH_API void gridbatch_batch_set_progress(gridbatch_batch *batch, gridbatch_progress callback,
                                                void *context);

/* Solves every case. Unless `output_directory` is NULL, writes NAME.out for each and report.json
 * there. Returns ERROR if the run itself could not go on, as when no case is found. Otherwise it
 * returns the status of the first case that failed, else SKIPPED if one was not reached, else OK.
 *
 * With more than one thread it uses OpenMP, which a child of fork() cannot use after its parent. */
GRIDBATCH_API gridbatch_status gridbatch_batch_run(gridbatch_batch *batch,
                                                   const char *output_directory, unsigned flags);

/* Makes the run under way, or else the next one, stop soon. Any thread or signal handler may call
 * this at any time. */
GRIDBATCH_API void gridbatch_batch_cancel(gridbatch_batch *batch);

/* Why the last call that returns a status was not OK; else "". The wording may change. */
GRIDBATCH_API const char *gridbatch_batch_message(const gridbatch_batch *batch);

/* The last run's cases, in natural order of their names. NULL for an index past the last. */
GRIDBATCH_API size_t gridbatch_batch_case_count(const gridbatch_batch *batch);
GRIDBATCH_API const gridbatch_case *gridbatch_batch_case(const gridbatch_batch *batch,
                                                         size_t index);

GRIDBATCH_API const char *gridbatch_case_name(const gridbatch_case *result);
GRIDBATCH_API gridbatch_status gridbatch_case_status(const gridbatch_case *result);
/* The cause of a failure, as "FILE:LINE:COLUMN: cause"; or a note; or "". */
GRIDBATCH_API const char *gridbatch_case_message(const gridbatch_case *result);
GRIDBATCH_API uint64_t gridbatch_case_total_ns(const gridbatch_case *result);

#ifdef __cplusplus
}
#endif

#endif
