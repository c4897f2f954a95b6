/* The parts of a count are disjoint sets of parents, so their counts add. A lattice that closes is cut by its
 * starts, and one with pins by their values. Any other is cut by a few cells of its widest layer, but only
 * for a checkpoint or a cluster: such parts repeat the narrower layers, while threads can share every step
 * instead. */
#include "backward/count/exact.h"

#include "backward/count/dense.h"
#include "backward/count/sparse.h"
#include "backward/count/trace.h"
#include "backward/count/workers.h"
#include "core/parts.h"

#include <math.h>
#include <string.h>

enum { MOST_PARTS = 1 << 16, MOST_CUT_CELLS = 12 };

/* Forecasts are in seconds of one core. */
static const double SECONDS_PER_PART = 0.05, SECONDS_PER_CUT_PART = 2, SECONDS_PER_PIN_VALUE = 2e-4;
static const double SECONDS_PER_NODE = 150e-9, SECONDS_PER_EDGE = 0.5e-9, COST_WITHOUT_GRAPH = 30;
static const double SHARE_FOR_STRIPS = 0.1, FIRST_LOOK = 0.5, MOST_FOR_STRIPS = 10;

/* Saved in checkpoints as four little-endian words. */
typedef struct plan {
    uint64_t turned;
    uint64_t layer; /* where the graph starts, or which is cut */
    uint64_t cut;   /* the cells of that layer, as a state, whose values number the parts */
    uint64_t parts;
} plan;

typedef struct counter {
    const efil_problem *problem;
    efil_survey own_survey;
    const efil_survey *survey;
    plan chosen;
    bool tried_graph, dense;
    efil_graph graph;
    efil_trace trace; /* has no graph if that did not fit */
    efil_natural *count;
} counter;

static double closed_seconds(const efil_survey *survey, size_t memory) {
    /* Symmetry, or else pruning, takes away most of the starts. */
    double edges = efil_survey_edges(survey),
           batches = exp2(survey->forecast[survey->narrowest] - 4) / EFIL_LANES;
    double longer_numbers = 1 + (double)survey->lattice.height * survey->lattice.width / 200;
    return survey->states * SECONDS_PER_NODE + batches * edges * SECONDS_PER_EDGE * longer_numbers *
                                                   (4 * edges > (double)memory ? COST_WITHOUT_GRAPH : 1);
}

double efil_exact_seconds(const efil_survey *survey, size_t memory) {
    const efil_lattice *lattice = &survey->lattice;
    if (survey->barren) return 0;
    if (lattice->pin_count)
        return exp2(lattice->pin_count) * (SECONDS_PER_PIN_VALUE + survey->states / 64 * SECONDS_PER_NODE);
    if (lattice->closes) return closed_seconds(survey, memory);
    return fmin(efil_dense_seconds(lattice, memory), efil_survey_sweep_seconds(survey, memory));
}

/* The forecast past which a count is refused. A time limit, a checkpoint or a cluster shows what the user has
 * in mind; a forecast can be well out, so there is a wide allowance. */
static double patience(const efil_job *job) {
    double left = efil_seconds_left(job);
    return efil_count_is_spread(job) ? 1e9
                                     : efil_job_threads(job) * (isinf(left) ? 3600 : fmax(600, 20 * left));
}

static efil_status widen(efil_survey *survey, double most_seconds, efil_job *job) {
    size_t memory = efil_memory_left(job);
    double sweeping =
        survey->lattice.closes ? closed_seconds(survey, SIZE_MAX) : efil_survey_sweep_seconds(survey, memory);
    if (efil_dense_seconds(&survey->lattice, memory) < sweeping / 2) return EFIL_OK;
    return efil_survey_widen(survey, fmin(most_seconds, SHARE_FOR_STRIPS * sweeping), job);
}

efil_status efil_exact_get_ready(efil_survey *survey, double repeats, efil_job *job) {
    EFIL_TRY(widen(survey, FIRST_LOOK, job));
    double seconds = repeats * efil_exact_seconds(survey, efil_memory_left(job));
    if (seconds <= patience(job)) return widen(survey, MOST_FOR_STRIPS, job);
    return efil_fail(job, EFIL_OUT_OF_REACH,
                     "an exact count is out of reach: a sweep would hold about 10^%.0f states",
                     fmax(1, survey->forecast[survey->widest] + (survey->lattice.closes
                                                                     ? survey->forecast[survey->narrowest]
                                                                     : survey->lattice.pin_count)) *
                         log10(2));
}

static efil_status trace_lattice(const efil_lattice *lattice, const efil_survey *survey, size_t layer,
                                 efil_job *job, efil_graph *graph, efil_trace *trace) {
    EFIL_TRY(efil_graph_build(graph, lattice, &survey->strips, layer, job));
    return efil_trace_init(trace, graph, job);
}

/* A graph that does not fit is no failure, unless the plan needs it. */
static efil_status try_graph(counter *counting, size_t layer, bool needed, efil_job *job) {
    efil_job attempt;
    efil_error error;
    efil_job_branch(&attempt, job, 0, 0, 0, &error);
    counting->tried_graph = true;
    efil_status status = trace_lattice(&counting->survey->lattice, counting->survey, layer, &attempt,
                                       &counting->graph, &counting->trace);
    if (status == EFIL_OK && (needed || efil_trace_bytes(&counting->trace) < efil_memory_left(job)))
        return EFIL_OK;
    efil_trace_free(&counting->trace, job);
    efil_graph_free(&counting->graph, job);
    return status == EFIL_OUT_OF_MEMORY && !needed ? EFIL_OK : efil_job_adopt(&attempt);
}

static uint64_t parts_for(double seconds, double most) {
    return (uint64_t)fmax(1, fmin(fmin(most, MOST_PARTS), seconds / SECONDS_PER_PART));
}

static efil_status plan_closed(counter *counting, efil_job *job) {
    const efil_survey *survey = counting->survey;
    EFIL_TRY(try_graph(counting, efil_graph_seam(survey), false, job));
    const efil_trace *trace = &counting->trace;
    double batches = (double)trace->orbit_count / EFIL_LANES;
    counting->chosen.layer = counting->graph.first_layer;
    counting->chosen.parts =
        trace->graph
            ? parts_for(batches * (double)(trace->digits * counting->graph.edge_count) * SECONDS_PER_EDGE,
                        batches / 4)
            : parts_for(closed_seconds(survey, 0), exp2(survey->forecast[0] / 2));
    return EFIL_OK;
}

/* The cells come from both rows in turn, working outwards from the middle column. */
static void plan_cut(counter *counting, double seconds) {
    const efil_survey *survey = counting->survey;
    plan *chosen = &counting->chosen;
    const efil_line *lines = survey->lattice.lines + survey->widest;
    int width = survey->lattice.width;
    chosen->layer = survey->widest;
    for (int i = 0; i < width && (double)chosen->parts * SECONDS_PER_CUT_PART < seconds &&
                    chosen->parts < 1 << MOST_CUT_CELLS;
         i++) {
        int x = width / 2 + (i % 2 ? -(i + 1) / 2 : i / 2), row = i / 2 % 2;
        if (!(lines[row].free >> x & 1)) continue;
        chosen->cut |= 1ULL << (row ? x : 32 + x);
        chosen->parts *= 2;
    }
}

static bool prefers_dense(const efil_survey *survey, efil_job *job) {
    size_t memory = efil_memory_left(job);
    return efil_dense_seconds(&survey->lattice, memory) < efil_survey_sweep_seconds(survey, memory);
}

static efil_status make_plan(void *context, efil_job *job, efil_bytes *written) {
    counter *counting = context;
    if (!counting->survey) {
        counting->survey = &counting->own_survey;
        EFIL_TRY(efil_survey_start(&counting->own_survey, counting->problem, job));
        EFIL_TRY(efil_exact_get_ready(&counting->own_survey, 1, job));
    }
    const efil_survey *survey = counting->survey;
    const efil_lattice *lattice = &survey->lattice;
    counting->chosen = (plan){.turned = survey->turned, .parts = 1};
    double seconds = efil_exact_seconds(survey, efil_memory_left(job));
    if (lattice->pin_count)
        counting->chosen.parts = parts_for(seconds, exp2(lattice->pin_count));
    else if (lattice->closes && !survey->barren)
        EFIL_TRY(plan_closed(counting, job));
    else if (efil_count_is_spread(job) && !prefers_dense(survey, job))
        plan_cut(counting, seconds);
    return efil_bytes_append(written, &counting->chosen, sizeof counting->chosen, job);
}

static bool is_sound(const plan *chosen, const efil_lattice *lattice) {
    if (chosen->layer >= efil_lattice_layers(lattice) || !chosen->parts || chosen->parts > MOST_PARTS)
        return false;
    if (lattice->pin_count) return !chosen->cut && !chosen->layer;
    if (lattice->closes) return !chosen->cut && chosen->layer < (lattice->cyclic ? lattice->height - 2 : 1);
    const efil_line *lines = lattice->lines + chosen->layer;
    return !(chosen->cut & ~efil_state(lines[0].free, lines[1].free)) &&
           chosen->parts == (__uint128_t)1 << __builtin_popcountll(chosen->cut);
}

static efil_status follow_plan(void *context, const efil_bytes *written, efil_job *job, uint64_t *parts,
                               int *workers) {
    counter *counting = context;
    plan *chosen = &counting->chosen;
    if (written->size == sizeof *chosen) memcpy(chosen, written->data, sizeof *chosen);
    if (!counting->survey) {
        counting->survey = &counting->own_survey;
        EFIL_TRY(efil_survey_start_as(&counting->own_survey, counting->problem, chosen->turned, job));
        EFIL_TRY(efil_exact_get_ready(&counting->own_survey, 0, job));
    }
    const efil_survey *survey = counting->survey;
    const efil_lattice *lattice = &survey->lattice;
    if (written->size != sizeof *chosen || chosen->turned != survey->turned || !is_sound(chosen, lattice))
        return efil_fail(job, EFIL_BAD_INPUT, "the saved plan does not fit this count");
    *parts = chosen->parts;
    if (lattice->closes && !lattice->pin_count && !survey->barren && !counting->tried_graph)
        EFIL_TRY(try_graph(counting, chosen->layer, chosen->layer, job));
    counting->dense = !chosen->cut && !lattice->pin_count && prefers_dense(survey, job);
    int most = counting->trace.graph ? efil_workers_within(job, efil_trace_bytes(&counting->trace))
               : lattice->pin_count  ? efil_workers_within(job, 1 << 26)
                                     : 1;
    if (most < *workers) *workers = most;
    return EFIL_OK;
}

static void cut(efil_lattice *lattice, const plan *chosen, uint64_t part) {
    for (uint64_t cells = chosen->cut; cells; cells &= cells - 1, part >>= 1) {
        int bit = __builtin_ctzll(cells);
        efil_line_fix(&lattice->lines[chosen->layer + (bit < 32)], 1U << bit % 32, part & 1 ? UINT32_MAX : 0);
    }
}

static efil_status count_pinned(const counter *counting, uint64_t pins, uint64_t part, efil_job *job,
                                efil_natural *count) {
    efil_lattice lattice;
    EFIL_TRY(efil_lattice_copy(&counting->survey->lattice, job, &lattice));
    for (; lattice.pin_count; pins >>= 1) efil_lattice_fix(&lattice, lattice.pins[0], pins & 1);
    cut(&lattice, &counting->chosen, part);
    efil_graph graph = {0};
    efil_trace trace = {0};
    efil_status status = lattice.closes ? trace_lattice(&lattice, counting->survey, 0, job, &graph, &trace)
                                        : efil_count_sparse(&lattice, counting->survey, job, count);
    if (status == EFIL_OK && trace.orbit_count) status = efil_trace_add(&trace, 0, 1, job, count);
    efil_trace_free(&trace, job);
    efil_graph_free(&graph, job);
    efil_release(job, lattice.lines);
    return status;
}

static efil_status count_part(const counter *counting, uint64_t part, efil_job *job, efil_natural *count) {
    const efil_lattice *lattice = &counting->survey->lattice;
    uint64_t parts = counting->chosen.parts;
    if (counting->survey->barren) return EFIL_OK;
    if (counting->dense) return efil_count_dense(lattice, job, count);
    if (counting->trace.graph) return efil_trace_add(&counting->trace, part, parts, job, count);
    if (!lattice->pin_count)
        return lattice->closes ? efil_count_start_by_start(counting->survey, part, parts, job, count)
                               : count_pinned(counting, 0, part, job, count);
    for (uint64_t pins = part; pins >> lattice->pin_count == 0; pins += parts)
        EFIL_TRY(count_pinned(counting, pins, 0, job, count));
    return EFIL_OK;
}

/* A part's result is its count, as little-endian words. */
static efil_status solve_part(void *context, uint64_t part, int worker, efil_job *job, efil_bytes *result) {
    efil_natural count = {0};
    efil_status status = count_part(context, part, job, &count);
    size_t limbs = (efil_bit_length(count.limbs, count.size) + 63) / 64;
    if (status == EFIL_OK) status = efil_bytes_append(result, count.limbs, limbs * sizeof *count.limbs, job);
    efil_natural_free(&count, job);
    (void)worker;
    return status;
}

static efil_status collect_part(void *context, uint64_t part, const efil_bytes *result, efil_job *job) {
    const counter *counting = context;
    if (result->size % sizeof(mp_limb_t))
        return efil_fail(job, EFIL_BAD_INPUT, "the saved count of part %ju is damaged", (uintmax_t)part);
    for (size_t at = 0; at < result->size; at += sizeof(mp_limb_t)) {
        mp_limb_t limb;
        memcpy(&limb, result->data + at, sizeof limb);
        EFIL_TRY(efil_natural_add_shifted(counting->count, limb, 8 * at, job));
    }
    return EFIL_OK;
}

static efil_status describe(const efil_problem *problem, efil_job *job, efil_bytes *bytes) {
    const efil_topology *topology = &problem->topology;
    int64_t shape[] = {topology->surface, topology->shift_x,    topology->shift_y,    topology->twist_x,
                       topology->twist_y, problem->child.width, problem->child.height};
    size_t cells = problem->live.stride * (size_t)problem->live.height * sizeof(uint64_t);
    EFIL_TRY(efil_bytes_append(bytes, shape, sizeof shape, job));
    EFIL_TRY(efil_bytes_append(bytes, problem->rule.table, sizeof problem->rule.table, job));
    EFIL_TRY(efil_bytes_append(bytes, problem->live.words, cells, job));
    return efil_bytes_append(bytes, problem->unknown.words, cells, job);
}

static efil_status run(counter *counting, efil_job *job) {
    efil_parts parts = {.stage = "counting",
                        .title = "a count of parents",
                        .context = counting,
                        .plan = make_plan,
                        .prepare = follow_plan,
                        .solve = solve_part,
                        .collect = collect_part};
    efil_status status =
        efil_count_is_spread(job) ? describe(counting->problem, job, &parts.problem) : EFIL_OK;
    if (status == EFIL_OK) status = efil_parts_run(&parts, job);
    efil_bytes_free(&parts.problem, job);
    efil_trace_free(&counting->trace, job);
    efil_graph_free(&counting->graph, job);
    efil_survey_free(&counting->own_survey, job);
    return status;
}

efil_status efil_count_exact(const efil_problem *problem, efil_job *job, efil_natural *count) {
    return run(&(counter){.problem = problem, .count = count}, job);
}

efil_status efil_count_surveyed(const efil_survey *survey, efil_job *job, efil_natural *count) {
    efil_job alone;
    efil_error error;
    efil_job_branch(&alone, job, 0, 0, 0, &error);
    alone.budget.checkpoint = NULL;
    alone.budget.cluster = NULL;
    run(&(counter){.survey = survey, .count = count}, &alone);
    return efil_job_adopt(&alone);
}
