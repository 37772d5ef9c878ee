/* From an expected file's path to its case's name, and from an input to its expected file. */
#include "set/files/layout.h"

#include "io/packing.h"
#include "set/files/layout_words.h"

#include <string.h>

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
        (file->path[file->word.start - 1] != '.' && !gb_layout_word_marks(file)))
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
    bool by_word = file->word.output && gb_layout_word_marks(file);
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
    if (!same_name && word->pair && !word->output && gb_layout_word_marks(input)) {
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
    append_word(path, gb_extensions[extension], LOWER);
}

void gb_layout_expected_path(const gb_layout *input, gb_naming naming, gb_buffer *path) {
    bool in_folder = input->folder.pair && !input->folder.output;
    bool opposite =
        in_folder && (naming.known ? !naming.beside : input->folder.end + 1 == input->base);
    gb_layout_append_folder(input, opposite ? 1 : 0, path);
    append_expected_base(input, naming, opposite, path);
    append_word(path, gb_packing_suffix(naming.packing), LOWER);
}
