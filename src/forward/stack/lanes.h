/* A group of boards in bit slices: one vector holds the same cell of every board, so every bit of every
 * operation does useful work, whatever the boards' size. */
#ifndef EFIL_FORWARD_STACK_LANES_H
#define EFIL_FORWARD_STACK_LANES_H

#include "base/job.h"
#include "base/simd.h"
#include "forward/kernel/circuit.h"

/* A cell just off the grid, and the cell on it that it stands for. */
typedef struct efil_ghost {
    uint32_t place, source;
} efil_ghost;

/* A slice grid has a ring of ghost cells, and a spare one so that columns can be stepped in pairs. */
typedef struct efil_slice_grid {
    size_t width, height;
    efil_circuit circuit; /* of the transposed rule */
    efil_ghost *ghosts;   /* those not listed are dead */
    size_t ghost_count;
} efil_slice_grid;

static inline size_t efil_slice_place(const efil_slice_grid *grid, int64_t x, int64_t y) {
    return (size_t)(y + 1) * (grid->width + 2) + (size_t)(x + 1);
}

typedef struct efil_lane_calls {
    size_t boards; /* in a full group */
    size_t (*scratch_size)(const efil_slice_grid *grid);
    /* `scratch` is zeroed before its first use. False if a byte is neither 0 nor 1, or if the job fails. */
    bool (*step)(const efil_slice_grid *grid, const uint8_t *from, uint8_t *to, size_t boards,
                 uint64_t generations, void *scratch, efil_job *job);
} efil_lane_calls;

EFIL_SIMD_DECLARE(extern const efil_lane_calls, efil_stack_lanes);

#endif
