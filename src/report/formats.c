#include "report/report.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

static const struct {
    const char *ending;
    bool (*write)(gb_sink *sink, const void *run, gb_error *error);
} formats[] = {
    [GB_REPORT_JSON] = {.ending = ".json"},
    [GB_REPORT_CSV] = {.ending = ".csv", .write = gb_write_csv_report},
    [GB_REPORT_JUNIT] = {.ending = ".xml", .write = gb_write_junit_report},
    [GB_REPORT_HTML] = {.ending = ".html", .write = gb_write_html_report},
    [GB_REPORT_MARKDOWN] = {.ending = ".md", .write = gb_write_markdown_report},
};

static bool has_lead(const char *name, gb_report_format format) {
    const char *word = formats[format].ending + 1;
    return gb_has_prefix(name, word) && name[strlen(word)] == ':';
}

const char *gb_report_path(const char *name) {
    for (gb_report_format format = 0; format < GB_COUNT(formats); format++)
        if (has_lead(name, format))
            return strchr(name, ':') + 1;
    return name;
}

bool gb_report_format_of(const char *name, gb_report_format *format, gb_error *error) {
    const char *path = gb_report_path(name);
    bool is_stream = strcmp(path, "-") == 0 || gb_has_prefix(path, "/dev/std") ||
                     gb_has_prefix(path, "/dev/fd/");
    if (!*path)
        return gb_fail(error, GB_ERROR_USAGE, "--report %s needs a path after the colon", name);
    for (*format = 0; *format < GB_COUNT(formats); ++*format)
        if (path != name ? has_lead(name, *format)
                         : gb_has_suffix(is_stream ? ".json" : path, formats[*format].ending))
            return true;
    return gb_fail(error, GB_ERROR_USAGE,
                   "%s: a report's name must end in .json, .csv, .xml, .html or .md, or start with "
                   "its format, as in md:PATH",
                   name);
}

gb_content gb_run_report(const gb_run *run, gb_report_format format) {
    return format == GB_REPORT_JSON ? gb_json_report(run)
                                    : (gb_content){formats[format].write, run};
}
