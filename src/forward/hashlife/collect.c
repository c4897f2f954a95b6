/* Keeping HashLife within the job's memory. A full level grows while there is room; then garbage is
 * collected: marks spread down the levels, and going back up each level slides its marked nodes together. A
 * level's hash table, which has to be rebuilt anyway, holds its marks and then its new numbers, so collecting
 * takes no memory. */
#include "forward/hashlife/hashlife.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "forward/hashlife/streams/streams.h"

/* A small array is copied when it grows, so that for a moment it is there twice. */
enum { COPIED_BYTES = EFIL_COPIED_BELOW, BLOCK_HEADERS = 256 };

/* Below this capacity a level grows fourfold, to save rebuilding its table. */
enum { SMALL_CAPACITY = 1 << 15 };

/* Tidying sooner would hold less memory, and forget more that is still of use. */
enum { CALLS_PER_TIDY = 1 << 12, NODES_WORTH_TIDYING = 1 << 16 };

/* Whether growing takes no more than one `share` of the memory that is left. */
static bool affordable(efil_hashlife *life, size_t old_bytes, size_t new_bytes, size_t share) {
    size_t extra = new_bytes - old_bytes + (old_bytes < COPIED_BYTES ? old_bytes : COPIED_BYTES);
    return extra + BLOCK_HEADERS + life->streams.reserve / share <= efil_memory_left(life->job) / share;
}

/* Calls `visit` on every place outside the nodes that holds a node of `level`. */
static void visit_held(efil_hashlife *life, int level, void (*visit)(const efil_layer *, efil_node *)) {
    efil_layer *layer = &life->tree->layers[level];
    if (level == life->tree->level) visit(layer, &life->tree->root);
    if (level + 1 >= life->main.frame_count) return;
    efil_frame *frame = life->main.frames[level + 1];
    for (uint32_t i = 0; i < frame->unknown_count; i++) visit(layer, &frame->unknown[i]);
    if (level + 2 >= life->main.frame_count) return;
    frame = life->main.frames[level + 2];
    for (uint32_t i = 0; i < frame->unknown_count; i++) visit(layer, &frame->found[i]);
    for (uint32_t i = 0; i < frame->future_count; i++) visit(layer, &frame->futures[i]);
}

static bool knows_future(const efil_branch *branch) {
    return branch->memo && branch->memo < EFIL_MEMO_LISTED;
}

static void mark(const efil_layer *layer, efil_node *node) { layer->slots[*node] = 1; }
static void renumber(const efil_layer *layer, efil_node *node) { *node = layer->slots[*node]; }

/* An overlay's nodes are of its own level and older, so marks spread from the newest node and numbers from
 * the oldest. */
static inline void visit_children(const efil_layer *layer, efil_quad *quad,
                                  void (*visit)(const efil_layer *, efil_node *)) {
    if (efil_is_overlay(quad->child))
        for (int i = 0; i < 2; i++) visit(layer, &quad->child[i]);
    else
        for (int corner = 0; corner < 4; corner++) visit(layer - 1, &quad->child[corner]);
}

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
        for (efil_node node = layer->count; node--;) {
            marked += layer->slots[node];
            if (!layer->slots[node] || level == EFIL_LEAF_LEVEL) continue;
            efil_branch *branch = &layer->branches[node];
            visit_children(layer, &branch->quad, mark);
            if (keep_futures && knows_future(branch)) mark(layer - 1, &(efil_node){branch->memo - 1});
        }
        bytes += efil_layer_bytes(level, marked);
    }
    return bytes;
}

/* A node that is not marked gets UINT32_MAX for its number, so whatever had it for a future forgets.
 */
static void compact(efil_layer *layer, int level) {
    efil_node kept = 0;
    for (efil_node node = 0; node < layer->count; node++) {
        if (!layer->slots[node]) {
            layer->slots[node] = UINT32_MAX;
            continue;
        }
        if (level == EFIL_LEAF_LEVEL) {
            layer->leaves[kept] = layer->leaves[node];
        } else {
            efil_branch branch = layer->branches[node];
            visit_children(layer, &branch.quad, renumber);
            branch.memo = knows_future(&branch) ? layer[-1].slots[branch.memo - 1] + 1 : 0;
            layer->branches[kept] = branch;
        }
        layer->slots[node] = kept++;
    }
    layer->count = kept;
}

efil_status efil_hashlife_collect(efil_hashlife *life) {
    efil_tree *tree = life->tree;
    efil_hashlife_forget_partials(life, EFIL_BLOCK_LEVEL);
    efil_streams_forget(life);
    life->sharing.from = life->main.found + life->sharing.pause;
    size_t budget = efil_memory_left(life->job);
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++)
        budget += efil_layer_bytes(level, tree->layers[level].capacity);
    budget -= efil_min(life->streams.reserve, budget / 4);
    if (mark_all(life, true) > budget / 3 && mark_all(life, false) > budget / 3 * 2)
        return efil_fail(life->job, EFIL_OUT_OF_MEMORY,
                         "the memory limit came first: the pattern itself fills it");
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        compact(&tree->layers[level], level);
        visit_held(life, level, renumber);
    }
    /* The tables go first, to leave room for copying small arrays as they shrink. */
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        efil_release(life->job, tree->layers[level].slots);
        tree->layers[level].slots = NULL;
    }
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        efil_layer *layer = &tree->layers[level];
        size_t trimmed = layer->count + layer->count / 8 + 5 * life->batch;
        EFIL_TRY(efil_layer_resize(layer, level, trimmed < layer->capacity ? trimmed : layer->capacity,
                                   life->job));
    }
    return efil_check(life->job);
}

/* A run of many cheap calls, such as a glider's, leaves a trail of nodes that would fill the memory. Finding
 * them again costs less than the calls themselves, so they go as soon as they are a good part of the store.
 */
bool efil_hashlife_tidy(efil_hashlife *life) {
    uint64_t calls = life->steps - life->steps_at_tidy, found = life->main.found - life->found_at_tidy,
             nodes = 0;
    if (calls < CALLS_PER_TIDY) return true;
    for (int level = EFIL_LEAF_LEVEL; level <= life->tree->top_level; level++)
        nodes += efil_tree_count(life->tree, level);
    if (nodes < NODES_WORTH_TIDYING || found < nodes / 2) return true;
    life->steps_at_tidy = life->steps;
    life->found_at_tidy = life->main.found;
    return found * EFIL_FUTURE_COST > calls * EFIL_HASHLIFE_CALL_COST ||
           efil_hashlife_collect(life) == EFIL_OK;
}

size_t efil_hashlife_next_capacity(efil_hashlife *life, int level, size_t room) {
    size_t now = life->tree->layers[level].capacity, bytes = efil_layer_bytes(level, now);
    size_t capacity = (now < SMALL_CAPACITY ? 4 * now : 2 * now) + room;
    if (!affordable(life, bytes, efil_layer_bytes(level, capacity), 2)) capacity = now + now / 4 + room;
    return capacity <= EFIL_LAYER_MAX_CAPACITY &&
                   affordable(life, bytes, efil_layer_bytes(level, capacity), 1)
               ? capacity
               : 0;
}

bool efil_hashlife_grow_layer(efil_hashlife *life, int level, size_t room) {
    efil_layer *layer = &life->tree->layers[level];
    size_t capacity = efil_hashlife_next_capacity(life, level, room);
    if (!capacity) {
        if (efil_hashlife_collect(life) != EFIL_OK) return false;
        if (layer->capacity - layer->count >= room) return true;
        capacity = layer->count + layer->count / 8 + room;
    }
    return efil_layer_resize(layer, level, capacity, life->job) == EFIL_OK;
}

bool efil_hashlife_affords_words(efil_hashlife *life, int level, const efil_node_words *words) {
    const size_t size = sizeof *words->words;
    return affordable(life, words->count * size, life->tree->layers[level].capacity * size, 1);
}

bool efil_hashlife_grow_words(efil_hashlife *life, int level, efil_node_words *words) {
    size_t count = life->tree->layers[level].capacity;
    uint32_t *grown = efil_resize(life->job, words->words, count, sizeof *grown);
    if (grown) *words = (efil_node_words){grown, count};
    return grown;
}

bool efil_hashlife_grow_partials(efil_hashlife *life, int level) {
    efil_node_words *partials = &life->partials[level];
    return (efil_hashlife_affords_words(life, level, partials) || efil_hashlife_collect(life) == EFIL_OK) &&
           efil_hashlife_grow_words(life, level, partials);
}

void efil_hashlife_forget_partials(efil_hashlife *life, int from_level) {
    for (int level = from_level; level < life->main.frame_count; level++) {
        efil_release(life->job, life->partials[level].words);
        life->partials[level] = (efil_node_words){0};
    }
}
