/* A line under any table, on processors with AVX-512 VBMI and GFNI. The six cells of two rows become a byte,
 * and 64 such bytes are looked up at once. */
#ifndef EFIL_FORWARD_KERNEL_ANY_TABLE_VBMI_H
#define EFIL_FORWARD_KERNEL_ANY_TABLE_VBMI_H

#include "forward/kernel/circuit.h"
#include "forward/kernel/vbmi.h"

#ifdef __AVX512F__

/* Two words each of a row's right neighbours, cells and left neighbours. */
EFIL_INLINE __m512i efil_row_quarter(const efil_vector *cell, ptrdiff_t across, int quarter) {
    __m512i words = _mm512_broadcast_i32x4(((const __m128i *)(cell + across))[quarter]);
    words = _mm512_mask_broadcast_i32x4(words, 0x00F0, ((const __m128i *)cell)[quarter]);
    return _mm512_mask_broadcast_i32x4(words, 0x0F00, ((const __m128i *)(cell - across))[quarter]);
}

/* A byte for each column of one of those words, with the upper row's three cells above the lower's. Each
 * eight columns are gathered into a word, which is then transposed as a matrix of bits. */
EFIL_INLINE EFIL_VBMI __m512i efil_six_cells(__m512i upper, __m512i lower, int word) {
    const efil_vector eighths = {0, 1, 2, 3, 4, 5, 6, 7};
    const efil_vector sources = (eighths + 8 * (uint64_t)word) * 0x0101010101010101 + 0x6050402010000000;
    return _mm512_gf2p8affine_epi64_epi8((__m512i)efil_broadcast(0x8040201008040201),
                                         _mm512_permutex2var_epi8(upper, (__m512i)sources, lower), 0);
}

/* Rows are paired as y - 1 and y for even y, and two pairs give the two rows where they meet. */
static EFIL_VBMI void efil_line_by_vbmi(const efil_circuit *circuit, const efil_vector *cell,
                                        ptrdiff_t across, efil_vector *to, ptrdiff_t count) {
    const efil_vector as_upper = efil_load(circuit->outcomes[0]), as_lower = efil_load(circuit->outcomes[1]);
    const efil_vector by_upper = (efil_vector){1, 2, 4, 8, 16, 32, 64, 128} * 0x0101010101010101;
    const efil_vector by_lower = efil_broadcast(0x8040201008040201);
    __m512i earlier[8], later[8];
    efil_vector unwanted;
    for (ptrdiff_t y = -2; y < count; y += 2) {
#pragma GCC unroll 8
        for (int word = 0; word < 8; word++)
            later[word] = efil_six_cells(efil_row_quarter(cell + y + 1, across, word / 2),
                                         efil_row_quarter(cell + y + 2, across, word / 2), word % 2);
        if (y >= 0) {
            efil_vector *second = y + 1 < count ? to + y + 1 : &unwanted;
#pragma GCC unroll 8
            for (int word = 0; word < 8; word++) {
                _store_mask64((__mmask64 *)(to + y) + word,
                              efil_pick_outcomes(as_lower, earlier[word], by_upper, later[word]));
                _store_mask64((__mmask64 *)second + word,
                              efil_pick_outcomes(as_upper, later[word], by_lower, earlier[word]));
            }
        }
#pragma GCC unroll 8
        for (int word = 0; word < 8; word++) earlier[word] = later[word];
    }
}

#endif

#endif
