/* Steps a bitmap on a finite grid, computing every generation. */
#ifndef EFIL_FORWARD_DENSE_STEPPER_H
#define EFIL_FORWARD_DENSE_STEPPER_H

#include "board/bitmap.h"
#include "forward/kernel/circuit.h"

#include <efil/forward.h>

/* What is kept from call to call. */
typedef struct efil_stepper {
    efil_circuit circuit, transposed;
    efil_bitmap spare; /* receives each pass */
    void *slabs;
    size_t slab_bytes;
} efil_stepper;

/* Measurements to take on the way, one after each `stride` generations. */
typedef struct efil_log {
    uint64_t stride;
    uint64_t elapsed;          /* since it began */
    efil_measurement *samples; /* zeroed at first */
    int64_t left, top;         /* of the bitmap */
} efil_log;

/* Whether such a grid can be measured on the way. */
bool efil_stepper_can_log(const efil_topology *topology);

void efil_stepper_init(efil_stepper *stepper, const efil_rule *rule);
/* `log` may be NULL. After a failure the cells are unspecified. */
efil_status efil_stepper_advance(efil_stepper *stepper, const efil_topology *topology, efil_bitmap *cells,
                                 uint64_t generations, efil_log *log, efil_job *job);
void efil_stepper_free(efil_stepper *stepper, efil_job *job);

#endif
