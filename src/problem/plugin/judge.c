/* Judging a text as the answer to a case of a user's own problem. */
#include "problem/plugin/task.h"

#include "compare/texts.h"
#include "grid/scanner.h"
#include "io/contents.h"
#include "problem/plugin/spans.h"

static bool open_own_answer(gridbatch_task *task, gb_error *error) {
    size_t size;
    const char *text = gb_task_answer(task, &size);
    return gb_source_open_memory(&task->own_source, text, size, GB_SOURCE_TEXT, error);
}

static bool compare_lines(gridbatch_task *task, gb_source *source, gb_role role,
                          gb_verdict *verdict, gb_error *error) {
    gb_source *own = &task->own_source;
    gb_text_difference difference;
    const gb_source *failed;
    if (!open_own_answer(task, error) ||
        !gb_compare_lines(role == GB_ROLE_EXPECTED ? source : own,
                          role == GB_ROLE_EXPECTED ? own : source, &difference, &failed, error))
        return false;
    verdict->right = !difference.found;
    gb_describe_difference(&difference, &verdict->reason);
    return true;
}

/* The text is kept, for a picture shows the rows around a difference. */
static bool compare_with_grids(gridbatch_task *task, gb_source *source, gb_role role,
                               gb_verdict *verdict, gb_error *error) {
    gb_buffer *text = &task->texts[0];
    return gb_load_text(source, text, error) &&
           gb_source_open_memory(source, text->data, text->size, GB_SOURCE_STORED, error) &&
           compare_lines(task, source, role, verdict, error) &&
           (verdict->right || gb_task_find_wrong_cell(task, text, role, verdict, error));
}

static size_t without_ending(const char *text, size_t size, const char *characters) {
    while (size && text[size - 1] && strchr(characters, text[size - 1]))
        size--;
    return size;
}

/* Leaves out what the comparison of lines ignores, so that no checker has to. */
static bool read_tidily(gb_source *source, gb_buffer *text, gb_error *error) {
    if (!gb_read_rest(source, text, error))
        return false;
    char *data = text->data;
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++) {
        bool ends_line = data[i] == '\n' || data[i] == '\r';
        i += data[i] == '\r' && data[i + 1] == '\n';
        if (ends_line)
            size = without_ending(data, size, " \t");
        data[size++] = (char)(ends_line ? '\n' : data[i]);
    }
    text->size = without_ending(data, size, " \t\n\x1a");
    return gb_buffer_append(text, "\n", text->size != 0) || gb_fail_memory(error);
}

static bool ask_checker(gridbatch_task *task, const gb_buffer *answer, const gb_buffer *reference,
                        gb_error *reason) {
    if (strlen(answer->data) != answer->size)
        return gb_fail(reason, GB_ERROR_CONTENT, "a NUL byte, which no answer holds");
    return gb_task_call_check(task, answer->data, reference->data, reason);
}

/* Verifying must show up a wrong solver as well as a wrong file. */
static bool check(gridbatch_task *task, gb_source *source, gb_role role, gb_verdict *verdict,
                  gb_error *error) {
    gb_buffer *text = &task->texts[0], *own = &task->texts[1];
    gb_error *reason = &verdict->reason;
    if (!read_tidily(source, text, error) || !open_own_answer(task, error) ||
        !read_tidily(&task->own_source, own, error))
        return false;
    verdict->right = ask_checker(task, text, own, reason);
    if (verdict->right && role == GB_ROLE_EXPECTED && !ask_checker(task, own, text, reason))
        return gb_fail(error, GB_ERROR_SYSTEM, "the problem's own answer fails its check: %s",
                       reason->message);
    return verdict->right || reason->kind == GB_ERROR_CONTENT ||
           gb_fail(error, reason->kind, "%s", reason->message);
}

bool gb_task_judge(gb_instance *instance, gb_source *source, gb_role role, gb_verdict *verdict,
                   gb_error *error) {
    gridbatch_task *task = (gridbatch_task *)instance;
    verdict->right = verdict->malformed = false;
    verdict->diff = NULL;
    if (role == GB_ROLE_EXPECTED && !gb_refuse_foreign_file(source, error))
        return false;
    if (instance->many_answers)
        return check(task, source, role, verdict, error);
    const gb_answer_grid *sole = gb_task_sole_grid(task);
    if (!sole)
        return (task->answer_grids.size ? compare_with_grids : compare_lines)(task, source, role,
                                                                              verdict, error);
    if (!gb_judge_byte_cells(&sole->bytes, source, role, verdict, error))
        return false;
    gb_task_draw_input(task, sole, verdict->diff);
    return true;
}
