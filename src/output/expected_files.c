#include "output/destination.h"

#include "io/packing.h"
#include "io/source.h"
#include "io/temporary.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Cases come folder by folder, so remembering the last one spares most looks. */
static void sweep_beside(const char *path, bool is_whole, gb_place *last) {
    gb_place place;
    gb_error unused;
    if (!path || !gb_find_place(path, &place, &unused))
        return;
    if (last->path[0] && gb_in_same_folder(place.path, last->path))
        return;
    gb_remove_leftovers_beside(place.path, is_whole);
    *last = place;
}

static void sweep_case(const gb_case *item, bool is_whole, gb_place *last) {
    char *path = item->input.path && !item->expected.path ? gb_case_new_expected_path(item) : NULL;
    sweep_beside(path, is_whole, last);
    free(path);
    for (const gb_file *file = &item->expected; file; file = file->next)
        sweep_beside(file->path, is_whole, last);
}

void gb_expected_files_clear_up(const gb_case *item) {
    sweep_case(item, false, &(gb_place){.fd = -1});
}

bool gb_expected_files_prepare(gb_gate *gate, bool is_whole, gb_error *error) {
    const gb_set *set = gate->set;
    if (set->has_archive)
        return gb_fail(error, GB_ERROR_USAGE,
                       "--update cannot write into an archive; unpack it first");
    gb_place last = {.fd = -1};
    for (const gb_case *item = set->cases; item < set->cases + set->count; item++)
        sweep_case(item, is_whole, &last);
    return gb_gate_note_uses(gate, error);
}

/* An existing file keeps its compression, whatever it is called. */
static bool find_packing(const char *path, gb_packing *packing, gb_error *error) {
    gb_source source = {0};
    bool read = gb_source_open(&source, path, GB_SOURCE_STORED, error) &&
                gb_source_fill(&source, GB_PACKING_SAMPLE_BYTES, error);
    size_t size = read ? gb_source_available(&source) : 0;
    gb_packing named = gb_packing_by_name(path);
    gb_error damage;
    *packing = gb_packing_of(source.next, size, true);
    if (!*packing && !gb_check_is_plain(named, source.next, size, &damage))
        *packing = named;
    gb_source_free(&source);
    return read || gb_fail_in(error, path);
}

/* The sink makes gzip itself. */
static gb_content compress(const gb_packed *answer, gb_file_options *options) {
    options->compression = answer->packing == GB_PACKING_GZIP ? GB_GZIP_REPEATABLE : GB_PLAIN;
    return answer->packing > GB_PACKING_GZIP ? gb_packed_content(answer) : answer->plain;
}

/* NULL when memory runs out. */
static char *new_path(const gb_case *item) {
    char *path = gb_case_new_expected_path(item);
    /* Under an output's name it would never be taken for an expected file. */
    gb_own_outputs own = {0};
    if (path && gb_is_own_output(&own, path, false))
        memcpy(path + gb_layout_of(path).stem_end, (char[]){'.', 'a', 'n', 's'}, 4);
    gb_own_outputs_free(&own);
    if (!own.failed)
        return path;
    free(path);
    return NULL;
}

bool gb_expected_files_take_back(const gb_case *item) {
    char *path = item->expected.path ? NULL : new_path(item);
    bool removed = path && unlink(path) == 0;
    free(path);
    return removed;
}

static bool write_new(const gb_case *item, gb_file_options options, gb_sink *sink,
                      gb_content answer, gb_error *error) {
    char *path = new_path(item);
    const gb_packed packed = {.plain = answer, .packing = item->naming.packing};
    answer = compress(&packed, &options);
    bool fine = (path || gb_fail_memory(error)) &&
                (!item->own_output || strcmp(path, item->own_output) != 0 ||
                 gb_fail(error, GB_ERROR_USAGE,
                         "%s: not updated, for it leads to gridbatch's own output", path)) &&
                gb_write_file(sink, path, &options, answer, error);
    free(path);
    return fine;
}

bool gb_expected_files_write(const gb_gate *gate, const gb_case *item, bool sync, gb_sink *sink,
                             gb_content answer, gb_error *error) {
    gb_file_options options = {.flush = true, .sync = sync};
    if (!item->expected.path)
        return write_new(item, options, sink, answer, error);
    gb_target target = {.purpose = GB_FOR_EXPECTED, .item = item};
    /* All of a case's expected files, or none. */
    for (const gb_file *file = item->expected.next; file; file = file->next)
        if (target.path = file->path, !gb_gate_allows(gate, &target, error))
            return false;
    for (const gb_file *file = &item->expected; file; file = file->next) {
        target.path = file->path;
        gb_packed packed = {.plain = answer};
        if (!find_packing(file->path, &packed.packing, error))
            return false;
        gb_content content = compress(&packed, &options);
        if (!gb_gate_write(gate, &target, sink, options, content, error))
            return false;
    }
    return true;
}
