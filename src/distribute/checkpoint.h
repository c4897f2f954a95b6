/* What running parts needs of a checkpoint. One thread at a time may use it. */
#ifndef EFIL_DISTRIBUTE_CHECKPOINT_H
#define EFIL_DISTRIBUTE_CHECKPOINT_H

#include "distribute/packing.h"
#include "io/source.h"

#include <efil/output.h>

struct efil_checkpoint {
    efil_bytes *jobs; /* in the order in which they were begun */
    size_t count, capacity;
    size_t begun;             /* the current job's index, plus 1 */
    size_t bookmark_bytes;    /* at the end of that job */
    size_t snapshot_job;      /* likewise, the one whose snapshot the file holds; or 0 */
    uint64_t snapshot_offset; /* where that starts */
    bool changed;
    double opened, next_save;
    efil_status failed; /* a save whose failure no job could report */
    efil_error failure;
    char path[];
};

/* One job's saved work. The spans last until the checkpoint next changes. */
typedef struct efil_saved_job {
    uint64_t fingerprint, parts;
    efil_span title, plan;
    efil_span finished, bookmarks; /* packed one after another */
} efil_saved_job;

/* Turns to a job, and gives what has been saved of it. Refuses one that the file was not made for. */
efil_status efil_checkpoint_begin(efil_checkpoint *checkpoint, uint64_t fingerprint, const char *title,
                                  efil_job *job, efil_saved_job *saved);
/* Starts that job afresh, cut by this plan. */
efil_status efil_checkpoint_set_plan(efil_checkpoint *checkpoint, const efil_bytes *plan, uint64_t parts,
                                     efil_job *job);
/* A result or a bookmark, which replaces the part's last bookmark. */
efil_status efil_checkpoint_add(efil_checkpoint *checkpoint, const efil_finished_part *finished,
                                efil_job *job);
/* Writes the file if there is news, and the last save was long enough ago. */
efil_status efil_checkpoint_save_if_due(efil_checkpoint *checkpoint, efil_job *job);
/* Starts a new file, and writes all but the snapshot of `snapshot_job`, which starts at `offset`. */
efil_status efil_checkpoint_begin_file(const efil_checkpoint *checkpoint, size_t snapshot_job, efil_job *job,
                                       efil_output **output, uint64_t *offset);
/* Puts it in the old one's place, and frees the output. */
efil_status efil_checkpoint_end_file(efil_checkpoint *checkpoint, size_t snapshot_job, efil_output *output,
                                     uint64_t offset, efil_job *job);
/* Opens the file at its snapshot. Close the source even if this fails. */
efil_status efil_checkpoint_find_snapshot(const efil_checkpoint *checkpoint, efil_source *source,
                                          efil_job *job);
/* Fails the job, because the file's content makes no sense. */
efil_status efil_checkpoint_refuse_damaged(const efil_checkpoint *checkpoint, efil_job *job);

#endif
