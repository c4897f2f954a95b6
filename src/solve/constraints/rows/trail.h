/* The partial answers that have passed a level: a tree from which an answer is read back, and a table of
 * their frontiers. When it is full, all that no waiting state descends from is forgotten.
 *
 * Several threads may add to one at once, but only one may do anything else. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ROWS_TRAIL_H
#define EFIL_SOLVE_CONSTRAINTS_ROWS_TRAIL_H

#include "base/job.h"

enum { EFIL_NODE_BITS = 29, EFIL_MOST_NODE_VALUES = 16 };

typedef struct efil_trail_node {
    uint32_t parent;       /* node 0 is the root */
    uint16_t values;       /* of the level that it has passed */
    uint8_t length;        /* how many those are */
    uint8_t entered;       /* in the table */
    uint16_t level, flags; /* the next level, and the conditions that are settled */
    uint16_t population;
    uint16_t arrivals; /* how many of the allowance are used */
    uint64_t frontier[];
} efil_trail_node;

/* How many nodes with one future may go on: from 1 to UINT16_MAX, or else these. */
enum { EFIL_ALLOW_ALL = -1, EFIL_ALLOW_SMALLEST = 0 };

typedef struct efil_trail {
    size_t key_words, node_words;
    int allowance;
    int users; /* threads */
    uint64_t *nodes;
    size_t capacity, most;   /* in nodes */
    _Atomic uint64_t *slots; /* half of a hash above a node's number, or 0 */
    size_t slot_count;
    bool sparse; /* frontiers seldom meet, so only those at some depths are entered */
    atomic_size_t count, entries;
    atomic_size_t asked, met; /* since the last growth */
    atomic_bool paused;       /* its users are to stop, and meet */
} efil_trail;

/* It takes at most about `memory` bytes. */
void efil_trail_init(efil_trail *trail, size_t key_words, int allowance, size_t memory);
void efil_trail_free(efil_trail *trail, efil_job *job);

static inline efil_trail_node *efil_trail_at(const efil_trail *trail, size_t number) {
    return (efil_trail_node *)(trail->nodes + number * trail->node_words);
}

static inline uint32_t efil_trail_hash(const efil_trail *trail, const efil_trail_node *node) {
    static const uint64_t ODD = 0x9E3779B97F4A7C15;
    uint64_t hash = ((uint64_t)node->level << 16 | node->flags) * ODD;
    for (size_t i = 0; i < trail->key_words; i++) hash = (hash ^ hash >> 29 ^ node->frontier[i]) * ODD;
    return (uint32_t)((hash ^ hash >> 32) * ODD >> 32);
}

static inline size_t efil_trail_home(const efil_trail *trail, uint32_t hash) {
    return hash & (trail->slot_count - 1);
}

/* Whether each user can add so many nodes. */
static inline bool efil_trail_has_room(const efil_trail *trail, size_t nodes) {
    nodes *= (size_t)trail->users;
    return trail->count + nodes <= trail->capacity && 2 * (trail->entries + nodes) <= trail->slot_count;
}

/* Grows it until there is room for so many more, and some to spare. */
efil_status efil_trail_grow(efil_trail *trail, size_t nodes, efil_job *job);
/* Enters a node in the table. False if enough that are as good have been. */
bool efil_trail_enter(efil_trail *trail, size_t number, uint32_t hash);
/* Gives the whole allowance again to the frontiers on the way to this node. */
void efil_trail_reopen(efil_trail *trail, const efil_trail_node *last);
/* `numbers` has an entry for each node, not 0 for those to keep. They and their ancestors get their new
 * numbers there. */
void efil_trail_keep(efil_trail *trail, uint32_t *numbers);
/* Makes the table from the nodes. There must be room for `entries`. */
void efil_trail_index(efil_trail *trail);

#endif
