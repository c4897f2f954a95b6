/* A board holds its cells in one of two forms, on any topology.
 *
 * Dense: `cells` covers the frame exactly. Sparse: `tree` holds the cells at their own coordinates.
 * A finite grid is the frame, so the topology's size is the frame's. */
#ifndef EFIL_BOARD_BOARD_H
#define EFIL_BOARD_BOARD_H

#include "base/memory.h"
#include "board/bitmap.h"
#include "board/rect.h"
#include "board/style.h"

#include <efil/edit.h>

struct efil_board {
    efil_rule rule;
    efil_topology topology;
    efil_format format;
    bool titled;     /* grid text that had a "Generation N:" line */
    bool has_frame;  /* always so when dense or finite; otherwise the frame is the live cells' box */
    efil_rect frame; /* holds every live cell */
    efil_bitmap cells;
    efil_bitmap unknown; /* a dense board's '?' cells, which are dead in `cells`; may be unmade if none */
    struct efil_tree *tree;
    efil_bytes name, author, comments; /* printable text; each comment line ends in '\n' */
    efil_bytes verbatim;               /* those notes as the file spelt them */
    efil_style style;
    efil_int generation;
};

/* B3/S23 on the plane at generation 0, with no cells in either form. NULL if it fails. */
efil_board *efil_board_alloc(efil_job *job);
/* The same, but with everything of `model` other than its cells. */
efil_board *efil_board_alloc_like(const efil_board *model, efil_job *job);
efil_board *efil_board_clone(const efil_board *board, efil_job *job);
void efil_board_release(efil_board *board, efil_job *job);

/* These concern the cells alone, in either form, and leave the frame. */
void efil_board_drop_cells(efil_board *board, efil_job *job);
void efil_board_swap_cells(efil_board *a, efil_board *b);

/* Each takes the cells over in place of the board's own. A tree on the plane drops the frame. */
void efil_board_take_bitmap(efil_board *board, efil_bitmap cells, int64_t left, int64_t top, efil_job *job);
void efil_board_take_tree(efil_board *board, struct efil_tree *tree, efil_job *job);
/* Gives `into` the cells of `from`, as a tree, in place of its own. */
efil_status efil_board_copy_sparse(const efil_board *from, efil_job *job, efil_board *into);

/* Either of `population` and `box` may be NULL. */
efil_status efil_board_tally(const efil_board *board, efil_job *job, efil_int *population, efil_box *box);
/* The live cells' box, and the frame. EFIL_BAD_INPUT if a coordinate is past 2^61. */
efil_status efil_board_box(const efil_board *board, efil_job *job, efil_rect *box);
efil_status efil_board_extent(const efil_board *board, efil_job *job, efil_rect *frame);
/* The same, but for a tube only as long as its live cells. */
efil_status efil_board_shown_frame(const efil_board *board, efil_job *job, efil_rect *frame);
/* Adds to `into` the live cells in the window of that size whose top-left is (left, top). */
void efil_board_paint(const efil_board *board, int64_t left, int64_t top, efil_bitmap *into);

/* Changes the form, if it is the other. */
efil_status efil_board_make_dense(efil_board *board, efil_job *job);
efil_status efil_board_make_sparse(efil_board *board, efil_job *job);
/* Makes the board dense on that frame, dropping the cells outside it. After a failure it is as it was. */
efil_status efil_board_make_dense_on(efil_board *board, efil_rect frame, efil_job *job);
/* Gives the board another frame, which must hold its live cells. New cells are dead. */
efil_status efil_board_set_frame(efil_board *board, efil_rect frame, efil_job *job);

#endif
