/* Bulk cells, editing, comparing and snapshots, against a plain array of cells. */
#include "support/faults.h"
#include "support/support.h"

#include "base/integer.h"
#include "board/tree/tree.h"

#include <efil.h>
#include <string.h>

/* Every pattern of these tests stays in a square of this side about the origin. */
enum { SIDE = 512, HALF = SIDE / 2, REACH = 70 };
static const efil_rect FIELD = {-HALF, -HALF, SIDE, SIDE};

typedef struct model {
    uint8_t cells[SIDE][SIDE];
} model;

#define AT(plain, x, y) (plain).cells[(y) + HALF][(x) + HALF]
#define EACH_CELL(rect)                                                                                      \
    for (int64_t y = (rect).top; y < (rect).top + (rect).height; y++)                                        \
        for (int64_t x = (rect).left; x < (rect).left + (rect).width; x++)

static model expected, others, found;

static int64_t between(efil_random *random, int64_t low, int64_t high) {
    return low + (int64_t)efil_random_below(random, (uint64_t)(high - low + 1));
}

static efil_rect random_rect(efil_random *random) {
    efil_rect rect = {between(random, -REACH, 0), 0, 0, 0};
    rect.top = between(random, -REACH, 0);
    rect.width = between(random, 1, 2 * REACH);
    rect.height = between(random, 1, 2 * REACH);
    return rect;
}

enum { DENSE, SPARSE, WITH_UNKNOWN, FORMS };

/* Made without the calls under test. */
static efil_board *make_board(efil_random *random, efil_rect frame, uint64_t form, efil_surface surface,
                              model *plain) {
    efil_board *board = random_board(random, frame.width, frame.height, 0.3, NULL, surface);
    board->frame = frame;
    if (form == WITH_UNKNOWN)
        assert_ok(efil_bitmap_new(&board->unknown, frame.width, frame.height, test_job()));
    memset(plain, 0, sizeof *plain);
    EACH_CELL(frame) {
        bool live = efil_bitmap_get(&board->cells, x - frame.left, y - frame.top);
        bool unknown = form == WITH_UNKNOWN && !live && efil_random_below(random, 8) == 0;
        if (unknown) efil_bitmap_put(&board->unknown, x - frame.left, y - frame.top, true);
        AT(*plain, x, y) = unknown ? EFIL_UNSPECIFIED : live;
    }
    if (form == SPARSE) assert_ok(efil_board_make_sparse(board, test_job()));
    return board;
}

static void assert_holds(const efil_board *board, const model *plain) {
    assert_ok(efil_board_get_cells(board, FIELD, EFIL_PACK_BYTES, found.cells, SIDE, NULL, &error));
    assert_true(memcmp(&found, plain, sizeof found) == 0);
    efil_rect box, frame;
    assert_ok(efil_board_box(board, test_job(), &box));
    assert_true(efil_rect_holds(efil_board_frame(board, &frame) ? frame : FIELD, box));
}

static bool equal(const efil_board *a, const efil_board *b) {
    bool same = false;
    assert_ok(efil_board_equal(a, b, NULL, &same, &error));
    return same;
}

static uint64_t hash_of(const efil_board *board) {
    uint64_t hash = 0;
    assert_ok(efil_board_hash(board, NULL, &hash, &error));
    return hash;
}

static efil_output *snapshot_of(const efil_board *board) {
    efil_output *output = NULL;
    assert_ok(efil_output_open_memory(&output, &error));
    assert_ok(efil_board_snapshot(board, output, NULL, &error));
    return output;
}

static void move(efil_board *board, efil_int dx, efil_int dy) {
    assert_ok(efil_board_move(board, &dx, &dy, NULL, &error));
}

static void rectangles_come_out_and_go_in(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 72; seed++) {
        efil_random random = {seed};
        efil_budget budget = {.simd = (efil_simd)(seed / FORMS % 6)};
        if (!efil_simd_available(budget.simd)) continue;
        efil_rect frame = random_rect(&random), window = seed % 5 ? random_rect(&random) : frame;
        efil_board *board = make_board(&random, frame, seed % FORMS, EFIL_PLANE, &expected);

        /* Upside down, to try a negative stride. */
        memset(&others, 9, sizeof others);
        uint8_t *first_row = others.cells[window.height - 1];
        assert_ok(efil_board_get_cells(board, window, EFIL_PACK_BYTES, first_row, -SIDE, &budget, &error));
        EACH_CELL(window) {
            uint8_t *row = others.cells[window.top + window.height - 1 - y];
            assert_true(row[x - window.left] == AT(expected, x, y) && row[window.width] == 9);
            AT(expected, x, y) = row[x - window.left] = (uint8_t)efil_random_below(&random, 2 + seed % 2);
        }
        assert_ok(efil_board_set_cells(board, window, EFIL_PACK_BYTES, first_row, -SIDE, &budget, &error));
        assert_holds(board, &expected);

        memset(&others, 0xFF, sizeof others);
        EACH_CELL(window) {
            AT(expected, x, y) = (uint8_t)efil_random_below(&random, 2);
            uint8_t *byte = &others.cells[y - window.top][(x - window.left) / 8];
            if (!AT(expected, x, y)) *byte ^= (uint8_t)(1 << (x - window.left) % 8);
        }
        assert_ok(efil_board_set_cells(board, window, EFIL_PACK_BITS, others.cells, SIDE, &budget, &error));
        assert_holds(board, &expected);
        assert_ok(efil_board_get_cells(board, window, EFIL_PACK_BITS, found.cells, SIDE, &budget, &error));
        EACH_CELL(window) {
            int bit = found.cells[y - window.top][(x - window.left) / 8] >> (x - window.left) % 8 & 1;
            assert_true(bit == AT(expected, x, y));
        }
        efil_board_free(board);
    }
}

static void lists_come_out_and_go_in(void **unused) {
    (void)unused;
    static efil_point points[4 * REACH * REACH + 200];
    for (uint64_t seed = 0; seed < 36; seed++) {
        efil_random random = {seed};
        efil_board *board = make_board(&random, random_rect(&random), seed % FORMS, EFIL_PLANE, &expected);
        efil_cell cell = (efil_cell)(seed / FORMS % 3);
        size_t count = seed % 2 ? 3 : 200, listed = 0;
        for (size_t i = 0; i < count; i++) {
            points[i].x = between(&random, -HALF, HALF - 1);
            points[i].y = between(&random, -REACH, i % 2 ? REACH : HALF - 1);
            AT(expected, points[i].x, points[i].y) = (uint8_t)cell;
        }
        assert_ok(efil_board_set_points(board, points + 1, count - 1, cell, NULL, &error));
        assert_ok(efil_board_set_cell(board, points[0].x, points[0].y, cell, &error));
        assert_holds(board, &expected);
        assert_int_equal(efil_board_cell(board, points[0].x, points[0].y), cell);

        assert_ok(efil_board_get_points(board, points, sizeof points / sizeof *points, &count, NULL, &error));
        EACH_CELL(FIELD) {
            if (AT(expected, x, y) != EFIL_LIVE) continue;
            assert_true(points[listed].x == x && points[listed].y == y);
            listed++;
        }
        assert_int_equal(count, listed);
        assert_int_equal(efil_board_get_points(board, points, count - 1, &count, NULL, NULL), EFIL_BAD_INPUT);
        efil_board_free(board);
    }
}

static void boards_combine_cell_by_cell(void **unused) {
    (void)unused;
    /* By operation, the board's cell and the other's. */
    static const uint8_t results[4][3][2] = {{{0, 1}, {1, 1}, {2, 1}},
                                             {{0, 0}, {0, 1}, {0, 2}},
                                             {{0, 1}, {1, 0}, {2, 2}},
                                             {{0, 0}, {1, 0}, {2, 0}}};
    for (uint64_t seed = 0; seed < 90; seed++) {
        efil_random random = {seed};
        efil_operation operation = (efil_operation)(seed % 5);
        efil_rect from = random_rect(&random), to = from;
        uint64_t others_form = seed / 15 % (operation == EFIL_REPLACE ? FORMS : WITH_UNKNOWN);
        efil_board *board =
            make_board(&random, random_rect(&random), seed / 5 % FORMS, EFIL_PLANE, &expected);
        efil_board *other = make_board(&random, from, others_form, EFIL_PLANE, &others);
        if (seed < 45) {
            assert_ok(efil_board_combine(board, other, operation, NULL, &error));
        } else {
            to.left = between(&random, -HALF, REACH);
            to.top = between(&random, -HALF, REACH);
            assert_ok(efil_board_paste(board, other, to.left, to.top, operation, NULL, &error));
        }
        EACH_CELL(FIELD) {
            bool covered = efil_rect_has_cell(to, x, y);
            uint8_t cell = covered ? AT(others, x - to.left + from.left, y - to.top + from.top) : 0;
            uint8_t *own = &AT(expected, x, y);
            *own = operation != EFIL_REPLACE ? results[operation][*own][cell] : covered ? cell : *own;
        }
        assert_holds(board, &expected);
        assert_ok(efil_board_combine(board, board, EFIL_REPLACE, NULL, &error));
        assert_holds(board, &expected);
        efil_board_free(board);
        efil_board_free(other);
    }
}

static void boxes_are_filled_and_cropped(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 45; seed++) {
        efil_random random = {seed};
        efil_board *board = make_board(&random, random_rect(&random), seed % FORMS, EFIL_PLANE, &expected);
        efil_rect rect = seed % 4 ? random_rect(&random) : (efil_rect){-64, -3, 128, 32}, frame;
        efil_box box = efil_box_of(rect);
        efil_cell cell = (efil_cell)(seed / FORMS % 3);
        assert_ok(efil_board_fill(board, &box, cell, NULL, &error));
        EACH_CELL(rect) AT(expected, x, y) = (uint8_t)cell;
        assert_holds(board, &expected);

        rect = random_rect(&random);
        box = efil_box_of(rect);
        assert_ok(efil_board_crop(board, &box, NULL, &error));
        EACH_CELL(FIELD) if (!efil_rect_has_cell(rect, x, y)) AT(expected, x, y) = 0;
        assert_holds(board, &expected);
        assert_true(efil_board_frame(board, &frame) && efil_rect_equal(frame, rect));
        assert_ok(efil_board_reframe(board, NULL, NULL, &error));
        assert_ok(efil_board_reframe(board, &FIELD, NULL, &error));
        assert_holds(board, &expected);
        efil_board_free(board);
    }
}

static void boards_move_and_turn(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 48; seed++) {
        efil_random random = {seed};
        efil_rect frame = random_rect(&random);
        bool wraps = seed >= 24;
        efil_board *board =
            make_board(&random, frame, seed % FORMS, wraps ? EFIL_TORUS : EFIL_PLANE, &others);
        int64_t dx = between(&random, -REACH, REACH), dy = between(&random, -REACH, REACH);
        efil_transform transform = (efil_transform)(seed % 8);
        move(board, efil_int_of(dx), efil_int_of(dy));
        assert_ok(efil_board_transform(board, transform, NULL, &error));
        memset(&expected, 0, sizeof expected);
        EACH_CELL(frame) {
            int64_t across = (x - frame.left + wraps * (dx + REACH * frame.width)) % frame.width;
            int64_t down = (y - frame.top + wraps * (dy + REACH * frame.height)) % frame.height;
            if (transform & 1) across = frame.width - 1 - across;
            if (transform & 2) down = frame.height - 1 - down;
            AT(expected, frame.left + !wraps * dx + (transform & 4 ? down : across),
               frame.top + !wraps * dy + (transform & 4 ? across : down)) = AT(others, x, y);
        }
        assert_holds(board, &expected);
        efil_board_free(board);
    }
    efil_board *corner = board_of_rows("**./...", NULL, EFIL_BOUNDED);
    efil_board *turned = board_of_rows(".*/.*/..", NULL, EFIL_BOUNDED);
    assert_ok(efil_board_transform(corner, EFIL_ROTATE_90, NULL, &error));
    assert_true(equal(corner, turned));
    efil_board_free(corner);
    efil_board_free(turned);
}

static void a_turned_grid_runs_as_the_grid_does(void **unused) {
    (void)unused;
    const char *rules[] = {"B3/S23:T9+2,7", "B3/S23:T9,7-3", "B3/S23:K9*,7", "B3/S23:C9,7"};
    for (uint64_t seed = 0; seed < 32; seed++) {
        efil_board *first = random_board(&(efil_random){seed}, 9, 7, 0.4, rules[seed / 8], 0);
        efil_board *second = copy_of(first);
        reference_step(first, 3);
        assert_ok(efil_board_transform(first, (efil_transform)(seed % 8), NULL, &error));
        assert_ok(efil_board_transform(second, (efil_transform)(seed % 8), NULL, &error));
        reference_step(second, 3);
        assert_true(equal(first, second));
        efil_board_free(first);
        efil_board_free(second);
    }
}

static void equality_and_hashes_ignore_the_form(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 36; seed++) {
        efil_random random = {seed};
        efil_rect frame = random_rect(&random);
        efil_board *board = make_board(&random, frame, seed % FORMS, EFIL_PLANE, &expected);
        efil_board *other = copy_of(board);
        assert_ok(
            efil_board_make_dense_on(other, efil_rect_grown(frame, between(&random, 0, 9)), test_job()));
        if (seed % FORMS != WITH_UNKNOWN && seed % 2) assert_ok(efil_board_make_sparse(other, test_job()));
        assert_true(equal(board, other) && hash_of(board) == hash_of(other));

        /* Two cells change places, which keeps the population and mostly the box. */
        int64_t x = frame.left + frame.width / 2, y = frame.top + frame.height / 2;
        assert_ok(efil_board_set_cell(board, x, y, EFIL_LIVE, &error));
        assert_ok(efil_board_set_cell(board, x + 1, y, EFIL_DEAD, &error));
        assert_ok(efil_board_set_cell(other, x, y, EFIL_DEAD, &error));
        assert_ok(efil_board_set_cell(other, x + 1, y, EFIL_LIVE, &error));
        assert_true(!equal(board, other) && hash_of(board) != hash_of(other));
        efil_board_free(board);
        efil_board_free(other);
    }
    efil_board *centred = board_of_rows("*../.*?", "B3/S23:T3,2", 0);
    efil_board *cornered = board_of_rows("*../.*?", NULL, EFIL_TORUS);
    efil_board *known = board_of_rows("*../.*.", NULL, EFIL_TORUS);
    assert_true(equal(centred, cornered) && hash_of(centred) == hash_of(cornered) && !equal(known, centred));
    assert_ok(efil_board_combine(centred, known, EFIL_REPLACE, NULL, &error));
    assert_true(equal(centred, known));
    assert_ok(efil_board_override(known, &(efil_overrides){.rule = "B36/S23"}, NULL, &error));
    assert_false(equal(centred, known));
    efil_board_free(centred);
    efil_board_free(cornered);
    efil_board_free(known);
}

static efil_int population_of(const efil_board *board) {
    efil_stats stats;
    assert_ok(efil_board_measure(board, NULL, &stats, &error));
    return stats.population;
}

/* 2^40 gliders, and a copy so far off that no square of the tree lines up with it. */
static void huge_patterns_cost_their_distinct_squares(void **unused) {
    (void)unused;
    efil_board *gliders = board_of_rows(".*./..*/***", NULL, EFIL_PLANE), *glider = copy_of(gliders);
    efil_int zero = efil_int_of(0), apart = efil_int_of(8);
    for (int doubling = 0; doubling < 40; doubling++) {
        efil_board *copy = copy_of(gliders);
        move(copy, doubling % 2 ? zero : apart, doubling % 2 ? apart : zero);
        assert_ok(efil_board_combine(gliders, copy, EFIL_UNITE, NULL, &error));
        efil_board_free(copy);
        if (doubling % 2) apart = efil_int_shift_left(&apart, 1);
    }
    efil_int population = population_of(gliders), all = efil_int_of((int64_t)5 << 40);
    assert_memory_equal(&population, &all, sizeof all);

    efil_board *edited = copy_of(gliders);
    efil_int far = efil_int_power_of_two(1000);
    far = efil_int_add_small(&far, 3);
    efil_int back = efil_int_subtract(&zero, &far);
    move(edited, far, back);
    assert_true(!equal(edited, gliders) && hash_of(edited) != hash_of(gliders));
    assert_ok(efil_board_combine(edited, gliders, EFIL_XOR, NULL, &error));
    for (int turn = 0; turn < 4; turn++)
        assert_ok(efil_board_transform(edited, EFIL_ROTATE_90, NULL, &error));
    assert_ok(efil_board_combine(edited, gliders, EFIL_SUBTRACT, NULL, &error));
    move(edited, back, far);
    assert_true(equal(edited, gliders) && hash_of(edited) == hash_of(gliders));

    efil_box one = efil_box_of((efil_rect){8000, 80000, 5, 5});
    assert_ok(efil_board_crop(edited, &one, NULL, &error));
    move(edited, efil_int_of(-8000), efil_int_of(-80000));
    assert_true(equal(edited, glider));

    efil_box vast = {back, back, far, efil_int_of(7)};
    assert_ok(efil_board_fill(glider, &vast, EFIL_LIVE, NULL, &error));
    all = efil_int_multiply(&far, &vast.height);
    all = efil_int_add_small(&all, 5);
    population = population_of(glider);
    assert_memory_equal(&population, &all, sizeof all);
    efil_board_free(gliders);
    efil_board_free(glider);
    efil_board_free(edited);
}

static void many_edits_leave_a_small_tree(void **unused) {
    (void)unused;
    efil_board *board = board_of_rows("*", NULL, EFIL_PLANE);
    for (int64_t i = 1; i < 1500; i++) {
        assert_ok(efil_board_set_cell(board, i << 20, i * i, EFIL_LIVE, &error));
        assert_ok(efil_board_set_cell(board, i << 20, i * i, EFIL_DEAD, &error));
    }
    assert_true(board->tree && efil_tree_stored(board->tree) < 5000);
    efil_board_free(board);
}

static void settings_change(void **unused) {
    (void)unused;
    efil_board *board = board_of_rows(".*./..*/***", NULL, EFIL_PLANE);
    move(board, efil_int_of(100), efil_int_of(100));
    assert_ok(efil_board_override(board, &(efil_overrides){.rule = "B36/S23:K5*,3"}, NULL, &error));
    efil_board *wanted = board_of_rows("..*../...*./.***.", "B36/S23:K5*,3", 0);
    assert_true(equal(board, wanted));
    efil_overrides wider = {.surface = EFIL_TORUS, .width = 7, .height = 3};
    assert_ok(efil_board_override(board, &wider, NULL, &error));
    assert_true(same_cells(board, wanted) && board->topology.surface == EFIL_TORUS);
    assert_ok(efil_board_reframe(board, &wanted->frame, NULL, &error));
    assert_ok(efil_board_set_topology(board, &wanted->topology, NULL, &error));
    assert_true(equal(board, wanted));

    efil_rule highlife = {0};
    memcpy(highlife.table, board->rule.table, sizeof highlife.table);
    efil_board_set_rule(wanted, &highlife);
    assert_true(wanted->rule.totalistic && wanted->rule.birth == (1 << 3 | 1 << 6));
    efil_int late = efil_int_power_of_two(1024);
    assert_ok(efil_board_set_generation(board, &late, &error));
    assert_memory_equal(efil_board_generation(board), &late, sizeof late);
    efil_board_free(board);
    efil_board_free(wanted);
}

#define assert_refused(call) assert_int_equal(call, EFIL_BAD_INPUT)

static void a_refused_edit_changes_nothing(void **unused) {
    (void)unused;
    for (uint64_t form = 0; form < FORMS; form++) {
        efil_rect grid = {0, 0, 20, 10}, small = {0, 0, 2, 2};
        efil_board *board = make_board(&(efil_random){form}, grid, form, EFIL_BOUNDED, &expected);
        efil_output *before = snapshot_of(board);
        efil_int far = efil_int_of(15), too_far = efil_int_power_of_two(1300), negative = efil_int_of(-1);
        efil_box off = efil_box_of((efil_rect){19, 0, 2, 1}), empty = efil_box_of((efil_rect){0});
        assert_refused(efil_board_set_cell(board, 20, 0, EFIL_LIVE, NULL));
        assert_refused(efil_board_set_cell(board, INT64_MAX, INT64_MIN, EFIL_UNSPECIFIED, NULL));
        assert_refused(efil_board_set_cell(board, 0, 0, (efil_cell)3, NULL));
        assert_refused(efil_board_set_cells(board, small, EFIL_PACK_BYTES, "\1\1\1\3", 2, NULL, NULL));
        assert_refused(
            efil_board_set_cells(board, (efil_rect){0, 0, -1, 1}, EFIL_PACK_BITS, "", 1, NULL, NULL));
        assert_refused(
            efil_board_set_points(board, (efil_point[]){{0, 0}, {-1, 0}}, 2, EFIL_LIVE, NULL, NULL));
        assert_refused(efil_board_fill(board, &off, EFIL_LIVE, NULL, NULL));
        assert_refused(efil_board_paste(board, board, 15, 0, EFIL_REPLACE, NULL, NULL));
        assert_refused(efil_board_crop(board, &empty, NULL, NULL));
        assert_refused(efil_board_reframe(board, &small, NULL, NULL));
        assert_refused(efil_board_move(board, &far, &far, NULL, NULL));
        assert_refused(efil_board_move(board, &too_far, &far, NULL, NULL));
        assert_refused(efil_board_transform(board, (efil_transform)8, NULL, NULL));
        assert_refused(efil_board_set_topology(board, &(efil_topology){.surface = EFIL_SPHERE}, NULL, NULL));
        assert_refused(efil_board_override(board, &(efil_overrides){.width = 2, .height = 2}, NULL, NULL));
        assert_refused(efil_board_set_generation(board, &negative, NULL));
        efil_output *after = snapshot_of(board);
        size_t size = 0;
        const char *bytes = efil_output_bytes(before, &size);
        assert_memory_equal(bytes, efil_output_bytes(after, NULL), size);
        efil_output_free(before);
        efil_output_free(after);
        efil_board_free(board);
    }
    efil_board *board;
    assert_int_equal(efil_board_new(1 << 20, 1 << 10, NULL, &(efil_budget){.memory = 1 << 20}, &board, NULL),
                     EFIL_OUT_OF_MEMORY);
}

static void snapshots_keep_everything_and_refuse_damage(void **unused) {
    (void)unused;
    const char *texts[] = {
        "#N Name\n#O Author\n#C One\n#C Two\n#CXRLE Gen=77\nx=3,y=3,rule=B36/S23:K8*+1,6\nbo$3o!",
        "x = 3, y = 3\no4000000000$3o!", "!Name: gaps\n.O?\nO..\n", "x=0,y=0\n!"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        efil_board *board = NULL, *restored = NULL;
        assert_ok(efil_board_parse(texts[i], NULL, NULL, &board, &error));
        efil_output *output = snapshot_of(board);
        size_t size = 0;
        char *bytes = (char *)efil_output_bytes(output, &size);
        assert_ok(efil_board_restore(bytes, size, NULL, &restored, &error));
        assert_true(equal(board, restored) && board->format == restored->format);
        assert_true(board->has_frame == restored->has_frame);
        assert_true(!board->has_frame || efil_rect_equal(board->frame, restored->frame));
        assert_memory_equal(&board->generation, &restored->generation, sizeof board->generation);
        assert_memory_equal(&board->style, &restored->style, sizeof board->style);
        assert_string_equal(efil_board_name(board), efil_board_name(restored));
        assert_string_equal(efil_board_author(board), efil_board_author(restored));
        assert_string_equal(efil_board_comments(board), efil_board_comments(restored));
        efil_board_free(restored);
        for (size_t at = 0; at < size; at++) {
            assert_refused(efil_board_restore(bytes, at, NULL, &restored, NULL));
            bytes[at] ^= 0x41;
            efil_status status = efil_board_restore(bytes, size, NULL, &restored, NULL);
            bytes[at] ^= 0x41;
            assert_true(status == EFIL_BAD_INPUT || (status == EFIL_OK && equal(restored, restored)));
            if (status == EFIL_OK) efil_board_free(restored);
        }
        efil_output_free(output);
        efil_board_free(board);
    }
}

/* Users keep these, so this one is spelt out: Life on a 2x1 torus at generation 5, with one live cell. */
static void a_snapshot_of_version_1_opens(void **unused) {
    (void)unused;
    uint64_t words[] = {0x0A0D6C69666589, 1, 1, 2, [12] = 3, 0, 0, 0, 0, 2, 1, 1, 5, 0, 0, 0, 0, 0, 2};
    efil_board *wanted = board_of_rows(".*", NULL, EFIL_TORUS), *board = NULL;
    memcpy(words + 4, wanted->rule.table, sizeof wanted->rule.table);
    assert_ok(efil_board_restore(words, sizeof words, NULL, &board, &error));
    assert_true(equal(board, wanted) && board->generation.words[0] == 5 && board->format == EFIL_FORMAT_RLE);
    efil_board_free(board);
    efil_board_free(wanted);
}

enum { EDITS = 13 };

typedef struct trial {
    efil_board *board, *other;
    efil_output *snapshot;
    int edit;
} trial;

static efil_status apply_edit(const trial *test, efil_board *board, efil_error *error) {
    efil_box box = efil_box_of((efil_rect){-9, -9, 30, 30});
    efil_point points[] = {{900, 900}, {-9, 2}};
    efil_int near = efil_int_of(3);
    efil_board *restored = NULL;
    efil_status status;
    size_t size = 0;
    bool same;
    switch (test->edit) {
    case 0:
        return efil_board_set_cells(board, (efil_rect){-1, 0, 2, 1}, EFIL_PACK_BYTES, "\1\2", 2, NULL, error);
    case 1: return efil_board_set_points(board, points, 2, EFIL_LIVE, NULL, error);
    case 2: return efil_board_fill(board, &box, EFIL_LIVE, NULL, error);
    case 3: return efil_board_paste(board, test->other, 5, 5, EFIL_REPLACE, NULL, error);
    case 4: return efil_board_combine(board, test->other, EFIL_INTERSECT, NULL, error);
    case 5: return efil_board_crop(board, &box, NULL, error);
    case 6: return efil_board_transform(board, EFIL_ROTATE_90, NULL, error);
    case 7: return efil_board_override(board, &(efil_overrides){.rule = "B3/S23:T90,90"}, NULL, error);
    case 8: return efil_board_equal(board, test->board, NULL, &same, error);
    case 9: return efil_board_hash(board, NULL, &(uint64_t){0}, error);
    case 10: return efil_board_get_cells(board, FIELD, EFIL_PACK_BYTES, found.cells, SIDE, NULL, error);
    case 11: return efil_board_move(board, &near, &near, NULL, error);
    default: {
        const char *bytes = efil_output_bytes(test->snapshot, &size);
        status = efil_board_restore(bytes, size, NULL, &restored, error);
        efil_board_free(restored);
        return status;
    }
    }
}

static efil_status attempt_edit(void *context, efil_error *error) {
    const trial *test = context;
    efil_board *board;
    EFIL_TRY(efil_board_copy(test->board, NULL, &board, error));
    efil_status status = apply_edit(test, board, error);
    if (status != EFIL_OK) {
        assert_true(equal(board, test->board) && efil_rect_equal(board->frame, test->board->frame));
        assert_int_equal(apply_edit(test, board, NULL), EFIL_OK);
    }
    efil_board_free(board);
    return status;
}

static void a_failed_allocation_changes_nothing(void **unused) {
    (void)unused;
    for (uint64_t form = 0; form < FORMS; form++)
        for (int edit = 0; edit < EDITS; edit++) {
            efil_random random = {form};
            efil_rect frame = {0, 0, 70, 20};
            trial test = {.edit = edit};
            test.board = make_board(&random, frame, form, edit == 11 ? EFIL_TORUS : EFIL_PLANE, &expected);
            test.other = make_board(&random, frame, form ? DENSE : SPARSE, EFIL_PLANE, &others);
            test.snapshot = snapshot_of(test.board);
            efil_output_bytes(test.snapshot, NULL);
            assert_survives_faults(attempt_edit, &test);
            efil_output_free(test.snapshot);
            efil_board_free(test.board);
            efil_board_free(test.other);
        }
}

static void a_thin_frame_costs_nothing_for_its_length(void **state) {
    (void)state;
    const int64_t length = (int64_t)1 << 60;
    const efil_rect frames[] = {{0, 0, 1, 1 << 22}, {0, 0, 0, length}, {0, 0, length, 0}};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        const efil_budget budget = {.memory = 1 << 20};
        efil_board *board;
        efil_box box = efil_box_of(frames[i]);
        assert_ok(efil_board_new(3, 3, &(efil_overrides){.surface = EFIL_PLANE}, NULL, &board, &error));
        uint64_t empty = hash_of(board);
        assert_ok(efil_board_crop(board, &box, &budget, &error));
        assert_non_null(board->tree);
        assert_ok(efil_board_transform(board, EFIL_TRANSPOSE, &budget, &error));
        assert_int_equal(hash_of(board), empty);
        efil_board_free(board);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_come_out_and_go_in),
        cmocka_unit_test(lists_come_out_and_go_in),
        cmocka_unit_test(boards_combine_cell_by_cell),
        cmocka_unit_test(boxes_are_filled_and_cropped),
        cmocka_unit_test(boards_move_and_turn),
        cmocka_unit_test(a_turned_grid_runs_as_the_grid_does),
        cmocka_unit_test(equality_and_hashes_ignore_the_form),
        cmocka_unit_test(huge_patterns_cost_their_distinct_squares),
        cmocka_unit_test(many_edits_leave_a_small_tree),
        cmocka_unit_test(a_thin_frame_costs_nothing_for_its_length),
        cmocka_unit_test(settings_change),
        cmocka_unit_test(a_refused_edit_changes_nothing),
        cmocka_unit_test(snapshots_keep_everything_and_refuse_damage),
        cmocka_unit_test(a_snapshot_of_version_1_opens),
        cmocka_unit_test(a_failed_allocation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
