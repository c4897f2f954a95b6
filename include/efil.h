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

/* ---- Reading and writing boards -------------------------------------------------------------------- */

/* The boards of one input, in turn. The format is told from the content; files may be gzipped. */
typedef struct efil_reader efil_reader;

efil_status efil_reader_open(const char *path, const efil_overrides *overrides, const efil_budget *budget,
                             efil_reader **reader, efil_error *error);
/* The descriptor stays open. */
efil_status efil_reader_open_descriptor(int descriptor, const efil_overrides *overrides,
                                        const efil_budget *budget, efil_reader **reader, efil_error *error);
/* The bytes must outlive the reader. */
efil_status efil_reader_open_memory(const void *bytes, size_t size, const efil_overrides *overrides,
                                    const efil_budget *budget, efil_reader **reader, efil_error *error);
efil_format efil_reader_format(const efil_reader *reader);
/* Sets `board` to NULL after the last one. After a failure the reader can only be freed. */
efil_status efil_reader_next(efil_reader *reader, const efil_budget *budget, efil_board **board,
                             efil_error *error);
void efil_reader_free(efil_reader *reader);

/* The one board in a file, or in a string. */
efil_status efil_board_load(const char *path, const efil_overrides *overrides, const efil_budget *budget,
                            efil_board **board, efil_error *error);
efil_status efil_board_parse(const char *text, const efil_overrides *overrides, const efil_budget *budget,
                             efil_board **board, efil_error *error);

/* What the board's file said of it, with no control characters; "" if nothing. Comment lines end in '\n'. */
const char *efil_board_name(const efil_board *board);
const char *efil_board_author(const efil_board *board);
const char *efil_board_comments(const efil_board *board);

/* Boards in one output are separated by an empty line. A board that the format cannot hold, or that would be
 * absurdly large in it, is EFIL_BAD_INPUT before any of it is written. EFIL_FORMAT_DEFAULT is the board's own
 * format if that can hold it, or else plaintext for '?' cells and RLE for a pattern with no apgcode. */
efil_status efil_board_write(const efil_board *board, efil_format format, efil_output *output,
                             const efil_budget *budget, efil_error *error);
/* What writing the board in this format would leave out, such as "the rule"; NULL if nothing. */
const char *efil_format_omits(efil_format format, const efil_board *board);

/* "grid", "rle", "cells", "life105", "life106", "mc", "apgcode", "png", "csv" or "contest". */
const char *efil_format_name(efil_format format);
/* The format of such a name, or of a path's extension; EFIL_FORMAT_DEFAULT if there is none. */
efil_format efil_format_named(const char *name);
efil_format efil_format_of_path(const char *path);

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

/* ---- Identifying ----------------------------------------------------------------------------------- */

typedef enum efil_kind {
    EFIL_EMPTY,
    EFIL_STILL_LIFE,
    EFIL_OSCILLATOR,
    EFIL_SPACESHIP,
    EFIL_DIES,   /* no cell is left from `generation` on */
    EFIL_SETTLES /* from `generation` on it is periodic, apart from ships that escape for ever */
} efil_kind;

typedef struct efil_identity {
    efil_kind kind;
    uint64_t period;     /* for EFIL_SETTLES, of what the ships leave behind */
    int64_t dx, dy;      /* how far that moves in one period */
    efil_int generation; /* the first at which it is in its final course, on the board's own count */
    uint64_t population; /* at that generation, with the ships */
    /* Canonical, such as "xq4_153". For a pattern too large to encode it has the form "ov_p30". NULL for one
     * that dies or settles, or that is periodic only thanks to the edges of a finite grid. */
    char *apgcode;
} efil_identity;

/* "empty", "still life", "oscillator", "spaceship", "dies" or "settles". */
const char *efil_kind_name(efil_kind kind);

/* Runs a copy of the board until its fate is proved. Nothing moves on a finite grid: a glider on a torus is
 * an oscillator. EFIL_OUT_OF_REACH if it has not settled within `generations`, or has a longer period. 0
 * means 100,000, and also gives up on a pattern that has grown sixteenfold and past a million cells. */
efil_status efil_identify(const efil_board *board, uint64_t generations, const efil_budget *budget,
                          efil_identity *identity, efil_error *error);
/* Frees what an identity holds. */
void efil_identity_free(efil_identity *identity);

/* ---- Counting parents ------------------------------------------------------------------------------ */

/* These calls take any rule and topology, and unspecified cells. On the plane a parent must lie within the
 * board's frame grown by `margin`; elsewhere the margin is ignored. Parents can be at most 32 cells along
 * their shorter side: past that, or if the work would be hopeless, a call fails at once with
 * EFIL_OUT_OF_REACH. */

/* What counting has learnt from earlier boards. It makes a run of tiny boards far quicker, and serves one
 * thread at a time. */
typedef struct efil_count_cache efil_count_cache;

efil_status efil_count_cache_new(efil_count_cache **cache, efil_error *error);
void efil_count_cache_free(efil_count_cache *cache);

/* The exact number of parents, in decimal. `cache` may be NULL. With little memory it takes longer. It uses
 * the budget's checkpoint and cluster. */
efil_status efil_count(const efil_board *board, int64_t margin, efil_count_cache *cache,
                       const efil_budget *budget, char **count, efil_error *error);
void efil_count_free(char *count);

typedef struct efil_estimate {
    /* The count, if that proved cheap, for efil_count_free; otherwise NULL, and the rest is set. */
    char *exact;
    /* Base-10 logarithms, since a count can pass any double. `low` and `high` bound a 95% interval, unless
     * the random trials disagreed too much to give one. */
    double value, low, high;
    bool has_interval;
    uint64_t trials;
} efil_estimate;

/* With no time limit, a seed gives the same estimate on any number of threads. With one, the call uses all of
 * it to tighten the interval. EFIL_OUT_OF_REACH if no trial found a parent, which does not show that there is
 * none. */
efil_status efil_count_estimate(const efil_board *board, int64_t margin, uint64_t seed,
                                const efil_budget *budget, efil_estimate *estimate, efil_error *error);

typedef struct efil_shares {
    efil_rect frame; /* of a parent, in the board's coordinates */
    double *cells;   /* row by row, each from 0 to 1 */
} efil_shares;

/* For each cell of a parent, the share of parents in which it is live. EFIL_NO if there is no parent. */
efil_status efil_count_cells(const efil_board *board, int64_t margin, const efil_budget *budget,
                             efil_shares *shares, efil_error *error);
void efil_shares_free(efil_shares *shares);

/* ---- Ancestors ------------------------------------------------------------------------------------- */

/* These calls take any rule and topology, and boards with unspecified cells. Every ancestor has been stepped
 * forwards and compared with the board before it is handed over. EFIL_NO is a proof that there is none, and
 * the error's message says exactly what was ruled out. A search that merely fails gives EFIL_OUT_OF_TIME,
 * EFIL_OUT_OF_MEMORY or EFIL_OUT_OF_REACH. */

typedef enum efil_goal {
    EFIL_GOAL_NATURAL,  /* a sparse ancestor, like those that the rule makes of a random board */
    EFIL_GOAL_SMALLEST, /* the fewest live cells; if a limit comes first, the best so far */
    EFIL_GOAL_NEAREST   /* failing an ancestor, the closest miss found in the time: 10 seconds unless set */
} efil_goal;

/* Zeroed, or NULL, it gives the defaults. */
typedef struct efil_back_options {
    efil_goal goal;
    /* On the plane an ancestor lies within `margin` cells of the frame. Without one, efil_back widens its
     * search until that is settled, and the other calls take 1. */
    bool has_margin;
    int64_t margin;
    uint64_t seed;
} efil_back_options;

typedef struct efil_ancestor {
    efil_board *board; /* the caller's to free; its generation is counted down, but not below 0 */
    uint64_t misses;   /* the cells in which its future differs; 0 but for EFIL_GOAL_NEAREST */
    bool smallest;     /* it is proved that no ancestor within the margin has fewer live cells */
    int64_t margin;    /* on the plane, the margin that was searched */
} efil_ancestor;

/* Finds a board that becomes this one after so many generations. */
efil_status efil_back(const efil_board *board, uint64_t generations, const efil_back_options *options,
                      const efil_budget *budget, efil_ancestor *found, efil_error *error);

/* The board is valid only during the call. Return false to stop; that is not a failure. */
typedef bool efil_board_taker(void *context, const efil_board *board);

/* Hands over every ancestor once, mirror images included, as it is found. */
efil_status efil_back_all(const efil_board *board, uint64_t generations, const efil_back_options *options,
                          efil_board_taker *take, void *context, const efil_budget *budget,
                          efil_error *error);
/* Hands over `count` independent ancestors, each drawn uniformly from all of them. EFIL_OUT_OF_REACH if they
 * can be neither counted nor listed. */
efil_status efil_back_random(const efil_board *board, uint64_t generations, const efil_back_options *options,
                             uint64_t count, efil_board_taker *take, void *context, const efil_budget *budget,
                             efil_error *error);

/* ---- Gardens of Eden ------------------------------------------------------------------------------- */

/* Zeroed, or NULL, it asks for the verdict alone. */
typedef struct efil_eden_options {
    bool shrink;       /* find an orphan from which no specified cell can be dropped */
    const char *proof; /* a directory, made if need be, for board.cells, formula.cnf and proof.drat */
    uint64_t seed;
} efil_eden_options;

/* EFIL_OK if the board has no parent at all, and EFIL_NO if it has one. On the plane, parents of any size
 * count, endless ones too; for rules other than B3/S23 that can be EFIL_OUT_OF_REACH.
 *
 * `orphan` may be NULL. It gets the board that was shown to have no parent, which is also the one in the
 * proof: on the plane, a patch. */
efil_status efil_eden(const efil_board *board, const efil_eden_options *options, const efil_budget *budget,
                      efil_board **orphan, efil_error *error);

/* Checks that the clauses in a proof's directory follow from its board and rule, and that its DRAT proof
 * refutes them. EFIL_NO, with the reason, if not. `proved` may be NULL; it gets the board that has no parent.
 */
efil_status efil_verify(const char *directory, const efil_budget *budget, efil_board **proved,
                        efil_error *error);

/* ---- Batches --------------------------------------------------------------------------------------- */

/* The rows of a CSV file from Kaggle's reverse-Life contests. Each has an id, a number of generations
 * (delta), and a start board, a stop board or both. */
typedef struct efil_batch efil_batch;

typedef enum efil_side { EFIL_START, EFIL_STOP } efil_side;

typedef struct efil_batch_score {
    uint64_t boards;
    uint64_t exact;    /* how many starts become their stops */
    double mean_error; /* the share of all cells in which they differ */
} efil_batch_score;

/* Reads all of an input whose format is EFIL_FORMAT_CSV. */
efil_status efil_batch_read(efil_reader *reader, const efil_budget *budget, efil_batch **batch,
                            efil_error *error);
bool efil_batch_has(const efil_batch *batch, efil_side side);
/* Finds each row's start from its stop: an ancestor, or else the nearest miss. The budget's time, 1 second
 * unless set, is for each row. The budget's checkpoint and cluster are used. */
efil_status efil_batch_back(efil_batch *batch, uint64_t seed, const efil_budget *budget,
                            efil_batch_score *score, efil_error *error);
/* Makes each row's stop from its start. The score compares them with the stops that were there, if any. */
efil_status efil_batch_step(efil_batch *batch, const efil_budget *budget, efil_batch_score *score,
                            efil_error *error);
/* EFIL_START writes a submission: ids and starts. EFIL_STOP writes a test file: ids, deltas and stops. */
efil_status efil_batch_write(const efil_batch *batch, efil_side side, efil_output *output,
                             const efil_budget *budget, efil_error *error);
void efil_batch_free(efil_batch *batch);

/* ---- Pictures -------------------------------------------------------------------------------------- */

/* `scale` is the pixels for a cell's side: a whole number, or below 1 a density picture at the nearest power
 * of two. 0 chooses a size that fits a screen, with a margin and grid lines where there is room. Live cells
 * are dark. A picture past 65,535 pixels a side or 2^26 in all is EFIL_BAD_INPUT, before anything is written.
 */

/* A PNG of the board's frame. */
efil_status efil_render(const efil_board *board, double scale, efil_output *output, const efil_budget *budget,
                        efil_error *error);

typedef struct efil_animation {
    efil_int generations;
    efil_int every; /* generations between frames; 0 is 1 */
    efil_engine engine;
    double scale;
} efil_animation;

enum { EFIL_MAX_FRAMES = 100000 };

/* A looping GIF of the board as it runs: its first generation, every Kth and the last, in a view that holds
 * them all. */
efil_status efil_render_run(const efil_board *board, const efil_animation *animation, efil_output *output,
                            const efil_budget *budget, efil_error *error);

/* A PNG heat map of width x height chances, by rows: from white for 0 through orange to black for 1. */
efil_status efil_render_odds(const double *odds, int64_t width, int64_t height, double scale,
                             efil_output *output, const efil_budget *budget, efil_error *error);

/* A window on a board, for drawing it yourself. */
typedef struct efil_view {
    efil_int left, top; /* the first pixel's first cell */
    int zoom_out;       /* a pixel is a square of 2^zoom_out cells a side, up to EFIL_MAX_ZOOM_OUT */
    int width, height;  /* in pixels */
    /* The density that is drawn darkest. It is raised to the highest in view, so start it at 0, and keep it
     * from frame to frame for steady shades. */
    float darkest;
} efil_view;

enum { EFIL_SHADE_EMPTY, EFIL_SHADE_DARKEST = 15, EFIL_SHADE_UNSPECIFIED, EFIL_MAX_ZOOM_OUT = 1200 };

/* Fills width x height shades, by rows. A pixel with any live cell is never EFIL_SHADE_EMPTY. When zoomed
 * out, cells may be up to half a pixel from their place, and the time follows the pixels and not the cells.
 */
efil_status efil_board_shade(const efil_board *board, efil_view *view, uint8_t *shades,
                             const efil_budget *budget, efil_error *error);

/* ---- Checkpoints ----------------------------------------------------------------------------------- */

/* A checkpoint is the file in which counts and batches save their finished parts. Put it in the budget of one
 * call, or of several in turn. The same calls in the same order then resume from it, with any number of
 * threads. A call that the file was not made for fails with EFIL_BAD_INPUT and leaves it untouched. */

/* Reads the file, if there is one. A damaged file is EFIL_BAD_INPUT. */
efil_status efil_checkpoint_open(const char *path, efil_checkpoint **checkpoint, efil_error *error);
/* How far the latest call has got. Both are 0 until it has been cut into parts. */
void efil_checkpoint_progress(const efil_checkpoint *checkpoint, uint64_t *finished, uint64_t *parts);
/* Saves what the calls have not yet saved, and frees the handle even if that fails. It may be NULL. */
efil_status efil_checkpoint_close(efil_checkpoint *checkpoint, efil_error *error);

/* ---- Clusters -------------------------------------------------------------------------------------- */

typedef struct efil_message {
    int sender;
    const void *bytes; /* valid until the next `receive` */
    size_t size;
} efil_message;

/* Processes that share a count or a batch, over a transport that the program supplies.
 *
 * The leader, of rank 0, makes its call as usual, and alone gets the answer and keeps the checkpoint. A
 * follower, once summoned, makes the same call on the same input: it solves parts for as long as the leader
 * has any, and then fails with EFIL_CANCELLED. The leader waits only for parts that it has handed out, so a
 * follower may come late, or never.
 *
 * The callbacks run on the thread that made the call. None may wait for another process. */
struct efil_cluster {
    int rank, size;
    void *context;
    /* The leader has begun a job that it may share. */
    void (*summon)(void *context);
    /* Messages from one process to another must arrive in order. */
    efil_status (*send)(void *context, int receiver, const void *bytes, size_t size);
    /* EFIL_NO if no message has come, and EFIL_CANCELLED once the leader has left. */
    efil_status (*receive)(void *context, efil_message *message);
};

/* Gives a budget that leaves its threads or memory at the default one process's share of this machine. */
void efil_budget_share_machine(efil_budget *budget, int processes);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
