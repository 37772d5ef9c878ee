/* Prints the sum of a grid of integers under "R C", which it reads as a contest solution would. */
#include <stdio.h>

int main(void) {
    long long rows, cols, value, total = 0;
    /* NOLINTBEGIN(cert-err34-c): scanf is what is measured. */
    if (scanf("%lld %lld", &rows, &cols) != 2)
        return 1;
    for (long long i = 0; i < rows * cols; i++) {
        if (scanf("%lld", &value) != 1)
            return 1;
        total += value;
    }
    /* NOLINTEND(cert-err34-c) */
    printf("%lld\n", total);
    return 0;
}
