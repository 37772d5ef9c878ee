#include "report/document.h"

#include "base/numbers.h"
#include "base/text.h"
#include "report/figures.h"
#include "result/statistics.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

const gb_toned_word gb_toned_words[] = {
    {"newly failing", GB_TONE_BAD},   {"gone", GB_TONE_BAD},        {"too slow", GB_TONE_BAD},
    {"too much", GB_TONE_BAD},        {"slower", GB_TONE_NOTABLE},  {"more", GB_TONE_NOTABLE},
    {"maybe noise", GB_TONE_NOTABLE}, {"changed", GB_TONE_NOTABLE}, {"flaky", GB_TONE_NOTABLE},
    {"vanished", GB_TONE_NOTABLE},    {"fixed", GB_TONE_GOOD},      {"faster", GB_TONE_GOOD},
    {"less", GB_TONE_GOOD},           {"use this", GB_TONE_GOOD},   {NULL, GB_TONE_PLAIN}};

const char *gb_document_keep(gb_document *document, const char *text) {
    gb_buffer printable = {0};
    printable.failed = !text || !gb_append_printable(&printable, text, strlen(text));
    const char *kept = gb_arena_take(&document->arena, &printable);
    document->failed |= !kept;
    return kept ? kept : "";
}

GB_PRINTF(2, 0)
static const char *keep_formatted(gb_document *document, const char *format, va_list arguments) {
    gb_buffer text = {0};
    const char *kept = gb_document_keep(
        document, gb_buffer_vprintf(&text, format, arguments) ? text.size ? text.data : "" : NULL);
    gb_buffer_free(&text);
    return kept;
}

static void add_block(gb_document *document, gb_block block) {
    gb_block *added = gb_arena_allocate(&document->arena, sizeof *added);
    if ((document->failed |= !added))
        return;
    *added = block;
    *(document->last ? &document->last->next : &document->first) = added;
    document->last = added;
}

static void add_item(gb_document *document, const void *item, size_t size) {
    document->failed = document->failed || !gb_buffer_append(&document->last->items, item, size);
}

void gb_document_say(gb_document *document, gb_block_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_block(document,
              (gb_block){.kind = kind, .text = keep_formatted(document, format, arguments)});
    va_end(arguments);
}

void gb_document_table(gb_document *document, const char *title, const char *const *headings,
                       bool newest_last) {
    size_t columns = 0;
    while (headings[columns])
        columns++;
    add_block(document, (gb_block){.kind = GB_BLOCK_TABLE,
                                   .text = title,
                                   .headings = headings,
                                   .columns = columns,
                                   .newest_last = newest_last});
}

void gb_document_cell(gb_document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep_formatted(document, format, arguments);
    va_end(arguments);
    add_item(document, &text, sizeof text);
}

void gb_document_chart(gb_document *document, const char *title, const char *unit, double baseline,
                       double limit) {
    add_block(document, (gb_block){.kind = GB_BLOCK_CHART,
                                   .text = title,
                                   .unit = unit,
                                   .baseline = baseline,
                                   .limit = limit});
}

void gb_document_point(gb_document *document, gb_point point) {
    point.label = gb_document_keep(document, point.label);
    add_item(document, &point, sizeof point);
}

void gb_describe_problems(gb_document *document, const gb_run *run) {
    static const char *const headings[] = {"=Problem", ">Cases", ">Ok", ">Failed", ">Time", NULL};
    gb_buffer tallies = {0};
    document->failed |= !gb_run_tally_problems(run, &tallies);
    const gb_problem_tally *problems = (const gb_problem_tally *)(void *)tallies.data;
    gb_document_table(document, "Problems", headings, false);
    for (int failed = true; failed >= false; failed--) {
        for (size_t i = 0; i < tallies.size / sizeof *problems; i++) {
            const gb_tally *tally = &problems[i].tally;
            if ((tally->failed != 0) != failed)
                continue;
            gb_document_cell(document, "%s", *problems[i].name ? problems[i].name : "(none)");
            gb_document_cell(document, "%zu", tally->cases);
            gb_document_cell(document, "%zu", tally->by_status[GB_STATUS_OK]);
            gb_document_cell(document, "%zu", tally->failed);
            gb_document_cell(document, "%s", gb_duration(problems[i].total_ns).text);
        }
    }
    gb_buffer_free(&tallies);
}

void gb_describe_run(gb_document *document, const gb_run *run) {
    gb_buffer text = {0};
    gb_buffer_printf(&text, "%s%s%s", run->label ? run->label : "", run->label ? ", " : "",
                     run->started);
    for (size_t i = 0; i < run->sets.count && i < 3; i++)
        gb_buffer_printf(&text, ", %s", run->sets.items[i]);
    if (run->sets.count > 3)
        gb_buffer_printf(&text, " and %zu more", run->sets.count - 3);
    if (run->machine.host)
        gb_buffer_printf(&text, ", on %s", run->machine.host);
    if (!(document->failed |= text.failed))
        gb_document_say(document, GB_BLOCK_QUOTE, "%s (%s)", text.data, run->machine.cpu);
    gb_buffer_free(&text);
}

void gb_document_free(gb_document *document) {
    for (gb_block *block = document->first; block; block = block->next)
        gb_buffer_free(&block->items);
    gb_arena_free(&document->arena);
    *document = (gb_document){0};
}

void gb_append_sparkline(gb_buffer *text, const gb_block *chart) {
    enum {
        WIDEST = 60
    };
    const gb_point *points;
    size_t count = gb_chart_points(chart, &points), width = GB_MIN(count, WIDEST);
    double top = 1;
    for (size_t i = 0; i < count; i++)
        top = fmax(top, points[i].y);
    for (size_t column = 0; column < width && strcmp(chart->unit, "ratio") != 0; column++) {
        double most = 0;
        for (size_t i = column * count / width; i < (column + 1) * count / width; i++)
            most = fmax(most, points[i].y);
        gb_buffer_printf(text, "\xe2\x96%c", 0x81 + (int)lround(7 * most / top));
    }
}
