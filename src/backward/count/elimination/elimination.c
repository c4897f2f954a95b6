#include "backward/count/elimination/elimination.h"

#include "backward/count/forecast.h"
#include "backward/count/workers.h"
#include "base/minmax.h"
#include "distribute/parts.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A plan is little-endian 32-bit words: these, the steps that are cut, and the order. The mark is where the
 * plan of a sweep of rows has 0 or 1. */
typedef struct header {
    uint32_t mark, milliseconds, cut_count;
} header;
enum { MARK = 2 };

/* Parts are very uneven, so each solver gets many, unless they would then be shorter than the least seconds.
 * Those of a saved count are made short even if that repeats work, since bookmarks can be far apart. */
enum { PARTS_PER_SOLVER = 32, BYTES_PER_WORKER = 1 << 24 };
static const double LEAST_PART_SECONDS = 0.1, LONGEST_SAVED_PART = 2;
/* A cut must shorten the count by this much, if there are solvers to share it, or else cost next to nothing.
 */
static const double DEAREST_SHARED_CUT = 1.6, DEAREST_SPARE_CUT = 1.04;

efil_status efil_elimination_start(efil_elimination *elimination, const efil_count_question *question,
                                   double rival_seconds, efil_job *job) {
    EFIL_TRY(
        efil_network_init(&elimination->network, question->board, question->steps, question->margin, job));
    EFIL_TRY(efil_order_find(&elimination->order, &elimination->network, rival_seconds, job));
    EFIL_TRY(efil_schedule_init(&elimination->schedule, &elimination->network, job));
    if (!isinf(elimination->order.seconds) &&
        !efil_schedule_set(&elimination->schedule, elimination->order.variables))
        return efil_fail(job, EFIL_INTERNAL_ERROR, "the order that was chosen does not fit");
    return EFIL_OK;
}

/* The step whose variable is in the frontier for the greatest share of the work. All else is done twice. */
static uint32_t best_cut(const efil_elimination *elimination, double *growth) {
    const efil_schedule_step *steps = elimination->schedule.steps;
    uint32_t best = 0;
    double total = 0, most = 0;
    for (uint32_t step = 0; step < elimination->network.variable_count; step++) {
        double within = 0;
        for (uint32_t i = step; i < steps[step].last; i++) within += elimination->order.states[i];
        for (size_t i = 0; i < elimination->cut_count; i++) within *= elimination->cut[i] != step;
        if (within > most) best = step;
        most = fmax(most, within);
        total += elimination->order.states[step];
    }
    *growth = most > 0 ? 2 - most / total : INFINITY;
    return best;
}

static void choose_cut(efil_elimination *elimination, const efil_job *job) {
    double solvers = (double)efil_parts_solvers(job), seconds = elimination->order.seconds;
    while (elimination->cut_count < EFIL_MOST_CUT_VARIABLES) {
        double growth, parts = exp2((double)elimination->cut_count);
        uint32_t step = best_cut(elimination, &growth);
        bool shared = parts < PARTS_PER_SOLVER * solvers && solvers > 1 &&
                      growth < (parts < solvers ? DEAREST_SHARED_CUT : DEAREST_SPARE_CUT),
             saved = efil_count_is_spread(job) && seconds / parts > LONGEST_SAVED_PART && !isinf(growth);
        if (seconds / parts < 2 * LEAST_PART_SECONDS || !(shared || saved)) return;
        elimination->cut[elimination->cut_count++] = step;
        seconds *= growth;
        for (size_t i = 0; i < elimination->network.variable_count; i++)
            if (i < step || i >= elimination->schedule.steps[step].last) elimination->order.states[i] *= 2;
    }
}

efil_status efil_elimination_plan(efil_elimination *elimination, efil_job *job, efil_bytes *plan) {
    choose_cut(elimination, job);
    header first = {MARK, (uint32_t)fmin(1e3 * elimination->order.seconds, INT32_MAX),
                    (uint32_t)elimination->cut_count};
    EFIL_TRY(efil_bytes_append(plan, &first, sizeof first, job));
    EFIL_TRY(efil_bytes_append(plan, elimination->cut, first.cut_count * sizeof(uint32_t), job));
    return efil_bytes_append(plan, elimination->order.variables,
                             elimination->network.variable_count * sizeof(uint32_t), job);
}

bool efil_is_elimination_plan(const efil_bytes *plan) {
    return plan->size >= sizeof(header) && ((const header *)plan->data)->mark == MARK;
}

static bool read_plan(efil_elimination *elimination, const efil_bytes *plan) {
    const header *first = (const header *)plan->data;
    const uint32_t *cut = (const uint32_t *)(first + 1);
    size_t variables = elimination->network.variable_count;
    if (first->cut_count > EFIL_MOST_CUT_VARIABLES ||
        plan->size != sizeof *first + (first->cut_count + variables) * sizeof *cut)
        return false;
    elimination->cut_count = first->cut_count;
    for (size_t i = 0; i < first->cut_count; i++) {
        if ((elimination->cut[i] = cut[i]) >= variables) return false;
        for (size_t j = 0; j < i; j++)
            if (cut[j] == cut[i]) return false;
    }
    return efil_schedule_set(&elimination->schedule, cut + first->cut_count);
}

efil_status efil_elimination_follow(efil_elimination *elimination, const efil_count_question *question,
                                    const efil_bytes *plan, efil_job *job, uint64_t *parts, int *workers) {
    efil_network *network = &elimination->network;
    if (!elimination->schedule.steps) {
        EFIL_TRY(efil_network_init(network, question->board, question->steps, question->margin, job));
        EFIL_TRY(efil_schedule_init(&elimination->schedule, network, job));
    }
    if (!read_plan(elimination, plan)) return efil_count_refuse_plan(job);
    /* Filters change no part's count, so they need not be those of the run that made the plan. */
    EFIL_TRY(efil_order_filter(network, 1e-3 * ((const header *)plan->data)->milliseconds, job));
    *parts = 1ULL << elimination->cut_count;
    *workers = efil_min(efil_min(*workers, (int)*parts), efil_workers_within(job, BYTES_PER_WORKER));
    assert(*workers >= 1);
    elimination->eliminators = efil_alloc(job, (size_t)*workers, sizeof(efil_eliminator *));
    if (!elimination->eliminators) return efil_failure(job);
    while (elimination->workers < *workers)
        if (!(elimination->eliminators[elimination->workers++] = efil_eliminator_new(job)))
            return efil_failure(job);
    elimination->memory_each = efil_memory_left(job) / (size_t)*workers;
    return EFIL_OK;
}

efil_status efil_elimination_add_part(const efil_elimination *elimination, uint64_t part, int worker,
                                      efil_bookmark *bookmark, efil_job *job, efil_natural *total) {
    return efil_eliminate_exactly(elimination->eliminators[worker], &elimination->schedule, elimination->cut,
                                  elimination->cut_count, part, elimination->memory_each, bookmark, job,
                                  total);
}

void efil_elimination_free(efil_elimination *elimination, efil_job *job) {
    for (int i = 0; i < elimination->workers; i++) efil_eliminator_free(elimination->eliminators[i], job);
    efil_release(job, elimination->eliminators);
    efil_schedule_free(&elimination->schedule, job);
    efil_order_free(&elimination->order, job);
    efil_network_free(&elimination->network, job);
    *elimination = (efil_elimination){0};
}
