/* Cropping, moving and turning. */
#include "base/integer.h"
#include "board/edit/edit.h"
#include "board/topology.h"
#include "board/transform.h"
#include "board/tree/edit.h"

static efil_status refuse_far(efil_job *job) {
    return efil_fail(job, EFIL_BAD_INPUT,
                     "a grid, or a board with '?' cells, cannot reach past coordinate 2^61");
}

/* ---- Cropping ---- */

static efil_status crop_tree(efil_board *board, const efil_box *box, efil_job *job) {
    EFIL_TRY(efil_board_make_sparse(board, job));
    const efil_tree earlier = *board->tree;
    if (efil_tree_combine_box(board->tree, box, EFIL_INTERSECT, job) == EFIL_OK &&
        efil_tree_tidy(&board->tree, true, job) == EFIL_OK)
        return EFIL_OK;
    efil_tree_restore_root(board->tree, &earlier);
    return efil_failure(job);
}

static efil_status crop(efil_board *board, const efil_box *box, efil_job *job) {
    efil_rect frame;
    efil_topology topology = board->topology;
    bool fits = efil_box_to_rect(box, &frame), needs_bitmap = efil_board_has_unspecified(board);
    if (!fits && (needs_bitmap || topology.surface != EFIL_PLANE)) return refuse_far(job);
    if (topology.surface != EFIL_PLANE)
        EFIL_TRY(efil_topology_fit(&topology, frame.width, frame.height, job));
    bool shrinks = fits && !board->tree && efil_bitmap_area(frame) <= efil_bitmap_area(board->frame);
    if (needs_bitmap || shrinks ||
        (fits && efil_suits_bitmap(frame, (double)efil_bitmap_population(&board->cells, job)))) {
        EFIL_TRY(efil_board_make_dense_on(board, frame, job));
    } else {
        EFIL_TRY(crop_tree(board, box, job));
        board->has_frame = fits;
        board->frame = fits ? frame : (efil_rect){0};
    }
    board->topology = topology;
    return EFIL_OK;
}

efil_status efil_board_crop(efil_board *board, const efil_box *box, const efil_budget *budget,
                            efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_box_check(box, &job));
    return crop(board, box, &job);
}

efil_status efil_board_reframe(efil_board *board, const efil_rect *frame, const efil_budget *budget,
                               efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    if (!frame && board->tree && board->topology.surface == EFIL_PLANE) {
        board->has_frame = false;
        return EFIL_OK;
    }
    efil_rect marked = board->tree ? (efil_rect){0} : efil_board_marked_box(board);
    if (board->tree) EFIL_TRY(efil_board_box(board, &job, &marked));
    if (frame) EFIL_TRY(efil_rect_check(*frame, &job));
    if (frame && !efil_rect_holds(*frame, marked))
        return efil_fail(&job, EFIL_BAD_INPUT, "the frame does not hold all of the pattern");
    efil_box box = efil_box_of(frame ? *frame : marked);
    return crop(board, &box, &job);
}

/* ---- Moving ---- */

static void shift(efil_board *board, const efil_int *dx, const efil_int *dy) {
    efil_moved_board moved;
    efil_board_moved(board, dx, dy, &moved);
    board->frame = moved.board.frame;
    board->has_frame = moved.board.has_frame;
    if (board->tree) *board->tree = moved.tree;
}

static efil_status move_on_plane(efil_board *board, const efil_int *dx, const efil_int *dy, efil_job *job) {
    efil_box landing = efil_box_of(board->frame);
    efil_rect frame;
    landing.left = efil_int_add(board->tree ? &board->tree->left : &landing.left, dx);
    landing.top = efil_int_add(board->tree ? &board->tree->top : &landing.top, dy);
    EFIL_TRY(efil_coordinate_check(&landing.left, job));
    EFIL_TRY(efil_coordinate_check(&landing.top, job));
    if (!board->tree && !efil_box_to_rect(&landing, &frame)) {
        if (efil_board_has_unspecified(board)) return refuse_far(job);
        EFIL_TRY(efil_board_make_sparse(board, job));
    }
    shift(board, dx, dy);
    return EFIL_OK;
}

void efil_board_centre(efil_board *board, efil_rect extent) {
    efil_int dx = efil_int_of(-(extent.width / 2) - extent.left),
             dy = efil_int_of(-(extent.height / 2) - extent.top);
    shift(board, &dx, &dy);
}

/* Adds to `result`, which has the board's form and frame, what falls on it of the board moved so far. */
static efil_status add_moved(const efil_board *board, int64_t dx, int64_t dy, efil_board *result,
                             efil_job *job) {
    if (!board->tree) {
        efil_bitmap_paint(&board->cells, -dx, -dy, &result->cells);
        if (board->unknown.words) efil_bitmap_paint(&board->unknown, -dx, -dy, &result->unknown);
        return EFIL_OK;
    }
    efil_moved_board moved;
    efil_int right = efil_int_of(dx), down = efil_int_of(dy);
    return efil_tree_combine(result->tree, efil_board_moved(board, &right, &down, &moved)->tree, EFIL_UNITE,
                             job);
}

static efil_status wrap_cells(const efil_board *board, int64_t dx, int64_t dy, efil_board *result,
                              efil_job *job) {
    const efil_rect grid = board->frame;
    EFIL_TRY(board->tree ? efil_tree_new(job, &result->tree)
                         : efil_bitmap_new(&result->cells, grid.width, grid.height, job));
    if (board->unknown.words) EFIL_TRY(efil_bitmap_new(&result->unknown, grid.width, grid.height, job));
    for (int corner = 0; corner < 4; corner++)
        EFIL_TRY(add_moved(board, dx - corner % 2 * grid.width, dy - corner / 2 * grid.height, result, job));
    efil_box box = efil_box_of(grid);
    return board->tree ? crop_tree(result, &box, job) : EFIL_OK;
}

/* Moving cells that stay on a grid is the same as wrapping them. */
static efil_status move_on_grid(efil_board *board, const efil_int *dx, const efil_int *dy, efil_job *job) {
    if (!efil_topology_is_plain_torus(&board->topology)) {
        efil_rect marked = board->tree ? (efil_rect){0} : efil_board_marked_box(board);
        if (board->tree) EFIL_TRY(efil_board_box(board, job, &marked));
        efil_box landing = efil_box_of(marked);
        landing.left = efil_int_add(&landing.left, dx);
        landing.top = efil_int_add(&landing.top, dy);
        if (marked.width && !(efil_box_to_rect(&landing, &marked) && efil_rect_holds(board->frame, marked)))
            return efil_board_refuse_outside(board, job);
    }
    efil_board result = {0};
    efil_status status = wrap_cells(board, (int64_t)efil_residue(dx, (uint64_t)board->frame.width),
                                    (int64_t)efil_residue(dy, (uint64_t)board->frame.height), &result, job);
    if (status == EFIL_OK) efil_board_swap_cells(board, &result);
    efil_board_drop_cells(&result, job);
    return status;
}

efil_status efil_board_move(efil_board *board, const efil_int *dx, const efil_int *dy,
                            const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_coordinate_check(dx, &job));
    EFIL_TRY(efil_coordinate_check(dy, &job));
    if (board->topology.surface == EFIL_PLANE) return move_on_plane(board, dx, dy, &job);
    return efil_rect_is_empty(board->frame) ? EFIL_OK : move_on_grid(board, dx, dy, &job);
}

/* ---- Turning ---- */

static efil_topology turned_topology(efil_topology grid, efil_transform transform) {
    if (grid.surface == EFIL_TORUS && !(transform & EFIL_FLIP_X) != !(transform & EFIL_FLIP_Y)) {
        grid.shift_x = -grid.shift_x;
        grid.shift_y = -grid.shift_y;
    }
    if (!(transform & EFIL_TRANSPOSE)) return grid;
    return (efil_topology){grid.surface, grid.height,  grid.width,  grid.shift_y,
                           grid.shift_x, grid.twist_y, grid.twist_x};
}

static efil_status turn_cells(const efil_board *board, efil_transform transform, efil_board *result,
                              efil_job *job) {
    if (board->tree) {
        efil_box frame;
        EFIL_TRY(efil_board_wide_extent(board, job, &frame));
        return efil_tree_transform(board->tree, &frame, transform, job, &result->tree);
    }
    if (board->unknown.words)
        EFIL_TRY(efil_bitmap_transform(&board->unknown, transform, job, &result->unknown));
    return efil_bitmap_transform(&board->cells, transform, job, &result->cells);
}

efil_status efil_board_transform(efil_board *board, efil_transform transform, const efil_budget *budget,
                                 efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    if ((unsigned)transform > EFIL_ANTITRANSPOSE) return efil_fail(&job, EFIL_BAD_INPUT, "unknown transform");
    efil_rect frame = board->frame;
    if (transform & EFIL_TRANSPOSE) frame = (efil_rect){frame.left, frame.top, frame.height, frame.width};
    if (board->has_frame) EFIL_TRY(efil_rect_check(frame, &job));
    efil_board result = {0};
    efil_status status = turn_cells(board, transform, &result, &job);
    if (status == EFIL_OK) {
        efil_board_swap_cells(board, &result);
        board->frame = frame;
        board->topology = turned_topology(board->topology, transform);
        /* A tube has no corner to keep, and stays centred on the origin. */
        if (efil_topology_is_tube(&board->topology)) efil_board_centre(board, frame);
    }
    efil_board_drop_cells(&result, &job);
    return status;
}
