/* A list of rows, as JSON, Python and numpy print one: "[[0,1],[1,0]]". A row is a list or a string of
 * symbols. The lists are read as they stream past, so a list of boards may be of any length. */
#include "formats/arrays/arrays.h"

#include "base/minmax.h"
#include "formats/grid/spelling.h"
#include "formats/writing.h"

#include <string.h>

/* Before the first cell: a name such as '{"cells":' or 'board = np.array(', brackets and indentation. */
enum { LONGEST_OPENING = 400 };

typedef struct opening {
    size_t name_length; /* up to the first bracket */
    int depth; /* 1 for a row, 2 for a board, 3 for a list of boards; 0 if this is no list of cells */
} opening;

static bool is_space(int byte) { return efil_is_blank(byte) || byte == '\n'; }
static bool is_quote(int byte) { return byte == '"' || byte == '\''; }

static bool is_name(efil_line name) {
    while (name.at < name.end && is_space(name.end[-1])) name.end--;
    while (name.at < name.end && is_space(*name.at)) name.at++;
    if (name.at == name.end) return true;
    if (efil_line_find(name, ",") || *name.at == '#') return false;
    return *name.at == '{' ? name.end[-1] == ':'
                           : !efil_line_find(name, "\n") && (name.end[-1] == '=' || name.end[-1] == '(');
}

static opening read_opening(efil_source *source, size_t offset) {
    size_t ready = efil_source_fill(source, offset + LONGEST_OPENING);
    efil_line text = {source->at + offset, source->at + efil_min(ready, offset + LONGEST_OPENING), 0};
    const char *at = efil_line_find(text, "[");
    if (!at || !is_name((efil_line){text.at, at, 0})) return (opening){0};
    opening found = {(size_t)(at - text.at), 0};
    for (; at < text.end && (*at == '[' || is_space(*at)); at++) found.depth += *at == '[';
    if (at == text.end) return (opening){0};
    efil_line item = {at + is_quote(*at), at + is_quote(*at), 0};
    while (item.end < text.end && (is_quote(*at) ? *item.end != *at : !strchr(",] \t\n", *item.end)))
        item.end++;
    efil_row_shape shape;
    bool is_cells = efil_row_shape_of(item, &shape) && shape.cells;
    if (is_quote(*at)) found.depth += is_cells && shape.cells > 1;
    if (!is_cells && !efil_is_digit(*at) && *at != ']') found.depth = 0;
    return found;
}

bool efil_json_is_ahead(efil_preview ahead) { return read_opening(ahead.source, ahead.offset).depth; }

static void consume(efil_source *source, size_t count) {
    while (count--) efil_source_next(source);
}

static int skip_commas(efil_source *source) {
    int byte;
    while ((byte = efil_source_skip_space(source)) == ',') source->at++;
    return byte;
}

static efil_status reject(efil_source *source, const char *wanted) {
    efil_line line;
    if (!efil_line_peek(source, &line)) return efil_fail_at(source->job, source->line, "the list is cut off");
    return efil_line_fail(line, wanted, source->job);
}

/* Consumes the row that opens here, and gives what was inside. */
static efil_status take_row(efil_source *source, efil_line *row) {
    char closer = (char)(*source->at == '[' ? ']' : *source->at);
    const char *end = NULL;
    for (size_t searched = 1, ready; !end; searched = ready) {
        ready = efil_source_fill(source, searched + 1);
        if (ready == searched) return efil_fail_at(source->job, source->line, "the list is cut off");
        if (searched > EFIL_MAX_LINE)
            return efil_fail_at(source->job, source->line, "the row is past the limit of 256 MiB");
        end = memchr(source->at + searched, closer, ready - searched);
    }
    *row = (efil_line){source->at + 1, end, source->line};
    for (const char *at = row->at; (at = memchr(at, '\n', (size_t)(end - at))); at++) source->line++;
    source->at = end + 1;
    return EFIL_OK;
}

static efil_status read_rows(efil_reader *reader, efil_board *board, bool is_bracketed) {
    efil_source *source = &reader->source;
    efil_text_rows rows = {.board = board, .job = source->job};
    efil_alphabet alphabet = {0};
    efil_line line = {0};
    uint64_t last_line = source->line;
    for (int first; (first = skip_commas(source)) == '[' || is_quote(first); last_line = source->line) {
        if (rows.height && !is_bracketed && source->line > last_line + 1) break;
        if (rows.height) board->style.row_a_line = source->line > last_line;
        EFIL_TRY(take_row(source, &line));
        if (!rows.height) {
            const char *separator = efil_line_find(line, ", ") ? ", " : ",";
            memcpy(alphabet.symbols.separator, separator, strlen(separator));
        }
        EFIL_TRY(efil_row_read(&reader->row, line, &alphabet, source->job));
        if (!reader->row.count && !reader->row.stray.text)
            return efil_fail_at(source->job, line.number, "a row is empty");
        /* numpy pads "True" to the width of "False", which is no indentation. */
        reader->row.indent = 0;
        EFIL_TRY(efil_rows_add(&rows, &reader->row, line.number, &alphabet));
    }
    if (!rows.height || (is_bracketed && efil_source_peek(source) != ']'))
        return reject(source, "a row in brackets");
    source->at += is_bracketed;
    if (efil_symbol_is_number(alphabet.symbols.dead) || efil_symbol_is_number(alphabet.symbols.live))
        board->style.symbols = alphabet.symbols;
    return efil_rows_finish(&rows);
}

/* What closes a name: "}", or ", dtype=uint8)" and perhaps ";". */
static efil_status read_closing(efil_reader *reader, uint64_t last_line) {
    efil_source *source = &reader->source;
    for (int byte; (byte = skip_commas(source)) != EOF;) {
        size_t ready = efil_source_fill(source, LONGEST_OPENING);
        efil_line rest = {source->at, source->at + ready, 0};
        if (efil_line_accept(&rest, "dtype="))
            source->at = rest.at + strcspn(rest.at, ")\n");
        else if (byte == '}' || byte == ')' || byte == ';')
            source->at++;
        else if (is_quote(byte) || (source->line == last_line && byte != '['))
            return reject(source, "nothing more after the list of rows");
        else
            return EFIL_OK;
    }
    reader->finished = true;
    return efil_job_status(source->job);
}

efil_status efil_json_read(efil_reader *reader, efil_board *board) {
    efil_source *source = &reader->source;
    efil_line line;
    while (efil_source_skip_space(source) == '#' ||
           (!reader->in_list && !read_opening(source, 0).depth && efil_line_peek(source, &line) &&
            *line.at != '{' && efil_is_title(line))) {
        board->style.dropped |= EFIL_DROPPED_TITLE;
        efil_source_skip_line(source);
    }
    opening found = read_opening(source, 0);
    if (!found.depth || found.depth > 3 || (reader->in_list && (found.depth != 2 || found.name_length)))
        return reject(source, "a list of rows, such as [[0,1],[1,0]]");
    if (found.name_length) board->style.dropped |= EFIL_DROPPED_FIELDS;
    consume(source, found.name_length);
    uint64_t first_line = source->line;
    reader->in_list |= found.depth == 3;
    for (int depth = found.depth; depth > 1; depth--) {
        source->at++;
        efil_source_skip_space(source);
    }
    EFIL_TRY(read_rows(reader, board, found.depth > 1));
    if (reader->in_list) {
        board->style.dropped |= EFIL_DROPPED_STACK;
        reader->in_list = skip_commas(source) != ']';
        source->at += !reader->in_list;
    }
    if (!reader->in_list) EFIL_TRY(read_closing(reader, found.depth > 1 ? source->line : 0));
    board->topology.surface = EFIL_BOUNDED;
    return efil_setting_apply(&reader->setting, false, first_line, source->job, board);
}

static void end_list(efil_output *output) { efil_output_put_text(output, "]\n"); }

/* Boards that came from a stack go into one list. Any other is a list of its own, so that a run can stream.
 */
efil_status efil_write_json(const efil_board *board, efil_output *output, efil_job *job) {
    static const efil_symbols usual = {"0", "1", ","};
    efil_rect frame;
    efil_symbols symbols;
    EFIL_TRY(efil_rows_frame(board, "JSON", job, &frame));
    EFIL_TRY(efil_symbols_to_write(board, EFIL_FORMAT_JSON, frame, &usual, job, &symbols));
    if (*symbols.separator != ',' || !efil_symbol_is_number(symbols.dead) ||
        !efil_symbol_is_number(symbols.live))
        symbols = usual;
    bool row_a_line = board->style.source == EFIL_FORMAT_JSON && board->style.row_a_line;
    if (output->end_stack == end_list) {
        efil_output_put_text(output, ",\n ");
    } else {
        efil_output_end_stack(output);
        efil_writing_begin(output);
        if (board->style.dropped & EFIL_DROPPED_STACK) output->end_stack = end_list;
        if (output->end_stack) efil_output_put_byte(output, '[');
    }
    efil_output_put_text(output, "[[");
    EFIL_TRY(efil_put_rows(board, frame, &symbols,
                           row_a_line             ? "],\n ["
                           : symbols.separator[1] ? "], ["
                                                  : "],[",
                           output, job));
    efil_output_put_text(output, output->end_stack ? "]]" : "]]\n");
    return EFIL_OK;
}
