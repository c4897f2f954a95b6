#include "formats/grid/symbols.h"

#include "formats/grid/size.h"

#include <assert.h>
#include <string.h>

#define GAP EFIL_SYMBOL_GAP
#define DEAD EFIL_SYMBOL_DEAD
#define LIVE EFIL_SYMBOL_LIVE

static const uint8_t KINDS[256] = {[' '] = GAP,
                                   ['\t'] = GAP,
                                   ['\n'] = GAP,
                                   [','] = GAP,
                                   [';'] = GAP,
                                   ['|'] = GAP,
                                   ['"'] = GAP,
                                   ['\''] = GAP,
                                   ['.'] = DEAD,
                                   ['-'] = DEAD,
                                   ['_'] = DEAD,
                                   ['~'] = DEAD,
                                   ['*'] = LIVE,
                                   ['#'] = LIVE,
                                   ['X'] = LIVE,
                                   ['x'] = LIVE,
                                   ['@'] = LIVE,
                                   ['+'] = LIVE,
                                   ['1'] = LIVE,
                                   ['?'] = EFIL_SYMBOL_UNSPECIFIED,
                                   ['0'] = EFIL_SYMBOL_ZERO,
                                   ['O'] = EFIL_SYMBOL_RING,
                                   ['o'] = EFIL_SYMBOL_RING};

static const struct {
    char text[4];
    efil_symbol_kind kind;
} WIDE_SYMBOLS[] = {
    {"·", DEAD}, {"∙", DEAD}, {"□", DEAD}, {"▫", DEAD}, {"◻", DEAD}, {"⬜", DEAD},
    {"░", DEAD}, {"○", DEAD}, {"⚪", DEAD}, {"•", LIVE}, {"■", LIVE}, {"▪", LIVE},
    {"◼", LIVE}, {"⬛", LIVE}, {"█", LIVE}, {"▓", LIVE}, {"●", LIVE}, {"⚫", LIVE},
};

static const char EMOJI_MARK[] = "\xEF\xB8\x8F";

static bool is_gap(char byte) { return KINDS[(unsigned char)byte] == GAP; }
static bool is_letter(char byte) { return ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') || byte & 0x80; }

static efil_symbol wide_symbol_at(const char *at, const char *end) {
    efil_symbol symbol = {at, 1, EFIL_SYMBOL_OTHER};
    while (at + symbol.length < end && symbol.length < 4 && (at[symbol.length] & 0xC0) == 0x80)
        symbol.length++;
    for (size_t i = 0; i < sizeof WIDE_SYMBOLS / sizeof *WIDE_SYMBOLS; i++)
        if (strlen(WIDE_SYMBOLS[i].text) == symbol.length &&
            memcmp(at, WIDE_SYMBOLS[i].text, symbol.length) == 0)
            symbol.kind = WIDE_SYMBOLS[i].kind;
    size_t mark = sizeof EMOJI_MARK - 1;
    if ((size_t)(end - at) >= symbol.length + mark && memcmp(at + symbol.length, EMOJI_MARK, mark) == 0)
        symbol.length += mark;
    return symbol;
}

/* The end of such a word, or NULL. A whole line of "0.0" is three cells. */
static const char *word_end(efil_line line, const char *at) {
    efil_line rest = {at, line.end, 0};
    if (efil_is_digit(*at)) {
        rest.at++;
        if (*rest.at == '.')
            for (rest.at++; rest.at < rest.end && *rest.at == '0';) rest.at++;
        int64_t exponent;
        bool has_exponent = rest.at < rest.end && (*rest.at | ' ') == 'e';
        rest.at += has_exponent;
        if (has_exponent && (!efil_line_number(&rest, &exponent) || exponent)) return NULL;
        if (!has_exponent && at == line.at && rest.at == line.end) return NULL;
    } else if (!efil_line_accept(&rest, "true") && !efil_line_accept(&rest, "false")) {
        return NULL;
    }
    return (rest.at == rest.end || is_gap(*rest.at)) && rest.at - at < EFIL_SYMBOL_SIZE ? rest.at : NULL;
}

efil_symbol efil_symbol_at(efil_line line, const char *at) {
    if (*at & 0x80) return wide_symbol_at(at, line.end);
    efil_symbol symbol = {at, 1, KINDS[(unsigned char)*at]};
    bool may_be_word =
        at + 1 < line.end && (!symbol.kind || ((*at | 1) == '1' && (at[1] == '.' || (at[1] | ' ') == 'e')));
    const char *end = may_be_word && efil_symbol_is_number(at) && (at == line.at || is_gap(at[-1]))
                          ? word_end(line, at)
                          : NULL;
    if (!end) return symbol;
    return (efil_symbol){at, (size_t)(end - at), *at == '1' || (*at | ' ') == 't' ? LIVE : EFIL_SYMBOL_ZERO};
}

efil_symbol_kind efil_symbol_kind_of(const char *text) {
    size_t length = strlen(text);
    return length ? efil_symbol_at((efil_line){text, text + length, 0}, text).kind : EFIL_SYMBOL_OTHER;
}

bool efil_symbol_is_number(const char *text) {
    return (*text | 1) == '1' || (*text | ' ') == 't' || (*text | ' ') == 'f';
}

bool efil_symbol_is(efil_symbol symbol, const char *known) {
    if (*symbol.text & 0x80) return strncmp(symbol.text, known, *symbol.text & 0x20 ? 3 : 2) == 0;
    return *symbol.text == *known || (is_letter(*known) && (*symbol.text ^ *known) == ' ');
}

void efil_symbol_keep(efil_symbol symbol, char kept[EFIL_SYMBOL_SIZE]) {
    assert(symbol.length < EFIL_SYMBOL_SIZE);
    memcpy(kept, symbol.text, symbol.length);
    kept[symbol.length] = '\0';
}

static void add_gap(efil_row_shape *shape, const char *start, const char *end) {
    if (!shape->gaps++) shape->first_gap = (efil_line){start, end, 0};
    shape->has_wide_gap |= end - start > 1 && start[0] == start[1];
}

bool efil_row_shape_of(efil_line line, efil_row_shape *shape) {
    *shape = (efil_row_shape){0};
    const char *gap = line.at;
    for (const char *at = line.at; at < line.end;) {
        efil_symbol symbol = efil_symbol_at(line, at);
        if (!symbol.kind) return false;
        at += symbol.length;
        if (symbol.kind == GAP) continue;
        if (!shape->cells)
            shape->before = (size_t)(symbol.text - line.at);
        else if (symbol.text > gap)
            add_gap(shape, gap, symbol.text);
        if (symbol.length == 1)
            while (at < line.end && *at == *symbol.text) at++;
        shape->cells += symbol.length == 1 ? at - symbol.text : 1;
        shape->ends_live = symbol.kind >= EFIL_SYMBOL_RING;
        gap = at;
        if (symbol.kind == EFIL_SYMBOL_UNSPECIFIED) continue;
        if (!shape->least.kind || symbol.kind < shape->least.kind) shape->least = symbol;
        if (symbol.kind > shape->most.kind) shape->most = symbol;
    }
    shape->after = (size_t)(line.end - gap);
    return true;
}

bool efil_is_row(efil_line line) {
    efil_row_shape shape;
    if (!efil_row_shape_of(line, &shape) || !shape.cells) return false;
    if (line.at[shape.before] != '#') return true;
    for (const char *at = line.at; at < line.end; at++)
        if (*at != '#' && KINDS[(unsigned char)*at] == LIVE) return false;
    /* "#O" is a tag, but "#OO#" is a row. */
    return !efil_line_accept_tag(&line, "#O") || memchr(line.at, '#', efil_line_length(&line));
}

/* Such as "NaN,1,0". */
static bool is_mostly_cells(efil_line line) {
    int64_t balance = 0;
    for (const char *at = line.at; at < line.end;) {
        efil_symbol symbol = efil_symbol_at(line, at);
        at += symbol.length;
        if (symbol.kind == GAP) continue;
        balance += symbol.kind && (at == line.end || is_gap(*at)) ? 1 : -1;
        while (at < line.end && !is_gap(*at)) at++;
    }
    return balance > 0;
}

bool efil_is_title(efil_line line) {
    enum { TELLING_BYTES = 1000 };
    if (*line.at == '.') return false;
    if (efil_line_length(&line) > TELLING_BYTES) line.end = line.at + TELLING_BYTES;
    if (efil_line_is_made_of(line, "=")) return true;
    int64_t symbols = 0, others = 0;
    bool has_letter = false, has_gap = false, others_differ = false;
    efil_symbol first_other = {0};
    for (const char *at = line.at; at < line.end;) {
        efil_symbol symbol = efil_symbol_at(line, at);
        at += symbol.length;
        has_gap |= symbol.kind == GAP;
        symbols += symbol.kind > GAP;
        if (symbol.kind) continue;
        if (!others++) first_other = symbol;
        has_letter |= is_letter(*symbol.text);
        others_differ |=
            symbol.length != first_other.length || memcmp(symbol.text, first_other.text, symbol.length) != 0;
    }
    return has_letter && others_differ && (others >= symbols || (has_gap && others > 2)) &&
           !is_mostly_cells(line);
}

/* Such as "#..Z#". */
static bool is_mistyped_hash_row(efil_line line) {
    enum { SYMBOLS_FOR_EACH_OTHER = 3 };
    int64_t balance = 0;
    bool has_dead = false;
    if (efil_is_title(line) || is_letter(line.at[1])) return false;
    for (const char *at = line.at; at < line.end; at++) {
        efil_symbol_kind kind = KINDS[(unsigned char)*at];
        has_dead |= kind == DEAD;
        balance += !kind ? -SYMBOLS_FOR_EACH_OTHER : kind != GAP;
    }
    return has_dead && balance >= 0;
}

/* Such as "#N/A,1,0". */
static bool begins_with_spreadsheet_error(efil_line line) {
    size_t length = efil_line_length(&line);
    return length > 3 && !memchr(line.at, ' ', length) && (line.end[-1] == '0' || line.end[-1] == '1') &&
           line.end[-2] && strchr(",;\t", line.end[-2]);
}

bool efil_is_plain_comment(efil_line line) {
    return *line.at == '#'
               ? !efil_is_row(line) && !is_mistyped_hash_row(line) && !begins_with_spreadsheet_error(line)
               : efil_line_accept(&line, "//");
}

bool efil_is_row_comment(efil_line line, efil_preview after) {
    enum { MOST_BANNER_LINES = 4 };
    if (*line.at != '#' || !efil_is_row(line)) return efil_is_plain_comment(line);
    /* Otherwise it is a row, unless it is a banner above words or above rows of another live symbol. */
    const bool has_ring =
        memchr(line.at, 'O', efil_line_length(&line)) || memchr(line.at, 'o', efil_line_length(&line));
    efil_preview below = after;
    for (int count = 0; count < MOST_BANNER_LINES; count++, after = below) {
        if (!efil_preview_next(&below, &line)) return false;
        if (!efil_line_is_made_of(line, "#")) break;
    }
    if (*line.at == '#' || *line.at == '!')
        return line.number == after.number && (*line.at == '!' || efil_is_plain_comment(line));
    if (efil_is_title(line) || efil_size_ahead(after).form != EFIL_SIZE_NONE)
        return line.number == after.number;
    efil_alphabet alphabet = efil_survey_rows(after, 0, 0);
    return !has_ring && *alphabet.symbols.live && *alphabet.symbols.live != '#';
}

typedef struct survey {
    efil_alphabet found;
    efil_symbol_kind least, most;
    int64_t rows;
    efil_row_shape first; /* but for its text */
    bool has_gaps;        /* before or between cells */
    bool is_solid;        /* the rows could be all live cells, evenly spaced */
} survey;

static void keep_separator(efil_line gap, char separator[EFIL_SEPARATOR_SIZE]) {
    size_t length = 0;
    for (; gap.at < gap.end && length + 1 < EFIL_SEPARATOR_SIZE; gap.at++)
        if (*gap.at != '"' && *gap.at != '\'' && (!length || *gap.at != separator[length - 1]))
            separator[length++] = *gap.at;
    separator[length] = '\0';
}

static void survey_row(survey *all, efil_line line, const efil_row_shape *row, int64_t columns) {
    efil_symbols *symbols = &all->found.symbols;
    for (const char *delimiter = ",;\t"; *delimiter && !all->found.delimiter && (row->gaps || row->after);
         delimiter++)
        if (memchr(line.at, *delimiter, efil_line_length(&line))) all->found.delimiter = *delimiter;
    if (row->least.kind && (!all->least || row->least.kind < all->least)) {
        all->least = row->least.kind;
        efil_symbol_keep(row->least, symbols->dead);
    }
    if (row->most.kind > all->most) {
        all->most = row->most.kind;
        efil_symbol_keep(row->most, symbols->live);
    }
    if (!all->rows++) {
        all->first = *row;
        if (row->gaps && efil_row_is_even(row->cells, row->gaps))
            keep_separator(row->first_gap, symbols->separator);
    }
    all->has_gaps |= row->gaps || row->before || (row->after && (columns || !row->cells));
    if (columns)
        all->is_solid &= row->cells == columns;
    else
        all->is_solid &= row->cells && row->cells == all->first.cells && row->gaps == all->first.gaps &&
                         efil_row_is_even(row->cells, row->gaps) && row->before == all->first.before &&
                         !(row->before && row->after) &&
                         (!row->has_wide_gap || efil_symbol_is_number(symbols->live));
}

static bool is_settled(const survey *all) {
    return all->least && all->least <= EFIL_SYMBOL_ZERO && all->most > all->least;
}

static efil_alphabet conclude(survey *all) {
    efil_alphabet *found = &all->found;
    bool is_lone = all->least == all->most;
    if (is_lone) *(all->most >= EFIL_SYMBOL_RING ? found->symbols.dead : found->symbols.live) = '\0';
    found->gap_is_dead = !*found->symbols.dead && all->has_gaps && !all->is_solid;
    if (!found->gap_is_dead) {
        found->delimiter = 0;
        return *found;
    }
    memset(found->symbols.separator, 0, EFIL_SEPARATOR_SIZE);
    *found->symbols.separator = found->delimiter;
    if (!found->delimiter) efil_symbol_keep((efil_symbol){" ", 1, GAP}, found->symbols.dead);
    return *found;
}

/* Whether the first row settles it for the kata's own symbols, which is quick to see. */
static bool is_plain_start(const efil_source *source, size_t offset) {
    enum { TELLING_CELLS = 64 };
    bool has_dead = false, has_live = false;
    const char *start = source->at + offset, *at = start;
    for (; at - start < TELLING_CELLS && (*at == '.') | (*at == '*'); at++) {
        has_dead |= *at == '.';
        has_live |= *at == '*';
    }
    return has_dead && has_live;
}

efil_alphabet efil_survey_rows(efil_preview ahead, int64_t rows, int64_t columns) {
    if (is_plain_start(ahead.source, ahead.offset)) return (efil_alphabet){.symbols = {".", "*", ""}};
    survey all = {.is_solid = true};
    efil_line line;
    efil_row_shape row;
    bool is_empty = false;
    while (!is_settled(&all) && (!rows || all.rows < rows) && efil_preview_raw(&ahead, &line)) {
        bool has_dead = all.least && all.least <= EFIL_SYMBOL_ZERO;
        bool was_empty = is_empty;
        is_empty = line.at == line.end;
        if (is_empty) {
            if ((has_dead && !rows) ||
                (all.rows && !was_empty && efil_size_ahead(ahead).form != EFIL_SIZE_NONE))
                break;
            continue;
        }
        if (!efil_row_shape_of(line, &row) || (row.cells && line.at[row.before] == '#' && !efil_is_row(line)))
            break;
        /* The next board's size, such as "10 10". */
        if (all.rows && row.cells && efil_is_digit(line.at[row.before]) && efil_is_size_pair(line) &&
            !efil_symbol_is_number(all.found.symbols.live))
            break;
        if (row.cells || !has_dead) survey_row(&all, line, &row, columns);
    }
    return conclude(&all);
}
