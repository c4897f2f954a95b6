/* Finds the rows that can follow a batch of states which share their middle row.
 *
 * The row ahead is built from its last column to its first, breadth first. Each partial row carries a word
 * with a bit for each row behind that still goes with it, so one AND checks a column for the whole batch. It
 * is dropped when that word is empty, or when the sieve shows that it cannot be completed. */
#ifndef EFIL_BACKWARD_COUNT_LISTS_MATCHER_H
#define EFIL_BACKWARD_COUNT_LISTS_MATCHER_H

#include "backward/count/strips/strips.h"

enum { EFIL_BATCH = 32, EFIL_MATCH_BLOCK = 256 };
/* A thread that matches is started only if there is memory for so many of its workspaces, for its buffers. */
enum { EFIL_ROOM_PER_WORKSPACE = 32 };

/* Bit i of `sources[k]` says that row i of the batch goes with `rows[k]`. Return false to stop. */
typedef bool efil_match_taker(void *context, const uint32_t *rows, const uint32_t *sources, size_t count);

typedef struct efil_partial_rows {
    uint32_t rows[2 * EFIL_MATCH_BLOCK + 16], sources[2 * EFIL_MATCH_BLOCK + 16];
} efil_partial_rows;

/* One thread's workspace: allocate it, set the first two fields, and aim it at each middle row in turn. */
typedef struct efil_matcher {
    const efil_transfer *transfer;
    efil_sieve sieve;

    uint32_t middle;
    efil_match_taker *take;
    void *context;
    /* By centre column and triple ahead: the rows of the batch that pass that check. Entries past the eighth
     * are spare. */
    _Alignas(64) uint32_t passing[EFIL_MAX_WIDTH][16];
    /* By the column at which a window starts: those from which the rest of a row can pass the sieve. */
    _Alignas(64) uint64_t viable[(EFIL_MAX_WIDTH + EFIL_MAX_SPAN) << (EFIL_MAX_SPAN - 6)];
    efil_partial_rows levels[EFIL_MAX_WIDTH + 2];
} efil_matcher;

typedef struct efil_match_kernels {
    /* False if no row at all can follow this one. */
    bool (*aim)(efil_matcher *matcher, uint32_t middle);
    /* Hands over each matching row once. `count` is from 1 to EFIL_BATCH. False if the taker stopped it. */
    bool (*match)(efil_matcher *matcher, const uint32_t *behind, size_t count, efil_match_taker *take,
                  void *context);
    /* For each of some rows that a taker is given, how many rows could lie behind the middle one. The
     * transfer goes the other way, and is under 32 wide. `ways` has room for a whole efil_partial_rows. */
    void (*count_behind)(const efil_transfer *back, uint32_t middle, const uint32_t *rows, size_t count,
                         uint32_t *ways);
} efil_match_kernels;

EFIL_SIMD_DECLARE(extern const efil_match_kernels, efil_match_kernels);

#endif
