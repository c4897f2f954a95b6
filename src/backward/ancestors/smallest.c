/* Subproblems with a price on each live cell make an ancestor small. The counting sweep makes it smallest,
 * where that is within reach; otherwise the solver is asked for one with fewer cells until there is none. */
#include "backward/ancestors/counting.h"
#include "backward/ancestors/goals.h"

enum { PATIENCE_BEFORE_PROOF = 2, PATIENCE_WITHOUT_SOLVER = 20, FEWEST_CONFLICTS = 100 };
static const double SWEEP_SECONDS = 10;

static efil_status demand_fewer_than(efil_search *search, int best) {
    const efil_sheet *ancestor = efil_subproblem_earliest(&search->whole);
    size_t count = ancestor->end - ancestor->first;
    efil_job *job = &search->solver_job;
    efil_literal *counted = efil_alloc(job, count, sizeof *counted);
    if (!counted) return efil_failure(job);
    for (size_t i = ancestor->first; i < ancestor->end; i++)
        counted[i - ancestor->first] = search->whole.gates[i].cell ? 2 * (efil_literal)(i + 1) : EFIL_NEVER;
    efil_status status = efil_formula_limit(&search->formula, counted, count, best - 1);
    efil_release(job, counted);
    return status;
}

/* Gives the solver some conflicts to beat the space-time's ancestor. Its failures are the solver_job's only.
 */
static efil_status ask_for_fewer(efil_search *search, uint64_t conflicts, bool *proved) {
    efil_formula *formula = &search->formula;
    EFIL_TRY(efil_search_formulate(search));
    for (efil_verdict verdict = EFIL_SATISFIABLE; verdict == EFIL_SATISFIABLE;) {
        int best = (int)efil_spacetime_population(&search->spacetime);
        *proved = best == 0;
        if (*proved) break;
        EFIL_TRY(demand_fewer_than(search, best));
        efil_formula_follow(formula);
        EFIL_TRY(efil_formula_solve(formula, NULL, conflicts, &verdict));
        if (verdict == EFIL_SATISFIABLE) efil_subproblem_swap(&search->whole, &search->spacetime);
        *proved = verdict == EFIL_UNSATISFIABLE;
    }
    return EFIL_OK;
}

efil_status efil_find_smallest(efil_search *search) {
    efil_repair *repair = &search->repair;
    EFIL_TRY(efil_repair_take_aim(repair, EFIL_FEWEST_CELLS));
    while (repair->stalls < PATIENCE_BEFORE_PROOF) EFIL_TRY(efil_repair_pass(repair));
    if (search->spacetime.steps == 1 &&
        efil_sweeps_to_smallest(search->question.board, search->question.margin, SWEEP_SECONDS, search->job,
                                &search->spacetime))
        return EFIL_OK;
    for (bool proved = false;;) {
        uint64_t work_before = repair->work;
        EFIL_TRY(efil_report(search->job, "thinning", -1));
        EFIL_TRY(efil_repair_pass(repair));
        uint64_t conflicts =
            (repair->work - work_before) / EFIL_TURNS_PER_CONFLICT * (uint64_t)repair->stalls / 4;
        if (repair->stalls && ask_for_fewer(search, conflicts + FEWEST_CONFLICTS, &proved) == EFIL_OK &&
            proved)
            return EFIL_OK;
        if (repair->stalls >= PATIENCE_WITHOUT_SOLVER) EFIL_TRY(efil_job_adopt(&search->solver_job));
    }
}
