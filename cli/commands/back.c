#include "commands/kaggle.h"
#include "commands/render.h"

#include <inttypes.h>

static const option ALL = {"all", .help = "print every ancestor"};
static const option LIMIT = {"limit", 0, VALUE_WHOLE, "K", .least = 1, .help = "print at most K ancestors"};
static const option RANDOM = {"random", .help = "draw a parent uniformly from all of them"};
static const option SMALLEST = {"smallest", .help = "the ancestor with the fewest live cells"};
static const option NEAREST = {"nearest", .help = "if no ancestor is found, print the closest miss"};
static const option DEEPEST = {"deepest", .help = "the earliest ancestor found in --time (default 20)"};
static const option DIFFERENT = {"different", .help = "no generation on the way is the board itself"};
static const option SYMMETRY = {"symmetry", 0, VALUE_TEXT, "S",
                                .help = "an ancestor with that symmetry, named as for find"};

static void show_depth(void *unused, const efil_ancestor *ancestor) {
    (void)unused;
    efil_stats stats;
    if (efil_board_measure(ancestor->board, NULL, &stats, NULL) == EFIL_OK)
        set_progress_detail("%" PRIu64 " back, %.0f cells", ancestor->generations,
                            efil_int_to_double(&stats.population));
}

static efil_back_options options_of(const context *run) {
    const request *asked = &run->asked;
    return (efil_back_options){.goal = given(run, &SMALLEST)  ? EFIL_GOAL_SMALLEST
                                       : given(run, &NEAREST) ? EFIL_GOAL_NEAREST
                                                              : EFIL_GOAL_NATURAL,
                               .has_margin = asked->given[OPTION_MARGIN],
                               .margin = asked->margin,
                               .seed = asked->seed,
                               .different = given(run, &DIFFERENT),
                               .symmetry = text_of(run, &SYMMETRY)};
}

static bool wants_several(const context *run) { return given(run, &ALL) || given(run, &LIMIT); }

static efil_status print_ancestor(context *run, const efil_board *board, const efil_ancestor *found) {
    efil_int generations =
        given(run, &DEEPEST) ? efil_int_of((int64_t)found->generations) : run->asked.generations;
    if (wants_drawn_past(run)) return draw_past(run, board, &generations);
    if (!run->asked.given[OPTION_JSON]) return print_board(run, board);
    efil_stats stats;
    TRY(efil_board_measure(board, NULL, &stats, &run->error));
    bool unproved = given(run, &SMALLEST) && !found->smallest;
    return print_json_as(
        run, unproved ? EFIL_OUT_OF_TIME : EFIL_OK,
        json_pack("{sb sI so* so* so so}", "exact", !found->misses, "misses", (json_int_t)found->misses,
                  "smallest", given(run, &SMALLEST) ? json_boolean(found->smallest) : NULL, "generations",
                  given(run, &DEEPEST) ? json_integer((json_int_t)found->generations) : NULL, "population",
                  json_of_int(&stats.population), "board", json_of_board(run, board)));
}

/* Says what kind of answer it is, where that is not plain. */
static efil_status qualify(context *run, const efil_ancestor *found) {
    if (given(run, &DEEPEST))
        note_on_board(run, "%" PRIu64 " generation%s back", found->generations,
                      found->generations == 1 ? "" : "s");
    if (found->misses)
        complain_of_board(
            run,
            "not an ancestor: this is the nearest miss found, and its future differs in %" PRIu64 " cell%s",
            found->misses, found->misses == 1 ? "" : "s");
    if (!given(run, &SMALLEST)) return EFIL_OK;
    if (found->smallest) {
        if (is_on_plane(found->board))
            note_on_board(run, "this is the smallest within a margin of %" PRId64, found->margin);
        return EFIL_OK;
    }
    run->keep_output = true;
    return fail(run, EFIL_OUT_OF_TIME,
                "a limit came first: this is the best so far, and not proved smallest");
}

static efil_status find_one(context *run, const efil_board *board) {
    efil_back_options options = options_of(run);
    options.on_deeper = show_depth;
    efil_ancestor found;
    efil_status status =
        given(run, &DEEPEST)
            ? efil_back_deepest(board, run->asked.given[OPTION_GENERATIONS] ? generations_of(run) : 0,
                                &options, budget_now(run), &found, &run->error)
            : efil_back_wide(board, &run->asked.generations, &options, budget_now(run), &found, &run->error);
    set_progress_detail("%s", "");
    TRY(status);
    if (given(run, &DEEPEST)) accept_signal(run);
    run->error = (efil_error){0};
    status = print_ancestor(run, found.board, &found);
    if (status == EFIL_OK) status = qualify(run, &found);
    efil_board_free(found.board);
    return status;
}

typedef struct printer {
    context *run;
    uint64_t left;
    efil_status status;
} printer;

static bool print_next(void *argument, const efil_board *board) {
    printer *into = argument;
    into->status = print_ancestor(into->run, board, &(efil_ancestor){0});
    return into->status == EFIL_OK && --into->left > 0;
}

static efil_status find_several(context *run, const efil_board *board) {
    bool random = given(run, &RANDOM);
    printer into = {run, whole_of(run, &LIMIT, random ? 1 : UINT64_MAX), EFIL_OK};
    if (!into.left) return EFIL_OK;
    efil_back_options options = options_of(run);
    if (is_on_plane(board) && !options.has_margin)
        note_once(run, "taking the ancestors within a margin of 1");
    /* Printing uses run->error and run->budget meanwhile. */
    efil_budget budget = *budget_now(run);
    efil_error error;
    efil_status status =
        random ? efil_back_random(board, generations_of(run), &options, into.left, print_next, &into, &budget,
                                  &error)
               : efil_back_all(board, generations_of(run), &options, print_next, &into, &budget, &error);
    TRY(into.status);
    if (status != EFIL_OK) run->error = error;
    return status;
}

static efil_status go_back(context *run, const efil_board *board) {
    TRY(refuse_kaggle_among_boards(run));
    if (output_is_gif(run) && efil_board_topology(board)->surface == EFIL_PATCH)
        return fail(run, EFIL_BAD_INPUT, "a patch cannot be run forwards, so there is no GIF of it");
    return wants_several(run) || given(run, &RANDOM) ? find_several(run, board) : find_one(run, board);
}

static efil_status check_request(context *run) {
    bool listing = given(run, &ALL) || (given(run, &LIMIT) && !given(run, &RANDOM));
    if (listing + given(run, &RANDOM) + given(run, &SMALLEST) + given(run, &NEAREST) + given(run, &DEEPEST) >
        1)
        return fail(run, EFIL_BAD_INPUT,
                    "choose one of --all or --limit, --random, --smallest, --nearest and --deepest");
    if (given(run, &DEEPEST) && !generations_of(run))
        return fail(run, EFIL_BAD_INPUT, "with --deepest, -n is the furthest to go, and must be at least 1");
    if (wants_several(run) && output_is_picture(run))
        return fail(run, EFIL_BAD_INPUT, "a picture holds one ancestor: leave out --all and --limit");
    return EFIL_OK;
}

static efil_status run_back(context *run) {
    TRY(check_picture_options(run));
    TRY(check_request(run));
    TRY(open_input(run));
    if (efil_reader_format(run->input.reader) == EFIL_FORMAT_CSV)
        return given(run, &DIFFERENT) || given(run, &SYMMETRY)
                   ? fail(run, EFIL_BAD_INPUT, "--different and --symmetry are not for a Kaggle CSV file")
                   : back_kaggle(run);
    if (run->asked.given[OPTION_CHECKPOINT])
        return fail(run, EFIL_BAD_INPUT, "back takes --checkpoint only for a Kaggle CSV file");
    return for_each_board(run, &(batch){.answer = go_back,
                                        .in_turn = given(run, &DEEPEST) || given(run, &NEAREST),
                                        .depends_on_threads = true});
}

const command_entry BACK_COMMAND = {
    .name = "back",
    .operand = "[FILE...]",
    .summary = "print a board that becomes this one after N generations",
    .details =
        "Each answer is run forwards and checked before it is printed. Exit code 1 means that no such "
        "ancestor exists. On the plane the margin grows as needed, unless it is given. A Kaggle CSV file is "
        "solved as a batch, with --time for each board (default 1), and can take --checkpoint.",
    .examples = "efil back -n 3 board.txt\n"
                "efil draw HELLO | efil back --deepest -o hello.gif\n"
                "efil back --all --limit 10 board.txt\n"
                "efil back test.csv --time 1 -o submission.csv\n",
    .shared = TAKES_BATCH | TAKES(GENERATIONS) | TAKES(MARGIN) | TAKES(SCALE) | TAKES(TO) | TAKES(JSON) |
              TAKES(SEED) | TAKES(CHECKPOINT),
    .own = {&ALL, &LIMIT, &RANDOM, &SMALLEST, &NEAREST, &DEEPEST, &DIFFERENT, &SYMMETRY, PICTURE_OPTIONS},
    .run = run_back,
};
