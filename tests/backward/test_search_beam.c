/* The beam that goes far back, against trying every parent and against the plain stepper. */
#include "base/minmax.h"
#include "board/rule.h"
#include "solve/beam/rewind.h"
#include "support/faults.h"
#include "support/parents.h"

#include <stdlib.h>
#include <string.h>

/* A window of 4x3 free cells in a random parent, with a child that a few of its cells get wrong. */
static efil_cutout random_window(efil_random *random, const efil_rule *rule, bool wide) {
    efil_cutout window = {.width = 2 * EFIL_CUTOUT_RIM + (wide ? 4 : 3),
                          .height = 2 * EFIL_CUTOUT_RIM + (wide ? 3 : 4)};
    uint64_t row = ((uint64_t)1 << window.width) - 1;
    for (int y = 0; y < window.height; y++) {
        window.parent[y] = efil_random_word(random) & row;
        window.parent[y] &= efil_random_word(random);
        window.specified[y] = y == 4 ? efil_random_word(random) & row : row;
        if (y >= EFIL_CUTOUT_RIM && y < window.height - EFIL_CUTOUT_RIM) window.free[y] = wide ? 0x78 : 0x38;
    }
    for (int y = 1; y < window.height - 1; y++)
        for (int x = 1; x < window.width - 1; x++) {
            unsigned cells = 0;
            for (int i = 0; i < 9; i++)
                cells = 2 * cells + (window.parent[y - 1 + i / 3] >> (x - 1 + i % 3) & 1);
            window.child[y] |= (uint64_t)(efil_rule_next(rule, cells) != (efil_random_below(random, 50) == 0))
                               << x;
        }
    return window;
}

static int least_energy_by_trying_all(efil_cutout window, const efil_energy *energy) {
    int least = INT32_MAX, faults, across = window.width - 2 * EFIL_CUTOUT_RIM;
    for (uint64_t cells = 0; cells < 1 << 12; cells++) {
        for (int y = EFIL_CUTOUT_RIM; y < window.height - EFIL_CUTOUT_RIM; y++)
            window.parent[y] = (window.parent[y] & ~window.free[y]) |
                               (cells >> (y - EFIL_CUTOUT_RIM) * across << EFIL_CUTOUT_RIM & window.free[y]);
        int total = efil_cutout_energy(&window, energy, &faults);
        if (total < least) least = total;
    }
    return least;
}

static void a_full_beam_finds_the_least_energy(void **state) {
    (void)state;
    efil_job job;
    assert_ok(efil_job_start(&job, NULL, &error));
    efil_rule rule = efil_rule_life();
    efil_energy *energy = efil_energy_learn(&rule, &job);
    efil_trellis *trellis = efil_alloc(&job, 1, sizeof *trellis);
    efil_energy_price_faults(energy, 10 * EFIL_NAT);
    efil_random random = efil_random_stream(8, 0);
    int runners_up = 0;
    for (int trial = 0; trial < test_rounds(20); trial++) {
        efil_cutout window = random_window(&random, &rule, trial % 2);
        int faults, least = least_energy_by_trying_all(window, energy);
        assert_ok(efil_trellis_solve(
            trellis, &window, energy,
            (efil_trellis_effort){4, 1 << 12, 1000 * EFIL_NAT, 8, 20 * EFIL_NAT, false}, &job));
        for (int i = 0; i < trellis->parent_count; i++, runners_up++) {
            memcpy(window.parent, trellis->parents[i].rows, sizeof window.parent);
            /* A turned block's energy may be rounded the other way. */
            assert_true(abs(efil_cutout_energy(&window, energy, &faults) - trellis->parents[i].energy) <= 2);
        }
        assert_true(abs(trellis->parents[0].energy - least) <= 2);
    }
    assert_true(runners_up > 2 * test_rounds(20));
    efil_trellis_free(trellis, &job);
    efil_release(&job, trellis);
    efil_release(&job, energy);
}

enum { TINY_TORUS = 4 };

/* Lays out a torus's cells, four bits to a row, with its rim repeated. */
static void unroll(uint64_t cells, uint64_t rows[EFIL_CUTOUT_SIDE]) {
    for (int y = 0; y < TINY_TORUS + EFIL_CUTOUT_RIM; y++) rows[y] = (cells >> y % 4 * 4 & 15) * 0x11 & 0x7F;
}

static void a_window_that_wraps_finds_the_least_energy(void **state) {
    (void)state;
    efil_job *job = test_job();
    efil_rule rule = efil_rule_life();
    efil_energy *energy = efil_energy_learn(&rule, job);
    efil_trellis *trellis = efil_alloc(job, 1, sizeof *trellis);
    efil_energy_price_faults(energy, 10 * EFIL_NAT);
    efil_random random = efil_random_stream(10, 0);
    for (int trial = 0; trial < test_rounds(4); trial++) {
        int side = TINY_TORUS + EFIL_CUTOUT_RIM, faults, least = INT32_MAX;
        efil_cutout window = {side, side, true, .free = {15, 15, 15, 15}};
        unroll(efil_random_word(&random), window.child);
        unroll(UINT64_MAX, window.specified);
        for (uint64_t cells = 0; cells < 1 << 16; cells++) {
            unroll(cells, window.parent);
            least = efil_min(least, efil_cutout_energy(&window, energy, &faults));
        }
        efil_trellis_effort effort = {4, EFIL_WIDEST_BEAM, 1000 * EFIL_NAT, 8, 20 * EFIL_NAT, false};
        assert_int_equal(efil_trellis_solve(trellis, &window, energy, effort, job), EFIL_OK);
        assert_int_equal(trellis->parents[0].energy, least);
        assert_true(trellis->parent_count > 1);
        for (const efil_cutout_parent *each = trellis->parents;
             each < trellis->parents + trellis->parent_count; each++) {
            uint64_t cells = 0;
            for (int y = 0; y < TINY_TORUS; y++) cells |= (each->rows[y] & 15) << 4 * y;
            unroll(cells, window.parent);
            assert_memory_equal(window.parent, each->rows, sizeof window.parent);
            assert_int_equal(efil_cutout_energy(&window, energy, &faults), each->energy);
        }
    }
    efil_trellis_free(trellis, job);
    efil_release(job, trellis);
    efil_release(job, energy);
}

typedef struct witness {
    const efil_board *target;
    uint64_t depth, stop_at;
    bool wrong;
} witness;

static void see_deeper(void *context, const efil_ancestor *ancestor) {
    witness *seen = context;
    seen->wrong |= ancestor->generations <= seen->depth ||
                   misses_of(ancestor->board, ancestor->generations, seen->target);
    seen->depth = ancestor->generations;
}

static bool is_still_shallow(void *context, const efil_progress *progress) {
    (void)progress;
    const witness *seen = context;
    return seen->depth < seen->stop_at;
}

static const char LETTERS[] = "*...*..***/*...*...*./*****...*./*...*...*./*...*..***";

static const char LETTER[] = "***/.*./.*./.*./***";

static void each_deeper_ancestor_is_one(void **state) {
    (void)state;
    static const struct {
        const char *rows, *rule;
        efil_surface surface;
        uint64_t depth;
        int64_t side; /* of a soup */
    } CASES[] = {
        {LETTERS, NULL, EFIL_PLANE, 9, 0},          {LETTERS, "B3/S2-i34q", EFIL_PLANE, 3, 0},
        {"*?*?/?**./*..*", NULL, EFIL_PATCH, 5, 0}, {NULL, NULL, EFIL_TORUS, 4, 13},
        {NULL, "B36/S23", EFIL_BOUNDED, 4, 13},     {NULL, "B3/S23:K5*,4", 0, 2, 4},
    };
    efil_random random = efil_random_stream(9, 0);
    for (size_t i = 0; i < COUNT(CASES); i++) {
        efil_board *board = CASES[i].rows ? board_of_rows(CASES[i].rows, CASES[i].rule, CASES[i].surface)
                                          : aged_soup(&random, CASES[i].side + 1, CASES[i].side, 10,
                                                      CASES[i].rule, CASES[i].surface);
        witness seen = {.target = board};
        efil_ancestor found;
        assert_ok(efil_back_deepest(
            board, CASES[i].depth, &(efil_back_options){.on_deeper = see_deeper, .context = &seen},
            &(efil_budget){.threads = 1 + (int)i % 2, .seconds = 1e6}, &found, &error));
        assert_false(seen.wrong);
        assert_int_equal(seen.depth, CASES[i].depth);
        assert_int_equal(found.generations, CASES[i].depth);
        assert_int_equal(misses_of(found.board, found.generations, board), 0);
        efil_board_free(found.board);
        efil_board_free(board);
    }
}

static void a_cancel_keeps_the_deepest_and_fails_the_rest(void **state) {
    (void)state;
    efil_board *board = board_of_rows(LETTERS, NULL, EFIL_PLANE);
    witness seen = {.target = board, .stop_at = 3};
    efil_back_options options = {.on_deeper = see_deeper, .context = &seen};
    efil_budget budget = {.threads = 1, .seconds = 1e6, .on_progress = is_still_shallow, .context = &seen};
    efil_ancestor found;
    assert_ok(efil_back_deepest(board, 0, &options, &budget, &found, &error));
    assert_in_range(found.generations, 3, 100);
    assert_int_equal(found.generations, seen.depth);
    efil_board_free(found.board);
    seen.depth = 0;
    efil_error failure;
    assert_int_equal(efil_back(board, 500, &options, &budget, &found, &failure), EFIL_CANCELLED);
    assert_non_null(strstr(failure.message, "of the 500 generations"));
    efil_board_free(board);
}

static void the_beam_ignores_threads_and_vectors(void **state) {
    (void)state;
    efil_board *board = board_of_rows(LETTER, NULL, EFIL_PLANE);
    assert_same_ancestor_everywhere(board, 5, 3);
    efil_board_free(board);
}

typedef struct rewinding {
    efil_board *board;
    efil_energy *energy; /* learnt once, since that takes longer than all the rest */
} rewinding;

static efil_status attempt_two_steps(void *context, efil_error *error) {
    const rewinding *given = context;
    efil_job job;
    efil_rewind beam;
    EFIL_TRY(efil_job_start(&job, &(efil_budget){.threads = 2}, error));
    efil_energy *energy = efil_alloc(&job, 1, sizeof *energy);
    if (energy) *energy = *given->energy;
    efil_status status = efil_rewind_open(&beam, given->board, given->board->frame, 0, energy, 0, &job);
    beam.breadth = 0.4;
    while (status == EFIL_OK && beam.front.depth < 2) status = efil_rewind_step(&beam);
    efil_rewind_close(&beam);
    assert_int_equal(job.used, 0);
    return status;
}

static void survives_failed_allocations(void **state) {
    (void)state;
    skip_if_slow();
    rewinding given = {board_of_rows("**./*.*/..*", NULL, EFIL_BOUNDED), NULL};
    efil_job *job = test_job();
    given.energy = efil_energy_learn(&given.board->rule, job);
    assert_survives_faults(attempt_two_steps, &given);
    efil_release(job, given.energy);
    efil_board_free(given.board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_beam_finds_the_least_energy),
        cmocka_unit_test(a_window_that_wraps_finds_the_least_energy),
        cmocka_unit_test(survives_failed_allocations),
        cmocka_unit_test(each_deeper_ancestor_is_one),
        cmocka_unit_test(a_cancel_keeps_the_deepest_and_fails_the_rest),
        cmocka_unit_test(the_beam_ignores_threads_and_vectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
