/* The supervisor: a small program that starts and watches other programs, one at a time, for one of
 * gridbatch's threads.
 *
 * Why a process of its own:
 * - A child's peak memory starts at the size of whoever forked it. This one is about a megabyte.
 * - As a subreaper with one program at a time, all its descendants belong to that program, however
 *   they detach themselves. Ending a case is ending them all.
 * - It outlives gridbatch. When the socket closes, for an interrupt or a SIGKILL alike, it kills
 *   the program and removes the scratch directory. In a session of its own and with its signals
 *   blocked, nothing aimed at gridbatch reaches it first.
 *
 * confine.h tells how a program is kept from the user's files.
 *
 * The input is a file in memory, and the output goes through a pipe to another. Time and memory are
 * sampled to stop a runaway, and taken from the kernel's exact accounts at the end. Address space
 * is not limited: Java and sanitizers reserve far more than they use. */
#include "base/buffer.h"
#include "base/clock.h"
#include "base/directory.h"
#include "base/numbers.h"
#include "base/system_file.h"
#include "judge/supervisor/confine.h"
#include "judge/supervisor/family.h"
#include "judge/supervisor/launch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    /* Each sample costs a wake-up, so they grow rarer as a program goes on. */
    FIRST_PAUSE_MS = 25,
    LONGEST_PAUSE_MS = 100
};

static int child_signals;
static gb_buffer grants; /* of the request at hand */

/* A program's directory is also its TMPDIR, so that what it leaves there goes with it. Changed in
 * place, since setenv would keep every old value. */
static char tmpdir_setting[PATH_MAX] = "TMPDIR=";

static bool wrote_too_much(const gb_request *request, const gb_ending *ending) {
    return ending->output_bytes + (request->counts_all_output ? ending->other_bytes : 0) >
           request->output_bytes;
}

static gb_breach measure(const gb_request *request, family_usage usage, gb_ending *ending) {
    ending->cpu_ns = usage.cpu_ns;
    ending->peak_memory_bytes = GB_MAX(ending->peak_memory_bytes, usage.memory_bytes);
    if (wrote_too_much(request, ending))
        return GB_BREACH_OUTPUT;
    if (ending->peak_memory_bytes > request->memory_bytes)
        return GB_BREACH_MEMORY;
    return ending->cpu_ns > request->cpu_ns ? GB_BREACH_CPU : GB_BREACH_NONE;
}

/* Returns when the program ends, breaks a limit, or gridbatch hangs up. */
static void watch(const gb_request *request, family *all, streams *pipes, gb_ending *ending) {
    struct pollfd events[] = {{GB_WIRE_SOCKET, POLLIN, 0},
                              {child_signals, POLLIN, 0},
                              {pipes->errors[0], POLLIN, 0},
                              {pipes->output[0], POLLIN, 0}};
    uint64_t began = gb_now_ns(), sampled = began;
    for (int pause_ms = FIRST_PAUSE_MS; !ending->breach;) {
        poll(events, GB_COUNT(events), pause_ms);
        uint64_t now = gb_now_ns();
        ending->wall_ns = now - began;
        struct signalfd_siginfo unused;
        if (events[0].revents ||
            (events[1].revents && read(child_signals, &unused, sizeof unused) > 0 &&
             family_head_ended(all)))
            return;
        if (events[2].revents)
            streams_drain_errors(pipes, ending);
        if (events[3].revents)
            streams_drain_output(pipes, ending);
        if (!wrote_too_much(request, ending) && now - sampled < pause_ms * UINT64_C(1000000))
            continue;
        sampled = now;
        pause_ms = GB_MIN(2 * pause_ms, LONGEST_PAUSE_MS);
        ending->breach = measure(request, family_sample(all, request->memory_bytes), ending);
        if (!ending->breach && ending->wall_ns > request->wall_ns)
            ending->breach = GB_BREACH_WALL;
    }
}

static void supervise(const launch_plan *plan, streams *pipes, gb_ending *ending) {
    family all = {.head = launch(plan)};
    if (all.head < 0) {
        ending->start_failure = errno;
        return;
    }
    watch(plan->request, &all, pipes, ending);
    ending->wait_status = family_end(&all);
    /* Bounded, in case the pipe was handed to a process that is not ours. */
    for (int reads = 0;
         reads < 32 && (streams_drain_errors(pipes, ending) + streams_drain_output(pipes, ending));)
        reads++;
    gb_breach breach =
        measure(plan->request, (family_usage){all.cpu_ns, all.peak_memory_bytes}, ending);
    if (!ending->breach)
        ending->breach = breach;
}

static bool is_as_new(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) ||
        (status.st_mode & ALLPERMS) != S_IRWXU)
        return false;
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    size_t entries = 0;
    for (const struct dirent *entry; !entries && (entry = readdir(directory));)
        entries += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(directory);
    return !entries;
}

static uint64_t file_limit, file_total;

static int is_too_large(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)path, (void)place;
    file_total += kind == FTW_F ? (uint64_t)status->st_size : 0;
    return kind == FTW_F && (uint64_t)status->st_size > file_limit;
}

/* The limit's signal may have been ignored, or have hit a child that nobody asked. */
static bool left_too_much(const char *directory, const gb_request *request, gb_ending *ending) {
    file_limit = request->output_bytes;
    file_total = 0;
    bool has_too_large = nftw(directory, is_too_large, 16, FTW_PHYS | FTW_MOUNT) > 0;
    ending->other_bytes += file_total;
    return has_too_large || wrote_too_much(request, ending);
}

static bool memory_ran_out_again(void) {
    static char last[32];
    char count[sizeof last] = "";
    gb_system_field("/proc/vmstat", "oom_kill ", count, sizeof count);
    bool changed = strcmp(count, last) != 0;
    memcpy(last, count, sizeof last);
    return changed;
}

/* Before the program's files are removed. A file system that states no size has no limit. */
static void note_machine(const char *scratch, gb_ending *ending) {
    struct statvfs disk;
    ending->free_disk_bytes = UINT64_MAX;
    if (statvfs(scratch, &disk) == 0 && disk.f_blocks)
        ending->free_disk_bytes =
            disk.f_files && !disk.f_ffree
                ? 0
                : (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
    ending->memory_ran_out = memory_ran_out_again();
}

static bool is_granted(const char *setting) {
    size_t size = strcspn(setting, "=");
    for (const char *at = grants.data; at < grants.data + grants.size; at += strlen(at) + 1)
        if (*at == GB_GRANT_VARIABLE && strncmp(at + 1, setting, size) == 0 && !at[1 + size])
            return true;
    return false;
}

/* NULL if memory runs out. */
static char **granted_environment(void) {
    static gb_buffer list;
    gb_buffer_clear(&list);
    for (char **setting = environ; *setting; setting++)
        if (is_granted(*setting))
            gb_buffer_append(&list, setting, sizeof *setting);
    gb_buffer_append(&list, &(char *){NULL}, sizeof(char *));
    return list.failed ? NULL : (char **)(void *)list.data;
}

/* A directory that is left as new serves again: on a disk, replacing it can take half as long as
 * a small program does. */
static void serve(const char *scratch, const gb_request *request, char **words, gb_ending *ending) {
    static unsigned long serial;
    static bool kept;
    char *directory = tmpdir_setting + strlen("TMPDIR=");
    snprintf(directory, sizeof tmpdir_setting - strlen("TMPDIR="), "%s/case-%lu", scratch,
             kept ? serial : ++serial);
    streams pipes;
    char **environment = request->is_confined ? granted_environment() : environ;
    if (!streams_open(&pipes) || !environment || (!kept && mkdir(directory, S_IRWXU) != 0)) {
        ending->start_failure = errno;
        streams_close(&pipes);
        return;
    }
    const territory land = {directory, grants.data, grants.size};
    const launch_plan plan = {.request = request,
                              .words = words,
                              .environment = environment,
                              .directory = request->is_tool ? NULL : directory,
                              .land = request->is_confined ? &land : NULL,
                              .stdout_fd = pipes.output[1],
                              .stderr_fd = pipes.errors[1]};
    proxy_set_territory(plan.land);
    supervise(&plan, &pipes, ending);
    proxy_set_territory(NULL);
    streams_close(&pipes);
    if (ending->wait_status)
        note_machine(scratch, ending);
    kept = is_as_new(directory);
    if (!kept && !ending->breach && left_too_much(directory, request, ending))
        ending->breach = GB_BREACH_OUTPUT;
    if (!kept)
        gb_remove_tree(directory);
}

static bool receive(gb_request *request, char **words) {
    static char text[GB_WIRE_WORD_BYTES];
    struct iovec parts[] = {{request, sizeof *request}, {text, sizeof text}};
    ssize_t got = readv(GB_WIRE_SOCKET, parts, GB_COUNT(parts));
    if (got < (ssize_t)sizeof *request || !gb_buffer_reserve(&grants, request->grant_bytes + 1))
        return false;
    for (char *word = text; word < text + got - sizeof *request; word += strlen(word) + 1)
        *words++ = word;
    *words = NULL;
    for (grants.size = 0; grants.size < request->grant_bytes; grants.size += (size_t)got)
        if ((got = read(GB_WIRE_SOCKET, grants.data + grants.size,
                        request->grant_bytes - grants.size)) <= 0)
            return false;
    return true;
}

/* The user's shell must not change a verdict. Where modules lie is still the user's to say.
 * What is set here must be granted: see grant_variables. */
static bool set_environment(void) {
    static const char *const unwanted[] = {
        "LANGUAGE",      "PYTHONOPTIMIZE",  "PYTHONWARNINGS",        "PYTHONIOENCODING",
        "PYTHONUTF8",    "PYTHONINSPECT",   "PYTHONINTMAXSTRDIGITS", "PYTHONUNBUFFERED",
        "PYTHONDEVMODE", "PYTHONSAFEPATH",  "PYTHONTRACEMALLOC",     "JAVA_TOOL_OPTIONS",
        "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"};
    for (size_t i = 0; i < GB_COUNT(unwanted); i++)
        unsetenv(unwanted[i]);
    /* A compiler's cache lies out of its reach. */
    setenv("CCACHE_DISABLE", "1", 1);
    /* HackerRank's stubs write to the file that OUTPUT_PATH names. */
    return setenv("LC_ALL", "C.UTF-8", 1) == 0 && setenv("OUTPUT_PATH", "/dev/stdout", 1) == 0 &&
           putenv(tmpdir_setting) == 0;
}

static bool set_up(void) {
    /* What the user's shell left open would stay usable in a confined program. */
    closefrom(GB_WIRE_FIRST_FREE);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    for (int fd = GB_WIRE_SOCKET; fd < GB_WIRE_FIRST_FREE; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    struct rlimit file_size;
    getrlimit(RLIMIT_FSIZE, &file_size);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_size.rlim_max, file_size.rlim_max});
    memory_ran_out_again();
    prctl(PR_SET_NAME, "gb-supervisor");
    /* `java Main` looks for its class in the current directory, which is not the program's. */
    char here[PATH_MAX];
    if (getcwd(here, sizeof here))
        setenv("CLASSPATH", here, 0);
    return child_signals >= 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && set_environment();
}

int main(int argc, char **argv) {
    if (argc != 2 || !set_up())
        return EXIT_FAILURE;
    static char *words[GB_WIRE_WORDS + 1];
    for (gb_request request; receive(&request, words);) {
        gb_ending ending = {.guards = request.is_confined ? confine_set_up() : 0};
        if (request.is_confined && !ending.guards)
            ending.start_failure = ENOSYS;
        else if (words[0])
            serve(argv[1], &request, words, &ending);
        send(GB_WIRE_SOCKET, &ending, offsetof(gb_ending, stderr_tail) + ending.stderr_size,
             MSG_NOSIGNAL);
    }
    gb_remove_tree(argv[1]);
    return EXIT_SUCCESS;
}
