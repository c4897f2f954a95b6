/* The searches that go far back or for the nearest miss, with each of their allocations failing in turn. */
#include "solve/beam/energy.h"
#include "support/clock.h"
#include "support/faults.h"
#include "support/parents.h"

/* Learning takes longer than all the rest of these searches. So it is compiled again here, and done once: all
 * the boards have one rule. */
efil_energy *learn_energy(const efil_rule *rule, efil_job *job);
#define efil_energy_learn learn_energy
#include "solve/beam/energy.c" /* NOLINT(bugprone-suspicious-include) */
#undef efil_energy_learn

static efil_energy *learnt;

efil_energy *efil_energy_learn(const efil_rule *rule, efil_job *job) {
    assert_true(efil_rule_is_life(rule));
    efil_energy *energy = efil_alloc(job, 1, sizeof *energy);
    if (energy) *energy = *learnt;
    return energy;
}

static int learn(void **state) {
    (void)state;
    efil_rule life = efil_rule_life();
    learnt = learn_energy(&life, test_job());
    return !learnt;
}

static int forget(void **state) {
    (void)state;
    efil_release(NULL, learnt);
    return 0;
}

typedef struct attempt {
    const char *rows;
    efil_surface surface;
    uint64_t generations;
    bool has_none; /* no ancestor; or for the nearest, nothing nearer than the empty board */
} attempt;

static efil_board *board;

static void try_with_faults(efil_status (*call)(void *context, efil_error *error), attempt asked) {
    board = board_of_rows(asked.rows, NULL, asked.surface);
    assert_survives_faults(call, &asked);
    efil_board_free(board);
}

/* With no time limit, so a search that has lost its prover must end by itself. */
static efil_status attempt_back(void *context, efil_error *error) {
    const attempt *asked = context;
    efil_ancestor found = {0};
    efil_status status =
        efil_back(board, asked->generations, NULL, &(efil_budget){.threads = 1}, &found, error);
    efil_board_free(found.board);
    assert_int_not_equal(status, asked->has_none ? EFIL_OK : EFIL_NO);
    return status == EFIL_NO ? EFIL_OK : status;
}

static void a_descent_survives(void **state) {
    (void)state;
    skip_if_slow();
    try_with_faults(attempt_back, (attempt){"*", EFIL_PLANE, 2, false});
    try_with_faults(attempt_back, (attempt){"*.", EFIL_BOUNDED, 5, true});
}

static void islands_survive(void **state) {
    (void)state;
    assert_ok(efil_board_parse("o5000$5000b2o$5000b2o!", NULL, NULL, &board, &error));
    assert_non_null(board->tree);
    assert_survives_faults(attempt_back, &(attempt){.generations = 1});
    efil_board_free(board);
}

static void note_depth(void *depth, const efil_ancestor *ancestor) {
    *(uint64_t *)depth = ancestor->generations;
}

/* Once there is a parent, a failure only ends the search. */
static efil_status attempt_deepest(void *context, efil_error *error) {
    const attempt *asked = context;
    efil_ancestor found = {0};
    uint64_t shown = 0;
    efil_status status = efil_back_deepest(board, asked->generations,
                                           &(efil_back_options){.on_deeper = note_depth, .context = &shown},
                                           &(efil_budget){.threads = 1, .seconds = 1e6}, &found, error);
    efil_board_free(found.board);
    assert_int_equal(status == EFIL_OK, shown > 0);
    assert_int_equal(found.generations, shown);
    return status;
}

static void the_deepest_survives(void **state) {
    (void)state;
    skip_if_slow();
    try_with_faults(attempt_deepest, (attempt){"*", EFIL_PLANE, 2, false});
    /* Too small a torus for the beam. */
    try_with_faults(attempt_deepest, (attempt){"*.../..../..../....", EFIL_TORUS, 2, false});
}

/* It may blame the time only once that is up. */
static efil_status attempt_nearest(void *context, efil_error *error) {
    enum { READINGS_OF_CLOCK = 300 };
    const attempt *asked = context;
    efil_ancestor found = {0};
    double start = efil_now();
    efil_status status = efil_back(board, asked->generations, &(efil_back_options){.goal = EFIL_GOAL_NEAREST},
                                   &(efil_budget){.threads = 1, .seconds = READINGS_OF_CLOCK}, &found, error);
    efil_board_free(found.board);
    if (status == EFIL_OK) assert_true(!asked->has_none && found.misses > 0);
    return status == EFIL_OUT_OF_TIME && efil_now() - start > READINGS_OF_CLOCK ? EFIL_OK : status;
}

static void the_nearest_miss_survives(void **state) {
    (void)state;
    skip_if_slow();
    use_counting_clock();
    try_with_faults(attempt_nearest, (attempt){"**/**/*.", EFIL_BOUNDED, 2, false});
    try_with_faults(attempt_nearest, (attempt){"***", EFIL_BOUNDED, 2, true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_descent_survives),
        cmocka_unit_test(islands_survive),
        cmocka_unit_test(the_deepest_survives),
        cmocka_unit_test_teardown(the_nearest_miss_survives, use_real_clock),
    };
    return cmocka_run_group_tests(tests, learn, forget);
}
