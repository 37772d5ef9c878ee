/* The settings of a Kattis package: the legacy format, and 2025-09 with its draft. */
#include "package/yaml_file.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* What the format calls typical. */
    DEFAULT_MEMORY_MB = 2048,
    DEFAULT_OUTPUT_MB = 8
};

static void check_kind(gb_yaml *yaml, const char *key) {
    for (const char *word = gb_yaml_words(yaml, "", gb_yaml_get(yaml, yaml->root, key)); *word;
         word += strlen(word) + 1) {
        if (!strcmp(word, "scoring"))
            gb_package_remark(yaml->package, "scores are not added up");
        else if (!strcmp(word, "custom"))
            yaml->package->checker = "";
        else if (strcmp(word, "pass-fail") != 0 && strcmp(word, "default") != 0)
            gb_yaml_refuse(yaml,
                           gb_package_text(yaml->package, "a problem whose %s is '%s'", key, word));
    }
}

static bool is_among(const char *key, const char *keys) {
    for (size_t size; *keys; keys += size + (keys[size] != '\0'))
        if ((size = strcspn(keys, " ")) == strlen(key) && !memcmp(keys, key, size))
            return true;
    return false;
}

/* Every key but those that are applied, or change no verdict, gets a remark: it may be misspelt. */
static void remark_on_other_keys(gb_yaml *yaml, const char *file, const yaml_node_t *map,
                                 const char *keys) {
    const yaml_node_t *value;
    const char *key;
    for (size_t i = 0; (key = gb_yaml_entry(yaml, map, i, &value)); i++)
        if (value && !is_among(key, keys))
            gb_package_remark(yaml->package,
                              gb_package_text(yaml->package, "'%s' in %s is ignored", key, file));
}

static void find_validator(gb_yaml *yaml) {
    gb_package *package = yaml->package;
    if (package->is_legacy && !package->checker)
        return;
    gb_buffer found = {0};
    gb_package_children(package, "output_validators/", 1, &found);
    gb_strings names = gb_names_in(&found);
    if (gb_package_has_folder(package, "output_validator/") ||
        gb_package_file(package, "output_validator"))
        package->checker = "output_validator";
    else if (names.count == 1)
        package->checker = names.items[0];
    else if (names.count || package->checker)
        gb_yaml_refuse(yaml, names.count ? "a problem with several output validators"
                                         : "custom validation without an output validator");
    gb_buffer_free(&found);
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
        .memory_bytes =
            (uint64_t)(gb_yaml_positive(yaml, limits, "memory", DEFAULT_MEMORY_MB) * (1 << 20)),
        .counts_all_output = !package->is_legacy,
        .output_bytes =
            (uint64_t)(gb_yaml_positive(yaml, limits, "output", DEFAULT_OUTPUT_MB) * (1 << 20))};
    package->time_source = "problem.yaml";
    package->time_step = gb_yaml_positive(yaml, limits, "time_resolution", 1);
    const yaml_node_t *multipliers = gb_yaml_get(yaml, limits, "time_multipliers");
    remark_on_other_keys(yaml, "problem.yaml", multipliers, "ac_to_time_limit time_limit_to_tle");
    package->time_factor = package->is_legacy
                               ? gb_yaml_positive(yaml, limits, "time_multiplier", 5)
                               : gb_yaml_positive(yaml, multipliers, "ac_to_time_limit", 2);
    package->time_margin = gb_yaml_positive(yaml, multipliers, "time_limit_to_tle", 1.5);
}

/* From ".timelimit", or from the line "timelimit = '2.5'". */
static bool read_time_limit(gb_package *package, const gb_entry *file, const char *key,
                            gb_error *error) {
    gb_buffer text = {0};
    bool fine = !file || gb_package_load(file, GB_SOURCE_TEXT, &text, error);
    char *rest = fine ? text.data : NULL;
    for (unsigned number = 1; fine && rest && !package->limits.time_ns; number++) {
        char *line = strsep(&rest, "\n"), *end;
        line += strspn(line, " \t\r");
        if (!*line || !gb_has_prefix(line, key))
            continue;
        line += strlen(key);
        double seconds = strtod(line + strspn(line, " \t=:'\""), &end);
        fine = (seconds > 0 && seconds <= 1e6 && !end[strspn(end, " \t\r'\"")]) ||
               gb_fail(error, GB_ERROR_CONTENT, "%s:%u: the time limit must be a positive number",
                       file->label, number);
        package->limits.time_ns = fine ? (uint64_t)llround(seconds * 1e9) : 0;
        package->time_source = *key ? "domjudge-problem.ini" : ".timelimit";
    }
    gb_buffer_free(&text);
    return fine;
}

/* These name programs that only the DOMjudge server has. */
static bool refuse_special_programs(const gb_package *package, const gb_entry *ini,
                                    gb_error *error) {
    gb_buffer text = {0};
    bool fine = !ini || gb_package_load(ini, GB_SOURCE_TEXT, &text, error);
    for (char *rest = fine ? text.data : NULL, *line; fine && (line = strsep(&rest, "\n"));) {
        char *key = line + strspn(line, " \t"), *value = key + strcspn(key, " \t=:");
        bool is_set = value[strspn(value, " \t\r=:'\"")];
        *value = '\0';
        if (is_set &&
            (!strcmp(key, "special_run") || (!strcmp(key, "special_compare") && !package->checker)))
            fine = gb_package_refuse(ini->label, key, error);
    }
    gb_buffer_free(&text);
    return fine;
}

static bool read_domjudge_files(gb_package *package, gb_error *error) {
    const gb_entry *ini = gb_package_file(package, "domjudge-problem.ini");
    return read_time_limit(package, gb_package_file(package, ".timelimit"), "", error) &&
           read_time_limit(package, ini, "timelimit", error) &&
           refuse_special_programs(package, ini, error);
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
    check_kind(&yaml, "validation");
    gb_kattis_read_constants(&yaml);
    if (gb_package_has_folder(package, "static_validator/"))
        gb_package_remark(package, "the static validator is not run");
    const gb_entry *file;
    for (size_t i = 0; (file = gb_package_file_at(package, i)); i++)
        if (gb_has_prefix(gb_package_name(package, file), "data/") &&
            strstr(gb_package_name(package, file), ".files/"))
            gb_yaml_refuse(&yaml, "a test case with a .files folder");
    find_validator(&yaml);
    read_limits(&yaml);
    package->flags = gb_yaml_words(&yaml, "", gb_yaml_get(&yaml, yaml.root, "validator_flags"));
    return gb_yaml_close(&yaml) && read_domjudge_files(package, error);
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

const gb_case_rules *gb_package_rules(gb_package *package, const gb_set *set, gb_error *error) {
    gb_case_rules *rules = gb_arena_allocate(&package->arena, (set->count + 1) * sizeof *rules),
                  of_group = {0};
    const char *last = "";
    bool fine = rules || gb_fail_memory(error);
    for (size_t i = 0; fine && !package->is_polygon && i < set->count; i++) {
        const char *name = set->cases[i].name + package->case_top_size;
        size_t base = gb_layout_of(name).base;
        if (base != gb_layout_of(last).base || strncmp(name, last, base) != 0) {
            of_group = (gb_case_rules){{.mode = GB_COMPARE_KATTIS, .asked_for = true}, ""};
            fine = apply_groups(package, name, &of_group, error);
        }
        last = name;
        rules[i] = of_group;
        fine = fine && (package->is_legacy ||
                        apply_settings(package, gb_package_text(package, "%s.yaml", name),
                                       &rules[i], error));
    }
    return fine && (!package->lacks_memory || gb_fail_memory(error)) ? rules : NULL;
}
