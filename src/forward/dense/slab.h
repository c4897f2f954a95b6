/* A slab: a small grid, rearranged so that every neighbour of a vector is another whole vector.
 *
 * The grid is cut into equal pieces, 64 across and one down for each word of a vector. A piece is `columns`
 * by `rows` cells, and the vector at (column, row) holds that cell of every piece: the cell at (x, y) is bit
 * x / columns of word y / rows of the vector at (x % columns, y % rows). Stepping needs no shifts. They
 * happen only once a generation, to fill a ring of ghost vectors with the edges of the neighbouring pieces.
 *
 * A small grid may waste less if it is cut 32 across and twice as often down. Then each half of a word is a
 * *lane* with a row of pieces of its own, as the whole word is otherwise.
 *
 * Vectors are stored in lines, which are rows if those are long and columns otherwise. A generation is
 * written over the last, one line to the side, so the slab rocks back and forth in a buffer of its own size.
 */
#ifndef EFIL_FORWARD_DENSE_SLAB_H
#define EFIL_FORWARD_DENSE_SLAB_H

#include "base/simd.h"
#include "board/bitmap.h"
#include "forward/kernel/circuit.h"

#include <efil/forward.h>

enum { EFIL_SLAB_MAX_WIDTH = 64 * 64 };

typedef struct efil_slab {
    int64_t width, height;
    bool wraps_x, wraps_y; /* otherwise the cells past that pair of edges are dead */
    bool halved;
    ptrdiff_t columns, rows;
    bool lines_are_rows;
    ptrdiff_t lines, length, pitch;  /* in vectors */
    ptrdiff_t column_step, row_step; /* one of these is the pitch, and the other 1 */
    size_t bytes;
    bool rocked; /* the cells lie one line before where they were loaded */
    void *vectors;
} efil_slab;

typedef struct efil_slab_calls {
    /* The layout of a slab, which then needs `bytes` of aligned storage in `vectors`. */
    efil_slab (*shape)(int64_t width, int64_t height, bool wraps_x, bool wraps_y);
    /* Reads the window whose top-left is (left, top). Where that leaves the bitmap, the bitmap repeats. */
    void (*load)(efil_slab *slab, const efil_bitmap *from, int64_t left, int64_t top);
    /* Writes the slab's cells in `part` to (left, top). Both lefts are multiples of 64, and so is the width,
     * unless it reaches the bitmap's right edge. */
    void (*store)(const efil_slab *slab, efil_rect part, efil_bitmap *into, int64_t left, int64_t top);
} efil_slab_calls;
EFIL_SIMD_DECLARE(extern const efil_slab_calls, efil_slab_layout);

/* If the lines are rows, the circuit is that of the transposed rule. */
typedef void efil_slab_step_function(efil_slab *slab, const efil_circuit *circuit, uint64_t generations);
EFIL_SIMD_DECLARE(efil_slab_step_function, efil_slab_step);

/* Measures the cells within `part`, which is not empty: now, and `count` - 1 more times `stride` generations
 * apart. */
typedef void efil_slab_trace_function(efil_slab *slab, const efil_circuit *circuit, efil_rect part,
                                      uint64_t stride, size_t count, efil_measurement *samples);
EFIL_SIMD_DECLARE(efil_slab_trace_function, efil_slab_trace);

/* The index of the vector at (0, 0). */
static inline ptrdiff_t efil_slab_origin(const efil_slab *slab) {
    return (slab->rocked ? 1 : 2) * slab->pitch + 1;
}

#ifdef EFIL_SIMD_SUFFIX
#include "base/vector.h"

/* Those bits of every lane. */
EFIL_INLINE efil_vector efil_slab_bits(const efil_slab *slab, uint64_t bits) {
    return efil_broadcast(slab->halved ? bits | bits << 32 : bits);
}

/* Lanes `first` to `end` - 1. */
EFIL_INLINE efil_vector efil_slab_lanes(const efil_slab *slab, int64_t first, int64_t end) {
    typedef uint32_t halves __attribute__((vector_size(EFIL_VECTOR_BYTES)));
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const halves lanes = (halves)efil_load(numbers) >> !slab->halved;
    return (efil_vector)(lanes - (uint32_t)first < (uint32_t)(end - first));
}
#endif

#endif
