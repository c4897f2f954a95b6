/* The search for patterns, against brute force and published counts. */
#include "find/request.h"
#include "solve/constraints/answers.h"
#include "solve/constraints/symmetry.h"
#include "support/clock.h"
#include "support/faults.h"
#include "support/folder.h"
#include "support/support.h"

#include <efil/distribute.h>
#include <stdio.h>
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
    uint64_t cells = first, phases[4] = {0}, name = UINT64_MAX;
    for (int t = 0; t < request->period; t++) {
        if (!cells || cells & ~inside || (t && in_corner(cells) == in_corner(first))) return 0;
        phases[t] = cells;
        cells = stepped(&request->rule, cells);
    }
    int64_t shift = 8 * request->move.y + request->move.x;
    if (cells != (shift < 0 ? first >> -shift : first << shift) ||
        __builtin_popcountll(first) > request->most)
        return 0;
    if (request->glides) {
        efil_point move = request->move;
        uint64_t image = image_of(first, box, efil_mirror_along(move));
        shift = 8 * (move.y / 2) + move.x - move.x / 2;
        if (phases[request->period / 2] != (shift < 0 ? image >> -shift : image << shift)) return 0;
    }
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

static efil_status count_answer(void *context, const uint8_t *values, size_t count, efil_job *job,
                                bool *enough) {
    (void)job;
    counter *into = context;
    note_answer(&into->sum, efil_system_population(into->system, values, count));
    *enough = false;
    return EFIL_OK;
}

/* Takes the aim and the two switches for tests from `inquiry`. */
static efil_status inquire(efil_find_options options, efil_inquiry inquiry, efil_budget budget, tally *sum,
                           efil_error *error) {
    efil_statement statement;
    efil_request request;
    efil_job job;
    options.goal = inquiry.aim == EFIL_ANY_ANSWER        ? EFIL_FIND_ONE
                   : inquiry.aim == EFIL_SMALLEST_ANSWER ? EFIL_FIND_SMALLEST
                   : options.height || options.partial   ? EFIL_FIND_COPIES
                                                         : EFIL_FIND_ALL;
    EFIL_TRY(efil_job_start(&job, &budget, error));
    EFIL_TRY(efil_request_read(&options, &job, &request));
    counter into = {.system = &statement.system};
    inquiry.most = request.most;
    inquiry.take = count_answer;
    inquiry.context = &into;
    efil_status status = efil_request_state(&request, &job, &statement);
    if (status == EFIL_OK) status = efil_system_answer(&statement.system, &inquiry, &job);
    efil_statement_free(&statement, &job);
    *sum = into.sum;
    return status;
}

static tally answers(efil_find_options options, efil_inquiry inquiry, efil_budget budget) {
    tally sum = {0};
    assert_ok(inquire(options, inquiry, budget, &sum, &error));
    return sum;
}

static int learnt(efil_find_options options) {
    return answers(options, (efil_inquiry){EFIL_EVERY_ANSWER, .without_rows = true},
                   (efil_budget){.threads = 1})
        .count;
}

static tally in_parts(efil_find_options options, efil_answer_goal aim, efil_budget budget) {
    return answers(options, (efil_inquiry){aim, .split_at_once = true}, budget);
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
        {.width = 4, .height = 4, .period = 4, .move_x = -1, .move_y = 1, .symmetry = "glide"},
        {.width = 3, .height = 4, .period = 1, .move_x = -1, .rule = "B2/S"},
        {.width = 4, .height = 3, .period = 1, .move_y = 1, .rule = "B2/S"},
        {.width = 4, .height = 3, .period = 2, .rule = "B34/S34"}};
    for (size_t i = 0; i < COUNT(KNOWN); i++) assert_true(equals_brute_force(KNOWN[i], EFIL_SIMD_AUTO));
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
        efil_statement statement;
        assert_int_equal(
            efil_request_read(&(efil_find_options){.width = n, .height = n}, test_job(), &request), EFIL_OK);
        assert_int_equal(efil_request_state(&request, test_job(), &statement), EFIL_OK);
        efil_system *system = &statement.system;
        for (size_t i = 0; i < system->counted_count; i++) system->counted[i] ^= 1;
        counter into = {.system = system};
        efil_inquiry inquiry = {EFIL_SMALLEST_ANSWER, INT32_MAX, .take = count_answer, .context = &into};
        assert_int_equal(efil_system_answer(system, &inquiry, test_job()), EFIL_OK);
        assert_int_equal(n * n - into.sum.least, DENSEST[n - 2]);
        efil_statement_free(&statement, NULL);
    }
}

/* The same question of a long box. */
static tally found_in_long_box(efil_find_options options, efil_find_goal goal) {
    enum { LENGTH = 20 };
    bool sideways = llabs(options.move_x) > llabs(options.move_y);
    options.height = sideways ? options.width : LENGTH;
    options.width = sideways ? LENGTH : options.width;
    return found(options, goal);
}

/* What a long box holds, a width must; and what a width gives is checked as it is handed over. */
static void widths_agree_with_long_boxes(void **state) {
    (void)state;
    static const char *const RULES[] = {"B3/S23",   "B2/S",        "B34/S34",
                                        "B36/S245", "B2-a3/S01c2", "B37/S2-i34q"};
    efil_random random = efil_random_stream(2, 0);
    int some = 0, none = 0;
    for (int trial = 0; trial < test_rounds(200); trial++) {
        int64_t along = (int64_t)efil_random_below(&random, 5) - 2;
        int64_t across = trial % 8 || llabs(along) < 2 ? 0 : 1;
        bool sideways = along && trial % 3 == 0;
        efil_find_options options = {.width = 2 + (int64_t)efil_random_below(&random, 4),
                                     .period = 1 + efil_random_below(&random, 4),
                                     .move_x = sideways ? along : across,
                                     .move_y = sideways ? across : along,
                                     .symmetry = trial % 4 == 1 ? sideways ? "D2-" : "D2|"
                                                 : trial % 4 == 2 && llabs(along) == 2 ? "glide"
                                                                                       : NULL,
                                     .rule = RULES[efil_random_below(&random, 6)],
                                     .max_population = trial % 5 ? 0 : 6};
        if (efil_request_read(&options, test_job(), &(efil_request){0}) != EFIL_OK) continue;
        int at_any_length = found(options, EFIL_FIND_ONE).count;
        assert_int_equal(at_any_length, found_in_long_box(options, EFIL_FIND_ONE).count);
        ++*(at_any_length ? &some : &none);
        if (trial % 7 == 0)
            assert_int_equal(in_parts(options, EFIL_ANY_ANSWER, (efil_budget){.threads = 2}).count,
                             at_any_length);
        if (at_any_length && options.width * (int64_t)options.period <= 8)
            assert_int_equal(found(options, EFIL_FIND_SMALLEST).least,
                             found_in_long_box(options, EFIL_FIND_SMALLEST).least);
    }
    assert_true(some >= test_rounds(10) && none >= test_rounds(10));
}

static void known_ships_need_their_widths(void **state) {
    (void)state;
    static const struct {
        efil_find_options narrowest;
        int cells;
    } SHIPS[] = {{{.width = 5, .period = 4, .move_y = 2}, 9},
                 {{.width = 5, .period = 4, .move_x = -2, .symmetry = "glide"}, 9},
                 {{.width = 4, .period = 4, .move_x = 1, .move_y = 1}, 5},
                 {{.width = 4, .period = 4, .move_x = -1, .move_y = 1}, 5},
                 {{.width = 4, .period = 4, .move_x = -1, .move_y = -1, .symmetry = "glide"}, 5},
                 {{.width = 4, .period = 4, .move_x = 1, .move_y = -1, .symmetry = "glide"}, 5}};
    for (size_t i = 0; i < COUNT(SHIPS); i++) {
        efil_find_options options = SHIPS[i].narrowest;
        assert_int_equal(found(options, EFIL_FIND_ONE).count, 1);
        assert_int_equal(found(options, EFIL_FIND_SMALLEST).least, SHIPS[i].cells);
        options.width--;
        assert_int_equal(found(options, EFIL_FIND_ONE).count, 0);
    }
}

/* The limits leave no room for two patterns, which a box would list and a width would not. */
static void a_width_lists_what_a_long_box_does(void **state) {
    (void)state;
    static const efil_find_options FINITE[] = {
        {.width = 5, .max_population = 7},
        {.width = 4, .period = 2, .max_population = 5},
        {.width = 5, .period = 1, .move_x = 1, .rule = "B2/S", .max_population = 7},
        {.width = 5, .period = 4, .move_y = -2, .max_population = 9}};
    for (size_t i = 0; i < COUNT(FINITE); i++) {
        int count = found(FINITE[i], EFIL_FIND_ALL).count;
        assert_true(count > 0);
        assert_int_equal(count, found_in_long_box(FINITE[i], EFIL_FIND_ALL).count);
    }
    efil_find_options many = {.width = 5, .max_population = 10};
    assert_int_equal(in_parts(many, EFIL_EVERY_ANSWER, (efil_budget){.threads = 3}).count,
                     in_parts(many, EFIL_EVERY_ANSWER, (efil_budget){.threads = 1}).count);
}

/* Each run is stopped, until one ends. */
static void a_width_resumes_from_its_checkpoint(void **state) {
    (void)state;
    efil_find_options options = {.width = 6, .period = 2, .max_population = 9};
    for (efil_answer_goal aim = EFIL_EVERY_ANSWER; aim <= EFIL_SMALLEST_ANSWER; aim++) {
        if (aim == EFIL_SMALLEST_ANSWER) options = (efil_find_options){.width = 6, .period = 4, .move_y = 2};
        double start = efil_now();
        tally whole = answers(options, (efil_inquiry){.aim = aim}, (efil_budget){.threads = 1}), sum = {0};
        efil_budget budget = {.seconds = (efil_now() - start) / 4};
        efil_status status = EFIL_OUT_OF_TIME;
        for (int run = 0; status == EFIL_OUT_OF_TIME; run++, budget.seconds *= 1.2) {
            budget.threads = 1 + run % 2;
            assert_ok(efil_checkpoint_open(aim == EFIL_EVERY_ANSWER ? "every" : "least", &budget.checkpoint,
                                           &error));
            status = inquire(options, (efil_inquiry){aim, .split_at_once = run % 4 == 3}, budget, &sum, NULL);
            assert_ok(efil_checkpoint_close(budget.checkpoint, &error));
        }
        assert_int_equal(status, EFIL_OK);
        assert_int_equal(sum.count, whole.count);
        assert_int_equal(sum.least, whole.least);
    }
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
    for (int without_rows = 0; without_rows < 2; without_rows++) {
        efil_find_options options = {.width = 6 - without_rows, .height = 6 - 2 * without_rows, .period = 2};
        efil_inquiry inquiry = {EFIL_EVERY_ANSWER, .split_at_once = true, .without_rows = without_rows};
        tally whole = found(options, EFIL_FIND_COPIES);
        assert_int_equal(answers(options, inquiry, (efil_budget){.threads = 3}).count, whole.count);
        for (; inquiry.aim <= EFIL_SMALLEST_ANSWER; inquiry.aim++) {
            for (int run = 0; run < 2; run++) {
                efil_budget budget = {.threads = 2 - run};
                assert_ok(efil_checkpoint_open("saved", &budget.checkpoint, &error));
                tally sum = answers(options, inquiry, budget);
                assert_int_equal(sum.least, whole.least);
                assert_int_equal(sum.count, inquiry.aim == EFIL_EVERY_ANSWER ? whole.count : 1);
                assert_ok(efil_checkpoint_close(budget.checkpoint, &error));
            }
            assert_int_equal(remove("saved"), 0);
        }
    }
}

static void a_full_table_is_forgotten(void **state) {
    (void)state;
    efil_budget little = {.threads = 1, .memory = 6 << 20};
    efil_find_options options = {.width = 7, .period = 4, .move_y = 1};
    tally sum = {0};
    assert_int_equal(efil_find(&options, count_board, &sum, &little, NULL), EFIL_NO);
    little = (efil_budget){.threads = 2, .memory = 6 << 20};
    options = (efil_find_options){.width = 11, .period = 5, .move_y = 1, .symmetry = "D2|"};
    assert_int_equal(efil_find(&options, count_board, &sum, &little, NULL), EFIL_NO);
    little.threads = 1;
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

static efil_status attempt_in_parts(void *context, efil_error *error) {
    const efil_find_options *options = context;
    efil_inquiry inquiry = {EFIL_EVERY_ANSWER, .split_at_once = true, .without_rows = options->height == 2};
    efil_budget budget = {.threads = 2};
    tally sum = {0};
    (void)remove("saved");
    if (!options->height) EFIL_TRY(efil_checkpoint_open("saved", &budget.checkpoint, error));
    efil_status status = inquire(*options, inquiry, budget, &sum, error);
    if (budget.checkpoint) efil_checkpoint_close(budget.checkpoint, NULL);
    if (status == EFIL_OK) assert_true(sum.count > 0);
    return status;
}

static void a_search_survives_failed_allocations(void **state) {
    (void)state;
    assert_survives_faults(attempt_search,
                           &(efil_find_options){.width = 3, .height = 3, .goal = EFIL_FIND_ALL});
    assert_survives_faults(attempt_search, &(efil_find_options){.width = 3, .period = 2});
    assert_survives_faults(attempt_search, &(efil_find_options){.width = 2, .goal = EFIL_FIND_SMALLEST});
    assert_survives_faults(attempt_in_parts, &(efil_find_options){.width = 2, .max_population = 4});
    assert_survives_faults(attempt_in_parts,
                           &(efil_find_options){.width = 3, .height = 2, .max_population = 4});
    assert_survives_faults(attempt_in_parts, &(efil_find_options){.width = 3, .height = 3});
    assert_survives_faults(attempt_search, &(efil_find_options){.goal = EFIL_FIND_SMALLEST});
}

typedef struct stopped_search {
    efil_find_options options;
    tally whole;
    char file[1 << 16];
    size_t size;
} stopped_search;

static efil_status find_from_checkpoint(const efil_find_options *options, double seconds, tally *sum,
                                        bool *in_hand, efil_error *error) {
    efil_budget budget = {.threads = 1, .seconds = seconds};
    *sum = (tally){0};
    EFIL_TRY(efil_checkpoint_open("saved", &budget.checkpoint, error));
    efil_status status = efil_find(options, count_board, sum, &budget, error);
    *in_hand = efil_checkpoint_has_work_in_hand(budget.checkpoint);
    efil_status closed = efil_checkpoint_close(budget.checkpoint, status == EFIL_OK ? error : NULL);
    return status == EFIL_OK ? closed : status;
}

/* A run that fails must leave the checkpoint as it was, or one from which the next finds everything. */
static efil_status attempt_to_resume(void *context, efil_error *failure) {
    const stopped_search *search = context;
    tally sum;
    write_file("saved", search->file, search->size);
    efil_status status = find_from_checkpoint(&search->options, 0, &sum, &(bool){false}, failure);
    size_t size;
    const char *left = read_file("saved", &size);
    if (status != EFIL_OK && size == search->size && !memcmp(left, search->file, size)) return status;
    if (status != EFIL_OK) assert_ok(find_from_checkpoint(&search->options, 0, &sum, &(bool){false}, &error));
    assert_memory_equal(&sum, &search->whole, sizeof sum);
    return status;
}

static void restoring_a_width_survives_failed_allocations(void **state) {
    (void)state;
    static stopped_search search;
    for (efil_find_goal goal = EFIL_FIND_SMALLEST; goal <= EFIL_FIND_ALL; goal++) {
        search.options = (efil_find_options){.width = 3, .max_population = 5, .goal = goal};
        search.whole = found(search.options, goal);
        tally sum = {0};
        bool in_hand = false;
        /* It is stopped as soon as it has saved an answer, and some work beside it. */
        use_counting_clock();
        for (int readings = 1; !sum.count || !in_hand; readings += 1 + readings / 8) {
            (void)remove("saved");
            assert_int_equal(find_from_checkpoint(&search.options, readings, &sum, &in_hand, NULL),
                             EFIL_OUT_OF_TIME);
        }
        use_real_clock(NULL);
        const char *file = read_file("saved", &search.size);
        memcpy(search.file, file, search.size);
        assert_survives_faults(attempt_to_resume, &search);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_boxes_equal_brute_force),
        cmocka_unit_test(still_lifes_have_their_published_count),
        cmocka_unit_test(the_densest_still_lifes_are_as_published),
        cmocka_unit_test(widths_agree_with_long_boxes),
        cmocka_unit_test(known_ships_need_their_widths),
        cmocka_unit_test(a_width_lists_what_a_long_box_does),
        in_new_folder(a_width_resumes_from_its_checkpoint),
        cmocka_unit_test(known_patterns_are_the_smallest),
        in_new_folder(parts_and_checkpoints_change_nothing),
        cmocka_unit_test(a_full_table_is_forgotten),
        cmocka_unit_test(partial_patterns_are_completed),
        in_new_folder(a_search_survives_failed_allocations),
        in_new_folder(restoring_a_width_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
