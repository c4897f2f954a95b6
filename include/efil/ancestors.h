/* Finding ancestors, and proving that there are none. */
#ifndef EFIL_ANCESTORS_H
#define EFIL_ANCESTORS_H

#include "board.h"

EFIL_BEGIN_EXPORTS

/* ---- Ancestors ---------------------------------------------------------------------------------------- */

/* These calls take any rule and topology, and boards with unspecified cells. Every ancestor has been stepped
 * forwards and compared with the board before it is handed over. EFIL_NO is a proof that there is none, and
 * the error's message says exactly what was ruled out. A search that merely fails gives EFIL_OUT_OF_TIME,
 * EFIL_OUT_OF_MEMORY or EFIL_OUT_OF_REACH. */

typedef enum efil_goal {
    EFIL_GOAL_NATURAL,  /* a sparse ancestor, like those that the rule makes of a random board */
    EFIL_GOAL_SMALLEST, /* the fewest live cells; if a limit comes first, the best so far */
    /* Failing an ancestor, the closest miss found in the time, which is 10 seconds unless set.
       EFIL_OUT_OF_TIME unless that is nearer than both the empty board and the board itself. */
    EFIL_GOAL_NEAREST
} efil_goal;

typedef struct efil_ancestor {
    efil_board *board;    /* the caller's to free; its generation is counted down, but not below 0 */
    uint64_t misses;      /* the cells in which its future differs; 0 but for EFIL_GOAL_NEAREST */
    bool smallest;        /* it is proved that no ancestor within the margin has fewer live cells */
    int64_t margin;       /* on the plane, the margin that was searched */
    uint64_t generations; /* how far back it lies, or UINT64_MAX if further */
} efil_ancestor;

/* Zeroed, or NULL, it gives the defaults. */
typedef struct efil_back_options {
    efil_goal goal;
    /* On the plane an ancestor lies within `margin` cells of the frame. Without one, efil_back and
     * efil_back_deepest look as far out as they need, and the other calls take 1. */
    bool has_margin;
    int64_t margin;
    uint64_t seed;
    /* If set, efil_back and efil_back_deepest show it each ancestor on their way that lies further back than
     * any before, from one of their threads at a time. It has been checked, and its board is valid only
     * during the call. To stop the search, use the budget's on_progress. */
    void (*on_deeper)(void *context, const efil_ancestor *ancestor);
    void *context;
    /* These two do not go with EFIL_GOAL_NEAREST. */
    bool different;       /* no generation on the way, the ancestor included, is the board itself */
    const char *symmetry; /* the ancestor's, about the frame's centre, named as for efil_find; or NULL */
    EFIL_ROOM_TO_GROW;
} efil_back_options;

/* Finds a board that becomes this one after so many generations. If a limit comes first, the error's message
 * says how far back the search got. */
efil_status efil_back(const efil_board *board, uint64_t generations, const efil_back_options *options,
                      const efil_budget *budget, efil_ancestor *found, efil_error *error);
/* The same for up to 2^1024 generations, which only a board that repeats can go. */
efil_status efil_back_wide(const efil_board *board, const efil_int *generations,
                           const efil_back_options *options, const efil_budget *budget, efil_ancestor *found,
                           efil_error *error);

/* Finds the earliest ancestor that it can in the budget's time, which is 20 seconds unless set. It ends
 * sooner on reaching `most` generations; 0 stands for the limit of 1,024, or for 100 if the board repeats, as
 * a still life does. The goal must be EFIL_GOAL_NATURAL.
 *
 * Once it has a parent, a limit or a cancel only ends the search: the call gives EFIL_OK and the best so far.
 * EFIL_NO is a proof that there is not even a parent. */
efil_status efil_back_deepest(const efil_board *board, uint64_t most, const efil_back_options *options,
                              const efil_budget *budget, efil_ancestor *found, efil_error *error);

/* The board is valid only during the call. Return false to stop; that is not a failure. */
typedef bool efil_board_taker(void *context, const efil_board *board);

/* Hands over every ancestor once, mirror images included, as it is found. */
efil_status efil_back_all(const efil_board *board, uint64_t generations, const efil_back_options *options,
                          efil_board_taker *take, void *context, const efil_budget *budget,
                          efil_error *error);
/* Hands over `count` independent ancestors, each drawn uniformly from all of them. EFIL_OUT_OF_REACH if they
 * can be neither counted nor listed. */
efil_status efil_back_random(const efil_board *board, uint64_t generations, const efil_back_options *options,
                             uint64_t count, efil_board_taker *take, void *context, const efil_budget *budget,
                             efil_error *error);

/* ---- Gardens of Eden ---------------------------------------------------------------------------------- */

/* Zeroed, or NULL, it asks for the verdict alone. */
typedef struct efil_eden_options {
    bool shrink;       /* find an orphan from which no specified cell can be dropped */
    const char *proof; /* a directory, made if need be, for board.cells, formula.cnf and proof.drat */
    uint64_t seed;
    EFIL_ROOM_TO_GROW;
} efil_eden_options;

/* EFIL_OK if the board has no parent at all, and EFIL_NO if it has one. On the plane, parents of any size
 * count, endless ones too; for rules other than B3/S23 that can be EFIL_OUT_OF_REACH.
 *
 * `orphan` may be NULL. It gets the board that was shown to have no parent, which is also the one in the
 * proof: on the plane, a patch. */
efil_status efil_eden(const efil_board *board, const efil_eden_options *options, const efil_budget *budget,
                      efil_board **orphan, efil_error *error);

/* Checks that the clauses in a proof's directory follow from its board and rule, and that its DRAT proof
 * refutes them. EFIL_NO, with the reason, if not. `proved` may be NULL; it gets the board that has no parent.
 */
efil_status efil_verify(const char *directory, const efil_budget *budget, efil_board **proved,
                        efil_error *error);

EFIL_END_EXPORTS

#endif
