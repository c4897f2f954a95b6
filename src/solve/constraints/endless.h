/* The search of an endless system. All threads share one trail, so that none repeats another's work, and they
 * meet every few milliseconds to deal out the most promising states. A checkpoint holds the trail and those
 * states. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ENDLESS_H
#define EFIL_SOLVE_CONSTRAINTS_ENDLESS_H

#include "solve/constraints/collector.h"
#include "solve/constraints/rows/levels.h"

/* Runs on the collector's job. With a checkpoint, `saved` gets the answers. */
efil_status efil_search_endless(efil_collector *collector, const efil_levels *levels,
                                efil_checkpoint *checkpoint, efil_bytes *saved);

#endif
