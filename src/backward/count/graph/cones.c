#include "backward/count/graph/cones.h"

#include "base/minmax.h"
#include "base/threads.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { MOST_COPIES = 1 << (64 - EFIL_MOST_CONE_BITS) };
/* How many nodes ahead the next node's record, and then its edges, are fetched. */
enum { NODES_AHEAD = 16, EDGES_AHEAD = 8 };

double efil_cones_forecast(const double *nodes, const double *edges, size_t layers, size_t *meeting) {
    assert(layers >= 2 && layers <= EFIL_MOST_CONE_LAYERS);
    double from_below[EFIL_MOST_CONE_LAYERS] = {0}, cone = 1, from_above = 0, least = INFINITY;
    for (size_t layer = layers - 1; layer--;) {
        cone *= edges[layer] / fmax(1, nodes[layer + 1]);
        from_below[layer] = from_below[layer + 1] + cone;
        cone = fmin(cone, nodes[layer]);
    }
    cone = 1;
    for (size_t layer = 0; layer + 1 < layers; layer++) {
        cone *= edges[layer] / fmax(1, nodes[layer]);
        from_above += cone;
        cone = fmin(cone, nodes[layer + 1]);
        if (from_above + from_below[layer + 1] < least) *meeting = layer;
        least = fmin(least, from_above + from_below[layer + 1]);
    }
    return least;
}

static void reverse_layer(void *context, size_t index, int worker) {
    efil_cones *cones = context;
    const efil_graph_layer *layer = &cones->graph->layers[cones->meeting + 1 + index];
    uint32_t *starts = efil_alloc(cones->job, layer[1].size + 2, sizeof *starts),
             *sources = efil_alloc(cones->job, layer->edge_count + 1, sizeof *sources);
    cones->reversed[cones->meeting + 1 + index] = (efil_reversed_edges){starts, sources};
    if (!starts || !sources) return;
    for (size_t edge = 0; edge < layer->edge_count; edge++) starts[layer->edges[edge] + 2]++;
    for (size_t i = 0; i < layer[1].size; i++) starts[i + 2] += starts[i + 1];
    for (size_t i = 0; i < layer->size; i++) {
        const efil_graph_node *node = &layer->nodes[layer->grouped[i]];
        for (uint32_t edge = 0; edge < node->edge_count; edge++)
            sources[starts[layer->edges[node->first_edge + edge] + 1]++] = layer->grouped[i];
    }
    efil_check(cones->job);
    (void)worker;
}

efil_status efil_cones_init(efil_cones *cones, const efil_graph *graph, size_t meeting, efil_job *job) {
    assert(meeting + 2 < graph->layer_count && graph->layer_count <= EFIL_MOST_CONE_LAYERS);
    *cones = (efil_cones){graph, meeting, .job = job};
    efil_status status =
        efil_parallel_for(job, efil_job_threads(job), graph->layer_count - meeting - 2, reverse_layer, cones);
    cones->job = NULL;
    return status;
}

void efil_cones_free(efil_cones *cones, efil_job *job) {
    for (size_t i = 0; i < EFIL_MOST_CONE_LAYERS; i++) {
        efil_release(job, cones->reversed[i].starts);
        efil_release(job, cones->reversed[i].sources);
    }
    *cones = (efil_cones){0};
}

static efil_status init_pass(efil_cone_pass *pass, const efil_graph *graph, efil_job *job) {
    efil_cone *each[] = {&pass->down, &pass->up, &pass->spare};
    for (int i = 0; i < 3; i++)
        *each[i] = (efil_cone){efil_alloc(job, graph->widest, sizeof(uint64_t)),
                               efil_alloc(job, graph->widest + NODES_AHEAD + 1, sizeof(uint32_t)), 0};
    return efil_job_status(job);
}

void efil_cone_pass_free(efil_cone_pass *pass, efil_job *job) {
    efil_cone *each[] = {&pass->down, &pass->up, &pass->spare};
    for (int i = 0; i < 3; i++) {
        efil_release(job, each[i]->ways);
        efil_release(job, each[i]->nodes);
    }
    *pass = (efil_cone_pass){0};
}

static inline void add_ways(efil_cone *cone, const uint32_t *nodes, size_t count, uint64_t ways) {
    size_t size = cone->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = nodes[i];
        uint64_t before = cone->ways[node];
        cone->nodes[size] = node;
        size += !before;
        cone->ways[node] = before + ways;
    }
    cone->count = size;
}

static inline uint64_t take_ways(efil_cone *cone, uint32_t node) {
    uint64_t ways = cone->ways[node];
    cone->ways[node] = 0;
    return ways;
}

static void replace_by_spare(efil_cone_pass *pass, efil_cone *cone) {
    efil_cone emptied = {cone->ways, cone->nodes, 0};
    *cone = pass->spare;
    pass->spare = emptied;
}

static inline const efil_graph_node *node_of(const efil_graph_layer *layer, const efil_cone *cone, size_t i) {
    if (i + NODES_AHEAD < cone->count) {
        __builtin_prefetch(&layer->nodes[cone->nodes[i + NODES_AHEAD]]);
        __builtin_prefetch(&layer->edges[layer->nodes[cone->nodes[i + EDGES_AHEAD]].first_edge]);
    }
    return &layer->nodes[cone->nodes[i]];
}

static void spread_down(const efil_graph_layer *layer, efil_cone_pass *pass) {
    for (size_t i = 0; i < pass->down.count; i++) {
        const efil_graph_node *node = node_of(layer, &pass->down, i);
        add_ways(&pass->spare, layer->edges + node->first_edge, node->edge_count,
                 take_ways(&pass->down, pass->down.nodes[i]));
        pass->edges_followed += node->edge_count;
    }
    replace_by_spare(pass, &pass->down);
}

static void spread_up(const efil_reversed_edges *edges, efil_cone_pass *pass) {
    const uint32_t *nodes = pass->up.nodes;
    for (size_t i = 0; i < pass->up.count; i++) {
        if (i + NODES_AHEAD < pass->up.count) {
            __builtin_prefetch(&edges->starts[nodes[i + NODES_AHEAD]]);
            __builtin_prefetch(&edges->sources[edges->starts[nodes[i + EDGES_AHEAD]]]);
        }
        uint32_t first = edges->starts[nodes[i]], count = edges->starts[nodes[i] + 1] - first;
        add_ways(&pass->spare, edges->sources + first, count, take_ways(&pass->up, nodes[i]));
        pass->edges_followed += count;
    }
    replace_by_spare(pass, &pass->up);
}

/* Empties both cones. */
static uint64_t join(const efil_graph_layer *layer, efil_cone_pass *pass) {
    uint64_t paths = 0;
    for (size_t i = 0; i < pass->down.count; i++) {
        const efil_graph_node *node = node_of(layer, &pass->down, i);
        uint64_t onwards = 0;
        for (uint32_t edge = 0; edge < node->edge_count; edge++)
            onwards += pass->up.ways[layer->edges[node->first_edge + edge]];
        paths += take_ways(&pass->down, pass->down.nodes[i]) * onwards;
        pass->edges_followed += node->edge_count;
    }
    for (size_t i = 0; i < pass->up.count; i++) take_ways(&pass->up, pass->up.nodes[i]);
    pass->down.count = pass->up.count = 0;
    return paths;
}

static bool have_same_sources(const efil_reversed_edges *edges, uint32_t a, uint32_t b) {
    uint32_t count = edges->starts[a + 1] - edges->starts[a];
    return count == edges->starts[b + 1] - edges->starts[b] &&
           memcmp(edges->sources + edges->starts[a], edges->sources + edges->starts[b],
                  count * sizeof *edges->sources) == 0;
}

efil_status efil_cones_add(const efil_cones *cones, efil_cone_pass *pass, const efil_start *starts,
                           const uint32_t *copies, size_t count, efil_job *job, efil_natural *total) {
    const efil_graph *graph = cones->graph;
    size_t last = graph->layer_count - 1;
    assert(count <= EFIL_CONE_WINDOW);
    if (!pass->down.ways) EFIL_TRY(init_pass(pass, graph, job));
    bool taken[EFIL_CONE_WINDOW] = {0};
    for (size_t first = 0; first < count; first++) {
        if (taken[first]) continue;
        for (size_t i = first, all_copies = 0; i < count && all_copies + copies[i] <= MOST_COPIES; i++) {
            if (taken[i] ||
                !have_same_sources(&cones->reversed[last - 1], starts[first].last, starts[i].last))
                continue;
            taken[i] = true;
            all_copies += copies[i];
            add_ways(&pass->down, &starts[i].first, 1, copies[i]);
        }
        add_ways(&pass->up, &starts[first].last, 1, 1);
        for (size_t layer = last - 1; layer > cones->meeting; layer--)
            spread_up(&cones->reversed[layer], pass);
        for (size_t layer = 0; layer < cones->meeting && pass->up.count; layer++)
            spread_down(&graph->layers[layer], pass);
        uint64_t paths = join(&graph->layers[pass->up.count ? cones->meeting : 0], pass);
        pass->tried++;
        pass->closed += paths > 0;
        EFIL_TRY(efil_natural_add_shifted(total, paths, 0, job));
        EFIL_TRY(efil_check(job));
    }
    return EFIL_OK;
}
