/* Cases and answers in their clean form. */
#pragma once

#include "grid/grid.h"
#include "io/sink.h"
#include "kernels/kernels.h"

void gb_write_case(gb_sink *sink, const gb_kernels *kernels, const gb_grid *grid);
void gb_write_answer(gb_sink *sink, const gb_kernels *kernels, const gb_format *format,
                     const gb_answer *answer);
