/* HashLife. The future of a node of level L is its middle square, of level L - 1, after 2^(L-2) generations;
 * it is kept in the node. A step of any length is one recursion: at each level it needs, besides whole
 * futures, only the brief future after the step's length modulo 2^(L-2), which is kept beside the nodes. */
#ifndef EFIL_FORWARD_HASHLIFE_H
#define EFIL_FORWARD_HASHLIFE_H

#include "core/tree.h"
#include "forward/window.h"

enum { EFIL_HASHLIFE_BATCH = 32, EFIL_HASHLIFE_PARTS = 9 * EFIL_HASHLIFE_BATCH };

/* A memo is 0 while a future is unknown, and then its number plus 1. In between, it is this bit and a place
 * in a frame's `unknown`. */
#define EFIL_MEMO_LISTED (UINT32_C(1) << 31)

/* The recursion is inside at most one batch of each level. What it holds there is kept here, where the
 * collector can find and renumber it. */
typedef struct efil_frame {
    uint32_t future_count, unknown_count;
    uint32_t *briefs; /* memos, by node of this level */
    size_t brief_count;
    efil_node parts[EFIL_HASHLIFE_PARTS];   /* of the level below; these are not held */
    efil_node futures[EFIL_HASHLIFE_PARTS]; /* theirs */
    efil_node unknown[EFIL_HASHLIFE_PARTS]; /* the distinct parts whose futures have to be found */
    efil_node found[EFIL_HASHLIFE_PARTS];   /* those futures */
    struct {
        uint16_t part, place;
    } waiting[EFIL_HASHLIFE_PARTS];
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
    efil_frame **frames; /* by level, from a block's to below `frame_count` */
    int frame_count;
    efil_int step;         /* the length of step that the brief futures are for */
    int lowest_bit;        /* of `step` */
    uint64_t found, steps; /* how many futures have been computed, and for how many calls */
} efil_hashlife;

/* What the run has cost so far, in about nanoseconds. */
static inline double efil_hashlife_work(const efil_hashlife *life) {
    enum { FUTURE_COST = 170, STEP_COST = 8000 };
    return (double)(life->window.work + FUTURE_COST * life->found + STEP_COST * life->steps);
}

/* Replaces the root by its brief future. */
efil_status efil_hashlife_step_root(efil_hashlife *life);

/* These may collect garbage, which renumbers every node. They return false if the job fails. */
bool efil_hashlife_grow_layer(efil_hashlife *life, int level, size_t room);
bool efil_hashlife_grow_briefs(efil_hashlife *life, int level);

/* Collecting leaves a level at least the room that it had, up to the most that can be asked for. */
static inline bool efil_hashlife_make_room(efil_hashlife *life, int level, size_t room) {
    const efil_layer *layer = &life->tree->layers[level];
    return layer->capacity - layer->count >= room || efil_hashlife_grow_layer(life, level, room);
}

/* Gives a memo to every node that a level has room for. */
static inline bool efil_hashlife_cover_briefs(efil_hashlife *life, int level) {
    return life->frames[level]->brief_count >= life->tree->layers[level].capacity ||
           efil_hashlife_grow_briefs(life, level);
}

void efil_hashlife_forget_briefs(efil_hashlife *life, int from_level);

#endif
