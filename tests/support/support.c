#include "support/support.h"

#include "board/rule.h"
#include "board/topology.h"
#include "os/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

efil_job *test_job(void) {
    static efil_job job;
    static efil_error failure;
    assert_ok(efil_job_start(&job, NULL, &failure));
    return &job;
}

efil_board *board_of_rows(const char *rows, const char *rule, efil_surface surface) {
    int64_t width = (int64_t)strcspn(rows, "/"), height = ((int64_t)strlen(rows) + 1) / (width + 1);
    efil_board *board = NULL;
    assert_ok(efil_board_new(width, height, &(efil_overrides){.rule = rule, .surface = surface}, NULL, &board,
                             &error));
    int64_t left = rule && strchr(rule, ':') ? -(width / 2) : 0,
            top = rule && strchr(rule, ':') ? -(height / 2) : 0;
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++) {
            char cell = rows[y * (width + 1) + x];
            if (cell != '.')
                assert_ok(efil_board_set_cell(board, left + x, top + y,
                                              cell == '?' ? EFIL_UNSPECIFIED : EFIL_LIVE, &error));
        }
    return board;
}

efil_board *random_board(efil_random *random, int64_t width, int64_t height, double density, const char *rule,
                         efil_surface surface) {
    efil_board *board = NULL;
    efil_overrides overrides = {.rule = rule, .surface = surface};
    assert_ok(efil_soup(width, height, density, efil_random_word(random), &overrides, NULL, &board, &error));
    return board;
}

efil_rule with_class_flipped(const efil_rule *rule, unsigned member) {
    efil_rule flipped = *rule;
    for (unsigned symmetry = 0; symmetry < 8; symmetry++) {
        unsigned cells = efil_neighbourhood_transform(member, symmetry);
        if (efil_rule_next(&flipped, cells) == efil_rule_next(rule, cells))
            flipped.table[cells / 64] ^= (uint64_t)1 << cells % 64;
    }
    return efil_rule_from_table(flipped.table);
}

/* A B/S rule with so many of Hensel's classes flipped, apart from B0. */
static efil_rule random_isotropic(efil_random *random, efil_rule rule, uint64_t flips) {
    for (; flips; flips--) {
        int count = 1 + (int)efil_random_below(random, 7);
        int letter = (int)efil_random_below(random, (uint64_t)efil_hensel_letters(count));
        rule = with_class_flipped(&rule, efil_hensel_member(count, letter) |
                                             (unsigned)efil_random_below(random, 2) * EFIL_CENTRE);
    }
    return rule;
}

const char *random_rule(efil_random *random, int family, bool allow_b0, char text[EFIL_RULE_TEXT_SIZE]) {
    uint64_t table[8];
    for (int i = 0; i < 8; i++) table[i] = efil_random_word(random);
    if (!allow_b0) table[0] &= ~(uint64_t)1;
    efil_rule rule = family == 0 ? efil_rule_life()
                     : family == 1 || family > 2
                         ? efil_rule_from_counts(table[0] % 512, table[1] % 512, EFIL_MOORE)
                         : efil_rule_from_table(table);
    if (family > 2) rule = random_isotropic(random, rule, family == 3 ? 1 + table[2] % 4 : 200);
    return efil_rule_format(&rule, text);
}

efil_board *copy_of(const efil_board *board) {
    efil_board *copy = NULL;
    assert_ok(efil_board_copy(board, NULL, &copy, &error));
    return copy;
}

static bool is_live(const efil_board *board, int64_t x, int64_t y) {
    return efil_topology_resolve(&board->topology, &x, &y) && x >= 0 && x < board->cells.width && y >= 0 &&
           y < board->cells.height && efil_bitmap_get(&board->cells, x, y);
}

static bool next_state(const efil_board *board, int64_t x, int64_t y) {
    unsigned neighbourhood = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) neighbourhood = 2 * neighbourhood + is_live(board, x + dx, y + dy);
    return efil_rule_next(&board->rule, neighbourhood);
}

void reference_step(efil_board *board, uint64_t generations) {
    assert_ok(efil_board_make_dense(board, test_job()));
    int64_t growth = board->topology.surface == EFIL_PLANE;
    for (; generations; generations--) {
        efil_bitmap next;
        assert_ok(efil_bitmap_new(&next, board->frame.width + 2 * growth, board->frame.height + 2 * growth,
                                  test_job()));
        for (int64_t y = 0; y < next.height; y++)
            for (int64_t x = 0; x < next.width; x++)
                efil_bitmap_put(&next, x, y, next_state(board, x - growth, y - growth));
        efil_board_take_bitmap(board, next, board->frame.left - growth, board->frame.top - growth, NULL);
    }
}

bool same_cells(const efil_board *a, const efil_board *b) {
    const efil_board *boards[2] = {a, b};
    efil_rect boxes[2] = {{0}};
    efil_bitmap cells[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        assert_ok(efil_board_box(boards[i], test_job(), &boxes[i]));
        assert_ok(efil_bitmap_new(&cells[i], boxes[i].width, boxes[i].height, test_job()));
        efil_board_paint(boards[i], boxes[i].left, boxes[i].top, &cells[i]);
    }
    bool same = memcmp(&boxes[0], &boxes[1], sizeof boxes[0]) == 0 && efil_bitmap_equal(&cells[0], &cells[1]);
    for (int i = 0; i < 2; i++) efil_bitmap_free(&cells[i], NULL);
    return same;
}

const char *shared_path(const char *relative) {
    static char path[EFIL_OS_PATH_SIZE];
    const char *folder = getenv("EFIL_SHARED");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared", relative);
    if (!efil_os_inspect(path, &(efil_os_facts){0})) skip();
    return path;
}
