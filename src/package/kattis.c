/* The settings of a Kattis package: the legacy format, and 2025-09 with its draft. */
#include "package/yaml_file.h"

#include "base/numbers.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* What the format calls typical. */
    DEFAULT_MEMORY_MB = 2048,
    DEFAULT_OUTPUT_MB = 8,
    DEFAULT_VALIDATION_SECONDS = 60
};

/* True if it asks for a custom validator. */
static bool check_kind(gb_yaml *yaml, const char *key) {
    bool is_custom = false;
    for (const char *word = gb_yaml_words(yaml, "", gb_yaml_get(yaml, yaml->root, key)); *word;
         word += strlen(word) + 1) {
        if (!strcmp(word, "scoring"))
            gb_package_remark(yaml->package, "scores are not added up");
        else if (!strcmp(word, "custom"))
            is_custom = true;
        else if (strcmp(word, "pass-fail") != 0 && strcmp(word, "default") != 0)
            gb_yaml_refuse(yaml,
                           gb_package_text(yaml->package, "a problem whose %s is '%s'", key, word));
    }
    return is_custom;
}

/* Every key but those that are applied, or change no verdict, gets a remark: it may be misspelt. */
static void remark_on_other_keys(gb_yaml *yaml, const char *file, const yaml_node_t *map,
                                 const char *keys) {
    const yaml_node_t *value;
    const char *key;
    for (size_t i = 0; (key = gb_yaml_entry(yaml, map, i, &value)); i++)
        if (value && !gb_is_among(key, keys))
            gb_package_remark(yaml->package, "'%s' in %s is ignored", key, file);
}

/* The programs in output_validators/. Loose files beside a source go with it, and with a `build` or
 * `run` script there, all is one program. */
static void list_validators(gb_package *package, gb_buffer *validators) {
    gb_buffer found = {0};
    const char *whole = "output_validators";
    if (gb_package_file(package, "output_validators/build") ||
        gb_package_file(package, "output_validators/run"))
        gb_package_list(package, validators, &whole, sizeof(const char *));
    else
        gb_package_children(package, "output_validators/", 1, &found);
    gb_strings names = gb_names_in(&found);
    for (size_t i = 0; i < names.count; i++)
        gb_package_list(package,
                        gb_kattis_is_program(package, names.items[i], true) ? validators
                                                                            : &package->resources,
                        &names.items[i], sizeof(const char *));
    gb_buffer_free(&found);
}

/* The default validator must not silently stand in for it. */
static bool has_unknown_validator(const gb_package *package) {
    const gb_entry *file;
    for (size_t i = 0; (file = gb_package_file_at(package, i)); i++)
        if (gb_package_matches("output_validator?(s)", gb_package_name(package, file)) &&
            !gb_layout_is_document(file->label) && !gb_has_suffix(file->label, ".h"))
            return true;
    return false;
}

static void find_validator(gb_yaml *yaml, bool is_asked_for) {
    gb_package *package = yaml->package;
    gb_buffer found = {0};
    const char *single = "output_validator";
    if (gb_kattis_is_program(package, single, true))
        gb_package_list(package, &found, &single, sizeof(const char *));
    else
        list_validators(package, &found);
    gb_strings names = gb_names_in(&found);
    if (package->is_legacy && !is_asked_for)
        for (size_t i = 0; i < names.count; i++)
            gb_package_remark(package,
                              "%s is not used, since problem.yaml lacks 'validation: custom'",
                              names.items[i]);
    else if (names.count == 1)
        package->checker = names.items[0];
    else if (names.count)
        gb_yaml_refuse(yaml, "a problem with several output validators");
    else if (is_asked_for || has_unknown_validator(package))
        gb_yaml_refuse(yaml, "custom validation without an output validator in a known language");
    gb_buffer_free(&found);
}

static uint64_t bytes_of(gb_yaml *yaml, const yaml_node_t *map, const char *key, double otherwise) {
    return (uint64_t)(gb_yaml_positive(yaml, map, key, otherwise) * (1 << 20));
}

static void read_limits(gb_yaml *yaml) {
    gb_package *package = yaml->package;
    const yaml_node_t *limits = gb_yaml_get(yaml, yaml->root, "limits");
    remark_on_other_keys(
        yaml, "problem.yaml", limits,
        "time_limit time_resolution time_multiplier time_multipliers time_safety_margin memory "
        "output code compilation_time compilation_memory validation_time validation_memory "
        "validation_output validation_passes");
    package->limits = (gb_limits){
        .time_ns = (uint64_t)llround(1e9 * gb_yaml_positive(yaml, limits, "time_limit", 0)),
        .memory_bytes = bytes_of(yaml, limits, "memory", DEFAULT_MEMORY_MB),
        .counts_all_output = !package->is_legacy,
        .output_bytes = bytes_of(yaml, limits, "output", DEFAULT_OUTPUT_MB)};
    /* A validator may always have more room than the package asks for. */
    package->checker_limits = (gb_limits){
        .time_ns = (uint64_t)llround(
            1e9 * gb_yaml_positive(yaml, limits, "validation_time", DEFAULT_VALIDATION_SECONDS)),
        .memory_bytes =
            GB_MAX(gb_checker_limits.memory_bytes, bytes_of(yaml, limits, "validation_memory", 0)),
        .output_bytes =
            GB_MAX(gb_checker_limits.output_bytes, bytes_of(yaml, limits, "validation_output", 0))};
    package->code_bytes = (uint64_t)(1024 * gb_yaml_positive(yaml, limits, "code", 0));
    package->time_source = "problem.yaml";
    package->time_step = gb_yaml_positive(yaml, limits, "time_resolution", 1);
    const yaml_node_t *multipliers = gb_yaml_get(yaml, limits, "time_multipliers");
    remark_on_other_keys(yaml, "problem.yaml", multipliers, "ac_to_time_limit time_limit_to_tle");
    package->time_factor = package->is_legacy
                               ? gb_yaml_positive(yaml, limits, "time_multiplier", 5)
                               : gb_yaml_positive(yaml, multipliers, "ac_to_time_limit", 2);
    package->time_margin = gb_yaml_positive(yaml, multipliers, "time_limit_to_tle", 1.5);
}

bool gb_kattis_read(gb_package *package, gb_error *error) {
    gb_yaml yaml;
    gb_yaml_open(&yaml, package, "problem.yaml", error);
    const char *version =
        gb_yaml_text(&yaml, gb_yaml_get(&yaml, yaml.root, "problem_format_version"));
    package->is_legacy = !*version || !strcmp(version, "legacy") || !strcmp(version, "legacy-icpc");
    if (!package->is_legacy && strcmp(version, "2025-09") != 0 &&
        !gb_has_prefix(version, "2023-07"))
        gb_yaml_refuse(&yaml, gb_package_text(package, "format version '%s'", version));
    remark_on_other_keys(
        &yaml, "problem.yaml", yaml.root,
        "problem_format_version type name uuid version author credits source source_url license "
        "rights_owner embargo_until keywords limits validation validator_flags grading scoring "
        "constants allow_file_writing");
    if (!package->is_legacy && gb_yaml_get(&yaml, yaml.root, "validator_flags"))
        gb_package_remark(package,
                          "validator_flags is applied, though this format has no such key");
    check_kind(&yaml, "type");
    bool is_custom = check_kind(&yaml, "validation");
    gb_kattis_read_constants(&yaml);
    if (gb_package_has_folder(package, "static_validator/"))
        gb_package_remark(package, "the static validator is not run");
    const gb_entry *file;
    for (size_t i = 0; (file = gb_package_file_at(package, i)); i++)
        if (gb_package_matches("data/@(sample|secret)", gb_package_name(package, file)) &&
            strstr(gb_package_name(package, file), ".files/"))
            gb_yaml_refuse(&yaml, "a test case with a .files folder");
    find_validator(&yaml, is_custom);
    read_limits(&yaml);
    package->flags = gb_yaml_words(&yaml, "", gb_yaml_get(&yaml, yaml.root, "validator_flags"));
    return gb_yaml_close(&yaml);
}

static void read_flags(gb_yaml *yaml, const yaml_node_t *node, gb_case_rules *rules) {
    gb_kattis_rules *kattis = &rules->comparison.kattis;
    *kattis = (gb_kattis_rules){0};
    for (const char *word = rules->arguments; *word && !yaml->package->checker && !yaml->failed;
         word += strlen(word) + 1) {
        bool both = !strcmp(word, "float_tolerance"),
             absolute = both || !strcmp(word, "float_absolute_tolerance"),
             relative = both || !strcmp(word, "float_relative_tolerance");
        bool known = !strcmp(word, "case_sensitive") || !strcmp(word, "space_change_sensitive");
        kattis->case_sensitive |= known && *word == 'c';
        kattis->space_change_sensitive |= known && *word == 's';
        const char *flag = word;
        if (absolute || relative) {
            char *end;
            word += strlen(word) + 1;
            double tolerance = strtod(word, &end);
            known = kattis->has_tolerance = *word && !*end && tolerance >= 0;
            kattis->absolute = absolute ? tolerance : kattis->absolute;
            kattis->relative = relative ? tolerance : kattis->relative;
        }
        if (!known) {
            gb_yaml_fail(
                yaml, node,
                gb_package_text(yaml->package,
                                "the default validator's flag '%s' is unknown, or lacks its number",
                                flag));
            return;
        }
    }
}

/* A nearer file's arguments replace a farther one's. Those of problem.yaml come before either. */
static bool apply_settings(gb_package *package, const char *name, gb_case_rules *rules,
                           gb_error *error) {
    gb_yaml yaml;
    gb_yaml_open(&yaml, package, name, error);
    bool is_top = !strcmp(name, "problem.yaml");
    const yaml_node_t *node =
        gb_yaml_get(&yaml, yaml.root, is_top ? "validator_flags" : "output_validator_args");
    if (!node && !is_top)
        node = gb_yaml_get(&yaml, yaml.root, "output_validator_flags");
    if (node && node->type == YAML_MAPPING_NODE)
        node = gb_yaml_get(&yaml, node, "flags");
    if (node) {
        rules->arguments = gb_yaml_words(&yaml, is_top ? "" : package->flags, node);
        read_flags(&yaml, node, rules);
    }
    if (!is_top)
        remark_on_other_keys(
            &yaml, name + gb_layout_of(name).base, yaml.root,
            "args output_validator_args output_validator_flags input_validator_args "
            "input_validator_flags input_visualizer_args output_visualizer_args "
            "static_validator_args "
            "static_validation_score on_reject grading scoring accept_score reject_score range "
            "max_score score_aggregation require_pass full_feedback hint description");
    if (!is_top && *gb_yaml_words(&yaml, "", gb_yaml_get(&yaml, yaml.root, "args")))
        gb_yaml_refuse(&yaml, "a test case with args for the submission");
    if (!is_top && !strcmp(gb_yaml_text(&yaml, gb_yaml_get(&yaml, yaml.root, "grading")), "custom"))
        gb_yaml_refuse(&yaml, "a problem with a custom grader");
    return gb_yaml_close(&yaml);
}

static bool apply_groups(gb_package *package, const char *name, gb_case_rules *rules,
                         gb_error *error) {
    bool fine = apply_settings(package, "problem.yaml", rules, error);
    for (const char *slash = name; fine && (slash = strchr(slash, '/')); slash++)
        fine =
            apply_settings(
                package, gb_package_text(package, "%.*s/testdata.yaml", (int)(slash - name), name),
                rules, error) &&
            apply_settings(
                package,
                gb_package_text(package, "%.*s/test_group.yaml", (int)(slash - name), name), rules,
                error);
    return fine;
}

bool gb_package_set_rules(gb_package *package, const gb_set *set, gb_package *const *by_case,
                          gb_case_rules *rules, gb_error *error) {
    gb_case_rules of_group = {0};
    const char *last = NULL;
    bool fine = true;
    for (size_t i = 0; fine && i < set->selected_count; i++) {
        if (by_case && by_case[i] != package)
            continue;
        rules[i] = (gb_case_rules){.checker = &package->asked};
        if (package->is_polygon)
            continue;
        const char *name = gb_package_case_name(package, set, &set->cases[i]);
        size_t base = gb_layout_of(name).base;
        if (!last || base != gb_layout_of(last).base || strncmp(name, last, base) != 0) {
            of_group = (gb_case_rules){
                {.mode = GB_COMPARE_KATTIS, .asked_for = true}, "", &package->asked};
            fine = apply_groups(package, name, &of_group, error);
        }
        last = name;
        rules[i] = of_group;
        fine = fine && (package->is_legacy ||
                        apply_settings(package, gb_package_text(package, "%s.yaml", name),
                                       &rules[i], error));
    }
    return fine && (!package->lacks_memory || gb_fail_memory(error));
}
