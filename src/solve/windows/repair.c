#include "solve/windows/repair.h"

#include "base/minmax.h"
#include "base/threads.h"

#include <assert.h>
#include <math.h>

/* Larger tiles have fewer seams to repair, and need more memory. The last two bound how long one repair
 * takes. */
enum { TILE_SIDE = 56, TILE_OVERLAP = 3, MOST_WORKERS = 64, SLOWEST_PACE = 300, LARGEST_RADIUS = 20 };
/* Subproblems around one spot differ in their centres by up to so many cells, and in their radii by this
 * factor, so that one does not stick where the last did. */
enum { JITTER = 2 };
static const double RADIUS_RANGE = 1.7;
/* In thinning, one live cell in so many gets a subproblem. More cover the same cells again. */
enum { CELLS_FOR_SUBPROBLEM = 8 };
/* A draft needs only its ties broken, but a repair must not make the same mistake again. */
static const float DRAFT_NOISE = 0.05F, REPAIR_NOISE = 1;

/* Fitted to soups. Subproblems much smaller than these seldom hold a solution at all. */
typedef struct effort {
    int draft_pace, repair_pace, radius;
    int picky_passes; /* before an ancestor may look random */
    double growth;    /* of the radius, for each pass without a gain */
} effort;

static const effort *effort_for(const efil_spacetime *spacetime) {
    static const effort ONE_STEP = {25, 20, 6, 2, 1}, SEVERAL = {60, 40, 7, 10, 0.3};
    return spacetime->steps == 1 ? &ONE_STEP : &SEVERAL;
}

typedef struct efil_attempt {
    efil_rect core;
    int first_step;
    efil_cooling cooling;
    efil_subproblem subproblem;
    efil_annealer annealer;
} efil_attempt;

efil_status efil_repair_open(efil_repair *repair, efil_spacetime *spacetime, uint64_t seed, efil_job *job) {
    *repair = (efil_repair){.spacetime = spacetime, .job = job, .random = efil_random_stream(seed, 0)};
    size_t side = TILE_SIDE + 2 * (TILE_OVERLAP + (size_t)spacetime->steps);
    size_t gates = (size_t)spacetime->steps * efil_min(spacetime->size, side * side);
    double affordable = (double)efil_memory_left(job) / 2 / (double)efil_anneal_memory(gates + 1);
    repair->workers = (int)fmax(1, fmin(fmin(efil_job_threads(job), MOST_WORKERS), affordable));
    repair->attempts = efil_alloc(job, (size_t)repair->workers, sizeof *repair->attempts);
    repair->priors = efil_priors_learn(&spacetime->rule, 1, job);
    return repair->attempts && repair->priors ? EFIL_OK : efil_failure(job);
}

void efil_repair_close(efil_repair *repair) {
    for (int i = 0; repair->attempts && i < repair->workers; i++) {
        efil_subproblem_free(&repair->attempts[i].subproblem, repair->job);
        efil_annealer_free(&repair->attempts[i].annealer, repair->job);
    }
    efil_release(repair->job, repair->attempts);
    efil_release(repair->job, repair->priors);
    efil_release(repair->job, repair->noisy);
    efil_bytes_free(&repair->spots, repair->job);
}

static void solve_attempt(void *context, size_t index, int worker) {
    (void)worker;
    const efil_repair *repair = context;
    efil_attempt *attempt = &repair->attempts[index];
    if (efil_subproblem_cut(&attempt->subproblem, repair->spacetime, attempt->core, attempt->first_step,
                            repair->job) == EFIL_OK)
        efil_anneal(&attempt->annealer, &attempt->subproblem, attempt->cooling, repair->job);
}

static size_t cost_around(const efil_repair *repair, const efil_subproblem *subproblem) {
    efil_spacetime *spacetime = repair->spacetime;
    const efil_sheet *earliest = efil_subproblem_earliest(subproblem);
    if (repair->aim == EFIL_FEWEST_MISSES) return efil_spacetime_play(spacetime, earliest->cells);
    size_t cost = efil_subproblem_faults_around(subproblem);
    if (repair->aim == EFIL_FEWEST_FAULTS) return cost;
    cost *= subproblem->gate_count + 1;
    for (size_t i = earliest->first; i < earliest->end; i++)
        cost += spacetime->cells[subproblem->gates[i].cell];
    return cost;
}

void efil_repair_offer(efil_repair *repair, efil_subproblem *subproblem) {
    size_t before = cost_around(repair, subproblem);
    efil_subproblem_swap(subproblem, repair->spacetime);
    if (cost_around(repair, subproblem) <= before) return;
    efil_subproblem_swap(subproblem, repair->spacetime);
    if (repair->aim == EFIL_FEWEST_MISSES)
        efil_spacetime_play(repair->spacetime, efil_subproblem_earliest(subproblem)->cells);
}

/* `forced` keeps the results whatever they cost. */
static efil_status run_queue(efil_repair *repair, bool forced) {
    int count = repair->queued;
    repair->queued = 0;
    if (!count) return EFIL_OK;
    EFIL_TRY(efil_parallel_for(repair->job, count, (size_t)count, solve_attempt, repair));
    for (efil_attempt *attempt = repair->attempts; attempt < repair->attempts + count; attempt++) {
        repair->work += attempt->annealer.turns;
        attempt->annealer.turns = 0;
        if (forced)
            efil_subproblem_swap(&attempt->subproblem, repair->spacetime);
        else
            efil_repair_offer(repair, &attempt->subproblem);
    }
    return EFIL_OK;
}

/* The longer a fault lasts, the less it matters what the ancestor looks like there. */
static const efil_prior *prior_of_ancestor(const efil_repair *repair) {
    const efil_priors *priors = repair->priors;
    if (repair->aim == EFIL_FEWEST_CELLS) return &priors->sparse;
    if (repair->passes >= effort_for(repair->spacetime)->picky_passes && repair->passes % 2 == 0)
        return &priors->random;
    return repair->spacetime->steps > 1 || repair->passes % 4 ? &priors->lenient : &priors->natural;
}

static void enqueue(efil_repair *repair, efil_rect core, int first_step, int pace, float noise) {
    assert(repair->queued < repair->workers);
    efil_attempt *attempt = &repair->attempts[repair->queued++];
    attempt->core = core;
    attempt->first_step = first_step;
    attempt->cooling = (efil_cooling){.later = &repair->priors->natural,
                                      .earliest = prior_of_ancestor(repair),
                                      .pace = pace,
                                      .noise = noise,
                                      .random = {efil_random_word(&repair->random)}};
    if (!repair->noisy) return;
    attempt->cooling.first = &repair->noisy->noisy;
    attempt->cooling.later = &repair->noisy->young;
    attempt->cooling.earliest = &repair->noisy->any;
}

static efil_status find_spots(efil_repair *repair) {
    const efil_spacetime *spacetime = repair->spacetime;
    bool live = repair->aim == EFIL_FEWEST_CELLS;
    int end = repair->aim == EFIL_FEWEST_MISSES ? 1 : spacetime->steps;
    repair->spots.size = 0;
    for (efil_spot spot = {.step = live ? end - 1 : 0}; spot.step < end; spot.step++)
        for (spot.y = 0; spot.y < spacetime->area.height; spot.y++)
            for (spot.x = 0; spot.x < spacetime->area.width; spot.x++)
                if (live ? spacetime->cells[*efil_spacetime_place(spacetime, spot)]
                         : efil_spacetime_is_fault(spacetime, spot))
                    EFIL_TRY(efil_bytes_append(&repair->spots, &spot, sizeof spot, repair->job));
    size_t count = efil_repair_spots(repair);
    repair->stalls = count < repair->fewest_spots ? 0 : repair->stalls + 1;
    if (count < repair->fewest_spots) repair->fewest_spots = count;
    return EFIL_OK;
}

efil_status efil_repair_take_aim(efil_repair *repair, efil_aim aim) {
    repair->aim = aim;
    repair->fewest_spots = SIZE_MAX;
    if (aim == EFIL_FEWEST_MISSES)
        efil_spacetime_play(repair->spacetime, efil_spacetime_whole(repair->spacetime));
    return find_spots(repair);
}

static efil_status draft(efil_repair *repair, int pace) {
    const efil_spacetime *spacetime = repair->spacetime;
    int64_t across = (spacetime->area.width + TILE_SIDE - 1) / TILE_SIDE;
    int64_t down = (spacetime->area.height + TILE_SIDE - 1) / TILE_SIDE;
    /* In four rounds, so that the tiles that are solved together lie apart. */
    for (int64_t round = 0, done = 0; round < 4; round++) {
        for (int64_t row = round / 2; row < down; row += 2)
            for (int64_t column = round % 2; column < across; column += 2) {
                efil_rect tile = efil_rect_tile(efil_spacetime_whole(spacetime), across, down, column, row);
                EFIL_TRY(efil_report(repair->job, "searching", (double)done++ / (double)(across * down)));
                if (!efil_spacetime_faults(spacetime, 0, tile)) continue;
                enqueue(repair, efil_rect_grown(tile, TILE_OVERLAP), 0, pace, DRAFT_NOISE);
                if (repair->queued == repair->workers) EFIL_TRY(run_queue(repair, true));
            }
        EFIL_TRY(run_queue(repair, true));
    }
    return EFIL_OK;
}

efil_status efil_repair_draft(efil_repair *repair) {
    EFIL_TRY(draft(repair, effort_for(repair->spacetime)->draft_pace));
    return efil_repair_take_aim(repair, EFIL_FEWEST_FAULTS);
}

efil_status efil_repair_draft_near(efil_repair *repair, int pace) {
    assert(repair->spacetime->steps > 1 && !repair->noisy);
    repair->noisy = efil_noisy_priors_learn(&repair->spacetime->rule, repair->job);
    return repair->noisy ? draft(repair, pace) : efil_failure(repair->job);
}

static int64_t random_between(efil_repair *repair, int64_t least, int64_t most) {
    return least + (int64_t)efil_random_below(&repair->random, (uint64_t)(most - least + 1));
}

static void enqueue_around(efil_repair *repair, efil_spot spot, int64_t radius, int pace) {
    efil_rect centre = {spot.x + random_between(repair, -JITTER, JITTER),
                        spot.y + random_between(repair, -JITTER, JITTER), 1, 1};
    int first_step = repair->aim != EFIL_FEWEST_FAULTS || random_between(repair, 0, 1)
                         ? 0
                         : (int)random_between(repair, 0, spot.step);
    enqueue(repair, efil_rect_grown(centre, radius), first_step, pace, REPAIR_NOISE);
}

/* Flips one cell of the ancestor, and flips it back if that makes for more misses. */
static void try_flip(efil_spacetime *spacetime, efil_spot spot) {
    int32_t cell = *efil_spacetime_place(spacetime, spot);
    if (cell == EFIL_DEAD_CELL) return;
    efil_rect rect = {spot.x, spot.y, 1, 1};
    size_t before =
        efil_spacetime_faults(spacetime, 0, efil_spacetime_reach(spacetime, rect, spacetime->steps));
    spacetime->cells[cell] ^= 1;
    if (efil_spacetime_play(spacetime, rect) <= before) return;
    spacetime->cells[cell] ^= 1;
    efil_spacetime_play(spacetime, rect);
}

efil_status efil_repair_prune(efil_spacetime *spacetime, efil_job *job) {
    const uint8_t *cell = efil_spacetime_earliest(spacetime);
    for (efil_spot spot = {.step = spacetime->steps - 1}; spot.y < spacetime->area.height; spot.y++) {
        EFIL_TRY(efil_check(job));
        for (spot.x = 0; spot.x < spacetime->area.width; spot.x++)
            if (*cell++) try_flip(spacetime, spot);
    }
    return EFIL_OK;
}

/* A subproblem aims at no misses at all. Single flips find the smaller gains that it passes by. */
static efil_status flip_around_misses(efil_repair *repair) {
    efil_spacetime *spacetime = repair->spacetime;
    for (size_t i = 0; i < efil_repair_spots(repair); i++) {
        efil_spot miss = efil_repair_spot(repair, i);
        efil_rect near = efil_spacetime_fit(
            spacetime, efil_rect_grown((efil_rect){miss.x, miss.y, 1, 1}, spacetime->steps + 1));
        for (int64_t tries = near.width * near.height; tries > 0; tries--) {
            int64_t x = random_between(repair, 0, near.width - 1),
                    y = random_between(repair, 0, near.height - 1);
            try_flip(spacetime, efil_spacetime_spot(spacetime, spacetime->steps - 1, near, x, y));
            if (tries % 16 == 0) EFIL_TRY(efil_check(repair->job));
        }
    }
    return EFIL_OK;
}

/* Live cells and misses come in crowds, which a few subproblems cover. */
static bool deserves_subproblem(efil_repair *repair, efil_spot spot) {
    uint64_t steps = (uint64_t)repair->spacetime->steps;
    if (repair->aim == EFIL_FEWEST_CELLS)
        return efil_random_below(&repair->random, CELLS_FOR_SUBPROBLEM) == 0;
    if (repair->aim == EFIL_FEWEST_MISSES && efil_random_below(&repair->random, steps * steps)) return false;
    return efil_spacetime_is_fault(repair->spacetime, spot);
}

efil_status efil_repair_pass(efil_repair *repair) {
    size_t count = efil_repair_spots(repair), workers = (size_t)repair->workers;
    int64_t radius = 0;
    repair->passes++;
    if (repair->aim == EFIL_FEWEST_MISSES) EFIL_TRY(flip_around_misses(repair));
    const effort *usual = effort_for(repair->spacetime);
    double growth = usual->growth * repair->stalls;
    int pace = (int)fmin(SLOWEST_PACE, usual->repair_pace * (1 + growth / 3));
    int64_t widest = (int64_t)fmin(LARGEST_RADIUS, RADIUS_RANGE * usual->radius + growth);
    for (size_t i = 0; count && (i < count || (repair->queued && i < count * workers)); i++) {
        efil_spot spot = efil_repair_spot(repair, i % count);
        if (!deserves_subproblem(repair, spot)) continue;
        /* Subproblems that are solved together take about as long as each other. */
        if (!repair->queued) radius = random_between(repair, usual->radius, widest);
        enqueue_around(repair, spot, radius, pace);
        if (repair->queued == repair->workers) EFIL_TRY(run_queue(repair, false));
    }
    EFIL_TRY(run_queue(repair, false));
    EFIL_TRY(efil_check(repair->job));
    return find_spots(repair);
}
