#include "backward/count/estimate/beam.h"

#include "backward/count/estimate/chain.h"

#include <math.h>

/* A larger sample of particles measures better, and takes longer. */
enum { TRIAL_PARTICLES = 48 };
/* More rounds keep a number of particles that is closer to what was asked for. */
enum { BAR_ROUNDS = 8 };
/* Past so many times the draws that were meant, the forecast rises by this share for each particle. */
enum { MOST_OVERDRAW = 4 };
static const double FORECAST_RISE = 1.0 / 16;
enum { SPAN = EFIL_GUIDE_SPAN, PARTICLES_PER_CHECK = 256 };

/* Draws are the teeth of a comb, one apart, laid along the rows' expected numbers of draws. */
typedef struct drawer {
    efil_chain chain;
    efil_chain_kernel *sum;
    efil_beam *beam;
    efil_transfer transfer;
    const efil_particle *from;
    double to_tooth;
    efil_random *random;
    bool holds; /* the held path goes through `from` */
    double guess_per_factor;
    efil_job *job;
} drawer;

/* The score above which all are kept, so that `size` are kept on average. */
static double find_bar(const double *scores, size_t count, size_t size) {
    double bar = INFINITY;
    for (size_t heavy = 0, before = SIZE_MAX, round = 0; heavy != before && round < BAR_ROUNDS; round++) {
        double light = 0;
        before = round ? heavy : SIZE_MAX;
        heavy = 0;
        for (size_t i = 0; i < count; i++) {
            heavy += scores[i] >= bar;
            light += scores[i] < bar ? scores[i] : 0;
        }
        if (heavy >= size || light == 0) break;
        bar = light / (double)(size - heavy);
    }
    return bar;
}

/* Replaces each score by the chance with which it was kept, or by 0 if it was not. */
static void keep_by_score(const efil_beam *beam, double *scores, size_t size, efil_random *random) {
    size_t count = efil_beam_size(beam);
    double bar = count > size ? find_bar(scores, count, size) : 0, to_tooth = efil_random_unit(random);
    for (size_t i = 0; i < count; i++) {
        double chance = scores[i] == 0 ? 0 : scores[i] >= bar ? 1 : scores[i] / bar;
        if (beam->independent) to_tooth = efil_random_unit(random);
        bool kept = to_tooth < chance ||
                    (beam->held && efil_beam_particles(beam)[i].state == beam->held[beam->layer]);
        to_tooth += kept - chance;
        scores[i] = kept ? chance : 0;
    }
}

static double score_of(const efil_particle *particle) { return particle->ways * particle->guess; }

efil_status efil_beam_thin(efil_beam *beam, size_t size, efil_random *random, efil_job *job) {
    efil_particle *particles = efil_beam_particles(beam);
    size_t count = efil_beam_size(beam), kept = 0;
    EFIL_TRY(efil_bytes_reserve(&beam->scores, count * sizeof(double), job));
    double *scores = (double *)beam->scores.data, greatest = 0;
    for (size_t i = 0; i < count; i++) scores[i] = score_of(&particles[i]);
    keep_by_score(beam, scores, size, random);
    for (size_t i = 0; i < count; i++) {
        if (scores[i] == 0) continue;
        particles[kept] = particles[i];
        particles[kept].ways /= scores[i];
        if (particles[kept].ways > greatest) greatest = particles[kept].ways;
        kept++;
    }
    int exponent;
    double scale = greatest > 0 ? frexp(greatest, &exponent) / greatest : 1;
    for (size_t i = 0; i < kept; i++) particles[i].ways *= scale;
    beam->scale_bits -= log2(scale);
    beam->particles.size = kept * sizeof *particles;
    return EFIL_OK;
}

/* Sums the chain of a particle, and returns the sum in the guide's own units. */
static double aim(drawer *drawing, const efil_particle *particle) {
    const efil_guide *guide = drawing->beam->guide;
    const efil_factors *tables = efil_guide_tables(guide, drawing->beam->layer);
    efil_chain *chain = &drawing->chain;
    int width = drawing->transfer.width;
    uint64_t middle = efil_high_row(particle->state), behind = efil_low_row(particle->state);
    middle |= middle << width;
    behind |= behind << width;
    drawing->from = particle;
    drawing->guess_per_factor = 1;
    for (int strip = 0; strip < guide->strips; strip++) {
        const efil_factors *table = &tables[strip ? strip : guide->strips];
        size_t window = (middle >> strip) % EFIL_WINDOWS;
        chain->factors[strip + SPAN - 1] = table->factors[window];
        drawing->guess_per_factor *= table->scales[window];
    }
    for (int x = 2; x < chain->links; x++) {
        uint64_t pairs =
            drawing->transfer.allowed[x - 1 < width ? x - 1 : x - 1 - width].by_middle[middle >> (x - 2) & 7];
        chain->triples[x] = (uint8_t)(pairs >> 8 * (behind >> (x - 2) & 7));
    }
    drawing->sum(chain);
    const float *starts = chain->sums[1];
    return ((double)starts[0] + starts[1] + starts[2] + starts[3]) * drawing->guess_per_factor;
}

/* The factor of a row's cell x, which is its last so far; `*sum` is over the cells after it. */
static inline float factor_at(const efil_chain *chain, int x, uint64_t row, float *sum) {
    bool whole = x >= SPAN - 1;
    uint64_t window = whole ? row >> (x - SPAN + 1) : row;
    *sum = chain->sums[x][window >> whole];
    return (whole ? efil_factor(chain->factors[x][window]) : 1) *
           (float)(chain->triples[x] >> (row >> (x - 2)) & 1);
}

static void keep_row(drawer *drawing, uint32_t row, double factors, double chance) {
    const efil_particle *from = drawing->from;
    efil_beam *beam = drawing->beam;
    efil_particle particle = {efil_state(row, efil_high_row(from->state)), from->ways / chance,
                              factors * drawing->guess_per_factor,
                              (uint32_t)(from - efil_beam_particles(beam))};
    if (drawing->transfer.wraps) {
        int width = drawing->transfer.width;
        uint64_t round = (uint64_t)row << width | row;
        for (int x = width; x < width + 2; x++)
            if (!(drawing->chain.triples[x] >> (round >> (x - 2) & 7) & 1)) return;
        particle.guess = efil_guide_guess(beam->guide, beam->layer, particle.state);
    }
    if (!(particle.guess > 0) || efil_bytes_reserve(&beam->drawn, sizeof particle, drawing->job) != EFIL_OK)
        return;
    *(efil_particle *)(beam->drawn.data + beam->drawn.size) = particle;
    beam->drawn.size += sizeof particle;
}

/* Follows the one tooth that falls among the ways to finish a row of x cells, or else the row that is `held`.
 * `rate` turns sums into draws. */
static void follow_tooth(drawer *drawing, int x, uint32_t row, double factors, double rate, double tooth,
                         double draws, const uint32_t *held) {
    for (; x < drawing->transfer.width; x++) {
        float sums[2], own[2] = {factor_at(&drawing->chain, x, row, &sums[0]),
                                 factor_at(&drawing->chain, x, row | 1U << x, &sums[1])};
        double each[2] = {rate * factors * own[0] * sums[0], rate * factors * own[1] * sums[1]};
        unsigned live = held ? *held >> x & 1 : (tooth >= each[0]) & (each[1] > 0);
        tooth -= live * each[0];
        row |= live << x;
        factors *= own[live];
        draws = each[live];
    }
    if (draws > 0) keep_row(drawing, row, factors, draws);
}

/* Shares out the draws of a row of x cells. A whole row that expects one or more is kept for certain, and
 * once. */
static void share_draws(drawer *drawing, int x, uint32_t row, double factors, double rate, double draws) {
    if (draws < 1) {
        const efil_beam *beam = drawing->beam;
        if (beam->independent) drawing->to_tooth = efil_random_unit(drawing->random);
        uint32_t held_row = drawing->holds ? efil_high_row(beam->held[beam->layer]) : 0;
        bool held = drawing->holds && (held_row & efil_low_bits(x)) == row, hit = drawing->to_tooth < draws;
        if (hit || held)
            follow_tooth(drawing, x, row, factors, rate, drawing->to_tooth, draws, held ? &held_row : NULL);
        drawing->to_tooth += hit - draws;
    } else if (x == drawing->transfer.width) {
        keep_row(drawing, row, factors, 1);
    } else {
        for (uint32_t live = 0; live < 2; live++) {
            float sum;
            double longer = factors * factor_at(&drawing->chain, x, row | live << x, &sum);
            share_draws(drawing, x + 1, row | live << x, longer, rate, rate * longer * sum);
        }
    }
}

/* About what the scores of all the rows that follow the beam add up to, from a few of its particles. */
static double forecast_scores(drawer *drawing) {
    const efil_particle *particles = efil_beam_particles(drawing->beam);
    size_t count = efil_beam_size(drawing->beam);
    double total = 0, before = 0, after = 0, passed = 0;
    for (size_t i = 0; i < count; i++) total += score_of(&particles[i]);
    for (size_t i = 0; i < count; i++) {
        double share = score_of(&particles[i]) / total * TRIAL_PARTICLES,
               teeth = floor(passed + share + 0.5) - floor(passed + 0.5);
        passed += share;
        if (teeth == 0) continue;
        before += teeth;
        after += teeth * aim(drawing, &particles[i]) / particles[i].guess;
    }
    return total * after / before;
}

/* Makes the drawn particles the beam's own, adding up those that are the same. */
static efil_status merge(efil_beam *beam, efil_random *random, efil_job *job) {
    const efil_particle *drawn = (const efil_particle *)beam->drawn.data;
    size_t count = beam->drawn.size / sizeof *drawn, size = 0;
    beam->particles.size = 0;
    EFIL_TRY(efil_bytes_reserve(&beam->particles, beam->drawn.size, job));
    EFIL_TRY(efil_sorted_make_room(&beam->sorted, count, job));
    efil_particle *particles = efil_beam_particles(beam);
    efil_sorted *sorted = &beam->sorted;
    for (sorted->count = 0; sorted->count < count; sorted->count++)
        sorted->entries[sorted->count] = (efil_entry){drawn[sorted->count].state, {sorted->count}};
    efil_sorted_sort(sorted, beam->guide->lattice->width);
    for (const efil_entry *entry = sorted->entries; entry < sorted->entries + count; entry++) {
        const efil_particle *next = &drawn[entry->ways.small];
        if (!size || particles[size - 1].state != next->state) {
            particles[size++] = *next;
            continue;
        }
        efil_particle *same = &particles[size - 1];
        same->ways += next->ways;
        if (same->ways * efil_random_unit(random) < next->ways) same->origin = next->origin;
    }
    beam->particles.size = size * sizeof *particles;
    return EFIL_OK;
}

efil_status efil_beam_advance(efil_beam *beam, size_t draws, efil_random *random, efil_job *job) {
    const efil_guide *guide = beam->guide;
    drawer drawing = {.chain.links = guide->strips + SPAN - 1,
                      .sum = EFIL_SIMD_PICK(efil_sum_chain, job->budget.simd),
                      .beam = beam,
                      .to_tooth = efil_random_unit(random),
                      .random = random,
                      .job = job};
    efil_lattice_transfer(guide->lattice, efil_middle_row(beam->layer, guide->direction), guide->direction,
                          &drawing.transfer);
    size_t behind = beam->layer;
    beam->layer = guide->direction == EFIL_DOWN ? beam->layer + 1 : beam->layer - 1;
    beam->drawn.size = 0;
    double forecast = forecast_scores(&drawing);
    for (size_t i = 0; i < efil_beam_size(beam); i++) {
        const efil_particle *particle = &efil_beam_particles(beam)[i];
        double score = particle->ways * aim(&drawing, particle);
        if (!(score > 0)) continue;
        drawing.holds = beam->held && particle->state == beam->held[behind];
        /* If the forecast proves low, it rises, so that the draws stay bounded. */
        if (beam->drawn.size / MOST_OVERDRAW > draws * sizeof *particle) forecast *= 1 + FORECAST_RISE;
        forecast = fmax(forecast, score);
        double rate = (double)draws / forecast * particle->ways * drawing.guess_per_factor;
        for (uint32_t row = 0; row < 4; row++)
            share_draws(&drawing, 2, row, 1, rate, rate * drawing.chain.sums[1][row]);
        if (i % PARTICLES_PER_CHECK == 0) EFIL_TRY(efil_check(job));
    }
    EFIL_TRY(efil_job_status(job));
    return merge(beam, random, job);
}

void efil_beam_free(efil_beam *beam, efil_job *job) {
    efil_bytes_free(&beam->particles, job);
    efil_bytes_free(&beam->drawn, job);
    efil_bytes_free(&beam->scores, job);
    efil_sorted_free(&beam->sorted, job);
}
