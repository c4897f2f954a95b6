#include "forward/hashlife/streams/lanes.h"

_Static_assert(sizeof(efil_lanes) == sizeof(efil_leaf), "lanes are stored as leaves");

enum { SIDE = EFIL_BLOCK_SIDE, PERIOD = 4, SQUARES_PER_CHECK = 1 << 12 };

/* A node's word. Others are a number in `distinct_lanes` plus 1. */
#define UNKNOWN 0
#define NO_STREAMS UINT32_MAX

static const int MOVES[EFIL_AXES][2] = {{1, 1}, {1, -1}, {2, 0}, {0, 2}};

static uint64_t lanes_of_cells(const uint64_t rows[SIDE], uint64_t live_rows, int axis) {
    uint64_t mask = 0;
    for (; live_rows; live_rows &= live_rows - 1) {
        unsigned y = (unsigned)__builtin_ctzll(live_rows);
        for (uint64_t cells = rows[y]; cells; cells &= cells - 1)
            mask |= (uint64_t)1 << efil_lane_bit(efil_lane_of(axis, (unsigned)__builtin_ctzll(cells), y));
    }
    return mask;
}

static uint64_t decided_after(int generations) { return UINT64_MAX << 2 * generations >> generations; }

static uint64_t live_rows_of(const uint64_t rows[SIDE]) {
    uint64_t live = 0;
    for (int y = 0; y < SIDE; y++) live |= (uint64_t)(rows[y] != 0) << y;
    return live;
}

/* Where `later` is not `first` moved by (dx, dy). `near` has a bit for each row in which that may be. */
static uint64_t lanes_that_differ(const uint64_t *first, const uint64_t *later, uint64_t near, int axis,
                                  int sign) {
    const int dx = sign * MOVES[axis][0], dy = sign * MOVES[axis][1];
    uint64_t differ[SIDE];
    for (uint64_t rows = near; rows; rows &= rows - 1) {
        int y = __builtin_ctzll(rows);
        differ[y] =
            (later[y] ^ (dx < 0 ? first[y - dy] >> -dx : first[y - dy] << dx)) & decided_after(PERIOD);
    }
    return lanes_of_cells(differ, near, axis);
}

static void find_block_lanes(efil_hashlife *life, efil_node block, efil_lanes *lanes) {
    efil_window *window = &life->main.window;
    uint64_t first[SIDE], envelope[SIDE], later[SIDE];
    efil_tree_read_block(life->tree, block, first);
    memcpy(envelope, first, sizeof first);
    memcpy(later, first, sizeof first);
    uint64_t live = live_rows_of(first), ever_live = live;
    for (int generation = 1; generation <= PERIOD; generation++) {
        memcpy(efil_window_rows(window, 0), later, sizeof later);
        EFIL_SIMD_PICK(efil_window_advance, life->job->budget.simd)
        (window, &life->circuit, live, (efil_rows){1, SIDE - 1}, 1);
        const uint64_t *next = efil_window_rows(window, 1), decided = decided_after(generation);
        for (int y = 0; y < SIDE; y++) envelope[y] |= later[y] = next[y] & decided & -(decided >> y & 1);
        ever_live |= live = live_rows_of(later);
    }
    uint64_t near = (ever_live | ever_live << 1 | ever_live >> 1 | ever_live << 2 | ever_live >> 2) &
                    decided_after(PERIOD);
    for (int axis = 0; axis < EFIL_AXES; axis++) {
        efil_axis_lanes *own = &lanes->axes[axis];
        own->not_forward = lanes_that_differ(first, later, near, axis, 1);
        own->not_backward = lanes_that_differ(first, later, near, axis, -1);
        if (!(own->not_forward & own->not_backward)) own->used = lanes_of_cells(envelope, ever_live, axis);
    }
}

static uint32_t number_of(efil_hashlife *life, int level, efil_node node);

static const efil_lanes *lanes_numbered(const efil_hashlife *life, uint32_t number) {
    return (const efil_lanes *)life->streams.memos->distinct_lanes.items + (number - 1);
}

/* Adds those of a part that lies `x` and `y` quarters of the side from the corner of a square of `level`. */
static void add_lanes(efil_lanes *lanes, const efil_lanes *part, int level, unsigned x, unsigned y) {
    for (int axis = 0; axis < EFIL_AXES; axis++) {
        unsigned turn = efil_part_turn(axis, level, x, y);
        lanes->axes[axis].used |= efil_rotate_lanes(part->axes[axis].used, turn);
        lanes->axes[axis].not_forward |= efil_rotate_lanes(part->axes[axis].not_forward, turn);
        lanes->axes[axis].not_backward |= efil_rotate_lanes(part->axes[axis].not_backward, turn);
    }
    lanes->has_overlays |= part->has_overlays;
}

static bool may_be_one_way(const efil_lanes *lanes) {
    bool may = false;
    for (int axis = 0; axis < EFIL_AXES; axis++)
        may |= !lanes->axes[axis].not_forward || !lanes->axes[axis].not_backward;
    return may && !lanes->has_overlays;
}

static bool is_usable(uint32_t number) { return number != UNKNOWN && number != NO_STREAMS; }

static uint32_t store_lanes(efil_hashlife *life, efil_lanes *lanes) {
    int spoilt = 0;
    for (efil_axis_lanes *axis = lanes->axes; axis < lanes->axes + EFIL_AXES; axis++) {
        if (!(axis->not_forward & axis->not_backward)) continue;
        *axis = (efil_axis_lanes){UINT64_MAX, UINT64_MAX, UINT64_MAX};
        spoilt++;
    }
    if (spoilt == EFIL_AXES) return NO_STREAMS;
    efil_layer *layer = &life->streams.memos->distinct_lanes;
    if (layer->count == layer->capacity &&
        efil_layer_resize(layer, EFIL_LEAF_LEVEL, 2 * (size_t)layer->count, life->job) != EFIL_OK)
        return UNKNOWN;
    efil_leaf key;
    memcpy(&key, lanes, sizeof key);
    return efil_layer_intern_leaf(layer, &key, efil_leaf_hash(&key)) + 1;
}

/* Where a square's nine parts lie, in quarters of its side: first its children, then the squares between. */
static const uint8_t PLACES[9][2] = {{0, 0}, {2, 0}, {0, 2}, {2, 2}, {1, 0}, {0, 1}, {1, 1}, {2, 1}, {1, 2}};

static uint32_t find_lanes(efil_hashlife *life, int level, efil_node node) {
    efil_lanes lanes = {0};
    if (level == EFIL_BLOCK_LEVEL) {
        find_block_lanes(life, node, &lanes);
        return store_lanes(life, &lanes);
    }
    const efil_quad quad = efil_quad_of(life, level, node);
    lanes.has_overlays = efil_is_overlay(quad.child);
    if (lanes.has_overlays) {
        for (int i = 0; i < 2; i++) {
            uint32_t number = number_of(life, level, quad.child[i]);
            if (!is_usable(number)) return number;
            add_lanes(&lanes, lanes_numbered(life, number), level, 0, 0);
        }
        return store_lanes(life, &lanes);
    }
    const efil_node_words *below = &life->streams.memos->lanes[level - 1];
    for (int corner = 0; corner < 4; corner++)
        if (quad.child[corner] < below->count && below->words[quad.child[corner]] == NO_STREAMS)
            return NO_STREAMS;
    efil_node parts[4 + EFIL_LOOKUP_GROUP];
    memcpy(parts, &quad, sizeof quad);
    for (int i = 0; i < 9; i++) {
        if (i == 4) {
            if (!may_be_one_way(&lanes)) break;
            if (!efil_streams_make_room(life, level - 1, 5)) return UNKNOWN;
            EFIL_SIMD_PICK(efil_hashlife_find_parts, life->job->budget.simd)
            (&life->main, level, &node, 1, parts);
        }
        const efil_node part = parts[i];
        if (!part) continue;
        uint32_t number = number_of(life, level - 1, part);
        if (!is_usable(number)) return number;
        add_lanes(&lanes, lanes_numbered(life, number), level, PLACES[i][0], PLACES[i][1]);
    }
    return store_lanes(life, &lanes);
}

static uint32_t number_of(efil_hashlife *life, int level, efil_node node) {
    efil_streams *streams = &life->streams;
    efil_node_words *words = &streams->memos->lanes[level];
    if (node < words->count && words->words[node]) return words->words[node];
    if (!streams->allowance || !efil_streams_word(life, level, words, node) ||
        (--streams->allowance % SQUARES_PER_CHECK ? efil_job_status(life->job) : efil_check(life->job)) !=
            EFIL_OK)
        return UNKNOWN;
    uint32_t number = find_lanes(life, level, node);
    return words->words[node] = number;
}

const efil_lanes *efil_lanes_of(efil_hashlife *life, int level, efil_node node) {
    uint32_t number = number_of(life, level, node);
    return is_usable(number) ? lanes_numbered(life, number) : NULL;
}
