/* The recursion. Nine overlapping parts of a node are advanced by half of its time; their futures make four
 * more parts, which are advanced by the other half.
 *
 * Nodes of one level never wait for each other, so they go through each stage in batches: the time is in the
 * cache misses of lookups, and those of a batch overlap.
 *
 * Whatever may make room may also collect garbage and renumber every node, so nodes are held in frames across
 * such calls. Each function that returns a bool returns false when the job has failed or the team has broken
 * up. */
#include "forward/hashlife/hashlife.h"

#include "base/integer.h"
#include "base/minmax.h"
#include "forward/hashlife/streams/streams.h"
#include "forward/hashlife/team.h"

#include <assert.h>

enum { BATCH = EFIL_HASHLIFE_BATCH, FUTURES_PER_CHECK = 2048 };

/* A node's parts are its four children and, in this order, five squares between them. */
enum { NW, NE, SW, SE };
enum { NORTH, WEST, MIDDLE, EAST, SOUTH };

#define NOT_INLINE __attribute__((noinline)) /* keeps large arrays out of the recursion's stack frames */

typedef uint32_t quad_vector __attribute__((vector_size(sizeof(efil_quad)), aligned(4), may_alias));

static efil_lookup_function *const look_up = EFIL_SIMD_NAME(efil_hashlife_look_up);
static efil_parts_function *const find_nine_parts = EFIL_SIMD_NAME(efil_hashlife_find_parts);
static efil_leaves_function *const advance_leaves = EFIL_SIMD_NAME(efil_hashlife_advance_leaves);

NOT_INLINE void EFIL_SIMD_NAME(efil_hashlife_find_parts)(efil_recursion *own, int level,
                                                         const efil_node *nodes, size_t count,
                                                         efil_node *parts) {
    const efil_layer *layer = &own->life->tree->layers[level], *below = layer - 1;
    efil_quad between[5 * BATCH];
    for (size_t i = 0; i < count; i++) {
        efil_quad quad = layer->branches[nodes[i]].quad;
        memcpy(parts + 4 * i, &quad, sizeof quad);
        quad_vector child[4], *five = (quad_vector *)(between + 5 * i);
        for (int corner = 0; corner < 4; corner++)
            child[corner] = *(quad_vector *)&below->branches[quad.child[corner]].quad;
        quad_vector north = __builtin_shufflevector(child[NW], child[NE], NE, 4 + NW, SE, 4 + SW);
        quad_vector south = __builtin_shufflevector(child[SW], child[SE], NE, 4 + NW, SE, 4 + SW);
        five[NORTH] = north;
        five[WEST] = __builtin_shufflevector(child[NW], child[SW], SW, SE, 4 + NW, 4 + NE);
        five[MIDDLE] = __builtin_shufflevector(north, south, SW, SE, 4 + NW, 4 + NE);
        five[EAST] = __builtin_shufflevector(child[NE], child[SE], SW, SE, 4 + NW, 4 + NE);
        five[SOUTH] = south;
    }
    look_up(own, level - 1, between, 5 * count, parts + 4 * count);
}

/* `nines` is in the order of find_nine_parts. */
static void group_in_fours(const efil_node *nines, size_t count, efil_quad *fours) {
    for (size_t i = 0; i < count; i++, fours += 4) {
        const efil_node *between = nines + 4 * count + 5 * i;
        quad_vector corner = *(const quad_vector *)(nines + 4 * i), *four = (quad_vector *)fours;
        quad_vector upper = *(const quad_vector *)between, lower = *(const quad_vector *)(between + 1);
        four[NW] = __builtin_shufflevector(upper, corner, 4 + NW, NORTH, WEST, MIDDLE);
        four[NE] = __builtin_shufflevector(upper, corner, NORTH, 4 + NE, MIDDLE, EAST);
        four[SW] = __builtin_shufflevector(lower, corner, WEST - 1, MIDDLE - 1, 4 + SW, SOUTH - 1);
        four[SE] = __builtin_shufflevector(lower, corner, MIDDLE - 1, EAST - 1, SOUTH - 1, 4 + SE);
    }
}

static NOT_INLINE void find_four_parts(efil_recursion *own, int level, size_t count, efil_frame *frame) {
    efil_quad fours[4 * BATCH];
    group_in_fours(frame->futures, count, fours);
    look_up(own, level - 1, fours, 4 * count, frame->parts);
}

/* Makes room for new nodes of `level`, and for their partial futures if those are wanted. */
static inline bool make_room(efil_recursion *own, int level, size_t count, bool partial) {
    efil_hashlife *life = own->life;
    if (own->member) return efil_team_make_room(own->member, level, partial);
    return efil_hashlife_make_room(life, level, count) &&
           (!partial || efil_hashlife_covers_partials(life, level) ||
            efil_hashlife_grow_partials(life, level));
}

static NOT_INLINE bool advance_blocks(efil_recursion *own, efil_node_batch batch) {
    const efil_hashlife *life = own->life;
    if (!make_room(own, EFIL_LEAF_LEVEL, batch.count, false)) return false;
    efil_quad blocks[BATCH];
    for (size_t i = 0; i < batch.count; i++)
        blocks[i] = life->tree->layers[EFIL_BLOCK_LEVEL].branches[batch.nodes[i]].quad;
    enum { WHOLE = EFIL_LEAF_SIDE / 2 };
    advance_leaves(own, blocks, batch.count, batch.partial ? (int)(life->step.words[0] % WHOLE) : WHOLE,
                   batch.futures);
    return true;
}

/* In place of a second half, when no time is left for one. The futures are of `level`. */
static NOT_INLINE void take_middles(efil_recursion *own, int level, size_t count, efil_frame *frame) {
    efil_quad fours[4 * BATCH];
    group_in_fours(frame->futures, count, fours);
    if (level == EFIL_LEAF_LEVEL) {
        for (size_t first = 0; first < 4 * count; first += count)
            advance_leaves(own, fours + first, count, 0, frame->futures + first);
        return;
    }
    for (efil_quad *four = fours; four < fours + 4 * count; four++)
        for (int corner = 0; corner < 4; corner++)
            four->child[corner] =
                efil_tree_children(own->life->tree, level, four->child[corner])[SE - corner];
    look_up(own, level, fours, 4 * count, frame->futures);
}

/* Takes the known futures of a frame's parts, which are of `level`, and lists each other part once.
 * Returns how many parts have to wait. */
static inline size_t recall_futures(efil_hashlife *life, int level, size_t count, bool partial,
                                    efil_frame *frame) {
    const efil_frame own = *frame;
    size_t waiting = 0;
    uint32_t unknown = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t memo = *efil_memo_of(life, level, own.parts[i], partial);
        own.futures[i] = memo - (memo != 0);
        frame->waiting[waiting].part = (uint16_t)i;
        waiting += !memo;
    }
    for (size_t i = 0; i < waiting; i++) {
        efil_node part = own.parts[frame->waiting[i].part];
        uint32_t *memo = efil_memo_of(life, level, part, partial);
        bool first = !*memo;
        *memo = first ? EFIL_MEMO_LISTED | unknown : *memo;
        own.unknown[unknown] = part;
        own.found[unknown] = 0;
        frame->waiting[i].place = (uint16_t)*memo;
        unknown += first;
    }
    frame->future_count = (uint32_t)count;
    frame->unknown_count = unknown;
    return waiting;
}

static efil_futures_function *const find_futures = EFIL_SIMD_NAME(efil_hashlife_find_futures);

static bool advance_parts_alone(efil_recursion *own, int level, size_t count, bool partial) {
    efil_hashlife *life = own->life;
    efil_frame *frame = own->frames[level];
    size_t waiting = partial ? recall_futures(life, level - 1, count, true, frame)
                             : recall_futures(life, level - 1, count, false, frame);
    const uint32_t most = own->frames[level - 1]->batch;
    for (uint32_t first = 0; first < frame->unknown_count; first += most) {
        efil_node_batch batch = {frame->unknown + first, frame->found + first,
                                 efil_min(frame->unknown_count - first, most), (int16_t)(level - 1), partial};
        if (!find_futures(own, batch) || (partial && !make_room(own, level - 1, 0, true))) return false;
        for (size_t i = 0; i < batch.count; i++)
            *efil_memo_of(life, level - 1, batch.nodes[i], partial) = batch.futures[i] + 1;
    }
    for (size_t i = 0; i < waiting; i++)
        frame->futures[frame->waiting[i].part] = frame->found[frame->waiting[i].place];
    frame->unknown_count = 0;
    return true;
}

/* The memos of one level, which other threads may be writing. They move when the level grows. */
typedef struct memo_column {
    char *first;
    size_t pitch;
} memo_column;

static inline memo_column memos_of(const efil_hashlife *life, int level, bool partial) {
    return (memo_column){(char *)efil_memo_of(life, level, 0, partial),
                         partial ? sizeof(uint32_t) : sizeof(efil_branch)};
}

static inline uint32_t *memo_at(memo_column memos, efil_node node) {
    return (uint32_t *)(void *)(memos.first + node * memos.pitch);
}

/* Takes the known futures of `count` parts from `first` on, and adds the others to those waiting. */
EFIL_INLINE size_t recall_shared(memo_column memos, efil_frame *frame, size_t first, size_t count,
                                 size_t waiting) {
    const efil_node *parts = frame->parts;
    efil_node *futures = frame->futures;
#pragma GCC unroll 5
    for (size_t i = first; i < first + count; i++) {
        uint32_t memo = __atomic_load_n(memo_at(memos, parts[i]), __ATOMIC_ACQUIRE);
        futures[i] = memo - 1;
        frame->waiting[waiting].part = (uint16_t)i;
        waiting += (int32_t)memo <= 0;
    }
    return waiting;
}

/* Parts are claimed node by node, so that neighbours in the list are neighbours on the plane, and two threads
 * that split it have few parts in common. A claim takes no lock: if two threads make it at once, both find
 * the future. */
static bool advance_parts_in_team(efil_recursion *own, int level, size_t nodes, size_t parts_each,
                                  bool partial) {
    efil_frame *frame = own->frames[level];
    memo_column memos = memos_of(own->life, level - 1, partial);
    size_t waiting = 0;
    for (size_t i = 0; i < nodes; i++) {
        waiting = recall_shared(memos, frame, 4 * i, 4, waiting);
        if (parts_each == 9) waiting = recall_shared(memos, frame, 4 * nodes + 5 * i, 5, waiting);
    }
    efil_node_batch claims = {frame->unknown, frame->found, 0, (int16_t)(level - 1), partial};
    for (size_t i = 0; i < waiting; i++) {
        efil_node part = frame->parts[frame->waiting[i].part];
        uint32_t *memo = memo_at(memos, part), spare;
        bool first = !__atomic_load_n(memo, __ATOMIC_RELAXED);
        __atomic_store_n(first ? memo : &spare, EFIL_MEMO_LISTED, __ATOMIC_RELAXED);
        frame->unknown[claims.count] = part;
        claims.count += first;
    }
    bool goes_on = efil_team_settle_claims(own->member, claims);
    memos = memos_of(own->life, level - 1, partial);
    for (size_t i = 0; i < waiting && goes_on;) {
        size_t part = frame->waiting[i].part;
        uint32_t memo = __atomic_load_n(memo_at(memos, frame->parts[part]), __ATOMIC_ACQUIRE);
        if ((int32_t)memo > 0) {
            frame->futures[part] = memo - 1;
            i++;
        } else {
            goes_on = efil_team_await(own->member, level - 1, frame->parts[part], partial);
            memos = memos_of(own->life, level - 1, partial);
        }
    }
    if (!goes_on) efil_team_drop_claims(own->member, claims);
    return goes_on;
}

/* Fills the futures in the frame of `level` from its parts. */
static inline bool advance_parts(efil_recursion *own, int level, size_t nodes, size_t parts_each,
                                 bool partial) {
    efil_hashlife *life = own->life;
    if (own->member) return advance_parts_in_team(own, level, nodes, parts_each, partial);
    size_t count = nodes * parts_each;
    if (!efil_streams_reach(life, level)) return advance_parts_alone(own, level, count, partial);
    return efil_streams_split_parts(life, level, &count, partial) &&
           advance_parts_alone(own, level, count, partial) &&
           efil_streams_join_futures(life, level, nodes * parts_each, partial);
}

static NOT_INLINE bool find_nine_parts_among_streams(efil_recursion *own, efil_node_batch batch) {
    efil_node opened[BATCH];
    if (!efil_streams_open_children(own->life, batch, opened)) return false;
    find_nine_parts(own, batch.level, opened, batch.count, own->frames[batch.level]->parts);
    return true;
}

/* In a partial step a whole half comes before the lower bits, so that whole futures start at round times, and
 * recur. */
static inline bool advance_branches(efil_recursion *own, efil_node_batch batch) {
    efil_hashlife *life = own->life;
    const int level = batch.level;
    const size_t count = batch.count;
    efil_frame *frame = own->frames[level];
    bool first_is_partial = batch.partial && !efil_int_bit(&life->step, (unsigned)level - 3);
    bool has_second_half = !batch.partial || (!first_is_partial && life->lowest_bit < level - 3);

    if (efil_streams_reach(life, level)) {
        if (!find_nine_parts_among_streams(own, batch)) return false;
    } else {
        if (!make_room(own, level - 1, 5 * count, first_is_partial)) return false;
        find_nine_parts(own, level, batch.nodes, count, frame->parts);
    }
    if (!advance_parts(own, level, count, 9, first_is_partial)) return false;
    if (has_second_half) {
        if (!make_room(own, level - 1, 4 * count, batch.partial)) return false;
        find_four_parts(own, level, count, frame);
        if (!advance_parts(own, level, count, 4, batch.partial)) return false;
    } else {
        if (efil_streams_reach(life, level) &&
            !efil_streams_open_futures(life, level - 2, frame->futures, 9 * count))
            return false;
        if (!make_room(own, level - 2, 4 * count, false)) return false;
        take_middles(own, level - 2, count, frame);
    }
    if (!make_room(own, level - 1, count, false)) return false;
    look_up(own, level - 1, (const efil_quad *)frame->futures, count, batch.futures);
    frame->future_count = 0;
    return true;
}

static bool check(efil_recursion *own) {
    if (own->member) return efil_team_check(own->member);
    efil_streams_review(own->life);
    return efil_check(own->life->job) == EFIL_OK;
}

static inline bool deserves_team(const efil_hashlife *life, int level) {
    return life->main.frames[level]->cost >= life->sharing.least_cost &&
           life->main.found >= life->sharing.from && !life->streams.sampled_level &&
           !efil_streams_reach(life, level);
}

bool EFIL_SIMD_NAME(efil_hashlife_find_futures)(efil_recursion *own, efil_node_batch batch) {
    efil_hashlife *life = own->life;
    efil_frame *frame = own->frames[batch.level];
    assert(batch.count <= frame->batch);
    const uint64_t before = own->found;
    if (!own->member && batch.level == life->streams.sampled_level && !efil_streams_sample(life, batch))
        return false;
    bool shared = !own->member && deserves_team(life, batch.level);
    if (!shared || !efil_team_find_futures(life, batch)) {
        own->found += batch.count;
        own->batches++;
        frame->lately += batch.count;
        if ((shared || own->found % FUTURES_PER_CHECK < batch.count) && !check(own)) return false;
        if (!(batch.level == EFIL_BLOCK_LEVEL ? advance_blocks(own, batch) : advance_branches(own, batch)))
            return false;
    }
    frame->cost = own->found - before;
    frame->count = batch.count;
    return true;
}
