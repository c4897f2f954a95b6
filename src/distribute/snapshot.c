#include "distribute/snapshot.h"

#include "base/endian.h"
#include "base/minmax.h"
#include "distribute/checkpoint.h"
#include "io/output.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

/* Saves are as frequent as this share of the time allows. The first is expected to go at a slow disk's pace.
 */
static const double SAVING_SHARE = 0.04, LEAST_PAUSE = 0.1, FIRST_SECONDS_PER_BYTE = 2e-9;
/* What a save costs however little it holds, in bytes. */
static const double BYTES_PER_SYNC = 2e6;

/* A follower's share travels in messages of about this size, each of which is waited for. */
enum { BYTES_PER_MESSAGE = 1 << 20 };

efil_status efil_snapshot_open(efil_snapshot *snapshot, efil_checkpoint *checkpoint, efil_peers *peers,
                               efil_job *job) {
    *snapshot = (efil_snapshot){checkpoint,
                                peers,
                                job,
                                .reading = checkpoint && checkpoint->snapshot_job == checkpoint->begun,
                                .last_saved = efil_now(),
                                .seconds_per_byte = FIRST_SECONDS_PER_BYTE};
    if (snapshot->reading) {
        efil_job_start(&snapshot->reader, NULL, &checkpoint->failure);
        if (efil_checkpoint_find_snapshot(checkpoint, &snapshot->source, &snapshot->reader) != EFIL_OK)
            return efil_snapshot_refuse(snapshot);
    }
    EFIL_TRY(efil_peers_broadcast(peers, &snapshot->reading, sizeof snapshot->reading));
    return snapshot->reading ? efil_snapshot_get(snapshot, &snapshot->kind, sizeof snapshot->kind) : EFIL_OK;
}

void efil_snapshot_close(efil_snapshot *snapshot) {
    if (snapshot->reading && snapshot->checkpoint) efil_source_close(&snapshot->source);
    snapshot->reading = false;
}

efil_status efil_snapshot_refuse(efil_snapshot *snapshot) {
    if (!snapshot->checkpoint) return efil_fail(snapshot->job, EFIL_BAD_INPUT, "the checkpoint is damaged");
    efil_status unread = efil_job_status(&snapshot->reader);
    if (unread != EFIL_OK)
        return efil_fail(snapshot->job, unread, "%s", snapshot->checkpoint->failure.message);
    return efil_checkpoint_refuse_damaged(snapshot->checkpoint, snapshot->job);
}

static efil_status read_bytes(efil_snapshot *snapshot, void *bytes, size_t size) {
    efil_source *source = &snapshot->source;
    for (char *to = bytes; size;) {
        if (source->at == source->end) EFIL_TRY(efil_check(snapshot->job));
        size_t ready = efil_min(efil_source_fill(source, 1), size);
        if (!ready) return efil_snapshot_refuse(snapshot);
        snapshot->checksum = (uint32_t)crc32_z(snapshot->checksum, (const Bytef *)source->at, ready);
        memcpy(to, source->at, ready);
        source->at += ready;
        to += ready;
        size -= ready;
    }
    return EFIL_OK;
}

efil_status efil_snapshot_get(efil_snapshot *snapshot, void *bytes, size_t size) {
    if (snapshot->checkpoint) EFIL_TRY(read_bytes(snapshot, bytes, size));
    return efil_peers_broadcast(snapshot->peers, bytes, size);
}

/* The follower asks, so that the file is read no faster than it takes it in. */
efil_status efil_snapshot_get_share(efil_snapshot *snapshot, size_t peer, void *bytes, size_t size) {
    efil_peers *peers = snapshot->peers;
    efil_span message;
    if (peer == EFIL_LEADER) return snapshot->checkpoint ? read_bytes(snapshot, bytes, size) : EFIL_OK;
    if (snapshot->checkpoint) {
        void *room = efil_peers_compose(peers, peer, size);
        if (room) EFIL_TRY(read_bytes(snapshot, room, size));
        EFIL_TRY(efil_peers_receive(peers, peer, &message));
        return efil_peers_send(peers, peer);
    }
    if (peer != efil_peers_own(peers)) return EFIL_OK;
    EFIL_TRY(efil_peers_send(peers, EFIL_LEADER));
    EFIL_TRY(efil_peers_receive(peers, EFIL_LEADER, &message));
    if (message.size != size) return efil_snapshot_refuse(snapshot);
    memcpy(bytes, message.data, size);
    return EFIL_OK;
}

efil_status efil_snapshot_get_size(efil_snapshot *snapshot, size_t most, size_t *size) {
    uint64_t number = 0;
    EFIL_TRY(efil_snapshot_get(snapshot, &number, sizeof number));
    if (number > most) return efil_snapshot_refuse(snapshot);
    *size = (size_t)number;
    return EFIL_OK;
}

efil_status efil_snapshot_end_reading(efil_snapshot *snapshot) {
    uint32_t expected = snapshot->checksum;
    char stored[sizeof expected] = {0};
    EFIL_TRY(efil_snapshot_get(snapshot, stored, sizeof stored));
    if (snapshot->checkpoint &&
        (efil_load_le32(stored) != expected || efil_source_peek(&snapshot->source) != EOF))
        return efil_snapshot_refuse(snapshot);
    efil_snapshot_close(snapshot);
    snapshot->last_saved = efil_now();
    return efil_job_status(snapshot->job);
}

static bool is_due(efil_snapshot *snapshot, efil_status status, bool finished_some, double bytes) {
    size_t holder = snapshot->checkpoint->snapshot_job;
    snapshot->has_news |= finished_some;
    if (!snapshot->has_news || (holder && holder != snapshot->checkpoint->begun)) return false;
    if (status != EFIL_OK) return status == EFIL_OUT_OF_TIME || status == EFIL_CANCELLED;
    double saving_seconds = (bytes + BYTES_PER_SYNC) * snapshot->seconds_per_byte;
    return efil_now() - snapshot->last_saved >= fmax(LEAST_PAUSE, saving_seconds / SAVING_SHARE);
}

bool efil_snapshot_is_wanted(efil_snapshot *snapshot, efil_status status, bool finished_some, double bytes) {
    if (!snapshot || snapshot->reading) return false;
    bool wanted = snapshot->checkpoint && is_due(snapshot, status, finished_some, bytes);
    return efil_peers_broadcast(snapshot->peers, &wanted, sizeof wanted) == EFIL_OK && wanted;
}

/* A message is sent once the leader asks for it, and ends with a byte that says whether it is the last. */
static void send_share(efil_snapshot *snapshot, bool last) {
    efil_span request;
    char *mark = efil_peers_compose(snapshot->peers, EFIL_LEADER, 1);
    if (mark) *mark = (char)last;
    efil_peers_receive(snapshot->peers, EFIL_LEADER, &request);
    efil_peers_send(snapshot->peers, EFIL_LEADER);
    snapshot->unsent = 0;
}

void efil_snapshot_put_share(efil_snapshot *snapshot, size_t peer, efil_snapshot_writer *write,
                             const void *context) {
    efil_peers *peers = snapshot->peers;
    if (peer == efil_peers_own(peers)) {
        snapshot->sending = !snapshot->checkpoint;
        write(context, snapshot);
        if (snapshot->sending) send_share(snapshot, true);
        snapshot->sending = false;
        return;
    }
    efil_span message;
    while (snapshot->checkpoint && efil_peers_send(peers, peer) == EFIL_OK &&
           efil_peers_receive(peers, peer, &message) == EFIL_OK && message.size) {
        efil_snapshot_put(snapshot, message.data, message.size - 1);
        if (message.data[message.size - 1]) return;
    }
}

void efil_snapshot_put(efil_snapshot *snapshot, const void *bytes, size_t size) {
    if (snapshot->sending) {
        if (snapshot->unsent >= BYTES_PER_MESSAGE) send_share(snapshot, false);
        void *room = efil_peers_compose(snapshot->peers, EFIL_LEADER, size);
        if (room) memcpy(room, bytes, size);
        snapshot->unsent += size;
    }
    if (!size || !snapshot->checkpoint) return;
    efil_output_put(snapshot->output, bytes, size);
    snapshot->checksum = (uint32_t)crc32_z(snapshot->checksum, bytes, size);
    snapshot->bytes += size;
}

void efil_snapshot_put_size(efil_snapshot *snapshot, size_t size) {
    efil_snapshot_put(snapshot, &(uint64_t){size}, sizeof(uint64_t));
}

efil_status efil_snapshot_save(efil_snapshot *snapshot, uint64_t kind, efil_snapshot_writer *write,
                               const void *context) {
    efil_checkpoint *checkpoint = snapshot->checkpoint;
    if (!checkpoint) {
        write(context, snapshot);
        return efil_job_status(snapshot->job);
    }
    efil_job saving;
    efil_job_start(&saving, NULL, &checkpoint->failure);
    double start = efil_now();
    uint64_t offset;
    efil_status status =
        efil_checkpoint_begin_file(checkpoint, checkpoint->begun, &saving, &snapshot->output, &offset);
    if (status == EFIL_OK) {
        snapshot->bytes = snapshot->checksum = 0;
        efil_snapshot_put(snapshot, &kind, sizeof kind);
        write(context, snapshot);
        efil_status gathered = efil_peers_status(snapshot->peers);
        if (gathered != EFIL_OK)
            efil_fail(&saving, gathered, "%.200s: a rank left before its work was saved", checkpoint->path);
        char stored[sizeof snapshot->checksum];
        efil_store_le32(stored, snapshot->checksum);
        efil_output_put(snapshot->output, stored, sizeof stored);
        status = efil_checkpoint_end_file(checkpoint, checkpoint->begun, snapshot->output, offset, &saving);
    }
    snapshot->has_news = false;
    snapshot->last_saved = efil_now();
    snapshot->seconds_per_byte = (snapshot->last_saved - start) / ((double)snapshot->bytes + BYTES_PER_SYNC);
    if (status == EFIL_OK) return efil_job_status(snapshot->job);
    /* A job that has been stopped can take no other failure, so closing the checkpoint reports it. */
    if (efil_job_status(snapshot->job) != EFIL_OK) checkpoint->failed = status;
    return efil_fail(snapshot->job, status, "%s", checkpoint->failure.message);
}
