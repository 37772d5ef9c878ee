/* Members may come in any order, for tools sort them. So a fault in a field is held back to the
 * end: only then is it known whether this is a report at all, and of a format that we know. */
#include "report/report.h"

#include "base/numbers.h"
#include "report/json_fields.h"
#include "report/json_write.h"
#include "result/outcome.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct report_reader {
    gb_json_stream stream;
    gb_fields fields;
    gb_run *run;
    gb_buffer records, solutions, parts, sets; /* arrays */
    size_t last_solution, cases_without_solution;
    uint64_t format;
    bool has_cases;
} report_reader;

static void append(report_reader *reader, gb_buffer *array, const void *element, size_t size) {
    if (!gb_buffer_append(array, element, size))
        gb_field_allocated(&reader->fields, NULL);
}

/* The solution that the object names, which is added if it is new. NULL after a fault. */
static gb_solution *find_solution(report_reader *reader, const json_t *object) {
    const char *path = gb_field_bytes(&reader->fields, object, "solution", "solution_hex");
    size_t count = reader->solutions.size / sizeof(gb_solution), tried = 0;
    gb_solution *known = (gb_solution *)(void *)reader->solutions.data;
    /* Cases come solution by solution, so the search starts at the last one found. */
    for (; tried < count && strcmp(known[reader->last_solution].path, path) != 0; tried++)
        reader->last_solution = (reader->last_solution + 1) % count;
    if (tried == count) {
        gb_solution added = {.path = gb_field_keep(&reader->fields, path)};
        append(reader, &reader->solutions, &added, sizeof added);
        known = (gb_solution *)(void *)reader->solutions.data;
        reader->last_solution = count;
    }
    return reader->fields.failed ? NULL : &known[reader->last_solution];
}

static void read_solution(report_reader *reader, const json_t *object) {
    gb_solution *solution = find_solution(reader, object);
    const char *message = gb_field_text(&reader->fields, object, "message");
    if (solution && *message)
        solution->message = gb_field_keep(&reader->fields, message);
}

static void read_case(report_reader *reader, const json_t *object) {
    gb_record record;
    gb_json_read_case(&reader->fields, object, &record);
    record.promised = gb_field_flag(&reader->fields, object, "promised");
    if (*gb_field_text(&reader->fields, object, "group"))
        record.group =
            gb_field_keep(&reader->fields, gb_field_text(&reader->fields, object, "group"));
    if (json_is_string(json_object_get(object, "solution")) && find_solution(reader, object))
        record.solution = (uint32_t)reader->last_solution;
    else
        reader->cases_without_solution++;
    if (!reader->fields.failed)
        append(reader, &reader->records, &record, sizeof record);
    if (reader->fields.failed)
        gb_record_reset(&record);
}

static const char *kept_text(gb_fields *fields, const json_t *object, const char *key) {
    return gb_field_keep(fields, gb_field_text(fields, object, key));
}

static const char *text_or_null(gb_fields *fields, const json_t *object, const char *key) {
    return *gb_field_text(fields, object, key) ? kept_text(fields, object, key) : NULL;
}

static void read_machine(gb_fields *fields, const json_t *object, gb_machine *machine) {
    machine->cpu = kept_text(fields, object, "cpu");
    machine->kernel = kept_text(fields, object, "kernel");
    machine->gzip = kept_text(fields, object, "gzip");
    machine->threads = gb_field_u32(fields, object, "threads");
    machine->host = text_or_null(fields, object, "host");
}

static void read_shard(gb_fields *fields, const json_t *object, gb_shard *shard, uint64_t *set) {
    shard->index = gb_field_u32(fields, object, "index");
    shard->count = gb_field_u32(fields, object, "count");
    *set = gb_field_id(fields, object, "set_id");
    if (shard->index < 1 || shard->index > shard->count || shard->count > GB_MAX_SHARDS)
        gb_field_refuse(fields, "shard", "must have an index from 1 to its count");
}

static void read_part(report_reader *reader, const json_t *object) {
    gb_fields *fields = &reader->fields;
    gb_part part = {0};
    snprintf(part.started, sizeof part.started, "%s", gb_field_text(fields, object, "started"));
    read_machine(fields, gb_field_object(fields, object, "machine"), &part.machine);
    const json_t *shard = gb_field_object(fields, object, "shard");
    if (shard)
        read_shard(fields, shard, &part.shard, &part.set_identity);
    part.wall_ns = gb_field_u64(fields, object, "wall_ns");
    part.cpu_ns = gb_field_u64(fields, object, "cpu_ns");
    part.peak_memory_bytes = gb_field_u64(fields, object, "peak_memory_bytes");
    append(reader, &reader->parts, &part, sizeof part);
}

static void read_summary(gb_fields *fields, const json_t *object, gb_run *run) {
    run->left_out = gb_field_u64(fields, object, "left_out");
    run->wall_ns = gb_field_u64(fields, object, "wall_ns");
    run->cpu_ns = gb_field_u64(fields, object, "cpu_ns");
    run->peak_memory_bytes = gb_field_u64(fields, object, "peak_memory_bytes");
}

static void read_limits(gb_fields *fields, const json_t *object, gb_limits *limits) {
    limits->time_ns = gb_field_u64(fields, object, "time_ns");
    limits->memory_bytes = gb_field_u64(fields, object, "memory_bytes");
    limits->output_bytes = gb_field_u64(fields, object, "output_bytes");
}

static void read_checks(gb_fields *fields, const json_t *object, gb_checks *checks) {
    const json_t *tolerance = json_object_get(object, "tolerance");
    const json_t *expected = json_object_get(object, "expect");
    *checks = (gb_checks){.stated = true,
                          .answers = gb_field_flag(fields, object, "answers"),
                          .update = gb_field_flag(fields, object, "update"),
                          .outputs = gb_field_flag(fields, object, "outputs"),
                          .comparison = text_or_null(fields, object, "comparison"),
                          .problem = text_or_null(fields, object, "problem"),
                          .checker = text_or_null(fields, object, "checker"),
                          .protocol = text_or_null(fields, object, "protocol"),
                          .package = text_or_null(fields, object, "package"),
                          .sandbox = text_or_null(fields, object, "sandbox"),
                          .promises = gb_field_flag(fields, object, "promises"),
                          .has_tolerance = json_is_number(tolerance),
                          .tolerance = json_number_value(tolerance),
                          .files = gb_field_id(fields, object, "files_id"),
                          .programs = gb_field_id(fields, object, "programs_id")};
    for (size_t i = 0; i < json_array_size(expected); i++) {
        gb_status status;
        if (gb_status_parse(gb_value_text(fields, json_array_get(expected, i), "expect"), &status))
            checks->expected |= 1U << status;
        else
            gb_field_refuse(fields, "expect", "must hold statuses");
    }
}

/* A kind that a later version added still fails the run. */
static void read_reason(report_reader *reader, const json_t *object) {
    const char *name = gb_field_text(&reader->fields, object, "kind");
    gb_reason_kind kind = GB_REASON_KIND_COUNT - 1;
    while (kind != GB_REASON_TROUBLE && strcmp(name, gb_reason_kind_name(kind)) != 0)
        kind--;
    gb_run_add_reason(reader->run, kind, "%s", gb_field_text(&reader->fields, object, "message"));
}

static void read_small_member(report_reader *reader, const char *key, const json_t *value) {
    gb_fields *fields = &reader->fields;
    gb_run *run = reader->run;
    if (strcmp(key, "format") == 0)
        reader->format = json_number_value(value) >= 1 ? gb_value_u64(fields, value, key) : 0;
    else if (strcmp(key, "version") == 0)
        run->version = gb_field_keep(fields, gb_value_text(fields, value, key));
    else if (strcmp(key, "command") == 0)
        run->command = gb_field_keep(fields, gb_value_text(fields, value, key));
    else if (strcmp(key, "label") == 0 && json_is_string(value))
        run->label = gb_field_keep(fields, json_string_value(value));
    else if (strcmp(key, "started") == 0)
        snprintf(run->started, sizeof run->started, "%s", gb_value_text(fields, value, key));
    else if (strcmp(key, "repeat") == 0)
        run->repeat = (uint32_t)gb_value_u64(fields, value, key);
    else if (strcmp(key, "machine") == 0)
        read_machine(fields, gb_value_object(fields, value, key), &run->machine);
    else if (strcmp(key, "summary") == 0)
        read_summary(fields, gb_value_object(fields, value, key), run);
    else if (strcmp(key, "checked") == 0 && gb_value_object(fields, value, key))
        read_checks(fields, value, &run->checks);
    else if (strcmp(key, "limits") == 0)
        read_limits(fields, gb_value_object(fields, value, key), &run->limits);
    else if (strcmp(key, "shard") == 0 && gb_value_object(fields, value, key))
        read_shard(fields, value, &run->shard, &run->set_identity);
}

static void read_set(report_reader *reader, const json_t *value) {
    const char *path =
        gb_field_keep(&reader->fields, gb_value_text(&reader->fields, value, "sets"));
    append(reader, &reader->sets, &path, sizeof path);
}

typedef void element_reader(report_reader *reader, const json_t *object);

static element_reader *reader_of_elements(const char *key) {
    return strcmp(key, "cases") == 0       ? read_case
           : strcmp(key, "solutions") == 0 ? read_solution
           : strcmp(key, "reasons") == 0   ? read_reason
           : strcmp(key, "sets") == 0      ? read_set
           : strcmp(key, "parts") == 0     ? read_part
                                           : NULL;
}

static bool is_study(const gb_run *run) {
    return strcmp(run->command, "bench") == 0 || strcmp(run->command, "compare") == 0;
}

/* With no `read_element`, the array is one that we don't know, and is passed over. */
static bool read_array(report_reader *reader, const char *key, element_reader *read_element,
                       gb_error *error) {
    if (!gb_json_expect(&reader->stream, '[', error))
        return false;
    if (is_study(reader->run))
        read_element = NULL;
    reader->has_cases |= read_element == read_case;
    for (bool more = false; gb_json_step(&reader->stream, ']', &more, error);) {
        if (!more)
            return true;
        const json_t *element = gb_json_take(&reader->stream, error);
        if (!element)
            return false;
        if (read_element && read_element != read_set && !json_is_object(element))
            gb_field_refuse(&reader->fields, key, "must hold objects");
        if (read_element && !reader->fields.failed)
            read_element(reader, element);
    }
    return false;
}

static bool read_member(report_reader *reader, gb_error *error) {
    gb_json_stream *stream = &reader->stream;
    const json_t *value = gb_json_take(stream, error);
    if (!value)
        return false;
    if (!json_is_string(value))
        return gb_fail_at(error, stream->value_place.line, stream->value_place.column,
                          "damaged report: a name in quotes expected");
    char key[32];
    snprintf(key, sizeof key, "%s", json_string_value(value));
    element_reader *read_element = reader_of_elements(key);
    int next;
    if (!gb_json_expect(stream, ':', error) || !gb_json_peek(stream, &next, error))
        return false;
    if (next == '[')
        return read_array(reader, key, read_element, error);
    value = gb_json_take(stream, error);
    if (!value)
        return false;
    if (read_element && !json_is_null(value))
        gb_field_refuse(&reader->fields, key, "must be an array");
    read_small_member(reader, key, value);
    return true;
}

static bool read_document(report_reader *reader, gb_error *error) {
    gb_json_stream *stream = &reader->stream;
    int next;
    if (!gb_json_peek(stream, &next, error))
        return false;
    if (next != '{')
        return gb_fail(error, GB_ERROR_CONTENT, "not a gridbatch JSON report: %s",
                       next == EOF   ? "the file is empty"
                       : next == '<' ? "it looks like XML or HTML"
                                     : "it does not start with '{'");
    if (!gb_json_expect(stream, '{', error))
        return false;
    bool more = false;
    do {
        if (!gb_json_step(stream, '}', &more, error) || (more && !read_member(reader, error)))
            return false;
    } while (more && reader->format <= GB_REPORT_FORMAT);
    if (reader->format > GB_REPORT_FORMAT)
        return gb_fail(error, GB_ERROR_CONTENT,
                       "the report is in format %" PRIu64 ", and gridbatch " GB_VERSION
                       " reads only up to format %d; a newer version is needed",
                       reader->format, GB_REPORT_FORMAT);
    if (!gb_json_peek(stream, &next, error))
        return false;
    return next == EOF || gb_fail_at(error, stream->place.line, stream->place.column,
                                     "damaged report: more text after its end");
}

static void *keep_array(report_reader *reader, const gb_buffer *array) {
    if (!array->size)
        return NULL;
    return gb_field_allocated(&reader->fields,
                              gb_arena_copy(&reader->run->arena, array->data, array->size));
}

static bool complete(report_reader *reader, gb_error *error) {
    gb_run *run = reader->run;
    if (!reader->format)
        return gb_fail(error, GB_ERROR_CONTENT,
                       "not a gridbatch report: it has no \"format\" number");
    run->solutions = keep_array(reader, &reader->solutions);
    run->parts = keep_array(reader, &reader->parts);
    run->sets = (gb_strings){keep_array(reader, &reader->sets), reader->sets.size / sizeof(char *)};
    if (reader->fields.failed) {
        *error = reader->fields.fault;
        return false;
    }
    run->solution_count = reader->solutions.size / sizeof *run->solutions;
    run->part_count = reader->parts.size / sizeof *run->parts;
    if (is_study(run))
        return gb_fail(error, GB_ERROR_CONTENT, "a report of '%s', which holds no run",
                       run->command);
    if (!reader->has_cases)
        return gb_fail(error, GB_ERROR_CONTENT, "damaged report: it has no \"cases\"");
    if (run->solution_count && reader->cases_without_solution)
        return gb_fail(error, GB_ERROR_CONTENT, "damaged report: a case has no \"solution\"");
    if (run->checks.expected && !run->solution_count)
        return gb_fail(error, GB_ERROR_CONTENT, "damaged report: \"expect\" without solutions");
    for (size_t i = 0; i < run->record_count; i++)
        if (run->records[i].part >= GB_MAX(run->part_count, 1))
            return gb_fail(error, GB_ERROR_CONTENT,
                           "damaged report: the \"part\" of case %s is not among the \"parts\"",
                           run->records[i].name);
    return true;
}

bool gb_read_report(gb_source *source, gb_run *run, gb_error *error) {
    *run = (gb_run){.version = "", .command = "", .machine = {"", "", "", 0, NULL}};
    report_reader reader = {.stream = {.source = source, .place = {1, 1}}, .run = run};
    reader.fields = (gb_fields){.stream = &reader.stream, .arena = &run->arena};
    /* Reserved, so that even a run without cases has an array of them. */
    bool done = (gb_buffer_reserve(&reader.records, 1) || gb_fail_memory(error)) &&
                read_document(&reader, error);
    run->records = (gb_record *)(void *)reader.records.data;
    run->record_count = reader.records.size / sizeof *run->records;
    done = done && complete(&reader, error);
    gb_buffer_free(&reader.solutions);
    gb_buffer_free(&reader.parts);
    gb_buffer_free(&reader.sets);
    gb_json_stream_free(&reader.stream);
    return done;
}
