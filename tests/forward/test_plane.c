/* The engines for the plane, against the plain stepper and against each other. */
#include "support/faults.h"
#include "support/support.h"

#include "base/integer.h"
#include "board/rule.h"
#include "board/tree/tree.h"

#include <string.h>

static const efil_engine ENGINES[] = {EFIL_ENGINE_TILES, EFIL_ENGINE_HASHLIFE, EFIL_ENGINE_AUTO};
enum { ENGINE_COUNT = sizeof ENGINES / sizeof *ENGINES };

static const char GLIDER[] = ".*./..*/***", R_PENTOMINO[] = ".**/**./.*.";
static const char GUN[] = "........................*.........../......................*.*.........../"
                          "............**......**............**/...........*...*....**............**/"
                          "**........*.....*...**............../**........*...*.**....*.*.........../"
                          "..........*.....*.......*.........../...........*...*..................../"
                          "............**......................";

static efil_run *run_of(const efil_board *board, efil_engine engine) {
    efil_run *run = NULL;
    assert_ok(efil_run_new(copy_of(board), engine, NULL, &run, &error));
    return run;
}

static efil_stats advance(efil_run *run, efil_int generations, const efil_budget *budget) {
    efil_stats stats;
    assert_ok(efil_run_advance(run, &generations, budget, &error));
    assert_ok(efil_run_measure(run, budget, &stats, &error));
    return stats;
}

static const efil_board *board_of(efil_run *run) {
    const efil_board *board = NULL;
    assert_ok(efil_run_board(run, NULL, &board, &error));
    return board;
}

static bool check_block(void *context, int64_t x, int64_t y, const uint64_t rows[EFIL_BLOCK_SIDE]) {
    uint64_t words[EFIL_BLOCK_SIDE + EFIL_BITMAP_SPARE_WORDS] = {0};
    efil_board_paint(context, x - (1 << 30), y - (1 << 30),
                     &(efil_bitmap){EFIL_BLOCK_SIDE, EFIL_BLOCK_SIDE, 1, words});
    return !memcmp(words, rows, EFIL_BLOCK_SIDE * sizeof *rows);
}

/* Compares wherever the first has live cells, however far they are spread. */
static void assert_same_blocks(const efil_board *a, const efil_board *b) {
    efil_board *sparse = copy_of(a);
    assert_ok(efil_board_make_sparse(sparse, test_job()));
    assert_true(efil_tree_visit(sparse->tree, (efil_rect){-(1 << 30), -(1 << 30), 1LL << 31, 1LL << 31},
                                check_block, (void *)b));
    efil_board_free(sparse);
}

static efil_simd random_simd(efil_random *random) {
    efil_simd simd = (efil_simd)efil_random_below(random, EFIL_SIMD_NEON + 1);
    return efil_simd_available(simd) ? simd : EFIL_SIMD_AUTO;
}

/* Changes the outcome of a few neighbourhoods, of any size, but not of the empty one. */
static void add_exceptions(efil_rule *rule, efil_random *random) {
    for (int i = 0; i < 8; i++) {
        uint64_t cells =
            i < 2 ? (1U << efil_random_below(random, 9)) ^ (i ? 511 : 0) : 1 + efil_random_below(random, 511);
        rule->table[cells / 64] ^= (uint64_t)1 << cells % 64;
    }
    *rule = efil_rule_from_table(rule->table);
}

static void engines_match_the_plain_stepper(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < test_rounds(72); seed++) {
        efil_random random = {seed};
        char rule[EFIL_RULE_TEXT_SIZE];
        int64_t width = 1 + (int64_t)efil_random_below(&random, 110),
                height = 1 + (int64_t)efil_random_below(&random, 110);
        random_rule(&random, (int)(seed % RULE_FAMILIES), false, rule);
        efil_board *board = random_board(&random, width, height, seed % 2 ? 0.35 : 0.02, rule, EFIL_PLANE);
        if (seed % 9 == 1) add_exceptions(&board->rule, &random);
        efil_budget budget = {.simd = random_simd(&random)};
        efil_run *runs[ENGINE_COUNT];
        for (int i = 0; i < ENGINE_COUNT; i++) runs[i] = run_of(board, ENGINES[i]);
        for (int call = 0; call < 3; call++) {
            uint64_t generations = 1 + efil_random_below(&random, 26);
            efil_stats expected;
            reference_step(board, generations);
            assert_ok(efil_board_measure(board, NULL, &expected, &error));
            for (int i = 0; i < ENGINE_COUNT; i++) {
                efil_stats stats = advance(runs[i], efil_int_of_unsigned(generations), &budget);
                if (!same_cells(board_of(runs[i]), board))
                    fail_msg("seed %d, engine %d", (int)seed, ENGINES[i]);
                assert_memory_equal(&stats.population, &expected.population, sizeof stats.population);
                assert_memory_equal(&stats.box, &expected.box, sizeof stats.box);
            }
        }
        for (int i = 0; i < ENGINE_COUNT; i++) efil_run_free(runs[i]);
        efil_board_free(board);
    }
}

/* Enough windows for vectors to take several at once, and sparse enough for their heights to differ. */
static void every_instruction_set_steps_many_windows(void **unused) {
    (void)unused;
    const char *rules[] = {"B3/S23", "B368/S245", "B37/S2-i34q"};
    for (uint64_t seed = 0; seed < 6; seed += EFIL_SLOW_BUILD ? 2 : 1) {
        efil_random random = {seed};
        efil_board *board =
            random_board(&random, 500, 400, seed % 2 ? 0.3 : 0.04, rules[seed / 2], EFIL_PLANE);
        efil_board *expected = copy_of(board);
        reference_step(expected, 24 + seed);
        for (efil_simd simd = EFIL_SIMD_SCALAR; simd <= EFIL_SIMD_NEON; simd++)
            for (int i = 0; i < 2 && efil_simd_available(simd); i++) {
                efil_run *run = run_of(board, ENGINES[i]);
                advance(run, efil_int_of_unsigned(24 + seed), &(efil_budget){.simd = simd});
                if (!same_cells(board_of(run), expected))
                    fail_msg("seed %d, set %d, engine %d", (int)seed, simd, ENGINES[i]);
                efil_run_free(run);
            }
        efil_board_free(board);
        efil_board_free(expected);
    }
}

static void assert_traces(efil_board *board, efil_engine engine, efil_budget budget, efil_random *random) {
    efil_run *run = run_of(board, engine), *expected = run_of(board, EFIL_ENGINE_TILES);
    efil_run_expect(run, &(efil_int){{1000}});
    for (int call = 0; call < 5; call++) {
        efil_measurement samples[96];
        uint64_t stride = call < 2 ? 1 : 1 + efil_random_below(random, call == 4 ? 80 : 9);
        size_t count = call == 0 ? 96 : efil_random_below(random, call == 4 ? 3 : 20);
        assert_ok(efil_run_trace(run, stride, count, &budget, samples, &error));
        for (size_t i = 0; i < count; i++) {
            efil_stats wanted = advance(expected, efil_int_of_unsigned(stride), &(efil_budget){.threads = 1});
            efil_box box = efil_box_of(samples[i].box);
            assert_int_equal(samples[i].population, wanted.population.words[0]);
            assert_memory_equal(&box, &wanted.box, sizeof box);
        }
        efil_int between = efil_int_of(call == 2 ? 5 : 0);
        efil_stats wanted = advance(expected, between, NULL), stats = advance(run, between, &budget);
        assert_memory_equal(&stats, &wanted, sizeof stats);
    }
    assert_same_blocks(board_of(expected), board_of(run));
    efil_run_free(run);
    efil_run_free(expected);
    efil_board_free(board);
}

/* Boxes grow, shrink as thin soups die, and vanish. */
static void a_trace_measures_as_single_steps_do(void **unused) {
    (void)unused;
    const char *rules[] = {"B3/S23", "B2/S", "B37/S2-i34q", "B3678/S34678", "B35678/S012345678"};
    for (uint64_t seed = 0; seed < (uint64_t)test_rounds(45); seed++) {
        efil_random random = {seed};
        int64_t side = 1 + (int64_t)efil_random_below(&random, 250);
        assert_traces(random_board(&random, side, 200, seed % 2 ? 0.4 : 0.04, rules[seed % 5], EFIL_PLANE),
                      ENGINES[seed % ENGINE_COUNT], (efil_budget){.simd = random_simd(&random)}, &random);
    }
    efil_random random = {0};
    assert_traces(random_board(&random, 1200, 1100, 0.2, NULL, EFIL_PLANE), EFIL_ENGINE_TILES,
                  (efil_budget){.threads = 2}, &random);
    assert_traces(board_of_rows("***", NULL, EFIL_PLANE), EFIL_ENGINE_TILES, (efil_budget){0}, &random);
    assert_traces(board_of_rows("...", NULL, EFIL_PLANE), EFIL_ENGINE_TILES, (efil_budget){0}, &random);
}

static void a_trace_suits_short_strides_whose_figures_fit(void **unused) {
    (void)unused;
    const efil_int one = efil_int_of(1), many = efil_int_of(1000), huge = efil_int_of(INT64_MAX / 2);
    const efil_stats near = {.population = one, .box = efil_box_of((efil_rect){-5, 5, 1, 1})};
    efil_stats far = near, late = near;
    far.box.left = late.generation = huge;
    assert_true(efil_trace_suits(&near, &one, &many));
    assert_false(efil_trace_suits(&near, &many, &many));
    assert_false(efil_trace_suits(&near, &one, &huge));
    assert_false(efil_trace_suits(&far, &one, &many));
    assert_false(efil_trace_suits(&late, &one, &many));
}

/* Takes the board. The tiles on one thread are the yardstick. */
static void assert_agrees(efil_board *board, efil_engine engine, efil_budget budget, int64_t generations,
                          int calls) {
    efil_run *expected = run_of(board, EFIL_ENGINE_TILES), *run = run_of(board, engine);
    for (int call = 0; call < calls; call++) {
        efil_stats wanted = advance(expected, efil_int_of(generations), &(efil_budget){.threads = 1});
        efil_stats stats = advance(run, efil_int_of(generations), &budget);
        assert_memory_equal(&stats, &wanted, sizeof stats);
    }
    assert_same_blocks(board_of(expected), board_of(run));
    efil_run_free(expected);
    efil_run_free(run);
    efil_board_free(board);
}

static void engines_agree_on_long_runs(void **unused) {
    (void)unused;
    const char *rules[] = {"B3/S23", "B36/S23", "B3/S2-i34q", "B2/S34H", "B3678/S34678", "B3/S23"};
    for (uint64_t seed = 0; seed < 24; seed++) {
        efil_random random = {seed};
        efil_board *board = random_board(&random, 130, 70, 0.4, rules[seed / 2 % 6], EFIL_PLANE);
        int64_t generations = 1 + (int64_t)efil_random_below(&random, seed < 12 ? 3000 : 70);
        efil_budget budget = {.simd = random_simd(&random)};
        assert_agrees(board, seed % 2 ? EFIL_ENGINE_AUTO : EFIL_ENGINE_HASHLIFE, budget, generations,
                      seed < 12 ? 2 : 30);
    }
}

static void threads_change_nothing(void **unused) {
    (void)unused;
    efil_random random = {1};
    for (int threads = 2; threads <= 3; threads++)
        assert_agrees(random_board(&random, 1500, 1400, 0.5, NULL, EFIL_PLANE), EFIL_ENGINE_TILES,
                      (efil_budget){.threads = threads}, 43, 2);
}

/* Without collecting, these runs would pass their limits. */
static void hashlife_stays_within_its_memory(void **unused) {
    (void)unused;
    efil_random random = {2};
    for (size_t memory = 300 << 10; memory < 2 << 20; memory *= 2)
        assert_agrees(random_board(&random, 200, 200, 0.4, NULL, EFIL_PLANE), EFIL_ENGINE_HASHLIFE,
                      (efil_budget){.memory = memory}, 777, 2);
    /* Just enough memory for the largest batches. */
    assert_agrees(random_board(&random, 1200, 1200, 0.4, NULL, EFIL_PLANE), EFIL_ENGINE_HASHLIFE,
                  (efil_budget){.memory = 17 << 20}, 1500, 1);
}

/* The trail is collected between calls, long before the memory is short. */
static void hashlife_drops_a_ships_trail(void **unused) {
    (void)unused;
    skip_if_slow();
    assert_agrees(board_of_rows(".*./..*/***", NULL, EFIL_PLANE), EFIL_ENGINE_HASHLIFE, (efil_budget){0}, 67,
                  30000);
}

static void auto_stays_within_its_memory(void **unused) {
    (void)unused;
    efil_random random = {4};
    for (size_t memory = 1 << 20; memory < 4 << 20; memory += memory / 2)
        assert_agrees(random_board(&random, 500, 400, 0.4, NULL, EFIL_PLANE), EFIL_ENGINE_AUTO,
                      (efil_budget){.memory = memory}, 2500, 1);
}

static void a_pattern_too_large_for_the_memory_is_an_error(void **unused) {
    (void)unused;
    efil_random random = {3};
    efil_board *board = random_board(&random, 40, 40, 0.5, "B2/S", EFIL_PLANE);
    efil_int generations = efil_int_of(1000000);
    for (int i = 0; i < ENGINE_COUNT; i++) {
        efil_run *run = run_of(board, ENGINES[i]);
        assert_int_equal(efil_run_advance(run, &generations, &(efil_budget){.memory = 250 << 10}, NULL),
                         EFIL_OUT_OF_MEMORY);
        efil_run_free(run);
        run = run_of(board, ENGINES[i]);
        assert_int_equal(efil_run_advance(run, &generations, &(efil_budget){.seconds = 0.01}, NULL),
                         EFIL_OUT_OF_TIME);
        efil_run_free(run);
    }
    efil_board_free(board);
}

static void assert_equal_integers(efil_int a, efil_int b) { assert_int_equal(efil_int_compare(&a, &b), 0); }

static void generations_and_populations_pass_64_bits(void **unused) {
    (void)unused;
    efil_board *glider = board_of_rows(GLIDER, NULL, EFIL_PLANE), *gun = board_of_rows(GUN, NULL, EFIL_PLANE);
    for (int i = 1; i < ENGINE_COUNT; i++) {
        efil_run *run = run_of(glider, ENGINES[i]);
        efil_stats stats = advance(run, efil_int_power_of_two(EFIL_MAX_GENERATION_BITS), NULL);
        assert_equal_integers(stats.box.left, efil_int_power_of_two(EFIL_MAX_GENERATION_BITS - 2));
        assert_equal_integers(stats.box.height, efil_int_of(3));
        assert_equal_integers(stats.population, efil_int_of(5));
        efil_run_free(run);

        /* The gun has 36 cells, and adds a glider of five every 30 generations. */
        efil_int periods, thirty = efil_int_of(30), five = efil_int_of(5);
        assert_ok(efil_int_parse("1e40", &periods, &error));
        run = run_of(gun, ENGINES[i]);
        stats = advance(run, efil_int_multiply(&periods, &thirty), NULL);
        efil_int in_gliders = efil_int_multiply(&periods, &five);
        assert_equal_integers(stats.population, efil_int_add_small(&in_gliders, 36));
        efil_run_free(run);
    }
    efil_board_free(glider);
    efil_board_free(gun);
}

static void sleeping_tiles_skip_any_number_of_generations(void **unused) {
    (void)unused;
    efil_board *blinker = board_of_rows("***", NULL, EFIL_PLANE);
    efil_run *run = run_of(blinker, EFIL_ENGINE_TILES);
    efil_int even = efil_int_power_of_two(200);
    assert_equal_integers(advance(run, efil_int_add_small(&even, 1), NULL).box.height, efil_int_of(3));
    assert_equal_integers(advance(run, even, NULL).box.height, efil_int_of(3));
    efil_run_free(run);
    efil_board_free(blinker);
}

/* A pulsar sleeps under steps of 3, but not under the 8 that a long step is made of. */
static void auto_leaps_after_short_steps(void **unused) {
    (void)unused;
    efil_board *board = board_of_rows("*****.*****", NULL, EFIL_PLANE);
    reference_step(board, 60);
    efil_run *run = run_of(board, EFIL_ENGINE_AUTO);
    for (int round = 0; round < 3; round++) {
        efil_stats before = {0};
        for (int i = 0; i < 300; i++) before = advance(run, efil_int_of(3), NULL);
        efil_stats after = advance(run, efil_int_of(6000000000000000000), &(efil_budget){.seconds = 60});
        assert_true(efil_int_at_most(&before.population, 100) >= 48);
        assert_equal_integers(after.population, before.population);
    }
    efil_run_free(run);
    efil_board_free(board);
}

typedef struct attempt {
    const efil_board *board;
    efil_engine engine;
} attempt;

static efil_status run_pentomino(void *context, efil_error *error) {
    const attempt *wanted = context;
    efil_board *copy;
    efil_run *run;
    efil_stats stats;
    const efil_board *result;
    efil_int generations = efil_int_of(wanted->engine == EFIL_ENGINE_HASHLIFE ? 150 : 1500);
    efil_status status = efil_board_copy(wanted->board, NULL, &copy, error);
    if (status == EFIL_OK) status = efil_run_new(copy, wanted->engine, NULL, &run, error);
    if (status != EFIL_OK) return status;
    efil_measurement samples[200];
    status = efil_run_trace(run, 1, wanted->engine == EFIL_ENGINE_HASHLIFE ? 2 : 200, NULL, samples, error);
    if (status == EFIL_OK) status = efil_run_advance(run, &generations, NULL, error);
    if (status == EFIL_OK) status = efil_run_measure(run, NULL, &stats, error);
    if (status == EFIL_OK) status = efil_run_board(run, NULL, &result, error);
    efil_run_free(run);
    return status;
}

static void engines_survive_failed_allocations(void **unused) {
    (void)unused;
    efil_board *board = board_of_rows(R_PENTOMINO, NULL, EFIL_PLANE);
    for (int i = 0; i < ENGINE_COUNT; i++)
        assert_survives_faults(run_pentomino, &(attempt){board, ENGINES[i]});
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_match_the_plain_stepper),
        cmocka_unit_test(every_instruction_set_steps_many_windows),
        cmocka_unit_test(a_trace_measures_as_single_steps_do),
        cmocka_unit_test(a_trace_suits_short_strides_whose_figures_fit),
        cmocka_unit_test(engines_agree_on_long_runs),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(hashlife_stays_within_its_memory),
        cmocka_unit_test(hashlife_drops_a_ships_trail),
        cmocka_unit_test(auto_stays_within_its_memory),
        cmocka_unit_test(a_pattern_too_large_for_the_memory_is_an_error),
        cmocka_unit_test(generations_and_populations_pass_64_bits),
        cmocka_unit_test(sleeping_tiles_skip_any_number_of_generations),
        cmocka_unit_test(auto_leaps_after_short_steps),
        cmocka_unit_test(engines_survive_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
