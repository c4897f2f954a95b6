#include "backward/count/estimate/seeds.h"

#include <math.h>

enum {
    SPAN = EFIL_GUIDE_SPAN,
    HALF = EFIL_WINDOWS / 2,
    PAIRS = EFIL_WINDOWS * EFIL_WINDOWS,
    DRAWS_PER_CHECK = 4096
};

static double factor_of(const efil_guide *guide, int strip, size_t middle, size_t ahead) {
    const efil_factors *table = &guide->tables[strip ? strip : guide->strips];
    return (double)table->scales[middle] * efil_factor(table->factors[middle][ahead]);
}

/* The weights of the four ways to add a column to these windows. */
static void next_weights(const efil_seeds *seeds, int strip, size_t upper, size_t lower, float weights[4]) {
    for (size_t cells = 0; cells < 4; cells++)
        weights[cells] = seeds->weights[strip][upper / 2 + cells / 2 * HALF][lower / 2 + cells % 2 * HALF];
}

static void weigh_strip(const efil_seeds *seeds, int strip, double *weights) {
    const efil_guide *downwards = seeds->guide, *upwards = seeds->upwards;
    double greatest = 0;
    for (size_t pair = 0; pair < PAIRS; pair++) {
        size_t upper = pair / EFIL_WINDOWS, lower = pair % EFIL_WINDOWS;
        float later[4] = {1};
        if (strip + 1 < downwards->strips) next_weights(seeds, strip + 1, upper, lower, later);
        weights[pair] =
            factor_of(downwards, strip, upper, lower) * (later[0] + later[1] + later[2] + later[3]);
        if (upwards) weights[pair] *= factor_of(upwards, strip, lower, upper);
        if (weights[pair] > greatest) greatest = weights[pair];
    }
    for (size_t pair = 0; pair < PAIRS; pair++)
        if (weights[pair] > 0)
            seeds->weights[strip][pair / EFIL_WINDOWS][pair % EFIL_WINDOWS] =
                (float)fmax(weights[pair] / greatest, 0x1p-120);
}

efil_status efil_seeds_init(efil_seeds *seeds, const efil_guide *downwards, const efil_guide *upwards,
                            efil_job *job) {
    *seeds =
        (efil_seeds){downwards, upwards, efil_alloc(job, (size_t)downwards->strips, sizeof *seeds->weights),
                     efil_alloc(job, PAIRS, sizeof *seeds->running)};
    if (!seeds->weights || !seeds->running) return efil_failure(job);
    for (int strip = downwards->strips - 1; strip >= 0; strip--) weigh_strip(seeds, strip, seeds->running);
    for (size_t pair = 1; pair < PAIRS; pair++) seeds->running[pair] += seeds->running[pair - 1];
    return EFIL_OK;
}

void efil_seeds_free(efil_seeds *seeds, efil_job *job) {
    efil_release(job, seeds->weights);
    efil_release(job, seeds->running);
    *seeds = (efil_seeds){0};
}

/* A state with its lower row in the high half, and the chance of drawing it. */
static uint64_t draw_state(const efil_seeds *seeds, efil_random *random, double *chance) {
    double total = seeds->running[PAIRS - 1], point = total * efil_random_unit(random);
    size_t pair = 0;
    for (size_t stride = PAIRS / 2; stride; stride /= 2)
        pair += seeds->running[pair + stride - 1] <= point ? stride : 0;
    *chance = (seeds->running[pair] - (pair ? seeds->running[pair - 1] : 0)) / total;
    size_t upper = pair / EFIL_WINDOWS, lower = pair % EFIL_WINDOWS;
    for (int strip = 1; strip + SPAN <= seeds->guide->lattice->width; strip++) {
        float weights[4];
        next_weights(seeds, strip, upper >> (strip - 1), lower >> (strip - 1), weights);
        double one = weights[0], two = one + weights[1], three = two + weights[2], four = three + weights[3];
        point = four * efil_random_unit(random);
        size_t cells = (size_t)(point >= one) + (point >= two) + (point >= three);
        *chance *= weights[cells] / four;
        upper |= cells / 2 << (strip + SPAN - 1);
        lower |= cells % 2 << (strip + SPAN - 1);
    }
    return efil_state((uint32_t)lower, (uint32_t)upper);
}

efil_status efil_seeds_draw(const efil_seeds *seeds, size_t draws, efil_random *random, efil_job *job,
                            efil_beam *beam) {
    efil_sorted *sorted = &beam->sorted;
    beam->guide = seeds->guide;
    beam->layer = seeds->guide->first_layer;
    beam->particles.size = 0;
    beam->scale_bits = 0;
    EFIL_TRY(efil_sorted_make_room(sorted, draws, job));
    sorted->count = 0;
    for (size_t i = 0; i < draws && seeds->running[PAIRS - 1] > 0; i++) {
        double chance;
        efil_entry *entry = &sorted->entries[sorted->count];
        entry->state = draw_state(seeds, random, &chance);
        memcpy(&entry->ways.small, &chance, sizeof chance);
        sorted->count += efil_guide_guess(seeds->guide, beam->layer, entry->state) > 0;
        if (i % DRAWS_PER_CHECK == 0) EFIL_TRY(efil_check(job));
    }
    efil_sorted_sort(sorted, seeds->guide->lattice->width);
    for (const efil_entry *entry = sorted->entries; entry < sorted->entries + sorted->count; entry++) {
        if (entry > sorted->entries && entry->state == entry[-1].state) continue;
        double chance;
        memcpy(&chance, &entry->ways.small, sizeof chance);
        double drawn_at_all = -expm1((double)draws * log1p(-fmin(chance, 1)));
        double ways =
            seeds->upwards ? efil_guide_guess(seeds->upwards, beam->layer, efil_swap_rows(entry->state)) : 1;
        efil_particle particle = {entry->state, ways / drawn_at_all,
                                  efil_guide_guess(seeds->guide, beam->layer, entry->state), 0};
        EFIL_TRY(efil_bytes_append(&beam->particles, &particle, sizeof particle, job));
    }
    return EFIL_OK;
}
