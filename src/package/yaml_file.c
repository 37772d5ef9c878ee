#include "package/yaml_file.h"

#include "base/text.h"
#include "judge/words.h"

#include <stdlib.h>
#include <strings.h>

static void fail_at(gb_yaml *yaml, yaml_mark_t place, const char *complaint) {
    if (!yaml->failed)
        gb_error_set(yaml->error, GB_ERROR_CONTENT, 0, 0, "%s:%zu: %s", yaml->label, place.line + 1,
                     complaint);
    yaml->failed = true;
}

void gb_yaml_fail(gb_yaml *yaml, const yaml_node_t *node, const char *complaint) {
    fail_at(yaml, node->start_mark, complaint);
}

void gb_yaml_refuse(gb_yaml *yaml, const char *what) {
    yaml->failed = yaml->failed || !gb_package_refuse(yaml->label, what, yaml->error);
}

static const yaml_node_t *node_at(gb_yaml *yaml, int index) {
    const yaml_node_t *node = yaml_document_get_node(&yaml->document, index);
    if (!node || node->type != YAML_SCALAR_NODE ||
        node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return node;
    const char *text = (const char *)node->data.scalar.value;
    return !*text || !strcmp(text, "~") || !strcasecmp(text, "null") ? NULL : node;
}

void gb_yaml_open(gb_yaml *yaml, gb_package *package, const char *name, gb_error *error) {
    const gb_entry *file = gb_package_file(package, name);
    *yaml = (gb_yaml){package, file ? file->label : name, .error = error};
    gb_buffer text = {0};
    yaml_parser_t parser;
    bool is_of_group =
        gb_has_suffix(name, "/test_group.yaml") || gb_has_suffix(name, "/testdata.yaml");
    yaml->failed = file && !(gb_package_load(file, GB_SOURCE_TEXT, &text, error) &&
                             (!is_of_group || gb_package_put_in_constants(package, &text, error)) &&
                             (yaml_parser_initialize(&parser) || gb_fail_memory(error)));
    if (file && !yaml->failed) {
        yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
        if ((yaml->loaded = yaml_parser_load(&parser, &yaml->document)))
            yaml->root = node_at(yaml, 1);
        else
            fail_at(yaml, parser.problem_mark, parser.problem ? parser.problem : "out of memory");
        yaml_parser_delete(&parser);
    }
    gb_buffer_free(&text);
}

bool gb_yaml_close(gb_yaml *yaml) {
    if (yaml->loaded)
        yaml_document_delete(&yaml->document);
    return !yaml->failed;
}

const char *gb_yaml_entry(gb_yaml *yaml, const yaml_node_t *map, size_t index,
                          const yaml_node_t **value) {
    if (map && map->type != YAML_MAPPING_NODE)
        gb_yaml_fail(yaml, map, "keys with values are expected here");
    if (!map || yaml->failed ||
        index >= (size_t)(map->data.mapping.pairs.top - map->data.mapping.pairs.start))
        return NULL;
    *value = node_at(yaml, map->data.mapping.pairs.start[index].value);
    const char *key = gb_yaml_text(yaml, node_at(yaml, map->data.mapping.pairs.start[index].key));
    if (strcmp(key, "<<") == 0)
        gb_yaml_fail(yaml, map, "merge keys are not supported");
    return key;
}

const yaml_node_t *gb_yaml_get(gb_yaml *yaml, const yaml_node_t *map, const char *key) {
    const yaml_node_t *value, *found = NULL;
    const char *each;
    for (size_t i = 0; (each = gb_yaml_entry(yaml, map, i, &value)); i++)
        if (strcmp(each, key) == 0)
            found = value;
    return found;
}

const char *gb_yaml_text(gb_yaml *yaml, const yaml_node_t *node) {
    if (node && node->type != YAML_SCALAR_NODE)
        gb_yaml_fail(yaml, node, "a single value is expected here");
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

double gb_yaml_positive(gb_yaml *yaml, const yaml_node_t *map, const char *key, double otherwise) {
    const yaml_node_t *node = gb_yaml_get(yaml, map, key);
    char *end;
    double value = strtod(gb_yaml_text(yaml, node), &end);
    if (node && !*end && value > 0 && value <= 1e6)
        return value;
    if (node)
        gb_yaml_fail(yaml, node,
                     gb_package_text(yaml->package, "%s must be a positive number", key));
    return otherwise;
}

const char *gb_yaml_words(gb_yaml *yaml, const char *first, const yaml_node_t *node) {
    gb_buffer words = {0};
    for (; *first; first += strlen(first) + 1)
        gb_add_word(&words, first);
    if (!node || node->type != YAML_SEQUENCE_NODE)
        gb_add_words(&words, gb_yaml_text(yaml, node));
    else
        for (const int *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++) {
            const char *word = gb_yaml_text(yaml, node_at(yaml, *item));
            if (!*word)
                gb_yaml_fail(yaml, node, "an empty word is not supported");
            gb_add_word(&words, word);
        }
    gb_add_word(&words, "");
    return gb_package_keep(yaml->package, &words);
}
