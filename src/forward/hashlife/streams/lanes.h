/* Which lanes of a square are in use, and which way they run.
 *
 * An axis is a line along which ships move in four generations: (1, 1), (1, -1), (2, 0) or (0, 2). A cell's
 * lane is x - y, x + y, y or x. A mask has a bit for every four lanes, and wraps round after 256.
 *
 * Take the cells that a square decides: after t generations, those at least t from its edge. If after four
 * generations they are the first generation's, moved along an axis, then they go on so for as long as the
 * square decides any, and never leave the lanes of the first four generations. Two such patterns with a clear
 * bit between their lanes have no dead or live neighbour in common, so each goes on as if it were alone. */
#ifndef EFIL_FORWARD_HASHLIFE_LANES_H
#define EFIL_FORWARD_HASHLIFE_LANES_H

#include "forward/hashlife/streams/streams.h"

enum { EFIL_AXES = 4, EFIL_LANES_PER_BIT = 4 };

typedef struct efil_axis_lanes {
    uint64_t used;
    uint64_t not_forward,
        not_backward; /* where a cell does not move that way. All ones if one does neither. */
} efil_axis_lanes;

/* If there are overlays, or two directions on every axis, it is only a hint: it then leaves out the seams
 * between the children. It is as large as a leaf, so that a layer of leaves can store it. */
typedef struct efil_lanes {
    efil_axis_lanes axes[EFIL_AXES];
    uint64_t has_overlays, unused[3];
} efil_lanes;

typedef struct efil_stream_split {
    uint64_t backward_lanes;
    efil_node whole, forward, backward;
    uint16_t level, axis;
} efil_stream_split;

/* Recent splits. They matter for periodic streams, whose squares recur. */
enum { EFIL_KEPT_SPLITS = 1 << 12 };

/* What is known by the nodes' numbers. */
typedef struct efil_stream_memos {
    efil_layer distinct_lanes;
    efil_node_words lanes[EFIL_TREE_MAX_LEVEL + 1];  /* by node, a number in that layer plus 1 */
    efil_node_words merged[EFIL_TREE_MAX_LEVEL + 1]; /* by node, an equal one without overlays plus 1 */
    efil_stream_split splits[EFIL_KEPT_SPLITS];
} efil_stream_memos;

static inline unsigned efil_lane_of(int axis, unsigned x, unsigned y) {
    return axis == 0 ? x - y : axis == 1 ? x + y : axis == 2 ? y : x;
}

/* The bit of a lane in a mask. */
static inline unsigned efil_lane_bit(unsigned lane) { return lane / EFIL_LANES_PER_BIT % 64; }

static inline uint64_t efil_rotate_lanes(uint64_t mask, unsigned bits) {
    return mask << bits % 64 | mask >> (64 - bits % 64) % 64;
}

/* How far the masks of a square's part turn, if that lies `x` and `y` quarters of the side from its corner.
 */
static inline unsigned efil_part_turn(int axis, int level, unsigned x, unsigned y) {
    return efil_lane_bit(efil_lane_of(axis, x, y) << (level < 10 ? level - 2 : 8));
}

/* NULL if the square holds more than streams, if the job fails, or if `streams.allowance` runs out. The next
 * call may move it. */
const efil_lanes *efil_lanes_of(efil_hashlife *life, int level, efil_node node);

/* ---- Nodes, added without collecting garbage (nodes.c). They are empty once the job has failed. ---- */

bool efil_streams_make_room(efil_hashlife *life, int level, size_t room);
/* A node's word, or NULL if the job fails. It moves when the level grows. */
uint32_t *efil_streams_word(efil_hashlife *life, int level, efil_node_words *words, efil_node node);

efil_node efil_streams_join(efil_hashlife *life, int level, efil_quad quad);
efil_node efil_streams_block(efil_hashlife *life, const uint64_t rows[EFIL_BLOCK_SIDE]);
/* The live cells of both, as an overlay if the level has those. */
efil_node efil_streams_overlay(efil_hashlife *life, int level, efil_node a, efil_node b);
/* A node's children, even if it is an overlay. */
efil_quad efil_streams_children(efil_hashlife *life, int level, efil_node node);
/* An equal node with no overlay in it. */
efil_node efil_streams_merge(efil_hashlife *life, int level, efil_node node);

static inline efil_quad efil_quad_of(const efil_hashlife *life, int level, efil_node node) {
    return life->tree->layers[level].branches[node].quad;
}

#endif
