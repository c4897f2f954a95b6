#include "solve/constraints/system.h"

#include "base/array.h"
#include "base/minmax.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int32_t cell_count(const efil_system *system) { return system->spacetime->live_cell; }

efil_status efil_system_check_size(efil_rect area, int64_t steps, efil_job *job) {
    if ((double)area.width * (double)area.height * (double)steps <= EFIL_MAX_SYSTEM_CELLS) return EFIL_OK;
    return efil_fail(job, EFIL_OUT_OF_REACH, "the generations would pass the limit of 2^22 cells");
}

void efil_system_free(efil_system *system, efil_job *job) {
    efil_release(job, system->cells);
    efil_release(job, system->gates);
    efil_release(job, system->rows);
    efil_release(job, system->pairs);
    efil_release(job, system->conditions);
    efil_release(job, system->counted);
    *system = (efil_system){0};
}

/* Until the variables are numbered, a cell's literal is its root's, and the gates are on cells. */
static efil_status read_spacetime(efil_system *system, efil_job *job) {
    efil_spacetime *spacetime = system->spacetime;
    for (int32_t cell = 1; cell < cell_count(system); cell++) {
        if (cell % 4096 == 0) EFIL_TRY(efil_check(job));
        efil_transition gate = {.last = 0};
        bool exists = efil_spacetime_gate(spacetime, efil_spacetime_spot_of(spacetime, cell), gate.cells);
        system->cells[cell] = efil_spacetime_root(spacetime, 2 * gate.cells[EFIL_GATE_CENTRE]);
        if (!exists) continue;
        for (int i = 0; i < EFIL_GATE_LITERALS; i++)
            gate.cells[i] = efil_spacetime_literal(spacetime, gate.cells[i]);
        system->gates[system->gate_count++] = gate;
    }
    return EFIL_OK;
}

/* ---- Ordering ---- */

typedef struct ranked_cell {
    int64_t row;
    int32_t column, generation, cell;
} ranked_cell;

typedef struct ordering {
    ranked_cell *ranked;
    int32_t *numbers; /* of each root cell's variable */
    int32_t *reach;   /* for each variable, the highest that shares a gate with it */
} ordering;

static int compare_ranks(const void *first, const void *second) {
    const ranked_cell *a = first, *b = second;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    if (a->column != b->column) return a->column - b->column;
    return a->generation != b->generation ? a->generation - b->generation : a->cell - b->cell;
}

static void number_variables(efil_system *system, efil_search_direction direction, const ordering *order) {
    size_t count = 0;
    for (int32_t cell = 1; cell < cell_count(system); cell++) {
        efil_spot spot = efil_spacetime_spot_of(system->spacetime, cell);
        int32_t generation = system->spacetime->steps - 1 - spot.step;
        int64_t row = (int64_t)direction.x * spot.x + (int64_t)direction.y * spot.y +
                      (int64_t)direction.generation * generation;
        if (system->cells[cell] / 2)
            order->ranked[count++] = (ranked_cell){row, direction.y ? spot.x : spot.y, generation, cell};
        order->numbers[cell] = 0;
    }
    qsort(order->ranked, count, sizeof *order->ranked, compare_ranks);
    system->direction = direction;
    system->variables = 1;
    for (const ranked_cell *at = order->ranked; at < order->ranked + count; at++) {
        int32_t *number = &order->numbers[system->cells[at->cell] / 2];
        if (!*number) system->rows[ *number = system->variables++] = at->row;
    }
}

/* The most variables that have been passed, but share a gate with one that has not. */
static int32_t widest_frontier(const efil_system *system, const ordering *order) {
    memset(order->reach, 0, (size_t)system->variables * sizeof *order->reach);
    for (const efil_transition *gate = system->gates; gate < system->gates + system->gate_count; gate++) {
        int32_t lowest = system->variables - 1, highest = 0;
        for (int i = 0; i < EFIL_GATE_LITERALS; i++) {
            int32_t number = order->numbers[system->cells[gate->cells[i] / 2] / 2];
            if (number) lowest = efil_min(lowest, number);
            highest = efil_max(highest, number);
        }
        order->reach[lowest] = efil_max(order->reach[lowest], highest);
    }
    int32_t widest = 0;
    for (int32_t i = 1; i < system->variables; i++) widest = efil_max(widest, order->reach[i] - i);
    return widest;
}

static int compare_gates(const void *first, const void *second) {
    const efil_transition *a = first, *b = second;
    if (a->last != b->last) return a->last - b->last;
    for (int i = 0; i < EFIL_GATE_LITERALS; i++)
        if (a->cells[i] != b->cells[i]) return a->cells[i] - b->cells[i];
    return 0;
}

/* Makes a gate and its mirror images alike, so that a symmetric problem keeps only one of them. */
static void orient(efil_transition *gate, unsigned symmetries) {
    const efil_transition given = *gate;
    for (unsigned symmetry = 1; symmetry < EFIL_SQUARE_SYMMETRIES; symmetry++) {
        if (!(symmetries >> symmetry & 1)) continue;
        efil_transition image = given;
        for (int i = 0; i < 9; i++)
            image.cells[__builtin_ctz(efil_neighbourhood_transform(1U << i, symmetry))] = given.cells[i];
        if (compare_gates(&image, gate) < 0) *gate = image;
    }
}

static efil_status renumber_gates(efil_system *system, efil_job *job) {
    unsigned symmetries = 0;
    for (unsigned symmetry = 1; symmetry < EFIL_SQUARE_SYMMETRIES; symmetry++)
        symmetries |= (unsigned)efil_rule_has_symmetry(&system->spacetime->rule, symmetry) << symmetry;
    size_t kept = 0;
    for (size_t g = 0; g < system->gate_count; g++) {
        if (g % 4096 == 0) EFIL_TRY(efil_check(job));
        efil_transition gate = {.last = 0};
        unsigned neighbourhood = 0;
        for (int i = 0; i < EFIL_GATE_LITERALS; i++) {
            gate.cells[i] = efil_system_variable(system, system->gates[g].cells[i]);
            gate.last = efil_max(gate.last, gate.cells[i] / 2);
            if (i < 9) neighbourhood |= (unsigned)(gate.cells[i] & 1) << i;
        }
        orient(&gate, symmetries);
        if (gate.last)
            system->gates[kept++] = gate;
        else if (efil_rule_next(&system->spacetime->rule, neighbourhood) != gate.cells[EFIL_GATE_RESULT])
            system->contradictory = true;
    }
    if (kept) qsort(system->gates, kept, sizeof *system->gates, compare_gates);
    system->gate_count = 0;
    for (size_t g = 0; g < kept; g++)
        if (!g || compare_gates(&system->gates[g], &system->gates[system->gate_count - 1]))
            system->gates[system->gate_count++] = system->gates[g];
    return EFIL_OK;
}

static efil_status order_with(efil_system *system, const efil_search_direction *directions, size_t count,
                              const ordering *order, efil_job *job) {
    /* A later direction must be narrower by this much to win: the caller knows which it prefers. */
    static const double CLEAR_GAIN = 0.8;
    EFIL_TRY(read_spacetime(system, job));
    size_t best = 0;
    double narrowest = INFINITY;
    for (size_t i = 0; count > 1 && i < count; i++) {
        EFIL_TRY(efil_check(job));
        number_variables(system, directions[i], order);
        double width = widest_frontier(system, order);
        if (width < narrowest * CLEAR_GAIN) narrowest = width, best = i;
    }
    number_variables(system, directions[best], order);
    for (efil_literal *cell = system->cells; cell < system->cells + cell_count(system); cell++)
        *cell = 2 * order->numbers[*cell / 2] + (*cell & 1);
    return renumber_gates(system, job);
}

efil_status efil_system_init(efil_system *system, efil_spacetime *spacetime,
                             const efil_search_direction *directions, size_t count, efil_job *job) {
    assert(spacetime->ties);
    *system = (efil_system){.spacetime = spacetime, .contradictory = spacetime->contradictory};
    EFIL_TRY(efil_system_check_size(spacetime->area, spacetime->steps, job));
    size_t cells = (size_t)cell_count(system);
    system->cells = efil_alloc(job, cells, sizeof *system->cells);
    system->gates = efil_alloc(job, cells, sizeof *system->gates);
    ordering order = {efil_alloc(job, cells, sizeof *order.ranked),
                      efil_alloc(job, cells, sizeof *order.numbers),
                      efil_alloc(job, cells, sizeof *order.reach)};
    system->rows = efil_alloc(job, cells, sizeof *system->rows);
    efil_status status =
        order.ranked && order.numbers && order.reach && system->rows && system->cells && system->gates
            ? order_with(system, directions, count, &order, job)
            : efil_failure(job);
    efil_release(job, order.ranked);
    efil_release(job, order.numbers);
    efil_release(job, order.reach);
    return status;
}

/* ---- Conditions ---- */

efil_status efil_system_add_condition(efil_system *system, bool ordered, efil_job *job) {
    EFIL_TRY(EFIL_RESERVE(system->conditions, system->condition_capacity, system->condition_count + 1, job));
    system->conditions[system->condition_count++] =
        (efil_condition){system->pair_count, system->pair_count, ordered};
    return EFIL_OK;
}

efil_status efil_system_add_pair(efil_system *system, efil_literal a, efil_literal b, efil_job *job) {
    efil_pair pair = {efil_system_variable(system, a), efil_system_variable(system, b)};
    if (pair.a == pair.b) return EFIL_OK;
    EFIL_TRY(EFIL_RESERVE(system->pairs, system->pair_capacity, system->pair_count + 1, job));
    system->pairs[system->pair_count++] = pair;
    system->conditions[system->condition_count - 1].end = system->pair_count;
    return EFIL_OK;
}

efil_status efil_system_count(efil_system *system, int step, efil_job *job) {
    size_t size = system->spacetime->size;
    system->counted = efil_alloc(job, size, sizeof *system->counted);
    if (!system->counted) return efil_failure(job);
    for (size_t i = 0; i < size; i++) {
        efil_literal literal = system->cells[1 + (size_t)step * size + i];
        if (literal != EFIL_NEVER) system->counted[system->counted_count++] = literal;
    }
    return EFIL_OK;
}

/* ---- Answers ---- */

static bool holds(const uint8_t *values, size_t count, efil_literal literal) {
    return ((size_t)literal / 2 < count && values[literal / 2]) ^ (literal & 1);
}

void efil_system_write(const efil_system *system, const uint8_t *values, size_t count) {
    for (int32_t cell = 1; cell < cell_count(system); cell++)
        system->spacetime->cells[cell] = holds(values, count, system->cells[cell]);
}

static int32_t variables_before(const efil_system *system, int64_t row) {
    int32_t variable = 1;
    while (variable < system->variables && system->rows[variable] < row) variable++;
    return variable;
}

size_t efil_system_cycle_variables(const efil_system *system) {
    return (size_t)(variables_before(system, system->start + system->cycle) -
                    variables_before(system, system->start));
}

int32_t efil_system_population(const efil_system *system, const uint8_t *values, size_t count) {
    size_t first = system->cycle ? (size_t)variables_before(system, system->start) : 0,
           length = system->cycle ? efil_system_cycle_variables(system) : count;
    int32_t population = 0;
    for (const efil_literal *literal = system->counted; literal < system->counted + system->counted_count;
         literal++)
        for (size_t at = (size_t)*literal / 2; (size_t)*literal / 2 - first < length && at < count;
             at += length)
            population += values[at] ^ (*literal & 1);
    return population;
}
