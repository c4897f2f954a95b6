/* efil: Conway's Game of Life, forwards and backwards.
 *
 * A call that can fail returns an efil_status and, if `error` is not NULL, says why there. It then leaves
 * its results unset and leaks nothing. The library never prints, exits or keeps global state: threads may
 * use separate handles freely, and may share a board that none of them changes.
 *
 * x goes right and y goes down. Sizes are width first.
 */
#ifndef EFIL_H
#define EFIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define EFIL_VERSION "1.0.0"

/* ---- Status ---------------------------------------------------------------------------------------- */

typedef enum efil_status {
    EFIL_OK,
    EFIL_NO,            /* a proven "no": there is no such ancestor, or the proof does not hold */
    EFIL_BAD_INPUT,     /* a file or an argument is wrong, or is past a stated limit */
    EFIL_IO_ERROR,      /* a read or a write failed */
    EFIL_OUT_OF_TIME,   /* the budget's time ran out; the answer is unknown */
    EFIL_OUT_OF_MEMORY, /* the budget's or the system's memory ran out, or a thread would not start */
    EFIL_OUT_OF_REACH,  /* the job is too large for any method here; the answer is unknown */
    EFIL_CANCELLED,     /* the progress callback asked to stop */
    EFIL_INTERNAL_ERROR /* a self-check failed, so the answer was withheld */
} efil_status;

typedef struct efil_error {
    efil_status status;
    uint64_t line;     /* the line of the input at fault, from 1; 0 if there is none */
    char message[400]; /* the cause, with no control characters */
} efil_error;

/* Makes text safe for a terminal: control characters, C1 included, become '?', and tabs become spaces. */
void efil_make_printable(char *text);

/* ---- Budget ---------------------------------------------------------------------------------------- */

typedef enum efil_simd {
    EFIL_SIMD_AUTO, /* the widest that this processor has */
    EFIL_SIMD_SCALAR,
    EFIL_SIMD_SSE2,
    EFIL_SIMD_AVX2,
    EFIL_SIMD_AVX512,
    EFIL_SIMD_NEON
} efil_simd;

bool efil_simd_available(efil_simd simd);

typedef struct efil_progress {
    const char *stage; /* what is being done, such as "counting" */
    double fraction;   /* how much of the stage is done, from 0 to 1; negative if unknown */
} efil_progress;

typedef struct efil_checkpoint efil_checkpoint;
typedef struct efil_cluster efil_cluster;

/* What one call may use. A zeroed budget, or NULL, gives the defaults. */
typedef struct efil_budget {
    int threads;    /* 0: one for each processor */
    double seconds; /* 0: no limit */
    size_t memory;  /* bytes; 0: a safe share of what the machine or its cgroup allows */
    efil_simd simd;
    /* Called about 20 times a second, by one of the call's threads at a time. Return false to cancel. */
    bool (*on_progress)(void *context, const efil_progress *progress);
    void *context;
    efil_checkpoint *checkpoint; /* where a count or a batch saves its work, or NULL */
    const efil_cluster *cluster; /* the other processes that share a count or a batch, or NULL */
} efil_budget;

/* ---- Wide integers --------------------------------------------------------------------------------- */

/* A generation, population or coordinate: two's complement, lowest word first. It is wide enough for the
 * area that a pattern can cover in 2^EFIL_MAX_GENERATION_BITS generations. */
enum { EFIL_INT_WORDS = 40, EFIL_INT_TEXT_SIZE = 776, EFIL_MAX_GENERATION_BITS = 1024 };
typedef struct efil_int {
    uint64_t words[EFIL_INT_WORDS];
} efil_int;

efil_int efil_int_of(int64_t value);
/* Reads "1000000", "1e6", "2.5e9" or "2^20", from 0 to 2^EFIL_MAX_GENERATION_BITS. */
efil_status efil_int_parse(const char *text, efil_int *value, efil_error *error);
/* Writes the value in decimal and returns `text`. */
char *efil_int_format(const efil_int *value, char text[EFIL_INT_TEXT_SIZE]);
/* False if the value does not fit. */
bool efil_int_to_int64(const efil_int *value, int64_t *narrow);
double efil_int_to_double(const efil_int *value);
efil_int efil_int_add(const efil_int *a, const efil_int *b);
efil_int efil_int_subtract(const efil_int *a, const efil_int *b);
/* Negative, zero or positive as a is below, equal to or above b. */
int efil_int_compare(const efil_int *a, const efil_int *b);
int efil_int_sign(const efil_int *value);

/* ---- Rules and topologies -------------------------------------------------------------------------- */

/* A neighbourhood is a 9-bit number: NW 256, N 128, NE 64, W 32, centre 16, E 8, SW 4, S 2, SE 1. */
typedef struct efil_rule {
    uint64_t table[8];        /* bit n is the next state of neighbourhood n */
    bool totalistic;          /* only the number of live neighbours matters; then the masks are set */
    uint16_t birth, survival; /* bit k: born, or survives, with k live neighbours */
} efil_rule;

enum { EFIL_RULE_TEXT_SIZE = 128 };

/* Reads "B3/S23", "23/3", "Life", the V and H suffixes, Hensel letters, "MAP..." and "W30". */
efil_status efil_rule_parse(const char *text, efil_rule *rule, efil_error *error);
/* Writes the rule's canonical name and returns `text`. */
char *efil_rule_format(const efil_rule *rule, char text[EFIL_RULE_TEXT_SIZE]);

typedef enum efil_surface {
    EFIL_SURFACE_DEFAULT, /* in efil_overrides only: as the file says */
    EFIL_PLANE,
    EFIL_BOUNDED,
    EFIL_TORUS,
    EFIL_PATCH, /* backwards only: what happens outside the specified cells is ignored */
    EFIL_KLEIN_BOTTLE,
    EFIL_CROSS_SURFACE,
    EFIL_SPHERE
} efil_surface;

typedef struct efil_topology {
    efil_surface surface;
    int64_t width, height;    /* 0 on the plane */
    int64_t shift_x, shift_y; /* how far x moves across the top and bottom edges, and y across the sides */
    bool twist_x, twist_y; /* whether x is mirrored across the top and bottom edges, and y across the sides */
} efil_topology;

/* "plane", "bounded", "torus", "patch", "klein-bottle", "cross-surface" or "sphere". */
const char *efil_surface_name(efil_surface surface);

/* ---- Boards ---------------------------------------------------------------------------------------- */

/* Cells, a rule, a topology and a generation. */
typedef struct efil_board efil_board;

typedef enum efil_cell { EFIL_DEAD, EFIL_LIVE, EFIL_UNSPECIFIED } efil_cell;

typedef enum efil_format {
    EFIL_FORMAT_DEFAULT, /* when writing: the format that the board was read from */
    EFIL_FORMAT_GRID,
    EFIL_FORMAT_RLE,
    EFIL_FORMAT_CELLS,
    EFIL_FORMAT_LIFE105,
    EFIL_FORMAT_LIFE106,
    EFIL_FORMAT_MACROCELL,
    EFIL_FORMAT_APGCODE,
    EFIL_FORMAT_PNG,
    EFIL_FORMAT_CSV,
    EFIL_FORMAT_CONTEST
} efil_format;

typedef struct efil_rect {
    int64_t left, top, width, height;
} efil_rect;

typedef struct efil_box {
    efil_int left, top, width, height;
} efil_box;

typedef struct efil_stats {
    efil_int generation, population;
    efil_box box; /* of the live cells; all 0 if there are none */
} efil_stats;

/* What to use in place of a file's own rule and topology. Zeroed, or NULL, it changes nothing. */
typedef struct efil_overrides {
    const char *rule;      /* may end in a grid such as ":T30,20" */
    efil_surface surface;  /* plane, bounded, torus or patch */
    int64_t width, height; /* a grid of this size, centred on the frame; 0: the frame itself */
} efil_overrides;

/* An empty B3/S23 board whose frame has its top-left at (0, 0): a bounded grid, but for `overrides`. */
efil_status efil_board_new(int64_t width, int64_t height, const efil_overrides *overrides,
                           const efil_budget *budget, efil_board **board, efil_error *error);
/* The same, with each cell live by chance `density`. A seed gives the same board on every machine. */
efil_status efil_soup(int64_t width, int64_t height, double density, uint64_t seed,
                      const efil_overrides *overrides, const efil_budget *budget, efil_board **board,
                      efil_error *error);
efil_status efil_board_copy(const efil_board *board, const efil_budget *budget, efil_board **copy,
                            efil_error *error);
void efil_board_free(efil_board *board);

const efil_rule *efil_board_rule(const efil_board *board);
const efil_topology *efil_board_topology(const efil_board *board);
const efil_int *efil_board_generation(const efil_board *board);
efil_format efil_board_format(const efil_board *board);
/* A finite board's grid, or the rectangle that a file declared. False if it is just the live cells' box. */
bool efil_board_frame(const efil_board *board, efil_rect *frame);
efil_status efil_board_measure(const efil_board *board, const efil_budget *budget, efil_stats *stats,
                               efil_error *error);

efil_cell efil_board_cell(const efil_board *board, int64_t x, int64_t y);
/* The cell must be inside the frame. */
efil_status efil_board_set_cell(efil_board *board, int64_t x, int64_t y, efil_cell cell, efil_error *error);

/* ---- Output ---------------------------------------------------------------------------------------- */

/* Somewhere to write to. After a failed write every later call fails too. */
typedef struct efil_output efil_output;

/* An existing file is replaced only by efil_output_commit. A name that ends in ".gz" is compressed. */
efil_status efil_output_open(const char *path, efil_output **output, efil_error *error);
/* The descriptor stays open. */
efil_status efil_output_open_descriptor(int descriptor, efil_output **output, efil_error *error);
efil_status efil_output_open_memory(efil_output **output, efil_error *error);
efil_status efil_output_write(efil_output *output, const void *bytes, size_t size, efil_error *error);
efil_status efil_output_flush(efil_output *output, efil_error *error);
/* Ends the output and puts the file in its place. */
efil_status efil_output_commit(efil_output *output, efil_error *error);
/* What has been written to memory, with a NUL after it. `size` may be NULL. */
const char *efil_output_bytes(efil_output *output, size_t *size);
/* A file that was not committed is discarded. */
void efil_output_free(efil_output *output);

/* ---- Forwards -------------------------------------------------------------------------------------- */

typedef enum efil_engine {
    EFIL_ENGINE_AUTO,
    EFIL_ENGINE_DENSE,
    EFIL_ENGINE_TILES,
    EFIL_ENGINE_HASHLIFE
} efil_engine;

/* Advances the board in place. After a failure it is as it was. */
efil_status efil_step(efil_board *board, uint64_t generations, const efil_budget *budget, efil_error *error);

/* A board in motion, for many steps, a chosen engine, or generations past 2^64. */
typedef struct efil_run efil_run;

/* The run takes the board over, even if the call fails, so that a large one is never held twice. */
efil_status efil_run_new(efil_board *board, efil_engine engine, const efil_budget *budget, efil_run **run,
                         efil_error *error);
/* After a failure the run can only be freed. */
efil_status efil_run_advance(efil_run *run, const efil_int *generations, const efil_budget *budget,
                             efil_error *error);
efil_status efil_run_measure(efil_run *run, const efil_budget *budget, efil_stats *stats, efil_error *error);
/* The board as it is now. It belongs to the run, and is valid until the run's next call. */
efil_status efil_run_board(efil_run *run, const efil_budget *budget, const efil_board **board,
                           efil_error *error);
void efil_run_free(efil_run *run);

#if __has_include("parts/formats.h")
#include "parts/formats.h"
#endif
#if __has_include("parts/identify.h")
#include "parts/identify.h"
#endif
#if __has_include("parts/count.h")
#include "parts/count.h"
#endif
#if __has_include("parts/search.h")
#include "parts/search.h"
#endif
#if __has_include("parts/picture.h")
#include "parts/picture.h"
#endif
#if __has_include("parts/cluster.h")
#include "parts/cluster.h"
#endif

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
