#include "solve/sat/formula.h"

#include "base/minmax.h"

#include <assert.h>

/* CaDiCaL keeps a clause and two watches for it, and copies the clauses when it collects garbage. */
enum { CLAUSE_BYTES = 160, LEARNED_CLAUSE_BYTES = 400, VARIABLE_BYTES = 300 };
/* The account is brought up to date after this many conflicts. */
enum { LONGEST_RUN = 1 << 16 };

static bool read_gate(const void *source, size_t index, efil_literal literals[EFIL_GATE_LITERALS]) {
    const efil_subproblem *subproblem = source;
    const efil_gate *gate = &subproblem->gates[index];
    for (int i = 0; i < EFIL_GATE_LITERALS; i++) {
        int32_t slot = i == EFIL_GATE_RESULT ? gate->result : gate->inputs[i];
        literals[i] = slot == efil_subproblem_live_slot(subproblem) ? EFIL_ALWAYS : 2 * slot;
    }
    return gate->result != EFIL_NO_RESULT;
}

static bool read_free_gate(const void *source, size_t index, efil_literal literals[EFIL_GATE_LITERALS]) {
    const efil_subproblem *subproblem = source;
    return !subproblem->gates[index].touches_fixed && read_gate(source, index, literals);
}

efil_gate_list efil_gates_of(efil_subproblem *subproblem, efil_formula_kind kind) {
    return (efil_gate_list){.rule = &subproblem->spacetime->rule,
                            .count = subproblem->gate_count,
                            .cells = (int)subproblem->gate_count,
                            .values = subproblem->values,
                            .read = kind == EFIL_FREE_GATES ? read_free_gate : read_gate,
                            .source = subproblem};
}

static long long memory_with(const efil_cubes *cubes, const efil_gate_list *gates) {
    long long clauses = 0;
    efil_literal gate[EFIL_GATE_LITERALS];
    for (size_t i = 0; i < gates->count; i++) {
        if (!gates->read(gates->source, i, gate)) continue;
        if (gate[EFIL_GATE_RESULT] != EFIL_NEVER) clauses += cubes->count[0];
        if (gate[EFIL_GATE_RESULT] != EFIL_ALWAYS) clauses += cubes->count[1];
    }
    return clauses * CLAUSE_BYTES + (long long)gates->cells * VARIABLE_BYTES;
}

static efil_status charge(efil_formula *formula, long long bytes) {
    EFIL_TRY(efil_charge(formula->job, bytes));
    formula->charged += bytes;
    return EFIL_OK;
}

efil_status efil_formula_expect(efil_formula *formula, size_t clauses) {
    return charge(formula, (long long)clauses * CLAUSE_BYTES);
}

typedef struct loader {
    efil_solver *solver;
    int switch_variable; /* or 0 */
} loader;

static void load_clause(void *context, int *literals, size_t count) {
    const loader *into = context;
    if (into->switch_variable) literals[count++] = -into->switch_variable;
    efil_solver_add(into->solver, literals, count);
}

efil_status efil_formula_load(efil_formula *formula, efil_gate_list gates, bool switched, FILE *proof,
                              efil_job *job) {
    *formula = (efil_formula){.gates = gates, .job = job, .variables = gates.cells};
    if (switched) formula->variables = efil_formula_switch(formula, gates.count);
    efil_cubes cubes;
    efil_cubes_of_rule(gates.rule, &cubes);
    EFIL_TRY(charge(formula, memory_with(&cubes, &gates)));
    formula->solver = efil_solver_new(formula->variables, proof);
    if (!formula->solver) return efil_fail(job, EFIL_OUT_OF_MEMORY, "out of memory");
    for (size_t i = 0; i < gates.count; i++) {
        if (i % 64 == 0) EFIL_TRY(efil_check(job));
        efil_literal gate[EFIL_GATE_LITERALS];
        loader into = {formula->solver, switched ? efil_formula_switch(formula, i) : 0};
        if (gates.read(gates.source, i, gate)) efil_gate_clauses(&cubes, gate, load_clause, &into);
    }
    return EFIL_OK;
}

efil_status efil_formula_open(efil_formula *formula, efil_subproblem *subproblem, efil_formula_kind kind,
                              FILE *proof, efil_job *job) {
    efil_status status =
        efil_formula_load(formula, efil_gates_of(subproblem, kind), kind == EFIL_SWITCHED, proof, job);
    formula->subproblem = subproblem;
    return status;
}

void efil_formula_close(efil_formula *formula) {
    efil_solver_free(formula->solver);
    if (formula->job) efil_charge(formula->job, -formula->charged);
    *formula = (efil_formula){0};
}

/* Counts the literals that hold, as far as `most`, with a tree of sums (a totalizer). Constants are left out.
 */
static efil_status add_up(efil_formula *formula, const efil_literal *counted, size_t count, int most,
                          efil_unary *sum) {
    if (count == 1) {
        *sum = (efil_unary){efil_signed(*counted), *counted > EFIL_ALWAYS};
        return EFIL_OK;
    }
    efil_unary left, right;
    EFIL_TRY(add_up(formula, counted, count / 2, most, &left));
    EFIL_TRY(add_up(formula, counted + count / 2, count - count / 2, most, &right));
    *sum = (efil_unary){formula->variables + 1, efil_min(left.length + right.length, most)};
    formula->variables += sum->length;
    EFIL_TRY(charge(formula, (long long)(left.length + 1) * (right.length + 1) * CLAUSE_BYTES));
    for (int a = 0; a <= left.length; a++) {
        for (int b = !a; b <= right.length && a + b <= most; b++) {
            int clause[3] = {sum->first + a + b - 1};
            size_t size = 1;
            if (a) clause[size++] = -(left.first + a - 1);
            if (b) clause[size++] = -(right.first + b - 1);
            efil_solver_add(formula->solver, clause, size);
        }
        if (a % 64 == 63) EFIL_TRY(efil_check(formula->job));
    }
    return EFIL_OK;
}

efil_status efil_formula_limit(efil_formula *formula, const efil_literal *counted, size_t count, int most) {
    int open = 0;
    for (size_t i = 0; i < count; i++) {
        most -= counted[i] == EFIL_ALWAYS;
        open += counted[i] > EFIL_ALWAYS;
    }
    if (most < 0) efil_solver_add(formula->solver, NULL, 0);
    if (most < 0 || most >= open) return EFIL_OK;
    if (!formula->population.length)
        EFIL_TRY(add_up(formula, counted, count, most + 1, &formula->population));
    assert(most < formula->population.length);
    efil_solver_add(formula->solver, &(int){-(formula->population.first + most)}, 1);
    return EFIL_OK;
}

void efil_formula_follow(efil_formula *formula) {
    const efil_subproblem *subproblem = formula->subproblem;
    for (int slot = 1; slot < efil_subproblem_live_slot(subproblem); slot++) {
        int32_t cell = subproblem->gates[slot - 1].cell;
        if (cell) efil_solver_prefer(formula->solver, subproblem->spacetime->cells[cell] ? slot : -slot);
    }
}

static bool job_has_failed(void *job) { return efil_check(job) != EFIL_OK; }

static efil_status run_once(efil_formula *formula, const efil_assumptions *assumed, int conflicts,
                            efil_verdict *verdict) {
    efil_solver *solver = formula->solver;
    for (size_t i = 0; assumed && i < assumed->count; i++) efil_solver_assume(solver, assumed->literals[i]);
    if (assumed && assumed->clause_size)
        efil_solver_assume_clause(solver, assumed->clause, assumed->clause_size);
    *verdict = efil_solver_run(solver, conflicts, job_has_failed, formula->job);
    if (*verdict == EFIL_BROKEN) return efil_fail(formula->job, EFIL_OUT_OF_MEMORY, "out of memory");
    if (*verdict != EFIL_UNDECIDED) return EFIL_OK;
    long long learning = (long long)efil_solver_learned_clauses(solver) * LEARNED_CLAUSE_BYTES;
    EFIL_TRY(charge(formula, learning - formula->charged_for_learning));
    formula->charged_for_learning = learning;
    return efil_check(formula->job);
}

efil_status efil_formula_solve(efil_formula *formula, const efil_assumptions *assumed, uint64_t conflicts,
                               efil_verdict *verdict) {
    *verdict = EFIL_UNDECIDED;
    while (conflicts && *verdict == EFIL_UNDECIDED) {
        uint64_t run = efil_min(conflicts, (uint64_t)LONGEST_RUN);
        EFIL_TRY(run_once(formula, assumed, (int)run, verdict));
        conflicts -= run;
    }
    for (int cell = 1; *verdict == EFIL_SATISFIABLE && cell <= formula->gates.cells; cell++)
        formula->gates.values[cell] = efil_solver_value(formula->solver, cell);
    return EFIL_OK;
}
