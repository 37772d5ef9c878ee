/* For CPUs whose pdep and pext are fast. */
#include <immintrin.h>

#define deposit_word _pdep_u64
#define extract_word _pext_u64
#include "kernels/deposit_template.h"

void gb_fill_bmi2(gb_kernels *kernels) {
    fill_deposit(kernels);
}
