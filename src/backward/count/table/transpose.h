/* Bringing each tile of a table together with its *image* across the diagonal, which another peer may hold. A
 * band's tiles are those of its lines from the diagonal rightwards, and their images. Bands are independent.
 */
#ifndef EFIL_BACKWARD_COUNT_TABLE_TRANSPOSE_H
#define EFIL_BACKWARD_COUNT_TABLE_TRANSPOSE_H

#include "backward/count/natural.h"
#include "backward/count/table/table.h"
#include "distribute/peers.h"

typedef struct efil_transposition {
    const efil_table_shape *shape;
    void *const *tables;
    size_t table_count;
    /* If this is NULL, tiles are swapped with their images. Otherwise they are multiplied by them, state by
     * state, and the products of tables i and j are added to sums[i + j]. */
    efil_wide_sum *sums;
} efil_transposition;

static inline size_t efil_table_bands(const efil_table_shape *shape) {
    return (shape->lines + EFIL_BAND_LINES - 1) / EFIL_BAND_LINES;
}

/* Takes those tiles of a band whose images this peer holds too. */
void efil_transpose_held(const efil_transposition *task, size_t band);
/* Takes all the other tiles of some bands. */
efil_status efil_transpose_shared(const efil_transposition *task, size_t first_band, size_t end_band,
                                  efil_peers *peers);

#endif
