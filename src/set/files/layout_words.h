/* The vocabulary that reading a path and deriving another from it share. */
#pragma once

#include "set/files/layout.h"

typedef struct gb_word_pair {
    const char *input, *output;
} gb_word_pair;

/* With their dots. */
extern const char *const gb_extensions[GB_EXTENSION_COUNT];

/* Whether the word stands where a layout puts it, so that it marks the file with no partner. */
bool gb_layout_word_marks(const gb_layout *file);
