/* The engine that chooses among the others. It runs in legs, and after each compares the present engine's
 * counted work with forecasts for the others. No clock is read, so a run always makes the same choices.
 *
 * The two flat engines, dense and tiled, are easy to forecast. HashLife is not: it takes over twice as long
 * as the tiles for what is new to it, and next to nothing for the rest. It takes over when the cells repeat
 * in space, when the tiles have met most of their windows before, or now and then on a very long run. After a
 * time to learn in, it hands back if it falls behind the flat engines. */
#include "core/integer.h"
#include "forward/auto/forecast.h"
#include "forward/engine.h"
#include "forward/hashlife/hashlife.h"
#include "forward/tiles/tiles.h"

#include <math.h>

static const double TILE_MOVING_COST = 1200;   /* to take a tile or a leaf from one engine to another */
static const double TILE_LEARNING_COST = 3000; /* for HashLife to learn that one is at rest */
static const double NOVELTY_FACTOR = 2.5;      /* HashLife's cost for new windows, to the tiles' */
static const double CLEAR_GAIN = 1.2;          /* a smaller one is not worth a change */
static const double LEAST_SHARING = 6;         /* leaves for each distinct one in a repetitive pattern */
static const double LEAST_SAMPLE = 24;         /* windows from which to judge novelty */
static const double LEAST_SOUP = 200;          /* awake tiles whose number changes by more than chance */
static const double DYING_DOWN = 0.98;         /* what is left of a soup after a leg, at most */
static const double LONG_RUN = 128;            /* generations to come for each that has passed */
static const double SHORTEST_LEG = 32, SHORTEST_DENSE_LEG = 128, YOUTH = 256;
static const double LONGEST_LEG = 0x1p40; /* an engine that gets so far has no rival */
static const double ENDLESS = 0x1p900;    /* keeps products finite */

typedef struct pilot {
    efil_board *board;
    efil_job *job;
    efil_circuit circuit;
    const efil_engine_calls *engine;
    void *state;           /* NULL before the first leg */
    double age, spent;     /* generations and cost so far */
    double horizon;        /* the generations that are likely still to come */
    double leg, leg_left;  /* generations, which may take several calls */
    double last_call;      /* its generations */
    double leg_work;       /* the engine's count when the leg began */
    double engine_age;     /* generations since the last change */
    double flat_rate;      /* the better flat engine's, when it was last known */
    double population;     /* after the last dense leg */
    double next_trial;     /* the age before which HashLife is not tried again */
    double next_gamble;    /* likewise, with no sign that it will win */
    double trial;          /* the generations in which HashLife is not judged */
    double lag, allowance; /* how far HashLife has fallen behind `flat_rate`, and how far it may */
    efil_recurrence *recurrence;
} pilot;

static double work_done(const pilot *run) {
    if (run->engine == &efil_hashlife_engine) return efil_hashlife_work(run->state);
    if (run->engine == &efil_tiles_engine) return ((const efil_tiles *)run->state)->work;
    return run->flat_rate * run->engine_age;
}

static void begin_leg(pilot *run, double length) {
    run->leg = run->leg_left = length;
    run->leg_work = work_done(run);
}

static double power_of_two_below(double value) { return ldexp(1, ilogb(value)); }

static double flat_leg(const pilot *run, double shortest) {
    return shortest * (1 + floor(fmin(run->age, 8 * run->engine_age) / 8 / shortest));
}

static void close_engine(pilot *run) {
    if (run->state) run->engine->close(run->state, run->job);
    run->state = NULL;
}

static efil_status change_engine(pilot *run, const efil_engine_calls *engine, double first_leg) {
    if (run->state) EFIL_TRY(run->engine->store(run->state, run->job, run->board));
    close_engine(run);
    run->engine = engine;
    run->engine_age = run->lag = 0;
    EFIL_TRY(engine->open(run->board, run->job, &run->state));
    begin_leg(run, first_leg);
    return EFIL_OK;
}

static efil_status use_tiles(pilot *run) { return change_engine(run, &efil_tiles_engine, SHORTEST_LEG); }

static efil_status use_dense(pilot *run, double rate) {
    run->flat_rate = rate;
    run->population = INFINITY;
    return change_engine(run, &efil_dense_engine, SHORTEST_DENSE_LEG);
}

/* HashLife is left alone for about `trial` generations, to learn in. */
static efil_status use_hashlife(pilot *run, double trial) {
    run->trial = fmin(trial, LONGEST_LEG);
    run->allowance = 0;
    return change_engine(run, &efil_hashlife_engine,
                         power_of_two_below(fmax(run->trial / 4, EFIL_LEAF_SIDE / 2.0)));
}

static bool may_gamble(const pilot *run) {
    return run->age >= run->next_gamble && run->horizon > LONG_RUN * run->age;
}

/* Stakes a tenth of what is to come, but less on a soup that is dying down, whose rate will not last.
 * `tiles_rate` is on one thread, as HashLife is. */
static efil_status gamble(pilot *run, bool dying_down, double tiles_rate) {
    double trial = dying_down ? run->age / 4 : fmin(run->horizon / 10, 256 * run->age);
    run->next_gamble = 4 * run->age;
    return use_hashlife(run, trial * run->flat_rate / fmax(tiles_rate, run->flat_rate));
}

/* A board that is already dense saves the cost of making tiles, which counts in a short run. */
static efil_status use_flat_engine(pilot *run, efil_rect box, double leaves) {
    double dense_rate = efil_dense_rate(run->circuit.kind, box, run->job);
    double saving = TILE_MOVING_COST / 4 * leaves / run->horizon;
    double most_tiles_rate = leaves * efil_row_cost(run->circuit.kind) * EFIL_WINDOW_SIDE;
    if (dense_rate > most_tiles_rate + saving) return use_tiles(run);
    double tiles_rate = efil_sample_tiles_rate(run->board, box, &run->circuit, run->job);
    return dense_rate < tiles_rate + saving ? use_dense(run, dense_rate) : use_tiles(run);
}

static efil_status start(pilot *run) {
    efil_rect box = run->board->frame;
    double leaves = (double)box.width * (double)box.height / (EFIL_LEAF_SIDE * EFIL_LEAF_SIDE);
    if (!run->board->tree) return use_flat_engine(run, box, leaves);
    efil_tree_facts facts;
    EFIL_TRY(efil_tree_survey(run->board->tree, run->job, &facts));
    double distinct = (double)facts.distinct_leaves;
    if (facts.leaves <= LEAST_SHARING * distinct && efil_box_to_rect(&facts.box, &box))
        return use_flat_engine(run, box, facts.leaves);
    run->flat_rate = fmin(facts.leaves, LONGEST_LEG) * efil_row_cost(run->circuit.kind) * EFIL_LEAF_SIDE;
    return use_hashlife(run, fmin(SHORTEST_LEG * facts.leaves / (distinct + 1), 0x1p16));
}

static efil_status review_dense(pilot *run) {
    efil_rect box = run->board->frame;
    double population = (double)efil_bitmap_population(&run->board->cells, run->job);
    bool dying_down = population < DYING_DOWN * run->population;
    run->population = population;
    if (population == 0) return use_tiles(run);
    double tiles = (double)box.width * (double)box.height / (EFIL_TILE_SIDE * EFIL_TILE_SIDE);
    double tiles_rate = efil_sample_tiles_rate(run->board, box, &run->circuit, run->job);
    run->flat_rate = efil_dense_rate(run->circuit.kind, box, run->job);
    double gain = run->flat_rate - CLEAR_GAIN * tiles_rate;
    if (gain * run->horizon > 2 * TILE_MOVING_COST * tiles) return use_tiles(run);
    if (may_gamble(run)) return gamble(run, dying_down, tiles_rate * efil_tiles_threads(tiles, run->job));
    begin_leg(run, flat_leg(run, SHORTEST_DENSE_LEG));
    return EFIL_OK;
}

/* The share of the windows since the last call that were new; 1 while there are too few to tell. */
static double take_novelty(efil_recurrence *sample) {
    if (!sample || (double)sample->sampled < LEAST_SAMPLE) return 1;
    double novelty = (double)sample->novel / (double)sample->sampled;
    sample->novel = sample->sampled = 0;
    return novelty;
}

static efil_status review_tiles(pilot *run, double rate) {
    efil_tiles *plane = run->state;
    bool dying_down = rate < DYING_DOWN * run->flat_rate && plane->awake_count > LEAST_SOUP;
    run->flat_rate = rate;
    bool asleep_for_good = !plane->awake_count && EFIL_TILE_MARGIN % plane->stride == 0;
    begin_leg(run, asleep_for_good ? INFINITY : flat_leg(run, SHORTEST_LEG));
    if (!plane->awake_count) return EFIL_OK;
    double threads = efil_tiles_threads(plane->awake_count, run->job);
    double tiles = plane->count, to_come = rate * run->horizon,
           learning_cost = TILE_LEARNING_COST * (tiles + 16);
    bool promising = take_novelty(plane->recurrence) * NOVELTY_FACTOR * threads * CLEAR_GAIN < 1 &&
                     run->age >= run->next_trial && to_come > 3 * learning_cost;
    bool crowded = plane->count > plane->capacity / 4 * 3 && plane->capacity > 64 &&
                   plane->capacity * sizeof(efil_tile) > efil_memory_left(run->job);
    if (promising || crowded) return use_hashlife(run, fmin(run->horizon / 4, 2 * run->age));
    if (may_gamble(run)) return gamble(run, dying_down, rate * threads);

    if (run->age >= YOUTH && to_come > 8 * TILE_MOVING_COST * tiles &&
        rate * threads > tiles * EFIL_TILE_COST / EFIL_TILE_MARGIN) {
        double dense_rate = efil_dense_rate(run->circuit.kind, efil_tiles_box(plane), run->job);
        if (rate > CLEAR_GAIN * dense_rate) return use_dense(run, dense_rate);
    }
    if (!run->recurrence && to_come > 3 * learning_cost) {
        run->recurrence = efil_alloc(run->job, 1, sizeof *run->recurrence);
        if (!run->recurrence) return efil_failure(run->job);
    }
    plane->recurrence = run->recurrence;
    return EFIL_OK;
}

/* Legs double, and each starts at a multiple of its length, so that futures found in one serve the next. */
static efil_status review_hashlife(pilot *run, double rate) {
    efil_tree *tree = ((efil_hashlife *)run->state)->tree;
    if (run->engine_age > run->trial / 2) run->lag = fmax(0, run->lag + (rate - run->flat_rate) * run->leg);
    begin_leg(run, run->engine_age);
    if (run->lag <= run->allowance) return EFIL_OK;
    efil_tree_facts facts;
    efil_rect box;
    EFIL_TRY(efil_tree_survey(tree, run->job, &facts));
    double moving_cost = TILE_MOVING_COST * facts.leaves;
    bool fits = efil_box_to_rect(&facts.box, &box) &&
                16 * facts.leaves * sizeof(efil_tile) < (double)efil_memory_left(run->job);
    if (!fits || moving_cost > run->lag || 8 * moving_cost > rate * run->horizon) return EFIL_OK;
    EFIL_TRY(efil_try_tiles_rate(tree, &run->board->rule, run->job, &run->flat_rate));
    double dense_rate = efil_dense_rate(run->circuit.kind, box, run->job), tiles_rate = run->flat_rate;
    run->flat_rate = fmin(dense_rate, tiles_rate);
    run->lag = 0;
    run->allowance = fmax(run->spent / 8, 8 * moving_cost);
    if (rate < CLEAR_GAIN * run->flat_rate) return EFIL_OK;
    run->next_trial = 2 * run->age;
    run->next_gamble = fmax(run->next_gamble, run->next_trial);
    return dense_rate < tiles_rate ? use_dense(run, dense_rate) : use_tiles(run);
}

static efil_status review(pilot *run) {
    double cost = work_done(run) - run->leg_work;
    run->spent += cost;
    if (run->engine == &efil_dense_engine) return review_dense(run);
    return run->engine == &efil_tiles_engine ? review_tiles(run, cost / run->leg)
                                             : review_hashlife(run, cost / run->leg);
}

/* What was learnt from short calls says little about one that is far longer. */
static void note_call(pilot *run, double generations) {
    if (run->state && run->engine != &efil_hashlife_engine && generations > LONG_RUN * run->last_call) {
        run->age = fmin(run->age, YOUTH);
        run->next_trial = run->next_gamble = 0;
        begin_leg(run, SHORTEST_DENSE_LEG);
    }
    run->last_call = generations;
}

static efil_status advance_auto(void *state, const efil_int *generations, efil_job *job) {
    pilot *run = state;
    efil_int left = *generations;
    double total = fmin(efil_int_to_double(generations), ENDLESS);
    note_call(run, total);
    double earlier = run->age;
    for (double to_go = total; to_go > 0; to_go = fmin(efil_int_to_double(&left), ENDLESS)) {
        /* A caller that has come back before is likely to come back as often again. */
        run->horizon = to_go + earlier;
        if (!run->state) EFIL_TRY(start(run));
        if (run->leg_left <= 0) EFIL_TRY(review(run));
        /* A caller's short steps are not cut up, since engines are quickest at steps of one length. */
        bool all = run->leg_left >= fmin(to_go, LONGEST_LEG) || total <= run->leg;
        efil_int stretch = all ? left : efil_int_of((int64_t)run->leg_left);
        EFIL_TRY(run->engine->advance(run->state, &stretch, job));
        left = efil_int_subtract(&left, &stretch);
        double length = all ? to_go : run->leg_left;
        run->age += length;
        run->engine_age += length;
        run->leg += fmax(0, length - run->leg_left);
        run->leg_left -= length;
        EFIL_TRY(efil_report(job, "stepping", 1 - (to_go - length) / total));
    }
    return EFIL_OK;
}

static efil_status open_auto(efil_board *board, efil_job *job, void **state) {
    pilot *run = efil_alloc(job, 1, sizeof *run);
    if (!run) return efil_failure(job);
    *run = (pilot){
        .board = board, .job = job, .circuit = efil_circuit_of(&board->rule), .next_gamble = YOUTH / 2};
    *state = run;
    return EFIL_OK;
}

static efil_status measure_auto(void *state, efil_job *job, efil_int *population, efil_box *box) {
    pilot *run = state;
    if (!run->state) return efil_board_survey(run->board, job, population, box);
    return run->engine->measure(run->state, job, population, box);
}

static efil_status store_auto(void *state, efil_job *job, efil_board *board) {
    pilot *run = state;
    return run->state ? run->engine->store(run->state, job, board) : EFIL_OK;
}

static void close_auto(void *state, efil_job *job) {
    pilot *run = state;
    close_engine(run);
    efil_release(job, run->recurrence);
    efil_release(job, run);
}

const efil_engine_calls efil_auto_engine = {open_auto, advance_auto, measure_auto, store_auto, close_auto};
