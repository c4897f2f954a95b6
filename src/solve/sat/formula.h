/* Gates as a SAT problem, within a job's limits. */
#ifndef EFIL_SOLVE_SAT_FORMULA_H
#define EFIL_SOLVE_SAT_FORMULA_H

#include "solve/sat/clauses.h"
#include "solve/sat/solver.h"
#include "solve/windows/subproblem.h"

#define EFIL_ENDLESS UINT64_MAX

/* Gates on the variables from 1 to `cells`, wherever they are kept. */
typedef struct efil_gate_list {
    const efil_rule *rule;
    size_t count;
    int cells;
    uint8_t *values; /* for each variable, to be given a solution */
    /* False for a gate that is to be left out. */
    bool (*read)(const void *source, size_t index, efil_literal gate[EFIL_GATE_LITERALS]);
    const void *source;
} efil_gate_list;

/* A number in unary: signed literal first + i holds if the number is more than i. */
typedef struct efil_unary {
    int first, length;
} efil_unary;

typedef struct efil_formula {
    efil_solver *solver;
    efil_gate_list gates;
    efil_subproblem *subproblem; /* if the gates are its */
    efil_job *job;
    int variables;
    efil_unary population;                   /* once it has been limited */
    long long charged, charged_for_learning; /* the solver's memory, as estimated */
} efil_formula;

typedef enum efil_formula_kind {
    EFIL_ALL_GATES,
    EFIL_FREE_GATES, /* without those that touch fixed cells, so a refutation holds for the whole */
    EFIL_SWITCHED    /* gate i holds only while variable efil_formula_switch(i) is assumed */
} efil_formula_kind;

/* A subproblem's variables are its slots. */
efil_gate_list efil_gates_of(efil_subproblem *subproblem, efil_formula_kind kind);

/* These refuse at once what would not fit. A formula must be closed even if they fail. */
efil_status efil_formula_load(efil_formula *formula, efil_gate_list gates, bool switched, FILE *proof,
                              efil_job *job);
efil_status efil_formula_open(efil_formula *formula, efil_subproblem *subproblem, efil_formula_kind kind,
                              FILE *proof, efil_job *job);
void efil_formula_close(efil_formula *formula);

static inline int efil_formula_switch(const efil_formula *formula, size_t gate) {
    return formula->gates.cells + 2 + (int)gate;
}

/* Makes room in the account for clauses that the caller is about to add. */
efil_status efil_formula_expect(efil_formula *formula, size_t clauses);
/* From now on at most so many of the literals hold. Later calls must name the same ones, and a lower limit.
 */
efil_status efil_formula_limit(efil_formula *formula, const efil_literal *counted, size_t count, int most);
/* Makes the solver of a subproblem try the space-time's present cells first. */
void efil_formula_follow(efil_formula *formula);

/* What one run assumes, for that run only. Zeroed, or NULL, it is nothing. */
typedef struct efil_assumptions {
    const int *literals, *clause;
    size_t count, clause_size;
} efil_assumptions;

/* Undecided after so many conflicts. A solution is put in the gates' values. */
efil_status efil_formula_solve(efil_formula *formula, const efil_assumptions *assumed, uint64_t conflicts,
                               efil_verdict *verdict);

#endif
