/* A Polygon package's problem.xml. */
#include "package/parts.h"

#include "base/numbers.h"
#include "base/text.h"
#include "lazy/libxml.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TESTS = 100000
};

typedef struct descriptor {
    gb_package *package;
    const char *label;
    xmlDoc *document;
    const xmlNode *root, *judging;
    gb_error *error;
} descriptor;

static const xmlNode *from(const xmlNode *node, const char *name) {
    while (node && (node->type != XML_ELEMENT_NODE || strcmp((const char *)node->name, name) != 0))
        node = node->next;
    return node;
}

static const xmlNode *child(const xmlNode *parent, const char *name) {
    return parent ? from(parent->children, name) : NULL;
}

static const xmlNode *next(const xmlNode *node) {
    return node ? from(node->next, (const char *)node->name) : NULL;
}

/* An attribute, or for NULL the content. "" if there is none. */
static const char *text_of(const descriptor *self, const xmlNode *node, const char *attribute) {
    xmlChar *text = !node       ? NULL
                    : attribute ? xmlGetProp(node, (const xmlChar *)attribute)
                                : xmlNodeGetContent(node);
    const char *kept = text ? gb_package_text(self->package, "%s", (const char *)text) : "";
    xmlFree(text);
    return kept;
}

static bool fail_at(const descriptor *self, const xmlNode *node, const char *name,
                    const char *complaint) {
    return gb_fail(self->error, GB_ERROR_CONTENT, "%s:%ld: <%s> %s", self->label,
                   xmlGetLineNo(node), name, complaint);
}

static bool read_number(const descriptor *self, const xmlNode *parent, const char *name,
                        uint64_t most, uint64_t *number) {
    const xmlNode *node = child(parent, name);
    return (gb_parse_number(text_of(self, node, NULL), number) && *number <= most) ||
           fail_at(self, node ? node : parent, name, "must hold a number of a sensible size");
}

static bool open_descriptor(descriptor *self, gb_package *package, gb_error *error) {
    const gb_entry *file = gb_package_file(package, "problem.xml");
    *self = (descriptor){package, file->label, .error = error};
    gb_buffer text = {0};
    bool fine = gb_load_libxml(error) && gb_package_load(file, GB_SOURCE_STORED, &text, error);
    if (fine && !(self->document =
                      xmlReadMemory(text.data, (int)GB_MIN(text.size, INT32_MAX), NULL, NULL,
                                    XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING))) {
        const xmlError *cause = xmlGetLastError();
        const char *message = cause && cause->message ? cause->message : "no XML";
        fine = gb_fail(error, GB_ERROR_CONTENT, "%s:%d: %.*s; --no-package ignores this file",
                       file->label, cause ? cause->line : 1, (int)strcspn(message, "\n"), message);
    }
    gb_buffer_free(&text);
    self->root = fine ? xmlDocGetRootElement(self->document) : NULL;
    self->judging = child(self->root, "judging");
    return fine;
}

/* The pattern is never given to printf. NULL unless it is a plain path with one %d or %0Nd. */
static const char *path_for(const descriptor *self, const char *pattern, uint64_t number) {
    const char *sign = strchr(pattern, '%');
    char *end;
    long width = sign ? strtol(sign + 1, &end, 10) : -1;
    if (width < 0 || width > 20 || *end != 'd' || *pattern == '/' || *pattern == '.' ||
        strstr(pattern, "/.") || strstr(pattern, "//") || gb_has_suffix(pattern, "/"))
        return NULL;
    return gb_package_text(self->package, "%.*s%0*" PRIu64 "%s", (int)(sign - pattern), pattern,
                           (int)width, number, end + 1);
}

static bool add_test(const descriptor *self, gb_set_state *state, const char *prefix,
                     size_t root_size, const char *const names[2], const xmlNode *test) {
    gb_package *package = self->package;
    const gb_entry *input = gb_package_file(package, names[0]);
    gb_layout layouts[] = {gb_layout_of(names[0]), gb_layout_of(names[1])};
    gb_buffer_printf(&state->text, "%s%.*s%.*s", prefix, (int)(package->top_size - root_size),
                     self->label + root_size, (int)layouts[0].name_end, names[0]);
    gb_case item = {gb_set_keep_text(state),
                    gb_package_hold(state, input),
                    gb_package_hold(state, gb_package_file(package, names[1])),
                    .weight = 1 + (input ? input->size : 0),
                    .root_size = (uint32_t)root_size,
                    .absent = !input,
                    .naming = gb_layout_naming(&layouts[0], &layouts[1])};
    if (!input) {
        const char *command = text_of(self, test, "cmd");
        gb_buffer_printf(&state->text, "%.*s%s", (int)package->top_size, self->label, names[0]);
        item.input.path = item.input.label = gb_set_keep_text(state);
        gb_buffer_printf(&state->text,
                         "%s: problem.xml declares this test%s%s%s; run the package's doall.sh, or "
                         "download the full package",
                         item.input.label ? item.input.label : "",
                         *command ? ", generated by '" : "", command, *command ? "'" : "");
        item.fault = gb_set_keep_text(state);
    }
    const char *group = text_of(self, test, "group");
    if (*group)
        gb_package_list(package, &package->tests, &(gb_package_test){item.name, group},
                        sizeof(gb_package_test));
    return (item.name && item.input.path && (input || item.fault) &&
            gb_buffer_append(&state->cases, &item, sizeof item)) ||
           gb_fail_memory(self->error);
}

bool gb_polygon_add_cases(gb_package *package, gb_set_state *state, const char *prefix,
                          size_t root_size, gb_error *error) {
    descriptor self;
    bool fine = open_descriptor(&self, package, error);
    package->is_polygon = child(self.judging, "testset");
    for (const xmlNode *testset = child(self.judging, "testset"); fine && testset;
         testset = next(testset)) {
        const xmlNode *test = child(child(testset, "tests"), "test");
        const char *inputs = text_of(&self, child(testset, "input-path-pattern"), NULL),
                   *answers = text_of(&self, child(testset, "answer-path-pattern"), NULL);
        uint64_t count = 0;
        fine = !child(testset, "test-count") ||
               read_number(&self, testset, "test-count", MOST_TESTS, &count);
        for (uint64_t number = 1; fine && (number <= count || test); number++, test = next(test)) {
            const char *names[] = {path_for(&self, inputs, number),
                                   path_for(&self, answers, number)};
            fine = names[0] && names[1] ? add_test(&self, state, prefix, root_size, names, test)
                                        : fail_at(&self, testset, "testset",
                                                  "needs an input-path-pattern and an "
                                                  "answer-path-pattern such as tests/%02d");
        }
    }
    if (self.document)
        xmlFreeDoc(self.document);
    return fine;
}

static bool read_limits(const descriptor *self) {
    gb_limits *limits = &self->package->limits;
    for (const xmlNode *testset = child(self->judging, "testset"); testset;
         testset = next(testset)) {
        uint64_t milliseconds, bytes;
        if (!read_number(self, testset, "time-limit", UINT64_C(1) << 30, &milliseconds) ||
            !read_number(self, testset, "memory-limit", UINT64_C(1) << 50, &bytes))
            return false;
        if (!milliseconds || !bytes)
            return fail_at(self, testset, "testset", "has a limit of 0");
        if (limits->time_ns &&
            (limits->time_ns != milliseconds * 1000000 || limits->memory_bytes != bytes))
            return gb_package_refuse(self->label, "testsets with different limits", self->error);
        *limits = (gb_limits){.time_ns = milliseconds * 1000000, .memory_bytes = bytes};
    }
    return true;
}

static const char *file_name(const descriptor *self, const char *attribute, const char *stream) {
    const char *name = text_of(self, self->judging, attribute);
    return *name && strcmp(name, stream) != 0 ? name : NULL;
}

static bool read_solution(const descriptor *self, const xmlNode *node) {
    static const struct {
        const char *tag;
        unsigned permitted, required;
    } tags[] = {
        {"main", GB_AC, 0},
        {"accepted", GB_AC, 0},
        {"rejected", GB_ANY_VERDICT, GB_REJECTED},
        {"wrong-answer", GB_AC | GB_WA, GB_WA},
        {"presentation-error", GB_AC | GB_WA, GB_WA},
        {"time-limit-exceeded", GB_AC | GB_TLE, GB_TLE},
        {"time-limit-exceeded-or-accepted", GB_AC | GB_TLE, 0},
        {"time-limit-exceeded-or-memory-limit-exceeded", GB_AC | GB_TLE | GB_MLE, GB_TLE | GB_MLE},
        {"memory-limit-exceeded", GB_AC | GB_MLE, GB_MLE},
        {"runtime-error", GB_AC | GB_RTE, GB_RTE}};
    gb_package *package = self->package;
    const char *tag = text_of(self, node, "tag"),
               *name = text_of(self, child(node, "source"), "path");
    if (!*name)
        return fail_at(self, node, "solution", "needs a source with a path");
    for (size_t i = 0; i < GB_COUNT(tags); i++)
        if (strcmp(tag, tags[i].tag) == 0) {
            gb_package_list(package, &package->submissions, &(gb_submission){.name = name},
                            sizeof(gb_submission));
            gb_package_list(package, &package->promises,
                            &(gb_promise){.submission = name,
                                          .permitted = tags[i].permitted,
                                          .required = tags[i].required},
                            sizeof(gb_promise));
            return true;
        }
    gb_package_remark(package, "%s, tagged '%s', is not run", name, tag);
    return true;
}

bool gb_polygon_read(gb_package *package, gb_error *error) {
    descriptor self;
    bool fine = open_descriptor(&self, package, error) && read_limits(&self);
    const xmlNode *assets = child(self.root, "assets");
    if (fine && child(assets, "interactor"))
        fine = gb_package_refuse(self.label, "an interactive problem", error);
    if (fine && strtol(text_of(&self, self.judging, "run-count"), NULL, 10) > 1)
        fine = gb_package_refuse(self.label, "a multi-pass problem", error);
    package->time_source = "problem.xml";
    package->checker_limits = gb_checker_limits;
    package->input_file = file_name(&self, "input-file", "stdin");
    package->output_file = file_name(&self, "output-file", "stdout");
    package->checker = text_of(&self, child(child(assets, "checker"), "source"), "path");
    if (!*package->checker && child(assets, "checker"))
        gb_package_remark(package, "the checker has no source, and is not run");
    if (!*package->checker)
        package->checker = NULL;
    for (const xmlNode *file = child(child(child(self.root, "files"), "resources"), "file");
         fine && file; file = next(file)) {
        const char *name = text_of(&self, file, "path");
        gb_package_list(package, &package->resources, &name, sizeof name);
        for (const xmlNode *asset = child(child(file, "assets"), "asset"); fine && asset;
             asset = next(asset))
            if (strcmp(text_of(&self, asset, "name"), "solution") == 0)
                fine = gb_package_refuse(
                    self.label, "a problem with a grader that is built into solutions", error);
    }
    for (const xmlNode *node = child(child(assets, "solutions"), "solution"); fine && node;
         node = next(node))
        fine = read_solution(&self, node);
    if (self.document)
        xmlFreeDoc(self.document);
    return fine;
}
