/* Does what `gridbatch run SET -o OUT -jTHREADS --plugin OBJECT` does, but with the plug-in in this
 * process. The difference is what it costs to survive a crash. */
#include <gridbatch/gridbatch.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    void *object = argc == 5 ? dlopen(argv[1], RTLD_NOW) : NULL;
    const gridbatch_problem *problem = object ? dlsym(object, "gridbatch_plugin") : NULL;
    gridbatch_batch *batch = problem ? gridbatch_batch_new() : NULL;
    if (!batch) {
        fprintf(stderr, "usage: in_process OBJECT THREADS SET OUT\n");
        return 2;
    }
    gridbatch_batch_set_threads(batch, (unsigned)strtoul(argv[2], NULL, 10));
    int failed = gridbatch_batch_set_own_problem(batch, problem) ||
                 gridbatch_batch_add_set(batch, argv[3]) || gridbatch_batch_run(batch, argv[4], 0);
    if (failed)
        fprintf(stderr, "%s\n", gridbatch_batch_message(batch));
    gridbatch_batch_free(batch);
    return failed;
}
