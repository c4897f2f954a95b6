/* The search goes in *rounds*, each from the start.
 *
 * One answer takes one round. For the smallest, a second counts live cells and looks for fewer. For a list,
 * each round lets more partial answers with one frontier go on. An allowance of K finds K answers if there
 * are so many, so a round that finds fewer has found all. */
#include "solve/constraints/endless.h"

#include "base/threads.h"
#include "solve/constraints/rows/search.h"

/* Meeting more often keeps the threads nearer to the best states, and makes them wait more. */
enum { WORK_BEFORE_SHARING = 1 << 17, WORK_BETWEEN_MEETINGS = 1 << 15 };
enum { ALLOWANCE_GROWTH = 4, LAST_ROUND = 7, SNAPSHOT_OF_ROWS = 1 };

typedef struct endless_search {
    efil_collector *collector;
    const efil_levels *levels;
    efil_snapshot *snapshot; /* or NULL */
    efil_bytes *saved;       /* or NULL */
    efil_row_search *searches;
    int threads;
    efil_trail trail;
    size_t round;
    atomic_size_t answers; /* in this round */
    atomic_int most;       /* live cells, in round 0 */
    bool round_over;
} endless_search;

static efil_status take_answer(void *context, const uint8_t *values, size_t count) {
    endless_search *self = context;
    self->answers++;
    return efil_collector_offer(self->collector, values, count, self->saved);
}

static efil_answer_goal aim_of(const endless_search *self) { return self->collector->inquiry->aim; }

static efil_status open_search(endless_search *self, int index) {
    efil_collector *collector = self->collector;
    efil_wanted wanted = {0, self->round ? &collector->most : &self->most, take_answer, self};
    efil_status status =
        efil_row_search_open(&self->searches[index], self->levels, &self->trail, wanted, &collector->job);
    /* A list would otherwise follow one family to ever longer members. */
    int levels_in_two_rows = 2 * collector->system->spacetime->steps;
    bool shrinks = self->round && aim_of(self) == EFIL_SMALLEST_ANSWER;
    self->searches[index].thickness_weight = !shrinks;
    self->searches[index].size_per_priority = shrinks                             ? 1
                                              : aim_of(self) == EFIL_EVERY_ANSWER ? levels_in_two_rows
                                                                                  : 0;
    return status;
}

/* ---- Saving ---- */

static void write_snapshot(const void *context, efil_snapshot *snapshot) {
    const endless_search *self = context;
    efil_snapshot_put_size(snapshot, self->round);
    efil_snapshot_put_size(snapshot, self->answers);
    efil_snapshot_put_size(snapshot, self->saved->size);
    efil_snapshot_put(snapshot, self->saved->data, self->saved->size);
    efil_row_searches_save(self->searches, snapshot);
}

static efil_status list_best(const endless_search *self) {
    if (!self->saved || aim_of(self) != EFIL_SMALLEST_ANSWER) return EFIL_OK;
    self->saved->size = 0;
    return efil_collector_save_best(self->collector, self->saved);
}

static efil_status save_if_wanted(endless_search *self, size_t states) {
    efil_job *job = &self->collector->job;
    bool whole = true;
    for (int i = 0; i < self->trail.users; i++) whole &= !self->searches[i].torn;
    double words = (double)self->trail.count * (double)self->trail.node_words +
                   (double)states * (double)self->searches->stride;
    if (!whole ||
        !efil_snapshot_is_wanted(self->snapshot, efil_job_status(job), true, words * sizeof(uint64_t)))
        return efil_job_status(job);
    EFIL_TRY(list_best(self));
    return efil_snapshot_save(self->snapshot, SNAPSHOT_OF_ROWS, write_snapshot, self);
}

static efil_status restore_progress(endless_search *self) {
    efil_snapshot *snapshot = self->snapshot;
    size_t answers, size;
    if (snapshot->kind != SNAPSHOT_OF_ROWS) return efil_snapshot_refuse(snapshot);
    EFIL_TRY(efil_snapshot_get_size(snapshot, LAST_ROUND, &self->round));
    EFIL_TRY(efil_snapshot_get_size(snapshot, SIZE_MAX, &answers));
    EFIL_TRY(efil_snapshot_get_size(snapshot, SIZE_MAX / 2, &size));
    self->answers = answers;
    EFIL_TRY(efil_bytes_reserve(self->saved, size + 1, snapshot->job));
    self->saved->size = size;
    return efil_snapshot_get(snapshot, self->saved->data, size);
}

static efil_status restore_search(endless_search *self) {
    EFIL_TRY(efil_row_search_restore(self->searches, self->snapshot));
    EFIL_TRY(efil_snapshot_end_reading(self->snapshot));
    return efil_collector_restore(self->collector, efil_span_of(self->saved));
}

/* ---- Rounds ---- */

/* Whether the threads are to stop. */
static bool meet(endless_search *self) {
    size_t states;
    efil_row_searches_meet(self->searches, &self->collector->job, &states);
    if (save_if_wanted(self, states) != EFIL_OK) return true;
    self->round_over = !states || (!self->round && self->answers && aim_of(self) == EFIL_SMALLEST_ANSWER);
    return self->round_over ||
           (self->trail.users < self->threads &&
            (self->searches->work >= WORK_BEFORE_SHARING || self->collector->inquiry->split_at_once));
}

static void work(void *context, const efil_worker *worker) {
    endless_search *self = context;
    efil_row_search *rows = &self->searches[worker->index];
    uint64_t share =
        self->collector->inquiry->split_at_once ? WORK_BETWEEN_MEETINGS / 32 : WORK_BETWEEN_MEETINGS;
    while (!efil_barrier(worker, !worker->index && meet(self))) {
        bool exhausted;
        efil_row_search_run(rows, rows->work + share, &self->collector->job, &exhausted);
        if (!exhausted) self->trail.paused = true;
        efil_barrier(worker, false);
    }
}

static int allowance_of(const endless_search *self) {
    int allowance = aim_of(self) == EFIL_EVERY_ANSWER ? 1 : EFIL_ALLOW_SMALLEST;
    for (size_t round = 0; round < self->round; round++) allowance *= ALLOWANCE_GROWTH;
    return allowance;
}

static efil_status search_round(endless_search *self) {
    efil_job *job = &self->collector->job;
    efil_trail_init(&self->trail, self->levels->key_words, allowance_of(self), efil_memory_left(job) / 2);
    EFIL_TRY(open_search(self, 0));
    if (efil_snapshot_is_reading(self->snapshot)) EFIL_TRY(restore_search(self));
    EFIL_TRY(efil_parallel(job, 1, work, self));
    if (self->round_over) return EFIL_OK;
    for (int i = 1; i < self->threads; i++) EFIL_TRY(open_search(self, i));
    self->trail.users = self->threads;
    return efil_parallel(job, self->threads, work, self);
}

static efil_status search_rounds(endless_search *self) {
    efil_collector *collector = self->collector;
    if (efil_snapshot_is_reading(self->snapshot)) EFIL_TRY(restore_progress(self));
    for (;; self->round++, self->answers = 0) {
        efil_status status = search_round(self);
        for (int i = 0; i < self->threads; i++) efil_row_search_close(&self->searches[i], &collector->job);
        efil_trail_free(&self->trail, &collector->job);
        EFIL_TRY(status);
        bool smallest = aim_of(self) == EFIL_SMALLEST_ANSWER;
        if (!self->answers || (smallest ? self->round > 0 : self->answers < (size_t)allowance_of(self)))
            return list_best(self);
        if (smallest ? collector->most > INT16_MAX : self->round == LAST_ROUND)
            return efil_fail(&collector->job, EFIL_OUT_OF_REACH,
                             smallest ? "this is too large to be made smaller"
                                      : "there are too many to list");
    }
}

efil_status efil_search_endless(efil_collector *collector, const efil_levels *levels,
                                efil_checkpoint *checkpoint, efil_bytes *saved) {
    efil_job *job = &collector->job;
    efil_snapshot snapshot = {0};
    endless_search self = {.collector = collector,
                           .levels = levels,
                           .snapshot = checkpoint ? &snapshot : NULL,
                           .saved = checkpoint ? saved : NULL,
                           .threads = efil_job_threads(job),
                           .most = collector->inquiry->most};
    self.searches = efil_alloc(job, (size_t)self.threads, sizeof *self.searches);
    if (!self.searches) return efil_failure(job);
    efil_status status = checkpoint ? efil_snapshot_open(&snapshot, checkpoint, NULL, job) : EFIL_OK;
    if (status == EFIL_OK) status = search_rounds(&self);
    efil_snapshot_close(&snapshot);
    efil_release(job, self.searches);
    return status;
}
