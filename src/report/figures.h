/* Numbers as people read them. */
#pragma once

#include <stdint.h>

/* Returned by value, so that `gb_duration(ns).text` can be an argument of printf. */
typedef struct gb_figure {
    char text[32];
} gb_figure;

/* Each to three digits: "12.3 ms", "4.00 MB", "1.25 G". */
gb_figure gb_duration(uint64_t ns);
gb_figure gb_size(uint64_t bytes);
gb_figure gb_amount(double amount);

static inline const char *gb_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
