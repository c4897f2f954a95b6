/* The work in hand of a job's lone part, which its checkpoint holds until the part is finished. It can be
 * gigabytes, so it goes straight between the part's own memory and the file.
 *
 * A file holds one. While that is another job's, this job's is not saved, so that the two cannot undo each
 * other's progress.
 *
 * Peers all make the same calls. The leader alone has the file, which does not show how the work was shared.
 */
#ifndef EFIL_DISTRIBUTE_SNAPSHOT_H
#define EFIL_DISTRIBUTE_SNAPSHOT_H

#include "distribute/peers.h"
#include "io/source.h"

#include <efil/output.h>

typedef struct efil_snapshot {
    efil_checkpoint *checkpoint; /* NULL but in the leader */
    efil_peers *peers;           /* may be NULL */
    efil_job *job;
    bool reading;  /* there is a saved one, and it has not all been read */
    uint64_t kind; /* of that one */

    bool has_news;
    double last_saved, seconds_per_byte;
    uint64_t bytes;
    uint32_t checksum;
    efil_source source;
    efil_job reader; /* its buffer must not take memory that the saved work had */
    efil_output *output;
    bool sending;  /* a follower is putting its share */
    size_t unsent; /* bytes of that */
} efil_snapshot;

/* For the checkpoint's current job. Close it even if this fails. */
efil_status efil_snapshot_open(efil_snapshot *snapshot, efil_checkpoint *checkpoint, efil_peers *peers,
                               efil_job *job);
void efil_snapshot_close(efil_snapshot *snapshot);

/* These may be given NULL, for work that is not saved. */
static inline bool efil_snapshot_is_reading(const efil_snapshot *snapshot) {
    return snapshot && snapshot->reading;
}
/* Call it whenever some work has been finished, and when the work fails. True if about so many bytes are to
 * be saved now: because it is time, or because a limit or a cancel has stopped the work. */
bool efil_snapshot_is_wanted(efil_snapshot *snapshot, efil_status status, bool finished_some, double bytes);

/* What is read is to be trusted no further than safety needs, until efil_snapshot_end_reading has passed. */
efil_status efil_snapshot_get(efil_snapshot *snapshot, void *bytes, size_t size);
/* The same, for one peer only. Any other's `bytes` are not used. */
efil_status efil_snapshot_get_share(efil_snapshot *snapshot, size_t peer, void *bytes, size_t size);
/* Refuses a number past `most`. */
efil_status efil_snapshot_get_size(efil_snapshot *snapshot, size_t most, size_t *size);
efil_status efil_snapshot_refuse(efil_snapshot *snapshot);
efil_status efil_snapshot_end_reading(efil_snapshot *snapshot);

/* What followers put is dropped, except within their own shares. */
void efil_snapshot_put(efil_snapshot *snapshot, const void *bytes, size_t size);
void efil_snapshot_put_size(efil_snapshot *snapshot, size_t size);
typedef void efil_snapshot_writer(const void *context, efil_snapshot *snapshot);
/* Puts what `write` puts on one peer. */
void efil_snapshot_put_share(efil_snapshot *snapshot, size_t peer, efil_snapshot_writer *write,
                             const void *context);
/* Saves what `write` puts, even if the job has been stopped. Returns the job's status. */
efil_status efil_snapshot_save(efil_snapshot *snapshot, uint64_t kind, efil_snapshot_writer *write,
                               const void *context);

#endif
