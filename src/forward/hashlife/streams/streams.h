/* Streams of gliders or c/2 ships that pass each other in opposite directions.
 *
 * Side by side, every ship of one stream meets every ship of the other in some square, and HashLife learns
 * nothing from any of those squares. So a square that provably holds only two such streams, on lanes too far
 * apart to touch, is split into one square for each. Their futures are found apart, and each is then as easy
 * as a lone stream's. The idea is that of Adam P. Goucher's StreamLife.
 *
 * Merging the two futures would take time in proportion to their size, so above a merged level they are
 * left as an overlay: a node that names two others of its own level. Overlays are opened a level at a time as
 * the recursion needs their children, and the root has none left in it between steps.
 *
 * All this is off until a sample of a busy level shows many such squares. No team runs it, and it never
 * collects garbage but where it says so. Calls that return a bool return false if the job fails. */
#ifndef EFIL_FORWARD_HASHLIFE_STREAMS_H
#define EFIL_FORWARD_HASHLIFE_STREAMS_H

#include "forward/hashlife/hashlife.h"

/* An overlay's first two children are its two nodes, which are older than it. The other two are this. */
#define EFIL_OVERLAY UINT32_MAX

static inline bool efil_is_overlay(const efil_node children[4]) { return children[3] == EFIL_OVERLAY; }

/* Whether the nodes of a level, and so their parts, need the calls below. */
static inline bool efil_streams_reach(const efil_hashlife *life, int level) {
    return life->streams.on && level > life->streams.merged_level + 1;
}

/* Equal nodes none of whose children is an overlay. It may first collect garbage, and it leaves room for
 * their parts. */
bool efil_streams_open_children(efil_hashlife *life, efil_node_batch batch, efil_node *opened);
/* Makes each of a frame's first `count` futures, which are of `level`, an equal node that is no overlay. */
bool efil_streams_open_futures(efil_hashlife *life, int level, efil_node *futures, size_t count);
/* Splits those of the frame's `count` parts that it can, adding their second streams as further parts. */
bool efil_streams_split_parts(efil_hashlife *life, int level, size_t *count, bool partial);
/* Puts together the futures of parts that were split. There were `count` parts before that. */
bool efil_streams_join_futures(efil_hashlife *life, int level, size_t count, bool partial);
/* Clears the root of overlays, and turns streams off if they have been of little use. */
bool efil_streams_end_step(efil_hashlife *life);

/* The merged level is at least a block's. */
void efil_streams_turn_on(efil_hashlife *life, int merged_level);
/* Now and then, on the main thread: chooses a level to sample, if it is time to. */
void efil_streams_review(efil_hashlife *life);
/* Takes a batch of that level as a sample, which may turn streams on. */
bool efil_streams_sample(efil_hashlife *life, efil_node_batch batch);

/* Drops all that is known by the nodes' numbers. */
void efil_streams_forget(efil_hashlife *life);

#endif
