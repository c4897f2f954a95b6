#include "solve/beliefs/anneal.h"

#include "board/topology.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Colder beliefs freeze sooner, and more often into a fault. */
static const float WARM = 0.99F, COLD = 0.8F;
static const float CERTAIN = 1e8F, IMPOSSIBLE = 1e-9F;
/* Steps tell each other no longer odds than these, so that a gate can still overrule them. */
static const float MOST_FROM_EARLIER = 1e4F, MOST_FROM_LATER = 1e6F;
/* The odds of a cell of which nothing is known. The prior has counted them already. */
static const float USUAL_ODDS = 0.4F;
/* A gate whose centre's chance moves less than this misses its next turns, unless a neighbour's moves. That
 * saves over a third of them. Any more rest leaves more faults, as does any at all on a noisy board. */
static const float LEAST_MOVE = 0.002F;
enum { REST = 2 };

typedef struct efil_gate_state {
    efil_opinion in[EFIL_SIDES];
    int32_t neighbours[EFIL_SIDES]; /* negative where there is none */
    float bias;                     /* on the centre: noise, or all but certainty if it is fixed */
    float from_earlier;             /* on the centre, from the gate whose result it is */
    float from_later;               /* on the result, from the gate whose centre it is */
    float chance;                   /* that its centre lives, as of its last turn */
    int rest;                       /* turns that it may still miss */
} gate_state;

size_t efil_anneal_memory(size_t gates) { return gates * (sizeof(gate_state) + sizeof(efil_gate) + 2); }

static float clamped(float odds, float limit) {
    return odds > limit ? limit : odds * limit < 1 ? 1 / limit : odds;
}

/* Where there is no gate, the message holds the shared cells that are not free to their values. */
static void close_side(const efil_gate *gate, int side, efil_opinion *message) {
    unsigned fixed = efil_shared_state(gate->fixed, side), live = efil_shared_state(gate->live, side);
    float scale = 1 / message->weights[live];
    for (unsigned state = 0; state < EFIL_SHARED_STATES; state++)
        message->weights[state] = (state & fixed) == live ? message->weights[state] * scale : IMPOSSIBLE;
}

/* The offset to the gate before or after, along one axis; 0 if there is none. */
static int64_t offset_along(int64_t at, int64_t length, bool forwards, bool wraps) {
    if (forwards) return at + 1 < length ? 1 : wraps ? 1 - length : 0;
    return at > 0 ? -1 : wraps ? length - 1 : 0;
}

static void set_up_sheet(gate_state *nodes, const efil_subproblem *subproblem, const efil_sheet *sheet,
                         const efil_prior *prior, efil_cooling *cooling) {
    efil_rect rect = sheet->gates, area = subproblem->spacetime->area;
    bool torus = efil_topology_is_plain_torus(&subproblem->spacetime->topology);
    for (size_t i = sheet->first; i < sheet->end; i++) {
        int64_t x = (int64_t)(i - sheet->first) % rect.width, y = (int64_t)(i - sheet->first) / rect.width;
        const efil_gate *gate = &subproblem->gates[i];
        gate_state *node = &nodes[i];
        memcpy(node->in, prior->resting, sizeof node->in);
        for (int side = 0; side < EFIL_SIDES; side++) {
            int64_t offset =
                side >= EFIL_WEST
                    ? offset_along(x, rect.width, side & 1, torus && rect.width == area.width)
                    : offset_along(y, rect.height, side & 1, torus && rect.height == area.height) *
                          rect.width;
            node->neighbours[side] = offset ? (int32_t)((int64_t)i + offset) : -1;
            if (!offset) close_side(gate, side, &node->in[side]);
        }
        float push = cooling->noise * (float)(2 * efil_random_unit(&cooling->random) - 1);
        if (gate->cell)
            node->bias = push > 0 ? 1 + push : 1 / (1 - push);
        else
            node->bias = subproblem->values[i + 1] ? CERTAIN : 1 / CERTAIN;
        node->from_earlier = node->from_later = 1;
        node->rest = 0;
    }
}

static const efil_prior *prior_of(const efil_subproblem *subproblem, const efil_cooling *cooling, int sheet) {
    if (sheet == 0 && cooling->first) return cooling->first;
    return sheet + 1 == subproblem->sheet_count ? cooling->earliest : cooling->later;
}

static void take_turn_at(gate_state *nodes, gate_state *node, efil_turn *turn, efil_turn_taker *take_turn) {
    turn->in = node->in;
    for (int side = 0; side < EFIL_SIDES; side++)
        turn->out[side] = node->neighbours[side] < 0 ? NULL : &nodes[node->neighbours[side]].in[side ^ 1];
    turn->centre_odds = node->bias * node->from_earlier;
    take_turn(turn);
    float chance = turn->centre_odds / (1 + turn->centre_odds);
    bool moved = fabsf(chance - node->chance) > LEAST_MOVE;
    node->chance = chance;
    node->rest = moved ? 0 : REST;
    for (int side = 0; moved && side < EFIL_SIDES; side++)
        if (node->neighbours[side] >= 0) nodes[node->neighbours[side]].rest = 0;
}

/* The earlier step's word is damped. It counts for half, since the prior says much the same, unless the board
 * is noisy: then the prior is no guide to what has a past. */
static void hear_from_earlier(gate_state *later, float odds, bool noisy) {
    odds = clamped(odds / USUAL_ODDS, MOST_FROM_EARLIER);
    later->from_earlier = sqrtf(later->from_earlier * (noisy ? odds : sqrtf(odds)));
}

/* Gives each gate of a sheet its turn. While a gate's result is free, the node at its centre keeps the odds
 * that pass between them in both directions. */
static void sweep(gate_state *nodes, efil_subproblem *subproblem, const efil_sheet *sheet, bool backwards,
                  bool noisy, efil_turn turn, efil_turn_taker *take_turn) {
    for (size_t count = 0; count < sheet->end - sheet->first; count++) {
        size_t i = backwards ? sheet->end - 1 - count : sheet->first + count;
        const efil_gate *gate = &subproblem->gates[i];
        gate_state *node = &nodes[i], *later = NULL;
        if (!noisy && node->rest-- > 0) continue;
        bool live = gate->result == efil_subproblem_live_slot(subproblem);
        turn.known = live || gate->result == EFIL_DEAD_CELL ? turn.prior->known[live] : NULL;
        if (!turn.known && gate->result != EFIL_NO_RESULT) later = &nodes[gate->result - 1];
        turn.result_odds = later ? later->from_later : 1;
        take_turn_at(nodes, node, &turn, take_turn);
        if (later) hear_from_earlier(later, turn.result_odds, noisy);
        if (gate->cell) subproblem->values[i + 1] = turn.centre_odds > 1;
        /* The later step's word counts for more than its worth, so that a choice once made is kept to. */
        float odds = turn.centre_odds / (node->from_earlier * USUAL_ODDS);
        node->from_later = clamped(odds * sqrtf(odds), MOST_FROM_LATER);
    }
}

/* The step beyond the subproblem has a node over each of the earliest sheet's, and nothing fixed but what is
 * off the grid. Its neighbours keep their numbers, so they count from `nodes + count`. */
static void set_up_beyond(gate_state *nodes, const efil_subproblem *subproblem, const efil_prior *prior) {
    static const uint16_t OUTER[EFIL_SIDES] = {0700, 0007, 0444, 0111};
    const efil_sheet *earliest = efil_subproblem_earliest(subproblem);
    size_t count = earliest->end - earliest->first;
    for (size_t i = earliest->first; i < earliest->end; i++) {
        gate_state *node = &nodes[i + count];
        memcpy(node->in, prior->resting, sizeof node->in);
        memcpy(node->neighbours, nodes[i].neighbours, sizeof node->neighbours);
        const efil_gate *gate = &subproblem->gates[i];
        for (int side = 0; side < EFIL_SIDES; side++)
            if (gate->cell && node->neighbours[side] < 0)
                close_side(&(efil_gate){.fixed = gate->fixed & OUTER[side]}, side, &node->in[side]);
        node->bias = node->from_earlier = 1;
        node->rest = 0;
    }
}

static void sweep_beyond(gate_state *nodes, const efil_sheet *earliest, bool backwards, efil_turn turn,
                         efil_turn_taker *take_turn) {
    size_t count = earliest->end - earliest->first;
    for (size_t done = 0; done < count; done++) {
        gate_state *later = &nodes[backwards ? earliest->end - 1 - done : earliest->first + done];
        if (later[count].rest-- > 0) continue;
        turn.result_odds = later->from_later;
        take_turn_at(nodes + count, later + count, &turn, take_turn);
        hear_from_earlier(later, turn.result_odds, false);
    }
}

static efil_status make_room(efil_annealer *annealer, size_t gates, efil_job *job) {
    if (annealer->capacity >= gates && annealer->nodes) return EFIL_OK;
    efil_annealer_free(annealer, job);
    annealer->nodes = efil_alloc(job, gates, sizeof *annealer->nodes);
    annealer->best = efil_alloc(job, gates, 1);
    if (!annealer->nodes || !annealer->best) return efil_failure(job);
    annealer->capacity = gates;
    return EFIL_OK;
}

efil_status efil_anneal(efil_annealer *annealer, efil_subproblem *subproblem, efil_cooling cooling,
                        efil_job *job) {
    assert(cooling.pace > 0);
    const efil_sheet *earliest = efil_subproblem_earliest(subproblem);
    size_t beyond = cooling.beyond ? earliest->end - earliest->first : 0;
    EFIL_TRY(make_room(annealer, subproblem->gate_count + beyond, job));
    int sheets = subproblem->sheet_count;
    for (int i = 0; i < sheets; i++)
        set_up_sheet(annealer->nodes, subproblem, &subproblem->sheets[i], prior_of(subproblem, &cooling, i),
                     &cooling);
    if (beyond) set_up_beyond(annealer->nodes, subproblem, cooling.beyond);

    efil_turn_taker *take_turn = EFIL_SIMD_PICK(efil_take_turn, job->budget.simd);
    size_t fewest = SIZE_MAX;
    for (int time = 1; time <= sheets * cooling.pace && fewest; time++) {
        EFIL_TRY(efil_check(job));
        int current = (time - 1) / cooling.pace;
        /* Only the step that is cooling, and those next to it, take turns. */
        for (int i = current ? current - 1 : 0; i < sheets && i <= current + 1; i++) {
            float cooled = i < current ? 1 : i > current ? 0 : (float)time / (float)cooling.pace - (float)i;
            efil_turn turn = {.prior = prior_of(subproblem, &cooling, i),
                              .warmth = WARM + (COLD - WARM) * cooled};
            const efil_sheet *sheet = &subproblem->sheets[i];
            sweep(annealer->nodes, subproblem, sheet, time % 2, cooling.first != NULL, turn, take_turn);
            annealer->turns += sheet->end - sheet->first;
        }
        if (current + 1 < sheets) continue;
        if (beyond)
            sweep_beyond(annealer->nodes, earliest, time % 2,
                         (efil_turn){.prior = cooling.beyond, .warmth = WARM}, take_turn);
        annealer->turns += beyond;
        size_t faults = efil_subproblem_faults(subproblem);
        if (faults > fewest) continue;
        fewest = faults;
        memcpy(annealer->best, subproblem->values + 1, subproblem->gate_count);
    }
    memcpy(subproblem->values + 1, annealer->best, subproblem->gate_count);
    return EFIL_OK;
}

void efil_annealer_free(efil_annealer *annealer, efil_job *job) {
    efil_release(job, annealer->nodes);
    efil_release(job, annealer->best);
    *annealer = (efil_annealer){.turns = annealer->turns};
}
