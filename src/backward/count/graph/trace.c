#include "backward/count/graph/trace.h"

#include "backward/count/symmetry.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

#include <math.h>

/* Cones are tried on a graph with at least so many starts, on a sample of so many runs of so many. */
enum { LEAST_STARTS_FOR_CONES = 256, SAMPLED_RUNS = 12, STARTS_PER_RUN = 4 };
/* What passes through the whole graph cost for each start, in a cone's edges for each of the graph's: to
 * screen it, and to count it if it closes. */
static const double SCREENING_COST = 1.0 / 128, COUNTING_COST = 1.0 / 4;
/* Cones are sampled only if they are forecast to beat counting by this factor, since that forecast is low. */
static const double CONES_MUST_GAIN = 4;

static void choose_starts(efil_trace *trace) {
    const efil_graph *graph = &trace->graph;
    trace->start_count = 0;
    efil_symmetries symmetries;
    efil_symmetries_find(&symmetries, graph->lattice, graph->first_layer);
    for (size_t i = 0; i < graph->start_count; i++) {
        size_t next = trace->start_count;
        trace->starts[next] = graph->starts[i];
        trace->copies[next] = efil_orbit_size(&symmetries, efil_trace_state(trace, next));
        if (trace->copies[next]) trace->start_count++;
    }
}

/* Bounds the ways of every node by its paths to any end at all. */
static efil_status bound_bits(const efil_graph *graph, efil_job *job, double *bits) {
    double *values = efil_alloc(job, 2 * graph->widest, sizeof *values), scale_bits = 0, greatest = 1;
    if (!values) return efil_failure(job);
    for (size_t i = 0; i < 2 * graph->widest; i++) values[i] = 1;
    *bits = 1;
    for (size_t index = graph->layer_count - 1; index--;) {
        const efil_graph_layer *layer = &graph->layers[index];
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

/* Follows a sample of the starts, to see whether cones beat the passes. */
static efil_status sample_cones(efil_trace *trace, efil_job *job, bool *better) {
    efil_cone_pass pass = {0};
    efil_natural unused = {0};
    for (size_t run = 0; run < SAMPLED_RUNS && efil_job_status(job) == EFIL_OK; run++) {
        size_t first = trace->start_count / SAMPLED_RUNS * run;
        efil_cones_add(&trace->cones, &pass, trace->starts + first, trace->copies + first, STARTS_PER_RUN,
                       job, &unused);
    }
    double each = (double)pass.edges_followed / (SAMPLED_RUNS * STARTS_PER_RUN),
           closing = (double)pass.closed / fmax(1, (double)pass.tried);
    *better = each < (double)trace->graph.edge_count * (SCREENING_COST + closing * COUNTING_COST);
    trace->edges_per_batch = EFIL_LANES * each;
    efil_natural_free(&unused, job);
    efil_cone_pass_free(&pass, job);
    return efil_job_status(job);
}

/* Too little memory for cones is no failure. */
static efil_status try_cones(efil_trace *trace, efil_job *job) {
    const efil_graph *graph = &trace->graph;
    if (graph->layer_count > EFIL_MOST_CONE_LAYERS || trace->start_count < LEAST_STARTS_FOR_CONES)
        return EFIL_OK;
    double nodes[EFIL_MOST_CONE_LAYERS], edges[EFIL_MOST_CONE_LAYERS], bits;
    for (size_t i = 0; i < graph->layer_count; i++) {
        nodes[i] = (double)graph->layers[i].size;
        edges[i] = (double)graph->layers[i].edge_count;
    }
    size_t meeting = 0;
    if (efil_cones_forecast(nodes, edges, graph->layer_count, &meeting) >
            (double)graph->edge_count * COUNTING_COST / CONES_MUST_GAIN ||
        meeting + 2 >= graph->layer_count)
        return EFIL_OK;
    EFIL_TRY(bound_bits(graph, job, &bits));
    if (bits > EFIL_MOST_CONE_BITS) return EFIL_OK;
    efil_job attempt;
    efil_error error;
    efil_job_branch(&attempt, job, 0, 0, 0, &error);
    bool better = false;
    efil_status status = efil_cones_init(&trace->cones, graph, meeting, &attempt);
    if (status == EFIL_OK) status = sample_cones(trace, &attempt, &better);
    if (status != EFIL_OK || !better) efil_cones_free(&trace->cones, job);
    return status == EFIL_OUT_OF_MEMORY ? EFIL_OK : efil_job_adopt(&attempt);
}

static efil_status init_passes(efil_trace *trace, efil_job *job) {
    const efil_graph *graph = &trace->graph;
    double bits;
    EFIL_TRY(efil_graph_prune(&trace->graph, job));
    choose_starts(trace);
    EFIL_TRY(bound_bits(graph, job, &bits));
    trace->digits = bits <= 64 ? 1 : (size_t)ceil(bits / trace->digit_bits);
    trace->edges_per_batch = (double)trace->digits * (double)graph->edge_count;
    int workers = efil_workers_within(job, 2 * efil_backpass_bytes(graph, trace->digits));
    trace->passes = efil_alloc(job, (size_t)workers, sizeof *trace->passes);
    if (!trace->passes) return efil_failure(job);
    trace->workers = workers;
    return efil_backpass_init(trace->passes, graph, trace->digits, trace->digit_bits, job);
}

efil_status efil_trace_init(efil_trace *trace, const efil_lattice *lattice, const efil_strips *strips,
                            size_t first_layer, efil_job *job) {
    const efil_graph *graph = &trace->graph;
    *trace = (efil_trace){.digit_bits = 63 - lattice->width};
    EFIL_TRY(efil_graph_link(&trace->graph, lattice, strips, first_layer, job));
    trace->starts = efil_alloc(job, graph->start_count, sizeof *trace->starts);
    trace->copies = efil_alloc(job, graph->start_count, sizeof *trace->copies);
    if (!trace->starts || !trace->copies) return efil_failure(job);
    choose_starts(trace);
    EFIL_TRY(try_cones(trace, job));
    if (!trace->cones.graph) return init_passes(trace, job);
    int workers = efil_workers_within(job, efil_cone_pass_bytes(graph));
    trace->cone_passes = efil_alloc(job, (size_t)workers, sizeof *trace->cone_passes);
    if (!trace->cone_passes) return efil_failure(job);
    trace->workers = workers;
    return EFIL_OK;
}

void efil_trace_free(efil_trace *trace, efil_job *job) {
    for (int i = 0; i < trace->workers && trace->passes; i++) efil_backpass_free(&trace->passes[i], job);
    for (int i = 0; i < trace->workers && trace->cone_passes; i++)
        efil_cone_pass_free(&trace->cone_passes[i], job);
    efil_cones_free(&trace->cones, job);
    efil_release(job, trace->cone_passes);
    efil_release(job, trace->passes);
    efil_release(job, trace->starts);
    efil_release(job, trace->copies);
    efil_graph_free(&trace->graph, job);
    *trace = (efil_trace){0};
}

static efil_status add_batch(efil_backpass *pass, const efil_start *starts, const uint32_t *copies,
                             size_t size, efil_job *job, efil_natural *total) {
    EFIL_TRY(efil_backpass_run(pass, starts, size, job));
    for (size_t lane = 0; lane < size; lane++)
        for (size_t digit = 0; digit < pass->step.digits; digit++) {
            __uint128_t ways = efil_backpass_ways(pass, starts[lane])[digit * EFIL_LANES + lane];
            EFIL_TRY(efil_natural_add_shifted(total, ways * copies[lane],
                                              digit * (size_t)pass->step.digit_bits, job));
        }
    return EFIL_OK;
}

static size_t starts_below(const efil_trace *trace, uint64_t state) {
    size_t below = 0;
    for (size_t left = trace->start_count; left; left /= 2)
        below += efil_trace_state(trace, below + left / 2) < state ? left - left / 2 : 0;
    return below;
}

efil_status efil_trace_add(const efil_trace *trace, const efil_cursor *cursor, uint64_t high, int worker,
                           efil_job *job, efil_natural *total) {
    size_t next = starts_below(trace, cursor->first),
           end = high == UINT64_MAX ? trace->start_count : starts_below(trace, high + 1);
    efil_backpass *pass = trace->cones.graph ? NULL : &trace->passes[worker];
    if (pass && !pass->graph)
        EFIL_TRY(efil_backpass_init(pass, &trace->graph, trace->digits, trace->digit_bits, job));
    for (size_t size; next < end; next += size) {
        const efil_start *starts = trace->starts + next;
        const uint32_t *copies = trace->copies + next;
        size = efil_min(end - next, (size_t)(pass ? EFIL_LANES : EFIL_CONE_WINDOW));
        EFIL_TRY(efil_cursor_reach(cursor, efil_trace_state(trace, next), total, job));
        EFIL_TRY(pass ? add_batch(pass, starts, copies, size, job, total)
                      : efil_cones_add(&trace->cones, &trace->cone_passes[worker], starts, copies, size, job,
                                       total));
    }
    return EFIL_OK;
}
