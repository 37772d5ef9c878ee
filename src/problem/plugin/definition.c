#include "problem/plugin/task.h"

#include "base/clock.h"
#include "base/digest.h"
#include "io/contents.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

static bool is_printable_ascii(const char *text, char first, size_t most) {
    size_t size = 0;
    while (text[size] >= first && text[size] <= '~')
        size++;
    return size && size <= most && !text[size];
}

static bool read_header(const char *header, gb_own_format *format, gb_error *error) {
    if (!is_printable_ascii(header, ' ', sizeof format->header - 1))
        return gb_fail(error, GB_ERROR_USAGE,
                       "the problem's header must be a short text such as \"R C N\"");
    snprintf(format->header, sizeof format->header, "%s", header);
    unsigned rows = 0, cols = 0;
    for (size_t size; (size = strcspn(header += strspn(header, " "), " "));
         header += size, format->numbers++) {
        if (size == 1 && *header == 'R' && ++rows)
            format->rows_at = format->numbers;
        if (size == 1 && *header == 'C' && ++cols)
            format->cols_at = format->numbers;
    }
    if (!rows || !cols)
        format->rows_at = format->cols_at = format->rows_at + format->cols_at;
    return ((rows | cols) == 1 && format->numbers <= GB_MOST_NUMBERS) ||
           gb_fail(
               error, GB_ERROR_USAGE,
               "the problem's header \"%s\" must name R, C or both, once, among at most %d numbers",
               format->header, GB_MOST_NUMBERS);
}

static bool read_cells(const char *cells, gb_own_format *format, gb_error *error) {
    if (!cells || !is_printable_ascii(cells, '!', sizeof format->cells - 1) || strpbrk(cells, ",;"))
        return gb_fail(
            error, GB_ERROR_USAGE,
            "the problem's cells must be printable ASCII characters but blank, ',' and ';'");
    snprintf(format->cells, sizeof format->cells, "%s", cells);
    gb_tabulate_cells(cells, format->table);
    return true;
}

/* Members that its version of the header did not have yet are 0. */
static bool copy_description(const gridbatch_problem *given, gridbatch_problem *copy,
                             gb_error *error) {
    const size_t first_size = offsetof(gridbatch_problem, reads_input);
    if (given->size > sizeof *copy)
        return gb_fail(error, GB_ERROR_USAGE,
                       "the problem is written for a newer interface than gridbatch " GB_VERSION
                       " has");
    if (given->size < first_size || given->size % sizeof(void *))
        return gb_fail(error, GB_ERROR_USAGE,
                       "the problem's size must be sizeof(gridbatch_problem)");
    *copy = (gridbatch_problem){0};
    memcpy(copy, given, given->size);
    return true;
}

static bool check_description(const gridbatch_problem *given, gb_error *error) {
    if (!given->name || !is_printable_ascii(given->name, ' ', 63))
        return gb_fail(error, GB_ERROR_USAGE,
                       "the problem's name must be 1 to 63 printable ASCII characters");
    if (given->reads_input && (given->header || given->cells))
        return gb_fail(error, GB_ERROR_USAGE,
                       "a problem with reads_input has neither a header nor cells");
    if (given->cells && !given->header)
        return gb_fail(error, GB_ERROR_USAGE, "the problem has cells, but no header");
    return given->solve || gb_fail(error, GB_ERROR_USAGE, "the problem has no solve function");
}

/* Of the file that holds the code. One that cannot be read is like no earlier one. */
static uint64_t identify(const void *definition) {
    const gb_plugin *own = definition;
    void *code;
    memcpy(&code, &own->functions.solve, sizeof code);
    Dl_info unused;
    struct link_map *object = NULL;
    dladdr1(code, &unused, (void **)&object, RTLD_DL_LINKMAP);
    uint64_t id = gb_digest(own->name, strlen(own->name), own->version);
    gb_error error;
    return gb_digest_file(object && *object->l_name ? object->l_name : "/proc/self/exe", &id,
                          &error)
               ? id
               : gb_now_ns();
}

bool gb_define_plugin(const gridbatch_problem *description, gb_plugin *own, gb_problem *problem,
                      gb_error *error) {
    gb_own_format grid = {0};
    gridbatch_problem copy;
    const gridbatch_problem *given = &copy;
    if (!copy_description(description, &copy, error) || !check_description(given, error) ||
        (given->header &&
         !(read_header(given->header, &grid, error) && read_cells(given->cells, &grid, error))))
        return false;
    *own = (gb_plugin){
        .functions = *given,
        .version = given->version ? gb_digest(given->version, strlen(given->version), 0) : 0,
        .grid = grid,
        .format = {.name = own->name, .own = given->header ? &own->grid : NULL}};
    snprintf(own->name, sizeof own->name, "%s", given->name);
    *problem = (gb_problem){.type = &gb_own_problem_type,
                            .definition = own,
                            .name = own->name,
                            .identify = identify,
                            .looks_loosely = given->reads_input};
    return true;
}
