/* What gridbatch and its supervisor say to each other: a request, then an ending, each one packet.
 * Both sides come from the same build. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The descriptors that the supervisor is started with. */
enum {
    GB_WIRE_SOCKET = 3,
    GB_WIRE_INPUT,
    GB_WIRE_OUTPUT,
    GB_WIRE_FIRST_FREE
};

enum {
    GB_WIRE_WORD_BYTES = 128 * 1024,
    GB_WIRE_WORDS = 4096,
    GB_STDERR_KEPT = 4096
};

/* Followed by the words of the command, each ending in a NUL. The first is an absolute path. With
 * no words, it only asks for the guards. The grants follow in packets of their own. */
typedef struct gb_request {
    uint64_t cpu_ns, wall_ns, memory_bytes, stack_bytes, output_bytes;
    /* A compiler: it stays in the user's directory, and its standard error joins its output. */
    uint64_t is_tool;
    uint64_t counts_all_output; /* as in gb_limits */
    uint64_t is_confined, grant_bytes;
} gb_request;

/* What a confined program is kept from, beyond its grants. */
typedef enum gb_guard {
    GB_GUARD_FILES = 1,
    GB_GUARD_ATTRIBUTES = 2, /* changing the modes, times and owners of files */
    GB_GUARD_NETWORK = 4,
    GB_GUARD_SIGNALS = 8
} gb_guard;

/* A grant is one of these letters, then a real path and a NUL. It holds for all below the path. */
typedef enum gb_grant_kind {
    GB_GRANT_LIST = 'l', /* the names in a folder */
    GB_GRANT_READ = 'r',
    GB_GRANT_OWN = 'o', /* the same, of what makes the program the one that it is */
    GB_GRANT_WRITE = 'w',
    GB_GRANT_VARIABLE = 'v' /* with a name in the environment in place of the path */
} gb_grant_kind;

typedef enum gb_breach {
    GB_BREACH_NONE,
    GB_BREACH_CPU,
    GB_BREACH_WALL,
    GB_BREACH_MEMORY,
    GB_BREACH_OUTPUT
} gb_breach;

/* Phrases that decide a checker's ruling. They are noted wherever they stand in standard error. */
typedef enum gb_said {
    GB_SAID_PARTIAL,
    GB_SAID_POINTS,
    GB_SAID_TRACEBACK,
    GB_SAID_ASSERTION,
    GB_SAID_COUNT
} gb_said;

typedef struct gb_ending {
    int start_failure; /* an errno: the program never ran */
    int wait_status;
    gb_breach breach;
    unsigned guards; /* those that were in force */
    uint32_t stderr_size;
    uint64_t cpu_ns, wall_ns, peak_memory_bytes, output_bytes;
    uint64_t other_bytes; /* of standard error, and in the end of the files that it wrote */
    bool said[GB_SAID_COUNT];
    /* The state of the machine, if the program failed. */
    uint64_t free_disk_bytes;
    bool memory_ran_out; /* the kernel has killed some process for it since the last failure */
    char exception[256]; /* the first line that starts "Exception in thread", or "" */
    char stderr_tail[GB_STDERR_KEPT]; /* only the part in use is sent */
} gb_ending;
