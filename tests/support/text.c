#include "support/text.h"

#include "support/support.h"

#include <efil.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

efil_board *board_of_text(const char *text) {
    efil_board *board = NULL;
    assert_ok(efil_board_parse(text, NULL, NULL, &board, &error));
    return board;
}

efil_status read_first_board(const void *bytes, size_t size, const efil_budget *budget, efil_board **board,
                             efil_error *error) {
    efil_reader *reader;
    EFIL_TRY(efil_reader_open_memory(bytes, size, NULL, budget, &reader, error));
    efil_status status = efil_reader_next(reader, budget, board, error);
    efil_reader_free(reader);
    return status;
}

const efil_bytes *bytes_of_board(const efil_board *board, efil_format format) {
    static efil_bytes kept;
    efil_output *output = NULL;
    size_t size;
    assert_ok(efil_output_open_memory(&output, &error));
    assert_ok(efil_board_write(board, format, output, NULL, &error));
    const char *bytes = efil_output_bytes(output, &size);
    efil_bytes_free(&kept, NULL);
    assert_ok(efil_bytes_append(&kept, bytes, size, test_job()));
    efil_output_free(output);
    return &kept;
}

const char *text_of_board(const efil_board *board, efil_format format) {
    return bytes_of_board(board, format)->data;
}

const char *summary_of(const efil_board *board) {
    static char summary[5 * EFIL_INT_TEXT_SIZE];
    char text[5][EFIL_INT_TEXT_SIZE];
    efil_stats stats;
    assert_ok(efil_board_measure(board, NULL, &stats, &error));
    snprintf(summary, sizeof summary, "%s %s %s %s %s", efil_int_format(&stats.population, text[0]),
             efil_int_format(&stats.box.left, text[1]), efil_int_format(&stats.box.top, text[2]),
             efil_int_format(&stats.box.width, text[3]), efil_int_format(&stats.box.height, text[4]));
    return summary;
}

static efil_status read_to_the_end(const char *text, efil_error *error) {
    efil_reader *reader;
    efil_board *board;
    efil_status status;
    EFIL_TRY(efil_reader_open_memory(text, strlen(text), NULL, NULL, &reader, error));
    while ((status = efil_reader_next(reader, NULL, &board, error)) == EFIL_OK && board)
        efil_board_free(board);
    efil_reader_free(reader);
    return status;
}

void assert_unreadable(const bad_file *files, size_t count) {
    int wrong = 0;
    for (const bad_file *file = files; file < files + count; file++) {
        efil_error error = {0};
        efil_status status = read_to_the_end(file->text, &error);
        if (status == EFIL_BAD_INPUT && error.line == file->line && strstr(error.message, file->cause))
            continue;
        print_error("'%s' gave status %d on line %" PRIu64 ": %s\n", file->text, status, error.line,
                    error.message);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}
