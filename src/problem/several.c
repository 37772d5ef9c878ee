#include "problem/several.h"

#include "base/numbers.h"
#include "base/text.h"

#include <stdlib.h>

static gb_instance *open_none(const void *definition, const gb_cancel *cancel, gb_error *error) {
    (void)definition;
    (void)cancel;
    return gb_allocate(1, sizeof(gb_instance), error);
}

static void close_none(gb_instance *instance) {
    free(instance);
}

/* The file has no case's name yet, so any problem may claim it. Each sees the first window. */
static bool look(const void *definition, gb_source *source, bool *is_case, gb_error *error) {
    const gb_several *several = definition;
    gb_source start = {0};
    bool looked = true;
    for (size_t i = 0; looked && !*is_case && i < several->count; i++) {
        const gb_problem *problem = &several->parts[i].problem;
        looked = gb_source_open_memory(&start, source->next, gb_source_available(source),
                                       GB_SOURCE_TEXT, error) &&
                 problem->type->look(problem->definition, &start, is_case, error);
    }
    gb_source_free(&start);
    return looked;
}

/* Each case's receipt has the id of its own part, so that a change to one spares the others. */
static uint64_t identify(const void *definition) {
    (void)definition;
    return 0;
}

gb_problem gb_several_problems(gb_several *several, const char *name) {
    gb_problem_type *type = &several->type;
    *type = (gb_problem_type){.open = open_none, .close = close_none, .look = look};
    gb_problem all = {.type = type, .definition = several, .name = name, .identify = identify};
    for (size_t i = 0; i < several->count; i++) {
        const gb_problem *part = &several->parts[i].problem;
        type->memory_per_byte = GB_MAX(type->memory_per_byte, part->type->memory_per_byte);
        all.looks_loosely |= part->looks_loosely;
    }
    return all;
}

static bool is_several(const gb_problem *problem) {
    return problem->type->open == open_none;
}

static const gb_problem_part *part_for(const gb_several *several, const char *name) {
    for (size_t i = 0; i < several->count; i++)
        if (gb_name_matches(several->parts[i].glob, name))
            return &several->parts[i];
    return NULL;
}

const gb_problem *gb_problem_of_case(const gb_problem *problem, const char *name) {
    if (!is_several(problem))
        return problem;
    const gb_problem_part *part = part_for(problem->definition, name);
    return part ? &part->problem : NULL;
}

bool gb_worker_turn_to(gb_worker *worker, const gb_problem *problem, const char *name,
                       gb_error *error) {
    if (!is_several(problem))
        return true;
    const gb_problem_part *part = part_for(problem->definition, name);
    if (!part)
        return gb_fail(error, GB_ERROR_USAGE, "no --plugin matches the name '%s'", name);
    if (part == worker->part)
        return true;
    const gb_problem_type *type = part->problem.type;
    gb_instance *instance = type->open(part->problem.definition, worker->sink.cancel, error);
    if (!instance)
        return false;
    worker->instance->type->close(worker->instance);
    instance->type = type;
    worker->instance = instance;
    worker->part = part;
    return true;
}
