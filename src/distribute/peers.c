#include "distribute/peers.h"

#include "base/minmax.h"
#include "distribute/cluster.h"
#include "os/os.h"

#include <assert.h>
#include <efil/distribute.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A wait spins at first, since most are shorter than the system's shortest sleep. Then it sleeps for a share
 * of its length so far, which leaves the processor to others. */
static const double SPINNING_SECONDS = 200e-6, SLEEPING_SHARE = 0.05, LONGEST_SLEEP = 2e-3;
/* A leader that is stopped waits so long for a silent peer, in the hope of saving its work. */
static const double PATIENCE = 60;
static const size_t NOBODY = SIZE_MAX;

/* A message that came before it was wanted. */
typedef struct early_message {
    struct early_message *next;
    efil_packet packet;
    char bytes[];
} early_message;

typedef struct member {
    size_t peer; /* or NOBODY */
    bool awaited;
    efil_bytes draft; /* after EFIL_PACKET_ROOM bytes */
} member;

struct efil_peers {
    const efil_cluster *cluster;
    efil_job *job;
    /* Messages have an account of their own: they are small, and must get through when memory is short. */
    efil_job messaging;
    efil_error failure;
    uint64_t session;
    size_t count, own;
    int *ranks;      /* by peer */
    member *members; /* by rank */
    early_message *early, **early_end, *opened;
};

size_t efil_peers_count(const efil_peers *peers) { return peers ? peers->count : 1; }
size_t efil_peers_own(const efil_peers *peers) { return peers ? peers->own : EFIL_LEADER; }

efil_status efil_peers_status(const efil_peers *peers) {
    efil_status status = peers ? efil_job_status(&peers->messaging) : EFIL_OK;
    if (status != EFIL_OK) efil_fail(peers->job, status, "%s", peers->failure.message);
    return status;
}

static efil_status refuse(efil_peers *peers, int rank) {
    efil_fail(&peers->messaging, EFIL_IO_ERROR, "a message from rank %d is damaged", rank);
    return efil_never_ok(efil_peers_status(peers));
}

/* ---- Sending ---- */

void *efil_peers_compose(efil_peers *peers, size_t peer, size_t size) {
    assert(peer != peers->own && peer < peers->count);
    efil_bytes *draft = &peers->members[peers->ranks[peer]].draft;
    size_t start = efil_max(draft->size, (size_t)EFIL_PACKET_ROOM);
    if (efil_bytes_reserve(draft, start - draft->size + size, &peers->messaging) != EFIL_OK) return NULL;
    draft->size = start + size;
    return draft->data + start;
}

efil_status efil_peers_send(efil_peers *peers, size_t peer) {
    int rank = peers->ranks[peer];
    efil_bytes *draft = &peers->members[rank].draft;
    if (efil_peers_compose(peers, peer, 0) && efil_peers_status(peers) == EFIL_OK)
        efil_packet_send_in_place(peers->cluster, (efil_packet){rank, EFIL_PACKET_DATA, peers->session, {0}},
                                  draft, &peers->messaging);
    draft->size = 0;
    return efil_peers_status(peers);
}

static void compose_for_all(efil_peers *peers, const void *bytes, size_t size) {
    for (size_t peer = 0; peer < peers->count; peer++) {
        void *room = peer == peers->own ? NULL : efil_peers_compose(peers, peer, size);
        if (room) memcpy(room, bytes, size);
    }
}

/* ---- Receiving ---- */

static void keep(efil_peers *peers, const efil_packet *packet) {
    early_message *kept = efil_alloc(&peers->messaging, 1, sizeof *kept + packet->string.size);
    if (!kept) return;
    kept->packet = *packet;
    kept->packet.string.data = memcpy(kept->bytes, packet->string.data, packet->string.size);
    *peers->early_end = kept;
    peers->early_end = &kept->next;
}

static bool take_early(efil_peers *peers, efil_packet *packet) {
    for (early_message **at = &peers->early; *at; at = &(*at)->next) {
        if (!peers->members[(*at)->packet.peer].awaited) continue;
        peers->opened = *at;
        *at = peers->opened->next;
        if (!*at) peers->early_end = at;
        *packet = peers->opened->packet;
        return true;
    }
    return false;
}

/* Whether a packet ends the wait. Once the leader has gone, nothing else is worth waiting for. */
static bool is_awaited(efil_peers *peers, const efil_packet *packet) {
    if (packet->kind == EFIL_PACKET_HELLO)
        efil_packet_send(peers->cluster,
                         (efil_packet){packet->peer, EFIL_PACKET_NO_PLAN, packet->number, {0}},
                         &peers->messaging);
    if (packet->kind == EFIL_PACKET_STOP) efil_fail(&peers->messaging, EFIL_CANCELLED, "the leader has left");
    if ((packet->kind != EFIL_PACKET_DATA && packet->kind != EFIL_PACKET_LEAVE) ||
        packet->number != peers->session)
        return false;
    if (peers->members[packet->peer].awaited ||
        (packet->kind == EFIL_PACKET_LEAVE && packet->peer == EFIL_LEADER))
        return true;
    keep(peers, packet);
    return false;
}

static bool wait_for_news(efil_peers *peers, efil_packet *packet) {
    for (double start = efil_now(); efil_job_status(&peers->messaging) == EFIL_OK;) {
        if (efil_packet_receive(peers->cluster, packet, &peers->messaging)) {
            if (is_awaited(peers, packet)) return true;
            continue;
        }
        double waited = efil_now() - start;
        if (waited > SPINNING_SECONDS) efil_os_sleep(fmin(SLEEPING_SHARE * waited, LONGEST_SLEEP));
        if (waited > PATIENCE && peers->cluster->rank == EFIL_LEADER && efil_check(peers->job) != EFIL_OK)
            efil_fail(&peers->messaging, efil_job_status(peers->job), "another rank does not answer");
    }
    return false;
}

/* The next message from any rank that is awaited, which then no longer is. */
static efil_status receive_awaited(efil_peers *peers, efil_packet *packet) {
    efil_release(&peers->messaging, peers->opened);
    peers->opened = NULL;
    EFIL_TRY(efil_peers_status(peers));
    if (!take_early(peers, packet) && !wait_for_news(peers, packet))
        return efil_never_ok(efil_peers_status(peers));
    peers->members[packet->peer].awaited = false;
    if (packet->kind == EFIL_PACKET_LEAVE) efil_packet_pass_on_leaving(*packet, &peers->messaging);
    return efil_peers_status(peers);
}

efil_status efil_peers_receive(efil_peers *peers, size_t peer, efil_span *message) {
    efil_packet packet = {0};
    peers->members[peers->ranks[peer]].awaited = true;
    efil_status status = receive_awaited(peers, &packet);
    *message = packet.string;
    return status;
}

/* ---- All together ---- */

efil_status efil_peers_exchange(efil_peers *peers, efil_message_taker *take, void *context) {
    /* Each starts with its neighbour, so that no one is sent everything at once. */
    for (size_t i = 1; i < efil_peers_count(peers); i++) {
        size_t peer = (peers->own + i) % peers->count;
        EFIL_TRY(efil_peers_send(peers, peer));
        peers->members[peers->ranks[peer]].awaited = true;
    }
    for (size_t i = 1; i < efil_peers_count(peers); i++) {
        efil_packet packet = {0};
        EFIL_TRY(receive_awaited(peers, &packet));
        if (!take(context, peers->members[packet.peer].peer, packet.string))
            return refuse(peers, packet.peer);
    }
    return efil_peers_status(peers);
}

efil_status efil_peers_broadcast(efil_peers *peers, void *bytes, size_t size) {
    if (efil_peers_own(peers) == EFIL_LEADER) {
        if (peers) compose_for_all(peers, bytes, size);
        for (size_t peer = 1; peer < efil_peers_count(peers); peer++) EFIL_TRY(efil_peers_send(peers, peer));
        return efil_peers_status(peers);
    }
    efil_span message;
    EFIL_TRY(efil_peers_receive(peers, EFIL_LEADER, &message));
    if (message.size != size) return refuse(peers, EFIL_LEADER);
    memcpy(bytes, message.data, size);
    return EFIL_OK;
}

/* The cause of a failure, with this rank's name if it arose here. */
static size_t describe_failure(const efil_peers *peers, const efil_job *job, char *text, size_t room) {
    const char *cause = job->error ? job->error->message : "a part of the job failed";
    if (efil_job_status(job) == EFIL_OK) return 0;
    if (efil_job_status(&peers->messaging) == EFIL_OK)
        snprintf(text, room, "%.200s (on rank %d)", cause, peers->cluster->rank);
    else
        snprintf(text, room, "%.220s", cause);
    return strlen(text);
}

typedef struct vote {
    efil_totals totals;
    uint64_t status;
    char cause[sizeof(efil_error){0}.message]; /* only as much is sent as it holds */
} vote;

static uint64_t severity(uint64_t status) {
    static const efil_status MILDEST[] = {EFIL_OK, EFIL_OUT_OF_TIME, EFIL_CANCELLED, EFIL_OUT_OF_MEMORY};
    size_t count = sizeof MILDEST / sizeof *MILDEST;
    for (size_t i = 0; i < count; i++)
        if (status == MILDEST[i]) return i;
    return count + status;
}

static bool take_vote(void *context, size_t peer, efil_span message) {
    vote *all = context, other = {0};
    (void)peer;
    if (message.size < offsetof(vote, cause) || message.size >= sizeof other) return false;
    memcpy(&other, message.data, message.size);
    efil_totals totals = {all->totals.sum + other.totals.sum, efil_max(all->totals.most, other.totals.most),
                          all->totals.ored | other.totals.ored};
    if (severity(other.status) > severity(all->status)) *all = other;
    all->totals = totals;
    return true;
}

efil_status efil_peers_agree(efil_peers *peers, efil_job *job, efil_totals *totals) {
    efil_status own = job ? efil_job_status(job) : EFIL_OK;
    if (!peers) return own;
    vote all = {.totals = totals ? *totals : (efil_totals){0}, .status = own};
    size_t length = own == EFIL_OK ? 0 : describe_failure(peers, job, all.cause, sizeof all.cause);
    compose_for_all(peers, &all, offsetof(vote, cause) + length);
    efil_status status = efil_peers_exchange(peers, take_vote, &all);
    if (status != EFIL_OK && job) efil_fail(job, status, "%s", peers->failure.message);
    EFIL_TRY(status);
    if (totals) *totals = all.totals;
    if (all.status != EFIL_OK && job) efil_fail(job, (efil_status)all.status, "%s", all.cause);
    return (efil_status)all.status;
}

/* ---- Coming and going ---- */

efil_peers *efil_peers_new(uint64_t session, efil_job *job) {
    size_t size = (size_t)job->budget.cluster->size;
    efil_peers *peers = efil_alloc(job, sizeof *peers + size * (sizeof(member) + sizeof(int)), 1);
    if (!peers) return NULL;
    efil_job_start(&peers->messaging, NULL, &peers->failure);
    peers->cluster = job->budget.cluster;
    peers->job = job;
    peers->session = session;
    peers->members = (member *)(peers + 1);
    peers->ranks = (int *)(peers->members + size);
    peers->early_end = &peers->early;
    /* Until the peers are appointed, there is the leader and whoever this is. */
    peers->own = peers->cluster->rank != EFIL_LEADER;
    peers->count = peers->own + 1;
    peers->ranks[peers->own] = peers->cluster->rank;
    return peers;
}

static void number_peers(efil_peers *peers, const char *present) {
    peers->count = 0;
    for (int rank = 0; rank < peers->cluster->size; rank++) {
        bool takes_part = present[rank] || rank == EFIL_LEADER;
        peers->members[rank].peer = takes_part ? peers->count : NOBODY;
        if (rank == peers->cluster->rank) peers->own = peers->count;
        if (takes_part) peers->ranks[peers->count++] = rank;
    }
}

efil_status efil_peers_appoint(efil_peers *peers, const bool *present) {
    number_peers(peers, (const char *)present);
    return efil_peers_broadcast(peers, (void *)present, (size_t)peers->cluster->size);
}

efil_status efil_peers_join(efil_peers *peers) {
    efil_packet_send(peers->cluster, (efil_packet){EFIL_LEADER, EFIL_PACKET_JOIN, peers->session, {0}},
                     &peers->messaging);
    efil_span present;
    EFIL_TRY(efil_peers_receive(peers, EFIL_LEADER, &present));
    if (present.size != (size_t)peers->cluster->size || !present.data[peers->cluster->rank])
        return refuse(peers, EFIL_LEADER);
    number_peers(peers, present.data);
    return EFIL_OK;
}

void efil_peers_leave(efil_peers *peers) {
    char reason[1 + sizeof peers->failure.message] = {(char)efil_job_status(peers->job)};
    size_t size = 1 + describe_failure(peers, peers->job, reason + 1, sizeof reason - 1);
    for (size_t peer = 0; peer < peers->count; peer++)
        if (peer != peers->own)
            efil_packet_send(
                peers->cluster,
                (efil_packet){peers->ranks[peer], EFIL_PACKET_LEAVE, peers->session, {reason, size, false}},
                &peers->messaging);
    for (int rank = 0; rank < peers->cluster->size; rank++)
        efil_bytes_free(&peers->members[rank].draft, NULL);
    for (early_message *next; peers->early; peers->early = next) {
        next = peers->early->next;
        efil_release(NULL, peers->early);
    }
    efil_release(NULL, peers->opened);
    efil_release(peers->job, peers);
}
