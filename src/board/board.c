#include "board/board.h"

#include "base/integer.h"
#include "board/rule.h"
#include "board/topology.h"
#include "board/tree/tree.h"

#include <assert.h>

efil_board *efil_board_alloc(efil_job *job) {
    efil_board *board = efil_alloc(job, 1, sizeof *board);
    if (!board) return NULL;
    board->rule = efil_rule_life();
    board->topology.surface = EFIL_PLANE;
    board->format = EFIL_FORMAT_GRID;
    return board;
}

static bool copy_text(const efil_bytes *text, efil_bytes *copy, efil_job *job) {
    return !text->size || efil_bytes_append(copy, text->data, text->size, job) == EFIL_OK;
}

efil_board *efil_board_alloc_like(const efil_board *model, efil_job *job) {
    efil_board *board = efil_alloc(job, 1, sizeof *board);
    if (!board) return NULL;
    *board = *model;
    board->cells = board->unknown = (efil_bitmap){0};
    board->tree = NULL;
    board->name = board->author = board->comments = board->verbatim = (efil_bytes){0};
    if (copy_text(&model->name, &board->name, job) && copy_text(&model->author, &board->author, job) &&
        copy_text(&model->comments, &board->comments, job) &&
        copy_text(&model->verbatim, &board->verbatim, job))
        return board;
    efil_board_release(board, job);
    return NULL;
}

static efil_status copy_cells(const efil_board *board, efil_job *job, efil_board *copy) {
    if (board->tree) return efil_tree_copy(board->tree, job, &copy->tree);
    if (board->unknown.words) EFIL_TRY(efil_bitmap_copy(&board->unknown, job, &copy->unknown));
    return efil_bitmap_copy(&board->cells, job, &copy->cells);
}

efil_board *efil_board_clone(const efil_board *board, efil_job *job) {
    efil_board *copy = efil_board_alloc_like(board, job);
    if (!copy || copy_cells(board, job, copy) == EFIL_OK) return copy;
    efil_board_release(copy, job);
    return NULL;
}

efil_status efil_board_copy(const efil_board *board, const efil_budget *budget, efil_board **copy,
                            efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    *copy = efil_board_clone(board, &job);
    return *copy ? EFIL_OK : efil_failure(&job);
}

void efil_board_drop_cells(efil_board *board, efil_job *job) {
    efil_bitmap_free(&board->cells, job);
    efil_bitmap_free(&board->unknown, job);
    efil_tree_free(board->tree, job);
    board->tree = NULL;
}

void efil_board_swap_cells(efil_board *a, efil_board *b) {
    const efil_bitmap cells = a->cells, unknown = a->unknown;
    efil_tree *tree = a->tree;
    a->cells = b->cells;
    a->unknown = b->unknown;
    a->tree = b->tree;
    b->cells = cells;
    b->unknown = unknown;
    b->tree = tree;
}

void efil_board_release(efil_board *board, efil_job *job) {
    if (!board) return;
    efil_board_drop_cells(board, job);
    efil_bytes_free(&board->name, job);
    efil_bytes_free(&board->author, job);
    efil_bytes_free(&board->comments, job);
    efil_bytes_free(&board->verbatim, job);
    efil_release(job, board);
}

void efil_board_free(efil_board *board) { efil_board_release(board, NULL); }

void efil_board_take_bitmap(efil_board *board, efil_bitmap cells, int64_t left, int64_t top, efil_job *job) {
    efil_board_drop_cells(board, job);
    board->cells = cells;
    board->frame = (efil_rect){left, top, cells.width, cells.height};
    board->has_frame = true;
}

void efil_board_take_tree(efil_board *board, efil_tree *tree, efil_job *job) {
    efil_board_drop_cells(board, job);
    board->tree = tree;
    board->has_frame &= board->topology.surface != EFIL_PLANE;
}

efil_status efil_board_copy_sparse(const efil_board *from, efil_job *job, efil_board *into) {
    efil_tree *tree;
    EFIL_TRY(from->tree ? efil_tree_copy(from->tree, job, &tree)
                        : efil_tree_from_bitmap(&from->cells, from->frame.left, from->frame.top, job, &tree));
    efil_board_take_tree(into, tree, job);
    return EFIL_OK;
}

const efil_rule *efil_board_rule(const efil_board *board) { return &board->rule; }
const efil_topology *efil_board_topology(const efil_board *board) { return &board->topology; }
const efil_int *efil_board_generation(const efil_board *board) { return &board->generation; }
efil_format efil_board_format(const efil_board *board) { return board->format; }

bool efil_board_frame(const efil_board *board, efil_rect *frame) {
    *frame = board->frame;
    return board->has_frame;
}

static efil_rect dense_box(const efil_board *board) {
    efil_rect box = efil_bitmap_box(&board->cells);
    return box.width ? efil_rect_moved(box, board->frame.left, board->frame.top) : box;
}

efil_status efil_board_tally(const efil_board *board, efil_job *job, efil_int *population, efil_box *box) {
    efil_stats unwanted;
    if (board->tree)
        return efil_tree_tally(board->tree, job, population ? population : &unwanted.population,
                               box ? box : &unwanted.box);
    if (population) *population = efil_int_of_unsigned(efil_bitmap_population(&board->cells, job));
    if (box) *box = efil_box_of(dense_box(board));
    return EFIL_OK;
}

efil_status efil_board_measure(const efil_board *board, const efil_budget *budget, efil_stats *stats,
                               efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    stats->generation = board->generation;
    return efil_board_tally(board, &job, &stats->population, &stats->box);
}

efil_status efil_board_box(const efil_board *board, efil_job *job, efil_rect *box) {
    if (!board->tree) {
        *box = dense_box(board);
        return EFIL_OK;
    }
    efil_box wide;
    EFIL_TRY(efil_board_tally(board, job, NULL, &wide));
    if (efil_box_to_rect(&wide, box)) return EFIL_OK;
    return efil_fail(job, EFIL_BAD_INPUT,
                     "the pattern reaches past coordinate 2^61, which is too far for this");
}

efil_status efil_board_extent(const efil_board *board, efil_job *job, efil_rect *frame) {
    return efil_board_frame(board, frame) ? EFIL_OK : efil_board_box(board, job, frame);
}

efil_status efil_board_shown_frame(const efil_board *board, efil_job *job, efil_rect *frame) {
    efil_rect box = {0};
    if (efil_topology_is_tube(&board->topology)) EFIL_TRY(efil_board_box(board, job, &box));
    EFIL_TRY(efil_board_extent(board, job, frame));
    efil_topology_cut(&board->topology, box, frame);
    return EFIL_OK;
}

void efil_board_paint(const efil_board *board, int64_t left, int64_t top, efil_bitmap *into) {
    if (board->tree)
        efil_tree_paint(board->tree, left, top, into);
    else
        efil_bitmap_paint(&board->cells, left - board->frame.left, top - board->frame.top, into);
}

efil_status efil_board_make_dense_on(efil_board *board, efil_rect frame, efil_job *job) {
    if (!board->tree && board->cells.words && efil_rect_equal(frame, board->frame)) return EFIL_OK;
    efil_bitmap cells, unknown = {0};
    EFIL_TRY(efil_bitmap_new(&cells, frame.width, frame.height, job));
    if (board->unknown.words && efil_bitmap_new(&unknown, frame.width, frame.height, job) != EFIL_OK) {
        efil_bitmap_free(&cells, job);
        return efil_failure(job);
    }
    efil_board_paint(board, frame.left, frame.top, &cells);
    efil_bitmap_paint(&board->unknown, frame.left - board->frame.left, frame.top - board->frame.top,
                      &unknown);
    efil_board_take_bitmap(board, cells, frame.left, frame.top, job);
    board->unknown = unknown;
    return EFIL_OK;
}

efil_status efil_board_make_dense(efil_board *board, efil_job *job) {
    if (!board->tree) return EFIL_OK;
    efil_rect frame;
    EFIL_TRY(efil_board_extent(board, job, &frame));
    return efil_board_make_dense_on(board, frame, job);
}

efil_status efil_board_make_sparse(efil_board *board, efil_job *job) {
    if (board->tree) return EFIL_OK;
    assert(board->cells.width == board->frame.width && board->cells.height == board->frame.height);
    efil_tree *tree;
    EFIL_TRY(efil_tree_from_bitmap(&board->cells, board->frame.left, board->frame.top, job, &tree));
    efil_board_drop_cells(board, job);
    board->tree = tree;
    return EFIL_OK;
}

efil_status efil_board_set_frame(efil_board *board, efil_rect frame, efil_job *job) {
    if (!board->tree) EFIL_TRY(efil_board_make_dense_on(board, frame, job));
    board->frame = frame;
    board->has_frame = true;
    return EFIL_OK;
}
