/* What a command works with: its request, its input and output, and its budget.
 *
 * A command returns a status. For any but EFIL_OK the frame prints `error`, unless its message is empty, and
 * leaves an existing output file as it was. What went to standard output before a failure is still printed.
 */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "messages.h"
#include "options.h"

#include <jansson.h>

typedef struct context {
    request asked;
    efil_error error;
    bool keep_output; /* the output is a result, though the status is not EFIL_OK */

    efil_reader *reader;
    efil_output *output;
    efil_budget budget;
    double start;
    bool to_terminal, told_of_loss, header_printed;
    efil_progress whole; /* see set_progress_range */
    double share;
    uint64_t boards_read;

    /* For efil-mpi. */
    int input_copy;       /* a descriptor to read in the input's place, or 0 */
    uint64_t only_board;  /* next_board gives only this one, from 1; 0 for all */
    bool survives_signal; /* run_command returns even after a signal */
} context;

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        efil_status tried_status = (call);                                                                   \
        if (tried_status != EFIL_OK) return tried_status;                                                    \
    } while (0)

/* Sets the error and returns `status`. */
efil_status fail(context *run, efil_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The budget for the next library call, with what is left of --time. */
const efil_budget *budget_now(context *run);
/* Between calls: fails once --time is up or a signal has come. */
efil_status check_limits(context *run);
/* Shows the next calls' progress as the part of `stage` that begins at `start` and is `share` long. */
void set_progress_range(context *run, const char *stage, double start, double share);
/* The signal that asked the command to stop, or 0. The frame dies of it once the command has returned. */
int stop_signal(void);

/* Opens run->reader, if it is not open. */
efil_status open_input(context *run);
/* Sets `board` to NULL after the last one. */
efil_status next_board(context *run, efil_board **board);
/* Calls `each`, which takes the board over, on every board of the input until one fails. */
efil_status for_each_board(context *run, efil_status (*each)(context *run, efil_board *board));
/* The input's one board; several are an error. */
efil_status read_one_board(context *run, efil_board **board);

/* Opens run->output, if it is not open. The calls below do so themselves. */
efil_status open_output(context *run);
efil_status print(context *run, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Takes the object over; NULL, as from a failed json_pack, is an error. */
efil_status print_json(context *run, json_t *object);
bool output_is_gif(const context *run);
/* In the format that was asked for, with a note on what that leaves out. */
efil_status print_board(context *run, const efil_board *board);
/* The same text as a JSON string, and an integer as one. NULL if they fail. */
json_t *json_of_board(context *run, const efil_board *board);
json_t *json_of_int(const efil_int *value);

efil_status command_step(context *run);
efil_status command_soup(context *run);
efil_status command_count(context *run);
efil_status command_back(context *run);
efil_status command_eden(context *run);
efil_status command_verify(context *run);
efil_status command_info(context *run);
efil_status command_identify(context *run);
efil_status command_convert(context *run);
efil_status command_render(context *run);
efil_status command_watch(context *run);

/* Runs the command that was asked for, and returns the process's exit code. */
exit_code run_command(context *run);
/* The command alone, without the frame. */
efil_status call_handler(context *run);
/* Of one command, or of all for COMMANDS. */
efil_status print_help(context *run, command_id command);

#endif
