#include "distribute/cluster.h"

#include <efil/distribute.h>

#include <assert.h>
#include <string.h>

efil_status efil_packet_send_in_place(const efil_cluster *cluster, efil_packet packet, efil_bytes *string,
                                      efil_job *job) {
    assert(string->size >= EFIL_PACKET_ROOM);
    char header[EFIL_PACKET_ROOM];
    size_t size = string->size - EFIL_PACKET_ROOM, length = efil_encode_number(packet.kind, header);
    length += efil_encode_number(packet.number, header + length);
    length += efil_encode_number(size, header + length);
    const void *start = memcpy(string->data + EFIL_PACKET_ROOM - length, header, length);
    efil_status status = cluster->send(cluster->context, packet.peer, start, length + size);
    return status == EFIL_OK ? EFIL_OK : efil_fail(job, status, "cannot send to rank %d", packet.peer);
}

efil_status efil_packet_send(const efil_cluster *cluster, efil_packet packet, efil_job *job) {
    /* Running out of memory is news that must get through: a short string needs none, and a long one has an
     * account of its own. */
    char small[EFIL_PACKET_ROOM + 2 * sizeof(efil_error)];
    efil_bytes bytes = {small, EFIL_PACKET_ROOM + packet.string.size, 0};
    efil_job account;
    efil_job_start(&account, NULL, NULL);
    if (bytes.size > sizeof small) bytes.data = efil_alloc(&account, bytes.size, 1);
    if (!bytes.data) return efil_fail(job, EFIL_OUT_OF_MEMORY, "cannot send to rank %d", packet.peer);
    if (packet.string.size) memcpy(bytes.data + EFIL_PACKET_ROOM, packet.string.data, packet.string.size);
    efil_status status = efil_packet_send_in_place(cluster, packet, &bytes, job);
    if (bytes.data != small) efil_release(&account, bytes.data);
    return status;
}

void efil_packet_pass_on_leaving(efil_packet packet, efil_job *job) {
    if (packet.string.size > 1)
        efil_fail(job, (efil_status)packet.string.data[0], "%.*s", (int)packet.string.size - 1,
                  packet.string.data + 1);
    else
        efil_fail(job, EFIL_CANCELLED, "rank %d has left", packet.peer);
}

bool efil_packet_receive(const efil_cluster *cluster, efil_packet *packet, efil_job *job) {
    efil_message message;
    efil_status status =
        efil_job_status(job) == EFIL_OK ? cluster->receive(cluster->context, &message) : EFIL_NO;
    if (status != EFIL_OK && status != EFIL_NO)
        efil_fail(job, status,
                  status == EFIL_CANCELLED ? "the leader has left" : "cannot receive from the cluster");
    if (status != EFIL_OK) return false;
    efil_span span = {message.bytes, message.size, false};
    packet->peer = message.sender;
    packet->kind = (efil_packet_kind)efil_unpack_number(&span);
    packet->number = efil_unpack_number(&span);
    packet->string = efil_unpack_string(&span);
    bool whole = !span.overrun && message.sender >= 0 && message.sender < cluster->size;
    if (!whole) efil_fail(job, EFIL_IO_ERROR, "a message from rank %d is damaged", message.sender);
    return whole;
}
