/* The problem that back, eden, count and find all pose: cells that are fixed, free or tied to others, across
 * generations. It also holds a guess at them, which need not yet be consistent.
 *
 * Step 0 leads from the latest generation to what is wanted of it, step 1 to that generation, and so on; the
 * last step starts from the ancestor. All are laid over one *area*. A step has a *gate* at each position,
 * which says that the rule turns nine cells into a result. A gate that the present cells do not satisfy is a
 * *fault*, and a space-time without faults is an answer. Each solver reads it into a form of its own.
 *
 * Cells are numbered: 0 is always dead, then come the steps' parents row by row, and the last is always live.
 */
#ifndef EFIL_SOLVE_SPACETIME_H
#define EFIL_SOLVE_SPACETIME_H

#include "solve/problem.h"

enum { EFIL_DEAD_CELL = 0, EFIL_NO_RESULT = -1, EFIL_MAX_STEPS = 1 << 10 };

/* A gate's entry i gives bit i of the neighbourhood; then comes the result. */
enum { EFIL_GATE_CENTRE = 4, EFIL_GATE_RESULT = 9, EFIL_GATE_LITERALS };

/* Twice a cell's or a variable's number says that it is live, and one more that it is dead. */
typedef int32_t efil_literal;
enum { EFIL_NEVER, EFIL_ALWAYS };

typedef struct efil_spacetime {
    efil_rule rule;
    efil_topology topology;
    int steps;
    efil_rect area, ancestor; /* in the board's coordinates; all others here count from the area's corner */
    size_t size;              /* of the area */
    int32_t live_cell;
    int32_t *places;  /* for each step, the cell at each position of the area and of a ring around it */
    int32_t *results; /* for each step, the cell that each gate must give, or EFIL_NO_RESULT */
    uint8_t *cells;
    efil_literal *ties; /* NULL, or for each cell a lower one that it equals, or itself */
    bool contradictory; /* some cell is tied to its opposite */
} efil_spacetime;

typedef struct efil_spot {
    int step;
    int32_t x, y;
} efil_spot;

/* All dead. The margin is the ancestor's. A space-time must be freed even if this fails. */
efil_status efil_spacetime_init(efil_spacetime *spacetime, const efil_board *board, int steps, int64_t margin,
                                efil_job *job);
/* Generations that lie in a box on a dead plane. Step 0 has no results yet, and ties are allowed. */
efil_status efil_spacetime_init_box(efil_spacetime *spacetime, const efil_rule *rule, efil_rect box,
                                    efil_rect area, int steps, efil_job *job);
void efil_spacetime_free(efil_spacetime *spacetime, efil_job *job);

static inline size_t efil_spacetime_position(const efil_spacetime *spacetime, efil_spot spot) {
    return (size_t)spot.step * spacetime->size + (size_t)(spot.y * spacetime->area.width + spot.x);
}

/* The entry for a spot in `places`. Rows are two longer than the area's. */
static inline const int32_t *efil_spacetime_place(const efil_spacetime *spacetime, efil_spot spot) {
    int64_t row = spot.step * (spacetime->area.height + 2) + spot.y + 1;
    return spacetime->places + row * (spacetime->area.width + 2) + spot.x + 1;
}

/* Where a cell lies, if it is not a constant. */
static inline efil_spot efil_spacetime_spot_of(const efil_spacetime *spacetime, int32_t cell) {
    int32_t size = (int32_t)spacetime->size, width = (int32_t)spacetime->area.width;
    return (efil_spot){(cell - 1) / size, (cell - 1) % width, (cell - 1) % size / width};
}

/* False if there is no result, and so no gate. */
static inline bool efil_spacetime_gate(const efil_spacetime *spacetime, efil_spot spot,
                                       int32_t cells[EFIL_GATE_LITERALS]) {
    const int32_t *place = efil_spacetime_place(spacetime, spot);
    for (int i = 0; i < 9; i++) cells[i] = place[(1 - i / 3) * (spacetime->area.width + 2) + 1 - i % 3];
    cells[EFIL_GATE_RESULT] = spacetime->results[efil_spacetime_position(spacetime, spot)];
    return cells[EFIL_GATE_RESULT] != EFIL_NO_RESULT;
}

static inline efil_literal efil_spacetime_literal(const efil_spacetime *spacetime, int32_t cell) {
    return cell == spacetime->live_cell ? EFIL_ALWAYS : 2 * cell;
}

/* That the cell at a point of the board is live. Beyond the area it never is. */
static inline efil_literal efil_spacetime_at(const efil_spacetime *spacetime, int step, efil_point point) {
    if (!efil_rect_has_cell(spacetime->area, point.x, point.y)) return EFIL_NEVER;
    efil_spot spot = {step, (int32_t)(point.x - spacetime->area.left),
                      (int32_t)(point.y - spacetime->area.top)};
    return 2 * *efil_spacetime_place(spacetime, spot);
}

/* Only the solvers in constraints/ heed ties. */
efil_status efil_spacetime_allow_ties(efil_spacetime *spacetime, efil_job *job);
void efil_spacetime_tie(efil_spacetime *spacetime, efil_literal a, efil_literal b);
/* The lowest literal that this one is tied to. */
efil_literal efil_spacetime_root(efil_spacetime *spacetime, efil_literal literal);

/* The ancestor's cells, over the whole area. */
static inline uint8_t *efil_spacetime_earliest(const efil_spacetime *spacetime) {
    return spacetime->cells + 1 + (size_t)(spacetime->steps - 1) * spacetime->size;
}

static inline efil_rect efil_spacetime_whole(const efil_spacetime *spacetime) {
    return (efil_rect){0, 0, spacetime->area.width, spacetime->area.height};
}

/* The part of a rectangle that lies in the area. On a plain torus it may instead run over the right and
 * bottom edges, and efil_spacetime_spot wraps it. */
efil_rect efil_spacetime_fit(const efil_spacetime *spacetime, efil_rect rect);

/* Position (x, y) of a fitted rectangle. */
static inline efil_spot efil_spacetime_spot(const efil_spacetime *spacetime, int step, efil_rect rect,
                                            int64_t x, int64_t y) {
    x += rect.left;
    y += rect.top;
    return (efil_spot){step, (int32_t)(x < spacetime->area.width ? x : x - spacetime->area.width),
                       (int32_t)(y < spacetime->area.height ? y : y - spacetime->area.height)};
}

/* Where a position of the area lies in a fitted rectangle, row by row; negative if outside. */
static inline int64_t efil_spacetime_index_in(const efil_spacetime *spacetime, efil_rect rect, int64_t x,
                                              int64_t y) {
    x += x < rect.left ? spacetime->area.width - rect.left : -rect.left;
    y += y < rect.top ? spacetime->area.height - rect.top : -rect.top;
    return x < rect.width && y < rect.height ? y * rect.width + x : -1;
}

/* Whether what crosses an edge comes out elsewhere than straight opposite, where no rectangle can follow. */
bool efil_spacetime_is_twisted(const efil_spacetime *spacetime);
/* The gates, fitted, that cells in `rect` can influence within so many steps. */
efil_rect efil_spacetime_reach(const efil_spacetime *spacetime, efil_rect rect, int steps);

bool efil_spacetime_is_fault(const efil_spacetime *spacetime, efil_spot spot);
/* How many faults one step has in a fitted rectangle. */
size_t efil_spacetime_faults(const efil_spacetime *spacetime, int step, efil_rect rect);
/* Makes the later generations follow from the ancestor wherever `rect` can influence them, and returns how
 * many of the board's cells there come out wrong. */
size_t efil_spacetime_play(efil_spacetime *spacetime, efil_rect rect);

uint64_t efil_spacetime_population(const efil_spacetime *spacetime);
/* Each has a bitmap of the size of spacetime->ancestor. Importing it leaves the later generations alone. */
void efil_spacetime_import(efil_spacetime *spacetime, const efil_bitmap *ancestor);
efil_status efil_spacetime_export(const efil_spacetime *spacetime, efil_job *job, efil_bitmap *ancestor);
/* One step's parent, within a part of the area that is given in the board's coordinates. */
efil_status efil_spacetime_export_step(const efil_spacetime *spacetime, int step, efil_rect frame,
                                       efil_job *job, efil_bitmap *cells);

#endif
