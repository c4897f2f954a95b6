/* Counting with lists of states, for lattices in which the strips leave few. */
#ifndef EFIL_BACKWARD_COUNT_LISTS_LISTS_H
#define EFIL_BACKWARD_COUNT_LISTS_LISTS_H

#include "backward/count/layout.h"
#include "backward/count/saving.h"

/* Adds the same paths as efil_trace_add, for a graph that starts at layer 0, with a sweep for each start.
 * This is far slower, but needs next to no memory. */
efil_status efil_count_start_by_start(const efil_layout *layout, const efil_cursor *cursor, uint64_t high,
                                      efil_job *job, efil_natural *total);

/* Adds the paths through a lattice, ignoring its closure. The lattice is a copy of the layout's, perhaps with
 * more cells fixed; its lines change during the call. With a snapshot, `total` starts at 0. Peers
 * all get the whole total. Either may be NULL. */
efil_status efil_count_lists(efil_lattice *lattice, const efil_layout *layout, efil_snapshot *snapshot,
                             efil_peers *peers, efil_job *job, efil_natural *total);

#endif
