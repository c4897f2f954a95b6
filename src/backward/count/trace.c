#include "backward/count/trace.h"

#include "backward/count/symmetry.h"
#include "core/random.h"

#include <math.h>
#include <string.h>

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

size_t efil_trace_bytes(const efil_trace *trace) { return efil_puller_bytes(trace->graph, trace->digits); }

/* Starts that share their upper row reach much the same nodes, so they stay together. */
uint64_t efil_trace_part_of(uint64_t state, uint64_t parts) { return efil_mix(state >> 4) % parts; }

static efil_status add_batch(efil_puller *puller, const efil_start *starts, const uint32_t *copies,
                             size_t size, efil_job *job, efil_natural *total) {
    EFIL_TRY(efil_puller_run(puller, starts, size, job));
    for (size_t lane = 0; lane < size; lane++)
        for (size_t digit = 0; digit < puller->pull.digits; digit++) {
            __uint128_t ways = efil_puller_ways(puller, starts[lane])[digit * EFIL_LANES + lane];
            EFIL_TRY(efil_natural_add_shifted(total, ways * copies[lane],
                                              digit * (size_t)puller->pull.digit_bits, job));
        }
    return EFIL_OK;
}

efil_status efil_trace_add(const efil_trace *trace, uint64_t part, uint64_t parts, efil_job *job,
                           efil_natural *total) {
    efil_puller puller;
    efil_status status = efil_puller_init(&puller, trace->graph, trace->digits, trace->digit_bits, job);
    for (size_t next = 0; next < trace->orbit_count && status == EFIL_OK;) {
        efil_start starts[EFIL_LANES];
        uint32_t copies[EFIL_LANES];
        size_t size = 0;
        for (; next < trace->orbit_count && size < EFIL_LANES; next++) {
            starts[size] = trace->orbits[next].start;
            copies[size] = trace->orbits[next].size;
            size +=
                efil_trace_part_of(trace->graph->layers[0].nodes[starts[size].first].state, parts) == part;
        }
        if (size) status = add_batch(&puller, starts, copies, size, job, total);
    }
    efil_puller_free(&puller, job);
    return status;
}
