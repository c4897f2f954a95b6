#include "command.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A failure with no line of its own does not say which file it is about. */
static efil_status name_the_input(context *run, efil_status status) {
    if (status != EFIL_IO_ERROR) return status;
    efil_error cause = run->error;
    return fail(run, status, "%.200s: %s", run->asked.path ? run->asked.path : "<stdin>", cause.message);
}

efil_status open_input(context *run) {
    const request *asked = &run->asked;
    if (run->reader) return EFIL_OK;
    int descriptor = run->input_copy ? run->input_copy : STDIN_FILENO;
    if (!asked->path && isatty(descriptor)) note("reading a board from the terminal; end it with Ctrl-D");
    const efil_budget *budget = budget_now(run);
    return name_the_input(
        run,
        asked->path && !run->input_copy
            ? efil_reader_open(asked->path, &asked->overrides, budget, &run->reader, &run->error)
            : efil_reader_open_descriptor(descriptor, &asked->overrides, budget, &run->reader, &run->error));
}

efil_status next_board(context *run, efil_board **board) {
    TRY(open_input(run));
    *board = NULL;
    while (!run->only_board || run->boards_read < run->only_board) {
        TRY(name_the_input(run, efil_reader_next(run->reader, budget_now(run), board, &run->error)));
        if (!*board || ++run->boards_read >= run->only_board) break;
        efil_board_free(*board);
        *board = NULL;
    }
    return EFIL_OK;
}

efil_status for_each_board(context *run, efil_status (*each)(context *run, efil_board *board)) {
    for (;;) {
        efil_board *board = NULL;
        TRY(next_board(run, &board));
        if (!board) return EFIL_OK;
        efil_status status = check_limits(run);
        if (status != EFIL_OK) efil_board_free(board);
        TRY(status == EFIL_OK ? each(run, board) : status);
    }
}

efil_status read_one_board(context *run, efil_board **board) {
    efil_board *first = NULL, *second = NULL;
    TRY(next_board(run, &first));
    efil_status status = next_board(run, &second);
    if (status == EFIL_OK && (!first || second))
        status = fail(run, EFIL_BAD_INPUT, "%s takes one board, but the input has %s",
                      COMMAND_TABLE[run->asked.command].name, first ? "several" : "none");
    efil_board_free(second);
    if (status == EFIL_OK)
        *board = first;
    else
        efil_board_free(first);
    return status;
}
