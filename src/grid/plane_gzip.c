/* The stream is one dynamic block of literals (RFC 1951, 3.2.7), after a stored block for the line
 * above the rows. */
#include "grid/writer.h"

#include "base/numbers.h"
#include "io/gzip.h"

#include <string.h>

enum {
    LEAST_CELLS = 1 << 20, /* below this, the sample costs more than it may save */
    LEAST_COLS = 256,
    SAMPLES = 16,
    SAMPLE_COLS = 1024,
    BATCH_BYTES = 32 * 1024,
    END_OF_BLOCK = 256,
    EIGHT_CELLS = 3 * 3 * 3 * 3 * 3 * 3 * 3 * 3
};

typedef struct code {
    uint32_t length : 8, bits : 24; /* the first bit is the lowest */
} code;

typedef struct coder {
    const gb_kernels *kernels;
    const gb_answer *answer;
    const char *cells;
    code of_character[END_OF_BLOCK + 1];
    /* Eight cells are a number in base 3, whose digits are the sums of their two bits. */
    uint16_t digits[256];
    code of_eight[EIGHT_CELLS];
} coder;

typedef struct bit_stream {
    char *next;
    uint64_t bits;
    unsigned count;
} bit_stream;

/* Up to 56 bits. It overwrites the next 8 bytes. */
static inline void put(bit_stream *out, uint64_t bits, unsigned count) {
    out->bits |= bits << out->count;
    out->count += count;
    memcpy(out->next, &out->bits, sizeof out->bits);
    out->next += out->count / 8;
    out->bits >>= out->count & 56;
    out->count %= 8;
}

static inline void put_character(bit_stream *out, const coder *self, int character) {
    put(out, self->of_character[character].bits, self->of_character[character].length);
}

static uint32_t reversed(uint32_t bits, unsigned length) {
    return length ? (bits & 1) << (length - 1) | reversed(bits >> 1, length - 1) : 0;
}

static unsigned char character_of(const coder *self, unsigned digit) {
    return (unsigned char)self->cells[digit + digit / 2];
}

static void unpack(const coder *self, size_t row, size_t word, size_t rows, uint32_t cols,
                   char *text) {
    const gb_answer *answer = self->answer;
    self->kernels->unpack(gb_plane_row(&answer->low, row) + word,
                          answer->has_high ? gb_plane_row(&answer->high, row) + word : NULL, rows,
                          cols, self->cells, text);
}

/* The cells get 1, 2 and 3 bits, commonest first. Says whether that beats the library. */
static bool choose_lengths(coder *self, gb_sink *sink) {
    const gb_plane *low = &self->answer->low;
    uint32_t cols = GB_MIN(low->cols, SAMPLE_COLS);
    char text[SAMPLES * (SAMPLE_COLS + 1) + GB_KERNEL_SLACK];
    size_t size = 0, land = 0, high = 0, repeats = 0;
    for (size_t i = 0; i < SAMPLES; i++, size += cols + 1) {
        size_t row = low->rows * (2 * i + 1) / (2 * SAMPLES);
        size_t word = (low->cols - cols) / 64 * (i * 7 % SAMPLES) / (SAMPLES - 1);
        unpack(self, row, word, 1, cols, text + size);
        for (const char *eight = text + size; eight + 16 <= text + size + cols; eight += 8)
            repeats += memcmp(eight, eight + 8, 8) == 0;
        for (size_t at = word; at < word + (cols + 63) / 64; at++) {
            land += (size_t)__builtin_popcountll(gb_plane_row(low, row)[at]);
            high += self->answer->has_high
                        ? (size_t)__builtin_popcountll(gb_plane_row(&self->answer->high, row)[at])
                        : 0;
        }
    }
    /* Runs and stripes, which are the library's for sure. */
    if (repeats > size / 8 / 8)
        return false;
    const size_t counts[] = {SAMPLES * (size_t)cols - land, land - high, high};
    unsigned kinds = 2U + self->answer->has_high;
    size_t bits = SAMPLES * (size_t)(kinds + 1);
    for (unsigned digit = 0; digit < kinds; digit++) {
        unsigned length = 1;
        for (unsigned other = 0; other < kinds; other++)
            length +=
                counts[other] > counts[digit] || (counts[other] == counts[digit] && other < digit);
        self->of_character[character_of(self, digit)].length = length & 3;
        bits += length * counts[digit];
    }
    self->of_character['\n'].length = self->of_character[END_OF_BLOCK].length = (kinds + 1) & 7;
    /* The margin is for the sample's error, and for the library's header, which weighs more here.
     */
    return bits / 8 + bits / 256 < gb_sink_try_gzip(sink, text, size);
}

static void make_codes(coder *self) {
    uint32_t next = 0;
    for (unsigned length = 1; length <= 4; length++, next *= 2)
        for (code *each = self->of_character; each <= self->of_character + END_OF_BLOCK; each++)
            if (each->length == length)
                each->bits = reversed(next++, length) & 15;
    for (unsigned byte = 1; byte < 256; byte++)
        self->digits[byte] = (uint16_t)(self->digits[byte / 2] * 3 + byte % 2);
    /* Each round puts a cell in front. Going down, it reads only what it has not yet changed. */
    for (unsigned count = 3; count <= EIGHT_CELLS; count *= 3)
        for (unsigned i = count; i--;) {
            code first = self->of_character[character_of(self, i % 3)],
                 rest = self->of_eight[i / 3];
            self->of_eight[i] =
                (code){(first.length + rest.length) & 0xffU,
                       (first.bits | (uint32_t)rest.bits << first.length) & 0xffffffU};
        }
}

static void put_block_header(bit_stream *out, const coder *self) {
    put(out, 1 | 2 << 1 | 0 << 3 | 1 << 8 | 15 << 13,
        17); /* last, dynamic; 257, 2 and 19 lengths */
    /* The code of the lengths: none for the three repeats, which come first, and 4 bits for the
     * rest. */
    for (int i = 0; i < 19; i++)
        put(out, i < 3 ? 0 : 4, 3);
    for (int i = 0; i <= END_OF_BLOCK + 2; i++)
        put(out, reversed(i <= END_OF_BLOCK ? self->of_character[i].length : 1, 4), 4);
}

static inline code eight_at(const coder *self, const uint8_t *low, const uint8_t *high, size_t at) {
    return self->of_eight[self->digits[low[at]] + (high ? self->digits[high[at]] : 0)];
}

__attribute__((always_inline)) static inline void put_row(bit_stream *out, const coder *self,
                                                          uint32_t row, const uint8_t *high) {
    const uint8_t *low = (const uint8_t *)gb_plane_row(&self->answer->low, row);
    uint32_t cols = self->answer->low.cols;
    for (size_t at = 0; at < (size_t)cols / 16 * 2; at += 2) {
        code first = eight_at(self, low, high, at), second = eight_at(self, low, high, at + 1);
        put(out, first.bits | (uint64_t)second.bits << first.length,
            (unsigned)first.length + second.length);
    }
    for (uint32_t col = cols / 16 * 16; col < cols; col++)
        put_character(out, self,
                      (unsigned char)self->cells[gb_answer_code(self->answer, row, col)]);
    put_character(out, self, '\n');
}

bool gb_write_answer_as_gzip(gb_sink *sink, const gb_kernels *kernels, const gb_format *format,
                             const gb_answer *answer) {
    const gb_plane *low = &answer->low;
    if (!gb_sink_takes_gzip(sink) || low->cols < LEAST_COLS ||
        (uint64_t)low->rows * low->cols < LEAST_CELLS)
        return false;
    coder self = {.kernels = kernels, .answer = answer, .cells = format->answer_cells};
    if (!choose_lengths(&self, sink))
        return false;
    make_codes(&self);
    gb_sink_leave_gzip_to_writer(sink);
    gb_sink_write(sink, GB_GZIP_HEADER, sizeof GB_GZIP_HEADER - 1);
    uint32_t crc = 0, size = 0;
    if (format->answer_header) {
        size = (uint32_t)strlen(format->answer_header) + 1;
        gb_sink_printf(sink, "%c%c%c%c%c%s\n", 0, (int)size, 0, (int)(255 - size), 255,
                       format->answer_header);
        crc = gb_crc32(gb_crc32(0, format->answer_header, size - 1), "\n", 1);
    }
    bit_stream out = {0};
    uint32_t row_size = low->cols + 1, batch = BATCH_BYTES / row_size + 1;
    /* The text is made only for its checksum, in the room that its code then takes. */
    for (uint32_t row = 0;
         row < low->rows && (out.next = gb_sink_reserve(sink, (size_t)batch * row_size));
         sink->next = out.next) {
        uint32_t rows = GB_MIN(batch, low->rows - row);
        unpack(&self, row, 0, rows, low->cols, out.next);
        crc = gb_crc32(crc, out.next, (size_t)rows * row_size);
        size += rows * row_size;
        if (row == 0)
            put_block_header(&out, &self);
        for (uint32_t end = row + rows; row < end; row++)
            if (answer->has_high)
                put_row(&out, &self, row, (const uint8_t *)gb_plane_row(&answer->high, row));
            else
                put_row(&out, &self, row, NULL);
        if (row < low->rows)
            continue;
        put_character(&out, &self, END_OF_BLOCK);
        put(&out, 0, -out.count % 8);
        put(&out, crc, 32);
        put(&out, size, 32);
    }
    return true;
}
