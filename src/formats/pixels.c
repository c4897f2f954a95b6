/* PNG as a board: a pixel a cell with live cells dark, or a picture that efil drew. */
#include "board/rule.h"
#include "board/topology.h"
#include "formats/builder.h"
#include "formats/scan.h"
#include "formats/writing.h"
#include "picture/codecs/png.h"

#include <inttypes.h>
#include <string.h>

/* A grid takes its place from the rule, as in any other format, but a picture shows only part of a tube. */
static efil_status take_place(efil_pattern_builder *reading, const efil_bytes *place) {
    efil_line line = {.at = place->data, .end = place->data + place->size};
    if (!efil_line_wide_number(&line, &reading->left) || !efil_line_wide_number(&line, &reading->top))
        return efil_fail(reading->job, EFIL_BAD_INPUT,
                         "the PNG is broken: it does not say where its cells lie");
    EFIL_TRY(efil_pattern_builder_take_generation(reading, &line));
    EFIL_TRY(efil_pattern_builder_take_rule(reading, line));
    reading->board->style.states_rule = true;
    reading->has_position =
        !memchr(place->data, ':', place->size) || efil_topology_is_tube(&reading->board->topology);
    /* A bitmap's place must fit its frame's 64 bits. */
    efil_rect near;
    efil_box frame = {reading->left, reading->top, efil_int_of(reading->width), efil_int_of(reading->height)};
    if (efil_box_to_rect(&frame, &near)) return EFIL_OK;
    efil_board *board = reading->board;
    if (board->unknown.words)
        return efil_fail(reading->job, EFIL_BAD_INPUT, "'?' cells must lie within 2^61");
    board->frame = (efil_rect){0, 0, reading->width, reading->height};
    return efil_board_make_sparse(board, reading->job);
}

/* Whether the header says one bit of grey, which is all that a board keeps of a pixel. */
static bool is_black_and_white(efil_source *source) {
    enum { DEPTH_AT = 24, COLOUR_TYPE_AT = 25 };
    return efil_source_fill(source, COLOUR_TYPE_AT + 1) > COLOUR_TYPE_AT && source->at[DEPTH_AT] == 1 &&
           !source->at[COLOUR_TYPE_AT];
}

/* Another picture is another board. Some programs leave bytes of their own there. */
static efil_status look_past_end(efil_pattern_builder *reading) {
    static const char signature[] = "\x89PNG";
    size_t ready = efil_source_fill(reading->source, sizeof signature - 1);
    reading->more_follows =
        ready >= sizeof signature - 1 && memcmp(reading->source->at, signature, sizeof signature - 1) == 0;
    if (ready && !reading->more_follows) reading->board->style.dropped |= EFIL_DROPPED_FIELDS;
    return efil_job_status(reading->job);
}

efil_status efil_read_png(efil_pattern_builder *reading) {
    efil_board *board = reading->board;
    if (!is_black_and_white(reading->source)) board->style.dropped |= EFIL_DROPPED_COLOURS;
    efil_bytes place = {0};
    efil_status status = efil_png_read_cells(reading->source, &board->cells, &board->unknown, &place);
    reading->has_size = true;
    reading->width = board->cells.width;
    reading->height = board->cells.height;
    if (status == EFIL_OK && place.size) status = take_place(reading, &place);
    efil_bytes_free(&place, reading->job);
    return status == EFIL_OK ? look_past_end(reading) : status;
}

static efil_status write_row(void *writer, const uint64_t *cells, const uint64_t *unknown) {
    (void)unknown;
    return efil_png_put_row(writer, cells);
}

efil_status efil_write_png(const efil_board *board, efil_output *output, efil_job *job) {
    efil_rect frame;
    EFIL_TRY(efil_writing_area(board, EFIL_PNG_MAX_PIXELS_BITS, "a PNG", job, &frame));
    char generation[EFIL_INT_TEXT_SIZE], rule[EFIL_RULE_TEXT_SIZE], grid[EFIL_GRID_TEXT_SIZE];
    char place[2 * EFIL_INT_TEXT_SIZE];
    int length = snprintf(place, sizeof place, "%" PRId64 " %" PRId64 " %s %s%s", frame.left, frame.top,
                          efil_int_format(&board->generation, generation),
                          efil_rule_format(&board->rule, rule), efil_topology_format(&board->topology, grid));
    /* No pixel has the colour that is given for '?'. */
    efil_png_key key = {.scale = 1, .unspecified = {.red = UINT8_MAX}, .place = {place, (size_t)length, 0}};
    efil_png_header header = {
        .width = frame.width, .height = frame.height, .key = board->style.states_rule ? &key : NULL};
    efil_png_writer writer;
    efil_status status = efil_png_begin(&writer, &header, output, job);
    if (status == EFIL_OK) status = efil_scan_rows(board, frame, job, write_row, &writer);
    if (status == EFIL_OK) status = efil_png_end(&writer);
    efil_png_free(&writer);
    return status;
}
