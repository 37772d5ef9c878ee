#include "grid/text_reader.h"

#include "base/numbers.h"
#include "io/contents.h"
#include "io/stage.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#define EACH_BYTE UINT64_C(0x0101010101010101)

enum {
    MOST_BLANK_BYTES = 16 << 20,
    MOST_TITLE_LINES = 10,
    MOST_QUOTED = 40
};

/* ---- Loading ---- */

/* Returns the new size. `after_cr` is about the byte before the text, and then about its last. */
static size_t end_lines_with_lf(char *text, size_t size, bool *after_cr) {
    char *out = text, *from = text, *end = text + size;
    while (from < end) {
        from += *after_cr && *from == '\n';
        char *cr = memchr(from, '\r', (size_t)(end - from));
        size_t part = (size_t)((cr ? cr : end) - from);
        if (out != from)
            memmove(out, from, part);
        out += part;
        from += part;
        if ((*after_cr = cr != NULL)) {
            *out++ = '\n';
            from++;
        }
    }
    return (size_t)(out - text);
}

static bool is_white(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (text[i] != ' ' && text[i] != '\n' && text[i] != '\t')
            return false;
    return true;
}

/* Reads straight into the text's memory, and gives the number of bytes that now follow it. */
static bool load_chunk(gb_source *source, gb_buffer *text, size_t *size, gb_error *error) {
    size_t room = gb_source_available(source) + GB_CHUNK_BYTES;
    if (source->compressed && text->size > GB_MOST_UNPACKED_BYTES)
        return gb_fail(error, GB_ERROR_CONTENT, "unpacks to more than 4 GB");
    if (!gb_buffer_reserve(text, text->size + room + 1 + GB_TEXT_MARGIN + GB_KERNEL_SLACK))
        return gb_fail_memory(error);
    bool read = gb_source_borrow(source, text->data + text->size, room, error);
    *size = gb_source_available(source);
    source->next = source->end;
    gb_source_give_back(source);
    return read;
}

static bool append_text(gb_source *source, size_t enough, gb_buffer *text, gb_digester *digester,
                        gb_error *error) {
    const size_t start = text->size;
    size_t size, blanks = 0, digested = start;
    bool after_cr = false, ended;
    do {
        if (!load_chunk(source, text, &size, error))
            return false;
        size = end_lines_with_lf(text->data + text->size, size, &after_cr);
        blanks = is_white(text->data + text->size, size) ? blanks + size : 0;
        if (blanks > MOST_BLANK_BYTES)
            return gb_fail(error, GB_ERROR_CONTENT, "16 MB of nothing but blanks");
        text->size += size;
        if ((ended = source->ended || text->size - start >= enough)) {
            text->size -= text->size > start && text->data[text->size - 1] == '\x1a';
            if (text->size > start && text->data[text->size - 1] != '\n')
                text->data[text->size++] = '\n';
        }
        /* While it is in the cache, but for a last byte that may yet turn out to be a Ctrl-Z. */
        size_t settled = text->size - (text->size > start && !ended);
        if (digester)
            gb_digester_add(digester, text->data + digested, settled - digested);
        digested = settled;
    } while (!ended);
    memset(text->data + text->size, 0, GB_KERNEL_SLACK);
    return true;
}

bool gb_load_text(gb_source *source, gb_buffer *text, gb_error *error) {
    gb_buffer_clear(text);
    return append_text(source, SIZE_MAX, text, NULL, error);
}

bool gb_load_input(gb_source *source, size_t enough, gb_buffer *memory, size_t *start,
                   gb_digester *digester, gb_error *error) {
    if (!gb_buffer_reserve(memory, 2 * (size_t)GB_CHUNK_BYTES))
        return gb_fail_memory(error);
    /* The text starts a page, as the file does: gb_source_fill tells why that matters. A block of
     * this size keeps its place in the page as it grows. */
    memory->size = *start = GB_TEXT_MARGIN + -(uintptr_t)memory->data % 4096;
    return append_text(source, enough, memory, digester, error);
}

/* ---- Moving about ---- */

void gb_text_begin(gb_text_reader *reader, const gb_buffer *memory, size_t start,
                   const gb_kernels *kernels, const char *name, gb_error *error) {
    *reader = (gb_text_reader){
        .window = {.next = memory->data + start, .end = memory->data + memory->size, .ended = true},
        .kernels = kernels,
        .name = name};
    reader->parser.scanner = gb_scan_begin(&reader->window, error);
}

gb_text_place gb_text_tell(const gb_text_reader *reader) {
    const gb_scanner *scanner = &reader->parser.scanner;
    return (gb_text_place){reader->window.next, scanner->line, scanner->column};
}

void gb_text_seek(gb_text_reader *reader, gb_text_place place) {
    reader->window.next = place.next;
    reader->parser.scanner.line = place.line;
    reader->parser.scanner.column = place.column;
}

void gb_text_mark(gb_text_reader *reader) {
    reader->begun = true;
    reader->line = reader->parser.scanner.line;
    reader->column = reader->parser.scanner.column;
}

int gb_text_skip(gb_text_reader *reader, bool lines) {
    gb_scanner *scanner = &reader->parser.scanner;
    int next;
    while (gb_parser_separates(&reader->parser, next = gb_scan_peek(scanner)) ||
           (lines && next == '\n'))
        gb_scan_take(scanner, next);
    return next;
}

static int skip_blanks(gb_text_reader *reader, bool lines) {
    reader->parser.only_blanks = true;
    int next = gb_text_skip(reader, lines);
    reader->parser.only_blanks = false;
    return next;
}

void gb_text_leave_line(gb_text_reader *reader) {
    gb_scanner *scanner = &reader->parser.scanner;
    gb_text_place before = gb_text_tell(reader);
    if (scanner->column > 1 && gb_text_skip(reader, false) == '\n')
        gb_scan_take(scanner, '\n');
    else
        gb_text_seek(reader, before);
}

void gb_text_skip_line(gb_text_reader *reader) {
    const char *end = memchr(reader->window.next, '\n', gb_source_available(&reader->window));
    gb_text_seek(reader, (gb_text_place){end + 1, reader->parser.scanner.line + 1, 1});
}

static bool ends_line(int next) {
    return next == '\n' || next == GB_SCAN_END;
}

bool gb_text_fail_due(gb_text_reader *reader, const char *what) {
    gb_case_parser *parser = &reader->parser;
    char found[40];
    gb_scan_describe(&parser->scanner, found, sizeof found);
    return gb_parser_fail(parser, "%s where %s is due", found, what);
}

bool gb_text_at_end(gb_text_reader *reader) {
    gb_text_place before = gb_text_tell(reader);
    bool ended = gb_text_skip(reader, true) == GB_SCAN_END;
    gb_text_seek(reader, before);
    return ended;
}

bool gb_text_finish(gb_text_reader *reader) {
    return gb_text_skip(reader, true) == GB_SCAN_END ||
           gb_parser_fail(&reader->parser, "text after all that %s reads", reader->name);
}

/* ---- Integers ---- */

static inline uint64_t load_digits(const char *text) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return le64toh(bytes) ^ EACH_BYTE * '0';
}

/* The top bit of each byte that was no digit. Those after the first such may be wrong. */
static inline uint64_t strangers(uint64_t digits) {
    return ((digits + EACH_BYTE * (0x80 - 10)) | digits) & EACH_BYTE * 0x80;
}

/* Of the first 0 to 7 digits, or of all for 8. */
static inline uint64_t value_of(uint64_t digits, unsigned count) {
    digits = digits << (32 - 4 * count) << (32 - 4 * count);
    digits = digits * (10 << 8 | 1) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    digits = digits * (100 << 16 | 1) >> 16 & UINT64_C(0x0000ffff0000ffff);
    return digits * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Parses up to 15 characters of a minus sign and digits, and returns their end. NULL if they are
 * none, or more. Finding the end does not wait for the sign, for the next integer waits for that.
 */
static inline const char *parse_quickly(const char *text, int64_t *value) {
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    uint64_t digits = load_digits(text), ends = strangers(digits), size;
    uint64_t negative = -(uint64_t)(*text == '-');
    if (ends & ~negative & 0x80)
        return NULL;
    ends &= ~UINT64_C(0xff);
    digits &= ~(negative & 0xff);
    unsigned count;
    if (ends) {
        count = (unsigned)__builtin_ctzll(ends) / 8;
        size = value_of(digits, count);
    } else {
        uint64_t more = load_digits(text + 8);
        if (!(ends = strangers(more)))
            return NULL;
        count = (unsigned)__builtin_ctzll(ends) / 8;
        size = value_of(digits, 8) * powers[count] + value_of(more, count);
        count += 8;
    }
    *value = (int64_t)((size ^ negative) - negative);
    return count + negative ? text + count : NULL;
}

/* Takes the integers that each end in one blank, comma or line end, and stops at the last's end. */
static size_t take_clean_integers(gb_text_reader *reader, gb_range range, size_t most,
                                  int64_t *values) {
    const uint64_t endings = UINT64_C(1) << ' ' | UINT64_C(1) << ',' | UINT64_C(1) << '\n';
    const char *start = reader->window.next, *taken = start;
    size_t count = 0;
    for (const char *end, *next = start; count < most; next = end + 1) {
        int64_t value;
        if (!(end = parse_quickly(next, &value)) || (unsigned char)*end > ',' ||
            !(endings >> *end & 1) || value < range.least || value > range.most)
            break;
        values[count++] = value;
        taken = end;
        if (*end == '\n')
            break;
    }
    reader->window.next = taken;
    reader->parser.scanner.column += (uint64_t)(taken - start);
    return count;
}

/* Moves past a sign and digits, and tells whether they are a whole integer. */
static bool pass_integer(gb_text_reader *reader, int64_t *value, bool *overflows) {
    gb_scanner *scanner = &reader->parser.scanner;
    int next = gb_scan_peek(scanner), sign = next == '-' ? -1 : 1;
    if ((next == '-' || next == '+') && gb_is_digit(reader->window.next[1]))
        gb_scan_take(scanner, next);
    bool found = false;
    *overflows = false;
    for (*value = 0; gb_is_digit(next = gb_scan_peek(scanner)); gb_scan_take(scanner, next)) {
        found = true;
        *overflows |= __builtin_mul_overflow(*value, 10, value) ||
                      __builtin_add_overflow(*value, sign * (next - '0'), value);
    }
    return found && (gb_is_separator(next) || ends_line(next));
}

/* The tolerant way, which words the errors. */
static bool take_integer(gb_text_reader *reader, gb_range range, int64_t *value) {
    gb_case_parser *parser = &reader->parser;
    gb_text_place start = gb_text_tell(reader);
    bool overflows, whole = pass_integer(reader, value, &overflows);
    int size = (int)GB_MIN(reader->window.next - start.next, MOST_QUOTED);
    if (!whole)
        return gb_text_fail_due(reader, size ? "a digit or the integer's end" : "an integer");
    bool small = overflows ? *start.next == '-' : *value < range.least;
    return !(overflows || small || *value > range.most) ||
           gb_parser_fail_at(parser, start.line, start.column, "%.*s%s is %s than %" PRId64, size,
                             start.next, size == MOST_QUOTED ? "..." : "", small ? "less" : "more",
                             small ? range.least : range.most);
}

bool gb_text_integers(gb_text_reader *reader, gb_range range, size_t most, int64_t *values,
                      size_t *count) {
    for (*count = 0; *count < most && !ends_line(gb_text_skip(reader, false));) {
        size_t taken = take_clean_integers(reader, range, most - *count, values + *count);
        if (!taken && !take_integer(reader, range, values + *count))
            return false;
        *count += taken ? taken : 1;
    }
    return true;
}

static bool at_integer(gb_text_reader *reader) {
    gb_text_place before = gb_text_tell(reader);
    int64_t value;
    bool overflows, found = pass_integer(reader, &value, &overflows);
    gb_text_seek(reader, before);
    return found;
}

/* A line that starts like a number is no title, so that a slip in it is not passed over. */
static bool at_title(gb_text_reader *reader) {
    int next = gb_text_skip(reader, true);
    const char *text = reader->window.next;
    return next != GB_SCAN_END && !gb_is_digit(text[next == '-' || next == '+']);
}

void gb_text_skip_title(gb_text_reader *reader) {
    gb_text_place start = gb_text_tell(reader);
    unsigned lines = 0;
    if (reader->begun)
        return;
    for (; lines < MOST_TITLE_LINES && at_title(reader); lines++)
        gb_text_skip_line(reader);
    gb_text_skip(reader, true);
    if (at_integer(reader))
        reader->title_lines = lines;
    else
        gb_text_seek(reader, start);
}

bool gb_text_integer(gb_text_reader *reader, gb_range range, int64_t *value) {
    gb_text_skip_title(reader);
    gb_text_skip(reader, true);
    gb_text_mark(reader);
    if (!take_clean_integers(reader, range, 1, value) && !take_integer(reader, range, value))
        return false;
    /* Or it would start the word that follows. */
    if (*reader->window.next == ',' || *reader->window.next == ';')
        gb_scan_take(&reader->parser.scanner, gb_scan_peek(&reader->parser.scanner));
    return true;
}

bool gb_text_starts_with(gb_text_reader *reader, const gb_grid_request *request) {
    gb_own_format own;
    const gb_format format = {.own = &own};
    memcpy(own.table, request->cells, sizeof own.table);
    if (request->of_integers)
        gb_text_skip_title(reader);
    gb_text_skip(reader, true);
    reader->parser.formats.forced = &format;
    bool found = request->of_integers ? at_integer(reader) : gb_parser_at_row(&reader->parser);
    reader->parser.formats.forced = NULL;
    return found;
}

/* ---- Words and lines ---- */

/* Reads up to the line's end, or to a blank if `blanks_end` it. Blanks at the end do not count. */
static bool take_text(gb_text_reader *reader, bool blanks_end, const char **text, size_t *size) {
    gb_scanner *scanner = &reader->parser.scanner;
    gb_text_mark(reader);
    *text = reader->window.next;
    *size = 0;
    for (int next; !ends_line(next = gb_scan_peek(scanner)) && !(blanks_end && next == ' ');) {
        if (!next)
            return gb_text_fail_due(reader, "text");
        gb_scan_take(scanner, next);
        if (next != ' ')
            *size = (size_t)(reader->window.next - *text);
    }
    return true;
}

bool gb_text_word(gb_text_reader *reader, const char **word, size_t *size) {
    return skip_blanks(reader, true) == GB_SCAN_END ? gb_text_fail_due(reader, "a word")
                                                    : take_text(reader, true, word, size);
}

bool gb_text_line(gb_text_reader *reader, const char **line, size_t *size) {
    gb_scanner *scanner = &reader->parser.scanner;
    if (scanner->column > 1 && skip_blanks(reader, false) == '\n')
        gb_scan_take(scanner, '\n');
    if (gb_scan_peek(scanner) == GB_SCAN_END)
        return gb_text_fail_due(reader, "a line");
    if (!take_text(reader, false, line, size))
        return false;
    gb_scan_take(scanner, gb_scan_peek(scanner));
    return true;
}
