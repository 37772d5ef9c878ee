#include "terminal/progress.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "terminal/print.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    REDRAW_NS = 100 * 1000 * 1000, /* also the wait before the first, so short runs show none */
    WIDEST_BAR = 30,
    NARROWEST_BAR = 8
};

void cli_progress_begin(cli_progress *bar, bool quiet) {
    const char *term = getenv("TERM");
    bool capable = isatty(STDERR_FILENO) && !(term && strcmp(term, "dumb") == 0);
    uint64_t now = gb_now_ns();
    *bar = (cli_progress){.enabled = capable && !quiet, .began_ns = now, .drawn_ns = now};
}

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

static void describe(char *text, size_t size, const gb_progress *progress, double seconds) {
    char failed[40] = "", left[40] = "";
    if (progress->failed)
        snprintf(failed, sizeof failed, ", %zu failed", progress->failed);
    if (progress->fraction > 0) {
        double rest = seconds * (1 - progress->fraction) / progress->fraction;
        unsigned whole = (unsigned)GB_MIN(GB_MAX(rest, 0) + 0.999, 1e8);
        snprintf(left, sizeof left, ", %u:%02u left", whole / 60, whole % 60);
    }
    snprintf(text, size, "%zu/%zu%s, %s cases/s%s", progress->done, progress->total, failed,
             gb_amount((double)progress->done / seconds).text, left);
}

/* The line stays short of the last column, since one that wraps could not be wiped. */
static void draw(const gb_progress *progress, double seconds) {
    char text[192], cells[WIDEST_BAR];
    describe(text, sizeof text, progress, seconds);
    int room = terminal_width() - 1;
    int width = GB_MIN(room - (int)strlen(text) - 3, WIDEST_BAR);
    for (int i = 0; i < width; i++)
        cells[i] = i + 0.5 < progress->fraction * width ? '#' : '-';
    if (width >= NARROWEST_BAR)
        fprintf(stderr, "\r[%.*s] %s\033[K", width, cells, text);
    else
        fprintf(stderr, "\r%.*s\033[K", room, text);
    fflush(stderr);
}

void cli_progress_update(void *bar, const gb_progress *progress) {
    cli_progress *state = bar;
    if (!state->enabled)
        return;
    uint64_t now = gb_now_ns();
    if (now - state->drawn_ns < REDRAW_NS)
        return;
    state->drawn_ns = now;
    state->visible = true;
    draw(progress, (double)(now - state->began_ns) / 1e9);
}

void cli_progress_end(cli_progress *bar) {
    if (!bar->visible)
        return;
    fputs("\r\033[K", stderr);
    fflush(stderr);
    bar->visible = false;
}
