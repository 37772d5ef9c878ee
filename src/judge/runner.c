#include "judge/runner.h"

#include "base/cpu.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/numbers.h"
#include "judge/supervisor/wire.h"
#include "judge/supervisor_start.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    CANCEL_CHECK_MS = 200,
    LEAST_MAPPED_BYTES = 256 * 1024,
    WANTED_DESCRIPTORS = 8 * GB_MAX_THREADS,
    /* So that endless recursion breaks the memory limit before it overflows the stack. */
    STACK_MARGIN = 8 << 20
};

struct gb_runner {
    const gb_cancel *cancel;
    gb_supervisor supervisor;
    char *directory;
    int input, output;
    char output_path[32];
    gb_file output_file;
    gb_phrase last_words;
    uint64_t max_stack_bytes, max_file_bytes;
};

static bool start(gb_runner *runner, gb_error *error) {
    runner->directory = gb_make_scratch_directory(error);
    return runner->directory && gb_supervisor_start(&runner->supervisor, runner->directory,
                                                    runner->input, runner->output, error);
}

static void stop(gb_runner *runner) {
    gb_supervisor_stop(&runner->supervisor);
    if (runner->directory)
        gb_remove_tree(runner->directory);
    free(runner->directory);
    runner->directory = NULL;
}

/* Each thread holds several descriptors, and the usual soft limit is only 1024. */
static void allow_more_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= WANTED_DESCRIPTORS)
        return;
    limit.rlim_cur = GB_MIN(limit.rlim_max, WANTED_DESCRIPTORS);
    setrlimit(RLIMIT_NOFILE, &limit);
}

gb_runner *gb_runner_new(const gb_cancel *cancel, gb_error *error) {
    gb_runner *runner = gb_allocate(1, sizeof *runner, error);
    if (!runner)
        return NULL;
    allow_more_descriptors();
    struct rlimit file_size;
    getrlimit(RLIMIT_FSIZE, &file_size);
    *runner = (gb_runner){
        .cancel = cancel,
        .input = gb_open_memory_file("input"),
        .output = gb_open_memory_file("output"),
        .output_file = {.path = runner->output_path, .label = "output", .never_gzip = true},
        /* Each thread of a program reserves this much, which must be possible. */
        .max_stack_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2,
        .max_file_bytes = file_size.rlim_max};
    bool opened = (runner->input >= 0 && runner->output >= 0) ||
                  gb_fail_errno(error, errno, "cannot make a file in memory");
    snprintf(runner->output_path, sizeof runner->output_path, "/proc/self/fd/%d", runner->output);
    if (opened && start(runner, error))
        return runner;
    gb_runner_free(runner);
    return NULL;
}

void gb_runner_free(gb_runner *runner) {
    if (!runner)
        return;
    stop(runner);
    if (runner->input >= 0)
        close(runner->input);
    if (runner->output >= 0)
        close(runner->output);
    free(runner);
}

const char *gb_runner_directory(const gb_runner *runner) {
    return runner->directory;
}

gb_phrase *gb_runner_last_words(gb_runner *runner) {
    return &runner->last_words;
}

const gb_file *gb_runner_output(const gb_runner *runner) {
    return &runner->output_file;
}

/* Mapping saves a copy. It is safe for this file alone, which nobody is left to shorten. */
bool gb_runner_output_is(const gb_runner *runner, const gb_file *file, gb_source *source) {
    off_t length = lseek(runner->output, 0, SEEK_END);
    size_t size = (size_t)length, matched = 0;
    gb_error unused;
    if (length < LEAST_MAPPED_BYTES ||
        !gb_source_open_file(source, file, GB_SOURCE_BYTES, &unused) || source->compressed ||
        gb_source_stored_size(source) != size)
        return false;
    char *output = mmap(NULL, size, PROT_READ, MAP_SHARED, runner->output, 0);
    if (output == MAP_FAILED)
        return false;
    for (size_t part; gb_source_fill(source, 1, &unused); matched += part) {
        part = gb_source_available(source);
        if (!part || part > size - matched || memcmp(source->next, output + matched, part) != 0)
            break;
        source->next = source->end;
    }
    munmap(output, size);
    return matched == size && source->ended && !gb_source_available(source);
}

uint64_t gb_wall_limit_ns(const gb_limits *limits) {
    return 2 * limits->time_ns + UINT64_C(2000000000);
}

bool gb_runner_feed(gb_runner *runner, gb_sink *sink, gb_content input, gb_error *error) {
    /* Writing over the last input reuses its pages, which is twice as fast as getting new ones. */
    lseek(runner->input, 0, SEEK_SET);
    if (!gb_sink_open_fd(sink, runner->input, GB_PLAIN, error) ||
        !gb_write_content(sink, input, error))
        return false;
    return ftruncate(runner->input, (off_t)sink->stored_bytes) == 0 ||
           gb_fail_errno(error, errno, "cannot copy the input");
}

static bool fits_request(const gb_buffer *words, gb_error *error) {
    if (words->failed)
        return gb_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < words->size; i++)
        count += !words->data[i];
    return (count <= GB_WIRE_WORDS && words->size <= GB_WIRE_WORD_BYTES) ||
           gb_fail(error, GB_ERROR_USAGE, "the command is too long");
}

static bool exchange(const gb_runner *runner, gb_request *request, const gb_buffer *words,
                     const char *grants, gb_ending *ending) {
    struct iovec parts[] = {{request, sizeof *request}, {words->data, words->size}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = GB_COUNT(parts)};
    struct pollfd reply = {runner->supervisor.socket, POLLIN, 0};
    if (sendmsg(reply.fd, &message, MSG_NOSIGNAL) < 0)
        return false;
    for (size_t at = 0; at < request->grant_bytes; at += GB_WIRE_WORD_BYTES)
        if (send(reply.fd, grants + at, GB_MIN(request->grant_bytes - at, GB_WIRE_WORD_BYTES),
                 MSG_NOSIGNAL) < 0)
            return false;
    while (poll(&reply, 1, CANCEL_CHECK_MS) <= 0)
        if (gb_cancelled(runner->cancel))
            return false;
    return recv(reply.fd, ending, sizeof *ending, 0) > 0;
}

bool gb_runner_guards(gb_runner *runner, unsigned *guards, gb_error *error) {
    gb_ending ending;
    if (!exchange(runner, &(gb_request){.is_confined = true}, &(gb_buffer){0}, NULL, &ending))
        return gb_cancelled(runner->cancel)
                   ? gb_fail_cancelled(error)
                   : gb_fail(error, GB_ERROR_SYSTEM, "the process that runs programs has died");
    *guards = ending.guards;
    return true;
}

bool gb_runner_run(gb_runner *runner, const gb_buffer *words, const gb_buffer *grants,
                   const gb_limits *limits, gb_run_place place, gb_ending *ending,
                   gb_error *error) {
    if (gb_cancelled(runner->cancel))
        return gb_fail_cancelled(error);
    if (!fits_request(words, error))
        return false;
    if (grants && grants->failed)
        return gb_fail_memory(error);
    if (!runner->supervisor.pid) {
        stop(runner);
        if (!start(runner, error))
            return false;
    }

    gb_request request = {.cpu_ns = limits->time_ns,
                          .wall_ns = gb_wall_limit_ns(limits),
                          .memory_bytes = limits->memory_bytes,
                          .stack_bytes =
                              GB_MIN(limits->memory_bytes + STACK_MARGIN, runner->max_stack_bytes),
                          .output_bytes = limits->output_bytes,
                          .counts_all_output = limits->counts_all_output,
                          .is_tool = place == GB_AS_TOOL,
                          .is_confined = grants != NULL,
                          .grant_bytes = grants ? grants->size : 0};
    bool answered = exchange(runner, &request, words, grants ? grants->data : NULL, ending);
    if (!answered)
        gb_supervisor_stop(&runner->supervisor);
    /* A signal meant for us may have reached the program too: its end then proves nothing. */
    if (gb_cancelled(runner->cancel))
        return gb_fail_cancelled(error);
    if (!answered)
        return gb_fail(error, GB_ERROR_SYSTEM, "the process that watched the program was killed");
    /* It was written over the last one, to reuse the pages. */
    if (ftruncate(runner->output, (off_t)ending->output_bytes) != 0)
        return gb_fail_errno(error, errno, "cannot keep the output");
    if (ending->start_failure == ENOENT && access(words->data, X_OK) == 0)
        return gb_fail(error, GB_ERROR_SYSTEM,
                       "cannot run %s: its interpreter is not found; does its #! line end in CRLF?",
                       words->data);
    if (ending->start_failure == EACCES && grants)
        return gb_fail(error, GB_ERROR_SYSTEM, "cannot run %s: %s\n" GB_SANDBOX_HINT, words->data,
                       strerror(EACCES));
    if (ending->start_failure)
        return gb_fail_errno(error, ending->start_failure, "cannot run %s", words->data);
    const char *shortage = gb_program_shortage(ending, limits);
    if (shortage)
        return gb_fail(error, GB_ERROR_SYSTEM, "%s", shortage);
    return ending->breach || ending->output_bytes < runner->max_file_bytes ||
           gb_fail(error, GB_ERROR_SYSTEM, "the output was cut short by the file-size limit");
}
