/* The automatic engine: it cuts calls into the intervals that the chooser asks for. */
#include "base/integer.h"
#include "forward/auto/chooser.h"
#include "forward/tiles/tiles.h"

#include <math.h>

static const double ENDLESS = 0x1p900; /* keeps products finite */

/* Begins an interval if none is under way. `earlier` is the age at the start of the call. */
static efil_status prepare(efil_chooser *run, double to_go, double earlier) {
    /* A caller that has not said, and has come back before, is likely to come back as often again. */
    run->horizon = run->last_age > run->age ? fmax(to_go, run->last_age - run->age) : to_go + earlier;
    if (!run->state) EFIL_TRY(efil_chooser_start(run));
    return run->interval_left > 0 ? EFIL_OK : efil_chooser_review(run);
}

static void grow_older(efil_chooser *run, double generations) {
    run->age += generations;
    run->engine_age += generations;
    run->interval += fmax(0, generations - run->interval_left);
    run->interval_left -= generations;
}

static efil_status advance_auto(void *state, const efil_int *generations, efil_job *job) {
    efil_chooser *run = state;
    efil_int left = *generations;
    double total = fmin(efil_int_to_double(generations), ENDLESS);
    efil_chooser_expect(run, total);
    run->tracing = false;
    double earlier = run->age;
    while (efil_int_sign(&left)) {
        double to_go = fmin(efil_int_to_double(&left), ENDLESS);
        EFIL_TRY(prepare(run, to_go, earlier));
        /* A caller's short steps are not cut up, since engines are quickest at steps of one length. */
        bool all = run->interval_left >= fmin(to_go, EFIL_LONGEST_INTERVAL) || total <= run->interval;
        efil_int stretch = all ? left : efil_int_of((int64_t)run->interval_left);
        EFIL_TRY(run->engine->advance(run->state, &stretch, job));
        left = efil_int_subtract(&left, &stretch);
        double length = all ? to_go : run->interval_left;
        grow_older(run, length);
        EFIL_TRY(efil_report(job, "stepping", 1 - (to_go - length) / total));
    }
    return EFIL_OK;
}

static efil_status trace_auto(void *state, uint64_t stride, size_t count, efil_job *job,
                              efil_measurement *samples) {
    efil_chooser *run = state;
    if (stride > EFIL_LONGEST_TALLIED_STRIDE)
        return efil_trace_by_steps(&efil_auto_engine, state, stride, count, job, samples);
    efil_chooser_expect(run, (double)stride);
    run->tracing = true;
    for (double earlier = run->age; count;) {
        EFIL_TRY(prepare(run, (double)stride * (double)count, earlier));
        double steps = ceil(run->interval_left / (double)stride / EFIL_TILE_MARGIN);
        size_t some = (size_t)fmin(steps * EFIL_TILE_MARGIN, (double)count);
        EFIL_TRY(efil_engine_trace(run->engine, run->state, stride, some, job, samples));
        grow_older(run, (double)stride * (double)some);
        samples += some;
        count -= some;
    }
    return EFIL_OK;
}

static void expect_auto(void *state, double generations) {
    efil_chooser *run = state;
    run->last_age = run->age + fmin(generations, ENDLESS);
}

static efil_status open_auto(efil_board *board, efil_job *job, void **state) {
    efil_chooser *run = efil_alloc(job, 1, sizeof *run);
    if (!run) return efil_failure(job);
    *run = (efil_chooser){.board = board, .job = job, .circuit = efil_circuit_of(&board->rule)};
    *state = run;
    return EFIL_OK;
}

static efil_status measure_auto(void *state, efil_job *job, efil_int *population, efil_box *box) {
    efil_chooser *run = state;
    if (!run->state) return efil_board_tally(run->board, job, population, box);
    return run->engine->measure(run->state, job, population, box);
}

static efil_status store_auto(void *state, efil_job *job, efil_board *board) {
    efil_chooser *run = state;
    return run->state ? run->engine->store(run->state, job, board) : EFIL_OK;
}

static void close_auto(void *state, efil_job *job) {
    efil_chooser *run = state;
    if (run->state) run->engine->close(run->state, job);
    efil_release(job, run->novelty);
    efil_release(job, run);
}

const efil_engine_calls efil_auto_engine = {.open = open_auto,
                                            .advance = advance_auto,
                                            .measure = measure_auto,
                                            .store = store_auto,
                                            .close = close_auto,
                                            .trace = trace_auto,
                                            .expect = expect_auto};
