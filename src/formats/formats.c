/* Tells the formats apart, and hands each to its reader or writer. */
#include "formats/contest.h"
#include "formats/grid.h"

#include <string.h>
#include <strings.h>

enum { LOOKAHEAD = 1 << 12 };

static const char *const NAMES[] = {"",   "grid",    "rle", "cells", "life105", "life106",
                                    "mc", "apgcode", "png", "csv",   "contest"};

const char *efil_format_name(efil_format format) {
    return (unsigned)format <= EFIL_FORMAT_CONTEST ? NAMES[format] : "";
}

efil_format efil_format_named(const char *name) {
    for (efil_format format = EFIL_FORMAT_GRID; format <= EFIL_FORMAT_CONTEST; format++)
        if (strcasecmp(name, NAMES[format]) == 0) return format;
    return EFIL_FORMAT_DEFAULT;
}

efil_format efil_format_of_path(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? efil_format_named(dot + 1) : EFIL_FORMAT_DEFAULT;
}

const char *efil_format_omits(efil_format format, const efil_board *board) {
    (void)format;
    (void)board;
    return NULL;
}

static efil_status detect(efil_reader *reader) {
    efil_source *source = &reader->source;
    efil_source_fill(source, LOOKAHEAD);
    reader->format = EFIL_FORMAT_DEFAULT;
    for (const char *at = source->at; at < source->end && reader->format != EFIL_FORMAT_GRID;) {
        size_t length = strcspn(at, "\n");
        if (efil_grid_is_row(at, length)) reader->format = EFIL_FORMAT_GRID;
        if (length && strspn(at, "0123456789- \t") == length) reader->format = EFIL_FORMAT_CONTEST;
        at += length + 1;
    }
    return reader->format ? EFIL_OK
                          : efil_fail_at(&reader->job, 1, "this is not a pattern in any known format");
}

static efil_status new_reader(const efil_overrides *overrides, const efil_budget *budget,
                              efil_reader **reader, efil_error *error) {
    efil_job job;
    efil_setting setting;
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_setting_read(overrides, &job, &setting));
    *reader = efil_alloc(&job, 1, sizeof **reader);
    if (!*reader) return efil_failure(&job);
    (*reader)->setting = setting;
    return efil_job_start(&(*reader)->job, budget, error);
}

static efil_status finish_opening(efil_status status, efil_reader **reader) {
    if (status == EFIL_OK) status = detect(*reader);
    if (status == EFIL_OK) return EFIL_OK;
    efil_reader_free(*reader);
    *reader = NULL;
    return status;
}

efil_status efil_reader_open(const char *path, const efil_overrides *overrides, const efil_budget *budget,
                             efil_reader **reader, efil_error *error) {
    EFIL_TRY(new_reader(overrides, budget, reader, error));
    return finish_opening(efil_source_open(&(*reader)->source, path, false, &(*reader)->job), reader);
}

efil_status efil_reader_open_descriptor(int descriptor, const efil_overrides *overrides,
                                        const efil_budget *budget, efil_reader **reader, efil_error *error) {
    EFIL_TRY(new_reader(overrides, budget, reader, error));
    return finish_opening(efil_source_open_descriptor(&(*reader)->source, descriptor, false, &(*reader)->job),
                          reader);
}

efil_status efil_reader_open_memory(const void *bytes, size_t size, const efil_overrides *overrides,
                                    const efil_budget *budget, efil_reader **reader, efil_error *error) {
    EFIL_TRY(new_reader(overrides, budget, reader, error));
    return finish_opening(efil_source_open_memory(&(*reader)->source, bytes, size, false, &(*reader)->job),
                          reader);
}

efil_format efil_reader_format(const efil_reader *reader) { return reader->format; }

efil_status efil_reader_next(efil_reader *reader, const efil_budget *budget, efil_board **board,
                             efil_error *error) {
    efil_job *job = &reader->job;
    *board = NULL;
    if (reader->finished) return EFIL_OK;
    EFIL_TRY(efil_job_resume(job, budget, error));
    job->used = 0; /* Earlier boards are the caller's now. */
    efil_board *read = efil_board_alloc(job);
    if (!read) return efil_failure(job);
    read->format = reader->format;
    efil_status status =
        reader->format == EFIL_FORMAT_GRID ? efil_grid_read(reader, read) : efil_contest_read(reader, read);
    if (status == EFIL_OK && (read->tree || read->cells.words)) {
        reader->boards++;
        *board = read;
    } else {
        efil_board_free(read);
    }
    return status;
}

void efil_reader_free(efil_reader *reader) {
    if (!reader) return;
    efil_source_close(&reader->source);
    efil_release(NULL, reader);
}

static efil_status read_only_board(efil_reader *reader, const efil_budget *budget, efil_board **board,
                                   efil_error *error) {
    efil_board *first = NULL, *second = NULL;
    efil_status status = efil_reader_next(reader, budget, &first, error);
    if (status == EFIL_OK) status = efil_reader_next(reader, budget, &second, error);
    if (status == EFIL_OK && (!first || second))
        status = efil_fail(&reader->job, EFIL_BAD_INPUT, "expected one board, but there are %s",
                           first ? "more" : "none");
    if (status == EFIL_OK)
        *board = first;
    else
        efil_board_free(first);
    efil_board_free(second);
    efil_reader_free(reader);
    return status;
}

efil_status efil_board_load(const char *path, const efil_overrides *overrides, const efil_budget *budget,
                            efil_board **board, efil_error *error) {
    efil_reader *reader;
    EFIL_TRY(efil_reader_open(path, overrides, budget, &reader, error));
    return read_only_board(reader, budget, board, error);
}

efil_status efil_board_parse(const char *text, const efil_overrides *overrides, const efil_budget *budget,
                             efil_board **board, efil_error *error) {
    efil_reader *reader;
    EFIL_TRY(efil_reader_open_memory(text, strlen(text), overrides, budget, &reader, error));
    return read_only_board(reader, budget, board, error);
}

efil_status efil_board_write(const efil_board *board, efil_format format, efil_output *output,
                             const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    if (format == EFIL_FORMAT_DEFAULT) format = board->format;
    if (format != EFIL_FORMAT_GRID && format != EFIL_FORMAT_CONTEST)
        return efil_fail(&job, EFIL_BAD_INPUT, "boards cannot be written as %s", efil_format_name(format));
    if (output->boards++) efil_output_put_byte(output, '\n');
    return efil_grid_write(board, output, &job);
}
