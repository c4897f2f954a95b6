#include "forward/hashlife/team.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "forward/hashlife/streams/streams.h"
#include "os/os.h"

#include <math.h>

/* A member's `wants`, when that is no level. */
enum { BUSY = 0, CHOSEN = -1, GIVEN = -2 };

/* In futures. A smaller gift takes longer to hand over than to work out. */
enum { LEAST_GIFT = 32 };
/* A thread's frames, and the room that it needs in every level, should be a small part of the memory. */
enum { MEMORY_PER_THREAD = 8 << 20 };
/* In futures: the first pause after a team that gained nothing. Each such team doubles it. */
enum { FIRST_PAUSE = 1 << 17 };

/* Sleeping sooner would spare a crowded machine, and miss more gifts. */
static const double SPIN_SECONDS = 200e-6, NAP_SECONDS = 50e-6;
/* With fewer members than this at work, the traffic between their caches costs more than they gain. */
static const double LEAST_AT_WORK = 1.3;
/* Judging sooner would wrong a team that has only met a narrow stretch. */
static const double JUDGED_SECONDS = 0.03;

/* ---- Meetings ---- */

static void give_up_numbers(efil_recursion *own) {
    for (int level = EFIL_LEAF_LEVEL; level < own->frame_count; level++)
        efil_layer_give_up(&own->life->tree->layers[level], level, &own->frames[level]->numbers);
}

static bool reallocate(efil_member *self, int level) {
    efil_hashlife *life = self->own->life;
    size_t capacity = efil_hashlife_next_capacity(life, level, efil_team_room(self, level));
    if (!capacity) life->sharing.from = UINT64_MAX;
    return capacity &&
           efil_layer_reallocate(&life->tree->layers[level], level, capacity, life->job) == EFIL_OK;
}

static bool cover_partials(efil_hashlife *life, int level) {
    if (efil_hashlife_covers_partials(life, level)) return true;
    if (efil_hashlife_affords_words(life, level, &life->partials[level]))
        return efil_hashlife_grow_words(life, level, &life->partials[level]);
    life->sharing.from = UINT64_MAX;
    return false;
}

/* Every member takes each step with the others. The first alone allocates. */
static bool grant_request(efil_member *self, const efil_member *asker) {
    efil_hashlife *life = self->own->life;
    const efil_worker *worker = self->worker;
    const int level = asker->cramped_level;
    if (efil_barrier(worker, !worker->index && !efil_team_has_room(self, level, false))) {
        efil_layer_give_up(&life->tree->layers[level], level, &self->own->frames[level]->numbers);
        efil_barrier(worker, false);
        if (efil_barrier(worker, !worker->index && !reallocate(self, level))) return false;
        efil_layer_rebuild(&life->tree->layers[level], level, worker);
    }
    return !efil_barrier(worker, !worker->index && asker->lacks_partials && !cover_partials(life, level));
}

static bool meet(efil_member *self, bool break_up) {
    efil_futures_team *team = self->team;
    self->has_left = efil_barrier(self->worker, break_up);
    for (int i = 0; i < team->size && !self->has_left; i++)
        if (team->members[i].cramped_level) self->has_left = !grant_request(self, &team->members[i]);
    if (self->has_left) return false;
    if (!self->worker->index) team->meeting = false;
    efil_barrier(self->worker, false);
    return true;
}

bool efil_team_grow(efil_member *self, int level, bool partials) {
    if (self->team->meeting && !meet(self, false)) return false;
    while (!efil_team_has_room(self, level, partials)) {
        self->cramped_level = level;
        self->lacks_partials = partials;
        self->team->meeting = true;
        if (!meet(self, false)) return false;
        self->cramped_level = 0;
    }
    return true;
}

/* ---- Gifts ---- */

static bool find_and_record(efil_member *self, efil_node_batch batch) {
    if (!self->team->find_futures(self->own, batch)) return false;
    for (uint32_t i = 0; i < batch.count; i++)
        __atomic_store_n(efil_memo_of(self->own->life, batch.level, batch.nodes[i], batch.partial),
                         batch.futures[i] + 1, __ATOMIC_RELEASE);
    return true;
}

/* Gives an idle member the last of the claims, which lie apart from the first. Returns how many. */
static uint32_t give(efil_member *self, efil_node_batch claims) {
    efil_futures_team *team = self->team;
    const efil_frame *frame = self->own->frames[claims.level];
    uint32_t count = efil_min(claims.count / 2, frame->batch);
    if (!count || count * frame->cost < LEAST_GIFT * frame->count) return 0;
    for (int i = 1; i < team->size; i++) {
        efil_member *other = &team->members[(self->worker->index + i) % team->size];
        int wants = other->wants;
        if (wants < claims.level || !atomic_compare_exchange_strong(&other->wants, &wants, CHOSEN)) continue;
        other->gift = claims;
        other->gift.count = count;
        memcpy(other->gift_nodes, claims.nodes + claims.count - count, count * sizeof(efil_node));
        atomic_store_explicit(&other->wants, GIVEN, memory_order_release);
        team->idle--;
        return count;
    }
    return 0;
}

bool efil_team_settle_claims(efil_member *self, efil_node_batch claims) {
    while (claims.count) {
        for (uint32_t given = 1; given && atomic_load_explicit(&self->team->idle, memory_order_relaxed) > 0;)
            claims.count -= given = give(self, claims);
        efil_node_batch batch = claims;
        batch.count = efil_min(claims.count, self->own->frames[claims.level]->batch);
        if (!find_and_record(self, batch)) return false;
        claims.nodes += batch.count;
        claims.count -= batch.count;
    }
    return true;
}

void efil_team_drop_claims(const efil_member *self, efil_node_batch claims) {
    for (uint32_t i = 0; i < claims.count; i++)
        __atomic_compare_exchange_n(
            efil_memo_of(self->own->life, claims.level, claims.nodes[i], claims.partial),
            &(uint32_t){EFIL_MEMO_LISTED}, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static bool take_gift(efil_member *self) {
    while (self->wants != GIVEN) continue;
    efil_node nodes[EFIL_HASHLIFE_BATCH], futures[EFIL_HASHLIFE_BATCH];
    efil_node_batch claims = self->gift;
    claims.nodes = memcpy(nodes, self->gift_nodes, claims.count * sizeof *nodes);
    claims.futures = futures;
    atomic_store_explicit(&self->wants, BUSY, memory_order_relaxed);
    return efil_team_settle_claims(self, claims);
}

static bool is_known(const uint32_t *memo) {
    uint32_t value = memo ? __atomic_load_n(memo, __ATOMIC_ACQUIRE) : 0;
    return value && value < EFIL_MEMO_LISTED;
}

/* Is idle until there is a gift, a meeting, a future in the memo (which may be NULL) or a need for sleep. */
static bool offer_help(efil_member *self, int level, const uint32_t *memo) {
    efil_futures_team *team = self->team;
    const double start = efil_now();
    double now = start;
    self->wants = level;
    team->idle++;
    while (self->wants == level && !team->meeting && !is_known(memo) && now < start + SPIN_SECONDS)
        now = efil_spin(start);
    bool chosen = !atomic_compare_exchange_strong(&self->wants, &level, BUSY);
    if (!chosen) team->idle--;
    bool tired = !chosen && now >= start + SPIN_SECONDS;
    if (tired) {
        efil_os_sleep(NAP_SECONDS);
        now = efil_now();
    }
    atomic_store_explicit(&self->idle_seconds, self->idle_seconds + now - start, memory_order_relaxed);
    if (chosen) return take_gift(self);
    return (!tired || efil_team_check(self)) && (!team->meeting || meet(self, false));
}

bool efil_team_await(efil_member *self, int level, efil_node node, bool partial) {
    for (const uint32_t *memo; !is_known(memo = efil_memo_of(self->own->life, level, node, partial));)
        if (!offer_help(self, level, memo)) return false;
    return true;
}

/* ---- Forming and breaking up ---- */

/* Whether teams have gained anything of late, as far as can be told yet. If not, they pause. */
static bool judge(efil_futures_team *team, efil_hashlife *life) {
    efil_sharing *sharing = &life->sharing;
    double now = efil_now(), idle = 0;
    for (int i = 0; i < team->size; i++) idle += team->members[i].idle_seconds;
    sharing->seconds += now - team->judged_at;
    sharing->working_seconds += team->size * (now - team->judged_at) - (idle - team->idle_when_judged);
    team->judged_at = now;
    team->idle_when_judged = idle;
    if (sharing->seconds < JUDGED_SECONDS) return true;
    bool gains = sharing->working_seconds > LEAST_AT_WORK * sharing->seconds;
    sharing->seconds = sharing->working_seconds = 0;
    sharing->pause = gains ? 0 : efil_max(2 * sharing->pause, (uint64_t)FIRST_PAUSE);
    sharing->from = efil_max(sharing->from, life->main.found + sharing->pause);
    return gains;
}

bool efil_team_check(efil_member *self) {
    efil_hashlife *life = self->own->life;
    if (self->worker->index) return true;
    efil_streams_review(life);
    return efil_check(life->job) == EFIL_OK && judge(self->team, life) && !life->streams.sampled_level;
}

static void run_member(void *context, const efil_worker *worker) {
    efil_futures_team *team = context;
    efil_member *self = &team->members[worker->index];
    self->worker = worker;
    self->own->member = self;
    if (worker->index) {
        while (offer_help(self, team->batch.level, NULL)) continue;
    } else {
        team->finished = team->find_futures(self->own, team->batch);
        team->meeting = true;
        if (!self->has_left) meet(self, true);
    }
    self->own->member = NULL;
    give_up_numbers(self->own);
}

static efil_status reach_helpers(efil_hashlife *life, int count, int level) {
    efil_sharing *sharing = &life->sharing;
    if (count > sharing->helper_count) {
        efil_recursion *helpers = efil_resize(life->job, sharing->helpers, (size_t)count, sizeof *helpers);
        if (!helpers) return efil_failure(life->job);
        for (sharing->helpers = helpers; sharing->helper_count < count; sharing->helper_count++)
            helpers[sharing->helper_count].life = life;
    }
    for (int i = 0; i < count; i++) EFIL_TRY(efil_recursion_reach(&sharing->helpers[i], level));
    return EFIL_OK;
}

static void take_counts(efil_recursion *main, efil_recursion *helper) {
    main->found += helper->found;
    main->batches += helper->batches;
    main->window.work += helper->window.work;
    helper->found = helper->batches = helper->window.work = 0;
}

bool efil_team_find_futures(efil_hashlife *life, efil_node_batch batch) {
    efil_sharing *sharing = &life->sharing;
    efil_job *job = life->job;
    double for_work = 1 + (double)life->main.frames[batch.level]->cost / (double)sharing->least_cost;
    int size = efil_job_threads_up_to(job, fmin(for_work, (double)efil_memory_left(job) / MEMORY_PER_THREAD));
    if (size == 1) {
        sharing->from = life->main.found + FIRST_PAUSE;
        return false;
    }
    efil_futures_team team = {.size = size,
                              .find_futures = EFIL_SIMD_PICK(efil_hashlife_find_futures, job->budget.simd),
                              .batch = batch,
                              .judged_at = efil_now()};
    if (reach_helpers(life, size - 1, batch.level) != EFIL_OK ||
        !(team.members = efil_alloc(job, (size_t)size, sizeof *team.members)))
        return false;
    for (int i = 0; i < size; i++) {
        team.members[i].team = &team;
        team.members[i].own = i ? &sharing->helpers[i - 1] : &life->main;
    }
    double work_before = efil_hashlife_work(life);
    efil_parallel(job, size, run_member, &team);
    for (int i = 1; i < size; i++) take_counts(&life->main, team.members[i].own);
    sharing->saved += (efil_hashlife_work(life) - work_before) * (size - 1) / size;
    sharing->teams++;
    judge(&team, life);
    if (sharing->pause) sharing->from = efil_max(sharing->from, life->main.found + sharing->pause);
    efil_release(job, team.members);
    return team.finished;
}
