#include "report/study/study.h"

#include "io/json_text.h"
#include "report/json_write.h"
#include "report/page/page.h"
#include "report/study/bench.h"
#include "report/study/history.h"
#include "result/outcome.h"

#include <ctype.h>
#include <stdio.h>

/* Returns the clause, as it stands in the headline. */
GB_PRINTF(2, 0) static const char *say(gb_study *study, const char *format, va_list arguments) {
    char *text = study->headline;
    size_t used = strlen(text);
    if (used)
        snprintf(text + used, sizeof study->headline - used, "; ");
    used = strlen(text);
    vsnprintf(text + used, sizeof study->headline - used, format, arguments);
    *text = (char)toupper(*text);
    return text + used;
}

void gb_study_say(gb_study *study, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(study, format, arguments);
    va_end(arguments);
}

void gb_study_fail(gb_study *study, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *clause = say(study, format, arguments);
    va_end(arguments);
    gb_run_add_reason(&study->run, GB_REASON_FINDING, "%c%s", toupper(*clause), clause + !!*clause);
}

static gb_headline headline_with(const gb_study *study, const char *named) {
    const char *lead = gb_run_find_reason(&study->run, GB_REASON_INTERRUPTED) ? "Interrupted. "
                       : gb_run_find_reason(&study->run, GB_REASON_TROUBLE)
                           ? "It could not be completed. "
                           : "";
    gb_headline headline;
    snprintf(headline.text, sizeof headline.text, "%s%s%s%.400s", lead, study->headline,
             named ? ": " : "", named ? named : "");
    return headline;
}

gb_headline gb_study_headline(const gb_study *study) {
    return headline_with(study, study->named);
}

gb_tone gb_study_tone(const gb_study *study) {
    return gb_run_reason_count(&study->run) ? GB_TONE_BAD
           : study->doubtful                ? GB_TONE_NOTABLE
                                            : GB_TONE_GOOD;
}

bool gb_study_tells(const gb_study *study, const gb_reason *reason) {
    return reason->kind == GB_REASON_INTERRUPTED || strcasestr(study->headline, reason->message);
}

static bool write_json(gb_sink *sink, const void *subject, gb_error *error) {
    (void)error;
    const gb_study *study = subject;
    gb_json_write_opening(sink, &study->run, gb_study_headline(study).text);
    if (study->bench)
        gb_bench_write_json(sink, study->bench);
    else
        gb_history_write_json(sink, study->history);
    gb_sink_puts(sink, "\n}\n");
    return true;
}

static bool write_csv(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_study *study = subject;
    gb_csv_writer csv = {.sink = sink};
    unsigned columns = study->bench ? gb_bench_write_csv(sink, study->bench)
                                    : gb_history_write_csv(&csv, study->history);
    for (const gb_reason *reason = study->run.outcome.reasons; reason; reason = reason->next) {
        for (unsigned i = 2; i < columns; i++)
            gb_sink_puts(sink, ",");
        gb_csv_add_text(&csv, reason->message);
        gb_sink_puts(sink, "\n");
    }
    return gb_csv_end(&csv, error);
}

static bool write_junit(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_study *study = subject;
    return gb_history_write_junit(sink, study->history, error);
}

/* A user's text cannot stand in Markdown's headline, so the document must have the name too. */
static bool write_markdown(gb_sink *sink, const void *subject, gb_error *error) {
    const gb_study *study = subject;
    return gb_write_markdown(sink, &study->run, headline_with(study, NULL).text, &study->document,
                             error);
}

static void write_table(gb_sink *sink, const gb_block *table) {
    for (size_t column = 0; column < table->columns; column++)
        gb_json_string(sink, column ? "," : ",\"headings\":[", table->headings[column]);
    gb_sink_printf(sink, "],\"newest_last\":%d,\"rows\":[", table->newest_last);
    for (size_t row = 0; row < gb_table_rows(table); row++) {
        for (size_t column = 0; column < table->columns; column++)
            gb_json_string(sink,
                           column ? ","
                           : row  ? ",\n["
                                  : "\n[",
                           gb_table_cell(table, row, column));
        gb_sink_puts(sink, "]");
    }
    gb_sink_puts(sink, "]");
}

static void write_chart(gb_sink *sink, const gb_block *chart) {
    const gb_point *points;
    gb_json_string(sink, ",\"unit\":", chart->unit);
    gb_sink_printf(sink, ",\"baseline\":%g,\"limit\":%g,\"points\":[", chart->baseline,
                   chart->limit);
    for (size_t i = 0, count = gb_chart_points(chart, &points); i < count; i++) {
        gb_json_string(sink, i ? ",\n{\"series\":" : "\n{\"series\":", points[i].series);
        gb_json_string(sink, ",\"label\":", points[i].label);
        gb_sink_printf(sink, ",\"x\":%g,\"y\":%g,\"step\":%g,\"failed\":%d}", points[i].x,
                       points[i].y, points[i].step, points[i].failed);
    }
    gb_sink_puts(sink, "]");
}

static bool write_html(gb_sink *sink, const void *subject, gb_error *error) {
    static const char *const kinds[] = {[GB_BLOCK_TEXT] = "text",
                                        [GB_BLOCK_QUOTE] = "quote",
                                        [GB_BLOCK_WARNING] = "warning",
                                        [GB_BLOCK_TABLE] = "table",
                                        [GB_BLOCK_CHART] = "chart"};
    static const char *const tones[] = {
        [GB_TONE_GOOD] = "good", [GB_TONE_NOTABLE] = "notable", [GB_TONE_BAD] = "bad"};
    const gb_study *study = subject;
    gb_sink_puts(sink, (const char *)gb_study_before);
    gb_json_write_opening(sink, &study->run, gb_study_headline(study).text);
    gb_json_string(sink, ",\n\"tone\": ", tones[gb_study_tone(study)]);
    for (const gb_toned_word *each = gb_toned_words; each->word; each++) {
        gb_json_string(sink, each == gb_toned_words ? ",\n\"tones\": {" : ",", each->word);
        gb_json_string(sink, ":", tones[each->tone]);
    }
    gb_sink_puts(sink, "},\n\"blocks\": [");
    for (const gb_block *block = study->document.first; block; block = block->next) {
        gb_json_string(sink, "\n{\"kind\":", kinds[block->kind]);
        gb_json_string(sink, ",\"text\":", block->text);
        if (block->kind == GB_BLOCK_TABLE)
            write_table(sink, block);
        if (block->kind == GB_BLOCK_CHART)
            write_chart(sink, block);
        gb_sink_puts(sink, block->next ? "}," : "}");
    }
    gb_sink_puts(sink, "]}");
    gb_sink_puts(sink, (const char *)gb_study_after);
    return !study->document.failed || gb_fail_memory(error);
}

gb_content gb_study_report(const gb_study *study, gb_report_format format) {
    const gb_content forms[] = {
        [GB_REPORT_JSON] = {.write = write_json, .subject = study},
        [GB_REPORT_CSV] = {.write = write_csv, .subject = study},
        [GB_REPORT_JUNIT] = {.write = study->history ? write_junit : NULL, .subject = study},
        [GB_REPORT_HTML] = {.write = write_html, .subject = study},
        [GB_REPORT_MARKDOWN] = {.write = write_markdown, .subject = study}};
    return forms[format];
}

void gb_study_free(gb_study *study) {
    gb_document_free(&study->document);
    gb_run_free(&study->run);
}
