#include "backward/search/search.h"

#include "backward/search/counting.h"

#include <math.h>

enum {
    TURNS_TO_FORMULATE_GATE = 100,
    FEW_GATES = 64,       /* the solver settles so few at once */
    SMALLEST_SUSPECT = 8, /* the radius of a fault's surroundings */
    PATIENCE_WITHOUT_SOLVER = 100
};

efil_status efil_search_open(efil_search *search, efil_question question, efil_job *job) {
    *search = (efil_search){.question = question, .job = job};
    efil_job_branch(&search->solver_job, job, 0, 0, 0, &search->solver_error);
    EFIL_TRY(efil_history_init(&search->history, question.board, question.steps, question.margin, job));
    search->refuted = efil_history_whole(&search->history);
    return efil_repair_open(&search->repair, &search->history, question.seed, job);
}

static void drop_formula(efil_search *search) {
    efil_formula_close(&search->formula);
    efil_window_free(&search->whole, &search->solver_job);
}

void efil_search_close(efil_search *search) {
    drop_formula(search);
    efil_repair_close(&search->repair);
    efil_history_free(&search->history, search->job);
    *search = (efil_search){0};
}

efil_status efil_search_formulate(efil_search *search) {
    efil_job *job = &search->solver_job;
    if (search->formula.solver || efil_job_status(job) != EFIL_OK) return efil_job_status(job);
    EFIL_TRY(efil_window_cut(&search->whole, &search->history, efil_history_whole(&search->history), 0, job));
    return efil_formula_open(&search->formula, &search->whole, EFIL_ALL_GATES, NULL, job);
}

static void solve_whole(efil_search *search, uint64_t conflicts) {
    if (efil_search_formulate(search) == EFIL_OK) {
        efil_formula_follow(&search->formula);
        efil_formula_solve(&search->formula, NULL, conflicts, &search->verdict);
    }
    if (efil_job_status(&search->solver_job) != EFIL_OK) {
        search->verdict = EFIL_UNDECIDED;
        drop_formula(search);
    }
    if (search->verdict == EFIL_SATISFIABLE) efil_window_swap(&search->whole, &search->history);
}

/* If the cells around a fault have no ancestor even on their own, neither has the board. */
static void try_to_blame(efil_search *search, efil_rect suspect, uint64_t conflicts) {
    efil_job branch;
    efil_job_branch(&branch, search->job, 0, 0, 0, NULL);
    efil_window window = {0};
    efil_formula formula = {0};
    efil_verdict verdict = EFIL_UNDECIDED;
    if (efil_window_cut(&window, &search->history, suspect, 0, &branch) == EFIL_OK &&
        efil_formula_open(&formula, &window, EFIL_FIRM_GATES, NULL, &branch) == EFIL_OK &&
        efil_formula_solve(&formula, NULL, conflicts, &verdict) == EFIL_OK && verdict == EFIL_UNSATISFIABLE) {
        search->verdict = verdict;
        search->refuted = window.sheets[0].gates;
    }
    efil_formula_close(&formula);
    efil_window_free(&window, &branch);
}

/* How much work the solver gets for each unit of a pass. Several steps are far harder for it than one. */
static double solver_share(const efil_search *search) {
    double stalls = search->repair.stalls;
    return search->history.steps == 1 ? fmin(stalls * stalls / 8, 8) : fmin(stalls / 64, 4);
}

static void spend_credit(efil_search *search) {
    efil_repair *repair = &search->repair;
    double gates = (double)search->history.size * search->history.steps;
    if (gates <= FEW_GATES) search->credit += 1e6;
    uint64_t conflicts = (uint64_t)(search->credit / EFIL_TURNS_PER_CONFLICT);
    int64_t radius = SMALLEST_SUSPECT + repair->stalls / 2;
    double suspect_gates = 4.0 * (double)(radius * radius) * search->history.steps;
    bool has_solver = efil_job_status(&search->solver_job) == EFIL_OK;
    if (has_solver && (search->formula.solver || search->credit >= gates * TURNS_TO_FORMULATE_GATE)) {
        solve_whole(search, conflicts);
        search->credit = 0;
    } else if (4 * suspect_gates < gates && search->credit >= suspect_gates * TURNS_TO_FORMULATE_GATE) {
        /* The credit stands, so that the whole gets its turn in the end. */
        efil_spot fault =
            efil_repair_spot(repair, efil_random_below(&repair->random, efil_repair_spots(repair)));
        try_to_blame(search, efil_rect_grown((efil_rect){fault.x, fault.y, 1, 1}, radius), conflicts);
    }
}

/* Once briefly, and once at length. */
static void try_counting(efil_search *search) {
    static const struct {
        int stalls;
        double seconds;
    } TRIES[] = {{2, 0.25}, {16, 10}};
    if (search->history.steps > 1 || search->counts == 2 ||
        search->repair.stalls < TRIES[search->counts].stalls)
        return;
    if (efil_counts_to_zero(search->question.board, search->question.margin, TRIES[search->counts++].seconds,
                            search->job))
        search->verdict = EFIL_UNSATISFIABLE;
}

efil_status efil_search_advance(efil_search *search) {
    efil_repair *repair = &search->repair;
    if (search->verdict != EFIL_UNDECIDED) return EFIL_OK;
    uint64_t work_before = repair->work;
    EFIL_TRY(search->drafted ? efil_repair_pass(repair) : efil_repair_draft(repair));
    search->drafted = true;
    if (!efil_repair_spots(repair)) {
        search->verdict = EFIL_SATISFIABLE;
        return EFIL_OK;
    }
    try_counting(search);
    search->credit += solver_share(search) * (double)(repair->work - work_before);
    if (search->verdict == EFIL_UNDECIDED) spend_credit(search);
    if (search->verdict != EFIL_UNDECIDED) return EFIL_OK;
    if (repair->stalls >= PATIENCE_WITHOUT_SOLVER) EFIL_TRY(efil_job_adopt(&search->solver_job));
    return efil_report(search->job, "searching", -1);
}

efil_status efil_search_anew(efil_search *search, efil_question question, int patience, efil_job *job) {
    efil_search_close(search);
    EFIL_TRY(efil_search_open(search, question, job));
    while (search->verdict == EFIL_UNDECIDED && search->repair.stalls < patience)
        EFIL_TRY(efil_search_advance(search));
    return EFIL_OK;
}
