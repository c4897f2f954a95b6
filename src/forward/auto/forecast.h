/* What the engines would cost. Costs are in about nanoseconds; a rate is the cost of one generation. */
#ifndef EFIL_FORWARD_AUTO_FORECAST_H
#define EFIL_FORWARD_AUTO_FORECAST_H

#include "board/board.h"
#include "board/tree/tree.h"
#include "forward/kernel/circuit.h"

/* The dense engine's rate on a pattern with that box; infinite if it would not fit in memory. */
double efil_dense_rate(efil_circuit_kind kind, efil_rect box, efil_job *job);

/* The tiled engine's rate, from a sample of windows in a board's box. */
double efil_sample_tiles_rate(const efil_board *board, efil_rect box, const efil_circuit *circuit,
                              const efil_job *job);

/* The same, from two steps of a copy, and the threads that it counts on. */
efil_status efil_try_tiles_rate(efil_tree *tree, const efil_rule *rule, efil_job *job, double *rate,
                                int *threads);

#endif
