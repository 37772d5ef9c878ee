/* The kernels between text and bits. */
#include "trial.h"

#include <string.h>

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

void check_text(void) {
    run_trials(check_pack);
    run_trials(check_pack_codes);
    run_trials(check_unpack);
    run_trials(check_copy_rows);
    run_trials(check_select);
}
