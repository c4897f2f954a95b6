/* An open lattice takes one beam, from top to bottom.
 *
 * If the lattice closes, a path must come back to its own start, which takes a guide made for that start. So
 * a trial draws one start, counts the paths that return to it, and divides by the chance of drawing it. A
 * good start is one with many ways to it and many ways on, and that shows only over several rows. The torus
 * is therefore unrolled:
 *
 *     margin | approach | seam | departure | homing
 *
 * A first beam crosses the approach and the departure, and the start is where one of its particles crossed
 * the seam. Its chance was its ways through the approach, times its ways through the departure, over that
 * beam's total. Two more beams measure those ways from the start itself, and the second goes on home.
 * A twisted seam has no approach.
 *
 * Dividing by ways that were measured afresh would make a trial high on average. So those two beams hold the
 * path by which the particle came. Paths are drawn in proportion to their part in a measurement, which makes
 * each outcome of the beam likelier by just the factor that is then divided by. */
#include "backward/count/estimate/trial.h"

#include "backward/count/elimination/sweep.h"
#include "base/minmax.h"

#include <math.h>

/* Rows drawn for each particle kept. Where rows wrap, many fail to fit their own start. */
enum { DRAWS = 3, DRAWS_ROUND = 8 };
/* On a soup, fixing a layer is felt for about ten rows. */
enum { MARGIN_ROWS = 5, APPROACH_ROWS = 10, HOMING_ROWS = 15 };
enum { MOST_PATH = MARGIN_ROWS + 2 * APPROACH_ROWS + 1 };
/* An approach that fewer beams than one in so many get through is taken to be as easy as that. */
enum { MOST_APPROACHES = 256 };
/* If a beam that holds a path ends with so many particles, a free one is tried only one time in so many. */
enum { HEALTHY_BEAM = 64, RARELY = 8 };
/* Most of a trial's spread arises as it homes in, so that gets this many times the particles. */
enum { HOMING_SHARE = 2 };

/* For bounding memory: the draws can come to five times those that were meant, in three arrays; and the guide
 * home has a layer for each homing row, and needs a few more's worth to be made. */
enum { ROOM_PER_DRAW = 5 * 3, HOMING_TABLES = HOMING_ROWS + 4 };
/* A trial that must close takes so many beams. */
enum { CLOSING_BEAMS = 3 };

/* A state that goes a cell at a time has no guide, but is far cheaper than a particle. */
enum { STATES_PER_PARTICLE = 16, CELLS_PER_ROW = 8, BYTES_PER_STATE = 512, BYTES_PER_ELIMINATOR = 1 << 18 };

typedef struct trial {
    const efil_trials *trials;
    size_t particles;
    efil_beam beam;
    /* The first beam's layers, one after another, where each of them starts, and the path that was drawn. */
    efil_bytes history;
    size_t layer_starts[MOST_PATH];
    uint64_t path[MOST_PATH];
    efil_random *random;
    efil_job *job;
} trial;

static efil_status unroll(efil_trials *trials, const efil_layout *layout, efil_job *job) {
    const efil_lattice *lattice = &layout->lattice;
    size_t rows = lattice->height - 2;
    trials->first = MARGIN_ROWS;
    trials->seam = MARGIN_ROWS + efil_min(APPROACH_ROWS, rows);
    trials->lattice = *lattice;
    trials->lattice.cyclic = false;
    trials->lattice.height += trials->seam;
    trials->lattice.lines = efil_alloc(job, trials->lattice.height, sizeof *lattice->lines);
    if (!trials->lattice.lines) return efil_failure(job);
    for (size_t y = 0; y < trials->lattice.height; y++)
        trials->lattice.lines[y] =
            lattice->lines[(y + layout->narrowest + (rows - 1) * (trials->seam + 1)) % rows + 1];
    return EFIL_OK;
}

static efil_status make_guides(efil_trials *trials, const efil_strips *strips, efil_job *job) {
    const efil_lattice *lattice = &trials->lattice;
    size_t last = efil_lattice_layers(lattice) - 1, lap = last - trials->seam;
    trials->last = lattice->closes ? last - efil_min(HOMING_ROWS, lap - lap * 2 / 5) : last;
    trials->departed = efil_min(trials->last, trials->seam + APPROACH_ROWS);
    efil_guide *guides = trials->guides;
    EFIL_TRY(
        efil_guide_init(&guides[EFIL_DOWN], lattice, strips, EFIL_DOWN, trials->first, trials->last, job));
    if (trials->seam)
        EFIL_TRY(
            efil_guide_init(&guides[EFIL_UP], lattice, strips, EFIL_UP, trials->first, trials->seam, job));
    return efil_seeds_init(&trials->seeds, &guides[EFIL_DOWN], trials->seam ? &guides[EFIL_UP] : NULL, job);
}

efil_status efil_trials_init(efil_trials *trials, const efil_layout *layout, efil_job *job) {
    *trials = (efil_trials){0};
    EFIL_TRY(layout->lattice.cyclic ? unroll(trials, layout, job)
                                    : efil_lattice_copy(&layout->lattice, job, &trials->lattice));
    efil_strips strips = {0};
    EFIL_TRY(efil_strips_solve(&strips, &trials->lattice, EFIL_GUIDE_SPAN, job));
    efil_status status = make_guides(trials, &strips, job);
    efil_strips_free(&strips, job);
    return status;
}

void efil_trials_free(efil_trials *trials, efil_job *job) {
    efil_seeds_free(&trials->seeds, job);
    for (int i = 0; i < 2; i++) efil_guide_free(&trials->guides[i], job);
    efil_release(job, trials->lattice.lines);
}

static size_t draws_for(const efil_trials *trials, size_t particles) {
    return particles * (efil_lattice_wraps(&trials->lattice) ? DRAWS_ROUND : DRAWS);
}

double efil_trial_rows(const efil_trials *trials) {
    if (trials->schedule) return 1 + (double)trials->schedule->network->variable_count / CELLS_PER_ROW;
    return (double)trials->lattice.height * (trials->lattice.closes ? CLOSING_BEAMS : 1);
}

double efil_trial_bytes(const efil_trials *trials, size_t particles) {
    if (trials->schedule)
        return (double)particles * STATES_PER_PARTICLE * BYTES_PER_STATE + BYTES_PER_ELIMINATOR;
    double beam =
        (double)draws_for(trials, particles) * ROOM_PER_DRAW * (sizeof(efil_particle) + sizeof(efil_entry));
    if (!trials->lattice.closes) return beam;
    double guide = (double)HOMING_TABLES * (trials->lattice.width + 1) * sizeof(efil_factors),
           history = (double)particles * 2 * MOST_PATH * sizeof(efil_particle);
    return HOMING_SHARE * beam + guide + history;
}

static efil_status sweep_to(trial *trying, size_t layer) {
    while (trying->beam.layer != layer) {
        EFIL_TRY(efil_beam_thin(&trying->beam, trying->particles, trying->random, trying->job));
        EFIL_TRY(efil_beam_advance(&trying->beam, draws_for(trying->trials, trying->particles),
                                   trying->random, trying->job));
    }
    return EFIL_OK;
}

/* The base-2 logarithm of the beam's ways, each perhaps times its guess. */
static double total_bits(const efil_beam *beam, bool guessed) {
    const efil_particle *particles = efil_beam_particles(beam);
    double total = 0;
    for (size_t i = 0; i < efil_beam_size(beam); i++)
        total += particles[i].ways * (guessed ? particles[i].guess : 1);
    return log2(total) + beam->scale_bits;
}

/* Gives the first beam's total, and unless that is 0, draws the path. */
static efil_status draw_path(trial *trying, double *bits) {
    const efil_trials *trials = trying->trials;
    efil_beam *beam = &trying->beam;
    assert(trials->departed < MOST_PATH);
    for (;;) {
        bool last = beam->layer == trials->departed;
        EFIL_TRY(efil_beam_thin(beam, last ? 1 : trying->particles, trying->random, trying->job));
        trying->layer_starts[beam->layer] = trying->history.size / sizeof(efil_particle);
        EFIL_TRY(
            efil_bytes_append(&trying->history, beam->particles.data, beam->particles.size, trying->job));
        if (last) break;
        EFIL_TRY(efil_beam_advance(beam, draws_for(trials, trying->particles), trying->random, trying->job));
    }
    *bits = total_bits(beam, true);
    size_t index = 0;
    for (size_t layer = trials->departed + 1; efil_beam_size(beam) && layer-- > trials->first;) {
        const efil_particle *particle =
            (const efil_particle *)trying->history.data + trying->layer_starts[layer] + index;
        trying->path[layer] = particle->state;
        index = particle->origin;
    }
    return EFIL_OK;
}

/* Sweeps from the path's state at the seam, perhaps holding the path, and gives the guessed total. */
static efil_status measure(trial *trying, efil_direction direction, bool holding, double *bits) {
    efil_beam *beam = &trying->beam;
    uint64_t path[MOST_PATH];
    for (size_t i = 0; i < MOST_PATH; i++)
        path[i] = direction == EFIL_DOWN ? trying->path[i] : efil_swap_rows(trying->path[i]);
    uint64_t state = path[trying->trials->seam];
    beam->guide = &trying->trials->guides[direction];
    beam->layer = trying->trials->seam;
    beam->scale_bits = 0;
    beam->particles.size = 0;
    efil_particle particle = {state, 1, efil_guide_guess(beam->guide, beam->layer, state), 0};
    EFIL_TRY(efil_bytes_append(&beam->particles, &particle, sizeof particle, trying->job));
    beam->independent = true;
    beam->held = holding ? path : NULL;
    efil_status status =
        sweep_to(trying, direction == EFIL_DOWN ? trying->trials->departed : trying->trials->first);
    beam->independent = false;
    beam->held = NULL;
    *bits = total_bits(beam, true);
    return status;
}

/* A beam that holds a path never dies out, as a free one may. The tries that a free one needs make up for
 * that. */
static efil_status measure_approach(trial *trying, double *bits) {
    EFIL_TRY(measure(trying, EFIL_UP, true, bits));
    uint64_t odds = efil_beam_size(&trying->beam) >= HEALTHY_BEAM ? RARELY : 1, deaths = 0;
    if (efil_random_below(trying->random, odds)) return EFIL_OK;
    for (double unheld; deaths < MOST_APPROACHES; deaths++) {
        EFIL_TRY(measure(trying, EFIL_UP, false, &unheld));
        if (!isinf(unheld)) break;
    }
    *bits -= log2((double)(1 + odds * deaths));
    return EFIL_OK;
}

static efil_status sweep_rest(trial *trying, const efil_lattice *rest, efil_strips *strips,
                              efil_guide *guide) {
    efil_beam *beam = &trying->beam;
    size_t last = efil_lattice_layers(rest) - 1;
    EFIL_TRY(efil_strips_solve(strips, rest, EFIL_GUIDE_SPAN, trying->job));
    EFIL_TRY(efil_guide_init(guide, rest, strips, EFIL_DOWN, 0, last, trying->job));
    beam->guide = guide;
    beam->layer = 0;
    for (size_t i = 0; i < efil_beam_size(beam); i++)
        efil_beam_particles(beam)[i].guess = efil_guide_guess(guide, 0, efil_beam_particles(beam)[i].state);
    return sweep_to(trying, last);
}

/* The last rows are a lattice of their own, which ends in one state. */
static efil_status home_in(trial *trying, uint64_t end) {
    efil_lattice rest = trying->trials->lattice;
    rest.lines += trying->trials->last;
    rest.height -= trying->trials->last;
    efil_lattice fixed;
    EFIL_TRY(efil_lattice_copy(&rest, trying->job, &fixed));
    efil_row_fix(&fixed.lines[fixed.height - 2], UINT32_MAX, efil_high_row(end));
    efil_row_fix(&fixed.lines[fixed.height - 1], UINT32_MAX, efil_low_row(end));
    efil_strips strips = {0};
    efil_guide guide = {0};
    efil_status status = sweep_rest(trying, &fixed, &strips, &guide);
    trying->beam.guide = NULL;
    efil_guide_free(&guide, trying->job);
    efil_strips_free(&strips, trying->job);
    efil_release(trying->job, fixed.lines);
    return status;
}

static efil_status sweep_closed(trial *trying, double *bits) {
    const efil_trials *trials = trying->trials;
    double approach = 0, departure;
    EFIL_TRY(draw_path(trying, bits));
    if (isinf(*bits)) return EFIL_OK;
    if (trials->seam) EFIL_TRY(measure_approach(trying, &approach));
    EFIL_TRY(measure(trying, EFIL_DOWN, true, &departure));
    trying->particles *= HOMING_SHARE;
    EFIL_TRY(sweep_to(trying, trials->last));
    EFIL_TRY(
        home_in(trying, efil_lattice_close(&trials->lattice, efil_swap_rows(trying->path[trials->seam]))));
    *bits = isinf(approach) || isinf(departure)
                ? -INFINITY
                : *bits + total_bits(&trying->beam, false) - approach - departure;
    return EFIL_OK;
}

static efil_status run(trial *trying, double *bits) {
    const efil_trials *trials = trying->trials;
    EFIL_TRY(efil_seeds_draw(&trials->seeds, draws_for(trials, trying->particles), trying->random,
                             trying->job, &trying->beam));
    if (trials->lattice.closes) return sweep_closed(trying, bits);
    EFIL_TRY(sweep_to(trying, trials->last));
    *bits = total_bits(&trying->beam, false);
    return EFIL_OK;
}

efil_status efil_trial_run(const efil_trials *trials, size_t particles, efil_random *random, efil_job *job,
                           double *bits) {
    if (trials->schedule) {
        efil_eliminator *eliminator = efil_eliminator_new(job);
        if (eliminator)
            efil_eliminate_roughly(eliminator, trials->schedule, particles * STATES_PER_PARTICLE, random, job,
                                   bits);
        efil_eliminator_free(eliminator, job);
        return efil_job_status(job);
    }
    trial trying = {trials, particles, .random = random, .job = job};
    efil_status status = run(&trying, bits);
    efil_beam_free(&trying.beam, job);
    efil_bytes_free(&trying.history, job);
    return status;
}
