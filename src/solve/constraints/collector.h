/* Where all the searches of one system hand their answers, from any thread. */
#ifndef EFIL_SOLVE_CONSTRAINTS_COLLECTOR_H
#define EFIL_SOLVE_CONSTRAINTS_COLLECTOR_H

#include "distribute/packing.h"
#include "objects/separation/object_table.h"
#include "os/os.h"
#include "solve/constraints/answers.h"

/* Its job holds a pointer into it, so it cannot be moved. */
typedef struct efil_collector {
    const efil_system *system;
    efil_inquiry *inquiry;
    efil_job job; /* which is cancelled to end the search */
    efil_error error;
    atomic_int most; /* live cells in an answer that is still wanted */

    efil_os_lock lock; /* for the rest */
    bool finished;
    efil_bytes best;        /* values; empty until there are some */
    efil_object_table seen; /* several searches may come upon an answer */
    efil_bytes name;
} efil_collector;

void efil_collector_open(efil_collector *collector, const efil_system *system, efil_inquiry *inquiry,
                         efil_job *job);
/* Hands over the smallest, if it was wanted, and returns how the search that gave `status` has ended. */
efil_status efil_collector_close(efil_collector *collector, efil_status status, efil_job *job);

/* Ends the search, as one that has all that it wanted. */
efil_status efil_collector_finish(efil_collector *collector);
/* If `saved` is not NULL, an answer to a list is appended to it. */
efil_status efil_collector_offer(efil_collector *collector, const uint8_t *values, size_t count,
                                 efil_bytes *saved);
efil_status efil_collector_save_best(efil_collector *collector, efil_bytes *saved);
/* Offers saved answers again, which may come from a file. */
efil_status efil_collector_restore(efil_collector *collector, efil_span saved);

#endif
