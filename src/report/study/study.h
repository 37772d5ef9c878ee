/* What `bench` and `compare` find: something about several runs. */
#pragma once

#include "report/document.h"
#include "report/report.h"

typedef struct gb_study {
    gb_run run;         /* has the outcome, and no records */
    char headline[512]; /* our own words */
    const char *named;  /* a printable name of the user's that ends the headline, or NULL */
    bool doubtful;      /* even if it passes, it is no good news */
    gb_document document;
    /* One of these has the figures for JSON and CSV. */
    const struct gb_bench *bench;
    const struct gb_history *history;
} gb_study;

gb_content gb_study_report(const gb_study *study, gb_report_format format);

/* Adds a clause to the headline. */
void gb_study_say(gb_study *study, const char *format, ...) GB_PRINTF(2, 3);
/* The same, and makes it a reason to fail. */
void gb_study_fail(gb_study *study, const char *format, ...) GB_PRINTF(2, 3);

typedef struct gb_headline {
    char text[1024];
} gb_headline;

gb_headline gb_study_headline(const gb_study *study);
gb_tone gb_study_tone(const gb_study *study);
/* Whether the headline says it already. */
bool gb_study_tells(const gb_study *study, const gb_reason *reason);
void gb_study_free(gb_study *study);
