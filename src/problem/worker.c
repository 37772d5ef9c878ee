#include "problem/worker.h"

#include <stdlib.h>

gb_worker *gb_worker_new(const gb_problem *problem, const gb_cancel *cancel, gb_error *error) {
    gb_worker *worker = gb_allocate(1, sizeof *worker, error);
    if (!worker || !(worker->instance = problem->type->open(problem->definition, cancel, error))) {
        free(worker);
        return NULL;
    }
    worker->instance->type = problem->type;
    worker->sources[0].cancel = worker->sources[1].cancel = worker->sink.cancel = cancel;
    return worker;
}

void gb_worker_free(void *worker) {
    gb_worker *self = worker;
    if (!self)
        return;
    self->instance->type->close(self->instance);
    gb_source_free(&self->sources[0]);
    gb_source_free(&self->sources[1]);
    gb_sink_free(&self->sink);
    gb_buffer_free(&self->text);
    free(self);
}

bool gb_worker_read_and_solve(gb_worker *worker, gb_error *error) {
    gb_instance *instance = worker->instance;
    return instance->type->read(instance, worker->sources, error) &&
           instance->type->solve(instance, error);
}

bool gb_worker_judge(gb_worker *worker, gb_role role, gb_verdict *verdict, gb_error *error) {
    return worker->instance->type->judge(worker->instance, worker->sources, role, verdict, error);
}

bool gb_worker_spell(gb_worker *worker, gb_content content, gb_buffer *text, gb_error *error) {
    gb_buffer_clear(text);
    return gb_sink_open_memory(&worker->sink, text, GB_PLAIN, error) &&
           gb_write_content(&worker->sink, content, error);
}
