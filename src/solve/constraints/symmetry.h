/* The ten symmetries of a box, about its centre. Each is a set: bit i stands for efil_transform i. */
#ifndef EFIL_SOLVE_CONSTRAINTS_SYMMETRY_H
#define EFIL_SOLVE_CONSTRAINTS_SYMMETRY_H

#include "board/rule.h"
#include "solve/spacetime.h"

#include <efil/edit.h>

enum {
    EFIL_ASYMMETRIC = 1 << EFIL_IDENTITY,
    EFIL_TWICE_MIRRORED = EFIL_ASYMMETRIC | 1 << EFIL_FLIP_X | 1 << EFIL_FLIP_Y | 1 << EFIL_ROTATE_180,
    EFIL_FULLY_SYMMETRIC = 0xFF,
    EFIL_SWAPPING = 0xF0 /* the transforms that need a square */
};

/* NULL is "C1". Fails too if the symmetry needs a square, and the box is not one. */
efil_status efil_symmetry_read(const char *name, efil_rect box, efil_job *job, unsigned *symmetry);
/* Where a point goes when the box is transformed in place. */
efil_point efil_image_in(efil_rect box, unsigned transform, efil_point point);
void efil_tie_images(efil_spacetime *spacetime, int step, efil_rect box, unsigned symmetry);

#endif
