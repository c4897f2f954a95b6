/* The row-by-row search. It backtracks with look-ahead, and drops a partial answer whose frontier it has met
 * before, since the two have the same futures. That also ends the search of an endless system. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ROWS_SEARCH_H
#define EFIL_SOLVE_CONSTRAINTS_ROWS_SEARCH_H

#include "base/random.h"
#include "distribute/snapshot.h"
#include "solve/constraints/rows/pass.h"
#include "solve/constraints/wanted.h"

typedef struct efil_state_stack {
    uint64_t *words;
    size_t count, capacity; /* in states, and in words */
} efil_state_stack;

/* One thread's part. Zeroed, it may be closed. */
typedef struct efil_row_search {
    const efil_levels *levels;
    efil_trail *trail;
    efil_wanted wanted;
    /* An endless system's states go first if their thickness times the one, plus their population or else
     * their levels divided by the other, is low. 0 leaves either out. */
    int thickness_weight, size_per_priority;
    const efil_brancher *brancher;
    efil_passer *pass;
    efil_random random;
    size_t stride; /* words in a state */
    void *planes, *scratch;
    uint64_t *decided;
    /* A stack for each level; then the held states; then, for an endless system, those that wait to begin its
     * cycle again, by priority. */
    efil_state_stack *stacks;
    size_t stack_count;
    int32_t deepest;      /* no level past this has states */
    int32_t held_level;   /* states that reach it are held; 0 for none */
    uint64_t steps, work; /* the latter in gates applied */
    bool torn;            /* a failure has lost some states */
    uint8_t *values;
    size_t values_capacity;
} efil_row_search;

/* It must be closed even if this fails. The first search on a trail has the root, and later ones no states.
 */
efil_status efil_row_search_open(efil_row_search *rows, const efil_levels *levels, efil_trail *trail,
                                 efil_wanted wanted, efil_job *job);
void efil_row_search_close(efil_row_search *rows, efil_job *job);

/* Searches until its work has reached `until`, or nothing is left, or a shared trail is paused. */
efil_status efil_row_search_run(efil_row_search *rows, uint64_t until, efil_job *job, bool *exhausted);

/* For a search that has only been opened or deepened: takes all partial answers through one more level, and
 * holds them there. Says how many there are. */
efil_status efil_row_search_deepen(efil_row_search *rows, efil_job *job, size_t *held);
/* Lets one share of the held states go on. Which share has a state depends on its frontier alone. */
efil_status efil_row_search_release(efil_row_search *rows, uint64_t share, uint64_t shares, efil_job *job);

/* These take all the searches of one endless system's trail, while none runs. */

/* Makes room in the trail, and deals out the most promising states evenly. Says how many states there are. */
efil_status efil_row_searches_meet(efil_row_search *all, efil_job *job, size_t *states);
void efil_row_searches_save(const efil_row_search *all, efil_snapshot *snapshot);
/* For a lone search that has only been opened. */
efil_status efil_row_search_restore(efil_row_search *rows, efil_snapshot *snapshot);

#endif
