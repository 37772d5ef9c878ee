/* JUnit XML: a suite for the run, or one for each solution. Some readers show a failure's
 * `message` and others its text, so both hold the cause. */
#include "report/report.h"

#include "base/text.h"
#include "report/diff_text.h"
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

static void write_case(xml_writer *xml, const gb_record *record, bool first) {
    const gb_run *run = xml->run;
    const gb_solution *solution = run->solution_count ? &run->solutions[record->solution] : NULL;
    /* A case's history hangs on its class, so that must not change when its input turns invalid. */
    gb_sink_puts(xml->sink, "    <testcase");
    write_attribute(xml, "name", record->name);
    write_attribute(xml, "classname", solution ? solution->path : run->command);
    write_time(xml, record->total_ns);
    gb_sink_puts(xml->sink, ">");
    if (gb_status_failed(record->status)) {
        write_failure(xml, record, solution && first ? solution->message : NULL);
    } else if (record->status == GB_STATUS_SKIPPED) {
        gb_sink_puts(xml->sink, "<skipped/>");
    } else if (record->message) {
        gb_sink_puts(xml->sink, "<system-out>");
        write_lines(xml, record->message);
        gb_sink_puts(xml->sink, "</system-out>");
    }
    gb_sink_puts(xml->sink, "</testcase>\n");
}

static void write_counts(xml_writer *xml, const gb_record *first, const gb_record *end,
                         bool lacks_shards) {
    gb_tally tally = {0};
    if (lacks_shards)
        gb_tally_add(&tally, GB_STATUS_ERROR);
    uint64_t total_ns = 0;
    for (; first != end; first++) {
        gb_tally_add(&tally, first->status);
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
    write_counts(xml, first, end, false);
    write_attribute(xml, "timestamp", run->started);
    gb_sink_puts(xml->sink, ">\n");
    for (const gb_record *record = first; record < end; record++)
        write_case(xml, record, record == first);
    gb_sink_puts(xml->sink, "  </testsuite>\n");
}

/* Of a merged run. Merging lets no shard in twice. */
static size_t missing_shards(const gb_run *run) {
    size_t count = run->part_count ? run->parts[0].shard.count : 0;
    return count > run->part_count ? count - run->part_count : 0;
}

/* Without it, a server would show the cases that are left as a run that passed. */
static void write_shard_error(xml_writer *xml) {
    gb_sink_puts(xml->sink, "  <testsuite name=\"shards\"");
    write_counts(xml, NULL, NULL, true);
    gb_sink_printf(xml->sink,
                   ">\n    <testcase name=\"all merged\" classname=\"shards\" time=\"0\">"
                   "<error type=\"missing\" message=\"shards missing: %zu of %" PRIu32 "\"/>"
                   "</testcase>\n  </testsuite>\n",
                   missing_shards(xml->run), xml->run->parts[0].shard.count);
}

static bool write_report(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_run *run = subject;
    const gb_record *last = run->record_count ? run->records + run->record_count : run->records;
    xml_writer xml = {.sink = sink, .run = run};
    gb_sink_puts(sink,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gridbatch\"");
    write_counts(&xml, run->records, last, missing_shards(run) > 0);
    gb_sink_puts(sink, ">\n");
    for (const gb_record *first = run->records, *end = first; first < last; first = end) {
        while (end < last && end->solution == first->solution)
            end++;
        write_suite(&xml, first, end);
    }
    if (missing_shards(run))
        write_shard_error(&xml);
    gb_sink_puts(sink, "</testsuites>\n");
    bool failed = xml.printable.failed || xml.picture.failed;
    gb_buffer_free(&xml.printable);
    gb_buffer_free(&xml.picture);
    return !failed || gb_fail_memory(error);
}

gb_content gb_junit_report(const gb_run *run) {
    return (gb_content){write_report, run};
}
