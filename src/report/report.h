/* A run in each of its file formats. */
#pragma once

#include "io/sink.h"
#include "io/source.h"
#include "result/run.h"

/* The JSON report, as a stream of one case to a line. */
gb_content gb_json_report(const gb_run *run);
/* The other formats, as the `write` of a content whose subject is the run. */
bool gb_write_csv_report(gb_sink *sink, const void *subject, gb_error *error);
bool gb_write_junit_report(gb_sink *sink, const void *subject, gb_error *error);
bool gb_write_html_report(gb_sink *sink, const void *subject, gb_error *error);
bool gb_write_markdown_report(gb_sink *sink, const void *subject, gb_error *error);

typedef enum gb_report_format {
    GB_REPORT_JSON,
    GB_REPORT_CSV,
    GB_REPORT_JUNIT,
    GB_REPORT_HTML,
    GB_REPORT_MARKDOWN
} gb_report_format;

/* A report's name is FORMAT:PATH, or a path whose ending tells the format; "-" is JSON. */
bool gb_report_format_of(const char *name, gb_report_format *format, gb_error *error);
const char *gb_report_path(const char *name);
gb_content gb_run_report(const gb_run *run, gb_report_format format);

/* Reads a JSON report from a source that is open as text. Errors do not name the file. The caller
 * frees the run, even after a failure. */
bool gb_read_report(gb_source *source, gb_run *run, gb_error *error);

/* Appends lines of ASCII: input, expected and actual side by side, with row and column numbers.
 * `mark` and `unmark` go around each wrong cell. */
bool gb_append_diff(gb_buffer *text, const gb_diff *diff, const char *mark, const char *unmark);
