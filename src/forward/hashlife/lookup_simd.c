/* Finding many nodes of one level at once. Nine in ten exist and are the first of their bucket with their
 * tag, so those are guessed and checked in loops with no branch, whose cache misses overlap. The rest are
 * then searched for one by one. */
#include "forward/hashlife/hashlife.h"

#include "base/vector.h"

enum { GROUP = EFIL_LOOKUP_GROUP, MOST = 5 * EFIL_HASHLIFE_BATCH };

#ifdef __AVX2__

typedef uint32_t eight __attribute__((vector_size(32), aligned(4), may_alias));

/* Two quads, which are four apart, so that later shuffles stay within halves. */
EFIL_INLINE eight two_quads(const efil_quad *low, const efil_quad *high) {
    return (eight)_mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

#define EVENS(a, b) ((eight)_mm256_shuffle_ps((__m256)(a), (__m256)(b), 0x88))
#define ODDS(a, b) ((eight)_mm256_shuffle_ps((__m256)(a), (__m256)(b), 0xDD))

EFIL_INLINE eight add_pairs(eight a, eight b) { return EVENS(a, b) + ODDS(a, b); }

EFIL_INLINE eight lesser(eight a, eight b) { return (eight)_mm256_min_epu32((__m256i)a, (__m256i)b); }

EFIL_INLINE eight least_of_pairs(eight a, eight b) { return lesser(EVENS(a, b), ODDS(a, b)); }

EFIL_INLINE void place_group(const efil_layer *layer, const efil_quad *quads, uint32_t *homes,
                             uint32_t *tags) {
    const eight factors = {EFIL_QUAD_FACTORS, EFIL_QUAD_FACTORS};
    eight terms[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) terms[i] = two_quads(quads + i, quads + i + 4) * factors;
    eight hashes = EFIL_SCRAMBLE(add_pairs(add_pairs(terms[0], terms[1]), add_pairs(terms[2], terms[3])));
    __m256i buckets = _mm256_set1_epi32((int)layer->bucket_count);
    __m256i even = _mm256_mul_epu32((__m256i)hashes, buckets),
            odd = _mm256_mul_epu32(_mm256_srli_epi64((__m256i)hashes, 32), buckets);
    *(eight *)homes = (eight)_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA) * EFIL_BUCKET_SLOTS;
    *(eight *)tags = EFIL_LAYER_TAG(layer, hashes);
}

/* Without its tag a matching slot is a node's number, and less than any other slot. */
EFIL_INLINE void guess_group(const efil_layer *layer, const uint32_t *homes, const uint32_t *tags,
                             efil_node *nodes) {
    eight halves[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uint32_t copy[EFIL_BUCKET_SLOTS];
        eight low = *(const eight *)efil_bucket_read(layer->slots + homes[i], copy) ^ tags[i];
        eight high = *(const eight *)efil_bucket_read(layer->slots + homes[i + 4], copy) ^ tags[i + 4];
        halves[i] = lesser(__builtin_shufflevector(low, high, 0, 1, 2, 3, 12, 13, 14, 15),
                           __builtin_shufflevector(low, high, 4, 5, 6, 7, 8, 9, 10, 11));
    }
    eight least = least_of_pairs(least_of_pairs(halves[0], halves[1]), least_of_pairs(halves[2], halves[3]));
    *(eight *)nodes = least & (eight)((least & ~layer->node_mask) == 0);
}

/* A bit for each wrong guess. */
EFIL_INLINE uint64_t check_group(const efil_layer *layer, const efil_quad *quads, const efil_node *nodes) {
    __m256i same[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        same[i] = (__m256i)(two_quads(&layer->branches[nodes[i]].quad, &layer->branches[nodes[i + 4]].quad) ==
                            two_quads(quads + i, quads + i + 4));
    eight bytes =
        (eight)_mm256_packs_epi16(_mm256_packs_epi32(same[0], same[1]), _mm256_packs_epi32(same[2], same[3]));
    return (uint64_t)_mm256_movemask_ps((__m256)(bytes == UINT32_MAX)) ^ 0xFF;
}

#else

EFIL_INLINE void place_group(const efil_layer *layer, const efil_quad *quads, uint32_t *homes,
                             uint32_t *tags) {
    for (int i = 0; i < GROUP; i++) {
        uint32_t hash = efil_quad_hash(quads[i]);
        homes[i] = (uint32_t)(efil_layer_home(layer, hash) - layer->slots);
        tags[i] = EFIL_LAYER_TAG(layer, hash);
    }
}

EFIL_INLINE void guess_group(const efil_layer *layer, const uint32_t *homes, const uint32_t *tags,
                             efil_node *nodes) {
    for (int i = 0; i < GROUP; i++) nodes[i] = efil_layer_guess(layer, layer->slots + homes[i], tags[i]);
}

EFIL_INLINE uint64_t check_group(const efil_layer *layer, const efil_quad *quads, const efil_node *nodes) {
    uint64_t wrong = 0;
    for (int i = 0; i < GROUP; i++)
        wrong |= (uint64_t)!efil_same_key(&layer->branches[nodes[i]].quad, &quads[i], sizeof *quads) << i;
    return wrong;
}

#endif

/* A run that repeats itself meets old nodes in about the order in which it made them. Small batches have too
 * few cache misses to overlap, so they fetch the next nodes, and then those nodes' buckets, ahead of need.
 * A table has a word for each recent group of consecutive nodes: its key, plus 1 once it has been met. */
enum { LARGEST_SMALL_BATCH = 32 }; /* past this, the table costs more than it saves */

EFIL_INLINE uint32_t *word_of_group(efil_recursion *own, uint32_t key) {
    return &own->read_ahead[key / 2 % EFIL_READ_AHEAD_SLOTS];
}

static void fetch_after(efil_recursion *own, const efil_layer *layer, uint32_t key, efil_node node) {
    uint32_t *word = word_of_group(own, key), *next_word = word_of_group(own, key + 2);
    const bool expected = *word == key;
    *word = key + 1;
    const efil_node first = node / GROUP * GROUP + GROUP;
    if (first + 2 * GROUP > layer->count || *next_word == key + 3) return;
    *next_word = key + 2;
    const efil_branch *next = layer->branches + first;
    for (size_t byte = 0; byte < 2 * GROUP * sizeof *next; byte += 64)
        __builtin_prefetch((const char *)next + byte);
    if (!expected) return;
    efil_quad quads[GROUP];
    uint32_t homes[GROUP], tags[GROUP];
    for (int i = 0; i < GROUP; i++) quads[i] = next[i].quad;
    place_group(layer, quads, homes, tags);
    for (int i = 0; i < GROUP; i++) __builtin_prefetch(layer->slots + homes[i]);
}

EFIL_INLINE void read_ahead(efil_recursion *own, int level, const efil_layer *layer, const efil_node *nodes,
                            size_t count) {
    const uint32_t first_key = (uint32_t)level * 0x9E3779B2;
    uint64_t unmet = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t key = first_key + nodes[i] / GROUP * 2;
        unmet |= (uint64_t)(*word_of_group(own, key) != key + 1) << i;
    }
    for (; unmet; unmet &= unmet - 1) {
        efil_node node = nodes[__builtin_ctzll(unmet)];
        uint32_t key = first_key + node / GROUP * 2;
        if (*word_of_group(own, key) != key + 1) fetch_after(own, layer, key, node);
    }
}

void EFIL_SIMD_NAME(efil_hashlife_look_up)(efil_recursion *own, int level, const efil_quad *quads,
                                           size_t count, efil_node *nodes) {
    efil_layer *layer = &own->life->tree->layers[level];
    efil_numbers *numbers = own->member ? &own->frames[level]->numbers : NULL;
    efil_layer table = {.items = layer->items,
                        .slots = layer->slots,
                        .count = numbers ? 0 : layer->count,
                        .bucket_count = layer->bucket_count,
                        .node_mask = layer->node_mask};
    uint32_t homes[MOST], tags[MOST];
    for (size_t first = 0; first < count; first += GROUP) {
        place_group(&table, quads + first, homes + first, tags + first);
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++) __builtin_prefetch(table.slots + homes[first + i]);
    }
    for (size_t first = 0; first < count; first += GROUP)
        guess_group(&table, homes + first, tags + first, nodes + first);
    for (size_t first = 0; first < count; first += GROUP)
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++) {
            __builtin_prefetch(&table.branches[nodes[first + i]].quad);
            __builtin_prefetch(&table.branches[nodes[first + i]].memo);
        }
    if (count <= LARGEST_SMALL_BATCH && !numbers) read_ahead(own, level, &table, nodes, count);
    for (size_t first = 0; first < count; first += 64) {
        size_t some = count - first < 64 ? count - first : 64;
        uint64_t wrong = 0;
        for (size_t i = 0; i < some; i += GROUP)
            wrong |= check_group(&table, quads + first + i, nodes + first + i) << i;
        for (wrong &= UINT64_MAX >> (64 - some); wrong; wrong &= wrong - 1) {
            size_t i = first + (size_t)__builtin_ctzll(wrong);
            uint32_t hash = efil_quad_hash(quads[i]);
            nodes[i] = numbers ? efil_layer_intern_shared(layer, numbers, &quads[i], sizeof(efil_quad),
                                                          sizeof(efil_branch), hash)
                               : efil_layer_intern_quad(&table, &quads[i], hash);
        }
    }
    if (!numbers) layer->count = table.count;
}
