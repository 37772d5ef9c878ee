#include "problems/islands/forest.h"
#include "problems/islands/survey.h"

bool gb_add_pieces(const gb_survey *survey, gb_pieces *pieces, size_t strip, gb_error *error) {
    if (gb_cancelled(survey->cancel))
        return gb_fail_cancelled(error);
    uint32_t first = pieces->first[strip];
    size_t count = 1 + survey->kernels->count(gb_plane_row(pieces->starts, strip), survey->words);
    if (!gb_buffer_reserve(pieces->parents, (first + count) * sizeof(uint32_t) + GB_KERNEL_SLACK))
        return gb_fail_memory(error);
    gb_forest_plant(gb_parents(pieces), first, count);
    pieces->first[strip + 1] = first + (uint32_t)count;
    return true;
}

/* A mark with no start since the mark before it joins the same two pieces again. Adding the starts
 * to the gaps between marks carries each of them up to the next mark. */
static void drop_repeats(uint64_t *restrict marks, size_t words, gb_intervals upper,
                         gb_intervals lower) {
    for (size_t word = 0; word < words; word++) {
        uint64_t skipped = upper.skips[word] | lower.skips[word], gaps = ~marks[word];
        uint64_t starts = upper.starts[word] | lower.starts[word] | skipped << 1 | 1;
        marks[word] &= (gaps + (starts & gaps)) | starts;
    }
}

void gb_join_pieces(const gb_survey *survey, gb_pieces *pieces, size_t strip, uint64_t *marks,
                    const uint64_t *upper_skips, const uint64_t *lower_skips) {
    gb_intervals upper = gb_strip_intervals(pieces, strip - 1, upper_skips);
    gb_intervals lower = gb_strip_intervals(pieces, strip, lower_skips);
    drop_repeats(marks, survey->words, upper, lower);
    size_t count =
        survey->kernels->locate(marks, survey->words, upper, lower, survey->upper, survey->lower);
    gb_forest_link(gb_parents(pieces), survey->upper, survey->lower, count);
}
