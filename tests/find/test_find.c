/* The search for patterns and for constrained ancestors, against brute force and published counts. */
#include "find/request.h"
#include "solve/constraints/answers.h"
#include "solve/constraints/learning.h"
#include "solve/constraints/symmetry.h"
#include "support/faults.h"
#include "support/folder.h"
#include "support/support.h"

#include <efil/distribute.h>
#include <stdlib.h>
#include <string.h>

typedef struct tally {
    int count, least; /* answers, and the fewest cells in one */
} tally;

static void note_answer(tally *sum, int population) {
    if (!sum->count++ || population < sum->least) sum->least = population;
}

static bool count_board(void *context, const efil_board *board) {
    note_answer(context, (int)efil_bitmap_population(&board->cells, test_job()));
    return true;
}

static tally found_with(efil_find_options options, efil_find_goal goal, efil_simd simd) {
    tally sum = {0};
    efil_error error;
    options.goal = goal;
    efil_status status =
        efil_find(&options, count_board, &sum, &(efil_budget){.threads = 1, .simd = simd}, &error);
    if (status != (sum.count ? EFIL_OK : EFIL_NO)) fail_msg("status %d: %s", status, error.message);
    return sum;
}

static tally found(efil_find_options options, efil_find_goal goal) {
    return found_with(options, goal, EFIL_SIMD_AUTO);
}

/* ---- Brute force, on 8x8 cells in a word, with the box's corner at (2, 2) ---- */

static uint64_t cell_bit(int64_t x, int64_t y) { return (uint64_t)1 << (8 * y + x); }

static uint64_t stepped(const efil_rule *rule, uint64_t cells) {
    uint64_t next = 0;
    for (int y = 1; y < 7; y++)
        for (int x = 1; x < 7; x++) {
            unsigned around = 0;
            for (int i = 0; i < 9; i++)
                around |= cells & cell_bit(x + i % 3 - 1, y + i / 3 - 1)
                              ? efil_neighbour_bit(i % 3 - 1, i / 3 - 1)
                              : 0;
            next |= efil_rule_next(rule, around) ? cell_bit(x, y) : 0;
        }
    return next;
}

static uint64_t image_of(uint64_t cells, efil_rect box, unsigned transform) {
    uint64_t image = 0;
    for (; cells; cells &= cells - 1) {
        int at = __builtin_ctzll(cells);
        efil_point to = efil_image_in(box, transform, (efil_point){at % 8, at / 8});
        image |= cell_bit(to.x, to.y);
    }
    return image;
}

static uint64_t in_corner(uint64_t cells) {
    while (!(cells & 0xFF)) cells >>= 8;
    while (!(cells & 0x0101010101010101)) cells >>= 1;
    return cells;
}

/* The least of the pattern's phases and orientations; 0 if it is no answer. */
static uint64_t judge(const efil_request *request, efil_rect box, uint64_t inside, uint64_t first) {
    uint64_t cells = first, phases[4], name = UINT64_MAX;
    for (int t = 0; t < request->period; t++) {
        if (!cells || cells & ~inside || (t && in_corner(cells) == in_corner(first))) return 0;
        phases[t] = cells;
        cells = stepped(&request->rule, cells);
    }
    int64_t shift = 8 * request->move.y + request->move.x;
    if (cells != (shift < 0 ? first >> -shift : first << shift) ||
        __builtin_popcountll(first) > request->most)
        return 0;
    for (unsigned transform = 0; transform < 8; transform++) {
        if (request->symmetry >> transform & 1 && image_of(first, box, transform) != first) return 0;
        for (int t = 0; t < request->period && efil_rule_has_symmetry(&request->rule, transform); t++) {
            uint64_t image = in_corner(image_of(phases[t], (efil_rect){0, 0, 8, 8}, transform));
            if (image < name) name = image;
        }
    }
    return name;
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static tally brute_force(const efil_request *request, int *distinct) {
    static uint64_t names[1 << 16];
    efil_rect box = {2, 2, request->box.width, request->box.height};
    uint64_t inside = 0;
    for (int64_t i = 0; i < box.width * box.height; i++)
        inside |= cell_bit(2 + i % box.width, 2 + i / box.width);
    tally sum = {0};
    for (uint64_t cells = inside; cells; cells = (cells - 1) & inside) {
        names[sum.count] = judge(request, box, inside, cells);
        if (names[sum.count]) note_answer(&sum, __builtin_popcountll(cells));
    }
    qsort(names, (size_t)sum.count, sizeof *names, compare_words);
    *distinct = 0;
    for (int i = 0; i < sum.count; i++) *distinct += !i || names[i] != names[i - 1];
    return sum;
}

/* ---- The two searches apart ---- */

typedef struct counter {
    const efil_system *system;
    tally sum;
} counter;

static efil_status count_values(void *context, const uint8_t *values, size_t count, efil_job *job) {
    (void)count, (void)job;
    counter *into = context;
    note_answer(&into->sum, into->system->cycle ? 0 : efil_system_population(into->system, values));
    return EFIL_OK;
}

static efil_status count_answer(void *context, const uint8_t *values, size_t count, efil_job *job,
                                bool *enough) {
    *enough = false;
    return count_values(context, values, count, job);
}

static efil_system system_of(efil_find_options options, efil_find_goal goal, efil_request *request) {
    efil_system system;
    options.goal = goal;
    assert_int_equal(efil_request_read(&options, test_job(), request), EFIL_OK);
    assert_int_equal(efil_request_state(request, test_job(), &system), EFIL_OK);
    return system;
}

static int learnt(efil_find_options options) {
    efil_request request;
    efil_system system = system_of(options, EFIL_FIND_COPIES, &request);
    counter into = {.system = &system};
    atomic_int most = request.most;
    efil_learning learning;
    efil_wanted wanted = {true, &most, count_values, &into};
    assert_int_equal(efil_learning_open(&learning, &system, wanted, 0, test_job()), EFIL_OK);
    for (bool exhausted = system.contradictory; !exhausted;)
        assert_int_equal(efil_learning_run(&learning, EFIL_ENDLESS, &exhausted), EFIL_OK);
    efil_learning_close(&learning);
    efil_system_free(&system, NULL);
    return into.sum.count;
}

static tally in_parts(efil_find_options options, efil_answer_goal aim, efil_budget budget) {
    efil_request request;
    efil_system system =
        system_of(options, aim == EFIL_EVERY_ANSWER ? EFIL_FIND_COPIES : EFIL_FIND_ONE, &request);
    counter into = {.system = &system};
    efil_job job;
    efil_job_start(&job, &budget, NULL);
    assert_int_equal(
        efil_system_answer(
            &system, &(efil_inquiry){aim, request.most, "test", true, count_answer, &into, false}, &job),
        EFIL_OK);
    efil_system_free(&system, NULL);
    return into.sum;
}

/* Returns how many patterns there are. */
static int equals_brute_force(efil_find_options options, efil_simd simd) {
    efil_request request;
    if (efil_request_read(&options, test_job(), &request) != EFIL_OK) return 0;
    int distinct;
    tally expected = brute_force(&request, &distinct);
    assert_int_equal(found_with(options, EFIL_FIND_COPIES, simd).count, expected.count);
    assert_int_equal(found_with(options, EFIL_FIND_ALL, simd).count, distinct);
    assert_int_equal(found(options, EFIL_FIND_ONE).count, distinct > 0);
    assert_int_equal(found(options, EFIL_FIND_SMALLEST).least, expected.least);
    if (distinct || simd == EFIL_SIMD_SSE2) assert_int_equal(learnt(options), expected.count);
    return distinct;
}

static void small_boxes_equal_brute_force(void **state) {
    (void)state;
    static const char *const SYMMETRIES[] = {"C2", "C4", "D2|", "D2-", "D2/", "D2\\", "D4+", "D4X", "D8"};
    static const char *const RULES[] = {"B3/S23",  "B2/S",        "B2/S0",  "B34/S34",
                                        "B2a/S12", "B2-a3/S01c2", "B24/S1H"};
    efil_random random = efil_random_stream(1, 0);
    int some = 0;
    for (int trial = 0; trial < test_rounds(400); trial++) {
        char text[EFIL_RULE_TEXT_SIZE];
        bool moves = trial % 3 == 0;
        efil_find_options options = {
            .width = 3 + (trial % 4 == 1) + (trial % 40 == 3),
            .height = 3 + (trial % 4 == 2) + (trial % 40 == 3),
            .period = 1 + efil_random_below(&random, moves ? 2 : 4),
            .move_x = moves ? (int64_t)efil_random_below(&random, 3) - 1 : 0,
            .move_y = moves ? (int64_t)efil_random_below(&random, 3) - 1 : 0,
            .symmetry = trial % 5 < 3 ? NULL : SYMMETRIES[efil_random_below(&random, 9)],
            .rule = trial % 7 < 5 ? RULES[efil_random_below(&random, 7)]
                                  : random_rule(&random, trial % 7 - 4, false, text),
            .max_population = trial % 11 < 8 ? 0 : 2 + efil_random_below(&random, 5)};
        efil_simd simd = (efil_simd)efil_random_below(&random, EFIL_SIMD_NEON + 1);
        some += equals_brute_force(options, efil_simd_available(simd) ? simd : EFIL_SIMD_SCALAR) > 0;
    }
    assert_true(some >= test_rounds(20));
    static const efil_find_options KNOWN[] = {
        {.width = 4, .height = 4, .period = 4, .move_x = 1, .move_y = -1},
        {.width = 3, .height = 4, .period = 1, .move_x = -1, .rule = "B2/S"},
        {.width = 4, .height = 3, .period = 1, .move_y = 1, .rule = "B2/S"},
        {.width = 4, .height = 3, .period = 2, .rule = "B34/S34"}};
    for (size_t i = 0; i < sizeof KNOWN / sizeof *KNOWN; i++)
        assert_true(equals_brute_force(KNOWN[i], EFIL_SIMD_AUTO));
}

/* OEIS A136278, which counts the empty one too. */
static void still_lifes_have_their_published_count(void **state) {
    (void)state;
    static const int COUNTS[] = {1, 2, 12, 83, 417, 3928, 127425};
    for (int n = 1; n <= 7; n++)
        assert_int_equal(found((efil_find_options){.width = n, .height = n}, EFIL_FIND_COPIES).count + 1,
                         COUNTS[n - 1]);
}

/* OEIS A055397. The densest has the fewest dead cells. */
static void the_densest_still_lifes_are_as_published(void **state) {
    (void)state;
    static const int DENSEST[] = {4, 6, 8, 16, 18, 28, 36, 43};
    for (int n = 2; n <= (EFIL_SLOW_BUILD ? 7 : 9); n++) {
        efil_request request;
        efil_system system = system_of((efil_find_options){.width = n, .height = n}, EFIL_FIND_ONE, &request);
        for (size_t i = 0; i < system.counted_count; i++) system.counted[i] ^= 1;
        counter into = {.system = &system};
        efil_inquiry inquiry = {EFIL_SMALLEST_ANSWER, INT32_MAX, "test", false, count_answer, &into, false};
        assert_int_equal(efil_system_answer(&system, &inquiry, test_job()), EFIL_OK);
        assert_int_equal(n * n - into.sum.least, DENSEST[n - 2]);
        efil_system_free(&system, NULL);
    }
}

/* What a tall box holds, a width must; and what a width gives is checked as it is handed over. */
static void widths_agree_with_tall_boxes(void **state) {
    (void)state;
    static const char *const RULES[] = {"B3/S23",   "B2/S",        "B34/S34",
                                        "B36/S245", "B2-a3/S01c2", "B37/S2-i34q"};
    efil_random random = efil_random_stream(2, 0);
    int some = 0, none = 0;
    for (int trial = 0; trial < test_rounds(150); trial++) {
        efil_find_options options = {.width = 2 + (int64_t)efil_random_below(&random, 4),
                                     .period = 1 + efil_random_below(&random, 4),
                                     .move_x = trial % 4 ? 0 : (int64_t)efil_random_below(&random, 3) - 1,
                                     .move_y = (int64_t)efil_random_below(&random, 5) - 2,
                                     .symmetry = trial % 4 == 1 ? "D2|" : NULL,
                                     .rule = RULES[efil_random_below(&random, 6)],
                                     .max_population = trial % 5 ? 0 : 6};
        if ((uint64_t)llabs(options.move_y) > options.period) continue;
        int at_any_length = found(options, EFIL_FIND_ONE).count;
        if (trial % 8 == 0)
            assert_int_equal(in_parts(options, EFIL_ANY_ANSWER, (efil_budget){.threads = 2}).count,
                             at_any_length);
        options.height = 40;
        assert_int_equal(at_any_length, found(options, EFIL_FIND_ONE).count);
        ++*(at_any_length ? &some : &none);
    }
    assert_true(some >= test_rounds(10) && none >= test_rounds(10));
    assert_int_equal(found((efil_find_options){.width = 5, .period = 4, .move_y = 2}, EFIL_FIND_ONE).count,
                     1);
    assert_int_equal(found((efil_find_options){.width = 6, .period = 4, .move_y = -1}, EFIL_FIND_ONE).count,
                     0);
}

static void known_patterns_are_the_smallest(void **state) {
    (void)state;
    efil_find_options glider = {.width = 6, .height = 5, .period = 4, .move_x = -1, .move_y = 1};
    assert_int_equal(found(glider, EFIL_FIND_SMALLEST).least, 5);
    efil_find_options lightweight = {.width = 7, .height = 6, .period = 4, .move_x = 2};
    assert_int_equal(found(lightweight, EFIL_FIND_SMALLEST).least, 9);
    assert_int_equal(found((efil_find_options){.width = 31, .height = 30, .period = 2}, EFIL_FIND_ONE).count,
                     1);
    efil_find_options too_long_for_rows = {.width = 1, .height = 33000};
    assert_int_equal(found(too_long_for_rows, EFIL_FIND_ONE).count, 0);
}

static void parts_and_checkpoints_change_nothing(void **state) {
    (void)state;
    efil_find_options options = {.width = 6, .height = 6, .period = 2};
    tally whole = found(options, EFIL_FIND_COPIES);
    assert_int_equal(in_parts(options, EFIL_EVERY_ANSWER, (efil_budget){.threads = 3}).count, whole.count);
    for (efil_answer_goal aim = EFIL_EVERY_ANSWER; aim <= EFIL_SMALLEST_ANSWER; aim++)
        for (int run = 0; run < 2; run++) {
            efil_budget budget = {.threads = 2 - run};
            assert_ok(efil_checkpoint_open(aim == EFIL_EVERY_ANSWER ? "every" : "least", &budget.checkpoint,
                                           &error));
            tally sum = in_parts(options, aim, budget);
            assert_int_equal(sum.least, whole.least);
            assert_int_equal(sum.count, aim == EFIL_EVERY_ANSWER ? whole.count : 1);
            assert_ok(efil_checkpoint_close(budget.checkpoint, &error));
        }
}

static void a_full_table_is_forgotten(void **state) {
    (void)state;
    efil_budget little = {.threads = 1, .memory = 6 << 20};
    efil_find_options options = {.width = 7, .period = 4, .move_y = 1};
    tally sum = {0};
    assert_int_equal(efil_find(&options, count_board, &sum, &little, NULL), EFIL_NO);
    options = (efil_find_options){.width = 8, .height = 8, .period = 3};
    assert_int_equal(efil_find(&options, count_board, &sum, &little, NULL), EFIL_OK);
}

static int completions(const char *text, uint64_t period) {
    efil_partial *partial = NULL;
    assert_ok(efil_partial_parse(text, strlen(text), NULL, &partial, &error));
    int count = found((efil_find_options){.partial = partial, .period = period}, EFIL_FIND_ALL).count;
    assert_int_equal(learnt((efil_find_options){.partial = partial, .period = period}), count);
    efil_partial_free(partial);
    return count;
}

static void partial_patterns_are_completed(void **state) {
    (void)state;
    assert_int_equal(completions("???\n???\n???\n", 0), 11);
    assert_int_equal(completions("x = 3, y = 3\n3?$?o?$3?!\n", 2), 2);
    assert_int_equal(completions("a b c\nd e f\ng h i\n\na b c\nd e f\ng h i\n", 0), 12);
    assert_int_equal(
        completions(
            "\xEF\xBB\xBF# why?\r\n*,*,*\r\n*,*,* # two\r\n*,*,*\r\n,,\r\n0,0,0\r\n1,1,1\r\n0,0,0\r\n", 2),
        1);
    assert_int_equal(completions("0 a 0\n-a 1 -a\n0 a 0\n\n0 -a 0\na 1 a\n0 -a 0\n", 0), 2);
    assert_int_equal(completions("1 1\n1 1\n\n1 1\n1 0\n", 0), 0);
    assert_int_equal(completions("1 1\n1 1\n\n1 1\n1 *'\n", 0), 2);
    /* Three in a row would give birth in the ring. */
    assert_int_equal(completions("1 1 1\n\n* * *\n", 0), 0);
}

static bool count_ancestor(void *context, const efil_board *board) {
    efil_stats stats;
    assert_ok(efil_board_measure(board, NULL, &stats, &error));
    note_answer(context, (int)stats.population.words[0]);
    return true;
}

typedef struct sieve {
    const efil_board *target;
    int steps;
    bool different, mirrored;
    tally sum;
} sieve;

static bool sift(void *context, const efil_board *ancestor) {
    sieve *by = context;
    efil_rect frame = ancestor->frame;
    bool kept = true;
    for (int64_t y = frame.top; by->mirrored && y < frame.top + frame.height; y++)
        for (int64_t x = 0; x < frame.width; x++)
            kept &= efil_board_cell(ancestor, frame.left + x, y) ==
                    efil_board_cell(ancestor, frame.left + frame.width - 1 - x, y);
    efil_board *later = copy_of(ancestor);
    for (int step = 0; by->different && step < by->steps; step++) {
        kept &= !same_cells(later, by->target);
        reference_step(later, 1);
    }
    efil_board_free(later);
    return !kept || count_ancestor(&by->sum, ancestor);
}

static void constrained_ancestors_are_those_of_the_full_list(void **state) {
    (void)state;
    static const struct {
        const char *rows;
        efil_surface surface;
        int steps;
    } CASES[] = {{"**/**", EFIL_PLANE, 1},
                 {"..../.**./.**./....", EFIL_BOUNDED, 2},
                 {".../***/...", EFIL_BOUNDED, 2},
                 {"..../.**./.**./....", EFIL_TORUS, 1},
                 {"**../**../....", EFIL_BOUNDED, 1},
                 {"**/**", EFIL_BOUNDED, 3}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        for (int asked = 1; asked < 4; asked++) {
            efil_board *board = board_of_rows(CASES[i].rows, NULL, CASES[i].surface);
            uint64_t steps = (uint64_t)CASES[i].steps;
            sieve by = {board, CASES[i].steps, asked & 1, asked & 2, {0}};
            assert_ok(efil_back_all(board, steps, NULL, sift, &by, NULL, &error));
            efil_back_options options = {.has_margin = true,
                                         .margin = 1,
                                         .different = by.different,
                                         .symmetry = by.mirrored ? "D2|" : NULL};
            tally sum = {0};
            efil_status expected = by.sum.count ? EFIL_OK : EFIL_NO;
            assert_int_equal(efil_back_all(board, steps, &options, count_ancestor, &sum, NULL, NULL),
                             expected);
            assert_int_equal(sum.count, by.sum.count);
            efil_ancestor least = {0};
            options.goal = EFIL_GOAL_SMALLEST;
            assert_int_equal(efil_back(board, steps, &options, NULL, &least, NULL), expected);
            sum = (tally){0};
            if (least.board) count_ancestor(&sum, least.board);
            assert_int_equal(sum.least, by.sum.least);
            efil_board_free(least.board);
            efil_board_free(board);
        }
}

static efil_status attempt_search(void *context, efil_error *error) {
    tally sum = {0};
    efil_partial *partial = NULL;
    efil_find_options options = *(const efil_find_options *)context;
    if (!options.width) EFIL_TRY(efil_partial_parse("a *\n* a\n", 8, NULL, &partial, error));
    options.partial = partial;
    efil_status status = efil_find(&options, count_board, &sum, &(efil_budget){.threads = 1}, error);
    efil_partial_free(partial);
    return status;
}

static void a_search_survives_failed_allocations(void **state) {
    (void)state;
    assert_survives_faults(attempt_search,
                           &(efil_find_options){.width = 3, .height = 3, .goal = EFIL_FIND_ALL});
    assert_survives_faults(attempt_search, &(efil_find_options){.width = 3, .period = 2});
    assert_survives_faults(attempt_search, &(efil_find_options){.goal = EFIL_FIND_SMALLEST});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_boxes_equal_brute_force),
        cmocka_unit_test(still_lifes_have_their_published_count),
        cmocka_unit_test(the_densest_still_lifes_are_as_published),
        cmocka_unit_test(widths_agree_with_tall_boxes),
        cmocka_unit_test(known_patterns_are_the_smallest),
        in_new_folder(parts_and_checkpoints_change_nothing),
        cmocka_unit_test(a_full_table_is_forgotten),
        cmocka_unit_test(partial_patterns_are_completed),
        cmocka_unit_test(constrained_ancestors_are_those_of_the_full_list),
        cmocka_unit_test(a_search_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
