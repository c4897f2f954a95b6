/* Where HashLife's recursion ends: four leaves make a window, and its middle is a leaf again. */
#include "forward/hashlife/hashlife.h"

#include "forward/kernel/window_lanes.h"

enum { WORDS = EFIL_VECTOR_WORDS, SIDE = EFIL_WINDOW_SIDE, MARGIN = EFIL_LEAF_SIDE / 2 };

typedef uint32_t half_rows __attribute__((vector_size(EFIL_VECTOR_BYTES / 2), aligned(4), may_alias));

/* gcc 12 makes four instructions of the portable form. */
EFIL_INLINE efil_vector widen(const uint32_t *rows) {
#if defined(__AVX512F__)
    return (efil_vector)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const __m256i *)rows));
#elif EFIL_VECTOR_BITS == 256
    return (efil_vector)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)rows));
#else
    return __builtin_convertvector(*(const half_rows *)rows, efil_vector);
#endif
}

/* A vector of a block's rows, from `y` down. */
EFIL_INLINE efil_vector read_rows(const efil_leaf *leaves, const efil_quad *block, int y) {
    const efil_node *pair = block->child + (y < EFIL_LEAF_SIDE ? EFIL_NW : EFIL_SW);
    return widen(leaves[pair[0]].rows + y % EFIL_LEAF_SIDE) | widen(leaves[pair[1]].rows + y % EFIL_LEAF_SIDE)
                                                                  << EFIL_LEAF_SIDE;
}

EFIL_INLINE void write_rows(efil_leaf *middle, int y, efil_vector rows) {
    *(half_rows *)(middle->rows + y) = __builtin_convertvector(rows >> MARGIN, half_rows);
}

static void advance_one(efil_recursion *own, const efil_leaf *leaves, const efil_quad *block, int generations,
                        efil_leaf *middle) {
    uint64_t *rows = efil_window_rows(&own->window, 0), live = 0;
#pragma GCC unroll 16
    for (int y = 0; y < SIDE; y += WORDS) {
        efil_vector cells = read_rows(leaves, block, y);
        efil_store(rows + y, cells);
        live |= efil_live_words(cells) << y;
    }
    efil_window_function *advance = EFIL_SIMD_NAME(efil_window_advance);
    if (generations)
        advance(&own->window, &own->life->circuit, live, (efil_rows){MARGIN, SIDE - MARGIN}, generations);
    const uint64_t *result = efil_window_rows(&own->window, generations) + MARGIN;
#pragma GCC unroll 8
    for (int y = 0; y < EFIL_LEAF_SIDE; y += WORDS) write_rows(middle, y, efil_load(result + y));
}

static void advance_in_lanes(efil_recursion *own, const efil_leaf *leaves, const efil_quad blocks[WORDS],
                             int generations, efil_leaf middles[WORDS]) {
    efil_vector rows[SIDE], square[WORDS];
    for (int y = 0; y < SIDE; y += WORDS) {
#pragma GCC unroll 8
        for (int i = 0; i < WORDS; i++) square[i] = read_rows(leaves, &blocks[i], y);
        efil_transpose_words(square, rows + y);
    }
    own->window.work +=
        efil_lanes_advance(&own->life->circuit, rows, (efil_rows){MARGIN, SIDE - MARGIN}, generations);
    for (int y = 0; y < EFIL_LEAF_SIDE; y += WORDS) {
        efil_transpose_words(rows + MARGIN + y, square);
#pragma GCC unroll 8
        for (int i = 0; i < WORDS; i++) write_rows(&middles[i], y, square[i]);
    }
}

EFIL_INLINE void prefetch_leaf(const efil_leaf *leaf) {
    __builtin_prefetch(leaf->rows);
    __builtin_prefetch(leaf->rows + EFIL_LEAF_SIDE / 2);
}

static void intern_leaves(efil_layer *layer, efil_numbers *numbers, const efil_leaf *cells, size_t count,
                          efil_node *leaves) {
    uint32_t hashes[EFIL_HASHLIFE_BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = efil_leaf_hash(&cells[i]);
        __builtin_prefetch(efil_layer_home(layer, hashes[i]));
    }
    for (size_t i = 0; i < count; i++)
        prefetch_leaf(&layer->leaves[efil_layer_guess(layer, efil_layer_home(layer, hashes[i]),
                                                      EFIL_LAYER_TAG(layer, hashes[i]))]);
    for (size_t i = 0; i < count; i++)
        leaves[i] = numbers ? efil_layer_intern_shared(layer, numbers, &cells[i], sizeof *cells,
                                                       sizeof *cells, hashes[i])
                            : efil_layer_intern_leaf(layer, &cells[i], hashes[i]);
}

void EFIL_SIMD_NAME(efil_hashlife_advance_leaves)(efil_recursion *own, const efil_quad *blocks, size_t count,
                                                  int generations, efil_node *middles) {
    efil_layer *layer = &own->life->tree->layers[EFIL_LEAF_LEVEL];
    alignas(64) efil_leaf cells[EFIL_HASHLIFE_BATCH];
    const size_t group = efil_lanes_pays(own->life->circuit.kind) ? WORDS : 1;
    for (size_t done = 0, fetched = 0; done < count;) {
        for (; fetched < count && fetched < done + 2 * group; fetched++)
            for (int corner = 0; corner < 4; corner++)
                prefetch_leaf(&layer->leaves[blocks[fetched].child[corner]]);
        bool in_lanes = group > 1 && done + group <= count;
        (in_lanes ? advance_in_lanes : advance_one)(own, layer->leaves, blocks + done, generations,
                                                    cells + done);
        done += in_lanes ? group : 1;
    }
    intern_leaves(layer, own->member ? &own->frames[EFIL_LEAF_LEVEL]->numbers : NULL, cells, count, middles);
}
