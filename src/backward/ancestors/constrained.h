/* Ancestors that must be symmetric, or must not pass through the board itself. */
#ifndef EFIL_BACKWARD_ANCESTORS_CONSTRAINED_H
#define EFIL_BACKWARD_ANCESTORS_CONSTRAINED_H

#include "backward/count/graph/parents.h"

#include <efil/ancestors.h>

static inline bool efil_is_constrained(const efil_back_options *options) {
    return options->different || options->symmetry;
}

/* After how many generations, up to `most`, the board is itself again; otherwise 0. */
efil_status efil_time_to_return(const efil_board *board, uint64_t most, efil_job *job, uint64_t *period);
/* Drops what every ancestor meets anyway, so that the faster searches can take the rest. */
efil_status efil_drop_idle_constraints(const efil_board *board, uint64_t generations, efil_job *job,
                                       efil_back_options *options);

/* Whether the rule and the topology keep it from one generation to the next. */
bool efil_symmetry_lasts(const efil_board *board, unsigned symmetry);

/* All steps as one problem. */
typedef struct efil_constrained {
    const efil_board *board;
    uint64_t generations;
    efil_back_options options;
    const efil_board *excluded; /* if set, the parent must not be this */
    bool wants_parent;          /* and not the ancestor that it has */
    uint64_t work;              /* as in an efil_inquiry */
    efil_ancestor found;        /* with no board, if the work ran out first */
} efil_constrained;

efil_status efil_solve_constrained(efil_constrained *asked, efil_job *job);
/* The same a step at a time, which goes much further. With `any_depth`, `generations` is only a limit.
 * `found` is the deepest so far, and is the caller's to free, whatever happens. */
efil_status efil_find_constrained(const efil_board *board, uint64_t generations, bool any_depth,
                                  const efil_back_options *options, efil_job *job, efil_ancestor *found);
/* Sets `frame` before it hands over the first. */
efil_status efil_list_constrained(const efil_board *board, uint64_t generations,
                                  const efil_back_options *options, efil_parent_taker *take, void *context,
                                  efil_job *job, efil_rect *frame);

#endif
