#include "solve/spacetime.h"

#include "base/minmax.h"
#include "board/rule.h"
#include "board/topology.h"

static efil_status allocate(efil_spacetime *spacetime, efil_job *job) {
    size_t steps = (size_t)spacetime->steps;
    double ringed = efil_rect_area(efil_rect_grown(spacetime->area, 1));
    if (ringed * spacetime->steps > EFIL_MAX_PROBLEM_CELLS)
        return efil_fail(job, EFIL_OUT_OF_REACH,
                         "the earlier generations would pass the limit of 2^28 cells");
    spacetime->size = (size_t)(spacetime->area.width * spacetime->area.height);
    spacetime->live_cell = (int32_t)(steps * spacetime->size + 1);
    spacetime->places = efil_alloc(job, steps * (size_t)ringed, sizeof *spacetime->places);
    spacetime->results = efil_alloc(job, steps * spacetime->size, sizeof *spacetime->results);
    spacetime->cells = efil_alloc(job, (size_t)spacetime->live_cell + 1, 1);
    if (!spacetime->places || !spacetime->results || !spacetime->cells) return efil_failure(job);
    spacetime->cells[spacetime->live_cell] = 1;
    return EFIL_OK;
}

static int32_t cell_of_variable(const efil_spacetime *spacetime, int step, efil_rect parent,
                                int32_t variable) {
    if (variable == EFIL_FIXED_DEAD) return EFIL_DEAD_CELL;
    int32_t width = (int32_t)parent.width;
    efil_spot spot = {step, variable % width + (int32_t)(parent.left - spacetime->area.left),
                      variable / width + (int32_t)(parent.top - spacetime->area.top)};
    return 1 + (int32_t)efil_spacetime_position(spacetime, spot);
}

/* `x` and `y` count from the child's corner. */
static int32_t result_of(const efil_spacetime *spacetime, const efil_problem *problem, efil_spot spot,
                         int64_t x, int64_t y) {
    efil_cell wanted = efil_problem_wanted(problem, x, y);
    if (wanted == EFIL_UNSPECIFIED) return EFIL_NO_RESULT;
    if (spot.step == 0) return wanted == EFIL_LIVE ? spacetime->live_cell : EFIL_DEAD_CELL;
    spot.step--;
    return *efil_spacetime_place(spacetime, spot);
}

static efil_status lay_out_step(efil_spacetime *spacetime, int step, const efil_problem *problem,
                                efil_job *job) {
    efil_rect area = spacetime->area, child = {0, 0, problem->child.width, problem->child.height};
    int32_t *place = spacetime->places + step * (area.width + 2) * (area.height + 2);
    for (efil_spot spot = {step, -1, -1}; spot.y <= area.height; spot.y++) {
        EFIL_TRY(efil_check(job));
        for (spot.x = -1; spot.x <= area.width; spot.x++, place++) {
            int64_t x = spot.x + area.left - problem->child.left, y = spot.y + area.top - problem->child.top;
            if (efil_rect_has_cell(efil_rect_grown(child, 1), x, y))
                *place =
                    cell_of_variable(spacetime, step, problem->parent, efil_problem_place(problem, x, y));
            if (efil_rect_has_cell(efil_spacetime_whole(spacetime), spot.x, spot.y))
                spacetime->results[efil_spacetime_position(spacetime, spot)] =
                    efil_rect_has_cell(child, x, y) ? result_of(spacetime, problem, spot, x, y)
                                                    : EFIL_NO_RESULT;
        }
    }
    spacetime->ancestor = problem->parent;
    return EFIL_OK;
}

/* Replaces a step's problem with the one before it, whose child is its parent. */
static efil_status go_back(efil_problem *problem, efil_rect frame, int64_t margin, efil_job *job) {
    efil_problem earlier;
    bool patch = problem->topology.surface == EFIL_PATCH;
    EFIL_TRY(efil_problem_init(&earlier, &problem->rule, &problem->topology, patch ? problem->parent : frame,
                               NULL, NULL, margin, job));
    for (int64_t y = 0; patch && y < earlier.child.height; y++)
        for (int64_t x = 0; x < earlier.child.width; x++)
            efil_bitmap_put(&earlier.unknown, x, y,
                            efil_problem_place(problem, x - 1, y - 1) == EFIL_FIXED_DEAD);
    efil_problem_free(problem, job);
    *problem = earlier;
    return EFIL_OK;
}

efil_status efil_spacetime_init(efil_spacetime *spacetime, const efil_board *board, int steps, int64_t margin,
                                efil_job *job) {
    *spacetime = (efil_spacetime){.rule = board->rule, .topology = board->topology, .steps = steps};
    efil_rect frame;
    efil_problem problem;
    EFIL_TRY(efil_board_extent(board, job, &frame));
    /* On the plane each generation after the ancestor may spread a cell further. */
    EFIL_TRY(efil_problem_of_board(&problem, board, margin + steps - 1, job));
    spacetime->area = board->topology.surface == EFIL_PATCH ? efil_rect_grown(frame, steps) : problem.child;
    efil_status status = allocate(spacetime, job);
    for (int step = 0; step < steps && status == EFIL_OK; step++) {
        if (step > 0) status = go_back(&problem, frame, margin + steps - 1 - step, job);
        if (status == EFIL_OK) status = lay_out_step(spacetime, step, &problem, job);
    }
    efil_problem_free(&problem, job);
    return status;
}

efil_status efil_spacetime_init_box(efil_spacetime *spacetime, const efil_rule *rule, efil_rect box,
                                    efil_rect area, int steps, efil_job *job) {
    *spacetime = (efil_spacetime){
        .rule = *rule, .topology.surface = EFIL_PLANE, .steps = steps, .area = area, .ancestor = box};
    EFIL_TRY(allocate(spacetime, job));
    for (int32_t cell = 1; cell < spacetime->live_cell; cell++) {
        efil_spot spot = efil_spacetime_spot_of(spacetime, cell);
        bool inside = efil_rect_has_cell(box, area.left + spot.x, area.top + spot.y);
        if (inside) spacetime->places[efil_spacetime_place(spacetime, spot) - spacetime->places] = cell;
        spacetime->results[cell - 1] = !spot.step ? EFIL_NO_RESULT
                                       : inside   ? cell - (int32_t)spacetime->size
                                                  : EFIL_DEAD_CELL;
    }
    return efil_spacetime_allow_ties(spacetime, job);
}

efil_status efil_spacetime_allow_ties(efil_spacetime *spacetime, efil_job *job) {
    spacetime->ties = efil_alloc(job, (size_t)spacetime->live_cell, sizeof *spacetime->ties);
    if (!spacetime->ties) return efil_failure(job);
    for (int32_t cell = 0; cell < spacetime->live_cell; cell++) spacetime->ties[cell] = 2 * cell;
    return EFIL_OK;
}

efil_literal efil_spacetime_root(efil_spacetime *spacetime, efil_literal literal) {
    for (efil_literal *tie; *(tie = &spacetime->ties[literal / 2]) / 2 != literal / 2;) {
        *tie = spacetime->ties[*tie / 2] ^ (*tie & 1);
        literal = *tie ^ (literal & 1);
    }
    return literal;
}

void efil_spacetime_tie(efil_spacetime *spacetime, efil_literal a, efil_literal b) {
    a = efil_spacetime_root(spacetime, a);
    b = efil_spacetime_root(spacetime, b);
    efil_literal low = efil_min(a, b), high = efil_max(a, b);
    if (low / 2 == high / 2)
        spacetime->contradictory |= low != high;
    else
        spacetime->ties[high / 2] = low ^ (high & 1);
}

void efil_spacetime_free(efil_spacetime *spacetime, efil_job *job) {
    efil_release(job, spacetime->ties);
    efil_release(job, spacetime->places);
    efil_release(job, spacetime->results);
    efil_release(job, spacetime->cells);
    *spacetime = (efil_spacetime){0};
}

static void fit_span(int64_t *start, int64_t *length, int64_t size, bool wraps) {
    if (wraps) {
        *start = *length >= size ? 0 : (*start % size + size) % size;
        *length = efil_min(*length, size);
        return;
    }
    int64_t end = efil_min(*start + *length, size);
    *start = efil_max(*start, 0);
    *length = efil_max(end - *start, 0);
}

efil_rect efil_spacetime_fit(const efil_spacetime *spacetime, efil_rect rect) {
    bool wraps = efil_topology_is_plain_torus(&spacetime->topology);
    fit_span(&rect.left, &rect.width, spacetime->area.width, wraps);
    fit_span(&rect.top, &rect.height, spacetime->area.height, wraps);
    return rect;
}

bool efil_spacetime_is_twisted(const efil_spacetime *spacetime) {
    const efil_topology *topology = &spacetime->topology;
    return efil_topology_is_finite(topology) && topology->surface != EFIL_BOUNDED &&
           !efil_topology_is_plain_torus(topology);
}

efil_rect efil_spacetime_reach(const efil_spacetime *spacetime, efil_rect rect, int steps) {
    efil_rect whole = efil_spacetime_whole(spacetime), reach = efil_rect_grown(rect, steps);
    return efil_spacetime_is_twisted(spacetime) && !efil_rect_holds(whole, reach)
               ? whole
               : efil_spacetime_fit(spacetime, reach);
}

static bool next_state(const efil_spacetime *spacetime, efil_spot spot) {
    const int32_t *place = efil_spacetime_place(spacetime, spot);
    unsigned neighbourhood = 0;
#pragma GCC unroll 3
    for (int dy = -1; dy <= 1; dy++) {
        const int32_t *row = place + dy * (spacetime->area.width + 2);
        neighbourhood = 8 * neighbourhood + 4U * spacetime->cells[row[-1]] + 2U * spacetime->cells[row[0]] +
                        spacetime->cells[row[1]];
    }
    return efil_rule_next(&spacetime->rule, neighbourhood);
}

bool efil_spacetime_is_fault(const efil_spacetime *spacetime, efil_spot spot) {
    int32_t result = spacetime->results[efil_spacetime_position(spacetime, spot)];
    return result != EFIL_NO_RESULT && next_state(spacetime, spot) != spacetime->cells[result];
}

size_t efil_spacetime_faults(const efil_spacetime *spacetime, int step, efil_rect rect) {
    size_t faults = 0;
    for (int64_t y = 0; y < rect.height; y++)
        for (int64_t x = 0; x < rect.width; x++)
            faults += efil_spacetime_is_fault(spacetime, efil_spacetime_spot(spacetime, step, rect, x, y));
    return faults;
}

size_t efil_spacetime_play(efil_spacetime *spacetime, efil_rect rect) {
    for (int step = spacetime->steps - 1; step > 0; step--) {
        efil_rect reach = efil_spacetime_reach(spacetime, rect, spacetime->steps - step);
        for (int64_t y = 0; y < reach.height; y++)
            for (int64_t x = 0; x < reach.width; x++) {
                efil_spot spot = efil_spacetime_spot(spacetime, step, reach, x, y);
                int32_t result = spacetime->results[efil_spacetime_position(spacetime, spot)];
                if (result > EFIL_DEAD_CELL) spacetime->cells[result] = next_state(spacetime, spot);
            }
    }
    return efil_spacetime_faults(spacetime, 0, efil_spacetime_reach(spacetime, rect, spacetime->steps));
}

uint64_t efil_spacetime_population(const efil_spacetime *spacetime) {
    const uint8_t *cells = efil_spacetime_earliest(spacetime);
    uint64_t population = 0;
    for (size_t i = 0; i < spacetime->size; i++) population += cells[i];
    return population;
}

void efil_spacetime_import(efil_spacetime *spacetime, const efil_bitmap *ancestor) {
    efil_rect frame = efil_rect_moved(spacetime->ancestor, -spacetime->area.left, -spacetime->area.top);
    for (int64_t y = 0; y < frame.height; y++)
        for (int64_t x = 0; x < frame.width; x++) {
            int32_t cell = *efil_spacetime_place(
                spacetime, efil_spacetime_spot(spacetime, spacetime->steps - 1, frame, x, y));
            if (cell != EFIL_DEAD_CELL) spacetime->cells[cell] = efil_bitmap_get(ancestor, x, y);
        }
}

efil_status efil_spacetime_export_step(const efil_spacetime *spacetime, int step, efil_rect frame,
                                       efil_job *job, efil_bitmap *cells) {
    efil_rect area = spacetime->area;
    EFIL_TRY(efil_bitmap_new(cells, frame.width, frame.height, job));
    const uint8_t *row =
        spacetime->cells + 1 + (size_t)step * spacetime->size + (frame.top - area.top) * area.width;
    for (int64_t y = 0; y < frame.height; y++, row += area.width)
        for (int64_t x = 0; x < frame.width; x++)
            efil_bitmap_put(cells, x, y, row[frame.left - area.left + x]);
    return EFIL_OK;
}

efil_status efil_spacetime_export(const efil_spacetime *spacetime, efil_job *job, efil_bitmap *ancestor) {
    return efil_spacetime_export_step(spacetime, spacetime->steps - 1, spacetime->ancestor, job, ancestor);
}
