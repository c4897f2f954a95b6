/* A window's rows under any table, on processors with AVX-512 VBMI. A row is spread over a vector, a byte to
 * a cell, and all 64 bytes are looked up at once. Unlike a line, that needs no set-up and lets single rows
 * sleep.
 */
#ifndef EFIL_FORWARD_KERNEL_WINDOW_VBMI_H
#define EFIL_FORWARD_KERNEL_WINDOW_VBMI_H

#include "forward/kernel/vbmi.h"
#include "forward/kernel/window.h"

#ifdef __AVX512F__

/* Each byte has its cell and the two beside it, from bit `at` up. Its other bits mean nothing. */
EFIL_INLINE EFIL_VBMI __m512i efil_spread_row(uint64_t row, int at) {
    const efil_vector eights = {0, 8, 16, 24, 32, 40, 48, 56};
    efil_byte_vector columns = (efil_byte_vector)(eights * 0x0101010101010101 + 0x0706050403020100);
    return _mm512_multishift_epi64_epi8((__m512i)(columns - (uint8_t)(at + 1)), (__m512i)efil_broadcast(row));
}

/* One generation of a range. Returns a bit for each row that changes in `to`, within `columns`. */
EFIL_INLINE EFIL_VBMI uint64_t efil_rows_by_vbmi(efil_circuit_kind kind, const efil_circuit *restrict circuit,
                                                 const uint64_t *restrict from, uint64_t *restrict to,
                                                 efil_rows range, uint64_t columns) {
    (void)kind;
    const efil_vector as_upper = efil_load(circuit->outcomes[0]), as_lower = efil_load(circuit->outcomes[1]);
    const efil_vector bits = efil_broadcast(0x8040201008040201);
    uint64_t changed = 0;
    __m512i above = efil_spread_row(from[range.first - 1], 0);
    for (ptrdiff_t y = range.first; y < range.end; y += 2) {
        __m512i lower = efil_spread_row(from[y + 1], 0);
        __m512i middle = (__m512i)efil_select(efil_broadcast(0x0707070707070707), (efil_vector)lower,
                                              (efil_vector)efil_spread_row(from[y], 3));
        uint64_t first = efil_pick_outcomes(as_upper, middle, bits, above);
        uint64_t second = efil_pick_outcomes(as_lower, middle, bits, efil_spread_row(from[y + 2], 0));
        changed |= ((uint64_t)(((first ^ to[y]) & columns) != 0) +
                    2 * (uint64_t)(((second ^ to[y + 1]) & columns) != 0))
                   << y;
        to[y] = first;
        to[y + 1] = second;
        above = lower;
    }
    return changed;
}

#endif

#endif
