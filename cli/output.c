#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

efil_status open_output(context *run) {
    if (run->output) return EFIL_OK;
    if (run->asked.output_path) return efil_output_open(run->asked.output_path, &run->output, &run->error);
    run->to_terminal = isatty(STDOUT_FILENO);
    return efil_output_open_descriptor(STDOUT_FILENO, &run->output, &run->error);
}

/* Someone at a terminal wants each result as it comes. */
static efil_status show(context *run) {
    if (!run->to_terminal) return EFIL_OK;
    clear_progress();
    return efil_output_flush(run->output, &run->error);
}

static efil_status out_of_memory(context *run) { return fail(run, EFIL_OUT_OF_MEMORY, "out of memory"); }

efil_status print(context *run, const char *format, ...) {
    TRY(open_output(run));
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return out_of_memory(run);
    efil_status status = efil_output_write(run->output, text, (size_t)length, &run->error);
    free(text);
    return status == EFIL_OK ? show(run) : status;
}

efil_status print_json(context *run, json_t *object) {
    if (!object && run->error.status != EFIL_OK) return run->error.status;
    char *text = json_dumps(object, JSON_REAL_PRECISION(15));
    json_decref(object);
    efil_status status = text ? print(run, "%s\n", text) : out_of_memory(run);
    free(text);
    return status;
}

static efil_status write_board(context *run, const efil_board *board, efil_output *output) {
    efil_format format = run->asked.format ? run->asked.format : efil_board_format(board);
    const char *omitted = run->told_of_loss ? NULL : efil_format_omits(run->asked.format, board);
    /* A result that is in hand is written whatever the time. */
    efil_budget budget = *budget_now(run);
    budget.seconds = 0;
    TRY(efil_board_write(board, run->asked.format, output, &budget, &run->error));
    if (omitted) note("the %s format does not record %s", efil_format_name(format), omitted);
    run->told_of_loss = true;
    return EFIL_OK;
}

bool output_is_gif(const context *run) {
    const char *extension = run->asked.output_path ? strrchr(run->asked.output_path, '.') : NULL;
    return extension && strcasecmp(extension, ".gif") == 0;
}

efil_status print_board(context *run, const efil_board *board) {
    TRY(open_output(run));
    if (run->to_terminal &&
        (run->asked.format ? run->asked.format : efil_board_format(board)) == EFIL_FORMAT_PNG)
        return fail(run, EFIL_BAD_INPUT,
                    "a PNG cannot go to a terminal: use -o FILE, or --to with a text format");
    if (!run->asked.format && output_is_gif(run))
        return fail(run, EFIL_BAD_INPUT, "this command does not make a GIF; 'efil render -n N' does");
    clear_progress();
    TRY(write_board(run, board, run->output));
    return show(run);
}

json_t *json_of_board(context *run, const efil_board *board) {
    efil_output *text;
    if (efil_output_open_memory(&text, &run->error) != EFIL_OK) return NULL;
    json_t *string = NULL;
    if (write_board(run, board, text) == EFIL_OK && efil_output_flush(text, &run->error) == EFIL_OK) {
        string = json_string(efil_output_bytes(text, NULL));
        if (!string)
            fail(run, EFIL_BAD_INPUT, "the board is not UTF-8 text, which JSON needs: try --to grid");
    }
    efil_output_free(text);
    return string;
}

json_t *json_of_int(const efil_int *value) {
    char text[EFIL_INT_TEXT_SIZE];
    return json_string(efil_int_format(value, text));
}
