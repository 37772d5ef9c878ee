#include "report/report.h"

#include "base/numbers.h"
#include "base/text.h"
#include "report/study/study.h"

#include <string.h>

static const struct {
    const char *extension;
    gb_report_format *of_run, *of_study;
} formats[] = {
    {".json", gb_json_report, gb_study_json},
    {".csv", gb_csv_report, gb_study_csv},
    {".xml", gb_junit_report, NULL},
    {".html", gb_html_report, gb_study_html},
    {".md", gb_markdown_report, gb_study_markdown},
};

gb_report_format *gb_report_format_of(const char *path, bool for_study, gb_error *error) {
    const char *name =
        strcmp(path, "-") == 0 || gb_has_prefix(path, "/dev/std") || gb_has_prefix(path, "/dev/fd/")
            ? ".json"
            : path;
    for (size_t i = 0; i < GB_COUNT(formats); i++)
        if (gb_has_suffix(name, formats[i].extension) && (!for_study || formats[i].of_study))
            return for_study ? formats[i].of_study : formats[i].of_run;
    gb_error_set(error, GB_ERROR_USAGE, 0, 0,
                 "%s: a report's name must end in .json, .csv, %s.html or .md", path,
                 for_study ? "" : ".xml, ");
    return NULL;
}
