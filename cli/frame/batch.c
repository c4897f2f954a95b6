/* Answering every board of the input, whatever becomes of each. */
#include "frame/frame.h"
#include "os/os.h"

/* So many boards are answered one by one, each with every thread, before any run side by side. Fewer would
 * leave a short list of hard boards on too few threads; more would keep cores idle on easy ones. */
enum { BOARDS_ALONE = 16 };
/* The least memory that is worth a thread of its own. */
enum { LEAST_SHARE = 16 << 20 };
/* A run must have lasted so long for each thread before it pays for starting them. */
static const double SECONDS_FOR_A_THREAD = 2e-4;

void add_to_tally(tally *so_far, efil_status status, bool has_result) {
    if (status != EFIL_OK && exit_code_of(status) > exit_code_of(so_far->worst)) so_far->worst = status;
    so_far->has_result |= has_result;
}

void begin_board(context *run, efil_board *board, place at) {
    run->board = board;
    run->at = at;
    if (run->trial || run->asked.seconds_each > 0) run->board_start = efil_os_now();
    run->error.status = EFIL_OK;
    run->error.line = 0;
    run->error.message[0] = '\0';
    run->keep_output = run->status_printed = false;
    run->whole.stage = NULL;
}

efil_status take_board(context *run, efil_board **board) {
    /* One on trial may have to be answered again. */
    if (run->trial) return efil_board_copy(run->board, budget_now(run), board, &run->error);
    *board = run->board;
    run->board = NULL;
    return EFIL_OK;
}

static efil_status print_status(context *run, efil_status status, const char *message) {
    if (run->status_printed) return EFIL_OK;
    return print_json_as(run, status, json_pack("{so*}", "message", *message ? json_string(message) : NULL));
}

efil_status report_board(context *run, const batch *work, efil_status status) {
    efil_error cause = run->error;
    if (cause.message[0]) complain_of_board(run, "%s", cause.message);
    if (run->asked.given[OPTION_JSON]) return print_status(run, status, cause.message);
    bool keeps_place = work->unknown && status != EFIL_NO && run->at.format != EFIL_FORMAT_CONTEST;
    if (!keeps_place || !is_one_of_several(run)) return EFIL_OK;
    if (work->in_paragraphs) TRY(begin_paragraph(run));
    return print(run, "%s\n", work->unknown);
}

/* Returns `status` with its message already said. */
static efil_status said(context *run, efil_status status) {
    run->error = (efil_error){.status = status};
    return status;
}

/* Once --time is up the run stops, but --json still lists the boards that are left. */
static efil_status run_out_of_time(context *run, const batch *work, tally *so_far) {
    bool lists_rest = run->asked.given[OPTION_JSON];
    if (so_far->out_of_time) {
        run->keep_output = false;
        return print_status(run, EFIL_OUT_OF_TIME, "the time limit came first");
    }
    so_far->out_of_time = true;
    TRY(report_board(run, work, EFIL_OUT_OF_TIME));
    if (is_one_of_several(run)) {
        run->keep_output = false;
        note("--time is for the whole run, and ends it; --time-each limits each board");
    }
    return lists_rest ? EFIL_OK : said(run, EFIL_OUT_OF_TIME);
}

efil_status conclude_board(context *run, const batch *work, efil_status status, tally *so_far) {
    add_to_tally(so_far, status, status == EFIL_OK || run->keep_output);
    if (status == EFIL_OK) return EFIL_OK;
    if (status == EFIL_OUT_OF_TIME && time_is_up(run)) return run_out_of_time(run, work, so_far);
    if (status == EFIL_BAD_INPUT || (status == EFIL_OUT_OF_MEMORY && run->board_cut_off)) {
        efil_error cause = run->error;
        run->keep_output = false;
        complain_of_board(run, "%s", cause.message);
        return said(run, status);
    }
    if (status != EFIL_IO_ERROR && status != EFIL_CANCELLED) return report_board(run, work, status);
    run->keep_output = false;
    return status;
}

efil_status answer_alone(context *run, const batch *work, efil_board *board, place at, tally *so_far) {
    begin_board(run, board, at);
    uint64_t pictures = run->pictures;
    efil_status status = stop_signal() || time_is_up(run) ? check_limits(run) : work->answer(run, board);
    if (run->pictures > pictures) run->picture_failed = status != EFIL_OK && !run->keep_output;
    efil_board_free(run->board);
    run->board = NULL;
    return conclude_board(run, work, status, so_far);
}

/* A board too large to read costs the rest of its file, but not the other files. */
static efil_status pass_failure(context *run, const batch *work, tally *so_far) {
    input *from = &run->input;
    efil_error failure = from->failure;
    advance_input(from);
    if (so_far->out_of_time && failure.status == EFIL_OUT_OF_TIME) return said(run, failure.status);
    begin_board(run, NULL, from->at);
    run->error = failure;
    if (failure.status != EFIL_OUT_OF_MEMORY) return blame_input(run, failure.status);
    TRY(conclude_board(run, work, failure.status, so_far));
    if (is_one_of_several(run)) complain("%s: any later boards in this file were not read", run->at.file);
    return EFIL_OK;
}

/* Sets `whole` to the budget that boards share, once it is first needed. */
static bool may_share(const context *run, const batch *work, efil_budget *whole) {
    const input *from = &run->input;
    const efil_budget *asked = &run->asked.budget;
    if (from->at.index <= BOARDS_ALONE || work->in_turn || asked->checkpoint || asked->cluster) return false;
    if (!whole->threads) {
        *whole = *asked;
        efil_budget_resolve(whole);
        size_t shares = whole->memory / LEAST_SHARE;
        if (shares < (size_t)whole->threads) whole->threads = shares ? (int)shares : 1;
        if (output_is_picture(run)) whole->threads = 1;
    }
    if (whole->threads == 1 || from->from_terminal) return false;
    bool pays =
        work->depends_on_threads || efil_os_now() - run->start > SECONDS_FOR_A_THREAD * whole->threads;
    return pays && is_small(from->board) && !time_is_up(run);
}

static efil_status answer_all(context *run, const batch *work, tally *so_far) {
    input *from = &run->input;
    efil_budget whole = {0};
    while (!from->only_board || run->at.index < from->only_board) {
        efil_budget budget = budget_for_reading(run);
        look_ahead(from, &run->asked, &budget);
        if (from->failure.status != EFIL_OK)
            TRY(pass_failure(run, work, so_far));
        else if (!from->board)
            break;
        else if (from->at.index < from->only_board)
            efil_board_free(advance_input(from));
        else if (may_share(run, work, &whole))
            TRY(answer_in_parallel(run, work, &whole, so_far));
        else
            TRY(answer_alone(run, work, advance_input(from), from->at, so_far));
    }
    return EFIL_OK;
}

static efil_status finish(context *run, const tally *so_far) {
    if (!so_far->out_of_time) run->keep_output = so_far->has_result || run->asked.given[OPTION_JSON];
    return said(run, so_far->worst);
}

efil_status for_each_board(context *run, const batch *work) {
    tally so_far = {EFIL_OK};
    efil_status status = answer_all(run, work, &so_far);
    if (run->scratch) work->free_scratch(run->scratch);
    run->scratch = NULL;
    return status == EFIL_OK ? finish(run, &so_far) : status;
}

efil_status for_each_operand(context *run, efil_status (*answer)(context *run, const char *operand),
                             const char *unknown) {
    tally so_far = {EFIL_OK};
    for (size_t i = 0; i < run->asked.operand_count; i++) {
        begin_board(run, NULL, (place){.file = run->asked.operands[i], .number = 1, .index = i + 1});
        efil_status status = check_limits(run);
        if (status == EFIL_OK) status = answer(run, run->at.file);
        TRY(conclude_board(run, &(batch){.unknown = unknown}, status, &so_far));
    }
    return finish(run, &so_far);
}
