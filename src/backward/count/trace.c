#include "backward/count/trace.h"

#include "backward/count/symmetry.h"
#include "core/random.h"

#include <math.h>
#include <string.h>

typedef struct node_list {
    const uint32_t *nodes;
    size_t count;
} node_list;

/* The ways of one layer's nodes. All are 0 but for those in the lists. */
typedef struct ways {
    uint64_t *lanes;
    node_list *lists;
    size_t list_count;
} ways;

typedef struct tracer {
    const efil_trace *trace;
    efil_pull_kernel *kernel;
    efil_pull pull;
    ways ways[2]; /* by the layer's parity */
    efil_job *job;
    efil_natural *total;
} tracer;

static void find_orbits(efil_trace *trace) {
    const efil_graph *graph = trace->graph;
    efil_symmetries symmetries;
    efil_symmetries_find(&symmetries, graph->lattice, graph->first_layer);
    for (size_t i = 0; i < graph->start_count; i++) {
        uint32_t size = efil_orbit_size(&symmetries, graph->layers[0].nodes[graph->starts[i].first].state);
        if (size) trace->orbits[trace->orbit_count++] = (efil_orbit){graph->starts[i], size};
    }
}

/* Bounds the ways of every node by its paths to any end at all. */
static efil_status bound_bits(const efil_graph *graph, efil_job *job, double *bits) {
    double *values = efil_alloc(job, 2 * graph->widest, sizeof *values), scale_bits = 0, greatest = 1;
    if (!values) return efil_failure(job);
    for (size_t i = 0; i < 2 * graph->widest; i++) values[i] = 1;
    *bits = 1;
    for (size_t index = graph->layer_count - 1; index--;) {
        const efil_layer *layer = &graph->layers[index];
        double *to = values + index % 2 * graph->widest, *from = values + (index + 1) % 2 * graph->widest;
        double scale = 1 / greatest;
        greatest = 1;
        for (size_t i = 0; i < layer->size; i++) {
            double sum = 0x1p-500; /* so that nothing is lost to underflow */
            for (uint32_t edge = 0; edge < layer->nodes[i].edge_count; edge++)
                sum += from[layer->edges[layer->nodes[i].first_edge + edge]];
            to[i] = sum * scale;
            greatest = to[i] > greatest ? to[i] : greatest;
        }
        scale_bits += log2(greatest);
        *bits = scale_bits + 1;
    }
    efil_release(job, values);
    return EFIL_OK;
}

efil_status efil_trace_init(efil_trace *trace, const efil_graph *graph, efil_job *job) {
    *trace =
        (efil_trace){.graph = graph, .orbits = efil_alloc(job, graph->start_count, sizeof *trace->orbits)};
    if (!trace->orbits) return efil_failure(job);
    find_orbits(trace);
    double bits;
    EFIL_TRY(bound_bits(graph, job, &bits));
    trace->digit_bits = 63 - graph->lattice->width;
    trace->digits = bits <= 64 ? 1 : (size_t)ceil(bits / trace->digit_bits);
    return EFIL_OK;
}

void efil_trace_free(efil_trace *trace, efil_job *job) {
    efil_release(job, trace->orbits);
    *trace = (efil_trace){0};
}

size_t efil_trace_bytes(const efil_trace *trace) {
    return trace->graph->widest * (2 * (trace->digits * EFIL_TRACE_LANES * 8 + sizeof(node_list)) + 5);
}

/* Starts that share their upper row reach much the same nodes, so they stay together. */
uint64_t efil_trace_part_of(uint64_t state, uint64_t parts) { return efil_mix(state >> 4) % parts; }

static void clear(ways *layer, size_t digits) {
    for (; layer->list_count; layer->list_count--) {
        node_list list = layer->lists[layer->list_count - 1];
        for (size_t i = 0; i < list.count; i++)
            for (size_t digit = 0; digit < digits; digit++)
                memset(layer->lanes + (list.nodes[i] * digits + digit) * EFIL_TRACE_LANES, 0,
                       EFIL_TRACE_LANES * 8);
    }
}

/* Only the groups that lead to a node with some ways can have any; near the top, fewer still matter. */
static void choose_nodes(tracer *tracing, size_t index, const efil_orbit *batch, size_t size, ways *to) {
    const efil_layer *first = tracing->trace->graph->layers, *layer = first + index;
    for (; tracing->pull.busy_count; tracing->pull.busy_count--) {
        uint32_t group = tracing->pull.busy[tracing->pull.busy_count - 1], start = layer->group_starts[group];
        tracing->pull.is_busy[group] = false;
        if (index > 1)
            to->lists[to->list_count++] =
                (node_list){layer->grouped + start, layer->group_starts[group + 1] - start};
    }
    for (size_t lane = 0; lane < size && index <= 1; lane++) {
        const efil_node *start = &first->nodes[batch[lane].start.first];
        to->lists[to->list_count++] = index ? (node_list){first->edges + start->first_edge, start->edge_count}
                                            : (node_list){&batch[lane].start.first, 1};
    }
}

static efil_status add_lane(const tracer *tracing, const efil_orbit *orbit, size_t lane) {
    const efil_trace *trace = tracing->trace;
    const uint64_t *digits =
        tracing->ways[0].lanes + orbit->start.first * trace->digits * EFIL_TRACE_LANES + lane;
    for (size_t digit = 0; digit < trace->digits; digit++)
        EFIL_TRY(efil_natural_add_shifted(tracing->total,
                                          (__uint128_t)digits[digit * EFIL_TRACE_LANES] * orbit->size,
                                          digit * (size_t)trace->digit_bits, tracing->job));
    return EFIL_OK;
}

static efil_status trace_batch(tracer *tracing, const efil_orbit *batch, size_t size) {
    const efil_graph *graph = tracing->trace->graph;
    size_t digits = tracing->trace->digits, last = graph->layer_count - 1;
    efil_pull *pull = &tracing->pull;
    ways *to = &tracing->ways[last % 2];
    pull->layer = &graph->layers[last];
    for (size_t lane = 0; lane < size; lane++) {
        to->lanes[batch[lane].start.last * digits * EFIL_TRACE_LANES + lane] = 1;
        to->lists[to->list_count++] = (node_list){&batch[lane].start.last, 1};
        efil_pull_mark_busy(pull, batch[lane].start.last);
    }
    for (size_t index = last; index--;) {
        ways *from = to;
        to = &tracing->ways[index % 2];
        choose_nodes(tracing, index, batch, size, to);
        pull->layer = &graph->layers[index];
        pull->from = from->lanes;
        pull->to = to->lanes;
        for (size_t i = 0; i < to->list_count; i++)
            tracing->kernel(pull, to->lists[i].nodes, to->lists[i].count);
        clear(from, digits);
        EFIL_TRY(efil_check(tracing->job));
    }
    for (size_t lane = 0; lane < size; lane++) EFIL_TRY(add_lane(tracing, &batch[lane], lane));
    clear(to, digits);
    return EFIL_OK;
}

static efil_status trace_part(tracer *tracing, uint64_t part, uint64_t parts) {
    const efil_trace *trace = tracing->trace;
    efil_orbit batch[EFIL_TRACE_LANES];
    size_t size = 0;
    for (size_t i = 0; i < trace->orbit_count; i++) {
        if (efil_trace_part_of(trace->graph->layers[0].nodes[trace->orbits[i].start.first].state, parts) !=
            part)
            continue;
        batch[size++] = trace->orbits[i];
        if (size < EFIL_TRACE_LANES) continue;
        EFIL_TRY(trace_batch(tracing, batch, size));
        size = 0;
    }
    return size ? trace_batch(tracing, batch, size) : EFIL_OK;
}

efil_status efil_trace_add(const efil_trace *trace, uint64_t part, uint64_t parts, efil_job *job,
                           efil_natural *total) {
    size_t widest = trace->graph->widest;
    tracer tracing = {.trace = trace,
                      .kernel = EFIL_SIMD_PICK(efil_pull_ways, job->budget.simd),
                      .pull = {.digits = trace->digits,
                               .digit_bits = trace->digit_bits,
                               .is_busy = efil_alloc(job, widest, sizeof(bool)),
                               .busy = efil_alloc(job, widest, sizeof(uint32_t))},
                      .job = job,
                      .total = total};
    for (int i = 0; i < 2; i++) {
        tracing.ways[i].lanes = efil_alloc(job, widest, trace->digits * EFIL_TRACE_LANES * 8);
        tracing.ways[i].lists = efil_alloc(job, widest + EFIL_TRACE_LANES, sizeof(node_list));
    }
    efil_status status =
        efil_job_status(job) == EFIL_OK ? trace_part(&tracing, part, parts) : efil_failure(job);
    for (int i = 0; i < 2; i++) {
        efil_release(job, tracing.ways[i].lanes);
        efil_release(job, tracing.ways[i].lists);
    }
    efil_release(job, tracing.pull.is_busy);
    efil_release(job, tracing.pull.busy);
    return status;
}
