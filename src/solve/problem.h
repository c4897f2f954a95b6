/* One step backwards, stated once for every topology.
 *
 * The *child* is the rectangle of cells that a parent must get right. Each of its cells is decided by nine
 * *places*, which together make a grid one cell larger all round. A place holds a *variable*, that is, a cell
 * of the parent numbered row by row, or else is fixed dead. A topology is nothing more than that assignment:
 *
 *     bounded   the parent is the child's size, and the places around it are fixed dead
 *     joined    the places around it hold its own cells again
 *     plane     the parent is the frame grown by the margin; the child is one cell larger still, and dead
 *     patch     every place next to a specified cell is a variable, and the rest are fixed dead
 *
 * The calls here take coordinates from the child's top-left cell. */
#ifndef EFIL_SOLVE_PROBLEM_H
#define EFIL_SOLVE_PROBLEM_H

#include "board/board.h"

enum { EFIL_FIXED_DEAD = -1, EFIL_MAX_PROBLEM_CELLS = 1 << 28 };

typedef struct efil_problem {
    efil_rule rule;
    efil_topology topology;
    efil_rect child, parent;   /* in the board's coordinates */
    efil_bitmap live, unknown; /* each covers the child; an unknown cell is dead in `live` */
} efil_problem;

/* EFIL_OUT_OF_REACH for a parent of more than EFIL_MAX_PROBLEM_CELLS. */
efil_status efil_problem_check_size(double cells, efil_job *job);

/* `frame` places `live` and `unknown`, which have its size. Either may be NULL or unmade, and both are
 * copied. The margin matters only on the plane. On failure there is nothing to free. */
efil_status efil_problem_init(efil_problem *problem, const efil_rule *rule, const efil_topology *topology,
                              efil_rect frame, const efil_bitmap *live, const efil_bitmap *unknown,
                              int64_t margin, efil_job *job);
efil_status efil_problem_of_board(efil_problem *problem, const efil_board *board, int64_t margin,
                                  efil_job *job);
void efil_problem_free(efil_problem *problem, efil_job *job);

static inline size_t efil_problem_variables(const efil_problem *problem) {
    return (size_t)problem->parent.width * (size_t)problem->parent.height;
}

static inline efil_cell efil_problem_wanted(const efil_problem *problem, int64_t x, int64_t y) {
    if (efil_bitmap_get(&problem->unknown, x, y)) return EFIL_UNSPECIFIED;
    return efil_bitmap_get(&problem->live, x, y) ? EFIL_LIVE : EFIL_DEAD;
}

/* What the place at (x, y) holds, for x from -1 to the child's width and y from -1 to its height. On a patch
 * with unspecified cells, some of the parent's cells are in no place: they are dead in every parent. */
int32_t efil_problem_place(const efil_problem *problem, int64_t x, int64_t y);
/* Entry i is the place that gives bit i of the cell's neighbourhood. A variable may come more than once. */
void efil_problem_neighbours(const efil_problem *problem, int64_t x, int64_t y, int32_t places[9]);

#endif
