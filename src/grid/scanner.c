#include "grid/scanner.h"

#include "base/numbers.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_CHARACTER = 4
};

size_t gb_scan_fill(gb_scanner *scanner, size_t wanted) {
    if (gb_source_available(scanner->source) < wanted && !scanner->failed &&
        !gb_source_fill(scanner->source, wanted, scanner->error))
        scanner->failed = true;
    if (scanner->failed)
        scanner->source->next = scanner->source->end;
    return gb_source_available(scanner->source);
}

int gb_scan_peek_special(gb_scanner *scanner) {
    size_t available = gb_scan_fill(scanner, LONGEST_CHARACTER);
    const char *next = scanner->source->next;
    scanner->size = 0;
    if (!available || (available == 1 && *next == '\x1a'))
        return GB_SCAN_END;
    uint32_t code;
    size_t size = gb_utf8_decode(next, available, &code);
    scanner->size = size ? (unsigned)size : 1;
    if (code == '\r') {
        scanner->size += available > 1 && next[1] == '\n';
        return '\n';
    }
    /* A lone 0xa0 is the no-break space of Windows code pages. */
    if (code == '\t' || code == 0xa0)
        return ' ';
    return code < 0x80 ? (int)code : GB_SCAN_OTHER;
}

gb_text_rows gb_scan_offer_rows(gb_scanner *scanner, size_t rows, size_t cols) {
    gb_text_rows shape = {.cols = cols, .line_end = scanner->line_end};
    size_t size = cols + strlen(shape.line_end);
    /* The byte after a CR must be seen, for it may be an LF. */
    size_t beyond = strcmp(shape.line_end, "\r") == 0;
    size_t available = gb_scan_fill(scanner, size + beyond);
    shape.rows = available > beyond ? GB_MIN(rows, (available - beyond) / size) : 0;
    return shape;
}

void gb_scan_take_rows(gb_scanner *scanner, gb_text_rows shape, size_t rows) {
    gb_source *source = scanner->source;
    source->next += rows * (shape.cols + strlen(shape.line_end));
    if (rows && source->next[-1] == '\r' && source->next[0] == '\n')
        source->next++;
    scanner->line += rows;
    if (rows)
        scanner->column = 1;
}

void gb_scan_describe(gb_scanner *scanner, char *text, size_t size) {
    int next = gb_scan_peek(scanner);
    uint32_t code = 0;
    if (next == GB_SCAN_END || next == '\n')
        snprintf(text, size, "the end of the %s", next == '\n' ? "line" : "file");
    else if (next == ' ')
        snprintf(text, size, "a blank");
    else if (next >= '0' && next <= '9')
        snprintf(text, size, "the digit %c", next);
    else if (next > ' ' && next < 0x7f)
        snprintf(text, size, "'%c'", next);
    else if (gb_utf8_decode(scanner->source->next, scanner->size, &code) > 1)
        snprintf(text, size, "the character U+%04X", code);
    else
        snprintf(text, size, "the byte 0x%02x", code);
}

bool gb_starts_with_word(gb_source *source, const char *word, bool *starts, gb_error *error) {
    size_t size = strlen(word);
    if (!gb_source_fill(source, size + LONGEST_CHARACTER, error))
        return false;
    *starts = gb_source_available(source) >= size && memcmp(source->next, word, size) == 0;
    if (*starts) {
        gb_source rest = {.next = source->next + size, .end = source->end, .ended = true};
        gb_scanner scanner = gb_scan_begin(&rest, error);
        int next = gb_scan_peek(&scanner);
        *starts = next == ' ' || next == '\n' || next == GB_SCAN_END;
    }
    return true;
}

bool gb_refuse_foreign_file(gb_source *source, gb_error *error) {
#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define PACKED(name)                                                                               \
    "the file is " name " data; only gzip, zstd, xz and bzip2 are read, so unpack it first"
    static const struct {
        const char *magic;
        size_t size;
        const char *cause;
    } kinds[] = {
        {MAGIC("version https://git-lfs"),
         "this is a Git LFS pointer, not the file itself; try 'git lfs pull'"},
        {MAGIC("\x5d\0\0"), PACKED("LZMA")},
        {MAGIC("\x04\x22\x4d\x18"), PACKED("LZ4")},
        {MAGIC("\x1f\x9d"), PACKED("compress (.Z)")},
        {MAGIC("PK\3\4"), PACKED("zip")},
        {MAGIC("7z\xbc\xaf"), PACKED("7z")},
        {MAGIC("Rar!\x1a"), PACKED("RAR")},
        {MAGIC("\x1f\x8b"), "the file is gzip-compressed twice"},
    };
    if (!gb_source_fill(source, 32, error))
        return false;
    for (size_t i = 0; i < GB_COUNT(kinds); i++)
        if (gb_source_available(source) >= kinds[i].size &&
            memcmp(source->next, kinds[i].magic, kinds[i].size) == 0)
            return gb_fail(error, GB_ERROR_CONTENT, "%s", kinds[i].cause);
    return true;
}
