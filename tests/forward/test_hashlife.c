/* HashLife's threads and its splitting of streams. Short runs use neither, so these tests ask for them. */
#include "support/faults.h"
#include "support/support.h"

#include "base/integer.h"
#include "forward/engine.h"
#include "forward/hashlife/streams/streams.h"
#include "os/os.h"

typedef struct trial {
    const efil_board *board;
    efil_budget budget;
    bool teams;       /* from the start */
    int merged_level; /* if streams are on from the start */
    int64_t generations;
    int calls;

    efil_board *result;
    uint64_t team_count, splits;
    bool streams_were_on, streams_are_on;
} trial;

static efil_status take_steps(trial *run, efil_hashlife *life, efil_job *job) {
    if (run->merged_level) efil_streams_turn_on(life, run->merged_level);
    for (int call = 0; call < run->calls; call++) {
        efil_int generations = efil_int_of(run->generations);
        if (run->teams) life->sharing.least_cost = 16;
        if (run->teams) life->sharing.from = 0;
        EFIL_TRY(efil_hashlife_engine.advance(life, &generations, job));
        run->splits += life->streams.splits;
        run->streams_were_on |= run->streams_are_on = life->streams.on;
    }
    run->team_count = life->sharing.teams;
    return efil_hashlife_engine.store(life, job, run->result);
}

/* The caller frees the result, even after a failure. */
static efil_status attempt(trial *run, efil_error *failure) {
    efil_job job;
    void *life;
    run->result = NULL;
    EFIL_TRY(efil_board_copy(run->board, NULL, &run->result, failure));
    EFIL_TRY(efil_job_start(&job, &run->budget, failure));
    EFIL_TRY(efil_hashlife_engine.open(run->result, &job, &life));
    efil_status status = take_steps(run, life, &job);
    efil_hashlife_engine.close(life, &job);
    return status;
}

static efil_status attempt_and_free(void *context, efil_error *failure) {
    efil_status status = attempt(context, failure);
    efil_board_free(((trial *)context)->result);
    return status;
}

static void assert_gives(trial *run, const efil_board *expected) {
    bool equal = false;
    assert_ok(attempt(run, &error));
    assert_ok(efil_board_equal(run->result, expected, NULL, &equal, &error));
    assert_true(equal);
    efil_board_free(run->result);
}

/* The tiles are checked against the plain stepper elsewhere, and share only the kernel with HashLife. */
static void assert_as_the_tiles(trial *run) {
    efil_run *tiles;
    const efil_board *expected;
    efil_int generations = efil_int_of(run->generations * run->calls);
    assert_ok(efil_run_new(copy_of(run->board), EFIL_ENGINE_TILES, NULL, &tiles, &error));
    assert_ok(efil_run_advance(tiles, &generations, &(efil_budget){.threads = 1}, &error));
    assert_ok(efil_run_board(tiles, NULL, &expected, &error));
    assert_gives(run, expected);
    efil_run_free(tiles);
}

/* ---- Threads ---- */

static void teams_give_the_same_cells(void **unused) {
    (void)unused;
    if (!EFIL_OS_HAS_THREADS) skip();
    for (uint64_t seed = 0; seed < test_rounds(16); seed++) {
        efil_random random = {seed};
        char rule[EFIL_RULE_TEXT_SIZE];
        random_rule(&random, seed % 4 == 3 ? (int)(seed / 4) + 1 : 0, false, rule);
        efil_board *board = random_board(&random, 300, 200, 0.3, rule, EFIL_PLANE);
        efil_simd simd = (efil_simd)(seed % (EFIL_SIMD_NEON + 1));
        trial run = {.board = board,
                     .budget = {.threads = 2 + (int)(seed % 3), .simd = efil_simd_available(simd) ? simd : 0},
                     .teams = true,
                     .generations = 1 + (int64_t)efil_random_below(&random, seed % 4 == 3 ? 40 : 400),
                     .calls = 3};
        assert_as_the_tiles(&run);
        assert_true(run.team_count > 0);
        efil_board_free(board);
    }
}

/* The run makes more nodes than the limit holds. */
static void teams_keep_to_the_limits(void **unused) {
    (void)unused;
    if (!EFIL_OS_HAS_THREADS) skip();
    efil_random random = {1};
    efil_board *board = random_board(&random, 700, 700, 0.4, NULL, EFIL_PLANE);
    trial run = {.board = board,
                 .budget = {.threads = 2, .memory = 20 << 20},
                 .teams = true,
                 .generations = 500,
                 .calls = 3};
    assert_as_the_tiles(&run);
    assert_true(run.team_count > 0);
    run.budget.seconds = 0.02;
    run.generations = 1 << 20;
    assert_int_equal(attempt_and_free(&run, NULL), EFIL_OUT_OF_TIME);
    efil_board_free(board);
}

/* ---- Streams ---- */

typedef struct ship {
    const char *rows;
    int dx, dy; /* in four generations */
} ship;

static const ship SHIPS[] = {{".*./..*/***", 1, 1},
                             {"***/..*/.*.", 1, -1},
                             {"*..*./....*/*...*/.****", 2, 0},
                             {"*.*./...*/...*/*..*/.***", 0, 2}};

/* Turned half way round if `sign` is -1. */
static void put(efil_board *board, const char *rows, int64_t left, int64_t top, int sign) {
    for (int64_t x = 0, y = 0; *rows; rows++, x++) {
        if (*rows == '*')
            assert_ok(efil_board_set_cell(board, left + sign * x, top + sign * y, EFIL_LIVE, &error));
        if (*rows == '/') x = -1, y++;
    }
}

/* Two streams that meet near the origin, the second `gap` cells to one side. */
static efil_board *opposed_streams(efil_random *random, ship kind, int ships, int spacing, int gap) {
    efil_board *board = board_of_rows(".", NULL, EFIL_PLANE);
    assert_ok(efil_board_make_sparse(board, test_job()));
    for (int sign = -1; sign <= 1; sign += 2) {
        int64_t aside = sign < 0 ? gap : 0, back = 0;
        for (int i = 0; i < ships; i++) {
            back += 20 + (int64_t)efil_random_below(random, (uint64_t)spacing);
            put(board, kind.rows, -sign * back * kind.dx + (kind.dy ? aside : 0),
                -sign * back * kind.dy + (kind.dy ? 0 : aside), sign);
        }
    }
    return board;
}

/* From lanes on which the ships collide, to those that are split, and those that wrap round the masks. */
static void streams_at_every_distance(void **unused) {
    (void)unused;
    uint64_t splits = 0;
    for (uint64_t seed = 0; seed < test_rounds(84); seed++) {
        efil_random random = {seed};
        int gap = (int)(seed * 25 / 4 % 42) - 21 + (seed % 13 == 12 ? 256 : 0);
        efil_board *board = opposed_streams(&random, SHIPS[seed % 4], 2, 250, gap);
        if (seed % 5 == 4) put(board, "**/**", 0, 0, 1);
        trial run = {.board = board,
                     .merged_level = 6 + (int)(seed % 11 % 6),
                     .generations = 1024 + (int64_t)efil_random_below(&random, 1500),
                     .calls = 1};
        assert_as_the_tiles(&run);
        splits += run.splits;
        efil_board_free(board);
    }
    assert_true(splits > 0);
}

/* Squares many levels above the merged one, in ample memory and in so little that overlays are collected. */
static void long_streams_pass_and_hit_a_block(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < test_rounds(8); seed++) {
        efil_random random = {seed};
        ship kind = SHIPS[seed % 4];
        efil_board *board = opposed_streams(&random, kind, 12, 1500, 40);
        put(board, "**/**", 7000 * kind.dx, 7000 * kind.dy + 1, 1);
        trial run = {.board = board,
                     .budget.memory = seed % 3 ? 0 : 1600 << 10,
                     .merged_level = 6 + (int)(seed * 5 % 6),
                     .generations = 12000 + (int64_t)efil_random_below(&random, 4000),
                     .calls = 3};
        assert_as_the_tiles(&run);
        assert_true(run.splits > 0);
        efil_board_free(board);
    }
}

static void streams_come_on_by_themselves(void **unused) {
    (void)unused;
    skip_if_slow();
    efil_random random = {0};
    efil_board *board = opposed_streams(&random, SHIPS[0], 500, 6000, 40);
    trial run = {.board = board, .generations = 1 << 20, .calls = 3};
    assert_ok(attempt(&run, &error));
    assert_true(run.streams_were_on);
    efil_stats stats;
    assert_ok(efil_board_measure(run.result, NULL, &stats, &error));
    assert_int_equal(stats.population.words[0], 2 * 500 * 5);
    efil_board_free(run.result);
    efil_board_free(board);
}

/* Two gliders pass, and then there is nothing to split. */
static void streams_go_off_where_there_are_none(void **unused) {
    (void)unused;
    skip_if_slow();
    efil_random random = {0};
    efil_board *board = opposed_streams(&random, SHIPS[0], 1, 100, 40), *expected = copy_of(board);
    for (int i = 0; i < 2; i++) put(i ? board : expected, "***", 100000, 0, 1);
    trial run = {.board = board, .merged_level = 9, .generations = 1001, .calls = 1000};
    assert_ok(efil_step(expected, 1001 * 1000, NULL, &error));
    assert_gives(&run, expected);
    assert_true(run.splits > 0 && !run.streams_are_on);
    efil_board_free(board);
    efil_board_free(expected);
}

static void teams_and_streams_survive_failed_allocations(void **unused) {
    (void)unused;
    efil_random random = {0};
    efil_board *board = random_board(&random, 100, 60, 0.4, NULL, EFIL_PLANE);
    assert_survives_faults(
        attempt_and_free,
        &(trial){.board = board, .budget.threads = 2, .teams = true, .generations = 20, .calls = 2});
    efil_board_free(board);
    board = opposed_streams(&random, SHIPS[0], 1, 200, 40);
    assert_survives_faults(attempt_and_free,
                           &(trial){.board = board, .merged_level = 9, .generations = 4096, .calls = 1});
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(teams_give_the_same_cells),
        cmocka_unit_test(teams_keep_to_the_limits),
        cmocka_unit_test(streams_at_every_distance),
        cmocka_unit_test(long_streams_pass_and_hit_a_block),
        cmocka_unit_test(streams_come_on_by_themselves),
        cmocka_unit_test(streams_go_off_where_there_are_none),
        cmocka_unit_test(teams_and_streams_survive_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
