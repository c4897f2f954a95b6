#include "commands/render.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ESTIMATE_DIGITS = 4, ESTIMATE_TEXT_SIZE = 40, SHORT_LINE_SIZE = 256 };

static const option ESTIMATE = {"estimate",
                                .help = "give a value and a 95% interval where exact is too dear"};
static const option CELLS = {"cells",
                             .help = "the share of parents in which each cell is alive, as CSV or PNG"};

/* An integer with a few significant digits, and then zeros. */
typedef struct rounded {
    long digits, zeros;
} rounded;

static bool is_contest(const context *run) { return run->at.format == EFIL_FORMAT_CONTEST; }

static efil_status print_case(context *run, const efil_board *board, const char *count) {
    char line[SHORT_LINE_SIZE];
    size_t size = strlen(count) + EFIL_CONTEST_ANSWER_ROOM;
    char *text = size <= sizeof line ? line : malloc(size);
    if (!text) return fail(run, EFIL_OUT_OF_MEMORY, "out of memory");
    const char *end = efil_contest_answer(run->at.number, board, count, text);
    efil_status status = print_text(run, text, (size_t)(end - text));
    if (text != line) free(text);
    return status;
}

/* Takes the count over. */
static efil_status print_count(context *run, const efil_board *board, char *count) {
    efil_status status;
    if (run->asked.given[OPTION_JSON])
        status = print_json(run, json_pack("{sb ss}", "exact", true, "count", count));
    else if (is_contest(run) && generations_of(run) > 1) /* where 0 is no Garden of Eden */
        status = print(run, "Case %" PRIu64 ": %s possible ancestors.\n", run->at.number, count);
    else
        status = is_contest(run) ? print_case(run, board, count) : print(run, "%s\n", count);
    efil_count_free(count);
    return status;
}

static efil_status count_exactly(context *run, const efil_board *board) {
    efil_count_cache *cache = run->scratch;
    if (!cache) TRY(efil_count_cache_new(&cache, &run->error));
    run->scratch = cache;
    char *count;
    efil_status status = efil_count_ancestors(board, generations_of(run), run->asked.margin, cache,
                                              budget_now(run), &count, &run->error);
    if (status == EFIL_OK) return print_count(run, board, count);
    if (status != EFIL_OUT_OF_REACH && status != EFIL_OUT_OF_MEMORY) return status;
    efil_error cause = run->error;
    return fail(run, status, "%.300s; --estimate %s", cause.message,
                generations_of(run) == 1 ? "reaches further, up to 32 cells across" : "may reach further");
}

static rounded round_estimate(double logarithm, double (*direction)(double)) {
    long zeros = logarithm < ESTIMATE_DIGITS ? 0 : (long)logarithm - ESTIMATE_DIGITS + 1;
    /* A trial found a parent, so there is at least one. */
    return (rounded){(long)fmax(1, direction(pow(10, logarithm - (double)zeros))), zeros};
}

static const char *format_rounded(rounded number, char text[ESTIMATE_TEXT_SIZE]) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%ld", number.digits);
    if (number.zeros)
        snprintf(text, ESTIMATE_TEXT_SIZE, "%c.%.*se%ld", digits[0], ESTIMATE_DIGITS - 1, digits + 1,
                 number.zeros + length - 1);
    else
        snprintf(text, ESTIMATE_TEXT_SIZE, "%s", digits);
    return text;
}

static json_t *json_of_rounded(rounded number) {
    return json_sprintf("%ld%.*d", number.digits, (int)number.zeros, 0);
}

static efil_status print_estimate(context *run, const efil_estimate *estimate) {
    rounded value = round_estimate(estimate->value, round), low = round_estimate(estimate->low, floor),
            high = round_estimate(estimate->high, ceil);
    bool bounded = estimate->has_interval;
    if (!bounded)
        note_on_board(run,
                      "the %" PRIu64
                      " random trials disagree too much to give an interval; a longer --time may help",
                      estimate->trials);
    if (run->asked.given[OPTION_JSON])
        return print_json(run, json_pack("{sb so so so}", "exact", false, "estimate", json_of_rounded(value),
                                         "low", bounded ? json_of_rounded(low) : json_null(), "high",
                                         bounded ? json_of_rounded(high) : json_null()));
    char text[2][ESTIMATE_TEXT_SIZE];
    if (is_contest(run)) TRY(print(run, "Case %" PRIu64 ": ", run->at.number));
    TRY(print(run, "about %s%s", format_rounded(value, text[0]),
              is_contest(run) ? " possible ancestors" : ""));
    if (!bounded) return print(run, " (no interval: the trials disagree too much)\n");
    return print(run, " (95%% interval: %s to %s)\n", format_rounded(low, text[0]),
                 format_rounded(high, text[1]));
}

static efil_status count_roughly(context *run, const efil_board *board) {
    efil_estimate estimate;
    TRY(efil_count_ancestors_estimate(board, generations_of(run), run->asked.margin, run->asked.seed,
                                      budget_now(run), &estimate, &run->error));
    return estimate.exact ? print_count(run, board, estimate.exact) : print_estimate(run, &estimate);
}

static json_t *json_of_shares(const efil_shares *shares) {
    efil_rect frame = shares->frame;
    json_t *cells = json_array();
    for (int64_t i = 0; i < frame.width * frame.height; i++)
        if (json_array_append_new(cells, json_real(shares->cells[i]))) {
            json_decref(cells);
            return NULL;
        }
    return json_pack("{sI sI sI sI so}", "left", (json_int_t)frame.left, "top", (json_int_t)frame.top,
                     "width", (json_int_t)frame.width, "height", (json_int_t)frame.height, "shares", cells);
}

static efil_status print_shares(context *run, const efil_shares *shares) {
    efil_rect frame = shares->frame;
    if (run->asked.format == EFIL_FORMAT_PNG) {
        TRY(open_picture(run));
        return efil_render_odds(shares->cells, frame.width, frame.height, run->asked.scale, run->output,
                                budget_now(run), &run->error);
    }
    if (run->asked.given[OPTION_JSON]) return print_json(run, json_of_shares(shares));
    TRY(begin_paragraph(run));
    TRY(print(run, "x,y,share\n"));
    for (int64_t i = 0; i < frame.width * frame.height; i++)
        TRY(print(run, "%" PRId64 ",%" PRId64 ",%.12g\n", frame.left + i % frame.width,
                  frame.top + i / frame.width, shares->cells[i]));
    return EFIL_OK;
}

static efil_status count_cells(context *run, const efil_board *board) {
    efil_shares shares = {0};
    efil_status status = efil_count_cells(board, run->asked.margin, budget_now(run), &shares, &run->error);
    if (status == EFIL_OK) status = print_shares(run, &shares);
    efil_shares_free(&shares);
    return status;
}

static efil_status count_board(context *run, const efil_board *board) {
    efil_status status = given(run, &CELLS)      ? count_cells(run, board)
                         : given(run, &ESTIMATE) ? count_roughly(run, board)
                                                 : count_exactly(run, board);
    if ((status == EFIL_OK || status == EFIL_NO) && is_on_plane(board))
        note_once(run, "counted the %s within margin %" PRId64 " of the frame; see --margin",
                  generations_of(run) == 1 ? "parents" : "ancestors", run->asked.margin);
    return status;
}

static void free_cache(void *cache) { efil_count_cache_free(cache); }

static efil_status check_options(context *run) {
    const bool *shared = run->asked.given;
    efil_format format = run->asked.format;
    if (given(run, &CELLS) && given(run, &ESTIMATE))
        return fail(run, EFIL_BAD_INPUT, "--cells is exact, and cannot go with --estimate");
    if (given(run, &CELLS) && generations_of(run) != 1)
        return fail(run, EFIL_BAD_INPUT, "--cells is for parents, and cannot go with -n");
    if (shared[OPTION_CHECKPOINT] && (given(run, &CELLS) || given(run, &ESTIMATE)))
        return fail(run, EFIL_BAD_INPUT, "--checkpoint is for a plain count, not for --cells or --estimate");
    if (format == EFIL_FORMAT_PNG && (!given(run, &CELLS) || shared[OPTION_JSON]))
        return fail(run, EFIL_BAD_INPUT, "a picture needs --cells, and cannot go with --json");
    if (shared[OPTION_TO] && format != EFIL_FORMAT_PNG && !(format == EFIL_FORMAT_CSV && given(run, &CELLS)))
        return fail(run, EFIL_BAD_INPUT, "count takes --to only with --cells, for csv or png");
    return check_picture_options(run);
}

static efil_status run_count(context *run) {
    TRY(check_options(run));
    if (run->asked.format != EFIL_FORMAT_PNG) TRY(check_text_may_be_written(run));
    return for_each_board(run, &(batch){.answer = count_board,
                                        .unknown = given(run, &CELLS) ? NULL : "unknown",
                                        .free_scratch = free_cache});
}

const command_entry COUNT_COMMAND = {
    .name = "count",
    .operand = "[FILE...]",
    .summary = "count the boards that become this one",
    .details = "It counts the parents, or with -n N the boards that become this one after N generations. "
               "The count is exact, however large, unless --estimate is given. On the plane it is of the "
               "boards within the margin, which is 1 unless given. Contest input gets the contest's lines. "
               "Among several boards, one that meets a limit gets the line 'unknown'.",
    .examples = "efil count contest.in\n"
                "efil count -n 2 board.txt\n"
                "efil count --estimate --time 10 board.txt\n"
                "efil count --cells -o odds.png board.txt\n",
    .shared = TAKES_BATCH | TAKES(GENERATIONS) | TAKES(MARGIN) | TAKES(SCALE) | TAKES(TO) | TAKES(JSON) |
              TAKES(SEED) | TAKES(CHECKPOINT),
    .own = {&ESTIMATE, &CELLS},
    .run = run_count,
};
