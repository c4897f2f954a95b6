/* What a rule makes of a small random torus. */
#ifndef EFIL_SOLVE_BELIEFS_SOUP_H
#define EFIL_SOLVE_BELIEFS_SOUP_H

#include <efil/setting.h>

#define EFIL_SOUP_DENSITY 0.35
enum { EFIL_BLOCKS_OF_16 = 1 << 16 };

/* A block is four rows of four bits, with the top-left cell highest. This is its bottom-right 3x3 cells. */
static inline unsigned efil_gate_of_block(unsigned block) {
    return (block >> 2 & 0700) | (block >> 1 & 070) | (block & 07);
}

/* Adds to `counts` the blocks of one soup, in each generation from `first` to `last`: whole, or only their
 * gates. */
void efil_count_soup_blocks(const efil_rule *rule, uint64_t soup, int first, int last, bool whole,
                            uint32_t *counts);

#endif
