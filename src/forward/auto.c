/* The engine that chooses among the others. It runs in legs, and after each compares the present engine's
 * counted work with an estimate for the others. No clock is read, so a run always makes the same choices.
 *
 * The two flat engines, dense and tiled, are easy to forecast. HashLife is not: it starts up to three times
 * slower than the tiles and may then leap ahead. So it is tried, with an allowance for how far it may fall
 * behind, and is tried again whenever the run has grown much older. The generations of a trial are never
 * lost. */
#include "core/integer.h"
#include "forward/engine.h"
#include "forward/hashlife/hashlife.h"
#include "forward/tiles/tiles.h"

#include <math.h>

/* Costs are in about nanoseconds; rates are costs for one generation. */
static const double TILE_MOVING_COST = 1200;   /* to take a tile from one engine to another */
static const double TILE_LEARNING_COST = 4000; /* for HashLife to learn that a tile is at rest */
static const double NEW_LEAF_RATE = 100;       /* HashLife's, at worst */
static const double SHORTEST_LEG = 32, SHORTEST_STEP = 16;
static const double LONGEST_LEG = 0x1p40; /* an engine that gets so far has no rival */

typedef struct pilot {
    efil_board *board;
    efil_job *job;
    const efil_engine_calls *engine;
    void *state; /* NULL before the first leg */
    double age, spent;
    double horizon;    /* the generations that are likely still to come */
    double leg;        /* the length of the next one */
    double flat_rate;  /* the better flat engine's, when it was last known */
    double next_trial; /* the age at which HashLife may be tried again */
    double lag;        /* how far HashLife has fallen behind `flat_rate` */
    double allowance;  /* for `lag` */
    double hashlife_age;
} pilot;

static double work_done(const pilot *run) {
    if (run->engine == &efil_hashlife_engine) return efil_hashlife_work(run->state);
    return run->engine == &efil_tiles_engine ? ((const efil_tiles *)run->state)->work : 0;
}

static void close_engine(pilot *run) {
    if (run->state) run->engine->close(run->state, run->job);
    run->state = NULL;
}

static efil_status change_engine(pilot *run, const efil_engine_calls *engine) {
    if (run->state) EFIL_TRY(run->engine->store(run->state, run->job, run->board));
    close_engine(run);
    run->engine = engine;
    run->leg = SHORTEST_LEG;
    return engine->open(run->board, run->job, &run->state);
}

static double power_of_two_below(double value) { return ldexp(1, ilogb(value)); }

/* `worst_rate` is HashLife's if nothing should ever recur. */
static efil_status try_hashlife(pilot *run, double worst_rate, double learning_cost) {
    EFIL_TRY(change_engine(run, &efil_hashlife_engine));
    run->lag = run->hashlife_age = 0;
    run->allowance = learning_cost + run->flat_rate * fmin(run->horizon / 16, 256 + run->age / 8);
    run->leg = power_of_two_below(fmin(fmax(run->allowance / (4 * worst_rate), SHORTEST_STEP), 0x1p20));
    return EFIL_OK;
}

static efil_status start(pilot *run) {
    if (!run->board->tree) return change_engine(run, &efil_tiles_engine);
    efil_tree_facts facts;
    efil_rect box;
    EFIL_TRY(efil_tree_survey(run->board->tree, run->job, &facts));
    double distinct = (double)facts.distinct_leaves;
    bool repetitive = facts.leaves > 8 * distinct;
    if (!repetitive && efil_box_to_rect(&facts.box, &box)) return change_engine(run, &efil_tiles_engine);
    run->flat_rate = fmin(facts.leaves, 1e15) * 20;
    return try_hashlife(run, NEW_LEAF_RATE * distinct, TILE_LEARNING_COST * distinct);
}

static efil_status review_tiles(pilot *run, double rate) {
    const efil_tiles *plane = run->state;
    run->flat_rate = rate;
    run->leg = plane->awake_count
                   ? EFIL_TILE_MARGIN * floor(fmax(SHORTEST_LEG, run->age / 8) / EFIL_TILE_MARGIN)
                   : INFINITY;
    double learning_cost = TILE_LEARNING_COST * plane->count + 50e3;
    bool worthwhile = run->age >= run->next_trial && rate * run->horizon > 8 * (learning_cost + 64 * rate);
    bool crowded = plane->count > plane->capacity / 4 * 3 &&
                   plane->capacity * sizeof(efil_tile) > efil_memory_left(run->job);
    if (!plane->awake_count || !(worthwhile || crowded)) return EFIL_OK;
    return try_hashlife(run, 3 * rate + 1, learning_cost);
}

/* The rate of the tiles on a copy of the cells, once they have had a step to fall asleep in. */
static efil_status time_tiles(pilot *run, double *rate) {
    const efil_int step = efil_int_of(EFIL_TILE_MARGIN);
    efil_tiles *plane = efil_tiles_new(&run->board->rule, run->job);
    if (!plane) return efil_failure(run->job);
    efil_board view = {.tree = ((efil_hashlife *)run->state)->tree};
    efil_status status = efil_tiles_load(plane, &view, run->job);
    if (status == EFIL_OK) status = efil_tiles_engine.advance(plane, &step, run->job);
    plane->work = 0;
    if (status == EFIL_OK) status = efil_tiles_engine.advance(plane, &step, run->job);
    *rate = plane->work / EFIL_TILE_MARGIN;
    efil_tiles_free(plane, run->job);
    return status;
}

static efil_status review_hashlife(pilot *run, double generations, double cost) {
    run->hashlife_age += generations;
    run->leg = fmax(run->leg, power_of_two_below(run->hashlife_age));
    run->lag = fmax(0, run->lag + cost - run->flat_rate * generations);
    if (run->lag <= run->allowance) return EFIL_OK;
    efil_tree_facts facts;
    efil_rect box;
    EFIL_TRY(efil_tree_survey(((efil_hashlife *)run->state)->tree, run->job, &facts));
    double moving_cost = TILE_MOVING_COST * facts.leaves, rate = cost / generations;
    if (2 * moving_cost > run->lag || 8 * moving_cost > rate * run->horizon ||
        !efil_box_to_rect(&facts.box, &box) ||
        facts.leaves * 16 * sizeof(efil_tile) > (double)efil_memory_left(run->job))
        return EFIL_OK;
    EFIL_TRY(time_tiles(run, &run->flat_rate));
    run->lag = 0;
    run->allowance = fmax(run->spent / 8, 8 * moving_cost);
    if (rate < 1.2 * run->flat_rate) return EFIL_OK;
    run->next_trial = 3 * run->age;
    return change_engine(run, &efil_tiles_engine);
}

static efil_int leg_within(double length, const efil_int *left) {
    return length > LONGEST_LEG || length >= efil_int_to_double(left) ? *left : efil_int_of((int64_t)length);
}

static efil_status advance_auto(void *state, const efil_int *generations, efil_job *job) {
    pilot *run = state;
    efil_int left = *generations;
    double total = fmin(efil_int_to_double(generations), 0x1p900);
    run->horizon = fmax(total, run->age);
    if (!run->state) EFIL_TRY(start(run));
    while (efil_int_sign(&left)) {
        efil_int leg = leg_within(run->leg, &left);
        double length = fmin(efil_int_to_double(&leg), 0x1p900), work = work_done(run);
        EFIL_TRY(run->engine->advance(run->state, &leg, job));
        double cost = work_done(run) - work;
        left = efil_int_subtract(&left, &leg);
        double remaining = fmin(efil_int_to_double(&left), 0x1p900);
        run->age += length;
        run->spent += cost;
        run->horizon = fmax(remaining, run->age + remaining - total);
        EFIL_TRY(efil_report(job, "stepping", 1 - remaining / total));
        EFIL_TRY(run->engine == &efil_tiles_engine ? review_tiles(run, cost / length)
                                                   : review_hashlife(run, length, cost));
    }
    return EFIL_OK;
}

static efil_status open_auto(efil_board *board, efil_job *job, void **state) {
    pilot *run = efil_alloc(job, 1, sizeof *run);
    if (!run) return efil_failure(job);
    *run = (pilot){.board = board, .job = job};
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
    close_engine(state);
    efil_release(job, state);
}

const efil_engine_calls efil_auto_engine = {open_auto, advance_auto, measure_auto, store_auto, close_auto};
