#include "grid/writer.h"

#include "base/numbers.h"

#include <inttypes.h>

static void write_rows(gb_sink *sink, const gb_kernels *kernels, const gb_plane *low,
                       const gb_plane *high, const char cells[4]) {
    size_t row_size = (size_t)low->cols + 1;
    gb_sink_expect(sink, (uint64_t)low->rows * row_size);
    for (size_t row = 0; row < low->rows && gb_sink_reserve(sink, row_size);) {
        size_t rows = GB_MIN(low->rows - row, (size_t)(sink->end - sink->next) / row_size);
        kernels->unpack(gb_plane_row(low, row), high ? gb_plane_row(high, row) : NULL, rows,
                        low->cols, cells, sink->next);
        sink->next += rows * row_size;
        row += rows;
    }
}

void gb_write_case(gb_sink *sink, const gb_kernels *kernels, const gb_grid *grid) {
    const gb_format *format = grid->format;
    gb_sink_printf(sink, "%" PRIu32 " %" PRIu32, grid->cells.rows, grid->cells.cols);
    if (format->parameter_name)
        gb_sink_printf(sink, " %" PRIu64, grid->parameter);
    gb_sink_puts(sink, "\n");
    write_rows(sink, kernels, &grid->cells, NULL, (char[4]){format->cells[0], format->cells[1]});
}

void gb_write_answer(gb_sink *sink, const gb_kernels *kernels, const gb_format *format,
                     const gb_answer *answer) {
    if (gb_write_answer_as_gzip(sink, kernels, format, answer))
        return;
    if (format->answer_header)
        gb_sink_printf(sink, "%s\n", format->answer_header);
    write_rows(sink, kernels, &answer->low, answer->has_high ? &answer->high : NULL,
               format->answer_cells);
}
