/* A circuit that serves many rules keeps the rule in its leaves. All 16 functions of two wires are computed
 * and stored, and each leaf loads the one that the rule needs there: four bits of the rule for one load. */
#ifndef EFIL_FORWARD_KERNEL_LEAVES_H
#define EFIL_FORWARD_KERNEL_LEAVES_H

#include "base/vector.h"

/* A leaf is its function's truth table times this, which leaves a factor that an address can hold. */
enum { EFIL_LEAF_UNIT = 8 };

/* Function i has bit 2y + x of i. */
EFIL_INLINE void efil_tabulate(efil_vector y, efil_vector x, efil_vector functions[16]) {
#pragma GCC unroll 16
    for (int table = 0; table < 16; table++) functions[table] = EFIL_LOGIC2(table, y, x);
}

/* The same pointer, but opaque. Otherwise the compiler works out every leaf's address before a loop, and
 * spills them. */
EFIL_INLINE const uint8_t *efil_leaves_afresh(const uint8_t *leaves) {
    __asm__ volatile("" : "+r"(leaves));
    return leaves;
}

/* Has the value computed here. Otherwise gcc loads every leaf before it combines any, and spills them. */
EFIL_INLINE efil_vector efil_by_now(efil_vector value) {
#if defined(__x86_64__) && (EFIL_VECTOR_BITS == 128 || EFIL_VECTOR_BITS == 256)
    __asm__ volatile("" : "+v"(value));
#endif
    return value;
}

EFIL_INLINE efil_vector efil_leaf_value(const efil_vector *functions, uint8_t leaf) {
    return *(const efil_vector *)((const char *)functions +
                                  (size_t)leaf * (EFIL_VECTOR_BYTES / EFIL_LEAF_UNIT));
}

#endif
