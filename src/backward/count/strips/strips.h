/* A filter that rules out most of the states which lie on no path.
 *
 * A *strip* is a few adjacent columns, solved on their own: narrow enough that each of its layers is a plain
 * bit matrix, with a row for each value of the upper row and a bit for each value of the lower. A state of
 * the whole lattice can be on a path only if every strip allows the *window* through which it sees that
 * state. Strips start at every column, and also prune each other: a window stays only while both neighbouring
 * strips have one that agrees with it on their overlap.
 *
 * Column j of strip i is bit (i + j) % span of a window. A column thus has the same bit in every strip that
 * holds it, and going to the next strip only changes the meaning of one bit. */
#ifndef EFIL_BACKWARD_COUNT_STRIPS_STRIPS_H
#define EFIL_BACKWARD_COUNT_STRIPS_STRIPS_H

#include "backward/count/lattice.h"
#include "base/simd.h"

enum { EFIL_MIN_SPAN = 8, EFIL_MAX_SPAN = 13 };

/* Zeroed, it allows everything. */
typedef struct efil_strips {
    int span, count;
    int first; /* the column at which strip 0 starts; negative if the rows wrap */
    size_t layers;
    uint64_t *tables; /* by layer, then strip */
    efil_simd simd;
} efil_strips;

/* The strips' tables for one layer, as a step into it looks them up: by the middle row, then the row ahead.
 */
typedef struct efil_sieve {
    int span, count, first;
    const uint64_t *tables;
} efil_sieve;

/* All that efil_strips_solve allocates. */
uint64_t efil_strips_bytes(const efil_lattice *lattice, int span, const efil_job *job);
/* Roughly how long efil_strips_solve takes on one core. */
double efil_strips_seconds(const efil_lattice *lattice, int span);
/* Replaces the strips by wider ones. The span is at most the lattice's width. On failure they stay as they
 * were. */
efil_status efil_strips_solve(efil_strips *strips, const efil_lattice *lattice, int span, efil_job *job);
void efil_strips_free(efil_strips *strips, efil_job *job);

/* The base-2 logarithm of about how many states of a layer pass; minus infinity if none can. */
double efil_strips_forecast(const efil_strips *strips, const efil_lattice *lattice, size_t layer);

/* `scratch` has efil_strips_layer_words, and is used only going up. */
efil_sieve efil_strips_sieve(const efil_strips *strips, size_t layer, efil_direction direction,
                             uint64_t *scratch);

static inline size_t efil_window_words(int span) { return (size_t)1 << span >> 6; }
static inline size_t efil_table_words(int span) { return efil_window_words(span) << span; }
static inline size_t efil_strips_layer_words(const efil_strips *strips) {
    return (size_t)strips->count * efil_table_words(strips->span);
}

/* What a strip sees of a row. */
static inline uint32_t efil_strip_window(uint32_t row, int width, int span, int first, int strip) {
    int start = first + strip;
    uint32_t cells = efil_rotate_row(row, start < 0 ? start + width : start, width) & efil_low_bits(span);
    return efil_rotate_row(cells, span - strip % span, span);
}

/* The windows within a word that have a bit below 6 clear. */
static inline uint64_t efil_windows_without(int bit) {
    static const uint64_t WINDOWS[6] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                        0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
    return WINDOWS[bit];
}

typedef struct efil_strip_step {
    int span, strip;
    efil_triples allowed[EFIL_MAX_SPAN - 2];
    size_t share, shares; /* of the middle rows, for this call */
    uint64_t *scratch;    /* efil_strip_scratch_words */
} efil_strip_step;

typedef struct efil_strip_kernels {
    /* From a table by the row behind to one by the row ahead, both with a bit for each middle row. */
    void (*advance)(const efil_strip_step *step, const uint64_t *from, uint64_t *to);
    void (*transpose)(int span, const uint64_t *from, uint64_t *to);
    void (*intersect)(int span, const uint64_t *from, uint64_t *to);
    /* Keeps the windows of `to` that equal one of `from` but for one bit of each row. */
    void (*agree)(int span, int bit, const uint64_t *from, uint64_t *to);
    /* Counts a table's windows, and how many differ when one bit of each row is ignored. */
    void (*counts)(int span, int bit, const uint64_t *table, uint64_t *windows, uint64_t *overlaps);
} efil_strip_kernels;

static inline size_t efil_strip_scratch_words(int span) { return (size_t)32 << span; }

EFIL_SIMD_DECLARE(extern const efil_strip_kernels, efil_strip_kernels);

#endif
