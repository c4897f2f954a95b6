/* Counting the closed paths of a graph: the trace of the product of its layers.
 *
 * The ways from each node to one start's end are carried up from the last layer to the first, for eight
 * starts at a time in the lanes of a vector. A number too long for a lane is split into digits, with enough
 * spare bits in each that carries can wait until a node's sum is complete. */
#ifndef EFIL_BACKWARD_COUNT_TRACE_H
#define EFIL_BACKWARD_COUNT_TRACE_H

#include "backward/count/graph.h"
#include "backward/count/natural.h"

enum { EFIL_TRACE_LANES = 8 };

/* A start, and how many it stands for by symmetry. */
typedef struct efil_orbit {
    efil_start start;
    uint32_t size;
} efil_orbit;

typedef struct efil_trace {
    const efil_graph *graph;
    size_t orbit_count;
    efil_orbit *orbits;
    size_t digits;
    int digit_bits;
} efil_trace;

/* Free the trace even if this fails. */
efil_status efil_trace_init(efil_trace *trace, const efil_graph *graph, efil_job *job);
void efil_trace_free(efil_trace *trace, efil_job *job);
/* What efil_trace_add allocates. */
size_t efil_trace_bytes(const efil_trace *trace);

/* Adds the paths of the starts that fall to one of `parts` parts. A start's part depends on its state alone.
 */
efil_status efil_trace_add(const efil_trace *trace, uint64_t part, uint64_t parts, efil_job *job,
                           efil_natural *total);
uint64_t efil_trace_part_of(uint64_t state, uint64_t parts);

/* Sets the ways of some nodes from those of the next layer, and lists the groups before that they make busy.
 */
typedef struct efil_pull {
    const efil_layer *layer;
    const uint64_t *from;
    uint64_t *to;
    size_t digits;
    int digit_bits;
    bool *is_busy;
    uint32_t *busy;
    size_t busy_count;
} efil_pull;

typedef void efil_pull_kernel(efil_pull *pull, const uint32_t *nodes, size_t count);
EFIL_SIMD_DECLARE(efil_pull_kernel, efil_pull_ways);

static inline void efil_pull_mark_busy(efil_pull *pull, uint32_t node) {
    int32_t group = pull->layer->group_before[node];
    if (group == EFIL_NO_GROUP || pull->is_busy[group]) return;
    pull->is_busy[group] = true;
    pull->busy[pull->busy_count++] = (uint32_t)group;
}

#endif
