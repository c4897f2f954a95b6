#include "solve/constraints/rows/trail.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <string.h>

/* With no table to fill, the nodes may as well stay in the cache. */
enum { FIRST_CAPACITY = 1 << 12, MOST_UNMERGED = 1 << 16, MOST_NODES = 1 << EFIL_NODE_BITS };
/* The table is the dearest part of a node, so it is made sparse if fewer than one in so many meet another. */
enum { ASKED_PER_MEETING = 64, FEWEST_ASKED = 1 << 10 };

void efil_trail_init(efil_trail *trail, size_t key_words, int allowance, size_t memory) {
    size_t node_words = sizeof(efil_trail_node) / sizeof(uint64_t) + key_words;
    size_t most = efil_min(memory / sizeof(uint64_t) / (node_words + 3), (size_t)MOST_NODES);
    *trail = (efil_trail){.key_words = key_words,
                          .node_words = node_words,
                          .allowance = allowance,
                          .users = 1,
                          .most = allowance == EFIL_ALLOW_ALL ? MOST_UNMERGED : most};
}

void efil_trail_free(efil_trail *trail, efil_job *job) {
    efil_release(job, trail->nodes);
    efil_release(job, (void *)trail->slots);
    *trail = (efil_trail){0};
}

static void place(efil_trail *trail, uint64_t entry) {
    size_t slot = efil_trail_home(trail, (uint32_t)(entry >> 32));
    while (trail->slots[slot]) slot = efil_trail_home(trail, (uint32_t)slot + 1);
    atomic_store_explicit(&trail->slots[slot], entry, memory_order_relaxed);
}

/* A power of two that leaves a quarter free. */
static size_t size_for(size_t count, size_t size) {
    for (size = efil_max(size, (size_t)FIRST_CAPACITY); count > size / 4 * 3 && size <= MOST_NODES;)
        size *= 2;
    return size;
}

static efil_status grow_table(efil_trail *trail, size_t slot_count, efil_job *job) {
    _Atomic uint64_t *old = trail->slots, *slots = efil_alloc(job, slot_count, sizeof *old);
    if (!slots) return efil_failure(job);
    size_t old_count = trail->slot_count;
    trail->slots = slots;
    trail->slot_count = slot_count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i]) place(trail, old[i]);
    efil_release(job, (void *)old);
    return EFIL_OK;
}

efil_status efil_trail_grow(efil_trail *trail, size_t nodes, efil_job *job) {
    if (trail->asked >= FEWEST_ASKED) {
        trail->sparse = trail->met < trail->asked / ASKED_PER_MEETING;
        trail->asked = trail->met = 0;
    }
    nodes *= (size_t)trail->users;
    size_t capacity = size_for(trail->count + nodes, trail->capacity),
           slot_count = 2 * size_for(trail->entries + nodes, trail->slot_count / 2);
    if (capacity > MOST_NODES) return efil_fail(job, EFIL_OUT_OF_MEMORY, "the search has too many states");
    if (capacity > trail->capacity) {
        uint64_t *words = efil_resize(job, trail->nodes, capacity, trail->node_words * sizeof *words);
        if (!words) return efil_failure(job);
        trail->nodes = words;
        trail->capacity = capacity;
    }
    return slot_count > trail->slot_count ? grow_table(trail, slot_count, job) : EFIL_OK;
}

/* Moves `slot` on to the entry of a node with the same future, or to a free one, and returns that entry. */
static uint64_t find_like(const efil_trail *trail, const efil_trail_node *node, uint32_t hash, size_t *slot) {
    for (;; *slot = efil_trail_home(trail, (uint32_t)*slot + 1)) {
        uint64_t entry = atomic_load_explicit(&trail->slots[*slot], memory_order_acquire);
        if (!entry) return 0;
        if (entry >> 32 != hash) continue;
        const efil_trail_node *known = efil_trail_at(trail, (uint32_t)entry);
        bool same = known->level == node->level && known->flags == node->flags &&
                    (trail->allowance == EFIL_ALLOW_SMALLEST || known->population == node->population);
        for (size_t i = 0; i < trail->key_words; i++) same &= known->frontier[i] == node->frontier[i];
        if (same) return entry;
    }
}

bool efil_trail_enter(efil_trail *trail, size_t number, uint32_t hash) {
    efil_trail_node *node = efil_trail_at(trail, number);
    node->entered = true;
    for (size_t slot = efil_trail_home(trail, hash);;) {
        uint64_t entry = find_like(trail, node, hash, &slot), own = (uint64_t)hash << 32 | number;
        const efil_trail_node *known = efil_trail_at(trail, (uint32_t)entry);
        int arrivals = entry ? __atomic_load_n(&known->arrivals, __ATOMIC_RELAXED) : 0;
        if (entry && (trail->allowance == EFIL_ALLOW_SMALLEST ? known->population <= node->population
                                                              : arrivals >= trail->allowance))
            return false;
        node->arrivals = (uint16_t)(arrivals + 1);
        if (trail->users == 1) atomic_store_explicit(&trail->slots[slot], own, memory_order_relaxed);
        if (trail->users == 1 || atomic_compare_exchange_strong(&trail->slots[slot], &entry, own))
            return true;
    }
}

void efil_trail_reopen(efil_trail *trail, const efil_trail_node *last) {
    for (uint32_t number = last->parent; number; number = efil_trail_at(trail, number)->parent) {
        const efil_trail_node *node = efil_trail_at(trail, number);
        uint32_t hash = efil_trail_hash(trail, node);
        uint64_t entry = find_like(trail, node, hash, &(size_t){efil_trail_home(trail, hash)});
        if (entry) __atomic_store_n(&efil_trail_at(trail, (uint32_t)entry)->arrivals, 0, __ATOMIC_RELAXED);
    }
}

void efil_trail_index(efil_trail *trail) {
    memset((void *)trail->slots, 0, trail->slot_count * sizeof *trail->slots);
    size_t entries = 0;
    /* Of nodes with one future, the latest must be found first. */
    for (size_t i = trail->count - 1; i > 0; i--) {
        if (!efil_trail_at(trail, i)->entered) continue;
        place(trail, (uint64_t)efil_trail_hash(trail, efil_trail_at(trail, i)) << 32 | i);
        entries++;
    }
    trail->entries = entries;
}

void efil_trail_keep(efil_trail *trail, uint32_t *numbers) {
    size_t count = trail->count, kept = 0;
    for (size_t i = count - 1; i > 0; i--)
        if (numbers[i]) numbers[efil_trail_at(trail, i)->parent] = 1;
    numbers[0] = 0;
    for (size_t i = 0; i < count; i++) {
        if (i && !numbers[i]) continue;
        efil_trail_node *node = efil_trail_at(trail, kept);
        memmove(node, efil_trail_at(trail, i), trail->node_words * sizeof(uint64_t));
        node->parent = numbers[node->parent];
        numbers[i] = (uint32_t)kept++;
    }
    trail->count = kept;
    efil_trail_index(trail);
}
