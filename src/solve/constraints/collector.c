/* A saved answer is the number of its values, and then its name. */
#include "solve/constraints/collector.h"

#include "base/minmax.h"

void efil_collector_open(efil_collector *collector, const efil_system *system, efil_inquiry *inquiry,
                         efil_job *job) {
    /* Without a limit, the rows do not count their cells. */
    int32_t most = efil_min(inquiry->most, INT32_MAX - (inquiry->aim == EFIL_SMALLEST_ANSWER));
    *collector = (efil_collector){.system = system, .inquiry = inquiry, .most = most};
    efil_budget budget = job->budget;
    budget.memory = efil_max(efil_memory_left(job), (size_t)1);
    budget.cluster = NULL;
    if (inquiry->work) budget.checkpoint = NULL;
    efil_job_start(&collector->job, &budget, &collector->error);
    collector->job.deadline = job->deadline;
    efil_os_lock_init(&collector->lock);
}

efil_status efil_collector_close(efil_collector *collector, efil_status status, efil_job *job) {
    const efil_inquiry *inquiry = collector->inquiry;
    if (collector->finished) status = EFIL_OK;
    if (collector->best.size && status != EFIL_CANCELLED && status != EFIL_BAD_INPUT) {
        /* An answer in hand is checked whatever the time. */
        efil_job untimed;
        efil_error error;
        efil_job_start(&untimed,
                       &(efil_budget){.threads = 1, .memory = job->budget.memory, .simd = job->budget.simd},
                       &error);
        efil_status taken = inquiry->take(inquiry->context, (const uint8_t *)collector->best.data,
                                          collector->best.size, &untimed, &(bool){false});
        if (taken != EFIL_OK) efil_fail(job, taken, "%s", error.message);
    }
    efil_bytes_free(&collector->best, &collector->job);
    efil_bytes_free(&collector->name, &collector->job);
    efil_object_table_free(&collector->seen, &collector->job);
    efil_os_lock_destroy(&collector->lock);
    return status == EFIL_OK ? efil_job_status(job) : efil_fail(job, status, "%s", collector->error.message);
}

efil_status efil_collector_finish(efil_collector *collector) {
    efil_os_lock_acquire(&collector->lock);
    /* After a failure an answer may have been lost, so running out of them proves nothing. */
    collector->finished |= efil_job_status(&collector->job) == EFIL_OK;
    efil_os_lock_release(&collector->lock);
    return efil_fail(&collector->job, EFIL_CANCELLED, "interrupted");
}

/* Printable, as a name in a table of objects must be. */
enum { BITS_PER_LETTER = 6 };

static efil_status make_name(efil_collector *collector, const uint8_t *values, size_t count) {
    efil_bytes *name = &collector->name;
    name->size = 0;
    EFIL_TRY(efil_bytes_reserve(name, count / BITS_PER_LETTER + 1, &collector->job));
    for (size_t first = 0; first < count; first += BITS_PER_LETTER) {
        int bits = 0;
        for (size_t i = first; i < efil_min(first + BITS_PER_LETTER, count); i++)
            bits |= values[i] << (i - first);
        name->data[name->size++] = (char)('0' + bits);
    }
    return EFIL_OK;
}

static efil_status save_name(efil_collector *collector, size_t count, efil_bytes *saved) {
    EFIL_TRY(efil_pack_number(saved, count, &collector->job));
    return efil_pack_string(saved, efil_span_of(&collector->name), &collector->job);
}

static efil_status pass_on(efil_collector *collector, const uint8_t *values, size_t count,
                           efil_bytes *saved) {
    const efil_inquiry *inquiry = collector->inquiry;
    efil_job *job = &collector->job;
    size_t known = collector->seen.count;
    uint32_t number;
    EFIL_TRY(make_name(collector, values, count));
    EFIL_TRY(efil_object_number(&collector->seen, collector->name.data, collector->name.size, job, &number));
    if (saved && inquiry->aim == EFIL_EVERY_ANSWER) EFIL_TRY(save_name(collector, count, saved));
    if (collector->seen.count > known)
        EFIL_TRY(inquiry->take(inquiry->context, values, count, job, &collector->finished));
    collector->finished |= inquiry->aim == EFIL_ANY_ANSWER;
    return EFIL_OK;
}

static efil_status keep_if_smaller(efil_collector *collector, const uint8_t *values, size_t count) {
    int32_t population = efil_system_population(collector->system, values, count);
    if (population > collector->most) return EFIL_OK;
    efil_bytes copy = {0};
    EFIL_TRY(efil_bytes_append(&copy, values, count, &collector->job));
    efil_bytes_free(&collector->best, &collector->job);
    collector->best = copy;
    collector->most = population - 1;
    return EFIL_OK;
}

efil_status efil_collector_offer(efil_collector *collector, const uint8_t *values, size_t count,
                                 efil_bytes *saved) {
    efil_status status = EFIL_OK;
    efil_os_lock_acquire(&collector->lock);
    if (collector->inquiry->aim == EFIL_SMALLEST_ANSWER) {
        status = keep_if_smaller(collector, values, count);
    } else if (!collector->finished) {
        /* The caller's progress callback may share a terminal with its taker, so they do not overlap. */
        while (atomic_flag_test_and_set(&collector->job.reporting)) continue;
        status = pass_on(collector, values, count, saved);
        atomic_flag_clear(&collector->job.reporting);
    }
    bool finished = collector->finished;
    efil_os_lock_release(&collector->lock);
    return finished ? efil_collector_finish(collector) : status;
}

efil_status efil_collector_save_best(efil_collector *collector, efil_bytes *saved) {
    efil_os_lock_acquire(&collector->lock);
    size_t count = collector->best.size;
    efil_status status = count ? make_name(collector, (const uint8_t *)collector->best.data, count) : EFIL_OK;
    if (count && status == EFIL_OK) status = save_name(collector, count, saved);
    efil_os_lock_release(&collector->lock);
    return status;
}

efil_status efil_collector_restore(efil_collector *collector, efil_span saved) {
    const efil_system *system = collector->system;
    efil_job *job = &collector->job;
    while (saved.size) {
        uint64_t count = efil_unpack_number(&saved);
        efil_span name = efil_unpack_string(&saved);
        if (saved.overrun || !count || (count - 1) / BITS_PER_LETTER + 1 != name.size ||
            (!system->cycle && count != (uint64_t)system->variables) ||
            collector->inquiry->aim == EFIL_ANY_ANSWER)
            return efil_fail(job, EFIL_BAD_INPUT, "a saved part of the search is damaged");
        uint8_t *values = efil_alloc(job, (size_t)count, 1);
        if (!values) return efil_failure(job);
        for (size_t i = 1; i < count; i++)
            values[i] = (uint8_t)(name.data[i / BITS_PER_LETTER] - '0') >> i % BITS_PER_LETTER & 1;
        efil_status status = efil_collector_offer(collector, values, (size_t)count, NULL);
        efil_release(job, values);
        EFIL_TRY(status);
    }
    return EFIL_OK;
}
