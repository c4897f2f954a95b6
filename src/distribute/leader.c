/* The process that plans a job, hands its parts out in order, and collects and saves their results. Without
 * a cluster it is the only one. */
#include "distribute/checkpoint.h"
#include "distribute/cluster.h"
#include "os/os.h"

#include <assert.h>
#include <efil/distribute.h>
#include <math.h>
#include <stdlib.h>

/* As often as the caller is told of progress. */
static const double PROGRESS_PAUSE = 0.05;

/* Followers that have not answered the summons by then are left out of a part that is solved together. */
static const double FOLLOWER_WAIT_SECONDS = 2;

typedef struct leader {
    efil_pool pool;
    efil_checkpoint *checkpoint;
    const efil_cluster *cluster;
    uint64_t fingerprint;
    efil_bytes plan, result, handout, bookmarks; /* the last as they were restored */
    uint64_t next, done;
    uint64_t *restored; /* the parts that came from the checkpoint, in order */
    size_t restored_count, restored_passed;
    bool *joined; /* for each rank, whether it has this job's plan */
    /* If the ranks solve the part together: its session, who is ready, and how many are still preparing. */
    uint64_t session;
    bool *present;
    int present_count, preparing;
    double fraction;
} leader;

static bool take(void *context, uint64_t *part, efil_span *bookmark) {
    leader *self = context;
    while (self->restored_passed < self->restored_count &&
           self->restored[self->restored_passed] == self->next) {
        self->restored_passed++;
        self->next++;
    }
    assert(self->next <= self->pool.count);
    if (self->next == self->pool.count) return false;
    *part = self->next++;
    *bookmark = (efil_span){0};
    for (efil_span saved = efil_span_of(&self->bookmarks); saved.size;) {
        efil_finished_part each = efil_unpack_finished(&saved);
        if (each.part == *part + self->pool.count) *bookmark = each.result;
    }
    return true;
}

static efil_status collect(leader *self, const efil_finished_part *finished) {
    const efil_parts *parts = self->pool.parts;
    /* A copy is aligned, as the bytes that were solved for were. */
    self->result.size = 0;
    EFIL_TRY(efil_bytes_append(&self->result, finished->result.data, finished->result.size, self->pool.job));
    efil_status status = parts->collect(parts->context, finished->part, &self->result, self->pool.job);
    if (status != EFIL_OK) return efil_fail(self->pool.job, status, "a part's result was refused");
    self->done++;
    return EFIL_OK;
}

static void deliver(void *context, const efil_finished_part *finished) {
    leader *self = context;
    bool is_bookmark = finished->part >= self->pool.count;
    if ((!is_bookmark && collect(self, finished) != EFIL_OK) || !self->checkpoint) return;
    efil_checkpoint_add(self->checkpoint, finished, self->pool.job);
    /* Nothing oversees a lone part. */
    if (is_bookmark && self->pool.count == 1 && efil_job_status(self->pool.job) == EFIL_OK)
        efil_checkpoint_save_if_due(self->checkpoint, self->pool.job);
}

/* ---- Serving followers ---- */

static void reply(leader *self, int rank, efil_packet_kind kind, uint64_t number, efil_span string) {
    efil_packet_send(self->cluster, (efil_packet){rank, kind, number, string}, self->pool.job);
}

static void serve_hello(leader *self, efil_packet packet) {
    efil_job *job = self->pool.job;
    bool joins = self->joined[packet.peer] = efil_unpack_number(&packet.string) == self->fingerprint;
    self->preparing += joins;
    self->handout.size = 0;
    if (joins && (efil_pack_number(&self->handout, self->session, job) != EFIL_OK ||
                  efil_bytes_append(&self->handout, self->plan.data, self->plan.size, job) != EFIL_OK))
        joins = false;
    reply(self, packet.peer, joins ? EFIL_PACKET_PLAN : EFIL_PACKET_NO_PLAN, packet.number,
          efil_span_of(&self->handout));
}

static void serve_ready(leader *self, efil_packet packet) {
    efil_job *job = self->pool.job;
    while (packet.string.size) {
        efil_finished_part finished = efil_unpack_finished(&packet.string);
        if (packet.string.overrun || finished.part / 2 >= self->pool.count ||
            finished.part % self->pool.count >= self->next)
            efil_fail(job, EFIL_IO_ERROR, "rank %d sent a part that it was not given", packet.peer);
        else
            deliver(self, &finished);
    }
    self->handout.size = 0;
    efil_span bookmark;
    for (uint64_t part; packet.number && take(self, &part, &bookmark); packet.number--) {
        efil_pack_number(&self->handout, part, job);
        efil_pack_string(&self->handout, bookmark, job);
    }
    if (self->handout.size && efil_job_status(job) == EFIL_OK)
        reply(self, packet.peer, EFIL_PACKET_PARTS, 0, efil_span_of(&self->handout));
}

static void serve(leader *self, efil_packet packet) {
    bool joined = self->joined[packet.peer];
    if (packet.kind == EFIL_PACKET_HELLO) {
        serve_hello(self, packet);
    } else if (joined && packet.kind == EFIL_PACKET_READY) {
        serve_ready(self, packet);
    } else if (joined && packet.kind == EFIL_PACKET_FAILED) {
        efil_fail(self->pool.job, (efil_status)packet.number, "%.*s (on rank %d)", (int)packet.string.size,
                  packet.string.data, packet.peer);
    } else if (joined && self->session && packet.number == self->session) {
        if (packet.kind == EFIL_PACKET_LEAVE) efil_packet_pass_on_leaving(packet, self->pool.job);
        if (packet.kind != EFIL_PACKET_JOIN) return;
        self->present[packet.peer] = true;
        self->present_count++;
        self->preparing--;
    }
}

/* ---- Running ---- */

static double oversee(void *context, efil_pool_load load) {
    leader *self = context;
    efil_job *job = self->pool.job;
    for (efil_packet packet; self->cluster && efil_packet_receive(self->cluster, &packet, job);)
        serve(self, packet);
    if (self->done == self->pool.count) return 0;
    if (self->checkpoint) efil_checkpoint_save_if_due(self->checkpoint, job);
    self->fraction = fmax(self->fraction, ((double)self->done + load.under_way) / (double)self->pool.count);
    efil_report(job, self->pool.parts->stage, self->fraction);
    return self->cluster ? efil_polling_pause(load) : PROGRESS_PAUSE;
}

static efil_status await_followers(leader *self) {
    efil_job *job = self->pool.job;
    double end = efil_now() + FOLLOWER_WAIT_SECONDS;
    while (self->present_count < self->cluster->size - 1 && (self->preparing || efil_now() < end)) {
        efil_packet packet;
        if (efil_packet_receive(self->cluster, &packet, job))
            serve(self, packet);
        else
            efil_os_sleep(efil_polling_pause((efil_pool_load){.idle = 1}));
        EFIL_TRY(efil_check(job));
    }
    return EFIL_OK;
}

static void work_with_peers(leader *self) {
    efil_job *job = self->pool.job;
    self->session = efil_fresh_number();
    if (await_followers(self) != EFIL_OK) return;
    efil_peers *peers = efil_peers_new(self->session, job);
    if (!peers) return;
    if (efil_peers_appoint(peers, self->present) == EFIL_OK)
        efil_pool_run_lone_part(&self->pool, self->present_count ? peers : NULL);
    efil_peers_leave(peers);
}

static efil_status run_with_followers(leader *self) {
    efil_job *job = self->pool.job;
    self->joined = efil_alloc(job, (size_t)self->cluster->size, 2 * sizeof *self->joined);
    if (!self->joined) return efil_failure(job);
    self->present = self->joined + self->cluster->size;
    if (self->pool.count == 1)
        work_with_peers(self);
    else
        efil_pool_run(&self->pool);
    for (int rank = 1; rank < self->cluster->size; rank++)
        if (self->joined[rank]) reply(self, rank, EFIL_PACKET_STOP, 0, (efil_span){0});
    return efil_job_status(job);
}

static efil_status solve_the_rest(leader *self) {
    efil_pool *pool = &self->pool;
    uint64_t left = self->pool.count - self->done;
    if (!left) return EFIL_OK;
    if (self->pool.count == 1) {
        const efil_parts *parts = pool->parts;
        bool together = self->cluster && parts->wants_peers && parts->wants_peers(parts->context, pool->job);
        return together ? run_with_followers(self) : efil_pool_run_lone_part(pool, NULL);
    }
    if (left < (uint64_t)pool->workers) pool->workers = (int)left;
    if (self->cluster || self->checkpoint || pool->job->budget.on_progress) pool->oversee = oversee;
    return self->cluster ? run_with_followers(self) : efil_pool_run(pool);
}

/* ---- Starting ---- */

static efil_status start_afresh(leader *self) {
    const efil_parts *parts = self->pool.parts;
    if (parts->plan) EFIL_TRY(parts->plan(parts->context, self->pool.job, &self->plan));
    EFIL_TRY(efil_pool_prepare(&self->pool, &self->plan));
    if (!self->checkpoint) return EFIL_OK;
    return efil_checkpoint_set_plan(self->checkpoint, &self->plan, self->pool.count, self->pool.job);
}

static int compare_parts(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static efil_status list_restored(leader *self, efil_span finished) {
    uint64_t count, parts;
    efil_checkpoint_progress(self->checkpoint, &count, &parts);
    self->restored = efil_alloc(self->pool.job, (size_t)count, sizeof *self->restored);
    if (!self->restored) return efil_failure(self->pool.job);
    while (finished.size) self->restored[self->restored_count++] = efil_unpack_finished(&finished).part;
    qsort(self->restored, self->restored_count, sizeof *self->restored, compare_parts);
    bool sound = parts == self->pool.count;
    for (size_t i = 1; i < count; i++) sound &= self->restored[i - 1] != self->restored[i];
    return sound ? EFIL_OK : efil_checkpoint_refuse_damaged(self->checkpoint, self->pool.job);
}

static efil_status resume(leader *self, efil_saved_job saved) {
    EFIL_TRY(efil_bytes_append(&self->plan, saved.plan.data, saved.plan.size, self->pool.job));
    EFIL_TRY(efil_pool_prepare(&self->pool, &self->plan));
    EFIL_TRY(efil_bytes_append(&self->bookmarks, saved.bookmarks.data, saved.bookmarks.size, self->pool.job));
    EFIL_TRY(list_restored(self, saved.finished));
    while (saved.finished.size) {
        efil_finished_part finished = efil_unpack_finished(&saved.finished);
        EFIL_TRY(collect(self, &finished));
    }
    return EFIL_OK;
}

static efil_status lead(leader *self) {
    const efil_parts *parts = self->pool.parts;
    efil_job *job = self->pool.job;
    efil_saved_job saved = {0};
    if (self->checkpoint || self->cluster) self->fingerprint = efil_fingerprint(&parts->problem);
    if (self->checkpoint)
        EFIL_TRY(efil_checkpoint_begin(self->checkpoint, self->fingerprint, parts->title ? parts->title : "",
                                       job, &saved));
    if (self->cluster) self->cluster->summon(self->cluster->context);
    /* A plan that nothing rests on yet is made again, for today's threads and memory. */
    bool has_work =
        self->checkpoint && (saved.finished.size || efil_checkpoint_has_work_in_hand(self->checkpoint));
    EFIL_TRY(has_work ? resume(self, saved) : start_afresh(self));
    return solve_the_rest(self);
}

efil_status efil_parts_run(const efil_parts *parts, efil_job *job) {
    const efil_cluster *cluster = job->budget.cluster;
    if (cluster && cluster->rank) return efil_parts_follow(parts, job);
    leader self = {.pool = {parts, job, 0, &self, take, deliver, .keeps_bookmarks = job->budget.checkpoint},
                   .checkpoint = job->budget.checkpoint,
                   .cluster = cluster && cluster->size > 1 ? cluster : NULL};
    efil_status status = lead(&self);
    efil_release(job, self.joined);
    efil_release(job, self.restored);
    efil_bytes_free(&self.bookmarks, job);
    efil_bytes_free(&self.handout, job);
    efil_bytes_free(&self.result, job);
    efil_bytes_free(&self.plan, job);
    return status;
}

uint64_t efil_parts_solvers(const efil_job *job) {
    return (uint64_t)efil_job_threads(job) * (job->budget.cluster ? (uint64_t)job->budget.cluster->size : 1);
}
