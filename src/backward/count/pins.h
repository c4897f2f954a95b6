/* Counting with some cells fixed to each of their values in turn. */
#ifndef EFIL_BACKWARD_COUNT_PINS_H
#define EFIL_BACKWARD_COUNT_PINS_H

#include "backward/count/layout.h"
#include "backward/count/saving.h"

/* Cells of one layer, as a state. Only the plan of a version 1 checkpoint has any, and then there are no
 * pins. */
typedef struct efil_cut {
    size_t layer;
    uint64_t cells;
} efil_cut;

/* Adds the paths in which the pins, or the cells that are cut, spell a number that is `part` modulo `parts`.
 * The bookmark may be NULL; with one, `total` starts at 0. */
efil_status efil_count_pinned(const efil_layout *layout, efil_cut cut, uint64_t part, uint64_t parts,
                              efil_bookmark *bookmark, efil_job *job, efil_natural *total);

#endif
