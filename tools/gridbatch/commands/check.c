#include "base/numbers.h"
#include "base/text.h"
#include "commands/commands.h"
#include "judge/protocol.h"
#include "output/gate.h"
#include "plugin.h"
#include "problem/problem.h"
#include "problem/worker.h"
#include "terminal/print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* gridbatch as the checker of another judge system: the ruling, whatever the protocol. */

typedef struct check_request {
    gb_problem problem;
    /* Paths, which may be pipes; "-" is standard input. The jury's answer may be NULL. */
    const char *input, *output, *answer;
} check_request;

static bool blame_jury(gb_error *reason, const char *what, const char *path) {
    gb_error_locate(reason, path);
    return gb_fail(reason, reason->kind, "%s: %s", what, reason->message);
}

static gb_ruling judge_file(gb_worker *worker, const char *path, gb_role role, gb_error *reason) {
    gb_verdict verdict;
    if (!gb_source_open_any(worker->sources, path, GB_SOURCE_TEXT, reason) ||
        !gb_worker_judge(worker, role, &verdict, reason))
        return reason->kind == GB_ERROR_CONTENT ? GB_RULING_MALFORMED : GB_RULING_FAILED;
    free(verdict.diff);
    if (verdict.right)
        return GB_RULING_ACCEPTED;
    *reason = verdict.reason;
    return verdict.malformed ? GB_RULING_MALFORMED : GB_RULING_WRONG;
}

static gb_ruling judge_output(gb_worker *worker, const char *path, gb_error *reason) {
    bool is_stdin = strcmp(path, "-") == 0;
    gb_ruling ruling = judge_file(worker, path, GB_ROLE_OUTPUT, reason);
    /* A program that was to write a file, and did not. */
    if (ruling == GB_RULING_FAILED && !is_stdin && access(path, F_OK) != 0 && errno == ENOENT)
        ruling = GB_RULING_MALFORMED;
    if (ruling == GB_RULING_ACCEPTED)
        gb_error_set(reason, GB_ERROR_CONTENT, 0, 0, "a right answer to this case of %s",
                     worker->instance->problem);
    else
        gb_error_locate(reason, is_stdin ? "standard input" : path);
    return ruling;
}

/* Only a fault in the output's own content counts against the contestant. `reason` always says what
 * was found. */
static gb_ruling check_output(const check_request *request, gb_error *reason) {
    gb_worker *worker = gb_worker_new(&request->problem, NULL, reason);
    /* A user's solver may be worse than the jury's answer, which must show. */
    gb_role role = worker && request->problem.identify && worker->instance->many_answers
                       ? GB_ROLE_EXPECTED
                       : GB_ROLE_OUTPUT;
    bool jury_is_sound = worker &&
                         ((gb_source_open_any(worker->sources, request->input,
                                              gb_input_mode(worker->instance), reason) &&
                           gb_worker_read_and_solve(worker, reason)) ||
                          blame_jury(reason, "the input cannot be solved", request->input)) &&
                         (!request->answer ||
                          judge_file(worker, request->answer, role, reason) == GB_RULING_ACCEPTED ||
                          blame_jury(reason, "the jury's answer is at fault", request->answer));
    gb_ruling ruling =
        jury_is_sound ? judge_output(worker, request->output, reason) : GB_RULING_FAILED;
    gb_worker_free(worker);
    return ruling;
}

typedef struct call {
    const gb_protocol *protocol;
    check_request request;
    const char *answer; /* which the request may drop */
    const char *plugin;
    const char *feedback_directory;
    const char *result_file; /* testlib's fourth operand */
    bool result_is_xml;      /* and its fifth, -appes */
    gb_ruling ruling;
    gb_error reason;
} call;

/* testlib's words for each ruling. */
static const char *const prefixes[GB_RULING_COUNT] = {"ok", "wrong answer", "wrong output format",
                                                      "FAIL"};
static const char *const outcomes[GB_RULING_COUNT] = {"accepted", "wrong-answer",
                                                      "presentation-error", "fail"};

static bool fail_operands(const gb_protocol *protocol, gb_error *error) {
    static const char *const names[GB_OPERAND_COUNT] = {"INPUT", "OUTPUT", "ANSWER",
                                                        "FEEDBACK_DIR"};
    const gb_checker_operand *order = protocol->operands;
    return gb_fail(error, GB_ERROR_USAGE, "the %s protocol takes %s %s %s%s", protocol->name,
                   names[order[0]], names[order[1]], names[order[2]],
                   protocol->takes_result_file ? " [RESULT_FILE [-appes]]" : "");
}

static bool take_further_operands(call *self, gb_strings further) {
    /* Kattis appends the package's own flags, none of which means anything here. */
    if (further.count == 0 || self->feedback_directory)
        return true;
    bool xml = further.count == 2 && strcasecmp(further.items[1], "-appes") == 0;
    if (!self->protocol->takes_result_file || (further.count > 1 && !xml))
        return false;
    self->result_file = further.items[0];
    self->result_is_xml = xml;
    return true;
}

static bool take_operands(call *self, gb_strings operands) {
    const char *paths[GB_OPERAND_COUNT] = {[GB_OPERAND_OUTPUT] =
                                               self->protocol->output_on_stdin ? "-" : NULL};
    for (size_t i = 0; i < GB_CHECKER_OPERANDS && operands.count; i++, operands.count--)
        paths[self->protocol->operands[i]] = *operands.items++;
    self->request.input = paths[GB_OPERAND_INPUT];
    self->request.output = paths[GB_OPERAND_OUTPUT];
    self->answer = self->request.answer = paths[GB_OPERAND_ANSWER];
    self->feedback_directory = paths[GB_OPERAND_FEEDBACK];
    return (self->request.output && (self->feedback_directory || !self->protocol->message_file) &&
            take_further_operands(self, operands)) ||
           fail_operands(self->protocol, &self->reason);
}

static bool check_files(const call *self, gb_error *error) {
    const char *paths[] = {self->request.input, self->request.output, self->request.answer};
    return cli_check_one_stdin((gb_strings){paths, GB_COUNT(paths)}, error);
}

static void print_ruling(const call *self) {
    cli_print_line(stderr, "%s %s", prefixes[self->ruling], self->reason.message);
}

static void rule(call *self) {
    const int *status = self->protocol->checker_status;
    self->ruling = check_output(&self->request, &self->reason);
    /* Where a failure would pass for a wrong answer, gridbatch's own answer replaces the jury's. */
    if (self->ruling == GB_RULING_FAILED && status[GB_RULING_FAILED] == status[GB_RULING_WRONG]) {
        gb_error first = self->reason;
        self->request.answer = NULL;
        self->ruling = check_output(&self->request, &self->reason);
        if (self->ruling != GB_RULING_FAILED)
            cli_warn("%s", first.message);
    }
}

static void write_xml_text(gb_sink *sink, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            gb_sink_printf(sink, "&#%d;", *text);
        else
            gb_sink_write(sink, text, 1);
}

static bool write_message(gb_sink *sink, const void *subject, gb_error *error) {
    const call *self = subject;
    gb_buffer text = {0};
    bool made = gb_append_printable(&text, self->reason.message, strlen(self->reason.message));
    if (made && self->result_is_xml) {
        gb_sink_printf(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?><result outcome = \"%s\">",
                       outcomes[self->ruling]);
        write_xml_text(sink, text.data);
        gb_sink_puts(sink, "</result>\n");
    } else if (made) {
        gb_sink_printf(sink, "%s\n", text.data);
    }
    gb_buffer_free(&text);
    return made || gb_fail_memory(error);
}

/* A ruling that cannot be delivered is the checker's failure. */
static void deliver(call *self, const char *path) {
    gb_error error;
    const char *read[] = {self->request.input, self->request.output, self->answer, self->plugin};
    const gb_gate gate = {.read = {read, GB_COUNT(read)}};
    if (path ? gb_gate_write_named(&gate, path, (gb_content){write_message, self}, &error)
             : gb_fail_memory(&error))
        return;
    self->ruling = GB_RULING_FAILED;
    self->reason = error;
}

static void announce(call *self) {
    if (self->result_file)
        deliver(self, self->result_file);
    if (self->feedback_directory) {
        char *path = gb_sprintf("%s/%s", self->feedback_directory, self->protocol->message_file);
        deliver(self, path);
        free(path);
    }
    if (self->protocol->score_on_stdout && self->ruling != GB_RULING_FAILED) {
        /* CMS shows the first line to the contestant, so that one gives nothing away. */
        bool accepted = self->ruling == GB_RULING_ACCEPTED;
        puts(accepted ? "1.0" : "0.0");
        fputs(accepted ? "translate:success\n" : "translate:wrong\n", stderr);
    }
    if (self->ruling == GB_RULING_FAILED || !self->feedback_directory)
        print_ruling(self);
}

int cli_check(const cli_arguments *arguments) {
    call self = {.plugin = arguments->plugin, .ruling = GB_RULING_FAILED};
    self.protocol = gb_protocol_find(arguments->protocol, &self.reason);
    if (self.protocol && take_operands(&self, arguments->operands) &&
        check_files(&self, &self.reason) &&
        cli_choose_problem(arguments, &self.request.problem, &self.reason))
        rule(&self);
    if (!self.protocol) {
        print_ruling(&self);
        return CLI_EXIT_CHECKER_FAILED;
    }
    announce(&self);
    return self.protocol->checker_status[self.ruling];
}
