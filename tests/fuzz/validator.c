/* The exact-format validator. Under every statement it accepts a case's clean form and nothing
 * else, and it can describe whatever it refuses. */
#include "support.h"

#include "problem/builtin/violations.h"

static bool is_valid(gb_worker *worker, const gb_statement *statement, fuzz_bytes bytes,
                     bool has_cells, bool cut_short) {
    static gb_buffer text, message;
    static gb_violations violations = {.most_per_rule = 2};
    gb_error error;
    gb_buffer_clear(&text);
    gb_buffer_clear(&message);
    gb_violations_clear(&violations);
    REQUIRE(gb_buffer_append(&text, bytes.data, bytes.size));
    REQUIRE(gb_check_exact_format((gb_case_text){text.data, text.size, cut_short}, statement,
                                  &gb_planes_of(worker->instance)->grid, has_cells, &violations,
                                  &error));
    REQUIRE(gb_violations_describe(&violations, "file", &message, &error));
    REQUIRE(!message.size == !violations.rule_count);
    return violations.rule_count == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static gb_buffer clean;
    fuzz_bytes text = {data, size};
    gb_worker *worker = fuzz_fast_worker(gb_kernels_at(0));
    gb_error error;
    gb_plane_shape(&gb_planes_of(worker->instance)->grid.cells, 0, 0);
    bool read = fuzz_open(worker->sources, text, 0, GB_SOURCE_TEXT, &error) &&
                fuzz_read(worker, NULL, &error);
    if (!gb_planes_of(worker->instance)->builtin ||
        !gb_planes_of(worker->instance)->grid.cells.rows)
        return 0;
    if (read)
        fuzz_write(&worker->sink, gb_input_content(worker->instance), GB_PLAIN, &clean);
    for (const gb_statement *each = gb_planes_of(worker->instance)->builtin->statements; each->name;
         each++) {
        bool due = read && fuzz_same_bytes(&clean, text) &&
                   gb_statement_allows(each, &gb_planes_of(worker->instance)->grid);
        REQUIRE(is_valid(worker, each, text, read, false) == due);
        REQUIRE(!is_valid(worker, each, text, read, true));
    }
    return 0;
}
