#include "formats/grid/spelling.h"

#include "formats/grid/symbols.h"
#include "formats/scan.h"
#include "formats/writing.h"

#include <string.h>

enum { MOST_CELLS_BITS = 32, CELL_ROOM = EFIL_SYMBOL_SIZE + EFIL_SEPARATOR_SIZE };

efil_status efil_rows_frame(const efil_board *board, const char *format, efil_job *job, efil_rect *frame) {
    EFIL_TRY(efil_writing_area(board, MOST_CELLS_BITS, format, job, frame));
    if (frame->width < EFIL_MAX_LINE) return EFIL_OK;
    return efil_fail(job, EFIL_BAD_INPUT, "a row of %s is past the limit of 2^28 cells: use rle or mc",
                     format);
}

/* The symbol that goes with a lone one. */
static void choose_partner(const char *known, const char *usual, char partner[EFIL_SYMBOL_SIZE]) {
    static const char *const pairs[] = {"true", "false", "True", "False", "TRUE", "FALSE"};
    const char *chosen = efil_is_digit(*known) && efil_is_digit(*usual) ? known : usual;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (strcmp(known, pairs[i]) == 0) chosen = pairs[i ^ 1];
    memcpy(partner, chosen, strlen(chosen) + 1);
    if (chosen == known) *partner ^= 1;
}

static bool is_one_symbol(const char *text) {
    char field[EFIL_SYMBOL_SIZE + 1];
    size_t length = strlen(text);
    memcpy(field, text, length + 1);
    field[length] = ' ';
    efil_symbol symbol = efil_symbol_at((efil_line){field, field + length + 1, 0}, field);
    return symbol.length == length && symbol.kind >= EFIL_SYMBOL_DEAD;
}

static bool is_well_formed(const efil_symbols *symbols) {
    /* Two delimiters would read back as an empty field. */
    const char *delimiter = strpbrk(symbols->separator, ",;\t");
    if (delimiter && strpbrk(delimiter + 1, ",;\t")) return false;
    return (is_one_symbol(symbols->dead) || strcmp(symbols->dead, " ") == 0) &&
           is_one_symbol(symbols->live) && !symbols->separator[strspn(symbols->separator, " \t,;|")];
}

static bool is_word(const char *symbol) { return efil_symbol_is_number(symbol) && symbol[1]; }

/* Whether rows of the two are sure to be taken for rows, and not for numbers, a title or the tag "#O". */
static bool go_together(const char *dead, const char *live, int64_t width) {
    if (is_word(dead) || is_word(live))
        return efil_symbol_is_number(dead) && efil_symbol_is_number(live) &&
               efil_is_digit(*dead) == efil_is_digit(*live) && width > 1;
    if (*dead == ' ') return !efil_is_digit(*live);
    return *live != '#' || efil_symbol_kind_of(dead) != EFIL_SYMBOL_RING || width != 2;
}

efil_status efil_symbols_to_write(const efil_board *board, efil_format format, efil_rect frame,
                                  const efil_symbols *usual, efil_job *job, efil_symbols *symbols) {
    *symbols = *usual;
    if (board->style.source != format || memcmp(&board->style.symbols, usual, sizeof *usual) == 0)
        return EFIL_OK;
    efil_symbols own = board->style.symbols;
    own.dead[EFIL_SYMBOL_SIZE - 1] = own.live[EFIL_SYMBOL_SIZE - 1] = own.separator[EFIL_SEPARATOR_SIZE - 1] =
        0;
    if (!*own.dead) choose_partner(own.live, usual->dead, own.dead);
    if (!*own.live) choose_partner(own.dead, usual->live, own.live);
    if (!is_well_formed(&own) || !go_together(own.dead, own.live, frame.width)) return EFIL_OK;
    if ((is_word(own.dead) || is_word(own.live)) && !*own.separator)
        memcpy(own.separator, usual->separator, sizeof own.separator);
    /* 'O' is dead only beside 'X' or such, '0' is live only beside '.', and spaces need cells between them.
     */
    efil_symbol_kind dead = efil_symbol_kind_of(own.dead), live = efil_symbol_kind_of(own.live);
    if (dead == EFIL_SYMBOL_RING || dead == EFIL_SYMBOL_GAP || live == EFIL_SYMBOL_ZERO) {
        efil_int population;
        EFIL_TRY(efil_board_tally(board, job, &population, NULL));
        double count = efil_int_to_double(&population), area = (double)frame.width * (double)frame.height;
        if (count < 1 || count >= area || board->unknown.words || area * CELL_ROOM > EFIL_LONGEST_PREVIEW)
            return EFIL_OK;
    }
    *symbols = own;
    return EFIL_OK;
}

#define SPREAD(n)                                                                                            \
    ((((n)*0x0101010101010101U & 0x8040201008040201U) + 0x7F7F7F7F7F7F7F7FU) >> 7 & 0x0101010101010101U)
#define SPREAD_4(n) SPREAD(n), SPREAD((n) + 1), SPREAD((n) + 2), SPREAD((n) + 3)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4((n) + 4), SPREAD_4((n) + 8), SPREAD_4((n) + 12)
#define SPREAD_64(n) SPREAD_16(n), SPREAD_16((n) + 16), SPREAD_16((n) + 32), SPREAD_16((n) + 48)
const uint64_t efil_spread_bits[256] = {SPREAD_64(0), SPREAD_64(64), SPREAD_64(128), SPREAD_64(192)};

void efil_put_cells(const uint64_t *cells, const uint64_t *unknown, int64_t count, char dead, char live,
                    efil_output *output) {
    for (int64_t x = 0; x < count; x += 64) {
        char *text = efil_output_reserve(output, 64);
        const uint8_t *bytes = (const uint8_t *)(cells + x / 64);
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            uint64_t eight = efil_spell_byte(bytes[i], dead, live);
            memcpy(text + 8 * i, &eight, 8);
        }
        for (uint64_t rest = unknown ? unknown[x / 64] : 0; rest; rest &= rest - 1)
            text[__builtin_ctzll(rest)] = '?';
        output->at = text + (count - x < 64 ? count - x : 64);
    }
}

typedef struct row_writer {
    efil_output *output;
    efil_job *job;
    int64_t width, rows;
    const char *between;
    char texts[3][CELL_ROOM]; /* by efil_cell, each with the separator after it */
    size_t lengths[3], separator_length, unchecked;
} row_writer;

static void put_spelt_cells(row_writer *file, const uint64_t *cells, const uint64_t *unknown) {
    bool are_short = file->lengths[EFIL_DEAD] <= 8 && file->lengths[EFIL_LIVE] <= 8;
    for (int64_t x = 0; x < file->width; x += 64) {
        char *at = efil_output_reserve(file->output, 64 * CELL_ROOM);
        uint64_t live = cells[x / 64], unspecified = unknown ? unknown[x / 64] : 0;
        for (int64_t i = 0; i < 64 && x + i < file->width; i++) {
            uint64_t cell = unspecified >> i & 1 ? EFIL_UNSPECIFIED : live >> i & 1;
            memcpy(at, file->texts[cell], 8);
            if (!are_short) memcpy(at, file->texts[cell], CELL_ROOM);
            at += file->lengths[cell];
        }
        file->output->at = x + 64 < file->width ? at : at - file->separator_length;
    }
}

static efil_status put_row(void *context, const uint64_t *cells, const uint64_t *unknown) {
    row_writer *file = context;
    for (const char *at = file->between; file->rows && *at; at++) efil_output_put_byte(file->output, *at);
    file->rows++;
    if (file->lengths[EFIL_DEAD] == 1 && file->lengths[EFIL_LIVE] == 1)
        efil_put_cells(cells, unknown, file->width, *file->texts[EFIL_DEAD], *file->texts[EFIL_LIVE],
                       file->output);
    else
        put_spelt_cells(file, cells, unknown);
    return efil_writing_pace(&file->unchecked, (size_t)file->width, file->output, file->job);
}

efil_status efil_put_rows(const efil_board *board, efil_rect frame, const efil_symbols *symbols,
                          const char *between, efil_output *output, efil_job *job) {
    row_writer file = {output, job, frame.width, 0, between, .separator_length = strlen(symbols->separator)};
    const char *texts[] = {
        [EFIL_DEAD] = symbols->dead, [EFIL_LIVE] = symbols->live, [EFIL_UNSPECIFIED] = "?"};
    for (int cell = 0; cell < 3; cell++) {
        size_t length = strlen(texts[cell]);
        memcpy(file.texts[cell], texts[cell], length);
        memcpy(file.texts[cell] + length, symbols->separator, file.separator_length);
        file.lengths[cell] = length + file.separator_length;
    }
    return efil_scan_rows(board, frame, job, put_row, &file);
}
