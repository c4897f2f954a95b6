#include "solve/windows/stepwise.h"

#include "base/minmax.h"
#include "base/threads.h"
#include "board/topology.h"
#include "solve/beliefs/anneal.h"
#include "solve/windows/repair.h"

#include <string.h>

enum {
    MOST_CELLS = 48 * 48, /* on a larger grid some place nearly always sticks, and all the rest is wasted */
    SOUPS = 16,           /* for the priors: with one, a third fewer attempts succeed */
    DRAFT_PACE = 200,     /* sweeps for a step */
    /* More of these mend more faults, but a fresh attempt does as well in the same time. */
    MENDING_PACE = 50,
    PATIENCE = 10,
    SMALLEST_RADIUS = 5,
    RADII = 4,
    JITTER = 2,
    SPREAD = 2,               /* of the radius, for each step */
    TRIES_FOR_LATER_STEP = 4, /* without a gain, before a mending may start one generation later */
    MOST_FAULTS = 6,          /* that are worth mending */
};
/* A draft needs only its ties broken, but a mending must not make the same mistake again. */
static const float DRAFT_NOISE = 0.05F, MENDING_NOISE = 0.35F;
/* Lower than the whole problem's, since here no fault can be left for later. */
static const float FAULT_ODDS = 1e-10F;

typedef struct stepping {
    efil_stepwise asked;
    efil_job *job;
    efil_random random;
    efil_spacetime spacetime; /* its `steps` are those that have been drafted */
    uint8_t *saved;           /* its cells before a mending */
    efil_subproblem subproblem;
    efil_annealer annealer;
} stepping;

bool efil_stepwise_suits(const efil_board *board) {
    return (efil_topology_is_plain_torus(&board->topology) || board->topology.surface == EFIL_BOUNDED) &&
           efil_rect_area(board->frame) <= MOST_CELLS;
}

efil_priors *efil_stepwise_priors(const efil_rule *rule, efil_job *job) {
    efil_priors *priors = efil_priors_learn(rule, SOUPS, job);
    if (!priors) return NULL;
    efil_prior_allow_faults(&priors->natural, FAULT_ODDS);
    efil_prior_allow_faults(&priors->lenient, FAULT_ODDS);
    return priors;
}

static int random_below(stepping *task, size_t bound) { return (int)efil_random_below(&task->random, bound); }

/* Anneals part of one step afresh, and counts that step's faults. */
static efil_status anneal(stepping *task, efil_rect core, int step, int pace, float noise, size_t *faults) {
    efil_spacetime *spacetime = &task->spacetime;
    const efil_priors *priors = task->asked.priors;
    int left = task->asked.steps - 1 - step;
    efil_cooling cooling = {.earliest = left ? &priors->natural : &priors->lenient,
                            .beyond = left > 1 ? &priors->natural
                                      : left   ? &priors->lenient
                                               : NULL,
                            .pace = pace,
                            .noise = noise,
                            .random = {efil_random_word(&task->random)}};
    spacetime->steps = step + 1;
    EFIL_TRY(efil_subproblem_cut(&task->subproblem, spacetime, core, step, task->job));
    EFIL_TRY(efil_anneal(&task->annealer, &task->subproblem, cooling, task->job));
    efil_subproblem_swap(&task->subproblem, spacetime);
    *faults = efil_spacetime_faults(spacetime, step, efil_spacetime_whole(spacetime));
    return EFIL_OK;
}

/* Around one of the earliest step's faults, at random. */
static efil_rect around_fault(stepping *task, size_t faults) {
    const efil_spacetime *spacetime = &task->spacetime;
    efil_spot spot = {.step = spacetime->steps - 1, .x = -1};
    for (int skip = random_below(task, faults); skip >= 0; skip -= efil_spacetime_is_fault(spacetime, spot))
        if (++spot.x == spacetime->area.width) spot.x = 0, spot.y++;
    efil_rect centre = {spot.x - JITTER, spot.y - JITTER, 1, 1};
    centre.left += random_below(task, 2 * JITTER + 1);
    centre.top += random_below(task, 2 * JITTER + 1);
    return efil_rect_grown(centre, SMALLEST_RADIUS + random_below(task, RADII));
}

/* Anneals a fault's surroundings in the last step and so many before it. That is undone if it adds faults. */
static efil_status try_mending(stepping *task, int redone, size_t *faults) {
    efil_spacetime *spacetime = &task->spacetime;
    int last = spacetime->steps - 1, step = last - redone, pace = MENDING_PACE * (2 + redone) / 2;
    size_t now = 0;
    memcpy(task->saved, spacetime->cells, (size_t)spacetime->live_cell);
    for (efil_rect core = around_fault(task, *faults); step <= last && !now;
         core = efil_rect_grown(core, SPREAD))
        EFIL_TRY(anneal(task, core, step++, pace, MENDING_NOISE, &now));
    spacetime->steps = last + 1;
    if (step > last && now <= *faults)
        *faults = now;
    else
        memcpy(spacetime->cells, task->saved, (size_t)spacetime->live_cell);
    return EFIL_OK;
}

static efil_status mend(stepping *task, size_t *faults) {
    for (size_t tries = 0; *faults && *faults <= MOST_FAULTS && tries < PATIENCE;) {
        size_t before = *faults,
               choices = efil_min(2 + tries / TRIES_FOR_LATER_STEP, (size_t)task->spacetime.steps);
        EFIL_TRY(try_mending(task, random_below(task, choices), faults));
        tries = *faults < before ? 0 : tries + 1;
    }
    return EFIL_OK;
}

static efil_status take_steps(stepping *task) {
    efil_stepwise *asked = &task->asked;
    efil_spacetime *spacetime = &task->spacetime;
    EFIL_TRY(efil_spacetime_init(spacetime, asked->board, asked->steps, 0, task->job));
    task->saved = efil_alloc(task->job, (size_t)spacetime->live_cell, 1);
    if (!task->saved) return efil_failure(task->job);
    for (asked->depth = 0; asked->depth < asked->steps; asked->depth++) {
        size_t faults;
        EFIL_TRY(
            anneal(task, efil_spacetime_whole(spacetime), asked->depth, DRAFT_PACE, DRAFT_NOISE, &faults));
        EFIL_TRY(mend(task, &faults));
        asked->faulty = faults && asked->keeps_faults && asked->depth + 1 == asked->steps;
        if (faults && !asked->faulty) break;
    }
    if (!asked->depth) return EFIL_OK;
    spacetime->steps = asked->depth;
    if (!asked->faulty) EFIL_TRY(efil_repair_prune(spacetime, task->job));
    return efil_spacetime_export(spacetime, task->job, &asked->ancestor);
}

static void make_attempt(void *tasks, size_t index, int worker) {
    (void)worker;
    stepping *task = (stepping *)tasks + index;
    take_steps(task);
    task->asked.work = task->annealer.turns;
    efil_release(task->job, task->saved);
    efil_annealer_free(&task->annealer, task->job);
    efil_subproblem_free(&task->subproblem, task->job);
    efil_spacetime_free(&task->spacetime, task->job);
}

static int merit(const efil_stepwise *attempt) { return 2 * attempt->depth - attempt->faulty; }

efil_status efil_go_stepwise(efil_stepwise *search, int workers, efil_job *job) {
    stepping *tasks = efil_alloc(job, (size_t)workers, sizeof *tasks), *best = tasks;
    if (!tasks) return efil_failure(job);
    for (int i = 0; i < workers; i++)
        tasks[i] = (stepping){*search, job, .random = efil_random_stream(search->seed, (uint64_t)i)};
    efil_status status = efil_parallel_for(job, workers, (size_t)workers, make_attempt, tasks);
    for (int i = 0; i < workers; i++)
        if (merit(&tasks[i].asked) > merit(&best->asked)) best = &tasks[i];
    if (status == EFIL_OK) {
        *search = best->asked;
        search->work *= (uint64_t)workers;
        best->asked.ancestor = (efil_bitmap){0};
    }
    for (int i = 0; i < workers; i++) efil_bitmap_free(&tasks[i].asked.ancestor, job);
    efil_release(job, tasks);
    return status;
}
