/* The hash table of one level of a tree, for the tree itself and for HashLife's inner loop.
 *
 * Nodes lie in the order of their making. The table is buckets of eight slots, which one vector compares at
 * once; a full bucket spills into the next. A slot is 0, or a node's number under `node_mask` with a tag from
 * its hash above, so that a search seldom looks at a node other than the one sought. */
#ifndef EFIL_BOARD_TREE_LEVEL_H
#define EFIL_BOARD_TREE_LEVEL_H

#include "base/threads.h"
#include "board/tree/tree.h"

#include <stdalign.h>
#include <string.h>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#if defined(__SANITIZE_THREAD__)
#define EFIL_CHECKS_THREADS 1
#elif defined(__has_feature)
#define EFIL_CHECKS_THREADS __has_feature(thread_sanitizer)
#else
#define EFIL_CHECKS_THREADS 0
#endif

enum { EFIL_LAYER_MAX_CAPACITY = 1 << 30, EFIL_BUCKET_SLOTS = 8 };

/* Makes every level up to `level` exist. */
efil_status efil_tree_reach_level(efil_tree *tree, int level, efil_job *job);

/* The memory that a layer of that capacity takes. */
size_t efil_layer_bytes(int level, size_t capacity);
/* To no less than its count. After a failure to shrink, the tree can only be freed. */
efil_status efil_layer_resize(efil_layer *layer, int level, size_t capacity, efil_job *job);
/* The same in two halves. After the first, every thread of a team calls the second. */
efil_status efil_layer_reallocate(efil_layer *layer, int level, size_t capacity, efil_job *job);
void efil_layer_rebuild(efil_layer *layer, int level, const efil_worker *worker);

static inline uint64_t efil_fold_product(uint64_t a, uint64_t b) {
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* These macros work on vectors too. */
#define EFIL_QUAD_FACTORS 0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F
#define EFIL_SCRAMBLE(sum) (((sum) ^ (sum) >> 15) * 0x2C1B3C6D)
/* What the choice of a bucket leaves of the hash. The top bit keeps the slot of node 0 from looking free. */
#define EFIL_LAYER_TAG(layer, hash) (((hash) * (layer)->bucket_count | 1U << 31) & ~(layer)->node_mask)

static inline uint32_t efil_quad_hash(efil_quad quad) {
    const uint32_t factors[4] = {EFIL_QUAD_FACTORS};
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) sum += quad.child[corner] * factors[corner];
    return EFIL_SCRAMBLE(sum);
}

static inline uint32_t efil_leaf_hash(const efil_leaf *cells) {
    uint64_t words[sizeof *cells / 8], sum = 0, key = 0x9E3779B97F4A7C15;
    memcpy(words, cells, sizeof words);
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof *cells / 8; i += 2, key *= 0xA0761D6478BD642F)
        sum += efil_fold_product(words[i] ^ key, words[i + 1] ^ key * 0xD6E8FEB86659FD93);
    return (uint32_t)(sum * 0x9E3779B97F4A7C15 >> 32);
}

/* With no branch and no call, unlike memcmp. */
static inline bool efil_same_key(const void *a, const void *b, size_t size) {
    typedef uint64_t pair __attribute__((vector_size(16), aligned(4), may_alias));
    pair differ = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < size / sizeof differ; i++) differ |= ((const pair *)a)[i] ^ ((const pair *)b)[i];
#ifdef __AVX2__
    return _mm_testz_si128((__m128i)differ, (__m128i)differ);
#else
    return !(differ[0] | differ[1]);
#endif
}

static inline uint32_t *efil_layer_home(const efil_layer *layer, uint32_t hash) {
    return layer->slots + ((uint64_t)hash * layer->bucket_count >> 32) * EFIL_BUCKET_SLOTS;
}

static inline uint32_t *efil_layer_next_bucket(const efil_layer *layer, uint32_t *bucket) {
    bucket += EFIL_BUCKET_SLOTS;
    return bucket == layer->slots + (size_t)layer->bucket_count * EFIL_BUCKET_SLOTS ? layer->slots : bucket;
}

/* A bit for each slot of a bucket that has that tag; 0 finds the free ones. */
static inline unsigned efil_bucket_match(const efil_layer *layer, const uint32_t *bucket, uint32_t tag) {
#if defined(__AVX2__)
    typedef uint32_t all __attribute__((vector_size(32), may_alias));
    return (unsigned)_mm256_movemask_ps((__m256)((*(const all *)bucket & ~layer->node_mask) == tag));
#elif defined(__SSE2__)
    typedef uint32_t half __attribute__((vector_size(16), may_alias));
    const half *halves = (const half *)bucket;
    return (unsigned)(_mm_movemask_ps((__m128)((halves[0] & ~layer->node_mask) == tag)) |
                      _mm_movemask_ps((__m128)((halves[1] & ~layer->node_mask) == tag)) << 4);
#else
    unsigned matches = 0;
    for (int i = 0; i < EFIL_BUCKET_SLOTS; i++)
        matches |= (unsigned)((bucket[i] & ~layer->node_mask) == tag) << i;
    return matches;
#endif
}

/* A bucket to which other threads may be adding. A slot is written once, after its node, and a processor
 * neither tears a slot nor reads a node before its number. ThreadSanitizer has to be told so. */
static inline const uint32_t *efil_bucket_read(const uint32_t *bucket, uint32_t copy[EFIL_BUCKET_SLOTS]) {
    for (int i = 0; EFIL_CHECKS_THREADS && i < EFIL_BUCKET_SLOTS; i++)
        copy[i] = __atomic_load_n(&bucket[i], __ATOMIC_ACQUIRE);
    return EFIL_CHECKS_THREADS ? copy : bucket;
}

/* The node with that hash, unless it is new or one of the few that take a search: then any node. */
static inline efil_node efil_layer_guess(const efil_layer *layer, const uint32_t *bucket, uint32_t tag) {
    alignas(32) uint32_t copy[EFIL_BUCKET_SLOTS];
    bucket = efil_bucket_read(bucket, copy);
    unsigned matches = efil_bucket_match(layer, bucket, tag);
    return bucket[__builtin_ctz(matches | 1U << (EFIL_BUCKET_SLOTS - 1))] & layer->node_mask &
           -(uint32_t)(matches != 0);
}

/* Finds the node whose item starts with the key, or adds one, so the layer must have room for one more. */
static inline __attribute__((always_inline)) efil_node
efil_layer_intern(efil_layer *layer, const void *key, size_t key_size, size_t item_size, uint32_t hash) {
    uint32_t tag = EFIL_LAYER_TAG(layer, hash);
    for (uint32_t *bucket = efil_layer_home(layer, hash);; bucket = efil_layer_next_bucket(layer, bucket)) {
        for (unsigned matches = efil_bucket_match(layer, bucket, tag); matches; matches &= matches - 1) {
            efil_node node = bucket[__builtin_ctz(matches)] ^ tag;
            if (efil_same_key((char *)layer->items + node * item_size, key, key_size)) return node;
        }
        unsigned free = efil_bucket_match(layer, bucket, 0);
        if (!free) continue;
        char *item = memcpy((char *)layer->items + layer->count * item_size, key, key_size);
        memset(item + key_size, 0, item_size - key_size);
        bucket[__builtin_ctz(free)] = tag | layer->count;
        return layer->count++;
    }
}

/* Threads that share a layer each take this many numbers at a time, so that they seldom write to one line. */
enum { EFIL_NUMBERS_AT_ONCE = 256 };

/* Those that a thread has not used yet. */
typedef struct efil_numbers {
    uint32_t next, end;
} efil_numbers;

/* Makes them empty nodes that nothing holds and no search finds. */
void efil_layer_give_up(efil_layer *layer, int level, efil_numbers *numbers);

static inline bool efil_fill_slot(uint32_t *slot, uint32_t value) {
    return __atomic_compare_exchange_n(slot, &(uint32_t){0}, value, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

/* efil_layer_intern while other threads do the same. The layer must have room for them all. */
static inline __attribute__((always_inline)) efil_node
efil_layer_intern_shared(efil_layer *layer, efil_numbers *numbers, const void *key, size_t key_size,
                         size_t item_size, uint32_t hash) {
    const uint32_t tag = EFIL_LAYER_TAG(layer, hash);
    for (uint32_t *bucket = efil_layer_home(layer, hash);;) {
        /* Slots fill in order, so a search that follows this sees every slot before the first free one. */
        alignas(32) uint32_t copy[EFIL_BUCKET_SLOTS];
        const uint32_t *slots = efil_bucket_read(bucket, copy);
        unsigned free = efil_bucket_match(layer, slots, 0);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        for (unsigned matches = efil_bucket_match(layer, slots, tag); matches; matches &= matches - 1) {
            efil_node node = __atomic_load_n(&bucket[__builtin_ctz(matches)], __ATOMIC_ACQUIRE) ^ tag;
            if (efil_same_key((char *)layer->items + node * item_size, key, key_size)) return node;
        }
        if (!free) {
            bucket = efil_layer_next_bucket(layer, bucket);
            continue;
        }
        if (numbers->next == numbers->end) {
            numbers->next = __atomic_fetch_add(&layer->count, EFIL_NUMBERS_AT_ONCE, __ATOMIC_RELAXED);
            numbers->end = numbers->next + EFIL_NUMBERS_AT_ONCE;
        }
        char *item = memcpy((char *)layer->items + numbers->next * item_size, key, key_size);
        memset(item + key_size, 0, item_size - key_size);
        __builtin_prefetch(item + 2 * item_size + 128, 1); /* filling a slot waits for the node's stores */
        if (efil_fill_slot(&bucket[__builtin_ctz(free)], tag | numbers->next)) return numbers->next++;
    }
}

static inline efil_node efil_layer_intern_leaf(efil_layer *layer, const efil_leaf *cells, uint32_t hash) {
    return efil_layer_intern(layer, cells, sizeof *cells, sizeof *cells, hash);
}

static inline efil_node efil_layer_intern_quad(efil_layer *layer, const efil_quad *quad, uint32_t hash) {
    return efil_layer_intern(layer, quad, sizeof *quad, sizeof(efil_branch), hash);
}

#endif
