/* A small pattern alone on the plane, under a rule without B0: its phases, its period and its apgcode.
 *
 * The bitmaps here are *tight*: each edge has a live cell. */
#ifndef EFIL_OBJECTS_SEPARATION_ISOLATION_H
#define EFIL_OBJECTS_SEPARATION_ISOLATION_H

#include "forward/kernel/circuit.h"
#include "objects/path.h"

/* What is kept from call to call. */
typedef struct efil_isolation {
    efil_rule rule;
    efil_circuit circuit;
    efil_bitmap phase, padded, stepped;
} efil_isolation;

/* Coordinates are from the top-left of the first phase. */
typedef struct efil_motion {
    efil_cycle cycle;
    efil_path path;
    efil_rect extent; /* of the phases from 0 to the period */
} efil_motion;

void efil_isolation_init(efil_isolation *alone, const efil_rule *rule);
void efil_isolation_free(efil_isolation *alone, efil_job *job);

/* Steps the cells until they come back, for at most `patience` generations. */
efil_status efil_find_motion(efil_isolation *alone, const efil_bitmap *cells, uint64_t patience,
                             efil_job *job, efil_motion *motion);

/* Sets `code` to a periodic pattern's, such as "xq4_153". If its phases are too many and too large, it has
 * the form "ov_p30". */
efil_status efil_name_object(efil_isolation *alone, const efil_bitmap *cells, efil_cycle cycle,
                             uint64_t population, efil_job *job, efil_bytes *code);
/* The same for a board, as if it were on the plane. `box` is its live cells'. */
efil_status efil_name_board(efil_isolation *alone, const efil_board *board, efil_rect box, efil_cycle cycle,
                            uint64_t population, efil_job *job, efil_bytes *code);

#endif
