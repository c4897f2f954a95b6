/* A number for every state of a layer: a square table with a line for each middle row and a slot for each row
 * behind. A step rewrites each line in place, by the row ahead, and then the table is transposed.
 *
 * If the lattice is its own mirror image, only one of each mirror pair of middle rows has a line. Slots then
 * come in pairs, a row and its image, and the table is still a square, of such pairs.
 *
 * Peers hold the lines in turn, a *tile*'s height at a time. */
#ifndef EFIL_BACKWARD_COUNT_TABLE_TABLE_H
#define EFIL_BACKWARD_COUNT_TABLE_TABLE_H

#include "backward/count/lattice.h"

/* A tile is so many lines square, and a band is so many lines. Larger ones would leave the cache. */
enum { EFIL_TILE_LINES = 8, EFIL_BAND_LINES = 64 };
enum { EFIL_CACHE_LINE = 64 };

typedef struct efil_table_shape {
    int width;
    bool mirrored;
    size_t lines, slots; /* slots in a line */
    size_t bytes;        /* in a slot: 1, 2, 4 or 8 */
    size_t pitch;        /* bytes in a line */
    uint32_t *rows;      /* by slot; line i is for the row of its first slot, or pair of slots */
    size_t peers, own;
} efil_table_shape;

/* Leaves `rows` unmade. */
efil_table_shape efil_table_measure(int width, bool mirrored, size_t bytes, size_t peers, size_t own);
efil_status efil_table_list_rows(efil_table_shape *shape, efil_job *job);

static inline uint32_t efil_table_middle(const efil_table_shape *shape, size_t line) {
    return shape->rows[line << shape->mirrored];
}

static inline bool efil_table_is_palindrome(const efil_table_shape *shape, size_t line) {
    return !shape->mirrored || shape->rows[2 * line] == shape->rows[2 * line + 1];
}

static inline size_t efil_table_holder(const efil_table_shape *shape, size_t line) {
    return line / EFIL_TILE_LINES % shape->peers;
}

/* The most lines that a peer holds. */
static inline size_t efil_table_lines_held(const efil_table_shape *shape) {
    size_t turn = EFIL_TILE_LINES * shape->peers;
    return shape->peers == 1 ? shape->lines : (shape->lines + turn - 1) / turn * EFIL_TILE_LINES;
}

/* Where a line starts in its holder's share, in bytes. */
static inline size_t efil_table_offset(const efil_table_shape *shape, size_t line) {
    size_t turns = shape->peers == 1 ? line / EFIL_TILE_LINES : line / EFIL_TILE_LINES / shape->peers;
    return (turns * EFIL_TILE_LINES + line % EFIL_TILE_LINES) * shape->pitch;
}

/* Calls `function` with a literal size, so that its copies become single moves. */
#define EFIL_WITH_SIZE(size, function, ...)                                                                  \
    ((size) == 1   ? function(1, __VA_ARGS__)                                                                \
     : (size) == 2 ? function(2, __VA_ARGS__)                                                                \
     : (size) == 4 ? function(4, __VA_ARGS__)                                                                \
                   : function(8, __VA_ARGS__))
#define EFIL_SPECIALISED static inline __attribute__((always_inline))

/* Unpacks a line into 2^width ways, by row. Returns them all, ORed. */
uint64_t efil_table_read(const efil_table_shape *shape, const void *table, size_t line, uint64_t *ways);
void efil_table_write(const efil_table_shape *shape, void *table, size_t line, const uint64_t *ways);

#endif
