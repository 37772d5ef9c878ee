#include "set/files/layout.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/packing.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct gb_word_pair {
    const char *input, *output;
} gb_word_pair;

/* With their dots. */
static const char *const known_extensions[GB_EXTENSION_COUNT] = {
    "", ".txt", ".in", "", ".ans", ".out", ".expected", ".sol", ".ok", ".a"};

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
        if (spells(dot, end - start, known_extensions[known])) {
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

/* Whether the word stands where a layout puts it, so that it marks the file with no partner. */
static bool word_marks(const gb_layout *file) {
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
    if (word_marks(file))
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

/* From an expected file's path to its case's name, and from an input's path to its expected file.
 */

enum spelling {
    LOWER,
    UPPER,
    CAPITALISED,
    SPELLINGS
};

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static unsigned spelling_of(const gb_layout *file, const gb_side_word *word) {
    const char *text = file->path + word->start;
    return !is_upper(text[0]) ? LOWER : is_upper(text[1]) ? UPPER : CAPITALISED;
}

static void append_part(gb_buffer *name, const gb_layout *file, size_t start, size_t end) {
    gb_buffer_append(name, file->path + start, end - start);
}

static void append_word(gb_buffer *name, const char *word, unsigned spelling) {
    for (const char *at = word; *at; at++) {
        bool upper = *at >= 'a' && (spelling == UPPER || (spelling == CAPITALISED && at == word));
        gb_buffer_append(name, &(char){(char)(upper ? *at - 'a' + 'A' : *at)}, 1);
    }
}

/* The path up to `end`, from `start`, with the word's opposite. Turn 0 spells it alike. */
static void append_turned(gb_buffer *name, const gb_layout *file, size_t start, size_t end,
                          const gb_side_word *word, unsigned turn) {
    append_part(name, file, start, word->start);
    append_word(name, word->output ? word->pair->input : word->pair->output,
                (spelling_of(file, word) + turn) % SPELLINGS);
    append_part(name, file, word->end, end);
}

void gb_layout_append_folder(const gb_layout *file, unsigned place, gb_buffer *path) {
    if (place == 0)
        append_part(path, file, 0, file->base);
    else
        append_turned(path, file, 0, file->base, &file->folder, place - 1);
}

/* Appends the guess-th stem that the clue suggests. False past the last. */
static bool append_stem(gb_buffer *name, const gb_layout *file, gb_clue clue, unsigned guess) {
    static const char *const endings[] = {"", ".in", "_in"};
    if (clue != GB_CLUE_WORD) {
        if (guess >= (clue == GB_CLUE_FOLDER ? 1 : sizeof endings / sizeof *endings))
            return false;
        append_part(name, file, file->base, file->stem_end);
        append_word(name, endings[guess], LOWER);
        return true;
    }
    if (guess < SPELLINGS) {
        append_turned(name, file, file->base, file->stem_end, &file->word, guess);
        return true;
    }
    /* x.out.txt may also belong to x.in or x.txt. */
    if (guess > SPELLINGS || file->word.end != file->stem_end || file->word.start == file->base ||
        (file->path[file->word.start - 1] != '.' && !word_marks(file)))
        return false;
    append_part(name, file, file->base, file->word.start - 1);
    return true;
}

bool gb_layout_find_case(const gb_layout *file, gb_clue clue, const gb_name_search *search) {
    gb_buffer *name = search->name;
    unsigned places = file->folder.output ? GB_LAYOUT_PLACES : 1;
    for (unsigned guess = 0;; guess++) {
        for (unsigned place = clue == GB_CLUE_FOLDER ? 1 : 0; place < places; place++) {
            name->size = 0;
            gb_layout_append_folder(file, place, name);
            if (!append_stem(name, file, clue, guess) || name->failed)
                return false;
            if (search->accept(search->context, name->data, name->size))
                return true;
        }
    }
}

void gb_layout_lost_name(const gb_layout *file, gb_buffer *name) {
    bool opposite = file->folder.output && file->folder.end + 1 == file->base &&
                    file->extension != GB_EXTENSION_ANS;
    gb_layout_append_folder(file, opposite ? 1 : 0, name);
    bool by_word = file->word.output && word_marks(file);
    append_stem(name, file, by_word ? GB_CLUE_WORD : GB_CLUE_EXTENSION, 0);
}

static gb_packing packing_of(const gb_layout *file) {
    return file->path[file->plain_end] ? gb_packing_by_name(file->path) : GB_PACKING_NONE;
}

gb_naming gb_layout_naming(const gb_layout *input, const gb_layout *expected) {
    gb_naming naming = {.input_extension = (uint8_t)input->extension,
                        .input_packing = packing_of(input)};
    naming.packing = naming.input_packing;
    if (expected) {
        naming.known = true;
        naming.extension = (uint8_t)expected->extension;
        naming.packing = packing_of(expected);
        naming.beside = gb_in_same_folder(input->path, expected->path);
    }
    return naming;
}

static gb_extension usual_extension(const gb_layout *input, bool opposite) {
    if (input->extension == GB_EXTENSION_IN)
        return opposite ? GB_EXTENSION_OUT : GB_EXTENSION_ANS;
    return input->extension == GB_EXTENSION_NONE ? GB_EXTENSION_A : GB_EXTENSION_OUT;
}

static void append_expected_base(const gb_layout *input, gb_naming naming, bool opposite,
                                 gb_buffer *path) {
    bool same_name = opposite && strcmp(input->folder.pair->input, "test_in") == 0;
    const gb_side_word *word = &input->word;
    if (!same_name && word->pair && !word->output && word_marks(input)) {
        /* COCI shortens the word where a number follows at once. */
        static const gb_word_pair shortened = {"in", "ou"};
        gb_side_word used = *word;
        if (word->end < input->stem_end && input->path[word->end] != '.' &&
            strcmp(word->pair->input, "in") == 0)
            used.pair = &shortened;
        append_turned(path, input, input->base, input->plain_end, &used, 0);
        return;
    }
    /* What other folders do says nothing of an in/ and an out/. */
    gb_extension extension = opposite && !naming.known ? GB_EXTENSION_NONE : naming.extension;
    if (extension < GB_EXTENSION_ANS) {
        if (same_name || (opposite && input->extension != GB_EXTENSION_IN)) {
            append_part(path, input, input->base, input->plain_end);
            return;
        }
        extension = usual_extension(input, opposite);
    }
    append_part(path, input, input->base, input->name_end);
    append_word(path, known_extensions[extension], LOWER);
}

void gb_layout_expected_path(const gb_layout *input, gb_naming naming, gb_buffer *path) {
    bool in_folder = input->folder.pair && !input->folder.output;
    bool opposite =
        in_folder && (naming.known ? !naming.beside : input->folder.end + 1 == input->base);
    gb_layout_append_folder(input, opposite ? 1 : 0, path);
    append_expected_base(input, naming, opposite, path);
    append_word(path, gb_packing_suffix(naming.packing), LOWER);
}
