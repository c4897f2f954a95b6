#include "base/threads.h"

#include "base/memory.h"
#include "os/os.h"

#include <assert.h>

/* Sleeping and waking take longer than a typical wait between two rounds of a kernel. */
static const double SPIN_SECONDS = 100e-6;
/* Most waits are shorter than this, and a system call would lengthen them. */
static const double UNYIELDING_SECONDS = 5e-6;

typedef struct efil_team {
    void (*work)(void *context, const efil_worker *worker);
    void *context;
    efil_os_lock lock;
    efil_os_condition moved_on;
    bool abandoned;
    atomic_int arrived, sleepers;
    atomic_uint round;
    atomic_bool stop_asked, stop_agreed;
} efil_team;

typedef struct member {
    efil_worker worker;
    efil_os_thread thread;
} member;

double efil_spin(double start) {
    double now = efil_now();
    if (now > start + UNYIELDING_SECONDS) efil_os_yield();
    return now;
}

static void wait_for_round_to_end(efil_team *team, unsigned round) {
    const double start = efil_now();
    do {
        if (team->round != round) return;
    } while (efil_spin(start) < start + SPIN_SECONDS);
    efil_os_lock_acquire(&team->lock);
    team->sleepers++;
    while (team->round == round) efil_os_condition_wait(&team->moved_on, &team->lock);
    team->sleepers--;
    efil_os_lock_release(&team->lock);
}

static void end_round(efil_team *team) {
    team->round++;
    if (!team->sleepers) return;
    efil_os_lock_acquire(&team->lock);
    efil_os_condition_wake_all(&team->moved_on);
    efil_os_lock_release(&team->lock);
}

bool efil_barrier(const efil_worker *worker, bool stop) {
    assert(worker->index >= 0 && worker->index < worker->count);
    if (worker->count == 1) return stop;
    efil_team *team = worker->team;
    unsigned round = team->round;
    if (stop) team->stop_asked = true;
    if (++team->arrived == worker->count) {
        team->arrived = 0;
        team->stop_agreed = atomic_exchange(&team->stop_asked, false);
        end_round(team);
    } else {
        wait_for_round_to_end(team, round);
    }
    return team->stop_agreed;
}

static void run_member(void *argument) {
    const efil_worker *worker = argument;
    wait_for_round_to_end(worker->team, 0);
    if (!worker->team->abandoned) worker->team->work(worker->team->context, worker);
}

efil_status efil_parallel(efil_job *job, int count, void (*work)(void *context, const efil_worker *worker),
                          void *context) {
    if (count <= 1) {
        work(context, &(efil_worker){.count = 1});
        return efil_job_status(job);
    }
    member *members = efil_alloc(job, (size_t)count, sizeof *members);
    if (!members) return efil_failure(job);
    efil_team team = {.work = work, .context = context};
    efil_os_lock_init(&team.lock);
    efil_os_condition_init(&team.moved_on);
    for (int i = 0; i < count; i++) members[i].worker = (efil_worker){i, count, &team};
    int started = 1;
    while (started < count &&
           efil_os_thread_start(&members[started].thread, run_member, &members[started].worker))
        started++;
    team.abandoned = started < count;
    end_round(&team);
    if (team.abandoned)
        efil_fail(job, EFIL_OUT_OF_MEMORY, "the system would not start %d threads", count);
    else
        work(context, &members[0].worker);
    for (int i = 1; i < started; i++) efil_os_thread_join(&members[i].thread);
    efil_os_condition_destroy(&team.moved_on);
    efil_os_lock_destroy(&team.lock);
    efil_release(job, members);
    return efil_job_status(job);
}

typedef struct loop {
    efil_job *job;
    void (*work)(void *context, size_t index, int worker);
    void *context;
    size_t count;
    atomic_size_t next;
} loop;

static void take_indices(void *context, const efil_worker *worker) {
    loop *shared = context;
    for (size_t index; efil_job_status(shared->job) == EFIL_OK && (index = shared->next++) < shared->count;)
        shared->work(shared->context, index, worker->index);
}

efil_status efil_parallel_for(efil_job *job, int workers, size_t count,
                              void (*work)(void *context, size_t index, int worker), void *context) {
    assert(workers >= 1);
    if (!EFIL_OS_HAS_THREADS) workers = 1;
    loop shared = {.job = job, .work = work, .context = context, .count = count};
    return efil_parallel(job, count < (size_t)workers ? (int)count : workers, take_indices, &shared);
}
