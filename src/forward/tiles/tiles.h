/* The tiled engine. The plane is cut into tiles of 48 by 48 cells, of which only those near live cells exist.
 * With 8 cells of its neighbours all round, a tile makes a window that gives its cells up to 8 generations
 * on.
 *
 * Rows whose surroundings are as they were one step ago would come out as they are, so only those near a
 * change are computed. Steps are of 8 or 4 generations, and whatever has a period that divides that sleeps.
 */
#ifndef EFIL_FORWARD_TILES_H
#define EFIL_FORWARD_TILES_H

#include "board/board.h"
#include "forward/kernel/window.h"

#include <efil/forward.h>

enum { EFIL_TILE_SIDE = 48, EFIL_TILE_MARGIN = 8 };

/* The work of stepping a tile, apart from its window's. */
enum { EFIL_TILE_COST = 80 };

/* A row's cells lie where they do in the window. */
#define EFIL_TILE_COLUMNS UINT64_C(0x00FFFFFFFFFFFF00)

typedef struct efil_tile {
    /* The present and the step before, which swap at each step. A row that differs between them is awake. */
    alignas(64) uint64_t rows[2][EFIL_TILE_SIDE];
    uint32_t around[3][3]; /* the tile at each [dy + 1][dx + 1]; tile 0, which stays empty, for none */
    int64_t x, y;          /* in tiles */
} efil_tile;

/* A bit for each row and for each column that a step has changed. */
typedef struct efil_change {
    uint64_t rows, columns;
    uint64_t fingerprint; /* of the window that it came from, if the step was watched */
} efil_change;

enum { EFIL_NOVELTY_SLOTS = 1 << 14 };

/* A sample of the windows that changed, to tell how many of them HashLife would have met before. */
typedef struct efil_novelty {
    uint64_t sampled, novel;
    uint16_t seen[EFIL_NOVELTY_SLOTS]; /* parts of fingerprints */
} efil_novelty;

enum { EFIL_TALLY_ROWS = 8, EFIL_TALLY_BANDS = EFIL_TILE_SIDE / EFIL_TALLY_ROWS };

/* What each band of a tile's rows held in each generation of the last step. It holds while the band sleeps.
 */
typedef struct efil_tile_tally {
    uint64_t populations[EFIL_TALLY_BANDS][EFIL_TILE_MARGIN];
    /* A bit for each live column, and in the lowest byte one for each live row. */
    uint64_t outlines[EFIL_TALLY_BANDS][EFIL_TILE_MARGIN];
} efil_tile_tally;

/* What a plane keeps while every generation is measured. */
typedef struct efil_tiles_trace {
    efil_tile_tally *tallies;                   /* by tile */
    atomic_llong populations[EFIL_TILE_MARGIN]; /* their sums */

    /* While the live cells' box holds `inner`, only the tiles that reach outside it, the rim, decide the box.
     */
    efil_rect inner;
    uint32_t *rim;
    size_t rim_count, rim_capacity;
    uint32_t sorted; /* the tiles below this are on the rim if they belong there */
    uint64_t looks;  /* at tiles on the rim, since `inner` was chosen */

    efil_measurement *next;
    uint64_t every, since_sample; /* in generations */
} efil_tiles_trace;

typedef struct efil_tiles {
    efil_tile *tiles;
    uint64_t *awake_rows; /* by tile */
    uint32_t *awake;      /* the tiles that have such rows */
    uint32_t *was_awake;  /* the list of the step before */
    efil_change *changes; /* by place in that list */
    uint32_t *slots;      /* a hash table of the tiles by position, of twice the capacity */
    uint32_t count, capacity, awake_count, sweep_at;
    int present;       /* which of a tile's `rows` */
    int stride;        /* the generations in the last step: sleep holds only for steps of that length */
    int64_t left, top; /* of tile (0, 0) */
    efil_circuit circuit;
    efil_novelty *novelty;   /* may be NULL; not the plane's own */
    efil_tiles_trace *trace; /* may be NULL */
    double work;             /* what the steps have cost so far, in about nanoseconds */
} efil_tiles;

/* Every other step, as HashLife looks at every 16th generation. */
static inline bool efil_tiles_watched(const efil_tiles *plane) { return plane->novelty && plane->present; }

/* Computes the next step of the awake tiles from place `first` to `end` - 1 in their list, and notes changes.
 */
typedef void efil_tiles_function(const efil_tiles *plane, uint32_t first, uint32_t end, efil_window *window);
EFIL_SIMD_DECLARE(efil_tiles_function, efil_tiles_step);
/* The same, and brings the trace's tallies up to date. */
EFIL_SIMD_DECLARE(efil_tiles_function, efil_tiles_step_and_tally);

/* Each does nothing if it has been done. */
efil_status efil_tiles_begin_trace(efil_tiles *plane, efil_job *job);
void efil_tiles_end_trace(efil_tiles *plane, efil_job *job);
/* Writes the samples that fall within the last step. */
efil_status efil_tiles_take_samples(efil_tiles *plane, efil_job *job);
void efil_tiles_forget_rim(efil_tiles_trace *trace, efil_rect inner);

/* How many threads are worth using on that many awake tiles. */
int efil_tiles_threads(double awake, const efil_job *job);

/* Whether there is memory for that many tiles, for them to grow, and for handing them on. */
bool efil_tiles_fit(double tiles, efil_job *job);

/* An empty plane, or NULL. */
efil_tiles *efil_tiles_new(const efil_rule *rule, efil_job *job);
/* The tile at a position, or 0. */
uint32_t efil_tiles_find(const efil_tiles *plane, int64_t x, int64_t y);
/* Finds it or makes it, which may move the plane's arrays. 0 if the job fails. */
uint32_t efil_tiles_make(efil_tiles *plane, int64_t x, int64_t y, efil_job *job);
/* Drops the tiles that are empty and asleep, and renumbers the others. */
void efil_tiles_sweep(efil_tiles *plane);
void efil_tiles_free(efil_tiles *plane, efil_job *job);

/* The rows and columns of a tile that have live cells. */
efil_change efil_tiles_occupied(const efil_tiles *plane, uint32_t tile);

/* Fills an empty plane. */
efil_status efil_tiles_load(efil_tiles *plane, const efil_board *board, efil_job *job);
/* The live cells' box: all 0 if there are none. */
efil_rect efil_tiles_box(const efil_tiles *plane);
efil_status efil_tiles_store(const efil_tiles *plane, efil_job *job, efil_board *board);

#endif
