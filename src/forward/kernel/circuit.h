/* A rule, prepared for the bit-parallel kernel. */
#ifndef EFIL_FORWARD_KERNEL_CIRCUIT_H
#define EFIL_FORWARD_KERNEL_CIRCUIT_H

#include "board/rule.h"

typedef enum efil_circuit_kind {
    EFIL_CIRCUIT_LIFE,
    EFIL_CIRCUIT_COUNTS,
    EFIL_CIRCUIT_TABLE
} efil_circuit_kind;

enum { EFIL_FLIP_DEAD = 1, EFIL_FLIP_LIVE = 2 };

enum { EFIL_ISOTROPIC_LEAVES = 29 };

/* A number for a class of neighbourhoods: the cell, its 1 to 7 live neighbours and their Hensel letter. */
#define EFIL_CLASS(live, count, letter) (((live)*7 + (count)-1) * EFIL_MOST_LETTERS + (letter))

typedef struct efil_circuit {
    efil_circuit_kind kind;

    /* COUNTS: the next state of a dead cell, and where a live one differs, by the sum of all nine cells,
     * modulo 8. Eight live neighbours then look like none; `flips` says for which cells that is wrong. */
    uint8_t dead_table, live_change, flips;

    /* The rest is for TABLE, and line.h says which form is used when.
     *
     * An isotropic rule is the nearest COUNTS rule, in the fields above, except for these classes. At most
     * half of each count's letters can differ. It is also the circuit of isotropic.h with these leaves. */
    bool isotropic;
    uint8_t exception_count, exceptions[2 * (1 + 3 + 5 + 6 + 5 + 3 + 1)];
    uint8_t leaves[EFIL_ISOTROPIC_LEAVES];

    /* For the upper and the lower of two rows, and by the six cells of those rows, a byte with the next state
     * for each three cells of the remaining row. Of three cells the left one is the lowest bit, as in a row
     * of a window. */
    uint8_t outcomes[2][64];

    /* Such bytes, with the right cell lowest, for look-ups by only four of the six cells. A byte is the XOR
     * of terms: one always, one if the fifth is live, one if the sixth is, and one if both are. */
    uint8_t terms[2][4][16];

    /* The rule as a polynomial in its first seven cells, whose coefficients are leaves: functions of the last
     * two. */
    uint8_t coefficients[128];
} efil_circuit;

efil_circuit efil_circuit_of(const efil_rule *rule);

#endif
