/* The hash table of one level of a tree, for the tree itself and for HashLife's inner loop.
 *
 * Nodes lie in the order of their making. The table is probed linearly; a slot is 0, or a node's number under
 * `node_mask` with bits of its hash above, so that a probe seldom looks at a node other than the one sought.
 */
#ifndef EFIL_CORE_TREE_LAYER_H
#define EFIL_CORE_TREE_LAYER_H

#include "core/tree.h"

#include <string.h>

enum { EFIL_LAYER_MAX_CAPACITY = 1 << 30 };

/* Makes every level up to `level` exist. */
efil_status efil_tree_reach_level(efil_tree *tree, int level, efil_job *job);

/* The memory that a layer of that capacity takes. */
size_t efil_layer_bytes(int level, size_t capacity);
/* To no less than its count. After a failure the tree can only be freed. */
efil_status efil_layer_resize(efil_layer *layer, int level, size_t capacity, efil_job *job);

static inline uint64_t efil_fold_product(uint64_t a, uint64_t b) {
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t efil_quad_hash(efil_quad quad) {
    uint64_t north = quad.child[EFIL_NW] | (uint64_t)quad.child[EFIL_NE] << 32;
    uint64_t south = quad.child[EFIL_SW] | (uint64_t)quad.child[EFIL_SE] << 32;
    return efil_fold_product(north ^ 0x9E3779B97F4A7C15, south ^ 0xD6E8FEB86659FD93) * 0xA0761D6478BD642F;
}

static inline uint32_t efil_layer_home(const efil_layer *layer, uint64_t hash) {
    return (uint32_t)((hash >> 32) * layer->slot_count >> 32);
}

static inline uint32_t efil_layer_next_slot(const efil_layer *layer, uint32_t slot) {
    return slot + 1 == layer->slot_count ? 0 : slot + 1;
}

/* Its top bit keeps the slot of node 0 from looking free. */
static inline uint32_t efil_layer_tag(const efil_layer *layer, uint64_t hash) {
    return ((uint32_t)hash | 1U << 31) & ~layer->node_mask;
}

/* These two find a node or add it, so the layer must have room for one more. */
efil_node efil_layer_intern_leaf(efil_layer *layer, const efil_leaf *cells);

static inline efil_node efil_layer_intern(efil_layer *layer, efil_quad quad, uint64_t hash) {
    uint32_t slot = efil_layer_home(layer, hash), tag = efil_layer_tag(layer, hash);
    for (; layer->slots[slot]; slot = efil_layer_next_slot(layer, slot)) {
        efil_node node = layer->slots[slot] ^ tag;
        if (node <= layer->node_mask && !memcmp(&layer->branches[node].quad, &quad, sizeof quad)) return node;
    }
    layer->branches[layer->count] = (efil_branch){quad, 0};
    layer->slots[slot] = tag | layer->count;
    return layer->count++;
}

#endif
