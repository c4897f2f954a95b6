#include "objects/soups/universe.h"

#include "base/minmax.h"
#include "base/population.h"
#include "board/tree/tree.h"

#include <string.h>

enum { WIDTH = EFIL_STRIP_WIDTH, MARGIN = EFIL_TILE_MARGIN, BAND = EFIL_BAND_ROWS };

/* What was added may have been this much further out two generations ago. */
enum { PAST_REACH = 2 };

static efil_rect extent_of(uint32_t strips, efil_bands bands) {
    if (!strips) return (efil_rect){0};
    int first_strip = __builtin_ctz(strips), first_band = efil_first_band(bands);
    return (efil_rect){first_strip * WIDTH, first_band * BAND,
                       (32 - __builtin_clz(strips) - first_strip) * WIDTH,
                       (efil_end_band(bands) - first_band) * BAND};
}

efil_rect efil_universe_extent(const efil_universe *universe) {
    return extent_of(universe->used_strips, universe->used_bands);
}

void efil_universe_clear(efil_universe *universe) {
    for (uint32_t strips = universe->used_strips; strips; strips &= strips - 1) {
        int strip = __builtin_ctz(strips);
        for (efil_bands bands = universe->occupied[strip]; bands; bands &= bands - 1)
            memset(universe->rows[strip] + efil_first_band(bands) * BAND, 0, BAND * sizeof(uint64_t));
        universe->awake[strip] = universe->occupied[strip] = 0;
    }
    universe->used_bands = 0;
    universe->awake_strips = universe->used_strips = universe->step = universe->ship_count = 0;
    universe->ships_safe_until = UINT32_MAX;
    memset(universe->populations, 0, sizeof universe->populations);
}

/* The part of a rectangle that is on the field, in cells and as strips and bands. */
typedef struct region {
    int left, right, top, bottom; /* the last column and row, not one past them */
    efil_bands bands;
} region;

static bool region_of(efil_rect rect, region *part) {
    *part =
        (region){(int)efil_max(rect.left, 0), (int)efil_min(rect.left + rect.width, EFIL_STRIPS * WIDTH) - 1,
                 (int)efil_max(rect.top, 0), (int)efil_min(rect.top + rect.height, EFIL_BANDS * BAND) - 1, 0};
    if (part->left > part->right || part->top > part->bottom) return false;
    part->bands =
        ~(efil_bands)0 << part->top / BAND & ~(efil_bands)0 >> (EFIL_BANDS - 1 - part->bottom / BAND);
    return true;
}

void efil_universe_add(efil_universe *universe, const efil_bitmap *cells, int64_t left, int64_t top) {
    efil_rect box = {left, top, cells->width, cells->height};
    region woken, filled;
    if (!region_of(efil_rect_grown(box, EFIL_STRIDE + PAST_REACH), &woken) || !region_of(box, &filled)) {
        universe->used_strips |= 1;
        return;
    }
    for (int strip = woken.left / WIDTH; strip <= woken.right / WIDTH; strip++) {
        universe->awake[strip] |= woken.bands;
        universe->awake_strips |= 1U << strip;
    }
    universe->used_strips |= universe->awake_strips;
    universe->used_bands |= woken.bands;
    for (int strip = filled.left / WIDTH; strip <= filled.right / WIDTH; strip++) {
        universe->occupied[strip] |= filled.bands;
        for (int y = filled.top; y <= filled.bottom; y++)
            universe->rows[strip][y] |=
                efil_bitmap_word_at(cells, strip * WIDTH - MARGIN - left, y - top) & EFIL_TILE_COLUMNS;
    }
}

bool efil_universe_is_clear(const efil_universe *universe, efil_rect window) {
    region part;
    if (!region_of(window, &part)) return true;
    for (int strip = part.left / WIDTH; strip <= part.right / WIDTH; strip++) {
        if (!(universe->occupied[strip] & part.bands)) continue;
        uint64_t live = 0;
        for (int y = part.top; y <= part.bottom; y++) live |= universe->rows[strip][y];
        int first = efil_max(part.left - strip * WIDTH, 0),
            last = efil_min(part.right - strip * WIDTH, WIDTH - 1);
        if (live >> (MARGIN + first) << (63 - last + first)) return false;
    }
    return true;
}

uint64_t efil_universe_population(const efil_universe *universe, const efil_job *job) {
    uint64_t population = 0;
    for (uint32_t strips = universe->used_strips; strips; strips &= strips - 1) {
        int strip = __builtin_ctz(strips);
        efil_bands bands = universe->occupied[strip];
        if (bands)
            population += EFIL_SIMD_PICK(efil_population, job->budget.simd)(
                universe->rows[strip] + efil_first_band(bands) * BAND,
                (size_t)(efil_end_band(bands) - efil_first_band(bands)) * BAND);
    }
    return population;
}

efil_status efil_universe_paint(const efil_universe *universe, efil_job *job, efil_bitmap *cells,
                                efil_rect *frame) {
    uint32_t occupied = 0;
    efil_bands all_bands = 0;
    for (uint32_t strips = universe->used_strips; strips; strips &= strips - 1) {
        all_bands |= universe->occupied[__builtin_ctz(strips)];
        occupied |= universe->occupied[__builtin_ctz(strips)] ? strips & -strips : 0;
    }
    *frame = extent_of(occupied, all_bands);
    *frame = (efil_rect){frame->left - MARGIN, frame->top - MARGIN, frame->width + 2 * MARGIN,
                         frame->height + 2 * MARGIN};
    EFIL_TRY(efil_bitmap_blank(cells, frame->width, frame->height, job));
    for (; occupied; occupied &= occupied - 1) {
        int strip = __builtin_ctz(occupied);
        for (efil_bands bands = universe->occupied[strip]; bands; bands &= bands - 1) {
            int top = efil_first_band(bands) * BAND;
            efil_paint_words(universe->rows[strip] + top, BAND, strip * WIDTH - MARGIN - frame->left,
                             top - frame->top, cells);
        }
    }
    return EFIL_OK;
}
