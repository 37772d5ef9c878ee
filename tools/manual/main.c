#include "writers.h"

#include <stdbool.h>
#include <stdio.h>

static bool write_document(const char *path, void (*write)(FILE *)) {
    FILE *file = fopen(path, "w");
    bool written = file != NULL;
    if (file) {
        write(file);
        written = !ferror(file);
        written &= fclose(file) == 0;
    }
    if (!written)
        perror(path);
    return written;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MAN_PAGE COMPLETION_TABLES\n", argv[0]);
        return 2;
    }
    return !write_document(argv[1], write_man_page) ||
           !write_document(argv[2], write_completion_tables);
}
