#include "command.h"
#include "os/process/process.h"

#include <string.h>

static const option WIDTH = {"width",
                             0,
                             VALUE_WHOLE,
                             "W",
                             .least = 1,
                             .most = 1e9,
                             .help = "in place of --size: this wide across its move, and of any length"};
static const option PERIOD = {"period", 0,          VALUE_WHOLE,
                              "P",      .least = 1, .help = "its true period (default 1)"};
static const option MOVE = {"move", 0, VALUE_OFFSET, "DX,DY", .help = "how far it moves in each period"};
static const option SYMMETRY = {"symmetry", 0, VALUE_TEXT, "S",
                                .help = "C1, C2, C4, D2|, D2-, D2/, D2\\, D4+, D4X, D8 or glide"};
static const option MAX_POPULATION = {
    "max-population", 0, VALUE_WHOLE, "N", .least = 1, .help = "at most N live cells in generation 0"};
static const option ALL = {"all", .help = "print each pattern once, up to position, phase and orientation"};
static const option COPIES = {"copies", .help = "print every position, phase and orientation that fits"};
static const option LIMIT = {"limit", 0, VALUE_WHOLE, "K", .least = 1, .help = "print at most K patterns"};
static const option SMALLEST = {"smallest", .help = "the pattern with the fewest live cells"};
static const option HISTORY = {"history", .help = "print each generation of the answer"};

typedef struct printer {
    context *run;
    uint64_t left, printed;
    efil_status status;
} printer;

static bool print_next(void *argument, const efil_board *board) {
    printer *into = argument;
    context *run = into->run;
    run->at.index = ++into->printed;
    into->status = print_board_or_json(run, board);
    run->at.index = 0;
    return into->status == EFIL_OK && --into->left > 0;
}

static bool wants_several(const context *run) {
    return given(run, &ALL) || given(run, &COPIES) || given(run, &LIMIT);
}

static efil_status search(context *run, const efil_partial *partial) {
    const efil_overrides *overrides = &run->asked.overrides;
    efil_rect move = given(run, &MOVE) ? value_of(run, &MOVE)->rect : (efil_rect){0};
    efil_find_options options = {.partial = partial,
                                 .width = (int64_t)whole_of(run, &WIDTH, (uint64_t)overrides->width),
                                 .height = overrides->height,
                                 .period = whole_of(run, &PERIOD, 0),
                                 .move_x = move.left,
                                 .move_y = move.top,
                                 .symmetry = text_of(run, &SYMMETRY),
                                 .rule = overrides->rule,
                                 .max_population = whole_of(run, &MAX_POPULATION, 0),
                                 .goal = given(run, &SMALLEST) ? EFIL_FIND_SMALLEST
                                         : given(run, &COPIES) ? EFIL_FIND_COPIES
                                         : wants_several(run)  ? EFIL_FIND_ALL
                                                               : EFIL_FIND_ONE,
                                 .every_generation = given(run, &HISTORY)};
    printer into = {run, whole_of(run, &LIMIT, UINT64_MAX), 0, EFIL_OK};
    /* Printing uses run->error and run->budget meanwhile. */
    efil_budget budget = *budget_now(run);
    efil_error error;
    efil_status status = efil_find(&options, print_next, &into, &budget, &error);
    TRY(into.status);
    if (options.goal == EFIL_FIND_ALL && !partial && into.printed)
        note("each pattern is given once, up to position, phase and orientation%s",
             options.height ? "; --copies gives them all" : "");
    if (status == EFIL_OK) return EFIL_OK;
    if (options.goal == EFIL_FIND_SMALLEST && into.printed) {
        run->keep_output = true;
        return fail(run, status, "a limit came first: this is the best so far, and not proved smallest");
    }
    if (run->asked.given[OPTION_JSON] && status != EFIL_BAD_INPUT && !into.printed) {
        run->at.index = 1;
        TRY(print_json_as(run, status, json_object()));
        run->at.index = 0;
    }
    return (run->error = error).status;
}

static efil_status complete_file(context *run) {
    const request *asked = &run->asked;
    const char *path =
        asked->operand_count && strcmp(asked->operands[0], "-") != 0 ? asked->operands[0] : NULL;
    if (!asked->operand_count && efil_os_is_terminal(EFIL_OS_STDIN))
        return fail(run, EFIL_BAD_INPUT, "give --size, --width or a FILE with unknown cells");
    efil_partial *partial;
    run->input.name = path ? path : "<stdin>";
    TRY(blame_input(
        run, path ? efil_partial_load(path, budget_now(run), &partial, &run->error)
                  : efil_partial_load_descriptor(EFIL_OS_STDIN, budget_now(run), &partial, &run->error)));
    efil_status status = search(run, partial);
    efil_partial_free(partial);
    return status;
}

static efil_status run_find(context *run) {
    request *asked = &run->asked;
    size_t sources = asked->operand_count + asked->given[OPTION_SIZE] + given(run, &WIDTH);
    if (sources > 1) return fail(run, EFIL_BAD_INPUT, "give just one of --size, --width and a FILE");
    if (given(run, &SMALLEST) && wants_several(run))
        return fail(run, EFIL_BAD_INPUT,
                    "--smallest gives one pattern: leave out --all, --copies and --limit");
    if (given(run, &HISTORY) && wants_several(run))
        return fail(run, EFIL_BAD_INPUT,
                    "--history is of one pattern: leave out --all, --copies and --limit");
    if (output_is_picture(run))
        return fail(run, EFIL_BAD_INPUT, "find writes patterns: pipe one to efil render for a picture");
    if (run->overwrites_input)
        return fail(run, EFIL_BAD_INPUT,
                    "writing over the input %.200s would lose its unknown cells: choose another output",
                    asked->output_path);
    return sources > asked->operand_count ? search(run, NULL) : complete_file(run);
}

const command_entry FIND_COMMAND = {
    .name = "find",
    .operand = "[FILE]",
    .summary = "find a still life, an oscillator or a ship, or complete a pattern",
    .details =
        "All of a period's generations lie in the box, on an otherwise dead plane. FILE is a Logic Life "
        "Search grid, or a pattern with ? cells. Each answer is run forwards and checked before it is "
        "printed. Exit code 1 means that there is none.",
    .examples = "efil find --size 8x8 --period 3\n"
                "efil find --width 12 --period 3 --move 0,1 --symmetry 'D2|'\n"
                "efil find --size 5x5 --all\n"
                "efil find rotor.cells --period 2 --smallest\n",
    .shared =
        TAKES(SIZE) | TAKES(RULE) | TAKES(OUTPUT) | TAKES(TO) | TAKES(JSON) | TAKES(TIME) | TAKES(CHECKPOINT),
    .own = {&WIDTH, &PERIOD, &MOVE, &SYMMETRY, &MAX_POPULATION, &ALL, &COPIES, &LIMIT, &SMALLEST, &HISTORY},
    .run = run_find,
};
