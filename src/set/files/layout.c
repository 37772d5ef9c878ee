#include "set/files/layout.h"

#include "base/numbers.h"
#include "base/text.h"
#include "set/files/layout_words.h"

#include <stdio.h>
#include <string.h>

const char *const gb_extensions[GB_EXTENSION_COUNT] = {"",     ".txt",      ".in",  "",    ".ans",
                                                       ".out", ".expected", ".sol", ".ok", ".a"};

enum {
    IN_OUT,
    INPUT_OUTPUT,
    IN_OU,
    TEST_IN_OUT = 0
};

static const gb_word_pair name_words[] = {
    [IN_OUT] = {"in", "out"}, [INPUT_OUTPUT] = {"input", "output"},
    [IN_OU] = {"in", "ou"},   {"in", "ans"},
    {"input", "answer"},      {NULL, NULL}};

static const gb_word_pair folder_words[] = {[TEST_IN_OUT] = {"test_in", "test_out"},
                                            {"in", "out"},
                                            {"input", "output"},
                                            {"inputs", "outputs"},
                                            {NULL, NULL}};

static bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool spells(const char *text, size_t size, const char *word) {
    for (size_t i = 0; i < size; i++)
        if ((is_letter(text[i]) ? text[i] | 0x20 : text[i]) != word[i])
            return false;
    return !word[size];
}

static gb_side_word match_word(const char *path, size_t start, size_t end,
                               const gb_word_pair *pairs) {
    for (; pairs->input; pairs++) {
        bool output = spells(path + start, end - start, pairs->output);
        if (output || spells(path + start, end - start, pairs->input))
            return (gb_side_word){start, end, pairs, output};
    }
    return (gb_side_word){0};
}

static gb_side_word last_word(const char *path, size_t first, size_t end) {
    while (end > first) {
        size_t start = end;
        while (start > first && is_letter(path[start - 1]))
            start--;
        if (start == end) {
            end--;
            continue;
        }
        gb_side_word word = match_word(path, start, end, name_words);
        if (word.pair)
            return word;
        end = start;
    }
    return (gb_side_word){0};
}

static gb_side_word last_folder(const char *path, size_t base) {
    while (base > 0) {
        size_t end = --base;
        while (base > 0 && path[base - 1] != '/')
            base--;
        gb_side_word folder = match_word(path, base, end, folder_words);
        if (folder.pair)
            return folder;
    }
    return (gb_side_word){0};
}

static void read_extension(gb_layout *file) {
    const char *path = file->path;
    size_t end = file->stem_end = file->plain_end;
    file->extension = GB_EXTENSION_NONE;
    const char *dot = memrchr(path + file->base, '.', end - file->base);
    /* A stem of nothing but dots would be no name. */
    if (!dot || path + file->base + strspn(path + file->base, ".") > dot || gb_is_digit(dot[1]))
        return;
    size_t start = (size_t)(dot - path);
    for (gb_extension known = GB_EXTENSION_TXT; known < GB_EXTENSION_COUNT; known++) {
        if (spells(dot, end - start, gb_extensions[known])) {
            file->extension = known;
            file->stem_end = start;
            return;
        }
    }
    if (last_word(path, start, end).start != start + 1)
        file->extension = GB_EXTENSION_FOREIGN;
}

/* Whether only digits, and if allowed letters after the first, lie between `at` and `end`. */
static bool is_number(const char *at, const char *end, bool with_letters) {
    if (at == end || !gb_is_digit(*at))
        return false;
    while (at < end && (gb_is_digit(*at) || (with_letters && is_letter(*at))))
        at++;
    return at == end;
}

bool gb_layout_word_marks(const gb_layout *file) {
    const gb_side_word *word = &file->word;
    const char *rest = file->path + word->end, *end = file->path + file->stem_end;
    if (word->pair == &name_words[INPUT_OUTPUT])
        return word->start == file->base &&
               (rest == end || is_number(rest + (strchr("._-", *rest) != NULL), end, false));
    if ((word->pair != &name_words[IN_OUT] && word->pair != &name_words[IN_OU]) ||
        word->start == file->base)
        return false;
    char before = file->path[word->start - 1];
    if (rest == end)
        return file->extension == GB_EXTENSION_TXT && (before == '.' || before == '_') &&
               word->pair == &name_words[IN_OUT];
    return before == '.' && is_number(rest + (*rest == '.'), end, true);
}

static gb_mark read_mark(const gb_layout *file) {
    /* A library is called so too; Polygon's tests have numbers. */
    if (file->extension == GB_EXTENSION_A)
        return is_number(file->path + file->base, file->path + file->stem_end, true)
                   ? GB_MARK_EXPECTED
                   : GB_MARK_NONE;
    if (file->extension >= GB_EXTENSION_ANS)
        return GB_MARK_EXPECTED;
    bool in_folder = file->folder.pair && file->folder.end + 1 == file->base;
    /* Here both files of a case have the same name, whatever that is. */
    if (in_folder && file->folder.pair == &folder_words[TEST_IN_OUT])
        return file->folder.output ? GB_MARK_EXPECTED : GB_MARK_INPUT;
    if (file->extension == GB_EXTENSION_FOREIGN)
        return GB_MARK_NONE;
    if (file->extension == GB_EXTENSION_IN || (in_folder && !file->folder.output))
        return GB_MARK_INPUT;
    if (gb_layout_word_marks(file))
        return file->word.output ? GB_MARK_EXPECTED : GB_MARK_INPUT;
    return in_folder ? GB_MARK_EXPECTED_FOLDER : GB_MARK_NONE;
}

static bool ends_in_one_of(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    size_t size = dot ? strlen(dot) : 0;
    for (const char *at = extensions; size > 1 && *at; at++)
        if (at[0] == '.' && at[1] == (dot[1] | 0x20) && !strncasecmp(at, dot, size) &&
            at[size] == ' ')
            return true;
    return false;
}

bool gb_layout_is_backup(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return gb_has_suffix(name, "~") || (*name == '#' && gb_has_suffix(name + 1, "#")) ||
           ends_in_one_of(name, ".bak .orig .swp ");
}

/* Takes off the endings of compressions, of which only a single one is read. An archive's ending
 * counts only after an extension, as in 1.in.zip. */
static void read_endings(gb_layout *file) {
    const char *name = file->path + file->base;
    name += strspn(name, ".");
    bool in_archive = false;
    for (const char *dot;
         (dot = memrchr(name, '.', (size_t)(file->path + file->plain_end - name)));) {
        char ending[16];
        snprintf(ending, sizeof ending, "%.*s", (int)(file->path + file->plain_end - dot), dot);
        bool is_archive = ends_in_one_of(ending, ".zip .7z .rar .tar .tgz .gpg ");
        bool is_read = ends_in_one_of(ending, ".gz .zst .xz .bz2 ");
        if (!is_archive && !is_read &&
            !ends_in_one_of(ending,
                            ".lz4 .lzma .lz .lzo .br .z .sz .zstd .gzip .bzip2 .bz .zlib .snappy "))
            break;
        in_archive |= is_archive;
        file->is_unread = !is_read || file->path[file->plain_end];
        file->plain_end = (size_t)(dot - file->path);
    }
    read_extension(file);
    if (in_archive && file->extension == GB_EXTENSION_NONE)
        file->extension = GB_EXTENSION_FOREIGN;
}

gb_layout gb_layout_of(const char *path) {
    size_t size = strlen(path);
    const char *slash = memrchr(path, '/', size);
    gb_layout file = {.path = path, .base = slash ? (size_t)(slash - path) + 1 : 0};
    file.plain_end = size;
    read_extension(&file);
    /* Most files end in an extension that is known, and need no further look. */
    bool is_known = file.stem_end < size;
    if (!is_known && gb_layout_is_backup(path + file.base)) {
        file.name_end = size;
        file.extension = GB_EXTENSION_FOREIGN;
        return file;
    }
    if (!is_known)
        read_endings(&file);
    file.name_end = file.extension < GB_EXTENSION_ANS ? file.stem_end : file.plain_end;
    if (file.extension <= GB_EXTENSION_TXT)
        file.word = last_word(path, file.base, file.stem_end);
    file.folder = last_folder(path, file.base);
    file.mark = read_mark(&file);
    return file;
}

bool gb_in_same_folder(const char *left, const char *right) {
    const char *slash = strrchr(left, '/');
    size_t base = slash ? (size_t)(slash - left) + 1 : 0;
    return strncmp(left, right, base) == 0 && !strchr(right + base, '/');
}

bool gb_layout_passes_over(const char *part) {
    return part[0] == '.' || strcmp(part, "__MACOSX") == 0;
}

bool gb_layout_is_source(const char *path) {
    return ends_in_one_of(path, ".c .cc .cpp .cxx .c++ .h .hpp .py .py3 .java .rs .go .kt .js .rb "
                                ".pl .hs .pas .cs .sh .py2 .ipynb .scala .php .swift .ts .lua .ml "
                                ".r .jl .nim .dart .zig .fs .vb .f90 .lisp .clj .erl .ex ");
}

bool gb_layout_is_document(const char *path) {
    return ends_in_one_of(path, ".md .pdf .tex .html .png .jpg .svg .json .yaml .yml .xml .csv "
                                ".log .desc .hint ");
}

bool gb_layout_may_be_input(const gb_layout *file) {
    if (file->extension == GB_EXTENSION_FOREIGN)
        return file->folder.pair && !file->folder.output;
    return file->extension < GB_EXTENSION_ANS && file->mark != GB_MARK_EXPECTED;
}

bool gb_layout_has_clue(const gb_layout *file, gb_clue clue) {
    if (file->extension >= GB_EXTENSION_ANS)
        return clue == GB_CLUE_EXTENSION;
    if (clue == GB_CLUE_FOLDER)
        return file->folder.output &&
               (file->mark != GB_MARK_INPUT || file->extension == GB_EXTENSION_TXT);
    return clue == GB_CLUE_WORD && file->word.output;
}
