#include "find/partial.h"

#include "board/board.h"
#include "solve/constraints/system.h"

#include <efil/formats.h>
#include <string.h>

void efil_partial_free(efil_partial *partial) {
    if (partial) efil_release(NULL, partial->cells);
    efil_release(NULL, partial);
}

/* A cell is unknown if the boards differ in it, or leave it unspecified. The frame is `board`'s. */
static efil_status copy_board(const efil_board *board, const efil_board *other, efil_job *job,
                              efil_partial *partial) {
    efil_surface surface = board->topology.surface;
    if (surface != EFIL_PLANE && surface != EFIL_BOUNDED && surface != EFIL_PATCH)
        return efil_fail(job, EFIL_BAD_INPUT, "patterns are found on the plane, not on a %s",
                         efil_surface_name(surface));
    efil_rect frame;
    EFIL_TRY(efil_board_extent(board, job, &frame));
    if (efil_rect_area(frame) > EFIL_MAX_SYSTEM_CELLS)
        return efil_fail(job, EFIL_OUT_OF_REACH, "the pattern passes the limit of 2^22 cells");
    *partial = (efil_partial){.rule = board->rule, .frame = frame, .generations = 1};
    partial->cells = efil_alloc(job, (size_t)(frame.width * frame.height) + 1, sizeof *partial->cells);
    if (!partial->cells) return efil_failure(job);
    bool any_unknown = false;
    for (int64_t y = frame.top; y < frame.top + frame.height; y++)
        for (int64_t x = frame.left; x < frame.left + frame.width; x++) {
            efil_cell cell = efil_board_cell(board, x, y);
            bool unknown = cell == EFIL_UNSPECIFIED || cell != efil_board_cell(other, x, y);
            efil_literal itself = (efil_literal)(2 * ++partial->count);
            partial->cells[partial->count - 1].same_as = unknown ? itself : cell == EFIL_LIVE;
            any_unknown |= unknown;
        }
    if (any_unknown) return EFIL_OK;
    return efil_fail(job, EFIL_BAD_INPUT, "there is nothing to find: write '?' for the unknown cells");
}

/* The caller frees the board, even after a failure. */
static efil_status read_board(const char *text, size_t size, efil_job *job, efil_board **board) {
    efil_reader *reader = NULL;
    efil_board *second = NULL;
    efil_error error;
    efil_status status = efil_reader_open_memory(text, size, NULL, &job->budget, &reader, &error);
    if (status == EFIL_OK) status = efil_reader_next(reader, &job->budget, board, &error);
    if (status == EFIL_OK && *board) status = efil_reader_next(reader, &job->budget, &second, &error);
    if (status == EFIL_BAD_INPUT)
        status = efil_fail_at(job, error.line, "%s", error.message);
    else if (status != EFIL_OK)
        status = efil_fail(job, status, "%s", error.message);
    else if (!*board || second)
        status = efil_fail(job, EFIL_BAD_INPUT, "a search takes one pattern, but the input has %s",
                           *board ? "several" : "none");
    efil_board_free(second);
    efil_reader_free(reader);
    return status;
}

static bool is_rle(const char *text, size_t size, efil_job *job) {
    efil_reader *reader = NULL;
    efil_error error;
    efil_status status = efil_reader_open_memory(text, size, NULL, &job->budget, &reader, &error);
    if (status == EFIL_OUT_OF_MEMORY) efil_fail(job, status, "%s", error.message);
    bool rle = status == EFIL_OK && efil_reader_format(reader) == EFIL_FORMAT_RLE;
    efil_reader_free(reader);
    return rle;
}

static const char *replace_unknown(const char *text, size_t size, char by, char *copy) {
    memcpy(copy, text, size);
    for (size_t i = 0; i < size; i++)
        if (copy[i] == '?') copy[i] = by;
    return copy;
}

/* RLE has no '?' of its own, so it is read with those cells live, and again with them dead. */
static efil_status read_pattern(const char *text, size_t size, efil_job *job, efil_partial *partial) {
    char *copy = efil_alloc(job, size + 1, 1);
    if (!copy) return efil_failure(job);
    efil_board *board = NULL, *other = NULL;
    bool rle = is_rle(replace_unknown(text, size, 'o', copy), size, job);
    efil_status status = efil_job_status(job);
    if (status == EFIL_OK) status = read_board(rle ? copy : text, size, job, &board);
    if (status == EFIL_OK && rle)
        status = read_board(replace_unknown(text, size, 'b', copy), size, job, &other);
    if (status == EFIL_OK) status = copy_board(board, rle ? other : board, job, partial);
    efil_board_free(board);
    efil_board_free(other);
    efil_release(job, copy);
    return status;
}

static efil_status hand_out(efil_partial *made, efil_status status, efil_partial **partial) {
    if (status == EFIL_OK)
        *partial = made;
    else
        efil_partial_free(made);
    return status;
}

/* Closes the source, which was opened with that status. */
static efil_status read_source(efil_source *source, efil_status status, efil_job *job,
                               efil_partial **partial) {
    efil_partial *made = status == EFIL_OK ? efil_alloc(job, 1, sizeof *made) : NULL;
    size_t size = 0;
    for (size_t wanted = 0; made && size >= wanted && size < EFIL_MAX_LINE;)
        size = efil_source_fill(source, wanted = 2 * size + 1);
    if (!made || efil_job_status(job) != EFIL_OK)
        status = efil_failure(job);
    else if (size >= EFIL_MAX_LINE)
        status = efil_fail(job, EFIL_BAD_INPUT, "a partial pattern's file must be under 256 MiB");
    else if (efil_looks_like_lls(source->at, size))
        status = efil_read_lls(source->at, size, job, made);
    else
        status = read_pattern(source->at, size, job, made);
    efil_source_close(source);
    return hand_out(made, status, partial);
}

efil_status efil_partial_load(const char *path, const efil_budget *budget, efil_partial **partial,
                              efil_error *error) {
    efil_job job;
    efil_source source;
    EFIL_TRY(efil_job_start(&job, budget, error));
    return read_source(&source, efil_source_open(&source, path, false, &job), &job, partial);
}

efil_status efil_partial_load_descriptor(int descriptor, const efil_budget *budget, efil_partial **partial,
                                         efil_error *error) {
    efil_job job;
    efil_source source;
    EFIL_TRY(efil_job_start(&job, budget, error));
    return read_source(&source, efil_source_open_descriptor(&source, descriptor, false, &job), &job, partial);
}

efil_status efil_partial_parse(const char *text, size_t size, const efil_budget *budget,
                               efil_partial **partial, efil_error *error) {
    efil_job job;
    efil_source source;
    EFIL_TRY(efil_job_start(&job, budget, error));
    return read_source(&source, efil_source_open_memory(&source, text, size, false, &job), &job, partial);
}

efil_status efil_partial_of_board(const efil_board *board, const efil_budget *budget, efil_partial **partial,
                                  efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    efil_partial *made = efil_alloc(&job, 1, sizeof *made);
    return made ? hand_out(made, copy_board(board, board, &job, made), partial) : efil_failure(&job);
}
