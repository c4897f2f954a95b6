#include "os/os.h"
#include "support/cluster.h"
#include "support/squares.h"
#include "support/support.h"

#include <math.h>

static struct process {
    squares toy;
    efil_status status;
    efil_error error;
} processes[MOST_RANKS];
static int ranks;

static void call(void *context, const efil_cluster *cluster) {
    struct process *self = &processes[cluster->rank];
    efil_budget budget = {.threads = 1 + cluster->rank % 2, .seconds = 60, .cluster = cluster};
    if (self->toy.name) self->status = run_squares(&self->toy, &budget, &self->error);
    (void)context;
}

/* A follower with no name never comes. */
static void run_cluster(int size, squares leader, squares follower) {
    ranks = size;
    for (int rank = 0; rank < size; rank++)
        processes[rank] = (struct process){.toy = rank ? follower : leader};
    run_on_cluster(size, call, NULL);
}

/* Holds a part back until every process has one. */
static efil_status wait_for_all_to_work(squares *toy, uint64_t part, efil_job *job) {
    (void)part;
    toy->has_worked = true;
    for (int rank = 0; rank < ranks; rank++)
        for (; !processes[rank].toy.has_worked; efil_os_sleep(1e-4)) EFIL_TRY(efil_check(job));
    return EFIL_OK;
}

static efil_status wait_for_followers_to_go(squares *toy, uint64_t part, efil_job *job) {
    (void)toy, (void)part;
    for (; !followers_have_gone(); efil_os_sleep(1e-4)) EFIL_TRY(efil_check(job));
    return EFIL_OK;
}

static void every_process_works_and_each_part_is_solved_once(void **state) {
    (void)state;
    for (int size = 1; size <= MOST_RANKS; size++) {
        squares follower = {.name = "squares", .on_part = wait_for_all_to_work}, leader = follower;
        leader.planned = 1500;
        follower.planned = size % 2 ? 1500 : 7;
        run_cluster(size, leader, follower);
        assert_int_equal(processes[0].status, EFIL_OK);
        assert_squares_complete(&processes[0].toy, 1500);
        int solved = 0;
        for (int rank = 0; rank < size; rank++) solved += processes[rank].toy.solved_in_all;
        assert_int_equal(solved, 1500);
        for (int rank = 1; rank < size; rank++) {
            assert_int_equal(processes[rank].status, EFIL_CANCELLED);
            assert_int_equal(processes[rank].toy.forgot_its_plan, follower.planned != leader.planned);
        }
    }
}

static void followers_that_are_absent_or_on_another_problem_get_no_part(void **state) {
    (void)state;
    for (int absent = 0; absent < 2; absent++) {
        run_cluster(3, (squares){.name = "squares", .planned = 50, .on_part = wait_for_followers_to_go},
                    (squares){.name = absent ? NULL : "cubes"});
        assert_int_equal(processes[0].status, EFIL_OK);
        assert_squares_complete(&processes[0].toy, 50);
        assert_int_equal(processes[0].toy.solved_in_all, 50);
    }
}

/* The follower leaves one job before its greeting is answered, and goes on to the leader's. */
static void call_after_a_failure(void *context, const efil_cluster *cluster) {
    static squares earlier = {.name = "cubes"};
    if (cluster->rank) run_squares(&earlier, &(efil_budget){.seconds = 1e-9, .cluster = cluster}, NULL);
    call(context, cluster);
}

static void an_answer_about_an_earlier_job_dismisses_no_one(void **state) {
    (void)state;
    ranks = 2;
    for (int rank = 0; rank < ranks; rank++)
        processes[rank] = (struct process){.toy = {"squares", 50, .on_part = wait_for_all_to_work}};
    run_on_cluster(ranks, call_after_a_failure, NULL);
    assert_int_equal(processes[0].status, EFIL_OK);
    assert_squares_complete(&processes[0].toy, 50);
}

static efil_status run_out_of_memory(squares *toy, uint64_t part, efil_job *job) {
    (void)toy, (void)part;
    return efil_fail(job, EFIL_OUT_OF_MEMORY, "no room");
}

static void a_failed_follower_fails_the_leader(void **state) {
    (void)state;
    run_cluster(2, (squares){.name = "squares", .planned = 50, .on_part = wait_for_followers_to_go},
                (squares){.name = "squares", .on_part = run_out_of_memory});
    assert_int_equal(processes[0].status, EFIL_OUT_OF_MEMORY);
    assert_string_equal(processes[0].error.message, "no room (on rank 1)");
}

static efil_status give_up_once_all_work(squares *toy, uint64_t part, efil_job *job) {
    EFIL_TRY(wait_for_all_to_work(toy, part, job));
    return efil_fail(job, EFIL_OUT_OF_TIME, "the time limit came first");
}

static efil_status work_without_end(squares *toy, uint64_t part, efil_job *job) {
    EFIL_TRY(wait_for_all_to_work(toy, part, job));
    return wait_for_followers_to_go(toy, part, job);
}

static void a_failed_leader_stops_its_followers_in_the_middle_of_a_part(void **state) {
    (void)state;
    run_cluster(3, (squares){.name = "squares", .planned = 50, .on_part = give_up_once_all_work},
                (squares){.name = "squares", .on_part = work_without_end});
    assert_int_equal(processes[0].status, EFIL_OUT_OF_TIME);
    for (int rank = 1; rank < 3; rank++) assert_int_equal(processes[rank].status, EFIL_CANCELLED);
}

static void neighbours_share_only_what_was_left_at_its_default(void **state) {
    (void)state;
    efil_budget chosen = {.threads = 3, .memory = 1000}, halves = {0}, crowded = {0};
    efil_budget_share_machine(&chosen, 2);
    efil_budget_share_machine(&halves, 2);
    efil_budget_share_machine(&crowded, 2048);
    assert_true(chosen.threads == 3 && chosen.memory == 1000);
    assert_int_equal(crowded.threads, 1);
    assert_in_range(crowded.memory, 1, halves.memory / 512);
}

/* Each process is bound to the processors whose bits are set. */
static void assert_dealt(int count, const unsigned *masks, const int *expected) {
    efil_processors sets[MOST_RANKS] = {0};
    for (int rank = 0; rank < count; rank++)
        for (int bit = 0; bit < 32; bit++) sets[rank].allowed[bit] = masks[rank] >> bit & 1;
    for (int rank = 0; rank < count; rank++) {
        efil_budget budget = {0};
        efil_budget_share_processors(&budget, sets, count, rank);
        assert_int_equal(budget.threads, (int)fmin(expected[rank], ceil(efil_os_processor_quota() / count)));
    }
}

static void neighbours_divide_the_processors_that_they_are_allowed(void **state) {
    (void)state;
    assert_dealt(2, (unsigned[]){0xF0, 0xF0}, (int[]){2, 2});
    assert_dealt(2, (unsigned[]){0x0F, 0xF0}, (int[]){4, 4});
    assert_dealt(3, (unsigned[]){0xFF, 0xFF, 0xFF}, (int[]){3, 3, 2});
    assert_dealt(4, (unsigned[]){0x5555, 0xAAAA, 0x5555, 0xAAAA}, (int[]){4, 4, 4, 4});
    assert_dealt(3, (unsigned[]){1, 1, 1}, (int[]){1, 1, 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_process_works_and_each_part_is_solved_once),
        cmocka_unit_test(followers_that_are_absent_or_on_another_problem_get_no_part),
        cmocka_unit_test(an_answer_about_an_earlier_job_dismisses_no_one),
        cmocka_unit_test(a_failed_follower_fails_the_leader),
        cmocka_unit_test(a_failed_leader_stops_its_followers_in_the_middle_of_a_part),
        cmocka_unit_test(neighbours_divide_the_processors_that_they_are_allowed),
        cmocka_unit_test(neighbours_share_only_what_was_left_at_its_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
