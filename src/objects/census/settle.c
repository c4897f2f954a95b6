#include "objects/census/settle.h"

#include "base/minmax.h"
#include "board/rule.h"
#include "objects/census/names.h"
#include "objects/growth.h"
#include "objects/runner.h"

#include <math.h>
#include <string.h>

/* A population that is the same after this long has most likely settled: it is a multiple of the usual
 * periods. */
enum { COMMON_PERIOD = 120 };
/* Otherwise a proof is tried only at every so many looks, and if the population is steady to within this
 * share, or small. */
enum { LOOKS_PER_TRY = 4, SMALL_POPULATION = 20000 };
static const double STEADY_SHARE = 0.02;
/* Until generations times population reaches this, running on costs less than a try that fails. */
static const double LEAST_WORK_FOR_TRY = 0x1p21;
/* A try may take as many cell updates as this, and as many more as the run's live cells have had. */
static const double LEAST_UPDATES = 0x1p30;
/* It may always take enough for the usual periods, unless there are more cells than this for each live one.
 */
static const double SPARSEST_ASH = 256;
/* On a grid, the envelope of the whole period is taken up to this length. */
enum { LONGEST_GRID_ENVELOPE = 1024, SHIP_PERIOD = 4 };

/* In cells a generation: above a switch engine's, and below HighLife's replicator's. Ships of up to this
 * period do not count. */
static const double RUNAWAY_SPEED = 0.125;
enum { LONGEST_SHIP_PERIOD = 128 };

typedef struct census_run {
    efil_separator *separator;
    const efil_board *board;
    const efil_census_limits *limits;
    uint64_t where;
    efil_job *job;
    efil_runner runner;
    efil_trend trend;
    efil_growth growth;
    efil_bytes code;
} census_run;

void efil_count_ash(efil_separator *separator, uint64_t where) {
    for (size_t i = 0; i < separator->ash.count; i++)
        efil_catalogue_count(&separator->catalogue, separator->ash.pieces[i].entry, where);
}

static efil_status count_code(const census_run *run, const char *code, uint64_t count) {
    efil_object_table *objects = &run->separator->catalogue.objects;
    uint32_t number;
    EFIL_TRY(efil_object_number(objects, code, strlen(code), run->job, &number));
    efil_object_count(objects, number, count, run->where);
    return EFIL_OK;
}

/* Whether it does on the grid what it would on the plane. */
static bool is_free_of_edges(const census_run *run, efil_piece_of_ash piece, uint64_t period) {
    const efil_catalogue *catalogue = &run->separator->catalogue;
    const efil_motion *motion = efil_piece_motion(catalogue, piece, period);
    return motion && (run->board->topology.surface != EFIL_BOUNDED ||
                      (!efil_cycle_moves(motion->cycle) &&
                       efil_rect_holds(run->board->frame, efil_piece_extent(catalogue, piece))));
}

/* `held` is the number of cells that are periodic only thanks to the edges. */
static efil_status separate_grid(const census_run *run, efil_rect box, uint64_t period, uint64_t *held) {
    efil_separator *separator = run->separator;
    separator->ash.count = 0;
    EFIL_TRY(efil_separate(separator, run->runner.board, box, period, period, run->job, NULL));
    *held = 0;
    for (const efil_piece_of_ash *piece = separator->ash.pieces;
         piece < separator->ash.pieces + separator->ash.count; piece++)
        *held +=
            is_free_of_edges(run, *piece, period) ? 0 : separator->catalogue.entries[piece->entry].population;
    return EFIL_OK;
}

/* A long envelope takes in every oscillator, but a ship's trail joins what it passes, so the best of three
 * lengths is kept. */
static efil_status count_grid(const census_run *run, efil_rect box, uint64_t whole_period) {
    const uint64_t periods[] = {SHIP_PERIOD, EFIL_USUAL_PERIOD,
                                efil_min(whole_period, (uint64_t)LONGEST_GRID_ENVELOPE)};
    uint64_t best = 0, listed = 0, fewest = UINT64_MAX, held;
    for (int i = 0; i < 3 && fewest && listed < periods[2]; i++) {
        EFIL_TRY(separate_grid(run, box, listed = periods[i], &held));
        if (held < fewest) best = listed;
        fewest = efil_min(fewest, held);
    }
    if (best != listed) EFIL_TRY(separate_grid(run, box, best, &held));
    for (size_t i = 0; i < run->separator->ash.count; i++) {
        efil_piece_of_ash piece = run->separator->ash.pieces[i];
        if (is_free_of_edges(run, piece, best))
            efil_catalogue_count(&run->separator->catalogue, piece.entry, run->where);
        else
            EFIL_TRY(count_code(run, EFIL_CODE_HELD_BY_GRID, 1));
    }
    return EFIL_OK;
}

static efil_status try_grid(census_run *run, efil_rect box, uint64_t patience, bool *settled) {
    efil_cycle cycle;
    EFIL_TRY(efil_find_cycle(run->runner.board, patience, run->job, &cycle));
    *settled = cycle.period;
    if (!*settled) return EFIL_OK;
    /* Under B0 nothing is ever alone. */
    return efil_rule_next(&run->board->rule, 0) ? count_code(run, EFIL_CODE_HELD_BY_GRID, 1)
                                                : count_grid(run, box, cycle.period);
}

static efil_status try_to_prove(census_run *run, efil_outline now, bool is_last, bool *settled) {
    uint64_t age = run->runner.age;
    EFIL_TRY(efil_runner_store(&run->runner, run->job));
    if (run->board->topology.surface != EFIL_PLANE)
        return try_grid(run, now.box, is_last ? run->limits->generations : age, settled);
    double area = efil_rect_area(now.box),
           by_area = 2 * EFIL_USUAL_PERIOD * efil_min(area, SPARSEST_ASH * (double)now.population);
    efil_ash_effort effort = {.longest_period = EFIL_USUAL_PERIOD + age / 8,
                              .cell_updates =
                                  LEAST_UPDATES + efil_max(by_area, (double)age * (double)now.population)};
    EFIL_TRY(efil_prove_ash(run->separator, run->runner.board, now.box, &effort, run->job, settled));
    if (*settled) efil_count_ash(run->separator, run->where);
    return EFIL_OK;
}

/* What it emits has no count, since there is no end to it. */
static void count_beside_engine(const census_run *run) {
    efil_catalogue *catalogue = &run->separator->catalogue;
    const efil_growth *growth = &run->growth;
    for (size_t i = 0; i < run->separator->ash.count && growth->emitted; i++) {
        efil_piece_of_ash piece = run->separator->ash.pieces[i];
        const efil_constellation *known = &catalogue->entries[piece.entry];
        if (!efil_piece_motion(catalogue, piece, EFIL_DEBRIS_PERIOD) ||
            efil_rect_holds(efil_rect_grown(growth->engine_box, EFIL_ENGINE_SURROUNDINGS),
                            efil_piece_extent(catalogue, piece)))
            continue;
        for (size_t member = 0; member < known->member_count; member++) {
            uint32_t object = catalogue->members[known->first_member + member];
            if (!growth->emitted[object]) efil_object_count(&catalogue->objects, object, 1, run->where);
        }
    }
}

static efil_status try_growth(census_run *run, bool *observed) {
    const efil_growth *growth = &run->growth;
    EFIL_TRY(efil_observe_growth(run->board, &run->trend, run->limits->longest_watch, run->separator,
                                 run->job, &run->growth));
    *observed = growth->observed;
    if (!*observed) return EFIL_OK;
    if (growth->kind == EFIL_FASTER_GROWTH) return count_code(run, EFIL_CODE_EXPLOSIVE, 1);
    char code[EFIL_GROWTH_CODE_SIZE];
    count_beside_engine(run);
    return count_code(run, efil_growth_code(growth->kind, growth->population_period, growth->engine, code),
                      1);
}

/* A machine with a very long period is one object. */
static efil_status count_whole(census_run *run, efil_outline now) {
    efil_cycle cycle = {0};
    if (run->board->topology.surface == EFIL_PLANE && !efil_trend_rises(&run->trend)) {
        EFIL_TRY(efil_runner_store(&run->runner, run->job));
        EFIL_TRY(efil_find_cycle(run->runner.board, run->limits->generations, run->job, &cycle));
    }
    if (!cycle.period) return count_code(run, EFIL_CODE_UNCLASSIFIED, 1);
    EFIL_TRY(efil_name_board(&run->separator->catalogue.alone, run->runner.board, now.box, cycle,
                             now.population, run->job, &run->code));
    return count_code(run, run->code.data, 1);
}

/* Chaos wanders slowly. What is not periodic and yet has run far from the start, as a replicator does, will
 * not stop. */
static efil_status has_run_away(census_run *run, efil_rect start, efil_rect box, bool *away) {
    efil_separator *separator = run->separator;
    efil_rect home = efil_rect_grown(start, (int64_t)((double)run->runner.age * RUNAWAY_SPEED));
    *away = false;
    if (efil_rect_holds(home, box)) return EFIL_OK;
    separator->ash.count = 0;
    EFIL_TRY(efil_runner_store(&run->runner, run->job));
    EFIL_TRY(
        efil_separate(separator, run->runner.board, box, SHIP_PERIOD, LONGEST_SHIP_PERIOD, run->job, NULL));
    for (const efil_piece_of_ash *piece = separator->ash.pieces;
         piece < separator->ash.pieces + separator->ash.count; piece++)
        *away |= !efil_piece_motion(&separator->catalogue, *piece, LONGEST_SHIP_PERIOD) &&
                 !efil_rect_has_cell(home, piece->x, piece->y);
    return EFIL_OK;
}

static efil_status settle(census_run *run) {
    const efil_census_limits *limits = run->limits;
    efil_outline before, now;
    EFIL_TRY(efil_runner_start(&run->runner, run->board, run->job));
    EFIL_TRY(efil_runner_reach(&run->runner, 0, run->job, &now));
    const efil_rect start = now.box;
    double too_many = EFIL_MOST_GROWTH * (double)now.population + limits->extra_cells;
    bool done = false, looked_into_growth = false;
    for (uint64_t look = 0, age = 0; !done; look++, age += age / 4 + COMMON_PERIOD) {
        EFIL_TRY(efil_runner_reach(&run->runner, age, run->job, &before));
        EFIL_TRY(efil_runner_reach(&run->runner, age + COMMON_PERIOD, run->job, &now));
        if (limits->shows_progress && efil_report(run->job->parent, "settling", -1) != EFIL_OK)
            return efil_check(run->job);
        if (!now.population && !efil_rule_next(&run->board->rule, 0)) return EFIL_OK;
        efil_trend_add(&run->trend, (efil_sample){run->runner.age, now.population});
        bool exploded = run->board->topology.surface == EFIL_PLANE && (double)now.population > too_many;
        bool is_last = age >= limits->generations || exploded;
        double change = fabs((double)now.population - (double)before.population);
        bool may_have_settled =
            !efil_trend_rises(&run->trend) &&
            (now.population < SMALL_POPULATION || change < STEADY_SHARE * (double)now.population);
        bool is_due = look % LOOKS_PER_TRY == 0 &&
                      (double)run->runner.age * (double)now.population >= LEAST_WORK_FOR_TRY;
        if (change == 0 || (may_have_settled && (is_due || is_last)))
            EFIL_TRY(try_to_prove(run, now, is_last, &done));
        if (!done && (is_last || (age >= limits->growth_age && !looked_into_growth))) {
            looked_into_growth = true;
            EFIL_TRY(try_growth(run, &done));
            bool away = false;
            if (!done && !is_last) EFIL_TRY(has_run_away(run, start, now.box, &away));
            if (away) return count_code(run, EFIL_CODE_UNCLASSIFIED, 1);
        }
        if (!done && is_last)
            return exploded ? count_code(run, EFIL_CODE_EXPLOSIVE, 1) : count_whole(run, now);
    }
    return EFIL_OK;
}

efil_status efil_count_objects(efil_separator *separator, const efil_board *board,
                               const efil_census_limits *limits, uint64_t where, efil_job *job) {
    efil_job branch; /* so that the engines' progress is not shown as the whole's */
    efil_error cause;
    efil_job_branch(&branch, job, 0, 0, 0, &cause);
    census_run run = {
        .separator = separator, .board = board, .limits = limits, .where = where, .job = &branch};
    efil_status status = settle(&run);
    efil_runner_end(&run.runner, &branch);
    efil_growth_free(&run.growth, &branch);
    efil_bytes_free(&run.code, &branch);
    return status == EFIL_OK ? EFIL_OK : efil_job_adopt(&branch);
}
