/* Parts that no single run can finish. */
#include "support/cluster.h"
#include "support/faults.h"
#include "support/folder.h"
#include "support/support.h"

#include "distribute/parts.h"

#include <stdio.h>

static const char PATH[] = "saved";
enum { STEPS = 7, STEPS_PER_RUN = 3 };

/* A part's result is its bookmark too: a byte for each step. */
typedef struct walk {
    uint64_t parts;
    int threads, collected;
    efil_checkpoint *checkpoint;
    efil_status status;
    efil_error *error;
} walk;

static efil_status prepare(void *context, const efil_bytes *plan, efil_job *job, uint64_t *count,
                           int *workers) {
    (void)plan, (void)job;
    *count = ((const walk *)context)->parts;
    *workers = *workers > 2 ? 2 : *workers;
    return EFIL_OK;
}

static efil_status solve_from(void *context, uint64_t part, int worker, efil_bookmark *bookmark,
                              efil_job *job, efil_bytes *result) {
    (void)context, (void)worker;
    EFIL_TRY(efil_bytes_append(result, bookmark->saved.data, bookmark->saved.size, job));
    for (int step = 0; result->size < STEPS; step++) {
        if (step == STEPS_PER_RUN) return efil_fail(job, EFIL_OUT_OF_TIME, "the time limit came first");
        EFIL_TRY(efil_bytes_append(result, &(char){(char)(part + result->size)}, 1, job));
        bookmark->leave(bookmark, efil_span_of(result));
    }
    return EFIL_OK;
}

static efil_status collect(void *context, uint64_t part, const efil_bytes *result, efil_job *job) {
    bool right = result->size == STEPS;
    for (size_t i = 0; i < result->size; i++) right &= result->data[i] == (char)(part + i);
    ((walk *)context)->collected++;
    return right ? EFIL_OK : efil_fail(job, EFIL_INTERNAL_ERROR, "a part went on from the wrong place");
}

static void call(void *context, const efil_cluster *cluster) {
    walk *walking = context;
    efil_budget budget = {.threads = walking->threads,
                          .checkpoint = cluster->rank ? NULL : walking->checkpoint,
                          .cluster = cluster};
    efil_job job;
    efil_job_start(&job, &budget, cluster->rank ? NULL : walking->error);
    efil_status status = efil_parts_run(
        &(efil_parts){.context = walking, .prepare = prepare, .solve_from = solve_from, .collect = collect},
        &job);
    if (!cluster->rank) walking->status = status;
}

static efil_status run(walk *walking, int ranks) {
    EFIL_TRY(efil_checkpoint_open(PATH, &walking->checkpoint, walking->error));
    walking->collected = 0;
    run_on_cluster(ranks, call, walking);
    if (walking->status == EFIL_OK) assert_false(efil_checkpoint_has_work_in_hand(walking->checkpoint));
    efil_status closed = efil_checkpoint_close(walking->checkpoint, walking->status ? NULL : walking->error);
    return walking->status == EFIL_OK ? closed : walking->status;
}

static void assert_ends(uint64_t parts, int threads, int ranks) {
    walk walking = {parts, .threads = threads};
    remove(PATH);
    for (uint64_t runs = 1; run(&walking, ranks) != EFIL_OK; runs++) {
        assert_int_equal(walking.status, EFIL_OUT_OF_TIME);
        /* A run can end before the leader hears of a follower's bookmarks. */
        assert_in_range(runs, 1, ranks > 1 ? 1000 : parts * (STEPS / STEPS_PER_RUN));
    }
    assert_int_equal(walking.collected, parts);
}

static void parts_go_on_from_their_bookmarks(void **state) {
    (void)state;
    assert_ends(1, 1, 1);
    assert_ends(5, 1, 1);
    assert_ends(5, 3, 1);
}

static void followers_do_too(void **state) {
    (void)state;
    assert_ends(6, 1, 3);
}

static efil_status walk_to_the_end(void *context, efil_error *error) {
    walk walking = {2, .threads = 1, .error = error};
    efil_status status;
    (void)context;
    remove(PATH);
    while ((status = run(&walking, 1)) == EFIL_OUT_OF_TIME) continue;
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    assert_survives_faults(walk_to_the_end, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_new_folder(parts_go_on_from_their_bookmarks),
        in_new_folder(followers_do_too),
        in_new_folder(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
