#include "backward/count/forecast.h"

#include "backward/count/graph/backpass.h"
#include "backward/count/graph/cones.h"
#include "backward/count/table/dense.h"
#include "base/memory.h"

#include <efil/distribute.h>
#include <math.h>

/* Fitted to soups. They only choose methods and refuse the hopeless; no count depends on them. */
static const double SECONDS_PER_NODE = 150e-9, SECONDS_PER_EDGE = 0.5e-9, SECONDS_PER_PIN_VALUE = 2e-4;
/* Symmetry, or else screening, leaves about one start in so many; and fixed pins one state in so many. */
static const double STARTS_PER_SURVIVOR = 16, STATES_PER_PINNED_STATE = 64;
/* A graph's numbers gain a digit for every so many cells. */
static const double CELLS_PER_DIGIT = 200;
/* How much dearer it is to sweep each start with lists. */
static const double COST_WITHOUT_GRAPH = 30;
/* A table that beats lists by this much would still do so after their strips were widened. */
static const double TABLE_IS_CLEAR_BELOW = 0.7;
/* Strips may take this share of the forecast: up to so many seconds before a refusal, and so many in all. */
static const double SHARE_FOR_STRIPS = 0.1, FIRST_LOOK = 0.5, MOST_FOR_STRIPS = 10;
/* Every rank repeats the strips, which may take at most this share of its part of the sweep. */
static const double SHARE_ON_EACH_RANK = 0.25;
/* The seconds a thread past which a count is hopeless. A time limit, a checkpoint or a cluster shows what the
 * user has in mind instead, and a time limit gets a wide allowance for the forecast's error. */
static const double PATIENCE = 3600, LEAST_PATIENCE = 600, ALLOWANCE = 20, PATIENCE_IF_SPREAD = 1e9;

/* For each edge of a cone, as forecast from mean degrees, which is far too few since cones seek out the nodes
 * with many; and the fewest edges that a node has, on average. */
static const double SECONDS_PER_CONE_EDGE = 100e-9, LEAST_DEGREE = 1.5;

static double cone_seconds(const efil_layout *layout) {
    size_t layers = efil_lattice_layers(&layout->lattice), seam = efil_graph_seam(layout), meeting;
    if (!layout->lattice.cyclic || layers > EFIL_MOST_CONE_LAYERS) return INFINITY;
    double nodes[EFIL_MOST_CONE_LAYERS] = {0}, edges[EFIL_MOST_CONE_LAYERS] = {0};
    for (size_t i = 0; i < layers; i++) {
        size_t layer = (seam + i) % (layers - 1);
        nodes[i] = exp2(layout->forecast[layer]);
        edges[i] = fmax(efil_layout_edges_from(layout, layer),
                        LEAST_DEGREE * fmax(nodes[i], exp2(layout->forecast[layer + 1])));
    }
    return nodes[0] * efil_cones_forecast(nodes, edges, layers, &meeting) * SECONDS_PER_CONE_EDGE;
}

static double closed_seconds(const efil_layout *layout, size_t memory) {
    double batches = exp2(layout->forecast[layout->narrowest]) / STARTS_PER_SURVIVOR / EFIL_LANES,
           edges = efil_layout_edges(layout);
    double longer_numbers = 1 + (double)layout->lattice.height * layout->lattice.width / CELLS_PER_DIGIT;
    double tracing = batches * edges * SECONDS_PER_EDGE * longer_numbers;
    return layout->states * SECONDS_PER_NODE + (edges * sizeof(uint32_t) > (double)memory
                                                    ? tracing * COST_WITHOUT_GRAPH
                                                    : fmin(tracing, cone_seconds(layout)));
}

double efil_exact_seconds(const efil_layout *layout, size_t memory) {
    const efil_lattice *lattice = &layout->lattice;
    if (layout->has_no_parents) return 0;
    if (lattice->pin_count)
        return exp2(lattice->pin_count) *
               (SECONDS_PER_PIN_VALUE + layout->states / STATES_PER_PINNED_STATE * SECONDS_PER_NODE);
    if (lattice->closes) return closed_seconds(layout, memory);
    return fmin(efil_dense_seconds(lattice, memory), efil_layout_sweep_seconds(layout, memory));
}

bool efil_prefers_dense(const efil_layout *layout, size_t memory) {
    return !layout->lattice.pin_count &&
           efil_dense_seconds(&layout->lattice, memory) < efil_layout_sweep_seconds(layout, memory);
}

static size_t ranks_in_sweep(const efil_layout *layout, const efil_job *job) {
    return job->budget.cluster && efil_is_one_sweep(&layout->lattice) ? (size_t)job->budget.cluster->size : 1;
}

size_t efil_memory_of(size_t ranks, efil_job *job) {
    size_t memory;
    return __builtin_mul_overflow(efil_memory_left(job), ranks, &memory) ? SIZE_MAX : memory;
}

size_t efil_exact_memory(const efil_layout *layout, efil_job *job) {
    return efil_memory_of(ranks_in_sweep(layout, job), job);
}

double efil_exact_patience(const efil_job *job) {
    if (efil_count_is_spread(job)) return PATIENCE_IF_SPREAD;
    double left = efil_seconds_left(job);
    return efil_job_threads(job) * (isinf(left) ? PATIENCE : fmax(LEAST_PATIENCE, ALLOWANCE * left));
}

static efil_status widen(efil_layout *layout, double most_seconds, efil_job *job) {
    size_t memory = efil_exact_memory(layout, job);
    /* A graph drops its own dead ends, so strips only shorten the making of it. */
    double sweeping = layout->lattice.closes
                          ? fmin(closed_seconds(layout, SIZE_MAX), layout->states * SECONDS_PER_NODE)
                          : efil_layout_sweep_seconds(layout, memory);
    /* A table gains nothing from strips. */
    if (efil_dense_seconds(&layout->lattice, memory) < sweeping * TABLE_IS_CLEAR_BELOW) return EFIL_OK;
    double seconds =
        sweeping * fmin(SHARE_FOR_STRIPS, SHARE_ON_EACH_RANK / (double)ranks_in_sweep(layout, job));
    return efil_layout_widen(layout, fmin(most_seconds, seconds), job);
}

efil_status efil_exact_look(efil_layout *layout, efil_job *job) { return widen(layout, FIRST_LOOK, job); }

static efil_status admit_layout(const efil_layout *layout, double repeats, efil_job *job) {
    double seconds = repeats * efil_exact_seconds(layout, efil_exact_memory(layout, job));
    if (seconds > efil_exact_patience(job) &&
        repeats * efil_exact_seconds(layout, SIZE_MAX) <= efil_exact_patience(job))
        return efil_fail(job, EFIL_OUT_OF_REACH, "an exact count is out of reach with so little memory");
    return efil_exact_admit(seconds, job);
}

efil_status efil_exact_commit(efil_layout *layout, double repeats, efil_job *job) {
    if (repeats > 0) EFIL_TRY(admit_layout(layout, repeats, job));
    return widen(layout, MOST_FOR_STRIPS, job);
}

efil_status efil_exact_get_ready(efil_layout *layout, double repeats, efil_job *job) {
    EFIL_TRY(efil_exact_look(layout, job));
    return efil_exact_commit(layout, repeats, job);
}

efil_status efil_exact_admit(double seconds, efil_job *job) {
    if (seconds <= efil_exact_patience(job)) return EFIL_OK;
    if (seconds > PATIENCE_IF_SPREAD)
        return efil_fail(job, EFIL_OUT_OF_REACH,
                         "an exact count is out of reach: it would take decades or more");
    return efil_fail(job, EFIL_OUT_OF_REACH,
                     "an exact count is out of reach without a checkpoint or a long time limit: it might "
                     "take %.1f hours of one core",
                     seconds / 3600);
}
