/* What a file's path within its set says about it. No file is opened here. */
#pragma once

#include "base/buffer.h"

typedef enum gb_extension {
    GB_EXTENSION_NONE, /* also a number ("x.in.1a") or a side word ("x.ou1") */
    GB_EXTENSION_TXT,
    GB_EXTENSION_IN,
    GB_EXTENSION_FOREIGN,
    GB_EXTENSION_ANS, /* from here on, those of expected files */
    GB_EXTENSION_OUT,
    GB_EXTENSION_EXPECTED,
    GB_EXTENSION_SOL,
    GB_EXTENSION_OK,
    GB_EXTENSION_A,
    GB_EXTENSION_COUNT
} gb_extension;

/* A word such as "input" or "out", in a file's name or as a folder's. */
typedef struct gb_side_word {
    size_t start, end;
    const struct gb_word_pair *pair; /* NULL if there is no such word */
    bool output;
} gb_side_word;

typedef enum gb_mark {
    GB_MARK_NONE,
    GB_MARK_INPUT,
    GB_MARK_EXPECTED,
    GB_MARK_EXPECTED_FOLDER /* only its folder says so, and "out" may be just a name */
} gb_mark;

typedef struct gb_layout {
    const char *path;
    size_t base;      /* where the last part starts */
    size_t stem_end;  /* before the extension */
    size_t name_end;  /* the case's name, if this is an input */
    size_t plain_end; /* before ".gz" or another compression's ending */
    bool is_unread;   /* that compression is none that gridbatch reads */
    gb_extension extension;
    gb_side_word word, folder; /* the last of each */
    gb_mark mark;
} gb_layout;

gb_layout gb_layout_of(const char *path);
/* As the paths spell it. */
bool gb_in_same_folder(const char *left, const char *right);

/* Hidden files and folders. */
bool gb_layout_passes_over(const char *part);

/* What editors and tools leave beside a file that they change. */
bool gb_layout_is_backup(const char *path);

/* Whether the name ends like a document's or a source's, as no folder's would. */
bool gb_layout_is_document(const char *path);
bool gb_layout_is_source(const char *path);
/* Whether the file can be an input, given a reason. */
bool gb_layout_may_be_input(const gb_layout *file);

/* The ways in which an expected file points to its input, surest first. */
typedef enum gb_clue {
    GB_CLUE_FOLDER,    /* out/x.txt */
    GB_CLUE_WORD,      /* output1.txt */
    GB_CLUE_EXTENSION, /* x.ans */
    GB_CLUE_COUNT
} gb_clue;

bool gb_layout_has_clue(const gb_layout *file, gb_clue clue);

enum {
    GB_LAYOUT_PLACES = 4
};

/* Place 0 is the file's own folder. If a folder on its path is a side word, the places after that
 * are the opposite folder, in each letter case. */
void gb_layout_append_folder(const gb_layout *file, unsigned place, gb_buffer *path);

typedef struct gb_name_search {
    gb_buffer *name; /* holds each guess; check its `failed` */
    bool (*accept)(void *context, const char *name, size_t size);
    void *context;
} gb_name_search;

/* Offers the names that the file's case might have, likeliest first, until one is accepted. */
bool gb_layout_find_case(const gb_layout *file, gb_clue clue, const gb_name_search *search);

/* Appends the name that the case of a lone expected file would have had. */
void gb_layout_lost_name(const gb_layout *file, gb_buffer *name);

/* How a case keeps its expected file, where the input's name leaves a choice. */
typedef struct gb_naming {
    uint8_t input_extension, extension;     /* of gb_extension */
    uint8_t input_packing : 3, packing : 3; /* of gb_packing */
    bool beside : 1;                        /* in the input's own folder */
    bool known : 1;                         /* from the case itself, or one in the same folder */
} gb_naming;

/* `expected` may be NULL. */
gb_naming gb_layout_naming(const gb_layout *input, const gb_layout *expected);

/* Appends the path at which gb_layout_find_case would take a file for the input's expected one. */
void gb_layout_expected_path(const gb_layout *input, gb_naming naming, gb_buffer *path);

/* A layout that the user names, as "IN:OUT" with one star on each side. A side is held against the
 * end of a path, in whole parts and without a compression's ending. */

/* The other functions take only rules that pass this. */
bool gb_check_pair_rule(const char *rule, gb_error *error);

/* What the rule takes the file for. Where both sides fit, the longer one decides. */
gb_mark gb_pair_rule_mark(const char *rule, const gb_layout *file);
/* Appends the path of the partner of a file that has that mark, uncompressed. */
void gb_pair_rule_partner(const char *rule, const gb_layout *file, gb_mark mark, gb_buffer *path);
