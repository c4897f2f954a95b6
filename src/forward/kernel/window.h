/* The inner loop of both engines for the plane: a square of 64 by 64 cells, a word to a row, advanced with no
 * knowledge of what lies around it. Each generation spoils one more cell at every edge. */
#ifndef EFIL_FORWARD_KERNEL_WINDOW_H
#define EFIL_FORWARD_KERNEL_WINDOW_H

#include "base/simd.h"
#include "forward/kernel/circuit.h"

#include <assert.h>
#include <stdalign.h>

enum { EFIL_WINDOW_SIDE = 64, EFIL_WINDOW_PADDING = 16 };

/* Rows `first` to `end` - 1. */
typedef struct efil_rows {
    int first, end;
} efil_rows;

/* Zero it once before use. */
typedef struct efil_window {
    /* The even and the odd generations, with room for vectors that reach over the edges. */
    alignas(64) uint64_t phases[2][EFIL_WINDOW_SIDE + 2 * EFIL_WINDOW_PADDING];
    uint64_t work; /* what it has cost so far, in about nanoseconds */
} efil_window;

static inline uint64_t *efil_window_rows(efil_window *window, int generation) {
    return window->phases[generation & 1] + EFIL_WINDOW_PADDING;
}

/* The smallest range with every row that has a bit in `mask`, which is not 0. */
static inline efil_rows efil_rows_of(uint64_t mask) {
    assert(mask);
    return (efil_rows){__builtin_ctzll(mask), 64 - __builtin_clzll(mask)};
}

/* The cost of advancing one row by one generation, in the unit of `work`. */
static inline double efil_row_cost(efil_circuit_kind kind) {
    return kind == EFIL_CIRCUIT_LIFE ? 0.6 : kind == EFIL_CIRCUIT_COUNTS ? 1.5 : 3;
}

/* What a row costs with no bookkeeping around it (window_registers.h, window_lanes.h), as a share of that. */
#define EFIL_QUICK_ROW 0.375

/* Finds the `wanted` rows, 1 to 16 generations after generation 0. It reads that many more rows on each side,
 * of which `live` has a bit for each that is not empty. */
typedef void efil_window_function(efil_window *window, const efil_circuit *circuit, uint64_t live,
                                  efil_rows wanted, int generations);
EFIL_SIMD_DECLARE(efil_window_function, efil_window_advance);

#ifdef EFIL_SIMD_SUFFIX
#include "base/vector.h"

/* Bit i says whether word i is not 0. */
EFIL_INLINE uint64_t efil_live_words(efil_vector words) {
#if defined(__AVX512F__)
    return _mm512_test_epi64_mask((__m512i)words, (__m512i)words);
#elif EFIL_VECTOR_BITS == 256
    return (uint64_t)_mm256_movemask_pd((__m256d)(words == 0)) ^ 15;
#else
    uint64_t mask = 0;
    for (int i = 0; i < EFIL_VECTOR_WORDS; i++) mask |= (uint64_t)(words[i] != 0) << i;
    return mask;
#endif
}
#endif

#endif
