/* The population and the box of part of a slab, without leaving its layout.
 *
 * Which pieces have a given column or row inside the part changes at only two columns or rows. So the slab
 * falls into at most nine blocks, each with one mask, and that can be applied after the block has been
 * summed. */
#include "forward/dense/slab.h"

#include "base/minmax.h"
#include "base/population.h"
#include "board/rect.h"

#include <assert.h>

enum { RANGES = 3 };

/* The columns or the rows of a piece. */
typedef struct axis {
    bool down;
    ptrdiff_t size, step;
    ptrdiff_t cuts[RANGES + 1];
    efil_vector masks[RANGES];
} axis;

/* Pieces `first` to `end` - 1, which are bits across and lanes down. */
EFIL_INLINE efil_vector pieces(const efil_slab *slab, bool down, int64_t first, int64_t end) {
    if (down) return efil_slab_lanes(slab, first, end);
    return efil_slab_bits(slab, first < end ? UINT64_MAX >> (64 - (end - first)) << first : 0);
}

EFIL_INLINE axis axis_of(const efil_slab *slab, bool down, int64_t start, int64_t length) {
    const ptrdiff_t size = down ? slab->rows : slab->columns,
                    step = down ? slab->row_step : slab->column_step;
    const int64_t end = start + length;
    const ptrdiff_t a = (ptrdiff_t)(start % size), b = (ptrdiff_t)(end % size);
    axis made = {.down = down, .size = size, .step = step, .cuts = {0, efil_min(a, b), efil_max(a, b), size}};
    for (int i = 0; i < RANGES; i++)
        made.masks[i] =
            pieces(slab, down, start / size + (made.cuts[i] < a), end / size + (made.cuts[i] < b));
    return made;
}

/* For each word, the number of its bits that are set. */
EFIL_INLINE efil_vector bits_in_words(efil_vector v) {
    v -= v >> 1 & 0x5555555555555555;
    v = (v & 0x3333333333333333) + (v >> 2 & 0x3333333333333333);
    v = (v + (v >> 4)) & 0x0F0F0F0F0F0F0F0F;
#if defined(__AVX512F__)
    return (efil_vector)_mm512_sad_epu8((__m512i)v, _mm512_setzero_si512());
#elif EFIL_VECTOR_BITS == 256
    return (efil_vector)_mm256_sad_epu8((__m256i)v, _mm256_setzero_si256());
#else
    v += v >> 8;
    v += v >> 16;
    return (v + (v >> 32)) & 0x7F;
#endif
}

typedef struct tally {
    efil_vector counts; /* for each word */
    efil_vector seen;   /* the pieces that have a live cell */
} tally;

/* Adders reduce four vectors to one, and only that one's bits are counted. */
EFIL_INLINE void count_block(const efil_vector *line, ptrdiff_t lines, ptrdiff_t pitch, ptrdiff_t length,
                             efil_vector mask, tally *sum) {
    const efil_vector none = {0};
    efil_vector ones = none, twos = none, fours = none, seen = none;
    for (; lines; lines--, line += pitch)
        for (ptrdiff_t i = 0; i < length; i += 4) {
            efil_vector a = line[i], b = none, c = none, d = none;
            if (__builtin_expect(i + 4 <= length, true)) {
                b = line[i + 1];
                c = line[i + 2];
                d = line[i + 3];
            } else {
                if (i + 1 < length) b = line[i + 1];
                if (i + 2 < length) c = line[i + 2];
            }
            const efil_vector first = efil_add_pair(&ones, a, b);
            const efil_vector carry = efil_add_pair(&twos, first, efil_add_pair(&ones, c, d)) & mask;
            fours += bits_in_words(carry);
            seen |= carry;
        }
    sum->counts += 4 * fours + 2 * bits_in_words(twos & mask) + bits_in_words(ones & mask);
    sum->seen |= seen | ((ones | twos) & mask);
}

static tally count_blocks(const efil_vector *origin, const axis *across, const axis *along) {
    tally sum = {{0}, {0}};
    for (int i = 0; i < RANGES; i++)
        for (int j = 0; j < RANGES; j++) {
            const ptrdiff_t lines = across->cuts[i + 1] - across->cuts[i],
                            length = along->cuts[j + 1] - along->cuts[j];
            if (lines && length)
                count_block(origin + across->cuts[i] * across->step + along->cuts[j], lines, across->step,
                            length, across->masks[i] & along->masks[j], &sum);
        }
    return sum;
}

/* The pieces that have a live cell in one column or row, which starts at `at` and runs along `other`. */
EFIL_INLINE efil_vector live_pieces(const efil_vector *at, const axis *other) {
    const ptrdiff_t step = other->step;
    efil_vector live = {0};
    for (int range = 0; range < RANGES; range++) {
        efil_vector even = {0}, odd = {0};
        ptrdiff_t left = other->cuts[range + 1] - other->cuts[range];
        for (; left >= 2; left -= 2, at += 2 * step) {
            even |= at[0];
            odd |= at[step];
        }
        if (left) even |= at[0];
        at += left * step;
        live |= (even | odd) & other->masks[range];
    }
    return live;
}

/* The first or the last column or row that is live in a piece that has one. None is beyond `bound`. */
EFIL_INLINE int64_t edge_in(const efil_slab *slab, const axis *own, const axis *other, int piece, bool last,
                            int64_t bound) {
    const efil_vector *origin = (const efil_vector *)slab->vectors + efil_slab_origin(slab);
    const efil_vector wanted = pieces(slab, own->down, piece, piece + 1);
    const int64_t start = (int64_t)piece * own->size;
    ptrdiff_t i = (ptrdiff_t)(last ? efil_min(bound - start, (int64_t)own->size - 1)
                                   : efil_max(bound - start, (int64_t)0));
    for (;; i += last ? -1 : 1) {
        assert(i >= 0 && i < own->size);
        const efil_vector mask = wanted & own->masks[(i >= own->cuts[1]) + (i >= own->cuts[2])];
        if (efil_any(mask) && efil_any(live_pieces(origin + i * own->step, other) & mask)) return start + i;
    }
}

/* `bounds` holds the live cells. */
EFIL_INLINE efil_measurement measure(const efil_slab *slab, const axis *x, const axis *y, efil_rect bounds) {
    const efil_vector *origin = (const efil_vector *)slab->vectors + efil_slab_origin(slab);
    const tally sum = count_blocks(origin, slab->lines_are_rows ? y : x, slab->lines_are_rows ? x : y);
    uint64_t population = 0, across = 0, halves = 0;
#pragma GCC unroll 8
    for (int i = 0; i < EFIL_VECTOR_WORDS; i++) {
        population += sum.counts[i];
        across |= sum.seen[i];
        halves |= (uint64_t)((sum.seen[i] << 32 != 0) + 2 * (sum.seen[i] >> 32 != 0)) << 2 * i;
    }
    if (!population) return (efil_measurement){0};
    if (slab->halved) across = (across | across >> 32) & UINT32_MAX;
    const int64_t left = edge_in(slab, x, y, __builtin_ctzll(across), false, bounds.left);
    const int64_t right =
        edge_in(slab, x, y, 63 - __builtin_clzll(across), true, bounds.left + bounds.width - 1);
    const int64_t top = edge_in(slab, y, x, __builtin_ctzll(halves) >> !slab->halved, false, bounds.top);
    const int64_t bottom = edge_in(slab, y, x, (63 - __builtin_clzll(halves)) >> !slab->halved, true,
                                   bounds.top + bounds.height - 1);
    return (efil_measurement){(int64_t)population, {left, top, right - left + 1, bottom - top + 1}};
}

/* Where cells can be after so many generations, if they come only from those in the box. */
static efil_rect reach_of(const efil_slab *slab, efil_rect box, uint64_t generations) {
    efil_rect reach = efil_rect_grown(box, (int64_t)generations);
    if (slab->wraps_x && (reach.left < 0 || reach.left + reach.width > slab->width)) {
        reach.left = 0;
        reach.width = slab->width;
    }
    if (slab->wraps_y && (reach.top < 0 || reach.top + reach.height > slab->height)) {
        reach.top = 0;
        reach.height = slab->height;
    }
    return reach;
}

static bool has_b0(const efil_circuit *circuit) {
    return (circuit->kind == EFIL_CIRCUIT_TABLE ? circuit->outcomes[1][0] : circuit->dead_table) & 1;
}

void EFIL_SIMD_NAME(efil_slab_trace)(efil_slab *slab, const efil_circuit *circuit, efil_rect part,
                                     uint64_t stride, size_t count, efil_measurement *samples) {
    const axis x = axis_of(slab, false, part.left, part.width),
               y = axis_of(slab, true, part.top, part.height);
    const bool closed = !has_b0(circuit) && part.width == slab->width && part.height == slab->height;
    for (size_t i = 0; i < count; i++) {
        if (i) EFIL_SIMD_NAME(efil_slab_step)(slab, circuit, stride);
        samples[i] = measure(slab, &x, &y, i && closed ? reach_of(slab, samples[i - 1].box, stride) : part);
    }
}
