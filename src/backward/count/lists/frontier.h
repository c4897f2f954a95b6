/* The states that a sweep has reached in one layer, each with the number of ways to reach it.
 *
 * A state is kept with its middle row, the one nearer to where the sweep is going, in the high half. A step
 * takes the states that share a middle row together, and each state that it makes belongs to another such
 * *group*. So states are written to buckets by a hash of that row, and a bucket is sorted, within the cache,
 * when it is read. Peers share a frontier by another hash of that row, so that each group is whole on one. */
#ifndef EFIL_BACKWARD_COUNT_LISTS_FRONTIER_H
#define EFIL_BACKWARD_COUNT_LISTS_FRONTIER_H

#include "backward/count/saving.h"

#include <gmp.h>

/* More buckets sort in less cache, but scatter the writes. A thread is worth starting for so many states. */
enum { EFIL_BUCKETS = 256, EFIL_STATES_PER_LOAD = 2048, EFIL_STATES_PER_THREAD = 512 };

/* Records: a state, and then its ways. */
typedef struct efil_block {
    struct efil_block *next;
    size_t used, capacity; /* in words */
    mp_limb_t words[];
} efil_block;

typedef struct efil_frontier {
    size_t layer;
    efil_direction direction;
    size_t limbs; /* in each record; 0 if only the states matter */
    size_t size;
    uint64_t elsewhere; /* the states that other peers hold */
    size_t bits;        /* enough for the ways of any state */
    efil_block *buckets[EFIL_BUCKETS];
    efil_block *slabs; /* the allocations, whose words hold the buckets' blocks */
} efil_frontier;

typedef struct efil_entry {
    uint64_t state;
    union {
        mp_limb_t small; /* if the frontier's bits are at most 64 */
        const mp_limb_t *large;
    } ways;
} efil_entry;

/* Some buckets' states in order. Zeroed, it is empty; it can be loaded many times. */
typedef struct efil_sorted {
    efil_entry *entries, *spare;
    size_t count, capacity;
} efil_sorted;

static inline uint64_t efil_frontier_states(const efil_frontier *frontier) {
    return frontier->size + frontier->elsewhere;
}

static inline size_t efil_limbs_for(size_t bits) { return bits ? (bits + 63) / 64 : 1; }
static inline size_t efil_bucket_of(uint32_t middle) { return middle * 0x9E3779B1U >> 24; }

static inline const mp_limb_t *efil_entry_ways(const efil_entry *entry, size_t limbs) {
    return limbs == 1 ? &entry->ways.small : entry->ways.large;
}

/* Loads are small enough to sort within the cache, and many enough to share out. */
static inline size_t efil_buckets_per_load(size_t states) {
    size_t buckets = states < EFIL_STATES_PER_THREAD ? EFIL_BUCKETS : EFIL_BUCKETS / 8;
    while (buckets > 1 && states * buckets > EFIL_STATES_PER_LOAD * EFIL_BUCKETS) buckets /= 2;
    return buckets;
}

static inline int efil_workers_for_states(size_t states, int most) {
    return states / EFIL_STATES_PER_THREAD < (size_t)most ? (int)(states / EFIL_STATES_PER_THREAD) + 1 : most;
}

/* Starts another block in a bucket. NULL if it fails. */
efil_block *efil_frontier_extend(efil_frontier *frontier, size_t bucket, efil_job *job);

/* Returns where to write the new state's ways, or NULL if it fails. The caller keeps `bits` up to date. */
static inline mp_limb_t *efil_frontier_add(efil_frontier *frontier, uint64_t state, efil_job *job) {
    size_t bucket = efil_bucket_of(efil_high_row(state));
    efil_block *block = frontier->buckets[bucket];
    if (!block || block->used == block->capacity) block = efil_frontier_extend(frontier, bucket, job);
    if (!block) return NULL;
    mp_limb_t *record = block->words + block->used;
    __builtin_prefetch(record + 16, 1);
    block->used += 1 + frontier->limbs;
    frontier->size++;
    record[0] = state;
    return record + 1;
}

/* Moves all the states of `other`, whose records are of the same size. */
void efil_frontier_absorb(efil_frontier *frontier, efil_frontier *other);
void efil_frontier_free(efil_frontier *frontier, efil_job *job);

efil_status efil_frontier_load(const efil_frontier *frontier, size_t first, size_t buckets, int width,
                               efil_sorted *sorted, efil_job *job);
/* For entries that come from elsewhere. Making room may lose those that it held. */
efil_status efil_sorted_make_room(efil_sorted *sorted, size_t count, efil_job *job);
void efil_sorted_sort(efil_sorted *sorted, int width);
void efil_sorted_free(efil_sorted *sorted, efil_job *job);

/* How many entries from `start` on share its middle row. */
static inline size_t efil_group_size(const efil_sorted *sorted, size_t start) {
    size_t end = start + 1;
    while (end < sorted->count && (sorted->entries[end].state ^ sorted->entries[start].state) >> 32 == 0)
        end++;
    return end - start;
}

#endif
