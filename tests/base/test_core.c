/* Integers, rules, topologies, bitmaps, memory and threads. */
#include "base/integer.h"
#include "base/threads.h"
#include "board/rule.h"
#include "board/topology.h"
#include "os/os.h"
#include "support/faults.h"
#include "support/support.h"

#include <gmp.h>
#include <inttypes.h>
#include <string.h>

static void numbers_are_read_as_people_write_them(void **state) {
    (void)state;
    const char *cases[][2] = {{"0", "0"},          {"007", "7"},        {"1e6", "1000000"},
                              {"2.5E+3", "2500"},  {"2^20", "1048576"}, {"10.0", "10"},
                              {"0e99999999", "0"}, {"1^999999", "1"},   {"2^70", "1180591620717411303424"}};
    efil_int value;
    char text[EFIL_INT_TEXT_SIZE];
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ok(efil_int_parse(cases[i][0], &value, &error));
        assert_string_equal(efil_int_format(&value, text), cases[i][1]);
    }
    assert_ok(efil_int_parse("2^1024", &value, &error));
    const char *refused[] = {"",    "-1", "1.5",    "1e",    "1e-3",
                             "12x", "2^", "2^1025", "1e309", "9^99999999999999999999"};
    for (size_t i = 0; i < COUNT(refused); i++)
        assert_int_equal(efil_int_parse(refused[i], &value, NULL), EFIL_BAD_INPUT);
}

static void assert_same_number(efil_int ours, const mpz_t theirs) {
    char our_text[EFIL_INT_TEXT_SIZE], their_text[EFIL_INT_TEXT_SIZE];
    assert_string_equal(efil_int_format(&ours, our_text), mpz_get_str(their_text, 10, theirs));
}

/* GMP's own call takes a long, which may have 32 bits. */
static void set_number(mpz_t number, int64_t value) {
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, value);
    mpz_set_str(number, text, 10);
}

static void arithmetic_agrees_with_gmp(void **state) {
    (void)state;
    efil_random random = {1};
    mpz_t a, b, result;
    mpz_init(a), mpz_init(b), mpz_init(result);
    for (int trial = 0; trial < 300; trial++) {
        int64_t small_a = (int64_t)efil_random_word(&random), small_b = (int64_t)efil_random_word(&random);
        unsigned shift = (unsigned)efil_random_below(&random, 1100);
        efil_int narrow = efil_int_of(small_a), x = efil_int_shift_left(&narrow, shift),
                 y = efil_int_of(small_b);
        set_number(a, small_a);
        mpz_mul_2exp(a, a, shift);
        set_number(b, small_b);
        mpz_sub(result, b, a);
        assert_same_number(efil_int_subtract(&y, &x), result);
        mpz_mul(result, a, b);
        assert_same_number(efil_int_multiply(&x, &y), result);
        assert_int_equal(efil_int_compare(&x, &y) < 0, mpz_cmp(a, b) < 0);
        assert_int_equal(efil_int_to_int64(&x, &small_b), mpz_sizeinbase(a, 2) < 64);
        if (small_a < 0) continue;
        mpz_fdiv_q_2exp(result, a, 70);
        assert_same_number(efil_int_shift_right(&x, 70), result);
        assert_int_equal(efil_int_divide(&x, 1000003, NULL), mpz_fdiv_ui(a, 1000003));
    }
    mpz_clear(a), mpz_clear(b), mpz_clear(result);
}

static void every_spelling_of_a_rule_has_one_name(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"23/3", "B3/S23"},
        {"b3s23", "B3/S23"},
        {"S23/B3", "B3/S23"},
        {" B3 / S32 ", "B3/S23"},
        {"LIFE", "B3/S23"},
        {"B3", "B3/S"},
        {"/2", "B2/S"},
        {"B2/S013v", "B2/S013V"},
        {"34/2H", "B2/S34H"},
        {"B2-a_S12", "B2-a/S12"},
        {"B2ceikn/S1ce", "B2-a/S1"},
        {"B2kic/S4-z", "B2cik/S4-z"},
        {"B0/S8", "B0/S8"},
        {"MAPAAD//w==",
         "MAPAAAAAAAAAAAAAAAAAAAAAP////////////////////8AAAAAAAAAAAAAAAAAAAAA/////////////////////w"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        efil_rule rule;
        char name[EFIL_RULE_TEXT_SIZE];
        assert_ok(efil_rule_parse(cases[i][0], &rule, &error));
        assert_string_equal(efil_rule_format(&rule, name), cases[i][1]);
    }
    efil_rule life = efil_rule_life(), counted = efil_rule_from_counts(1 << 3, 1 << 2 | 1 << 3, EFIL_MOORE);
    assert_true(efil_rule_equal(&life, &counted) && life.birth == counted.birth &&
                life.survival == counted.survival);
}

static void rules_that_we_cannot_run_are_refused_by_name(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"23/3/2", "two states"},  {"B39/S23", "at most 8"}, {"B1a/S", "arrangement"},
        {"B5/SV", "larger than"},  {"MAPAAA", "base-64"},    {"R5,C0,M1,S34..58,B34..45,NM", "wider"},
        {"xlife", "'xlife'"},      {"", "unknown rule"},     {"23", "unknown rule"},
        {"B3/B2", "unknown rule"}, {"W31", "even"},          {"B2a/S\033[2JH", "?[2J"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        efil_rule rule;
        efil_error error;
        assert_int_equal(efil_rule_parse(cases[i][0], &rule, &error), EFIL_BAD_INPUT);
        if (!strstr(error.message, cases[i][1])) fail_msg("%s: %s", cases[i][0], error.message);
    }
}

static efil_rule made_isotropic(const efil_rule *rule) {
    uint64_t table[8] = {0};
    for (unsigned cells = 0; cells < EFIL_NEIGHBOURHOODS; cells++) {
        unsigned least = cells;
        for (unsigned symmetry = 1; symmetry < 8; symmetry++)
            if (efil_neighbourhood_transform(cells, symmetry) < least)
                least = efil_neighbourhood_transform(cells, symmetry);
        table[cells / 64] |= (uint64_t)efil_rule_next(rule, least) << cells % 64;
    }
    return efil_rule_from_table(table);
}

static void a_rule_survives_its_name(void **state) {
    (void)state;
    efil_random random = {2};
    for (int trial = 0; trial < 200; trial++) {
        char name[EFIL_RULE_TEXT_SIZE];
        efil_rule rule, again;
        assert_ok(efil_rule_parse(random_rule(&random, 2, true, name), &rule, &error));
        if (trial % 2) rule = made_isotropic(&rule);
        assert_ok(efil_rule_parse(efil_rule_format(&rule, name), &again, &error));
        assert_true(efil_rule_equal(&rule, &again));
        assert_int_equal(name[0], trial % 2 ? 'B' : 'M');
    }
}

static void grid_suffixes_are_checked_and_written_back(void **state) {
    (void)state;
    const char *cases[][2] = {{"t30,20", ":T30,20"},
                              {"P5", ":P5,5"},
                              {"T8+11,4", ":T8+3,4"},
                              {"K4*+1,3", ":K4*+1,3"},
                              {"K4,3", ":K4,3*"},
                              {"C4,3", ":C4,3"},
                              {"S7", ":S7"},
                              {"T0,0", ""},
                              {"T0,7", ":T0,7"},
                              {"K0,7", NULL},
                              {"T0+1,7", NULL},
                              {"T4+1,3+1", NULL},
                              {"S3,4", NULL},
                              {"K4*,3*", NULL},
                              {"P4+1,3", NULL},
                              {"Q4", NULL},
                              {"T", NULL},
                              {"T99999999999999999999", NULL}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        efil_topology grid;
        char text[EFIL_GRID_TEXT_SIZE];
        efil_status status = efil_topology_read(cases[i][0], strlen(cases[i][0]), 1, test_job(), &grid);
        assert_int_equal(status, cases[i][1] ? EFIL_OK : EFIL_BAD_INPUT);
        if (cases[i][1]) assert_string_equal(efil_topology_format(&grid, text), cases[i][1]);
    }
}

static void bitmaps_agree_with_their_cells(void **state) {
    (void)state;
    efil_random random = {3};
    for (int trial = 0; trial < 200; trial++) {
        int64_t width = 1 + (int64_t)efil_random_below(&random, 300),
                height = 1 + (int64_t)efil_random_below(&random, 40);
        efil_board *board = random_board(&random, width, height, trial % 2 ? 0.5 : 0.002, NULL, EFIL_BOUNDED);
        int64_t left = (int64_t)efil_random_below(&random, 300) - 150,
                top = (int64_t)efil_random_below(&random, 20) - 10;
        efil_bitmap window;
        assert_ok(efil_bitmap_new(&window, 200, 50, test_job()));
        efil_bitmap_paint(&board->cells, left, top, &window);
        uint64_t population = 0;
        int64_t least_x = 200, most_x = -1;
        for (int64_t y = 0; y < 50; y++)
            for (int64_t x = 0; x < 200; x++) {
                bool live = left + x >= 0 && left + x < width && top + y >= 0 && top + y < height &&
                            efil_bitmap_get(&board->cells, left + x, top + y);
                assert_int_equal(efil_bitmap_get(&window, x, y), live);
                population += live;
                if (live && x < least_x) least_x = x;
                if (live && x > most_x) most_x = x;
            }
        efil_job *job = test_job();
        for (job->budget.simd = EFIL_SIMD_SCALAR; job->budget.simd <= EFIL_SIMD_NEON; job->budget.simd++)
            if (efil_simd_available(job->budget.simd))
                assert_int_equal(efil_bitmap_population(&window, job), population);
        efil_rect box = efil_bitmap_box(&window);
        assert_int_equal(box.left, population ? least_x : 0);
        assert_int_equal(box.width, population ? most_x - least_x + 1 : 0);
        efil_bitmap_free(&window, NULL);
        efil_board_free(board);
    }
}

static void soups_have_their_density_with_any_threads(void **state) {
    (void)state;
    const double densities[] = {0, 0.01, 0.35, 0.5, 1};
    for (size_t i = 0; i < COUNT(densities); i++) {
        efil_board *one = NULL, *many = NULL;
        assert_ok(efil_soup(3001, 2000, densities[i], i, NULL, &(efil_budget){.threads = 1}, &one, &error));
        assert_ok(efil_soup(3001, 2000, densities[i], i, NULL, &(efil_budget){.threads = 3}, &many, &error));
        assert_true(same_cells(one, many));
        assert_float_equal(((double)efil_bitmap_population(&one->cells, test_job()) / (3001 * 2000)),
                           densities[i], 0.001);
        efil_board_free(one);
        efil_board_free(many);
    }
}

static void a_branch_fails_alone_but_spends_for_both(void **state) {
    (void)state;
    efil_job job, branch;
    assert_ok(efil_job_start(&job, &(efil_budget){.memory = 3 << 20}, NULL));
    efil_job_branch(&branch, &job, 0, 0, 2 << 20, NULL);
    char *block = efil_alloc(&branch, 1 << 20, 1);
    assert_in_range(efil_memory_left(&job), (2 << 20) - 1000, 2 << 20);
    assert_null(efil_resize(&branch, block, 2 << 20, 1));
    assert_int_equal(efil_job_status(&branch), EFIL_OUT_OF_MEMORY);
    assert_int_equal(efil_check(&job), EFIL_OK);
    efil_release(&branch, block);
    assert_int_equal(efil_memory_left(&job), 3 << 20);
    assert_null(efil_alloc(&job, SIZE_MAX / 2, 4));
}

static void resized_blocks_keep_their_bytes_and_gain_zeros(void **state) {
    (void)state;
    const size_t sizes[] = {10, 300000, 900001, 400003, 2000000, 50, 70};
    char *block = NULL;
    for (size_t i = 0, filled = 0; i < COUNT(sizes); filled = sizes[i++]) {
        block = efil_resize(test_job(), block, sizes[i], 1);
        for (size_t at = 0; at < sizes[i]; at++)
            if (block[at] != (at < filled)) fail_msg("byte %zu of %zu is wrong", at, sizes[i]);
        memset(block, 1, sizes[i]);
    }
    efil_release(NULL, block);
}

enum { WORKERS = 5, ROUNDS = 200 };

typedef struct relay {
    int rounds[WORKERS], out_of_step[WORKERS];
} relay;

static void run_relay(void *context, const efil_worker *worker) {
    relay *race = context;
    for (bool stop = false; !stop;) {
        int round = ++race->rounds[worker->index];
        efil_barrier(worker, false);
        race->out_of_step[worker->index] += race->rounds[(worker->index + 1) % WORKERS] != round;
        stop = efil_barrier(worker, worker->index == 3 && round == ROUNDS);
    }
}

static efil_status hold_relay(void *context, efil_error *error) {
    efil_job job;
    *(relay *)context = (relay){{0}, {0}};
    EFIL_TRY(efil_job_start(&job, NULL, error));
    return efil_parallel(&job, WORKERS, run_relay, context);
}

static void barriers_keep_workers_in_step(void **state) {
    (void)state;
    if (!EFIL_OS_HAS_THREADS) skip();
    relay race;
    assert_survives_faults(hold_relay, &race);
    for (int i = 0; i < WORKERS; i++) assert_true(race.rounds[i] == ROUNDS && !race.out_of_step[i]);
}

static void control_characters_are_defused(void **state) {
    (void)state;
    char text[] = "a\tb\033[0m \xC2\x9B \x9B caf\xC3\xA9 \xE2\x82\xAC caf\xE9\n";
    efil_make_printable(text);
    assert_string_equal(text, "a b?[0m ?? ? caf\xC3\xA9 \xE2\x82\xAC caf\xE9?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(arithmetic_agrees_with_gmp),
        cmocka_unit_test(every_spelling_of_a_rule_has_one_name),
        cmocka_unit_test(rules_that_we_cannot_run_are_refused_by_name),
        cmocka_unit_test(a_rule_survives_its_name),
        cmocka_unit_test(grid_suffixes_are_checked_and_written_back),
        cmocka_unit_test(bitmaps_agree_with_their_cells),
        cmocka_unit_test(soups_have_their_density_with_any_threads),
        cmocka_unit_test(a_branch_fails_alone_but_spends_for_both),
        cmocka_unit_test(resized_blocks_keep_their_bytes_and_gain_zeros),
        cmocka_unit_test(barriers_keep_workers_in_step),
        cmocka_unit_test(control_characters_are_defused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
