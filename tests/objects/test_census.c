/* The census: known objects and engines, and soups in lanes against boards on the plane. */
#include "support/faults.h"
#include "support/support.h"

#include "base/integer.h"

#include <efil.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 1 << 14 };

static const char GUN[] =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

static efil_board *parsed(const char *text, const char *rule) {
    efil_board *board = NULL;
    assert_ok(efil_board_parse(text, &(efil_overrides){.rule = rule}, NULL, &board, &error));
    return board;
}

static efil_census *new_census(void) {
    efil_census *census = NULL;
    assert_ok(efil_census_new(&census, &error));
    return census;
}

/* Such as "2 xs4_33, 1 xp2_7". It frees the census, and lasts until the next call but one. */
static const char *text_of(efil_census *census, bool with_first) {
    static char texts[2][TEXT_SIZE];
    static int turn;
    char *text = texts[turn = !turn], *end = text;
    const efil_census_row *rows = NULL;
    size_t count = 0;
    assert_ok(efil_census_rows(census, &rows, &count, &error));
    *text = '\0';
    for (size_t i = 0; i < count; i++) {
        assert_in_range(end - text + (ptrdiff_t)strlen(rows[i].apgcode), 0, TEXT_SIZE - 64);
        end += sprintf(end, "%s%" PRIu64 " %s", i ? ", " : "", rows[i].count, rows[i].apgcode);
        if (with_first) end += sprintf(end, " in %" PRIu64, rows[i].first);
    }
    efil_census_free(census);
    return text;
}

/* Frees the board. */
static const char *objects_of(efil_board *board) {
    efil_census *census = new_census();
    assert_ok(efil_census_add(census, board, 1, 0, NULL, &error));
    efil_board_free(board);
    return text_of(census, false);
}

static void known_patterns_have_their_objects(void **unused) {
    (void)unused;
    const char *const known[][2] = {
        {"b2o$2o$bo!", "8 xs4_33, 6 xq4_153, 4 xp2_7, 4 xs6_696, 1 xs5_253, 1 xs6_356, 1 xs7_2596"},
        {"6bo$2o$bo3b3o!", ""},
        {"2ob2o$2ob2o!", "2 xs4_33"},
        {"2o$obo$b2o$3b2o$3bobo$4b2o!", "1 xs12_g8o653z11"},
        {"2o$o2bo$2b2o!", "1 xs6_39c"},
        {"o2bo$4o2$2o$2o!", "1 xs10_32qr"},
        {"10o!", "1 xp15_4r4z4r4"},
        {"9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", "1 xp30_w33z8kqrqk8zzzw33"},
        {"bo4bo$2bo4bo$3o2b3o!", "2 xq4_153"},
        {"4o$o3bo$o$bo2bo2b2o$6b3o$bo2bo2b2o$o$o3bo$4o4$bo2bo$o$o3bo$4o!",
         "1 xq12_fh1i0i1hfzw8sms8zxfjf, 1 xq4_6frc"},
        {GUN, "1 yl30_gun_p30"},
        {"6bo$4bob2o$4bobo$4bo$2bo$obo!", NULL},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        const char *found = objects_of(parsed(known[i][0], NULL));
        if (known[i][1])
            assert_string_equal(found, known[i][1]);
        else
            assert_non_null(strstr(found, "1 yl144_puffer_p288_24_24"));
    }
    assert_string_equal(objects_of(parsed(GUN, "B2/S")), "1 zz_EXPLOSIVE");
}

/* Twin bees have period 46, and the box round all of this is too large to step for that long. */
static void long_periods_are_told_from_what_is_far_away(void **unused) {
    (void)unused;
    const char *const others[][2] = {{"9000$9000b2o$9000b2o!", "1 xs4_33"},
                                     {"9000$9001bo$9002bo$9000b3o!", "1 xq4_153"}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        char text[128], expected[128];
        snprintf(text, sizeof text, "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o%s",
                 others[i][0]);
        snprintf(expected, sizeof expected, "1 xp46_033y133zzzckgsxsgkczz0cc, %s", others[i][1]);
        assert_string_equal(objects_of(parsed(text, NULL)), expected);
    }
}

static void grids_name_what_would_work_on_the_plane(void **unused) {
    (void)unused;
    /* A block across the corner, and a glider that goes round for ever. */
    assert_string_equal(
        objects_of(board_of_rows("*....*/....../....../....../....../*....*", NULL, EFIL_TORUS)), "1 xs4_33");
    assert_string_equal(objects_of(parsed("bo$2bo$3o!", "B3/S23:T20,30")), "1 xq4_153");
    assert_string_equal(objects_of(parsed("3o!", "B3/S23:K12*,9")), "1 xp2_7");
    assert_string_equal(objects_of(board_of_rows("**......../**......../......***./........../..........",
                                                 NULL, EFIL_BOUNDED)),
                        "1 xp2_7, 1 xs4_33");
    /* Stripes are still only where they have no ends. */
    assert_string_equal(objects_of(board_of_rows("******/....../******/......", NULL, EFIL_TORUS)),
                        "1 zz_GRID");
}

/* An apgcode says how many cells each phase has, so the census foretells the population. */
static void objects_add_up_to_the_settled_board(void **unused) {
    (void)unused;
    const char *rules[] = {"B3/S23", "B36/S23", "B3/S2-i34q", "B36/S125", "B2/S34H", "B3/S12"};
    efil_random random = {17};
    for (int round = 0; round < 24; round++) {
        const char *rule = rules[round % 6];
        efil_board *board = random_board(&random, round < 12 ? 14 : 40, 14, 0.4, rule,
                                         round % 4 == 3 ? EFIL_TORUS : EFIL_PLANE);
        efil_census *census = new_census();
        const efil_census_row *rows = NULL;
        size_t count = 0;
        assert_ok(efil_census_add(census, board, 1, 0, NULL, &error));
        assert_ok(efil_census_rows(census, &rows, &count, &error));
        uint64_t fewest = 0, most = 0;
        bool all_objects = true;
        for (size_t i = 0; i < count && (all_objects &= *rows[i].apgcode == 'x'); i++) {
            efil_board *object = parsed(rows[i].apgcode, rule);
            uint64_t period = rows[i].apgcode[1] == 's' ? 1 : strtoull(rows[i].apgcode + 2, NULL, 10),
                     low = UINT64_MAX, high = 0;
            for (uint64_t phase = 0; phase < period; phase++) {
                reference_step(object, 1);
                uint64_t population = efil_bitmap_population(&object->cells, test_job());
                low = population < low ? population : low;
                high = population > high ? population : high;
            }
            fewest += low * rows[i].count;
            most += high * rows[i].count;
            efil_board_free(object);
        }
        efil_stats stats;
        if (all_objects) {
            assert_ok(efil_step(board, 50000, NULL, &error));
            assert_ok(efil_board_measure(board, NULL, &stats, &error));
            assert_in_range(efil_int_at_most(&stats.population, UINT64_MAX), fewest, most);
        }
        assert_true(all_objects || round % 6);
        efil_census_free(census);
        efil_board_free(board);
    }
}

static const char *soups_in_lanes(efil_soups soups, efil_budget budget) {
    efil_census *census = new_census();
    assert_ok(efil_census_add_soups(census, &soups, &budget, &error));
    return text_of(census, true);
}

static const char *soups_one_by_one(efil_soups soups) {
    efil_census *census = new_census();
    for (uint64_t number = soups.first; number < soups.first + soups.count; number++) {
        char name[64];
        efil_board *board = NULL;
        snprintf(name, sizeof name, "%s%" PRIu64, soups.root, number);
        assert_ok(efil_soup_named(name, soups.symmetry, &(efil_overrides){.rule = soups.rule}, NULL, &board,
                                  &error));
        assert_ok(efil_census_add(census, board, number, 0, NULL, &error));
        efil_board_free(board);
    }
    return text_of(census, true);
}

static void soups_in_lanes_equal_boards_on_the_plane(void **unused) {
    (void)unused;
    const efil_soups cases[] = {{"a", NULL, NULL, 0, test_rounds(150), {0}},
                                {"b", "D8_1", NULL, 1000, test_rounds(20), {0}},
                                {"c", "1x256", NULL, 5, test_rounds(20), {0}},
                                {"d", "C2_4", "B368/S245", 0, test_rounds(30), {0}},
                                {"e", NULL, "B3/S2-i34q", 0, test_rounds(40), {0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char expected[TEXT_SIZE];
        snprintf(expected, sizeof expected, "%s", soups_one_by_one(cases[i]));
        assert_true(strlen(expected) > 20);
        for (efil_simd simd = EFIL_SIMD_SCALAR; simd <= EFIL_SIMD_NEON; simd++)
            if (efil_simd_available(simd))
                assert_string_equal(soups_in_lanes(cases[i], (efil_budget){.simd = simd}), expected);
    }
}

static void splitting_the_work_changes_nothing(void **unused) {
    (void)unused;
    efil_soups soups = {.root = "parts", .rule = "B3/S12", .count = 2100};
    const char *whole = soups_in_lanes(soups, (efil_budget){.threads = 3});
    efil_census *halves[2] = {new_census(), new_census()};
    for (uint64_t half = 0; half < 2; half++) {
        soups.first = 1050 * !half;
        soups.count = 1050;
        assert_ok(efil_census_add_soups(halves[half], &soups, &(efil_budget){.threads = 1, .memory = 8 << 20},
                                        &error));
    }
    assert_ok(efil_census_merge(halves[0], halves[1], &error));
    soups.root = "other";
    assert_int_equal(efil_census_add_soups(halves[1], &soups, NULL, NULL), EFIL_BAD_INPUT);
    efil_census_free(halves[1]);
    assert_string_equal(text_of(halves[0], true), whole);
}

static void engines_are_named_with_what_they_emit(void **unused) {
    (void)unused;
    const struct {
        const char *rle, *emitted;
        efil_kind kind;
        uint64_t period, count;
        int64_t distance;
    } known[] = {{GUN, "xq4_153", EFIL_GUN, 30, 1, 0},
                 {"6bo$4bob2o$4bobo$4bo$2bo$obo!", "xs4_33", EFIL_PUFFER, 288, 8, 48}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        efil_board *board = parsed(known[i].rle, NULL);
        efil_identity found = {0};
        assert_ok(efil_identify(board, 20000, NULL, &found, &error));
        assert_int_equal(found.kind, known[i].kind);
        assert_false(found.proved);
        assert_int_equal(found.period, known[i].period);
        assert_int_equal(llabs(found.dx) + llabs(found.dy), known[i].distance);
        assert_int_equal(found.emit_count, 1);
        assert_string_equal(found.emits->apgcode, known[i].emitted);
        assert_int_equal(found.emits->count, known[i].count);
        efil_identity_free(&found);
        efil_board_free(board);
    }
}

static void bad_requests_are_refused(void **unused) {
    (void)unused;
    const efil_soups bad[] = {{.count = 1},
                              {.root = "a"},
                              {.root = "=a", .count = 1},
                              {.root = "a,b", .count = 1},
                              {.root = "a", .symmetry = "C3", .count = 1},
                              {.root = "a", .rule = "B03/S23", .count = 1},
                              {.root = "a", .rule = "B3/S23:T9,9", .count = 1}};
    efil_census *census = new_census();
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(efil_census_add_soups(census, &bad[i], NULL, NULL), EFIL_BAD_INPUT);
    assert_string_equal(text_of(census, false), "");
}

static efil_status attempt(void *board, efil_error *error) {
    efil_census *census;
    const efil_census_row *rows;
    EFIL_TRY(efil_census_new(&census, error));
    efil_status status =
        board ? efil_census_add(census, board, 1, 0, NULL, error)
              : efil_census_add_soups(census, &(efil_soups){.root = "efil", .count = 2}, NULL, error);
    if (status == EFIL_OK) status = efil_census_rows(census, &rows, &(size_t){0}, error);
    efil_census_free(census);
    return status;
}

static void a_census_survives_failed_allocations(void **unused) {
    (void)unused;
    efil_board *boards[] = {parsed("2ob2o$2ob2o8$3o200bo$204bo$202b3o!", NULL),
                            parsed("bo$2bo$3o!", "B3/S23:T8,8"), NULL};
    for (int i = 0; i < 3; i++) {
        assert_survives_faults(attempt, boards[i]);
        efil_board_free(boards[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_patterns_have_their_objects),
        cmocka_unit_test(long_periods_are_told_from_what_is_far_away),
        cmocka_unit_test(grids_name_what_would_work_on_the_plane),
        cmocka_unit_test(objects_add_up_to_the_settled_board),
        cmocka_unit_test(soups_in_lanes_equal_boards_on_the_plane),
        cmocka_unit_test(splitting_the_work_changes_nothing),
        cmocka_unit_test(engines_are_named_with_what_they_emit),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(a_census_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
