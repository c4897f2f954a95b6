#include "solve/beam/energy.h"

#include "base/minmax.h"
#include "board/rule.h"

#include <efil/edit.h>
#include <math.h>

/* More soups tell rare blocks apart better, and take a quarter of a millisecond each. Young ones are too
 * dense to favour sparse parents, and old ones hold little but still lifes. */
enum { SOUPS = 32, FIRST_COUNTED = 6, LAST_COUNTED = 22 };
/* A block is taken to be as common as its 3x3 parts suggest, until it is seen or missed about so many times.
 */
static const double PSEUDOCOUNT = 3, UNSEEN_GATE = 0.05;
/* Added for each live cell, in nats. More makes ancestors sparser, and more often orphans. */
static const double CELL_PRICE = 0.15;

/* Masks of a 3x3 gate, and of a block: without the bottom row, the right column, and both. */
enum {
    GATE_UPPER = 0770,
    GATE_LEFT = 0666,
    GATE_CORNER = 0660,
    UPPER = 0xFFF0,
    LEFT = 0xEEEE,
    CORNER = 0xEEE0
};

typedef struct tallies {
    uint32_t seen[EFIL_BLOCKS_OF_16];
    float whole[EFIL_BLOCKS_OF_16], upper[EFIL_BLOCKS_OF_16], left[EFIL_BLOCKS_OF_16],
        corner[EFIL_BLOCKS_OF_16];
    double gates[EFIL_NEIGHBOURHOODS], gate_upper[EFIL_NEIGHBOURHOODS], gate_left[EFIL_NEIGHBOURHOODS],
        gate_corner[EFIL_NEIGHBOURHOODS];
} tallies;

/* Adds each block's images under the symmetries that the rule has. */
static void symmetrise(const efil_rule *rule, tallies *counts) {
    int symmetries = 0;
    for (unsigned symmetry = 0; symmetry < EFIL_SQUARE_SYMMETRIES; symmetry++)
        symmetries += efil_rule_has_symmetry(rule, symmetry);
    for (unsigned symmetry = 0; symmetry < EFIL_SQUARE_SYMMETRIES; symmetry++) {
        if (!efil_rule_has_symmetry(rule, symmetry)) continue;
        uint16_t images[2][256] = {{0}};
        for (unsigned cell = 0; cell < 16; cell++) {
            unsigned x = cell % 4 ^ (symmetry & 1 ? 3 : 0), y = cell / 4 ^ (symmetry & 2 ? 3 : 0);
            for (unsigned half = 0; half < 256; half++)
                if (half >> cell % 8 & 1)
                    images[cell / 8][half] |= (uint16_t)(1U << (symmetry & 4 ? 4 * x + y : 4 * y + x));
        }
        for (unsigned block = 0; block < EFIL_BLOCKS_OF_16; block++)
            counts->whole[images[0][block & 255] | images[1][block >> 8]] +=
                (float)counts->seen[block] / (float)symmetries;
    }
}

/* The chance of a gate's bottom-right cell, given the rest (Kikuchi's approximation). */
static double chance_in_gate(const tallies *counts, unsigned gate) {
    return counts->gates[gate] * counts->gate_corner[gate & GATE_CORNER] /
           (counts->gate_upper[gate & GATE_UPPER] * counts->gate_left[gate & GATE_LEFT]);
}

static double chance_in_block(const tallies *counts, unsigned block) {
    return (double)counts->whole[block] * counts->corner[block & CORNER] /
           ((double)counts->upper[block & UPPER] * counts->left[block & LEFT]);
}

static void tally_gates(tallies *counts) {
    for (unsigned block = 0; block < EFIL_BLOCKS_OF_16; block++)
        counts->gates[efil_gate_of_block(block)] += counts->whole[block];
    for (unsigned gate = 0; gate < EFIL_NEIGHBOURHOODS; gate++) {
        double count = counts->gates[gate] += UNSEEN_GATE;
        counts->gate_upper[gate & GATE_UPPER] += count;
        counts->gate_left[gate & GATE_LEFT] += count;
        counts->gate_corner[gate & GATE_CORNER] += count;
    }
}

static void smooth_blocks(tallies *counts) {
    for (unsigned block = 0; block < EFIL_BLOCKS_OF_16; block++) {
        unsigned north_east = efil_gate_of_block(block >> 4), south_west = efil_gate_of_block(block >> 1);
        double expected = counts->gates[efil_gate_of_block(block >> 5)] * counts->gates[north_east] /
                          counts->gate_left[north_east & GATE_LEFT] * counts->gates[south_west] /
                          counts->gate_upper[south_west & GATE_UPPER] *
                          chance_in_gate(counts, efil_gate_of_block(block));
        float count = counts->whole[block] =
            (float)(expected * (counts->whole[block] + PSEUDOCOUNT) / (expected + PSEUDOCOUNT));
        counts->upper[block & UPPER] += count;
        counts->left[block & LEFT] += count;
        counts->corner[block & CORNER] += count;
    }
}

static int16_t energy_of(double relative_chance) {
    return (int16_t)efil_max(efil_min(-logf((float)relative_chance) * EFIL_NAT, 1e4F), -1e4F);
}

static void fill_tables(const efil_rule *rule, const tallies *counts, efil_energy *energy) {
    efil_block_energy gates[EFIL_NEIGHBOURHOODS];
    efil_prior_fit(rule, counts->gates, 1, &energy->prior);
    for (unsigned gate = 0; gate < EFIL_NEIGHBOURHOODS; gate++) {
        gates[gate] =
            (efil_block_energy){.energy = energy_of(chance_in_gate(counts, gate) / chance_in_gate(counts, 0)),
                                .gate = (uint16_t)efil_belief_index(gate),
                                .result = efil_rule_next(rule, gate)};
        energy->any_result[gate] = energy->prior.weights[0][gate] + energy->prior.weights[1][gate];
    }
    double empty = chance_in_block(counts, 0);
    for (unsigned block = 0; block < EFIL_BLOCKS_OF_16; block++) {
        efil_block_energy entry = gates[efil_gate_of_block(block)];
        int16_t whole = (int16_t)(energy_of(chance_in_block(counts, block) / empty) +
                                  (block & 1) * CELL_PRICE * EFIL_NAT);
        entry.beyond_gate = (int16_t)(whole - entry.energy);
        entry.energy = whole;
        energy->blocks[block] = entry;
    }
}

efil_energy *efil_energy_learn(const efil_rule *rule, efil_job *job) {
    tallies *counts = efil_alloc(job, 1, sizeof *counts);
    efil_energy *energy = counts ? efil_alloc(job, 1, sizeof *energy) : NULL;
    if (energy) {
        for (int soup = 0; soup < SOUPS; soup++)
            efil_count_soup_blocks(rule, (uint64_t)soup, FIRST_COUNTED, LAST_COUNTED, true, counts->seen);
        symmetrise(rule, counts);
        tally_gates(counts);
        smooth_blocks(counts);
        fill_tables(rule, counts, energy);
        energy->transposable = efil_rule_has_symmetry(rule, EFIL_TRANSPOSE);
    }
    efil_release(job, counts);
    return energy;
}

void efil_energy_price_faults(efil_energy *energy, int fault) {
    energy->fault = fault;
    efil_prior_allow_faults(&energy->prior, expf((float)-fault / EFIL_NAT));
}
