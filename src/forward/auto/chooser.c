#include "forward/auto/chooser.h"

#include "forward/auto/forecast.h"
#include "forward/hashlife/hashlife.h"
#include "forward/tiles/tiles.h"

#include <assert.h>
#include <math.h>

static const double MOVING_COST = 1200;   /* to take a tile or a leaf from one engine to another */
static const double LEARNING_ROWS = 5000; /* for HashLife to learn that one is at rest */
static const double NOVELTY_FACTOR = 2.0; /* HashLife's cost for new windows, to the tiles' */
static const double CLEAR_GAIN = 1.2;     /* a smaller one is not worth a change */
static const double CLEAR_LOSS = 1.45;    /* a smaller one is not worth forgetting what HashLife has learnt */
static const double LEAST_SHARING = 6;    /* leaves for each distinct one in a repetitive pattern */
static const double LEAST_SAMPLE = 24;    /* windows from which to judge novelty */
static const double LEAST_SOUP = 200;     /* awake tiles whose number changes by more than chance */
static const double DYING_DOWN = 0.98;    /* what is left of a soup after an interval, at most */
static const double LONG_RUN = 128;       /* generations to come for each that has passed */
static const double YOUTH = 128;          /* the age until which a pattern shows too little of itself */
static const double TRIAL_SHARE = 0.1;    /* of the run to come, that a blind trial of HashLife may waste */
static const double LONGEST_TRIAL = 256;  /* in the pattern's ages, likewise */
static const double LEARNING_TIME = 2.5;  /* in ages: HashLife needs as long as the windows took to recur */
/* Shorter intervals notice a change sooner, and spend more on reviews. */
static const double SHORTEST_INTERVAL = 32, SHORTEST_DENSE_INTERVAL = 128;

/* ---- Intervals and changes ---- */

static double work_done(const efil_chooser *run) {
    if (run->engine == &efil_hashlife_engine) return efil_hashlife_work(run->state);
    if (run->engine == &efil_tiles_engine) return ((const efil_tiles *)run->state)->work;
    return run->flat_rate * run->engine_age;
}

static void begin_interval(efil_chooser *run, double length) {
    run->interval = run->interval_left = length;
    run->interval_work = work_done(run);
}

/* An eighth of the pattern's age, in multiples of the shortest. */
static double flat_interval(const efil_chooser *run, double shortest) {
    return shortest * (1 + floor(fmin(run->age / 8, run->engine_age) / shortest));
}

static efil_status change_engine(efil_chooser *run, const efil_engine_calls *engine, double first_interval) {
    if (run->state) {
        EFIL_TRY(run->engine->store(run->state, run->job, run->board));
        run->engine->close(run->state, run->job);
        run->state = NULL;
    }
    run->engine = engine;
    run->engine_age = run->last_rate = run->lag = run->allowance = 0;
    EFIL_TRY(engine->open(run->board, run->job, &run->state));
    begin_interval(run, first_interval);
    return EFIL_OK;
}

/* Under a costly rule a review is cheap beside the steps, and a soup may settle within a long interval. */
static double shortest_dense_interval(const efil_chooser *run) {
    return run->circuit.kind == EFIL_CIRCUIT_TABLE ? SHORTEST_INTERVAL : SHORTEST_DENSE_INTERVAL;
}

static efil_status use_dense(efil_chooser *run, double rate) {
    run->flat_rate = rate;
    run->population = INFINITY;
    return change_engine(run, &efil_dense_engine, shortest_dense_interval(run));
}

static efil_status use_hashlife(efil_chooser *run, double trial) {
    run->trial = fmin(trial, EFIL_LONGEST_INTERVAL);
    double first_interval = fmax(run->trial / 4, EFIL_LEAF_SIDE / 2.0);
    return change_engine(run, &efil_hashlife_engine, ldexp(1, ilogb(first_interval)));
}

/* HashLife can hold a pattern in less memory than the tiles can. */
static efil_status use_tiles(efil_chooser *run, double tiles) {
    return efil_tiles_fit(tiles, run->job) ? change_engine(run, &efil_tiles_engine, SHORTEST_INTERVAL)
                                           : use_hashlife(run, 0);
}

static bool may_try_blindly(const efil_chooser *run) {
    return run->age >= fmax(YOUTH, run->next_blind_trial) && run->horizon > LONG_RUN * run->age &&
           !run->tracing;
}

/* Risks a share of what is to come, but less on a soup that is dying down, whose rate will not last. */
static efil_status try_blindly(efil_chooser *run, bool dying_down, double tiles_rate) {
    double trial = dying_down ? run->age / 4 : fmin(TRIAL_SHARE * run->horizon, LONGEST_TRIAL * run->age);
    run->next_blind_trial = 4 * run->age;
    return use_hashlife(run, trial * run->flat_rate / fmax(tiles_rate, run->flat_rate));
}

/* ---- The start ---- */

static double area_in(efil_rect box, double side) {
    return (double)box.width * (double)box.height / (side * side);
}

/* The dense engine saves the cost of making tiles, which counts in a short run. */
static efil_status start_flat(efil_chooser *run, efil_rect box, double leaves) {
    double dense_rate = efil_dense_rate(run->circuit.kind, box, run->job);
    double saving = MOVING_COST / 4 * leaves / run->horizon;
    double tiles_rate = leaves * efil_row_cost(run->circuit.kind) * EFIL_WINDOW_SIDE; /* at most */
    if (dense_rate < tiles_rate + saving)
        tiles_rate = efil_sample_tiles_rate(run->board, box, &run->circuit, run->job);
    return dense_rate < tiles_rate + saving ? use_dense(run, dense_rate) : use_tiles(run, leaves);
}

efil_status efil_chooser_start(efil_chooser *run) {
    efil_rect box = run->board->frame;
    if (!run->board->tree) return start_flat(run, box, area_in(box, EFIL_LEAF_SIDE));
    efil_tree_facts facts;
    EFIL_TRY(efil_tree_measure(run->board->tree, run->job, &facts));
    double sharing = facts.leaves / fmax((double)facts.distinct_leaves, 1);
    if (sharing <= LEAST_SHARING && efil_box_to_rect(&facts.box, &box))
        return start_flat(run, box, facts.leaves);
    run->flat_rate =
        fmin(facts.leaves, EFIL_LONGEST_INTERVAL) * efil_row_cost(run->circuit.kind) * EFIL_LEAF_SIDE;
    return use_hashlife(run, fmin(SHORTEST_INTERVAL * sharing, 0x1p16));
}

/* ---- Reviews ---- */

static efil_status review_dense(efil_chooser *run) {
    efil_rect box = run->board->frame;
    double population = (double)efil_bitmap_population(&run->board->cells, run->job);
    bool dying_down = population < DYING_DOWN * run->population;
    run->population = population;
    if (population == 0) return use_tiles(run, 0);
    double tiles = fmin(area_in(box, EFIL_TILE_SIDE), population);
    double tiles_rate = efil_sample_tiles_rate(run->board, box, &run->circuit, run->job);
    run->flat_rate = efil_dense_rate(run->circuit.kind, box, run->job);
    bool roomy = efil_tiles_fit(tiles, run->job);
    double gain = run->flat_rate - CLEAR_GAIN * (roomy ? 1 : NOVELTY_FACTOR) * tiles_rate;
    if (gain * run->horizon > 2 * MOVING_COST * tiles) return use_tiles(run, tiles);
    if (roomy && may_try_blindly(run)) return try_blindly(run, dying_down, tiles_rate);
    begin_interval(run, flat_interval(run, shortest_dense_interval(run)));
    return EFIL_OK;
}

/* The share of the windows since the last call that were new; 1 while there are too few to tell. */
static double take_novelty(efil_novelty *sample) {
    if (!sample || (double)sample->sampled < LEAST_SAMPLE) return 1;
    double novelty = (double)sample->novel / (double)sample->sampled;
    sample->novel = sample->sampled = 0;
    return novelty;
}

static efil_status watch_novelty(efil_chooser *run, efil_tiles *plane) {
    if (!run->novelty) run->novelty = efil_alloc(run->job, 1, sizeof *run->novelty);
    plane->novelty = run->novelty;
    return run->novelty ? EFIL_OK : efil_failure(run->job);
}

static efil_status review_tiles(efil_chooser *run, double rate) {
    efil_tiles *plane = run->state;
    bool dying_down = rate < DYING_DOWN * run->flat_rate && plane->awake_count > LEAST_SOUP;
    bool asleep_for_good = !plane->awake_count && EFIL_TILE_MARGIN % plane->stride == 0;
    run->flat_rate = rate;
    begin_interval(run, asleep_for_good ? INFINITY : flat_interval(run, SHORTEST_INTERVAL));
    if (!plane->awake_count) return EFIL_OK;
    double tiles = plane->count, to_come = rate * run->horizon;
    if (!efil_tiles_fit(tiles / 3, run->job)) return use_hashlife(run, 0);

    bool repays_calls = !run->tracing && rate * run->last_call > EFIL_HASHLIFE_CALL_COST;
    bool repays_learning =
        repays_calls && to_come > 3 * LEARNING_ROWS * efil_row_cost(run->circuit.kind) * (tiles + 16);
    bool recurs = take_novelty(plane->novelty) * NOVELTY_FACTOR * CLEAR_GAIN < 1;
    if (recurs && repays_learning && run->age >= run->next_trial)
        return use_hashlife(run, LEARNING_TIME * run->age);
    if (may_try_blindly(run)) return try_blindly(run, dying_down, rate);

    bool mostly_awake = 2 * plane->awake_count > plane->count;
    if (mostly_awake && run->age >= 2 * YOUTH && to_come > 8 * MOVING_COST * tiles) {
        double dense_rate = efil_dense_rate(run->circuit.kind, efil_tiles_box(plane), run->job);
        if (rate > CLEAR_GAIN * dense_rate) return use_dense(run, dense_rate);
    }
    return repays_learning ? watch_novelty(run, plane) : EFIL_OK;
}

/* Intervals double, and each starts at a multiple of its length, so that futures found in one serve the next.
 * The pattern may have outgrown `flat_rate`, so that is found afresh before HashLife is given up. */
static efil_status review_hashlife(efil_chooser *run, double rate) {
    efil_tree *tree = ((efil_hashlife *)run->state)->tree;
    bool learning = run->engine_age <= run->trial / 2 || CLEAR_LOSS * rate < run->last_rate;
    run->last_rate = rate;
    if (!learning) run->lag = fmax(0, run->lag + (rate - run->flat_rate) * run->interval);
    begin_interval(run, run->engine_age);
    if (learning || run->lag <= run->allowance) return EFIL_OK;
    efil_tree_facts facts;
    efil_rect box;
    EFIL_TRY(efil_tree_measure(tree, run->job, &facts));
    double moving_cost = MOVING_COST * facts.leaves, tiles_rate;
    bool worth_trying = moving_cost <= run->lag && 8 * moving_cost <= rate * run->horizon;
    if (!worth_trying || !efil_box_to_rect(&facts.box, &box) || !efil_tiles_fit(4 * facts.leaves, run->job))
        return EFIL_OK;

    int threads;
    EFIL_TRY(efil_try_tiles_rate(tree, &run->board->rule, run->job, &tiles_rate, &threads));
    double dense_rate = efil_dense_rate(run->circuit.kind, box, run->job);
    run->flat_rate = fmin(dense_rate, tiles_rate);
    run->lag = 0;
    run->allowance = fmax(run->spent / 8, 8 * moving_cost);
    /* Threads gain less than their number, and would otherwise cut short the time that HashLife has to learn.
     */
    if (rate < CLEAR_LOSS * sqrt(threads) * run->flat_rate) return EFIL_OK;
    run->next_trial = 2 * run->age;
    run->next_blind_trial = fmax(run->next_blind_trial, run->next_trial);
    return dense_rate < tiles_rate ? use_dense(run, dense_rate) : use_tiles(run, facts.leaves);
}

efil_status efil_chooser_review(efil_chooser *run) {
    assert(run->state && run->interval > 0);
    double cost = work_done(run) - run->interval_work;
    run->spent += cost;
    if (run->engine == &efil_dense_engine) return review_dense(run);
    return run->engine == &efil_tiles_engine ? review_tiles(run, cost / run->interval)
                                             : review_hashlife(run, cost / run->interval);
}

/* What was learnt from short calls says little about one that is far longer. */
void efil_chooser_expect(efil_chooser *run, double generations) {
    if (run->state && run->engine != &efil_hashlife_engine && generations > LONG_RUN * run->last_call) {
        run->age = fmin(run->age, YOUTH);
        run->next_trial = run->next_blind_trial = 0;
        begin_interval(run, SHORTEST_DENSE_INTERVAL);
    }
    run->last_call = generations;
}
