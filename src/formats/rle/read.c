/* RLE: comment lines, a header "x = 3, y = 2, rule = B3/S23", then runs such as "3o$bo!". The vector decoder
 * (runs.h) reads the plain runs, and this file whatever it stops at. */
#include "base/minmax.h"
#include "formats/builder.h"
#include "formats/detect.h"
#include "formats/rle/runs.h"
#include "formats/text/notes.h"

#include <inttypes.h>
#include <string.h>

static efil_status read_position(efil_pattern_builder *reading, efil_line *line) {
    efil_line position = *line;
    reading->has_position = efil_line_wide_number(line, &reading->left) && efil_line_accept(line, ",") &&
                            efil_line_wide_number(line, &reading->top);
    return reading->has_position ? EFIL_OK
                                 : efil_line_fail(position, "a position such as -3,10", reading->job);
}

static bool accept_key(efil_line *line, const char *key) {
    efil_line rest = *line;
    if (!efil_line_accept(&rest, key) || !efil_line_accept(&rest, "=")) return false;
    *line = rest;
    return true;
}

static void skip_key(efil_pattern_builder *reading, efil_line *line) {
    efil_line_skip_blanks(line);
    reading->board->style.dropped |= EFIL_DROPPED_FIELDS;
    while (line->at < line->end && !efil_is_blank(*line->at)) line->at++;
}

/* "Pos=x,y Gen=n". Other keys are other programs' business. */
static efil_status read_extension(efil_pattern_builder *reading, efil_line line) {
    while (line.at < line.end) {
        if (accept_key(&line, "Pos"))
            EFIL_TRY(read_position(reading, &line));
        else if (accept_key(&line, "Gen"))
            EFIL_TRY(efil_pattern_builder_take_generation(reading, &line));
        else
            skip_key(reading, &line);
        efil_line_skip_blanks(&line);
    }
    return EFIL_OK;
}

static efil_status read_comment(efil_pattern_builder *reading, efil_line line) {
    if (efil_line_accept(&line, "#CXRLE")) return read_extension(reading, line);
    /* "#r" gives a rule, and "#R" a position that nobody uses. Only a rule has a slash. */
    efil_line rule = line;
    if (efil_line_accept_tag(&rule, "#r") &&
        (line.at[1] == 'r' || memchr(rule.at, '/', efil_line_length(&rule))))
        return efil_pattern_builder_take_rule(reading, rule);
    return efil_notes_read_tagged(reading->board, line, reading->job);
}

static bool accept_size(efil_line *line, const char *key, int64_t *size) {
    if (!accept_key(line, key) || !efil_line_number(line, size) || *size < 0) return false;
    efil_line_accept(line, ",");
    return true;
}

/* Where runs begin on the header's own line, as they do when a web page is copied; otherwise its end. */
static const char *runs_within(efil_line rest, bool after_rule) {
    if (!efil_line_find(rest, "!") && !efil_line_find(rest, "$")) return rest.end;
    for (bool may_begin = !after_rule; rest.at < rest.end; may_begin = true) {
        efil_line_skip_blanks(&rest);
        efil_line word = {rest.at, rest.at, 0};
        while (word.end < rest.end && !efil_is_blank(*word.end) && *word.end != '!') word.end++;
        if (may_begin && efil_line_is_made_of(word, "0123456789bo$.ABCDEFGHIJKLMNOPQRSTUVWXp"))
            return word.at;
        rest.at = word.end + (word.end < rest.end);
    }
    return rest.end;
}

static efil_status read_header(efil_pattern_builder *reading, efil_line header) {
    efil_line line = header;
    reading->has_size = accept_size(&line, "x", &reading->width) && accept_size(&line, "y", &reading->height);
    bool has_rule = accept_key(&line, "rule");
    line.end = runs_within(line, has_rule);
    if (line.end < header.end) {
        reading->source->at = line.end;
        reading->source->line = header.number;
    }
    efil_line_trim(&line);
    if (!reading->has_size || (!has_rule && line.at < line.end))
        return efil_line_fail(header, "a header such as 'x = 3, y = 3, rule = B3/S23'", reading->job);
    if (reading->width > EFIL_MAX_COORDINATE || reading->height > EFIL_MAX_COORDINATE)
        return efil_fail_at(reading->job, line.number, "the size is past the coordinate limit of 2^60");
    if (!reading->rule_line) reading->rule_line = line.number;
    return has_rule && line.at < line.end ? efil_pattern_builder_take_rule(reading, line) : EFIL_OK;
}

/* Everything above the runs. Lines of plain text above a header are a title. */
static efil_status read_head(efil_pattern_builder *reading) {
    efil_source *source = reading->source;
    efil_line line;
    while (!reading->has_size && efil_source_skip_space(source) != EOF) {
        bool is_comment = *source->at == '#';
        if (!is_comment && !efil_rle_header_is_near(source)) break;
        if (!efil_line_read(source, &line)) break;
        if (is_comment)
            EFIL_TRY(read_comment(reading, line));
        else if (efil_is_rle_header(line))
            EFIL_TRY(read_header(reading, line));
        else
            EFIL_TRY(efil_notes_read(reading->board, "#C ", line, line, reading->job));
    }
    return EFIL_OK;
}

typedef struct body {
    efil_pattern_builder *reading;
    efil_runs runs;
    bool has_states, has_capitals; /* "A" or "." has come; "B" has come for "b" */
    bool ended, has_end_mark;
} body;

static efil_status fail_past_range(efil_pattern_builder *reading) {
    return efil_fail_at(reading->job, reading->source->line, "a run goes past the coordinate limit of 2^60");
}

/* 0 if there is none. A count carries over a line end or a space, though only a line end may cut it in two.
 */
static efil_status read_count(efil_source *source, int64_t *count) {
    *count = 0;
    for (;;) {
        int byte = efil_source_peek(source);
        if (efil_is_digit(byte)) {
            if (*count <= EFIL_MAX_COORDINATE)
                *count = *count > EFIL_MAX_COORDINATE / 10 ? INT64_MAX : 10 * *count + (byte - '0');
            source->at++;
        } else if (byte == '\n' || efil_is_blank(byte)) {
            uint64_t line = source->line;
            if (efil_is_digit(efil_source_skip_space(source)) && *count && source->line == line)
                return efil_fail_at(source->job, line, "a count has a space in it");
        } else {
            return EFIL_OK;
        }
    }
}

/* Whether the 'x' that comes next is not a live cell. */
static bool is_next_header(efil_source *source) {
    enum { LONGEST_GAP = 8 };
    size_t ready = efil_source_fill(source, LONGEST_GAP);
    return efil_line_accept(&(efil_line){source->at + 1, source->at + ready, 0}, "=");
}

/* Golly writes several states as ".", "A", "B" and so on. Without them, "B" and "O" are "b" and "o". */
static efil_status read_letter(body *read, int letter, bool *live) {
    efil_pattern_builder *reading = read->reading;
    read->has_states |= letter == 'A' || letter == '.' || reading->marked_states;
    read->has_capitals |= letter == 'B' && !read->has_states;
    *live = letter != 'b' && letter != '.' && letter != 'B';
    if (letter == 'b' || letter == 'o' || letter == 'x' || letter == 'y') return EFIL_OK;
    if (letter == 'p' && reading->marked_states && efil_source_next(reading->source) == 'A')
        return efil_pattern_builder_state(reading, 'X' - 'A' + 2, reading->source->line, live);
    if (letter != '.' && (letter < 'A' || letter > 'X'))
        return efil_pattern_builder_reject_byte(reading, reading->source->line, letter, "RLE");
    if (!read->has_states && (letter == 'B' || letter == 'O')) return EFIL_OK;
    int state = read->has_capitals && read->has_states ? 2 : letter == '.' ? 0 : letter - 'A' + 1;
    return efil_pattern_builder_state(reading, state, reading->source->line, live);
}

static efil_status read_cells(body *read, int letter, int64_t count) {
    efil_runs *runs = &read->runs;
    bool live;
    EFIL_TRY(read_letter(read, letter, &live));
    if (letter != 'p') *(live ? &runs->live : &runs->dead) = (char)letter;
    runs->x += count;
    return live ? efil_canvas_add_run(&read->reading->canvas, runs->x - count, runs->y, count) : EFIL_OK;
}

static efil_status read_run(body *read) {
    efil_source *source = read->reading->source;
    int64_t count;
    EFIL_TRY(read_count(source, &count));
    int letter = efil_source_peek(source);
    if ((letter | ' ') == 'x' && !count && is_next_header(source)) letter = EOF;
    if (letter == '#' && !count && efil_board_begins(efil_preview_of(source))) letter = EOF;
    if (letter != EOF) efil_source_next(source);
    read->has_end_mark = letter == '!';
    read->ended = letter == '!' || letter == EOF;
    if (letter == EOF && count)
        return efil_fail_at(read->reading->job, source->line, "the RLE is cut off in the middle of a run");
    if (count > EFIL_MAX_COORDINATE) return fail_past_range(read->reading);
    if (!count) count = 1;
    if (letter == '#') {
        efil_line comment;
        source->at--;
        if (!efil_line_read(source, &comment)) return efil_failure(source->job);
        return read_comment(read->reading, comment);
    }
    if (letter == '$') {
        read->runs.x = 0;
        read->runs.y += count;
    } else if (!read->ended && letter != 'z') {
        return read_cells(read, letter, count);
    }
    return EFIL_OK;
}

static efil_status read_plain_runs(body *read) {
    efil_source *source = read->reading->source;
    if (source->at - source->buffer < EFIL_RUNS_LOOK_BACK) return EFIL_OK;
    read->runs.line = source->line;
    source->at = EFIL_SIMD_PICK(efil_decode_runs, source->job->budget.simd)(source->at, &read->runs);
    source->line = read->runs.line;
    return efil_canvas_add(&read->reading->canvas, read->runs.pieces, read->runs.count);
}

/* A bitmap is quicker than a tree, and costs no more than the file if that is about as large. */
static efil_status expect_cells(efil_pattern_builder *reading) {
    const int64_t furthest = (int64_t)1 << 59;
    int64_t left, top;
    const efil_source *source = reading->source;
    const char *end = memchr(source->at, '!', (size_t)(source->end - source->at));
    uint64_t file_bytes = end ? (uint64_t)(end - source->at) : efil_source_left(source);
    double bitmap_bytes = ((double)reading->width + 63) / 8 * (double)reading->height;
    bool is_near = efil_int_to_int64(&reading->left, &left) && efil_int_to_int64(&reading->top, &top) &&
                   left > -furthest && left < furthest && top > -furthest && top < furthest;
    if (!is_near || !reading->width || !reading->height || file_bytes == UINT64_MAX ||
        bitmap_bytes > 2 * (double)file_bytes + 4096)
        return EFIL_OK;
    return efil_canvas_expect(&reading->canvas, reading->width, reading->height);
}

/* Where the text after a '!' stops being this board's, as far as a preview can tell. The next board takes the
 * paragraph above its header, but for a viewer script, and for free text that touches the '!'. */
static efil_preview end_of_tail(efil_source *source, bool *another_follows) {
    efil_preview ahead = efil_preview_of(source), before = ahead, end = ahead;
    bool after_empty = false, in_paragraph = false, is_named = false;
    int titles = 0;
    *another_follows = true;
    for (efil_line line; efil_preview_raw(&ahead, &line); before = ahead) {
        efil_line_trim(&line);
        if (line.at == line.end) {
            after_empty = true;
            in_paragraph = false;
            if (!is_named) end = ahead;
            continue;
        }
        efil_format format = efil_format_named_by(line);
        if (efil_is_rle_header(line) ||
            (efil_is_rle_body(line) && (efil_line_find(line, "$") || efil_line_find(line, "!"))))
            return end;
        if (format && (*line.at == '#' || *line.at == '[')) return before;
        bool is_script = efil_line_find(line, "[[") || efil_line_find(line, "]]"),
             is_comment = *line.at == '#';
        is_named |= efil_line_accept_tag(&line, "#N");
        if (!is_comment && after_empty && !in_paragraph && efil_board_begins(before)) return before;
        in_paragraph = true;
        titles += !is_comment;
        if (is_comment ? is_script && !is_named && !after_empty
                       : !after_empty || titles > EFIL_MOST_TITLE_LINES) {
            end = ahead;
            titles = 0;
            is_named = false;
        }
    }
    *another_follows = false;
    return ahead;
}

/* Text after the '!' is free, and viewer scripts are often there. */
static efil_status read_tail(efil_pattern_builder *reading) {
    efil_source *source = reading->source;
    efil_board *board = reading->board;
    while (efil_is_blank(efil_source_peek(source))) source->at++;
    if (efil_source_peek(source) == '\n') efil_source_next(source);
    for (bool has_tail = false; !reading->more_follows && efil_source_peek(source) != EOF;) {
        efil_preview end = end_of_tail(source, &reading->more_follows), ahead = efil_preview_of(source);
        efil_line line;
        while (efil_preview_next(&ahead, &line) && ahead.offset <= end.offset) {
            if (!has_tail) EFIL_TRY(efil_notes_end_head(board, reading->job));
            has_tail = true;
            EFIL_TRY(*line.at == '#' ? efil_notes_read_tagged(board, line, reading->job)
                                     : efil_notes_read(board, "", line, line, reading->job));
        }
        efil_preview_consume(&end);
    }
    return EFIL_OK;
}

efil_status efil_read_rle(efil_pattern_builder *reading) {
    EFIL_TRY(read_head(reading));
    if ((reading->width || !reading->has_size) && efil_source_skip_space(reading->source) == EOF)
        return efil_fail_at(reading->job, reading->source->line, "the RLE is cut off after its header");
    EFIL_TRY(expect_cells(reading));
    body read; /* Clearing its pieces would take longer than reading a small board. */
    read.reading = reading;
    read.has_states = read.has_capitals = read.ended = false;
    read.runs.x = read.runs.y = 0;
    read.runs.dead = 'b';
    read.runs.live = 'o';
    while (!read.ended) {
        EFIL_TRY(read_run(&read));
        if (!read.ended) EFIL_TRY(read_plain_runs(&read));
        if (read.runs.x > EFIL_MAX_COORDINATE || read.runs.y > EFIL_MAX_COORDINATE)
            return fail_past_range(reading);
    }
    if (read.has_end_mark) return read_tail(reading);
    if (read.runs.y + (read.runs.x > 0) < reading->height)
        return efil_fail_at(reading->job, reading->source->line,
                            "the RLE is cut off: it has no '!', and %" PRId64 " of its %" PRId64 " rows",
                            read.runs.y + (read.runs.x > 0), reading->height);
    reading->more_follows = efil_source_peek(reading->source) != EOF;
    return EFIL_OK;
}
