#include "command.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { PATH_SIZE = 4096 };

static const option PROOF = {
    "proof", 0, VALUE_TEXT, "DIR",
    .help =
        "write the board, the clauses and a DRAT proof there; for several boards, in DIR-1, DIR-2 and so on"};
static const option SHRINK = {"shrink",
                              .help = "print an orphan from which no specified cell can be dropped"};

static efil_status print_verdict(context *run, bool is_garden, const efil_board *orphan) {
    const char *verdict = is_garden ? "Garden of Eden." : "Not a Garden of Eden.";
    if (run->asked.given[OPTION_JSON]) {
        json_t *shrunk = orphan ? json_of_board(run, orphan) : NULL;
        if (orphan && !shrunk) return run->error.status;
        return print_json_as(run, is_garden ? EFIL_OK : EFIL_NO,
                             json_pack("{sb so*}", "garden_of_eden", is_garden, "orphan", shrunk));
    }
    if (!orphan && !(given(run, &SHRINK) && is_one_of_several(run))) return print(run, "%s\n", verdict);
    /* The output is then a pattern file and nothing else. */
    note_on_board(run, "%s", verdict);
    return orphan ? print_board(run, orphan) : EFIL_OK;
}

static efil_status choose_folder(context *run, char numbered[PATH_SIZE], const char **folder) {
    *folder = text_of(run, &PROOF);
    if (!*folder || !is_one_of_several(run)) return EFIL_OK;
    int length = (int)strlen(*folder);
    while (length > 1 && (*folder)[length - 1] == '/') length--;
    if (snprintf(numbered, PATH_SIZE, "%.*s-%" PRIu64, length, *folder, run->at.index) >= PATH_SIZE)
        return fail(run, EFIL_BAD_INPUT, "--proof: the name is too long");
    *folder = numbered;
    return EFIL_OK;
}

static efil_status decide(context *run, const efil_board *board) {
    efil_board *orphan = NULL;
    efil_eden_options options = {.shrink = given(run, &SHRINK), .seed = run->asked.seed};
    char numbered[PATH_SIZE];
    TRY(choose_folder(run, numbered, &options.proof));
    efil_status verdict =
        efil_eden(board, &options, budget_now(run), options.shrink ? &orphan : NULL, &run->error);
    if (verdict != EFIL_OK && verdict != EFIL_NO) return verdict;
    run->error = (efil_error){0};
    efil_status printed = print_verdict(run, verdict == EFIL_OK, orphan);
    efil_board_free(orphan);
    /* A "no" is a result too, but must not take the place of an orphan in a file. */
    run->keep_output = printed == EFIL_OK && !options.shrink;
    return printed == EFIL_OK ? verdict : printed;
}

static efil_status run_eden(context *run) {
    bool shrinks = given(run, &SHRINK);
    if (!shrinks) TRY(check_text_may_be_written(run));
    if (!shrinks && run->asked.given[OPTION_TO]) note("--to has no effect without --shrink");
    return for_each_board(run, &(batch){.answer = decide,
                                        .in_turn = given(run, &PROOF),
                                        .depends_on_threads = shrinks,
                                        .unknown = shrinks ? NULL : "Unknown."});
}

const command_entry EDEN_COMMAND = {
    .name = "eden",
    .operand = "[FILE...]",
    .summary = "decide whether the board has no parent at all",
    .details =
        "Prints 'Garden of Eden.' and exits 0, or 'Not a Garden of Eden.' and exits 1. On the plane, a "
        "parent may be of any size. Among several boards, one that meets a limit gets the line 'Unknown.'.",
    .examples = "efil eden orphan.rle\n"
                "efil eden --proof proof orphan.rle\n",
    .shared = TAKES_BATCH | TAKES(TO) | TAKES(JSON) | TAKES(SEED),
    .own = {&PROOF, &SHRINK},
    .run = run_eden,
};
