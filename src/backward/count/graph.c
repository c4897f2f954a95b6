/* A first sweep goes down and keeps each frontier. A second comes back up, and gives edges only to the states
 * that lead somewhere, which on a soup are a small part of them. */
#include "backward/count/graph.h"

#include "backward/count/advance.h"
#include "backward/count/matcher.h"

#include <string.h>

typedef struct match {
    uint32_t target, sources;
} match;

typedef struct builder {
    efil_graph *graph;
    const efil_strips *strips;
    efil_job *job;
    const efil_match_kernels *kernels;
    efil_frontier *frontiers;
    efil_matcher *matcher;
    efil_transfer transfer;
    efil_sorted sorted;
    /* The layer in hand, with its nodes as they were found. */
    efil_bytes nodes, edges, group_starts, matches;
    /* The group in hand leads to these nodes of the next layer. */
    const efil_layer *next;
    size_t run_start, run_end;
} builder;

/* The first node from `low` on whose state is not less than this one. */
static size_t find_node(const efil_layer *layer, size_t low, size_t high, uint64_t state) {
    for (size_t size = high - low; size; size /= 2)
        low += layer->nodes[low + size / 2].state < state ? size - size / 2 : 0;
    return low;
}

static efil_status sweep_down(builder *building, size_t count) {
    const efil_graph *graph = building->graph;
    efil_job *job = building->job;
    efil_frontier *frontiers = building->frontiers;
    efil_sweeper *sweeper = efil_sweeper_new(graph->lattice, building->strips, job);
    if (!sweeper) return efil_failure(job);
    efil_status status = efil_frontier_seed(sweeper, graph->first_layer, EFIL_DOWN, false, job, frontiers);
    for (size_t layer = 1; layer < count && status == EFIL_OK; layer++) {
        status = efil_frontier_advance(sweeper, &frontiers[layer - 1], job, &frontiers[layer]);
        frontiers[layer].layer = efil_graph_place(graph, layer);
    }
    efil_sweeper_free(sweeper, job);
    return status;
}

static efil_status allocate_nodes(efil_layer *layer, size_t size, efil_job *job) {
    if (size > INT32_MAX) return efil_fail(job, EFIL_OUT_OF_REACH, "a layer has too many states to keep");
    layer->nodes = efil_alloc(job, size, sizeof *layer->nodes);
    layer->group_before = efil_alloc(job, size, sizeof *layer->group_before);
    if (!layer->nodes || !layer->group_before) return efil_failure(job);
    for (size_t i = 0; i < size; i++) layer->group_before[i] = EFIL_NO_GROUP;
    return EFIL_OK;
}

/* If the lattice closes, these are the ends of the first frontier's states. */
static efil_status make_last_layer(builder *building) {
    const efil_lattice *lattice = building->graph->lattice;
    size_t last = building->graph->layer_count - 1;
    efil_layer *layer = &building->graph->layers[last];
    efil_sorted *sorted = &building->sorted;
    EFIL_TRY(efil_frontier_load(&building->frontiers[lattice->closes ? 0 : last], 0, EFIL_BUCKETS,
                                lattice->width, sorted, building->job));
    for (size_t i = 0; i < sorted->count; i++) {
        uint64_t state = efil_swap_rows(sorted->entries[i].state);
        sorted->entries[i].state = lattice->closes ? efil_lattice_close(lattice, state) : state;
    }
    efil_sorted_sort(sorted, lattice->width);
    EFIL_TRY(allocate_nodes(layer, sorted->count, building->job));
    for (size_t i = 0; i < sorted->count; i++)
        if (!i || sorted->entries[i].state != sorted->entries[i - 1].state)
            layer->nodes[layer->size++].state = sorted->entries[i].state;
    return EFIL_OK;
}

static bool take_matches(void *context, const uint32_t *rows, const uint32_t *sources, size_t count) {
    builder *building = context;
    if (efil_bytes_reserve(&building->matches, count * sizeof(match), building->job) != EFIL_OK) return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t state = efil_state(building->matcher->middle, rows[i]);
        size_t target = find_node(building->next, building->run_start, building->run_end, state);
        if (target == building->run_end || building->next->nodes[target].state != state) continue;
        *(match *)(building->matches.data + building->matches.size) = (match){(uint32_t)target, sources[i]};
        building->matches.size += sizeof(match);
    }
    return true;
}

static efil_status link_batch(builder *building, const efil_entry *batch, size_t size) {
    uint32_t behind[EFIL_BATCH];
    for (size_t i = 0; i < size; i++) behind[i] = efil_low_row(batch[i].state);
    building->matches.size = 0;
    if (!building->kernels->match(building->matcher, behind, size, take_matches, building))
        return efil_failure(building->job);
    const match *matches = (const match *)building->matches.data;
    size_t count = building->matches.size / sizeof *matches;
    uint32_t linked = 0;
    for (size_t i = 0; i < count; i++) linked |= matches[i].sources;
    for (; linked; linked &= linked - 1) {
        int source = __builtin_ctz(linked);
        size_t first = building->edges.size / sizeof(uint32_t), end = first;
        if (first + count > UINT32_MAX)
            return efil_fail(building->job, EFIL_OUT_OF_REACH, "a layer has too many edges to keep");
        EFIL_TRY(efil_bytes_reserve(&building->edges, count * sizeof(uint32_t), building->job));
        uint32_t *edges = (uint32_t *)building->edges.data;
        for (size_t i = 0; i < count; i++) {
            edges[end] = matches[i].target;
            end += matches[i].sources >> source & 1;
        }
        building->edges.size = end * sizeof *edges;
        efil_node node = {efil_swap_rows(batch[source].state), (uint32_t)first, (uint32_t)(end - first)};
        EFIL_TRY(efil_bytes_append(&building->nodes, &node, sizeof node, building->job));
    }
    return efil_check(building->job);
}

static efil_status mark_group_start(builder *building) {
    uint32_t start = (uint32_t)(building->nodes.size / sizeof(efil_node));
    return efil_bytes_append(&building->group_starts, &start, sizeof start, building->job);
}

static efil_status link_group(builder *building, const efil_entry *group, size_t size) {
    const efil_layer *next = building->next;
    uint32_t middle = efil_high_row(group->state);
    size_t end = building->run_start = find_node(next, 0, next->size, efil_state(middle, 0));
    int32_t number = (int32_t)(building->group_starts.size / sizeof(uint32_t));
    for (; end < next->size && efil_high_row(next->nodes[end].state) == middle; end++)
        next->group_before[end] = number;
    building->run_end = end;
    if (end == building->run_start) return EFIL_OK;
    EFIL_TRY(mark_group_start(building));
    if (!building->kernels->aim(building->matcher, middle)) return EFIL_OK;
    for (size_t start = 0; start < size; start += EFIL_BATCH)
        EFIL_TRY(link_batch(building, group + start, size - start < EFIL_BATCH ? size - start : EFIL_BATCH));
    return EFIL_OK;
}

/* Hands the bytes over without their spare room. */
static void *take_bytes(efil_bytes *bytes, efil_job *job) {
    void *block = efil_resize(job, bytes->data, bytes->size, 1);
    if (block) *bytes = (efil_bytes){0};
    return block;
}

static efil_status finish_layer(builder *building, efil_layer *layer) {
    efil_job *job = building->job;
    efil_sorted *sorted = &building->sorted;
    const efil_node *found = (const efil_node *)building->nodes.data;
    size_t size = building->nodes.size / sizeof *found;
    layer->group_count = building->group_starts.size / sizeof(uint32_t);
    layer->edge_count = building->edges.size / sizeof(uint32_t);
    EFIL_TRY(mark_group_start(building));
    EFIL_TRY(allocate_nodes(layer, size, job));
    EFIL_TRY(efil_sorted_make_room(sorted, size, job));
    layer->edges = take_bytes(&building->edges, job);
    layer->group_starts = take_bytes(&building->group_starts, job);
    layer->grouped = efil_alloc(job, size, sizeof *layer->grouped);
    if (!layer->edges || !layer->group_starts || !layer->grouped) return efil_failure(job);
    layer->size = sorted->count = size;
    for (size_t i = 0; i < size; i++) sorted->entries[i] = (efil_entry){found[i].state, {i}};
    efil_sorted_sort(sorted, building->transfer.width);
    for (size_t i = 0; i < size; i++) {
        layer->nodes[i] = found[sorted->entries[i].ways.small];
        layer->grouped[sorted->entries[i].ways.small] = (uint32_t)i;
    }
    building->nodes.size = 0;
    return EFIL_OK;
}

static efil_status link_layer(builder *building, size_t layer) {
    efil_graph *graph = building->graph;
    efil_frontier *frontier = &building->frontiers[layer];
    efil_sorted *sorted = &building->sorted;
    efil_lattice_transfer(graph->lattice, frontier->layer + 1, EFIL_DOWN, &building->transfer);
    building->matcher->transfer = &building->transfer;
    building->matcher->sieve = efil_strips_sieve(building->strips, frontier->layer + 1, EFIL_DOWN, NULL);
    building->next = &graph->layers[layer + 1];
    size_t buckets = frontier->size < 1 << 16 ? EFIL_BUCKETS : 1;
    for (size_t bucket = 0; bucket < EFIL_BUCKETS && building->next->size; bucket += buckets) {
        EFIL_TRY(efil_frontier_load(frontier, bucket, buckets, graph->lattice->width, sorted, building->job));
        for (size_t start = 0, size; start < sorted->count; start += size) {
            size = efil_group_size(sorted, start);
            EFIL_TRY(link_group(building, sorted->entries + start, size));
        }
    }
    efil_frontier_free(frontier, building->job);
    return finish_layer(building, &graph->layers[layer]);
}

static efil_status find_starts(efil_graph *graph, efil_job *job) {
    const efil_layer *first = graph->layers, *last = first + graph->layer_count - 1;
    graph->starts = efil_alloc(job, first->size, sizeof *graph->starts);
    if (!graph->starts) return efil_failure(job);
    for (size_t i = 0; i < first->size; i++) {
        size_t end =
            find_node(last, 0, last->size, efil_lattice_close(graph->lattice, first->nodes[i].state));
        graph->starts[graph->start_count++] = (efil_start){(uint32_t)i, (uint32_t)end};
    }
    return EFIL_OK;
}

static efil_status build(builder *building) {
    efil_graph *graph = building->graph;
    bool closes = graph->lattice->closes;
    EFIL_TRY(sweep_down(building, graph->layer_count - closes));
    EFIL_TRY(make_last_layer(building));
    for (size_t layer = graph->layer_count - 1; layer--;) EFIL_TRY(link_layer(building, layer));
    for (size_t layer = 0; layer < graph->layer_count; layer++) {
        graph->edge_count += graph->layers[layer].edge_count;
        if (graph->layers[layer].size > graph->widest) graph->widest = graph->layers[layer].size;
    }
    return closes ? find_starts(graph, building->job) : EFIL_OK;
}

efil_status efil_graph_build(efil_graph *graph, const efil_lattice *lattice, const efil_strips *strips,
                             size_t first_layer, efil_job *job) {
    size_t count = efil_lattice_layers(lattice);
    *graph =
        (efil_graph){lattice, first_layer, count, .layers = efil_alloc(job, count, sizeof *graph->layers)};
    builder building = {.graph = graph,
                        .strips = strips,
                        .job = job,
                        .kernels = EFIL_SIMD_PICK(efil_match_kernels, job->budget.simd),
                        .frontiers = efil_alloc(job, count, sizeof *building.frontiers),
                        .matcher = efil_alloc(job, 1, sizeof *building.matcher)};
    efil_status status =
        graph->layers && building.frontiers && building.matcher ? build(&building) : efil_failure(job);
    for (size_t layer = 0; building.frontiers && layer < count; layer++)
        efil_frontier_free(&building.frontiers[layer], job);
    efil_release(job, building.frontiers);
    efil_release(job, building.matcher);
    efil_sorted_free(&building.sorted, job);
    efil_bytes_free(&building.nodes, job);
    efil_bytes_free(&building.edges, job);
    efil_bytes_free(&building.group_starts, job);
    efil_bytes_free(&building.matches, job);
    return status == EFIL_OK && lattice->closes ? efil_graph_prune(graph, job) : status;
}

void efil_graph_free(efil_graph *graph, efil_job *job) {
    for (size_t i = 0; graph->layers && i < graph->layer_count; i++) {
        efil_layer *layer = &graph->layers[i];
        efil_release(job, layer->nodes);
        efil_release(job, layer->edges);
        efil_release(job, layer->grouped);
        efil_release(job, layer->group_starts);
        efil_release(job, layer->group_before);
    }
    efil_release(job, graph->layers);
    efil_release(job, graph->starts);
    *graph = (efil_graph){0};
}
