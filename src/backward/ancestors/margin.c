#include "backward/ancestors/margin.h"

#include "backward/ancestors/answer.h"
#include "backward/ancestors/counting.h"

#include <inttypes.h>

/* Patience is in passes without a gain, for each step. More wastes time on a margin that is too narrow. */
enum { WIDEST_EXTRA_MARGIN = 64, FIRST_PATIENCE = 6 };
/* A patch that has an ancestor gets so many more dead cells all round. Larger steps make larger proofs. */
enum { PADDING_STEP = 2 };

efil_board *efil_patch_of(const efil_board *board, efil_rect rect, efil_job *job) {
    if (efil_problem_check_size(efil_rect_area(efil_rect_grown(rect, 1)), job) != EFIL_OK) return NULL;
    efil_board *patch = efil_board_alloc_like(board, job);
    if (!patch) return NULL;
    patch->topology = (efil_topology){.surface = EFIL_PATCH, .width = rect.width, .height = rect.height};
    patch->frame = rect;
    patch->has_frame = true;
    if (efil_bitmap_new(&patch->cells, rect.width, rect.height, job) != EFIL_OK ||
        (board->unknown.words && efil_bitmap_new(&patch->unknown, rect.width, rect.height, job) != EFIL_OK)) {
        efil_board_release(patch, job);
        return NULL;
    }
    efil_board_paint(board, rect.left, rect.top, &patch->cells);
    if (board->unknown.words)
        efil_bitmap_paint(&board->unknown, rect.left - board->frame.left, rect.top - board->frame.top,
                          &patch->unknown);
    return patch;
}

efil_status efil_search_patch(efil_search *search, efil_question question, efil_rect rect, int patience,
                              efil_job *job, efil_board **patch) {
    efil_board_release(*patch, job);
    question.margin = 0;
    question.board = *patch = efil_patch_of(question.board, rect, job);
    return *patch ? efil_search_anew(search, question, patience, job) : efil_failure(job);
}

efil_question efil_question_of(const efil_board *board, int steps, const efil_back_options *options) {
    int64_t margin = options->has_margin ? options->margin : EFIL_ANY_MARGIN;
    return (efil_question){board, steps, board->topology.surface == EFIL_PLANE ? margin : 0, options->seed,
                           &efil_counting_sweep};
}

static efil_status try_margin(efil_prover *prover) {
    efil_question question = prover->question;
    if (question.margin == EFIL_ANY_MARGIN) question.margin = question.steps + prover->extra;
    return efil_search_anew(prover->search, question, 0, prover->job);
}

efil_status efil_prover_start(efil_prover *prover, efil_search *search, efil_question question, efil_job *job,
                              efil_board **patch) {
    *prover =
        (efil_prover){search, patch, question, job, .extra = 1, .patience = FIRST_PATIENCE * question.steps};
    return try_margin(prover);
}

/* Goes from a margin to a patch, and from that to the next margin. */
static efil_status widen(efil_prover *prover) {
    efil_search *search = prover->search;
    if (search->question.board != *prover->patch) {
        efil_rect frame;
        prover->margin_refuted = search->verdict == EFIL_UNSATISFIABLE;
        EFIL_TRY(efil_board_extent(prover->question.board, prover->job, &frame));
        return efil_search_patch(search, prover->question, efil_rect_grown(frame, prover->padding), 0,
                                 prover->job, prover->patch);
    }
    if (search->verdict == EFIL_SATISFIABLE) prover->padding += PADDING_STEP;
    if (!prover->margin_refuted || search->verdict == EFIL_UNDECIDED) prover->patience *= 2;
    int64_t wider = prover->extra + 1 + prover->extra / 3;
    if (wider > WIDEST_EXTRA_MARGIN)
        return efil_fail(prover->job, EFIL_OUT_OF_REACH,
                         "no ancestor was found within a margin of %" PRId64
                         ", nor a proof that there is none",
                         prover->question.steps + prover->extra);
    prover->extra = wider;
    return try_margin(prover);
}

efil_status efil_prover_advance(efil_prover *prover) {
    efil_search *search = prover->search;
    bool widens = prover->question.margin == EFIL_ANY_MARGIN;
    if (widens && (search->verdict != EFIL_UNDECIDED || search->repair.stalls >= prover->patience))
        EFIL_TRY(widen(prover));
    prover->work -= (double)search->repair.work + search->spent;
    efil_status status = efil_search_advance(search);
    prover->work += (double)search->repair.work + search->spent;
    efil_verdict final = search->question.board == *prover->patch ? EFIL_UNSATISFIABLE : EFIL_SATISFIABLE;
    prover->settled = widens ? search->verdict == final : search->verdict != EFIL_UNDECIDED;
    return status;
}

efil_status efil_settle(efil_search *search, efil_question question, efil_job *job, efil_board **patch) {
    efil_prover prover;
    EFIL_TRY(efil_prover_start(&prover, search, question, job, patch));
    while (!prover.settled) EFIL_TRY(efil_prover_advance(&prover));
    return EFIL_OK;
}
