/* A gate as clauses, with no variables but its cells.
 *
 * A *cube* fixes some cells of a neighbourhood, and so the result. It gives the clause "not this cube, or its
 * result". Cubes are made as large as they can be, until they cover the rule's table. */
#ifndef EFIL_SOLVE_SAT_CLAUSES_H
#define EFIL_SOLVE_SAT_CLAUSES_H

#include "board/rule.h"
#include "solve/spacetime.h"

typedef struct efil_cube {
    uint16_t fixed, live;
} efil_cube;

typedef struct efil_cubes {
    int count[2]; /* by result */
    efil_cube cubes[2][EFIL_NEIGHBOURHOODS];
} efil_cubes;

void efil_cubes_of_rule(const efil_rule *rule, efil_cubes *cubes);

/* The solver's way to write a literal that is not a constant: the variable, negated for "dead". */
static inline int efil_signed(efil_literal literal) { return literal & 1 ? -(literal / 2) : literal / 2; }

/* The literals are signed, and there is room for one more. */
typedef void efil_clause_taker(void *context, int *literals, size_t count);

void efil_gate_clauses(const efil_cubes *cubes, const efil_literal gate[EFIL_GATE_LITERALS],
                       efil_clause_taker *take, void *context);

#endif
