/* Keeping HashLife within the job's memory. A full level grows while there is room; then garbage is
 * collected: marks spread down the levels, and going back up each level slides its marked nodes together. A
 * level's hash table, which has to be rebuilt anyway, holds its marks and then its new numbers, so collecting
 * takes no memory. */
#include "forward/hashlife/hashlife.h"

#include "core/memory.h"
#include "core/tree_layer.h"

/* An array below this size may be copied when it grows, so that for a moment it is there twice. */
enum { COPIED_BYTES = 1 << 18, BLOCK_HEADERS = 256 };

/* Whether growing takes no more than one `share` of the memory that is left. */
static bool affordable(efil_job *job, size_t old_bytes, size_t new_bytes, size_t share) {
    size_t extra = new_bytes - old_bytes + (old_bytes < COPIED_BYTES ? old_bytes : COPIED_BYTES);
    return extra + BLOCK_HEADERS <= efil_memory_left(job) / share;
}

/* Calls `visit` on every place outside the nodes that holds a node of `level`. Frames that the recursion has
 * left count too: they keep the latest work. */
static void visit_held(efil_hashlife *life, int level, void (*visit)(const efil_layer *, efil_node *)) {
    efil_layer *layer = &life->tree->layers[level];
    if (level == life->tree->level) visit(layer, &life->tree->root);
    for (int i = 0; i < 9; i++) {
        if (level + 1 < life->frame_count) visit(layer, &life->frames[level + 1].parts[i]);
        if (level + 2 < life->frame_count) visit(layer, &life->frames[level + 2].futures[i]);
    }
}

static void mark(const efil_layer *layer, efil_node *node) { layer->slots[*node] = 1; }
static void renumber(const efil_layer *layer, efil_node *node) { *node = layer->slots[*node]; }

/* Returns the memory that the marked nodes need. */
static size_t mark_all(efil_hashlife *life, bool keep_futures) {
    efil_tree *tree = life->tree;
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        memset(tree->layers[level].slots, 0, tree->layers[level].count * sizeof(uint32_t));
        tree->layers[level].slots[0] = 1;
        visit_held(life, level, mark);
    }
    size_t bytes = 0;
    for (int level = tree->top_level; level >= EFIL_LEAF_LEVEL; level--) {
        efil_layer *layer = &tree->layers[level];
        size_t marked = 0;
        for (efil_node node = 0; node < layer->count; node++) {
            marked += layer->slots[node];
            if (!layer->slots[node] || level == EFIL_LEAF_LEVEL) continue;
            efil_branch *branch = &layer->branches[node];
            for (int corner = 0; corner < 4; corner++) mark(layer - 1, &branch->quad.child[corner]);
            if (keep_futures && branch->future != EFIL_UNKNOWN_FUTURE) mark(layer - 1, &branch->future);
        }
        bytes += efil_layer_bytes(level, marked);
    }
    return bytes;
}

/* A node that is not marked gets EFIL_UNKNOWN_FUTURE for its number, so whatever had it for a future forgets.
 */
static void compact(efil_layer *layer, int level) {
    efil_node kept = 0;
    for (efil_node node = 0; node < layer->count; node++) {
        if (!layer->slots[node]) {
            layer->slots[node] = EFIL_UNKNOWN_FUTURE;
            continue;
        }
        if (level == EFIL_LEAF_LEVEL) {
            layer->leaves[kept] = layer->leaves[node];
        } else {
            efil_branch branch = layer->branches[node];
            for (int corner = 0; corner < 4; corner++) renumber(layer - 1, &branch.quad.child[corner]);
            if (branch.future != EFIL_UNKNOWN_FUTURE) renumber(layer - 1, &branch.future);
            layer->branches[kept] = branch;
        }
        layer->slots[node] = kept++;
    }
    layer->count = kept;
}

static efil_status collect(efil_hashlife *life) {
    efil_tree *tree = life->tree;
    efil_hashlife_forget_briefs(life, 0);
    size_t budget = efil_memory_left(life->job);
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++)
        budget += efil_layer_bytes(level, tree->layers[level].capacity);
    if (mark_all(life, true) > budget / 3 && mark_all(life, false) > budget / 3 * 2)
        return efil_fail(life->job, EFIL_OUT_OF_MEMORY,
                         "the memory limit came first: the pattern itself fills it");
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        compact(&tree->layers[level], level);
        visit_held(life, level, renumber);
    }
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        efil_release(life->job, tree->layers[level].slots);
        tree->layers[level].slots = NULL;
    }
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        efil_layer *layer = &tree->layers[level];
        size_t roomy = layer->count + layer->count / 8 + EFIL_HASHLIFE_ROOM;
        size_t trimmed = roomy > layer->capacity && layer->capacity >= layer->count + EFIL_HASHLIFE_ROOM
                             ? layer->capacity
                             : roomy;
        EFIL_TRY(efil_layer_resize(layer, level, trimmed, life->job));
    }
    return efil_check(life->job);
}

efil_status efil_hashlife_grow_layer(efil_hashlife *life, int level) {
    efil_layer *layer = &life->tree->layers[level];
    size_t now = layer->capacity, bytes = efil_layer_bytes(level, now);
    size_t ample = now < 1 << 12 ? 4 * now : 2 * now, modest = now + now / 4 + EFIL_HASHLIFE_ROOM;
    if (ample <= EFIL_LAYER_MAX_CAPACITY && affordable(life->job, bytes, efil_layer_bytes(level, ample), 2))
        return efil_layer_resize(layer, level, ample, life->job);
    if (modest <= EFIL_LAYER_MAX_CAPACITY && affordable(life->job, bytes, efil_layer_bytes(level, modest), 1))
        return efil_layer_resize(layer, level, modest, life->job);
    return collect(life);
}

efil_status efil_hashlife_grow_briefs(efil_hashlife *life, int level) {
    efil_frame *frame = &life->frames[level];
    const efil_layer *layer = &life->tree->layers[level];
    if (!affordable(life->job, frame->brief_count * sizeof(efil_node), layer->capacity * sizeof(efil_node),
                    1))
        EFIL_TRY(collect(life));
    efil_node *briefs = efil_resize(life->job, frame->briefs, layer->capacity, sizeof *briefs);
    if (!briefs) return efil_failure(life->job);
    frame->briefs = briefs;
    frame->brief_count = layer->capacity;
    return EFIL_OK;
}

void efil_hashlife_forget_briefs(efil_hashlife *life, int from_level) {
    for (int level = from_level; level < life->frame_count; level++) {
        efil_release(life->job, life->frames[level].briefs);
        life->frames[level].briefs = NULL;
        life->frames[level].brief_count = 0;
    }
}
