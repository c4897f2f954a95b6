/* The nearest miss is the best of what several searches find, each in a share of the time that is left: the
 * exact search and its guesses; a beam that keeps its faults, or beliefs that take the board as noisy; exact
 * pasts of a part of the board; and small changes to the best of those. A fault in an early generation
 * spreads, so each is judged by stepping it forwards. */
#include "backward/ancestors/answer.h"
#include "backward/ancestors/counting.h"
#include "backward/ancestors/descent.h"
#include "backward/ancestors/goals.h"
#include "base/minmax.h"
#include "solve/beam/rewind.h"

#include <math.h>

/* Beyond so many steps one fault spoils most of a board, and small changes are no use. */
enum { SHALLOW = 8 };
/* On the plane, beyond the generations. More leaves more room, and is slower. */
enum { EXTRA_MARGIN = 2 };
/* In cells. A larger picture nearly always has some part with no past. */
enum { LARGE_PICTURE = 64 * 64 };
/* A picture is crowded if the obvious guesses miss one cell in so many. */
enum { CELLS_FOR_MISS = 8 };
static const double SHARE_FOR_EXACT = 0.85, SHARE_FOR_EXACT_IF_UNLIKELY = 0.5;
static const double SHARE_FOR_BEAM = 0.45, SHARE_FOR_PART = 0.95;
/* In nats, for each generation that a fault has to spread in. Cheaper faults buy a more natural parent, with
 * fewer faults of its own. In the ancestor itself nothing but faults matters. */
static const double FAULT_PRICE = 2.75, LAST_FAULT_PRICE = 25;
/* Each run of the lenient beam is so many times as broad as the last, unless it must fit the time. */
static const double FIRST_BREADTH = 0.02, MOST_BREADTH = 1e3, GROWTH = 8, LEAST_GROWTH = 1.5;
/* A quick draft times the machine, and the next takes most of what is left. Unfinished, it would be wasted.
 */
static const double SHARE_FOR_NOISY = 0.5, SHARE_FOR_NOISY_ALONE = 0.97, FIRST_PACE = 12, SLOWEST_PACE = 1e4,
                    PACE_CAUTION = 0.9;

typedef struct nearest_search {
    const efil_board *board;
    int generations;
    efil_back_options options;
    efil_job *job;
    efil_ancestor best;
    uint64_t unavoidable; /* misses */
    bool hopeless;        /* there is no ancestor, or nothing like one */
} nearest_search;

static bool goes_on(nearest_search *task) {
    return task->best.misses > task->unavoidable && efil_check(task->job) == EFIL_OK;
}

static int64_t margin_of(const nearest_search *task) {
    if (task->board->topology.surface != EFIL_PLANE) return 0;
    return task->options.has_margin ? task->options.margin : task->generations + EXTRA_MARGIN;
}

/* Takes the board over. */
static efil_status offer(void *context, efil_board *board) {
    nearest_search *task = context;
    uint64_t misses = UINT64_MAX;
    efil_status status = efil_misses_of(task->board, (uint64_t)task->generations, board, task->job, &misses);
    bool nearer = status == EFIL_OK && misses < task->best.misses;
    efil_board_free(nearer ? task->best.board : board);
    if (nearer) task->best = (efil_ancestor){board, misses, .margin = margin_of(task)};
    return status;
}

static efil_status offer_guess(nearest_search *task, const efil_spacetime *guess) {
    efil_board *board;
    EFIL_TRY(efil_answer_of_spacetime(task->board, guess, EFIL_NOT_COUNTED, task->job, &board));
    return offer(task, board);
}

/* The empty board, and the target itself. */
static efil_status offer_the_obvious(nearest_search *task) {
    efil_rect frame;
    efil_bitmap cells;
    EFIL_TRY(efil_board_extent(task->board, task->job, &frame));
    if (task->board->topology.surface == EFIL_PATCH) frame = efil_rect_grown(frame, task->generations);
    EFIL_TRY(efil_problem_check_size(efil_rect_area(frame), task->job));
    EFIL_TRY(efil_bitmap_new(&cells, frame.width, frame.height, task->job));
    efil_status status = EFIL_OK;
    for (int itself = 0; itself < 2 && status == EFIL_OK; itself++) {
        efil_board *board;
        if (itself) efil_board_paint(task->board, frame.left, frame.top, &cells);
        status = efil_answer_of_cells(task->board, (uint64_t)task->generations, &cells, frame,
                                      EFIL_NOT_COUNTED, task->job, &board);
        if (status == EFIL_OK) status = offer(task, board);
    }
    efil_bitmap_free(&cells, task->job);
    return status;
}

/* A search that fails leaves the others to go on. */
static void begin_share(efil_job *branch, const nearest_search *task, double share) {
    efil_job_branch(branch, task->job, 0, fmax(share * efil_seconds_left(task->job), 1e-9), 0, NULL);
}

static efil_status offer_if_deep_enough(nearest_search *task, efil_ancestor *found) {
    if (found->generations == (uint64_t)task->generations) return offer(task, found->board);
    efil_board_free(found->board);
    return EFIL_OK;
}

static efil_status search_whole(nearest_search *task, efil_job *branch) {
    efil_search search;
    efil_question question = {task->board, task->generations, margin_of(task), task->options.seed,
                              &efil_counting_sweep};
    efil_status status = efil_search_open(&search, question, branch);
    while (status == EFIL_OK && search.verdict == EFIL_UNDECIDED && goes_on(task) &&
           efil_job_status(&search.solver_job) == EFIL_OK) {
        status = efil_search_advance(&search);
        if (status == EFIL_OK && search.verdict == EFIL_SATISFIABLE)
            efil_repair_prune(&search.spacetime, branch);
        offer_guess(task, &search.spacetime);
    }
    if (search.verdict == EFIL_UNSATISFIABLE) status = EFIL_NO;
    efil_search_close(&search);
    return status;
}

static efil_status try_exact(nearest_search *task, efil_rect frame, bool has_beam) {
    efil_job branch;
    begin_share(&branch, task,
                task->board->topology.surface == EFIL_PLANE &&
                        (task->generations > SHALLOW || efil_rect_area(frame) > LARGE_PICTURE)
                    ? SHARE_FOR_EXACT_IF_UNLIKELY
                    : SHARE_FOR_EXACT);
    efil_descent descent = {task->board,       task->generations, task->options, .stops_if_hopeless = true,
                            .on_guess = offer, .context = task};
    efil_status status = has_beam ? efil_descend(&descent, &branch) : search_whole(task, &branch);
    task->unavoidable = status == EFIL_NO;
    task->hopeless = status == EFIL_NO || (has_beam && status == EFIL_OUT_OF_REACH);
    return offer_if_deep_enough(task, &descent.deepest);
}

/* ---- A beam that keeps its faults ---- */

static int price_of_fault(int depth, int generations) {
    return (int)(EFIL_NAT *
                 (depth == generations ? LAST_FAULT_PRICE : fmin(FAULT_PRICE * depth, LAST_FAULT_PRICE)));
}

static efil_status run_lenient_beam(nearest_search *task, efil_rewind *beam) {
    efil_rewind_retreat(beam, 0);
    for (int depth = 1; depth <= task->generations; depth++) {
        efil_rewind_allow_faults(beam, price_of_fault(depth, task->generations));
        EFIL_TRY(efil_rewind_step(beam));
    }
    efil_board *board;
    EFIL_TRY(efil_answer_of_front(task->board, &beam->front, EFIL_NOT_COUNTED, task->job, &board));
    return offer(task, board);
}

static efil_status try_lenient_beam(nearest_search *task, efil_rect frame) {
    efil_job branch;
    efil_rewind beam;
    begin_share(&branch, task, SHARE_FOR_BEAM);
    efil_status status = efil_rewind_open(
        &beam, task->board, frame,
        efil_min(task->board->topology.surface == EFIL_PATCH ? task->generations : margin_of(task),
                 (int64_t)SHALLOW),
        efil_energy_learn(&task->board->rule, &branch), task->options.seed, &branch);
    for (beam.breadth = FIRST_BREADTH; status == EFIL_OK && goes_on(task);) {
        double start = efil_now();
        status = run_lenient_beam(task, &beam);
        double affordable = efil_seconds_left(&branch) / (efil_now() - start);
        if (affordable < LEAST_GROWTH) break;
        beam.breadth = fmin(beam.breadth * (affordable < 2 * GROWTH ? affordable : GROWTH), MOST_BREADTH);
    }
    efil_rewind_close(&beam);
    return efil_job_status(task->job);
}

/* ---- Beliefs that take the board as noisy ---- */

/* A draft that runs out of time is offered too. */
static efil_status draft_near(nearest_search *task, int pace, efil_job *branch) {
    efil_search search;
    efil_question question = {task->board, task->generations, margin_of(task),
                              task->options.seed + (uint64_t)pace, NULL};
    efil_status status = efil_search_open(&search, question, branch);
    if (status == EFIL_OK) {
        status = efil_repair_draft_near(&search.repair, pace);
        offer_guess(task, &search.spacetime);
    }
    efil_search_close(&search);
    return status;
}

static efil_status try_noisy_drafts(nearest_search *task, double share) {
    efil_job branch;
    begin_share(&branch, task, share);
    for (double pace = FIRST_PACE; goes_on(task);) {
        double start = efil_now();
        if (draft_near(task, (int)pace, &branch) != EFIL_OK) break;
        double affordable = PACE_CAUTION * efil_seconds_left(&branch) / (efil_now() - start);
        if (affordable < 1) break;
        pace = fmin(pace * affordable, SLOWEST_PACE);
    }
    return efil_job_status(task->job);
}

/* ---- A part of the board ---- */

static uint64_t population_of_line(const efil_bitmap *cells, bool is_column, int64_t at) {
    uint64_t population = 0;
    for (int64_t i = 0; i < (is_column ? cells->height : cells->width); i++)
        population += efil_bitmap_get(cells, is_column ? at : i, is_column ? i : at);
    return population;
}

/* Moves a cut across the board on past so many live cells, or past a third of them to an empty line. */
static int64_t next_cut(const efil_bitmap *cells, bool by_columns, int64_t cut, uint64_t more) {
    for (uint64_t passed = 0; cut < (by_columns ? cells->width : cells->height) && passed < more; cut++) {
        uint64_t line = population_of_line(cells, by_columns, cut);
        if (!line && 3 * passed > more) break;
        passed += line;
    }
    return cut;
}

/* Takes back ever more of the board, from one end, with the rest left dead. `part` starts as a dense copy. */
static efil_status try_parts_of(nearest_search *task, const efil_bitmap *whole, efil_board *part) {
    enum { FIRST_CELLS = 24 };
    bool by_columns = whole->width >= whole->height;
    int64_t length = by_columns ? whole->width : whole->height;
    for (int64_t cut = 0; goes_on(task) && (cut = next_cut(whole, by_columns, cut, FIRST_CELLS)) < length;) {
        for (int64_t y = 0; y < whole->height; y++)
            for (int64_t x = 0; x < whole->width; x++)
                efil_bitmap_put(&part->cells, x, y,
                                (by_columns ? x : y) < cut && efil_bitmap_get(whole, x, y));
        efil_job branch;
        begin_share(&branch, task, SHARE_FOR_PART);
        efil_descent descent = {part, task->generations, .options = task->options};
        descent.options.on_deeper = NULL;
        efil_status status = efil_descend(&descent, &branch);
        EFIL_TRY(offer_if_deep_enough(task, &descent.deepest));
        if (status != EFIL_OK) break;
    }
    return EFIL_OK;
}

static efil_status try_parts(nearest_search *task) {
    efil_bitmap whole = {0};
    efil_board *part = efil_board_clone(task->board, task->job);
    efil_status status = part ? efil_board_make_dense(part, task->job) : efil_failure(task->job);
    if (status == EFIL_OK) status = efil_bitmap_copy(&part->cells, task->job, &whole);
    if (status == EFIL_OK) status = try_parts_of(task, &whole, part);
    efil_bitmap_free(&whole, task->job);
    efil_board_release(part, task->job);
    return status;
}

/* ---- Small changes ---- */

static efil_status improve(nearest_search *task, efil_search *search) {
    efil_spacetime *spacetime = &search->spacetime;
    efil_rect frame = spacetime->ancestor;
    efil_bitmap cells;
    EFIL_TRY(efil_bitmap_new(&cells, frame.width, frame.height, search->job));
    efil_board_paint(task->best.board, frame.left, frame.top, &cells);
    efil_spacetime_import(spacetime, &cells);
    efil_bitmap_free(&cells, search->job);
    efil_status status = efil_repair_take_aim(&search->repair, EFIL_FEWEST_MISSES);
    while (status == EFIL_OK && efil_repair_spots(&search->repair) > task->unavoidable)
        status = efil_repair_pass(&search->repair);
    if (status == EFIL_OK) efil_repair_prune(spacetime, search->job);
    return offer_guess(task, spacetime);
}

/* No search comes after this one, so with nothing to show, a lack of memory here is the reason. */
static efil_status try_small_changes(nearest_search *task, uint64_t obvious) {
    efil_job branch;
    efil_error error;
    efil_search search;
    efil_job_branch(&branch, task->job, 0, 0, 0, &error);
    efil_question question = {task->board, task->generations, margin_of(task), task->options.seed, NULL};
    if (efil_search_open(&search, question, &branch) == EFIL_OK) improve(task, &search);
    efil_search_close(&search);
    bool to_blame = task->best.misses == obvious && efil_job_status(&branch) == EFIL_OUT_OF_MEMORY;
    return to_blame ? efil_job_adopt(&branch) : efil_job_status(task->job);
}

static efil_status try_everything(nearest_search *task) {
    efil_rect frame;
    EFIL_TRY(efil_board_extent(task->board, task->job, &frame));
    EFIL_TRY(offer_the_obvious(task));
    bool has_beam = efil_can_descend(task->board, task->generations, &task->options, task->job);
    uint64_t obvious = task->best.misses;
    if (goes_on(task)) EFIL_TRY(try_exact(task, frame, has_beam));
    bool on_plane = task->board->topology.surface == EFIL_PLANE;
    bool noisy = task->hopeless && task->generations > 1 && task->generations <= SHALLOW;
    /* In a large, crowded picture the beam does far worse, and there is no time for both. */
    bool only_noisy = noisy && efil_rect_area(frame) > LARGE_PICTURE &&
                      (double)obvious * CELLS_FOR_MISS > efil_rect_area(frame);
    if (goes_on(task) && has_beam && !only_noisy && (task->generations <= SHALLOW || !on_plane))
        EFIL_TRY(try_lenient_beam(task, frame));
    if (goes_on(task) && noisy)
        EFIL_TRY(try_noisy_drafts(task, only_noisy ? SHARE_FOR_NOISY_ALONE : SHARE_FOR_NOISY));
    if (goes_on(task) && has_beam && task->generations > SHALLOW && task->best.misses == obvious)
        EFIL_TRY(try_parts(task));
    return goes_on(task) ? try_small_changes(task, obvious) : efil_job_status(task->job);
}

efil_status efil_find_nearest(const efil_board *board, int generations, const efil_back_options *options,
                              efil_job *job, efil_ancestor *found) {
    nearest_search task = {board, generations, *options, job, .best = {.misses = UINT64_MAX}};
    efil_status status = try_everything(&task);
    if (task.best.board && (status == EFIL_OK || status == EFIL_OUT_OF_TIME)) {
        *found = task.best;
        return EFIL_OK;
    }
    efil_board_free(task.best.board);
    return status;
}

efil_status efil_misses_without_search(const efil_board *board, int generations, efil_job *job,
                                       uint64_t *misses) {
    nearest_search task = {board, generations, .job = job, .best = {.misses = UINT64_MAX}};
    efil_status status = offer_the_obvious(&task);
    efil_board_free(task.best.board);
    *misses = task.best.misses;
    return status;
}
