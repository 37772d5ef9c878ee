#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GB_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GB_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline bool gb_is_digit(int character) {
    return character >= '0' && character <= '9';
}

/* Reads text that is decimal digits and nothing else. False if it is not, or overflows. */
bool gb_parse_number(const char *text, uint64_t *value);
bool gb_parse_digits(const char *text, size_t size, uint64_t *value);

/* For qsort and bsearch. */
int gb_order_u64(const void *left, const void *right);
/* The value at this share of the way from the least to the greatest; 0 of none. Sorts them. */
double gb_quantile(double *values, size_t count, double share);
