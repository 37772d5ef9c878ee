/* What a Kattis package's folders and submissions.yaml promise of its submissions. */
#include "package/yaml_file.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>

static const struct {
    const char *folder;
    unsigned permitted, in_legacy, required;
} defaults[] = {
    {"accepted", GB_AC, GB_AC, 0},
    {"wrong_answer", GB_AC | GB_WA, GB_AC | GB_WA, GB_WA},
    {"time_limit_exceeded", GB_AC | GB_TLE, GB_AC | GB_WA | GB_TLE, GB_TLE},
    {"run_time_error", GB_AC | GB_RTE, GB_ANY_VERDICT, GB_RTE},
    {"rejected", GB_ANY_VERDICT, GB_ANY_VERDICT, GB_REJECTED},
    {"brute_force", GB_AC | GB_RTE | GB_TLE, GB_AC | GB_RTE | GB_TLE, GB_RTE | GB_TLE},
};

static unsigned read_verdicts(gb_yaml *yaml, const yaml_node_t *node) {
    static const char *const names[] = {"AC", "WA", "TLE", "RTE"};
    static const unsigned verdicts[] = {GB_AC, GB_WA, GB_TLE, GB_RTE};
    unsigned all = 0;
    for (const char *word = gb_yaml_words(yaml, "", node); *word; word += strlen(word) + 1) {
        size_t i = 0;
        while (i < GB_COUNT(names) && strcmp(word, names[i]) != 0)
            i++;
        if (i == GB_COUNT(names))
            gb_yaml_fail(yaml, node, "the verdicts are AC, WA, TLE and RTE");
        else
            all |= verdicts[i];
    }
    return all;
}

/* {a, b} as an extended glob has it. */
static const char *pattern_of(gb_package *package, const char *folder, const char *glob) {
    gb_buffer pattern = {0};
    gb_buffer_printf(&pattern, "%s", folder);
    for (int depth = 0; *glob; glob++) {
        depth += (*glob == '{') - (*glob == '}');
        if (depth && *glob == ' ')
            continue;
        gb_buffer_printf(&pattern, "%s",
                         *glob == '{'   ? "@("
                         : *glob == '}' ? ")"
                         : *glob == ',' ? "|"
                                        : (char[]){*glob, '\0'});
    }
    return gb_package_keep(package, &pattern);
}

static void read_promise(gb_yaml *yaml, const yaml_node_t *map, gb_promise promise) {
    gb_package *package = yaml->package;
    const yaml_node_t *value;
    const char *key, *use = gb_yaml_text(yaml, gb_yaml_get(yaml, map, "use_for_time_limit"));
    for (size_t i = 0; (key = gb_yaml_entry(yaml, map, i, &value)); i++) {
        if (!strcmp(key, "permitted"))
            promise.permitted = read_verdicts(yaml, value);
        else if (!strcmp(key, "required"))
            promise.required = read_verdicts(yaml, value);
        else if (!strcmp(key, "entrypoint"))
            promise.entry = gb_package_text(package, "%s", gb_yaml_text(yaml, value));
        else if (!strcmp(key, "language") || !strcmp(key, "message") || !strcmp(key, "score"))
            gb_package_remark(package,
                              gb_package_text(package, "'%s' in submissions.yaml is ignored", key));
        else if (!promise.cases && strcmp(key, "authors") != 0 &&
                 strcmp(key, "model_solution") != 0 && strcmp(key, "use_for_time_limit") != 0)
            read_promise(yaml, value,
                         (gb_promise){promise.submissions, pattern_of(package, "data/", key),
                                      .permitted = GB_ANY_VERDICT});
    }
    bool counts = strcmp(use, "false") != 0;
    promise.is_lower_bound =
        !strcmp(use, "lower") || (counts && (package->is_legacy ? promise.permitted == GB_AC
                                                                : !(promise.permitted & GB_TLE)));
    promise.is_upper_bound =
        !strcmp(use, "upper") || (counts && !package->is_legacy && promise.required == GB_TLE);
    gb_package_list(package, &package->promises, &promise, sizeof promise);
}

/* Setters park files that are no programs among them, under such endings. */
static void list_submissions(gb_package *package) {
    gb_buffer found = {0};
    gb_package_children(package, "submissions/", 2, &found);
    gb_strings names = gb_names_in(&found);
    for (const char *const *name = names.items; names.count--; name++)
        if (strstr(*name, "/-") || gb_has_suffix(*name, ".disabled") ||
            gb_has_suffix(*name, ".template") || gb_layout_is_document(*name))
            gb_package_remark(package, gb_package_text(package, "%s is not run", *name));
        else
            gb_package_list(package, &package->submissions, name, sizeof *name);
    gb_buffer_clear(&found);
    gb_package_children(package, "submissions/", 1, &found);
    names = gb_names_in(&found);
    for (size_t i = 0; i < names.count; i++)
        if (gb_package_file(package, names.items[i]) && !gb_layout_is_document(names.items[i]))
            gb_package_remark(package, gb_package_text(package, "%s is not run", names.items[i]));
    gb_buffer_free(&found);
}

bool gb_kattis_read_promises(gb_package *package, gb_error *error) {
    gb_yaml yaml;
    gb_yaml_open(&yaml, package, "submissions/submissions.yaml", error);
    for (size_t i = 0; i < GB_COUNT(defaults); i++)
        read_promise(
            &yaml, gb_yaml_get(&yaml, yaml.root, defaults[i].folder),
            (gb_promise){pattern_of(package, "submissions/", defaults[i].folder), NULL,
                         package->is_legacy ? defaults[i].in_legacy : defaults[i].permitted,
                         .required = defaults[i].required});
    const yaml_node_t *value;
    const char *key;
    for (size_t i = 0; (key = gb_yaml_entry(&yaml, yaml.root, i, &value)); i++) {
        size_t at = 0;
        while (at < GB_COUNT(defaults) && strcmp(key, defaults[at].folder) != 0)
            at++;
        if (at == GB_COUNT(defaults))
            read_promise(&yaml, value,
                         (gb_promise){pattern_of(package, "submissions/", key),
                                      .permitted = GB_ANY_VERDICT});
    }
    list_submissions(package);
    gb_strings all = gb_names_in(&package->submissions);
    const gb_promise *promise;
    for (size_t i = 0; i < all.count; i++) {
        bool bound = false;
        for (size_t at = 0; (promise = gb_promise_at(package, at)); at++)
            bound |= gb_package_matches(promise->submissions, all.items[i]);
        if (!bound)
            gb_package_remark(package,
                              gb_package_text(package, "%.*s promises nothing",
                                              (int)gb_layout_of(all.items[i]).base, all.items[i]));
    }
    for (size_t at = 0; (key = gb_yaml_entry(&yaml, yaml.root, at, &value)); at++) {
        bool used = false;
        for (size_t i = 0; i < all.count; i++)
            used |= gb_package_matches(pattern_of(package, "submissions/", key), all.items[i]);
        if (!used)
            gb_package_remark(
                package,
                gb_package_text(package, "'%s' in submissions.yaml matches no submission", key));
    }
    return gb_yaml_close(&yaml);
}
