/* Making nodes one at a time, overlays among them. */
#include "forward/hashlife/streams/lanes.h"

/* When memory is short a level grows by one part in this many, out of the reserve, until garbage can be
 * collected. */
enum { CRAMPED_GROWTH = 16 };

bool efil_streams_make_room(efil_hashlife *life, int level, size_t room) {
    efil_layer *layer = &life->tree->layers[level];
    if (layer->capacity - layer->count >= room) return true;
    if (efil_job_status(life->job) != EFIL_OK) return false;
    size_t capacity = efil_hashlife_next_capacity(life, level, room);
    if (!capacity) {
        life->streams.cramped = true;
        capacity = layer->count + layer->count / CRAMPED_GROWTH + room;
    }
    return efil_layer_resize(layer, level, capacity, life->job) == EFIL_OK;
}

uint32_t *efil_streams_word(efil_hashlife *life, int level, efil_node_words *words, efil_node node) {
    if (node < words->count) return &words->words[node];
    life->streams.cramped |= !efil_hashlife_affords_words(life, level, words);
    return efil_hashlife_grow_words(life, level, words) ? &words->words[node] : NULL;
}

efil_node efil_streams_join(efil_hashlife *life, int level, efil_quad quad) {
    if (!efil_streams_make_room(life, level, 1)) return 0;
    return efil_layer_intern_quad(&life->tree->layers[level], &quad, efil_quad_hash(quad));
}

static efil_node add_leaf(efil_hashlife *life, const efil_leaf *cells) {
    if (!efil_streams_make_room(life, EFIL_LEAF_LEVEL, 1)) return 0;
    return efil_layer_intern_leaf(&life->tree->layers[EFIL_LEAF_LEVEL], cells, efil_leaf_hash(cells));
}

efil_node efil_streams_block(efil_hashlife *life, const uint64_t rows[EFIL_BLOCK_SIDE]) {
    efil_node block = 0;
    if (efil_streams_make_room(life, EFIL_LEAF_LEVEL, 4) && efil_streams_make_room(life, EFIL_BLOCK_LEVEL, 1))
        efil_tree_add_block(life->tree, rows, life->job, &block);
    return block;
}

static efil_quad overlay_children(efil_hashlife *life, int level, efil_node a, efil_node b) {
    efil_quad both = efil_streams_children(life, level, a), other = efil_streams_children(life, level, b);
    for (int corner = 0; corner < 4; corner++)
        both.child[corner] = efil_streams_overlay(life, level - 1, both.child[corner], other.child[corner]);
    return both;
}

efil_node efil_streams_overlay(efil_hashlife *life, int level, efil_node a, efil_node b) {
    if (!a || !b) return a | b;
    if (level > life->streams.merged_level)
        return efil_streams_join(life, level, (efil_quad){{a, b, EFIL_OVERLAY, EFIL_OVERLAY}});
    if (level > EFIL_LEAF_LEVEL) return efil_streams_join(life, level, overlay_children(life, level, a, b));
    efil_leaf both = *efil_tree_leaf(life->tree, a);
    for (int y = 0; y < EFIL_LEAF_SIDE; y++) both.rows[y] |= efil_tree_leaf(life->tree, b)->rows[y];
    return add_leaf(life, &both);
}

efil_quad efil_streams_children(efil_hashlife *life, int level, efil_node node) {
    efil_quad quad = efil_quad_of(life, level, node);
    return efil_is_overlay(quad.child) ? overlay_children(life, level, quad.child[0], quad.child[1]) : quad;
}

efil_node efil_streams_merge(efil_hashlife *life, int level, efil_node node) {
    if (!node || level <= life->streams.merged_level) return node;
    efil_node_words *memos = &life->streams.memos->merged[level];
    const uint32_t *memo = efil_streams_word(life, level, memos, node);
    if (!memo || *memo) return memo ? *memo - 1 : 0;
    efil_quad quad = efil_streams_children(life, level, node);
    for (int corner = 0; corner < 4; corner++)
        quad.child[corner] = efil_streams_merge(life, level - 1, quad.child[corner]);
    efil_node merged = efil_streams_join(life, level, quad);
    memos->words[node] = merged + 1;
    return merged;
}
