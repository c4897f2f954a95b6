/* Drawing the rows that follow one state, each by the guide's guess for it.
 *
 * With the state fixed, that guess is a product along the row of factors that each see a few adjacent cells.
 * One pass from the right thus sums it over every way to finish every partial row, and a walk from the left
 * can then share its draws out exactly, without ever meeting a dead end. If the rows wrap, the pass goes on
 * for a strip beyond the end as though those were new cells, and a finished row is checked against its own
 * start. */
#ifndef EFIL_BACKWARD_COUNT_ESTIMATE_CHAIN_H
#define EFIL_BACKWARD_COUNT_ESTIMATE_CHAIN_H

#include "backward/count/estimate/guide.h"

enum { EFIL_MOST_LINKS = EFIL_MAX_WIDTH + EFIL_GUIDE_SPAN - 1 };

/* The sums start this high, since factors only shrink them, and there are at most 2^39 terms. */
#define EFIL_CHAIN_START 0x1p85F

typedef struct efil_chain {
    int links; /* one for each cell */
    /* By cell: the factors of the window that ends there, from the first whole one on; and the triples that
     * may. */
    const uint16_t *factors[EFIL_MOST_LINKS];
    uint8_t triples[EFIL_MOST_LINKS];
    /* By cell, and the cells up to it that later factors see: the sum over all later cells. */
    _Alignas(64) float sums[EFIL_MOST_LINKS][EFIL_WINDOWS / 2];
} efil_chain;

typedef void efil_chain_kernel(efil_chain *chain);
EFIL_SIMD_DECLARE(efil_chain_kernel, efil_sum_chain);

#endif
