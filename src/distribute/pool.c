#include "distribute/pool.h"

#include "base/threads.h"
#include "os/os.h"

#include <assert.h>
#include <math.h>

typedef struct worker_state {
    efil_job branch;
    efil_error error;
    bool busy;
} worker_state;

typedef struct pool_state {
    const efil_pool *pool;
    worker_state *workers;
    int threads_each;
    efil_os_lock lock;
    efil_os_condition worker_idle, overseen;
    bool over;
} pool_state;

efil_status efil_pool_prepare(efil_pool *pool, const efil_bytes *plan) {
    pool->workers = efil_job_threads(pool->job);
    return pool->parts->prepare(pool->parts->context, plan, pool->job, &pool->count, &pool->workers);
}

/* A part is not itself saved or shared, even if it is cut into parts in its turn. */
static void keep_private(efil_job *job) {
    job->budget.checkpoint = NULL;
    job->budget.cluster = NULL;
}

typedef struct assignment {
    efil_bookmark bookmark; /* first, so that it leads here */
    const efil_pool *pool;
    efil_os_lock *lock; /* NULL for a lone part */
    efil_peers *peers;
    int worker;
    efil_finished_part finished;
    efil_bytes saved, result;
} assignment;

static void leave_bookmark(efil_bookmark *bookmark, efil_span place) {
    const assignment *task = (const assignment *)bookmark;
    const efil_pool *pool = task->pool;
    if (task->lock) efil_os_lock_acquire(task->lock);
    pool->deliver(pool->context, &(efil_finished_part){task->finished.part + pool->count, 0, place});
    if (task->lock) efil_os_lock_release(task->lock);
    bookmark->left = efil_now();
}

static efil_status solve(assignment *task, efil_job *job) {
    const efil_parts *parts = task->pool->parts;
    uint64_t part = task->finished.part;
    double start = efil_now();
    task->bookmark = (efil_bookmark){efil_span_of(&task->saved), leave_bookmark, start, start};
    EFIL_TRY(efil_job_status(job));
    if (task->peers)
        EFIL_TRY(parts->solve_together(parts->context, task->peers, job, &task->result));
    else if (parts->solve_from && task->pool->keeps_bookmarks)
        EFIL_TRY(parts->solve_from(parts->context, part, task->worker, &task->bookmark, job, &task->result));
    else
        EFIL_TRY(parts->solve(parts->context, part, task->worker, job, &task->result));
    task->finished.nanoseconds = (uint64_t)(1e9 * (efil_now() - start));
    task->finished.result = efil_span_of(&task->result);
    return EFIL_OK;
}

efil_status efil_pool_run_lone_part(const efil_pool *pool, efil_peers *peers) {
    efil_job *job = pool->job;
    efil_checkpoint *checkpoint = job->budget.checkpoint;
    const efil_cluster *cluster = job->budget.cluster;
    assignment task = {.pool = pool, .peers = peers};
    efil_span saved = {0};
    if (!peers && pool->take(pool->context, &task.finished.part, &saved) && saved.size)
        efil_bytes_append(&task.saved, saved.data, saved.size, job);
    if (checkpoint || cluster) keep_private(job);
    efil_status status = solve(&task, job);
    if (checkpoint) job->budget.checkpoint = checkpoint;
    if (cluster) job->budget.cluster = cluster;
    if (status == EFIL_OK && efil_job_status(job) == EFIL_OK) pool->deliver(pool->context, &task.finished);
    efil_bytes_free(&task.saved, job);
    efil_bytes_free(&task.result, job);
    return status == EFIL_OK ? efil_job_status(job) : status;
}

/* These run with the lock held, except while solving and waiting. */

static efil_pool_load measure_load(const pool_state *shared) {
    efil_pool_load load = {0};
    for (const worker_state *at = shared->workers; at < shared->workers + shared->pool->workers; at++) {
        if (at->busy) load.under_way += fmin(fmax(at->branch.fraction, 0), 1);
        load.idle += !at->busy;
    }
    return load;
}

static bool oversee_meanwhile(void *context, const efil_progress *progress) {
    (void)progress;
    const pool_state *shared = context;
    shared->pool->oversee(shared->pool->context, measure_load(shared));
    return true;
}

static void work_on(pool_state *shared, int worker, uint64_t part, efil_span saved) {
    const efil_pool *pool = shared->pool;
    worker_state *own = &shared->workers[worker];
    efil_job_branch(&own->branch, pool->job, shared->threads_each, 0, 0, &own->error);
    keep_private(&own->branch);
    if (pool->oversee && !EFIL_OS_HAS_THREADS) {
        own->branch.budget.on_progress = oversee_meanwhile;
        own->branch.budget.context = shared;
        own->branch.calls_back = true;
    }
    own->busy = true;
    assignment task = {.pool = pool, .lock = &shared->lock, .worker = worker, .finished.part = part};
    if (saved.size) efil_bytes_append(&task.saved, saved.data, saved.size, &own->branch);
    efil_os_lock_release(&shared->lock);
    efil_status status = solve(&task, &own->branch);
    /* A part that was hurried to an end by a stop is not to be kept. */
    if (status == EFIL_OK) status = efil_check(&own->branch);
    efil_os_lock_acquire(&shared->lock);
    own->busy = false;
    if (status == EFIL_OK)
        pool->deliver(pool->context, &task.finished);
    else if (efil_job_adopt(&own->branch) == EFIL_OK)
        efil_fail(pool->job, status, "a part of the job failed");
    efil_bytes_free(&task.saved, &own->branch);
    efil_bytes_free(&task.result, &own->branch);
}

/* False if there is no part for now. */
static bool work_on_next(pool_state *shared, int worker) {
    const efil_pool *pool = shared->pool;
    uint64_t part;
    efil_span saved = {0};
    if (efil_job_status(pool->job) != EFIL_OK || !pool->take(pool->context, &part, &saved)) return false;
    work_on(shared, worker, part, saved);
    return true;
}

static void work(pool_state *shared, int worker) {
    while (!shared->over) {
        bool worked = false;
        while (work_on_next(shared, worker)) worked = true;
        if (!shared->pool->oversee || shared->over) return;
        if (worked) efil_os_condition_wake_all(&shared->worker_idle);
        efil_os_condition_wait(&shared->overseen, &shared->lock);
    }
}

static void oversee(pool_state *shared) {
    const efil_pool *pool = shared->pool;
    for (double pause; (pause = pool->oversee(pool->context, measure_load(shared))) > 0;) {
        if (efil_check(pool->job) != EFIL_OK) break;
        efil_os_condition_wake_all(&shared->overseen);
        efil_os_condition_wait_for(&shared->worker_idle, &shared->lock, pause);
    }
    shared->over = true;
    efil_os_condition_wake_all(&shared->overseen);
}

static void take_role(void *context, const efil_worker *member) {
    pool_state *shared = context;
    int worker = member->index - (shared->pool->oversee != NULL);
    efil_os_lock_acquire(&shared->lock);
    if (worker < 0)
        oversee(shared);
    else
        work(shared, worker);
    efil_os_lock_release(&shared->lock);
}

/* With no thread to spare, overseeing is done between parts, and whenever a part checks its budget. */
static void work_and_oversee(void *context, const efil_worker *member) {
    pool_state *shared = context;
    const efil_pool *pool = shared->pool;
    efil_os_lock_acquire(&shared->lock);
    for (double pause; (pause = pool->oversee(pool->context, measure_load(shared))) > 0;) {
        if (efil_check(pool->job) != EFIL_OK) break;
        if (!work_on_next(shared, member->index)) efil_os_sleep(pause);
    }
    efil_os_lock_release(&shared->lock);
}

efil_status efil_pool_run(const efil_pool *pool) {
    assert(pool->workers >= 1);
    pool_state shared = {.pool = pool,
                         .workers = efil_alloc(pool->job, (size_t)pool->workers, sizeof(worker_state)),
                         .threads_each = efil_job_threads(pool->job) / pool->workers};
    if (!shared.workers) return efil_failure(pool->job);
    efil_os_lock_init(&shared.lock);
    efil_os_condition_init(&shared.worker_idle);
    efil_os_condition_init(&shared.overseen);
    efil_status status =
        pool->oversee && !EFIL_OS_HAS_THREADS
            ? efil_parallel(pool->job, 1, work_and_oversee, &shared)
            : efil_parallel(pool->job, pool->workers + (pool->oversee != NULL), take_role, &shared);
    efil_os_condition_destroy(&shared.overseen);
    efil_os_condition_destroy(&shared.worker_idle);
    efil_os_lock_destroy(&shared.lock);
    efil_release(pool->job, shared.workers);
    return status;
}
