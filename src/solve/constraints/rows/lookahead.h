/* An exact look-ahead for the row-by-row search.
 *
 * A level's *cone* is the open variables that decide its cells one and two generations before, and all gates
 * on them. Single gates see little of what those rule out together. So the cone is swept from side to side
 * with a table that says, for each value of the few variables that are open on both sides, in which lanes the
 * gates so far can hold. That leaves a quarter as many partial ships. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ROWS_LOOKAHEAD_H
#define EFIL_SOLVE_CONSTRAINTS_ROWS_LOOKAHEAD_H

#include "solve/constraints/system.h"

/* A cone that needs more variables at once costs more than it saves. */
enum {
    EFIL_LOOKAHEAD_BITS = 9,
    EFIL_LOOKAHEAD_STATES = 1 << EFIL_LOOKAHEAD_BITS,
    EFIL_LOOKAHEAD_MASKS = 512
};

/* A node of a decision diagram on a gate's literals. Node 0 rejects and node 1 accepts; children come before
 * parents. */
typedef struct efil_decision {
    uint16_t literal, children[2];
} efil_decision;

/* How a gate meets the table. The variables that it brings in take the bits after the table's own. */
typedef struct efil_lookahead_layout {
    int8_t bits[EFIL_GATE_LITERALS]; /* negative for a literal that is not in the cone */
    uint16_t negated;                /* literals */
    uint16_t before, during, kept;   /* bits */
} efil_lookahead_layout;

/* The next table's entries, in turn: each is the union of `fan_in` terms, and a term is an entry of this
 * table within the lanes that a node accepts. */
typedef struct efil_lookahead_shape {
    efil_lookahead_layout layout;
    int masks, states, fan_in;
    efil_decision diagram[EFIL_LOOKAHEAD_MASKS];
    struct efil_lookahead_term {
        uint16_t state, mask;
    } terms[EFIL_LOOKAHEAD_STATES];
} efil_lookahead_shape;

typedef struct efil_lookahead_step {
    uint32_t gate, shape;
} efil_lookahead_step;

/* Those of all levels, one after another. Zeroed, there are none. */
typedef struct efil_lookahead {
    efil_lookahead_step *steps;
    efil_lookahead_shape *shapes;
    size_t step_count, step_capacity, shape_count, shape_capacity;
} efil_lookahead;

/* Appends the cone of the variables from `first` to `end`, among the gates from `first_gate` to `end_gate`,
 * unless it is too wide. */
efil_status efil_lookahead_add(efil_lookahead *cones, const efil_system *system, int32_t first, int32_t end,
                               size_t first_gate, size_t end_gate, efil_job *job);
void efil_lookahead_free(efil_lookahead *cones, efil_job *job);

#endif
