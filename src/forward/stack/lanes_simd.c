/* Bytes become slices in two stages. Eight boards are first merged into one, a bit of each byte apiece. Then
 * squares of those bytes are transposed, a vector's worth of cells at a time. */
#include "forward/stack/lanes.h"

#include "base/minmax.h"
#include "forward/kernel/line.h"

enum {
    SIDE = EFIL_VECTOR_BYTES, /* cells in a chunk, and octets of boards in a group */
    /* About 0.1 ms between looks at the clock. */
    CELLS_PER_CHECK = 1 << 16,
};

static const uint64_t EACH_BYTE = 0x0101010101010101;

static size_t chunk_count(size_t cells) { return (cells + SIDE - 1) / SIDE; }

/* The last chunk overlaps the one before, so that it stays within its board. */
static size_t chunk_start(size_t chunk, size_t cells) {
    return cells < SIDE ? 0 : efil_min(chunk * SIDE, cells - SIDE);
}

static size_t grid_vectors(const efil_slice_grid *grid) { return (grid->width + 2) * (grid->height + 2) + 1; }

static size_t scratch_size(const efil_slice_grid *grid) {
    return (2 * grid_vectors(grid) + chunk_count(grid->width * grid->height) * SIDE) * sizeof(efil_vector);
}

/* Byte j of vector i becomes byte i of vector j. */
static void transpose_bytes(efil_vector square[SIDE]) {
    static const uint64_t masks[] = {0, 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0, 0x00000000FFFFFFFF};
    efil_vector by_byte[8][EFIL_VECTOR_WORDS];
    for (int word = 0; word < EFIL_VECTOR_WORDS; word++) {
        efil_vector eight[8];
        memcpy(eight, square + 8 * word, sizeof eight);
#pragma GCC unroll 3
        for (int apart = 1; apart < 8; apart *= 2)
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++)
                if (!(i & apart)) efil_exchange(&eight[i], &eight[i + apart], 8 * apart, masks[apart]);
#pragma GCC unroll 8
        for (int byte = 0; byte < 8; byte++) by_byte[byte][word] = eight[byte];
    }
    for (int byte = 0; byte < 8; byte++) {
        efil_vector words[EFIL_VECTOR_WORDS];
        efil_transpose_words(by_byte[byte], words);
#pragma GCC unroll 8
        for (int word = 0; word < EFIL_VECTOR_WORDS; word++) square[8 * word + byte] = words[word];
    }
}

EFIL_INLINE efil_vector load_chunk(const uint8_t *bytes, size_t cells) {
    if (cells >= SIDE) return efil_load(bytes);
    efil_vector few = {0};
    memcpy(&few, bytes, cells);
    return few;
}

static bool merge_octets(const uint8_t *from, size_t boards, size_t cells, efil_vector *squares) {
    efil_vector seen = {0};
    for (size_t octet = 0; octet < SIDE; octet++) {
        size_t present = boards > 8 * octet ? efil_min(boards - 8 * octet, (size_t)8) : 0;
        for (size_t chunk = 0; chunk < chunk_count(cells); chunk++) {
            size_t start = 8 * octet * cells + chunk_start(chunk, cells);
            efil_vector merged = {0};
            for (size_t board = present; board--;) {
                efil_vector some = load_chunk(from + start + board * cells, cells);
                seen |= some;
                merged += merged + some;
            }
            squares[chunk * SIDE + octet] = merged;
        }
    }
    return !efil_any(seen & ~EACH_BYTE);
}

static void split_octets(const efil_vector *squares, size_t boards, size_t cells, uint8_t *to) {
    for (size_t board = 0; board < boards; board++, to += cells)
        for (size_t chunk = 0; chunk < chunk_count(cells); chunk++) {
            efil_vector some = squares[chunk * SIDE + board / 8] >> board % 8 & EACH_BYTE;
            if (cells >= SIDE)
                efil_store(to + chunk_start(chunk, cells), some);
            else
                memcpy(to, &some, cells);
        }
}

/* Moves each chunk between its square of merged bytes and its places in the grid. */
EFIL_INLINE void exchange_chunks(const efil_slice_grid *grid, efil_vector *squares, efil_vector *slices,
                                 bool inwards) {
    const size_t width = grid->width, cells = width * grid->height;
    for (size_t chunk = 0; chunk < chunk_count(cells); chunk++, squares += SIDE) {
        size_t start = chunk_start(chunk, cells), x = start % width;
        efil_vector *at = slices + efil_slice_place(grid, (int64_t)x, (int64_t)(start / width));
        if (inwards) transpose_bytes(squares);
        for (size_t i = 0; i < SIDE && i < cells; i++, at++) {
            if (inwards)
                *at = squares[i];
            else
                squares[i] = *at;
            if (++x == width) x = 0, at += 2;
        }
        if (!inwards) transpose_bytes(squares);
    }
}

/* The kernel's "rows" are the grid's columns, so that the loop moves along memory. */
EFIL_INLINE void step_slices(efil_circuit_kind kind, const efil_slice_grid *grid, const efil_vector *from,
                             efil_vector *to) {
    const ptrdiff_t width = (ptrdiff_t)grid->width, pitch = width + 2;
    for (size_t y = 0; y < grid->height; y++) {
        const size_t first = efil_slice_place(grid, 0, (int64_t)y);
        efil_step_across(kind, &grid->circuit, from + first, pitch, to + first, width);
    }
}

static void step_once(const efil_slice_grid *grid, efil_vector *from, efil_vector *to) {
    for (size_t i = 0; i < grid->ghost_count; i++) from[grid->ghosts[i].place] = from[grid->ghosts[i].source];
    switch (grid->circuit.kind) {
    case EFIL_CIRCUIT_LIFE: step_slices(EFIL_CIRCUIT_LIFE, grid, from, to); break;
    case EFIL_CIRCUIT_COUNTS: step_slices(EFIL_CIRCUIT_COUNTS, grid, from, to); break;
    case EFIL_CIRCUIT_TABLE: step_slices(EFIL_CIRCUIT_TABLE, grid, from, to); break;
    }
}

static bool step_group(const efil_slice_grid *grid, const uint8_t *from, uint8_t *to, size_t boards,
                       uint64_t generations, void *scratch, efil_job *job) {
    const size_t cells = grid->width * grid->height;
    efil_vector *slices[2] = {scratch, (efil_vector *)scratch + grid_vectors(grid)};
    efil_vector *squares = slices[1] + grid_vectors(grid);
    if (!merge_octets(from, boards, cells, squares)) return false;
    exchange_chunks(grid, squares, slices[0], true);
    for (uint64_t done = 0, unchecked = 0; done < generations; done++) {
        step_once(grid, slices[done % 2], slices[!(done % 2)]);
        if ((unchecked += cells) < CELLS_PER_CHECK) continue;
        if (efil_check(job) != EFIL_OK) return false;
        unchecked = 0;
    }
    exchange_chunks(grid, squares, slices[generations % 2], false);
    split_octets(squares, boards, cells, to);
    return true;
}

const efil_lane_calls EFIL_SIMD_NAME(efil_stack_lanes) = {EFIL_VECTOR_BITS, scratch_size, step_group};
