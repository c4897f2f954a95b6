/* Combining one board's cells into another, in whichever form suits the result. */
#include "base/integer.h"
#include "board/edit/edit.h"
#include "board/tree/edit.h"

#include <assert.h>
#include <inttypes.h>

enum {
    /* A bitmap this small is copied in microseconds, however empty it is. */
    SMALL_BITMAP_CELLS = 1 << 22,
    /* Past this, even a tree with a leaf for every live cell is the smaller. */
    MOST_CELLS_PER_LIVE = 1024,
    /* A tree is slower to edit, but never much larger, and far smaller if the pattern repeats itself. */
    LARGE_BITMAP_CELLS = 1 << 26,
};

efil_status efil_board_refuse_outside(const efil_board *board, efil_job *job) {
    return efil_fail(job, EFIL_BAD_INPUT,
                     "a cell is outside the grid (%" PRId64 "x%" PRId64 " from %" PRId64 ",%" PRId64 ")",
                     board->frame.width, board->frame.height, board->frame.left, board->frame.top);
}

double efil_bitmap_area(efil_rect frame) {
    return (double)efil_max(frame.width, 64) * (double)efil_max(frame.height, 1);
}

bool efil_suits_bitmap(efil_rect frame, double population) {
    double area = efil_bitmap_area(frame);
    return area <= LARGE_BITMAP_CELLS && area <= SMALL_BITMAP_CELLS + MOST_CELLS_PER_LIVE * population;
}

efil_status efil_board_wide_extent(const efil_board *board, efil_job *job, efil_box *frame) {
    *frame = efil_box_of(board->frame);
    return board->has_frame ? EFIL_OK : efil_board_tally(board, job, NULL, frame);
}

efil_rect efil_board_marked_box(const efil_board *board) {
    assert(!board->tree);
    efil_rect box = efil_rect_around(efil_bitmap_box(&board->cells), efil_bitmap_box(&board->unknown));
    return box.width ? efil_rect_moved(box, board->frame.left, board->frame.top) : box;
}

const efil_board *efil_board_moved(const efil_board *board, const efil_int *dx, const efil_int *dy,
                                   efil_moved_board *moved) {
    efil_box frame = efil_box_of(board->frame);
    frame.left = efil_int_add(&frame.left, dx);
    frame.top = efil_int_add(&frame.top, dy);
    moved->board = *board;
    if (!board->has_frame || !efil_box_to_rect(&frame, &moved->board.frame)) {
        assert(board->tree);
        moved->board.has_frame = false;
        moved->board.frame = (efil_rect){0};
    }
    if (board->tree) {
        moved->tree = *board->tree;
        moved->tree.left = efil_int_add(&board->tree->left, dx);
        moved->tree.top = efil_int_add(&board->tree->top, dy);
        moved->board.tree = &moved->tree;
    }
    return &moved->board;
}

const efil_board *efil_board_aligned(const efil_board *board, const efil_board *other,
                                     efil_moved_board *moved) {
    if (board->topology.surface == EFIL_PLANE || other->topology.surface == EFIL_PLANE ||
        board->frame.width != other->frame.width || board->frame.height != other->frame.height ||
        efil_rect_equal(board->frame, other->frame))
        return other;
    efil_int dx = efil_int_of(board->frame.left - other->frame.left);
    efil_int dy = efil_int_of(board->frame.top - other->frame.top);
    return efil_board_moved(other, &dx, &dy, moved);
}

/* ---- As bitmaps ---- */

static void combine_bitmaps(efil_bitmap *own, const efil_bitmap *other, efil_operation operation) {
    if (!own->words || !other->words) return;
    uint64_t *words = own->words;
    for (size_t i = 0, count = own->stride * (size_t)own->height; i < count; i++)
        words[i] = efil_combine_words(words[i], other->words[i], operation);
}

/* `others` is the other board's cells on this one's frame. A '?' stays unless the other cell decides it. */
static void combine_layers(efil_board *board, const efil_bitmap *others, efil_operation operation) {
    combine_bitmaps(&board->cells, others, operation);
    if (operation == EFIL_XOR)
        combine_bitmaps(&board->cells, &board->unknown, EFIL_SUBTRACT);
    else
        combine_bitmaps(&board->unknown, others, operation == EFIL_INTERSECT ? operation : EFIL_SUBTRACT);
}

static void clear_layers(efil_board *board, const efil_box *cleared) {
    efil_rect part = efil_rect_overlap(efil_box_clipped(cleared), board->frame);
    part = efil_rect_moved(part, -board->frame.left, -board->frame.top);
    efil_bitmap_fill(&board->cells, part, false);
    if (board->unknown.words) efil_bitmap_fill(&board->unknown, part, false);
}

static efil_status apply_dense(efil_board *board, efil_rect frame, const efil_box *cleared,
                               const efil_board *other, efil_operation operation, efil_job *job) {
    efil_bitmap others = {0}, unknown = {0};
    bool adds_unknown = efil_board_has_unspecified(other);
    /* Painting is uniting, and needs no copy. */
    bool paints = operation == EFIL_UNITE && !board->unknown.words;
    if ((!paints && efil_bitmap_new(&others, frame.width, frame.height, job) != EFIL_OK) ||
        (adds_unknown && !board->unknown.words &&
         efil_bitmap_new(&unknown, frame.width, frame.height, job) != EFIL_OK) ||
        efil_board_make_dense_on(board, frame, job) != EFIL_OK) {
        efil_bitmap_free(&others, job);
        efil_bitmap_free(&unknown, job);
        return efil_failure(job);
    }
    if (cleared) clear_layers(board, cleared);
    efil_board_paint(other, frame.left, frame.top, paints ? &board->cells : &others);
    if (!paints) combine_layers(board, &others, operation);
    efil_bitmap_free(&others, job);
    if (unknown.words) board->unknown = unknown;
    if (adds_unknown) {
        efil_bitmap_paint(&other->unknown, frame.left - other->frame.left, frame.top - other->frame.top,
                          &board->unknown);
        combine_bitmaps(&board->cells, &board->unknown, EFIL_SUBTRACT);
    }
    return EFIL_OK;
}

/* ---- As trees ---- */

static efil_status apply_sparse(efil_board *board, const efil_box *cleared, const efil_board *other,
                                efil_operation operation, efil_job *job) {
    efil_tree *made = NULL;
    EFIL_TRY(efil_board_make_sparse(board, job));
    if (!other->tree)
        EFIL_TRY(efil_tree_from_bitmap(&other->cells, other->frame.left, other->frame.top, job, &made));
    const efil_tree earlier = *board->tree;
    efil_status status = cleared ? efil_tree_combine_box(board->tree, cleared, EFIL_SUBTRACT, job) : EFIL_OK;
    if (status == EFIL_OK) status = efil_tree_combine(board->tree, made ? made : other->tree, operation, job);
    efil_tree_free(made, job);
    if (status == EFIL_OK) status = efil_tree_tidy(&board->tree, operation == EFIL_INTERSECT, job);
    if (status != EFIL_OK) efil_tree_restore_root(board->tree, &earlier);
    return status;
}

/* ---- Choosing ---- */

/* The frame that holds the board's own and the other's cells. `fits` is false if they reach too far for one.
 */
static efil_status frame_for_both(const efil_board *board, const efil_board *other, efil_job *job,
                                  efil_rect *frame, bool *fits) {
    efil_box box;
    efil_rect added;
    if (other->tree)
        EFIL_TRY(efil_board_tally(other, job, NULL, &box));
    else
        box = efil_box_of(efil_board_marked_box(other));
    *fits = efil_box_to_rect(&box, &added);
    if (board->topology.surface != EFIL_PLANE && !(*fits && efil_rect_holds(*frame, added)))
        return efil_board_refuse_outside(board, job);
    if (*fits) *frame = efil_rect_around(*frame, added);
    return EFIL_OK;
}

static bool stays_dense(const efil_board *board, const efil_board *other, efil_rect frame,
                        const efil_job *job) {
    if (board->tree) return false;
    if (efil_rect_equal(frame, board->frame) || efil_suits_bitmap(frame, 0)) return true;
    uint64_t population =
        efil_bitmap_population(&board->cells, job) + efil_bitmap_population(&other->cells, job);
    return efil_suits_bitmap(frame, (double)population);
}

efil_status efil_board_apply(efil_board *board, const efil_box *cleared, const efil_board *other,
                             efil_operation operation, efil_job *job) {
    assert(board != other && operation != EFIL_REPLACE);
    assert(operation == EFIL_UNITE || !efil_board_has_unspecified(other));
    bool needs_bitmap = efil_board_has_unspecified(board) || efil_board_has_unspecified(other);
    bool framed = board->has_frame || needs_bitmap;
    efil_rect frame = {0};
    if (framed) EFIL_TRY(efil_board_extent(board, job, &frame));
    if (framed && (operation == EFIL_UNITE || operation == EFIL_XOR))
        EFIL_TRY(frame_for_both(board, other, job, &frame, &framed));
    if (needs_bitmap && !framed)
        return efil_fail(job, EFIL_BAD_INPUT, "a board with '?' cells cannot reach past coordinate 2^61");
    if (needs_bitmap || (framed && stays_dense(board, other, frame, job)))
        return apply_dense(board, frame, cleared, other, operation, job);
    EFIL_TRY(apply_sparse(board, cleared, other, operation, job));
    board->has_frame = framed;
    board->frame = frame;
    return EFIL_OK;
}
