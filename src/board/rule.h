/* The rule as a table of 512 neighbourhoods. */
#ifndef EFIL_BOARD_RULE_H
#define EFIL_BOARD_RULE_H

#include "base/job.h"

#include <efil/setting.h>

enum {
    EFIL_NEIGHBOURHOODS = 512,
    EFIL_CENTRE = 16,
    EFIL_MOORE = 0x1EF,       /* the eight neighbours */
    EFIL_VON_NEUMANN = 0x0AA, /* N, W, E and S */
    EFIL_HEXAGONAL = 0x1AB,   /* all but NE and SW */
};

/* The bit of a neighbourhood that holds the cell at (dx, dy), each from -1 to 1. */
static inline unsigned efil_neighbour_bit(int dx, int dy) { return 1U << (4 - 3 * dy - dx); }

static inline bool efil_rule_next(const efil_rule *rule, unsigned neighbourhood) {
    return rule->table[neighbourhood / 64] >> neighbourhood % 64 & 1;
}

efil_rule efil_rule_life(void);
bool efil_rule_is_life(const efil_rule *rule);
bool efil_rule_equal(const efil_rule *a, const efil_rule *b);
efil_rule efil_rule_from_table(const uint64_t table[8]);
/* The rule that counts the live cells among `neighbours`. */
efil_rule efil_rule_from_counts(unsigned birth, unsigned survival, unsigned neighbours);
/* Whether it is such a rule, and if so its masks. */
bool efil_rule_counts(const efil_rule *rule, unsigned neighbours, uint16_t *birth, uint16_t *survival);

enum { EFIL_SQUARE_SYMMETRIES = 8 };

/* One of the square's eight symmetries: 1 mirrors x, 2 mirrors y, and 4 then swaps them. */
unsigned efil_neighbourhood_transform(unsigned cells, unsigned symmetry);
/* The rule under which a board with x and y swapped behaves as the board does under this one. */
efil_rule efil_rule_transposed(const efil_rule *rule);
bool efil_rule_has_symmetry(const efil_rule *rule, unsigned symmetry);

/* Hensel's classes of arrangements of the eight neighbours: how many a count has, and a member of each, in
 * the order of the letters "cekainyqjrtwz". */
enum { EFIL_HENSEL_CLASSES = 51, EFIL_MOST_LETTERS = 13 };
int efil_hensel_letters(int count);
unsigned efil_hensel_member(int count, int letter);

/* How many states a file has whose rule, with or without a grid, ends in "History" or "Super"; otherwise 0.
 */
int efil_rule_marked_states(const char *text, size_t length);

/* efil_rule_parse within a job, on the first `length` bytes. A failure names `line`. */
efil_status efil_rule_read(const char *text, size_t length, uint64_t line, efil_job *job, efil_rule *rule);

#endif
