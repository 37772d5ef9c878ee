/* The pieces of the JSON report that the HTML page embeds too. */
#pragma once

#include "io/sink.h"
#include "result/statistics.h"

enum {
    GB_REPORT_FORMAT = 1
};

/* Opens the top object, and writes what every kind of report starts with. */
void gb_json_write_opening(gb_sink *sink, const gb_run *run, const char *headline);
void gb_json_write_machine(gb_sink *sink, const char *prefix, const gb_machine *machine);
/* Opens the top object, and writes every member but "cases". */
bool gb_json_write_head(gb_sink *sink, const gb_run *run, const gb_statistics *statistics,
                        gb_error *error);
void gb_json_write_diff(gb_sink *sink, const char *prefix, const gb_diff *diff);
