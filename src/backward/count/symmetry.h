/* Symmetries of a lattice, each of which saves its share of a count. */
#ifndef EFIL_BACKWARD_COUNT_SYMMETRY_H
#define EFIL_BACKWARD_COUNT_SYMMETRY_H

#include "backward/count/lattice.h"

typedef struct efil_symmetry {
    bool mirror; /* left for right */
    bool flip;   /* top for bottom */
    int turn;    /* then by this many columns, round rows that wrap */
} efil_symmetry;

/* On a cyclic lattice a flip is about the middle of layer `axis`; on any other, about the lattice's middle.
 */
bool efil_lattice_has_symmetry(const efil_lattice *lattice, efil_symmetry symmetry, size_t axis);

static inline bool efil_lattice_mirrors(const efil_lattice *lattice) {
    return efil_lattice_has_symmetry(lattice, (efil_symmetry){.mirror = true}, 0);
}

static inline bool efil_lattice_flips(const efil_lattice *lattice) {
    return efil_lattice_has_symmetry(lattice, (efil_symmetry){.flip = true}, 0);
}

/* All those of a lattice that closes which take one layer to itself. */
typedef struct efil_symmetries {
    int width;
    uint32_t count;
    efil_symmetry each[4 * EFIL_MAX_WIDTH];
} efil_symmetries;

void efil_symmetries_find(efil_symmetries *symmetries, const efil_lattice *lattice, size_t layer);
/* States of that layer which are images of each other lie on as many closed paths, so the least can stand for
 * them all. Returns how many a state stands for: 0 if it is not the least. */
uint32_t efil_orbit_size(const efil_symmetries *symmetries, uint64_t state);

#endif
