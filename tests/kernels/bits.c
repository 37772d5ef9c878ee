/* The kernels on bits and lists. */
#include "trial.h"

#include <string.h>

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

void check_bits(void) {
    run_trials(check_locate);
    run_trials(check_differ);
    run_trials(check_deposit);
    run_trials(check_differ_from_ramp);
    run_trials(check_rank);
    run_trials(check_count);
}
