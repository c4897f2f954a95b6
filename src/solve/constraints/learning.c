#include "solve/constraints/learning.h"

#include "base/minmax.h"
#include "base/random.h"

#include <assert.h>
#include <string.h>

/* A clause that blocks an answer is long, and takes the memory of a usual one for every so many literals. */
enum { LITERALS_FOR_CLAUSE = 32 };

static bool read_gate(const void *source, size_t index, efil_literal gate[EFIL_GATE_LITERALS]) {
    const efil_system *system = source;
    memcpy(gate, system->gates[index].cells, sizeof system->gates->cells);
    return true;
}

static efil_status add_condition(efil_learning *learning, efil_condition condition) {
    efil_formula *formula = &learning->formula;
    size_t count = condition.end - condition.first;
    EFIL_TRY(efil_formula_expect(formula, 2 * count));
    for (size_t i = 0; i < count; i++) {
        efil_pair pair = learning->system->pairs[condition.first + i];
        efil_literal low = efil_min(pair.a, pair.b), high = efil_max(pair.a, pair.b);
        if (high == (low ^ 1)) return EFIL_OK;
        learning->clause[i] = low <= EFIL_ALWAYS ? efil_signed(high ^ low) : ++formula->variables;
        if (low <= EFIL_ALWAYS) continue;
        int a = efil_signed(low), b = efil_signed(high), differ = formula->variables;
        efil_solver_add(formula->solver, (int[]){-differ, a, b}, 3);
        efil_solver_add(formula->solver, (int[]){-differ, -a, -b}, 3);
    }
    efil_solver_add(formula->solver, learning->clause, count);
    return EFIL_OK;
}

efil_status efil_learning_open(efil_learning *learning, const efil_system *system, efil_wanted wanted,
                               efil_job *job) {
    enum { ONE_LIVE_IN = 8 };
    size_t variables = (size_t)system->variables;
    *learning =
        (efil_learning){.system = system,
                        .wanted = wanted,
                        .formula.job = job,
                        .values = efil_alloc(job, variables, 1),
                        .clause = efil_alloc(job, efil_max(variables, system->pair_count), sizeof(int)),
                        .most = INT32_MAX};
    if (!learning->values || !learning->clause) return efil_failure(job);
    efil_gate_list gates = {&system->spacetime->rule, system->gate_count, system->variables - 1,
                            learning->values,         read_gate,          system};
    EFIL_TRY(efil_formula_load(&learning->formula, gates, false, NULL, job));
    for (size_t c = 0; c < system->condition_count; c++)
        if (!system->conditions[c].ordered) EFIL_TRY(add_condition(learning, system->conditions[c]));
    efil_random random = efil_random_stream(wanted.seed, 0);
    for (int32_t variable = 1; wanted.seed && variable < system->variables; variable++)
        if (!efil_random_below(&random, ONE_LIVE_IN)) efil_solver_prefer(learning->formula.solver, variable);
    return EFIL_OK;
}

void efil_learning_close(efil_learning *learning) {
    efil_job *job = learning->formula.job;
    efil_formula_close(&learning->formula);
    efil_release(job, learning->values);
    efil_release(job, learning->clause);
    *learning = (efil_learning){0};
}

/* Cases are told apart by variables that lie close together in the middle, where they constrain the most. */
static int variable_of_case(const efil_system *system, int depth, int bit) {
    enum { WIDEST_SPACING = 3 };
    assert(depth < system->variables);
    int spacing = efil_min((system->variables - 1) / depth, (int)WIDEST_SPACING);
    return 1 + (system->variables - 1 - depth * spacing) / 2 + bit * spacing;
}

efil_status efil_learning_run(efil_learning *learning, efil_case part, uint64_t conflicts, bool *exhausted) {
    const efil_system *system = learning->system;
    efil_formula *formula = &learning->formula;
    int32_t most = atomic_load(learning->wanted.most);
    if (most < learning->most)
        EFIL_TRY(efil_formula_limit(formula, system->counted, system->counted_count, most));
    learning->most = most;
    int assumed[EFIL_DEEPEST_CASE];
    for (int bit = 0; bit < part.depth; bit++)
        assumed[bit] = variable_of_case(system, part.depth, bit) * (part.number >> bit & 1 ? 1 : -1);
    efil_verdict verdict;
    EFIL_TRY(efil_formula_solve(
        formula, &(efil_assumptions){.literals = assumed, .count = (size_t)part.depth}, conflicts, &verdict));
    *exhausted = verdict == EFIL_UNSATISFIABLE;
    if (verdict != EFIL_SATISFIABLE) return EFIL_OK;
    size_t count = (size_t)system->variables;
    for (int32_t i = 1; i < system->variables; i++) learning->clause[i - 1] = learning->values[i] ? -i : i;
    EFIL_TRY(efil_formula_expect(formula, count / LITERALS_FOR_CLAUSE + 1));
    efil_solver_add(formula->solver, learning->clause, count - 1);
    return learning->wanted.take(learning->wanted.context, learning->values, count);
}
