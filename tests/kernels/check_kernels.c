/* Holds every kernel that this CPU can run against bit-by-bit definitions of kernels.h's contracts.
 * It needs only src/kernels and src/base/error.c, so that it can be cross-compiled and emulated.
 *
 *   check_kernels [KERNEL]    KERNEL must be among those checked */
#include "trial.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    if (!map_buffers()) {
        perror("check_kernels: mmap");
        return 1;
    }
    bool asked_for_seen = argc < 2;
    for (size_t index = 0; (trial.kernels = gb_kernels_at(index)); index++) {
        check_text();
        check_bits();
        check_forest();
        printf("%s: ok\n", trial.kernels->name);
        fflush(stdout);
        asked_for_seen = asked_for_seen || strcmp(argv[1], trial.kernels->name) == 0;
    }
    if (!asked_for_seen)
        fprintf(stderr, "check_kernels: this CPU has no kernel '%s'\n", argv[1]);
    return !asked_for_seen;
}
