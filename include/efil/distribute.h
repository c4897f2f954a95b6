/* Long jobs: checkpoints and clusters. */
#ifndef EFIL_DISTRIBUTE_H
#define EFIL_DISTRIBUTE_H

#include "base.h"

EFIL_BEGIN_EXPORTS

/* ---- Checkpoints -------------------------------------------------------------------------------------- */

/* A checkpoint is the file in which counts and batches save their finished parts. Put it in the budget of one
 * call, or of several in turn. The same calls in the same order then resume from it, with any number of
 * threads. A call that the file was not made for fails with EFIL_BAD_INPUT and leaves it untouched. */

/* Reads the file, if there is one. A damaged file is EFIL_BAD_INPUT. */
efil_status efil_checkpoint_open(const char *path, efil_checkpoint **checkpoint, efil_error *error);
/* How far the latest call has got. Both are 0 until it has been cut into parts. */
void efil_checkpoint_progress(const efil_checkpoint *checkpoint, uint64_t *finished, uint64_t *parts);
/* Whether it also holds some of that call's work on parts that are not finished. */
bool efil_checkpoint_has_work_in_hand(const efil_checkpoint *checkpoint);
/* Saves what the calls have not yet saved, and frees the handle even if that fails. It may be NULL. */
efil_status efil_checkpoint_close(efil_checkpoint *checkpoint, efil_error *error);

/* ---- Clusters ----------------------------------------------------------------------------------------- */

typedef struct efil_message {
    int sender;
    const void *bytes; /* valid until the next `receive` */
    size_t size;
} efil_message;

/* Processes that share a count or a batch, over a transport that the program supplies.
 *
 * The leader, of rank 0, makes its call as usual, and alone gets the answer and keeps the checkpoint. A
 * follower, once summoned, makes the same call on the same input: it solves parts for as long as the leader
 * has any, and then fails with EFIL_CANCELLED. A follower may come late, or never. The leader waits only for
 * parts that it has handed out, and for two seconds before a sweep whose layers the processes share. In such
 * a sweep, followers also send to each other.
 *
 * The callbacks run on the thread that made the call. None may wait for another process. */
struct efil_cluster {
    int rank, size;
    void *context;
    /* The leader has begun a job that it may share. */
    void (*summon)(void *context);
    /* Messages from one process to another must arrive in order. */
    efil_status (*send)(void *context, int receiver, const void *bytes, size_t size);
    /* EFIL_NO if no message has come, and EFIL_CANCELLED once the leader has left. */
    efil_status (*receive)(void *context, efil_message *message);
    EFIL_ROOM_TO_GROW;
};

/* ---- Processes on one machine ------------------------------------------------------------------------- */

enum { EFIL_MAX_PROCESSORS = 1024 };
typedef struct efil_processors {
    bool allowed[EFIL_MAX_PROCESSORS];
} efil_processors;

/* Those that this process may run on. */
void efil_processors_allowed(efil_processors *processors);

/* Gives a budget that leaves its threads or memory at the default this process's share. `sets` holds the
 * processors of each of the machine's processes, which a launcher may have bound; ours is sets[own]. */
void efil_budget_share_processors(efil_budget *budget, const efil_processors *sets, int processes, int own);
/* The same for processes that may all run where this one may. */
void efil_budget_share_machine(efil_budget *budget, int processes);

EFIL_END_EXPORTS

#endif
