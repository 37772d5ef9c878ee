#include "problem/builtin/violations.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct place {
    uint64_t line, column;
    size_t rule;
    bool last_listed; /* of its rule */
    char cause[200];
} place;

void gb_violations_clear(gb_violations *list) {
    gb_buffer_clear(&list->places);
    list->rule_count = 0;
}

static size_t rule_index(gb_violations *list, const char *key) {
    size_t index = 0;
    while (index < list->rule_count && index < GB_MAX_RULES - 1 && list->rules[index].key != key)
        index++;
    if (index == list->rule_count)
        list->rules[list->rule_count++] = (struct gb_broken_rule){.key = key};
    return index;
}

void gb_violations_add(gb_violations *list, const char *rule, uint64_t line, uint64_t column,
                       const char *format, ...) {
    size_t index = rule_index(list, rule);
    uint64_t count = ++list->rules[index].count;
    list->rules[index].last_line = line;
    if (count > list->most_per_rule)
        return;
    place entry = {line, column, index, count == list->most_per_rule, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry.cause, sizeof entry.cause, format, arguments);
    va_end(arguments);
    gb_buffer_append(&list->places, &entry, sizeof entry);
}

static int order_places(const void *left, const void *right) {
    const place *one = left, *other = right;
    if (one->line != other->line)
        return GB_ORDER(one->line, other->line);
    if (one->column != other->column)
        return GB_ORDER(one->column, other->column);
    return GB_ORDER(one->rule, other->rule);
}

static void describe(const gb_violations *list, const place *entry, const char *file,
                     gb_buffer *text) {
    gb_error located;
    gb_error_set(&located, GB_ERROR_CONTENT, entry->line, entry->column, "%s", entry->cause);
    gb_error_locate(&located, file);
    gb_buffer_printf(text, "%s", located.message);
    const struct gb_broken_rule *rule = &list->rules[entry->rule];
    if (entry->last_listed && rule->count > list->most_per_rule)
        gb_buffer_printf(text, " (and %" PRIu64 " more like it, up to line %" PRIu64 ")",
                         rule->count - list->most_per_rule, rule->last_line);
}

bool gb_violations_describe(gb_violations *list, const char *file, gb_buffer *text,
                            gb_error *error) {
    place *places = (place *)(void *)list->places.data;
    size_t count = list->places.size / sizeof *places;
    if (count)
        qsort(places, count, sizeof *places, order_places);
    for (size_t i = 0; i < count; i++) {
        if (i)
            gb_buffer_append(text, "\n", 1);
        describe(list, &places[i], file, text);
    }
    return !(list->places.failed || text->failed) || gb_fail_memory(error);
}

void gb_violations_free(gb_violations *list) {
    gb_buffer_free(&list->places);
}
