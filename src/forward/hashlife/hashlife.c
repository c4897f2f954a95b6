/* The engine: it fits the root to each step, and leaves the rest to the recursion. */
#include "forward/hashlife/hashlife.h"

#include "base/integer.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "forward/engine.h"
#include "forward/hashlife/streams/streams.h"

#include <assert.h>

/* Large batches overlap more cache misses, but only low levels fill them, and they take memory. */
enum { SMALL_BATCH = 32, HIGHEST_BUSY_LEVEL = 16, AMPLE_MEMORY = 16 << 20 };
_Static_assert(SMALL_BATCH % EFIL_LOOKUP_GROUP == 0 && EFIL_HASHLIFE_BATCH % EFIL_LOOKUP_GROUP == 0,
               "a lookup's last group must fit a batch's arrays");

/* In futures: about ten times what starting a thread costs. */
enum { LEAST_SHARED_COST = 1 << 13 };
/* In futures: runs that are over by then have no use for threads or streams. */
enum { LONG_RUN = 1 << 16 };

void efil_recursion_free(efil_recursion *own, efil_job *job) {
    for (int level = EFIL_LEAF_LEVEL; level < own->frame_count; level++)
        efil_release(job, own->frames[level]);
    efil_release(job, own->frames);
}

static void close_hashlife(void *state, efil_job *job) {
    efil_hashlife *life = state;
    efil_hashlife_forget_partials(life, EFIL_BLOCK_LEVEL);
    efil_release(job, life->partials);
    efil_streams_forget(life);
    efil_recursion_free(&life->main, job);
    for (int i = 0; i < life->sharing.helper_count; i++) efil_recursion_free(&life->sharing.helpers[i], job);
    efil_release(job, life->sharing.helpers);
    efil_tree_free(life->tree, job);
    efil_release(job, life);
}

static efil_status open_hashlife(efil_board *board, efil_job *job, void **state) {
    EFIL_TRY(efil_board_make_sparse(board, job));
    efil_hashlife *life = efil_alloc(job, 1, sizeof *life);
    if (!life) return efil_failure(job);
    life->circuit = efil_circuit_of(&board->rule);
    life->job = job;
    life->batch = efil_memory_left(job) < AMPLE_MEMORY ? SMALL_BATCH : EFIL_HASHLIFE_BATCH;
    life->main.life = life;
    life->streams.next_review = LONG_RUN;
    life->sharing = (efil_sharing){.least_cost = LEAST_SHARED_COST, .from = LONG_RUN};
    life->tree = board->tree;
    board->tree = NULL;
    *state = life;
    return EFIL_OK;
}

/* Moves the root's corner by 2^exponent cells towards the bottom right, or away. */
static void move_corner(efil_tree *tree, int exponent, bool inwards) {
    efil_int distance = efil_int_power_of_two((unsigned)exponent);
    tree->left = (inwards ? efil_int_add : efil_int_subtract)(&tree->left, &distance);
    tree->top = (inwards ? efil_int_add : efil_int_subtract)(&tree->top, &distance);
}

static efil_node join(efil_tree *tree, int level, efil_quad quad) {
    return efil_layer_intern_quad(&tree->layers[level], &quad, efil_quad_hash(quad));
}

/* Makes the root the middle of one twice as wide. */
static efil_status widen_root(efil_hashlife *life) {
    efil_tree *tree = life->tree;
    EFIL_TRY(efil_tree_reach_level(tree, tree->level + 1, life->job));
    if (!efil_hashlife_make_room(life, tree->level, 4) || !efil_hashlife_make_room(life, tree->level + 1, 1))
        return efil_failure(life->job);
    efil_quad outer;
    for (int corner = 0; corner < 4; corner++) {
        efil_quad inner = {{0}};
        inner.child[EFIL_SE - corner] = efil_tree_children(tree, tree->level, tree->root)[corner];
        outer.child[corner] = join(tree, tree->level, inner);
    }
    move_corner(tree, tree->level - 1, false);
    tree->root = join(tree, ++tree->level, outer);
    return EFIL_OK;
}

/* Whether the live cells all lie in the root's middle. If so, `middle` is that. */
static bool fits_middle(const efil_tree *tree, efil_quad *middle) {
    if (tree->level == EFIL_BLOCK_LEVEL) return false;
    const efil_node *child = efil_tree_children(tree, tree->level, tree->root);
    for (int corner = 0; corner < 4; corner++) {
        const efil_node *inner = efil_tree_children(tree, tree->level - 1, child[corner]);
        middle->child[corner] = inner[EFIL_SE - corner];
        for (int other = 0; other < 4; other++)
            if (other != EFIL_SE - corner && inner[other]) return false;
    }
    return true;
}

static efil_status narrow_root(efil_hashlife *life) {
    efil_tree *tree = life->tree;
    for (efil_quad middle;;) {
        if (!efil_hashlife_make_room(life, tree->level - 1, 1)) return efil_failure(life->job);
        if (!fits_middle(tree, &middle)) return EFIL_OK;
        move_corner(tree, tree->level - 2, true);
        tree->root = join(tree, --tree->level, middle);
    }
}

/* The recursion ends at blocks, so their frame and the leaves' hold no parts. */
static efil_frame *new_frame(const efil_hashlife *life, int level) {
    size_t batch = level <= HIGHEST_BUSY_LEVEL ? life->batch : SMALL_BATCH;
    size_t room = level > EFIL_BLOCK_LEVEL ? 9 * batch : 0;
    efil_frame *frame = efil_alloc(
        life->job, 1, sizeof *frame + room * (sizeof(efil_wait) + sizeof(uint16_t) + 5 * sizeof(efil_node)));
    if (!frame) return NULL;
    frame->batch = (uint32_t)batch;
    frame->parts = (efil_node *)(frame->waiting + room);
    frame->futures = frame->parts + room;
    frame->unknown = frame->futures + room;
    frame->found = frame->unknown + room;
    frame->wholes = frame->found + room;
    frame->split_from = (uint16_t *)(frame->wholes + room);
    return frame;
}

efil_status efil_recursion_reach(efil_recursion *own, int level) {
    efil_job *job = own->life->job;
    if (level < own->frame_count) return EFIL_OK;
    efil_frame **frames = efil_resize(job, own->frames, (size_t)level + 1, sizeof(efil_frame *));
    if (!frames) return efil_failure(job);
    own->frame_count = efil_max(own->frame_count, (int)EFIL_LEAF_LEVEL);
    for (own->frames = frames; own->frame_count <= level; own->frame_count++) {
        frames[own->frame_count] = new_frame(own->life, own->frame_count);
        if (!frames[own->frame_count]) return efil_failure(job);
    }
    return EFIL_OK;
}

static efil_status reach_root(efil_hashlife *life) {
    int level = life->tree->level;
    if (level < life->main.frame_count) return EFIL_OK;
    efil_node_words *partials = efil_resize(life->job, life->partials, (size_t)level + 1, sizeof *partials);
    if (!partials) return efil_failure(life->job);
    life->partials = partials;
    return efil_recursion_reach(&life->main, level);
}

/* Replaces the root by its partial future. */
static efil_status step_root(efil_hashlife *life) {
    efil_tree *tree = life->tree;
    efil_node future[EFIL_LOOKUP_GROUP];
    efil_node_batch root = {&tree->root, future, 1, (int16_t)tree->level, true};
    if (!EFIL_SIMD_PICK(efil_hashlife_find_futures, life->job->budget.simd)(&life->main, root))
        return efil_failure(life->job);
    tree->root = future[0];
    tree->level--;
    return efil_streams_end_step(life) ? EFIL_OK : efil_failure(life->job);
}

static int lowest_differing_bit(const efil_int *a, const efil_int *b) {
    assert(efil_int_compare(a, b) != 0);
    int word = 0;
    while (a->words[word] == b->words[word]) word++;
    return 64 * word + __builtin_ctzll(a->words[word] ^ b->words[word]);
}

static void set_step(efil_hashlife *life, const efil_int *generations) {
    if (efil_int_compare(&life->step, generations) == 0) return;
    int stale_from = lowest_differing_bit(&life->step, generations) + 3;
    efil_hashlife_forget_partials(life, stale_from > EFIL_BLOCK_LEVEL ? stale_from : EFIL_BLOCK_LEVEL);
    life->step = *generations;
    life->lowest_bit = lowest_differing_bit(generations, &(efil_int){0});
}

/* A pattern in the root's middle quarter stays in its middle half for an eighth of its side. */
static efil_status advance_hashlife(void *state, const efil_int *generations, efil_job *job) {
    efil_hashlife *life = state;
    efil_tree *tree = life->tree;
    if (!tree->root) return EFIL_OK;
    if (!efil_hashlife_tidy(life)) return efil_failure(job);
    life->steps++;
    set_step(life, generations);
    int for_time = (int)efil_int_bit_length(generations) + 3, for_space = tree->level + 2;
    while (tree->level < for_time || tree->level < for_space) EFIL_TRY(widen_root(life));
    EFIL_TRY(reach_root(life));
    EFIL_TRY(step_root(life));
    move_corner(tree, tree->level - 1, true);
    return narrow_root(life);
}

static efil_status measure_hashlife(void *state, efil_job *job, efil_int *population, efil_box *box) {
    const efil_hashlife *life = state;
    return efil_tree_tally(life->tree, job, population, box);
}

static efil_status store_hashlife(void *state, efil_job *job, efil_board *board) {
    const efil_hashlife *life = state;
    efil_tree *copy;
    EFIL_TRY(efil_tree_copy(life->tree, job, &copy));
    efil_board_take_tree(board, copy, job);
    return EFIL_OK;
}

const efil_engine_calls efil_hashlife_engine = {.open = open_hashlife,
                                                .advance = advance_hashlife,
                                                .measure = measure_hashlife,
                                                .store = store_hashlife,
                                                .close = close_hashlife};
