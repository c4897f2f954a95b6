/* Changing a board in place. After a failure it is as it was.
 *
 * On the plane a cell may be anywhere, and a frame grows to hold new live cells. On any other surface the
 * frame is the grid, and a live or '?' cell off it is EFIL_BAD_INPUT. A huge pattern costs its distinct
 * squares, not its area. An efil_rect or efil_point must lie within 2^61 of the origin. */
#ifndef EFIL_EDIT_H
#define EFIL_EDIT_H

#include "board.h"

EFIL_BEGIN_EXPORTS

/* ---- Cells -------------------------------------------------------------------------------------------- */

efil_status efil_board_set_cell(efil_board *board, int64_t x, int64_t y, efil_cell cell, efil_error *error);
/* Replaces the cells of a rectangle, laid out as for efil_board_get_cells. */
efil_status efil_board_set_cells(efil_board *board, efil_rect window, efil_packing packing, const void *cells,
                                 ptrdiff_t stride, const efil_budget *budget, efil_error *error);
/* Sets the listed cells, which may repeat and come in any order. */
efil_status efil_board_set_points(efil_board *board, const efil_point *points, size_t count, efil_cell cell,
                                  const efil_budget *budget, efil_error *error);
/* Sets every cell of a box: EFIL_DEAD clears it. */
efil_status efil_board_fill(efil_board *board, const efil_box *box, efil_cell cell, const efil_budget *budget,
                            efil_error *error);

/* ---- Two boards --------------------------------------------------------------------------------------- */

typedef enum efil_operation {
    EFIL_UNITE,
    EFIL_INTERSECT,
    EFIL_XOR,
    EFIL_SUBTRACT, /* clears the cells that are live in the other */
    EFIL_REPLACE   /* copies all of the other's frame; only here may the other have '?' cells */
} efil_operation;

/* Combines the cells at the same coordinates or, for two grids of one size, the same place in the grid. The
 * board keeps its own rule, topology and generation. `other` may be the board itself. */
efil_status efil_board_combine(efil_board *board, const efil_board *other, efil_operation operation,
                               const efil_budget *budget, efil_error *error);
/* The same, with the top-left of the other's frame at (x, y). */
efil_status efil_board_paste(efil_board *board, const efil_board *other, int64_t x, int64_t y,
                             efil_operation operation, const efil_budget *budget, efil_error *error);

/* ---- Geometry ----------------------------------------------------------------------------------------- */

/* Keeps the cells in the box, at their coordinates. It becomes the frame, and so the grid if there is one,
 * and may reach outside the old frame. */
efil_status efil_board_crop(efil_board *board, const efil_box *box, const efil_budget *budget,
                            efil_error *error);
/* The same, but EFIL_BAD_INPUT if a live cell would be lost. NULL asks for the live cells' box. */
efil_status efil_board_reframe(efil_board *board, const efil_rect *frame, const efil_budget *budget,
                               efil_error *error);
/* On the plane the frame moves too. A grid stays: cells wrap round a plain torus, and must stay on others. */
efil_status efil_board_move(efil_board *board, const efil_int *dx, const efil_int *dy,
                            const efil_budget *budget, efil_error *error);

/* Bit 1 mirrors x, bit 2 mirrors y, and bit 4 then swaps them. */
typedef enum efil_transform {
    EFIL_IDENTITY,
    EFIL_FLIP_X, /* left and right change places */
    EFIL_FLIP_Y,
    EFIL_ROTATE_180,
    EFIL_TRANSPOSE,
    EFIL_ROTATE_270, /* clockwise, as the board is drawn */
    EFIL_ROTATE_90,
    EFIL_ANTITRANSPOSE
} efil_transform;

/* Turns the cells, the frame and the grid's shift or twist, but not the rule. The frame's top-left stays, and
 * a tube stays centred. */
efil_status efil_board_transform(efil_board *board, efil_transform transform, const efil_budget *budget,
                                 efil_error *error);

/* ---- Setting ------------------------------------------------------------------------------------------ */

/* Only the rule's table is read. */
void efil_board_set_rule(efil_board *board, const efil_rule *rule);
/* Joins the frame's edges in that way. The topology's size must be 0 or the frame's. */
efil_status efil_board_set_topology(efil_board *board, const efil_topology *topology,
                                    const efil_budget *budget, efil_error *error);
/* Changes rule, surface and size as reading does. A grid of another size is centred on the frame. */
efil_status efil_board_override(efil_board *board, const efil_overrides *overrides, const efil_budget *budget,
                                efil_error *error);
efil_status efil_board_set_generation(efil_board *board, const efil_int *generation, efil_error *error);

EFIL_END_EXPORTS

#endif
