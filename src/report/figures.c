#include "report/figures.h"

#include <stdio.h>

/* `units` ends in NULL, and each is `step` times the one before. */
static gb_figure scaled(double value, double step, const char *const *units) {
    for (; value >= 999.5 && units[1]; units++)
        value /= step;
    int decimals = value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : 2;
    gb_figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f%s", decimals, value, *units);
    return figure;
}

gb_figure gb_duration(uint64_t ns) {
    return scaled((double)ns / 1000, 1000, (const char *const[]){" us", " ms", " s", NULL});
}

gb_figure gb_size(uint64_t bytes) {
    return scaled((double)bytes / 1024, 1024, (const char *const[]){" KB", " MB", " GB", NULL});
}

gb_figure gb_amount(double amount) {
    return scaled(amount, 1000, (const char *const[]){"", " k", " M", " G", " T", NULL});
}
