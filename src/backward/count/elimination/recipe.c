#include "backward/count/elimination/recipe.h"

#include "backward/count/elimination/schedule.h"
#include "base/minmax.h"
#include "solve/spacetime.h"

#include <math.h>
#include <string.h>

/* A frontier that touches more gates has no hope of fitting its slots. */
enum { MOST_LISTED = 4 * EFIL_SLOTS };
/* A variation makes so many changes. Moving a bump is so many times as likely as any other. */
enum { CHANGES = 2, BUMP_ODDS = 4 };

typedef struct efil_gate_state {
    double cost;
    int missing;
    bool listed;
} gate_state;

efil_status efil_grower_init(efil_grower *space, const efil_network *network, efil_job *job) {
    *space =
        (efil_grower){.gates = efil_alloc(job, network->gate_count + 1, sizeof *space->gates),
                      .listed = efil_alloc(job, network->gate_count + 1, sizeof *space->listed),
                      .open_uses = efil_alloc(job, network->variable_count + 1, sizeof *space->open_uses),
                      .entered = efil_alloc(job, network->variable_count + 1, sizeof *space->entered)};
    return efil_job_status(job);
}

void efil_grower_free(efil_grower *space, efil_job *job) {
    efil_release(job, space->gates);
    efil_release(job, space->listed);
    efil_release(job, space->open_uses);
    efil_release(job, space->entered);
}

/* ---- Growing an order ---- */

static double distance(double a, double b, int32_t size, bool wraps) {
    return wraps ? fabs(remainder(a - b, size)) : fabs(a - b);
}

/* A gate is where its middle cell is, or else any of its cells. */
static const efil_variable *place_of(const efil_network *network, size_t gate) {
    const efil_constraint *own = &network->constraints[gate];
    for (int i = 0; i < own->bits; i++)
        if (own->scope[(i + EFIL_GATE_CENTRE) % own->bits] != EFIL_NO_VARIABLE)
            return &network->variables[own->scope[(i + EFIL_GATE_CENTRE) % own->bits]];
    return network->variables;
}

static gate_state start_gate(const efil_network *network, const efil_recipe *used, size_t gate) {
    const efil_variable *place = place_of(network, gate), *first = place_of(network, used->first_gate);
    gate_state state = {0};
    for (int bit = 0; bit < network->constraints[gate].bits; bit++) {
        int32_t variable = network->constraints[gate].scope[bit];
        state.missing += variable != EFIL_NO_VARIABLE;
        if (variable != EFIL_NO_VARIABLE) state.cost += network->variables[variable].entropy;
    }
    state.cost *= used->entropy_cost / efil_max(1, state.missing);
    state.cost += used->spread_x * distance(place->x, first->x, network->width, network->wraps) +
                  used->spread_y * distance(place->y, first->y, network->height, network->wraps);
    if (place->is_parent) state.cost += used->parent_cost;
    for (const efil_bump *hill = used->bumps; hill < used->bumps + EFIL_BUMPS; hill++) {
        if (hill->height == 0) continue;
        double x = distance(place->x, hill->x, network->width, network->wraps),
               y = distance(place->y, hill->y, network->height, network->wraps);
        state.cost += hill->height * fmax(0, 1 - (x * x + y * y) / (hill->radius * hill->radius));
    }
    return state;
}

static void enter(const efil_network *network, efil_grower *space, int32_t index, uint32_t *order) {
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

static double cost_of(const efil_network *network, const efil_grower *space, const efil_recipe *used,
                      size_t gate) {
    double cost = space->gates[gate].cost;
    for (int bit = 0; bit < network->constraints[gate].bits; bit++) {
        int32_t variable = network->constraints[gate].scope[bit];
        if (variable == EFIL_NO_VARIABLE) continue;
        const efil_variable *own = &network->variables[variable];
        cost += (used->per_variable + own->entropy) * (1 - own->is_parent * used->parent_discount) *
                (!space->entered[variable] - used->refund * (space->open_uses[variable] == 1));
    }
    return cost;
}

/* SIZE_MAX if no open gate touches the frontier. */
static size_t cheapest_gate(const efil_network *network, efil_grower *space, const efil_recipe *used) {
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

bool efil_recipe_grow(const efil_network *network, efil_grower *space, const efil_recipe *used,
                      uint32_t *order) {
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
        if (space->listed_count > MOST_LISTED) return false;
    }
    return true;
}

/* ---- Recipes ---- */

static double between(efil_random *random, double low, double high) {
    return low + (high - low) * efil_random_unit(random);
}

static bool has_several_steps(const efil_network *network) {
    return network->variable_count != efil_problem_variables(&network->last_step);
}

efil_recipe efil_recipe_fresh(const efil_network *network, size_t number, efil_random *random) {
    const double steep = 100, slight = 0.01;
    if (number < EFIL_STRAIGHT_RECIPES)
        return (efil_recipe){.spread_x = number ? steep : slight, .spread_y = number ? slight : steep};
    efil_recipe made = {.first_gate = (size_t)efil_random_below(random, network->gate_count)};
    size_t other = (size_t)efil_random_below(random, network->gate_count);
    if (network->gate_count &&
        place_of(network, other)->entropy < place_of(network, made.first_gate)->entropy)
        made.first_gate = other;
    made.per_variable = between(random, 0, 1);
    made.refund = between(random, 0, 1);
    made.entropy_cost = exp2(between(random, -1, 4));
    made.spread_x = exp2(between(random, -7, 0));
    made.spread_y = exp2(between(random, -7, 0));
    if (!has_several_steps(network)) return made;
    made.parent_cost = between(random, -3, 1);
    made.parent_discount = -between(random, -0.9, 0.5);
    return made;
}

static void move_bump(const efil_network *network, efil_recipe *made, efil_random *random) {
    efil_bump *hill = &made->bumps[efil_random_below(random, EFIL_BUMPS)];
    hill->x = between(random, 0, network->width);
    hill->y = between(random, 0, network->height);
    hill->radius = between(random, 2, 7);
    hill->height = between(random, -3, 3);
}

/* What a variation can take from a fresh recipe, or else draw anew. */
enum {
    PER_VARIABLE,
    REFUND,
    ENTROPY_COST,
    SPREAD_X,
    SPREAD_Y,
    FIRST_GATE,
    BUMP,
    PARENT_COST = BUMP + BUMP_ODDS,
    PARENT_DISCOUNT,
    KINDS_OF_CHANGE
};

efil_recipe efil_recipe_varied(const efil_network *network, efil_recipe made, efil_random *random) {
    efil_recipe other = efil_recipe_fresh(network, SIZE_MAX, random);
    for (int change = 0; change < CHANGES; change++) {
        uint64_t kind = efil_random_below(random, KINDS_OF_CHANGE);
        switch (kind >= PARENT_COST && !has_several_steps(network) ? BUMP : kind) {
        case PER_VARIABLE: made.per_variable = other.per_variable; break;
        case REFUND: made.refund = other.refund; break;
        case ENTROPY_COST: made.entropy_cost = other.entropy_cost; break;
        case SPREAD_X: made.spread_x = other.spread_x; break;
        case SPREAD_Y: made.spread_y = other.spread_y; break;
        case FIRST_GATE: made.first_gate = other.first_gate; break;
        case PARENT_COST: made.parent_cost = other.parent_cost; break;
        case PARENT_DISCOUNT: made.parent_discount = other.parent_discount; break;
        default: move_bump(network, &made, random);
        }
    }
    return made;
}
