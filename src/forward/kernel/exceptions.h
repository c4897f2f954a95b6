/* Most isotropic rules that people use are a B/S rule with a letter or two changed. They run as that B/S
 * rule, and then jump to compiled code for each such letter, which flips the cells that have it. */
#ifndef EFIL_FORWARD_KERNEL_EXCEPTIONS_H
#define EFIL_FORWARD_KERNEL_EXCEPTIONS_H

#include "forward/kernel/isotropic.h"
#include "forward/kernel/kernel.h"

/* How to tell each letter from the others of its count, in the order "cekainyqjrtwz". Counts above 4 have the
 * same tests, of the dead neighbours. */
#define EFIL_LETTERS_OF_1(X, count) X(count, 0, a.odd_corners) X(count, 1, a.odd_edges)
#define EFIL_LETTERS_OF_2(X, count)                                                                          \
    X(count, 0, a.bent_corners)                                                                              \
    X(count, 1, a.bent_edges)                                                                                \
    X(count, 2, a.odd_corners &a.odd_apart)                                                                  \
    X(count, 3, a.odd_corners & ~a.odd_apart)                                                                \
    X(count, 4, a.facing_edges)                                                                              \
    X(count, 5, a.facing_corners)
#define EFIL_LETTERS_OF_3(X, count)                                                                          \
    X(count, 0, a.facing_corners &a.odd_corners)                                                             \
    X(count, 1, a.facing_edges &a.odd_edges)                                                                 \
    X(count, 2, a.bent_edges &a.odd_corner_in_line &a.edges_turned)                                          \
    X(count, 3, a.bent_edges &a.odd_corner_in_line & ~a.edges_turned)                                        \
    X(count, 4, a.bent_corners &a.odd_edge_in_line & ~a.corners_turned)                                      \
    X(count, 5, a.bent_corners & ~a.odd_edge_in_line)                                                        \
    X(count, 6, a.bent_corners &a.odd_edge_in_line &a.corners_turned)                                        \
    X(count, 7, a.facing_corners & ~a.odd_corners)                                                           \
    X(count, 8, a.bent_edges & ~a.odd_corner_in_line)                                                        \
    X(count, 9, a.facing_edges &a.odd_corners)
#define EFIL_LETTERS_OF_4(X, count)                                                                          \
    X(count, 0, a.all_corners)                                                                               \
    X(count, 1, a.all_edges)                                                                                 \
    X(count, 2, a.bent_edges &a.falling &a.bent_apart)                                                       \
    X(count, 3, a.bent_edges &a.falling & ~a.bent_apart)                                                     \
    X(count, 4, a.bent_corners & ~a.across & ~a.edges_turned)                                                \
    X(count, 5, a.odd_corners &a.facing_corners & ~a.odd_apart)                                              \
    X(count, 6, a.odd_corners &a.facing_corners &a.odd_apart)                                                \
    X(count, 7, a.bent_edges & ~a.falling & a.corners_turned)                                                \
    X(count, 8, a.odd_corners &a.facing_edges &a.odd_apart)                                                  \
    X(count, 9, a.odd_corners &a.facing_edges & ~a.odd_apart)                                                \
    X(count, 10, a.bent_corners & ~a.across & a.edges_turned)                                                \
    X(count, 11, a.bent_edges & ~a.falling & ~a.corners_turned)                                              \
    X(count, 12, a.facing_edges &a.facing_corners)

/* The cells in that state whose neighbours have that count, which is from 1 to 7. */
EFIL_INLINE efil_vector efil_with_count(efil_vector cells, efil_sum sum, int live, int count) {
    const int total = live + count;
    return (live ? cells : ~cells) & (total & 1 ? sum.ones : ~sum.ones) & (total & 2 ? sum.twos : ~sum.twos) &
           (total & 4 ? sum.fours : ~sum.fours);
}

/* The empty statement keeps the compiler from hoisting loads and work out of the cases. */
#define EFIL_FLIP(live, count, letter, test)                                                                 \
    case EFIL_CLASS(live, count, letter): {                                                                  \
        __asm__ volatile("" : "+r"(cell));                                                                   \
        EFIL_PIN(next.upper);                                                                                \
        EFIL_PIN(next.lower);                                                                                \
        efil_arrangement a = efil_arrangement_at(cell, across, (count) > 4);                                 \
        next.found.upper ^= (test)&efil_with_count(cell[0], next.upper, live, count);                        \
        a = efil_arrangement_at(cell + 1, across, (count) > 4);                                              \
        next.found.lower ^= (test)&efil_with_count(cell[1], next.lower, live, count);                        \
        break;                                                                                               \
    }
#define EFIL_FLIPS(count, letter, test) EFIL_FLIP(0, count, letter, test) EFIL_FLIP(1, count, letter, test)

/* Corrects what the B/S rule has found for two rows. */
EFIL_INLINE efil_two efil_flip_exceptions(const efil_circuit *circuit, const efil_vector *cell,
                                          ptrdiff_t across, efil_lookup next) {
    const uint8_t *exception = circuit->exceptions, *const end = exception + circuit->exception_count;
    do {
        switch (*exception) {
            EFIL_LETTERS_OF_1(EFIL_FLIPS, 1)
            EFIL_LETTERS_OF_2(EFIL_FLIPS, 2)
            EFIL_LETTERS_OF_3(EFIL_FLIPS, 3)
            EFIL_LETTERS_OF_4(EFIL_FLIPS, 4)
            EFIL_LETTERS_OF_3(EFIL_FLIPS, 5)
            EFIL_LETTERS_OF_2(EFIL_FLIPS, 6)
            EFIL_LETTERS_OF_1(EFIL_FLIPS, 7)
        default: __builtin_unreachable();
        }
    } while (++exception != end);
    return next.found;
}

#endif
