/* Sweeps whose layers several ranks share, against the same sweeps on one. */
#include "support/cluster.h"
#include "support/faults.h"
#include "support/folder.h"
#include "support/parents.h"

#include "backward/count/lists/lists.h"
#include "backward/count/table/dense.h"
#include "distribute/parts.h"
#include "os/os.h"

#include <stdio.h>
#include <string.h>

static const char PATH[] = "saved";

/* One method, whatever the forecast. */
typedef struct sweep {
    efil_board *board;
    bool dense;
    size_t memory; /* for each rank */
    bool saves;
    double seconds;
    int stopped_rank; /* the one that has the time limit */

    efil_problem problem;
    efil_layout layout;
    char *expected;
    efil_checkpoint *checkpoint;
    efil_status status;
    efil_error error;
    efil_natural count;
} sweep;

static efil_status prepare(void *context, const efil_bytes *plan, efil_job *job, uint64_t *count,
                           int *workers) {
    (void)context, (void)plan, (void)job;
    *count = 1;
    *workers = 1;
    return EFIL_OK;
}

static bool wants_peers(void *context, efil_job *job) { return context && job; }

static efil_status solve_together(void *context, efil_peers *peers, efil_job *job, efil_bytes *result) {
    sweep *sweeping = context;
    efil_lattice lattice;
    EFIL_TRY(efil_lattice_copy(&sweeping->layout.lattice, job, &lattice));
    efil_snapshot opened = {0}, *snapshot = sweeping->saves ? &opened : NULL;
    efil_natural count = {0};
    efil_status status =
        snapshot
            ? efil_snapshot_open(snapshot, efil_peers_own(peers) ? NULL : sweeping->checkpoint, peers, job)
            : EFIL_OK;
    if (sweeping->seconds > 0 && (int)efil_peers_own(peers) == sweeping->stopped_rank)
        job->deadline = efil_now() + sweeping->seconds;
    if (status == EFIL_OK)
        status = sweeping->dense
                     ? efil_count_dense(&lattice, snapshot, peers, job, &count)
                     : efil_count_lists(&lattice, &sweeping->layout, snapshot, peers, job, &count);
    if (status == EFIL_OK) status = efil_bytes_append(result, count.limbs, efil_natural_bytes(&count), job);
    efil_natural_free(&count, job);
    efil_snapshot_close(&opened);
    efil_release(job, lattice.lines);
    return status;
}

static efil_status solve(void *context, uint64_t part, int worker, efil_job *job, efil_bytes *result) {
    (void)part, (void)worker;
    return solve_together(context, NULL, job, result);
}

static efil_status collect(void *context, uint64_t part, const efil_bytes *result, efil_job *job) {
    (void)part;
    return efil_natural_add_bytes(&((sweep *)context)->count, result->data, result->size, job);
}

static void call(void *context, const efil_cluster *cluster) {
    sweep *sweeping = context;
    efil_budget budget = {.threads = cluster->rank == 2 && !sweeping->memory ? 2 : 1,
                          .memory = sweeping->memory,
                          .checkpoint = cluster->rank ? NULL : sweeping->checkpoint,
                          .cluster = cluster};
    efil_job job;
    efil_error error;
    efil_job_start(&job, &budget, cluster->rank ? &error : &sweeping->error);
    efil_status status = efil_parts_run(&(efil_parts){.context = sweeping,
                                                      .prepare = prepare,
                                                      .solve = solve,
                                                      .collect = collect,
                                                      .wants_peers = wants_peers,
                                                      .solve_together = solve_together},
                                        &job);
    if (!cluster->rank) sweeping->status = status;
}

static efil_status run(sweep *sweeping, int ranks) {
    if (sweeping->saves) assert_ok(efil_checkpoint_open(PATH, &sweeping->checkpoint, &error));
    run_on_cluster(ranks, call, sweeping);
    assert_ok(efil_checkpoint_close(sweeping->checkpoint, &error));
    if (sweeping->status == EFIL_OK) {
        char text[400] = "";
        mpz_t count;
        mpz_roinit_n(count, sweeping->count.limbs, (mp_size_t)sweeping->count.size);
        assert_in_range(mpz_sizeinbase(count, 10), 1, sizeof text - 2);
        assert_string_equal(mpz_get_str(text, 10, count), sweeping->expected);
    }
    efil_natural_free(&sweeping->count, NULL);
    return sweeping->status;
}

static void lay_out(sweep *sweeping) {
    assert_ok(efil_count(sweeping->board, 0, NULL, NULL, &sweeping->expected, &error));
    assert_ok(efil_problem_of_board(&sweeping->problem, sweeping->board, 0, test_job()));
    assert_ok(efil_layout_start_as(&sweeping->layout, &sweeping->problem, false, test_job()));
}

static void clear_away(sweep *sweeping) {
    efil_layout_free(&sweeping->layout, NULL);
    efil_problem_free(&sweeping->problem, NULL);
    efil_count_free(sweeping->expected);
    efil_board_free(sweeping->board);
}

static efil_board *empty_board(int64_t width, int64_t height) {
    return random_board(&(efil_random){0}, width, height, 0, NULL, EFIL_BOUNDED);
}

static efil_board *soup(int64_t width, int64_t height, uint64_t age) {
    return aged_soup(&(efil_random){4}, width, height, age, NULL, EFIL_BOUNDED);
}

static void assert_shared(sweep sweeping, int ranks) {
    lay_out(&sweeping);
    if (run(&sweeping, ranks) != EFIL_OK) fail_msg("%s", sweeping.error.message);
    clear_away(&sweeping);
}

static void any_number_of_ranks_give_the_same_count(void **state) {
    (void)state;
    for (int ranks = 2; ranks <= MOST_RANKS; ranks++) {
        assert_shared((sweep){empty_board(3 + ranks, 30 + ranks / 2), .dense = true}, ranks);
        assert_shared((sweep){soup(9 - ranks / 2, 12, 3), .dense = true}, ranks);
        assert_shared((sweep){.board = soup(6 + ranks, 56 - 8 * ranks, 2)}, ranks);
    }
}

static void ranks_add_their_memory(void **state) {
    (void)state;
    skip_if_slow();
    sweep residues = {empty_board(9, 8), true, .memory = 150 << 10};
    lay_out(&residues);
    assert_int_equal(run(&residues, 1), EFIL_OUT_OF_MEMORY);
    assert_int_equal(run(&residues, 3), EFIL_OK);
    clear_away(&residues);
    /* The second digit table does not fit, and the lists must be sliced. */
    assert_shared((sweep){empty_board(7, 41), true, .memory = 56 << 10}, 2);
    assert_shared((sweep){empty_board(8, 6), .memory = 1700 << 10}, 2);
}

/* Each run has other ranks than the last, and any one of them stops it. */
static void assert_resumes(sweep sweeping) {
    enum { RUNS_PER_WHOLE = 6, PATIENT_RUNS = 12 };
    lay_out(&sweeping);
    double start = efil_now();
    assert_int_equal(run(&sweeping, 1), EFIL_OK);
    sweeping.seconds = (efil_now() - start) / RUNS_PER_WHOLE;
    sweeping.saves = true;
    remove(PATH);
    for (int i = 1; run(&sweeping, 1 + i % 3) != EFIL_OK; i++) {
        assert_int_equal(sweeping.status, EFIL_OUT_OF_TIME);
        sweeping.stopped_rank = i / 3 % (1 + (i + 1) % 3);
        if (i > PATIENT_RUNS) sweeping.seconds *= 1.3;
    }
    clear_away(&sweeping);
}

static void a_snapshot_resumes_on_other_ranks(void **state) {
    (void)state;
    skip_if_slow();
    assert_resumes((sweep){empty_board(9, 20), .dense = true});
    assert_resumes((sweep){soup(9, 14, 6), .dense = true});
    assert_resumes((sweep){.board = empty_board(9, 5)});
}

static efil_status run_on_two(void *context, efil_error *error) {
    sweep *sweeping = context;
    efil_status status = run(sweeping, 2);
    *error = sweeping->error;
    return status;
}

static void any_allocation_may_fail_on_any_rank(void **state) {
    (void)state;
    if (!EFIL_OS_HAS_THREADS) skip();
    for (int dense = 0; dense < 2; dense++) {
        sweep sweeping = {empty_board(5, 4), .dense = dense};
        lay_out(&sweeping);
        assert_survives_faults(run_on_two, &sweeping);
        clear_away(&sweeping);
    }
}

static void count_publicly(void *context, const efil_cluster *cluster) {
    sweep *sweeping = context;
    char *count = NULL;
    efil_budget budget = {.threads = 1, .memory = sweeping->memory, .cluster = cluster};
    efil_status status = efil_count(sweeping->board, 0, NULL, &budget, &count, NULL);
    if (cluster->rank) return;
    sweeping->status = status;
    sweeping->expected = count;
}

static void the_public_call_shares_a_sweep(void **state) {
    (void)state;
    skip_if_slow();
    sweep sweeping = {random_board(&(efil_random){0}, 11, 11, 0, NULL, EFIL_PLANE), .memory = 8 << 20};
    run_on_cluster(3, count_publicly, &sweeping);
    assert_int_equal(sweeping.status, EFIL_OK);
    assert_string_equal(sweeping.expected, "5530201631127973447");
    efil_count_free(sweeping.expected);
    efil_board_free(sweeping.board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_ranks_give_the_same_count),
        cmocka_unit_test(ranks_add_their_memory),
        in_new_folder(a_snapshot_resumes_on_other_ranks),
        cmocka_unit_test(any_allocation_may_fail_on_any_rank),
        cmocka_unit_test(the_public_call_shares_a_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
