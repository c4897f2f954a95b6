#include "backward/kaggle/csv.h"
#include "board/topology.h"
#include "formats/reader.h"
#include "solve/spacetime.h"

#include <csv.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_SIDE = 1 << 10, MOST_COLUMNS = 3 << 20, LONGEST_FIELD = 1 << 12 };

/* The first two are the sides. */
typedef enum role { START = EFIL_START, STOP = EFIL_STOP, ID, DELTA, IGNORED } role;

typedef struct column {
    role role;
    int32_t cell, x, y;
} column;

typedef struct table {
    efil_reader *reader;
    efil_job *job;
    efil_batch *batch;
    efil_bytes columns;
    bool has_cell_columns;
    /* The row in hand. Spreadsheets save rows of empty fields, which count for nothing. */
    size_t field;
    bool begun;
    efil_batch_row row;
} table;

static size_t column_count(const table *file) { return file->columns.size / sizeof(column); }
static column *column_at(const table *file, size_t index) { return (column *)file->columns.data + index; }

/* Negative unless it is all digits. It stops growing once it is past every limit. */
static int64_t whole_number(const char *text, size_t length) {
    int64_t number = length ? 0 : -1;
    for (size_t i = 0; i < length && number >= 0; i++)
        number = !isdigit((unsigned char)text[i]) ? -1
                 : number > INT32_MAX             ? number
                                                  : 10 * number + text[i] - '0';
    return number;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

/* For a cell's column, also gives the mark in its name and the number after that. */
static role role_named(const char *name, size_t length, char *mark, int64_t *number) {
    for (role side = START; side <= STOP; side++) {
        size_t stem = strlen(efil_side_names[side]);
        if (length <= stem || !is_word(name, stem, efil_side_names[side])) continue;
        *mark = name[stem];
        *number = whole_number(name + stem + 1, length - stem - 1);
        if ((*mark == '_' || *mark == '.') && *number >= 0) return side;
    }
    return is_word(name, length, "id") ? ID : is_word(name, length, "delta") ? DELTA : IGNORED;
}

static bool is_delimiter(char byte) { return byte == ',' || byte == ';' || byte == '\t'; }

/* The header's delimiter, or 0 if the line is no header: one has two fields with known names. */
static char delimiter_of_header(const char *line, size_t length) {
    if (length && (*line == '#' || *line == '!')) return 0;
    char delimiter = 0, mark;
    int64_t number;
    for (size_t start = 0, end = 0; end <= length; end++) {
        if (end < length && !is_delimiter(line[end])) continue;
        size_t last = end;
        while (start < last && (line[start] == '"' || line[start] == ' ')) start++;
        while (start < last && (line[last - 1] == '"' || line[last - 1] == ' ')) last--;
        if (role_named(line + start, last - start, &mark, &number) != IGNORED) {
            if (delimiter || end == length) return delimiter;
            delimiter = line[end];
        }
        start = end + 1;
    }
    return 0;
}

static uint64_t line_of(const table *file) { return file->reader->source.line; }

static efil_status add_column(table *file, const char *name, size_t length) {
    char mark = 0;
    int64_t number = 0;
    column added = {.role = role_named(name, length, &mark, &number)};
    if (added.role <= STOP) {
        if (!file->has_cell_columns) file->batch->dotted = mark == '.';
        file->has_cell_columns = file->batch->has[added.role] = true;
        number -= mark == '.';
        if (file->batch->dotted != (mark == '.') || number < 0)
            return efil_fail_at(file->job, line_of(file),
                                "column %.*s: cells are named either from stop_0 or from stop.1", (int)length,
                                name);
        if (number >= LARGEST_SIDE * LARGEST_SIDE)
            return efil_fail_at(file->job, line_of(file), "column %.*s is past the limit of 1024x1024 cells",
                                (int)length, name);
        added.cell = (int32_t)number;
    }
    if (column_count(file) == MOST_COLUMNS)
        return efil_fail_at(file->job, line_of(file), "there are too many columns");
    return efil_bytes_append(&file->columns, &added, sizeof added, file->job);
}

static const char *name_of(const table *file, column named, char name[EFIL_COLUMN_NAME_SIZE]) {
    if (named.role <= STOP)
        return efil_kaggle_column_name(file->batch, (efil_side)named.role, named.cell, name);
    return named.role == ID ? "id" : named.role == DELTA ? "delta" : "of no meaning";
}

/* `seen` has a place for each role and cell. */
static efil_status check_columns(const table *file, int32_t cells, bool *seen) {
    char name[EFIL_COLUMN_NAME_SIZE];
    for (size_t i = 0; i < column_count(file); i++) {
        column given = *column_at(file, i);
        if (given.role == IGNORED) continue;
        bool *place = &seen[(int32_t)given.role * cells + given.cell];
        if (*place)
            return efil_fail_at(file->job, line_of(file), "column %s comes twice",
                                name_of(file, given, name));
        *place = true;
    }
    for (column needed = {START, 0, 0, 0}; needed.role < IGNORED; needed.role++) {
        bool has_cells = needed.role <= STOP;
        if (needed.role == DELTA && !file->batch->has[STOP] && !seen[DELTA * cells]) {
            file->batch->lacks_deltas = true;
            continue;
        }
        if (has_cells && !file->batch->has[needed.role] && (file->has_cell_columns || needed.role == START))
            continue;
        for (needed.cell = 0; needed.cell < (has_cells ? cells : 1); needed.cell++)
            if (!seen[(int32_t)needed.role * cells + needed.cell])
                return efil_fail_at(file->job, line_of(file), "the header has no column %s",
                                    name_of(file, needed, name));
    }
    return EFIL_OK;
}

static efil_status make_model(table *file, int64_t side) {
    efil_batch *batch = file->batch;
    efil_board *model = batch->model = efil_board_alloc(file->job);
    efil_bitmap cells;
    if (!model) return efil_failure(file->job);
    EFIL_TRY(efil_bitmap_new(&cells, side, side, file->job));
    efil_board_take_bitmap(model, cells, 0, 0, file->job);
    model->topology.surface = batch->dotted ? EFIL_BOUNDED : EFIL_TORUS;
    EFIL_TRY(efil_setting_apply(&file->reader->setting, false, line_of(file), file->job, model));
    if (!efil_topology_is_finite(&model->topology) || model->frame.width != side ||
        model->frame.height != side)
        return efil_fail_at(file->job, line_of(file),
                            "these boards need a finite grid of %" PRId64 "x%" PRId64, side, side);
    return efil_board_make_dense(model, file->job);
}

static efil_status finish_header(table *file) {
    int32_t side = 1;
    for (size_t i = 0; i < column_count(file); i++)
        while (column_at(file, i)->cell >= side * side) side++;
    bool *seen = efil_alloc(file->job, IGNORED, (size_t)side * (size_t)side);
    efil_status status = seen ? check_columns(file, side * side, seen) : efil_failure(file->job);
    efil_release(file->job, seen);
    EFIL_TRY(status);
    EFIL_TRY(make_model(file, side));
    for (size_t i = 0; i < column_count(file); i++) {
        column *own = column_at(file, i);
        own->x = file->batch->dotted ? own->cell / side : own->cell % side;
        own->y = file->batch->dotted ? own->cell % side : own->cell / side;
    }
    return EFIL_OK;
}

static efil_status reject_field(const table *file, size_t field, const char *wanted, const char *text,
                                size_t length) {
    char name[EFIL_COLUMN_NAME_SIZE];
    return efil_fail_at(file->job, line_of(file), "row %zu, column %s: expected %s, not \"%.*s\"",
                        file->batch->count + 1, name_of(file, *column_at(file, field), name), wanted,
                        length < 40 ? (int)length : 40, length ? text : "");
}

static efil_status take_id(table *file, size_t field, const char *text, size_t length) {
    bool printable = length > 0;
    for (size_t i = 0; i < length; i++) printable &= !iscntrl((unsigned char)text[i]);
    if (!printable) return reject_field(file, field, "an id", text, length);
    file->row.id = file->batch->ids.size;
    EFIL_TRY(efil_bytes_append(&file->batch->ids, text, length, file->job));
    return efil_bytes_append(&file->batch->ids, "", 1, file->job);
}

static efil_status take_value(table *file, size_t field, const char *text, size_t length) {
    if (field >= column_count(file))
        return length
                   ? efil_fail_at(file->job, line_of(file), "row %zu has more fields than the header's %zu",
                                  file->batch->count + 1, column_count(file))
                   : EFIL_OK;
    const column *own = column_at(file, field);
    /* Data frames often hold whole numbers as floats. */
    if (own->role != ID && length > 2 && memcmp(text + length - 2, ".0", 2) == 0) length -= 2;
    if (own->role <= STOP) {
        if (length != 1 || (*text | 1) != '1') return reject_field(file, field, "0 or 1", text, length);
        efil_bitmap cells = efil_batch_view(file->batch, (efil_side)own->role, file->batch->count);
        efil_bitmap_put(&cells, own->x, own->y, *text & 1);
    } else if (own->role == DELTA) {
        file->row.delta = (uint64_t)whole_number(text, length);
        if (file->row.delta > EFIL_MAX_STEPS)
            return reject_field(file, field, "a whole number up to 1024", text, length);
    } else if (own->role == ID) {
        return take_id(file, field, text, length);
    }
    return EFIL_OK;
}

/* At its first field that is not empty. */
static efil_status begin_row(table *file) {
    efil_batch *batch = file->batch;
    file->begun = true;
    for (efil_side side = EFIL_START; side <= EFIL_STOP; side++)
        if (batch->has[side])
            EFIL_TRY(efil_bytes_append(&batch->cells[side], batch->model->cells.words,
                                       efil_batch_board_bytes(batch), file->job));
    for (size_t field = 0; field < file->field; field++) EFIL_TRY(take_value(file, field, "", 0));
    return EFIL_OK;
}

static void on_field(void *text, size_t length, void *context) {
    table *file = context;
    if (efil_job_status(file->job) != EFIL_OK) return;
    if (length > LONGEST_FIELD)
        efil_fail_at(file->job, line_of(file), "a field is longer than %d bytes", LONGEST_FIELD);
    else if (!file->batch->model)
        add_column(file, text, length);
    else if (file->begun || (length && begin_row(file) == EFIL_OK))
        take_value(file, file->field, text, length);
    file->field++;
}

static efil_status finish_row(table *file) {
    char name[EFIL_COLUMN_NAME_SIZE];
    for (size_t field = file->field; field < column_count(file); field++)
        if (column_at(file, field)->role != IGNORED)
            return efil_fail_at(file->job, line_of(file), "row %zu ends before column %s",
                                file->batch->count + 1, name_of(file, *column_at(file, field), name));
    file->batch->count++;
    return efil_bytes_append(&file->batch->rows, &file->row, sizeof file->row, file->job);
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    table *file = context;
    if (efil_check(file->job) != EFIL_OK) return;
    if (!file->batch->model)
        finish_header(file);
    else if (file->begun)
        finish_row(file);
    file->field = 0;
    file->begun = false;
}

static efil_status reject_syntax(const table *file, struct csv_parser *parser) {
    if (csv_error(parser) == CSV_ENOMEM) return efil_fail(file->job, EFIL_OUT_OF_MEMORY, "out of memory");
    return efil_fail_at(file->job, line_of(file),
                        "field %zu has a quotation mark that is out of place or not closed", file->field + 1);
}

/* The parser is given no more than a line at a time, so that the source knows which it is on. */
static efil_status parse(table *file, struct csv_parser *parser) {
    efil_source *source = &file->reader->source;
    char delimiter = 0;
    for (size_t length; !delimiter && efil_source_peek_line(source, &length);) {
        delimiter = delimiter_of_header(source->at, length);
        if (!delimiter) efil_source_skip_line(source);
    }
    if (!delimiter) return efil_fail_at(file->job, 1, "expected a header such as id,delta,stop_0,stop_1,...");
    csv_set_delim(parser, (unsigned char)delimiter);
    for (size_t ready; (ready = efil_source_fill(source, 1)) > 0;) {
        size_t length = ready < LONGEST_FIELD ? ready : LONGEST_FIELD;
        const char *newline = memchr(source->at, '\n', length);
        if (newline) length = (size_t)(newline - source->at) + 1;
        if (csv_parse(parser, source->at, length, on_field, on_row_end, file) != length)
            return reject_syntax(file, parser);
        EFIL_TRY(efil_job_status(file->job));
        if (csv_get_buffer_size(parser) > 4 * (size_t)LONGEST_FIELD)
            return efil_fail_at(file->job, line_of(file),
                                "a field is longer than %d bytes: is a quotation mark not closed?",
                                LONGEST_FIELD);
        source->at += length;
        source->line += newline != NULL;
    }
    return csv_fini(parser, on_field, on_row_end, file) ? reject_syntax(file, parser)
                                                        : efil_job_status(file->job);
}

efil_status efil_batch_read(efil_reader *reader, const efil_budget *budget, efil_batch **batch,
                            efil_error *error) {
    efil_job *job = &reader->job;
    EFIL_TRY(efil_job_resume(job, budget, error));
    table file = {.reader = reader, .job = job, .batch = efil_alloc(job, 1, sizeof *file.batch)};
    if (!file.batch) return efil_failure(job);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    efil_status status = parse(&file, &parser);
    csv_free(&parser);
    efil_bytes_free(&file.columns, job);
    reader->finished = true;
    if (status == EFIL_OK)
        *batch = file.batch;
    else
        efil_batch_free(file.batch);
    return status;
}

bool efil_batch_has(const efil_batch *batch, efil_side side) { return batch->has[side]; }

void efil_batch_free(efil_batch *batch) {
    if (!batch) return;
    efil_board_free(batch->model);
    efil_bytes_free(&batch->ids, NULL);
    efil_bytes_free(&batch->rows, NULL);
    efil_bytes_free(&batch->cells[EFIL_START], NULL);
    efil_bytes_free(&batch->cells[EFIL_STOP], NULL);
    efil_release(NULL, batch);
}
