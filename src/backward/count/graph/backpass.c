#include "backward/count/graph/backpass.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <string.h>

static size_t most_lists(const efil_graph *graph) {
    size_t most = EFIL_BIT_LANES;
    for (size_t i = 0; i < graph->layer_count; i++) most = efil_max(most, graph->layers[i].group_count);
    return most;
}

size_t efil_backpass_bytes(const efil_graph *graph, size_t digits) {
    return 2 * graph->widest * digits * EFIL_LANES * sizeof(uint64_t) +
           3 * most_lists(graph) * sizeof(efil_node_list);
}

efil_status efil_backpass_init(efil_backpass *pass, const efil_graph *graph, size_t digits, int digit_bits,
                               efil_job *job) {
    size_t lists = most_lists(graph);
    pass->graph = graph;
    pass->step = (efil_backpass_step){.digits = digits,
                                      .digit_bits = digit_bits,
                                      .is_busy = efil_alloc(job, lists, sizeof(bool)),
                                      .busy = efil_alloc(job, lists, sizeof(uint32_t))};
    for (int i = 0; i < 2; i++)
        pass->ways[i] =
            (efil_layer_ways){efil_alloc(job, graph->widest, digits * EFIL_LANES * sizeof(uint64_t)),
                              efil_alloc(job, lists, sizeof(efil_node_list)), 0};
    return efil_job_status(job);
}

void efil_backpass_free(efil_backpass *pass, efil_job *job) {
    for (int i = 0; i < 2; i++) {
        efil_release(job, pass->ways[i].lanes);
        efil_release(job, pass->ways[i].lists);
    }
    efil_release(job, pass->step.is_busy);
    efil_release(job, pass->step.busy);
}

static void clear(efil_layer_ways *ways, size_t digits) {
    for (; ways->list_count; ways->list_count--) {
        efil_node_list list = ways->lists[ways->list_count - 1];
        for (size_t i = 0; i < list.count; i++)
            for (size_t digit = 0; digit < digits; digit++)
                memset(ways->lanes + (list.nodes[i] * digits + digit) * EFIL_LANES, 0,
                       EFIL_LANES * sizeof(uint64_t));
    }
}

/* Only the busy groups can have any ways. At the top, only the starts matter, and below them what they lead
 * to. */
static void choose_nodes(efil_backpass *pass, size_t index, size_t count, efil_layer_ways *to) {
    const efil_graph_layer *first = pass->graph->layers, *layer = first + index;
    bool by_start = index == 0 || (index == 1 && count <= EFIL_LANES);
    for (efil_backpass_step *step = &pass->step; step->busy_count; step->busy_count--) {
        uint32_t group = step->busy[step->busy_count - 1], start = layer->group_starts[group];
        step->is_busy[group] = false;
        if (!by_start)
            to->lists[to->list_count++] =
                (efil_node_list){layer->grouped + start, layer->group_starts[group + 1] - start};
    }
    for (size_t lane = 0; lane < count && by_start; lane++) {
        const efil_graph_node *start = &first->nodes[pass->starts[lane].first];
        to->lists[to->list_count++] =
            index ? (efil_node_list){first->edges + start->first_edge, start->edge_count}
                  : (efil_node_list){&pass->starts[lane].first, 1};
    }
}

efil_status efil_backpass_run(efil_backpass *pass, const efil_start *starts, size_t count, efil_job *job) {
    const efil_graph *graph = pass->graph;
    efil_backpass_step *step = &pass->step;
    efil_backpass_kernel *kernel = EFIL_SIMD_PICK(efil_backpass_ways, job->budget.simd);
    size_t last = graph->layer_count - 1;
    clear(&pass->ways[0], step->digits);
    memcpy(pass->starts, starts, count * sizeof *starts);
    efil_layer_ways *to = &pass->ways[last % 2];
    step->layer = &graph->layers[last];
    for (size_t lane = 0; lane < count; lane++) {
        size_t bit = step->digit_bits ? 64 * lane : lane;
        to->lanes[starts[lane].last * step->digits * EFIL_LANES + bit / 64] |= 1ULL << bit % 64;
        to->lists[to->list_count++] = (efil_node_list){&pass->starts[lane].last, 1};
        efil_backpass_mark_busy(step, starts[lane].last);
    }
    for (size_t index = last; index--;) {
        efil_layer_ways *from = to;
        to = &pass->ways[index % 2];
        choose_nodes(pass, index, count, to);
        step->layer = &graph->layers[index];
        step->from = from->lanes;
        step->to = to->lanes;
        for (size_t i = 0; i < to->list_count; i++) kernel(step, to->lists[i].nodes, to->lists[i].count);
        clear(from, step->digits);
        EFIL_TRY(efil_check(job));
    }
    return EFIL_OK;
}
