/* numpy's file: "\x93NUMPY", a version, the header's length, a header such as
 * "{'descr': '|u1', 'fortran_order': False, 'shape': (4, 8), }", and the elements. Several may follow one
 * another, as numpy.save leaves them in an open file. */
#include "formats/arrays/arrays.h"

#include "base/minmax.h"
#include "formats/grid/cells.h"
#include "formats/grid/grid.h"
#include "formats/grid/spelling.h"
#include "formats/scan.h"
#include "formats/writing.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof MAGIC - 1, LONGEST_HEADER = 1 << 16, HEADER_ALIGNMENT = 64 };

/* The size of an element of that type, and the bytes of its 1. The size is 0 if the type is no number. */
static size_t describe(const char dtype[4], char one[8]) {
    size_t size = (size_t)(dtype[2] - '0');
    if (dtype[3] || !*dtype || !strchr("<>|=", *dtype) || (size != 1 && size != 2 && size != 4 && size != 8))
        return 0;
    bool is_float = dtype[1] == 'f' && size > 1;
    if (!is_float && dtype[1] != 'i' && dtype[1] != 'u' && (dtype[1] != 'b' || size > 1)) return 0;
    uint64_t bits = !is_float ? 1 : size == 2 ? 0x3C00 : size == 4 ? 0x3F800000 : 0x3FF0000000000000;
    memset(one, 0, 8);
    for (size_t i = 0; i < size; i++) one[*dtype == '>' ? size - 1 - i : i] = (char)(bits >> 8 * i);
    return size;
}

/* The header from the key's value on; empty if it lacks the key. */
static efil_line value_of(efil_line header, const char *key) {
    const char *found = efil_line_find(header, key);
    header.at = found ? found + strlen(key) : header.end;
    return header;
}

static efil_status parse_header(efil_line header, efil_job *job, efil_array *array) {
    *array = (efil_array){0};
    efil_line type = value_of(header, "'descr':"), order = value_of(header, "'fortran_order':"),
              shape = value_of(header, "'shape':");
    char one[8];
    if (efil_line_accept(&type, "'") && efil_line_length(&type) > 3 && type.at[3] == '\'')
        memcpy(array->dtype, type.at, 3);
    if (!describe(array->dtype, one))
        return efil_fail(job, EFIL_BAD_INPUT, "the array must hold booleans, integers or floats");
    array->by_columns = efil_line_accept(&order, "True");
    int64_t sides[3];
    int count = 0;
    efil_line_accept(&shape, "(");
    for (; count < 3 && efil_line_number(&shape, &sides[count]); count++) {
        efil_line_accept(&shape, "L");
        efil_line_accept(&shape, ",");
    }
    if (count < 2 || !efil_line_accept(&shape, ")") || sides[0] < 1)
        return efil_fail(
            job, EFIL_BAD_INPUT,
            "the array's shape must be (rows, columns) or (boards, rows, columns), and not empty");
    array->is_stack = count == 3;
    if (array->is_stack && array->by_columns)
        return efil_fail(job, EFIL_BAD_INPUT,
                         "a stack of boards must be in C order: save numpy.ascontiguousarray of it");
    array->boards_left = array->is_stack ? sides[0] : 1;
    array->rows = sides[count - 2];
    array->columns = sides[count - 1];
    return EFIL_OK;
}

static efil_status fail_as_cut_off(efil_job *job) {
    return efil_fail(job, EFIL_BAD_INPUT, "the numpy file is cut off");
}

static efil_status read_header(efil_source *source, efil_array *array) {
    size_t start = MAGIC_SIZE + 2 + 4, length = 0;
    size_t ready = efil_source_fill(source, start);
    if (memcmp(source->at, MAGIC, efil_min(ready, (size_t)MAGIC_SIZE)) != 0)
        return efil_fail(source->job, EFIL_BAD_INPUT,
                         "there is something other than an array after the array");
    if (ready < start) return fail_as_cut_off(source->job);
    if (source->at[MAGIC_SIZE] == 1) start -= 2;
    for (size_t i = start; i-- > MAGIC_SIZE + 2;) length = length << 8 | (unsigned char)source->at[i];
    if (length > LONGEST_HEADER)
        return efil_fail(source->job, EFIL_BAD_INPUT, "the array's header is too long");
    if (efil_source_fill(source, start + length) < start + length) return fail_as_cut_off(source->job);
    source->at += start + length;
    return parse_header((efil_line){source->at - length, source->at, 0}, source->job, array);
}

/* Packs up to 64 elements, and returns how many came before one that is neither 0 nor 1. */
static size_t pack(const char *bytes, size_t count, size_t size, const char one[8], const efil_job *job,
                   uint64_t *word) {
    if (size == 1) return EFIL_SIMD_PICK(efil_pack_cells, job->budget.simd)(bytes, count, 0, 1, word);
    uint64_t live, mask = 0;
    memcpy(&live, one, sizeof live);
    memset(&mask, 0xFF, size);
    *word = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t element;
        memcpy(&element, bytes + i * size, sizeof element);
        element &= mask;
        if ((element != 0) & (element != live)) return i;
        *word |= (uint64_t)(element != 0) << i;
    }
    return count;
}

static efil_status read_elements(efil_source *source, const efil_array *array, efil_bitmap *cells) {
    char one[8];
    size_t size = describe(array->dtype, one);
    int64_t lines = array->by_columns ? cells->width : cells->height,
            length = array->by_columns ? cells->height : cells->width;
    for (int64_t line = 0; line < lines; line++) {
        for (int64_t start = 0; start < length; start += 64) {
            size_t count = (size_t)efil_min(length - start, 64);
            if (efil_source_fill(source, count * size) < count * size) return fail_as_cut_off(source->job);
            uint64_t word;
            size_t packed = pack(source->at, count, size, one, source->job, &word);
            int64_t place = start + (int64_t)packed;
            if (packed < count)
                return efil_fail(source->job, EFIL_BAD_INPUT,
                                 "the element in row %" PRId64 ", column %" PRId64 " is neither 0 nor 1",
                                 array->by_columns ? place : line, array->by_columns ? line : place);
            source->at += count * size;
            if (!array->by_columns) efil_bitmap_row(cells, line)[start / 64] = word;
            for (; array->by_columns && word; word &= word - 1)
                efil_bitmap_put(cells, line, start + __builtin_ctzll(word), true);
        }
    }
    return EFIL_OK;
}

efil_status efil_npy_read(efil_reader *reader, efil_board *board) {
    efil_source *source = &reader->source;
    efil_array *array = &reader->array;
    if (!array->boards_left) EFIL_TRY(read_header(source, array));
    if ((double)array->rows * (double)array->columns > (double)efil_source_left(source))
        return fail_as_cut_off(source->job);
    EFIL_TRY(efil_grid_allocate(array->rows, array->columns, 0, source->job, board));
    EFIL_TRY(read_elements(source, array, &board->cells));
    reader->finished = !--array->boards_left && efil_source_peek(source) == EOF;
    EFIL_TRY(efil_job_status(source->job));
    memcpy(board->style.dtype, array->dtype, sizeof array->dtype);
    if (array->is_stack) board->style.dropped |= EFIL_DROPPED_STACK;
    board->topology.surface = EFIL_BOUNDED;
    return efil_setting_apply(&reader->setting, false, 0, source->job, board);
}

/* numpy.load reads one array, whose header gives the number of boards. So boards of one size and type wait in
 * the output, a bit a cell, after one of these. */
typedef struct stack {
    int64_t boards, rows, columns;
    char dtype[4];
    bool has_three_axes;
} stack;

static size_t row_bytes(int64_t columns) { return (size_t)(columns + 63) / 64 * sizeof(uint64_t); }

static void put_header(const stack *held, efil_output *output) {
    char header[2 * HEADER_ALIGNMENT], boards[24] = "";
    size_t start = MAGIC_SIZE + 4;
    if (held->has_three_axes) snprintf(boards, sizeof boards, "%" PRId64 ", ", held->boards);
    int length =
        snprintf(header, sizeof header,
                 "%s\1%c%c%c{'descr': '%s', 'fortran_order': False, 'shape': (%s%" PRId64 ", %" PRId64 "), }",
                 MAGIC, 0, (int)(sizeof header - start), 0, held->dtype, boards, held->rows, held->columns);
    assert(length > 0 && (size_t)length < sizeof header);
    memset(header + length, ' ', sizeof header - (size_t)length);
    header[sizeof header - 1] = '\n';
    efil_output_put(output, header, sizeof header);
}

static void put_stack(efil_output *output) {
    const stack *held = (const void *)output->stack.data;
    uint64_t one;
    size_t size = describe(held->dtype, (char *)&one);
    put_header(held, output);
    const char *rows = (const char *)(held + 1);
    for (int64_t y = 0; y < held->boards * held->rows && efil_job_status(&output->job) == EFIL_OK; y++) {
        const uint64_t *cells = (const void *)(rows + (size_t)y * row_bytes(held->columns));
        if (size == 1) efil_put_cells(cells, NULL, held->columns, 0, 1, output);
        for (int64_t x = 0; size > 1 && x < held->columns; x++) {
            uint64_t element = one & -(cells[x / 64] >> x % 64 & 1);
            memcpy(efil_output_reserve(output, sizeof element), &element, sizeof element);
            output->at += size;
        }
    }
}

typedef struct row_keeper {
    char *at;
    size_t size;
} row_keeper;

static efil_status keep_row(void *context, const uint64_t *cells, const uint64_t *unknown) {
    (void)unknown;
    row_keeper *rows = context;
    memcpy(rows->at, cells, rows->size);
    rows->at += rows->size;
    return EFIL_OK;
}

efil_status efil_write_npy(const efil_board *board, efil_output *output, efil_job *job) {
    efil_rect frame;
    char one[8];
    EFIL_TRY(efil_rows_frame(board, "an array", job, &frame));
    stack own = {0, frame.height, frame.width, "|u1", board->style.dropped & EFIL_DROPPED_STACK};
    if (describe(board->style.dtype, one)) memcpy(own.dtype, board->style.dtype, sizeof own.dtype);
    stack *held = (void *)output->stack.data;
    bool joins = output->end_stack == put_stack && held->rows == own.rows && held->columns == own.columns &&
                 strcmp(held->dtype, own.dtype) == 0;
    if (!joins) efil_output_end_stack(output);
    /* A failure must leave the stack as it was. */
    size_t head = joins ? 0 : sizeof own, size = (size_t)own.rows * row_bytes(own.columns);
    EFIL_TRY(efil_output_grow_stack(output, head + size, job));
    row_keeper rows = {output->stack.data + output->stack.size + head, row_bytes(own.columns)};
    EFIL_TRY(efil_scan_rows(board, frame, job, keep_row, &rows));
    output->stack.size += head + size;
    held = (void *)output->stack.data;
    if (!joins) *held = own;
    held->boards++;
    held->has_three_axes |= joins;
    output->end_stack = put_stack;
    output->boards++;
    return EFIL_OK;
}
