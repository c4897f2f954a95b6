/* Counting the closed paths of a graph: the trace of the product of its layers. */
#ifndef EFIL_BACKWARD_COUNT_TRACE_H
#define EFIL_BACKWARD_COUNT_TRACE_H

#include "backward/count/natural.h"
#include "backward/count/pull.h"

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

#endif
