#include "report/csv.h"

#include "base/text.h"
#include "io/json_text.h"

#include <string.h>

/* A spreadsheet takes a cell that starts like a formula for one, unless an apostrophe comes first.
 * One that starts with an apostrophe gets another, so that no two texts end up alike. */
void gb_csv_write_field(gb_csv_writer *csv, const char *prefix, const char *lead,
                        const char *text) {
    csv->field.size = 0;
    gb_buffer_append(&csv->field, lead, strlen(lead));
    if (!gb_append_printable(&csv->field, text, strlen(text)))
        return;
    const char *rest = csv->field.data;
    bool guarded = *rest && strchr("=+-@' ", *rest);
    const char *quote = strpbrk(rest, "\",; ") ? "\"" : "";
    gb_sink_puts(csv->sink, prefix);
    gb_sink_puts(csv->sink, quote);
    gb_sink_puts(csv->sink, guarded ? "'" : "");
    for (const char *inner; (inner = strchr(rest, '"')); rest = inner + 1) {
        gb_sink_write(csv->sink, rest, (size_t)(inner - rest));
        gb_sink_puts(csv->sink, "\"\"");
    }
    gb_sink_puts(csv->sink, rest);
    gb_sink_puts(csv->sink, quote);
}

void gb_csv_add_text(gb_csv_writer *csv, const char *text) {
    gb_csv_write_field(csv, ",", "", text ? text : "");
}

void gb_csv_add_number(gb_csv_writer *csv, uint64_t number) {
    gb_json_number(csv->sink, ",", number);
}

bool gb_csv_end(gb_csv_writer *csv, gb_error *error) {
    bool whole = !csv->field.failed;
    gb_buffer_free(&csv->field);
    return whole || gb_fail_memory(error);
}
