#include "forward/kernel/circuit.h"

/* The isotropic circuit is fitted to a rule by running it here, on a word of neighbourhoods at a time. */
#define EFIL_VECTOR_BITS 64
#include "forward/kernel/isotropic.h"

#include <assert.h>
#include <efil/edit.h>

static void set_counts(efil_circuit *circuit, unsigned birth, unsigned survival) {
    circuit->dead_table = (uint8_t)birth;
    circuit->live_change = (uint8_t)(birth ^ (survival << 1 | (survival >> 7 & 1)));
    circuit->flips = (uint8_t)(((birth ^ birth >> 8) & 1) * EFIL_FLIP_DEAD |
                               ((survival ^ survival >> 8) & 1) * EFIL_FLIP_LIVE);
}

/* Turns the values of a function of some bits into the coefficients of its polynomial, modulo 2. Those bits
 * of the index are `lowest` and all above it. */
static void to_polynomial(uint8_t *values, size_t count, size_t lowest) {
    for (size_t bit = lowest; bit < count; bit *= 2)
        for (size_t i = bit; i < count; i = (i + 1) | bit) values[i] ^= values[i - bit];
}

static void put_outcome(uint8_t *upper, uint8_t *lower, unsigned cells, unsigned next) {
    upper[cells % 64] |= (uint8_t)(next << cells / 64);
    lower[cells / 8] |= (uint8_t)(next << cells % 8);
}

static void fill_tables(const efil_rule *rule, efil_circuit *circuit) {
    for (unsigned cells = 0; cells < EFIL_NEIGHBOURHOODS; cells++) {
        unsigned next = efil_rule_next(rule, cells);
        put_outcome(circuit->outcomes[0], circuit->outcomes[1],
                    efil_neighbourhood_transform(cells, EFIL_FLIP_X), next);
        put_outcome((uint8_t *)&circuit->terms[0], (uint8_t *)&circuit->terms[1], cells, next);
        circuit->coefficients[cells / 4] |= (uint8_t)(next * EFIL_LEAF_UNIT << cells % 4);
    }
    for (int row = 0; row < 2; row++) to_polynomial((uint8_t *)&circuit->terms[row], 64, 16);
    to_polynomial(circuit->coefficients, sizeof circuit->coefficients, 1);
}

/* Up to 64 neighbourhoods, one in each bit. */
typedef struct sample {
    efil_vector cells[3][3]; /* by column, then by row */
    uint64_t wanted[2];      /* the rule's answers for a dead and a live cell */
} sample;

static efil_vector *cell_of(sample *some, int bit) { return &some->cells[2 - bit % 3][2 - bit / 3]; }

static efil_arrangement arrangement_of(const sample *some) {
    return efil_arrangement_at((const efil_vector *)&some->cells + 4, 3, false);
}

static sample one_of_each_class(const efil_rule *rule) {
    sample some = {0};
    for (int count = 0, place = 0; count <= 8; count++)
        for (int letter = 0; letter < efil_hensel_letters(count); letter++, place++) {
            unsigned cells = efil_hensel_member(count, letter);
            for (int bit = 0; bit < 9; bit++) *cell_of(&some, bit) |= (uint64_t)(cells >> bit & 1) << place;
            for (unsigned live = 0; live < 2; live++)
                some.wanted[live] |= (uint64_t)efil_rule_next(rule, cells | live * EFIL_CENTRE) << place;
        }
    return some;
}

/* Some of the leaves' table entries, and the classes whose answers flip when they all do. */
typedef struct effect {
    uint64_t entries, classes;
} effect;

/* Cancels as many of its classes as the pivots can, each of which is filed under its lowest class. */
static effect reduced(effect one, const effect pivots[64]) {
    for (const effect *pivot; one.classes && (pivot = &pivots[__builtin_ctzll(one.classes)])->classes;)
        one = (effect){one.entries ^ pivot->entries, one.classes ^ pivot->classes};
    return one;
}

/* The circuit is linear in its leaves, so Gaussian elimination finds them. Entry 2i of leaf i is for no
 * facing edges, and entry 2i + 1 for some. */
static void fit_leaves(const sample *some, uint8_t leaves[EFIL_ISOTROPIC_LEAVES]) {
    const uint64_t classes = ((uint64_t)1 << EFIL_HENSEL_CLASSES) - 1;
    const efil_arrangement around = arrangement_of(some);
    const efil_vector constants[2] = {{0}, {classes}};
    effect pivots[64] = {{0}};
    for (int i = 0; i < EFIL_ISOTROPIC_LEAVES; i++) {
        leaves[i] = EFIL_LEAF_UNIT;
        const efil_vector flipped = efil_isotropic(around, constants, leaves);
        leaves[i] = 0;
        for (int facing = 0; facing < 2; facing++) {
            const efil_vector where = facing ? around.facing_edges : ~around.facing_edges;
            const effect one =
                reduced((effect){(uint64_t)1 << (2 * i + facing), (flipped & where)[0]}, pivots);
            if (one.classes) pivots[__builtin_ctzll(one.classes)] = one;
        }
    }
    for (int live = 0; live < 2; live++) {
        const effect solution = reduced((effect){0, some->wanted[live]}, pivots);
        assert(!solution.classes);
        for (int entry = 0; entry < 2 * EFIL_ISOTROPIC_LEAVES; entry++)
            leaves[entry / 2] |=
                (uint8_t)((solution.entries >> entry & 1) * EFIL_LEAF_UNIT << (2 * (entry % 2) + live));
    }
}

/* Whether the leaves give the rule for every neighbourhood, as they do only if it is isotropic. */
static bool leaves_fit(const efil_rule *rule, const uint8_t leaves[EFIL_ISOTROPIC_LEAVES]) {
    for (int word = 0; word < EFIL_NEIGHBOURHOODS / 64; word++) {
        sample some;
        for (int bit = 0; bit < 9; bit++)
            *cell_of(&some, bit) = efil_broadcast(bit < 6 ? ~(UINT64_MAX / (((uint64_t)1 << (1 << bit)) + 1))
                                                          : -(uint64_t)(word >> (bit - 6) & 1));
        const efil_arrangement around = arrangement_of(&some);
        efil_vector functions[16];
        efil_tabulate(around.facing_edges, some.cells[1][1], functions);
        if (efil_isotropic(around, functions, leaves)[0] != rule->table[word]) return false;
    }
    return true;
}

/* Each count goes the way of most of its letters. */
static void list_exceptions(const sample *some, efil_circuit *circuit) {
    unsigned counts[2] = {0};
    for (int live = 0; live < 2; live++) {
        uint64_t answers = some->wanted[live];
        for (int count = 0; count <= 8; answers >>= efil_hensel_letters(count++)) {
            const int letters = efil_hensel_letters(count);
            const unsigned usual = 2 * __builtin_popcountll(answers & ((1U << letters) - 1)) > letters;
            counts[live] |= usual << count;
            for (int letter = 0; letter < letters; letter++)
                if ((answers >> letter & 1) != usual)
                    circuit->exceptions[circuit->exception_count++] =
                        (uint8_t)EFIL_CLASS(live, count, letter);
        }
    }
    assert(circuit->exception_count > 0 && circuit->exception_count <= sizeof circuit->exceptions);
    set_counts(circuit, counts[0], counts[1]);
}

efil_circuit efil_circuit_of(const efil_rule *rule) {
    if (efil_rule_is_life(rule)) return (efil_circuit){.kind = EFIL_CIRCUIT_LIFE};
    efil_circuit circuit = {.kind = rule->totalistic ? EFIL_CIRCUIT_COUNTS : EFIL_CIRCUIT_TABLE};
    if (rule->totalistic) {
        set_counts(&circuit, rule->birth, rule->survival);
        return circuit;
    }
    fill_tables(rule, &circuit);
    const sample classes = one_of_each_class(rule);
    fit_leaves(&classes, circuit.leaves);
    circuit.isotropic = leaves_fit(rule, circuit.leaves);
    if (circuit.isotropic) list_exceptions(&classes, &circuit);
    return circuit;
}
