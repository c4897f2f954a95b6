/* Moving a frontier's states between peers, and to and from a snapshot. */
#ifndef EFIL_BACKWARD_COUNT_LISTS_SHARING_H
#define EFIL_BACKWARD_COUNT_LISTS_SHARING_H

#include "backward/count/lists/frontier.h"

/* Ends the making of a piece of a frontier on `job`, and frees it. Unless some peer's job has failed, its
 * states go to their holders' `frontier`. If memory has run out, `frontier` is good only as a sample. */
efil_status efil_frontier_take_piece(efil_frontier *frontier, efil_frontier *piece, efil_peers *peers,
                                     efil_job *job);

void efil_frontier_save(const efil_frontier *frontier, efil_snapshot *snapshot);
/* Fills in a frontier, and leaves it to be freed even if that fails. */
efil_status efil_frontier_restore(efil_frontier *frontier, efil_direction direction,
                                  const efil_lattice *lattice, efil_snapshot *snapshot);

#endif
