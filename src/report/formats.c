#include "report/report.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

static const struct {
    const char *extension;
    gb_content (*content)(const gb_run *run);
} formats[] = {
    {".json", gb_json_report},
    {".csv", gb_csv_report},
    {".xml", gb_junit_report},
    {".html", gb_html_report},
};

gb_report_format *gb_report_format_of(const char *path, gb_error *error) {
    const char *name =
        strcmp(path, "-") == 0 || gb_has_prefix(path, "/dev/std") || gb_has_prefix(path, "/dev/fd/")
            ? ".json"
            : path;
    for (size_t i = 0; i < GB_COUNT(formats); i++)
        if (gb_has_suffix(name, formats[i].extension))
            return formats[i].content;
    gb_error_set(error, GB_ERROR_USAGE, 0, 0,
                 "%s: a report's name must end in .json, .csv, .xml or .html", path);
    return NULL;
}
