/* What the editing calls share. */
#ifndef EFIL_BOARD_EDIT_EDIT_H
#define EFIL_BOARD_EDIT_EDIT_H

#include "board/board.h"
#include "board/tree/tree.h"

#include <efil/edit.h>

/* The one edit of cells: clears `cleared`, which may be NULL, and then combines. Of `other`, which must not
 * be the board, only the cells and their frame are read. Under EFIL_UNITE its '?' cells replace the board's.
 */
efil_status efil_board_apply(efil_board *board, const efil_box *cleared, const efil_board *other,
                             efil_operation operation, efil_job *job);

/* Fails, saying that a cell is off the board's grid. */
efil_status efil_board_refuse_outside(const efil_board *board, efil_job *job);

/* The cells that a bitmap of that frame pays for: a row costs at least a word, and an empty frame may be
 * long. */
double efil_bitmap_area(efil_rect frame);
/* Whether a bitmap of that frame is a fair way to hold so many live cells. */
bool efil_suits_bitmap(efil_rect frame, double population);

/* The frame, or else the live cells' box. */
efil_status efil_board_wide_extent(const efil_board *board, efil_job *job, efil_box *frame);
/* The box of a dense board's live and '?' cells. */
efil_rect efil_board_marked_box(const efil_board *board);

/* Moves the cells and the frame so that `extent`, which holds them, is centred on the origin. */
void efil_board_centre(efil_board *board, efil_rect extent);

/* A board somewhere else, sharing its memory: to be read, and not freed. */
typedef struct efil_moved_board {
    efil_board board;
    efil_tree tree;
} efil_moved_board;

/* A dense board's frame must stay within EFIL_RECT_REACH. A tree loses a frame that does not. */
const efil_board *efil_board_moved(const efil_board *board, const efil_int *dx, const efil_int *dy,
                                   efil_moved_board *moved);
/* `other` as it lies for comparing with `board`: over it, if they are grids of one size. */
const efil_board *efil_board_aligned(const efil_board *board, const efil_board *other,
                                     efil_moved_board *moved);

#endif
