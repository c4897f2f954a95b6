/* HashLife on several threads, which share one store of nodes and add to it without locks.
 *
 * A team forms round a batch that is likely to take long. Each member runs the ordinary recursion, and claims
 * the parts that it lists by marking their memos. A member that has to wait for another's claim says that it
 * is idle, and the next to list several parts gives it half of them. It accepts only levels below the one at
 * which it waits, so its frames are free for them and no members wait in a circle.
 *
 * To grow a level the members meet, and rebuild its table together. A team never collects garbage: it breaks
 * up, and one thread carries on from the memos. It also breaks up if its members are mostly idle. */
#ifndef EFIL_FORWARD_HASHLIFE_TEAM_H
#define EFIL_FORWARD_HASHLIFE_TEAM_H

#include "forward/hashlife/hashlife.h"

typedef struct efil_member {
    /* The highest level that it would take while it is idle, or a state from team.c. */
    alignas(64) atomic_int wants;
    efil_node_batch gift;
    efil_node gift_nodes[EFIL_HASHLIFE_BATCH];

    alignas(64) struct efil_futures_team *team;
    efil_recursion *own;
    const efil_worker *worker;
    int cramped_level; /* what it has called a meeting for; 0 if it has not */
    bool lacks_partials, has_left;
    _Atomic double idle_seconds;
} efil_member;

typedef struct efil_futures_team {
    alignas(64) atomic_int idle; /* members */
    alignas(64) atomic_bool meeting;
    int size;
    efil_member *members;
    efil_futures_function *find_futures;
    efil_node_batch batch;
    bool finished;
    alignas(64) double judged_at, idle_when_judged;
} efil_futures_team;

/* Finds the batch's futures on several threads, or returns false: then the job may or may not have failed. */
bool efil_team_find_futures(efil_hashlife *life, efil_node_batch batch);

/* The rest are for members. Those that return a bool return false once the team has broken up. */

/* The room that a level needs for every member to add the most that it can between two looks. */
static inline size_t efil_team_room(const efil_member *self, int level) {
    return (size_t)self->team->size * (5 * (size_t)self->own->frames[level]->batch + EFIL_NUMBERS_AT_ONCE);
}

static inline bool efil_team_has_room(const efil_member *self, int level, bool partials) {
    const efil_hashlife *life = self->own->life;
    const efil_layer *layer = &life->tree->layers[level];
    return layer->capacity - __atomic_load_n(&layer->count, __ATOMIC_RELAXED) >=
               efil_team_room(self, level) &&
           (!partials || efil_hashlife_covers_partials(life, level));
}

bool efil_team_grow(efil_member *self, int level, bool partials);

/* Makes room in a level, and for its partial futures if asked. This is also where a member goes to meetings.
 */
static inline bool efil_team_make_room(efil_member *self, int level, bool partials) {
    return (!atomic_load_explicit(&self->team->meeting, memory_order_relaxed) &&
            efil_team_has_room(self, level, partials)) ||
           efil_team_grow(self, level, partials);
}

/* Finds the futures of claimed nodes, any number of them, or gives some away. Either way they go to the
 * memos. */
bool efil_team_settle_claims(efil_member *self, efil_node_batch claims);
/* Helps others until a claimed node has its future. */
bool efil_team_await(efil_member *self, int level, efil_node node, bool partial);
/* Clears the claims that are still open, after the team has broken up. */
void efil_team_drop_claims(const efil_member *self, efil_node_batch claims);
/* Now and then: whether the job goes on, and the team is still of use. */
bool efil_team_check(efil_member *self);

#endif
