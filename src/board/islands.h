/* A pattern's live 64x64 blocks, grouped into islands: blocks within some reach of each other, across or
 * diagonally, are on one island. */
#ifndef EFIL_BOARD_ISLANDS_H
#define EFIL_BOARD_ISLANDS_H

#include "board/board.h"
#include "board/tree/tree.h"

typedef struct efil_island_block {
    int64_t x, y; /* in blocks */
    size_t island;
    uint64_t rows[EFIL_BLOCK_SIDE];
} efil_island_block;

/* Zeroed, it may be freed. */
typedef struct efil_islands {
    efil_island_block *blocks; /* island by island */
    size_t count, capacity;
    int64_t left, top; /* of block (0, 0) */
} efil_islands;

/* EFIL_OUT_OF_REACH if the pattern has too many blocks to visit. */
efil_status efil_check_blocks(const efil_board *board, efil_job *job);
/* As efil_tree_visit, for a board in either form. `box` is its live cells'. */
bool efil_visit_blocks(const efil_board *board, efil_rect box, efil_block_visitor *visit, void *context);

/* `box` is the board's live cells'. With a `reach` of 1, blocks must touch. It fails as efil_check_blocks
 * does. */
efil_status efil_find_islands(const efil_board *board, efil_rect box, int reach, efil_job *job,
                              efil_islands *islands);
void efil_islands_free(efil_islands *islands, efil_job *job);

/* The first block after the island that begins at block `first`. */
size_t efil_island_end(const efil_islands *islands, size_t first);

/* A sparse board on the plane, under `model`'s rule, with those blocks from `first` to `end` - 1 that are on
 * one island. The caller releases it even after a failure. */
efil_status efil_island_board(const efil_islands *islands, size_t first, size_t end, size_t island,
                              const efil_board *model, efil_job *job, efil_board **board);

#endif
