#include "base/order.h"

#include "base/numbers.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int rank(char c) {
    return c == '\0' ? 0 : c == '/' ? 1 : (unsigned char)c + 1;
}

/* Compares the numbers at both places, and moves past them if they are equal. */
static int order_numbers(const char **left, const char **right) {
    const char *a = *left, *b = *right;
    while (*a == '0')
        a++;
    while (*b == '0')
        b++;
    int order = 0;
    for (; is_digit(*a) && is_digit(*b); a++, b++)
        order = order ? order : GB_ORDER(*a, *b);
    *left = a;
    *right = b;
    return is_digit(*a) ? 1 : is_digit(*b) ? -1 : order;
}

int gb_natural_order(const char *left, const char *right) {
    size_t same = 0;
    while (left[same] && left[same] == right[same])
        same++;
    while (same && is_digit(left[same - 1]))
        same--;
    left += same;
    right += same;
    /* Among numbers of one value, the first difference in zeros decides, part by part. */
    int zeros = 0;
    while (*left || *right) {
        const char *a = left, *b = right;
        int order = is_digit(*left) && is_digit(*right) ? order_numbers(&left, &right)
                                                        : rank(*left++) - rank(*right++);
        if (order)
            return order;
        zeros = zeros ? zeros : GB_ORDER(right - b, left - a);
        if (zeros && (*left == '/' || !*left) && (*right == '/' || !*right))
            return zeros;
    }
    return zeros;
}
