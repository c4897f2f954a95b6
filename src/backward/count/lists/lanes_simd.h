/* Lists of 32-bit items, for *_simd.c files: eight or sixteen at a time where the processor can look up,
 * gather and pack them, and one at a time, without branches, elsewhere. */
#ifndef EFIL_BACKWARD_COUNT_LISTS_LANES_SIMD_H
#define EFIL_BACKWARD_COUNT_LISTS_LANES_SIMD_H

#include "base/vector.h"

#ifdef __AVX512F__

enum { LANES = 16 };
typedef uint32_t lanes __attribute__((vector_size(64), may_alias, aligned(4)));

EFIL_INLINE lanes look_up(const uint32_t table[8], lanes index) {
    __m512i twice = _mm512_broadcast_i64x4(_mm256_loadu_si256((const __m256i *)table));
    return (lanes)_mm512_permutexvar_epi32((__m512i)index, twice);
}

/* Permuting 32 entries at a time is quicker than a gather. */
EFIL_INLINE lanes gather(const void *table, size_t entries, lanes index) {
    const __m512i *parts = table;
    __m512i found[8];
    size_t count = (entries + 31) / 32;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        found[i] = _mm512_permutex2var_epi32(parts[2 * i], (__m512i)index, parts[2 * i + (entries > 16)]);
#pragma GCC unroll 3
    for (int bit = 32; count /= 2; bit *= 2) {
        __mmask16 upper = _mm512_test_epi32_mask((__m512i)index, _mm512_set1_epi32(bit));
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            found[i] = _mm512_mask_blend_epi32(upper, found[2 * i], found[2 * i + 1]);
    }
    return (lanes)found[0];
}

EFIL_INLINE unsigned top_bits(lanes items) { return _mm512_cmplt_epi32_mask((__m512i)items, (__m512i){0}); }
EFIL_INLINE unsigned nonzero_lanes(lanes items) {
    return _mm512_test_epi32_mask((__m512i)items, (__m512i)items);
}

EFIL_INLINE lanes pack(lanes items, unsigned chosen) {
    return (lanes)_mm512_mask_compress_epi32((__m512i)items, (__mmask16)chosen, (__m512i)items);
}

EFIL_INLINE size_t count_lanes(unsigned chosen) { return (size_t)__builtin_popcount(chosen); }
EFIL_INLINE lanes lane_numbers(void) { return (lanes){0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7}; }

#elif defined(__AVX2__)

enum { LANES = 8 };
typedef uint32_t lanes __attribute__((vector_size(32), may_alias, aligned(4)));

/* Entry `index % 8` of a table. */
EFIL_INLINE lanes look_up(const uint32_t table[8], lanes index) {
    return (lanes)_mm256_permutevar8x32_epi32((__m256i) * (const lanes *)table, (__m256i)index);
}

/* From a table of 16 to 256 entries, aligned for any vector. */
EFIL_INLINE lanes gather(const void *table, size_t entries, lanes index) {
    (void)entries;
    return (lanes)_mm256_i32gather_epi32(table, (__m256i)index, 4);
}

/* Bit i: whether lane i has its top bit set. */
EFIL_INLINE unsigned top_bits(lanes items) { return (unsigned)_mm256_movemask_ps((__m256)items); }
EFIL_INLINE unsigned nonzero_lanes(lanes items) { return top_bits((lanes)(items == 0)) ^ 0xFF; }

/* Nibble k of entry m is the place of the kth set bit of m. */
#define PLACE(m, i) ((((m) >> (i)) & 1U) * (i) << 4 * __builtin_popcount((m) & ((1U << (i)) - 1)))
#define PLACES(m)                                                                                            \
    (PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7))
#define PLACES_4(m) PLACES(m), PLACES((m) + 1), PLACES((m) + 2), PLACES((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)
static const uint32_t SET_PLACES[256] = {PLACES_64(0U), PLACES_64(64U), PLACES_64(128U), PLACES_64(192U)};

/* Moves the chosen lanes to the front. */
EFIL_INLINE lanes pack(lanes items, unsigned chosen) {
    lanes order = ((lanes){0} + SET_PLACES[chosen]) >> (lanes){0, 4, 8, 12, 16, 20, 24, 28};
    return (lanes)_mm256_permutevar8x32_epi32((__m256i)items, (__m256i)order);
}

EFIL_INLINE size_t count_lanes(unsigned chosen) { return (size_t)__builtin_popcount(chosen); }
/* Modulo 8. */
EFIL_INLINE lanes lane_numbers(void) { return (lanes){0, 1, 2, 3, 4, 5, 6, 7}; }

#else

enum { LANES = 1 };
typedef uint32_t lanes __attribute__((may_alias));

EFIL_INLINE lanes look_up(const uint32_t table[8], lanes index) { return table[index & 7]; }
EFIL_INLINE lanes gather(const void *table, size_t entries, lanes index) {
    return (void)entries, ((const lanes *)table)[index];
}
EFIL_INLINE unsigned top_bits(lanes items) { return items >> 31; }
EFIL_INLINE unsigned nonzero_lanes(lanes items) { return items != 0; }
EFIL_INLINE lanes pack(lanes items, unsigned chosen) { return (void)chosen, items; }
EFIL_INLINE size_t count_lanes(unsigned chosen) { return chosen; }
EFIL_INLINE lanes lane_numbers(void) { return 0; }

#endif

EFIL_INLINE lanes every_lane(uint32_t item) { return (lanes){0} + item; }
/* The lanes that hold an item, when `left` items remain. */
EFIL_INLINE unsigned lanes_in_use(size_t left) { return (1U << (left < LANES ? left : LANES)) - 1; }

#endif
