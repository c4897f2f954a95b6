/* Recipes are tried at random and then varied, and each is judged by a sweep with a sample of the states,
 * since no model foretells how hard a region prunes. */
#include "backward/count/elimination/order.h"

#include "backward/count/elimination/recipe.h"
#include "backward/count/elimination/sweep.h"
#include "backward/count/forecast.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

#include <math.h>
#include <string.h>

/* More recipes in a round use more threads, and learn less from each other. A larger sample judges better,
 * and takes longer, as do more retrials. */
enum { RECIPES_PER_ROUND = 12, RETRIALS = 6 };
enum {
    SAMPLE = 1024,
    SAMPLE_GROWTH = 8,
    SECOND_SAMPLE = SAMPLE * SAMPLE_GROWTH,
    LAST_SAMPLE = SECOND_SAMPLE * SAMPLE_GROWTH
};
/* For forecasts: a step for each state; and in states, a step's tables and the growing of one step. */
static const double SECONDS_PER_STATE = 14e-9, STATES_PER_STEP = 2000, STATES_PER_STEP_GROWN = 500;
/* The shares of a count's time that the search and the filters may take, and the most for each. */
static const double SEARCH_SHARE = 0.2, FILTER_SHARE = 0.05, MOST_SEARCH_SECONDS = 6, MOST_FILTER_SECONDS = 3;
/* After these rounds the search gives up, or else pays for better filters. */
enum { FIRST_ROUNDS = 3 };
/* An order so many times as slow as a rival, or of so many seconds, is not worth improving. */
static const double HOPELESS_FACTOR = 1000, HOPELESS_SECONDS = 5e5;

/* While the best order would be refused, the search may take so many seconds, or this share of a time limit.
 */
static const double SECONDS_BEFORE_REFUSAL = 0.6, SHARE_BEFORE_REFUSAL = 0.1;

typedef struct attempt {
    efil_recipe used;
    efil_random random;
    efil_order order;
    double cost;  /* in states */
    double spent; /* on judging it, likewise */
    size_t sample;
    bool died_out;
} attempt;

typedef struct workspace {
    efil_eliminator *eliminator;
    efil_schedule schedule;
    efil_grower grower;
} workspace;

typedef struct search {
    const efil_network *network;
    attempt attempts[RECIPES_PER_ROUND], best;
    workspace workspaces[RECIPES_PER_ROUND];
    int workers;
    efil_job *job;
} search;

static void judge(const search *searching, workspace *space, attempt *trying, size_t sample, double bound) {
    const efil_network *network = searching->network;
    double steps = (double)network->variable_count;
    trying->cost = INFINITY;
    trying->sample = sample;
    trying->spent = steps * STATES_PER_STEP_GROWN;
    if (!efil_recipe_grow(network, &space->grower, &trying->used, trying->order.variables) ||
        !efil_schedule_set(&space->schedule, trying->order.variables))
        return;
    memset(trying->order.states, 0, network->variable_count * sizeof *trying->order.states);
    efil_eliminate_forecast(space->eliminator, &space->schedule, sample, bound, &trying->random,
                            searching->job, trying->order.states, &trying->cost, &trying->died_out);
    for (size_t i = 0; i < network->variable_count && trying->order.states[i] > 0; i++)
        trying->spent += STATES_PER_STEP + fmin(trying->order.states[i], (double)sample);
    trying->order.seconds = (trying->cost + steps * STATES_PER_STEP) * SECONDS_PER_STATE;
}

static void judge_attempt(void *context, size_t index, int worker) {
    search *searching = context;
    judge(searching, &searching->workspaces[worker], &searching->attempts[index], SAMPLE,
          searching->best.cost);
}

static bool is_doubtful(const search *searching, const attempt *trying) {
    if (trying->died_out) return trying->sample < LAST_SAMPLE;
    return trying->sample < SECOND_SAMPLE &&
           trying->cost > SECOND_SAMPLE * (double)searching->network->variable_count;
}

/* The cheapest attempt was probably lucky, so it is judged with ever larger samples until it stands or
 * another is cheaper. NULL if none is seen to beat the best. */
static attempt *find_winner(search *searching, size_t recipes, double *spent) {
    for (int retrial = 0;; retrial++) {
        attempt *winner = searching->attempts;
        for (attempt *trying = winner; trying < searching->attempts + recipes; trying++)
            if (trying->cost < winner->cost) winner = trying;
        if (winner->cost >= searching->best.cost) return NULL;
        if (!is_doubtful(searching, winner)) return winner;
        if (retrial >= RETRIALS && !isinf(searching->best.cost)) return NULL;
        judge(searching, searching->workspaces, winner, winner->sample * SAMPLE_GROWTH, searching->best.cost);
        *spent += winner->spent * SECONDS_PER_STATE;
    }
}

static efil_status run_round(search *searching, size_t round, size_t recipes, double *spent) {
    attempt *best = &searching->best;
    for (size_t i = 0; i < recipes; i++) {
        attempt *trying = &searching->attempts[i];
        size_t number = round * RECIPES_PER_ROUND + i;
        trying->random = efil_random_stream(0, number);
        /* Ever fewer are fresh, but always one. */
        trying->used = isinf(best->cost) || i < RECIPES_PER_ROUND / (1 + round / 2) || !i
                           ? efil_recipe_fresh(searching->network, number, &trying->random)
                           : efil_recipe_varied(searching->network, best->used, &trying->random);
    }
    EFIL_TRY(efil_parallel_for(searching->job, searching->workers, recipes, judge_attempt, searching));
    for (size_t i = 0; i < recipes; i++) *spent += searching->attempts[i].spent * SECONDS_PER_STATE;
    attempt *winner = find_winner(searching, recipes, spent);
    if (winner) {
        attempt beaten = *best;
        *best = *winner;
        *winner = beaten;
    }
    return efil_job_status(searching->job);
}

efil_status efil_order_filter(efil_network *network, double seconds, efil_job *job) {
    return efil_network_filter(network, fmin(MOST_FILTER_SECONDS, FILTER_SHARE * seconds), job);
}

static efil_status run_search(search *searching, efil_network *network, double rival_seconds) {
    attempt *best = &searching->best;
    double spent = 0, patience = efil_exact_patience(searching->job),
           before_refusal =
               fmax(SECONDS_BEFORE_REFUSAL, SHARE_BEFORE_REFUSAL * searching->job->budget.seconds);
    best->cost = best->order.seconds = INFINITY;
    EFIL_TRY(efil_order_filter(network, 0, searching->job));
    /* The straight orders settle the small boards. */
    EFIL_TRY(run_round(searching, 0, EFIL_STRAIGHT_RECIPES, &spent));
    for (size_t round = 1;; round++) {
        double seconds = fmin(best->order.seconds, rival_seconds);
        if (best->order.seconds > patience) seconds = fmin(seconds, before_refusal / SEARCH_SHARE);
        if (spent >= fmin(SEARCH_SHARE * seconds, MOST_SEARCH_SECONDS)) return EFIL_OK;
        if (round > FIRST_ROUNDS &&
            best->order.seconds > fmin(HOPELESS_FACTOR * rival_seconds, HOPELESS_SECONDS))
            return EFIL_OK;
        int span = network->span;
        if (round == FIRST_ROUNDS + 1) EFIL_TRY(efil_order_filter(network, seconds, searching->job));
        if (network->span != span && !isinf(best->cost)) {
            /* The recipe now gives another order, as the entropies have changed. */
            judge(searching, searching->workspaces, best, SECOND_SAMPLE, INFINITY);
            if (isinf(best->cost)) best->order.seconds = INFINITY;
        }
        EFIL_TRY(run_round(searching, round, RECIPES_PER_ROUND, &spent));
    }
}

static void init_order(efil_order *order, const efil_network *network, efil_job *job) {
    order->variables = efil_alloc(job, network->variable_count + 1, sizeof *order->variables);
    order->states = efil_alloc(job, network->variable_count + 1, sizeof *order->states);
}

static void init_workspace(workspace *space, const efil_network *network, efil_job *job) {
    space->eliminator = efil_eliminator_new(job);
    efil_schedule_init(&space->schedule, network, job);
    efil_grower_init(&space->grower, network, job);
}

static void free_workspace(workspace *space, efil_job *job) {
    efil_eliminator_free(space->eliminator, job);
    efil_schedule_free(&space->schedule, job);
    efil_grower_free(&space->grower, job);
}

efil_status efil_order_find(efil_order *order, efil_network *network, double rival_seconds, efil_job *job) {
    enum { BYTES_PER_WORKER = 1 << 23 };
    search searching = {.network = network,
                        .workers =
                            efil_min(efil_workers_within(job, BYTES_PER_WORKER), (int)RECIPES_PER_ROUND),
                        .job = job};
    init_order(&searching.best.order, network, job);
    for (size_t i = 0; i < RECIPES_PER_ROUND; i++) init_order(&searching.attempts[i].order, network, job);
    for (int i = 0; i < searching.workers; i++) init_workspace(&searching.workspaces[i], network, job);
    efil_status status = efil_job_status(job);
    if (status == EFIL_OK) status = run_search(&searching, network, rival_seconds);
    /* The best of many is still too hopeful, and only a fresh sample is fair to a rival. */
    double last_seconds = LAST_SAMPLE * (double)network->variable_count * SECONDS_PER_STATE;
    if (status == EFIL_OK && searching.best.order.seconds < rival_seconds && !isinf(rival_seconds) &&
        searching.best.order.seconds > last_seconds) {
        judge(&searching, searching.workspaces, &searching.best, LAST_SAMPLE, INFINITY);
        status = efil_job_status(job);
    }
    for (int i = 0; i < searching.workers; i++) free_workspace(&searching.workspaces[i], job);
    for (size_t i = 0; i < RECIPES_PER_ROUND; i++) efil_order_free(&searching.attempts[i].order, job);
    *order = searching.best.order;
    return status;
}

void efil_order_free(efil_order *order, efil_job *job) {
    efil_release(job, order->variables);
    efil_release(job, order->states);
    *order = (efil_order){0};
}
