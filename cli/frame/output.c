/* Printing results, and the messages that go with them. */
#include "frame/frame.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 1024, JSON_DIGITS = 15 };

static efil_status out_of_memory(context *run) { return fail(run, EFIL_OUT_OF_MEMORY, "out of memory"); }

/* ---- Events ---- */

/* Someone at a terminal wants each result as it comes. */
static efil_status show(context *run) {
    if (!run->to_terminal) return EFIL_OK;
    clear_progress();
    return efil_output_flush(run->output, &run->error);
}

static efil_status write_text(context *run, const char *text, size_t size) {
    if (!run->has_text) {
        TRY(check_text_may_be_written(run));
        TRY(open_output(run));
        run->has_text = true;
    }
    TRY(efil_output_write(run->output, text, size, &run->error));
    return show(run);
}

efil_format format_for(const context *run, const efil_board *board) {
    return run->asked.format ? run->asked.format : efil_board_format(board);
}

static efil_status write_board_to(context *run, const efil_board *board, efil_output *output) {
    efil_budget budget = budget_untimed(run);
    TRY(efil_board_write(board, run->asked.format, output, &budget, &run->error));
    const char *omitted = run->told_of_loss ? NULL : efil_format_omits(run->asked.format, board);
    if (omitted)
        note_once(run, "the %s format does not record %s", efil_format_name(format_for(run, board)), omitted);
    run->told_of_loss |= omitted && !run->trial;
    return EFIL_OK;
}

static bool is_binary(efil_format format) { return format == EFIL_FORMAT_PNG || format == EFIL_FORMAT_NPY; }

static efil_status write_board(context *run, const efil_board *board) {
    efil_format format = format_for(run, board), earlier = run->format_written;
    if (earlier && earlier != format && (is_binary(earlier) || is_binary(format)))
        return fail(run, EFIL_BAD_INPUT, "one output cannot hold both %s and %s: choose a format with --to",
                    efil_format_name(earlier), efil_format_name(format));
    if (output_is_gif(run))
        return fail(run, EFIL_BAD_INPUT, "this command does not make a GIF; 'efil render -n N' does");
    if (format != EFIL_FORMAT_PNG || !run->asked.output_path) TRY(open_output(run));
    if (run->to_terminal && is_binary(format))
        return fail(run, EFIL_BAD_INPUT,
                    "%s cannot go to a terminal: use -o FILE, or --to with a text format",
                    format == EFIL_FORMAT_PNG ? "a PNG" : "an npy file");
    if (format == EFIL_FORMAT_PNG) TRY(open_picture(run));
    clear_progress();
    efil_status status = write_board_to(run, board, run->output);
    run->board_cut_off = status != EFIL_OK;
    run->format_written = format;
    return status == EFIL_OK ? show(run) : status;
}

/* Remembers the text, by its FNV-1a hash. */
static bool is_new(context *run, const char *text, size_t size) {
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)text[i]) * 0x100000001B3;
    for (uint64_t *said = run->said; said < run->said + MOST_THINGS_SAID_ONCE; said++) {
        if (*said == hash) return false;
        if (*said) continue;
        *said = hash;
        break;
    }
    return true;
}

efil_status emit(context *run, event_kind kind, const void *bytes, size_t size) {
    if (run->trial) {
        if (transcript_add(run->trial->events, kind, bytes, size)) return EFIL_OK;
        run->trial->given_up = true;
        return out_of_memory(run);
    }
    if ((kind == EVENT_TEXT_ONCE || kind == EVENT_NOTE_ONCE) && !is_new(run, bytes, size)) return EFIL_OK;
    const efil_board *board;
    switch (kind) {
    case EVENT_TEXT:
    case EVENT_TEXT_ONCE: return write_text(run, bytes, size);
    case EVENT_PARAGRAPH: return run->has_text ? write_text(run, "\n", 1) : EFIL_OK;
    case EVENT_BOARD: memcpy((void *)&board, bytes, sizeof(efil_board *)); return write_board(run, board);
    case EVENT_NOTE:
    case EVENT_NOTE_ONCE: note("%s", (const char *)bytes); break;
    case EVENT_COMPLAINT:
        /* It keeps its place where both streams go to one file. A failed write is met again at the end. */
        if (run->output && !run->asked.output_path) efil_output_flush(run->output, NULL);
        complain("%s", (const char *)bytes);
        break;
    }
    return EFIL_OK;
}

/* ---- Text and boards ---- */

efil_status print_text(context *run, const char *text, size_t size) {
    return emit(run, EVENT_TEXT, text, size);
}

efil_status print_once(context *run, const char *text) {
    return emit(run, EVENT_TEXT_ONCE, text, strlen(text));
}

efil_status begin_paragraph(context *run) {
    TRY(emit(run, EVENT_PARAGRAPH, "", 0));
    if (run->asked.operand_count < 2) return EFIL_OK;
    char name[LINE_SIZE];
    snprintf(name, sizeof name, "%s", run->at.file);
    efil_make_printable(name);
    return print(run, "file: %s\n", name);
}

efil_status print(context *run, const char *format, ...) {
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length < 0) return out_of_memory(run);
    if (length < LINE_SIZE) return print_text(run, line, (size_t)length);
    char *text = malloc((size_t)length + 1);
    if (!text) return out_of_memory(run);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    efil_status status = print_text(run, text, (size_t)length);
    free(text);
    return status;
}

efil_status print_board(context *run, const efil_board *board) {
    return emit(run, EVENT_BOARD, (const void *)&board, sizeof(efil_board *));
}

efil_status print_board_or_json(context *run, const efil_board *board) {
    if (!run->asked.given[OPTION_JSON]) return print_board(run, board);
    return print_json(run, json_pack("{so}", "board", json_of_board(run, board)));
}

/* ---- JSON ---- */

/* Takes the object over. A file that is NULL, or whose name is not UTF-8, goes unnamed. */
static json_t *with_place(const context *run, efil_status status, json_t *object) {
    const char *word = status == EFIL_OK ? "ok" : status == EFIL_NO ? "no" : "unknown";
    json_t *whole = json_pack("{sI ss so*}", "index", (json_int_t)run->at.index, "status", word, "file",
                              run->asked.operand_count > 1 ? json_string(run->at.file) : NULL);
    if (json_object_update(whole, object) != 0) {
        json_decref(whole);
        whole = NULL;
    }
    json_decref(object);
    return whole;
}

efil_status print_json_as(context *run, efil_status status, json_t *object) {
    if (!object && run->error.status != EFIL_OK) return run->error.status;
    if (run->at.index) object = with_place(run, status, object);
    run->status_printed = status != EFIL_OK;
    char *text = json_dumps(object, JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(object);
    if (!text) return out_of_memory(run);
    size_t length = strlen(text);
    text[length] = '\n';
    efil_status printed = print_text(run, text, length + 1);
    free(text);
    return printed;
}

efil_status print_json(context *run, json_t *object) { return print_json_as(run, EFIL_OK, object); }

json_t *json_of_board(context *run, const efil_board *board) {
    efil_output *text;
    if (efil_output_open_memory(&text, &run->error) != EFIL_OK) return NULL;
    json_t *string = NULL;
    if (write_board_to(run, board, text) == EFIL_OK && efil_output_commit(text, &run->error) == EFIL_OK) {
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

/* ---- Messages ---- */

static void say(context *run, event_kind kind, const char *format, va_list arguments) {
    char text[LINE_SIZE];
    int used = 0;
    if (kind != EVENT_NOTE_ONCE && is_one_of_several(run))
        used = snprintf(text, sizeof text, "%.400s: board %" PRIu64 ": ", run->at.file, run->at.number);
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    emit(run, kind, text, strlen(text) + 1);
}

void note_on_board(context *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(run, EVENT_NOTE, format, arguments);
    va_end(arguments);
}

void complain_of_board(context *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(run, EVENT_COMPLAINT, format, arguments);
    va_end(arguments);
}

void note_once(context *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(run, EVENT_NOTE_ONCE, format, arguments);
    va_end(arguments);
}
