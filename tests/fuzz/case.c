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

static void read_case(gb_worker *worker, fuzz_bytes text, size_t piece, const gb_builtin *problem,
                      reading *result) {
    result->fine = fuzz_open(worker->sources, text, piece, GB_SOURCE_TEXT, &result->error) &&
                   fuzz_read(worker, problem, &result->error);
    result->id = result->fine ? gb_grid_id(&gb_planes_of(worker->instance)->grid) : 0;
    result->title_lines = result->fine ? worker->instance->title_lines : 0;
}

static void require_same(gb_worker *worker, fuzz_bytes text, size_t piece,
                         const gb_builtin *problem, const reading *expected) {
    reading actual;
    read_case(worker, text, piece, problem, &actual);
    REQUIRE(actual.fine == expected->fine && actual.id == expected->id);
    REQUIRE(actual.title_lines == expected->title_lines);
    if (!actual.fine)
        fuzz_require_same_error(&actual.error, &expected->error);
}

static void check_clean_form(gb_worker *worker, uint64_t id) {
    static gb_buffer clean;
    fuzz_write(&worker->sink, gb_input_content(worker->instance), GB_PLAIN, &clean);
    require_same(worker, (fuzz_bytes){clean.data, clean.size}, 0, NULL,
                 &(reading){.fine = true, .id = id});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_bytes text = {data, size};
    /* Damage in gzip is found a window at a time, so its place depends on the reads. */
    bool compressed = size >= 2 && memcmp(data, "\x1f\x8b", 2) == 0;
    const gb_builtin *problem = size % 4 ? NULL : gb_builtins[size / 4 % gb_builtin_count];
    gb_worker *tolerant = fuzz_tolerant_worker();
    gb_plane_shape(&gb_planes_of(tolerant->instance)->grid.cells, 0, 0);
    reading expected;
    read_case(tolerant, text, 0, problem, &expected);
    REQUIRE(expected.fine || expected.error.kind == GB_ERROR_CONTENT);

    const gb_kernels *kernels;
    for (size_t i = 0; (kernels = gb_kernels_at(i)); i++) {
        require_same(fuzz_fast_worker(kernels), text, 0, problem, &expected);
        if (expected.fine || !compressed)
            require_same(fuzz_fast_worker(kernels), text, fuzz_piece(text) + i, problem, &expected);
    }
    if (expected.fine)
        check_clean_form(tolerant, expected.id);
    return 0;
}
