/* Generalised belief propagation on 3x3 blocks (Kikuchi's approximation).
 *
 * Each gate has a *belief*: a weight for each of its 512 neighbourhoods. Adjacent gates share six cells, and
 * tell each other in a *message* how much they like each of those 64 states. A belief is the prior, times the
 * weight of the result that the neighbourhood gives, times the four messages that come in. A message going
 * out is the belief summed over the three cells that the neighbour lacks, over the message that came from
 * there.
 *
 * Four gates share each 2x2 corner, so what is known about it would go round them and count again and again.
 * Dividing each message by a root of its two corners' beliefs stops that. At `warmth` 1 the correction is
 * exact; below 1 beliefs feed on themselves and freeze into a single choice.
 *
 * Weights are kept in *groups* of 16, one for each state of the four cells beside the centre: bit s of the
 * place in a group is the cell on side s. The centre and the corners choose the group. A message lacks the
 * cell on its far side, so the centre takes that bit, and its two corners choose among four groups. Then
 * nearly all the work is on whole groups. */
#ifndef EFIL_SOLVE_BELIEFS_BELIEF_H
#define EFIL_SOLVE_BELIEFS_BELIEF_H

#include "base/simd.h"

/* The opposite of a side is side ^ 1. */
enum { EFIL_NORTH, EFIL_SOUTH, EFIL_WEST, EFIL_EAST, EFIL_SIDES, EFIL_SHARED_STATES = 64 };

typedef struct efil_opinion {
    _Alignas(64) float weights[EFIL_SHARED_STATES];
} efil_opinion;

/* Indexed by efil_belief_index. */
typedef struct efil_prior {
    _Alignas(64) float weights[2][512]; /* by result: 0 where the rule gives the other one */
    _Alignas(64) float known[2][512];   /* by wanted result: both of those, the other one all but ruled out */
    efil_opinion resting[EFIL_SIDES];   /* what a neighbour that knows nothing says */
} efil_prior;

static inline unsigned efil_cells_beside(unsigned neighbourhood) {
    return (neighbourhood >> 7 & 1) | (neighbourhood & 2) | (neighbourhood >> 3 & 4) | (neighbourhood & 8);
}

/* From the highest bit: the centre, the corners NW, NE, SW and SE, and the place in the group. */
static inline unsigned efil_belief_index(unsigned neighbourhood) {
    return (neighbourhood & 16) << 4 | (neighbourhood >> 1 & 128) | (neighbourhood & 64) |
           (neighbourhood & 4) << 3 | (neighbourhood & 1) << 4 | efil_cells_beside(neighbourhood);
}

/* Where a neighbourhood's shared cells are in the message that comes in from one side. */
static inline unsigned efil_shared_state(unsigned neighbourhood, int side) {
    unsigned first = side == EFIL_SOUTH ? 2 : side == EFIL_EAST ? 6 : 8;
    unsigned second = side == EFIL_NORTH ? 6 : side == EFIL_WEST ? 2 : 0;
    unsigned far = 1U << (side ^ 1);
    return (neighbourhood >> first & 1) << 5 | (neighbourhood >> second & 1) << 4 |
           (efil_cells_beside(neighbourhood) & ~far) | (neighbourhood & 16 ? far : 0);
}

/* One gate's turn. Odds are of live against dead. */
typedef struct efil_turn {
    const efil_opinion *in;        /* from each side */
    efil_opinion *out[EFIL_SIDES]; /* to each side; NULL where there is no gate */
    const float *known;            /* a row of the prior's `known`; NULL if the result is open */
    const efil_prior *prior;
    float warmth;
    float centre_odds, result_odds; /* in: what the other steps say. out: what this gate says */
} efil_turn;

/* The centre's odds come back with those given counted in, and the result's without. */
typedef void efil_turn_taker(efil_turn *turn);
EFIL_SIMD_DECLARE(efil_turn_taker, efil_take_turn);

/* Logarithms of chances are whole numbers of 1 / EFIL_NAT. */
enum { EFIL_NAT = 64 };

/* For each neighbourhood of a gate whose result is known: how surprising its south-east cell is, given the
 * other eight. Over a window these add up to the surprise of all its cells. The cells in `ignored`, a mask
 * of belief indices, are summed out first. */
typedef void efil_cell_weigher(const efil_opinion in[EFIL_SIDES], const float *known, unsigned ignored,
                               int32_t surprises[512]);
EFIL_SIMD_DECLARE(efil_cell_weigher, efil_weigh_last_cell);

#endif
