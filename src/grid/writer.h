/* Cases and answers in their clean form. */
#pragma once

#include "grid/grid.h"
#include "io/sink.h"
#include "kernels/kernels.h"

void gb_write_case(gb_sink *sink, const gb_kernels *kernels, const gb_grid *grid);
void gb_write_answer(gb_sink *sink, const gb_kernels *kernels, const gb_format *format,
                     const gb_answer *answer);

/* gzip straight from an answer's bits. In noise, no match is worth its length, and a Huffman code
 * of single characters is both smaller and several times as fast as what a library finds. */

/* Writes the whole stream if the sink is for gzip and a sample shows that this is smaller. Else it
 * writes nothing, and returns false. */
bool gb_write_answer_as_gzip(gb_sink *sink, const gb_kernels *kernels, const gb_format *format,
                             const gb_answer *answer);
