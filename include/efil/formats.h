/* Reading and writing boards. */
#ifndef EFIL_FORMATS_H
#define EFIL_FORMATS_H

#include "board.h"
#include "output.h"

EFIL_BEGIN_EXPORTS

/* The boards of one input, in turn. The format is told from the content; files may be gzipped.
 * Each row of a Kaggle file gives its start and then its stop, as far as it has them. */
typedef struct efil_reader efil_reader;

efil_status efil_reader_open(const char *path, const efil_overrides *overrides, const efil_budget *budget,
                             efil_reader **reader, efil_error *error);
/* The descriptor stays open. */
efil_status efil_reader_open_descriptor(int descriptor, const efil_overrides *overrides,
                                        const efil_budget *budget, efil_reader **reader, efil_error *error);
/* The bytes must outlive the reader. */
efil_status efil_reader_open_memory(const void *bytes, size_t size, const efil_overrides *overrides,
                                    const efil_budget *budget, efil_reader **reader, efil_error *error);
efil_status efil_reader_open_callback(efil_read_callback read, void *context, const efil_overrides *overrides,
                                      const efil_budget *budget, efil_reader **reader, efil_error *error);
efil_format efil_reader_format(const efil_reader *reader);
/* Sets `board` to NULL after the last one. After a failure the reader can only be freed. */
efil_status efil_reader_next(efil_reader *reader, const efil_budget *budget, efil_board **board,
                             efil_error *error);
void efil_reader_free(efil_reader *reader);

/* The one board in a file, or in a string. */
efil_status efil_board_load(const char *path, const efil_overrides *overrides, const efil_budget *budget,
                            efil_board **board, efil_error *error);
efil_status efil_board_parse(const char *text, const efil_overrides *overrides, const efil_budget *budget,
                             efil_board **board, efil_error *error);

/* What the board's file said of it, with no control characters; "" if nothing. Comment lines end in '\n'. */
const char *efil_board_name(const efil_board *board);
const char *efil_board_author(const efil_board *board);
const char *efil_board_comments(const efil_board *board);

/* Boards in one output are separated by an empty line. A board that the format cannot hold, or that would be
 * absurdly large in it, is EFIL_BAD_INPUT before any of it is written. EFIL_FORMAT_DEFAULT is the board's own
 * format if that can hold it, or else plaintext for '?' cells and RLE for a pattern with no apgcode. It adds
 * a "Rule:" line to rows of cells if they need one and their file was of another format, or there was none.
 * Boards of one size in npy make one stack, as do those from a stack in JSON; it is complete only after
 * efil_output_commit or efil_output_bytes. */
efil_status efil_board_write(const efil_board *board, efil_format format, efil_output *output,
                             const efil_budget *budget, efil_error *error);
/* What writing the board in this format would leave out, such as "the rule"; NULL if nothing. */
const char *efil_format_omits(efil_format format, const efil_board *board);
/* What the file that this board was just read from holds, and a file of it in this format would not, such as
 * "the comments"; NULL if nothing. Ask before writing over an input. */
const char *efil_format_loses(efil_format format, const efil_board *board);

/* Writes the contest's line for a case, such as "Case 1: 3 possible ancestors.\n", and returns where its NUL
 * is. `text` needs room for the count and EFIL_CONTEST_ANSWER_ROOM more bytes. */
enum { EFIL_CONTEST_ANSWER_ROOM = 64 };
char *efil_contest_answer(uint64_t number, const efil_board *board, const char *count, char *text);

/* "grid", "rle", "cells", "life105", "life106", "mc", "apgcode", "png", "csv", "contest", "matrix", "json",
 * "npy" or "mcell". */
const char *efil_format_name(efil_format format);
/* The format of such a name, or of a path's extension; EFIL_FORMAT_DEFAULT if there is none. */
efil_format efil_format_named(const char *name);
efil_format efil_format_of_path(const char *path);

EFIL_END_EXPORTS

#endif
