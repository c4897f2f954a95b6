/* Where HashLife's recursion ends: four leaves make a window. */
#include "forward/hashlife/hashlife.h"

typedef uint32_t half_rows __attribute__((vector_size(EFIL_VECTOR_BYTES / 2)));

EFIL_INLINE efil_vector widen(const uint32_t *rows) {
#if EFIL_VECTOR_BITS == 256
    /* gcc 12 makes four instructions of the portable form. */
    return (efil_vector)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)rows));
#else
    half_rows narrow;
    memcpy(&narrow, rows, sizeof narrow);
    return __builtin_convertvector(narrow, efil_vector);
#endif
}

bool EFIL_SIMD_NAME(efil_leaf_middle)(efil_window *window, const efil_circuit *circuit,
                                      const efil_leaf *leaves, efil_quad block, int generations,
                                      efil_leaf *middle) {
    enum { MARGIN = EFIL_LEAF_SIDE / 2 };
    uint64_t *rows = efil_window_rows(window, 0), live = 0;
#pragma GCC unroll 16
    for (int y = 0; y < EFIL_WINDOW_SIDE; y += EFIL_VECTOR_WORDS) {
        const efil_node *pair = block.child + (y < EFIL_LEAF_SIDE ? EFIL_NW : EFIL_SW);
        efil_vector cells = widen(leaves[pair[0]].rows + y % EFIL_LEAF_SIDE) |
                            widen(leaves[pair[1]].rows + y % EFIL_LEAF_SIDE) << EFIL_LEAF_SIDE;
        efil_store(rows + y, cells);
        live |= efil_live_words(cells) << y;
    }
    if (generations) EFIL_SIMD_NAME(efil_window_advance)
    (window, circuit, live, (efil_rows){MARGIN, MARGIN + EFIL_LEAF_SIDE}, generations);
    const uint64_t *restrict result = efil_window_rows(window, generations) + MARGIN;
    uint32_t any = 0;
    for (int y = 0; y < EFIL_LEAF_SIDE; y++) any |= middle->rows[y] = (uint32_t)(result[y] >> MARGIN);
    return any;
}
