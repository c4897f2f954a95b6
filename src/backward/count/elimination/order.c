/* An order is grown from one gate, by always taking the gate that is cheapest to complete. A *recipe* says
 * where to start and what is cheap. Recipes are tried at random and then varied, and each is judged by a
 * sweep with a sample of the states, since no model foretells how hard a region prunes. */
#include "backward/count/elimination/order.h"

#include "backward/count/elimination/sweep.h"
#include "backward/count/forecast.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

#include <math.h>
#include <string.h>

/* More recipes in a round use more threads, and learn less from each other. A larger sample judges better,
 * and takes longer, as do more retrials. */
enum { RECIPES_PER_ROUND = 12, RETRIALS = 6, BUMPS = 8 };
enum {
    SAMPLE = 1024,
    SAMPLE_GROWTH = 8,
    SECOND_SAMPLE = SAMPLE * SAMPLE_GROWTH,
    LAST_SAMPLE = SECOND_SAMPLE * SAMPLE_GROWTH
};
/* For forecasts: a step for each state, and a step's tables in states. */
static const double SECONDS_PER_STATE = 14e-9, STATES_PER_STEP = 2000;
/* The shares of a count's time that the search and the filters may take, and the most for each. */
static const double SEARCH_SHARE = 0.2, FILTER_SHARE = 0.05, MOST_SEARCH_SECONDS = 6, MOST_FILTER_SECONDS = 3;
/* After these rounds the search gives up, or else pays for better filters. */
enum { FIRST_ROUNDS = 3 };
/* An order so many times as slow as a rival, or of so many seconds, is not worth improving. */
static const double HOPELESS_FACTOR = 1000, HOPELESS_SECONDS = 5e5;

/* While the best order would be refused, the search may take so many seconds, or this share of a time limit.
 */
static const double SECONDS_BEFORE_REFUSAL = 0.6, SHARE_BEFORE_REFUSAL = 0.1;

/* A round hill or hollow in the cost of the gates. */
typedef struct bump {
    double x, y, radius, height;
} bump;

typedef struct recipe {
    size_t first_gate;
    double per_variable;       /* the cost of one that enters, beside its entropy */
    double relief;             /* the share of a leaving variable's cost that is given back */
    double shyness;            /* of gates among variables of high entropy */
    double spread_x, spread_y; /* the cost of each cell's distance from the first gate */
    double parent_cost;        /* of the parent's gates, so that they run ahead of earlier ones or lag */
    double parent_discount;    /* the share taken off the cost of the parent's variables */
    bump bumps[BUMPS];
} recipe;

typedef struct gate_state {
    double cost;
    int missing;
    bool listed;
} gate_state;

typedef struct attempt {
    recipe used;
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
    gate_state *gates;
    uint32_t *listed;    /* the gates that touch the frontier */
    uint32_t *open_uses; /* by variable: its gates that are not complete */
    bool *entered;
    size_t listed_count, entered_count;
} workspace;

typedef struct search {
    const efil_network *network;
    attempt attempts[RECIPES_PER_ROUND], best;
    workspace workspaces[RECIPES_PER_ROUND];
    int workers;
    efil_job *job;
} search;

/* ---- Growing an order ---- */

static double distance(double a, double b, int32_t size, bool wraps) {
    return wraps ? fabs(remainder(a - b, size)) : fabs(a - b);
}

/* A gate is where its middle cell is, or else any of its cells. */
static const efil_variable *place_of(const efil_network *network, size_t gate) {
    const efil_constraint *own = &network->constraints[gate];
    for (int i = 0; i < own->bits; i++)
        if (own->scope[(i + 4) % own->bits] != EFIL_NO_VARIABLE)
            return &network->variables[own->scope[(i + 4) % own->bits]];
    return network->variables;
}

static gate_state start_gate(const efil_network *network, const recipe *used, size_t gate) {
    const efil_variable *place = place_of(network, gate), *first = place_of(network, used->first_gate);
    gate_state state = {0};
    for (int bit = 0; bit < network->constraints[gate].bits; bit++) {
        int32_t variable = network->constraints[gate].scope[bit];
        state.missing += variable != EFIL_NO_VARIABLE;
        if (variable != EFIL_NO_VARIABLE) state.cost += network->variables[variable].entropy;
    }
    state.cost *= used->shyness / efil_max(1, state.missing);
    state.cost += used->spread_x * distance(place->x, first->x, network->width, network->wraps) +
                  used->spread_y * distance(place->y, first->y, network->height, network->wraps);
    if (place->is_parent) state.cost += used->parent_cost;
    for (const bump *hill = used->bumps; hill < used->bumps + BUMPS; hill++) {
        if (hill->height == 0) continue;
        double x = distance(place->x, hill->x, network->width, network->wraps),
               y = distance(place->y, hill->y, network->height, network->wraps);
        state.cost += hill->height * fmax(0, 1 - (x * x + y * y) / (hill->radius * hill->radius));
    }
    return state;
}

static void enter(const efil_network *network, workspace *space, int32_t index, uint32_t *order) {
    if (index == EFIL_NO_VARIABLE || space->entered[index]) return;
    space->entered[index] = true;
    order[space->entered_count++] = (uint32_t)index;
    const efil_variable *variable = &network->variables[index];
    const uint32_t *use = network->uses + variable->first_use;
    for (const uint32_t *end = use + variable->use_count; use < end && *use < network->gate_count; use++) {
        gate_state *state = &space->gates[*use];
        if (!state->listed) space->listed[space->listed_count++] = *use;
        state->listed = true;
        const efil_constraint *gate = &network->constraints[*use];
        state->missing--;
        for (int bit = 0; bit < gate->bits && !state->missing; bit++)
            if (gate->scope[bit] != EFIL_NO_VARIABLE) space->open_uses[gate->scope[bit]]--;
    }
}

static double cost_of(const efil_network *network, const workspace *space, const recipe *used, size_t gate) {
    double cost = space->gates[gate].cost;
    for (int bit = 0; bit < network->constraints[gate].bits; bit++) {
        int32_t variable = network->constraints[gate].scope[bit];
        if (variable == EFIL_NO_VARIABLE) continue;
        const efil_variable *own = &network->variables[variable];
        cost += (used->per_variable + own->entropy) * (1 - own->is_parent * used->parent_discount) *
                (!space->entered[variable] - used->relief * (space->open_uses[variable] == 1));
    }
    return cost;
}

/* SIZE_MAX if no open gate touches the frontier. */
static size_t cheapest_gate(const efil_network *network, workspace *space, const recipe *used) {
    size_t best = SIZE_MAX, kept = 0;
    double least = INFINITY;
    for (size_t i = 0; i < space->listed_count; i++) {
        uint32_t gate = space->listed[i];
        if (!space->gates[gate].missing) continue;
        space->listed[kept++] = gate;
        double cost = cost_of(network, space, used, gate);
        if (cost < least) best = gate;
        least = cost < least ? cost : least;
    }
    space->listed_count = kept;
    return best;
}

/* False if the frontier grows too wide. */
static bool grow(const efil_network *network, workspace *space, const recipe *used, uint32_t *order) {
    memset(space->entered, 0, network->variable_count * sizeof *space->entered);
    memset(space->open_uses, 0, network->variable_count * sizeof *space->open_uses);
    space->listed_count = space->entered_count = 0;
    for (size_t gate = 0; gate < network->gate_count; gate++) {
        space->gates[gate] = start_gate(network, used, gate);
        for (int bit = 0; bit < network->constraints[gate].bits; bit++)
            if (network->constraints[gate].scope[bit] != EFIL_NO_VARIABLE)
                space->open_uses[network->constraints[gate].scope[bit]]++;
    }
    size_t gate = network->gate_count ? used->first_gate : SIZE_MAX;
    for (int32_t unreached = 0; space->entered_count < network->variable_count;) {
        if (gate == SIZE_MAX) enter(network, space, unreached++, order);
        for (int bit = 0; gate != SIZE_MAX && bit < network->constraints[gate].bits; bit++)
            enter(network, space, network->constraints[gate].scope[bit], order);
        gate = cheapest_gate(network, space, used);
        if (space->listed_count > (size_t)4 * EFIL_SLOTS) return false;
    }
    return efil_schedule_set(&space->schedule, order);
}

/* ---- Recipes ---- */

static double between(efil_random *random, double low, double high) {
    return low + (high - low) * efil_random_unit(random);
}

/* The first two go straight down and straight across, as a sweep of rows would. */
static recipe fresh_recipe(const efil_network *network, size_t number, efil_random *random) {
    const double steep = 100, slight = 0.01;
    if (number < 2) return (recipe){.spread_x = number ? steep : slight, .spread_y = number ? slight : steep};
    recipe made = {.first_gate = (size_t)efil_random_below(random, network->gate_count)};
    size_t other = (size_t)efil_random_below(random, network->gate_count);
    if (network->gate_count &&
        place_of(network, other)->entropy < place_of(network, made.first_gate)->entropy)
        made.first_gate = other;
    made.per_variable = between(random, 0, 1);
    made.relief = between(random, 0, 1);
    made.shyness = exp2(between(random, -1, 4));
    made.spread_x = exp2(between(random, -7, 0));
    made.spread_y = exp2(between(random, -7, 0));
    if (network->variable_count == efil_problem_variables(&network->last_step)) return made;
    made.parent_cost = between(random, -3, 1);
    made.parent_discount = -between(random, -0.9, 0.5);
    return made;
}

static recipe varied_recipe(const efil_network *network, recipe made, efil_random *random) {
    recipe other = fresh_recipe(network, SIZE_MAX, random);
    double *own[] = {&made.per_variable, &made.relief, &made.shyness, &made.spread_x, &made.spread_y},
           others[] = {other.per_variable, other.relief, other.shyness, other.spread_x, other.spread_y};
    for (int change = 0; change < 2; change++) {
        size_t kind = (size_t)efil_random_below(random, 12);
        if (kind < 5) *own[kind] = others[kind];
        if (kind == 5) made.first_gate = other.first_gate;
        if (kind == 10) made.parent_cost = other.parent_cost;
        if (kind == 11) made.parent_discount = other.parent_discount;
        if (kind <= 5 || (kind >= 10 && other.parent_cost != 0)) continue;
        bump *hill = &made.bumps[efil_random_below(random, BUMPS)];
        hill->x = between(random, 0, network->width);
        hill->y = between(random, 0, network->height);
        hill->radius = between(random, 2, 7);
        hill->height = between(random, -3, 3);
    }
    return made;
}

/* ---- The search ---- */

static void judge(const search *searching, workspace *space, attempt *trying, size_t sample, double bound) {
    const efil_network *network = searching->network;
    double steps = (double)network->variable_count;
    trying->cost = INFINITY;
    trying->sample = sample;
    trying->spent = steps * STATES_PER_STEP / 4;
    if (!grow(network, space, &trying->used, trying->order.variables)) return;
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
        trying->used = isinf(best->cost) || i < RECIPES_PER_ROUND / (1 + round / 2) || !i
                           ? fresh_recipe(searching->network, number, &trying->random)
                           : varied_recipe(searching->network, best->used, &trying->random);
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
    EFIL_TRY(run_round(searching, 0, 2, &spent));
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
    space->gates = efil_alloc(job, network->gate_count + 1, sizeof *space->gates);
    space->listed = efil_alloc(job, network->gate_count + 1, sizeof *space->listed);
    space->open_uses = efil_alloc(job, network->variable_count + 1, sizeof *space->open_uses);
    space->entered = efil_alloc(job, network->variable_count + 1, sizeof *space->entered);
}

static void free_workspace(workspace *space, efil_job *job) {
    efil_eliminator_free(space->eliminator, job);
    efil_schedule_free(&space->schedule, job);
    efil_release(job, space->gates);
    efil_release(job, space->listed);
    efil_release(job, space->open_uses);
    efil_release(job, space->entered);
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
