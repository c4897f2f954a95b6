/* The library's cluster over MPI, and the calls that start and end its followers' work.
 *
 * MPI's default error handler ends the whole job, so its calls are not checked. */
#ifndef CLI_MPI_TRANSPORT_H
#define CLI_MPI_TRANSPORT_H

#include <efil.h>

enum { LEADER = 0 };

typedef struct transport {
    efil_cluster cluster;
    const uint64_t *board_number; /* what a summons names: the board that the leader has come to */
    uint64_t summoned_for;
    bool summoned;
    int farewells; /* from other ranks; the leader's is the first to be sent */
    struct outgoing *in_transit;
    void *inbox;
} transport;

void open_transport(transport *link, const uint64_t *board_number);
/* For a follower: waits until the leader has work, or is false once it has left. */
bool await_summons(transport *link, uint64_t *board_number);
/* Takes leave of every other rank, and waits until they have done the same. */
void close_transport(transport *link);

#endif
