#include "problem/builtin/plane_case.h"

#include "base/numbers.h"
#include "grid/case_reader.h"
#include "grid/writer.h"

#include <assert.h>
#include <stdlib.h>

gb_instance *gb_planes_open(const void *forced, const gb_cancel *cancel, gb_error *error) {
    const gb_kernels *kernels = gb_kernels_choose(error);
    gb_plane_case *planes = kernels ? gb_allocate(1, sizeof *planes, error) : NULL;
    if (planes)
        *planes = (gb_plane_case){
            .forced = forced, .builtin = forced, .scratch = {.kernels = kernels, .cancel = cancel}};
    return (gb_instance *)planes;
}

void gb_planes_close(gb_instance *instance) {
    gb_plane_case *planes = gb_planes_of(instance);
    gb_plane_free(&planes->grid.cells);
    gb_answer_free(&planes->answer);
    gb_answer_free(&planes->candidate);
    gb_plane_free(&planes->faults);
    for (size_t i = 0; i < GB_COUNT(planes->scratch.planes); i++)
        gb_plane_free(&planes->scratch.planes[i]);
    for (size_t i = 0; i < GB_COUNT(planes->scratch.buffers); i++)
        gb_buffer_free(&planes->scratch.buffers[i]);
    free(planes);
}

uint64_t gb_planes_input_id(const gb_instance *instance) {
    return gb_grid_id(&((const gb_plane_case *)instance)->grid);
}

bool gb_planes_solve(gb_instance *instance, gb_error *error) {
    gb_plane_case *planes = gb_planes_of(instance);
    gb_answer *answer = &planes->answer;
    assert(gb_plane_is_sound(&planes->grid.cells));
    answer->has_high = false;
    if (!planes->builtin->solve(&planes->grid, answer, &planes->scratch, error))
        return false;
    assert(answer->low.rows == planes->grid.cells.rows &&
           answer->low.cols == planes->grid.cells.cols);
    assert(gb_plane_is_sound(&answer->low) &&
           (!answer->has_high || gb_plane_is_sound(&answer->high)));
    return true;
}

bool gb_planes_write_input(gb_sink *sink, const void *instance, gb_error *error) {
    (void)error;
    const gb_plane_case *planes = instance;
    gb_write_case(sink, planes->scratch.kernels, &planes->grid);
    return true;
}

bool gb_planes_write_answer(gb_sink *sink, const void *instance, gb_error *error) {
    (void)error;
    const gb_plane_case *planes = instance;
    gb_write_answer(sink, planes->scratch.kernels, planes->grid.format, &planes->answer);
    return true;
}

/* The bits are an eighth of the text. */
bool gb_planes_answer_id(gb_instance *instance, gb_source *source, uint64_t *id) {
    gb_plane_case *planes = gb_planes_of(instance);
    gb_flaw flaw;
    gb_error error;
    if (source && (!gb_read_answer(source, planes->scratch.kernels, &planes->grid,
                                   &planes->candidate, &flaw, &error) ||
                   flaw.found || flaw.untidy))
        return false;
    *id = gb_answer_id(source ? &planes->candidate : &planes->answer);
    return true;
}
