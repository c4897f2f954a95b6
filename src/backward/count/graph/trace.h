/* Counting the paths of a lattice that closes: the trace of the product of its layers. */
#ifndef EFIL_BACKWARD_COUNT_GRAPH_TRACE_H
#define EFIL_BACKWARD_COUNT_GRAPH_TRACE_H

#include "backward/count/graph/backpass.h"
#include "backward/count/graph/cones.h"
#include "backward/count/saving.h"

/* Zeroed, it has no graph. */
typedef struct efil_trace {
    efil_graph graph;
    /* The starts that stand for others by symmetry, in order, and for how many each does. */
    size_t start_count;
    efil_start *starts;
    uint32_t *copies;
    size_t digits;
    int digit_bits, workers;
    efil_backpass *passes;       /* by worker, all but the first made on first use */
    efil_cones cones;            /* if it has the graph, it takes their place */
    efil_cone_pass *cone_passes; /* by worker */
    double edges_per_batch;      /* about how many a batch of EFIL_LANES starts follows */
} efil_trace;

/* Free the trace even if this fails. */
efil_status efil_trace_init(efil_trace *trace, const efil_lattice *lattice, const efil_strips *strips,
                            size_t first_layer, efil_job *job);
void efil_trace_free(efil_trace *trace, efil_job *job);

/* Adds the paths of the starts whose states are from the cursor's first to `high`, and of those that they
 * stand for. Each of the trace's workers may do so at once. */
efil_status efil_trace_add(const efil_trace *trace, const efil_cursor *cursor, uint64_t high, int worker,
                           efil_job *job, efil_natural *total);

static inline uint64_t efil_trace_state(const efil_trace *trace, size_t start) {
    return trace->graph.layers[0].nodes[trace->starts[start].first].state;
}

#endif
