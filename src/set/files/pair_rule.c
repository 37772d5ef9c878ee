#include "set/files/layout.h"

#include <string.h>

/* What stands before and after the star. */
typedef struct side {
    const char *head, *tail;
    size_t head_size, tail_size;
} side;

static side side_of(const char *rule, gb_mark mark) {
    const char *head = mark == GB_MARK_INPUT ? rule : strchr(rule, ':') + 1;
    const char *tail = strchr(head, '*') + 1;
    return (side){head, tail, (size_t)(tail - head) - 1, strcspn(tail, ":")};
}

bool gb_check_pair_rule(const char *rule, gb_error *error) {
    char signs[5] = "";
    size_t count = 0, half = strcspn(rule, ":");
    for (const char *at = rule; count < 4 && (at = strpbrk(at, "*:")); at++)
        signs[count++] = *at;
    bool is_sound = strcmp(signs, "*:*") == 0 && *rule != '/' && rule[half + 1] != '/' &&
                    !strstr(rule, "./") &&
                    (strlen(rule) != 2 * half + 1 || strncmp(rule, rule + half + 1, half) != 0);
    return is_sound || gb_fail(error, GB_ERROR_USAGE,
                               "--pair takes two different relative names with one * each, as "
                               "'*.dat:*.res', not '%s'",
                               rule);
}

/* Where the part that the side covers starts; NULL if it does not fit. */
static const char *fit(side pattern, const gb_layout *file) {
    if (file->plain_end <= pattern.head_size + pattern.tail_size)
        return NULL;
    const char *star_end = file->path + file->plain_end - pattern.tail_size, *start = star_end;
    size_t slashes = 0;
    for (size_t i = 0; i < pattern.head_size; i++)
        slashes += pattern.head[i] == '/';
    while (start > file->path && (start[-1] != '/' || slashes--))
        start--;
    bool fits = start + pattern.head_size < star_end &&
                memcmp(start, pattern.head, pattern.head_size) == 0 &&
                memcmp(star_end, pattern.tail, pattern.tail_size) == 0;
    return fits ? start : NULL;
}

gb_mark gb_pair_rule_mark(const char *rule, const gb_layout *file) {
    side input = side_of(rule, GB_MARK_INPUT), expected = side_of(rule, GB_MARK_EXPECTED);
    bool is_input = fit(input, file), is_expected = fit(expected, file);
    if (is_input && is_expected)
        is_input = input.head_size + input.tail_size > expected.head_size + expected.tail_size;
    return is_input ? GB_MARK_INPUT : is_expected ? GB_MARK_EXPECTED : GB_MARK_NONE;
}

void gb_pair_rule_partner(const char *rule, const gb_layout *file, gb_mark mark, gb_buffer *path) {
    side own = side_of(rule, mark);
    side other = side_of(rule, mark == GB_MARK_INPUT ? GB_MARK_EXPECTED : GB_MARK_INPUT);
    size_t start = (size_t)(fit(own, file) - file->path), star = start + own.head_size;
    gb_buffer_append(path, file->path, start);
    gb_buffer_append(path, other.head, other.head_size);
    gb_buffer_append(path, file->path + star, file->plain_end - own.tail_size - star);
    gb_buffer_append(path, other.tail, other.tail_size);
}
