#include "formats/text/notes.h"

#include "board/rule.h"
#include "formats/detect.h"

#include <efil/formats.h>
#include <string.h>

static efil_status append_printable(efil_bytes *note, efil_line text, efil_job *job) {
    size_t start = note->size;
    EFIL_TRY(efil_bytes_append(note, text.at, efil_line_length(&text), job));
    for (size_t i = start; i < note->size; i++)
        if (!note->data[i]) note->data[i] = '?';
    efil_make_printable(note->data + start);
    return EFIL_OK;
}

static efil_status add_comment(efil_board *board, efil_line text, efil_job *job) {
    EFIL_TRY(append_printable(&board->comments, text, job));
    return efil_bytes_append(&board->comments, "\n", 1, job);
}

/* A second name or author is kept as a comment. */
static efil_status set_note(efil_board *board, efil_bytes *note, efil_line text, efil_job *job) {
    efil_line_trim(&text);
    if (text.at == text.end) return EFIL_OK;
    return note->size ? add_comment(board, text, job) : append_printable(note, text, job);
}

static efil_status keep_verbatim(efil_board *board, const char *prefix, efil_line line, efil_job *job) {
    EFIL_TRY(efil_bytes_append(&board->verbatim, prefix, strlen(prefix), job));
    EFIL_TRY(append_printable(&board->verbatim, line, job));
    return efil_bytes_append(&board->verbatim, "\n", 1, job);
}

static efil_status read_comment(efil_board *board, efil_line text, efil_job *job) {
    if (!board->name.size && efil_line_accept(&text, "Name:"))
        return set_note(board, &board->name, text, job);
    if (!board->author.size && efil_line_accept(&text, "Author:"))
        return set_note(board, &board->author, text, job);
    return add_comment(board, text, job);
}

efil_status efil_notes_read(efil_board *board, const char *prefix, efil_line line, efil_line text,
                            efil_job *job) {
    EFIL_TRY(keep_verbatim(board, prefix, line, job));
    return read_comment(board, text, job);
}

efil_status efil_notes_read_tagged(efil_board *board, efil_line line, efil_job *job) {
    efil_line text = line;
    bool is_name = efil_line_accept_tag(&text, "#N");
    /* In Life 1.05, a bare "#N" is the rule. */
    if (is_name && text.at == text.end) return EFIL_OK;
    /* Written back as it is, another format's mark would make the file read as that one. */
    bool is_mark =
        efil_format_named_by(line) || efil_line_accept(&(efil_line){line.at, line.end, 0}, "#Life 1");
    EFIL_TRY(keep_verbatim(board, is_mark ? "#C " : "", line, job));
    if (is_name) return set_note(board, &board->name, text, job);
    if (efil_line_accept_tag(&text, "#O")) return set_note(board, &board->author, text, job);
    if (!efil_line_accept_tag(&text, "#C") && !efil_line_accept_tag(&text, "#D")) {
        text.at++;
        efil_line_skip_blanks(&text);
    }
    return read_comment(board, text, job);
}

efil_status efil_notes_end_head(efil_board *board, efil_job *job) {
    return efil_bytes_append(&board->verbatim, "!\n", 2, job);
}

bool efil_is_rule_note(efil_line *text) {
    efil_line rule = *text;
    if (!efil_line_accept(&rule, "Rule") || (!efil_line_accept(&rule, ":") && !efil_line_accept(&rule, "=")))
        return false;
    efil_line_trim(&rule);
    const char *colon = memchr(rule.at, ':', efil_line_length(&rule));
    efil_job trial;
    efil_rule unused;
    bool is_rule = efil_line_find(rule, " ") && !efil_line_find(rule, "/")
                       ? efil_job_start(&trial, NULL, NULL) == EFIL_OK &&
                             efil_rule_read(rule.at, (size_t)((colon ? colon : rule.end) - rule.at), 0,
                                            &trial, &unused) == EFIL_OK
                       : rule.at < rule.end;
    if (is_rule) *text = rule;
    return is_rule;
}

bool efil_has_notes(const efil_board *board) {
    return board->name.size || board->author.size ||
           board->comments.size > strspn(efil_board_comments(board), "\n");
}

bool efil_notes_are_verbatim(const efil_board *board, efil_format format) {
    return board->style.source == format && board->verbatim.size;
}

/* Where RLE's "!" line is in the verbatim notes; their size if there is none. */
static size_t head_size(const efil_board *board) {
    const efil_bytes *notes = &board->verbatim;
    if (board->style.source != EFIL_FORMAT_RLE) return notes->size;
    if (strncmp(notes->data, "!\n", 2) == 0) return 0;
    const char *mark = strstr(notes->data, "\n!\n");
    return mark ? (size_t)(mark + 1 - notes->data) : notes->size;
}

void efil_notes_write_tail(const efil_board *board, efil_output *output) {
    if (!efil_notes_are_verbatim(board, EFIL_FORMAT_RLE)) return;
    size_t start = head_size(board) + 2;
    if (start < board->verbatim.size)
        efil_output_put(output, board->verbatim.data + start, board->verbatim.size - start);
}

static void write_line(const char *prefix, const char *text, size_t length, efil_output *output) {
    size_t prefix_length = strlen(prefix);
    efil_output_put(output, prefix, prefix_length - (!length && prefix[prefix_length - 1] == ' '));
    efil_output_put(output, text, length);
    efil_output_put_byte(output, '\n');
}

void efil_notes_write(const efil_board *board, efil_format format, const char *name_prefix,
                      const char *author_prefix, const char *comment_prefix, efil_output *output) {
    if (efil_notes_are_verbatim(board, format)) {
        efil_output_put(output, board->verbatim.data, head_size(board));
        return;
    }
    if (board->name.size) write_line(name_prefix, board->name.data, board->name.size, output);
    if (board->author.size) write_line(author_prefix, board->author.data, board->author.size, output);
    for (size_t at = 0; at < board->comments.size;) {
        size_t length = strcspn(board->comments.data + at, "\n");
        efil_line text = {board->comments.data + at, board->comments.data + at + length, 0};
        /* Plaintext would take such a comment for the board's rule. */
        bool is_quoted = format == EFIL_FORMAT_CELLS && efil_is_rule_note(&text);
        write_line(is_quoted ? "!! " : comment_prefix, board->comments.data + at, length, output);
        at += length + 1;
    }
}

static const char *text_of(const efil_bytes *note) { return note->size ? note->data : ""; }

const char *efil_board_name(const efil_board *board) { return text_of(&board->name); }
const char *efil_board_author(const efil_board *board) { return text_of(&board->author); }
const char *efil_board_comments(const efil_board *board) { return text_of(&board->comments); }
