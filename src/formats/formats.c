/* The formats' names, what each can record, and which writes a board. */
#include "board/rule.h"
#include "formats/text/notes.h"
#include "formats/writing.h"

#include <efil/formats.h>
#include <string.h>
#include <strings.h>

enum {
    RULE = 1,
    ANY_GRID = 2,
    BOUNDED_GRID = 4,
    UNKNOWN_CELLS = 8,
    NOTES = 16,
    POSITION = 32,
    GENERATION = 64,
    RULE_LINE = 128, /* the rule and any grid, if the board's style states them */
    ROWS = BOUNDED_GRID | UNKNOWN_CELLS | RULE_LINE,
    PATTERN = RULE | ANY_GRID | NOTES | POSITION
};

static const struct {
    const char *name, *other_names[2];
    unsigned records;
    efil_pattern_writer *write;
} FORMATS[] = {
    [EFIL_FORMAT_DEFAULT] = {"", {NULL}, 0, NULL},
    [EFIL_FORMAT_GRID] = {"grid", {NULL}, ROWS, efil_write_grid},
    [EFIL_FORMAT_RLE] = {"rle", {"xrle"}, PATTERN | GENERATION, efil_write_rle},
    [EFIL_FORMAT_CELLS] = {"cells", {"plaintext"}, UNKNOWN_CELLS | NOTES | RULE_LINE, efil_write_plaintext},
    [EFIL_FORMAT_LIFE105] = {"life105", {"lif", "life"}, PATTERN, efil_write_life105},
    [EFIL_FORMAT_LIFE106] = {"life106", {NULL}, POSITION | RULE_LINE, efil_write_life106},
    [EFIL_FORMAT_MACROCELL] = {"mc", {"macrocell"}, PATTERN | GENERATION, efil_write_macrocell},
    [EFIL_FORMAT_APGCODE] = {"apgcode", {"apg"}, 0, efil_write_apgcode},
    [EFIL_FORMAT_PNG] = {"png", {NULL}, RULE_LINE, efil_write_png},
    [EFIL_FORMAT_CSV] = {"csv", {NULL}, ROWS, efil_write_csv},
    [EFIL_FORMAT_CONTEST] = {"contest", {NULL}, ROWS, efil_write_grid},
    [EFIL_FORMAT_MATRIX] = {"matrix", {NULL}, ROWS, efil_write_matrix},
    [EFIL_FORMAT_JSON] = {"json", {NULL}, BOUNDED_GRID, efil_write_json},
    [EFIL_FORMAT_NPY] = {"npy", {NULL}, BOUNDED_GRID, efil_write_npy},
    [EFIL_FORMAT_MCELL] = {"mcell", {"mcl"}, RULE | NOTES, efil_write_mcell},
};

enum { FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS };

static efil_format known(efil_format format) {
    return (unsigned)format < FORMAT_COUNT ? format : EFIL_FORMAT_DEFAULT;
}

const char *efil_format_name(efil_format format) { return FORMATS[known(format)].name; }

static efil_format format_named(const char *name, size_t length) {
    for (efil_format format = EFIL_FORMAT_GRID; known(format); format++) {
        const char *names[] = {FORMATS[format].name, FORMATS[format].other_names[0],
                               FORMATS[format].other_names[1]};
        for (int i = 0; i < 3 && names[i]; i++)
            if (strlen(names[i]) == length && strncasecmp(name, names[i], length) == 0) return format;
    }
    return EFIL_FORMAT_DEFAULT;
}

efil_format efil_format_named(const char *name) { return format_named(name, strlen(name)); }

efil_format efil_format_of_path(const char *path) {
    size_t length = strlen(path);
    if (length > 3 && strcasecmp(path + length - 3, ".gz") == 0) length -= 3;
    size_t start = length;
    while (start && path[start - 1] != '.') start--;
    return start ? format_named(path + start, length - start) : EFIL_FORMAT_DEFAULT;
}

static bool has_unknown_cells(const efil_board *board) {
    return board->unknown.words && efil_bitmap_box(&board->unknown).width;
}

static efil_format default_format(const efil_board *board) {
    efil_format format = known(board->format);
    if (format == EFIL_FORMAT_CSV || format == EFIL_FORMAT_CONTEST) return EFIL_FORMAT_GRID;
    if (!(FORMATS[format].records & UNKNOWN_CELLS) && has_unknown_cells(board)) return EFIL_FORMAT_CELLS;
    return format == EFIL_FORMAT_MCELL && efil_topology_is_finite(&board->topology) ? EFIL_FORMAT_RLE
                                                                                    : format;
}

static bool lacks_rule(unsigned records, const efil_board *board) {
    return !(records & RULE) && !efil_rule_is_life(&board->rule);
}

static bool lacks_grid(unsigned records, const efil_board *board) {
    unsigned holders = board->topology.surface == EFIL_BOUNDED ? ANY_GRID | BOUNDED_GRID : ANY_GRID;
    return !(records & holders) && efil_topology_is_finite(&board->topology);
}

/* How a board is written when a format is asked for. */
typedef struct plan {
    efil_format format;
    bool states_rule;
    unsigned records;
} plan;

static plan plan_for(efil_format asked, const efil_board *board) {
    plan chosen = {asked ? known(asked) : default_format(board), board->style.states_rule, 0};
    chosen.records = FORMATS[chosen.format].records;
    /* Life 1.06, apgcodes and PNG have no settled place for a rule or notes. They keep their own file's,
     * unless the format was asked for by name. */
    if (!(chosen.records & UNKNOWN_CELLS)) {
        bool is_own = !asked && chosen.format == board->style.source;
        chosen.states_rule &= is_own;
        if (is_own && chosen.format == EFIL_FORMAT_LIFE106) chosen.records |= NOTES;
    } else if (!asked && chosen.format != board->style.source) {
        bool lacks_plane = chosen.records & BOUNDED_GRID && board->topology.surface == EFIL_PLANE;
        chosen.states_rule |=
            lacks_rule(chosen.records, board) || lacks_grid(chosen.records, board) || lacks_plane;
    }
    if (chosen.states_rule) chosen.records |= chosen.records & RULE_LINE ? RULE | ANY_GRID : RULE;
    return chosen;
}

static const char *setting_omitted(unsigned records, const efil_board *board) {
    if (lacks_rule(records, board))
        return lacks_grid(records, board) ? "the rule or the grid's topology" : "the rule";
    return lacks_grid(records, board) ? "the grid's topology" : NULL;
}

const char *efil_format_omits(efil_format format, const efil_board *board) {
    plan chosen = plan_for(format, board);
    /* Whoever gave rows their rule and topology did so apart from the rows, and knows that. */
    if (chosen.records & BOUNDED_GRID && FORMATS[chosen.format].write == FORMATS[known(board->format)].write)
        return NULL;
    return setting_omitted(chosen.records, board);
}

static bool has_stacks(efil_format format) { return format == EFIL_FORMAT_NPY || format == EFIL_FORMAT_JSON; }

static const char *dropped_on_reading(const efil_style *style) {
    if (style->dropped & EFIL_DROPPED_MARKS) return "the marked cells";
    if (style->dropped & EFIL_DROPPED_TITLE) return "the title or comments";
    if (style->dropped & EFIL_DROPPED_FIELDS) return "the fields other than cells";
    return style->dropped & EFIL_DROPPED_COLOURS ? "the colours" : NULL;
}

const char *efil_format_loses(efil_format format, const efil_board *board) {
    plan chosen = plan_for(format, board);
    efil_format source = known((efil_format)board->style.source);
    bool is_same = chosen.format == source;
    const char *dropped = dropped_on_reading(&board->style);
    if (dropped) return dropped;
    if (board->style.dropped & EFIL_DROPPED_STACK && !has_stacks(chosen.format)) return "the stack of boards";
    if (efil_has_notes(board) && !(chosen.records & NOTES)) return "the comments";
    if (is_same && chosen.states_rule == (board->style.states_rule != 0)) return NULL;
    const char *setting = setting_omitted(chosen.records, board);
    if (setting) return setting;
    bool keeps_generation =
        chosen.records & GENERATION || (board->titled && chosen.format == EFIL_FORMAT_GRID);
    if (efil_int_sign(&board->generation) && !keeps_generation) return "the generation";
    if (chosen.format == EFIL_FORMAT_APGCODE) return "the phase and the orientation";
    bool is_placed = !efil_topology_is_finite(&board->topology) &&
                     (!board->has_frame || board->frame.left || board->frame.top);
    return is_placed && FORMATS[source].records & ~chosen.records & POSITION ? "the position" : NULL;
}

efil_status efil_board_write(const efil_board *board, efil_format format, efil_output *output,
                             const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    plan chosen = plan_for(format, board);
    efil_pattern_writer *write = FORMATS[chosen.format].write;
    if (!format && chosen.format == EFIL_FORMAT_APGCODE) write = efil_write_apgcode_or_rle;
    if (!write) return efil_fail(&job, EFIL_BAD_INPUT, "there is no format %d", (int)format);
    if (!(chosen.records & UNKNOWN_CELLS) && has_unknown_cells(board))
        return efil_fail(&job, EFIL_BAD_INPUT, "the %s format has no '?' cells: use grid or cells",
                         FORMATS[chosen.format].name);
    if (!has_stacks(chosen.format)) efil_output_end_stack(output);
    efil_board styled = *board;
    styled.style.states_rule = chosen.states_rule;
    if (!(chosen.records & NOTES)) styled.verbatim = (efil_bytes){0};
    EFIL_TRY(write(&styled, output, &job));
    return efil_output_check(output, &job);
}
