#include "solve/constraints/rows/lookahead.h"

#include "base/array.h"

#include <string.h>

enum { MOST_VARIABLES = 64, MOST_GATES = 2 * MOST_VARIABLES, MOST_SHAPES = 1024 };

/* Sets of its variables are words. */
typedef struct cone {
    const efil_system *system;
    int32_t variables[MOST_VARIABLES];
    int variable_count, gate_count;
    struct cone_gate {
        uint32_t number;
        uint64_t variables;
    } gates[MOST_GATES];            /* those that are still to be swept */
    int table[EFIL_LOOKAHEAD_BITS]; /* the variable at each bit */
    int bits;
} cone;

/* ---- What is in it ---- */

static int index_of(const cone *self, int32_t variable) {
    int index = self->variable_count - 1;
    while (index >= 0 && self->variables[index] != variable) index--;
    return index;
}

/* False if there are too many. */
static bool take_open_inputs(cone *self, const efil_transition *gate, int32_t end) {
    for (int i = 0; i < EFIL_GATE_RESULT; i++) {
        int32_t variable = gate->cells[i] / 2;
        if (variable < end || index_of(self, variable) >= 0) continue;
        if (self->variable_count == MOST_VARIABLES) return false;
        self->variables[self->variable_count++] = variable;
    }
    return true;
}

static bool gather(cone *self, int32_t first, int32_t end, size_t first_gate, size_t end_gate) {
    const efil_transition *gates = self->system->gates;
    for (size_t g = first_gate; g < end_gate; g++) {
        int32_t result = gates[g].cells[EFIL_GATE_RESULT] / 2;
        if (result >= first && result < end && !take_open_inputs(self, &gates[g], end)) return false;
    }
    int parents = self->variable_count;
    for (size_t g = first_gate; g < end_gate; g++) {
        int result = index_of(self, gates[g].cells[EFIL_GATE_RESULT] / 2);
        if (result >= 0 && result < parents && !take_open_inputs(self, &gates[g], end)) return false;
    }
    for (size_t g = first_gate; g < end_gate && self->gate_count < MOST_GATES; g++) {
        uint64_t variables = 0;
        int i = 0;
        for (; i < EFIL_GATE_LITERALS; i++) {
            if (gates[g].cells[i] / 2 < end) continue;
            int index = index_of(self, gates[g].cells[i] / 2);
            if (index < 0) break;
            variables |= (uint64_t)1 << index;
        }
        if (i == EFIL_GATE_LITERALS)
            self->gates[self->gate_count++] = (struct cone_gate){(uint32_t)g, variables};
    }
    return true;
}

/* ---- The order of the sweep ---- */

/* The variables that share a gate with these. */
static uint64_t linked_to(const cone *self, uint64_t variables) {
    uint64_t linked = 0;
    for (int g = 0; g < self->gate_count; g++)
        if (self->gates[g].variables & variables) linked |= self->gates[g].variables;
    return linked;
}

/* Of the gates on the variables that are cheapest to be done with, the one that brings in the fewest. */
static int choose_gate(const cone *self) {
    uint64_t held = 0, cheapest = 0;
    for (int bit = 0; bit < self->bits; bit++) held |= (uint64_t)1 << self->table[bit];
    int least = INT32_MAX, chosen = 0;
    for (uint64_t rest = held; rest; rest &= rest - 1) {
        int cost = __builtin_popcountll(linked_to(self, rest & -rest) & ~held);
        if (cost < least) least = cost, cheapest = 0;
        if (cost == least) cheapest |= rest & -rest;
    }
    least = INT32_MAX;
    for (int g = 0; g < self->gate_count; g++) {
        int cost = __builtin_popcountll(self->gates[g].variables & ~held);
        if ((!held || self->gates[g].variables & cheapest) && cost < least) least = cost, chosen = g;
    }
    return chosen;
}

/* Takes a gate out of those to be swept, and moves the table past it. False if the table grows too large. */
static bool sweep_gate(cone *self, int g, efil_lookahead_layout *layout) {
    const efil_literal *cells = self->system->gates[self->gates[g].number].cells;
    *layout = (efil_lookahead_layout){.before = (uint16_t)((1 << self->bits) - 1)};
    for (int i = 0; i < EFIL_GATE_LITERALS; i++) {
        int variable = index_of(self, cells[i] / 2), bit = 0;
        layout->bits[i] = -1;
        if (variable < 0) continue;
        while (bit < self->bits && self->table[bit] != variable) bit++;
        if (bit == EFIL_LOOKAHEAD_BITS) return false;
        if (bit == self->bits) self->table[self->bits++] = variable;
        layout->bits[i] = (int8_t)bit;
        layout->negated |= (uint16_t)((cells[i] & 1) << i);
    }
    layout->during = (uint16_t)((1 << self->bits) - 1);
    self->gates[g] = self->gates[--self->gate_count];
    uint64_t needed = linked_to(self, UINT64_MAX);
    int kept = 0;
    for (int bit = 0; bit < self->bits; bit++) {
        if (!(needed >> self->table[bit] & 1)) continue;
        layout->kept |= (uint16_t)(1 << bit);
        self->table[kept++] = self->table[bit];
    }
    self->bits = kept;
    return true;
}

/* ---- Shapes ---- */

/* If the diagram is full, `masks` says so. */
static uint16_t node_of(efil_lookahead_shape *shape, int literal, uint16_t dead, uint16_t live) {
    efil_decision node = {(uint16_t)literal, {dead, live}};
    if (dead == live) return dead;
    if (shape->masks > EFIL_LOOKAHEAD_MASKS) return 0;
    for (int i = 2; i < shape->masks; i++)
        if (!memcmp(&shape->diagram[i], &node, sizeof node)) return (uint16_t)i;
    if (shape->masks < EFIL_LOOKAHEAD_MASKS) shape->diagram[shape->masks] = node;
    return (uint16_t)shape->masks++;
}

/* For gates in which the cone's literals, and all before `literal`, are as in `known`. */
static uint16_t mask_of(efil_lookahead_shape *shape, const efil_rule *rule, int literal, unsigned known) {
    if (literal == EFIL_GATE_LITERALS)
        return efil_rule_next(rule, known % EFIL_NEIGHBOURHOODS) == known >> EFIL_GATE_RESULT;
    uint16_t dead = mask_of(shape, rule, literal + 1, known);
    if (shape->layout.bits[literal] >= 0) return dead;
    return node_of(shape, literal, dead, mask_of(shape, rule, literal + 1, known | 1U << literal));
}

static uint16_t mask_for_state(efil_lookahead_shape *shape, const efil_rule *rule, unsigned state,
                               uint16_t *made) {
    const efil_lookahead_layout *layout = &shape->layout;
    unsigned known = layout->negated;
    for (int i = 0; i < EFIL_GATE_LITERALS; i++)
        if (layout->bits[i] >= 0) known ^= (state >> layout->bits[i] & 1) << i;
    if (made[known] != UINT16_MAX) return made[known];
    uint16_t mask = mask_of(shape, rule, 0, known);
    /* A variable that is brought in keeps to what other gates have shown of it. */
    for (int i = 0; i < EFIL_GATE_LITERALS; i++)
        if (layout->bits[i] >= 0 && !(layout->before >> layout->bits[i] & 1))
            mask = known >> i & 1 ? node_of(shape, i, 0, mask) : node_of(shape, i, mask, 0);
    return made[known] = mask;
}

/* The subset that follows this one, or 0 after the last. */
static unsigned next_subset(unsigned subset, unsigned set) { return (subset - set) & set; }

static void make_shape(efil_lookahead_shape *shape, const efil_rule *rule, efil_lookahead_layout layout) {
    unsigned dropped = layout.during & ~(unsigned)layout.kept;
    uint16_t made[1 << EFIL_GATE_LITERALS];
    memset(made, 0xFF, sizeof made);
    shape->layout = layout;
    shape->masks = 2;
    shape->states = 1 << __builtin_popcount(layout.kept);
    shape->fan_in = 1 << __builtin_popcount(dropped);
    struct efil_lookahead_term *term = shape->terms;
    unsigned kept = 0, rest = 0;
    for (int i = 0; i < shape->states; i++, kept = next_subset(kept, layout.kept))
        for (int j = 0; j < shape->fan_in; j++, rest = next_subset(rest, dropped))
            *term++ = (struct efil_lookahead_term){(uint16_t)((kept | rest) & layout.before),
                                                   mask_for_state(shape, rule, kept | rest, made)};
}

/* Sets `fits` unless there are too many shapes, or this one is too intricate. */
static efil_status add_step(efil_lookahead *cones, const efil_rule *rule, uint32_t gate,
                            efil_lookahead_layout layout, efil_job *job, bool *fits) {
    size_t shape = 0;
    while (shape < cones->shape_count && memcmp(&cones->shapes[shape].layout, &layout, sizeof layout) != 0)
        shape++;
    *fits = shape < MOST_SHAPES;
    if (!*fits) return EFIL_OK;
    if (shape == cones->shape_count) {
        EFIL_TRY(EFIL_RESERVE(cones->shapes, cones->shape_capacity, shape + 1, job));
        make_shape(&cones->shapes[cones->shape_count++], rule, layout);
    }
    *fits = cones->shapes[shape].masks <= EFIL_LOOKAHEAD_MASKS;
    EFIL_TRY(EFIL_RESERVE(cones->steps, cones->step_capacity, cones->step_count + 1, job));
    cones->steps[cones->step_count++] = (efil_lookahead_step){gate, (uint32_t)shape};
    return EFIL_OK;
}

efil_status efil_lookahead_add(efil_lookahead *cones, const efil_system *system, int32_t first, int32_t end,
                               size_t first_gate, size_t end_gate, efil_job *job) {
    cone self = {.system = system};
    efil_lookahead_layout layouts[MOST_GATES];
    uint32_t gates[MOST_GATES];
    size_t count = 0, steps_before = cones->step_count;
    bool fits = gather(&self, first, end, first_gate, end_gate);
    for (; fits && self.gate_count; count++) {
        int chosen = choose_gate(&self);
        gates[count] = self.gates[chosen].number;
        fits = sweep_gate(&self, chosen, &layouts[count]);
    }
    for (size_t i = 0; fits && i < count; i++)
        EFIL_TRY(add_step(cones, &system->spacetime->rule, gates[i], layouts[i], job, &fits));
    if (!fits) cones->step_count = steps_before;
    return EFIL_OK;
}

void efil_lookahead_free(efil_lookahead *cones, efil_job *job) {
    efil_release(job, cones->steps);
    efil_release(job, cones->shapes);
    *cones = (efil_lookahead){0};
}
