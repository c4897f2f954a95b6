/* The public calls that read boards: each input goes to the reader of its format. */
#include "formats/arrays/arrays.h"
#include "formats/builder.h"
#include "formats/detect.h"
#include "formats/grid/contest.h"
#include "formats/grid/grid.h"
#include "formats/text/paste.h"

#include <string.h>

static efil_status new_reader(const efil_overrides *overrides, const efil_budget *budget,
                              efil_reader **reader, efil_error *error) {
    efil_job job;
    efil_setting setting;
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_setting_read(overrides, &job, &setting));
    efil_format from = overrides ? overrides->from : EFIL_FORMAT_DEFAULT;
    if (from && !*efil_format_name(from))
        return efil_fail(&job, EFIL_BAD_INPUT, "there is no format %d", (int)from);
    *reader = efil_alloc(&job, 1, sizeof **reader);
    if (!*reader) return efil_failure(&job);
    (*reader)->setting = setting;
    (*reader)->from = from;
    return efil_job_start(&(*reader)->job, budget, error);
}

static bool is_binary(efil_format format) { return format == EFIL_FORMAT_PNG || format == EFIL_FORMAT_NPY; }

static efil_status choose_format(efil_reader *reader) {
    efil_source *source = &reader->source;
    efil_format from = reader->from;
    efil_tidy_paste(source);
    if (!from) return efil_detect_format(source, &reader->format);
    /* "csv" is also what a matrix with commas is called. */
    reader->format = from == EFIL_FORMAT_CSV && !efil_is_kaggle_file(source) ? EFIL_FORMAT_MATRIX : from;
    efil_preview ahead = efil_preview_of(source);
    efil_line line;
    if (!source->binary && !efil_preview_next(&ahead, &line))
        return efil_fail_at(&reader->job, 1, "the input is empty");
    if (source->binary ? efil_binary_format(source) != from : is_binary(from))
        return efil_fail_at(&reader->job, 1, "the input is not in the %s format", efil_format_name(from));
    return efil_job_status(&reader->job);
}

static efil_status finish_opening(efil_status status, efil_reader **reader) {
    if (status == EFIL_OK) status = choose_format(*reader);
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

efil_status efil_reader_open_callback(efil_read_callback read, void *context, const efil_overrides *overrides,
                                      const efil_budget *budget, efil_reader **reader, efil_error *error) {
    EFIL_TRY(new_reader(overrides, budget, reader, error));
    return finish_opening(
        efil_source_open_callback(&(*reader)->source, read, context, false, &(*reader)->job), reader);
}

efil_format efil_reader_format(const efil_reader *reader) { return reader->format; }

static efil_status read_board(efil_reader *reader, efil_board *board) {
    switch (reader->format) {
    case EFIL_FORMAT_GRID:
    case EFIL_FORMAT_MATRIX: return efil_grid_read(reader, board);
    case EFIL_FORMAT_JSON: return efil_json_read(reader, board);
    case EFIL_FORMAT_NPY: return efil_npy_read(reader, board);
    case EFIL_FORMAT_MCELL: return efil_read_pattern(efil_read_mcell, reader, board);
    case EFIL_FORMAT_CONTEST: return efil_contest_read(reader, board);
    case EFIL_FORMAT_RLE: return efil_read_pattern(efil_read_rle, reader, board);
    case EFIL_FORMAT_CELLS: return efil_read_pattern(efil_read_plaintext, reader, board);
    case EFIL_FORMAT_LIFE105: return efil_read_pattern(efil_read_life105, reader, board);
    case EFIL_FORMAT_LIFE106: return efil_read_pattern(efil_read_life106, reader, board);
    case EFIL_FORMAT_MACROCELL: return efil_read_pattern(efil_read_macrocell, reader, board);
    case EFIL_FORMAT_APGCODE: return efil_read_pattern(efil_read_apgcode, reader, board);
    case EFIL_FORMAT_PNG: return efil_read_pattern(efil_read_png, reader, board);
    default: return efil_fail(&reader->job, EFIL_INTERNAL_ERROR, "the input has no format");
    }
}

/* Files of different formats may follow one another, as efil's own results do. */
static efil_status detect_again(efil_reader *reader) {
    efil_format last = reader->format;
    if (reader->from || reader->source.binary || reader->in_list || last == EFIL_FORMAT_CONTEST)
        return EFIL_OK;
    if (last == EFIL_FORMAT_GRID || last == EFIL_FORMAT_MATRIX) {
        efil_preview ahead = efil_preview_of(&reader->source);
        efil_line line;
        if (reader->doubtful_line || (efil_preview_next(&ahead, &line) && efil_is_digit(*line.at)))
            return EFIL_OK;
    }
    EFIL_TRY(efil_detect_format(&reader->source, &reader->format));
    if (reader->format != EFIL_FORMAT_CSV) return EFIL_OK;
    return efil_fail_at(&reader->job, reader->source.line, "a Kaggle table must be alone in its file");
}

static efil_status next_of_batch(efil_reader *reader, const efil_budget *budget, efil_board **board,
                                 efil_error *error) {
    if (!reader->batch) EFIL_TRY(efil_batch_read(reader, budget, &reader->batch, error));
    bool has_start = efil_batch_has(reader->batch, EFIL_START);
    uint64_t sides = has_start && efil_batch_has(reader->batch, EFIL_STOP) ? 2 : 1;
    size_t row = (size_t)(reader->boards / sides);
    reader->finished = row == efil_batch_rows(reader->batch);
    if (reader->finished) return EFIL_OK;
    efil_side side = has_start && reader->boards % sides == 0 ? EFIL_START : EFIL_STOP;
    reader->boards++;
    return efil_batch_board(reader->batch, row, side, budget, board, error);
}

efil_status efil_reader_next(efil_reader *reader, const efil_budget *budget, efil_board **board,
                             efil_error *error) {
    efil_job *job = &reader->job;
    *board = NULL;
    if (reader->finished) return EFIL_OK;
    if (reader->format == EFIL_FORMAT_CSV) return next_of_batch(reader, budget, board, error);
    EFIL_TRY(efil_job_resume(job, budget, error));
    job->used = 0; /* Earlier boards are the caller's now. */
    if (reader->boards) EFIL_TRY(detect_again(reader));
    efil_board *read = efil_board_alloc(job);
    if (!read) return efil_failure(job);
    read->format = reader->format;
    efil_status status = read_board(reader, read);
    if (status == EFIL_OK && (read->tree || read->cells.words)) {
        reader->boards++;
        read->style.source = (uint8_t)read->format;
        *board = read;
    } else {
        efil_board_free(read);
    }
    return status;
}

void efil_reader_free(efil_reader *reader) {
    if (!reader) return;
    efil_source_close(&reader->source);
    efil_row_free(&reader->row, NULL);
    efil_batch_free(reader->batch);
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
