/* The fields of a CSV file. */
#pragma once

#include "io/sink.h"

typedef struct gb_csv_writer {
    gb_sink *sink;
    gb_buffer field;
} gb_csv_writer;

/* After `prefix`, a field of `lead` and the user's text. */
void gb_csv_write_field(gb_csv_writer *csv, const char *prefix, const char *lead, const char *text);
/* These come after a comma. NULL is empty. */
void gb_csv_add_text(gb_csv_writer *csv, const char *text);
void gb_csv_add_number(gb_csv_writer *csv, uint64_t number);
/* False if memory ran out on the way. */
bool gb_csv_end(gb_csv_writer *csv, gb_error *error);
