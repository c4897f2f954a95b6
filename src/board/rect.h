/* Rectangles of cells. */
#ifndef EFIL_BOARD_RECT_H
#define EFIL_BOARD_RECT_H

#include "base/job.h"
#include "base/minmax.h"

#include <efil/board.h>

/* Within this, sums and differences of two coordinates cannot overflow. */
#define EFIL_RECT_REACH ((int64_t)1 << 61)

/* EFIL_BAD_INPUT if a caller's rectangle has a negative side or lies too far out. */
efil_status efil_rect_check(efil_rect rect, efil_job *job);
efil_status efil_box_check(const efil_box *box, efil_job *job);
/* The same for one coordinate or distance. */
efil_status efil_coordinate_check(const efil_int *value, efil_job *job);
/* Where a coordinate falls on a circle of that length: from 0 to length - 1. */
uint64_t efil_residue(const efil_int *value, uint64_t length);

static inline bool efil_rect_is_empty(efil_rect rect) { return !rect.width || !rect.height; }

static inline double efil_rect_area(efil_rect rect) { return (double)rect.width * (double)rect.height; }

static inline bool efil_rect_equal(efil_rect a, efil_rect b) {
    return a.left == b.left && a.top == b.top && a.width == b.width && a.height == b.height;
}

static inline efil_rect efil_rect_grown(efil_rect rect, int64_t by) {
    return (efil_rect){rect.left - by, rect.top - by, rect.width + 2 * by, rect.height + 2 * by};
}

static inline efil_rect efil_rect_moved(efil_rect rect, int64_t dx, int64_t dy) {
    return (efil_rect){rect.left + dx, rect.top + dy, rect.width, rect.height};
}

static inline bool efil_rect_has_cell(efil_rect rect, int64_t x, int64_t y) {
    return x >= rect.left && x < rect.left + rect.width && y >= rect.top && y < rect.top + rect.height;
}

static inline bool efil_rect_holds(efil_rect outer, efil_rect inner) {
    return efil_rect_is_empty(inner) ||
           (inner.left >= outer.left && inner.left + inner.width <= outer.left + outer.width &&
            inner.top >= outer.top && inner.top + inner.height <= outer.top + outer.height);
}

/* The least rectangle that holds both. */
static inline efil_rect efil_rect_around(efil_rect a, efil_rect b) {
    if (efil_rect_is_empty(a) || efil_rect_is_empty(b)) return efil_rect_is_empty(b) ? a : b;
    int64_t left = efil_min(a.left, b.left), top = efil_min(a.top, b.top);
    return (efil_rect){left, top, efil_max(a.left + a.width, b.left + b.width) - left,
                       efil_max(a.top + a.height, b.top + b.height) - top};
}

/* All 0 if they share no cell. */
static inline efil_rect efil_rect_overlap(efil_rect a, efil_rect b) {
    int64_t left = efil_max(a.left, b.left), width = efil_min(a.left + a.width, b.left + b.width) - left;
    int64_t top = efil_max(a.top, b.top), height = efil_min(a.top + a.height, b.top + b.height) - top;
    return width > 0 && height > 0 ? (efil_rect){left, top, width, height} : (efil_rect){0};
}

/* One of the `across` by `down` nearly equal tiles that make up a rectangle. */
static inline efil_rect efil_rect_tile(efil_rect rect, int64_t across, int64_t down, int64_t column,
                                       int64_t row) {
    int64_t left = column * rect.width / across, top = row * rect.height / down;
    return (efil_rect){rect.left + left, rect.top + top, (column + 1) * rect.width / across - left,
                       (row + 1) * rect.height / down - top};
}

/* The part of a box that is within EFIL_RECT_REACH. */
efil_rect efil_box_clipped(const efil_box *box);

#endif
