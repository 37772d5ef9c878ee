/* The case reader. Every kernel, and every way of cutting the file into reads, must give the
 * tolerant path's grid or its very error. */
#include "support.h"

#include <string.h>

typedef struct reading {
    bool fine;
    uint64_t id;
    unsigned title_lines;
    gb_error error;
} reading;

static void read_case(gb_workspace *workspace, fuzz_bytes text, size_t piece,
                      const gb_problem *problem, reading *result) {
    result->fine = fuzz_open(&workspace->source, text, piece, GB_SOURCE_TEXT, &result->error) &&
                   gb_workspace_read(workspace, problem, &result->error);
    result->id = result->fine ? gb_grid_id(&workspace->grid) : 0;
    result->title_lines = result->fine ? workspace->title_lines : 0;
}

static void require_same(gb_workspace *workspace, fuzz_bytes text, size_t piece,
                         const gb_problem *problem, const reading *expected) {
    reading actual;
    read_case(workspace, text, piece, problem, &actual);
    REQUIRE(actual.fine == expected->fine && actual.id == expected->id);
    REQUIRE(actual.title_lines == expected->title_lines);
    if (!actual.fine)
        fuzz_require_same_error(&actual.error, &expected->error);
}

static void check_clean_form(gb_workspace *workspace, uint64_t id) {
    static gb_buffer clean;
    fuzz_write(&workspace->sink, gb_workspace_input(workspace), GB_PLAIN, &clean);
    require_same(workspace, (fuzz_bytes){clean.data, clean.size}, 0, NULL,
                 &(reading){.fine = true, .id = id});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_bytes text = {data, size};
    /* Damage in gzip is found a window at a time, so its place depends on the reads. */
    bool compressed = size >= 2 && memcmp(data, "\x1f\x8b", 2) == 0;
    const gb_problem *problem = size % 4 ? NULL : gb_problems[size / 4 % gb_problem_count];
    gb_workspace *tolerant = fuzz_tolerant_workspace();
    gb_plane_shape(&tolerant->grid.cells, 0, 0);
    reading expected;
    read_case(tolerant, text, 0, problem, &expected);
    REQUIRE(expected.fine || expected.error.kind == GB_ERROR_CONTENT);

    const gb_kernels *kernels;
    for (size_t i = 0; (kernels = gb_kernels_at(i)); i++) {
        require_same(fuzz_fast_workspace(kernels), text, 0, problem, &expected);
        if (expected.fine || !compressed)
            require_same(fuzz_fast_workspace(kernels), text, fuzz_piece(text) + i, problem,
                         &expected);
    }
    if (expected.fine)
        check_clean_form(tolerant, expected.id);
    return 0;
}
