#pragma once

#include "report/json_fields.h"
#include "result/record.h"

/* Fills all of the record but its solution. It owns what it holds even after a fault. */
void gb_json_read_case(gb_fields *fields, const json_t *object, gb_record *record);
