/* A Kattis package's constants, which stand as {{name}} or {{name.variant}} in its other files. */
#include "package/yaml_file.h"

#include "base/text.h"

#include <string.h>

typedef struct constant {
    const char *sequence, *value;
} constant;

static void define(gb_yaml *yaml, const char *name, const char *variant, const yaml_node_t *node) {
    gb_package *package = yaml->package;
    const char *value = gb_package_text(package, "%s", gb_yaml_text(yaml, node));
    const constant spellings[] = {{gb_package_text(package, "{{%s.%s}}", name, variant), value},
                                  {gb_package_text(package, "{{%s}}", name), value}};
    gb_package_list(package, &package->constants, spellings,
                    strcmp(variant, "value") == 0 ? sizeof spellings : sizeof *spellings);
}

void gb_kattis_read_constants(gb_yaml *yaml) {
    const yaml_node_t *all = gb_yaml_get(yaml, yaml->root, "constants"), *node, *value;
    const char *name, *variant;
    for (size_t i = 0; (name = gb_yaml_entry(yaml, all, i, &node)); i++) {
        bool has_variants = node && node->type == YAML_MAPPING_NODE;
        if (!node || (has_variants && !gb_yaml_get(yaml, node, "value")))
            gb_yaml_fail(yaml, node ? node : all,
                         gb_package_text(yaml->package, "the constant %s has no value", name));
        if (!has_variants)
            define(yaml, name, "value", node);
        for (size_t at = 0; has_variants && (variant = gb_yaml_entry(yaml, node, at, &value)); at++)
            define(yaml, name, variant, value);
    }
}

static const constant *constant_at(const gb_package *package, const char *text) {
    const constant *all = (const constant *)(const void *)package->constants.data;
    for (size_t i = 0; i < package->constants.size / sizeof *all; i++)
        if (gb_has_prefix(text, all[i].sequence))
            return &all[i];
    return NULL;
}

bool gb_package_put_in_constants(const gb_package *package, gb_buffer *text, gb_error *error) {
    if (!package->constants.size || !text->size)
        return true;
    gb_buffer result = {0};
    for (const char *next = text->data; next < text->data + text->size;) {
        const constant *found = *next == '{' ? constant_at(package, next) : NULL;
        gb_buffer_append(&result, found ? found->value : next, found ? strlen(found->value) : 1);
        next += found ? strlen(found->sequence) : 1;
    }
    gb_buffer_free(text);
    *text = result;
    return !text->failed || gb_fail_memory(error);
}
