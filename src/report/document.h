/* Findings for people, as tables and charts, apart from how the terminal, Markdown and HTML show
 * them. */
#pragma once

#include "io/sink.h"
#include "result/run.h"

typedef enum gb_block_kind {
    GB_BLOCK_TEXT,    /* our own words */
    GB_BLOCK_QUOTE,   /* words that hold users' text */
    GB_BLOCK_WARNING, /* likewise */
    GB_BLOCK_TABLE,
    GB_BLOCK_CHART
} gb_block_kind;

enum {
    GB_BRIEF_ROWS = 12 /* of a table, where there is little room */
};

typedef enum gb_tone {
    GB_TONE_PLAIN,
    GB_TONE_GOOD,
    GB_TONE_NOTABLE,
    GB_TONE_BAD
} gb_tone;

typedef struct gb_toned_word {
    const char *word;
    gb_tone tone;
} gb_toned_word;

/* Our own words that are coloured where they fill a cell. The last is NULL, and plain. */
extern const gb_toned_word gb_toned_words[];

typedef struct gb_point {
    const char *series, *label;
    double x, y;
    double step; /* the ratio by which the level changes here, or 0 */
    bool failed;
} gb_point;

typedef struct gb_block {
    gb_block_kind kind;
    const char *text; /* or the title */
    /* A table's. A heading starts with '>' for figures, '=' for users' text, or ' '. */
    const char *const *headings;
    size_t columns;
    bool newest_last;       /* so that a brief table keeps its last rows */
    const char *unit;       /* a chart's: "ns", "bytes" or "ratio" */
    double baseline, limit; /* levels to draw across a chart, or 0 */
    gb_buffer items;        /* a table's printable texts, row by row; or a chart's gb_point */
    struct gb_block *next;
} gb_block;

/* All zero is empty. Running out of memory only sets `failed`. */
typedef struct gb_document {
    gb_block *first, *last;
    gb_arena arena;
    bool failed;
} gb_document;

/* A printable copy, which lasts as long as the document. */
const char *gb_document_keep(gb_document *document, const char *text);
void gb_document_say(gb_document *document, gb_block_kind kind, const char *format, ...)
    GB_PRINTF(3, 4);
/* `headings` ends in NULL, and must last. A table without rows is not shown. */
void gb_document_table(gb_document *document, const char *title, const char *const *headings,
                       bool newest_last);
void gb_document_cell(gb_document *document, const char *format, ...) GB_PRINTF(2, 3);
void gb_document_chart(gb_document *document, const char *title, const char *unit, double baseline,
                       double limit);
/* Copies the label. The series must last. */
void gb_document_point(gb_document *document, gb_point point);
/* Says where and when a run was made. */
void gb_describe_run(gb_document *document, const gb_run *run);
/* A table of them, if the run has several. Those that failed come first. */
void gb_describe_problems(gb_document *document, const gb_run *run);
void gb_document_free(gb_document *document);

/* The run's outcome under a headline of our own words, and then the document. */
bool gb_write_markdown(gb_sink *sink, const gb_run *run, const char *headline,
                       const gb_document *document, gb_error *error);

static inline size_t gb_table_rows(const gb_block *table) {
    return table->columns ? table->items.size / sizeof(const char *) / table->columns : 0;
}

static inline const char *gb_table_cell(const gb_block *table, size_t row, size_t column) {
    return ((const char *const *)(const void *)table->items.data)[row * table->columns + column];
}

static inline size_t gb_chart_points(const gb_block *chart, const gb_point **points) {
    *points = (const gb_point *)(const void *)chart->items.data;
    return chart->items.size / sizeof **points;
}

/* A chart over time, in one line of block characters. Empty for other charts. */
void gb_append_sparkline(gb_buffer *text, const gb_block *chart);
