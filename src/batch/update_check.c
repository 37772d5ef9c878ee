#include "batch/update_check.h"

#include "case/worker.h"
#include "grid/answer_reader.h"
#include "problems/table.h"

#include <stdlib.h>

/* What the expected files say of one problem. Those that are empty, cut off or unreadable say
 * nothing, nor do those that will not be replaced. */
typedef struct evidence {
    bool fits; /* some file has the shape and characters of its answers */
    size_t foreign;
    const char *first_foreign;
} evidence;

static bool weigh_case(const gb_gate *gate, gb_worker *worker, const gb_case *item, evidence *found,
                       gb_error *error) {
    gb_source *source = worker->sources;
    gb_plane_case *planes = gb_planes_of(worker->instance);
    gb_flaw flaw;
    if (!gb_source_open(source, item->input.path, GB_SOURCE_TEXT, error) ||
        !worker->instance->type->read(worker->instance, source, error) ||
        !gb_source_open(source, item->expected.path, GB_SOURCE_TEXT, error) ||
        !gb_refuse_foreign_file(source, error) ||
        !gb_read_answer(source, planes->scratch.kernels, &planes->grid, &planes->candidate, &flaw,
                        error))
        return error->kind != GB_ERROR_CANCELLED;
    found->fits = !flaw.found;
    const gb_target target = {
        .path = item->expected.path, .purpose = GB_FOR_EXPECTED, .item = item};
    if (flaw.found && !flaw.cut_off && gb_gate_allows(gate, &target, error) && !found->foreign++)
        found->first_foreign = item->expected.label;
    return true;
}

static bool weigh_set(const gb_gate *gate, gb_worker *worker, evidence *found, gb_error *error) {
    const gb_set *set = gate->set;
    for (const gb_case *item = set->cases; item < set->cases + set->found_count; item++) {
        if (item->fault || !item->input.path || !item->expected.path)
            continue;
        gb_grid header = {0};
        bool is_case;
        if (gb_source_open(worker->sources, item->input.path, GB_SOURCE_TEXT, error))
            gb_look_at_case(worker->sources, gb_builtin_formats, &header, &is_case, error);
        for (size_t i = 0; i < gb_builtin_count; i++)
            if (header.format == &gb_builtins[i]->format && !found[i].fits &&
                !weigh_case(gate, worker, item, &found[i], error))
                return false;
    }
    return true;
}

bool gb_check_update_fits(const gb_gate *gate, const gb_cancel *cancel, gb_error *error) {
    const gb_problem any = gb_builtin_problem(NULL);
    gb_worker *worker = gb_worker_new(&any, cancel, error);
    evidence *found = calloc(gb_builtin_count, sizeof *found);
    bool fine = worker && (found || gb_fail_memory(error)) && weigh_set(gate, worker, found, error);
    /* Among the sound answers of other problems, a single odd file is just damaged. */
    size_t tolerated = 0;
    for (size_t i = 0; fine && i < gb_builtin_count; i++)
        tolerated |= found[i].fits;
    for (size_t i = 0; fine && i < gb_builtin_count; i++)
        fine = found[i].fits || found[i].foreign <= tolerated ||
               gb_fail(error, GB_ERROR_USAGE,
                       "nothing is updated: the inputs look like %s, but %s does not look like its "
                       "answer, and no other expected file does. If the problem is right, give "
                       "-p %s or --force",
                       gb_builtins[i]->format.name, found[i].first_foreign,
                       gb_builtins[i]->format.name);
    free(found);
    gb_worker_free(worker);
    return fine;
}
