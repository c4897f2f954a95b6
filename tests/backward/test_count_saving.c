/* Counts that are stopped, and go on from their snapshots or bookmarks. */
#include "support/faults.h"
#include "support/folder.h"
#include "support/parents.h"

#include "backward/count/elimination/elimination.h"
#include "backward/count/graph/trace.h"
#include "backward/count/lists/lists.h"
#include "backward/count/pins.h"
#include "backward/count/table/dense.h"
#include "distribute/checkpoint.h"

#include <efil/count.h>
#include <efil/distribute.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char PATH[] = "saved";

/* One method, whatever the forecast. */
typedef struct sweep {
    efil_board *board;
    bool dense;
    size_t memory;
    bool saves_at_once;

    efil_problem problem;
    efil_layout layout;
    char *expected;
} sweep;

static void lay_out(sweep *sweeping) {
    assert_ok(efil_count(sweeping->board, 0, NULL, NULL, &sweeping->expected, &error));
    assert_ok(efil_problem_of_board(&sweeping->problem, sweeping->board, 0, test_job()));
    assert_ok(efil_layout_start(&sweeping->layout, &sweeping->problem, test_job()));
}

static void clear_away(sweep *sweeping) {
    efil_layout_free(&sweeping->layout, NULL);
    efil_problem_free(&sweeping->problem, NULL);
    efil_count_free(sweeping->expected);
    efil_board_free(sweeping->board);
}

/* Frees the count, having checked it unless there is a failure. */
static efil_status check_count(efil_status status, efil_natural *count, const char *expected,
                               efil_error *error) {
    efil_job job;
    efil_bytes text = {0};
    if (status == EFIL_OK) status = efil_job_start(&job, NULL, error);
    if (status == EFIL_OK) status = efil_natural_format(count, &text, &job);
    if (status == EFIL_OK) assert_string_equal(text.data, expected);
    efil_bytes_free(&text, NULL);
    efil_natural_free(count, NULL);
    return status;
}

static efil_status run_with(const sweep *sweeping, efil_checkpoint *checkpoint, const efil_budget *budget,
                            efil_error *error) {
    efil_job job;
    efil_saved_job saved;
    efil_lattice lattice;
    EFIL_TRY(efil_job_start(&job, NULL, error));
    EFIL_TRY(efil_checkpoint_begin(checkpoint, 1, "sweep", &job, &saved));
    if (!saved.parts) EFIL_TRY(efil_checkpoint_set_plan(checkpoint, &(efil_bytes){0}, 1, &job));
    EFIL_TRY(efil_lattice_copy(&sweeping->layout.lattice, &job, &lattice));
    efil_job_start(&job, budget, error);
    efil_snapshot snapshot;
    efil_natural count = {0};
    efil_status status = efil_snapshot_open(&snapshot, checkpoint, NULL, &job);
    if (sweeping->saves_at_once) snapshot.last_saved = -INFINITY;
    if (status == EFIL_OK)
        status = sweeping->dense
                     ? efil_count_dense(&lattice, &snapshot, NULL, &job, &count)
                     : efil_count_lists(&lattice, &sweeping->layout, &snapshot, NULL, &job, &count);
    efil_snapshot_close(&snapshot);
    efil_release(NULL, lattice.lines);
    return check_count(status, &count, sweeping->expected, error);
}

/* The file keeps its last snapshot even if the sweep ends. */
static efil_status run_for(const sweep *sweeping, double seconds, int threads, efil_error *error) {
    efil_checkpoint *checkpoint;
    efil_budget budget = {.seconds = seconds, .threads = threads, .memory = sweeping->memory};
    EFIL_TRY(efil_checkpoint_open(PATH, &checkpoint, error));
    efil_status status = run_with(sweeping, checkpoint, &budget, error);
    EFIL_TRY(efil_checkpoint_close(checkpoint, error));
    return status;
}

/* No run is given half the time of a whole one, unless the machine has since become far slower. */
static void assert_adds_up(sweep sweeping) {
    enum { RUNS_PER_WHOLE = 12, PATIENT_RUNS = 40 };
    lay_out(&sweeping);
    remove(PATH);
    double start = efil_now();
    assert_ok(run_for(&sweeping, 0, 1, &error));
    double seconds = (efil_now() - start) / RUNS_PER_WHOLE;
    remove(PATH);
    efil_status status = EFIL_OUT_OF_TIME;
    for (int run = 1; status == EFIL_OUT_OF_TIME; run++) {
        status = run_for(&sweeping, seconds, sweeping.memory ? 1 : 1 + run % 3, NULL);
        if (run > PATIENT_RUNS) seconds *= 1.2;
    }
    assert_int_equal(status, EFIL_OK);
    clear_away(&sweeping);
}

static efil_board *empty_board(int64_t width, int64_t height) {
    return random_board(&(efil_random){0}, width, height, 0, NULL, EFIL_BOUNDED);
}

static void tables_add_up(void **state) {
    (void)state;
    assert_adds_up((sweep){aged_soup(&(efil_random){1}, 8, 70, 9, NULL, EFIL_BOUNDED), .dense = true});
    assert_adds_up((sweep){empty_board(9, 9), true, .memory = 230 << 10});
    if (EFIL_SLOW_BUILD) return;
    assert_adds_up((sweep){empty_board(9, 31), .dense = true});
    assert_adds_up((sweep){empty_board(9, 30), .dense = true});
}

static void lists_add_up(void **state) {
    (void)state;
    assert_adds_up((sweep){.board = empty_board(9, 10)});
    assert_adds_up((sweep){.board = aged_soup(&(efil_random){2}, 8, 200, 5, NULL, EFIL_BOUNDED)});
    assert_adds_up((sweep){aged_soup(&(efil_random){4}, 18, 18, 1, NULL, EFIL_BOUNDED), .memory = 3 << 20});
}

static efil_status save_and_resume(void *context, efil_error *error) {
    remove(PATH);
    EFIL_TRY(run_for(context, 0, 1, error));
    assert_memory_equal(read_file(PATH, NULL), "efil checkpoint 3", strlen("efil checkpoint 3"));
    return run_for(context, 0, 1, error);
}

static void snapshots_survive_failed_allocations(void **state) {
    (void)state;
    skip_if_slow();
    for (int dense = 0; dense < 2; dense++) {
        sweep sweeping = {empty_board(4, 4), dense, .saves_at_once = true};
        lay_out(&sweeping);
        assert_survives_faults(save_and_resume, &sweeping);
        clear_away(&sweeping);
    }
}

/* The first board has a time limit. */
static efil_status count_boards(efil_board *const *boards, int count, double seconds, char **first) {
    efil_budget budget = {.threads = 1};
    EFIL_TRY(efil_checkpoint_open(PATH, &budget.checkpoint, NULL));
    efil_status status = EFIL_OK;
    for (int i = 0; i < count; i++) {
        char *text = NULL;
        budget.seconds = i ? 0 : seconds;
        efil_status own = efil_count(boards[i], 0, NULL, &budget, i ? &text : first, NULL);
        status = i ? status : own;
        efil_count_free(text);
    }
    assert_ok(efil_checkpoint_close(budget.checkpoint, &error));
    return status;
}

static int byte_at(long offset, int origin, int flip) {
    FILE *file = fopen(PATH, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, offset, origin), 0);
    int byte = fgetc(file);
    assert_int_equal(fseek(file, offset, origin), 0);
    assert_int_equal(fputc(byte ^ flip, file), byte ^ flip);
    assert_int_equal(fclose(file), 0);
    return byte;
}

static void a_snapshot_outlasts_other_boards_and_is_checked(void **state) {
    (void)state;
    skip_if_slow();
    enum { VERSION_AT = 16 };
    efil_board *boards[] = {empty_board(10, 101), empty_board(3, 3)};
    char *count = NULL, *expected;
    assert_ok(efil_count(boards[0], 0, NULL, NULL, &expected, &error));
    remove(PATH);
    double seconds = 1e-3;
    do assert_int_equal(count_boards(boards, 2, seconds *= 1.5, &count), EFIL_OUT_OF_TIME);
    while (byte_at(VERSION_AT, SEEK_SET, 0) != '3');
    const long damaged[] = {VERSION_AT + 2, VERSION_AT + 30, -1000, -1};
    for (size_t i = 0; i < COUNT(damaged); i++) {
        int origin = damaged[i] < 0 ? SEEK_END : SEEK_SET;
        byte_at(damaged[i], origin, 1);
        assert_int_equal(count_boards(boards, 1, 0, &count), EFIL_BAD_INPUT);
        byte_at(damaged[i], origin, 1);
    }
    assert_ok(count_boards(boards, 2, 0, &count));
    assert_string_equal(count, expected);
    assert_int_equal(byte_at(VERSION_AT, SEEK_SET, 0), '1');
    efil_count_free(count);
    efil_count_free(expected);
    for (int i = 0; i < 2; i++) efil_board_free(boards[i]);
}

/* It is always due, and keeps the bookmark of one turn. */
typedef struct keeper {
    efil_bookmark bookmark;
    size_t turns, kept_turn;
    efil_bytes kept;
} keeper;

static void keep(efil_bookmark *bookmark, efil_span place) {
    keeper *keeping = (keeper *)bookmark;
    if (keeping->turns++ == keeping->kept_turn)
        assert_ok(efil_bytes_append(&keeping->kept, place.data, place.size, test_job()));
}

typedef efil_status part_counter(void *context, bool resumed, efil_bookmark *bookmark, efil_natural *count);

static void assert_counts(part_counter *counter, void *context, keeper *keeping, const char *expected) {
    efil_natural count = {0};
    keeping->bookmark.leave = keep;
    keeping->bookmark.left = -INFINITY;
    assert_ok(counter(context, keeping->bookmark.saved.size, &keeping->bookmark, &count));
    assert_ok(check_count(EFIL_OK, &count, expected, &error));
}

/* Each run starts from a later bookmark of the run before. */
static void assert_goes_on(part_counter *counter, void *context, const efil_board *board, uint64_t steps) {
    char *expected;
    assert_ok(efil_count_ancestors(board, steps, 0, NULL, NULL, &expected, &error));
    keeper last = {.kept_turn = 3};
    assert_counts(counter, context, &last, expected);
    for (int run = 0; run < 3; run++) {
        keeper next = {.bookmark.saved = efil_span_of(&last.kept), .kept_turn = last.turns / 3};
        assert_true(last.kept.size);
        assert_counts(counter, context, &next, expected);
        efil_bytes_free(&last.kept, NULL);
        last = next;
    }
    efil_bytes_free(&last.kept, NULL);
    efil_count_free(expected);
}

/* A resumed run has more memory, and so forks elsewhere. */
static efil_status eliminate(void *context, bool resumed, efil_bookmark *bookmark, efil_natural *count) {
    const efil_elimination *elimination = context;
    efil_eliminator *eliminator = efil_eliminator_new(test_job());
    efil_status status = efil_eliminate_exactly(eliminator, &elimination->schedule, NULL, 0, 0,
                                                resumed ? 1 << 17 : 0, bookmark, test_job(), count);
    efil_eliminator_free(eliminator, NULL);
    return status;
}

static void an_elimination_goes_on_from_a_bookmark(void **state) {
    (void)state;
    skip_if_slow();
    efil_board *board = aged_soup(&(efil_random){3}, 5, 6, 2, NULL, EFIL_BOUNDED);
    efil_elimination elimination = {0};
    assert_ok(efil_elimination_start(&elimination, &(efil_count_question){.board = board, .steps = 2}, 0,
                                     test_job()));
    assert_goes_on(eliminate, &elimination, board, 2);
    efil_elimination_free(&elimination, NULL);
    efil_board_free(board);
}

/* The graph and the lists take up each other's bookmarks. */
static efil_status trace_starts(void *context, bool resumed, efil_bookmark *bookmark, efil_natural *count) {
    const efil_layout *layout = context;
    efil_job *job = test_job();
    efil_cursor cursor = {.bookmark = bookmark};
    EFIL_TRY(efil_cursor_resume(&cursor, job, count));
    if (resumed && cursor.first % 2)
        return efil_count_start_by_start(layout, &cursor, UINT64_MAX, job, count);
    efil_trace trace;
    efil_status status = efil_trace_init(&trace, &layout->lattice, &layout->strips, 0, job);
    if (status == EFIL_OK) status = efil_trace_add(&trace, &cursor, UINT64_MAX, 0, job, count);
    efil_trace_free(&trace, job);
    return status;
}

static void a_torus_goes_on_from_a_bookmark(void **state) {
    (void)state;
    sweep sweeping = {.board = random_board(&(efil_random){0}, 5, 6, 0, NULL, EFIL_TORUS)};
    lay_out(&sweeping);
    assert_goes_on(trace_starts, &sweeping.layout, sweeping.board, 1);
    clear_away(&sweeping);
}

static efil_status count_pinned(void *context, bool resumed, efil_bookmark *bookmark, efil_natural *count) {
    (void)resumed;
    return efil_count_pinned(context, (efil_cut){0}, 0, 1, bookmark, test_job(), count);
}

/* A cross-surface also closes, and so has bookmarks within each value of its pins. */
static void a_pinned_grid_goes_on_from_a_bookmark(void **state) {
    (void)state;
    for (int closes = 0; closes < 2; closes++) {
        sweep sweeping = {.board =
                              board_of_rows(".", closes ? "B3/S23:C4,4" : "B3/S23:S4", EFIL_SURFACE_DEFAULT)};
        lay_out(&sweeping);
        assert_true(sweeping.layout.lattice.pin_count && sweeping.layout.lattice.closes == closes);
        assert_goes_on(count_pinned, &sweeping.layout, sweeping.board, 1);
        clear_away(&sweeping);
    }
}

/* As a version 1 checkpoint may have cut it. */
static void the_parts_of_a_cut_layer_add_up(void **state) {
    (void)state;
    enum { PARTS = 4 };
    sweep sweeping = {.board = aged_soup(&(efil_random){1}, 6, 7, 1, NULL, EFIL_BOUNDED)};
    lay_out(&sweeping);
    efil_natural count = {0};
    efil_cut cut = {3, efil_state(1 << 2, 1 << 4)};
    for (uint64_t part = 0; part < PARTS; part++)
        assert_ok(efil_count_pinned(&sweeping.layout, cut, part, PARTS, NULL, test_job(), &count));
    assert_ok(check_count(EFIL_OK, &count, sweeping.expected, &error));
    clear_away(&sweeping);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        in_new_folder(tables_add_up),
        in_new_folder(lists_add_up),
        cmocka_unit_test(an_elimination_goes_on_from_a_bookmark),
        cmocka_unit_test(a_torus_goes_on_from_a_bookmark),
        cmocka_unit_test(a_pinned_grid_goes_on_from_a_bookmark),
        cmocka_unit_test(the_parts_of_a_cut_layer_add_up),
        in_new_folder(snapshots_survive_failed_allocations),
        in_new_folder(a_snapshot_outlasts_other_boards_and_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
