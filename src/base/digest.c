#include "base/digest.h"

#include <xxhash.h>
#ifdef GB_HAVE_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>

/* The dispatcher picks its code on first use, without a lock: have that happen before threads. */
__attribute__((constructor)) static void choose_code(void) {
    static const char long_enough[1024];
    volatile uint64_t unused = XXH3_64bits(long_enough, sizeof long_enough);
    (void)unused;
}
#endif

uint64_t gb_digest(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

gb_digester *gb_digester_new(void) {
    gb_digester *digester = XXH3_createState();
    if (digester)
        gb_digester_reset(digester);
    return digester;
}

void gb_digester_reset(gb_digester *digester) {
    XXH3_64bits_reset(digester);
}

void gb_digester_add(gb_digester *digester, const void *bytes, size_t size) {
    XXH3_64bits_update(digester, bytes, size);
}

uint64_t gb_digester_value(const gb_digester *digester) {
    return XXH3_64bits_digest(digester);
}

void gb_digester_free(gb_digester *digester) {
    XXH3_freeState(digester);
}
