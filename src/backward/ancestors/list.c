/* All ancestors, and uniform draws among them: from the counting sweep where it reaches, or else from the
 * solver.
 *
 * The solver lists without blocking clauses, so it does not slow down as it goes. It holds one ancestor with
 * some cells fixed, and asks for another. If there is one, a cell in which they differ splits the rest into
 * two halves, each with an ancestor in hand. */
#include "backward/ancestors/answer.h"
#include "backward/ancestors/constrained.h"
#include "backward/ancestors/counting.h"
#include "backward/count/graph/parents.h"
#include "base/minmax.h"
#include "solve/search.h"

#include <string.h>

/* Listing can stream, so it does not wait long for the sweep. */
static const double SWEEP_SECONDS_FOR_LISTING = 1;
/* To draw without the sweep, all ancestors must be listed within these limits. The work for one is taken to
 * be the square of its area. */
enum { MOST_LISTING_WORK = 1 << 28, MOST_CONFLICTS_FOR_DRAWING = 1 << 16 };
/* Each batch of draws costs a sweep, so a batch that may lose some asks for more. */
enum { SPARE_DRAWS = 16 };

typedef struct listing {
    efil_question question;
    efil_board_taker *take;
    void *context;
    const efil_back_options *options;
    efil_job *job;
    efil_rect frame; /* of an ancestor */
    bool drawing;
    uint64_t draws;
    efil_bytes kept; /* when drawing without the sweep: the words of every ancestor */
} listing;

static bool check_and_hand_over(void *context, const efil_bitmap *cells) {
    const listing *list = context;
    efil_board *ancestor;
    if (efil_check(list->job) != EFIL_OK ||
        efil_answer_of_cells(list->question.board, (uint64_t)list->question.steps, cells, list->frame, 0,
                             list->job, &ancestor) != EFIL_OK)
        return false;
    bool more = list->take(list->context, ancestor);
    efil_board_free(ancestor);
    return more;
}

static bool keep(void *context, const efil_bitmap *cells) {
    listing *list = context;
    size_t size = cells->stride * (size_t)cells->height * sizeof *cells->words;
    double area = (double)(cells->width * cells->height);
    if ((double)list->draws++ * area * area > MOST_LISTING_WORK)
        efil_fail(list->job, EFIL_OUT_OF_REACH, "there are too many ancestors to draw from uniformly");
    return efil_job_status(list->job) == EFIL_OK &&
           efil_bytes_append(&list->kept, cells->words, size, list->job) == EFIL_OK;
}

static efil_status none(const listing *list) {
    return efil_answer_no(list->question.board, list->question.steps, list->question.margin, list->job);
}

/* Sets `done` unless the sweep is out of reach. */
static efil_status use_sweep(listing *list, bool *done) {
    efil_job branch, *job = list->job;
    efil_problem problem;
    efil_parents *parents = NULL;
    EFIL_TRY(efil_problem_of_board(&problem, list->question.board, list->question.margin, job));
    list->frame = problem.parent;
    efil_job_branch(&branch, job, 0, list->drawing ? 0 : SWEEP_SECONDS_FOR_LISTING, 0, NULL);
    *done = efil_parents_find(&problem, &branch, &parents) == EFIL_OK;
    if (*done) {
        efil_status status = list->drawing ? efil_parents_draw(parents, list->question.seed, list->draws,
                                                               check_and_hand_over, list, job)
                                           : efil_parents_list(parents, check_and_hand_over, list, job);
        if (status == EFIL_NO) none(list);
        efil_parents_free(parents, &branch);
    }
    efil_problem_free(&problem, job);
    return efil_job_status(job);
}

static bool pass_on_others(void *context, const efil_board *parent) {
    listing *list = context;
    uint64_t misses;
    if (efil_misses_of(list->question.board, 0, parent, list->job, &misses) != EFIL_OK) return false;
    if (misses) list->draws = list->take(list->context, parent) ? list->draws - 1 : 0;
    return list->draws > 0;
}

/* Draws among all parents, and throws the board itself back. That is at most every other draw. Unless it is
 * `done`, the list is left with the draws that are still owed. */
static efil_status draw_others_by_sweep(listing *list, bool *done) {
    efil_constrained other = {.board = list->question.board, .generations = 1, .options = *list->options};
    other.options.has_margin = true;
    other.options.margin = list->question.margin;
    EFIL_TRY(efil_solve_constrained(&other, list->job));
    efil_board_free(other.found.board);
    listing all = *list;
    all.take = pass_on_others;
    all.context = list;
    for (*done = true; *done && list->draws; all.question.seed = efil_mix(all.question.seed + 1)) {
        all.draws = efil_max(list->draws, list->draws + SPARE_DRAWS);
        EFIL_TRY(use_sweep(&all, done));
    }
    return EFIL_OK;
}

typedef struct walk {
    efil_search search;
    efil_parent_taker *take;
    listing *list;
    int first_slot;
    size_t cells;    /* of the ancestor's sheet */
    int *fixed;      /* the literals assumed, one for each split that leads here */
    int *different;  /* room for a clause */
    efil_bytes held; /* the halves still to do: a `half` and then its ancestor's cells */
} walk;

typedef struct half {
    size_t depth;
    int literal; /* the last of its `depth` assumptions */
} half;

static efil_status hand_over_spacetime(walk *tree, bool *more) {
    efil_bitmap cells;
    EFIL_TRY(efil_spacetime_export(&tree->search.spacetime, tree->list->job, &cells));
    *more = tree->take(tree->list, &cells);
    efil_bitmap_free(&cells, tree->list->job);
    return efil_job_status(tree->list->job);
}

static efil_status hold(walk *tree, half rest, const uint8_t *cells) {
    EFIL_TRY(efil_bytes_append(&tree->held, &rest, sizeof rest, tree->list->job));
    return efil_bytes_append(&tree->held, cells, tree->cells, tree->list->job);
}

/* Asks for an ancestor other than the space-time's, and leaves it in the subproblem. */
static efil_status find_another(walk *tree, size_t depth, efil_verdict *verdict) {
    efil_search *search = &tree->search;
    const uint8_t *cells = efil_spacetime_earliest(&search->spacetime);
    efil_assumptions assumed = {.literals = tree->fixed, .count = depth, .clause = tree->different};
    for (int i = 0; i < (int)tree->cells; i++)
        if (search->whole.gates[tree->first_slot + i - 1].cell)
            tree->different[assumed.clause_size++] =
                cells[i] ? -(tree->first_slot + i) : tree->first_slot + i;
    *verdict = EFIL_UNSATISFIABLE;
    if (depth == assumed.clause_size) return EFIL_OK;
    efil_formula_follow(&search->formula);
    uint64_t conflicts = tree->list->drawing ? MOST_CONFLICTS_FOR_DRAWING : EFIL_ENDLESS;
    if (efil_formula_solve(&search->formula, &assumed, conflicts, verdict) != EFIL_OK)
        return efil_job_adopt(&search->solver_job);
    if (*verdict != EFIL_UNDECIDED) return EFIL_OK;
    return efil_fail(search->job, EFIL_OUT_OF_REACH,
                     "the ancestors are too hard to list, to draw from uniformly");
}

static efil_status walk_all(walk *tree) {
    efil_search *search = &tree->search;
    uint8_t *cells = efil_spacetime_earliest(&search->spacetime);
    bool more = true;
    for (half here = {0}; more;) {
        efil_verdict verdict;
        EFIL_TRY(find_another(tree, here.depth, &verdict));
        if (verdict == EFIL_SATISFIABLE) {
            const uint8_t *other = search->whole.values + tree->first_slot;
            int i = 0;
            while (!search->whole.gates[tree->first_slot + i - 1].cell || other[i] == cells[i]) i++;
            here = (half){here.depth + 1, other[i] ? tree->first_slot + i : -(tree->first_slot + i)};
            EFIL_TRY(hold(tree, (half){here.depth, -here.literal}, cells));
            efil_subproblem_swap(&search->whole, &search->spacetime);
            EFIL_TRY(hand_over_spacetime(tree, &more));
        } else {
            if (!tree->held.size) break;
            tree->held.size -= sizeof here + tree->cells;
            memcpy(&here, tree->held.data + tree->held.size, sizeof here);
            memcpy(cells, tree->held.data + tree->held.size + sizeof here, tree->cells);
            efil_spacetime_play(&search->spacetime, efil_spacetime_whole(&search->spacetime));
        }
        tree->fixed[here.depth - 1] = here.literal;
    }
    return EFIL_OK;
}

static efil_status start_walk(walk *tree) {
    efil_search *search = &tree->search;
    efil_job *job = tree->list->job;
    EFIL_TRY(efil_search_anew(search, tree->list->question, EFIL_TIRELESS, job));
    if (search->verdict == EFIL_UNSATISFIABLE) return none(tree->list);
    tree->list->frame = search->spacetime.ancestor;
    bool more;
    EFIL_TRY(hand_over_spacetime(tree, &more));
    if (!more) return EFIL_OK;
    if (efil_search_formulate(search) != EFIL_OK) return efil_job_adopt(&search->solver_job);
    tree->first_slot = (int)efil_subproblem_earliest(&search->whole)->first + 1;
    tree->cells = search->spacetime.size;
    tree->fixed = efil_alloc(job, 2 * tree->cells, sizeof *tree->fixed);
    if (!tree->fixed) return efil_failure(job);
    tree->different = tree->fixed + tree->cells;
    return walk_all(tree);
}

/* Draws must repeat, so their list is made by one thread. */
static efil_status use_constraints(listing *list, efil_parent_taker *take) {
    efil_job branch;
    efil_error error;
    efil_job_branch(&branch, list->job, list->drawing, 0, 0, &error);
    efil_list_constrained(list->question.board, (uint64_t)list->question.steps, list->options, take, list,
                          &branch, &list->frame);
    return efil_job_adopt(&branch);
}

static efil_status use_solver(listing *list, efil_parent_taker *take) {
    if (efil_is_constrained(list->options)) return use_constraints(list, take);
    walk tree = {.take = take, .list = list};
    efil_status status = start_walk(&tree);
    efil_release(list->job, tree.fixed);
    efil_bytes_free(&tree.held, list->job);
    efil_search_close(&tree.search);
    return status;
}

static efil_status draw_from_list(listing *list) {
    uint64_t wanted = list->draws;
    list->draws = 0;
    EFIL_TRY(use_solver(list, keep));
    efil_bitmap cells;
    EFIL_TRY(efil_bitmap_new(&cells, list->frame.width, list->frame.height, list->job));
    size_t size = list->kept.size / list->draws;
    efil_random random = efil_random_stream(list->question.seed, 1);
    for (bool more = true; more && wanted; wanted--) {
        memcpy(cells.words, list->kept.data + size * efil_random_below(&random, list->draws), size);
        more = check_and_hand_over(list, &cells);
    }
    efil_bitmap_free(&cells, list->job);
    return efil_job_status(list->job);
}

static efil_status run_listing(listing list, const efil_board *board, uint64_t generations,
                               const efil_back_options *options, const efil_budget *budget,
                               efil_error *error) {
    efil_job job;
    efil_back_options chosen = options ? *options : (efil_back_options){0};
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_check_back_options(generations, &chosen, &job));
    if (generations == 0) return efil_fail(&job, EFIL_BAD_INPUT, "ancestors lie at least 1 generation back");
    EFIL_TRY(efil_drop_idle_constraints(board, generations, &job, &chosen));
    list.options = &chosen;
    list.job = &job;
    list.question = (efil_question){board, (int)generations, chosen.has_margin ? chosen.margin : 1,
                                    chosen.seed, &efil_counting_sweep};
    bool done = false;
    if (generations == 1 && !efil_is_constrained(&chosen)) EFIL_TRY(use_sweep(&list, &done));
    if (generations == 1 && list.drawing && chosen.different && !chosen.symmetry &&
        board->topology.surface != EFIL_PATCH && !efil_board_has_unspecified(board))
        EFIL_TRY(draw_others_by_sweep(&list, &done));
    if (done) return EFIL_OK;
    efil_status status = list.drawing ? draw_from_list(&list) : use_solver(&list, check_and_hand_over);
    efil_bytes_free(&list.kept, &job);
    return status;
}

efil_status efil_back_all(const efil_board *board, uint64_t generations, const efil_back_options *options,
                          efil_board_taker *take, void *context, const efil_budget *budget,
                          efil_error *error) {
    return run_listing((listing){.take = take, .context = context}, board, generations, options, budget,
                       error);
}

efil_status efil_back_random(const efil_board *board, uint64_t generations, const efil_back_options *options,
                             uint64_t count, efil_board_taker *take, void *context, const efil_budget *budget,
                             efil_error *error) {
    listing list = {.take = take, .context = context, .drawing = true, .draws = count};
    return run_listing(list, board, generations, options, budget, error);
}
