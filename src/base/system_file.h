/* The small text files under /proc and /sys. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Copies the value of the first "KEY: value" line, or with a NULL key the first line. */
bool gb_system_field(const char *path, const char *key, char *value, size_t size);
