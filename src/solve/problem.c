#include "solve/problem.h"

#include "board/rule.h"
#include "board/topology.h"

efil_status efil_problem_check_size(double cells, efil_job *job) {
    if (cells <= EFIL_MAX_PROBLEM_CELLS) return EFIL_OK;
    return efil_fail(job, EFIL_OUT_OF_REACH, "a parent would pass the limit of 2^28 cells");
}

/* Makes a problem whose child is all dead. */
static efil_status lay_out(efil_problem *problem, const efil_rule *rule, const efil_topology *topology,
                           efil_rect frame, int64_t margin, efil_job *job) {
    *problem = (efil_problem){.rule = *rule, .topology = *topology, .child = frame, .parent = frame};
    if (efil_topology_is_tube(topology))
        return efil_fail(job, EFIL_BAD_INPUT, "a grid with an endless side only runs forwards");
    if (margin < 0) return efil_fail(job, EFIL_BAD_INPUT, "a margin cannot be negative");
    if (topology->surface == EFIL_PLANE) {
        if (efil_rule_next(rule, 0))
            return efil_fail(job, EFIL_BAD_INPUT,
                             "a rule with B0 fills the plane; use a bounded grid or a torus");
        problem->parent = efil_rect_grown(frame, efil_min(margin, (int64_t)EFIL_MAX_PROBLEM_CELLS));
        problem->child = efil_rect_grown(problem->parent, 1);
    } else if (topology->surface == EFIL_PATCH) {
        problem->parent = efil_rect_grown(frame, 1);
    }
    efil_rect child = problem->child;
    EFIL_TRY(efil_problem_check_size(efil_rect_area(efil_rect_grown(child, 1)), job));
    if (efil_bitmap_new(&problem->live, child.width, child.height, job) == EFIL_OK &&
        efil_bitmap_new(&problem->unknown, child.width, child.height, job) == EFIL_OK)
        return EFIL_OK;
    efil_problem_free(problem, job);
    return efil_failure(job);
}

static void copy_in(const efil_problem *problem, efil_rect frame, const efil_bitmap *from,
                    efil_bitmap *into) {
    if (from && from->words)
        efil_bitmap_paint(from, problem->child.left - frame.left, problem->child.top - frame.top, into);
}

efil_status efil_problem_init(efil_problem *problem, const efil_rule *rule, const efil_topology *topology,
                              efil_rect frame, const efil_bitmap *live, const efil_bitmap *unknown,
                              int64_t margin, efil_job *job) {
    EFIL_TRY(lay_out(problem, rule, topology, frame, margin, job));
    copy_in(problem, frame, live, &problem->live);
    copy_in(problem, frame, unknown, &problem->unknown);
    return EFIL_OK;
}

efil_status efil_problem_of_board(efil_problem *problem, const efil_board *board, int64_t margin,
                                  efil_job *job) {
    efil_rect frame;
    EFIL_TRY(efil_board_extent(board, job, &frame));
    EFIL_TRY(efil_problem_init(problem, &board->rule, &board->topology, frame, NULL, &board->unknown, margin,
                               job));
    efil_board_paint(board, problem->child.left, problem->child.top, &problem->live);
    return EFIL_OK;
}

void efil_problem_free(efil_problem *problem, efil_job *job) {
    efil_bitmap_free(&problem->live, job);
    efil_bitmap_free(&problem->unknown, job);
}

static bool touches_specified(const efil_problem *problem, int64_t x, int64_t y) {
    efil_rect child = {0, 0, problem->child.width, problem->child.height};
    for (int64_t v = y - 1; v <= y + 1; v++)
        for (int64_t u = x - 1; u <= x + 1; u++)
            if (efil_rect_has_cell(child, u, v) && !efil_bitmap_get(&problem->unknown, u, v)) return true;
    return false;
}

int32_t efil_problem_place(const efil_problem *problem, int64_t x, int64_t y) {
    if (problem->topology.surface == EFIL_PATCH && !touches_specified(problem, x, y)) return EFIL_FIXED_DEAD;
    if (!efil_topology_resolve(&problem->topology, &x, &y)) return EFIL_FIXED_DEAD;
    efil_rect parent = efil_rect_moved(problem->parent, -problem->child.left, -problem->child.top);
    if (!efil_rect_has_cell(parent, x, y)) return EFIL_FIXED_DEAD;
    return (int32_t)((y - parent.top) * parent.width + x - parent.left);
}

void efil_problem_neighbours(const efil_problem *problem, int64_t x, int64_t y, int32_t places[9]) {
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            places[__builtin_ctz(efil_neighbour_bit(dx, dy))] = efil_problem_place(problem, x + dx, y + dy);
}
