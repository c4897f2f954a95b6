/* What the leader and the followers of a cluster say to each other. A message is its kind, a number and a
 * string.
 *
 *     follower                              leader
 *     HELLO: ticket, fingerprint        ->
 *                                       <-  PLAN: ticket, session and plan; or NO_PLAN: ticket
 *     READY: parts wanted, their news   ->
 *                                       <-  PARTS: their numbers and bookmarks, while there are any
 *     FAILED: status, message           ->
 *                                       <-  STOP
 *
 * If the session is not 0, the ranks solve the job's lone part together (peers.h):
 *
 *     JOIN: session                     ->
 *     DATA: session, bytes             <->  from any of them to any other
 *     LEAVE: session, status, message  <->
 *
 * Each side ignores what is left over from an earlier job. A follower that failed may not have waited for the
 * answer to its HELLO, so it knows the one that is for this job by its ticket. */
#ifndef EFIL_DISTRIBUTE_CLUSTER_H
#define EFIL_DISTRIBUTE_CLUSTER_H

#include "distribute/pool.h"

typedef enum efil_packet_kind {
    EFIL_PACKET_HELLO,
    EFIL_PACKET_PLAN,
    EFIL_PACKET_NO_PLAN,
    EFIL_PACKET_READY,
    EFIL_PACKET_PARTS,
    EFIL_PACKET_FAILED,
    EFIL_PACKET_STOP,
    EFIL_PACKET_JOIN,
    EFIL_PACKET_DATA,
    EFIL_PACKET_LEAVE
} efil_packet_kind;

typedef struct efil_packet {
    int peer; /* the receiver, or the sender */
    efil_packet_kind kind;
    uint64_t number;
    efil_span string;
} efil_packet;

/* A ticket or a session: not 0, and not one that this process has used before. */
static inline uint64_t efil_fresh_number(void) { return 1 + (uint64_t)(1e9 * efil_now()); }

/* Transports cannot wake a thread, so messages are polled for: often while a worker waits for one, and rarely
 * while polling would take a core from its work. */
static inline double efil_polling_pause(efil_pool_load load) {
    const double idle_seconds = 200e-6, busy_seconds = 4e-3;
    return load.idle ? idle_seconds : busy_seconds;
}

/* Sends even if the job has failed. */
efil_status efil_packet_send(const efil_cluster *cluster, efil_packet packet, efil_job *job);
/* The same with no copy, for a string that follows EFIL_PACKET_ROOM spare bytes. */
enum { EFIL_PACKET_ROOM = 32 };
efil_status efil_packet_send_in_place(const efil_cluster *cluster, efil_packet packet, efil_bytes *string,
                                      efil_job *job);
/* Fails the job for the reason that a LEAVE gives. */
void efil_packet_pass_on_leaving(efil_packet packet, efil_job *job);
/* False if nothing has come, or the job has failed. The string lasts until the next call. */
bool efil_packet_receive(const efil_cluster *cluster, efil_packet *packet, efil_job *job);

/* efil_parts_run for a follower. */
efil_status efil_parts_follow(const efil_parts *parts, efil_job *job);

#endif
