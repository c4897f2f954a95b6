/* Counting a start's closed paths from both ends at once.
 *
 * Few nodes follow a start at first, and few come just before its end: these are its two *cones*. A pass from
 * one end goes on through the whole graph once its cone has spread, but two that meet in the widest layers
 * have each spread only half as far. Ends with the same predecessors share their cone, and are taken
 * together. */
#ifndef EFIL_BACKWARD_COUNT_GRAPH_CONES_H
#define EFIL_BACKWARD_COUNT_GRAPH_CONES_H

#include "backward/count/graph/graph.h"
#include "backward/count/natural.h"

/* On a longer lattice the cones fill it anyway. Ways must leave room in a word for the starts' copies. */
enum { EFIL_MOST_CONE_LAYERS = 40, EFIL_MOST_CONE_BITS = 52 };

/* Ends that share their predecessors are looked for among so many starts at a time. */
enum { EFIL_CONE_WINDOW = 256 };

/* The edges from one layer to the next, by their target. */
typedef struct efil_reversed_edges {
    uint32_t *starts, *sources;
} efil_reversed_edges;

/* The nodes of one layer that have ways. All other ways are 0. */
typedef struct efil_cone {
    uint64_t *ways;
    uint32_t *nodes;
    size_t count;
} efil_cone;

/* One thread's workspace, which starts zeroed. */
typedef struct efil_cone_pass {
    efil_cone down, up, spare;
    uint64_t edges_followed, closed, tried; /* the last two count sets of starts */
} efil_cone_pass;

/* Zeroed, it has no graph. */
typedef struct efil_cones {
    const efil_graph *graph;
    size_t meeting; /* the layer whose edges join the cones */
    efil_reversed_edges reversed[EFIL_MOST_CONE_LAYERS];
    efil_job *job; /* while they are made */
} efil_cones;

/* About how many edges a start's cones have, given each layer's nodes and edges, and where they best meet. */
double efil_cones_forecast(const double *nodes, const double *edges, size_t layers, size_t *meeting);
/* Free the cones even if this fails. */
efil_status efil_cones_init(efil_cones *cones, const efil_graph *graph, size_t meeting, efil_job *job);
void efil_cones_free(efil_cones *cones, efil_job *job);

static inline size_t efil_cone_pass_bytes(const efil_graph *graph) {
    return 3 * graph->widest * (sizeof(uint64_t) + sizeof(uint32_t));
}
void efil_cone_pass_free(efil_cone_pass *pass, efil_job *job);

/* Adds the closed paths of up to a window of starts, which are in order, each times its copies. */
efil_status efil_cones_add(const efil_cones *cones, efil_cone_pass *pass, const efil_start *starts,
                           const uint32_t *copies, size_t count, efil_job *job, efil_natural *total);

#endif
