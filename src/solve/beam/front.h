/* The two earliest generations of a past that is being built: the *parent*, which may still have faults, and
 * its *child*. The later ones follow from the child, and are not kept.
 *
 * A front always wraps round. Any other grid than a torus gets a border of locked cells, which stay dead. */
#ifndef EFIL_SOLVE_BEAM_FRONT_H
#define EFIL_SOLVE_BEAM_FRONT_H

#include "board/board.h"
#include "solve/beam/trellis.h"

/* A cell of any generation: from the highest place, how far back it is, its row and its column. */
typedef uint32_t efil_front_cell;
enum { EFIL_FRONT_SIDE = 2040, EFIL_FRONT_STRIDE = 2048, EFIL_FRONT_DEPTH = 1025 };
_Static_assert((uint64_t)EFIL_FRONT_DEPTH *EFIL_FRONT_SIDE *EFIL_FRONT_STRIDE <= UINT32_MAX, "a cell fits");

enum {
    EFIL_CHILD_LIVES = 1,
    EFIL_LOCKED = 2,
    EFIL_OFF_GRID = 4, /* it has no gate */
    EFIL_UNSPECIFIED_IN_TARGET = 8,
    EFIL_UNDRAFTED = 16, /* the parent's cell is not yet chosen */
    EFIL_MISSED = 32,    /* the target's cell comes out wrong */
};

typedef struct efil_front {
    const efil_energy *energy;
    efil_rect area; /* in the board's coordinates; all others here count from its corner */
    efil_rect open; /* the cells that are not locked */
    bool wraps;     /* the board is a torus, so nothing is locked */
    int depth;      /* of the parent */
    int miss;       /* the energy of a missed cell */
    uint8_t *flags;
    uint16_t *blocks;        /* the parent's, each at its bottom-right cell */
    int32_t *columns, *rows; /* where a coordinate, which may be outside, leads in those */
    int64_t faults;
} efil_front;

/* Whether a board can be put on a front at all. On the plane and a patch, `margin` is the room around it. */
bool efil_front_suits(const efil_board *board, efil_rect frame, int64_t margin);
/* With the board as its parent, at depth 0. It must be freed even if this fails. */
efil_status efil_front_init(efil_front *front, const efil_board *board, efil_rect frame, int64_t margin,
                            const efil_energy *energy, efil_job *job);
void efil_front_free(efil_front *front, efil_job *job);

static inline size_t efil_front_size(const efil_front *front) {
    return (size_t)(front->area.width * front->area.height);
}

/* The open cells, in the board's coordinates. */
static inline efil_rect efil_front_room(const efil_front *front) {
    return efil_rect_moved(front->open, front->area.left, front->area.top);
}

/* Coordinates may lie outside by up to twice a window's side. */
enum { EFIL_FRONT_OVERHANG = 2 * EFIL_CUTOUT_SIDE };
static inline size_t efil_front_at(const efil_front *front, int x, int y) {
    return (size_t)(front->rows[y + EFIL_FRONT_OVERHANG] * front->area.width +
                    front->columns[x + EFIL_FRONT_OVERHANG]);
}

static inline efil_front_cell efil_front_cell_at(const efil_front *front, int depth, int x, int y) {
    return (uint32_t)(depth * EFIL_FRONT_SIDE + front->rows[y + EFIL_FRONT_OVERHANG]) * EFIL_FRONT_STRIDE +
           (uint32_t)front->columns[x + EFIL_FRONT_OVERHANG];
}
static inline int efil_cell_x(efil_front_cell cell) { return (int)(cell % EFIL_FRONT_STRIDE); }
static inline int efil_cell_y(efil_front_cell cell) {
    return (int)(cell / EFIL_FRONT_STRIDE % EFIL_FRONT_SIDE);
}
static inline int efil_cell_depth(efil_front_cell cell) {
    return (int)(cell / EFIL_FRONT_STRIDE / EFIL_FRONT_SIDE);
}
static inline size_t efil_front_place(const efil_front *front, efil_front_cell cell) {
    return (size_t)(efil_cell_y(cell) * front->area.width + efil_cell_x(cell));
}

bool efil_front_is_fault(const efil_front *front, int x, int y);
/* Flips cells, so that a second call undoes the first. Returns the change in energy, with faults and misses.
 */
int efil_front_flip(efil_front *front, const efil_front_cell *cells, size_t count);

/* The parent becomes the child of an empty, undrafted one. Returns the child's population, and a box of the
 * open cells that a parent may need. */
uint64_t efil_front_go_back(efil_front *front, efil_rect *box);
/* Makes a bitmap, laid out as `frame` in the board's coordinates, the parent at some depth. The child is then
 * meaningless, so efil_front_go_back must come next. */
void efil_front_load(efil_front *front, const efil_bitmap *cells, efil_rect frame, int depth);
/* The parent's cells in `frame`. */
efil_status efil_front_save(const efil_front *front, efil_rect frame, efil_job *job, efil_bitmap *cells);

/* The largest rectangle within `rect`, about its middle, whose cells can be free in one window. */
efil_rect efil_front_fit(const efil_front *front, efil_rect rect);
/* Copies out a fitted rectangle and its rim. Every open cell of the rectangle is free, and if the two are the
 * whole of a torus, so is the rim. */
void efil_front_cut(const efil_front *front, efil_rect rect, efil_cutout *window);

#endif
