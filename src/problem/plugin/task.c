/* Calling the user's functions, and ending them early.
 *
 * A function of the interface that fails does not return. A longjmp alone would skip the
 * destructors of a C++ plug-in, so the stack is first unwound by force, as for pthread_exit, up to
 * the frame that made the call. A plug-in that catches everything just goes on, and fails all the
 * same. */
#include "problem/plugin/task.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool gb_task_break(gridbatch_task *task, gb_error_kind kind, const char *format, ...) {
    if (task->broken)
        return false;
    va_list arguments;
    va_start(arguments, format);
    task->cause = (gb_error){.kind = kind};
    vsnprintf(task->cause.message, sizeof task->cause.message, format, arguments);
    va_end(arguments);
    task->broken = true;
    return false;
}

bool gb_task_lack_memory(gridbatch_task *task) {
    return gb_task_break(task, GB_ERROR_MEMORY, "out of memory");
}

static _Unwind_Reason_Code stop_past_caller(int version, _Unwind_Action actions,
                                            _Unwind_Exception_Class kind,
                                            struct _Unwind_Exception *exception,
                                            struct _Unwind_Context *context, void *subject) {
    (void)version, (void)kind, (void)exception;
    gridbatch_task *task = subject;
    /* The stack also seems to end at code without unwinding tables, which has no destructors. */
    if (actions & _UA_END_OF_STACK || _Unwind_GetCFA(context) > task->caller_frame)
        longjmp(task->way_out, 1);
    return _URC_NO_REASON;
}

__attribute__((noreturn, noinline)) static void leave(gridbatch_task *task) {
    task->broken = true;
    memset(&task->unwinding, 0, sizeof task->unwinding);
    _Unwind_ForcedUnwind(&task->unwinding, stop_past_caller, task);
    longjmp(task->way_out, 1);
}

void gb_task_require(gridbatch_task *task, bool fine) {
    if (!fine || task->broken)
        leave(task);
}

/* The strings are for `check`. */
static gridbatch_status call(gridbatch_task *task, gb_purpose_of_call purpose, const char *answer,
                             const char *reference) {
    const gridbatch_problem *functions = &task->problem->functions;
    task->purpose = purpose;
    task->broken = task->explained = false;
    task->caller_frame = (uintptr_t)__builtin_frame_address(0);
    if (functions->reads_input && purpose != GB_CALLED_FOR_FIRST_READ) {
        gb_text_begin(&task->reader, &task->bytes, task->start, task->kernels, task->problem->name,
                      &task->cause);
        task->reader.may_spoil = task->instance.origin && !task->instance.many_answers;
    }
    if (setjmp(task->way_out))
        return GRIDBATCH_ERROR;
    return purpose == GB_CALLED_TO_CHECK ? functions->check(task, &task->input, answer, reference)
                                         : functions->solve(task, &task->input);
}

static bool conclude(gridbatch_task *task, gridbatch_status status, gb_error *error) {
    bool solving = task->purpose == GB_CALLED_TO_SOLVE;
    if (task->broken && !solving && task->cause.kind == GB_ERROR_CONTENT)
        return gb_fail(error, GB_ERROR_SYSTEM, "the problem's check function refuses the input: %s",
                       task->cause.message);
    if (task->broken) {
        *error = task->cause;
        return false;
    }
    /* A cause with OK is a forgotten `return`, which must not pass. */
    if (status == GRIDBATCH_OK && !task->explained)
        return true;
    bool rejects = status == (solving ? GRIDBATCH_INVALID : GRIDBATCH_WRONG);
    const char *unexplained = !rejects  ? "the problem's function failed"
                              : solving ? "the problem refuses this input"
                                        : "the problem rejects this answer";
    const char *cause = task->explained ? task->cause.message : unexplained;
    return rejects && solving
               ? gb_fail_at(error, task->reader.line, task->reader.column, "%s", cause)
               : gb_fail(error, rejects ? GB_ERROR_CONTENT : GB_ERROR_SYSTEM, "%s", cause);
}

bool gb_task_call_solve(gridbatch_task *task, gb_error *error) {
    gridbatch_status status = call(task, GB_CALLED_TO_SOLVE, NULL, NULL);
    if (task->problem->functions.reads_input) {
        task->instance.title_lines = task->reader.title_lines;
        if (status == GRIDBATCH_OK && !task->broken && !task->explained)
            task->broken = !gb_text_finish(&task->reader);
    }
    return conclude(task, status, error);
}

bool gb_task_call_check(gridbatch_task *task, const char *answer, const char *reference,
                        gb_error *error) {
    size_t used = task->blocks.used;
    gridbatch_status status = call(task, GB_CALLED_TO_CHECK, answer, reference);
    task->blocks.used = GB_MIN(task->blocks.used, used);
    return conclude(task, status, error);
}

bool gb_task_call_for_first_read(gridbatch_task *task, gb_grid_request *request) {
    task->input = (gridbatch_input){.context = task->problem->functions.context};
    call(task, GB_CALLED_FOR_FIRST_READ, NULL, NULL);
    if (task->grids_read.size)
        *request = ((const gb_grid_read *)(void *)task->grids_read.data)->request;
    return task->grids_read.size;
}

void *gridbatch_task_scratch(gridbatch_task *task, size_t size) {
    gb_buffer *scratch = &task->scratch;
    if (size > PTRDIFF_MAX || !gb_buffer_reserve(scratch, size)) {
        gb_task_lack_memory(task);
        return NULL;
    }
    if (size > scratch->size) {
        memset(scratch->data + scratch->size, 0, size - scratch->size);
        scratch->size = size;
    }
    return scratch->data;
}

gridbatch_status gridbatch_task_fail(gridbatch_task *task, gridbatch_status status,
                                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!task->broken)
        vsnprintf(task->cause.message, sizeof task->cause.message, format, arguments);
    va_end(arguments);
    task->explained = true;
    return status;
}
