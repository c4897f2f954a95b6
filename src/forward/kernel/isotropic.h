/* One circuit for every isotropic rule, of about 110 operations.
 *
 * Up to symmetry, a cell's four edge neighbours are in one of six states: none live, one, two that are bent
 * round a corner, two that face each other, three or all. So are its four corners. Those two states, and
 * which way the one is turned to the other, tell Hensel's 51 classes apart. */
#ifndef EFIL_FORWARD_KERNEL_ISOTROPIC_H
#define EFIL_FORWARD_KERNEL_ISOTROPIC_H

#include "forward/kernel/circuit.h"
#include "forward/kernel/leaves.h"

/* The compiler drops the fields that are not used. */
typedef struct efil_arrangement {
    efil_vector across, down, falling, rising; /* the two neighbours on that line differ */

    /* `facing` is true of three and four as well. */
    efil_vector odd_edges, bent_edges, facing_edges, all_edges;
    efil_vector odd_corners, bent_corners, facing_corners, all_corners;

    /* Each of these means something only for the states that it names. */
    efil_vector odd_edge_in_line;   /* with the middle of bent corners */
    efil_vector odd_corner_in_line; /* with the middle of bent edges */
    efil_vector edges_turned;   /* two facing ones, to bent corners; or bent ones, from a corner in line */
    efil_vector corners_turned; /* the same, with edges for corners */
    efil_vector odd_apart;      /* an odd edge and an odd corner */
    efil_vector bent_apart;     /* bent edges and bent corners */
} efil_arrangement;

/* Of the live neighbours, or of the dead ones. The rows are consecutive vectors, and the columns `across`
 * apart. */
EFIL_INLINE efil_arrangement efil_arrangement_at(const efil_vector *cell, ptrdiff_t across, bool dead) {
    const efil_vector *west = cell - across, *east = cell + across,
                      flip = efil_broadcast(dead ? UINT64_MAX : 0);
    const efil_vector nw = west[-1] ^ flip, n = cell[-1] ^ flip, ne = east[-1] ^ flip, w = west[0] ^ flip,
                      e = east[0] ^ flip, sw = west[1] ^ flip, s = cell[1] ^ flip, se = east[1] ^ flip;
    efil_arrangement a = {.across = w ^ e, .down = n ^ s, .falling = nw ^ se, .rising = ne ^ sw};
    a.odd_edges = a.across ^ a.down;
    a.bent_edges = a.across & a.down;
    a.facing_edges = (n & s) | (w & e);
    a.all_edges = (n & s) & (w & e);
    a.odd_corners = a.falling ^ a.rising;
    a.bent_corners = a.falling & a.rising;
    a.facing_corners = (nw & se) | (ne & sw);
    a.all_corners = (nw & se) & (ne & sw);

    const efil_vector top = nw ^ ne, bend = n ^ w, beside = sw ^ (a.down & a.rising);
    a.odd_edge_in_line = a.down ^ top;
    a.odd_corner_in_line = a.falling ^ bend;
    a.edges_turned = n ^ top;
    a.corners_turned = nw ^ bend;
    a.odd_apart = w ^ (a.down & bend) ^ beside ^ (a.falling & (nw ^ beside));
    a.bent_apart = n ^ (top & bend) ^ nw;
    return a;
}

/* The leaves are functions of `facing_edges` and the cell, so each of three parts serves two states of the
 * edges. A part has a term for each state of the corners. The leaves that depend on a turn come last, so that
 * fitting uses them only where the turn means something. */
EFIL_INLINE efil_vector efil_isotropic(efil_arrangement a, const efil_vector *functions,
                                       const uint8_t leaves[EFIL_ISOTROPIC_LEAVES]) {
#define ONE(i) efil_leaf_value(functions, leaves[i])
#define TWO(i, j, turn) (ONE(i) ^ ((turn)&ONE(j)))
#define THREE(i, j, in_line, turn) (ONE(i) ^ ((in_line)&TWO(j, (j) + 1, turn)))
#define BY_CORNERS(none, odd, three, bent, facing, all)                                                      \
    efil_by_now(efil_by_now(efil_by_now(a.odd_corners &((odd) ^ (a.facing_corners & (three)))) ^             \
                            (a.bent_corners & (bent))) ^                                                     \
                efil_by_now((none) ^ (two_facing & (facing)) ^ (a.all_corners & (all))))
    const efil_vector two_facing = a.facing_corners & ~(a.odd_corners | a.all_corners);
    const efil_vector if_odd = BY_CORNERS(ONE(0), TWO(1, 18, a.odd_apart), TWO(2, 19, a.odd_apart),
                                          THREE(3, 20, a.odd_edge_in_line, a.corners_turned), ONE(4), ONE(5));
    const efil_vector if_bent_or_all =
        BY_CORNERS(ONE(6), THREE(7, 22, a.odd_corner_in_line, a.edges_turned),
                   THREE(8, 24, a.odd_corner_in_line, a.edges_turned), TWO(9, 26, a.bent_apart),
                   TWO(10, 27, a.corners_turned), ONE(11));
    const efil_vector otherwise =
        BY_CORNERS(ONE(12), ONE(13), ONE(14), TWO(15, 28, a.edges_turned), ONE(16), ONE(17));
    const efil_vector if_even = otherwise ^ ((a.bent_edges | a.all_edges) & (if_bent_or_all ^ otherwise));
    return if_even ^ (a.odd_edges & (if_odd ^ if_even));
#undef ONE
#undef TWO
#undef THREE
#undef BY_CORNERS
}

#endif
