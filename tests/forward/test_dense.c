/* Every kernel, thread count and topology of the dense engine, against the cell-by-cell stepper. */
#include "base/integer.h"
#include "board/rule.h"
#include "forward/kernel/circuit.h"
#include "support/faults.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>

static const efil_simd LEVELS[] = {EFIL_SIMD_SCALAR, EFIL_SIMD_SSE2, EFIL_SIMD_AVX2, EFIL_SIMD_AVX512,
                                   EFIL_SIMD_NEON};

static void assert_steps_to(const efil_board *start, uint64_t generations, int threads,
                            const efil_board *expected) {
    for (size_t i = 0; i < COUNT(LEVELS); i++) {
        if (!efil_simd_available(LEVELS[i])) continue;
        efil_board *board = copy_of(start);
        assert_ok(
            efil_step(board, generations, &(efil_budget){.simd = LEVELS[i], .threads = threads}, &error));
        char rule[EFIL_RULE_TEXT_SIZE];
        if (!efil_bitmap_equal(&board->cells, &expected->cells))
            fail_msg("%" PRId64 "x%" PRId64 " %s, %s, %" PRIu64 " generations, simd %d, %d threads",
                     start->frame.width, start->frame.height, efil_surface_name(start->topology.surface),
                     efil_rule_format(&start->rule, rule), generations, LEVELS[i], threads);
        efil_board_free(board);
    }
}

/* Frees the board. */
static void check_against_reference(efil_board *start, uint64_t generations) {
    efil_board *expected = copy_of(start);
    reference_step(expected, generations);
    assert_steps_to(start, generations, 1, expected);
    efil_board_free(expected);
    efil_board_free(start);
}

static void check_size(efil_random *random, int64_t width, int64_t height, uint64_t generations) {
    char rule[EFIL_RULE_TEXT_SIZE];
    random_rule(random, (int)efil_random_below(random, RULE_FAMILIES), true, rule);
    for (efil_surface surface = EFIL_BOUNDED; surface <= EFIL_TORUS; surface++)
        check_against_reference(random_board(random, width, height, 0.4, rule, surface), generations);
}

/* Two rows are stepped at once, so each neighbourhood is tried in both, with every fourth row. */
static void life_circuit_is_right_for_every_input(void **state) {
    (void)state;
    efil_board *board = NULL;
    assert_ok(efil_board_new(3 << 12, 6, NULL, NULL, &board, &error));
    for (int64_t cells = 0; cells < 1 << 12; cells++)
        for (int bit = 0; bit < 12; bit++)
            efil_bitmap_put(&board->cells, 3 * cells + bit % 3, 1 + bit / 3, cells >> bit & 1);
    check_against_reference(board, 1);
}

static void check_every_neighbourhood(efil_rule rule) {
    efil_board *board = NULL;
    assert_ok(efil_board_new(3 * EFIL_NEIGHBOURHOODS, 6, NULL, NULL, &board, &error));
    board->rule = rule;
    /* Once in the upper row of a pair, and once in the lower. */
    for (int64_t cells = 0; cells < EFIL_NEIGHBOURHOODS; cells++)
        for (int bit = 0; bit < 18; bit++)
            efil_bitmap_put(&board->cells, 3 * cells + bit % 3, bit / 3, cells >> bit % 9 & 1);
    check_against_reference(board, 1);
}

static void each_letter_alone_is_right(void **state) {
    (void)state;
    efil_random random = {12};
    for (int count = 1; count < 8; count++)
        for (int letter = 0; letter < efil_hensel_letters(count); letter++)
            for (unsigned centre = 0; centre <= EFIL_CENTRE; centre += EFIL_CENTRE) {
                uint64_t bits = efil_random_word(&random);
                efil_rule rule = efil_rule_from_counts(bits % 512, bits / 512 % 512, EFIL_MOORE);
                check_every_neighbourhood(
                    with_class_flipped(&rule, efil_hensel_member(count, letter) | centre));
            }
}

/* A rule that was wrongly taken for not isotropic would still run, but slowly. */
static void random_tables_are_right_and_isotropy_is_seen(void **state) {
    (void)state;
    efil_random random = {13};
    for (uint64_t round = 0; round < test_rounds(60); round++) {
        const int family = 2 + (int)(round % 3);
        char name[EFIL_RULE_TEXT_SIZE];
        efil_rule rule;
        assert_ok(efil_rule_parse(random_rule(&random, family, true, name), &rule, &error));
        assert_true(rule.totalistic || efil_circuit_of(&rule).isotropic == (family != 2));
        check_every_neighbourhood(rule);
        rule.table[round % 8] ^= 1U << 3;
        check_every_neighbourhood(efil_rule_from_table(rule.table));
    }
}

static void every_birth_and_survival_table_is_right(void **state) {
    (void)state;
    efil_random random = {1};
    for (unsigned table = 0; table < 512; table++) {
        char name[EFIL_RULE_TEXT_SIZE];
        efil_rule rule = efil_rule_from_counts(table, table * 167 % 512, EFIL_MOORE);
        efil_rule_format(&rule, name);
        for (int tenths = 2; tenths <= 8; tenths += 3)
            check_against_reference(random_board(&random, 16, 10, tenths / 10.0, name, EFIL_TORUS), 1);
    }
}

static void tiny_grids_count_a_neighbour_once_for_each_side(void **state) {
    (void)state;
    efil_random random = {2};
    for (int64_t width = 1; width <= 9; width++)
        for (int64_t height = 1; height <= 18; height++)
            for (uint64_t generations = 1; generations <= 13; generations += 12)
                check_size(&random, width, height, generations);
}

static void widths_around_each_vector_size(void **state) {
    (void)state;
    efil_random random = {3};
    const int64_t sizes[] = {64, 128, 192, 256, 512, 960, 1024, 1088, 2048, 4032, 4096, 8192};
    for (size_t i = 0; i < COUNT(sizes); i++)
        for (int64_t width = sizes[i] - 1; width <= sizes[i] + 1; width++) {
            int64_t tallest = width < 1000 ? 40 : 9;
            check_size(&random, width, 1 + (int64_t)efil_random_below(&random, (uint64_t)tallest),
                       12 + (uint64_t)width % 2);
            check_size(&random, width, 15 + width % 4, 2);
        }
}

static void thin_grids_in_several_tiles(void **state) {
    (void)state;
    efil_random random = {4};
    check_size(&random, 4200, 1, 131);
    check_size(&random, 8300, 3, 65);
    check_size(&random, 1, 40000, 67);
    check_size(&random, 3, 39000, 13);
}

static void joined_edges_follow_the_topology(void **state) {
    (void)state;
    efil_random random = {5};
    const struct {
        const char *grid;
        int64_t width, height;
    } grids[] = {{"T70+3,19", 70, 19},  {"T64,20-7", 64, 20}, {"K130*,9", 130, 9}, {"K128*+1,17", 128, 17},
                 {"K5,34*+1", 5, 34},   {"C67,33", 67, 33},   {"S65", 65, 65},     {"S1", 1, 1},
                 {"K8300*,3", 8300, 3}, {"C1,2", 1, 2}};
    for (size_t i = 0; i < COUNT(grids); i++)
        for (int family = 0; family < RULE_FAMILIES; family++) {
            char name[EFIL_RULE_TEXT_SIZE], rule[2 * EFIL_RULE_TEXT_SIZE];
            snprintf(rule, sizeof rule, "%s:%s", random_rule(&random, family, true, name), grids[i].grid);
            check_against_reference(
                random_board(&random, grids[i].width, grids[i].height, 0.4, rule, EFIL_SURFACE_DEFAULT), 14);
        }
}

/* The reference would take minutes here, so bands, which it has checked, stand in for it. */
static void tiles_and_threads_agree_with_single_steps(void **state) {
    (void)state;
    efil_random random = {6};
    const int64_t cases[][3] = {{4300, 1900, 13}, {1500, 1100, 133}, {4096, 1030, 64}};
    for (size_t i = 0; i < COUNT(cases); i++)
        for (efil_surface surface = EFIL_BOUNDED; surface <= EFIL_TORUS; surface++) {
            efil_board *start = random_board(&random, cases[i][0], cases[i][1], 0.4, NULL, surface),
                       *expected = copy_of(start);
            for (int64_t left = cases[i][2]; left; left--)
                assert_ok(efil_step(expected, 1, &(efil_budget){.threads = 1}, &error));
            assert_steps_to(start, (uint64_t)cases[i][2], (int)(i + surface) % 3 + 1, expected);
            efil_board_free(start);
            efil_board_free(expected);
        }
}

/* A rule that moves every cell makes errors cross a halo at full speed. */
static void halos_are_deep_enough(void **state) {
    (void)state;
    efil_random random = {7};
    for (int direction = -1; direction <= 1; direction += 2) {
        uint64_t table[8] = {0};
        for (unsigned cells = 0; cells < EFIL_NEIGHBOURHOODS; cells++)
            table[cells / 64] |= (uint64_t)((cells & efil_neighbour_bit(direction, direction)) != 0)
                                 << cells % 64;
        efil_board *board = random_board(&random, 4161, 600, 0.5, NULL, EFIL_TORUS), *start = copy_of(board);
        board->rule = efil_rule_from_table(table);
        assert_ok(efil_step(board, 128, &(efil_budget){.threads = 4}, &error));
        for (int64_t y = 0; y < 600; y++)
            for (int64_t x = 0; x < 4161; x++)
                if (efil_bitmap_get(&board->cells, x, y) !=
                    efil_bitmap_get(&start->cells, (x + 4161 + 128 * direction) % 4161,
                                    (y + 600 + 128 * direction) % 600))
                    fail_msg("cell %" PRId64 ",%" PRId64 " is wrong", x, y);
        efil_board_free(board);
        efil_board_free(start);
    }
}

static void threads_share_bands(void **state) {
    (void)state;
    efil_random random = {8};
    efil_board *start = random_board(&random, 2100, 1500, 0.4, "B3/S23:K2100*,1500", EFIL_SURFACE_DEFAULT);
    efil_board *expected = copy_of(start);
    assert_ok(efil_step(expected, 70, &(efil_budget){.threads = 1}, &error));
    assert_steps_to(start, 70, 3, expected);
    efil_board_free(start);
    efil_board_free(expected);
}

static efil_board *run_with(const efil_board *start, efil_engine engine, const char *generations) {
    efil_run *run = NULL;
    efil_int count;
    const efil_board *stepped = NULL;
    assert_ok(efil_int_parse(generations, &count, &error));
    assert_ok(efil_run_new(copy_of(start), engine, NULL, &run, &error));
    assert_ok(efil_run_advance(run, &count, NULL, &error));
    assert_ok(efil_run_board(run, NULL, &stepped, &error));
    efil_board *result = copy_of(stepped);
    efil_run_free(run);
    return result;
}

static void assert_runs_to(const efil_board *start, efil_engine engine, const char *generations,
                           const efil_board *expected) {
    efil_board *result = run_with(start, engine, generations);
    if (!same_cells(result, expected))
        fail_msg("engine %d is wrong after %s generations", engine, generations);
    efil_board_free(result);
}

static void the_plane_grows_with_the_pattern(void **state) {
    (void)state;
    efil_random random = {9};
    for (int family = 0; family < RULE_FAMILIES; family++) {
        char rule[EFIL_RULE_TEXT_SIZE];
        efil_board *start =
            random_board(&random, 20, 17, 0.4, random_rule(&random, family, false, rule), EFIL_PLANE);
        efil_board *expected = copy_of(start);
        reference_step(expected, 70);
        assert_runs_to(start, EFIL_ENGINE_DENSE, "70", expected);
        efil_board_free(start);
        efil_board_free(expected);
    }
    /* A frame that follows a spaceship, growing in front and cut behind. */
    efil_board *glider = board_of_rows("***/*../.*.", NULL, EFIL_PLANE), *moved = copy_of(glider);
    moved->frame.left = moved->frame.top = -1000;
    assert_runs_to(glider, EFIL_ENGINE_DENSE, "4000", moved);
    efil_board_free(glider);
    efil_board_free(moved);
}

static void every_engine_meets_the_edges_alike(void **state) {
    (void)state;
    const char *rules[] = {"B3/S23:T40,37", "B3/S23:P41,30", "B2/S:K33*,30", "B013/S2:T20,20"};
    for (size_t i = 0; i < COUNT(rules); i++) {
        efil_board *start = board_of_rows(".**/**./.*.", rules[i], EFIL_SURFACE_DEFAULT),
                   *expected = copy_of(start);
        reference_step(expected, 150);
        for (efil_engine engine = EFIL_ENGINE_AUTO; engine <= EFIL_ENGINE_HASHLIFE; engine++)
            assert_runs_to(start, engine, "150", expected);
        efil_board_free(start);
        efil_board_free(expected);
    }
}

static void periodic_grids_jump_ahead(void **state) {
    (void)state;
    /* The glider is back after 4 x 31 x 37 generations. */
    efil_board *start = board_of_rows(".*./..*/***", "B3/S23:T31,37", EFIL_SURFACE_DEFAULT),
               *expected = copy_of(start);
    reference_step(expected, 1000000000000000000 % (4 * 31 * 37));
    assert_runs_to(start, EFIL_ENGINE_AUTO, "1e18", expected);
    efil_board_free(start);
    efil_board_free(expected);

    efil_board *blinker = NULL, *upright = NULL;
    assert_ok(efil_board_parse("...\n***\n...\n", &(efil_overrides){.rule = "B3/S23:T3000"}, NULL, &blinker,
                               &error));
    assert_ok(efil_board_parse(".*.\n.*.\n.*.\n", &(efil_overrides){.rule = "B3/S23:T3000"}, NULL, &upright,
                               &error));
    assert_runs_to(blinker, EFIL_ENGINE_AUTO, "3^200", upright);
    assert_runs_to(blinker, EFIL_ENGINE_AUTO, "2^200", blinker);
    efil_board_free(blinker);
    efil_board_free(upright);
}

/* Takes the board. Single steps go in bands and are measured in the bitmap, so they share no code with this.
 */
static void check_trace(efil_board *start, uint64_t stride, size_t count, efil_budget budget) {
    efil_run *traced = NULL, *stepped = NULL;
    efil_measurement samples[140];
    const efil_int one = efil_int_of(1);
    assert_ok(efil_run_new(copy_of(start), EFIL_ENGINE_AUTO, NULL, &traced, &error));
    assert_ok(efil_run_new(start, EFIL_ENGINE_DENSE, NULL, &stepped, &error));
    assert_ok(efil_run_trace(traced, stride, 1, &budget, samples, &error));
    assert_ok(efil_run_trace(traced, stride, count - 1, &budget, samples + 1, &error));
    for (size_t i = 0; i < count; i++) {
        efil_stats wanted;
        for (uint64_t done = 0; done < stride; done++)
            assert_ok(efil_run_advance(stepped, &one, NULL, &error));
        assert_ok(efil_run_measure(stepped, NULL, &wanted, &error));
        const efil_box box = efil_box_of(samples[i].box);
        assert_int_equal(samples[i].population, wanted.population.words[0]);
        assert_memory_equal(&box, &wanted.box, sizeof box);
    }
    const efil_board *ours = NULL, *theirs = NULL;
    assert_ok(efil_run_board(traced, NULL, &ours, &error));
    assert_ok(efil_run_board(stepped, NULL, &theirs, &error));
    assert_true(same_cells(ours, theirs));
    efil_run_free(traced);
    efil_run_free(stepped);
}

static efil_simd level_at(uint64_t index) {
    return efil_simd_available(LEVELS[index % COUNT(LEVELS)]) ? LEVELS[index % COUNT(LEVELS)]
                                                              : EFIL_SIMD_AUTO;
}

/* Thin soups leave a few scattered cells, so each edge of the box falls anywhere. */
static void slabs_are_measured_on_the_way(void **state) {
    (void)state;
    efil_random random = {14};
    const char *rules[] = {NULL,     NULL,   NULL,       NULL, NULL,   "B013/S2",
                           "B02a/S", "B2/S", "B2e3/S23", NULL, "B2a/S"};
    for (uint64_t round = 0; round < test_rounds(300); round++) {
        const int64_t width = 1 + (int64_t)efil_random_below(&random, round % 7 ? 400 : 2500);
        const int64_t height = 1 + (int64_t)efil_random_below(&random, 90);
        check_trace(random_board(&random, width, height, round % 4 ? 0.03 : 0.4, rules[round % COUNT(rules)],
                                 round % 3 ? EFIL_TORUS : EFIL_BOUNDED),
                    1 + round % 2 * 2, 9, (efil_budget){.simd = level_at(round)});
    }
}

static void tiles_tubes_and_twists_are_measured_on_the_way(void **state) {
    (void)state;
    efil_random random = {15};
    for (uint64_t round = 0; round < test_rounds(5); round++)
        check_trace(random_board(&random, 4300, 520, round % 2 ? 0.004 : 0.2, NULL,
                                 round < 3 ? EFIL_TORUS : EFIL_BOUNDED),
                    3, 30, (efil_budget){.simd = level_at(round), .threads = 2});
    /* Its tiles have lanes of 32 bits. */
    check_trace(random_board(&random, 130, 12000, 0.004, NULL, EFIL_TORUS), 1, 70,
                (efil_budget){.threads = 2});
    const char *rules[] = {"B2/S:T0,21", "B2/S:P30,0", "B2/S:K33*,30", "B2/S:P30000,150"};
    for (size_t i = 0; i < COUNT(rules); i++)
        check_trace(board_of_rows(".**/**./.*.", rules[i], EFIL_SURFACE_DEFAULT), 2, i < 3 ? 140 : 45,
                    (efil_budget){0});
}

static bool cancel(void *context, const efil_progress *progress) {
    (void)context;
    (void)progress;
    return false;
}

static void a_stopped_step_leaves_the_board_alone(void **state) {
    (void)state;
    efil_random random = {10};
    efil_board *board = random_board(&random, 2000, 2000, 0.4, "B2/S1", EFIL_TORUS), *before = copy_of(board);
    assert_int_equal(efil_step(board, UINT64_MAX, &(efil_budget){.on_progress = cancel, .threads = 2}, NULL),
                     EFIL_CANCELLED);
    assert_int_equal(efil_step(board, UINT64_MAX, &(efil_budget){.seconds = 0.01}, NULL), EFIL_OUT_OF_TIME);
    assert_int_equal(efil_step(board, 100, &(efil_budget){.memory = 700000}, NULL), EFIL_OUT_OF_MEMORY);
    assert_true(same_cells(board, before));
    efil_board_free(board);
    efil_board_free(before);
}

typedef struct trial {
    efil_board *board;
    uint64_t generations;
} trial;

static efil_status step_copy(void *context, efil_error *error) {
    const trial *attempt = context;
    efil_board *board;
    EFIL_TRY(efil_board_copy(attempt->board, NULL, &board, error));
    efil_status status = efil_step(board, attempt->generations, &(efil_budget){.threads = 3}, error);
    efil_board_free(board);
    return status;
}

static efil_status trace_copy(void *context, efil_error *error) {
    efil_board *board;
    efil_run *run;
    efil_measurement samples[140];
    EFIL_TRY(efil_board_copy(context, NULL, &board, error));
    EFIL_TRY(efil_run_new(board, EFIL_ENGINE_DENSE, NULL, &run, error));
    efil_status status = efil_run_trace(run, 1, COUNT(samples), NULL, samples, error);
    efil_run_free(run);
    return status;
}

static void failed_allocations_and_threads_are_reported(void **state) {
    (void)state;
    efil_random random = {11};
    trial trials[] = {{random_board(&random, 4200, 800, 0.4, NULL, EFIL_TORUS), 64},
                      {random_board(&random, 9, 9, 0.4, NULL, EFIL_TORUS), UINT64_MAX},
                      {board_of_rows("***", "B3/S23:P2100", EFIL_SURFACE_DEFAULT), 20000}};
    for (size_t i = 0; i < COUNT(trials); i++) {
        assert_survives_faults(step_copy, &trials[i]);
        efil_board_free(trials[i].board);
    }
    efil_board *tube = board_of_rows(".*./..*/***", "B3/S23:T0,9", EFIL_SURFACE_DEFAULT);
    assert_survives_faults(trace_copy, tube);
    efil_board_free(tube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(life_circuit_is_right_for_every_input),
        cmocka_unit_test(each_letter_alone_is_right),
        cmocka_unit_test(random_tables_are_right_and_isotropy_is_seen),
        cmocka_unit_test(every_birth_and_survival_table_is_right),
        cmocka_unit_test(tiny_grids_count_a_neighbour_once_for_each_side),
        cmocka_unit_test(widths_around_each_vector_size),
        cmocka_unit_test(thin_grids_in_several_tiles),
        cmocka_unit_test(joined_edges_follow_the_topology),
        cmocka_unit_test(tiles_and_threads_agree_with_single_steps),
        cmocka_unit_test(halos_are_deep_enough),
        cmocka_unit_test(threads_share_bands),
        cmocka_unit_test(the_plane_grows_with_the_pattern),
        cmocka_unit_test(every_engine_meets_the_edges_alike),
        cmocka_unit_test(periodic_grids_jump_ahead),
        cmocka_unit_test(slabs_are_measured_on_the_way),
        cmocka_unit_test(tiles_tubes_and_twists_are_measured_on_the_way),
        cmocka_unit_test(a_stopped_step_leaves_the_board_alone),
        cmocka_unit_test(failed_allocations_and_threads_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
