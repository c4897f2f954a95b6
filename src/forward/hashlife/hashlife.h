/* HashLife. The future of a node of level L is its middle square, of level L - 1, after 2^(L-2) generations;
 * it is kept in the node. A step of any length is one recursion: at each level it needs, besides whole
 * futures, only the brief future after the step's length modulo 2^(L-2), which is kept beside the nodes. */
#ifndef EFIL_FORWARD_HASHLIFE_H
#define EFIL_FORWARD_HASHLIFE_H

#include "core/tree.h"
#include "forward/window.h"

/* The most nodes that finding one future adds to the level below. */
enum { EFIL_HASHLIFE_ROOM = 10 };

/* The recursion is inside at most one node of each level. What it holds there is kept here, where the
 * collector can find and renumber it. */
typedef struct efil_frame {
    efil_node parts[9];   /* of the level below */
    efil_node futures[9]; /* theirs */
    efil_node *briefs;    /* by node of this level: its brief future plus 1, or 0 */
    size_t brief_count;
} efil_frame;

/* The middle of four leaves, 0 to 16 generations on. Returns whether it has live cells. */
typedef bool efil_middle_function(efil_window *window, const efil_circuit *circuit, const efil_leaf *leaves,
                                  efil_quad block, int generations, efil_leaf *middle);
EFIL_SIMD_DECLARE(efil_middle_function, efil_leaf_middle);

typedef struct efil_hashlife {
    efil_window window;
    efil_circuit circuit;
    efil_middle_function *leaf_middle;
    efil_job *job;
    efil_tree *tree;
    efil_frame *frames; /* by level, below `frame_count` */
    int frame_count;
    efil_int step;  /* the length of step that the brief futures are for */
    int lowest_bit; /* of `step` */
    uint64_t found; /* how many futures have been computed */
} efil_hashlife;

/* What the run has cost so far, in about nanoseconds. */
static inline double efil_hashlife_work(const efil_hashlife *life) {
    return (double)life->window.work + 170 * (double)life->found;
}

/* Replaces the root by its brief future. */
efil_status efil_hashlife_step_root(efil_hashlife *life);

/* These may collect garbage, which renumbers every node. */
efil_status efil_hashlife_grow_layer(efil_hashlife *life, int level);
efil_status efil_hashlife_grow_briefs(efil_hashlife *life, int level);

static inline efil_status efil_hashlife_make_room(efil_hashlife *life, int level) {
    const efil_layer *layer = &life->tree->layers[level];
    return layer->capacity - layer->count >= EFIL_HASHLIFE_ROOM ? EFIL_OK
                                                                : efil_hashlife_grow_layer(life, level);
}

void efil_hashlife_forget_briefs(efil_hashlife *life, int from_level);

#endif
