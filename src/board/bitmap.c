#include "board/bitmap.h"

#include "base/memory.h"
#include "base/population.h"
#include "board/rect.h"

#include <assert.h>
#include <string.h>

static size_t word_count(const efil_bitmap *bitmap) { return bitmap->stride * (size_t)bitmap->height; }

/* A size that no allocation can meet stands for any that a size_t cannot hold. */
static const size_t TOO_MANY = SIZE_MAX / 2;

static size_t stride_for(int64_t width) {
    assert(width >= 0);
    return (size_t)efil_min(((uint64_t)width + 63) / 64, (uint64_t)TOO_MANY);
}

efil_status efil_bitmap_new(efil_bitmap *bitmap, int64_t width, int64_t height, efil_job *job) {
    *bitmap = (efil_bitmap){.width = width, .stride = stride_for(width)};
    return efil_bitmap_set_height(bitmap, height, job);
}

efil_status efil_bitmap_set_height(efil_bitmap *bitmap, int64_t height, efil_job *job) {
    assert(height >= 0);
    size_t count;
    if (__builtin_mul_overflow(bitmap->stride, (uint64_t)height, &count) || count > TOO_MANY)
        count = TOO_MANY;
    uint64_t *words = efil_resize(job, bitmap->words, count + EFIL_BITMAP_SPARE_WORDS, sizeof *words);
    if (!words) return efil_failure(job);
    if (bitmap->words) memset(words + count, 0, EFIL_BITMAP_SPARE_WORDS * sizeof *words);
    bitmap->words = words;
    bitmap->height = height;
    return EFIL_OK;
}

efil_status efil_bitmap_copy(const efil_bitmap *bitmap, efil_job *job, efil_bitmap *copy) {
    EFIL_TRY(efil_bitmap_new(copy, bitmap->width, bitmap->height, job));
    memcpy(copy->words, bitmap->words, word_count(bitmap) * sizeof *bitmap->words);
    return EFIL_OK;
}

efil_status efil_bitmap_reuse(efil_bitmap *bitmap, int64_t width, int64_t height, efil_job *job) {
    if (bitmap->words && bitmap->width == width && bitmap->height == height) return EFIL_OK;
    efil_bitmap resized = {.width = width, .stride = stride_for(width), .words = bitmap->words};
    EFIL_TRY(efil_bitmap_set_height(&resized, height, job));
    *bitmap = resized;
    return EFIL_OK;
}

efil_status efil_bitmap_blank(efil_bitmap *bitmap, int64_t width, int64_t height, efil_job *job) {
    EFIL_TRY(efil_bitmap_reuse(bitmap, width, height, job));
    memset(bitmap->words, 0, bitmap->stride * (size_t)height * sizeof *bitmap->words);
    return EFIL_OK;
}

efil_status efil_bitmap_grow(efil_bitmap *bitmap, size_t left_words, size_t right_words, int64_t above,
                             int64_t below, efil_job *job) {
    const efil_bitmap old = *bitmap;
    const size_t word = sizeof *old.words;
    EFIL_TRY(efil_bitmap_reuse(bitmap, old.width + 64 * (int64_t)(left_words + right_words),
                               above + old.height + below, job));
    /* From the last row up, so that none is overwritten before it has moved. */
    uint64_t *filled = efil_bitmap_row(bitmap, above + old.height);
    for (int64_t y = old.height; y--;) {
        uint64_t *row = efil_bitmap_row(bitmap, above + y) + left_words;
        memmove(row, bitmap->words + (size_t)y * old.stride, old.stride * word);
        memset(row + old.stride, 0, (size_t)(filled - row - (ptrdiff_t)old.stride) * word);
        filled = row;
    }
    memset(bitmap->words, 0, (size_t)(filled - bitmap->words) * word);
    return EFIL_OK;
}

efil_status efil_bitmap_crop(efil_bitmap *bitmap, efil_rect window, efil_job *job) {
    if (!window.left && !window.top && window.width == bitmap->width && window.height == bitmap->height)
        return EFIL_OK;
    efil_bitmap cropped;
    EFIL_TRY(efil_bitmap_new(&cropped, window.width, window.height, job));
    efil_bitmap_paint(bitmap, window.left, window.top, &cropped);
    efil_bitmap_free(bitmap, job);
    *bitmap = cropped;
    return EFIL_OK;
}

void efil_bitmap_free(efil_bitmap *bitmap, efil_job *job) {
    efil_release(job, bitmap->words);
    *bitmap = (efil_bitmap){0};
}

void efil_bitmap_paint(const efil_bitmap *from, int64_t left, int64_t top, efil_bitmap *into) {
    if (!from->width || !into->width) return;
    if (left >= from->width || left <= -into->width || top >= from->height || top <= -into->height) return;
    int64_t last_word = (int64_t)into->stride - 1, first = left < 0 ? -left / 64 : 0;
    int64_t last = efil_min((from->width - 1 - left) / 64, last_word);
    for (int64_t y = top < 0 ? -top : 0; last >= 0 && y < into->height && top + y < from->height; y++) {
        uint64_t *row = efil_bitmap_row(into, y);
        for (int64_t i = first; i <= last; i++) row[i] |= efil_bitmap_word_at(from, left + 64 * i, top + y);
        if (last == last_word) row[last] &= efil_bitmap_last_mask(into);
    }
}

void efil_bitmap_fill(efil_bitmap *bitmap, efil_rect part, bool live) {
    assert(efil_rect_holds((efil_rect){0, 0, bitmap->width, bitmap->height}, part));
    const int64_t right = part.left + part.width;
    for (int64_t y = part.top; y < part.top + part.height && part.width; y++)
        for (int64_t i = part.left / 64; 64 * i < right; i++) {
            uint64_t mask = UINT64_MAX << efil_max(part.left - 64 * i, 0) &
                            UINT64_MAX >> efil_max(64 * i + 64 - right, 0);
            uint64_t *word = &efil_bitmap_row(bitmap, y)[i];
            *word = live ? *word | mask : *word & ~mask;
        }
}

bool efil_bitmap_equal(const efil_bitmap *a, const efil_bitmap *b) {
    return a->width == b->width && a->height == b->height &&
           memcmp(a->words, b->words, word_count(a) * sizeof *a->words) == 0;
}

uint64_t efil_bitmap_population(const efil_bitmap *bitmap, const efil_job *job) {
    return EFIL_SIMD_PICK(efil_population, job->budget.simd)(bitmap->words, word_count(bitmap));
}

/* Each row is searched only outside the box so far, so a full bitmap costs its height. */
efil_rect efil_bitmap_box(const efil_bitmap *bitmap) {
    size_t count = word_count(bitmap), first = 0, last = count;
    while (first < count && !bitmap->words[first]) first++;
    if (first == count) return (efil_rect){0};
    do last--;
    while (!bitmap->words[last]);
    int64_t top = (int64_t)(first / bitmap->stride), bottom = (int64_t)(last / bitmap->stride);
    int64_t left = bitmap->width - 1, right = 0;
    for (int64_t y = top; y <= bottom && (left > 0 || right < bitmap->width - 1); y++) {
        const uint64_t *row = efil_bitmap_row(bitmap, y);
        int64_t low = 0, high = (int64_t)bitmap->stride - 1;
        while (low < left / 64 && !row[low]) low++;
        while (high > right / 64 && !row[high]) high--;
        if (row[low] && 64 * low + __builtin_ctzll(row[low]) < left)
            left = 64 * low + __builtin_ctzll(row[low]);
        if (row[high] && 64 * high + 63 - __builtin_clzll(row[high]) > right)
            right = 64 * high + 63 - __builtin_clzll(row[high]);
    }
    return (efil_rect){left, top, right - left + 1, bottom - top + 1};
}
