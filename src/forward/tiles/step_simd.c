#include "forward/tiles/tiles.h"

#include "base/random.h"
#include "forward/kernel/window_lanes.h"

enum { SIDE = EFIL_TILE_SIDE, MARGIN = EFIL_TILE_MARGIN, WORDS = EFIL_VECTOR_WORDS };

/* A vector of the rows of a tile's window, from `y` down. */
EFIL_INLINE efil_vector read_rows(const efil_tiles *plane, const efil_tile *tile, int y) {
    int band = (y >= MARGIN) + (y >= MARGIN + SIDE), row = y + SIDE - MARGIN - band * SIDE;
    const uint32_t *three = tile->around[band];
    return efil_load(plane->tiles[three[0]].rows[plane->present] + row) >> SIDE |
           efil_load(plane->tiles[three[1]].rows[plane->present] + row) |
           efil_load(plane->tiles[three[2]].rows[plane->present] + row) << SIDE;
}

static uint64_t fingerprint_of(const efil_tiles *plane, const efil_tile *tile) {
    efil_vector sum = {0}, sum_of_sums = {0};
#pragma GCC unroll 16
    for (int y = 0; y < EFIL_WINDOW_SIDE; y += WORDS) {
        sum += read_rows(plane, tile, y);
        sum_of_sums += sum;
    }
    efil_vector both = sum ^ (sum_of_sums << 29 | sum_of_sums >> 35);
    uint64_t fingerprint = 0;
#pragma GCC unroll 8
    for (int i = 0; i < WORDS; i++) fingerprint += (both[i] ^ both[i] >> 32) * efil_mix((uint64_t)i + 1);
    return efil_mix(fingerprint);
}

/* A tile that is about to be stepped. */
typedef struct task {
    efil_tile *tile;
    efil_change *change;
    efil_rows awake; /* in whole vectors */
} task;

/* The result's vectors of rows lie `pitch` words apart. */
EFIL_INLINE void write_rows(const efil_tiles *plane, task one, const uint64_t *result, ptrdiff_t pitch) {
    const uint64_t *present = one.tile->rows[plane->present];
    uint64_t *next = one.tile->rows[!plane->present], rows = 0, all_columns = 0;
    efil_vector columns = {0};
    for (int y = one.awake.first; y < one.awake.end; y += WORDS, result += pitch) {
        efil_vector cells = efil_load(result) & EFIL_TILE_COLUMNS, changed = cells ^ efil_load(present + y);
        efil_store(next + y, cells);
        rows |= efil_live_words(changed) << y;
        columns |= changed;
    }
#pragma GCC unroll 8
    for (int i = 0; i < WORDS; i++) all_columns |= columns[i];
    one.change->rows = rows;
    one.change->columns = all_columns;
}

/* Returns a bit for each row that is live. */
static uint64_t fill_window(const efil_tiles *plane, const efil_tile *tile, uint64_t *restrict rows) {
    uint64_t live = 0;
#pragma GCC unroll 16
    for (int y = 0; y < EFIL_WINDOW_SIDE; y += WORDS) {
        efil_vector cells = read_rows(plane, tile, y);
        *(efil_vector *)(rows + y) = cells;
        live |= efil_live_words(cells) << y;
    }
    return live;
}

EFIL_INLINE void step_one(const efil_tiles *plane, task one, efil_window *window) {
    uint64_t live = fill_window(plane, one.tile, efil_window_rows(window, 0));
    live &= UINT64_MAX << one.awake.first & UINT64_MAX >> (SIDE - one.awake.end);
    efil_rows wanted = {one.awake.first + MARGIN, one.awake.end + MARGIN};
    efil_window_function *advance = EFIL_SIMD_NAME(efil_window_advance);
    advance(window, &plane->circuit, live, wanted, plane->stride);
    write_rows(plane, one, efil_window_rows(window, plane->stride) + wanted.first, WORDS);
}

/* The tiles have equally many rows awake, and their windows are moved up to make those level. */
EFIL_INLINE efil_rows read_lanes(const efil_tiles *plane, const task tasks[WORDS], efil_vector *rows) {
    efil_vector square[WORDS];
    efil_rows wanted = {MARGIN, MARGIN + tasks->awake.end - tasks->awake.first};
    for (int y = (MARGIN - plane->stride) & -WORDS; y < wanted.end + plane->stride; y += WORDS) {
#pragma GCC unroll 8
        for (int i = 0; i < WORDS; i++) square[i] = read_rows(plane, tasks[i].tile, tasks[i].awake.first + y);
        efil_transpose_words(square, rows + y);
    }
    return wanted;
}

EFIL_INLINE void write_lanes(const efil_tiles *plane, const task *tasks, int count, efil_vector *rows,
                             efil_rows wanted) {
    for (int y = wanted.first; y < wanted.end; y += WORDS) efil_transpose_words(rows + y, rows + y);
    for (int i = 0; i < count; i++)
        write_rows(plane, tasks[i], (const uint64_t *)&rows[MARGIN + i], WORDS * WORDS);
}

static void step_in_lanes(const efil_tiles *plane, const task tasks[WORDS], efil_window *window) {
    efil_vector rows[EFIL_WINDOW_SIDE];
    efil_rows wanted = read_lanes(plane, tasks, rows);
    window->work += efil_lanes_advance(&plane->circuit, rows, wanted, plane->stride);
    write_lanes(plane, tasks, WORDS, rows, wanted);
}

/* The tile at a place in the list of those awake. Its rows are rounded out to multiples of `unit`. */
EFIL_INLINE task task_at(const efil_tiles *plane, uint32_t place, int unit) {
    uint32_t index = plane->awake[place];
    efil_rows awake = efil_rows_of(plane->awake_rows[index]);
    task one = {
        &plane->tiles[index], &plane->changes[place], {awake.first & -unit, (awake.end + unit - 1) & -unit}};
    one.change->fingerprint = efil_tiles_watched(plane) ? fingerprint_of(plane, one.tile) : 0;
    return one;
}

void EFIL_SIMD_NAME(efil_tiles_step)(const efil_tiles *plane, uint32_t first, uint32_t end,
                                     efil_window *window) {
    enum { HEIGHTS = SIDE / WORDS };
    task queues[HEIGHTS][WORDS];
    int queued[HEIGHTS] = {0};
    for (uint32_t place = first; place < end; place++) {
        task one = task_at(plane, place, WORDS);
        if (!efil_lanes_pays(plane->circuit.kind)) {
            step_one(plane, one, window);
            continue;
        }
        int height = (one.awake.end - one.awake.first) / WORDS - 1;
        queues[height][queued[height]] = one;
        queued[height] = (queued[height] + 1) % WORDS;
        if (!queued[height]) step_in_lanes(plane, queues[height], window);
    }
    for (int height = 0; height < HEIGHTS; height++)
        for (int i = 0; i < queued[height]; i++) step_one(plane, queues[height][i], window);
    window->work += (uint64_t)EFIL_TILE_COST * (end - first);
}

/* ---- Stepping with tallies, which is always in lanes, since there a row's cells are summed with no shuffle
 * ---- */

enum { BAND = EFIL_TALLY_ROWS, BANDS = EFIL_TALLY_BANDS };

/* How many bits are set in each group of four. */
EFIL_INLINE efil_vector count_by_fours(efil_vector bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    return (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
}

EFIL_INLINE efil_vector sum_by_bytes(efil_vector fours) {
    return (fours & 0x0F0F0F0F0F0F0F0F) + (fours >> 4 & 0x0F0F0F0F0F0F0F0F);
}

/* Adders bring eight rows down to four, whose bits are then counted. */
EFIL_INLINE efil_vector band_population(const efil_vector rows[BAND]) {
    efil_row a = efil_row_of(rows[0], rows[1], rows[2]), b = efil_row_of(rows[3], rows[4], rows[5]);
    efil_row ones = efil_row_of(a.low, b.low, rows[6]), twos = efil_row_of(a.high, b.high, ones.high);
    efil_vector bytes = sum_by_bytes(count_by_fours(ones.low) + count_by_fours(rows[7])) +
                        (sum_by_bytes(count_by_fours(twos.low) + (count_by_fours(twos.high) << 1)) << 1);
    bytes = (bytes >> 8 & 0x000000FF00FF00FF) + (bytes >> 16 & 0x000000FF00FF00FF);
    return (bytes + (bytes >> 16) + (bytes >> 32)) & 0xFFFF;
}

/* Any live cell in a row makes a sum carry into that row's bit of the top byte. */
EFIL_INLINE efil_vector band_outline(const efil_vector rows[BAND]) {
    efil_vector columns = {0}, live = {0};
#pragma GCC unroll 8
    for (int y = 0; y < BAND; y++) {
        const uint64_t bit = (uint64_t)1 << (MARGIN + SIDE + y);
        columns |= rows[y];
        live |= ((rows[y] & EFIL_TILE_COLUMNS) + (bit - 1)) & bit;
    }
    return (columns & EFIL_TILE_COLUMNS) | live >> (MARGIN + SIDE);
}

/* Steps from 1 to WORDS tiles, the first being the tallest, and adds to `growth` by generation. */
static void tally_in_lanes(const efil_tiles *plane, task tasks[WORDS], int count, efil_window *window,
                           uint64_t growth[MARGIN]) {
    int height = tasks->awake.end - tasks->awake.first;
    for (int i = 1; i < WORDS; i++) {
        if (i >= count) tasks[i] = tasks[0];
        int first = efil_min(tasks[i].awake.first, SIDE - height);
        tasks[i].awake = (efil_rows){first, first + height};
    }
    efil_vector rows[EFIL_WINDOW_SIDE], populations[BANDS][MARGIN], outlines[BANDS][MARGIN];
    efil_rows wanted = read_lanes(plane, tasks, rows);
    for (int done = 0; done < MARGIN; done++) {
        int spare = plane->stride - 1 - done;
        if (spare >= 0)
            window->work += efil_lanes_advance(&plane->circuit, rows,
                                               (efil_rows){wanted.first - spare, wanted.end + spare}, 1);
        for (int band = 0; band < height / BAND; band++) {
            populations[band][done] =
                spare >= 0 ? band_population(&rows[MARGIN + band * BAND]) : efil_broadcast(0);
            outlines[band][done] = spare >= 0 ? band_outline(&rows[MARGIN + band * BAND]) : efil_broadcast(0);
        }
    }
    write_lanes(plane, tasks, count, rows, wanted);
    for (int band = 0; band < height / BAND; band++)
        for (int done = 0; done < MARGIN; done += WORDS) {
            efil_vector *population = &populations[band][done], *outline = &outlines[band][done];
            efil_vector grown = efil_load(growth + done);
            efil_transpose_words(population, population);
            efil_transpose_words(outline, outline);
            for (int i = 0; i < count; i++) {
                efil_tile_tally *tally = &plane->trace->tallies[tasks[i].tile - plane->tiles];
                int own = tasks[i].awake.first / BAND + band;
                grown += population[i] - efil_load(&tally->populations[own][done]);
                efil_store(&tally->populations[own][done], population[i]);
                efil_store(&tally->outlines[own][done], outline[i]);
            }
            efil_store(growth + done, grown);
        }
}

void EFIL_SIMD_NAME(efil_tiles_step_and_tally)(const efil_tiles *plane, uint32_t first, uint32_t end,
                                               efil_window *window) {
    task queues[BANDS][WORDS], rest[WORDS];
    int queued[BANDS] = {0}, count = 0;
    uint64_t growth[MARGIN] = {0};
    for (uint32_t place = first; place < end; place++) {
        task one = task_at(plane, place, BAND);
        int height = (one.awake.end - one.awake.first) / BAND - 1;
        queues[height][queued[height]] = one;
        queued[height] = (queued[height] + 1) % WORDS;
        if (!queued[height]) tally_in_lanes(plane, queues[height], WORDS, window, growth);
    }
    for (int height = BANDS - 1; height >= 0; height--)
        for (int i = 0; i < queued[height]; i++) {
            rest[count] = queues[height][i];
            count = (count + 1) % WORDS;
            if (!count) tally_in_lanes(plane, rest, WORDS, window, growth);
        }
    if (count) tally_in_lanes(plane, rest, count, window, growth);
    for (int i = 0; i < MARGIN; i++) plane->trace->populations[i] += (int64_t)growth[i];
    window->work += (uint64_t)EFIL_TILE_COST * (end - first);
}
