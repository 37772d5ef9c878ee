/* A plug-in that does what its input says, and then prints that input. It reads bytes. */
#include <gridbatch/gridbatch.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_SECONDS = 60
};

static const char *suffix = "";
static int poisoned;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int says(const gridbatch_input *input, const char *word) {
    return strncmp(input->bytes, word, strlen(word)) == 0;
}

__attribute__((noinline)) static char use_stack(void) {
    volatile char frame[40 << 20];
    for (size_t at = sizeof frame; at >= 1024; at -= 1024)
        frame[at - 1] = 0;
    return frame[sizeof frame - 1];
}

static void *idle(void *unused) {
    sleep(MOST_SECONDS);
    return unused;
}

static void hang(void) {
    printf("%ld\n", (long)getpid());
    fflush(stdout);
    sleep(MOST_SECONDS);
}

static void spin(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    for (time_t end = time(NULL) + MOST_SECONDS; time(NULL) < end;) {
    }
}

static void die_while_writing(gridbatch_task *task) {
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 1 << 16, .rlim_max = 1 << 16});
    gridbatch_task_printf(task, "%*s", 1 << 20, "x");
}

static void misbehave(const gridbatch_input *input) {
    pthread_t thread;
    if (says(input, "spoil"))
        suffix = " spoiled";
    if (says(input, "poison"))
        poisoned = 1, suffix = " poisoned";
    if (says(input, "abort") || says(input, "spoil") || (says(input, "victim") && poisoned))
        abort();
    if (says(input, "segv"))
        raise(SIGSEGV);
    if (says(input, "exit"))
        exit(0);
    if (says(input, "_exit"))
        _exit(0);
    if (says(input, "pthread_exit") && pthread_create(&thread, NULL, idle, NULL) == 0)
        pthread_exit(NULL);
    if (says(input, "deep"))
        use_stack();
    if (says(input, "hang"))
        hang();
    if (says(input, "spin"))
        spin();
}

static gridbatch_status solve(gridbatch_task *task, const gridbatch_input *input) {
    pthread_mutex_lock(&lock);
    misbehave(input);
    pthread_mutex_unlock(&lock);
    if (says(input, "while writing"))
        die_while_writing(task);
    if (says(input, "memory"))
        gridbatch_task_scratch(task, 64 << 20);
    gridbatch_task_printf(task, "%s%s", input->bytes, suffix);
    return GRIDBATCH_OK;
}

__attribute__((constructor)) static void on_load(void) {
    if (getenv("MOODY_LOAD"))
        _exit(0);
}

const gridbatch_problem gridbatch_plugin = {
    .size = sizeof(gridbatch_problem), .name = "moody", .solve = solve};
