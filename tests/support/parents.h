/* Backward problems for tests, and the plain way to solve the small ones. */
#ifndef TESTS_SUPPORT_PARENTS_H
#define TESTS_SUPPORT_PARENTS_H

#include "solve/problem.h"
#include "support/support.h"

enum { MOST_PUZZLE_CELLS = 16 };

/* A random board some generations on. On the plane and as a patch it keeps the frame that it started with. */
efil_board *aged_soup(efil_random *random, int64_t width, int64_t height, uint64_t age, const char *rule,
                      efil_surface surface);
/* A board whose parents have at most MOST_PUZZLE_CELLS. Successive rounds go through every topology and
 * family of rule, with and without unspecified cells. */
efil_board *small_puzzle(efil_random *random, int round, int64_t *margin);

/* Whether a bitmap of the parent's size is a parent, checked cell by cell. */
bool solves_problem(const efil_problem *problem, const efil_bitmap *parent);

typedef struct enumeration {
    uint64_t count, live[MOST_PUZZLE_CELLS]; /* parents, and those in which each variable is live */
    int fewest_cells;
} enumeration;

/* Tries every value of every variable. */
enumeration enumerate_parents(const efil_board *board, int64_t margin);

/* In how many specified cells the ancestor's future differs from the target. */
uint64_t misses_of(const efil_board *ancestor, uint64_t generations, const efil_board *target);
/* On so many threads, each instruction set finds the ancestor that scalar code does on one. */
void assert_same_ancestor_everywhere(const efil_board *board, uint64_t generations, int threads);

#endif
