/* Moving a frontier through the lattice, a row at a time. The groups of a frontier are independent, so the
 * job's threads share each step. */
#ifndef EFIL_BACKWARD_COUNT_LISTS_ADVANCE_H
#define EFIL_BACKWARD_COUNT_LISTS_ADVANCE_H

#include "backward/count/lists/frontier.h"
#include "backward/count/natural.h"
#include "backward/count/strips/strips.h"
#include "base/minmax.h"

/* The threads' workspaces for one sweep. */
typedef struct efil_sweeper efil_sweeper;

/* The lattice and the strips may change between steps. NULL if it fails. */
efil_sweeper *efil_sweeper_new(const efil_lattice *lattice, const efil_strips *strips, efil_job *job);
void efil_sweeper_free(efil_sweeper *sweeper, efil_job *job);

/* Has the next step report its progress to `job`, as that share of the whole. */
void efil_sweeper_report_as(efil_sweeper *sweeper, efil_job *job, double done, double share);

/* Has later steps take only these buckets of the frontier that moves. `count` is a power of two, and divides
 * `first`. */
void efil_sweeper_confine(efil_sweeper *sweeper, size_t first, size_t count);

/* Has seeding make only this peer's share of the states, wherever they belong. */
void efil_sweeper_share_seeding(efil_sweeper *sweeper, const efil_peers *peers);

/* These two fill in a frontier, and leave it to be freed even if they fail. */

/* Every state of a layer that passes the strips, each with one way if `weighted`. A weighted layer is
 * the first or the second, whose ways are the rows that can come before. */
efil_status efil_frontier_seed(efil_sweeper *sweeper, size_t layer, efil_direction direction, bool weighted,
                               efil_job *job, efil_frontier *seeds);
efil_status efil_frontier_advance(efil_sweeper *sweeper, const efil_frontier *from, efil_job *job,
                                  efil_frontier *to);

/* Adds the paths that join two frontiers which face each other and share their middle row. */
efil_status efil_frontier_join(efil_sweeper *sweeper, const efil_frontier *from, const efil_frontier *facing,
                               efil_job *job, efil_natural *total);

/* No state gets the ways of more states than there are in a group. */
static inline size_t efil_limbs_ahead(const efil_frontier *from, int width) {
    size_t size_bits = efil_bit_length(&(mp_limb_t){efil_frontier_states(from)}, 1);
    return from->limbs ? efil_limbs_for(from->bits + efil_min(size_bits, (size_t)width)) : 0;
}

static inline size_t efil_layer_ahead(const efil_frontier *frontier) {
    return frontier->direction == EFIL_DOWN ? frontier->layer + 1 : frontier->layer - 1;
}

#endif
