/* Identification, against known objects and a plain search for the end of small soups. */
#include "support/faults.h"
#include "support/support.h"

#include "base/integer.h"

#include <stdio.h>
#include <string.h>

static const char R_PENTOMINO[] = ".**/**./.*.";

/* Frees the board. */
static efil_identity identity_of(efil_board *board) {
    efil_identity found = {0};
    assert_ok(efil_identify(board, 0, NULL, &found, &error));
    efil_board_free(board);
    return found;
}

static uint64_t generation_of(const efil_identity *found) {
    return efil_int_at_most(&found->generation, UINT64_MAX);
}

static void known_objects_get_their_codes_in_every_phase(void **unused) {
    (void)unused;
    const struct {
        const char *rows, *apgcode;
        efil_kind kind;
        uint64_t period;
        int64_t dx, dy;
    } known[] = {
        {"...", "xs0_0", EFIL_EMPTY, 1, 0, 0},
        {"**/**", "xs4_33", EFIL_STILL_LIFE, 1, 0, 0},
        {"*/*/*", "xp2_7", EFIL_OSCILLATOR, 2, 0, 0},
        {"..*....*../**.****.**/..*....*..", "xp15_4r4z4r4", EFIL_OSCILLATOR, 15, 0, 0},
        {".*./*../***", "xq4_153", EFIL_SPACESHIP, 4, -1, 1},
        {"*..*./....*/*...*/.****", "xq4_6frc", EFIL_SPACESHIP, 4, 2, 0},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        for (uint64_t phase = 0; phase < known[i].period; phase++) {
            efil_board *board = board_of_rows(known[i].rows, NULL, EFIL_PLANE);
            reference_step(board, phase);
            efil_identity found = identity_of(board);
            assert_int_equal(found.kind, known[i].kind);
            assert_int_equal(found.period, known[i].period);
            assert_true(found.dx == known[i].dx && found.dy == known[i].dy);
            assert_string_equal(found.apgcode, known[i].apgcode);
            efil_identity_free(&found);
        }
}

static void methuselahs_have_their_known_lifespans(void **unused) {
    (void)unused;
    const struct {
        const char *rows;
        uint64_t generation, population;
    } known[] = {{R_PENTOMINO, 1103, 116},
                 {".*...../...*.../**..***", 5206, 633},
                 {"***/*.*/*.*", 173, 55},
                 {"......*./**....../.*...***", 130, 0}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        efil_identity found = identity_of(board_of_rows(known[i].rows, NULL, EFIL_PLANE));
        assert_int_equal(found.kind, known[i].population ? EFIL_SETTLES : EFIL_DIES);
        assert_int_equal(generation_of(&found), known[i].generation);
        assert_int_equal(found.population, known[i].population);
        assert_null(found.apgcode);
    }
}

/* A glider heading down and right, and another object some way along the diagonal. */
static efil_identity glider_and(const char *rows, int64_t distance) {
    efil_board *glider = board_of_rows(".*./..*/***", NULL, EFIL_PLANE),
               *other = board_of_rows(rows, NULL, EFIL_PLANE);
    assert_ok(efil_board_set_frame(glider, (efil_rect){0, 0, distance + 8, distance + 8}, test_job()));
    efil_board_paint(other, -distance, -distance, &glider->cells);
    efil_board_free(other);
    return identity_of(glider);
}

static void distant_objects_are_judged_by_their_paths(void **unused) {
    (void)unused;
    efil_identity following = glider_and(".*./..*/***", 1000), parting = glider_and(".*./*../***", 1000);
    efil_identity near = glider_and("**/**", 10), far = glider_and("**/**", 1010);
    assert_true(following.kind == EFIL_SPACESHIP && following.period == 4 && following.dx == 1);
    assert_true(parting.kind == EFIL_SETTLES && generation_of(&parting) == 0);
    assert_int_equal(generation_of(&far), generation_of(&near) + 4000);
    efil_identity_free(&following);
}

/* Keeps every generation, until one comes back. */
static void assert_matches_plain_search(efil_board *board) {
    enum { MOST = 400 };
    efil_board *history[MOST] = {copy_of(board)};
    uint64_t age = 0, first = 0;
    while (first == age && ++age < MOST) {
        history[age] = copy_of(history[age - 1]);
        reference_step(history[age], 1);
        for (first = 0; first < age && !efil_bitmap_equal(&history[first]->cells, &history[age]->cells);)
            first++;
    }
    assert_true(age < MOST);
    efil_identity found = identity_of(board);
    assert_int_equal(generation_of(&found), first);
    assert_int_equal(found.period, age - first);
    efil_identity_free(&found);
    for (uint64_t i = 0; i < MOST; i++) efil_board_free(history[i]);
}

static void finite_grids_match_a_plain_search(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 60; seed++) {
        efil_random random = {seed};
        char rule[EFIL_RULE_TEXT_SIZE];
        random_rule(&random, (int)(seed % 3), true, rule);
        assert_matches_plain_search(random_board(&random, seed % 3 ? 4 : 9, seed % 3 ? 3 : 8, 0.4, rule,
                                                 seed % 2 ? EFIL_TORUS : EFIL_BOUNDED));
    }
}

static void the_limit_is_exact(void **unused) {
    (void)unused;
    efil_board *board = board_of_rows(R_PENTOMINO, NULL, EFIL_PLANE);
    efil_identity found;
    assert_int_equal(efil_identify(board, 1102, NULL, &found, NULL), EFIL_OUT_OF_REACH);
    assert_ok(efil_identify(board, 1103, NULL, &found, &error));
    efil_board_free(board);
}

static void a_vast_grid_costs_only_its_cells(void **unused) {
    (void)unused;
    efil_board *board = NULL;
    assert_ok(
        efil_board_parse("x = 2, y = 2, rule = B3/S23:P1000000,1000000\n2o$2o!", NULL, NULL, &board, &error));
    efil_identity found = identity_of(board);
    assert_string_equal(found.apgcode, "xs4_33");
    efil_identity_free(&found);
}

static void a_vast_grid_of_blocks_is_refused(void **unused) {
    (void)unused;
    char text[1024] = "[M2]\n#R B3/S23:T1099511627776,1099511627776\n**$**$\n";
    for (int node = 1; node < 30; node++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%d %d %d %d %d\n", node + 3, node, node,
                 node, node);
    efil_board *board = NULL;
    assert_ok(efil_board_parse(text, NULL, NULL, &board, &error));
    efil_error cause;
    assert_int_equal(efil_identify(board, 0, NULL, &(efil_identity){0}, &cause), EFIL_OUT_OF_REACH);
    assert_non_null(strstr(cause.message, "too large"));
    efil_board_free(board);
}

static efil_status identify_board(void *context, efil_error *error) {
    efil_identity found;
    efil_status status = efil_identify(context, 0, NULL, &found, error);
    if (status == EFIL_OK) efil_identity_free(&found);
    return status;
}

static void identify_survives_failed_allocations(void **unused) {
    (void)unused;
    skip_if_slow();
    const char *patterns[] = {"***", "***...../*......./.*....../......**/......*."};
    for (int i = 0; i < 2; i++) {
        efil_board *board = board_of_rows(patterns[i], NULL, EFIL_PLANE);
        assert_survives_faults(identify_board, board);
        efil_board_free(board);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_objects_get_their_codes_in_every_phase),
        cmocka_unit_test(methuselahs_have_their_known_lifespans),
        cmocka_unit_test(distant_objects_are_judged_by_their_paths),
        cmocka_unit_test(finite_grids_match_a_plain_search),
        cmocka_unit_test(the_limit_is_exact),
        cmocka_unit_test(a_vast_grid_costs_only_its_cells),
        cmocka_unit_test(a_vast_grid_of_blocks_is_refused),
        cmocka_unit_test(identify_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
