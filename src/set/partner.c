#include "set/partner.h"

#include "base/numbers.h"
#include "io/packing.h"
#include "set/files/layout.h"
#include "set/files/listing.h"
#include "set/peek.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct search {
    const gb_layout *expected;
    uint64_t preferred;
    gb_partner *partner;
} search;

bool gb_is_named_like_input(const char *absolute_path) {
    const char *folder = strrchr(absolute_path, '/');
    while (folder > absolute_path && folder[-1] != '/')
        folder--;
    return gb_layout_of(folder).mark == GB_MARK_INPUT;
}

bool gb_has_folder_of_inputs(const char *folder) {
    char real[PATH_MAX + 1];
    if (!realpath(folder, real))
        return true;
    memcpy(strchr(real, '\0'), "/", 2);
    gb_layout file = gb_layout_of(real);
    gb_buffer other = {0};
    bool found = false;
    for (unsigned place = 1; file.folder.output && !found && place < GB_LAYOUT_PLACES; place++) {
        gb_buffer_clear(&other);
        gb_layout_append_folder(&file, place, &other);
        found = other.failed || access(other.data, F_OK) == 0;
    }
    gb_buffer_free(&other);
    return found;
}

/* The file NAME + ending, plain or compressed; 0 if there is none. */
static uint64_t identify(const char *name, size_t size, const char *ending, char path[PATH_MAX]) {
    struct stat status;
    for (gb_packing packing = 0; gb_packing_suffix(packing); packing++)
        if (snprintf(path, PATH_MAX, "%.*s%s%s", (int)size, name, ending,
                     gb_packing_suffix(packing)) < PATH_MAX &&
            stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            !gb_peek_is_program(&(gb_file){.path = path}))
            return gb_file_identity(&status);
    return 0;
}

static bool try_case(void *context, const char *name, size_t size) {
    static const char *const endings[] = {".in", ".txt", "", ".IN", ".TXT"};
    const search *self = context;
    gb_partner found;
    /* Beside x.ans, x.out is what some program wrote. */
    if (self->expected->extension == GB_EXTENSION_OUT && !self->preferred &&
        identify(name, size, ".ans", found.path))
        return false;
    for (size_t i = 0; i < GB_COUNT(endings); i++) {
        found.identity = identify(name, size, endings[i], found.path);
        if (found.identity && (!self->partner->identity || found.identity == self->preferred))
            *self->partner = found;
    }
    return self->partner->identity != 0;
}

bool gb_find_partner(const char *path, uint64_t preferred, gb_partner *partner, gb_error *error) {
    gb_layout file = gb_layout_of(path);
    gb_buffer name = {0};
    search state = {&file, preferred, partner};
    partner->identity = 0;
    for (gb_clue clue = 0; clue < GB_CLUE_COUNT && !partner->identity; clue++)
        if (gb_layout_has_clue(&file, clue))
            gb_layout_find_case(&file, clue, &(gb_name_search){&name, try_case, &state});
    bool failed = name.failed;
    gb_buffer_free(&name);
    return !failed || gb_fail_memory(error);
}

bool gb_find_expected_partner(const char *path, gb_partner *partner, gb_error *error) {
    static const char *const endings[] = {".a",   ".ans", ".out",    ".expected",
                                          ".sol", ".ok",  ".out.txt"};
    gb_layout file = gb_layout_of(path);
    gb_buffer usual = {0};
    partner->identity = 0;
    if (!gb_layout_may_be_input(&file))
        return true;
    gb_layout_expected_path(&file, (gb_naming){0}, &usual);
    if (!usual.failed)
        partner->identity = identify(usual.data, usual.size, "", partner->path);
    for (size_t i = 0; i < GB_COUNT(endings) && !partner->identity; i++)
        partner->identity = identify(path, file.name_end, endings[i], partner->path);
    bool failed = usual.failed;
    gb_buffer_free(&usual);
    return !failed || gb_fail_memory(error);
}
