/* What sweeps that are saved, or shared among peers, have in common. docs/long-runs.md gives the formats. */
#ifndef EFIL_BACKWARD_COUNT_SAVING_H
#define EFIL_BACKWARD_COUNT_SAVING_H

#include "backward/count/lattice.h"
#include "backward/count/natural.h"
#include "distribute/bookmark.h"
#include "distribute/snapshot.h"

enum { EFIL_SNAPSHOT_OF_TABLES = 1, EFIL_SNAPSHOT_OF_LISTS = 2 };

/* More than any number in a sweep of this lattice has. */
static inline size_t efil_most_limbs(const efil_lattice *lattice) { return lattice->height + 64; }

static inline efil_status efil_count_refuse_plan(efil_job *job) {
    return efil_fail(job, EFIL_BAD_INPUT, "the saved plan does not fit this count");
}

void efil_natural_save(const efil_natural *number, efil_snapshot *snapshot);
/* Adds the number that was saved. */
efil_status efil_natural_restore(efil_natural *number, const efil_lattice *lattice, efil_snapshot *snapshot);

/* A count's bookmark is a string of words that says where it has got to, and then its sum so far. */
efil_status efil_count_leave_bookmark(efil_bookmark *bookmark, const void *place, size_t size,
                                      const efil_natural *sum, efil_job *job);
/* Adds the sum, and gives the place, which is a whole number of units. The bookmark may be NULL. */
efil_status efil_count_open_bookmark(const efil_bookmark *bookmark, size_t unit, efil_job *job,
                                     efil_natural *sum, efil_span *place);

/* Where a part has got to that takes in turn the values of its pins, and for each the starts. */
typedef struct efil_cursor {
    efil_bookmark *bookmark; /* may be NULL */
    uint64_t values;
    uint64_t first; /* the starts before this state are left out */
} efil_cursor;

/* Moves it to where its bookmark was left, if there is one, and adds the sum up to there. */
efil_status efil_cursor_resume(efil_cursor *cursor, efil_job *job, efil_natural *sum);

/* Says that `sum` has all that comes before this start. */
static inline efil_status efil_cursor_reach(const efil_cursor *cursor, uint64_t start,
                                            const efil_natural *sum, efil_job *job) {
    if (!efil_bookmark_is_due(cursor->bookmark)) return EFIL_OK;
    const uint64_t place[] = {cursor->values, start};
    return efil_count_leave_bookmark(cursor->bookmark, place, sizeof place, sum, job);
}

/* Adds every peer's `share` to `sum`. If that fails, the sum is spoiled. */
efil_status efil_natural_add_shares(efil_natural *sum, const efil_natural *share, efil_peers *peers,
                                    efil_job *job);

#endif
