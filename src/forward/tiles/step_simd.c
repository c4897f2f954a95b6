#include "forward/tiles/tiles.h"

#include "core/random.h"

enum { SIDE = EFIL_TILE_SIDE, MARGIN = EFIL_TILE_MARGIN };

static uint64_t fingerprint_of(const uint64_t *rows) {
    efil_vector sum = {0}, sum_of_sums = {0};
#pragma GCC unroll 16
    for (int y = 0; y < EFIL_WINDOW_SIDE; y += EFIL_VECTOR_WORDS) {
        sum += efil_load(rows + y);
        sum_of_sums += sum;
    }
    efil_vector both = sum ^ (sum_of_sums << 29 | sum_of_sums >> 35);
    uint64_t fingerprint = 0;
    for (int i = 0; i < EFIL_VECTOR_WORDS; i++)
        fingerprint += (both[i] ^ both[i] >> 32) * efil_mix((uint64_t)i + 1);
    return efil_mix(fingerprint);
}

/* Fills window rows from `at` on with rows of three tiles side by side. Returns a bit for each that is live.
 */
EFIL_INLINE uint64_t gather(const efil_tiles *plane, const uint32_t three[3], efil_rows range,
                            uint64_t *window, int at) {
    const uint64_t *west = plane->tiles[three[0]].rows[plane->present];
    const uint64_t *middle = plane->tiles[three[1]].rows[plane->present];
    const uint64_t *east = plane->tiles[three[2]].rows[plane->present];
    uint64_t live = 0;
#pragma GCC unroll 12
    for (int y = range.first; y < range.end; y += EFIL_VECTOR_WORDS, at += EFIL_VECTOR_WORDS) {
        efil_vector cells = efil_load(west + y) >> SIDE | efil_load(middle + y) | efil_load(east + y) << SIDE;
        efil_store(window + at, cells);
        live |= efil_live_words(cells) << at;
    }
    return live;
}

static efil_change step_tile(const efil_tiles *plane, uint32_t index, efil_window *window) {
    efil_tile *tile = &plane->tiles[index];
    efil_rows awake = efil_rows_of(plane->awake_rows[index]);
    uint64_t *rows = efil_window_rows(window, 0);
    uint64_t live = gather(plane, tile->around[0], (efil_rows){SIDE - MARGIN, SIDE}, rows, 0) |
                    gather(plane, tile->around[1], (efil_rows){0, SIDE}, rows, MARGIN) |
                    gather(plane, tile->around[2], (efil_rows){0, MARGIN}, rows, MARGIN + SIDE);
    efil_change change = {.fingerprint = efil_tiles_watched(plane) ? fingerprint_of(rows) : 0};
    awake = (efil_rows){awake.first & -EFIL_VECTOR_WORDS,
                        (awake.end + EFIL_VECTOR_WORDS - 1) & -EFIL_VECTOR_WORDS};
    live &= UINT64_MAX << awake.first & UINT64_MAX >> (SIDE - awake.end);
    EFIL_SIMD_NAME(efil_window_advance)
    (window, &plane->circuit, live, (efil_rows){awake.first + MARGIN, awake.end + MARGIN}, plane->stride);

    const uint64_t *result = efil_window_rows(window, plane->stride) + MARGIN,
                   *present = tile->rows[plane->present];
    uint64_t *next = tile->rows[!plane->present];

    efil_vector columns = {0};
    for (int y = awake.first; y < awake.end; y += EFIL_VECTOR_WORDS) {
        efil_vector cells = efil_load(result + y) & EFIL_TILE_COLUMNS,
                    changed = cells ^ efil_load(present + y);
        efil_store(next + y, cells);
        change.rows |= efil_live_words(changed) << y;
        columns |= changed;
    }
    for (int i = 0; i < EFIL_VECTOR_WORDS; i++) change.columns |= columns[i];
    return change;
}

void EFIL_SIMD_NAME(efil_tiles_step)(const efil_tiles *plane, uint32_t first, uint32_t end,
                                     efil_window *window) {
    for (uint32_t place = first; place < end; place++)
        plane->changes[place] = step_tile(plane, plane->awake[place], window);
    window->work += (uint64_t)EFIL_TILE_COST * (end - first);
}
