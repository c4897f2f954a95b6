/* ---- Ancestors ------------------------------------------------------------------------------------- */

/* These calls take any rule and topology, and boards with unspecified cells. Every ancestor has been stepped
 * forwards and compared with the board before it is handed over. EFIL_NO is a proof that there is none, and
 * the error's message says exactly what was ruled out. A search that merely fails gives EFIL_OUT_OF_TIME,
 * EFIL_OUT_OF_MEMORY or EFIL_OUT_OF_REACH. */

typedef enum efil_goal {
    EFIL_GOAL_NATURAL,  /* a sparse ancestor, like those that the rule makes of a random board */
    EFIL_GOAL_SMALLEST, /* the fewest live cells; if a limit comes first, the best so far */
    EFIL_GOAL_NEAREST   /* failing an ancestor, the closest miss found in the time: 10 seconds unless set */
} efil_goal;

/* Zeroed, or NULL, it gives the defaults. */
typedef struct efil_back_options {
    efil_goal goal;
    /* On the plane an ancestor lies within `margin` cells of the frame. Without one, efil_back widens its
     * search until that is settled, and the other calls take 1. */
    bool has_margin;
    int64_t margin;
    uint64_t seed;
} efil_back_options;

typedef struct efil_ancestor {
    efil_board *board; /* the caller's to free; its generation is counted down, but not below 0 */
    uint64_t misses;   /* the cells in which its future differs; 0 but for EFIL_GOAL_NEAREST */
    bool smallest;     /* it is proved that no ancestor within the margin has fewer live cells */
    int64_t margin;    /* on the plane, the margin that was searched */
} efil_ancestor;

/* Finds a board that becomes this one after so many generations. */
efil_status efil_back(const efil_board *board, uint64_t generations, const efil_back_options *options,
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

/* ---- Gardens of Eden ------------------------------------------------------------------------------- */

/* Zeroed, or NULL, it asks for the verdict alone. */
typedef struct efil_eden_options {
    bool shrink;       /* find an orphan from which no specified cell can be dropped */
    const char *proof; /* a directory, made if need be, for board.cells, formula.cnf and proof.drat */
    uint64_t seed;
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

/* ---- Batches --------------------------------------------------------------------------------------- */

/* The rows of a CSV file from Kaggle's reverse-Life contests. Each has an id, a number of generations
 * (delta), and a start board, a stop board or both. */
typedef struct efil_batch efil_batch;

typedef enum efil_side { EFIL_START, EFIL_STOP } efil_side;

typedef struct efil_batch_score {
    uint64_t boards;
    uint64_t exact;    /* how many starts become their stops */
    double mean_error; /* the share of all cells in which they differ */
} efil_batch_score;

/* Reads all of an input whose format is EFIL_FORMAT_CSV. */
efil_status efil_batch_read(efil_reader *reader, const efil_budget *budget, efil_batch **batch,
                            efil_error *error);
bool efil_batch_has(const efil_batch *batch, efil_side side);
/* Finds each row's start from its stop: an ancestor, or else the nearest miss. The budget's time, 1 second
 * unless set, is for each row. The budget's checkpoint and cluster are used. */
efil_status efil_batch_back(efil_batch *batch, uint64_t seed, const efil_budget *budget,
                            efil_batch_score *score, efil_error *error);
/* Makes each row's stop from its start. The score compares them with the stops that were there, if any. */
efil_status efil_batch_step(efil_batch *batch, const efil_budget *budget, efil_batch_score *score,
                            efil_error *error);
/* EFIL_START writes a submission: ids and starts. EFIL_STOP writes a test file: ids, deltas and stops. */
efil_status efil_batch_write(const efil_batch *batch, efil_side side, efil_output *output,
                             const efil_budget *budget, efil_error *error);
void efil_batch_free(efil_batch *batch);
