#include "set/operands.h"

#include "base/numbers.h"
#include "base/text.h"
#include "set/archive/members.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_kind(gb_operand *operand, gb_error *error) {
    const char *path = operand->path;
    if (gb_entry_examine(&operand->entry, AT_FDCWD, path))
        operand->kind = GB_OPERAND_DIRECTORY;
    else if (operand->entry.failure)
        return gb_fail_errno(error, operand->entry.failure, "%s: cannot read", path);
    else if (gb_has_suffix(path, ".7z") || gb_has_suffix(path, ".rar"))
        return gb_fail(error, GB_ERROR_USAGE,
                       "%s: only zip and tar archives are read; unpack it first", path);
    else
        operand->kind = gb_is_named_like_archive(path) ? GB_OPERAND_ARCHIVE : GB_OPERAND_FILE;
    return true;
}

/* in/x.txt has its expected file in another folder. */
static size_t root_size_of(const char *path) {
    gb_layout file = gb_layout_of(path);
    return file.folder.pair && file.folder.end + 1 == file.base ? file.folder.start : file.base;
}

/* Links are not resolved: names should follow from what the user typed. */
static const char *absolute_path(const gb_operand *operand, const char *directory,
                                 gb_arena *arena) {
    gb_buffer path = {0};
    gb_append_normal_path(&path, operand->path[0] == '/' ? "" : directory);
    gb_append_normal_path(&path, operand->path);
    if (!path.failed && operand->kind == GB_OPERAND_FILE)
        path.size = gb_layout_of(path.data).name_end;
    const char *kept = path.failed ? NULL : gb_arena_copy(arena, path.data, path.size);
    gb_buffer_free(&path);
    return kept;
}

/* How many bytes the two have in common at their ends. */
static size_t common_end(const char *left, const char *right, int *order) {
    size_t a = strlen(left), b = strlen(right), same = 0;
    while (same < a && same < b && left[a - 1 - same] == right[b - 1 - same])
        same++;
    /* The start of a path is the edge of a part too. */
    int x = same < a ? (unsigned char)left[a - 1 - same] : -1;
    int y = same < b ? (unsigned char)right[b - 1 - same] : -1;
    *order = GB_ORDER(x == '/' ? 0 : x, y == '/' ? 0 : y);
    return same + (GB_MIN(x, y) == -1 && GB_MAX(x, y) == '/');
}

static int order_by_end(const void *left, const void *right) {
    const gb_operand *a = left, *b = right;
    int order;
    common_end(a->absolute, b->absolute, &order);
    order = order ? order : GB_ORDER(a->entry.identity, b->entry.identity);
    return order ? order : strcmp(a->path, b->path);
}

static size_t drop_repeats(gb_operand *operands, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || operands[i].entry.identity != operands[kept - 1].entry.identity ||
            strcmp(operands[i].absolute, operands[kept - 1].absolute) != 0)
            operands[kept++] = operands[i];
    return kept;
}

/* The operands are in the order of their ends, so the most similar one is a neighbour. */
static const char *distinct_end(const gb_operand *operands, size_t count, size_t index) {
    const char *path = operands[index].absolute;
    size_t size = strlen(path), shared = 0;
    for (size_t i = index ? index - 1 : 0; i <= index + 1 && i < count; i++) {
        int order;
        size_t same = common_end(path, operands[i].absolute, &order);
        shared = order ? GB_MAX(shared, same) : shared;
    }
    size_t start = size - GB_MIN(shared, size);
    while (start > 0 && path[start - 1] != '/')
        start--;
    return path + start;
}

static int order_roots(const gb_operand *a, const gb_operand *b) {
    if (a->kind != b->kind || a->root_size != b->root_size)
        return a->kind != b->kind ? GB_ORDER(a->kind, b->kind)
                                  : GB_ORDER(a->root_size, b->root_size);
    return memcmp(a->path, b->path, a->root_size);
}

static int order_by_root(const void *left, const void *right) {
    const gb_operand *a = left, *b = right;
    int order = order_roots(a, b);
    return order ? order : strcmp(a->path, b->path);
}

bool gb_operands_share_root(const gb_operand *left, const gb_operand *right) {
    return left->kind == GB_OPERAND_FILE && order_roots(left, right) == 0;
}

static bool read_operand(gb_operand *operand, const char *path, const char *directory,
                         gb_arena *arena, gb_error *error) {
    operand->path = path;
    if (!read_kind(operand, error))
        return false;
    if (operand->kind == GB_OPERAND_FILE)
        operand->root_size = root_size_of(path);
    operand->absolute = absolute_path(operand, directory, arena);
    return operand->absolute || gb_fail_memory(error);
}

gb_operand *gb_read_operands(gb_strings paths, gb_arena *arena, size_t *count, gb_error *error) {
    gb_operand *operands = gb_arena_allocate(arena, paths.count * sizeof *operands);
    char *directory = getcwd(NULL, 0);
    bool read = (operands && (directory || errno != ENOMEM)) || gb_fail_memory(error);
    for (size_t i = 0; read && i < paths.count; i++)
        read = read_operand(&operands[i], paths.items[i], directory ? directory : "", arena, error);
    free(directory);
    if (!read)
        return NULL;
    qsort(operands, paths.count, sizeof *operands, order_by_end);
    *count = drop_repeats(operands, paths.count);
    for (size_t i = 0; i < *count; i++) {
        bool alone = *count == 1 && operands[i].kind != GB_OPERAND_FILE;
        operands[i].name = alone ? "" : distinct_end(operands, *count, i);
    }
    qsort(operands, *count, sizeof *operands, order_by_root);
    return operands;
}
