#include "terminal/diff_view.h"

#include "report/report.h"
#include "terminal/style.h"

void cli_print_diff(FILE *stream, const gb_diff *diff, bool color) {
    gb_buffer text = {0};
    bool drawn = gb_append_diff(&text, diff, color ? CLI_MARKED : "", color ? CLI_PLAIN : "");
    fputs(drawn ? text.data : "  (out of memory for the picture)\n", stream);
    gb_buffer_free(&text);
}
