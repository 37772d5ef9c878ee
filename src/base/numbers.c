#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

bool gb_parse_digits(const char *text, size_t size, uint64_t *value) {
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++)
        if (!gb_is_digit(text[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text[i] - '0', &sum))
            return false;
    *value = sum;
    return size > 0;
}

bool gb_parse_number(const char *text, uint64_t *value) {
    return gb_parse_digits(text, strlen(text), value);
}

int gb_order_u64(const void *left, const void *right) {
    return GB_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static int order_doubles(const void *left, const void *right) {
    return GB_ORDER(*(const double *)left, *(const double *)right);
}

double gb_quantile(double *values, size_t count, double share) {
    if (!count)
        return 0;
    qsort(values, count, sizeof *values, order_doubles);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place, above = GB_MIN(below + 1, count - 1);
    return values[below] + (values[above] - values[below]) * (place - (double)below);
}
