/* What a Kattis package's folders and submissions.yaml promise of its submissions. */
#include "package/yaml_file.h"

#include "base/numbers.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

typedef struct known_folder {
    const char *name;
    unsigned permitted, in_legacy, required;
} known_folder;

static const known_folder folders[] = {
    {"accepted", GB_AC, GB_AC, 0},
    {"wrong_answer", GB_AC | GB_WA, GB_AC | GB_WA, GB_WA},
    {"time_limit_exceeded", GB_AC | GB_TLE, GB_AC | GB_WA | GB_TLE, GB_TLE},
    {"run_time_error", GB_AC | GB_RTE, GB_ANY_VERDICT, GB_RTE},
    {"rejected", GB_ANY_VERDICT, GB_ANY_VERDICT, GB_REJECTED},
    {"partially_accepted", GB_ANY_VERDICT, GB_ANY_VERDICT, GB_REJECTED},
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

static bool is_one_of(const char *word, const char *one, const char *two, const char *three) {
    return !strcasecmp(word, one) || !strcasecmp(word, two) || !strcasecmp(word, three);
}

static void add_promise(gb_package *package, gb_promise promise, bool may_bound_time) {
    promise.is_lower_bound |=
        may_bound_time &&
        (package->is_legacy ? promise.permitted == GB_AC : !(promise.permitted & GB_TLE));
    promise.is_upper_bound |= may_bound_time && !package->is_legacy && promise.required == GB_TLE;
    gb_package_list(package, &package->promises, &promise, sizeof promise);
}

/* Adds what `lower` or `upper` promises. False if the verdicts beside it are not to bound the
 * limit. */
static bool read_use_for_time_limit(gb_yaml *yaml, const yaml_node_t *node, gb_promise promise) {
    const char *use = gb_yaml_text(yaml, node);
    promise.is_lower_bound = !strcmp(use, "lower");
    promise.is_upper_bound = !strcmp(use, "upper");
    promise.permitted = promise.is_lower_bound ? GB_ANY_VERDICT & ~GB_TLE : GB_ANY_VERDICT;
    promise.required = promise.is_upper_bound ? GB_TLE : 0;
    if (promise.is_lower_bound || promise.is_upper_bound)
        add_promise(yaml->package, promise, false);
    else if (is_one_of(use, "false", "no", "off"))
        return false;
    else if (node && !is_one_of(use, "true", "yes", "on"))
        gb_yaml_fail(yaml, node, "use_for_time_limit is true, false, lower or upper");
    return true;
}

/* `promise` has what the map may override. */
static void read_entry(gb_yaml *yaml, const yaml_node_t *map, gb_submission *submission,
                       gb_promise promise) {
    gb_package *package = yaml->package;
    bool promises = promise.permitted != GB_ANY_VERDICT || promise.required, may_bound_time = true;
    const yaml_node_t *value;
    const char *key;
    for (size_t i = 0; (key = gb_yaml_entry(yaml, map, i, &value)); i++) {
        if (!value || !strcmp(key, "authors") || !strcmp(key, "model_solution"))
            continue;
        promises |= !strcmp(key, "permitted") || !strcmp(key, "required");
        if (!strcmp(key, "permitted"))
            promise.permitted = read_verdicts(yaml, value);
        else if (!strcmp(key, "required"))
            promise.required = read_verdicts(yaml, value);
        else if (!strcmp(key, "use_for_time_limit"))
            may_bound_time = read_use_for_time_limit(yaml, value, promise);
        else if (!strcmp(key, "entrypoint"))
            submission->entry = gb_package_text(package, "%s", gb_yaml_text(yaml, value));
        else if (!strcmp(key, "language") && gb_kattis_extension_of(gb_yaml_text(yaml, value)))
            submission->language = gb_package_text(package, "%s", gb_yaml_text(yaml, value));
        else if (promise.group || value->type != YAML_MAPPING_NODE)
            gb_package_remark(package, "'%s' in submissions.yaml is ignored", key);
        else
            read_entry(yaml, value, submission,
                       (gb_promise){.submission = submission->name,
                                    .group = gb_package_text(package, "%s", key),
                                    .cases = pattern_of(package, "data/", key),
                                    .permitted = GB_ANY_VERDICT});
    }
    if (promises)
        add_promise(package, promise, may_bound_time);
    else if (!may_bound_time)
        gb_package_remark(
            package,
            "'use_for_time_limit: false' counts only beside the verdicts that bound the limit");
}

static const known_folder *folder_of(gb_package *package, const char *submission) {
    for (const known_folder *folder = folders; folder < folders + GB_COUNT(folders); folder++)
        if (gb_has_prefix(submission, gb_package_text(package, "submissions/%s/", folder->name)))
            return folder;
    return NULL;
}

/* DOMjudge's tag lists verdicts for the whole set, of which the first failing case decides. In a
 * known folder it counts only if it adds to the folder's verdict, since a tag that lacks that was
 * mostly copied along with a correct source. */
static gb_promise first_promise(gb_package *package, const known_folder *folder, const char *name) {
    gb_promise promise = {.submission = name, .permitted = GB_ANY_VERDICT};
    unsigned tagged = gb_domjudge_expected(package, name);
    if (folder && !(tagged & folder->required && tagged & ~folder->required)) {
        promise.permitted = package->is_legacy ? folder->in_legacy : folder->permitted;
        promise.required = folder->required;
    } else if (tagged) {
        promise.permitted = (tagged & GB_REJECTED ? GB_ANY_VERDICT : GB_AC) | (tagged & GB_CE);
        promise.required = tagged & ~(unsigned)GB_AC;
        promise.may_pass = tagged & GB_AC;
    }
    return promise;
}

static void read_submission(gb_yaml *yaml, const char *name) {
    gb_package *package = yaml->package;
    gb_submission submission = {.name = name};
    const known_folder *folder = folder_of(package, name);
    const yaml_node_t *value,
        *of_folder = folder ? gb_yaml_get(yaml, yaml->root, folder->name) : NULL;
    size_t promises_size = package->promises.size;
    read_entry(yaml, of_folder, &submission, first_promise(package, folder, name));
    if (folder && !strcmp(folder->name, "partially_accepted"))
        add_promise(
            package,
            (gb_promise){.submission = name, .permitted = GB_ANY_VERDICT, .required = GB_AC},
            false);
    const char *key;
    for (size_t i = 0; (key = gb_yaml_entry(yaml, yaml->root, i, &value)); i++)
        if (!(folder && !strcmp(key, folder->name)) &&
            gb_package_matches(pattern_of(package, "submissions/", key), name))
            read_entry(yaml, value, &submission,
                       (gb_promise){.submission = name, .permitted = GB_ANY_VERDICT});
    if (submission.language || gb_kattis_is_program(package, name, false)) {
        gb_package_list(package, &package->submissions, &submission, sizeof submission);
        return;
    }
    package->promises.size = promises_size;
    gb_package_remark(package, "%s is no source, and is not run", name);
}

static void remark_on_leftovers(gb_yaml *yaml) {
    gb_package *package = yaml->package;
    const gb_entry *file;
    for (size_t at = 0; (file = gb_package_next_in(package, "submissions", &at));) {
        const char *name = gb_package_name(package, file);
        if (gb_layout_of(name).base <= strlen("submissions/") && !gb_layout_is_document(name))
            gb_package_remark(package, "%s is not run", name);
    }
    const yaml_node_t *value;
    const char *key;
    for (size_t at = 0; (key = gb_yaml_entry(yaml, yaml->root, at, &value)); at++) {
        const char *pattern = pattern_of(package, "submissions/", key);
        const gb_submission *submission;
        size_t i = 0;
        while ((submission = gb_submission_at(package, i)) &&
               !gb_package_matches(pattern, submission->name))
            i++;
        if (!submission)
            gb_package_remark(package, "'%s' in submissions.yaml matches no submission", key);
    }
}

bool gb_kattis_read_submissions(gb_package *package, gb_error *error) {
    gb_yaml yaml;
    gb_yaml_open(&yaml, package, "submissions/submissions.yaml", error);
    gb_buffer found = {0};
    gb_package_children(package, "submissions/", 2, &found);
    gb_strings names = gb_names_in(&found);
    for (size_t i = 0; i < names.count; i++)
        read_submission(&yaml, names.items[i]);
    gb_buffer_free(&found);
    remark_on_leftovers(&yaml);
    return gb_yaml_close(&yaml);
}
