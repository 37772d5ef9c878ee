/* The comparisons that `judge` offers beside io/line_compare.h, which they follow. */
#pragma once

#include "io/line_compare.h"

typedef struct gb_token_rules {
    bool same_lines;  /* a token must be on the line that it is expected on */
    double tolerance; /* absolute or relative, for numbers; negative for none */
} gb_token_rules;

/* Tokens are what white space separates. The place is in the actual text. */
bool gb_compare_tokens(gb_source *expected, gb_source *actual, const gb_token_rules *rules,
                       gb_text_difference *difference, const gb_source **failed, gb_error *error);

/* Byte for byte. The excerpts run over line ends. */
bool gb_compare_exactly(gb_source *expected, gb_source *actual, gb_text_difference *difference,
                        const gb_source **failed, gb_error *error);
