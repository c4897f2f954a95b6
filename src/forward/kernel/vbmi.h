/* Looking up 64 cells at once, on the processors with AVX-512 that also have VBMI and GFNI. */
#ifndef EFIL_FORWARD_KERNEL_VBMI_H
#define EFIL_FORWARD_KERNEL_VBMI_H

#include "base/vector.h"

EFIL_INLINE bool efil_has_vbmi(void) {
#ifdef __AVX512F__
    return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("gfni");
#else
    return false;
#endif
}

#ifdef __AVX512F__

#define EFIL_VBMI __attribute__((target("avx512vbmi,gfni")))

/* The six cells of `middle` find a byte of outcomes, and three of those of `outer` pick one. */
EFIL_INLINE EFIL_VBMI __mmask64 efil_pick_outcomes(efil_vector outcomes, __m512i middle, efil_vector bits,
                                                   __m512i outer) {
    return _mm512_test_epi8_mask(_mm512_permutexvar_epi8(middle, (__m512i)outcomes),
                                 _mm512_permutexvar_epi8(outer, (__m512i)bits));
}

#endif

#endif
