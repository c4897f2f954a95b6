#include "os/os.h"
#include "support/faults.h"
#include "support/squares.h"
#include "support/support.h"

static bool go_on(void *context, const efil_progress *progress) {
    (void)context, (void)progress;
    return true;
}

static void every_part_is_solved_once(void **state) {
    (void)state;
    const uint64_t counts[] = {0, 1, 2, 7, MOST_SQUARES};
    for (size_t i = 0; i < COUNT(counts); i++)
        for (int threads = 1; threads <= 8; threads++) {
            squares toy = {.name = "squares", .planned = counts[i]};
            efil_budget budget = {.threads = threads, .on_progress = threads % 2 ? go_on : NULL};
            assert_ok(run_squares(&toy, &budget, &error));
            assert_squares_complete(&toy, counts[i]);
            assert_int_equal(toy.solved_in_all, counts[i]);
        }
}

static efil_status stay_halfway_at_mark(squares *toy, uint64_t part, efil_job *job) {
    while (part == toy->mark) {
        EFIL_TRY(efil_report(job, "halfway", 0.5));
        efil_os_sleep(1e-3);
    }
    return EFIL_OK;
}

static bool stop_at_fraction(void *context, const efil_progress *progress) {
    return progress->fraction != *(const double *)context;
}

static void progress_counts_the_parts_that_are_running(void **state) {
    (void)state;
    for (uint64_t count = 1; count <= 4; count *= 4) {
        squares toy = {
            .name = "squares", .planned = count, .on_part = stay_halfway_at_mark, .mark = count - 1};
        double expected = ((double)count - 0.5) / (double)count;
        efil_budget budget = {
            .threads = 1, .seconds = 60, .on_progress = stop_at_fraction, .context = &expected};
        assert_int_equal(run_squares(&toy, &budget, NULL), EFIL_CANCELLED);
    }
}

static efil_status fail_at_mark(squares *toy, uint64_t part, efil_job *job) {
    return part == toy->mark ? efil_fail(job, EFIL_OUT_OF_REACH, "too hard") : EFIL_OK;
}

static void a_failed_part_fails_the_job(void **state) {
    (void)state;
    for (int watched = 0; watched < 2; watched++) {
        squares toy = {.name = "squares", .planned = 100, .on_part = fail_at_mark, .mark = 40};
        efil_error error;
        efil_budget budget = {.threads = 3, .on_progress = watched ? go_on : NULL};
        assert_int_equal(run_squares(&toy, &budget, &error), EFIL_OUT_OF_REACH);
        assert_string_equal(error.message, "too hard");
    }
}

static efil_status attempt_squares(void *context, efil_error *error) {
    (void)context;
    squares toy = {.name = "squares", .planned = 5};
    return run_squares(&toy, &(efil_budget){.threads = 2, .on_progress = go_on}, error);
}

static void faults_are_survived(void **state) {
    (void)state;
    assert_survives_faults(attempt_squares, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_is_solved_once),
        cmocka_unit_test(progress_counts_the_parts_that_are_running),
        cmocka_unit_test(a_failed_part_fails_the_job),
        cmocka_unit_test(faults_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
