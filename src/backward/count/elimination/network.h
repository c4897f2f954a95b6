/* Some generations before a board as a constraint network, which has no rows and knows no topology.
 *
 * A variable is a cell of an earlier generation. A *gate* says that nine of them give a tenth, or a cell of
 * the board. The ancestors are the solutions of the gates, since the later generations follow from the
 * earliest. A *filter* is a window of the strips: it follows from the gates, and only rules states out
 * sooner. */
#ifndef EFIL_BACKWARD_COUNT_ELIMINATION_NETWORK_H
#define EFIL_BACKWARD_COUNT_ELIMINATION_NETWORK_H

#include "base/memory.h"
#include "solve/problem.h"

/* Past the limit on cells, choosing an order would take longer than any count that could follow it. */
enum { EFIL_MOST_SCOPE = 16, EFIL_NO_VARIABLE = -1, EFIL_MOST_NETWORK_CELLS = 1 << 15 };

typedef struct efil_constraint {
    int bits;
    /* By bit of the table's index. Each variable comes once, and the table ignores a bit that has none. */
    int32_t scope[EFIL_MOST_SCOPE];
    size_t table; /* its first word in the network's tables; a bit for each index, set if that is allowed */
} efil_constraint;

typedef struct efil_variable {
    int32_t x, y;
    float entropy; /* about how many bits it adds to the logarithm of a frontier's states */
    uint32_t first_use, use_count;
    bool is_parent; /* of the generation just before the board, which the filters prune */
} efil_variable;

typedef struct efil_network {
    size_t variable_count, gate_count, constraint_count, constraint_capacity, table_words, table_capacity;
    efil_variable *variables;
    efil_constraint *constraints; /* the gates, and then the filters */
    uint64_t *tables;
    uint32_t *uses; /* for each variable in turn, the constraints that hold it, in order */
    bool unsolvable;

    int32_t width, height; /* of the area in which the variables lie */
    bool wraps;
    efil_problem last_step;
    int32_t *of_parent; /* by variable of that problem: ours */
    int span;           /* of the strips that gave the filters; 0 if there are none */
} efil_network;

/* The margin is the ancestor's. Free the network even if one of these calls fails. */
efil_status efil_network_init(efil_network *network, const efil_board *board, int steps, int64_t margin,
                              efil_job *job);
/* Replaces the filters, along both rows and columns, if better ones take about this many seconds of a core.
 * The narrowest are made however long they take. */
efil_status efil_network_filter(efil_network *network, double seconds, efil_job *job);
void efil_network_free(efil_network *network, efil_job *job);

/* Adds a constraint. It returns the table, which allows nothing, or NULL if it fails. */
uint64_t *efil_network_add(efil_network *network, int bits, const int32_t *scope, efil_job *job);
/* Once its table is filled: takes the last constraint's repeated and dead cells out of its scope. */
void efil_network_simplify_last(efil_network *network);
/* Lists each variable's uses, after constraints have been added. */
efil_status efil_network_index(efil_network *network, efil_job *job);

static inline size_t efil_constraint_words(int bits) { return (size_t)1 << (bits - 6); }
/* Allows an index if the table allows it with this bit either way. */
void efil_constraint_ignore(uint64_t *table, int bits, int bit);
/* Exchanges this bit of the index with bit 0. */
void efil_constraint_bring_first(uint64_t *table, int bits, int bit);

#endif
