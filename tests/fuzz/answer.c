/* The answer reader. An input is a case, a form feed, and an answer to judge. Every kernel, and
 * every way of cutting the answer into reads, must give the tolerant path's verdict. */
#include "support.h"

#include "compare/texts.h"

#include <stdlib.h>
#include <string.h>

static bool solve(gb_worker *worker, fuzz_bytes input) {
    gb_error error;
    return fuzz_open(worker->sources, input, 0, GB_SOURCE_TEXT, &error) &&
           fuzz_read(worker, NULL, &error) && gb_planes_solve(worker->instance, &error);
}

static void judge(gb_worker *worker, fuzz_bytes answer, size_t piece, gb_verdict *verdict) {
    gb_error error;
    REQUIRE(fuzz_open(worker->sources, answer, piece, GB_SOURCE_TEXT, &error));
    REQUIRE(gb_worker_judge(worker, GB_ROLE_OUTPUT, verdict, &error));
}

static bool same_diff(const gb_diff *one, const gb_diff *other) {
    if (!one || !other)
        return one == other;
    size_t cells = (size_t)one->height * one->width;
    return one->row == other->row && one->col == other->col && one->count == other->count &&
           one->top == other->top && one->left == other->left &&
           memcmp(one->expected, other->expected, cells) == 0 &&
           memcmp(one->actual, other->actual, cells) == 0;
}

static void require_same(gb_worker *worker, fuzz_bytes answer, size_t piece,
                         const gb_verdict *expected) {
    gb_verdict actual;
    judge(worker, answer, piece, &actual);
    REQUIRE(actual.right == expected->right && actual.malformed == expected->malformed);
    if (!actual.right)
        fuzz_require_same_error(&actual.reason, &expected->reason);
    REQUIRE(same_diff(actual.diff, expected->diff));
    free(actual.diff);
}

/* A second opinion, from the comparison that knows nothing of grids. */
static bool has_own_lines(gb_worker *worker, fuzz_bytes answer) {
    static gb_buffer own;
    static gb_source own_source;
    gb_text_difference difference;
    const gb_source *failed;
    gb_error error;
    fuzz_write(&worker->sink, gb_answer_content(worker->instance), GB_PLAIN, &own);
    REQUIRE(fuzz_open(&own_source, (fuzz_bytes){own.data, own.size}, 0, GB_SOURCE_TEXT, &error));
    REQUIRE(fuzz_open(worker->sources, answer, fuzz_piece(answer), GB_SOURCE_TEXT, &error));
    REQUIRE(gb_compare_lines(&own_source, worker->sources, &difference, &failed, &error));
    return !difference.found;
}

/* Beside a grid this byte can only be a blank; in any text it may be half a character. */
static bool has_lone_no_break_space(fuzz_bytes text) {
    const unsigned char *bytes = text.data;
    for (size_t i = 0; i < text.size; i++)
        if (bytes[i] == 0xa0 && (i == 0 || bytes[i - 1] != 0xc2))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *form_feed = memchr(data, '\f', size);
    if (!form_feed)
        return 0;
    fuzz_bytes input = {data, (size_t)(form_feed - data)};
    fuzz_bytes answer = {form_feed + 1, size - input.size - 1};
    gb_worker *tolerant = fuzz_tolerant_worker();
    /* gzip has a target of its own. */
    if ((answer.size && form_feed[1] == 0x1f) || !solve(tolerant, input))
        return 0;

    gb_verdict expected;
    judge(tolerant, answer, 0, &expected);
    if (has_own_lines(tolerant, answer))
        REQUIRE(expected.right);
    else if (!gb_planes_of(tolerant->instance)->builtin->check && !has_lone_no_break_space(answer))
        REQUIRE(!expected.right);
    const gb_kernels *kernels;
    for (size_t i = 0; (kernels = gb_kernels_at(i)); i++) {
        gb_worker *fast = fuzz_fast_worker(kernels);
        REQUIRE(solve(fast, input));
        require_same(fast, answer, 0, &expected);
        require_same(fast, answer, fuzz_piece(answer) + i, &expected);
    }
    free(expected.diff);
    return 0;
}
