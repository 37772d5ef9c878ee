/* Holds every kernel that this CPU can run against bit-by-bit definitions of kernels.h's contracts.
 * It needs only src/kernels and src/base/error.c, so that it can be cross-compiled and emulated.
 *
 *   check_kernels [KERNEL]    KERNEL must be among those checked */
#include "kernels/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ROUNDS = 8,
    BUFFERS = 12,
    BUFFER_BYTES = 1 << 18
};

/* One call's circumstances. */
static struct {
    const gb_kernels *kernels;
    size_t size;
    unsigned density; /* in 64ths */
    unsigned round;
    size_t buffers_taken;
    uint64_t random;
} trial;

static char *buffers[BUFFERS];

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__func__, #condition))

static _Noreturn void fail(const char *check, const char *condition) {
    fprintf(stderr, "%s: %s: size %zu, density %u/64, round %u: %s\n", trial.kernels->name, check,
            trial.size, trial.density, trial.round, condition);
    exit(1);
}

static uint64_t random_word(void) {
    trial.random ^= trial.random << 13;
    trial.random ^= trial.random >> 7;
    return trial.random ^= trial.random << 17;
}

static uint32_t below(size_t limit) {
    return (uint32_t)((random_word() >> 32) * limit >> 32);
}

static bool by_density(void) {
    return below(64) < trial.density;
}

static bool map_buffers(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < BUFFERS; i++) {
        char *map =
            mmap(NULL, BUFFER_BYTES + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (map == MAP_FAILED || mprotect(map + page, BUFFER_BYTES, PROT_READ | PROT_WRITE) != 0)
            return false;
        buffers[i] = map + page;
    }
    return true;
}

/* Bytes of rubbish that end at a guard page, or in every fourth round start at one. */
static void *guarded(size_t size) {
    REQUIRE(size <= BUFFER_BYTES && trial.buffers_taken < BUFFERS);
    char *bytes = buffers[trial.buffers_taken++] + (trial.round % 4 == 3 ? 0 : BUFFER_BYTES - size);
    return memset(bytes, 0xa5, size);
}

static uint64_t *new_words(size_t words) {
    return guarded(words * sizeof(uint64_t));
}

static uint32_t *new_list(size_t count) {
    return guarded(count * sizeof(uint32_t) + GB_KERNEL_SLACK);
}

static gb_pairs new_pairs(size_t room) {
    uint32_t *left = new_list(room);
    return (gb_pairs){left, new_list(room), 0};
}

static bool bit(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static uint64_t *random_bits(size_t words, unsigned density) {
    uint64_t *bits = new_words(words);
    for (size_t i = 0; i < 64 * words; i++)
        bits[i / 64] = bits[i / 64] << 1 | (below(64) < density);
    return bits;
}

static size_t count_bits(const uint64_t *bits, size_t words) {
    size_t count = 0;
    for (size_t i = 0; i < 64 * words; i++)
        count += bit(bits, i);
    return count;
}

/* ---- Text ---- */

static const char *random_cells(void) {
    static const char *const sets[] = {".O?X", "32?1", ".#?O", "WB?w"};
    return sets[below(4)];
}

/* Spoils one character, often into a near miss, and returns its row. */
static size_t spoil(char *text, gb_text_rows shape, const char *cells) {
    size_t width = shape.cols + strlen(shape.line_end), at = below(shape.rows * width);
    if (below(3) == 0)
        at += width - 1 - at % width;
    char was = text[at];
    while (text[at] == was || text[at] == cells[0] || text[at] == cells[1] || text[at] == cells[3])
        text[at] = (char)(below(2) ? was ^ 1 << below(8) : cells[2]);
    return at / width;
}

static void check_packing(bool with_high) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", ""};
    gb_text_rows shape = {.rows = below(10), .cols = trial.size ? trial.size : 1};
    shape.line_end = line_ends[below(4)];
    size_t width = shape.cols + strlen(shape.line_end), stride = shape.cols / 64 + 1;
    const char *cells = random_cells();
    char *text = guarded(shape.rows * width + GB_KERNEL_SLACK);
    /* Cells in the slack must not reach the spare bits. */
    memset(text + shape.rows * width, cells[1], GB_KERNEL_SLACK);
    for (size_t i = 0; i < shape.rows * width; i++)
        text[i] = *(i % width >= shape.cols ? &shape.line_end[i % width - shape.cols]
                    : by_density()          ? &cells[with_high && below(2) ? 3 : 1]
                                            : cells);
    size_t clean = shape.rows && below(2) ? spoil(text, shape, cells) : shape.rows;

    uint64_t *low = new_words(shape.rows * stride), *high = new_words(shape.rows * stride);
    REQUIRE(clean == (with_high ? trial.kernels->pack_codes(text, shape, cells, low, high)
                                : trial.kernels->pack(text, shape, cells, low)));
    for (size_t row = 0; row < clean; row++) {
        for (size_t col = 0; col < 64 * stride; col++) {
            char cell = *(col < shape.cols ? &text[row * width + col] : cells);
            REQUIRE(bit(low + row * stride, col) == (cell != cells[0]));
            REQUIRE(!with_high || bit(high + row * stride, col) == (cell == cells[3]));
        }
    }
}

static void check_pack(void) {
    check_packing(false);
}

static void check_pack_codes(void) {
    check_packing(true);
}

static void check_unpack(void) {
    size_t rows = below(10), cols = trial.size ? trial.size : 1, stride = cols / 64 + 1;
    bool with_high = below(2);
    const char *cells = random_cells();
    uint64_t *low = random_bits(rows * stride, trial.density), *high = new_words(rows * stride);
    for (size_t word = 0; word < rows * stride; word++) {
        if (word % stride == stride - 1)
            low[word] &= (UINT64_C(1) << cols % 64) - 1;
        high[word] = with_high ? low[word] & random_word() : 0;
    }
    char *text = guarded(rows * (cols + 1) + GB_KERNEL_SLACK);
    trial.kernels->unpack(low, with_high ? high : NULL, rows, cols, cells, text);
    for (size_t row = 0; row < rows; row++, low += stride, high += stride, text += cols + 1) {
        for (size_t col = 0; col < cols; col++)
            REQUIRE(text[col] == cells[bit(low, col) + 2 * bit(high, col)]);
        REQUIRE(text[cols] == '\n');
    }
}

/* ---- Bits ---- */

/* Up to a few vectors of words with every remainder, and sometimes a whole band. */
static size_t word_count(void) {
    return below(8) ? trial.size % 37 + 1 : trial.size % 300 + 1;
}

static gb_intervals random_intervals(size_t words, bool with_skips) {
    uint64_t *starts = random_bits(words, below(65)), *skips = new_words(words);
    uint32_t *ranks = new_list(words), first = below(1U << 30);
    for (size_t word = 0; word < words; word++) {
        skips[word] = starts[word] & random_word();
        ranks[word] = first;
        first += (uint32_t)count_bits(starts + word, 1);
    }
    return (gb_intervals){starts, with_skips ? skips : NULL, ranks};
}

static void check_located(const uint64_t *marks, size_t words, gb_intervals row,
                          const uint32_t *list) {
    uint32_t interval = *row.ranks;
    for (size_t col = 0; col < 64 * words; col++) {
        interval += bit(row.starts, col);
        if (bit(marks, col))
            REQUIRE(*list++ == interval - (row.skips && bit(row.skips, col)));
    }
}

static void check_locate(void) {
    size_t words = word_count();
    bool with_skips = below(2);
    const uint64_t *marks = random_bits(words, trial.density);
    gb_intervals left = random_intervals(words, with_skips);
    gb_intervals right = random_intervals(words, with_skips);
    gb_pairs found = new_pairs(count_bits(marks, words));
    trial.kernels->locate(marks, words, left, right, &found);
    REQUIRE(found.count == count_bits(marks, words));
    check_located(marks, words, left, found.left);
    check_located(marks, words, right, found.right);
}

static void check_differ(void) {
    gb_pairs pairs = new_pairs(trial.size);
    pairs.count = trial.size;
    memset(pairs.left + pairs.count, 0, GB_KERNEL_SLACK);
    for (size_t i = 0; i < pairs.count; i++) {
        pairs.left[i] = below(1U << 31);
        pairs.right[i] = pairs.left[i] ^ (by_density() ? 1U << below(31) : 0);
    }
    uint64_t *bits = new_words(pairs.count / 64 + 1);
    trial.kernels->differ(pairs, bits);
    for (size_t i = 0; i < (pairs.count / 64 + 1) * 64; i++)
        REQUIRE(bit(bits, i) == (i < pairs.count && pairs.left[i] != pairs.right[i]));
}

static void check_deposit(void) {
    size_t words = word_count(), taken = 0;
    const uint64_t *mask = random_bits(words, trial.density);
    const uint64_t *bits = random_bits(count_bits(mask, words) / 64 + 9, 32);
    uint64_t *out = new_words(words);
    trial.kernels->deposit(bits, mask, words, out);
    for (size_t i = 0; i < 64 * words; i++)
        REQUIRE(bit(out, i) == (bit(mask, i) && bit(bits, taken++)));
}

static void check_differ_from_ramp(void) {
    uint32_t *list = new_list(trial.size), first = below(1U << 30), step = below(3);
    for (uint32_t i = 0; i < trial.size; i++)
        list[i] = (first + i * step) ^ (by_density() ? 1U << below(31) : 0);
    uint64_t *bits = new_words(trial.size / 64 + 1);
    trial.kernels->differ_from_ramp(list, trial.size, first, step, bits);
    for (uint32_t i = 0; i < (trial.size / 64 + 1) * 64; i++)
        REQUIRE(bit(bits, i) == (i < trial.size && list[i] != first + i * step));
}

static void check_rank(void) {
    size_t words = trial.size % 97;
    const uint64_t *bits = random_bits(words, trial.density);
    uint32_t *ranks = new_list(words + 1), first = *ranks = below(1U << 30);
    trial.kernels->rank(bits, words, ranks);
    for (size_t i = 0; i <= words; i++)
        REQUIRE(ranks[i] == first + count_bits(bits, i));
}

static void check_count(void) {
    size_t words = trial.size % 97;
    const uint64_t *bits = random_bits(words, trial.density);
    REQUIRE(trial.kernels->count(bits, words) == count_bits(bits, words));
}

/* ---- Union-find ---- */

/* The first `joined` members hang in trees, which in some trials are long chains. */
static uint32_t *random_forest(size_t members, size_t joined) {
    uint32_t *parent = new_list(members), reach = below(2) ? 1 + below(3) : UINT32_MAX;
    for (uint32_t i = 0; i < members; i++)
        parent[i] = i && i < joined && by_density() ? i - 1 - below(i < reach ? i : reach) : i;
    return parent;
}

static uint32_t root_of(const uint32_t *parent, uint32_t member) {
    while (parent[member] != member)
        member = parent[member];
    return member;
}

/* For each member, the first of its set, once the pairs are united too. */
static uint32_t *partition(const uint32_t *parent, size_t members, gb_pairs pairs) {
    uint32_t *first = new_list(members);
    for (uint32_t i = 0; i < members; i++) {
        REQUIRE(parent[i] <= i);
        first[i] = parent[i] == i ? i : first[parent[i]];
    }
    for (size_t i = 0; i < pairs.count; i++) {
        REQUIRE(pairs.left[i] < members && pairs.right[i] < members);
        uint32_t a = root_of(first, pairs.left[i]), b = root_of(first, pairs.right[i]);
        first[a > b ? a : b] = a > b ? b : a;
    }
    for (size_t i = 0; i < members; i++)
        first[i] = first[first[i]];
    return first;
}

static bool same_lists(const uint32_t *left, const uint32_t *right, size_t count) {
    return memcmp(left, right, count * sizeof *left) == 0;
}

static gb_pairs random_pairs(size_t count, size_t room, size_t members) {
    gb_pairs pairs = new_pairs(room);
    uint32_t spread = below(2) ? (uint32_t)members : 4;
    for (; pairs.count < count; pairs.count++) {
        pairs.left[pairs.count] = below(members);
        pairs.right[pairs.count] = (pairs.left[pairs.count] + below(spread)) % (uint32_t)members;
    }
    return pairs;
}

/* Moves the right members down among the left ones, as in a band of several strips. Returns the
 * first right one. */
static uint32_t overlap(gb_pairs links, uint32_t upper, uint32_t distance) {
    for (size_t i = 0; i < links.count; i++) {
        uint32_t right = links.right[i] - upper + distance;
        links.left[i] = links.left[i] < right ? links.left[i] : right - 1;
        links.right[i] = right;
    }
    return links.count ? links.right[0] : upper;
}

/* Both lists ascend, as those of locate do, in steps that are short or long. */
static void check_link(void) {
    gb_pairs links = new_pairs(trial.size);
    uint32_t step = below(2) ? 2 : 12, upper = 1 + below(3);
    for (; links.count < trial.size; links.count++)
        links.left[links.count] = (upper += below(step)) - 1;
    uint32_t members = upper + 1;
    for (size_t i = 0; i < links.count; i++)
        links.right[i] = (members += by_density() ? 0 : 1 + below(2)) - 1;
    if (below(2))
        upper = overlap(links, upper, 1 + below(40));
    members += 40;
    uint32_t *parent = random_forest(members, upper);
    size_t waiting = below(20);
    gb_pairs joins = random_pairs(waiting, waiting + links.count, upper);

    const uint32_t *due = partition(partition(parent, members, joins), members, links);
    trial.kernels->link(parent, links, &joins);
    REQUIRE(joins.count <= waiting + links.count);
    REQUIRE(same_lists(partition(parent, members, joins), due, members));
}

static void check_unite(void) {
    size_t members = 1 + below(3 * trial.size + 2), leave = below(2) ? 0 : below(40);
    uint32_t *parent = random_forest(members, members);
    gb_pairs joins = random_pairs(trial.size, trial.size, members);
    const uint32_t *due = partition(parent, members, joins);
    trial.kernels->unite(parent, &joins, leave);
    REQUIRE(joins.count <= leave);
    REQUIRE(same_lists(partition(parent, members, joins), due, members));
}

static void check_flatten(void) {
    uint32_t first = below(2) ? 0 : below(100);
    size_t end = first + trial.size, members = end + (below(2) ? 0 : below(40));
    uint32_t *parent = random_forest(members, members);
    const uint32_t *due = partition(parent, members, (gb_pairs){0});
    memcpy(parent, due, first * sizeof *parent);
    trial.kernels->flatten(parent, first, trial.size);
    REQUIRE(same_lists(parent, due, end));
    REQUIRE(same_lists(partition(parent, members, (gb_pairs){0}), due, members));
}

static void check_look_up(void) {
    size_t members = 1 + below(3 * trial.size + 2);
    const uint32_t *parent = random_forest(members, members);
    uint32_t *list = new_list(trial.size), *due = new_list(trial.size);
    /* Scattered members, or ascending ones with a stray now and then. */
    bool ascends = below(2);
    for (size_t i = 0, next = 0; i < trial.size; i++, next += below(3))
        due[i] = parent[list[i] = ascends && below(20) && next < members ? (uint32_t)next
                                                                         : below(members)];
    trial.kernels->look_up(parent, list, trial.size);
    REQUIRE(same_lists(list, due, trial.size));
}

static void check_copy_rows(void) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", ""};
    gb_text_rows shape = {1 + below(4), trial.size + 1, line_ends[below(4)]};
    size_t width = shape.cols + strlen(shape.line_end), due = shape.rows;
    uint8_t table[16] = {0};
    bool is_cell[256] = {false};
    char cells[8], *text = guarded(shape.rows * width + GB_KERNEL_SLACK);
    for (size_t i = 0; i < sizeof cells; i++) {
        unsigned cell = '!' + below(94);
        cells[i] = (char)cell;
        is_cell[cell] = true;
        table[cell % 16] |= (uint8_t)(1 << cell / 16);
    }
    for (size_t i = 0; i < shape.rows * width; i++)
        text[i] = (char)(i % width < shape.cols ? cells[below(8)]
                                                : shape.line_end[i % width - shape.cols]);
    size_t spoiled = below(shape.rows * width);
    unsigned char other = (unsigned char)(text[spoiled] ^ 1 << below(8));
    if (by_density() && (spoiled % width >= shape.cols || !is_cell[other])) {
        text[spoiled] = (char)other;
        due = spoiled / width;
    }
    char *rows = guarded(shape.rows * (shape.cols + 1) + GB_KERNEL_SLACK);
    REQUIRE(trial.kernels->copy_rows(text, shape, table, rows) == due);
    for (size_t row = 0; row < due; row++, rows += shape.cols + 1)
        REQUIRE(memcmp(rows, text + row * width, shape.cols) == 0 && rows[shape.cols] == '\n');
}

static void check_select(void) {
    uint8_t table[16];
    for (size_t i = 0; i < sizeof table; i++)
        table[i] = (uint8_t)below(256);
    size_t words = trial.size / 64 + 1;
    unsigned char *text = guarded(trial.size + GB_KERNEL_SLACK);
    for (size_t i = 0; i < trial.size + 64; i++)
        text[i] = (unsigned char)below(256);
    uint64_t *bits = guarded(words * sizeof *bits);
    trial.kernels->select((const char *)text, trial.size, table, bits);
    for (size_t i = 0; i < 64 * words; i++)
        REQUIRE((bits[i / 64] >> i % 64 & 1) ==
                (i < trial.size && text[i] < 128 && table[text[i] % 16] >> text[i] / 16 & 1));
}

static void run_trials(void (*check)(void)) {
    static const size_t sizes[] = {0,  1,  2,  3,   7,   8,   9,   15,  16,  17,  31,  32,  33,  47,
                                   63, 64, 65, 100, 127, 128, 129, 191, 192, 255, 256, 257, 1025};
    static const unsigned densities[] = {0, 1, 8, 16, 32, 48, 63, 64};
    trial.random = UINT64_C(0x9e3779b97f4a7c15);
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        for (size_t d = 0; d < sizeof densities / sizeof *densities; d++) {
            for (trial.round = 0; trial.round < ROUNDS; trial.round++) {
                trial.size = sizes[s];
                trial.density = densities[d];
                trial.buffers_taken = 0;
                check();
            }
        }
    }
}

int main(int argc, char **argv) {
    static void (*const checks[])(void) = {
        check_pack,    check_pack_codes,       check_unpack,  check_locate, check_differ,
        check_deposit, check_differ_from_ramp, check_rank,    check_count,  check_link,
        check_unite,   check_flatten,          check_look_up, check_select, check_copy_rows};
    if (!map_buffers()) {
        perror("check_kernels: mmap");
        return 1;
    }
    bool asked_for_seen = argc < 2;
    for (size_t index = 0; (trial.kernels = gb_kernels_at(index)); index++) {
        for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
            run_trials(checks[i]);
        printf("%s: ok\n", trial.kernels->name);
        fflush(stdout);
        asked_for_seen = asked_for_seen || strcmp(argv[1], trial.kernels->name) == 0;
    }
    if (!asked_for_seen)
        fprintf(stderr, "check_kernels: this CPU has no kernel '%s'\n", argv[1]);
    return !asked_for_seen;
}
