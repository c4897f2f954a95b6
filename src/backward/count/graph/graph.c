/* A first sweep goes down and keeps each frontier. A second comes back up, and gives edges only to the states
 * that lead somewhere, which on a soup are a small part of them. */
#include "backward/count/graph/graph.h"

#include "backward/count/graph/link.h"
#include "backward/count/lists/advance.h"
#include "base/minmax.h"

#include <assert.h>

static efil_status sweep_down(const efil_graph *graph, const efil_strips *strips, efil_frontier *frontiers,
                              efil_job *job) {
    efil_sweeper *sweeper = efil_sweeper_new(graph->lattice, strips, job);
    if (!sweeper) return efil_failure(job);
    efil_status status = efil_frontier_seed(sweeper, graph->first_layer, EFIL_DOWN, false, job, frontiers);
    for (size_t layer = 1; layer < graph->layer_count - graph->lattice->closes && status == EFIL_OK;
         layer++) {
        status = efil_frontier_advance(sweeper, &frontiers[layer - 1], job, &frontiers[layer]);
        frontiers[layer].layer = efil_graph_place(graph, layer);
    }
    efil_sweeper_free(sweeper, job);
    return status;
}

/* If the lattice closes, these are the ends of the first frontier's states. */
static efil_status make_last_layer(const efil_graph *graph, const efil_frontier *frontiers,
                                   efil_sorted *sorted, efil_job *job) {
    const efil_lattice *lattice = graph->lattice;
    size_t last = graph->layer_count - 1;
    efil_graph_layer *layer = &graph->layers[last];
    EFIL_TRY(efil_frontier_load(&frontiers[lattice->closes ? 0 : last], 0, EFIL_BUCKETS, lattice->width,
                                sorted, job));
    for (size_t i = 0; i < sorted->count; i++) {
        uint64_t state = efil_swap_rows(sorted->entries[i].state);
        sorted->entries[i].state = lattice->closes ? efil_lattice_close(lattice, state) : state;
    }
    efil_sorted_sort(sorted, lattice->width);
    EFIL_TRY(efil_layer_make_nodes(layer, sorted->count, job));
    for (size_t i = 0; i < sorted->count; i++)
        if (!i || sorted->entries[i].state != sorted->entries[i - 1].state)
            layer->nodes[layer->size++].state = sorted->entries[i].state;
    return EFIL_OK;
}

static efil_status sweep_up(efil_graph *graph, const efil_strips *strips, efil_frontier *frontiers,
                            efil_job *job) {
    efil_sorted sorted = {0};
    efil_status status = make_last_layer(graph, frontiers, &sorted, job);
    efil_sorted_free(&sorted, job);
    efil_linker *linker = status == EFIL_OK ? efil_linker_new(graph->lattice, strips, job) : NULL;
    if (!linker) return efil_failure(job);
    for (size_t layer = graph->layer_count - 1; layer-- && status == EFIL_OK;) {
        status = efil_link_layer(linker, &frontiers[layer], &graph->layers[layer]);
        efil_frontier_free(&frontiers[layer], job);
    }
    efil_linker_free(linker, job);
    for (size_t layer = 0; layer < graph->layer_count; layer++) {
        graph->edge_count += graph->layers[layer].edge_count;
        graph->widest = efil_max(graph->widest, graph->layers[layer].size);
    }
    return status;
}

static efil_status find_starts(efil_graph *graph, efil_job *job) {
    const efil_graph_layer *first = graph->layers, *last = first + graph->layer_count - 1;
    graph->starts = efil_alloc(job, first->size, sizeof *graph->starts);
    if (!graph->starts) return efil_failure(job);
    for (size_t i = 0; i < first->size; i++) {
        size_t end = efil_layer_find(last, efil_lattice_close(graph->lattice, first->nodes[i].state));
        assert(end < last->size);
        graph->starts[graph->start_count++] = (efil_start){(uint32_t)i, (uint32_t)end};
    }
    return EFIL_OK;
}

efil_status efil_graph_link(efil_graph *graph, const efil_lattice *lattice, const efil_strips *strips,
                            size_t first_layer, efil_job *job) {
    assert(!first_layer || lattice->cyclic);
    size_t count = efil_lattice_layers(lattice);
    *graph =
        (efil_graph){lattice, first_layer, count, .layers = efil_alloc(job, count, sizeof *graph->layers)};
    efil_frontier *frontiers = graph->layers ? efil_alloc(job, count, sizeof *frontiers) : NULL;
    if (!frontiers) return efil_failure(job);
    efil_status status = sweep_down(graph, strips, frontiers, job);
    if (status == EFIL_OK) status = sweep_up(graph, strips, frontiers, job);
    for (size_t layer = 0; layer < count; layer++) efil_frontier_free(&frontiers[layer], job);
    efil_release(job, frontiers);
    return status == EFIL_OK && lattice->closes ? find_starts(graph, job) : status;
}

efil_status efil_graph_build(efil_graph *graph, const efil_lattice *lattice, const efil_strips *strips,
                             size_t first_layer, efil_job *job) {
    EFIL_TRY(efil_graph_link(graph, lattice, strips, first_layer, job));
    return lattice->closes ? efil_graph_prune(graph, job) : EFIL_OK;
}

void efil_graph_free(efil_graph *graph, efil_job *job) {
    for (size_t i = 0; graph->layers && i < graph->layer_count; i++) {
        efil_graph_layer *layer = &graph->layers[i];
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
