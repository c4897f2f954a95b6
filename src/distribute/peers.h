/* The ranks that solve one part together, each holding a share of its data. They all run the same code, and
 * so make the same calls here in the same order. A rank that fails on its own just leaves, which fails
 * whoever waits for it next. Only efil_peers_agree lets them all survive a failure.
 *
 * The calls may be given NULL, for a process that works alone. They work on after a time limit or a cancel,
 * so that the work can be saved. Their own failures go to the job that the peers were opened with. */
#ifndef EFIL_DISTRIBUTE_PEERS_H
#define EFIL_DISTRIBUTE_PEERS_H

#include "distribute/packing.h"

typedef struct efil_peers efil_peers;

enum { EFIL_LEADER = 0 };

/* Peers are numbered from the leader. */
size_t efil_peers_count(const efil_peers *peers);
size_t efil_peers_own(const efil_peers *peers);
/* Not EFIL_OK once a peer has left, or a message was lost. Every call then fails. */
efil_status efil_peers_status(const efil_peers *peers);

/* Adds so many bytes to the next message for another peer, to be filled in. NULL if it fails. */
void *efil_peers_compose(efil_peers *peers, size_t peer, size_t size);
efil_status efil_peers_send(efil_peers *peers, size_t peer);
/* Waits for that peer's next message, which lasts until the next call and is not aligned. */
efil_status efil_peers_receive(efil_peers *peers, size_t peer, efil_span *message);

/* False if the message makes no sense. */
typedef bool efil_message_taker(void *context, size_t peer, efil_span message);
/* Sends every other peer its message, and takes one from each as they come. */
efil_status efil_peers_exchange(efil_peers *peers, efil_message_taker *take, void *context);
/* Gives everyone the leader's bytes. */
efil_status efil_peers_broadcast(efil_peers *peers, void *bytes, size_t size);

typedef struct efil_totals {
    uint64_t sum, most, ored;
} efil_totals;

/* Combines everyone's totals, and the failures of their jobs. All get the same status: the most severe, where
 * a lack of memory is worse than a stop. `job` gets it too, unless it has another. Either may be NULL. */
efil_status efil_peers_agree(efil_peers *peers, efil_job *job, efil_totals *totals);

/* ---- For the leader and the followers ---- */

/* `session` tells this part's messages from those of earlier ones. NULL if it fails. */
efil_peers *efil_peers_new(uint64_t session, efil_job *job);
/* The leader names the peers: itself, and each rank that is `present`. */
efil_status efil_peers_appoint(efil_peers *peers, const bool *present);
/* A follower reports to the leader, and waits to be appointed. */
efil_status efil_peers_join(efil_peers *peers);
/* Tells the others that this rank has left, and with what status. */
void efil_peers_leave(efil_peers *peers);

#endif
