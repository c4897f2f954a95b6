#include "transport.h"

#include "arguments/options.h"
#include "os/os.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { TAG_LIBRARY, TAG_SUMMONS, TAG_FAREWELL };

/* MPI's own waits spin, and would take a core from a neighbour that has work. */
static const double POLLING_SECONDS = 1e-3;

/* A message that is still being sent. */
typedef struct outgoing {
    struct outgoing *next;
    MPI_Request request;
    char bytes[];
} outgoing;

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test ends a request. */
static void free_what_has_arrived(transport *link) {
    for (outgoing **at = &link->in_transit; *at;) {
        outgoing *sent = *at;
        int arrived;
        MPI_Test(&sent->request, &arrived, MPI_STATUS_IGNORE);
        if (arrived) {
            *at = sent->next;
            free(sent);
        } else {
            at = &sent->next;
        }
    }
}

static efil_status post(transport *link, int receiver, int tag, const void *bytes, size_t size) {
    if (size > INT_MAX) return EFIL_OUT_OF_REACH;
    outgoing *sent = malloc(sizeof *sent + size);
    if (!sent) return EFIL_OUT_OF_MEMORY;
    memcpy(sent->bytes, bytes, size);
    sent->next = link->in_transit;
    link->in_transit = sent;
    MPI_Isend(sent->bytes, (int)size, MPI_BYTE, receiver, tag, MPI_COMM_WORLD, &sent->request);
    return EFIL_OK;
}

/* A process that cannot even say that it is leaving would be waited for in vain. */
static void must(efil_status status) {
    if (status == EFIL_OUT_OF_MEMORY) MPI_Abort(MPI_COMM_WORLD, EXIT_UNKNOWN);
}

/* Takes in the next message of any kind, and notes a summons or a farewell. */
static efil_status fetch(transport *link, efil_message *message, int *tag) {
    int found, size;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
    if (!found) {
        free_what_has_arrived(link);
        /* A probe may only bring in the message that the next one finds. */
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
    }
    if (!found) return EFIL_NO;
    MPI_Get_count(&status, MPI_BYTE, &size);
    free(link->inbox);
    link->inbox = malloc((size_t)size + 1);
    if (!link->inbox) return EFIL_OUT_OF_MEMORY;
    MPI_Recv(link->inbox, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    *message = (efil_message){status.MPI_SOURCE, link->inbox, (size_t)size};
    *tag = status.MPI_TAG;
    if (*tag == TAG_SUMMONS) memcpy(&link->summoned_for, link->inbox, sizeof link->summoned_for);
    link->summoned |= *tag == TAG_SUMMONS;
    link->farewells += *tag == TAG_FAREWELL;
    return EFIL_OK;
}

/* Waits a moment for a message. False if none came. */
static bool wait_for_any(transport *link) {
    efil_message message;
    int tag;
    efil_status status = fetch(link, &message, &tag);
    must(status);
    if (status == EFIL_NO) efil_os_sleep(POLLING_SECONDS);
    return status == EFIL_OK;
}

static void tell_others(transport *link, int tag) {
    free_what_has_arrived(link);
    for (int rank = 0; rank < link->cluster.size; rank++)
        if (rank != link->cluster.rank)
            must(post(link, rank, tag, link->board_number, sizeof *link->board_number));
}

static void summon(void *context) { tell_others(context, TAG_SUMMONS); }

static efil_status send_message(void *context, int receiver, const void *bytes, size_t size) {
    return post(context, receiver, TAG_LIBRARY, bytes, size);
}

static efil_status receive_message(void *context, efil_message *message) {
    transport *link = context;
    for (int tag; !link->farewells;) {
        efil_status status = fetch(link, message, &tag);
        if (status != EFIL_OK || tag == TAG_LIBRARY) return status;
    }
    return EFIL_CANCELLED;
}

void open_transport(transport *link, const uint64_t *board_number) {
    *link = (transport){
        .cluster = {.context = link, .summon = summon, .send = send_message, .receive = receive_message},
        .board_number = board_number};
    MPI_Comm_rank(MPI_COMM_WORLD, &link->cluster.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &link->cluster.size);
}

bool await_summons(transport *link, uint64_t *board_number) {
    /* Only the latest summons still holds, so all that has come is read first. */
    while (!link->farewells && (wait_for_any(link) || !link->summoned)) continue;
    link->summoned = false;
    *board_number = link->summoned_for;
    return !link->farewells;
}

/* A farewell is the last message from each rank to each other, so once all have come nothing is left to
 * receive. A long message that no one received would keep its sender waiting for ever. */
void close_transport(transport *link) {
    tell_others(link, TAG_FAREWELL);
    while (link->farewells < link->cluster.size - 1 || link->in_transit) wait_for_any(link);
    free(link->inbox);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
