/* HashLife. The future of a node of level L is its middle square, of level L - 1, after 2^(L-2) generations;
 * it is kept in the node. A step of any length is one recursion: at each level it needs, besides whole
 * futures, only the partial future after the step's length modulo 2^(L-2), which is kept beside the nodes. */
#ifndef EFIL_FORWARD_HASHLIFE_H
#define EFIL_FORWARD_HASHLIFE_H

#include "board/tree/level.h"
#include "forward/kernel/window.h"

enum { EFIL_HASHLIFE_BATCH = 256 }; /* the largest */

/* A memo is 0 while a future is unknown, and then its number plus 1. In between, it is this bit and, unless
 * threads share the work, a place in a frame's `unknown`. */
#define EFIL_MEMO_LISTED (UINT32_C(1) << 31)

typedef struct efil_wait {
    uint16_t part, place;
} efil_wait;

/* A recursion is inside at most one batch of each level. What it holds there is kept here, where the
 * collector can find and renumber it. Each array has room for nine times the batch. */
typedef struct efil_frame {
    uint32_t batch, future_count, unknown_count;
    efil_numbers numbers;  /* for new nodes of this level, in a team */
    uint64_t cost, count;  /* the futures of all levels that the last batch took, and its size */
    uint64_t lately;       /* futures of this level since streams were last looked for */
    uint64_t renumberings; /* when its parts were split */
    uint16_t *split_from;  /* for a part that is the second stream of another, that other */
    efil_node *wholes;     /* and what that other was before; these are not held */
    efil_node *parts;      /* of the level below; these are not held */
    efil_node *futures;    /* theirs */
    efil_node *unknown;    /* the distinct parts whose futures have to be found */
    efil_node *found;      /* those futures */
    efil_wait waiting[];
} efil_frame;

/* More follow more sequences of nodes, and take more of the cache. */
enum { EFIL_READ_AHEAD_SLOTS = 1 << 11 };

/* What one thread needs to find futures. */
typedef struct efil_recursion {
    efil_window window;
    struct efil_hashlife *life;
    struct efil_member *member; /* NULL but in a team */
    efil_frame **frames;        /* by level, from a leaf's to below `frame_count` */
    int frame_count;
    uint64_t found, batches;                    /* how many futures it has computed, in how many batches */
    uint32_t read_ahead[EFIL_READ_AHEAD_SLOTS]; /* see lookup_simd.c */
} efil_recursion;

/* A word for each node of one level. */
typedef struct efil_node_words {
    uint32_t *words;
    size_t count;
} efil_node_words;

/* When threads are worth starting (team.c). Counts are of futures. */
typedef struct efil_sharing {
    uint64_t least_cost;  /* of the last batch of a level, for each thread but the first to take the next */
    uint64_t from, pause; /* no team starts before `from`; one that gains nothing puts it off by `pause` */
    double seconds, working_seconds; /* of teams, and of their threads, since that was last judged */
    double saved;                    /* work that was done beside other work */
    uint64_t teams;                  /* how many there have been */
    efil_recursion *helpers;
    int helper_count;
} efil_sharing;

/* See streams/streams.h. */
typedef struct efil_streams {
    bool on;
    int merged_level;                /* the highest that has no overlays */
    bool cramped;                    /* garbage must be collected as soon as it can be */
    uint64_t renumberings;           /* how often garbage has been collected */
    size_t reserve;                  /* memory that is kept for the time until then */
    struct efil_stream_memos *memos; /* may be NULL */
    uint64_t squares, splits;        /* tried, and split, since that was last judged */
    double spared;                   /* a guess at the futures that those splits have spared */
    uint64_t next_review;            /* in futures found */
    int sampled_level;               /* 0 for none */
    uint64_t allowance;              /* how many more squares' lanes may be found */
} efil_streams;

typedef struct efil_hashlife {
    efil_recursion main; /* its counts take in those of teams that have ended */
    efil_circuit circuit;
    efil_job *job;
    efil_tree *tree;
    efil_node_words *partials;             /* memos of partial futures, for the levels of main's frames */
    size_t batch;                          /* the largest of any frame */
    efil_int step;                         /* the length of step that the partial futures are for */
    int lowest_bit;                        /* of `step` */
    uint64_t steps;                        /* calls so far */
    uint64_t found_at_tidy, steps_at_tidy; /* the counts when garbage was last weighed */
    efil_sharing sharing;
    efil_streams streams;
} efil_hashlife;

/* In about nanoseconds, fitted to Golly's patterns. */
enum { EFIL_FUTURE_COST = 120, EFIL_BATCH_COST = 200, EFIL_HASHLIFE_CALL_COST = 8000 };

/* What the run has cost so far, in about nanoseconds. */
static inline double efil_hashlife_work(const efil_hashlife *life) {
    const efil_recursion *all = &life->main;
    return (double)(all->window.work + EFIL_FUTURE_COST * all->found + EFIL_BATCH_COST * all->batches +
                    EFIL_HASHLIFE_CALL_COST * life->steps) -
           life->sharing.saved;
}

static inline uint32_t *efil_memo_of(const efil_hashlife *life, int level, efil_node node, bool partial) {
    return partial ? &life->partials[level].words[node] : &life->tree->layers[level].branches[node].memo;
}

/* Nodes of one level, no more than its frames' batch, whose whole or partial futures are wanted. */
typedef struct efil_node_batch {
    const efil_node *nodes;
    efil_node *futures; /* with room for whole groups */
    uint32_t count;
    int16_t level;
    bool partial;
} efil_node_batch;

/* Returns false if the job has failed or the team has broken up. */
typedef bool efil_futures_function(efil_recursion *own, efil_node_batch batch);
EFIL_SIMD_DECLARE(efil_futures_function, efil_hashlife_find_futures);

/* Lists every node's children, and then every node's squares between them: north, west, middle, east and
 * south. The level below must have room for those, and `parts` for their last group. */
typedef void efil_parts_function(efil_recursion *own, int level, const efil_node *nodes, size_t count,
                                 efil_node *parts);
EFIL_SIMD_DECLARE(efil_parts_function, efil_hashlife_find_parts);

/* Finds or adds up to five batches of nodes, for which the level must have room. Both arrays are used in
 * whole groups: what fills the last group of quads does not matter, and its nodes are then any that exist. */
enum { EFIL_LOOKUP_GROUP = 8 };
typedef void efil_lookup_function(efil_recursion *own, int level, const efil_quad *quads, size_t count,
                                  efil_node *nodes);
EFIL_SIMD_DECLARE(efil_lookup_function, efil_hashlife_look_up);

/* The middles of up to a batch of squares of four leaves, 0 to 16 generations on. The leaves' layer must have
 * room for them. */
typedef void efil_leaves_function(efil_recursion *own, const efil_quad *blocks, size_t count, int generations,
                                  efil_node *middles);
EFIL_SIMD_DECLARE(efil_leaves_function, efil_hashlife_advance_leaves);

/* Gives a recursion its frames up to that level. */
efil_status efil_recursion_reach(efil_recursion *own, int level);
void efil_recursion_free(efil_recursion *own, efil_job *job);

/* ---- Memory (collect.c) ---- */

/* The capacity that would give a level that much room, or 0 if garbage must be collected first. */
size_t efil_hashlife_next_capacity(efil_hashlife *life, int level, size_t room);
/* Whether there is memory for a word for every node that a level has room for; and making that so. */
bool efil_hashlife_affords_words(efil_hashlife *life, int level, const efil_node_words *words);
bool efil_hashlife_grow_words(efil_hashlife *life, int level, efil_node_words *words);

/* These may collect garbage, which renumbers every node, so no team calls them. They return false if the job
 * fails. */
efil_status efil_hashlife_collect(efil_hashlife *life);
bool efil_hashlife_tidy(efil_hashlife *life); /* between calls */
bool efil_hashlife_grow_layer(efil_hashlife *life, int level, size_t room);
bool efil_hashlife_grow_partials(efil_hashlife *life, int level);

/* Collecting leaves a level at least the room that it had, up to the most that can be asked for. */
static inline bool efil_hashlife_make_room(efil_hashlife *life, int level, size_t room) {
    const efil_layer *layer = &life->tree->layers[level];
    return layer->capacity - layer->count >= room || efil_hashlife_grow_layer(life, level, room);
}

/* Whether every node that a level has room for has a memo for its partial future. */
static inline bool efil_hashlife_covers_partials(const efil_hashlife *life, int level) {
    return life->partials[level].count >= life->tree->layers[level].capacity;
}

void efil_hashlife_forget_partials(efil_hashlife *life, int from_level);

#endif
