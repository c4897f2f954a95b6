/* What sweeps that are saved, or shared among peers, have in common. docs/long-runs.md gives the formats. */
#ifndef EFIL_BACKWARD_COUNT_SAVING_H
#define EFIL_BACKWARD_COUNT_SAVING_H

#include "backward/count/lattice.h"
#include "backward/count/natural.h"
#include "distribute/snapshot.h"

enum { EFIL_SNAPSHOT_OF_TABLES = 1, EFIL_SNAPSHOT_OF_LISTS = 2 };

/* More than any number in a sweep of this lattice has. */
static inline size_t efil_most_limbs(const efil_lattice *lattice) { return lattice->height + 64; }

void efil_natural_save(const efil_natural *number, efil_snapshot *snapshot);
/* Adds the number that was saved. */
efil_status efil_natural_restore(efil_natural *number, const efil_lattice *lattice, efil_snapshot *snapshot);

/* Adds every peer's `share` to `sum`. If that fails, the sum is spoiled. */
efil_status efil_natural_add_shares(efil_natural *sum, const efil_natural *share, efil_peers *peers,
                                    efil_job *job);

#endif
