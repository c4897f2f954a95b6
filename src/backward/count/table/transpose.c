#include "backward/count/table/transpose.h"

#include "base/minmax.h"

#include <string.h>

enum { TILE = EFIL_TILE_LINES, TILES_PER_BAND = EFIL_BAND_LINES / TILE };
/* How many tiles down a column the next are asked for. */
enum { TILES_AHEAD = 1 };

/* An element is a slot, or a pair of slots. */
typedef struct tile {
    char *start;
    size_t pitch;
} tile;

/* Which tile, and its size in elements: those at the edge are cut short. */
typedef struct place {
    size_t top, left, height, width;
} place;

static size_t element_bytes(const efil_table_shape *shape) { return shape->bytes << shape->mirrored; }
static size_t tile_rows(const efil_table_shape *shape) { return (shape->lines + TILE - 1) / TILE; }

static place place_of(const efil_table_shape *shape, size_t row, size_t column) {
    size_t top = row * TILE, left = column * TILE;
    return (place){top, left, efil_min(shape->lines - top, (size_t)TILE),
                   efil_min(shape->lines - left, (size_t)TILE)};
}

static tile tile_at(const efil_transposition *task, size_t table, size_t top, size_t left) {
    const efil_table_shape *shape = task->shape;
    return (tile){(char *)task->tables[table] + efil_table_offset(shape, top) + left * element_bytes(shape),
                  shape->pitch};
}

/* ---- One tile ---- */

/* An image that came in a message is only read. */
EFIL_SPECIALISED void swap_elements(size_t bytes, size_t slots, bool both, tile own, tile image, place at) {
    size_t size = bytes * slots;
    for (size_t y = 0; y < at.height; y++)
        for (size_t x = at.top == at.left ? y + 1 : 0; x < at.width; x++) {
            char held[2 * sizeof(uint64_t)], *here = own.start + y * own.pitch + x * size,
                                             *there = image.start + x * image.pitch + y * size;
            memcpy(held, here, size);
            memcpy(here, there, size);
            if (both) memcpy(there, held, size);
        }
}

static void swap(const efil_table_shape *shape, tile own, tile image, place at) {
    if (shape->mirrored)
        EFIL_WITH_SIZE(shape->bytes, swap_elements, 2, true, own, image, at);
    else
        EFIL_WITH_SIZE(shape->bytes, swap_elements, 1, true, own, image, at);
}

static void replace(const efil_table_shape *shape, tile own, tile image, place at) {
    if (shape->mirrored)
        EFIL_WITH_SIZE(shape->bytes, swap_elements, 2, false, own, image, at);
    else
        EFIL_WITH_SIZE(shape->bytes, swap_elements, 1, false, own, image, at);
}

/* An element stands for four states if neither of its rows is a palindrome, and for one if both are. */
EFIL_SPECIALISED void multiply(size_t bytes, const efil_table_shape *shape, tile own, tile image, place at,
                               efil_wide_sum *sum) {
    size_t size = element_bytes(shape);
    efil_wide_sum total = *sum;
    for (size_t y = 0; y < at.height; y++)
        for (size_t x = 0; x < at.width; x++) {
            int uneven =
                !efil_table_is_palindrome(shape, at.top + y) + !efil_table_is_palindrome(shape, at.left + x);
            /* Off the diagonal, the tile stands for its image too. */
            uint64_t copies = (uneven == 2 ? 2U : 1U) << (at.top != at.left);
            for (size_t slot = 0; slot < (uneven ? 2U : 1U); slot++) {
                uint64_t here = 0, there = 0;
                memcpy(&here, own.start + y * own.pitch + x * size + slot * bytes, bytes);
                memcpy(&there, image.start + x * image.pitch + y * size + slot * bytes, bytes);
                __uint128_t product = (__uint128_t)here * there;
                total.low += (__uint128_t)(uint64_t)product * copies;
                total.high += (product >> 64) * copies;
            }
        }
    *sum = total;
}

static void multiply_by(const efil_transposition *task, size_t table, tile image, place at) {
    for (size_t own = 0; own < task->table_count; own++)
        EFIL_WITH_SIZE(task->shape->bytes, multiply, task->shape, tile_at(task, own, at.top, at.left), image,
                       at, &task->sums[own + table]);
}

static void prefetch(const efil_transposition *task, size_t row, size_t column) {
    if (efil_max(row, column) >= tile_rows(task->shape)) return;
    place at = place_of(task->shape, row, column);
    for (size_t table = 0; table < task->table_count; table++) {
        tile own = tile_at(task, table, at.top, at.left);
        for (size_t y = 0; y < at.height; y++)
            for (size_t x = 0; x < at.width * element_bytes(task->shape); x += EFIL_CACHE_LINE)
                __builtin_prefetch(own.start + y * own.pitch + x, 1);
    }
}

/* ---- Bands ---- */

/* The first row of tiles, from this one on, that a peer holds. */
static size_t next_held(const efil_table_shape *shape, size_t peer, size_t row) {
    return row + (peer + shape->peers - row % shape->peers) % shape->peers;
}

void efil_transpose_held(const efil_transposition *task, size_t band) {
    const efil_table_shape *shape = task->shape;
    size_t first = next_held(shape, shape->own, band * TILES_PER_BAND), end = (band + 1) * TILES_PER_BAND;
    for (size_t far = first; first < end && far < tile_rows(shape); far += shape->peers)
        for (size_t near = first; near < end && near <= far; near += shape->peers) {
            place at = place_of(shape, near, far);
            prefetch(task, far + TILES_AHEAD * shape->peers, near);
            prefetch(task, near, far + TILES_AHEAD * shape->peers);
            for (size_t table = 0; table < task->table_count; table++) {
                tile image = tile_at(task, table, at.left, at.top);
                if (task->sums)
                    multiply_by(task, table, image, at);
                else
                    swap(shape, tile_at(task, table, at.top, at.left), image, at);
            }
        }
}

/* The tiles that this peer holds and whose images another does, in an order that both follow. */
typedef struct traffic {
    const efil_transposition *task;
    efil_peers *peers;
    size_t first, end; /* rows of tiles */
    size_t peer;
    efil_span message;
} traffic;

static void for_each_tile(traffic *moving, void (*visit)(traffic *moving, place at)) {
    const efil_table_shape *shape = moving->task->shape;
    size_t own = next_held(shape, shape->own, moving->first),
           other = next_held(shape, moving->peer, moving->first);
    size_t gap = efil_max(own, other) - efil_min(own, other);
    for (size_t turn = efil_min(own, other); turn < tile_rows(shape); turn += shape->peers)
        for (size_t far = turn; far <= turn + gap && far < tile_rows(shape); far += gap) {
            bool holds_far = (far == turn) == (own < other);
            for (size_t near = holds_far ? other : own; near < moving->end && near < far;
                 near += shape->peers) {
                size_t ahead = far + TILES_AHEAD * shape->peers;
                prefetch(moving->task, holds_far ? ahead : near, holds_far ? near : ahead);
                visit(moving, place_of(shape, holds_far ? far : near, holds_far ? near : far));
            }
        }
}

/* A product is made above the diagonal, so only the tile below it is sent. */
static void send_tile(traffic *moving, place at) {
    const efil_transposition *task = moving->task;
    size_t length = at.width * element_bytes(task->shape);
    for (size_t table = 0; table < task->table_count && !(task->sums && at.top < at.left); table++) {
        tile own = tile_at(task, table, at.top, at.left);
        char *copy = efil_peers_compose(moving->peers, moving->peer, at.height * length);
        for (size_t y = 0; copy && y < at.height; y++)
            memcpy(copy + y * length, own.start + y * own.pitch, length);
    }
}

static void take_tile(traffic *moving, place at) {
    const efil_transposition *task = moving->task;
    size_t pitch = at.height * element_bytes(task->shape);
    for (size_t table = 0; table < task->table_count && !(task->sums && at.top > at.left); table++) {
        tile image = {(char *)efil_unpack_bytes(&moving->message, at.width * pitch).data, pitch};
        if (moving->message.overrun) return;
        if (task->sums)
            multiply_by(task, table, image, at);
        else
            replace(task->shape, tile_at(task, table, at.top, at.left), image, at);
    }
}

static bool take_tiles(void *context, size_t peer, efil_span message) {
    traffic *moving = context;
    moving->peer = peer;
    moving->message = message;
    for_each_tile(moving, take_tile);
    return !moving->message.overrun && !moving->message.size;
}

efil_status efil_transpose_shared(const efil_transposition *task, size_t first_band, size_t end_band,
                                  efil_peers *peers) {
    const efil_table_shape *shape = task->shape;
    traffic moving = {task, peers, .end = first_band * TILES_PER_BAND};
    /* In each exchange, a peer sends about one row of tiles and as much of columns. */
    while (peers && moving.end < end_band * TILES_PER_BAND) {
        moving.first = moving.end;
        moving.end = efil_min(moving.first + shape->peers, end_band * TILES_PER_BAND);
        for (moving.peer = 0; moving.peer < shape->peers; moving.peer++)
            if (moving.peer != shape->own) for_each_tile(&moving, send_tile);
        EFIL_TRY(efil_peers_exchange(peers, take_tiles, &moving));
    }
    return EFIL_OK;
}
