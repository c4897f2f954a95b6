#include "frame/frame.h"
#include "os/process/process.h"

#include <stdio.h>
#include <string.h>

static size_t file_count(const request *asked) { return asked->operand_count ? asked->operand_count : 1; }

/* NULL for standard input. */
static const char *path_of(const request *asked, size_t file) {
    return asked->operand_count && strcmp(asked->operands[file], "-") != 0 ? asked->operands[file] : NULL;
}

static bool is_same_file(const char *input_path, const efil_os_facts *other) {
    efil_os_facts facts;
    return (input_path ? efil_os_inspect(input_path, &facts)
                       : efil_os_inspect_descriptor(EFIL_OS_STDIN, &facts)) &&
           efil_os_same_plain_file(&facts, other);
}

bool is_an_input(const request *asked, const char *path) {
    efil_os_facts facts;
    if (!strstr(asked->command->operand, "FILE") ||
        !(path ? efil_os_inspect(path, &facts) : efil_os_inspect_descriptor(EFIL_OS_STDOUT, &facts)))
        return false;
    for (size_t file = 0; file < file_count(asked); file++)
        if (is_same_file(path_of(asked, file), &facts)) return true;
    return false;
}

static void close_file(input *from) {
    efil_reader_free(from->reader);
    from->reader = NULL;
}

/* Leaves the reader NULL after the last file. */
static efil_status open_next(input *from, const request *asked, const efil_budget *budget,
                             efil_error *error) {
    close_file(from);
    if (from->files_opened == file_count(asked)) return EFIL_OK;
    size_t file = from->files_opened++;
    const char *path = path_of(asked, file);
    const efil_overrides *overrides = &asked->overrides;
    efil_os_facts output;
    from->name = from->at.file = path ? path : "<stdin>";
    from->at.number = 0;
    from->is_overwritten =
        asked->output_path && efil_os_inspect(asked->output_path, &output) && is_same_file(path, &output);
    from->from_terminal = !path && !from->copies && efil_os_is_terminal(EFIL_OS_STDIN);
    if (from->from_terminal)
        note("reading a board from the terminal; end it with %s", efil_os_end_of_input_keys());
    if (from->copies)
        TRY(efil_reader_open_memory(from->copies[file].bytes, from->copies[file].size, overrides, budget,
                                    &from->reader, error));
    else if (path)
        TRY(efil_reader_open(path, overrides, budget, &from->reader, error));
    else
        TRY(efil_reader_open_descriptor(EFIL_OS_STDIN, overrides, budget, &from->reader, error));
    from->at.format = efil_reader_format(from->reader);
    return EFIL_OK;
}

static efil_status check_nothing_is_lost(input *from, const request *asked) {
    const char *lost = efil_format_loses(asked->format, from->board);
    if (!lost) return EFIL_OK;
    from->failure = (efil_error){.status = EFIL_BAD_INPUT};
    snprintf(from->failure.message, sizeof from->failure.message,
             "writing over the input %.200s would lose %s: choose another output", from->name, lost);
    return EFIL_BAD_INPUT;
}

static efil_status read_board(input *from, const request *asked, const efil_budget *budget) {
    for (;;) {
        if (from->reader) TRY(efil_reader_next(from->reader, budget, &from->board, &from->failure));
        if (from->board) return from->is_overwritten ? check_nothing_is_lost(from, asked) : EFIL_OK;
        TRY(open_next(from, asked, budget, &from->failure));
        if (!from->reader) return EFIL_OK;
    }
}

void look_ahead(input *from, const request *asked, const efil_budget *budget) {
    if (from->has_ahead) return;
    from->has_ahead = true;
    from->failure.status = read_board(from, asked, budget);
    if (from->failure.status != EFIL_OK) {
        efil_board_free(from->board);
        from->board = NULL;
        close_file(from);
    } else if (!from->board) {
        return;
    }
    from->at.number++;
    from->at.index++;
}

efil_board *advance_input(input *from) {
    efil_board *board = from->board;
    from->board = NULL;
    from->has_ahead = false;
    return board;
}

void close_input(input *from) {
    efil_board_free(advance_input(from));
    close_file(from);
}

efil_status blame_input(context *run, efil_status status) {
    run->error_is_of_input = status != EFIL_OK;
    return status;
}

efil_status open_next_input(context *run) {
    efil_budget budget = budget_for_reading(run);
    return blame_input(run, open_next(&run->input, &run->asked, &budget, &run->error));
}

efil_status open_input(context *run) { return run->input.files_opened ? EFIL_OK : open_next_input(run); }

bool is_one_of_several(context *run) {
    input *from = &run->input;
    if (run->at.index > 1 || run->asked.operand_count > 1) return true;
    if (!run->at.index || !from->files_opened || from->from_terminal || from->only_board || stop_signal())
        return false;
    efil_budget budget = budget_for_reading(run);
    look_ahead(from, &run->asked, &budget);
    return from->board != NULL;
}

static efil_status next_board(context *run, efil_board **board) {
    input *from = &run->input;
    efil_budget budget = budget_for_reading(run);
    look_ahead(from, &run->asked, &budget);
    *board = advance_input(from);
    if (from->failure.status != EFIL_OK) run->error = from->failure;
    return blame_input(run, from->failure.status);
}

efil_status read_one_board(context *run, efil_board **board) {
    efil_board *first = NULL, *second = NULL;
    TRY(next_board(run, &first));
    place at = run->input.at;
    efil_status status = next_board(run, &second);
    if (status == EFIL_OK && (!first || second))
        status = fail(run, EFIL_BAD_INPUT, "%s takes one board, but the input has %s",
                      run->asked.command->name, first ? "several" : "none");
    efil_board_free(second);
    if (status != EFIL_OK) {
        efil_board_free(first);
        return status;
    }
    begin_board(run, NULL, at);
    *board = first;
    return EFIL_OK;
}
