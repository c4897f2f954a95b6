#include "forward/hashlife/streams/lanes.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <assert.h>
#include <math.h>

/* Samples are taken whenever the run has grown by one part in this many, and may cost one part in that many.
 */
enum { GROWTH_PER_REVIEW = 4, SAMPLES_SHARE = 16 };
/* Streams come on if one in so many of the sampled squares splits, and go off if they spare less than a
 * future for each so many squares that they try. */
enum { SAMPLE_SIZE = 128, SQUARES_PER_SPLIT_ON = 8, SQUARES_PER_SPARED_OFF = 8, SQUARES_TO_JUDGE = 1 << 12 };
/* A higher merged level leaves more ships to meet in merged squares; a lower one splits more squares that
 * would have recurred, and slows more of the work round the streams. */
enum { LOWEST_SAMPLED_LEVEL = 12, MERGED_LEVEL = 13 };
/* The busiest level from the lowest sampled up must have found so many futures since the last review, or else
 * its squares recur as they are; and one in so many of all, or else most of the work lies below splitting. */
enum { FEWEST_SAMPLED_FUTURES = 1 << 14, SAMPLED_LEVEL_SHARE = 10 };
/* Streams keep back one part in this many of the memory, and need this much to start with. */
enum { RESERVE_SHARE = 4, LEAST_MEMORY = 2 << 20 };

/* ---- Memos ---- */

static bool have_memos(efil_hashlife *life) {
    efil_streams *streams = &life->streams;
    if (streams->memos) return true;
    streams->memos = efil_alloc(life->job, 1, sizeof *streams->memos);
    if (!streams->memos) return false;
    streams->memos->distinct_lanes.count = 1;
    return efil_layer_resize(&streams->memos->distinct_lanes, EFIL_LEAF_LEVEL, SAMPLE_SIZE, life->job) ==
           EFIL_OK;
}

void efil_streams_forget(efil_hashlife *life) {
    efil_stream_memos *memos = life->streams.memos;
    life->streams.cramped = false;
    life->streams.renumberings++;
    if (!memos) return;
    for (int level = EFIL_BLOCK_LEVEL; level <= life->tree->top_level; level++) {
        efil_release(life->job, memos->lanes[level].words);
        efil_release(life->job, memos->merged[level].words);
    }
    efil_release(life->job, memos->distinct_lanes.items);
    efil_release(life->job, memos->distinct_lanes.slots);
    efil_release(life->job, memos);
    life->streams.memos = NULL;
}

/* ---- Splitting ---- */

static void split_block(efil_hashlife *life, efil_stream_split *split) {
    uint64_t forward[EFIL_BLOCK_SIDE], backward[EFIL_BLOCK_SIDE] = {0};
    efil_tree_read_block(life->tree, split->whole, forward);
    for (unsigned y = 0; y < EFIL_BLOCK_SIDE; y++) {
        for (uint64_t cells = forward[y]; cells; cells &= cells - 1) {
            unsigned x = (unsigned)__builtin_ctzll(cells);
            backward[y] |= (split->backward_lanes >> efil_lane_bit(efil_lane_of(split->axis, x, y)) & 1) << x;
        }
        forward[y] ^= backward[y];
    }
    split->forward = efil_streams_block(life, forward);
    split->backward = efil_streams_block(life, backward);
}

static efil_stream_split split_by_lanes(efil_hashlife *life, efil_stream_split split);

static void split_children(efil_hashlife *life, efil_stream_split *split) {
    const int level = split->level;
    efil_quad forward = efil_quad_of(life, level, split->whole), backward;
    for (unsigned corner = 0; corner < 4; corner++) {
        unsigned turn = efil_part_turn(split->axis, level, corner % 2 * 2, corner / 2 * 2);
        efil_stream_split child = split_by_lanes(
            life, (efil_stream_split){.backward_lanes = efil_rotate_lanes(split->backward_lanes, 64 - turn),
                                      .whole = forward.child[corner],
                                      .level = (uint16_t)(level - 1),
                                      .axis = split->axis});
        forward.child[corner] = child.forward;
        backward.child[corner] = child.backward;
    }
    if (!efil_streams_make_room(life, level, 2)) return;
    efil_node both[EFIL_LOOKUP_GROUP];
    EFIL_SIMD_PICK(efil_hashlife_look_up, life->job->budget.simd)
    (&life->main, level, (efil_quad[EFIL_LOOKUP_GROUP]){forward, backward}, 2, both);
    split->forward = both[0];
    split->backward = both[1];
}

/* Fills in two nodes, which between them have the cells of the whole. */
static efil_stream_split split_by_lanes(efil_hashlife *life, efil_stream_split split) {
    if (!split.whole || efil_job_status(life->job) != EFIL_OK) return split;
    const efil_quad quad = efil_quad_of(life, split.level, split.whole);
    if (efil_is_overlay(quad.child)) {
        split.forward = quad.child[0];
        split.backward = quad.child[1];
        return split;
    }
    const efil_lanes *lanes = efil_lanes_of(life, split.level, split.whole);
    uint64_t used = lanes && !lanes->has_overlays ? lanes->axes[split.axis].used : UINT64_MAX;
    if (used != UINT64_MAX && (!(used & split.backward_lanes) || !(used & ~split.backward_lanes))) {
        *(used & split.backward_lanes ? &split.backward : &split.forward) = split.whole;
        return split;
    }
    efil_stream_split *kept =
        &life->streams.memos
             ->splits[efil_quad_hash((efil_quad){{split.whole, split.level}}) % EFIL_KEPT_SPLITS];
    if (kept->whole == split.whole && kept->level == split.level && kept->axis == split.axis &&
        kept->backward_lanes == split.backward_lanes)
        return *kept;
    (split.level == EFIL_BLOCK_LEVEL ? split_block : split_children)(life, &split);
    return *kept = split;
}

static uint64_t widened(uint64_t mask) {
    return mask | efil_rotate_lanes(mask, 1) | efil_rotate_lanes(mask, 63);
}

/* Each run of used lanes in which something does not move forward; none if that leaves no two streams. */
static uint64_t backward_lanes_of(efil_axis_lanes lanes) {
    uint64_t backward = lanes.not_forward;
    for (uint64_t before = 0; backward != before;) {
        before = backward;
        backward |= widened(backward) & lanes.used;
    }
    return lanes.not_backward && !(backward & lanes.not_backward) ? backward : 0;
}

/* Whether the two are sure never to touch. Nothing else here needs to be more than a good guess. */
static bool keep_apart(efil_hashlife *life, const efil_stream_split *split) {
    const efil_lanes *lanes = efil_lanes_of(life, split->level, split->forward);
    if (!lanes || lanes->has_overlays || lanes->axes[split->axis].not_forward) return false;
    const uint64_t forward_lanes = lanes->axes[split->axis].used;
    lanes = efil_lanes_of(life, split->level, split->backward);
    return lanes && !lanes->has_overlays && !lanes->axes[split->axis].not_backward &&
           !(lanes->axes[split->axis].used & widened(forward_lanes));
}

static bool find_streams(efil_hashlife *life, int level, efil_node node, efil_stream_split *split) {
    const efil_lanes *lanes = efil_lanes_of(life, level, node);
    life->streams.squares++;
    for (uint16_t axis = 0; axis < EFIL_AXES && lanes; axis++) {
        uint64_t backward = backward_lanes_of(lanes->axes[axis]);
        if (!backward) continue;
        *split = split_by_lanes(
            life, (efil_stream_split){
                      .backward_lanes = backward, .whole = node, .level = (uint16_t)level, .axis = axis});
        bool apart = keep_apart(life, split);
        life->streams.splits += apart;
        life->streams.spared += apart ? ldexp(1, 2 * efil_min(level - life->streams.merged_level, 30)) : 0;
        return apart;
    }
    return false;
}

/* ---- Within the recursion ---- */

static efil_node open_node(efil_hashlife *life, int level, efil_node node) {
    if (!efil_is_overlay(efil_tree_children(life->tree, level, node))) return node;
    return efil_streams_join(life, level, efil_streams_children(life, level, node));
}

static bool goes_on(const efil_hashlife *life) { return efil_job_status(life->job) == EFIL_OK; }

bool efil_streams_open_children(efil_hashlife *life, efil_node_batch batch, efil_node *opened) {
    if (life->streams.cramped && efil_hashlife_collect(life) != EFIL_OK) return false;
    for (size_t i = 0; i < batch.count; i++) {
        efil_quad quad = efil_quad_of(life, batch.level, batch.nodes[i]), open;
        assert(!efil_is_overlay(quad.child));
        for (int corner = 0; corner < 4; corner++)
            open.child[corner] = open_node(life, batch.level - 1, quad.child[corner]);
        opened[i] = efil_same_key(&quad, &open, sizeof quad) ? batch.nodes[i]
                                                             : efil_streams_join(life, batch.level, open);
    }
    return efil_streams_make_room(life, batch.level - 1, 5 * (size_t)batch.count) && goes_on(life);
}

bool efil_streams_open_futures(efil_hashlife *life, int level, efil_node *futures, size_t count) {
    for (size_t i = 0; i < count && level > life->streams.merged_level; i++)
        futures[i] = open_node(life, level, futures[i]);
    return goes_on(life);
}

static bool cover_partials(efil_hashlife *life, int level) {
    return efil_streams_word(life, level, &life->partials[level], life->tree->layers[level].capacity - 1);
}

bool efil_streams_split_parts(efil_hashlife *life, int level, size_t *count, bool partial) {
    efil_frame *frame = life->main.frames[level];
    if (!have_memos(life) || (partial && !cover_partials(life, level - 1))) return false;
    const size_t whole_count = *count;
    frame->renumberings = life->streams.renumberings;
    for (size_t i = 0; i < whole_count && *count < 9 * (size_t)frame->batch; i++) {
        efil_stream_split split;
        if (*efil_memo_of(life, level - 1, frame->parts[i], partial) ||
            !find_streams(life, level - 1, frame->parts[i], &split))
            continue;
        frame->wholes[*count] = frame->parts[i];
        frame->parts[i] = split.forward;
        frame->split_from[*count] = (uint16_t)i;
        frame->parts[(*count)++] = split.backward;
    }
    return goes_on(life) && (!partial || cover_partials(life, level - 1));
}

bool efil_streams_join_futures(efil_hashlife *life, int level, size_t count, bool partial) {
    efil_frame *frame = life->main.frames[level];
    for (size_t i = count; i < frame->future_count; i++) {
        efil_node *future = &frame->futures[frame->split_from[i]];
        *future = efil_streams_overlay(life, level - 2, *future, frame->futures[i]);
        if (frame->renumberings == life->streams.renumberings)
            *efil_memo_of(life, level - 1, frame->wholes[i], partial) = *future + 1;
    }
    return goes_on(life);
}

/* ---- On and off ---- */

static void count_afresh(efil_streams *streams) {
    streams->squares = streams->splits = 0;
    streams->spared = 0;
}

void efil_streams_turn_on(efil_hashlife *life, int merged_level) {
    life->streams = (efil_streams){.on = true,
                                   .merged_level = merged_level,
                                   .reserve = efil_memory_left(life->job) / RESERVE_SHARE,
                                   .memos = life->streams.memos,
                                   .allowance = UINT64_MAX};
}

bool efil_streams_end_step(efil_hashlife *life) {
    efil_streams *streams = &life->streams;
    efil_tree *tree = life->tree;
    if (!streams->on) return true;
    if ((streams->cramped && efil_hashlife_collect(life) != EFIL_OK) || !have_memos(life)) return false;
    tree->root = efil_streams_merge(life, tree->level, tree->root);
    if (streams->squares < SQUARES_TO_JUDGE) return goes_on(life);
    if (streams->spared * SQUARES_PER_SPARED_OFF < (double)streams->squares) {
        /* Those futures may hold overlays. */
        for (int level = life->streams.merged_level + 2; level <= tree->top_level; level++)
            for (efil_node node = 0; node < efil_tree_count(tree, level); node++)
                tree->layers[level].branches[node].memo = 0;
        efil_hashlife_forget_partials(life, life->streams.merged_level + 2);
        efil_streams_forget(life);
        *streams = (efil_streams){.next_review = 2 * life->main.found};
    }
    count_afresh(streams);
    return goes_on(life);
}

void efil_streams_review(efil_hashlife *life) {
    efil_streams *streams = &life->streams;
    efil_recursion *main = &life->main;
    if (streams->on || main->found < streams->next_review) return;
    streams->next_review = main->found + main->found / GROWTH_PER_REVIEW;
    int busiest = 0;
    uint64_t most = 0, all = 0;
    for (int level = EFIL_BLOCK_LEVEL + 1; level < main->frame_count; level++) {
        efil_frame *frame = main->frames[level];
        if (level >= LOWEST_SAMPLED_LEVEL && frame->lately > most) {
            busiest = level;
            most = frame->lately;
        }
        all += frame->lately;
        frame->lately = 0;
    }
    /* A sample needs a word for each node, and makes a few nodes. */
    bool may_sample =
        efil_memory_left(life->job) > LEAST_MEMORY + sizeof(efil_branch) * efil_tree_stored(life->tree);
    may_sample &= most >= FEWEST_SAMPLED_FUTURES && most >= all / SAMPLED_LEVEL_SHARE;
    streams->sampled_level = may_sample ? busiest : 0;
    streams->allowance = main->found / GROWTH_PER_REVIEW / SAMPLES_SHARE;
    count_afresh(streams);
}

bool efil_streams_sample(efil_hashlife *life, efil_node_batch batch) {
    efil_streams *streams = &life->streams;
    if (!have_memos(life)) return false;
    efil_stream_split split;
    for (size_t i = 0; i < batch.count && streams->squares < SAMPLE_SIZE; i++)
        find_streams(life, batch.level, batch.nodes[i], &split);
    if (streams->splits * SQUARES_PER_SPLIT_ON >= SAMPLE_SIZE)
        efil_streams_turn_on(life, MERGED_LEVEL);
    else if (streams->squares == SAMPLE_SIZE)
        streams->sampled_level = 0;
    return goes_on(life);
}
