/* The one kernel: a generation for a vector of cells at once, for *_simd.c files.
 *
 * Each bit of a vector is a cell. How cells are laid out is the engine's affair: it supplies each row's
 * vectors of left neighbours, cells and right neighbours. A row's horizontal sum serves the three rows that
 * use it, and two rows are stepped together because they share the sum of both.
 *
 * `kind` must be a constant, so that each caller compiles to one loop for each kind. A TABLE rule goes
 * through line.h instead. */
#ifndef EFIL_FORWARD_KERNEL_KERNEL_H
#define EFIL_FORWARD_KERNEL_KERNEL_H

#include "base/vector.h"
#include "forward/kernel/circuit.h"

typedef struct efil_two {
    efil_vector upper, lower;
} efil_two;

/* The compiler drops the fields that a kind does not use. */
typedef struct efil_row {
    efil_vector left, centre, right;
    efil_vector low, high; /* the sum of those three */
} efil_row;

EFIL_INLINE efil_vector efil_odd(efil_vector a, efil_vector b, efil_vector c) {
    return EFIL_VECTOR_BITS == 512 ? EFIL_LOGIC3(0x96, a, b, c) : a ^ b ^ c;
}

/* Beside efil_odd of the same arguments it shares a ^ b. */
EFIL_INLINE efil_vector efil_majority(efil_vector a, efil_vector b, efil_vector c) {
    return EFIL_VECTOR_BITS == 512 ? EFIL_LOGIC3(0xE8, a, b, c) : (a & b) | ((a ^ b) & c);
}

EFIL_INLINE efil_row efil_row_of(efil_vector left, efil_vector centre, efil_vector right) {
#ifdef __AVX512F__
    /* Otherwise gcc loads these again for each use, and loads become the limit. */
    __asm__("" : "+v"(centre), "+v"(right));
#endif
    efil_vector low = efil_odd(left, centre, right);
    /* This form of the majority lets the sum overwrite `left`. */
    return (efil_row){left, centre, right, low,
                      EFIL_VECTOR_BITS == 512 ? EFIL_LOGIC3(0xD4, right, centre, low)
                                              : efil_majority(left, centre, right)};
}

/* Where the neighbours are whole vectors. */
EFIL_INLINE efil_row efil_row_across(const efil_vector *cell, ptrdiff_t across) {
    return efil_row_of(cell[-across], cell[0], cell[across]);
}

/* Where each word is 64 cells side by side. */
EFIL_INLINE efil_row efil_row_of_words(efil_vector cells) {
    return efil_row_of(cells << 1, cells, cells >> 1);
}

/* Where the words continue one row. It reads a word more on each side. */
EFIL_INLINE efil_row efil_row_at(const uint64_t *words) {
    efil_vector centre = efil_load(words);
    return efil_row_of(centre << 1 | efil_load(words - 1) >> 63, centre,
                       centre >> 1 | efil_load(words + 1) << 63);
}

/* B3/S23 for a cell of `upper` or `lower`, whose third row is `outer`. What depends on those two rows alone
 * is computed once for both, so a cell costs 6 three-input or 12 two-input operations after its row's sum. A
 * search found these circuits, and their wires have no plain meaning; a test tries every input. */
EFIL_INLINE efil_vector efil_life(efil_row upper, efil_row lower, efil_row outer, efil_vector cell) {
#if EFIL_VECTOR_BITS == 512
    /* The instruction overwrites its first operand, so that is one that is not needed again. */
    efil_vector p = upper.high & lower.high, q = EFIL_LOGIC3(0xE6, p, lower.low, upper.low);
    efil_vector r = EFIL_LOGIC3(0xDC, upper.low, p, q), s = EFIL_LOGIC3(0x56, upper.high, lower.high, r);
    efil_vector t = EFIL_LOGIC3(0xDA, q, cell, outer.low), u = EFIL_LOGIC3(0x6F, cell, s, outer.high);
    return EFIL_LOGIC3(0xA3, t, u, EFIL_LOGIC3(0x46, r, s, outer.high));
#else
    efil_vector p = upper.low ^ lower.low, q = upper.high ^ lower.high, r = upper.high & lower.high;
    efil_vector s = q ^ lower.low, t = p | (upper.low ^ outer.low);
    return (cell | (p ^ outer.low)) & (r ^ (s | t)) & ~(t ^ outer.high ^ q);
#endif
}

/* The sum of nine cells, modulo 8. */
typedef struct efil_sum {
    efil_vector ones, twos, fours;
} efil_sum;

EFIL_INLINE efil_sum efil_sum_of(efil_row upper, efil_row lower, efil_row outer) {
    efil_vector ones = upper.low ^ lower.low, carry = upper.low & lower.low;
    efil_vector twos = efil_odd(upper.high, lower.high, carry),
                fours = efil_majority(upper.high, lower.high, carry);
    efil_vector to_twos = ones & outer.low, to_fours = efil_majority(twos, outer.high, to_twos);
    return (efil_sum){ones ^ outer.low, efil_odd(twos, outer.high, to_twos), fours ^ to_fours};
}

/* The sums of two cells, and a table's entries for them. */
typedef struct efil_lookup {
    efil_sum upper, lower;
    efil_two found;
} efil_lookup;

/* Keeps the compiler from hoisting the cases' work out of them, which would spill the registers. */
#if defined(__x86_64__) && (EFIL_VECTOR_BITS == 128 || EFIL_VECTOR_BITS == 256)
#define EFIL_PIN(sum) __asm__ volatile("" : "+v"((sum).ones), "+v"((sum).twos), "+v"((sum).fours))
#else
#define EFIL_PIN(sum)
#endif

#define EFIL_CASE(table)                                                                                     \
    case (table):                                                                                            \
        EFIL_PIN(upper);                                                                                     \
        EFIL_PIN(lower);                                                                                     \
        first = EFIL_LOGIC3((table), upper.fours, upper.twos, upper.ones);                                   \
        second = EFIL_LOGIC3((table), lower.fours, lower.twos, lower.ones);                                  \
        break;
#define EFIL_4_CASES(n) EFIL_CASE(n) EFIL_CASE((n) + 1) EFIL_CASE((n) + 2) EFIL_CASE((n) + 3)
#define EFIL_16_CASES(n) EFIL_4_CASES(n) EFIL_4_CASES((n) + 4) EFIL_4_CASES((n) + 8) EFIL_4_CASES((n) + 12)
#define EFIL_64_CASES(n)                                                                                     \
    EFIL_16_CASES(n) EFIL_16_CASES((n) + 16) EFIL_16_CASES((n) + 32) EFIL_16_CASES((n) + 48)

/* A jump that always goes the same way costs far less than applying the table as masks would. */
EFIL_INLINE efil_lookup efil_look_up(uint8_t table, efil_sum upper, efil_sum lower) {
    efil_vector first, second;
    switch (table) {
        EFIL_64_CASES(0)
        EFIL_64_CASES(64) EFIL_64_CASES(128) EFIL_64_CASES(192) default : __builtin_unreachable();
    }
    return (efil_lookup){upper, lower, {first, second}};
}

/* A sum of 0 or 1 modulo 8 is really 8 or 9 if one of its rows alone has two. Leaves out `except`. */
EFIL_INLINE efil_vector efil_wraps(efil_row row, efil_sum sum, efil_vector except) {
    return row.high & ~(sum.twos | sum.fours | except);
}

EFIL_INLINE efil_lookup efil_counts(const efil_circuit *circuit, efil_row above, efil_row upper,
                                    efil_row lower, efil_row below) {
    efil_lookup change = efil_look_up(circuit->live_change, efil_sum_of(upper, lower, above),
                                      efil_sum_of(upper, lower, below));
    efil_sum first = change.upper, second = change.lower;
    efil_two next = {change.found.upper & upper.centre, change.found.lower & lower.centre};
    /* Eight neighbours make 8 for a dead cell and 9 for a live one. */
    if (circuit->flips == EFIL_FLIP_LIVE) {
        next.upper ^= efil_wraps(lower, first, ~first.ones);
        next.lower ^= efil_wraps(lower, second, ~second.ones);
    } else if (circuit->flips == EFIL_FLIP_DEAD) {
        next.upper ^= efil_wraps(lower, first, upper.centre);
        next.lower ^= efil_wraps(lower, second, lower.centre);
    } else if (circuit->flips) {
        next.upper ^= efil_wraps(lower, first, first.ones ^ upper.centre);
        next.lower ^= efil_wraps(lower, second, second.ones ^ lower.centre);
    }
    efil_lookup dead = efil_look_up(circuit->dead_table, first, second);
    return (efil_lookup){
        dead.upper, dead.lower, {next.upper ^ dead.found.upper, next.lower ^ dead.found.lower}};
}

/* The next generation of the middle two of four rows. */
EFIL_INLINE efil_two efil_step_two(efil_circuit_kind kind, const efil_circuit *circuit, efil_row above,
                                   efil_row upper, efil_row lower, efil_row below) {
    if (kind == EFIL_CIRCUIT_LIFE)
        return (efil_two){efil_life(upper, lower, above, upper.centre),
                          efil_life(upper, lower, below, lower.centre)};
    return efil_counts(circuit, above, upper, lower, below).found;
}

#endif
