/* Each engine, and identification, on the outside collection of published patterns. */
#include "support/folder.h"
#include "support/support.h"

#include "base/integer.h"

#include <efil.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GENERATIONS = 100, LARGEST_IDENTIFIED_SIDE = 40 };

static efil_stats stats_after(const efil_board *board, efil_engine engine) {
    efil_run *run = NULL;
    efil_stats stats;
    efil_int generations = efil_int_of(GENERATIONS);
    assert_ok(efil_run_new(copy_of(board), engine, NULL, &run, &error));
    assert_ok(efil_run_advance(run, &generations, &(efil_budget){.threads = 1}, &error));
    assert_ok(efil_run_measure(run, NULL, &stats, &error));
    efil_run_free(run);
    return stats;
}

/* The first generation that has the board's own shape, or 0. Its box is left in `box`. */
static uint64_t first_return(const efil_board *board, uint64_t limit, efil_rect first, efil_rect *box) {
    efil_board *later = copy_of(board);
    efil_bitmap cells[2];
    uint64_t period = 0;
    for (uint64_t age = 1; age <= limit && !period; age++) {
        assert_ok(efil_step(later, 1, NULL, &error));
        assert_ok(efil_board_box(later, test_job(), box));
        if (box->width != first.width || box->height != first.height) continue;
        for (int i = 0; i < 2; i++)
            assert_ok(efil_bitmap_new(&cells[i], first.width, first.height, test_job()));
        efil_board_paint(board, first.left, first.top, &cells[0]);
        efil_board_paint(later, box->left, box->top, &cells[1]);
        if (efil_bitmap_equal(&cells[0], &cells[1])) period = age;
        for (int i = 0; i < 2; i++) efil_bitmap_free(&cells[i], NULL);
    }
    efil_board_free(later);
    return period;
}

/* Returns whether the board is small and periodic. */
static bool check_identity(const efil_board *board, const char *name) {
    efil_rect first, again;
    assert_ok(efil_board_box(board, test_job(), &first));
    if (first.width > LARGEST_IDENTIFIED_SIDE || first.height > LARGEST_IDENTIFIED_SIDE ||
        board->topology.surface != EFIL_PLANE)
        return false;
    uint64_t period = first_return(board, 32, first, &again);
    if (!period) return false;
    efil_identity found;
    assert_ok(efil_identify(board, 0, NULL, &found, &error));
    if (!found.apgcode || found.period != period || found.dx != again.left - first.left ||
        found.dy != again.top - first.top)
        fail_msg("%s has period %d", name, (int)period);
    efil_identity_free(&found);
    return true;
}

static void engines_and_identities_are_right_for_every_file(void **unused) {
    (void)unused;
    skip_if_slow();
    FILE *table = fopen(shared_path("patterns/expected.tsv"), "r");
    assert_non_null(table);
    char name[256], expected[32], text[EFIL_INT_TEXT_SIZE];
    int run = 0, identified = 0;
    while (fscanf(table, "%255[^\t]\t%*[^\t]\t%*s\t%*s\t%*s\t%31s\n", name, expected) == 2) {
        efil_board *board;
        if (efil_board_load(corpus_path(name), NULL, NULL, &board, NULL) != EFIL_OK) continue;
        efil_stats tiles = stats_after(board, EFIL_ENGINE_TILES),
                   hashlife = stats_after(board, EFIL_ENGINE_HASHLIFE);
        if (strcmp(efil_int_format(&tiles.population, text), expected) != 0 ||
            memcmp(&tiles, &hashlife, sizeof tiles) != 0)
            fail_msg("%s should have %s cells", name, expected);
        run++;
        identified += check_identity(board, name);
        efil_board_free(board);
    }
    fclose(table);
    print_message("%d files run, %d identified\n", run, identified);
    assert_true(run > 9000 && identified > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_and_identities_are_right_for_every_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
