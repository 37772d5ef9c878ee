/* A judged program that does what its arguments say, one pair after another: "spin 300 echo 0".
 * Whatever it does is bounded, so a judge that fails to stop it is not left with a runaway. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MB = 1 << 20
};

static char block[64 * 1024];

static void echo(long unused) {
    (void)unused;
    for (size_t size; (size = fread(block, 1, sizeof block, stdin));)
        fwrite(block, 1, size, stdout);
    fflush(stdout);
}

static void spin(long milliseconds) {
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
        continue;
}

static void doze(long milliseconds) {
    usleep((useconds_t)milliseconds * 1000);
}

static void allocate(long megabytes) {
    static volatile char *memory;
    memory = malloc((size_t)megabytes * MB);
    for (long at = 0; memory && at < megabytes * MB; at += 4096)
        memory[at] = 1;
}

static long descend(long frames) {
    volatile long frame[128];
    /* An index that is not constant keeps compilers from shrinking the array. */
    frame[frames % 128] = frames;
    return frames ? descend(frames - 1) + frame[frames % 128] : 0;
}

static void recurse(long megabytes) {
    volatile long sum = descend(megabytes * 1024);
    (void)sum;
}

static void flood_stream(FILE *stream, long megabytes) {
    memset(block, '\n', sizeof block);
    for (size_t i = 0; i < (size_t)megabytes * MB / sizeof block; i++)
        fwrite(block, 1, sizeof block, stream);
}

static void flood(long megabytes) {
    flood_stream(stdout, megabytes);
}

static void flood_stderr(long megabytes) {
    flood_stream(stderr, megabytes);
    fputs("last words\n", stderr);
}

static void ignore(long number) {
    signal((int)number, SIG_IGN);
}

static void die(long number) {
    raise((int)number);
}

static void leave(long status) {
    exit((int)status);
}

/* The rest of the arguments are played by `count` children, and waited for. */
static void delegate(long count) {
    for (long i = 0; i < count; i++)
        if (fork() == 0)
            return;
    while (wait(NULL) > 0)
        continue;
    exit(0);
}

static void note_pid(pid_t pid) {
    const char *path = getenv("ACTOR_PIDS_PATH");
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    dprintf(fd, "%d\n", (int)pid);
    close(fd);
}

static void announce(long unused) {
    (void)unused;
    note_pid(getpid());
}

/* Leaves a child that holds the standard streams, in a session of its own if `detached`. */
static void abandon(long detached) {
    int ready[2];
    if (pipe(ready) != 0)
        abort();
    if (fork() == 0) {
        if (detached)
            setsid();
        note_pid(getpid());
        close(ready[1]);
        sleep(60);
        _exit(0);
    }
    close(ready[1]);
    if (read(ready[0], block, 1) != 0)
        abort();
}

static const struct {
    const char *name;
    void (*play)(long);
} roles[] = {{"echo", echo},           {"spin", spin},         {"sleep", doze},
             {"allocate", allocate},   {"recurse", recurse},   {"flood", flood},
             {"stderr", flood_stderr}, {"ignore", ignore},     {"raise", die},
             {"exit", leave},          {"delegate", delegate}, {"announce", announce},
             {"abandon", abandon}};

int main(int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2) {
        size_t role = 0;
        while (strcmp(roles[role].name, argv[i]) != 0)
            if (++role == sizeof roles / sizeof *roles)
                abort();
        roles[role].play(strtol(argv[i + 1], NULL, 10));
    }
    return 0;
}
