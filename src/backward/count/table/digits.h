#ifndef EFIL_BACKWARD_COUNT_TABLE_DIGITS_H
#define EFIL_BACKWARD_COUNT_TABLE_DIGITS_H

#include "backward/count/saving.h"

/* One of the sweeps of a count. With a `prime` that fits in a slot, it is right only modulo that; with none,
 * a slot has 8 bytes. */
typedef struct efil_table_pass {
    size_t prime, bytes;
    efil_natural count, product; /* from the passes before: the count is right modulo the product */
    efil_job *reporter;          /* is told of progress, in which this pass is so much after so much */
    double share, done;
} efil_table_pass;

/* Sets `total` to the paths through a lattice that neither wraps nor closes. A snapshot starts with the pass.
 * If one is being read, that much has been, and the sweep goes on from the rest. Peers all get the same
 * status. */
efil_status efil_sweep_tables(const efil_lattice *lattice, const efil_table_pass *pass,
                              efil_snapshot *snapshot, efil_peers *peers, efil_job *job, efil_natural *total);

#endif
