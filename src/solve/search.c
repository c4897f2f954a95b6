#include "solve/search.h"

#include <math.h>

enum {
    TURNS_TO_FORMULATE_GATE = 100, /* what a gate's clauses cost to load */
    FEW_GATES = 64,                /* the solver settles so few at once */
    MODEST_GATES = 1500,           /* beyond which parts are worth trying on their own */
    SMALLEST_SUSPECT = 8,          /* the radius of a fault's surroundings */
    COUNTED_RADIUS = 10, /* of a part that is counted: a wider one is more often an orphan, and far slower */
    PATIENCE_WITHOUT_SOLVER = 100 /* stalled passes before a solver that did not fit fails the search */
};

/* A board that has a parent is seldom left with faults this thick. */
enum { FEW_FAULTS = 8, CELLS_FOR_CROWDED_FAULT = 100 };
/* The part to count is the worst of several: one for every so many faults. */
enum { FAULTS_FOR_CANDIDATE = 8 };
/* Work that settles a problem of few gates outright. */
static const double CREDIT_FOR_FEW_GATES = 1e6;
/* A large formula is slow at every conflict, so it is kept for last: it waits up to so many times as long. */
static const double GREATEST_BURDEN = 10;
/* A longer count settles wider parts, but fewer are tried. The second turns work into time. */
static const double SECONDS_FOR_PART = 0.25, SECONDS_FOR_TURN = 3e-7;

efil_status efil_search_open(efil_search *search, efil_question question, efil_job *job) {
    *search = (efil_search){.question = question, .job = job};
    efil_job_branch(&search->solver_job, job, 0, 0, 0, &search->solver_error);
    EFIL_TRY(efil_spacetime_init(&search->spacetime, question.board, question.steps, question.margin, job));
    search->refuted = efil_spacetime_whole(&search->spacetime);
    return efil_repair_open(&search->repair, &search->spacetime, question.seed, job);
}

static void drop_formula(efil_search *search) {
    efil_formula_close(&search->formula);
    efil_subproblem_free(&search->whole, &search->solver_job);
}

void efil_search_close(efil_search *search) {
    drop_formula(search);
    efil_repair_close(&search->repair);
    efil_spacetime_free(&search->spacetime, search->job);
    *search = (efil_search){0};
}

efil_status efil_search_formulate(efil_search *search) {
    efil_job *job = &search->solver_job;
    if (search->formula.solver || efil_job_status(job) != EFIL_OK) return efil_job_status(job);
    EFIL_TRY(efil_subproblem_cut(&search->whole, &search->spacetime, efil_spacetime_whole(&search->spacetime),
                                 0, job));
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
    if (search->verdict == EFIL_SATISFIABLE) efil_subproblem_swap(&search->whole, &search->spacetime);
}

/* Running out of memory leaves it undecided. */
static efil_verdict solve_subproblem(efil_subproblem *subproblem, efil_formula_kind kind, uint64_t conflicts,
                                     efil_job *job) {
    efil_formula formula;
    efil_verdict verdict = EFIL_UNDECIDED;
    if (efil_formula_open(&formula, subproblem, kind, NULL, job) == EFIL_OK)
        efil_formula_solve(&formula, NULL, conflicts, &verdict);
    efil_formula_close(&formula);
    return verdict;
}

/* Mends a fault's surroundings. If they have no ancestor even on their own, neither has the board. */
static void solve_locally(efil_search *search, efil_rect suspect, uint64_t conflicts) {
    efil_job branch;
    efil_job_branch(&branch, search->job, 0, 0, 0, NULL);
    efil_subproblem subproblem = {0};
    efil_verdict verdict = EFIL_UNDECIDED;
    if (efil_subproblem_cut(&subproblem, &search->spacetime, suspect, 0, &branch) == EFIL_OK)
        verdict = solve_subproblem(&subproblem, EFIL_ALL_GATES, conflicts, &branch);
    if (verdict == EFIL_SATISFIABLE) {
        efil_repair_offer(&search->repair, &subproblem);
    } else if (verdict == EFIL_UNSATISFIABLE &&
               solve_subproblem(&subproblem, EFIL_FREE_GATES, conflicts, &branch) == verdict) {
        search->verdict = verdict;
        if (!efil_spacetime_is_twisted(&search->spacetime)) search->refuted = subproblem.sheets[0].gates;
    }
    efil_subproblem_free(&subproblem, &branch);
}

/* One of the first `faults`, at random. */
static efil_rect around_fault(efil_repair *repair, size_t faults, int64_t radius) {
    efil_spot fault = efil_repair_spot(repair, efil_random_below(&repair->random, faults));
    return efil_rect_grown((efil_rect){fault.x, fault.y, 1, 1}, radius);
}

/* How much work the solver gets for each unit of a pass. Several steps are far harder for it than one. */
static double solver_share(const efil_search *search) {
    static const double ONE_STEP_GROWTH = 1.0 / 8, ONE_STEP_MOST = 8, GROWTH = 1.0 / 64, MOST = 4;
    double stalls = search->repair.stalls;
    return search->spacetime.steps == 1 ? fmin(ONE_STEP_GROWTH * stalls * stalls, ONE_STEP_MOST)
                                        : fmin(GROWTH * stalls, MOST);
}

static void spend_credit(efil_search *search) {
    efil_repair *repair = &search->repair;
    double gates = (double)search->spacetime.size * search->spacetime.steps;
    int64_t radius = SMALLEST_SUSPECT + repair->stalls / 2;
    double suspect_gates = 4.0 * (double)(radius * radius) * search->spacetime.steps;
    double burden = fmin(fmax(1, gates / MODEST_GATES), GREATEST_BURDEN);
    if (gates <= FEW_GATES) search->credit += CREDIT_FOR_FEW_GATES;
    double conflicts = search->credit / EFIL_TURNS_PER_CONFLICT;
    if (efil_job_status(&search->solver_job) == EFIL_OK &&
        search->spent + search->credit >= burden * gates * TURNS_TO_FORMULATE_GATE) {
        solve_whole(search, (uint64_t)(conflicts / burden));
    } else if (4 * suspect_gates < gates && search->credit >= suspect_gates * TURNS_TO_FORMULATE_GATE) {
        solve_locally(search, around_fault(repair, efil_repair_spots(repair), radius), (uint64_t)conflicts);
    } else {
        return;
    }
    search->spent += search->credit;
    search->credit = 0;
}

/* The worst of several. */
static efil_rect faulty_part(efil_repair *repair, size_t faults) {
    efil_rect worst = {0};
    for (size_t tries = 1 + faults / FAULTS_FOR_CANDIDATE, most = 0; tries > 0; tries--) {
        efil_rect part = efil_spacetime_fit(repair->spacetime, around_fault(repair, faults, COUNTED_RADIUS));
        size_t within = efil_spacetime_faults(repair->spacetime, 0, part);
        if (within < most) continue;
        most = within;
        worst = part;
    }
    return worst;
}

/* When a count of the whole is due, and for how long. */
static const struct {
    int stalls;
    double seconds;
} COUNTS[] = {{2, 0.04}, {4, 0.25}, {16, 10}, {INT32_MAX, 0}};

/* A board with no parent has no ancestor. Counting shows that far sooner than the solver does, but only
 * across a few dozen cells, so on a wide board it is tried on parts. */
static void try_counting(efil_search *search, double work) {
    efil_repair *repair = &search->repair;
    const efil_spacetime *spacetime = &search->spacetime;
    const efil_counter *counter = search->question.counter;
    if (!counter) return;
    size_t faults = 0;
    while (faults < efil_repair_spots(repair) && efil_repair_spot(repair, faults).step == 0) faults++;
    bool crowded = faults > FEW_FAULTS && faults * CELLS_FOR_CROWDED_FAULT > spacetime->size, none = false;
    int stalls = repair->stalls + (crowded ? COUNTS[1].stalls : 0);
    if (!faults || stalls < COUNTS[0].stalls) return;

    while (!none && stalls >= COUNTS[search->counts].stalls)
        none = counter->refutes_board(search->question.board, search->question.margin + spacetime->steps - 1,
                                      COUNTS[search->counts++].seconds, search->job);
    search->counting_seconds += work * SECONDS_FOR_TURN / (crowded ? 1 : 4);
    while (!none && spacetime->size > MODEST_GATES && search->counting_seconds >= SECONDS_FOR_PART) {
        efil_rect part = faulty_part(repair, faults);
        none = counter->refutes_part(spacetime, part, SECONDS_FOR_PART, search->job);
        search->counting_seconds -= SECONDS_FOR_PART;
        if (none) search->refuted = part;
    }
    if (none) search->verdict = EFIL_UNSATISFIABLE;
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
    double work = (double)(repair->work - work_before);
    try_counting(search, work);
    search->credit += solver_share(search) * work;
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
