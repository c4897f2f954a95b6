#include "solve/constraints/rows/branch.h"

#include "base/vector.h"

/* State s has bit s / WORDS of word s % WORDS as its dead lane, and the bit 32 above as its live one. */
enum { WORDS = EFIL_VECTOR_WORDS, MOST = 32 * WORDS };
static const uint64_t DEAD_LANES = UINT32_MAX;

/* Makes a literal hold in those lanes where its opposite does not. A clash shows when a gate is next tried.
 */
EFIL_INLINE void conclude(efil_vector *planes, efil_literal literal, efil_vector can_be_false,
                          efil_vector can_be_true) {
    efil_vector holds = planes[literal], fails = planes[literal ^ 1];
    holds = EFIL_LOGIC3(0xF1, holds, fails, can_be_false);
    planes[literal] = holds;
    planes[literal ^ 1] = EFIL_LOGIC3(0xF1, fails, holds, can_be_true);
}

#if EFIL_VECTOR_BITS == 512
#define ODD(a, b, c) EFIL_LOGIC3(0x96, a, b, c)
#define MAJORITY(a, b, c) EFIL_LOGIC3(0xE8, a, b, c)
#else
#define ODD(a, b, c) ((a) ^ (b) ^ (c))
#define MAJORITY(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))
#endif

/* at_least[k]: the lanes in which k or more neighbours' literals hold, each negated if `sign` is 1. */
EFIL_INLINE void count_known(const efil_vector *planes, const efil_literal *cells, int sign,
                             efil_vector at_least[10]) {
    efil_vector n[9];
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) n[i] = planes[cells[i] ^ sign];
    efil_vector ones_a = ODD(n[0], n[1], n[2]), twos_a = MAJORITY(n[0], n[1], n[2]);
    efil_vector ones_b = ODD(n[6], n[7], n[8]), twos_b = MAJORITY(n[6], n[7], n[8]);
    efil_vector ones_c = ODD(ones_a, ones_b, n[3]), twos_c = MAJORITY(ones_a, ones_b, n[3]);
    efil_vector one = ones_c ^ n[5], twos_d = ones_c & n[5];
    /* How many of the four carries are set. */
    efil_vector any = twos_a | twos_b | twos_c, most = MAJORITY(twos_a, twos_b, twos_c),
                all = twos_a & twos_b & twos_c;
    at_least[0] = ~efil_broadcast(0);
    at_least[2] = any | twos_d;
    at_least[4] = most | (any & twos_d);
    at_least[6] = all | (most & twos_d);
    at_least[8] = all & twos_d;
    at_least[9] = efil_broadcast(0);
#pragma GCC unroll 4
    for (int k = 1; k < 8; k += 2) at_least[k] = at_least[k + 1] | (at_least[k - 1] & one);
}

/* Each of these draws all that follows from one gate, and returns the lanes in which it can hold. */

EFIL_INLINE efil_vector apply_counts(efil_vector *planes, const efil_literal *cells,
                                     const efil_count_range *ranges, int count) {
    efil_vector live[10], dead[10], none = efil_broadcast(0);
    count_known(planes, cells, 0, live);
    count_known(planes, cells, 1, dead);
    efil_literal centre = cells[EFIL_GATE_CENTRE], result = cells[EFIL_GATE_RESULT];
    efil_vector centre_can[2] = {~planes[centre], ~planes[centre ^ 1]};
    efil_vector result_can[2] = {~planes[result], ~planes[result ^ 1]};
    efil_vector allowed[4] = {
        result_can[0], (centre_can[0] & result_can[1]) | (centre_can[1] & result_can[0]),
        (centre_can[0] & result_can[0]) | (centre_can[1] & result_can[1]), result_can[1]};
    efil_vector reachable[4] = {none, none, none, none}, one_more = none, one_fewer = none;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        efil_count_range range = ranges[i];
        efil_vector within = ~(live[range.most + 1] | dead[9 - range.least]);
        efil_vector possible = within & allowed[range.next];
        reachable[range.next] |= within;
        one_more |= possible & ~live[range.most];
        one_fewer |= possible & ~dead[8 - range.least];
    }
    efil_vector always = (reachable[0] & result_can[0]) | (reachable[3] & result_can[1]);
    efil_vector if_dead = always | (reachable[1] & result_can[1]) | (reachable[2] & result_can[0]);
    efil_vector if_live = always | (reachable[1] & result_can[0]) | (reachable[2] & result_can[1]);
    conclude(planes, centre, if_dead, if_live);
    conclude(planes, result, reachable[0] | (reachable[1] & centre_can[1]) | (reachable[2] & centre_can[0]),
             reachable[3] | (reachable[1] & centre_can[0]) | (reachable[2] & centre_can[1]));
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        if (i != EFIL_GATE_CENTRE) conclude(planes, cells[i], one_fewer, one_more);
    return (if_dead & centre_can[0]) | (if_live & centre_can[1]);
}

static efil_vector apply_diagram(efil_vector *planes, const efil_literal *cells, const efil_levels *levels) {
    efil_vector accepts[EFIL_MOST_DIAGRAM_NODES], reached[EFIL_MOST_DIAGRAM_NODES], none = efil_broadcast(0);
    const efil_decision *diagram = levels->diagram;
    const int *ends = levels->diagram_ends;
    accepts[0] = reached[0] = reached[1] = none;
    accepts[1] = ~none;
    for (int literal = EFIL_GATE_RESULT; literal >= 0; literal--) {
        efil_vector dead = ~planes[cells[literal]], live = ~planes[cells[literal] ^ 1];
        for (int i = ends[literal + 1]; i < ends[literal]; i++) {
            accepts[i] = (dead & accepts[diagram[i].children[0]]) | (live & accepts[diagram[i].children[1]]);
            reached[i] = none;
        }
    }
    reached[ends[0] - 1] = ~none;
    for (int literal = 0; literal < EFIL_GATE_LITERALS; literal++) {
        efil_vector dead = ~planes[cells[literal]], live = ~planes[cells[literal] ^ 1], if_dead = none,
                    if_live = none;
        for (int i = ends[literal + 1]; i < ends[literal]; i++) {
            efil_vector here = reached[i];
            size_t low = diagram[i].children[0], high = diagram[i].children[1];
            if_dead |= here & accepts[low];
            if_live |= here & accepts[high];
            reached[low] |= here & dead;
            reached[high] |= here & live;
        }
        conclude(planes, cells[literal], if_dead, if_live);
    }
    return reached[1];
}

/* Applies so many gates, going from `gate` by `step`. */
static efil_vector apply(const efil_levels *levels, efil_vector *planes, size_t gate, size_t count,
                         size_t step) {
    static const efil_count_range LIFE[] = {{0, 1, 0}, {2, 2, 2}, {3, 3, 3}, {4, 8, 0}};
    const efil_transition *gates = levels->system->gates;
    efil_vector sound = ~efil_broadcast(0);
    if (levels->range_count == 4 && !memcmp(levels->ranges, LIFE, sizeof LIFE))
        for (; count--; gate += step) sound &= apply_counts(planes, gates[gate].cells, LIFE, 4);
    else if (levels->range_count)
        for (; count--; gate += step)
            sound &= apply_counts(planes, gates[gate].cells, levels->ranges, levels->range_count);
    else
        for (; count--; gate += step) sound &= apply_diagram(planes, gates[gate].cells, levels);
    return sound;
}

/* The lanes in which all the gates of the level's cone can hold together. */
static efil_vector sweep_cone(const efil_branching *step) {
    const efil_lookahead *cones = &step->levels->cones;
    const efil_vector *planes = step->planes;
    efil_vector *from = step->scratch, *into = from + EFIL_LOOKAHEAD_STATES,
                *masks = into + EFIL_LOOKAHEAD_STATES;
    masks[0] = efil_broadcast(0);
    from[0] = masks[1] = ~masks[0];
    for (size_t index = step->level->first_cone_step; index < step->level->end_cone_step; index++) {
        const efil_lookahead_shape *shape = &cones->shapes[cones->steps[index].shape];
        const efil_literal *cells = step->levels->system->gates[cones->steps[index].gate].cells;
        for (int i = 2, count = shape->masks; i < count; i++) {
            efil_decision node = shape->diagram[i];
            efil_literal literal = cells[node.literal];
            masks[i] = (~planes[literal] & masks[node.children[0]]) |
                       (~planes[literal ^ 1] & masks[node.children[1]]);
        }
        const struct efil_lookahead_term *term = shape->terms;
        int states = shape->states, fan_in = shape->fan_in;
        if (fan_in == 1)
#pragma GCC unroll 4
            for (int i = 0; i < states; i++, term++) into[i] = from[term->state] & masks[term->mask];
        for (int i = 0; fan_in > 1 && i < states; i++) {
            efil_vector any = efil_broadcast(0);
            for (const struct efil_lookahead_term *end = term + fan_in; term < end; term += 2)
                any |=
                    (from[term[0].state] & masks[term[0].mask]) | (from[term[1].state] & masks[term[1].mask]);
            into[i] = any;
        }
        efil_vector *spare = from;
        from = into;
        into = spare;
    }
    return from[0];
}

/* Three of the six rounds of a transposition, on the vectors that are `apart`. */
EFIL_INLINE void transpose_eight(efil_vector *vectors, int apart, const uint64_t masks[3]) {
    efil_vector held[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) held[i] = vectors[i * apart];
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++)
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            if (!(i >> round & 1))
                efil_exchange(&held[i], &held[i + (1 << round)], apart << round, masks[round]);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) vectors[i * apart] = held[i];
}

/* In each word's place, bit j of vector i becomes bit i of vector j. */
static void transpose(efil_vector vectors[64]) {
    static const uint64_t MASKS[6] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                      0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
    for (ptrdiff_t i = 0; i < 8; i++) transpose_eight(vectors + 8 * i, 1, MASKS);
    for (ptrdiff_t i = 0; i < 8; i++) transpose_eight(vectors + i, 8, MASKS + 3);
}

typedef uint64_t __attribute__((may_alias)) lane_word;

/* Returns the lanes that are in use. */
static efil_vector load(const efil_branching *step, efil_vector *window, uint64_t headers[MOST]) {
    size_t words = step->levels->words, stride = words + 1, count = step->count;
    for (size_t s = 0; s < count; s++) headers[s] = step->states[s * stride];
    for (size_t word = 0; word < words; word++) {
        efil_vector *block = window + 64 * word;
        const uint64_t *from = step->states + 1 + word;
#pragma GCC unroll 4
        for (size_t s = 0; s < count; s++) ((lane_word *)block)[s] = from[s * stride];
        memcpy(block + 32, block, 32 * sizeof *block);
        transpose(block);
    }
    efil_vector used;
    for (size_t i = 0; i < WORDS; i++)
        used[i] = (((uint64_t)1 << (count + WORDS - 1 - i) / WORDS) - 1) * (DEAD_LANES + 2);
    return used;
}

static void store(efil_branching *step, efil_vector *window, const uint64_t headers[MOST], efil_vector sound,
                  efil_vector decided) {
    size_t words = step->levels->words, stride = words + 1, counts[2] = {0};
    uint16_t lanes[2][2 * MOST + 1];
    uint64_t kinds[2][WORDS];
    efil_store(kinds[0], sound & ~decided);
    efil_store(kinds[1], sound & decided);
    for (int kind = 0; kind < 2; kind++) {
        size_t count = 0;
        for (size_t s = 0; s < step->count; s++) {
            uint64_t bits = kinds[kind][s % WORDS] >> s / WORDS;
            lanes[kind][count] = (uint16_t)(s + MOST);
            count += bits >> 32 & 1;
            lanes[kind][count] = (uint16_t)s;
            count += bits & 1;
        }
        counts[kind] = count;
    }
    uint64_t *into[2] = {step->open, step->decided};
    for (int kind = 0; kind < 2; kind++)
        for (size_t i = 0; i < counts[kind]; i++) into[kind][i * stride] = headers[lanes[kind][i] % MOST];
    for (size_t word = 0; word < words; word++) {
        efil_vector *block = window + 64 * word;
        transpose(block);
        for (int kind = 0; kind < 2; kind++)
#pragma GCC unroll 4
            for (size_t i = 0; i < counts[kind]; i++)
                into[kind][i * stride + 1 + word] = ((const lane_word *)block)[lanes[kind][i]];
    }
    step->open_count = counts[0];
    step->decided_count = counts[1];
}

static void branch(efil_branching *step) {
    const efil_levels *levels = step->levels;
    const efil_level *level = step->level;
    efil_vector *planes = step->planes, *window = planes + 2 * (size_t)level->low;
    efil_vector *own = planes + 2 * (size_t)level->first, *own_end = planes + 2 * (size_t)level->end;
    uint64_t headers[MOST];
    planes[EFIL_ALWAYS] = ~efil_broadcast(0);
    efil_vector sound = load(step, window, headers), waiting = sound;
    for (efil_vector *pair = own; pair < own_end; pair += 2) {
        efil_vector chosen = waiting & ~(pair[0] | pair[1]);
        pair[step->live_last] |= chosen & ~DEAD_LANES;
        pair[!step->live_last] |= chosen & DEAD_LANES;
        waiting &= ~chosen;
    }
    sound &= ~waiting | DEAD_LANES;

    /* What is left undrawn is drawn in the next step. A cone shows more than a pass back would. */
    size_t gates = level->end_gate - level->first_gate,
           own_gates = level->first_open_gate - level->first_gate;
    bool has_cone = level->end_cone_step > level->first_cone_step;
    /* Diagrams are too slow for the far half of the look-ahead. */
    if (has_cone && !levels->range_count) gates = own_gates + (gates - own_gates) / 2;
    sound &= apply(levels, planes, level->first_gate, gates, 1);
    sound &= has_cone ? sweep_cone(step) : apply(levels, planes, level->end_gate - 1, gates, SIZE_MAX);
    efil_vector decided = sound;
    for (const efil_vector *pair = own; pair < own_end; pair += 2) decided &= pair[0] | pair[1];
    /* No later level looks at these gates, so they are tried once more with all their cells known. */
    sound &= apply(levels, planes, level->first_gate, own_gates, 1);
    store(step, window, headers, sound, decided);
}

const efil_brancher EFIL_SIMD_NAME(efil_brancher) = {MOST, branch};
