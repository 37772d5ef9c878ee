#include "batch/update_check.h"

#include "grid/answer_reader.h"
#include "problems/workspace.h"
#include "set/peek.h"

#include <stdlib.h>

/* What the expected files say of one problem. Those that are empty, cut off or unreadable say
 * nothing, nor do those that will not be replaced. */
typedef struct evidence {
    bool fits; /* some file has the shape and characters of its answers */
    size_t foreign;
    const char *first_foreign;
} evidence;

static bool weigh_case(const gb_gate *gate, gb_workspace *workspace, const gb_case *item,
                       evidence *found, gb_error *error) {
    gb_source *source = &workspace->source;
    gb_flaw flaw;
    if (!gb_source_open(source, item->input.path, GB_SOURCE_TEXT, error) ||
        !gb_workspace_read(workspace, NULL, error) ||
        !gb_source_open(source, item->expected.path, GB_SOURCE_TEXT, error) ||
        !gb_refuse_foreign_file(source, error) ||
        !gb_read_answer(source, workspace->scratch.kernels, &workspace->grid, &workspace->candidate,
                        &flaw, error))
        return error->kind != GB_ERROR_CANCELLED;
    found->fits = !flaw.found;
    const gb_target target = {
        .path = item->expected.path, .purpose = GB_FOR_EXPECTED, .item = item};
    if (flaw.found && !flaw.cut_off && gb_gate_allows(gate, &target, error) && !found->foreign++)
        found->first_foreign = item->expected.label;
    return true;
}

static bool weigh_set(const gb_gate *gate, gb_workspace *workspace, evidence *found,
                      gb_error *error) {
    const gb_set *set = gate->set;
    for (const gb_case *item = set->cases; item < set->cases + set->found_count; item++) {
        if (item->fault || !item->input.path || !item->expected.path)
            continue;
        const gb_format *format = gb_peek_format(&workspace->source, item->input.path);
        for (size_t i = 0; i < gb_problem_count; i++)
            if (format == &gb_problems[i]->format && !found[i].fits &&
                !weigh_case(gate, workspace, item, &found[i], error))
                return false;
    }
    return true;
}

bool gb_check_update_fits(const gb_gate *gate, const gb_cancel *cancel, gb_error *error) {
    gb_workspace *workspace = gb_workspace_new(cancel, error);
    evidence *found = calloc(gb_problem_count, sizeof *found);
    bool fine =
        workspace && (found || gb_fail_memory(error)) && weigh_set(gate, workspace, found, error);
    /* Among the sound answers of other problems, a single odd file is just damaged. */
    size_t tolerated = 0;
    for (size_t i = 0; fine && i < gb_problem_count; i++)
        tolerated |= found[i].fits;
    for (size_t i = 0; fine && i < gb_problem_count; i++)
        fine = found[i].fits || found[i].foreign <= tolerated ||
               gb_fail(error, GB_ERROR_USAGE,
                       "nothing is updated: the inputs look like %s, but %s does not look like its "
                       "answer, and no other expected file does. If the problem is right, give "
                       "-p %s or --force",
                       gb_problems[i]->format.name, found[i].first_foreign,
                       gb_problems[i]->format.name);
    free(found);
    gb_workspace_free(workspace);
    return fine;
}
