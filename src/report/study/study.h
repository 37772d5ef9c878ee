/* What `bench` and `compare` find: something about several runs. */
#pragma once

#include "io/sink.h"
#include "report/document.h"
#include "result/run.h"

/* Report formats take its run, which has the outcome and no records. */
typedef struct gb_study {
    gb_run run;
    char headline[256]; /* our own words */
    gb_document document;
    gb_content json; /* the members after the opening, each after a comma */
    gb_content csv;  /* the last column is "message" */
    unsigned csv_columns;
} gb_study;

gb_content gb_study_json(const gb_run *run);
gb_content gb_study_csv(const gb_run *run);
gb_content gb_study_html(const gb_run *run);
gb_content gb_study_markdown(const gb_run *run);

const char *gb_study_headline(const gb_study *study);
/* Says where and when a run was made. */
void gb_describe_run(gb_document *document, const gb_run *run);
void gb_study_free(gb_study *study);
