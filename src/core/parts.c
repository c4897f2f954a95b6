#include "core/parts.h"

#include "core/threads.h"

#include <pthread.h>

typedef struct progress {
    const efil_parts *parts;
    efil_job *job;
    pthread_mutex_t lock;
    uint64_t count, done;
    int threads_each;
} progress;

static void solve_part(void *context, size_t part, int worker) {
    progress *run = context;
    const efil_parts *parts = run->parts;
    efil_job branch;
    efil_error error;
    efil_job_branch(&branch, run->job, run->threads_each, 0, 0, &error);
    efil_bytes result = {0};
    if (parts->solve(parts->context, part, worker, &branch, &result) == EFIL_OK) {
        pthread_mutex_lock(&run->lock);
        if (parts->collect(parts->context, part, &result, run->job) == EFIL_OK && ++run->done < run->count)
            efil_report(run->job, parts->stage, (double)run->done / (double)run->count);
        pthread_mutex_unlock(&run->lock);
    } else {
        efil_job_adopt(&branch);
    }
    efil_bytes_free(&result, &branch);
}

efil_status efil_parts_run(const efil_parts *parts, efil_job *job) {
    progress run = {.parts = parts, .job = job, .lock = PTHREAD_MUTEX_INITIALIZER};
    int threads = efil_job_threads(job), workers = threads;
    efil_bytes plan = {0};
    efil_status status = parts->plan ? parts->plan(parts->context, job, &plan) : EFIL_OK;
    if (status == EFIL_OK) status = parts->prepare(parts->context, &plan, job, &run.count, &workers);
    efil_bytes_free(&plan, job);
    if (status != EFIL_OK || run.count == 0) return status;
    if (run.count < (uint64_t)workers) workers = (int)run.count;
    run.threads_each = threads / workers;
    EFIL_TRY(efil_report(job, parts->stage, 0));
    return efil_parallel_for(job, workers, run.count, solve_part, &run);
}
