/* Growth is linear if the population gains evenly from period to period, and if carrying that on gives the
 * population at the end of the whole run. What is not periodic on its own is then the *engine*. When that
 * comes back, in place or moved, whatever else is new has been emitted. */
#include "objects/growth.h"

#include "base/array.h"
#include "base/minmax.h"
#include "objects/runner.h"

#include <string.h>

/* Samples are this far apart in age. Over that, a quadratic's slope grows by as much, and a line's not at
 * all. */
static const double SPACING = 1.45, STEEPENING = 1.2;
/* Chaos can look like anything with fewer cells than this. */
enum { FEWEST_CELLS_TO_JUDGE = 2000 };

/* Watches begin at these ages and have these lengths. A period must be seen this many times. */
enum { FIRST_AGE = 256, AGE_FACTOR = 4, SHORTEST_WATCH = 512, REPEATS = 3 };
/* In live cells times generations, and in cells of the box. More would take seconds. */
static const double DEAREST_WATCH = 0x1p30, LARGEST_BOX = 0x1p30;

/* Mirrored phases and the like give the population a shorter period than the engine, by up to this factor. */
enum { MOST_MULTIPLES = 4 };
/* In some phases an engine is only gliders and still lifes, or touches what it has made, so several are
 * tried. */
enum { PHASES_TRIED = 5 };

void efil_trend_add(efil_trend *trend, efil_sample sample) {
    trend->latest = sample;
    if ((double)sample.age < SPACING * (double)trend->spaced->age) return;
    memmove(trend->spaced + 1, trend->spaced, (EFIL_TREND_SAMPLES - 1) * sizeof sample);
    trend->spaced[0] = sample;
}

static double slope_of(const efil_sample *newer) {
    return ((double)newer[0].population - (double)newer[1].population) /
           (double)(newer[0].age - newer[1].age);
}

bool efil_trend_rises(const efil_trend *trend) {
    for (const efil_sample *newer = trend->spaced; newer + 1 < trend->spaced + EFIL_TREND_SAMPLES; newer++)
        if (newer[0].age == newer[1].age || slope_of(newer) <= 0) return false;
    return true;
}

static bool steepens(const efil_trend *trend) {
    for (const efil_sample *newer = trend->spaced; newer + 2 < trend->spaced + EFIL_TREND_SAMPLES; newer++)
        if (slope_of(newer) < STEEPENING * slope_of(newer + 1)) return false;
    return trend->latest.population >= FEWEST_CELLS_TO_JUDGE;
}

typedef struct observer {
    efil_separator *separator;
    efil_job *job;
    efil_runner ahead, runner; /* `ahead` stays where a watch begins, and `runner` starts from there */

    uint64_t *populations; /* of a watch */
    size_t population_capacity;

    uint64_t phase, span; /* of the first listing, and the generations in a listing's envelope */
    efil_ash first;
} observer;

/* Each phase may gain its own number, as when all the ships of a stream swell together. */
static bool gains_evenly(const observer *work, size_t length, size_t period, efil_sample latest) {
    const uint64_t *populations = work->populations;
    for (size_t age = 0; age + 2 * period <= length; age++)
        if (populations[age + period] - populations[age] !=
            populations[age + 2 * period] - populations[age + period])
            return false;
    uint64_t ahead = latest.age - work->ahead.age;
    populations += ahead % period;
    return populations[period] > *populations &&
           *populations + ahead / period * (populations[period] - *populations) == latest.population;
}

static efil_status watch(observer *work, size_t length, efil_sample latest, uint64_t *period) {
    EFIL_TRY(EFIL_RESERVE(work->populations, work->population_capacity, length + 1, work->job));
    EFIL_TRY(efil_runner_start(&work->runner, work->ahead.board, work->job));
    for (size_t age = 0, tried = 1; age <= length && !*period; age++) {
        efil_outline outline;
        EFIL_TRY(efil_runner_reach(&work->runner, age, work->job, &outline));
        work->populations[age] = outline.population;
        for (; age >= SHORTEST_WATCH && REPEATS * tried <= age && !*period; tried++)
            if (gains_evenly(work, age, tried, latest)) *period = tried;
    }
    return EFIL_OK;
}

/* Makes the separator's ash the board's, so many generations after the watch began. It is empty if the board
 * is too large. */
static efil_status list_at(observer *work, uint64_t age, efil_outline *outline) {
    if (age < work->runner.age) EFIL_TRY(efil_runner_start(&work->runner, work->ahead.board, work->job));
    EFIL_TRY(efil_runner_reach(&work->runner, age, work->job, outline));
    work->separator->ash.count = 0;
    if (efil_rect_area(outline->box) > LARGEST_BOX) return EFIL_OK;
    EFIL_TRY(efil_runner_store(&work->runner, work->job));
    return efil_separate(work->separator, work->runner.board, outline->box, work->span, EFIL_DEBRIS_PERIOD,
                         work->job, NULL);
}

/* Around all that is not periodic on its own. */
static efil_rect engine_box(const observer *work, const efil_ash *ash) {
    const efil_catalogue *catalogue = &work->separator->catalogue;
    efil_rect box = {0};
    for (const efil_piece_of_ash *piece = ash->pieces; piece < ash->pieces + ash->count; piece++)
        if (!efil_piece_motion(catalogue, *piece, EFIL_DEBRIS_PERIOD))
            box =
                efil_rect_around(box, (efil_rect){piece->x, piece->y, catalogue->entries[piece->entry].width,
                                                  catalogue->entries[piece->entry].height});
    return box;
}

static const efil_piece_of_ash *next_near(const efil_ash *ash, efil_rect engine, size_t *index) {
    efil_rect near = efil_rect_grown(engine, EFIL_ENGINE_SURROUNDINGS);
    while (*index < ash->count && !efil_rect_has_cell(near, ash->pieces[*index].x, ash->pieces[*index].y))
        ++*index;
    return *index < ash->count ? &ash->pieces[(*index)++] : NULL;
}

/* Sets `cycle` if the first listing's engine, with all around it, is back after that period. */
static efil_status try_period(observer *work, uint64_t period, efil_cycle *cycle) {
    EFIL_TRY(list_at(work, work->phase + period, &(efil_outline){0}));
    efil_rect before = engine_box(work, &work->first), after = engine_box(work, &work->separator->ash);
    efil_cycle found = {period, after.left - before.left, after.top - before.top};
    for (size_t i = 0, j = 0; before.width && after.width;) {
        const efil_piece_of_ash *then = next_near(&work->first, before, &i),
                                *now = next_near(&work->separator->ash, after, &j);
        if (!then && !now) *cycle = found;
        if (!then || !now || then->entry != now->entry || now->x - then->x != found.dx ||
            now->y - then->y != found.dy)
            break;
    }
    return EFIL_OK;
}

static efil_status shorten(observer *work, efil_cycle *cycle) {
    for (uint64_t factor = 2, rest = cycle->period; rest > 1; factor++)
        for (; rest % factor == 0; rest /= factor) EFIL_TRY(try_period(work, cycle->period / factor, cycle));
    return EFIL_OK;
}

static void swap_listings(observer *work) {
    efil_ash held = work->first;
    work->first = work->separator->ash;
    work->separator->ash = held;
}

static efil_status find_engine(observer *work, efil_growth *growth) {
    static const uint64_t spans[] = {4, 1}; /* the shorter keeps the ships of a dense stream apart */
    for (uint64_t tried = 0; tried < 2 * PHASES_TRIED && !growth->engine.period; tried++) {
        efil_outline outline;
        work->span = spans[tried / PHASES_TRIED];
        work->phase = tried % PHASES_TRIED * growth->population_period / PHASES_TRIED;
        EFIL_TRY(list_at(work, work->phase, &outline));
        swap_listings(work);
        for (uint64_t multiple = 1; multiple <= MOST_MULTIPLES && !growth->engine.period; multiple++)
            EFIL_TRY(try_period(work, multiple * growth->population_period, &growth->engine));
        if (growth->engine.period)
            growth->from = (efil_sample){work->ahead.age + work->phase, outline.population};
    }
    return growth->engine.period ? shorten(work, &growth->engine) : EFIL_OK;
}

/* Adds `sign` for each object, and returns how many more of them stand still. */
static int64_t count_objects(const efil_catalogue *catalogue, const efil_ash *ash, int sign,
                             uint64_t *counts) {
    int64_t still = 0;
    for (size_t i = 0; i < ash->count; i++) {
        const efil_motion *motion = efil_piece_motion(catalogue, ash->pieces[i], EFIL_DEBRIS_PERIOD);
        const efil_constellation *known = &catalogue->entries[ash->pieces[i].entry];
        for (size_t member = 0; motion && member < known->member_count; member++) {
            counts[catalogue->members[known->first_member + member]] += (uint64_t)sign;
            still += efil_cycle_moves(motion->cycle) ? 0 : sign;
        }
    }
    return still;
}

static efil_status describe_engine(observer *work, efil_growth *growth) {
    const efil_catalogue *catalogue = &work->separator->catalogue;
    EFIL_TRY(list_at(work, work->phase + growth->engine.period, &(efil_outline){0}));
    growth->object_count = catalogue->objects.count;
    growth->emitted = efil_alloc(work->job, growth->object_count, sizeof *growth->emitted);
    if (!growth->emitted) return efil_failure(work->job);
    int64_t still = count_objects(catalogue, &work->separator->ash, 1, growth->emitted) +
                    count_objects(catalogue, &work->first, -1, growth->emitted);
    growth->kind = !efil_cycle_moves(growth->engine) ? EFIL_GUN : still ? EFIL_PUFFER : EFIL_RAKE;
    growth->engine_box = engine_box(work, &work->first);
    swap_listings(work);
    /* It uses something up, which the counts cannot say. */
    for (size_t i = 0; growth->emitted && i < growth->object_count; i++)
        if ((int64_t)growth->emitted[i] < 0) efil_growth_free(growth, work->job);
    return EFIL_OK;
}

static efil_status observe(observer *work, const efil_board *board, const efil_trend *trend,
                           uint64_t longest_watch, efil_growth *growth) {
    EFIL_TRY(efil_runner_start(&work->ahead, board, work->job));
    for (uint64_t age = FIRST_AGE; age + 2 * SHORTEST_WATCH <= trend->latest.age && !growth->engine.period;
         age *= AGE_FACTOR) {
        efil_outline outline;
        EFIL_TRY(efil_runner_reach(&work->ahead, age, work->job, &outline));
        uint64_t length = efil_min(efil_min(efil_max(age, (uint64_t)2 * SHORTEST_WATCH), longest_watch),
                                   (trend->latest.age - age) / 2);
        length = efil_min(length, (uint64_t)(DEAREST_WATCH / ((double)outline.population + 1)));
        if (length < SHORTEST_WATCH) break;
        EFIL_TRY(efil_runner_store(&work->ahead, work->job));
        bool second_try = growth->observed; /* an engine may still have been among its first ash */
        if (!second_try) EFIL_TRY(watch(work, (size_t)length, trend->latest, &growth->population_period));
        if (!growth->population_period) continue;
        if (!second_try)
            *growth = (efil_growth){true,
                                    EFIL_LINEAR_GROWTH,
                                    {age, outline.population},
                                    .population_period = growth->population_period};
        EFIL_TRY(find_engine(work, growth));
        if (second_try) break;
    }
    return growth->engine.period ? describe_engine(work, growth) : EFIL_OK;
}

efil_status efil_observe_growth(const efil_board *board, const efil_trend *trend, uint64_t longest_watch,
                                efil_separator *separator, efil_job *job, efil_growth *growth) {
    *growth = (efil_growth){0};
    if (board->topology.surface != EFIL_PLANE || !efil_trend_rises(trend)) return EFIL_OK;
    if (steepens(trend)) {
        *growth = (efil_growth){.observed = true, .kind = EFIL_FASTER_GROWTH, .from = trend->latest};
        return EFIL_OK;
    }
    observer work = {.separator = separator, .job = job};
    efil_status status = observe(&work, board, trend, longest_watch, growth);
    efil_runner_end(&work.ahead, job);
    efil_runner_end(&work.runner, job);
    efil_release(job, work.populations);
    efil_release(job, work.first.pieces);
    return status;
}

void efil_growth_free(efil_growth *growth, efil_job *job) {
    efil_release(job, growth->emitted);
    growth->emitted = NULL;
}
