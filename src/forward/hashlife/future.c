/* The recursion. Nine overlapping parts of a node are advanced by half of its time; their futures make four
 * more parts, which are advanced by the other half. Each function returns false when the job has failed.
 *
 * A node is passed as its place in a frame, since any call may collect garbage and renumber it. */
#include "forward/hashlife/hashlife.h"

#include "core/integer.h"
#include "core/tree_layer.h"

enum { FUTURES_PER_CHECK = 1024 };

static inline efil_quad quad_of(efil_node nw, efil_node ne, efil_node sw, efil_node se) {
    return (efil_quad){{nw, ne, sw, se}};
}

/* The hashes come first so that the cache misses of the lookups overlap. */
static inline __attribute__((always_inline)) void intern_all(efil_layer *layer, const efil_quad *quads,
                                                             int count, efil_node *nodes) {
    uint64_t hashes[5];
    for (int i = 0; i < count; i++) {
        hashes[i] = efil_quad_hash(quads[i]);
        __builtin_prefetch(&layer->slots[efil_layer_home(layer, hashes[i])]);
    }
    for (int i = 0; i < count; i++) nodes[i] = efil_layer_intern(layer, quads[i], hashes[i]);
}

/* A frame's parts, and their futures, are in this order. */
enum { NW, NE, SW, SE, NORTH, WEST, MIDDLE, EAST, SOUTH };

static inline void find_nine_parts(efil_layer *below, efil_quad quad, efil_node parts[9]) {
    const efil_node *nw = below->branches[quad.child[NW]].quad.child,
                    *ne = below->branches[quad.child[NE]].quad.child;
    const efil_node *sw = below->branches[quad.child[SW]].quad.child,
                    *se = below->branches[quad.child[SE]].quad.child;
    const efil_quad between[5] = {
        quad_of(nw[NE], ne[NW], nw[SE], ne[SW]), quad_of(nw[SW], nw[SE], sw[NW], sw[NE]),
        quad_of(nw[SE], ne[SW], sw[NE], se[NW]), quad_of(ne[SW], ne[SE], se[NW], se[NE]),
        quad_of(sw[NE], se[NW], sw[SE], se[SW])};
    memcpy(parts, quad.child, sizeof quad);
    intern_all(below, between, 5, parts + NORTH);
}

static inline void group_in_fours(const efil_node nine[9], efil_quad fours[4]) {
    fours[NW] = quad_of(nine[NW], nine[NORTH], nine[WEST], nine[MIDDLE]);
    fours[NE] = quad_of(nine[NORTH], nine[NE], nine[MIDDLE], nine[EAST]);
    fours[SW] = quad_of(nine[WEST], nine[MIDDLE], nine[SW], nine[SOUTH]);
    fours[SE] = quad_of(nine[MIDDLE], nine[EAST], nine[SOUTH], nine[SE]);
}

static efil_node middle_of_leaves(efil_hashlife *life, efil_quad block, int generations) {
    efil_layer *layer = &life->tree->layers[EFIL_LEAF_LEVEL];
    efil_leaf middle;
    if (!life->leaf_middle(&life->window, &life->circuit, layer->leaves, block, generations, &middle))
        return 0;
    return efil_layer_intern_leaf(layer, &middle);
}

/* The middle of four nodes of `level`, as they are. */
static efil_node middle_of(efil_hashlife *life, int level, efil_quad four) {
    if (!(four.child[NW] | four.child[NE] | four.child[SW] | four.child[SE])) return 0;
    if (level == EFIL_LEAF_LEVEL) return middle_of_leaves(life, four, 0);
    efil_quad middle;
    for (int corner = 0; corner < 4; corner++)
        middle.child[corner] = efil_tree_children(life->tree, level, four.child[corner])[SE - corner];
    return efil_layer_intern(&life->tree->layers[level], middle, efil_quad_hash(middle));
}

static bool begin_future(efil_hashlife *life, int level) {
    return (++life->found % FUTURES_PER_CHECK || efil_check(life->job) == EFIL_OK) &&
           efil_hashlife_make_room(life, level - 1) == EFIL_OK;
}

/* Joins the four futures that the frame has found. */
static inline efil_node finish_future(efil_layer *below, const efil_frame *frame) {
    efil_quad quad = quad_of(frame->futures[NW], frame->futures[NE], frame->futures[SW], frame->futures[SE]);
    return efil_layer_intern(below, quad, efil_quad_hash(quad));
}

static bool find_future(efil_hashlife *life, int level, const efil_node *node);

static inline __attribute__((always_inline)) bool advance_parts(efil_hashlife *life, int level,
                                                                efil_frame *frame, int count) {
    const efil_layer *below = &life->tree->layers[level - 1];
    for (int i = 0; i < count; i++) {
        if (below->branches[frame->parts[i]].future == EFIL_UNKNOWN_FUTURE &&
            !find_future(life, level - 1, &frame->parts[i]))
            return false;
        frame->futures[i] = below->branches[frame->parts[i]].future;
    }
    return true;
}

static inline __attribute__((always_inline)) void find_four_parts(efil_layer *below, efil_frame *frame) {
    efil_quad fours[4];
    group_in_fours(frame->futures, fours);
    intern_all(below, fours, 4, frame->parts);
}

static bool find_future(efil_hashlife *life, int level, const efil_node *node) {
    if (!begin_future(life, level)) return false;
    efil_layer *layer = &life->tree->layers[level], *below = layer - 1;
    if (level == EFIL_BLOCK_LEVEL) {
        layer->branches[*node].future =
            middle_of_leaves(life, layer->branches[*node].quad, EFIL_LEAF_SIDE / 2);
        return true;
    }
    efil_frame *frame = &life->frames[level];
    find_nine_parts(below, layer->branches[*node].quad, frame->parts);
    if (!advance_parts(life, level, frame, 9)) return false;
    find_four_parts(below, frame);
    if (!advance_parts(life, level, frame, 4)) return false;
    layer->branches[*node].future = finish_future(below, frame);
    return true;
}

/* In place of a second half, when no time is left for one. */
static bool take_middles(efil_hashlife *life, int level, efil_frame *frame) {
    if (efil_hashlife_make_room(life, level - 2) != EFIL_OK) return false;
    efil_quad fours[4];
    group_in_fours(frame->futures, fours);
    for (int corner = 0; corner < 4; corner++)
        frame->futures[corner] = middle_of(life, level - 2, fours[corner]);
    return true;
}

static bool brief_future(efil_hashlife *life, int level, const efil_node *node, efil_node *future);

static bool advance_parts_briefly(efil_hashlife *life, int level, efil_frame *frame, int count) {
    for (int i = 0; i < count; i++)
        if (!brief_future(life, level - 1, &frame->parts[i], &frame->futures[i])) return false;
    return true;
}

/* A whole half comes before the step's lower bits, so that whole futures start at round times and recur. */
static bool find_brief_future(efil_hashlife *life, int level, const efil_node *node, efil_node *future) {
    if (!begin_future(life, level)) return false;
    efil_layer *layer = &life->tree->layers[level], *below = layer - 1;
    if (level == EFIL_BLOCK_LEVEL) {
        int generations = (int)(life->step.words[0] % (EFIL_LEAF_SIDE / 2));
        *future = middle_of_leaves(life, layer->branches[*node].quad, generations);
        return true;
    }
    efil_frame *frame = &life->frames[level];
    find_nine_parts(below, layer->branches[*node].quad, frame->parts);
    bool has_whole = efil_int_bit(&life->step, (unsigned)level - 3),
         has_lower_bits = life->lowest_bit < level - 3;
    if (!(has_whole ? advance_parts(life, level, frame, 9) : advance_parts_briefly(life, level, frame, 9)))
        return false;
    if (has_whole && has_lower_bits) {
        find_four_parts(below, frame);
        if (!advance_parts_briefly(life, level, frame, 4)) return false;
    } else if (!take_middles(life, level, frame)) {
        return false;
    }
    *future = finish_future(below, frame);
    return true;
}

/* `future` is a place in a frame too. */
static bool brief_future(efil_hashlife *life, int level, const efil_node *node, efil_node *future) {
    efil_frame *frame = &life->frames[level];
    if (!*node || (*node < frame->brief_count && frame->briefs[*node])) {
        *future = *node ? frame->briefs[*node] - 1 : 0;
        return true;
    }
    if (!find_brief_future(life, level, node, future)) return false;
    if (*node >= frame->brief_count && efil_hashlife_grow_briefs(life, level) != EFIL_OK) return false;
    frame->briefs[*node] = *future + 1;
    return true;
}

efil_status efil_hashlife_step_root(efil_hashlife *life) {
    efil_tree *tree = life->tree;
    efil_node *future = &life->frames[tree->level + 1].futures[0];
    if (!brief_future(life, tree->level, &tree->root, future)) return efil_failure(life->job);
    tree->root = *future;
    tree->level--;
    return EFIL_OK;
}
