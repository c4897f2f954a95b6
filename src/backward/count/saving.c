#include "backward/count/saving.h"

#include <string.h>

void efil_natural_save(const efil_natural *number, efil_snapshot *snapshot) {
    size_t size = efil_natural_bytes(number);
    efil_snapshot_put_size(snapshot, size / sizeof *number->limbs);
    efil_snapshot_put(snapshot, number->limbs, size);
}

efil_status efil_natural_restore(efil_natural *number, const efil_lattice *lattice, efil_snapshot *snapshot) {
    size_t size;
    EFIL_TRY(efil_snapshot_get_size(snapshot, efil_most_limbs(lattice), &size));
    for (size_t i = 0; i < size; i++) {
        uint64_t limb = 0;
        EFIL_TRY(efil_snapshot_get(snapshot, &limb, sizeof limb));
        EFIL_TRY(efil_natural_add_shifted(number, limb, 64 * i, snapshot->job));
    }
    return EFIL_OK;
}

efil_status efil_count_leave_bookmark(efil_bookmark *bookmark, const void *place, size_t size,
                                      const efil_natural *sum, efil_job *job) {
    efil_bytes packed = {0};
    efil_status status = efil_pack_string(&packed, (efil_span){place, size, false}, job);
    if (status == EFIL_OK) status = efil_bytes_append(&packed, sum->limbs, efil_natural_bytes(sum), job);
    if (status == EFIL_OK) bookmark->leave(bookmark, efil_span_of(&packed));
    efil_bytes_free(&packed, job);
    return status;
}

efil_status efil_count_open_bookmark(const efil_bookmark *bookmark, size_t unit, efil_job *job,
                                     efil_natural *sum, efil_span *place) {
    *place = (efil_span){0};
    if (!bookmark || !bookmark->saved.size) return EFIL_OK;
    efil_span saved = bookmark->saved;
    *place = efil_unpack_string(&saved);
    if (saved.overrun || !place->size || place->size % unit || saved.size % sizeof(mp_limb_t))
        return efil_fail(job, EFIL_BAD_INPUT, "a saved bookmark does not fit this count");
    return efil_natural_add_bytes(sum, saved.data, saved.size, job);
}

efil_status efil_cursor_resume(efil_cursor *cursor, efil_job *job, efil_natural *sum) {
    uint64_t place[] = {cursor->values, cursor->first};
    efil_span saved;
    EFIL_TRY(efil_count_open_bookmark(cursor->bookmark, sizeof place, job, sum, &saved));
    if (saved.size) memcpy(place, saved.data, sizeof place);
    *cursor = (efil_cursor){cursor->bookmark, place[0], place[1]};
    return EFIL_OK;
}

typedef struct addition {
    efil_natural *sum;
    efil_job *job;
    efil_status status;
} addition;

static bool add_share(void *context, size_t peer, efil_span message) {
    addition *adding = context;
    (void)peer;
    if (adding->status == EFIL_OK)
        adding->status = efil_natural_add_bytes(adding->sum, message.data, message.size, adding->job);
    return message.size % sizeof(mp_limb_t) == 0;
}

efil_status efil_natural_add_shares(efil_natural *sum, const efil_natural *share, efil_peers *peers,
                                    efil_job *job) {
    size_t size = efil_natural_bytes(share);
    for (size_t peer = 0; size && peer < efil_peers_count(peers); peer++) {
        void *room = peer == efil_peers_own(peers) ? NULL : efil_peers_compose(peers, peer, size);
        if (room) memcpy(room, share->limbs, size);
    }
    addition adding = {sum, job, efil_natural_add_bytes(sum, share->limbs, size, job)};
    EFIL_TRY(efil_peers_exchange(peers, add_share, &adding));
    return adding.status;
}
