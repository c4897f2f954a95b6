/* The CSV files of Kaggle's reverse-Life contests.
 *
 *     2020   id,delta,start_0,...,stop_0,...   a torus, with its cells row by row
 *     2013   id,delta,start.1,...,stop.1,...   a bounded grid, with its cells column by column
 *
 * Boards are square, and of any size. */
#ifndef EFIL_BACKWARD_KAGGLE_CSV_H
#define EFIL_BACKWARD_KAGGLE_CSV_H

#include "backward/kaggle/batch.h"

extern const char *const efil_side_names[2];

enum { EFIL_COLUMN_NAME_SIZE = 32 };

/* Writes a cell's column name and returns `name`. */
char *efil_kaggle_column_name(const efil_batch *batch, efil_side side, int64_t cell,
                              char name[EFIL_COLUMN_NAME_SIZE]);

#endif
