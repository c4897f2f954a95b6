/* A count of any size. GMP does the arithmetic, in memory that the job accounts for. */
#ifndef EFIL_BACKWARD_COUNT_NATURAL_H
#define EFIL_BACKWARD_COUNT_NATURAL_H

#include "base/memory.h"

#include <gmp.h>

/* Zeroed, it is 0. Its top limbs may be 0. */
typedef struct efil_natural {
    mp_limb_t *limbs;
    size_t size;
} efil_natural;

/* A sum of products of limbs, in two parts that cannot overflow. The second counts 2^64 times. */
typedef struct efil_wide_sum {
    __uint128_t low, high;
} efil_wide_sum;

static inline void efil_wide_sum_add(efil_wide_sum *sum, uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    sum->low += (uint64_t)product;
    sum->high += product >> 64;
}

efil_status efil_natural_add(efil_natural *sum, const mp_limb_t *limbs, size_t size, efil_job *job);
efil_status efil_natural_add_product(efil_natural *sum, const mp_limb_t *a, size_t a_size, const mp_limb_t *b,
                                     size_t b_size, efil_job *job);
/* Adds value x 2^bits. */
efil_status efil_natural_add_shifted(efil_natural *sum, __uint128_t value, size_t bits, efil_job *job);
efil_status efil_natural_add_wide_sum(efil_natural *sum, efil_wide_sum value, size_t bits, efil_job *job);
/* Adds little-endian words, at any alignment. */
efil_status efil_natural_add_bytes(efil_natural *sum, const void *bytes, size_t size, efil_job *job);
/* Changes a number by a multiple of `product`, so that it equals `congruent` modulo a new prime, and then
 * multiplies `product` by that prime. */
efil_status efil_natural_lift(efil_natural *number, efil_natural *product, const efil_natural *congruent,
                              uint32_t prime, efil_job *job);
/* Appends the decimal digits. */
efil_status efil_natural_format(const efil_natural *number, efil_bytes *text, efil_job *job);
/* Minus infinity for 0. */
double efil_natural_log2(const efil_natural *number);
void efil_natural_free(efil_natural *number, efil_job *job);

static inline size_t efil_bit_length(const mp_limb_t *limbs, size_t size) {
    while (size && !limbs[size - 1]) size--;
    return size ? 64 * size - (size_t)__builtin_clzll(limbs[size - 1]) : 0;
}

/* Of its limbs, up to the last that is not 0. */
static inline size_t efil_natural_bytes(const efil_natural *number) {
    return (efil_bit_length(number->limbs, number->size) + 63) / 64 * sizeof *number->limbs;
}

#endif
