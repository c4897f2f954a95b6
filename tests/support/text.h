/* Boards to and from the bytes of a file. */
#ifndef TESTS_SUPPORT_TEXT_H
#define TESTS_SUPPORT_TEXT_H

#include "base/memory.h"

#include <efil.h>

efil_board *board_of_text(const char *text);
/* The first board in the bytes. */
efil_status read_first_board(const void *bytes, size_t size, const efil_budget *budget, efil_board **board,
                             efil_error *error);
/* These are valid until the next call of either. */
const efil_bytes *bytes_of_board(const efil_board *board, efil_format format);
const char *text_of_board(const efil_board *board, efil_format format);
/* "population left top width height". It is valid until the next call. */
const char *summary_of(const efil_board *board);

typedef struct bad_file {
    const char *text;
    uint64_t line;
    const char *cause; /* part of the message */
} bad_file;

/* Reading all the boards of each must fail on that line, for that cause. */
void assert_unreadable(const bad_file *files, size_t count);

#endif
