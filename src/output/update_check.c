#include "output/update_check.h"

#include "base/numbers.h"
#include "grid/answer_reader.h"
#include "problem/builtin/table.h"
#include "problem/worker.h"

#include <stdlib.h>
#include <string.h>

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

static bool refuse(size_t problem, const evidence *found, const char *where, gb_error *error) {
    const char *name = gb_builtins[problem]->format.name;
    return gb_fail(error, GB_ERROR_USAGE,
                   "nothing is updated: the inputs look like %s, but %s does not look like its "
                   "answer, and no other expected file%s does. If the problem is right, give "
                   "-p %s or --force",
                   name, found->first_foreign, where, name);
}

/* A folder may hold another problem than its neighbours. */
static bool leave_folder(evidence *folder, evidence *whole, gb_error *error) {
    for (size_t i = 0; i < gb_builtin_count; i++) {
        if (!folder[i].fits && folder[i].foreign > 1)
            return refuse(i, &folder[i], " in its folder", error);
        whole[i].fits |= folder[i].fits;
        if (!whole[i].foreign)
            whole[i].first_foreign = folder[i].first_foreign;
        whole[i].foreign += folder[i].foreign;
        folder[i] = (evidence){0};
    }
    return true;
}

static int order_folders(const char *one, const char *other) {
    size_t size = gb_layout_of(one).base, other_size = gb_layout_of(other).base;
    return size == other_size ? memcmp(one, other, size) : GB_ORDER(size, other_size);
}

static int order_by_folder(const void *left, const void *right) {
    const gb_case *one = *(const gb_case *const *)left, *other = *(const gb_case *const *)right;
    int order = order_folders(one->name, other->name);
    return order ? order : GB_ORDER(one, other);
}

/* `found` has room for the whole set's evidence, and then for one folder's. `cases` has room for
 * all. */
static bool weigh_set(const gb_gate *gate, gb_worker *worker, const gb_case **cases,
                      evidence *found, gb_error *error) {
    size_t count = gate->set->found_count;
    for (size_t at = 0; at < count; at++)
        cases[at] = &gate->set->cases[at];
    qsort(cases, count, sizeof(const gb_case *), order_by_folder);
    evidence *folder = found + gb_builtin_count;
    for (size_t at = 0; at < count; at++) {
        const gb_case *item = cases[at];
        if (at && order_folders(cases[at - 1]->name, item->name) &&
            !leave_folder(folder, found, error))
            return false;
        if (item->fault || !item->input.path || !item->expected.path)
            continue;
        gb_grid header = {0};
        bool is_case;
        if (gb_source_open(worker->sources, item->input.path, GB_SOURCE_TEXT, error))
            gb_look_at_case(worker->sources, gb_builtin_formats, &header, &is_case, error);
        for (size_t i = 0; i < gb_builtin_count; i++)
            if (header.format == &gb_builtins[i]->format && !folder[i].fits &&
                !weigh_case(gate, worker, item, &folder[i], error))
                return false;
    }
    return leave_folder(folder, found, error);
}

bool gb_check_update_fits(const gb_gate *gate, const gb_cancel *cancel, gb_error *error) {
    const gb_problem any = gb_builtin_problem(NULL);
    gb_worker *worker = gb_worker_new(&any, cancel, error);
    evidence *found = calloc(2 * gb_builtin_count, sizeof *found);
    const gb_case **cases = calloc(gate->set->found_count + 1, sizeof(const gb_case *));
    bool fine = worker && ((found && cases) || gb_fail_memory(error)) &&
                weigh_set(gate, worker, cases, found, error);
    /* Among the sound answers of other problems, a single odd file is just damaged. */
    size_t tolerated = 0;
    for (size_t i = 0; fine && i < gb_builtin_count; i++)
        tolerated |= found[i].fits;
    for (size_t i = 0; fine && i < gb_builtin_count; i++)
        fine = found[i].fits || found[i].foreign <= tolerated || refuse(i, &found[i], "", error);
    free(cases);
    free(found);
    gb_worker_free(worker);
    return fine;
}
