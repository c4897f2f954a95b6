/* Logic Life Search's grids: one for each generation, with blank lines between. */
#include "base/array.h"
#include "find/partial.h"
#include "objects/separation/object_table.h"
#include "solve/constraints/system.h"

#include <inttypes.h>
#include <string.h>

typedef struct text_range {
    const char *at, *end;
} text_range;

typedef struct lls_reader {
    efil_partial *partial;
    efil_object_table names; /* `first` is the literal of a name's first cell */
    uint64_t line, last_row_line;
    int64_t rows; /* of this generation so far */
    efil_job *job;
} lls_reader;

static bool is_space(char byte) { return byte == ' ' || byte == '\t'; }

static text_range next_line(text_range *rest) {
    const char *end = memchr(rest->at, '\n', (size_t)(rest->end - rest->at));
    text_range line = {rest->at, end ? end : rest->end};
    rest->at = end ? end + 1 : rest->end;
    while (line.at < line.end && is_space(*line.at)) line.at++;
    return line;
}

/* False at the end of the line's cells. */
static bool next_word(text_range *line, text_range *found) {
    while (line->at < line->end && (is_space(*line->at) || *line->at == ',')) line->at++;
    text_range word = {line->at, line->at};
    while (word.end < line->end && !is_space(*word.end) && *word.end != ',' && *word.end != '#') word.end++;
    line->at = word.end;
    *found = word;
    return word.at < word.end;
}

/* Takes off a cell's marks. False if what is left is neither '*' nor a name, which 0 and 1 are too. */
static bool strip_marks(text_range *word, bool *negated, bool *exempt) {
    for (*negated = false; word->at < word->end && *word->at == '-'; word->at++) *negated = !*negated;
    *exempt = word->at < word->end && word->end[-1] == '\'';
    word->end -= *exempt;
    if (word->end - word->at == 1 && *word->at == '*') return true;
    for (const char *at = word->at; at < word->end; at++) {
        bool letter = (*at | ' ') >= 'a' && (*at | ' ') <= 'z';
        if (!letter && !(*at >= '0' && *at <= '9') && *at != '_') return false;
    }
    return word->at < word->end;
}

bool efil_looks_like_lls(const char *text, size_t size) {
    for (text_range rest = {text, text + size}; rest.at < rest.end;) {
        text_range line = next_line(&rest);
        size_t cells = 0;
        bool negated, exempt;
        for (text_range word; next_word(&line, &word); cells++)
            if (!strip_marks(&word, &negated, &exempt)) return false;
        if (cells) return cells > 1;
    }
    return false;
}

static efil_status read_cell(lls_reader *reader, const text_range written) {
    efil_partial *partial = reader->partial;
    efil_job *job = reader->job;
    text_range word = written;
    efil_partial_cell cell = {.same_as = (efil_literal)(2 * (partial->count + 1))};
    bool negated;
    if (!strip_marks(&word, &negated, &cell.exempt))
        return efil_fail_at(job, reader->line, "'%.*s' is no cell: write 0, 1, * or a name",
                            written.end - written.at > 40 ? 40 : (int)(written.end - written.at), written.at);
    if (partial->count == EFIL_MAX_SYSTEM_CELLS)
        return efil_fail_at(job, reader->line, "the grids pass the limit of 2^22 cells");
    size_t length = (size_t)(word.end - word.at);
    if (length == 1 && (*word.at == '0' || *word.at == '1')) {
        cell.same_as = (*word.at == '1') ^ negated;
    } else if (*word.at != '*') {
        uint32_t number;
        EFIL_TRY(efil_object_number(&reader->names, word.at, length, job, &number));
        efil_object_count(&reader->names, number, 1, (uint64_t)(cell.same_as ^ negated));
        cell.same_as = (efil_literal)reader->names.entries[number].first ^ negated;
    }
    EFIL_TRY(EFIL_RESERVE(partial->cells, partial->capacity, partial->count + 1, job));
    partial->cells[partial->count++] = cell;
    return EFIL_OK;
}

static efil_status read_row(lls_reader *reader, text_range line) {
    int64_t cells = 0, *width = &reader->partial->frame.width;
    for (text_range word; next_word(&line, &word); cells++) EFIL_TRY(read_cell(reader, word));
    if (!*width) *width = cells;
    if (cells != *width)
        return efil_fail_at(reader->job, reader->line,
                            "this row has %" PRId64 " cells, but the first has %" PRId64, cells, *width);
    reader->rows++;
    reader->last_row_line = reader->line;
    return efil_check(reader->job);
}

static efil_status end_generation(lls_reader *reader) {
    efil_partial *partial = reader->partial;
    if (!reader->rows) return EFIL_OK;
    if (!partial->generations) partial->frame.height = reader->rows;
    if (reader->rows != partial->frame.height)
        return efil_fail_at(reader->job, reader->last_row_line,
                            "generation %" PRId64 " has %" PRId64 " rows, but the first has %" PRId64,
                            partial->generations, reader->rows, partial->frame.height);
    partial->generations++;
    reader->rows = 0;
    return EFIL_OK;
}

efil_status efil_read_lls(const char *text, size_t size, efil_job *job, efil_partial *partial) {
    lls_reader reader = {.partial = partial, .job = job};
    efil_status status = EFIL_OK;
    partial->rule = efil_rule_life();
    for (text_range rest = {text, text + size}; status == EFIL_OK && rest.at < rest.end;) {
        text_range line = next_line(&rest), words = line, first;
        reader.line++;
        if (next_word(&words, &first))
            status = read_row(&reader, line);
        else if (words.at == words.end) /* a spreadsheet's blank line has commas */
            status = end_generation(&reader);
    }
    efil_object_table_free(&reader.names, job);
    return status == EFIL_OK ? end_generation(&reader) : status;
}
