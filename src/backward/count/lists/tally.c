#include "backward/count/lists/tally.h"

#include "base/array.h"
#include "base/minmax.h"

#include <string.h>

/* Four to eight slots for each row, or else one for every possible row. */
static int bits_for(const efil_tally *tally, size_t rows) {
    return efil_min(64 - __builtin_clzll(rows | 1) + 2, tally->width);
}

static efil_status rebuild(efil_tally *tally, int bits, efil_job *job) {
    size_t slots = (size_t)1 << bits;
    if (bits > tally->capacity_bits) {
        uint32_t *rows = efil_resize(job, tally->rows, slots, sizeof *rows);
        if (rows) tally->rows = rows;
        efil_release(job, tally->slots);
        tally->slots = efil_alloc(job, slots, sizeof *tally->slots);
        if (!rows || !tally->slots) return efil_failure(job);
        tally->capacity_bits = bits;
    }
    tally->slot_bits = bits;
    memset(tally->slots, 0, slots * sizeof *tally->slots);
    for (size_t i = 0; i < tally->count; i++) *efil_tally_slot(tally, tally->rows[i]) = (uint32_t)i + 1;
    return EFIL_OK;
}

efil_status efil_tally_clear(efil_tally *tally, int width, size_t limbs, size_t expected, efil_job *job) {
    if (tally->count) memset(tally->ways, 0, tally->count * tally->limbs * sizeof *tally->ways);
    tally->count = 0;
    tally->width = width;
    tally->limbs = limbs;
    return rebuild(tally, bits_for(tally, expected), job);
}

efil_status efil_tally_reserve(efil_tally *tally, size_t more, efil_job *job) {
    size_t rows = tally->count + more, words = rows * tally->limbs + 1;
    EFIL_TRY(EFIL_RESERVE(tally->ways, tally->ways_capacity, words, job));
    int bits = bits_for(tally, rows);
    return bits > tally->slot_bits ? rebuild(tally, bits < tally->width ? bits + 1 : bits, job) : EFIL_OK;
}

void efil_tally_free(efil_tally *tally, efil_job *job) {
    efil_release(job, tally->rows);
    efil_release(job, tally->ways);
    efil_release(job, tally->slots);
    *tally = (efil_tally){0};
}
