/* JUnit XML: a suite for the run, or one for each solution. Some readers show a failure's
 * `message` and others its text, so both hold the cause. */
#include "report/report.h"

#include "base/text.h"
#include "result/outcome.h"
#include "result/statistics.h"

#include <inttypes.h>
#include <string.h>

typedef struct xml_writer {
    gb_sink *sink;
    const gb_run *run;
    gb_buffer printable, picture;
} xml_writer;

/* XML cannot hold control characters even as references, so they are spelled out. */
static void write_text(xml_writer *xml, const char *text, size_t size) {
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    xml->printable.size = 0;
    if (!gb_append_printable(&xml->printable, text, size))
        return;
    for (const char *rest = xml->printable.data; *rest;) {
        size_t plain = strcspn(rest, special);
        gb_sink_write(xml->sink, rest, plain);
        rest += plain;
        if (*rest)
            gb_sink_puts(xml->sink, entities[strchr(special, *rest++) - special]);
    }
}

static void write_lines(xml_writer *xml, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        write_text(xml, text, length);
        gb_sink_puts(xml->sink, "\n");
        text += length + (text[length] != '\0');
    }
}

static void write_attribute(xml_writer *xml, const char *name, const char *value) {
    gb_sink_printf(xml->sink, " %s=\"", name);
    write_text(xml, value, strlen(value));
    gb_sink_puts(xml->sink, "\"");
}

static void write_time(xml_writer *xml, uint64_t ns) {
    gb_sink_printf(xml->sink, " time=\"%" PRIu64 ".%06" PRIu64 "\"", ns / 1000000000,
                   ns / 1000 % 1000000);
}

/* `compiler` is the solution's message, on its first case alone. */
static void write_failure(xml_writer *xml, const gb_record *record, const char *compiler) {
    const char *element = record->status == GB_STATUS_ERROR ? "error" : "failure";
    gb_sink_printf(xml->sink, "<%s type=\"%s\"", element, gb_status_name(record->status));
    write_attribute(xml, "message", gb_record_message(record));
    gb_sink_puts(xml->sink, ">");
    write_lines(xml, compiler ? compiler : gb_record_message(record));
    xml->picture.size = 0;
    if (record->diff && gb_append_diff(&xml->picture, record->diff, "", ""))
        write_lines(xml, xml->picture.data);
    gb_sink_printf(xml->sink, "</%s>", element);
}

/* Merged runs may hold a name several times. No name of a case has two slashes in a row. */
static void write_name(xml_writer *xml, const char *name, size_t copy) {
    gb_sink_puts(xml->sink, " name=\"");
    write_text(xml, name, strlen(name));
    if (copy > 1)
        gb_sink_printf(xml->sink, " // %zu", copy);
    gb_sink_puts(xml->sink, "\"");
}

static void write_case(xml_writer *xml, const gb_record *record, bool first, size_t copy) {
    const gb_run *run = xml->run;
    const gb_solution *solution = run->solution_count ? &run->solutions[record->solution] : NULL;
    /* A case's history hangs on its class, so that must not change when its input turns invalid. */
    gb_sink_puts(xml->sink, "    <testcase");
    write_name(xml, record->name, copy);
    write_attribute(xml, "classname", solution ? solution->path : run->command);
    write_time(xml, record->total_ns);
    gb_sink_puts(xml->sink, ">");
    if (gb_record_fails_run(run, record)) {
        write_failure(xml, record, solution && first ? solution->message : NULL);
    } else if (record->status == GB_STATUS_SKIPPED) {
        gb_sink_puts(xml->sink, "<skipped");
        if (record->message)
            write_attribute(xml, "message", record->message);
        gb_sink_puts(xml->sink, "/>");
    } else if (record->message) {
        gb_sink_puts(xml->sink, "<system-out>");
        if (gb_status_failed(record->status))
            gb_sink_printf(xml->sink, "%s: ", gb_status_name(record->status));
        write_lines(xml, record->message);
        gb_sink_puts(xml->sink, "</system-out>");
    }
    gb_sink_puts(xml->sink, "</testcase>\n");
}

/* A test that stands for the run, in a suite of its own. */
typedef struct run_test {
    const char *suite, *name;
    gb_status status;
    unsigned reasons; /* a bit for each kind that it lists */
} run_test;

static void write_counts(xml_writer *xml, const gb_record *first, const gb_record *end,
                         const run_test *tests, size_t test_count) {
    gb_tally tally = {0};
    for (size_t i = 0; i < test_count; i++)
        gb_tally_add(&tally, tests[i].status);
    uint64_t total_ns = 0;
    for (; first != end; first++) {
        bool counts = first->status == GB_STATUS_SKIPPED || gb_record_fails_run(xml->run, first);
        gb_tally_add(&tally, counts ? first->status : GB_STATUS_OK);
        total_ns += first->total_ns;
    }
    size_t errors = tally.by_status[GB_STATUS_ERROR];
    gb_sink_printf(xml->sink, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"",
                   tally.cases, tally.failed - errors, errors, tally.by_status[GB_STATUS_SKIPPED]);
    write_time(xml, total_ns);
}

static void write_suite(xml_writer *xml, const gb_record *first, const gb_record *end) {
    const gb_run *run = xml->run;
    gb_sink_puts(xml->sink, "  <testsuite");
    write_attribute(xml, "name",
                    run->solution_count ? run->solutions[first->solution].path : run->command);
    write_counts(xml, first, end, NULL, 0);
    write_attribute(xml, "timestamp", run->started);
    gb_sink_puts(xml->sink, ">\n");
    size_t copy = 0;
    for (const gb_record *record = first; record < end; record++) {
        copy = record > first && strcmp(record[-1].name, record->name) == 0 ? copy + 1 : 1;
        write_case(xml, record, record == first, copy);
    }
    /* A green suite alone would claim more, or other things, than was found. */
    if (run->checks.expected || gb_run_is_unverified(run)) {
        gb_sink_puts(xml->sink, "    <system-out>");
        write_lines(xml, run->outcome.headline);
        gb_sink_puts(xml->sink, "</system-out>\n");
    }
    gb_sink_puts(xml->sink, "  </testsuite>\n");
}

/* Without these, a server would pass a run whose cases are fine, and fail one that has none. */
static size_t find_run_tests(const gb_run *run, run_test tests[2]) {
    const unsigned of_shards =
        1U << GB_REASON_ODD_SHARD | 1U << GB_REASON_UNLIKE_CHECKS | 1U << GB_REASON_MISSING_SHARD;
    unsigned kinds = 0;
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next)
        kinds |= 1U << reason->kind;
    size_t count = 0;
    if (kinds & of_shards)
        tests[count++] = (run_test){"shards", "all merged", GB_STATUS_ERROR, of_shards};
    if (kinds & ~of_shards || run->outcome.lost_reason)
        tests[count++] = (run_test){"outcome", "the whole run", GB_STATUS_ERROR, ~of_shards};
    else if (!run->record_count && !count)
        tests[count++] = (run_test){"outcome", "no cases in this share", GB_STATUS_SKIPPED, 0};
    return count;
}

static void write_reasons(xml_writer *xml, const run_test *test) {
    const gb_run *run = xml->run;
    if (test->reasons >> GB_REASON_MISSING_SHARD & 1 &&
        gb_run_find_reason(run, GB_REASON_MISSING_SHARD)) {
        gb_sink_printf(xml->sink,
                       "<error type=\"missing\" message=\"shards missing: %zu of %" PRIu32 "\"",
                       gb_run_missing_shards(run), gb_run_shard_count(run));
    } else {
        gb_sink_puts(xml->sink, "<error type=\"error\"");
        write_attribute(xml, "message", run->outcome.headline);
    }
    gb_sink_puts(xml->sink, ">");
    for (const gb_reason *reason = run->outcome.reasons; reason; reason = reason->next)
        if (test->reasons >> reason->kind & 1)
            write_lines(xml, reason->message);
    gb_sink_puts(xml->sink, "</error>");
}

static void write_run_test(xml_writer *xml, const run_test *test) {
    gb_sink_printf(xml->sink, "  <testsuite name=\"%s\"", test->suite);
    write_counts(xml, NULL, NULL, test, 1);
    gb_sink_printf(xml->sink, ">\n    <testcase name=\"%s\" classname=\"%s\" time=\"0\">",
                   test->name, test->suite);
    if (test->status == GB_STATUS_SKIPPED)
        gb_sink_puts(xml->sink, "<skipped/>");
    else
        write_reasons(xml, test);
    gb_sink_puts(xml->sink, "</testcase>\n  </testsuite>\n");
}

bool gb_write_junit_report(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_run *run = subject;
    const gb_record *last = run->record_count ? run->records + run->record_count : run->records;
    xml_writer xml = {.sink = sink, .run = run};
    gb_sink_puts(sink,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gridbatch\"");
    run_test tests[2];
    size_t test_count = find_run_tests(run, tests);
    write_counts(&xml, run->records, last, tests, test_count);
    gb_sink_puts(sink, ">\n");
    for (const gb_record *first = run->records, *end = first; first < last; first = end) {
        while (end < last && end->solution == first->solution)
            end++;
        write_suite(&xml, first, end);
    }
    for (size_t i = 0; i < test_count; i++)
        write_run_test(&xml, &tests[i]);
    gb_sink_puts(sink, "</testsuites>\n");
    bool failed = xml.printable.failed || xml.picture.failed;
    gb_buffer_free(&xml.printable);
    gb_buffer_free(&xml.picture);
    return !failed || gb_fail_memory(error);
}
