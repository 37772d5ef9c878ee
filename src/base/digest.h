/* XXH3, 64 bits. It tells contents apart by accident, not against a forger. Digests are stored in
 * reports and journals, so the function must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Pass one digest as the seed of the next to chain them. */
uint64_t gb_digest(const void *bytes, size_t size, uint64_t seed);

/* The same as gb_digest with seed 0, for bytes that come in pieces. */
typedef struct XXH3_state_s gb_digester;
gb_digester *gb_digester_new(void);
void gb_digester_reset(gb_digester *digester);
void gb_digester_add(gb_digester *digester, const void *bytes, size_t size);
uint64_t gb_digester_value(const gb_digester *digester);
void gb_digester_free(gb_digester *digester);
