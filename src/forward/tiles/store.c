/* Which tiles exist, and how they are found. */
#include "forward/tiles/tiles.h"

#include <assert.h>
#include <string.h>

enum { FIRST_CAPACITY = 16, MAX_CAPACITY = 1 << 30 };

/* The slot that has the tile at a position, or the free one where it belongs. */
static uint32_t *slot_of(const efil_tiles *plane, int64_t x, int64_t y) {
    uint64_t hash = ((uint64_t)x * 0x9E3779B97F4A7C15 ^ (uint64_t)y) * 0xD6E8FEB86659FD93;
    for (uint32_t slot = (uint32_t)(hash >> 33);; slot++) {
        uint32_t *found = &plane->slots[slot & (2 * plane->capacity - 1)];
        if (!*found || (plane->tiles[*found].x == x && plane->tiles[*found].y == y)) return found;
    }
}

uint32_t efil_tiles_find(const efil_tiles *plane, int64_t x, int64_t y) {
    return plane->capacity ? *slot_of(plane, x, y) : 0;
}

static void enter(efil_tiles *plane, uint32_t index) {
    *slot_of(plane, plane->tiles[index].x, plane->tiles[index].y) = index;
}

static void link_to_neighbours(efil_tiles *plane, uint32_t index) {
    efil_tile *tile = &plane->tiles[index];
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            uint32_t neighbour = *slot_of(plane, tile->x + column - 1, tile->y + row - 1);
            tile->around[row][column] = neighbour;
            if (neighbour) plane->tiles[neighbour].around[2 - row][2 - column] = index;
        }
}

/* The array as it was if the job fails. */
static void *resized(void *array, size_t count, size_t size, efil_job *job) {
    void *moved = efil_resize(job, array, count, size);
    return moved ? moved : array;
}

static efil_status grow(efil_tiles *plane, efil_job *job) {
    if (plane->capacity == MAX_CAPACITY)
        return efil_fail(job, EFIL_OUT_OF_MEMORY, "the pattern covers over 2^30 tiles");
    assert(plane->count == plane->capacity);
    size_t capacity = plane->capacity ? 2 * plane->capacity : FIRST_CAPACITY;
    efil_release(job, plane->slots);
    plane->slots = efil_alloc(job, 2 * capacity, sizeof *plane->slots);
    plane->tiles = resized(plane->tiles, capacity, sizeof *plane->tiles, job);
    plane->awake_rows = resized(plane->awake_rows, capacity, sizeof *plane->awake_rows, job);
    plane->awake = resized(plane->awake, capacity, sizeof *plane->awake, job);
    plane->was_awake = resized(plane->was_awake, capacity, sizeof *plane->was_awake, job);
    plane->changes = resized(plane->changes, capacity, sizeof *plane->changes, job);
    if (plane->trace)
        plane->trace->tallies = resized(plane->trace->tallies, capacity, sizeof(efil_tile_tally), job);
    EFIL_TRY(efil_check(job));
    plane->capacity = (uint32_t)capacity;
    if (!plane->count) plane->count = 1;
    for (uint32_t index = 1; index < plane->count; index++) enter(plane, index);
    return EFIL_OK;
}

uint32_t efil_tiles_make(efil_tiles *plane, int64_t x, int64_t y, efil_job *job) {
    uint32_t index = efil_tiles_find(plane, x, y);
    if (index || (plane->count == plane->capacity && grow(plane, job) != EFIL_OK)) return index;
    index = plane->count++;
    plane->tiles[index] = (efil_tile){.x = x, .y = y};
    plane->awake_rows[index] = 0;
    if (plane->trace) plane->trace->tallies[index] = (efil_tile_tally){0};
    enter(plane, index);
    link_to_neighbours(plane, index);
    return index;
}

efil_change efil_tiles_occupied(const efil_tiles *plane, uint32_t tile) {
    const uint64_t *rows = plane->tiles[tile].rows[plane->present];
    efil_change occupied = {0};
    for (int y = 0; y < EFIL_TILE_SIDE; y++) occupied.columns |= rows[y];
    for (int y = 0; y < EFIL_TILE_SIDE && occupied.columns; y++)
        occupied.rows |= (uint64_t)(rows[y] != 0) << y;
    return occupied;
}

/* A tile that is empty between steps may hold an oscillator's sparks within them. */
static bool is_of_use(const efil_tiles *plane, uint32_t index) {
    static const efil_tile_tally EMPTY;
    return plane->awake_rows[index] || efil_tiles_occupied(plane, index).columns ||
           (plane->trace && memcmp(&plane->trace->tallies[index], &EMPTY, sizeof EMPTY) != 0);
}

void efil_tiles_sweep(efil_tiles *plane) {
    efil_tiles_trace *trace = plane->trace;
    if (trace) efil_tiles_forget_rim(trace, trace->inner);
    uint32_t *renumbered = plane->was_awake, kept = 1;
    renumbered[0] = 0;
    plane->awake_count = 0;
    for (uint32_t index = 1; index < plane->count; index++) {
        renumbered[index] = is_of_use(plane, index) ? kept : 0;
        if (!renumbered[index]) continue;
        if (plane->awake_rows[index]) plane->awake[plane->awake_count++] = kept;
        plane->awake_rows[kept] = plane->awake_rows[index];
        if (trace) trace->tallies[kept] = trace->tallies[index];
        plane->tiles[kept++] = plane->tiles[index];
    }
    plane->count = kept;
    memset(plane->slots, 0, 2 * (size_t)plane->capacity * sizeof *plane->slots);
    for (uint32_t index = 1; index < kept; index++) {
        enter(plane, index);
        for (int i = 0; i < 9; i++) {
            uint32_t *neighbour = &plane->tiles[index].around[i / 3][i % 3];
            *neighbour = renumbered[*neighbour];
        }
    }
}

/* Asking how much memory is left takes system calls, which a small pattern should not pay for. */
bool efil_tiles_fit(double tiles, efil_job *job) {
    return tiles < 64 || 4 * tiles * sizeof(efil_tile) < (double)efil_memory_left(job);
}

efil_tiles *efil_tiles_new(const efil_rule *rule, efil_job *job) {
    efil_tiles *plane = efil_alloc(job, 1, sizeof *plane);
    if (plane) plane->circuit = efil_circuit_of(rule);
    return plane;
}

void efil_tiles_free(efil_tiles *plane, efil_job *job) {
    efil_tiles_end_trace(plane, job);
    efil_release(job, plane->tiles);
    efil_release(job, plane->awake_rows);
    efil_release(job, plane->awake);
    efil_release(job, plane->was_awake);
    efil_release(job, plane->changes);
    efil_release(job, plane->slots);
    efil_release(job, plane);
}
