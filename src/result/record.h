/* What happened to one case. */
#pragma once

#include "base/error.h"
#include "problem/diff.h"

typedef enum gb_status {
    GB_STATUS_OK,
    GB_STATUS_WRONG,
    GB_STATUS_INVALID,
    GB_STATUS_MISSING,
    GB_STATUS_ERROR,
    GB_STATUS_TIMEOUT,
    GB_STATUS_MEMORY,
    GB_STATUS_OUTPUT_LIMIT,
    GB_STATUS_CRASH,
    GB_STATUS_COMPILE_ERROR,
    GB_STATUS_SKIPPED,
    GB_STATUS_COUNT
} gb_status;

typedef enum gb_phase {
    GB_PHASE_READ,
    GB_PHASE_SOLVE,
    GB_PHASE_WRITE,
    GB_PHASE_CHECK,
    GB_PHASE_COUNT
} gb_phase;

/* crew/mailbox.c carries it between processes, and must know each of its pointers. */
typedef struct gb_record {
    const char *name;    /* borrowed from the set or the run's arena; any bytes */
    const char *problem; /* borrowed; NULL if unknown */
    char *message;       /* owned; NULL for none; any bytes */
    gb_diff *diff;       /* owned; NULL for none */
    const char *group;   /* borrowed: its test group in a package, or NULL */
    gb_status status;
    bool promised; /* it failed as its submission may, which does not fail the run */
    bool decided;  /* before the run, as by a compile error, so that no thread takes it */
    bool reused;   /* --resume kept the output */
    bool written;  /* its answer was stored; not in reports */
    bool updated;  /* --update wrote the expected file */
    uint32_t rows, cols;
    uint32_t thread;
    uint32_t solution;                  /* an index into the run's solutions, if it has any */
    uint32_t part;                      /* an index into the run's parts, if it has any */
    uint64_t input_bytes, output_bytes; /* as stored */
    uint64_t input_id;                  /* 0 if the input was not read */
    uint64_t start_ns;                  /* since the run began */
    uint64_t phase_ns[GB_PHASE_COUNT], total_ns;
    uint64_t idle_ns;     /* before the attempt that counted; the loop takes it off the total */
    uint64_t cpu_wait_ns; /* of the time that it held its thread, for a CPU */
    uint64_t min_ns, spread_ns;         /* under --repeat */
    uint64_t elapsed_ns;                /* under --repeat: of all passes, the warm-up too */
    uint64_t cpu_ns, peak_memory_bytes; /* of a judged program */
} gb_record;

const char *gb_status_name(gb_status status);
bool gb_status_parse(const char *name, gb_status *status);
const char *gb_phase_name(gb_phase phase);

static inline bool gb_status_failed(gb_status status) {
    return status != GB_STATUS_OK && status != GB_STATUS_SKIPPED;
}

/* Sets the status, and puts the text before any message that is there. */
void gb_record_set(gb_record *record, gb_status status, const char *format, ...) GB_PRINTF(3, 4);
/* Adds to the end of the message. */
void gb_record_note(gb_record *record, const char *format, ...) GB_PRINTF(2, 3);
/* `error`, or `skipped` if cancelled. Locates the error in `file` unless NULL. Returns false. */
bool gb_record_fail(gb_record *record, gb_error *error, const char *file);
/* The same, but an error in the content is `invalid`. */
bool gb_record_fail_input(gb_record *record, gb_error *error, const char *file);

/* Gives `record` the status, message and diff of `other`, which is left empty. */
void gb_record_take_verdict(gb_record *record, gb_record *other);
/* Never NULL. A failure whose message found no memory says so. */
const char *gb_record_message(const gb_record *record);

/* Makes it a skipped case again, keeping only its name and solution. */
void gb_record_reset(gb_record *record);
