/* The backward problem laid out for a sweep: a stack of parent rows, each held in one word.
 *
 * Three consecutive rows decide one row of the child, so a sweep needs to remember only the last two. Such a
 * pair is a *state*, and *layer* y is the set of states of rows y and y + 1. A parent is a path through all
 * the layers. Bit x of a row is column x, and a *triple* is three adjacent cells with the leftmost in bit 0.
 *
 * The lattice is read off the problem's grid of variables, and knows no topology by name. It has three ways
 * to say that two places hold the same cell: the rows may wrap; the last layer may have to repeat the first
 * (it *closes*); and any other repeated cell is *pinned*, that is, fixed to each of its values in turn. */
#ifndef EFIL_BACKWARD_COUNT_LATTICE_H
#define EFIL_BACKWARD_COUNT_LATTICE_H

#include "solve/problem.h"

#include <assert.h>

enum { EFIL_MAX_WIDTH = 32, EFIL_MAX_HEIGHT = 1 << 20, EFIL_MAX_PINS = 24, EFIL_EDGE = 1 };

typedef enum efil_direction { EFIL_DOWN, EFIL_UP } efil_direction;

typedef struct efil_lattice_row {
    uint32_t free, live;    /* the cells that may be either, and those that are fixed live */
    uint64_t cared, wanted; /* the child cells that are specified, and live; column x is bit x + EFIL_EDGE */
} efil_lattice_row;

/* Bit 8 * behind + ahead of word `middle`: whether these triples of three consecutive rows go together. */
typedef struct efil_triples {
    uint64_t by_middle[8];
} efil_triples;

typedef struct efil_lattice {
    int width;  /* at least 3; columns outside it are dead, unless the rows wrap */
    int period; /* how many columns there are before they repeat; 0 if they do not */
    size_t height;
    efil_lattice_row *lines;
    efil_triples gives_live[2]; /* by direction */

    bool closes;
    bool cyclic; /* it closes with no twist or shift, so that any layer can serve as the first */
    uint8_t closure[2][EFIL_MAX_WIDTH]; /* for each cell of the last two rows, its bit in the first state */

    int pin_count;
    const efil_problem *problem;
    int32_t *variables; /* height x width: the parent cell that each place holds, or EFIL_FIXED_DEAD */
    int32_t pins[EFIL_MAX_PINS];
} efil_lattice;

/* All that one step of a sweep must satisfy, as it adds the row ahead and forgets the row behind. */
typedef struct efil_transfer {
    int width;
    bool wraps;
    /* By centre column. Unless the rows wrap, the first and last are unused: the checks at the edges, like
     * the fixed cells of the row ahead, are folded into their neighbours. */
    efil_triples allowed[EFIL_MAX_WIDTH];
} efil_transfer;

/* Lays the problem out with its rows, or if `turned` its columns, as the rows. `fits` is false, and there is
 * nothing to free, if that passes a limit above. */
efil_status efil_lattice_init(efil_lattice *lattice, const efil_problem *problem, bool turned, efil_job *job,
                              bool *fits);
void efil_lattice_free(efil_lattice *lattice, efil_job *job);
/* A copy whose cells can be fixed. It owns only its lines: release those. */
efil_status efil_lattice_copy(const efil_lattice *lattice, efil_job *job, efil_lattice *copy);
/* Fixes every place that holds a variable, which then needs no pin. */
void efil_lattice_fix(efil_lattice *lattice, int32_t variable, bool live);

/* The step whose child row is centred on row `middle`. */
void efil_lattice_transfer(const efil_lattice *lattice, size_t middle, efil_direction direction,
                           efil_transfer *transfer);
/* A step that allows every value of row `ahead`. */
void efil_lattice_free_transfer(const efil_lattice *lattice, size_t ahead, efil_transfer *transfer);

/* Fixes the first and last layers to those of one closed path. False if the lattice rules that out. */
bool efil_lattice_fix_ends(efil_lattice *lattice, uint64_t first);
/* The last state of a closed path, from its first. */
uint64_t efil_lattice_close(const efil_lattice *lattice, uint64_t first);

static inline bool efil_row_allows(const efil_lattice_row *line, uint32_t row) {
    return (row & ~line->free) == line->live;
}

static inline void efil_row_fix(efil_lattice_row *line, uint32_t cells, uint32_t values) {
    line->free &= ~cells;
    line->live = (line->live & ~cells) | (values & cells);
}

/* Of a layer's two rows, the one that the next step keeps. */
static inline size_t efil_middle_row(size_t layer, efil_direction direction) {
    return layer + (direction == EFIL_DOWN);
}

static inline size_t efil_lattice_layers(const efil_lattice *lattice) { return lattice->height - 1; }
/* Rows of up to three cells lie within one triple, which is then all that their wrapping affects. */
static inline bool efil_lattice_wraps(const efil_lattice *lattice) { return lattice->period > 3; }

/* The layer at which a sweep with lists starts. An end row that is free, as a patch's is, makes its layer by
 * far the largest, so its values are counted without being listed. */
static inline size_t efil_first_listed_layer(const efil_lattice *lattice, efil_direction direction) {
    size_t last = efil_lattice_layers(lattice) - 1;
    bool skips = last >= 3 && !lattice->period && lattice->width < EFIL_MAX_WIDTH &&
                 lattice->lines[direction == EFIL_DOWN ? 0 : last + 1].free;
    return direction == EFIL_DOWN ? skips : last - skips;
}

static inline uint64_t efil_state(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }
static inline uint32_t efil_high_row(uint64_t state) { return (uint32_t)(state >> 32); }
static inline uint32_t efil_low_row(uint64_t state) { return (uint32_t)state; }
static inline uint64_t efil_swap_rows(uint64_t state) { return state << 32 | state >> 32; }

static inline uint32_t efil_low_bits(int count) { return (uint32_t)((1ULL << count) - 1); }

static inline uint32_t efil_mirror_row(uint32_t row, int width) {
    row = (row & 0x55555555) << 1 | (row >> 1 & 0x55555555);
    row = (row & 0x33333333) << 2 | (row >> 2 & 0x33333333);
    row = (row & 0x0F0F0F0F) << 4 | (row >> 4 & 0x0F0F0F0F);
    return __builtin_bswap32(row) >> (32 - width);
}

/* Moves bit `by` of a row of `width` bits to bit 0; `by` is from 0 to `width`. */
static inline uint32_t efil_rotate_row(uint32_t row, int by, int width) {
    assert(by >= 0 && by <= width);
    return (uint32_t)(((uint64_t)row << width | row) >> by) & efil_low_bits(width);
}

static inline bool efil_triples_allow(const efil_triples *triples, unsigned behind, unsigned middle,
                                      unsigned ahead) {
    return triples->by_middle[middle] >> (8 * behind + ahead) & 1;
}

#endif
