/* How far a part has got, in a few bytes from which any solver can go on with it. A checkpoint keeps each
 * unfinished part's latest. */
#ifndef EFIL_DISTRIBUTE_BOOKMARK_H
#define EFIL_DISTRIBUTE_BOOKMARK_H

#include "distribute/packing.h"

typedef struct efil_bookmark {
    efil_span saved; /* where to start; empty for the beginning. It may come from a file. */
    void (*leave)(struct efil_bookmark *bookmark, efil_span place);
    double started, left; /* when the part was started, and when the last bookmark was left */
} efil_bookmark;

/* Bookmarks grow rarer as a part grows old, so that short runs gain from them and long ones do not pay. NULL
 * is never due. */
static inline bool efil_bookmark_is_due(const efil_bookmark *bookmark) {
    const double least_pause = 0.01, longest_pause = 2, share_at_risk = 0.25;
    if (!bookmark) return false;
    double pause = efil_now() - bookmark->left;
    return pause > longest_pause ||
           pause > least_pause + share_at_risk * (bookmark->left - bookmark->started);
}

#endif
