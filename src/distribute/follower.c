/* A follower solves the parts that it asks the leader for. It asks for one for each free worker, so that no
 * long part waits in a queue; where parts are short it asks ahead, so that no worker waits for a reply. */
#include "distribute/cluster.h"
#include "os/os.h"

#include <math.h>
#include <string.h>

/* Asking further ahead hides a slower network, but can leave other ranks idle at the end. */
static const double SECONDS_AHEAD = 0.1, MOST_AHEAD = 256;
/* The latest part's weight in the average of their times. More follows a change sooner, and is noisier. */
static const double LATEST_WEIGHT = 0.25;
/* Shorter starts the work sooner, and takes time from a leader on the same processor. */
static const double PLAN_POLLING_SECONDS = 500e-6;

typedef struct follower {
    efil_pool pool;
    const efil_cluster *cluster;
    uint64_t ticket, session;
    efil_bytes queue, outbox; /* packed: parts with their bookmarks, and results and bookmarks */
    size_t queue_start;
    uint64_t claimed;    /* parts asked for and not yet finished */
    double part_seconds; /* a recent average */
    bool dismissed;
} follower;

static bool take(void *context, uint64_t *part, efil_span *bookmark) {
    follower *self = context;
    if (self->queue_start == self->queue.size) return false;
    efil_span rest = {self->queue.data + self->queue_start, self->queue.size - self->queue_start, false};
    *part = efil_unpack_number(&rest);
    *bookmark = efil_unpack_string(&rest);
    self->queue_start = self->queue.size - rest.size;
    if (*part >= self->pool.count)
        efil_fail(self->pool.job, EFIL_IO_ERROR, "the leader cut the job differently");
    return *part < self->pool.count;
}

static void deliver(void *context, const efil_finished_part *finished) {
    follower *self = context;
    efil_pack_finished(&self->outbox, finished, self->pool.job);
    if (finished->part >= self->pool.count) return;
    double seconds = 1e-9 * (double)finished->nanoseconds;
    if (isinf(self->part_seconds)) self->part_seconds = seconds;
    self->part_seconds += LATEST_WEIGHT * (seconds - self->part_seconds);
    self->claimed--;
}

static efil_status send_to_leader(follower *self, efil_packet_kind kind, uint64_t number, efil_span string) {
    return efil_packet_send(self->cluster, (efil_packet){EFIL_LEADER, kind, number, string}, self->pool.job);
}

static void dismiss(follower *self) {
    self->dismissed = true;
    efil_fail(self->pool.job, EFIL_CANCELLED, "the leader has the answer");
}

static double oversee(void *context, efil_pool_load load) {
    follower *self = context;
    efil_job *job = self->pool.job;
    for (efil_packet packet; efil_packet_receive(self->cluster, &packet, job);) {
        if (packet.kind == EFIL_PACKET_PARTS)
            efil_bytes_append(&self->queue, packet.string.data, packet.string.size, job);
        if (packet.kind == EFIL_PACKET_STOP) dismiss(self);
    }
    uint64_t each = 1 + (uint64_t)fmin(SECONDS_AHEAD / self->part_seconds, MOST_AHEAD);
    uint64_t room = each * (uint64_t)self->pool.workers;
    uint64_t wanted = room > self->claimed ? room - self->claimed : 0;
    if (efil_job_status(job) == EFIL_OK && (wanted || self->outbox.size))
        send_to_leader(self, EFIL_PACKET_READY, wanted, efil_span_of(&self->outbox));
    self->claimed += wanted;
    self->outbox.size = 0;
    return efil_polling_pause(load);
}

static efil_status await_plan(follower *self, efil_bytes *plan) {
    efil_job *job = self->pool.job;
    efil_packet packet;
    while (efil_check(job) == EFIL_OK) {
        if (!efil_packet_receive(self->cluster, &packet, job)) {
            efil_os_sleep(PLAN_POLLING_SECONDS);
        } else if (packet.kind == EFIL_PACKET_PLAN && packet.number == self->ticket) {
            self->session = efil_unpack_number(&packet.string);
            return efil_bytes_append(plan, packet.string.data, packet.string.size, job);
        } else if (packet.kind == EFIL_PACKET_NO_PLAN && packet.number == self->ticket) {
            dismiss(self);
        }
    }
    return efil_failure(job);
}

static efil_status get_plan(follower *self, efil_bytes *plan) {
    const efil_parts *parts = self->pool.parts;
    efil_job *job = self->pool.job;
    efil_bytes guess = {0};
    char fingerprint[EFIL_LONGEST_NUMBER];
    size_t size = efil_encode_number(efil_fingerprint(&parts->problem), fingerprint);
    efil_status status =
        send_to_leader(self, EFIL_PACKET_HELLO, self->ticket, (efil_span){fingerprint, size, false});
    if (status == EFIL_OK && parts->forget) status = parts->plan(parts->context, job, &guess);
    if (status == EFIL_OK) status = await_plan(self, plan);
    bool guessed =
        guess.size == plan->size && (!guess.size || memcmp(guess.data, plan->data, guess.size) == 0);
    if (parts->forget && !guessed) parts->forget(parts->context, job);
    efil_bytes_free(&guess, job);
    return status;
}

static void discard(void *context, const efil_finished_part *finished) { (void)context, (void)finished; }

static efil_status work_with_peers(follower *self) {
    efil_job *job = self->pool.job;
    if (!self->pool.parts->solve_together)
        return efil_fail(job, EFIL_IO_ERROR, "the leader cut the job differently");
    efil_peers *peers = efil_peers_new(self->session, job);
    if (!peers) return efil_failure(job);
    self->pool.deliver = discard;
    if (efil_peers_join(peers) == EFIL_OK) efil_pool_run_lone_part(&self->pool, peers);
    efil_peers_leave(peers);
    dismiss(self);
    return efil_failure(job);
}

efil_status efil_parts_follow(const efil_parts *parts, efil_job *job) {
    follower self = {.pool = {parts, job, 0, &self, take, deliver, oversee, .keeps_bookmarks = true},
                     .cluster = job->budget.cluster,
                     .ticket = efil_fresh_number(),
                     .part_seconds = INFINITY};
    efil_bytes plan = {0};
    efil_status status = get_plan(&self, &plan);
    if (status == EFIL_OK) status = efil_pool_prepare(&self.pool, &plan);
    if (status == EFIL_OK) status = self.session ? work_with_peers(&self) : efil_pool_run(&self.pool);
    if (!self.dismissed) {
        if (self.outbox.size) send_to_leader(&self, EFIL_PACKET_READY, 0, efil_span_of(&self.outbox));
        const char *cause = job->error ? job->error->message : "a part of the job failed";
        send_to_leader(&self, EFIL_PACKET_FAILED, status, (efil_span){cause, strlen(cause), false});
    }
    efil_bytes_free(&plan, job);
    efil_bytes_free(&self.queue, job);
    efil_bytes_free(&self.outbox, job);
    return status;
}
