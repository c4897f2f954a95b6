#include "support/parents.h"

#include "board/rule.h"
#include "board/topology.h"

#include <efil/ancestors.h>
#include <stdio.h>
#include <string.h>

efil_board *aged_soup(efil_random *random, int64_t width, int64_t height, uint64_t age, const char *rule,
                      efil_surface surface) {
    bool endless = surface == EFIL_PLANE || surface == EFIL_PATCH;
    efil_board *board = random_board(random, width, height, 0.35, rule, endless ? EFIL_BOUNDED : surface);
    reference_step(board, age);
    if (endless) board->topology = (efil_topology){.surface = surface};
    return board;
}

efil_board *small_puzzle(efil_random *random, int round, int64_t *margin) {
    static const char *const grids[] = {":P%d,%d",    ":T%d,%d",   "",         "",
                                        ":T%d+1,%d",  ":T%d,%d-1", ":K%d*,%d", ":K%d,%d*",
                                        ":K%d*+1,%d", ":C%d,%d",   ":S%d"};
    enum { PLANE = 2, PATCH = 3, SPHERE = 10, KINDS = 11 };
    int kind = round % KINDS;
    *margin = kind == PLANE ? (int64_t)efil_random_below(random, 2) : 0;
    int border = kind == PATCH || *margin ? 2 : 0, most = border ? MOST_PUZZLE_CELLS : 12;
    int width = 1 + (int)efil_random_below(random, kind == SPHERE || border ? 3 : 6);
    int height = kind == SPHERE
                     ? width
                     : 1 + (int)efil_random_below(random, (uint64_t)(most / (width + border) - border));
    char rule[EFIL_RULE_TEXT_SIZE + 32], name[EFIL_RULE_TEXT_SIZE];
    int length = snprintf(rule, sizeof rule, "%s", random_rule(random, round % 3, kind != PLANE, name));
    snprintf(rule + length, sizeof rule - (size_t)length, grids[kind], width, height);
    efil_board *board = aged_soup(random, width, height, round % 5 != 0, rule,
                                  kind == PLANE   ? EFIL_PLANE
                                  : kind == PATCH ? EFIL_PATCH
                                                  : EFIL_SURFACE_DEFAULT);
    for (int cell = 0; cell < width * height && round % 2; cell++)
        if (efil_random_below(random, 3) == 0)
            assert_ok(efil_board_set_cell(board, board->frame.left + cell % width,
                                          board->frame.top + cell / width, EFIL_UNSPECIFIED, &error));
    return board;
}

static bool becomes_live(const efil_problem *problem, const efil_bitmap *parent, int64_t x, int64_t y) {
    int32_t places[9];
    efil_problem_neighbours(problem, x, y, places);
    unsigned neighbourhood = 0;
    for (int i = 0; i < 9; i++)
        if (places[i] != EFIL_FIXED_DEAD &&
            efil_bitmap_get(parent, places[i] % parent->width, places[i] / parent->width))
            neighbourhood |= 1U << i;
    return efil_rule_next(&problem->rule, neighbourhood);
}

bool solves_problem(const efil_problem *problem, const efil_bitmap *parent) {
    for (int64_t y = 0; y < problem->child.height; y++)
        for (int64_t x = 0; x < problem->child.width; x++) {
            efil_cell wanted = efil_problem_wanted(problem, x, y);
            if (wanted != EFIL_UNSPECIFIED && becomes_live(problem, parent, x, y) != (wanted == EFIL_LIVE))
                return false;
        }
    return true;
}

/* What follows works from the definition of a parent, and shares nothing with src/backward. */

enum { NO_CELL = -1 };

/* A cell that a parent must get right, and the parent's cells around it, from NW to SE. */
typedef struct check {
    int around[9];
    bool live;
} check;

static bool passes(const efil_rule *rule, const check *checks, size_t count, uint32_t parent) {
    for (const check *each = checks; each < checks + count; each++) {
        unsigned neighbourhood = 0;
        for (int i = 0; i < 9; i++)
            neighbourhood = 2 * neighbourhood + (each->around[i] != NO_CELL && parent >> each->around[i] & 1);
        if (efil_rule_next(rule, neighbourhood) != each->live) return false;
    }
    return true;
}

static int cell_number(const efil_board *board, efil_rect parent, int64_t x, int64_t y) {
    x -= parent.left;
    y -= parent.top;
    bool inside = efil_topology_resolve(&board->topology, &x, &y) && x >= 0 && x < parent.width && y >= 0 &&
                  y < parent.height;
    return inside ? (int)(y * parent.width + x) : NO_CELL;
}

enumeration enumerate_parents(const efil_board *board, int64_t margin) {
    efil_rect frame;
    assert_ok(efil_board_extent(board, test_job(), &frame));
    efil_surface surface = board->topology.surface;
    efil_rect parent = efil_rect_grown(frame, surface == EFIL_PLANE ? margin : surface == EFIL_PATCH);
    efil_rect checked = surface == EFIL_PLANE ? efil_rect_grown(parent, 1) : frame;
    assert_in_range(parent.width * parent.height, 0, MOST_PUZZLE_CELLS);

    check checks[4 * MOST_PUZZLE_CELLS];
    size_t count = 0;
    /* A patch's parent has only the cells next to a specified one. */
    uint32_t cells = surface == EFIL_PATCH ? 0 : (1U << parent.width * parent.height) - 1;
    for (int64_t y = checked.top; y < checked.top + checked.height; y++)
        for (int64_t x = checked.left; x < checked.left + checked.width; x++) {
            efil_cell wanted = efil_board_cell(board, x, y);
            if (wanted == EFIL_UNSPECIFIED) continue;
            check *made = &checks[count++];
            made->live = wanted == EFIL_LIVE;
            for (int i = 0; i < 9; i++) {
                made->around[i] = cell_number(board, parent, x + i % 3 - 1, y + i / 3 - 1);
                if (made->around[i] != NO_CELL) cells |= 1U << made->around[i];
            }
        }
    enumeration found = {.fewest_cells = MOST_PUZZLE_CELLS};
    for (uint32_t tried = 0; tried <= cells; tried++) {
        if (tried & ~cells || !passes(&board->rule, checks, count, tried)) continue;
        found.count++;
        for (int i = 0; i < MOST_PUZZLE_CELLS; i++) found.live[i] += tried >> i & 1;
        if (__builtin_popcount(tried) < found.fewest_cells) found.fewest_cells = __builtin_popcount(tried);
    }
    return found;
}

uint64_t misses_of(const efil_board *ancestor, uint64_t generations, const efil_board *target) {
    efil_board *future = copy_of(ancestor);
    if (target->topology.surface == EFIL_PATCH) future->topology.surface = EFIL_BOUNDED;
    reference_step(future, generations);
    efil_rect rect = efil_rect_grown(
        target->frame, target->topology.surface == EFIL_PLANE ? 2 * (int64_t)generations + 2 : 0);
    uint64_t misses = 0;
    for (int64_t y = rect.top; y < rect.top + rect.height; y++)
        for (int64_t x = rect.left; x < rect.left + rect.width; x++) {
            efil_cell wanted = efil_board_cell(target, x, y);
            misses += wanted != EFIL_UNSPECIFIED && wanted != efil_board_cell(future, x, y);
        }
    efil_board_free(future);
    return misses;
}

void assert_same_ancestor_everywhere(const efil_board *board, uint64_t generations, int threads) {
    efil_ancestor plain, other;
    assert_ok(efil_back(board, generations, NULL, &(efil_budget){.threads = 1, .simd = EFIL_SIMD_SCALAR},
                        &plain, &error));
    for (efil_simd simd = threads > 1 ? EFIL_SIMD_SCALAR : EFIL_SIMD_SSE2; simd <= EFIL_SIMD_NEON; simd++) {
        if (!efil_simd_available(simd)) continue;
        assert_ok(efil_back(board, generations, NULL, &(efil_budget){.threads = threads, .simd = simd},
                            &other, &error));
        assert_true(same_cells(plain.board, other.board));
        efil_board_free(other.board);
    }
    efil_board_free(plain.board);
}
