#include "operand.h"

#include <string.h>
#include <unistd.h>

bool cli_open_operand(gb_source *source, const char *path, gb_error *error) {
    return strcmp(path, "-") == 0 ? gb_source_open_fd(source, STDIN_FILENO, GB_SOURCE_TEXT, error)
                                  : gb_source_open_any(source, path, GB_SOURCE_TEXT, error);
}

const char *cli_operand_label(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}
