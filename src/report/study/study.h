/* What `bench` and `compare` find: something about several runs. */
#pragma once

#include "report/document.h"
#include "report/report.h"

typedef struct gb_study {
    gb_run run;         /* has the outcome, and no records */
    char headline[256]; /* our own words */
    gb_document document;
    /* One of these has the figures for JSON and CSV. */
    const struct gb_bench *bench;
    const struct gb_history *history;
} gb_study;

gb_content gb_study_report(const gb_study *study, gb_report_format format);
const char *gb_study_headline(const gb_study *study);
void gb_study_free(gb_study *study);
