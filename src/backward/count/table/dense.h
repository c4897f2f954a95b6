/* Counting with a table of every state, for narrow lattices in which most states are reached. */
#ifndef EFIL_BACKWARD_COUNT_TABLE_DENSE_H
#define EFIL_BACKWARD_COUNT_TABLE_DENSE_H

#include "backward/count/saving.h"

enum { EFIL_MAX_DENSE_WIDTH = 17 };

/* A forecast for one core, within so much memory; infinite if the lattice wraps, closes or cannot fit. */
double efil_dense_seconds(const efil_lattice *lattice, size_t memory);
/* Sets `total`, which starts at 0, to the paths through the lattice. If the table of exact numbers outgrows
 * the memory, this counts several times over, modulo primes that are small enough to fit. Peers all get the
 * whole total. They and the snapshot may be NULL. */
efil_status efil_count_dense(const efil_lattice *lattice, efil_snapshot *snapshot, efil_peers *peers,
                             efil_job *job, efil_natural *total);

#endif
