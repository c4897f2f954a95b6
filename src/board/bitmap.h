/* A rectangle of cells, a bit each. A row is `stride` words; bit 0 of its first word is its leftmost cell,
 * and the bits past `width` are 0. Eight spare words follow the last row, so a vector may be loaded from any
 * word. */
#ifndef EFIL_BOARD_BITMAP_H
#define EFIL_BOARD_BITMAP_H

#include "base/job.h"

#include <efil/board.h>

typedef struct efil_bitmap {
    int64_t width, height;
    size_t stride;
    uint64_t *words; /* NULL until it is made */
} efil_bitmap;

enum { EFIL_BITMAP_SPARE_WORDS = 8 };

/* All dead. Either side may be 0. */
efil_status efil_bitmap_new(efil_bitmap *bitmap, int64_t width, int64_t height, efil_job *job);
efil_status efil_bitmap_copy(const efil_bitmap *bitmap, efil_job *job, efil_bitmap *copy);
/* Keeps the rows that stay; new ones are dead. */
efil_status efil_bitmap_set_height(efil_bitmap *bitmap, int64_t height, efil_job *job);
/* Surrounds it with dead cells, in place: whole words on the left and right, and rows above and below. */
efil_status efil_bitmap_grow(efil_bitmap *bitmap, size_t left_words, size_t right_words, int64_t above,
                             int64_t below, efil_job *job);
/* Gives it another size, and cells that the caller must overwrite. It need not be made yet. */
efil_status efil_bitmap_reuse(efil_bitmap *bitmap, int64_t width, int64_t height, efil_job *job);
/* The same, all dead. */
efil_status efil_bitmap_blank(efil_bitmap *bitmap, int64_t width, int64_t height, efil_job *job);
/* Makes the bitmap the given window on itself, which may reach outside it. */
efil_status efil_bitmap_crop(efil_bitmap *bitmap, efil_rect window, efil_job *job);
void efil_bitmap_free(efil_bitmap *bitmap, efil_job *job);

static inline uint64_t *efil_bitmap_row(const efil_bitmap *bitmap, int64_t y) {
    return bitmap->words + (size_t)y * bitmap->stride;
}

static inline bool efil_bitmap_get(const efil_bitmap *bitmap, int64_t x, int64_t y) {
    return efil_bitmap_row(bitmap, y)[x >> 6] >> (x & 63) & 1;
}

static inline void efil_bitmap_put(efil_bitmap *bitmap, int64_t x, int64_t y, bool live) {
    uint64_t *word = &efil_bitmap_row(bitmap, y)[x >> 6];
    *word = (*word & ~((uint64_t)1 << (x & 63))) | (uint64_t)live << (x & 63);
}

/* The 64 cells of row y from x on, for any x: those outside the bitmap are dead. */
static inline uint64_t efil_bitmap_word_at(const efil_bitmap *bitmap, int64_t x, int64_t y) {
    const uint64_t *row = efil_bitmap_row(bitmap, y);
    size_t index = (size_t)(x >> 6);
    uint64_t low = index < bitmap->stride ? row[index] : 0,
             high = index + 1 < bitmap->stride ? row[index + 1] : 0;
    return low >> (x & 63) | high << 1 << (63 - (x & 63));
}

/* The bits of a row's last word that are cells. */
static inline uint64_t efil_bitmap_last_mask(const efil_bitmap *bitmap) {
    return UINT64_MAX >> (-bitmap->width & 63);
}

/* Adds to `into` the live cells in the window of that size whose top-left is (left, top) in `from`. */
void efil_bitmap_paint(const efil_bitmap *from, int64_t left, int64_t top, efil_bitmap *into);
/* `part` lies within the bitmap, or is empty. */
void efil_bitmap_fill(efil_bitmap *bitmap, efil_rect part, bool live);
bool efil_bitmap_equal(const efil_bitmap *a, const efil_bitmap *b);
uint64_t efil_bitmap_population(const efil_bitmap *bitmap, const efil_job *job);
/* The live cells' box: all 0 if there are none. */
efil_rect efil_bitmap_box(const efil_bitmap *bitmap);

#endif
