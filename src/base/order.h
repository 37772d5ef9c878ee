#pragma once

/* Like strcmp, but numbers go by their value and a folder's files stay together. Only equal
 * strings are equal. */
int gb_natural_order(const char *left, const char *right);
