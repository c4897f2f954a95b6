/* How far a sweep of tables has got: all that its snapshot holds. */
#ifndef EFIL_BACKWARD_COUNT_TABLE_PROGRESS_H
#define EFIL_BACKWARD_COUNT_TABLE_PROGRESS_H

#include "backward/count/table/digits.h"
#include "backward/count/table/table.h"

typedef struct efil_table_side {
    size_t layer;
    efil_direction direction;
    void **tables;
    size_t table_count;
    uint64_t top; /* all of the top table, ORed: it alone may be longer than a digit */
} efil_table_side;

/* A step is taken in stages, each a row of independent items, between any two of which it can be saved. */
typedef enum efil_table_stage {
    EFIL_BETWEEN_STEPS,
    EFIL_STEPPING,
    EFIL_TRANSPOSING,
    EFIL_JOINING,
    EFIL_SQUARING
} efil_table_stage;

typedef struct efil_table_progress {
    efil_table_side ends[2]; /* by direction; one with no table has not begun */
    efil_table_stage under_way;
    atomic_size_t items_done;
    size_t steps_done;
    uint64_t next_top;  /* of the lines that have been stepped */
    efil_natural total; /* of the lines that have been joined */
} efil_table_progress;

/* If it fails on any peer, it fails on all. */
efil_status efil_side_add_table(efil_table_side *end, const efil_table_shape *shape, efil_peers *peers,
                                efil_job *job);
void efil_side_drop_tables(efil_table_side *end, efil_job *job);

efil_status efil_table_progress_save(const efil_table_progress *at, const efil_table_pass *pass,
                                     const efil_table_shape *shape, efil_snapshot *snapshot);
/* Reads all that follows the pass. */
efil_status efil_table_progress_restore(efil_table_progress *at, const efil_table_shape *shape,
                                        const efil_lattice *lattice, efil_snapshot *snapshot);

#endif
