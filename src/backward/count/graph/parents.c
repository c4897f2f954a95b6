#include "backward/count/graph/paths.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

/* Steps along edges, for one pass over every case. */
static const double MOST_WORK = 1e11, WORK_PER_SECOND = 1e9;

/* Wider strips may take so many seconds, and these shares of the time limit and of the sweep's forecast. */
static const double MOST_STRIP_SECONDS = 1, STRIP_SHARE_OF_LIMIT = 0.125, STRIP_SHARE_OF_SWEEP = 0.25;
/* The forecast runs about so many times high. */
static const double FORECAST_EXCESS = 4;
enum { PARENTS_PER_CHECK = 64 };

typedef struct walk {
    const efil_parents *parents;
    const efil_graph_layer *layers;
    size_t last;
    double *values;
    uint32_t *path;  /* a node of each layer */
    uint32_t *tried; /* how many of that node's edges */
    efil_bitmap parent;
    efil_parent_taker *take;
    void *context;
    bool stopped;
    uint64_t taken;
    efil_job *job;
} walk;

static efil_status find(efil_parents *parents, const efil_problem *problem, efil_job *job) {
    efil_layout *layout = &parents->layout;
    const efil_graph *graph = &parents->graph;
    EFIL_TRY(efil_layout_start(layout, problem, job));
    double seconds = fmin(STRIP_SHARE_OF_LIMIT * efil_seconds_left(job),
                          STRIP_SHARE_OF_SWEEP * efil_layout_sweep_seconds(layout, SIZE_MAX));
    EFIL_TRY(efil_layout_widen(layout, fmin(MOST_STRIP_SECONDS, seconds), job));
    if (layout->has_no_parents) return EFIL_OK;
    double bytes =
        (layout->states * sizeof(uint64_t) + efil_layout_edges(layout) * sizeof(uint32_t)) / FORECAST_EXCESS;
    if (layout->lattice.pin_count || bytes > (double)efil_memory_left(job) ||
        efil_layout_sweep_seconds(layout, SIZE_MAX) >
            FORECAST_EXCESS * efil_job_threads(job) * efil_seconds_left(job))
        return efil_fail(job, EFIL_OUT_OF_REACH, "the parents are too many to hold");
    EFIL_TRY(
        efil_graph_build(&parents->graph, &layout->lattice, &layout->strips, efil_graph_seam(layout), job));
    parents->cases = layout->lattice.closes ? graph->start_count : graph->layers[0].size > 0;
    if ((double)parents->cases * (double)graph->edge_count >
        fmin(MOST_WORK, WORK_PER_SECOND * efil_seconds_left(job)))
        return efil_fail(job, EFIL_OUT_OF_REACH, "the parents are too many to go through");
    parents->offsets = efil_alloc(job, graph->layer_count + 1, sizeof *parents->offsets);
    if (!parents->offsets) return efil_failure(job);
    for (size_t i = 0; i < graph->layer_count; i++)
        parents->offsets[i + 1] = parents->offsets[i] + graph->layers[i].size;
    return EFIL_OK;
}

efil_status efil_parents_find(const efil_problem *problem, efil_job *job, efil_parents **parents) {
    efil_parents *found = efil_alloc(job, 1, sizeof *found);
    efil_status status = found ? find(found, problem, job) : efil_failure(job);
    if (status == EFIL_OK)
        *parents = found;
    else
        efil_parents_free(found, job);
    return status;
}

void efil_parents_free(efil_parents *parents, efil_job *job) {
    if (!parents) return;
    efil_graph_free(&parents->graph, job);
    efil_layout_free(&parents->layout, job);
    efil_release(job, parents->offsets);
    efil_release(job, parents);
}

static efil_status begin(walk *walking, const efil_parents *parents, efil_parent_taker *take, void *context,
                         efil_job *job) {
    const efil_graph *graph = &parents->graph;
    *walking =
        (walk){parents, graph->layers, graph->layer_count - 1, .take = take, .context = context, .job = job};
    if (!parents->cases) return EFIL_NO;
    walking->values = efil_alloc(job, efil_node_count(parents), sizeof *walking->values);
    walking->path = efil_alloc(job, graph->layer_count, sizeof *walking->path);
    walking->tried = efil_alloc(job, graph->layer_count, sizeof *walking->tried);
    if (!walking->values || !walking->path || !walking->tried) return efil_failure(job);
    efil_rect size = graph->lattice->problem->parent;
    return efil_bitmap_new(&walking->parent, size.width, size.height, job);
}

static efil_status end(walk *walking, efil_status status) {
    efil_release(walking->job, walking->values);
    efil_release(walking->job, walking->path);
    efil_release(walking->job, walking->tried);
    efil_bitmap_free(&walking->parent, walking->job);
    return status;
}

static void paint_row(walk *walking, size_t layer, bool lower) {
    const efil_graph *graph = &walking->parents->graph;
    const int32_t *variables = efil_row_variables(graph, layer, lower);
    uint64_t state = walking->layers[layer].nodes[walking->path[layer]].state;
    uint32_t row = lower ? efil_low_row(state) : efil_high_row(state);
    int32_t width = (int32_t)walking->parent.width;
    for (int x = 0; x < graph->lattice->width; x++)
        if (variables[x] != EFIL_FIXED_DEAD)
            efil_bitmap_put(&walking->parent, variables[x] % width, variables[x] / width, row >> x & 1);
}

static void visit(walk *walking, size_t layer, size_t node) {
    walking->path[layer] = (uint32_t)node;
    walking->tried[layer] = 0;
    if (!layer) paint_row(walking, layer, false);
    paint_row(walking, layer, true);
}

static efil_status hand_over(walk *walking) {
    walking->stopped = !walking->take(walking->context, &walking->parent);
    return ++walking->taken % PARENTS_PER_CHECK ? EFIL_OK : efil_check(walking->job);
}

static const uint32_t *edges_of(const walk *walking, size_t layer, uint32_t *count) {
    const efil_graph_node *node = &walking->layers[layer].nodes[walking->path[layer]];
    *count = node->edge_count;
    return walking->layers[layer].edges + node->first_edge;
}

static const double *values_of(const walk *walking, size_t layer) {
    return walking->values + walking->parents->offsets[layer];
}

static efil_status list_from(walk *walking, size_t root) {
    visit(walking, 0, root);
    for (size_t layer = 0; !walking->stopped;) {
        uint32_t count;
        const uint32_t *edges = edges_of(walking, layer, &count);
        if (walking->tried[layer] == count) {
            if (!layer--) break;
            continue;
        }
        uint32_t node = edges[walking->tried[layer]++];
        if (isinf(values_of(walking, layer + 1)[node])) continue;
        visit(walking, layer + 1, node);
        if (layer + 1 < walking->last)
            layer++;
        else
            EFIL_TRY(hand_over(walking));
    }
    return EFIL_OK;
}

static efil_status list(walk *walking) {
    const efil_parents *parents = walking->parents;
    for (size_t which = 0; which < parents->cases && !walking->stopped; which++) {
        efil_carry_cells(parents, which, walking->values);
        for (size_t i = 0; i < efil_root_count(parents) && !walking->stopped; i++)
            EFIL_TRY(list_from(walking, efil_first_root(parents, which) + i));
        EFIL_TRY(efil_check(walking->job));
    }
    return walking->taken ? EFIL_OK : EFIL_NO;
}

efil_status efil_parents_list(const efil_parents *parents, efil_parent_taker *take, void *context,
                              efil_job *job) {
    walk walking;
    efil_status status = begin(&walking, parents, take, context, job);
    return end(&walking, status == EFIL_OK ? list(&walking) : status);
}

/* One of `count` places in `values`, which are those in `places`, or else the first. With random numbers it
 * is drawn in proportion to its value; without, it is the least. */
static size_t choose(const double *values, const uint32_t *places, size_t count, efil_random *random) {
    size_t chosen = places ? places[0] : 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = places ? places[i] : i;
        total += values[place];
        if (values[place] < values[chosen]) chosen = place;
    }
    double left = random ? total * efil_random_unit(random) : -1;
    for (size_t i = 0; i < count && left >= 0; i++) {
        size_t place = places ? places[i] : i;
        if (values[place] > 0) chosen = place;
        left -= values[place];
    }
    return chosen;
}

static size_t choose_root(const walk *walking, size_t which, efil_random *random) {
    size_t first = efil_first_root(walking->parents, which);
    return first + choose(walking->values + first, NULL, efil_root_count(walking->parents), random);
}

static void descend(walk *walking, size_t root, efil_random *random) {
    visit(walking, 0, root);
    for (size_t layer = 0; layer < walking->last; layer++) {
        uint32_t count;
        const uint32_t *edges = edges_of(walking, layer, &count);
        visit(walking, layer + 1, choose(values_of(walking, layer + 1), edges, count, random));
    }
}

static efil_status draw(walk *walking, uint64_t seed, uint64_t count, double *weights) {
    const efil_parents *parents = walking->parents;
    EFIL_TRY(efil_weigh_cases(parents, walking->values, walking->job, weights));
    efil_random random = efil_random_stream(seed, 0);
    for (size_t carried = parents->cases - 1; walking->taken < count && !walking->stopped;) {
        size_t which = choose(weights, NULL, parents->cases, &random);
        if (which != carried)
            EFIL_TRY(efil_carry_ways(parents, which, walking->values, walking->job, &(double){0}));
        carried = which;
        descend(walking, choose_root(walking, which, &random), &random);
        EFIL_TRY(hand_over(walking));
    }
    return EFIL_OK;
}

efil_status efil_parents_draw(const efil_parents *parents, uint64_t seed, uint64_t count,
                              efil_parent_taker *take, void *context, efil_job *job) {
    walk walking;
    efil_status status = begin(&walking, parents, take, context, job);
    double *weights = status == EFIL_OK ? efil_alloc(job, parents->cases, sizeof *weights) : NULL;
    if (status == EFIL_OK) status = weights ? draw(&walking, seed, count, weights) : efil_failure(job);
    efil_release(job, weights);
    return end(&walking, status);
}

static efil_status find_smallest(walk *walking) {
    double fewest = INFINITY;
    for (size_t which = 0; which < walking->parents->cases; which++) {
        efil_carry_cells(walking->parents, which, walking->values);
        EFIL_TRY(efil_check(walking->job));
        size_t root = choose_root(walking, which, NULL);
        if (walking->values[root] >= fewest) continue;
        fewest = walking->values[root];
        descend(walking, root, NULL);
    }
    return isinf(fewest) ? EFIL_NO : hand_over(walking);
}

efil_status efil_parents_smallest(const efil_parents *parents, efil_parent_taker *take, void *context,
                                  efil_job *job) {
    walk walking;
    efil_status status = begin(&walking, parents, take, context, job);
    return end(&walking, status == EFIL_OK ? find_smallest(&walking) : status);
}
