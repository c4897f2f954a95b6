/* Counting set bits with whatever the processor has for it. */
#ifndef EFIL_BASE_POPULATION_H
#define EFIL_BASE_POPULATION_H

#include "base/simd.h"

typedef uint64_t efil_population_function(const uint64_t *words, size_t count);
EFIL_SIMD_DECLARE(efil_population_function, efil_population);

#ifdef EFIL_SIMD_SUFFIX
#include "base/vector.h"

/* Adds two vectors into the running bits of one weight, and returns their carry. */
EFIL_INLINE efil_vector efil_add_pair(efil_vector *sum, efil_vector a, efil_vector b) {
    efil_vector differ = a ^ b, carry = efil_select(differ, *sum, a);
    *sum ^= differ;
    return carry;
}
#endif

#endif
