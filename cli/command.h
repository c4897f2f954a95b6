/* What a command works with: its request, its input and output, and its budget.
 *
 * A command returns a status. For any but EFIL_OK the frame prints `error`, unless its message is empty, and
 * leaves an existing output file as it was. What went to standard output before a failure is still printed.
 */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "arguments/options.h"
#include "frame/input.h"
#include "frame/messages.h"

#include <jansson.h>

#define PRINTS(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum { MOST_THINGS_SAID_ONCE = 16 };

typedef struct context {
    request asked;
    efil_error error;
    bool keep_output; /* the output is a result, though the status is not EFIL_OK */
    place at;         /* of the board in hand */
    void *state;      /* the command's own, which all boards share */
    void *scratch;    /* the command's own, which one thread's boards share */
    efil_output *output;
    bool to_terminal;

    input input;
    bool survives_signal; /* for efil-mpi: run_command returns even after a signal */

    /* The rest is the frame's. */
    efil_budget budget;
    double start, board_start;
    efil_progress whole; /* see set_progress_range */
    double share;
    efil_board *board; /* in hand */
    bool status_printed, error_is_of_input, signal_accepted;
    bool overwrites_input, has_text, told_of_loss, picture_failed;
    bool board_cut_off;         /* a write failed, perhaps part way, so nothing may follow it */
    efil_format format_written; /* of the last board; EFIL_FORMAT_DEFAULT before the first */
    uint64_t pictures, pictured_index;
    efil_output *first_picture;
    uint64_t said[MOST_THINGS_SAID_ONCE]; /* hashes */
    struct trial *trial;                  /* set while the board in hand is answered beside others */
} context;

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        efil_status tried_status = (call);                                                                   \
        if (tried_status != EFIL_OK) return tried_status;                                                    \
    } while (0)

/* Sets the error and returns `status`. */
efil_status fail(context *run, efil_status status, const char *format, ...) PRINTS(3);

/* ---- The request ---- */

/* Of one of the command's own options; NULL if it was not given. */
const option_value *value_of(const context *run, const option *own);
static inline bool given(const context *run, const option *own) { return value_of(run, own) != NULL; }
const char *text_of(const context *run, const option *own); /* NULL if it was not given */
uint64_t whole_of(const context *run, const option *own, uint64_t otherwise);
double real_of(const context *run, const option *own, double otherwise);

/* -n, or UINT64_MAX if it is past 2^63. */
uint64_t generations_of(const context *run);

static inline bool is_on_plane(const efil_board *board) {
    return efil_board_topology(board)->surface == EFIL_PLANE;
}

/* ---- Limits ---- */

/* The budget for the next library call, with what is left of --time and --time-each. */
const efil_budget *budget_now(context *run);
/* The same with no time limit: a result that is in hand is written whatever the time. */
efil_budget budget_untimed(context *run);
/* For a command that gives --time a meaning of its own: the frame no longer holds the run to it. */
void lift_time_limit(context *run);
/* Between calls: fails once the time is up or a signal has come. */
efil_status check_limits(context *run);
/* Shows the next calls' progress as the part of `stage` that begins at `start` and is `share` long. */
void set_progress_range(context *run, const char *stage, double start, double share);
/* The signal that asked the command to stop, or 0. The frame dies of it once the command has returned. */
int stop_signal(void);
/* After a call that answers a signal with its best so far: if one has come, the command goes on to print
 * that and to exit as usual, but begins no other board. */
void accept_signal(context *run);

/* ---- Input ---- */

typedef struct batch {
    /* It may run on any thread, beside other boards, and be given up and run again. So it changes nothing
     * but `run` and its scratch, and prints and says things only by the calls below that take `run`. */
    efil_status (*answer)(context *run, const efil_board *board);
    bool in_turn; /* no board runs beside another or twice, so `answer` may do anything */
    bool
        depends_on_threads; /* the answer does, so the threads that a board gets must not depend on a clock */
    const char *unknown;    /* the line that keeps the place of an unanswered board among several, or NULL */
    bool in_paragraphs;     /* that line needs begin_paragraph */
    void (*free_scratch)(void *scratch);
} batch;

/* Answers every board of every FILE, in order. A "no" or a limit on one is reported, with an object for
 * --json, and the rest go on. Returns the status with the highest exit code. */
efil_status for_each_board(context *run, const batch *work);
/* The same for a command whose operands each stand for one board, but are not files of boards. */
efil_status for_each_operand(context *run, efil_status (*answer)(context *run, const char *operand),
                             const char *unknown);
/* In `answer`: the board in hand, to change or to keep. `answer`'s own pointer is then void. */
efil_status take_board(context *run, efil_board **board);
/* Whether the input has another board than the one in hand. It may have to read on to find out. */
bool is_one_of_several(context *run);
/* The input's one board; several are an error. */
efil_status read_one_board(context *run, efil_board **board);
/* Opens the first FILE as run->input.reader, if none is open. */
efil_status open_input(context *run);
/* Moves on to the next FILE. After the last, run->input.reader is NULL. */
efil_status open_next_input(context *run);
/* For a failed call on run->input.reader: has the message name the file. Returns `status`. */
efil_status blame_input(context *run, efil_status status);

/* ---- Output ---- */

/* Refuses what is not a board, where the output's name or an input that it replaces rules that out. Printing
 * does so too, but only once the work is done. */
efil_status check_text_may_be_written(context *run);
/* Opens run->output, if it is not open. The calls below do so themselves. */
efil_status open_output(context *run);
/* Readies run->output for one more picture: each after the first gets a numbered file. */
efil_status open_picture(context *run);
bool output_is_gif(const context *run);
bool output_is_picture(const context *run);

efil_status print(context *run, const char *format, ...) PRINTS(2);
efil_status print_text(context *run, const char *text, size_t size);
/* For a header: prints it unless it has been printed. */
efil_status print_once(context *run, const char *text);
/* Begins a board's lines: with an empty line, but for the first time, and its file if there are several. */
efil_status begin_paragraph(context *run);
/* The format that was asked for, or else the board's own. */
efil_format format_for(const context *run, const efil_board *board);
/* In that format, with a note on what that leaves out. */
efil_status print_board(context *run, const efil_board *board);
/* The same or, for --json, an object that holds it. */
efil_status print_board_or_json(context *run, const efil_board *board);

/* Takes the object over; NULL, as from a failed json_pack, is an error. With a board in hand it adds `index`,
 * and `status` as "ok". */
efil_status print_json(context *run, json_t *object);
/* The same for a board whose answer is going to be `status`. */
efil_status print_json_as(context *run, efil_status status, json_t *object);
/* print_board's text as a JSON string, and an integer as one. NULL if they fail. */
json_t *json_of_board(context *run, const efil_board *board);
json_t *json_of_int(const efil_int *value);

/* ---- Messages ---- */

/* Like note and complain, but in their place among the results, and naming the board if there are several. */
void note_on_board(context *run, const char *format, ...) PRINTS(2);
void complain_of_board(context *run, const char *format, ...) PRINTS(2);
/* A note that is not repeated for later boards. */
void note_once(context *run, const char *format, ...) PRINTS(2);

/* ---- For main ---- */

/* Runs the command that was asked for, and returns the process's exit code. */
exit_code run_command(context *run);
/* The command alone, without the frame. */
efil_status call_handler(context *run);

#endif
