/* Two rows under any table of 512 neighbourhoods, by byte shuffles if there are any.
 *
 * efil_any_table takes four rows of three cells, from the bottom right, and steps the middle two rows. */
#ifndef EFIL_FORWARD_KERNEL_ANY_TABLE_H
#define EFIL_FORWARD_KERNEL_ANY_TABLE_H

#include "forward/kernel/kernel.h"
#include "forward/kernel/leaves.h"

#ifdef EFIL_HAS_BYTE_LOOKUP

/* Regroups four vectors of bits so that each cell's four bits are a nibble. */
EFIL_INLINE void efil_to_nibbles(efil_vector bits[4]) {
    efil_exchange(&bits[0], &bits[1], 1, 0x5555555555555555);
    efil_exchange(&bits[2], &bits[3], 1, 0x5555555555555555);
    efil_exchange(&bits[0], &bits[2], 2, 0x3333333333333333);
    efil_exchange(&bits[1], &bits[3], 2, 0x3333333333333333);
}

/* For each byte, the nibble of the cell that was its bit `bit`. */
EFIL_INLINE efil_vector efil_nibble(const efil_vector nibbles[4], int bit) {
    return nibbles[bit % 4] >> (bit & 4) & 0x0F0F0F0F0F0F0F0F;
}

/* Shifts one more cell's next state into each byte of `next`. */
EFIL_INLINE efil_vector efil_look_up_cell(const uint8_t terms[4][16], const efil_vector indices[4],
                                          efil_vector outer, efil_vector next) {
    static const uint8_t bit_of[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    efil_vector outcomes =
        efil_look_up_bytes(terms[0], indices[0]) ^ efil_look_up_bytes(terms[1], indices[1]) ^
        efil_look_up_bytes(terms[2], indices[2]) ^ efil_look_up_bytes(terms[3], indices[3]);
    efil_byte_vector wanted = (efil_byte_vector)efil_look_up_bytes(bit_of, outer),
                     so_far = (efil_byte_vector)next;
    return (efil_vector)(so_far + so_far -
                         (efil_byte_vector)(((efil_byte_vector)outcomes & wanted) == wanted));
}

/* A byte for each cell, an eighth of the cells at a time. The six cells of the middle rows find a byte of
 * outcomes, and the three of the outer row pick one. */
EFIL_INLINE efil_two efil_any_table(const efil_circuit *circuit, const efil_vector cells[12]) {
    const uint64_t top_bits = 0x8080808080808080;
    efil_vector middle[4] = {cells[3], cells[4], cells[5], cells[6]};
    efil_vector above[4] = {cells[9], cells[10], cells[11]}, below[4] = {cells[0], cells[1], cells[2]};
    efil_to_nibbles(middle);
    efil_to_nibbles(above);
    efil_to_nibbles(below);
    efil_two next = {{0}, {0}};
    efil_vector fifth = cells[7], sixth = cells[8];
#pragma GCC unroll 8
    for (int bit = 7; bit >= 0; bit--, fifth += fifth, sixth += sixth) {
        efil_vector index = efil_nibble(middle, bit), if_fifth = index | (~fifth & top_bits);
        efil_vector indices[4] = {index, if_fifth, index | (~sixth & top_bits),
                                  if_fifth | (~sixth & top_bits)};
        next.upper = efil_look_up_cell(circuit->terms[0], indices, efil_nibble(above, bit), next.upper);
        next.lower = efil_look_up_cell(circuit->terms[1], indices, efil_nibble(below, bit), next.lower);
    }
    return next;
}

#else

/* Evaluates the polynomial depth first, so that few sums are pending at a time. */
EFIL_INLINE efil_two efil_any_table(const efil_circuit *circuit, const efil_vector cells[12]) {
    efil_vector functions[2][16];
    efil_tabulate(cells[4], cells[3], functions[0]);
    efil_tabulate(cells[1], cells[0], functions[1]);
    const uint8_t *coefficients = efil_leaves_afresh(circuit->coefficients);
    efil_two pending[8];
#pragma GCC unroll 128
    for (unsigned term = 0; term < 128; term++) {
        efil_two sum = {efil_leaf_value(functions[0], coefficients[term]),
                        efil_leaf_value(functions[1], coefficients[term])};
        const int depth = __builtin_ctz(~term);
#pragma GCC unroll 7
        for (int level = 0; level < depth; level++)
            sum = (efil_two){pending[level].upper ^ (cells[level + 5] & sum.upper),
                             pending[level].lower ^ (cells[level + 2] & sum.lower)};
        pending[depth] = depth ? (efil_two){efil_by_now(sum.upper), efil_by_now(sum.lower)} : sum;
    }
    return pending[7];
}

#endif

#endif
