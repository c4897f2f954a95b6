#include "objects/separation/padded.h"

#include "forward/kernel/line.h"

#include <assert.h>

EFIL_INLINE efil_vector step_one(efil_circuit_kind kind, const efil_circuit *circuit, efil_row above,
                                 efil_row row, efil_row below) {
    if (kind != EFIL_CIRCUIT_TABLE) return efil_step_two(kind, circuit, above, row, below, below).upper;
    efil_lines lines;
    efil_vector next;
    efil_put_row(&lines, -1, above);
    efil_put_row(&lines, 0, row);
    efil_put_row(&lines, 1, below);
    efil_put_row(&lines, 2, below);
    efil_step_lines(circuit, &lines, &next, 1);
    return next;
}

/* It leaves out the first two rows and the last, so that it reads nothing outside the bitmap. */
EFIL_INLINE void step_words(efil_circuit_kind kind, const efil_circuit *circuit, const efil_bitmap *from,
                            uint64_t *into) {
    const uint64_t *words = from->words;
    size_t stride = from->stride, end = stride * (size_t)(from->height - 1);
    for (size_t i = 2 * stride; i < end; i += EFIL_VECTOR_WORDS)
        efil_store(into + i, step_one(kind, circuit, efil_row_at(words + i - stride), efil_row_at(words + i),
                                      efil_row_at(words + i + stride)));
}

void EFIL_SIMD_NAME(efil_step_padded)(const efil_circuit *circuit, const efil_bitmap *from,
                                      efil_bitmap *into) {
    assert(from->height >= EFIL_PADDING && into->width == from->width && into->height == from->height);
    if (circuit->kind == EFIL_CIRCUIT_LIFE)
        step_words(EFIL_CIRCUIT_LIFE, circuit, from, into->words);
    else if (circuit->kind == EFIL_CIRCUIT_COUNTS)
        step_words(EFIL_CIRCUIT_COUNTS, circuit, from, into->words);
    else
        step_words(EFIL_CIRCUIT_TABLE, circuit, from, into->words);
    memset(into->words, 0, 2 * into->stride * sizeof *into->words);
    memset(efil_bitmap_row(into, into->height - 1), 0,
           (into->stride + EFIL_BITMAP_SPARE_WORDS) * sizeof *into->words);
}
