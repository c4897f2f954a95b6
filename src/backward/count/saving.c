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
