/* What DOMjudge adds to the Kattis format: two files of settings, and a tag in submissions. */
#include "package/parts.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool take_time_limit(gb_package *package, const gb_entry *file, unsigned line,
                            const char *text, gb_error *error) {
    if (package->limits.time_ns)
        return true;
    char *end;
    double seconds = strtod(text, &end);
    if (!(seconds > 0 && seconds <= 1e6) || end[strspn(end, " \t\r\n")])
        return gb_fail(error, GB_ERROR_CONTENT, "%s:%u: the time limit must be a positive number",
                       file->label, line);
    package->limits.time_ns = (uint64_t)llround(seconds * 1e9);
    package->time_source = gb_package_name(package, file);
    return true;
}

typedef struct setting {
    const char *key, *value;
} setting;

/* Reads a line "key = value ; comment". A value in quotes may go on over further lines. */
static setting next_setting(gb_package *package, const char **rest) {
    const char *key = *rest + strspn(*rest, " \t"), *value = key + strcspn(key, " \t\r\n=:;#");
    int key_size = (int)(value - key);
    value += strspn(value, " \t=:");
    const char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    const char *end = closing ? closing : value + strcspn(value, "\r\n;#");
    value += closing != NULL;
    *rest = end + strcspn(end, "\n");
    *rest += **rest == '\n';
    return (setting){gb_package_text(package, "%.*s", key_size, key),
                     gb_package_text(package, "%.*s", (int)(end - value), value)};
}

static bool read_ini(gb_package *package, const gb_entry *file, const char *text, gb_error *error) {
    unsigned line = 1;
    for (const char *rest = text, *counted = text; *rest;) {
        for (; counted < rest; counted++)
            line += *counted == '\n';
        setting each = next_setting(package, &rest);
        if (!strcmp(each.key, "timelimit") &&
            !take_time_limit(package, file, line, each.value, error))
            return false;
        /* These name programs that only the DOMjudge server has. */
        if (*each.value && (!strcmp(each.key, "special_run") ||
                            (!strcmp(each.key, "special_compare") && !package->checker)))
            return gb_package_refuse(file->label, each.key, error);
    }
    return true;
}

bool gb_domjudge_read(gb_package *package, gb_error *error) {
    const gb_entry *time = gb_package_file(package, ".timelimit"),
                   *ini = gb_package_file(package, "domjudge-problem.ini");
    gb_buffer text = {0};
    bool fine = !time || (gb_package_load(time, GB_SOURCE_TEXT, &text, error) &&
                          (!text.size || !text.data[strspn(text.data, " \t\r\n")] ||
                           take_time_limit(package, time, 1, text.data, error)));
    fine = fine && (!ini || (gb_package_load(ini, GB_SOURCE_TEXT, &text, error) &&
                             (!text.size || read_ini(package, ini, text.data, error))));
    gb_buffer_free(&text);
    return fine;
}

/* Either of - and _ joins the words of a name. */
static unsigned verdict_named(const char *word, size_t size) {
    static const struct {
        const char *name;
        unsigned verdict;
    } names[] = {{"CORRECT", GB_AC},       {"ACCEPTED", GB_AC},
                 {"WRONG-ANSWER", GB_WA},  {"NO-OUTPUT", GB_WA},
                 {"OUTPUT-LIMIT", GB_OLE}, {"PRESENTATION-ERROR", GB_WA},
                 {"TIMELIMIT", GB_TLE},    {"TIME-LIMIT-EXCEEDED", GB_TLE},
                 {"RUN-ERROR", GB_RTE},    {"RUN-TIME-ERROR", GB_RTE},
                 {"MEMORY-LIMIT", GB_MLE}, {"COMPILER-ERROR", GB_CE}};
    char name[32] = "";
    for (size_t i = 0; i < GB_MIN(size, sizeof name - 1); i++)
        name[i] = (char)(word[i] == '_' ? '-' : word[i]);
    for (size_t i = 0; i < GB_COUNT(names); i++)
        if (strcasecmp(name, names[i].name) == 0)
            return names[i].verdict;
    return 0;
}

static unsigned verdicts_after(const char *text, const char *tag) {
    const char *at = strcasestr(text, tag);
    unsigned verdicts = 0;
    for (at = at ? at + strlen(tag) : ""; *at && *at != '\n' && *at != '\r';) {
        at += strspn(at, " \t,");
        size_t size = strcspn(at, " \t,\r\n");
        verdicts |= verdict_named(at, size);
        at += size;
    }
    return verdicts;
}

unsigned gb_domjudge_expected(const gb_package *package, const char *submission) {
    const gb_entry *file;
    gb_buffer text = {0};
    unsigned verdicts = 0;
    gb_error reported_when_copied;
    for (size_t at = 0; !verdicts && (file = gb_package_next_in(package, submission, &at));)
        if (gb_package_load(file, GB_SOURCE_STORED, &text, &reported_when_copied) && text.size)
            verdicts = verdicts_after(text.data, "@EXPECTED_RESULTS@:") |
                       verdicts_after(text.data, "@EXPECTED_SCORE@:");
    gb_buffer_free(&text);
    return verdicts;
}
