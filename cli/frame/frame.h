/* What the frame's own files share. */
#ifndef CLI_FRAME_FRAME_H
#define CLI_FRAME_FRAME_H

#include "command.h"

#include <stdatomic.h>

/* ---- run.c and limits.c ---- */

exit_code exit_code_of(efil_status status);
bool time_is_up(const context *run);
/* The budget for reading boards, which --time-each does not cover. */
efil_budget budget_for_reading(context *run);
/* The budget for a write that blocks, which only --time and signals end. */
efil_budget budget_for_waiting(context *run);
/* Whether a signal has come and has not been accepted. */
bool is_interrupted(const context *run);

/* Of one command, or of all for NULL. */
efil_status print_help(context *run, const command_entry *entry);

/* ---- output.c ---- */

/* Everything that a command prints or says is one of these. */
typedef enum event_kind {
    EVENT_TEXT,
    EVENT_TEXT_ONCE,
    EVENT_PARAGRAPH,
    EVENT_BOARD, /* its bytes are a pointer to the board */
    EVENT_NOTE,
    EVENT_NOTE_ONCE,
    EVENT_COMPLAINT
} event_kind;

/* Carries the event out or, on trial, keeps it for its turn. A message's bytes include its NUL. */
efil_status emit(context *run, event_kind kind, const void *bytes, size_t size);

/* ---- destination.c ---- */

/* Refuses, before any work, an output that could not be right. */
efil_status prepare_output(context *run);
/* Commits or discards the output. Returns the command's final status. */
efil_status close_output(context *run, efil_status status);

/* ---- batch.c ---- */

/* How a batch has gone so far. */
typedef struct tally {
    efil_status worst;
    bool has_result, out_of_time;
} tally;

void add_to_tally(tally *so_far, efil_status status, bool has_result);
/* Makes a board the one in hand. The caller frees run->board afterwards. */
void begin_board(context *run, efil_board *board, place at);
/* Says that the board in hand has no answer, or that it is "no". */
efil_status report_board(context *run, const batch *work, efil_status status);
/* Tallies and reports how the board in hand ended. Fails only if the run must stop. */
efil_status conclude_board(context *run, const batch *work, efil_status status, tally *so_far);
/* Answers a board with the whole budget, and frees it. Fails only if the run must stop. */
efil_status answer_alone(context *run, const batch *work, efil_board *board, place at, tally *so_far);

/* ---- transcript.c ---- */

/* The events of one board, kept until the boards before it have been printed. */
typedef struct transcript {
    char *bytes;
    size_t size, capacity;
    uint64_t board_bytes; /* roughly what its boards take */
} transcript;

/* Roughly the memory that a board takes. */
uint64_t board_bytes(const efil_board *board);
/* False if the transcript would grow too long. */
bool transcript_add(transcript *kept, event_kind kind, const void *bytes, size_t size);
efil_status transcript_play(const transcript *kept, context *run);
/* Empties it, for another board. */
void transcript_clear(transcript *kept);
void transcript_free(transcript *kept);

/* ---- parallel.c ---- */

/* An attempt at a board on one thread and a share of the memory. */
typedef struct trial {
    transcript *events;
    double seconds;              /* after which it is given up */
    bool given_up;               /* the board must be answered again, alone */
    const atomic_bool *stopping; /* the whole batch is */
} trial;

bool is_small(const efil_board *board);
/* Answers boards side by side, until the input ends, fails or comes to one that is not small. */
efil_status answer_in_parallel(context *run, const batch *work, const efil_budget *whole, tally *so_far);

#endif
