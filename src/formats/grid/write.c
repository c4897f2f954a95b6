/* Grid text and matrices. The heading is the input's, with more wherever the rows alone would not read back.
 */
#include "formats/grid/grid.h"
#include "formats/grid/spelling.h"
#include "formats/grid/symbols.h"
#include "formats/writing.h"

#include <string.h>

static void put_titles(const efil_board *board, const char *rule_prefix, efil_output *output) {
    if (rule_prefix) {
        efil_output_put_text(output, rule_prefix);
        efil_writing_put_rule(board, output);
        /* Rows are a bounded grid unless told, and this is Golly's name for the plane. */
        efil_output_put_text(output, board->topology.surface == EFIL_PLANE ? ":P0,0\n" : "\n");
    }
    char generation[EFIL_INT_TEXT_SIZE];
    if (board->titled)
        efil_output_print(output, "Generation %s:\n", efil_int_format(&board->generation, generation));
}

static void put_size(efil_size_form form, bool width_first, efil_rect frame, efil_output *output) {
    enum { SIZE_ROOM = 64 };
    if (form == EFIL_SIZE_NONE) return;
    if (form == EFIL_SIZE_SQUARE && frame.width != frame.height) form = EFIL_SIZE_PAIR;
    char *at =
        efil_put_decimal(efil_output_reserve(output, SIZE_ROOM), width_first ? frame.width : frame.height);
    if (form != EFIL_SIZE_SQUARE) {
        *at++ = (char)(form == EFIL_SIZE_COMMA       ? ','
                       : form == EFIL_SIZE_CROSS     ? 'x'
                       : form == EFIL_SIZE_TWO_LINES ? '\n'
                                                     : ' ');
        at = efil_put_decimal(at, width_first ? frame.height : frame.width);
    }
    *at++ = '\n';
    output->at = at;
}

static efil_status put_body(const efil_board *board, efil_format format, efil_size_form form, efil_rect frame,
                            const efil_symbols *symbols, efil_output *output, efil_job *job) {
    bool width_first = board->style.source == format && board->style.width_first;
    /* Above narrow rows of digits, or rows that may be blank, a lone number could be a row itself, and so
     * could a 1 below another board. */
    bool has_digits = efil_symbol_is_number(symbols->dead) || efil_symbol_is_number(symbols->live);
    if ((form == EFIL_SIZE_TWO_LINES || form == EFIL_SIZE_SQUARE) &&
        (*symbols->dead == ' ' || (width_first ? frame.width : frame.height) == 1 ||
         (has_digits && (frame.width <= 2 || format == EFIL_FORMAT_GRID))))
        form = EFIL_SIZE_PAIR;
    put_size(form, width_first, frame, output);
    EFIL_TRY(efil_put_rows(board, frame, symbols, "\n", output, job));
    efil_output_put_byte(output, '\n');
    return EFIL_OK;
}

/* Whether grid text in these symbols is told from other formats, and has its size, with no size line. */
static bool stands_alone(const efil_symbols *symbols) {
    bool is_plain = *symbols->dead == '.' && strchr("*Oo", *symbols->live) && !*symbols->separator;
    /* Above rows of nothing but 'O', a row of '#' is a banner. */
    if (*symbols->live == '#' && efil_symbol_kind_of(symbols->dead) == EFIL_SYMBOL_RING) return false;
    return !is_plain && *symbols->dead != ' ' && !efil_is_digit(*symbols->dead) &&
           !efil_is_digit(*symbols->live) && efil_symbol_kind_of(symbols->live) != EFIL_SYMBOL_RING;
}

efil_status efil_write_grid(const efil_board *board, efil_output *output, efil_job *job) {
    static const efil_symbols usual = {".", "*", ""};
    efil_rect frame;
    efil_symbols symbols;
    EFIL_TRY(efil_rows_frame(board, "grid text", job, &frame));
    EFIL_TRY(efil_symbols_to_write(board, EFIL_FORMAT_GRID, frame, &usual, job, &symbols));
    efil_size_form form = board->style.source == EFIL_FORMAT_GRID ? board->style.size_form : EFIL_SIZE_PAIR;
    bool has_digits = efil_is_digit(*symbols.dead) || efil_is_digit(*symbols.live);
    if (has_digits && frame.width <= 2) symbols = usual;
    if (form == EFIL_SIZE_NONE && (output->boards || !stands_alone(&symbols))) form = EFIL_SIZE_PAIR;
    efil_writing_begin(output);
    put_titles(board, board->style.states_rule ? "Rule: " : NULL, output);
    return put_body(board, EFIL_FORMAT_GRID, form, frame, &symbols, output, job);
}

static efil_status write_numbers(const efil_board *board, const efil_symbols *usual, efil_format format,
                                 efil_output *output, efil_job *job) {
    efil_rect frame;
    efil_symbols symbols;
    EFIL_TRY(efil_rows_frame(board, "a matrix", job, &frame));
    EFIL_TRY(efil_symbols_to_write(board, EFIL_FORMAT_MATRIX, frame, usual, job, &symbols));
    if (format == EFIL_FORMAT_CSV && !strpbrk(symbols.separator, ",;")) symbols = *usual;
    bool is_own = board->style.source == EFIL_FORMAT_MATRIX;
    /* Two columns could be coordinates, and a later board more rows. */
    bool needs_mark = frame.width <= 2 || output->boards;
    efil_writing_begin(output);
    if (needs_mark) efil_output_put_text(output, EFIL_MATRIX_MARK "\n");
    efil_board untitled = *board;
    untitled.titled &= is_own;
    put_titles(&untitled, board->style.states_rule ? "# Rule: " : NULL, output);
    return put_body(board, EFIL_FORMAT_MATRIX, is_own ? board->style.size_form : EFIL_SIZE_NONE, frame,
                    &symbols, output, job);
}

efil_status efil_write_matrix(const efil_board *board, efil_output *output, efil_job *job) {
    return write_numbers(board, &(efil_symbols){"0", "1", " "}, EFIL_FORMAT_MATRIX, output, job);
}

efil_status efil_write_csv(const efil_board *board, efil_output *output, efil_job *job) {
    if (board->style.source == EFIL_FORMAT_CSV)
        return efil_fail(job, EFIL_BAD_INPUT,
                         "one board cannot be written as a Kaggle file: use matrix or grid");
    return write_numbers(board, &(efil_symbols){"0", "1", ","}, EFIL_FORMAT_CSV, output, job);
}
