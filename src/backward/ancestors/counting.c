#include "backward/ancestors/counting.h"

#include "backward/count/exact.h"
#include "backward/count/graph/parents.h"

#include <math.h>

static void begin(efil_job *branch, double seconds, efil_job *job) {
    efil_job_branch(branch, job, 0, fmax(1e-9, fmin(seconds, efil_seconds_left(job) / 2)), 0, NULL);
    branch->budget.checkpoint = NULL;
    branch->budget.cluster = NULL;
}

/* Frees the problem. */
static bool has_no_parent(efil_problem *problem, efil_job *job) {
    efil_natural count = {0};
    bool none =
        efil_count_exact(problem, job, &count) == EFIL_OK && !efil_bit_length(count.limbs, count.size);
    efil_natural_free(&count, job);
    efil_problem_free(problem, job);
    return none;
}

static bool counts_to_zero(const efil_board *board, int64_t margin, double seconds, efil_job *job) {
    efil_job branch;
    efil_problem problem;
    begin(&branch, seconds, job);
    return efil_problem_of_board(&problem, board, margin, &branch) == EFIL_OK &&
           has_no_parent(&problem, &branch);
}

static bool part_counts_to_zero(const efil_spacetime *spacetime, efil_rect part, double seconds,
                                efil_job *job) {
    efil_job branch;
    efil_problem problem;
    efil_topology patch = {.surface = EFIL_PATCH, .width = part.width, .height = part.height};
    begin(&branch, seconds, job);
    if (efil_problem_init(&problem, &spacetime->rule, &patch, part, NULL, NULL, 0, &branch) != EFIL_OK)
        return false;
    for (int64_t y = 0; y < part.height; y++)
        for (int64_t x = 0; x < part.width; x++) {
            int32_t result = spacetime->results[efil_spacetime_position(
                spacetime, efil_spacetime_spot(spacetime, 0, part, x, y))];
            efil_bitmap_put(&problem.live, x, y, result == spacetime->live_cell);
            efil_bitmap_put(&problem.unknown, x, y, result == EFIL_NO_RESULT);
        }
    return has_no_parent(&problem, &branch);
}

const efil_counter efil_counting_sweep = {counts_to_zero, part_counts_to_zero};

static bool take_parent(void *spacetime, const efil_bitmap *parent) {
    efil_spacetime_import(spacetime, parent);
    return false;
}

bool efil_sweeps_to_smallest(const efil_board *board, int64_t margin, double seconds, efil_job *job,
                             efil_spacetime *spacetime) {
    efil_job branch;
    efil_problem problem;
    begin(&branch, seconds, job);
    if (efil_problem_of_board(&problem, board, margin, &branch) != EFIL_OK) return false;
    efil_parents *parents = NULL;
    bool swept = efil_parents_find(&problem, &branch, &parents) == EFIL_OK;
    if (swept) {
        swept = efil_parents_smallest(parents, take_parent, spacetime, &branch) == EFIL_OK;
        efil_parents_free(parents, &branch);
    }
    efil_problem_free(&problem, &branch);
    return swept;
}
