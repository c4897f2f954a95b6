#include "backward/ancestors/descent.h"

#include "backward/ancestors/answer.h"
#include "backward/ancestors/margin.h"
#include "base/minmax.h"
#include "board/topology.h"
#include "solve/beam/rewind.h"
#include "solve/windows/stepwise.h"

#include <assert.h>
#include <math.h>

enum {
    LEAST_MEMORY = 32 << 20,
    /* Room on the plane: a past seldom spreads faster than half a cell a step, and all of the front costs
       time. */
    LEAST_MARGIN = 8,
    MOST_MARGIN = 120,
    /* So few steps are the prover's to try first. A draft takes it about so many turns for each gate. */
    FEW_STEPS = 4,
    TURNS_TO_DRAFT_GATE = 180,
    FIRST_DRAFTS = 2,
    FEW_GATES = 1500,
    LARGE_BOARD = 64 * 64, /* on which a draft is too slow to try before the beam has had a look */
    CELLS_PER_TURN = 16,   /* of the front, that a step looks at in the time of a gate's turn */
};
/* A run's depth grows as the logarithm of its breadth, so runs grow fast, and the narrow ones cost little.
 * Within a run, retreats of ever more steps gain about as much as the next run would, until there have been a
 * few. */
static const double FIRST_BREADTH = 0.1, MOST_BREADTH = 1e3, RESTART_GROWTH = 5, RETREAT_GROWTH = 1.3,
                    MOST_RETREAT_GROWTH = 4;
enum { FIRST_RETREAT = 2, RETREATS = 3 };
/* The last run should first stick after this share of the time that is left, and use the rest on retreats. It
 * is not worth starting unless it is this much broader. */
static const double LAST_RUN_SHARE = 0.3, LEAST_RESTART_GROWTH = 1.5;
/* The prover's work for each unit of the beam's. More finds proofs sooner, and ancestors later. */
static const double SHARE_IF_BETTER = 4, SHARE_IF_USEFUL = 0.5, SHARE_IF_USELESS = 0.03;
/* Stepwise annealing gets so much work for each unit of the beam's. It starts a few steps before the one at
 * which the beam stuck, where the past is still sparse, and aims at so many beyond it. */
static const double STEPWISE_SHARE = 3;
enum { STEPWISE_RUN_UP = 3, STEPWISE_GAIN = 7 };

typedef struct descending {
    efil_descent *asked;
    efil_job *job;
    efil_rect frame;
    efil_rewind beam;

    /* A run is the beam's work from one start at the board to the next. */
    double run_breadth, run_start, run_seconds; /* until it first stuck; 0 before that */
    int run_depth, retreats; /* the deepest that it has been, and how often it has stuck since */

    efil_job prover_job; /* a branch, since the beam can go on without a prover that does not fit */
    efil_error prover_error;
    efil_prover prover;
    efil_search search;
    efil_board *patch;
    double credit; /* the work that is owed to the prover */

    efil_priors *priors; /* for stepwise annealing, once it has had a turn */
    double stepwise_credit;
} descending;

static bool keeps_margin(const efil_board *board, const efil_back_options *options) {
    return options->has_margin && board->topology.surface == EFIL_PLANE;
}

static int64_t front_margin(const efil_board *board, int generations, const efil_back_options *options) {
    int64_t margin = efil_min(LEAST_MARGIN + generations, (int)MOST_MARGIN);
    return keeps_margin(board, options) ? efil_min(options->margin, margin) : margin;
}

bool efil_can_descend(const efil_board *board, int generations, const efil_back_options *options,
                      efil_job *job) {
    efil_job branch;
    efil_rect frame;
    efil_job_branch(&branch, job, 0, 0, 0, NULL);
    return efil_board_extent(board, &branch, &frame) == EFIL_OK && efil_memory_left(job) >= LEAST_MEMORY &&
           efil_front_suits(board, frame, front_margin(board, generations, options));
}

static int depth_reached(const descending *task) { return (int)task->asked->deepest.generations; }

static bool is_done(const descending *task) { return depth_reached(task) == task->asked->generations; }

static void keep_deeper(descending *task, efil_board *board, int depth, int64_t margin) {
    efil_descent *asked = task->asked;
    efil_board_free(asked->deepest.board);
    asked->deepest = (efil_ancestor){.board = board, .margin = margin, .generations = (uint64_t)depth};
    if (asked->options.on_deeper) asked->options.on_deeper(asked->options.context, &asked->deepest);
}

/* ---- The prover ---- */

/* With no ancestor just past the deepest there is none further back, and that is the easier to show. */
static int prover_steps(const descending *task) {
    const efil_descent *asked = task->asked;
    bool direct = !asked->any_depth &&
                  (keeps_margin(asked->board, &asked->options) || asked->generations <= FEW_STEPS + 1);
    return direct ? asked->generations : depth_reached(task) + 1;
}

static double work_to_draft(const descending *task, int steps) {
    bool grows = !efil_topology_is_finite(&task->asked->board->topology);
    return efil_rect_area(efil_rect_grown(task->frame, grows ? 2 * steps : 0)) * steps * TURNS_TO_DRAFT_GATE;
}

/* It is the better at two steps and on a tiny problem, and all but useless past five steps, or three where
 * there is stepwise annealing, unless a margin hems the beam in. */
static double prover_share(const descending *task) {
    int steps = prover_steps(task),
        useful = efil_stepwise_suits(task->asked->board) ? FEW_STEPS - 1 : FEW_STEPS + 1;
    if (steps <= 2 || work_to_draft(task, steps) <= FEW_GATES * TURNS_TO_DRAFT_GATE) return SHARE_IF_BETTER;
    return steps <= useful || keeps_margin(task->asked->board, &task->asked->options) ? SHARE_IF_USEFUL
                                                                                      : SHARE_IF_USELESS;
}

static efil_status take_proved_ancestor(descending *task) {
    efil_spacetime *spacetime = &task->search.spacetime;
    efil_board *board;
    efil_repair_prune(spacetime, &task->prover_job);
    EFIL_TRY(efil_answer_of_spacetime(task->asked->board, spacetime, 0, task->job, &board));
    keep_deeper(task, board, spacetime->steps, task->search.question.margin);
    if (is_done(task) || !efil_rect_holds(efil_front_room(&task->beam.front), board->frame)) return EFIL_OK;
    return efil_rewind_resume(&task->beam, &board->cells, board->frame, spacetime->steps);
}

static efil_status advance_prover(descending *task, int steps) {
    const efil_descent *asked = task->asked;
    efil_prover *prover = &task->prover;
    efil_question question = efil_question_of(asked->board, steps, &asked->options);
    if (prover->question.steps != steps)
        efil_prover_start(prover, &task->search, question, &task->prover_job, &task->patch);
    double work_before = prover->work;
    if (efil_job_status(&task->prover_job) != EFIL_OK || efil_prover_advance(prover) != EFIL_OK) {
        efil_search_close(&task->search);
        return efil_check(task->job);
    }
    task->credit -= fmax(prover->work - work_before, 1);
    if (prover->settled && task->search.verdict == EFIL_UNSATISFIABLE)
        return efil_answer_no(asked->board, asked->any_depth ? steps : asked->generations, question.margin,
                              task->job);
    if (prover->settled) return take_proved_ancestor(task);
    if (!asked->on_guess || steps != asked->generations || task->search.question.board != asked->board)
        return EFIL_OK;
    efil_board *guess;
    EFIL_TRY(
        efil_answer_of_spacetime(asked->board, &task->search.spacetime, EFIL_NOT_COUNTED, task->job, &guess));
    return asked->on_guess(asked->context, guess);
}

static efil_status give_prover_its_turn(descending *task) {
    int steps = prover_steps(task);
    if (task->prover.question.steps != steps && task->credit < work_to_draft(task, steps)) return EFIL_OK;
    while (task->credit > 0 && efil_job_status(&task->prover_job) == EFIL_OK && depth_reached(task) < steps)
        EFIL_TRY(advance_prover(task, steps));
    return EFIL_OK;
}

/* ---- Stepwise annealing ---- */

/* `start` lies so far back. */
static efil_status go_stepwise(descending *task, const efil_board *start, int from, int goal) {
    const efil_descent *asked = task->asked;
    efil_stepwise search = {start, goal - from, efil_random_word(&task->beam.random), task->priors,
                            .keeps_faults = asked->on_guess && goal == asked->generations};
    EFIL_TRY(efil_go_stepwise(&search, task->beam.workers, task->job));
    task->stepwise_credit -= (double)search.work;
    task->credit += prover_share(task) * (double)search.work;
    int depth = from + search.depth;
    efil_board *board = NULL;
    efil_status status = EFIL_OK;
    if (search.depth && (search.faulty || depth > depth_reached(task)))
        status = efil_answer_of_cells(asked->board, (uint64_t)depth, &search.ancestor, task->frame,
                                      search.faulty ? EFIL_NOT_COUNTED : 0, task->job, &board);
    efil_bitmap_free(&search.ancestor, task->job);
    if (status != EFIL_OK || !board) return status;
    assert(!search.faulty || asked->on_guess);
    if (search.faulty) return asked->on_guess(asked->context, board);
    keep_deeper(task, board, depth, 0);
    return EFIL_OK;
}

static efil_status give_stepwise_its_turn(descending *task, int stuck) {
    const efil_descent *asked = task->asked;
    const efil_front *front = &task->beam.front;
    if (!efil_stepwise_suits(asked->board)) return EFIL_OK;
    if (!task->priors) task->priors = efil_stepwise_priors(&asked->board->rule, task->job);
    if (!task->priors) return efil_failure(task->job);
    for (int attempt = 0; task->stepwise_credit > 0 && !is_done(task); attempt++) {
        /* An attempt spends its past in its last two steps, so a near goal is the surer gain. */
        bool near = asked->any_depth && efil_random_below(&task->beam.random, 2);
        int goal =
            efil_min(efil_max(depth_reached(task) + 1, near ? 0 : stuck + STEPWISE_GAIN), asked->generations);
        efil_rewind_retreat(&task->beam, stuck - STEPWISE_RUN_UP - attempt % STEPWISE_RUN_UP);
        efil_board *start = NULL;
        if (front->depth) EFIL_TRY(efil_answer_of_front(asked->board, front, 0, task->job, &start));
        efil_status status = go_stepwise(task, start ? start : asked->board, front->depth, goal);
        efil_board_free(start);
        EFIL_TRY(status);
    }
    return EFIL_OK;
}

/* ---- The beam ---- */

static void start_run(descending *task, double breadth) {
    task->beam.breadth = task->run_breadth = fmin(breadth, MOST_BREADTH);
    task->run_start = efil_now();
    task->run_seconds = task->run_depth = task->retreats = 0;
    efil_rewind_retreat(&task->beam, 0);
}

/* How much broader a fresh run should be. The last that there is time for takes all that it can use. */
static double restart_growth(const descending *task) {
    double affordable = LAST_RUN_SHARE * efil_seconds_left(task->job) / task->run_seconds;
    return affordable < RESTART_GROWTH / 2 * RESTART_GROWTH ? affordable : RESTART_GROWTH;
}

/* Without a prover, the search of a board that has no ancestor would never end. */
static efil_status start_next_run(descending *task, double growth) {
    if (task->run_breadth == MOST_BREADTH && efil_job_status(&task->prover_job) == EFIL_OUT_OF_MEMORY)
        return efil_job_adopt(&task->prover_job);
    start_run(task, task->run_breadth * fmax(growth, 1));
    return EFIL_OK;
}

static efil_status retreat(descending *task, int stuck) {
    efil_rewind *beam = &task->beam;
    if (task->run_seconds == 0) task->run_seconds = efil_now() - task->run_start;
    double growth = restart_growth(task);
    int back = efil_min(FIRST_RETREAT + task->retreats++, EFIL_REWIND_MEMORY - 1), depth = stuck - 1 - back;
    if (depth <= 0 && task->retreats <= RETREATS) depth = 1;
    if (depth >= stuck || (task->retreats > RETREATS && growth > LEAST_RESTART_GROWTH) || depth <= 0)
        return start_next_run(task, growth);
    beam->breadth = fmin(beam->breadth * RETREAT_GROWTH, task->run_breadth * MOST_RETREAT_GROWTH);
    efil_rewind_retreat(beam, depth);
    return EFIL_OK;
}

static efil_status show_beams_guess(const descending *task) {
    const efil_descent *asked = task->asked;
    if (!asked->on_guess || task->beam.front.depth != asked->generations) return EFIL_OK;
    efil_board *guess;
    EFIL_TRY(efil_answer_of_front(asked->board, &task->beam.front, EFIL_NOT_COUNTED, task->job, &guess));
    return asked->on_guess(asked->context, guess);
}

/* There is no retreat from the board itself, so there far fewer faults are past mending. */
static bool is_hopeless(const efil_rewind *beam) {
    enum { FEW_FAULTS = 8, CELLS_FOR_FAULT = 100 };
    if (beam->front.depth > 1) return beam->front.depth == 2 && efil_rewind_is_hopeless(beam);
    return beam->front.faults > FEW_FAULTS + (int64_t)beam->population / CELLS_FOR_FAULT;
}

static efil_status step_beam(descending *task) {
    efil_rewind *beam = &task->beam;
    const efil_front *front = &beam->front;
    uint64_t work_before = beam->work;
    EFIL_TRY(efil_report(task->job, "searching", -1));
    EFIL_TRY(efil_rewind_step(beam));
    double work = (double)(beam->work - work_before) + (double)efil_front_size(front) / CELLS_PER_TURN;
    task->credit += prover_share(task) * work;
    task->stepwise_credit += STEPWISE_SHARE * work;
    if (front->faults) {
        if (task->asked->stops_if_hopeless && is_hopeless(beam))
            return efil_fail(task->job, EFIL_OUT_OF_REACH, "no ancestor is in sight");
        EFIL_TRY(show_beams_guess(task));
        int stuck = front->depth;
        EFIL_TRY(give_stepwise_its_turn(task, stuck));
        if (is_done(task)) return EFIL_OK;
        EFIL_TRY(retreat(task, stuck));
        return give_prover_its_turn(task);
    }
    if (front->depth > task->run_depth) {
        task->run_depth = front->depth;
        task->retreats = efil_max(task->retreats - 1, 0);
    }
    if (front->depth <= depth_reached(task)) return EFIL_OK;
    efil_board *board;
    EFIL_TRY(efil_answer_of_front(task->asked->board, front, 0, task->job, &board));
    keep_deeper(task, board, front->depth, front->wraps ? 0 : (front->open.width - task->frame.width) / 2);
    return EFIL_OK;
}

static efil_status take_turns(descending *task) {
    const efil_descent *asked = task->asked;
    EFIL_TRY(efil_board_extent(asked->board, task->job, &task->frame));
    bool may_be_hopeless = asked->stops_if_hopeless && efil_rect_area(task->frame) > LARGE_BOARD;
    if (!asked->any_depth && asked->generations <= FEW_STEPS && !may_be_hopeless) {
        task->credit = FIRST_DRAFTS * work_to_draft(task, asked->generations);
        EFIL_TRY(give_prover_its_turn(task));
    }
    if (is_done(task)) return EFIL_OK;
    EFIL_TRY(efil_rewind_open(&task->beam, asked->board, task->frame,
                              front_margin(asked->board, asked->generations, &asked->options),
                              efil_energy_learn(&asked->board->rule, task->job), asked->options.seed,
                              task->job));
    start_run(task, FIRST_BREADTH);
    while (!is_done(task)) EFIL_TRY(step_beam(task));
    return EFIL_OK;
}

efil_status efil_descend(efil_descent *descent, efil_job *job) {
    descending task = {.asked = descent, .job = job};
    efil_job_branch(&task.prover_job, job, 0, 0, 0, &task.prover_error);
    efil_status status = take_turns(&task);
    efil_rewind_close(&task.beam);
    efil_release(job, task.priors);
    efil_search_close(&task.search);
    efil_board_release(task.patch, &task.prover_job);
    return status;
}
