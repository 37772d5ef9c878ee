/* A package's settings in YAML. The first fault sticks, with its line, and a getter then still
 * gives something harmless. An absent or empty value is NULL. */
#pragma once

#include "package/parts.h"

#include <yaml.h>

typedef struct gb_yaml {
    gb_package *package;
    const char *label;
    yaml_document_t document;
    const yaml_node_t *root;
    bool loaded, failed;
    gb_error *error;
} gb_yaml;

/* A file that is not there is empty. A group's file gets the package's constants. */
void gb_yaml_open(gb_yaml *yaml, gb_package *package, const char *name, gb_error *error);
/* False after any fault. */
bool gb_yaml_close(gb_yaml *yaml);
void gb_yaml_fail(gb_yaml *yaml, const yaml_node_t *node, const char *complaint);
void gb_yaml_refuse(gb_yaml *yaml, const char *what);

/* Gives a map's keys in turn, and NULL after the last. */
const char *gb_yaml_entry(gb_yaml *yaml, const yaml_node_t *map, size_t index,
                          const yaml_node_t **value);
const yaml_node_t *gb_yaml_get(gb_yaml *yaml, const yaml_node_t *map, const char *key);
/* "" for NULL. It lasts until the file is closed. */
const char *gb_yaml_text(gb_yaml *yaml, const yaml_node_t *node);
double gb_yaml_positive(gb_yaml *yaml, const yaml_node_t *map, const char *key, double otherwise);
/* A sequence, or a text that blanks divide, after `first`: as words up to an empty one, in the
 * package's arena. */
const char *gb_yaml_words(gb_yaml *yaml, const char *first, const yaml_node_t *node);

/* From problem.yaml. */
void gb_kattis_read_constants(gb_yaml *yaml);
