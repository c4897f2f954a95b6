/* The boards of all the FILE arguments, as one sequence. */
#ifndef CLI_FRAME_INPUT_H
#define CLI_FRAME_INPUT_H

#include "arguments/options.h"

/* Where a board came from. */
typedef struct place {
    const char *file; /* "<stdin>" for standard input; NULL for a board that the command made */
    efil_format format;
    uint64_t number; /* in its file, from 1 */
    uint64_t index;  /* in the whole input, from 1; 0 if there is no board */
} place;

typedef struct input_copy {
    const void *bytes;
    size_t size;
} input_copy;

typedef struct input {
    efil_reader *reader;
    const char *name; /* of its file */
    size_t files_opened;
    bool from_terminal, is_overwritten;

    /* What comes next, once look_ahead has read it: a failure, a board, or neither at the end. */
    bool has_ahead;
    efil_error failure;
    efil_board *board;
    place at;

    /* For efil-mpi. */
    const input_copy *copies; /* to read in place of each FILE, or of standard input; or NULL */
    uint64_t only_board;      /* the index of the one board to answer; 0 for all */
} input;

void look_ahead(input *from, const request *asked, const efil_budget *budget);
/* Moves past what look_ahead found. Returns its board, which is the caller's to free. */
efil_board *advance_input(input *from);
void close_input(input *from);

/* Whether the path, or standard output for NULL, is a file that the command reads boards from. */
bool is_an_input(const request *asked, const char *path);

#endif
