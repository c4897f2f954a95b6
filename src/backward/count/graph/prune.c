/* On a soup, most starts reach some end but not their own. Finding that out takes only a bit for each, and
 * once they are gone, so is most of the graph. */
#include "backward/count/graph/backpass.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

/* Screening stops if more than two in three of the starts so far have passed. */
enum { FAIR_SAMPLE = 2 * EFIL_BIT_LANES };
/* The graph is compacted again if it has just lost one start in so many: to compacting, or to screening. */
enum { LOST_TO_COMPACTING = 4, LOST_TO_SCREENING = 8 };
/* A prime, so that the first batches are from all over the starts. */
enum { BATCH_STRIDE = 7919 };
/* A smaller graph is screened before a thread would have started. */
enum { EDGES_FOR_THREADS = 1 << 16 };

typedef struct screen {
    efil_graph *graph;
    efil_backpass *passes;
    size_t batches;
    bool *failed; /* by start */
    atomic_size_t tried, passed;
    efil_job *job;
} screen;

static void screen_batch(void *context, size_t index, int worker) {
    screen *screening = context;
    const efil_graph *graph = screening->graph;
    efil_backpass *pass = &screening->passes[worker];
    if (screening->tried >= FAIR_SAMPLE && 3 * screening->passed > 2 * screening->tried) return;
    size_t first = (screening->batches % BATCH_STRIDE ? index * BATCH_STRIDE % screening->batches : index) *
                   EFIL_BIT_LANES;
    size_t count = efil_min(graph->start_count - first, (size_t)EFIL_BIT_LANES), passed = 0;
    if (!pass->graph && efil_backpass_init(pass, graph, 1, 0, screening->job) != EFIL_OK) return;
    if (efil_backpass_run(pass, graph->starts + first, count, screening->job) != EFIL_OK) return;
    for (size_t i = 0; i < count; i++) {
        screening->failed[first + i] =
            !(efil_backpass_ways(pass, graph->starts[first + i])[i / 64] >> i % 64 & 1);
        passed += !screening->failed[first + i];
    }
    screening->passed += passed;
    screening->tried += count;
}

static efil_status screen_starts(efil_graph *graph, efil_job *job) {
    int workers =
        graph->edge_count < EDGES_FOR_THREADS ? 1 : efil_workers_within(job, efil_backpass_bytes(graph, 1));
    screen screening = {graph, efil_alloc(job, (size_t)workers, sizeof(efil_backpass)),
                        (graph->start_count + EFIL_BIT_LANES - 1) / EFIL_BIT_LANES,
                        efil_alloc(job, graph->start_count, sizeof(bool)), .job = job};
    if (screening.passes && screening.failed) {
        efil_parallel_for(job, workers, screening.batches, screen_batch, &screening);
        size_t kept = 0;
        for (size_t i = 0; i < graph->start_count; i++)
            if (!screening.failed[i]) graph->starts[kept++] = graph->starts[i];
        graph->start_count = kept;
        for (int i = 0; i < workers; i++) efil_backpass_free(&screening.passes[i], job);
    }
    efil_release(job, screening.passes);
    efil_release(job, screening.failed);
    return efil_job_status(job);
}

enum { DROPPED = 0, REACHED = 1, IS_END = 2 };

/* `marks` has a word for each node. */
static void mark_reached(const efil_graph *graph, uint32_t *marks) {
    for (size_t i = 0; i < graph->start_count; i++) marks[graph->starts[i].first] = REACHED;
    for (const efil_graph_layer *layer = graph->layers; layer < graph->layers + graph->layer_count - 1;
         layer++) {
        uint32_t *next = marks + layer->size;
        for (size_t i = 0; i < layer->size; i++) {
            const uint32_t *edges = layer->edges + layer->nodes[i].first_edge;
            for (uint32_t edge = 0; marks[i] && edge < layer->nodes[i].edge_count; edge++)
                next[edges[edge]] = REACHED;
        }
        marks = next;
    }
}

/* `next` has each next node's new number + 1. Unmarks the nodes that are left with no edge. */
static void keep_edges(efil_graph_layer *layer, uint32_t *marks, const uint32_t *next) {
    uint32_t kept = 0;
    for (size_t i = 0; i < layer->size; i++) {
        efil_graph_node *node = &layer->nodes[layer->grouped[i]];
        uint32_t first = kept, count = marks[layer->grouped[i]] ? node->edge_count : 0;
        for (uint32_t edge = 0; edge < count; edge++) {
            uint32_t target = next[layer->edges[node->first_edge + edge]];
            layer->edges[kept] = target - 1;
            kept += target != DROPPED;
        }
        *node = (efil_graph_node){node->state, first, kept - first};
        marks[layer->grouped[i]] = kept > first;
    }
    layer->edge_count = kept;
}

/* Leaves each marked node's new number + 1 in its mark. */
static void keep_nodes(efil_graph_layer *layer, uint32_t *marks) {
    uint32_t kept = 0;
    for (size_t i = 0; i < layer->size; i++) {
        if (!marks[i]) continue;
        layer->nodes[kept] = layer->nodes[i];
        layer->group_before[kept] = layer->group_before[i];
        marks[i] = ++kept;
    }
    layer->size = kept;
    kept = 0;
    for (size_t group = 0, i = 0; group < layer->group_count; group++) {
        for (; i < layer->group_starts[group + 1]; i++)
            if (marks[layer->grouped[i]]) layer->grouped[kept++] = marks[layer->grouped[i]] - 1;
        layer->group_starts[group + 1] = kept;
    }
}

/* Keeps what lies on a path from some start to some end. */
static efil_status compact(efil_graph *graph, efil_job *job) {
    size_t nodes = 0;
    for (size_t i = 0; i < graph->layer_count; i++) nodes += graph->layers[i].size;
    uint32_t *marks = efil_alloc(job, nodes, sizeof *marks);
    if (!marks) return efil_failure(job);
    mark_reached(graph, marks);
    efil_graph_layer *layer = &graph->layers[graph->layer_count - 1];
    uint32_t *ends = marks + nodes - layer->size, *here = ends;
    for (size_t i = 0; i < graph->start_count; i++) ends[graph->starts[i].last] |= IS_END;
    for (size_t i = 0; i < layer->size; i++) ends[i] = ends[i] == (REACHED | IS_END);
    keep_nodes(layer, ends);
    graph->widest = layer->size;
    graph->edge_count = 0;
    while (layer-- != graph->layers) {
        here -= layer->size;
        keep_edges(layer, here, here + layer->size);
        keep_nodes(layer, here);
        graph->edge_count += layer->edge_count;
        graph->widest = efil_max(graph->widest, layer->size);
    }
    size_t kept = 0;
    for (size_t i = 0; i < graph->start_count; i++) {
        uint32_t first = marks[graph->starts[i].first], last = ends[graph->starts[i].last];
        if (first && last) graph->starts[kept++] = (efil_start){first - 1, last - 1};
    }
    graph->start_count = kept;
    efil_release(job, marks);
    return efil_check(job);
}

efil_status efil_graph_prune(efil_graph *graph, efil_job *job) {
    for (size_t before = SIZE_MAX; graph->start_count < before - before / LOST_TO_COMPACTING;) {
        before = graph->start_count;
        EFIL_TRY(compact(graph, job));
    }
    size_t before = graph->start_count;
    if (before > EFIL_LANES) EFIL_TRY(screen_starts(graph, job));
    if (graph->start_count < before - before / LOST_TO_SCREENING) EFIL_TRY(compact(graph, job));
    return EFIL_OK;
}
