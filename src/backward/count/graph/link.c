#include "backward/count/graph/link.h"

#include "backward/count/lists/matcher.h"
#include "backward/count/lists/tally.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

#include <string.h>

typedef struct match {
    uint32_t target, sources;
} match;

/* Where a group's nodes start among a thread's, and the run of nodes that they lead to. */
typedef struct group {
    size_t first_node, run_start, run_end;
} group;

typedef struct workspace {
    efil_matcher matcher;
    efil_job *job;
    efil_sorted sorted;
    efil_tally targets; /* the lower rows of the run in hand */
    size_t run_start;
    efil_bytes matches, nodes, edges, groups;
} workspace;

struct efil_linker {
    const efil_lattice *lattice;
    const efil_strips *strips;
    const efil_match_kernels *kernels;
    efil_job *job;
    /* The layer in hand. */
    efil_transfer transfer;
    const efil_frontier *frontier;
    const efil_graph_layer *next;
    size_t buckets_per_load;

    int workspace_count;
    workspace *workspaces[];
};

efil_linker *efil_linker_new(const efil_lattice *lattice, const efil_strips *strips, efil_job *job) {
    int threads = efil_workers_within(job, EFIL_ROOM_PER_WORKSPACE * sizeof(workspace));
    efil_linker *linker = efil_alloc(job, sizeof *linker + (size_t)threads * sizeof(workspace *), 1);
    if (linker)
        *linker = (efil_linker){lattice, strips, EFIL_SIMD_PICK(efil_match_kernels, job->budget.simd), job,
                                .workspace_count = threads};
    return linker;
}

void efil_linker_free(efil_linker *linker, efil_job *job) {
    for (int i = 0; linker && i < linker->workspace_count && linker->workspaces[i]; i++) {
        workspace *space = linker->workspaces[i];
        efil_sorted_free(&space->sorted, job);
        efil_tally_free(&space->targets, job);
        efil_bytes_free(&space->matches, job);
        efil_bytes_free(&space->nodes, job);
        efil_bytes_free(&space->edges, job);
        efil_bytes_free(&space->groups, job);
        efil_release(job, space);
    }
    efil_release(job, linker);
}

efil_status efil_layer_make_nodes(efil_graph_layer *layer, size_t size, efil_job *job) {
    if (size > INT32_MAX) return efil_fail(job, EFIL_OUT_OF_REACH, "a layer has too many states to keep");
    layer->nodes = efil_alloc(job, size, sizeof *layer->nodes);
    layer->group_before = efil_alloc(job, size, sizeof *layer->group_before);
    if (!layer->nodes || !layer->group_before) return efil_failure(job);
    for (size_t i = 0; i < size; i++) layer->group_before[i] = EFIL_NO_GROUP;
    return EFIL_OK;
}

size_t efil_layer_find(const efil_graph_layer *layer, uint64_t state) {
    size_t low = 0;
    for (size_t size = layer->size; size; size /= 2)
        low += layer->nodes[low + size / 2].state < state ? size - size / 2 : 0;
    return low;
}

static bool take_matches(void *context, const uint32_t *rows, const uint32_t *sources, size_t count) {
    workspace *space = context;
    if (efil_bytes_reserve(&space->matches, count * sizeof(match), space->job) != EFIL_OK) return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t record = *efil_tally_slot(&space->targets, rows[i]);
        *(match *)(space->matches.data + space->matches.size) =
            (match){(uint32_t)space->run_start + record - 1, sources[i]};
        space->matches.size += record ? sizeof(match) : 0;
    }
    return true;
}

static efil_status link_batch(const efil_linker *linker, workspace *space, const efil_entry *batch,
                              size_t size) {
    uint32_t behind[EFIL_BATCH], linked = 0;
    for (size_t i = 0; i < size; i++) behind[i] = efil_low_row(batch[i].state);
    space->matches.size = 0;
    if (!linker->kernels->match(&space->matcher, behind, size, take_matches, space))
        return efil_failure(space->job);
    const match *matches = (const match *)space->matches.data;
    size_t count = space->matches.size / sizeof *matches;
    for (size_t i = 0; i < count; i++) linked |= matches[i].sources;
    for (; linked; linked &= linked - 1) {
        int source = __builtin_ctz(linked);
        EFIL_TRY(efil_bytes_reserve(&space->edges, count * sizeof(uint32_t), space->job));
        uint32_t *edges = (uint32_t *)space->edges.data;
        size_t first = space->edges.size / sizeof *edges, end = first;
        for (size_t i = 0; i < count; i++) {
            edges[end] = matches[i].target;
            end += matches[i].sources >> source & 1;
        }
        space->edges.size = end * sizeof *edges;
        efil_graph_node node = {efil_swap_rows(batch[source].state), (uint32_t)first,
                                (uint32_t)(end - first)};
        EFIL_TRY(efil_bytes_append(&space->nodes, &node, sizeof node, space->job));
    }
    return efil_check(space->job);
}

static efil_status link_group(const efil_linker *linker, workspace *space, const efil_entry *entries,
                              size_t size) {
    const efil_graph_layer *next = linker->next;
    uint32_t middle = efil_high_row(entries->state);
    size_t start = efil_layer_find(next, efil_state(middle, 0)), end = start;
    while (end < next->size && efil_high_row(next->nodes[end].state) == middle) end++;
    if (end == start || !linker->kernels->aim(&space->matcher, middle)) return EFIL_OK;
    EFIL_TRY(efil_bytes_append(&space->groups,
                               &(group){space->nodes.size / sizeof(efil_graph_node), start, end},
                               sizeof(group), space->job));
    EFIL_TRY(efil_tally_clear(&space->targets, linker->transfer.width, 0, end - start, space->job));
    EFIL_TRY(efil_tally_reserve(&space->targets, end - start, space->job));
    for (size_t i = start; i < end; i++) efil_tally_ways(&space->targets, efil_low_row(next->nodes[i].state));
    space->run_start = start;
    for (size_t i = 0; i < size; i += EFIL_BATCH)
        EFIL_TRY(link_batch(linker, space, entries + i, efil_min(size - i, (size_t)EFIL_BATCH)));
    return EFIL_OK;
}

static void link_buckets(void *context, size_t index, int worker) {
    const efil_linker *linker = context;
    workspace *space = linker->workspaces[worker];
    efil_status status =
        efil_frontier_load(linker->frontier, index * linker->buckets_per_load, linker->buckets_per_load,
                           linker->transfer.width, &space->sorted, space->job);
    for (size_t start = 0, size; status == EFIL_OK && start < space->sorted.count; start += size) {
        size = efil_group_size(&space->sorted, start);
        status = link_group(linker, space, space->sorted.entries + start, size);
    }
}

/* Adds what one thread found to the layer. Its nodes go to `found` as entries to be sorted, with their places
 * in `nodes`. */
static void take_findings(workspace *space, efil_graph_layer *layer, efil_graph_node *nodes,
                          efil_entry *found) {
    const group *groups = (const group *)space->groups.data;
    for (size_t i = 0; i < space->groups.size / sizeof *groups; i++, layer->group_count++) {
        layer->group_starts[layer->group_count] = (uint32_t)(layer->size + groups[i].first_node);
        for (size_t node = groups[i].run_start; node < groups[i].run_end; node++)
            layer[1].group_before[node] = (int32_t)layer->group_count;
    }
    for (size_t i = 0; i < space->nodes.size / sizeof *nodes; i++, layer->size++) {
        nodes[layer->size] = ((const efil_graph_node *)space->nodes.data)[i];
        nodes[layer->size].first_edge += (uint32_t)layer->edge_count;
        found[layer->size] = (efil_entry){nodes[layer->size].state, {layer->size}};
    }
    layer->group_starts[layer->group_count] = (uint32_t)layer->size;
    if (space->edges.size) memcpy(layer->edges + layer->edge_count, space->edges.data, space->edges.size);
    layer->edge_count += space->edges.size / sizeof *layer->edges;
    space->nodes.size = space->edges.size = space->groups.size = 0;
}

static efil_status gather(const efil_linker *linker, int workers, efil_graph_layer *layer) {
    efil_job *job = linker->job;
    size_t size = 0, edges = 0, groups = 0;
    for (int i = 0; i < workers; i++) {
        size += linker->workspaces[i]->nodes.size / sizeof(efil_graph_node);
        edges += linker->workspaces[i]->edges.size / sizeof(uint32_t);
        groups += linker->workspaces[i]->groups.size / sizeof(group);
    }
    if (edges > UINT32_MAX || groups > INT32_MAX)
        return efil_fail(job, EFIL_OUT_OF_REACH, "a layer has too many edges to keep");
    efil_sorted *sorted = &linker->workspaces[0]->sorted;
    EFIL_TRY(efil_layer_make_nodes(layer, size, job));
    EFIL_TRY(efil_sorted_make_room(sorted, size, job));
    layer->edges = efil_alloc(job, edges, sizeof *layer->edges);
    layer->group_starts = efil_alloc(job, groups + 1, sizeof *layer->group_starts);
    layer->grouped = efil_alloc(job, size, sizeof *layer->grouped);
    efil_graph_node *nodes =
        layer->edges && layer->group_starts && layer->grouped ? efil_alloc(job, size, sizeof *nodes) : NULL;
    if (!nodes) return efil_failure(job);
    for (int i = 0; i < workers; i++) take_findings(linker->workspaces[i], layer, nodes, sorted->entries);
    sorted->count = size;
    efil_sorted_sort(sorted, linker->transfer.width);
    for (size_t i = 0; i < size; i++) {
        layer->nodes[i] = nodes[sorted->entries[i].ways.small];
        layer->grouped[sorted->entries[i].ways.small] = (uint32_t)i;
    }
    efil_release(job, nodes);
    return EFIL_OK;
}

efil_status efil_link_layer(efil_linker *linker, const efil_frontier *frontier, efil_graph_layer *layer) {
    int workers = efil_workers_for_states(frontier->size, linker->workspace_count);
    efil_lattice_transfer(linker->lattice, frontier->layer + 1, EFIL_DOWN, &linker->transfer);
    linker->frontier = frontier;
    linker->next = layer + 1;
    linker->buckets_per_load = efil_buckets_per_load(frontier->size);
    for (int i = 0; i < workers; i++) {
        if (!linker->workspaces[i]) linker->workspaces[i] = efil_alloc(linker->job, 1, sizeof(workspace));
        workspace *space = linker->workspaces[i];
        if (!space) return efil_failure(linker->job);
        space->job = linker->job;
        space->matcher.transfer = &linker->transfer;
        space->matcher.sieve = efil_strips_sieve(linker->strips, frontier->layer + 1, EFIL_DOWN, NULL);
    }
    EFIL_TRY(efil_parallel_for(linker->job, workers, EFIL_BUCKETS / linker->buckets_per_load, link_buckets,
                               linker));
    return gather(linker, workers, layer);
}
