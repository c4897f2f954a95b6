/* Finding still lifes, oscillators and ships, and completing partial patterns. */
#ifndef EFIL_FIND_H
#define EFIL_FIND_H

#include "ancestors.h"

EFIL_BEGIN_EXPORTS

/* A pattern with unknown cells, in one generation or several: a Logic Life Search grid, or one board with '?'
 * cells. It lies on an otherwise dead plane. */
typedef struct efil_partial efil_partial;

/* Each tells the two kinds from the content. The descriptor stays open. */
efil_status efil_partial_load(const char *path, const efil_budget *budget, efil_partial **partial,
                              efil_error *error);
efil_status efil_partial_load_descriptor(int descriptor, const efil_budget *budget, efil_partial **partial,
                                         efil_error *error);
efil_status efil_partial_parse(const char *text, size_t size, const efil_budget *budget,
                               efil_partial **partial, efil_error *error);
efil_status efil_partial_of_board(const efil_board *board, const efil_budget *budget, efil_partial **partial,
                                  efil_error *error);
void efil_partial_free(efil_partial *partial);

typedef enum efil_find_goal {
    EFIL_FIND_ONE,
    EFIL_FIND_SMALLEST, /* the fewest live cells in generation 0 */
    EFIL_FIND_ALL,      /* each once up to position, phase and orientation; of a partial, each completion */
    EFIL_FIND_COPIES    /* every position, phase and orientation that fits; not in a strip */
} efil_find_goal;

enum { EFIL_LONGEST_FOUND_PERIOD = 1024 };

/* Generations 0 to period - 1 lie in the box. The next is generation 0 moved, and may stick out. The pattern
 * is not empty and has no shorter period. It need not be connected. */
typedef struct efil_find_options {
    const efil_partial *partial; /* gives the box and some of its cells; or NULL */
    /* Otherwise the box. With a height of 0 it is a strip of any length along the move: `width` columns, rows
     * or diagonals. A list then leaves out patterns that merely follow one another, and may have no end. */
    int64_t width, height;
    uint64_t period; /* 0 is 1, but for a partial of several generations, which then need not repeat */
    int64_t move_x, move_y;
    /* About the box's centre: C1, C2, C4, D2|, D2-, D2/, D2\, D4+, D4X or D8; or NULL. Or "glide", for a ship
     * that is its own mirror image after half its period. */
    const char *symmetry;
    const char *rule;        /* NULL is the partial's, or B3/S23 */
    uint64_t max_population; /* of generation 0; 0 for no limit */
    efil_find_goal goal;
    bool every_generation; /* hand over each answer's generations in turn, and not only the first */
    EFIL_ROOM_TO_GROW;
} efil_find_options;

/* Hands over the answers as they are found, from one of its threads at a time. Each has been run forwards and
 * checked. EFIL_NO follows only an exhaustive search. If a limit comes before the smallest is proved, the
 * best so far is handed over, and the call fails. The budget's checkpoint is used. */
efil_status efil_find(const efil_find_options *options, efil_board_taker *take, void *context,
                      const efil_budget *budget, efil_error *error);

EFIL_END_EXPORTS

#endif
