/* The store of nodes. */
#include "board/tree/level.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <assert.h>

enum {
    /* Small, since a deep tree has over a thousand levels with a few nodes each. */
    FIRST_CAPACITY = 16,
    /* Slots are filled so many at a time: enough for their cache misses to overlap. */
    BATCH = 32,
};

static size_t item_size(int level) {
    return level == EFIL_LEAF_LEVEL ? sizeof(efil_leaf) : sizeof(efil_branch);
}

/* At most two thirds full, so that a bucket seldom spills. */
static size_t slots_for(size_t capacity) {
    return (capacity + capacity / 2 + EFIL_BUCKET_SLOTS) / EFIL_BUCKET_SLOTS * EFIL_BUCKET_SLOTS;
}

size_t efil_layer_bytes(int level, size_t capacity) {
    return capacity * item_size(level) + slots_for(capacity) * sizeof(uint32_t);
}

void efil_layer_give_up(efil_layer *layer, int level, efil_numbers *numbers) {
    memset((char *)layer->items + numbers->next * item_size(level), 0,
           (numbers->end - numbers->next) * item_size(level));
    *numbers = (efil_numbers){0};
}

static uint32_t hash_of(const efil_layer *layer, int level, efil_node node) {
    return level == EFIL_LEAF_LEVEL ? efil_leaf_hash(&layer->leaves[node])
                                    : efil_quad_hash(layer->branches[node].quad);
}

static bool was_given_up(const efil_layer *layer, int level, efil_node node) {
    return node && (level == EFIL_LEAF_LEVEL
                        ? efil_same_key(&layer->leaves[node], layer->leaves, sizeof(efil_leaf))
                        : efil_same_key(&layer->branches[node], layer->branches, sizeof(efil_quad)));
}

static inline void fill_slot(const efil_layer *layer, uint32_t hash, efil_node node, bool shared) {
    for (uint32_t *bucket = efil_layer_home(layer, hash), value = EFIL_LAYER_TAG(layer, hash) | node;;) {
        alignas(32) uint32_t copy[EFIL_BUCKET_SLOTS];
        unsigned free = efil_bucket_match(layer, efil_bucket_read(bucket, copy), 0);
        if (!free) {
            bucket = efil_layer_next_bucket(layer, bucket);
        } else if (!shared) {
            bucket[__builtin_ctz(free)] = value;
            return;
        } else if (efil_fill_slot(&bucket[__builtin_ctz(free)], value)) {
            return;
        }
    }
}

static size_t start_of_share(size_t all, int index, const efil_worker *worker) {
    return (size_t)((uint64_t)all * (uint64_t)index / (uint64_t)worker->count);
}

void efil_layer_rebuild(efil_layer *layer, int level, const efil_worker *worker) {
    size_t slots = slots_for(layer->capacity), start = start_of_share(slots, worker->index, worker);
    /* A fresh page that is read before it is written faults twice. */
    memset(layer->slots + start, 0,
           (start_of_share(slots, worker->index + 1, worker) - start) * sizeof(uint32_t));
    efil_barrier(worker, false);
    const uint32_t empty = hash_of(layer, level, 0);
    const efil_node end = (efil_node)start_of_share(layer->count, worker->index + 1, worker);
    for (efil_node first = (efil_node)start_of_share(layer->count, worker->index, worker); first < end;
         first += BATCH) {
        uint32_t count = efil_min(end - first, (uint32_t)BATCH);
        uint32_t hashes[BATCH];
        for (uint32_t i = 0; i < count; i++) {
            hashes[i] = hash_of(layer, level, first + i);
            __builtin_prefetch(efil_layer_home(layer, hashes[i]));
        }
        for (uint32_t i = 0; i < count; i++)
            if (hashes[i] != empty || !was_given_up(layer, level, first + i))
                fill_slot(layer, hashes[i], first + i, worker->count > 1);
    }
}

efil_status efil_layer_reallocate(efil_layer *layer, int level, size_t capacity, efil_job *job) {
    assert(capacity >= layer->count);
    if (capacity > EFIL_LAYER_MAX_CAPACITY)
        return efil_fail(job, EFIL_OUT_OF_MEMORY, "the pattern has over 2^30 distinct squares of one size");
    void *items = efil_resize(job, layer->items, capacity, item_size(level));
    if (!items) return efil_failure(job);
    layer->items = items;

    uint32_t *slots = efil_resize(job, layer->slots, slots_for(capacity), sizeof *slots);
    if (!slots) return efil_failure(job);
    layer->slots = slots;
    layer->capacity = (uint32_t)capacity;
    layer->bucket_count = (uint32_t)(slots_for(capacity) / EFIL_BUCKET_SLOTS);
    layer->node_mask = UINT32_MAX >> __builtin_clz(layer->capacity - 1);
    return EFIL_OK;
}

efil_status efil_layer_resize(efil_layer *layer, int level, size_t capacity, efil_job *job) {
    EFIL_TRY(efil_layer_reallocate(layer, level, capacity, job));
    efil_layer_rebuild(layer, level, &(efil_worker){.count = 1});
    return EFIL_OK;
}

efil_status efil_tree_reach_level(efil_tree *tree, int level, efil_job *job) {
    if (level <= tree->top_level) return EFIL_OK;
    if (level > EFIL_TREE_MAX_LEVEL)
        return efil_fail(job, EFIL_BAD_INPUT, "the pattern is wider than the limit of 2^%d cells",
                         EFIL_TREE_MAX_LEVEL);
    efil_layer *layers = efil_resize(job, tree->layers, (size_t)level + 1, sizeof *layers);
    if (!layers) return efil_failure(job);
    tree->layers = layers;
    while (tree->top_level < level) {
        /* Zeroed memory is the empty node. */
        efil_layer layer = {.count = 1};
        if (efil_layer_resize(&layer, tree->top_level + 1, FIRST_CAPACITY, job) != EFIL_OK) {
            efil_release(job, layer.items);
            return efil_failure(job);
        }
        layers[++tree->top_level] = layer;
    }
    return EFIL_OK;
}

efil_status efil_tree_new(efil_job *job, efil_tree **tree) {
    efil_tree *made = efil_alloc(job, 1, sizeof *made);
    if (!made) return efil_failure(job);
    made->top_level = EFIL_LEAF_LEVEL - 1;
    made->level = EFIL_BLOCK_LEVEL;
    if (efil_tree_reach_level(made, made->level, job) != EFIL_OK) {
        efil_tree_free(made, job);
        return efil_failure(job);
    }
    *tree = made;
    return EFIL_OK;
}

void efil_tree_free(efil_tree *tree, efil_job *job) {
    if (!tree) return;
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++) {
        efil_release(job, tree->layers[level].items);
        efil_release(job, tree->layers[level].slots);
    }
    efil_release(job, tree->layers);
    efil_release(job, tree);
}

size_t efil_tree_stored(const efil_tree *tree) {
    size_t stored = 0;
    for (int level = EFIL_LEAF_LEVEL; level <= tree->top_level; level++)
        stored += efil_tree_count(tree, level);
    return stored;
}

static efil_status make_room(efil_tree *tree, int level, efil_job *job) {
    EFIL_TRY(efil_tree_reach_level(tree, level, job));
    efil_layer *layer = &tree->layers[level];
    return layer->count < layer->capacity ? EFIL_OK
                                          : efil_layer_resize(layer, level, 2 * (size_t)layer->count, job);
}

efil_status efil_tree_add_leaf(efil_tree *tree, const efil_leaf *cells, efil_job *job, efil_node *leaf) {
    EFIL_TRY(make_room(tree, EFIL_LEAF_LEVEL, job));
    *leaf = efil_layer_intern_leaf(&tree->layers[EFIL_LEAF_LEVEL], cells, efil_leaf_hash(cells));
    return EFIL_OK;
}

efil_status efil_tree_join(efil_tree *tree, int level, efil_quad quad, efil_job *job, efil_node *node) {
    assert(level > EFIL_LEAF_LEVEL);
    EFIL_TRY(make_room(tree, level, job));
    *node = efil_layer_intern_quad(&tree->layers[level], &quad, efil_quad_hash(quad));
    return EFIL_OK;
}

efil_status efil_tree_add_block(efil_tree *tree, const uint64_t rows[EFIL_BLOCK_SIDE], efil_job *job,
                                efil_node *block) {
    efil_quad quad = {{0}};
    for (int corner = 0; corner < 4; corner++) {
        const uint64_t *half = corner < EFIL_SW ? rows : rows + EFIL_LEAF_SIDE;
        efil_leaf cells;
        uint32_t any = 0;
        for (int y = 0; y < EFIL_LEAF_SIDE; y++)
            any |= cells.rows[y] = (uint32_t)(half[y] >> corner % 2 * 32);
        if (any) EFIL_TRY(efil_tree_add_leaf(tree, &cells, job, &quad.child[corner]));
    }
    return efil_tree_join(tree, EFIL_BLOCK_LEVEL, quad, job, block);
}

efil_status efil_tree_set_root(efil_tree *tree, int level, efil_node root, const efil_int *left,
                               const efil_int *top, efil_job *job) {
    if (level == EFIL_LEAF_LEVEL) EFIL_TRY(efil_tree_join(tree, ++level, (efil_quad){{root}}, job, &root));
    EFIL_TRY(efil_tree_reach_level(tree, level, job));
    tree->level = level;
    tree->root = root;
    tree->left = *left;
    tree->top = *top;
    return EFIL_OK;
}
