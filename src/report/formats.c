#include "report/report.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

static const struct {
    const char *extension;
    gb_content (*of_run)(const gb_run *run);
} formats[] = {
    [GB_REPORT_JSON] = {.extension = ".json", .of_run = gb_json_report},
    [GB_REPORT_CSV] = {.extension = ".csv", .of_run = gb_csv_report},
    [GB_REPORT_JUNIT] = {.extension = ".xml", .of_run = gb_junit_report},
    [GB_REPORT_HTML] = {.extension = ".html", .of_run = gb_html_report},
    [GB_REPORT_MARKDOWN] = {.extension = ".md", .of_run = gb_markdown_report},
};

bool gb_report_format_of(const char *path, gb_report_format *format, gb_error *error) {
    const char *name =
        strcmp(path, "-") == 0 || gb_has_prefix(path, "/dev/std") || gb_has_prefix(path, "/dev/fd/")
            ? ".json"
            : path;
    for (*format = 0; *format < GB_COUNT(formats); ++*format)
        if (gb_has_suffix(name, formats[*format].extension))
            return true;
    return gb_fail(error, GB_ERROR_USAGE,
                   "%s: a report's name must end in .json, .csv, .xml, .html or .md", path);
}

gb_content gb_run_report(const gb_run *run, gb_report_format format) {
    return formats[format].of_run(run);
}
