/* Scalar code, but much faster with the bit instructions that come with the wider vectors. */
#include "solve/constraints/rows/pass.h"

#include "base/minmax.h"
#include "base/vector.h"

static const uint64_t LIVE_LITERALS = 0x5555555555555555;

/* The 64 bits from `first` on. */
EFIL_INLINE uint64_t bits_at(const uint64_t *words, size_t count, size_t first) {
    size_t index = first / 64;
    uint64_t low = index < count ? words[index] : 0, high = index + 1 < count ? words[index + 1] : 0;
    return low >> first % 64 | high << 1 << (63 - first % 64);
}

/* The first 16 even bits, side by side. */
EFIL_INLINE uint16_t live_of(uint32_t literals) {
    literals &= 0x55555555;
    literals = (literals | literals >> 1) & 0x33333333;
    literals = (literals | literals >> 2) & 0x0F0F0F0F;
    literals = (literals | literals >> 4) & 0x00FF00FF;
    return (uint16_t)(literals | literals >> 8);
}

EFIL_INLINE bool holds(const efil_level *level, const uint64_t *literals, efil_literal literal) {
    if (literal <= EFIL_ALWAYS) return literal;
    uint32_t bit = (uint32_t)(literal - 2 * level->low);
    return literals[bit / 64] >> bit % 64 & 1;
}

/* Brings the flags up to date. False if a condition fails. */
EFIL_INLINE bool compare(const efil_levels *levels, const efil_level *level, const uint64_t *literals,
                         uint16_t *flags) {
    for (size_t i = level->first_comparison; level->comparing & ~*flags && i < level->end_comparison; i++) {
        const efil_comparison *comparison = &levels->comparisons[i];
        if (*flags & comparison->flag) continue;
        bool first = holds(level, literals, comparison->pair.a);
        if (first == holds(level, literals, comparison->pair.b)) continue;
        if (comparison->ordered && first) return false;
        *flags |= comparison->flag;
    }
    return !(level->due & ~*flags);
}

EFIL_INLINE int32_t weight_of(uint64_t literals, const uint64_t weights[EFIL_WEIGHT_BITS]) {
    int32_t sum = 0;
    for (int bit = 0; bit < EFIL_WEIGHT_BITS; bit++)
        if (weights[bit]) sum += __builtin_popcountll(literals & weights[bit]) << bit;
    return sum;
}

void EFIL_SIMD_NAME(efil_pass_level)(efil_passing *step) {
    const efil_levels *levels = step->levels;
    const efil_level level = *step->level;
    const size_t words = levels->words, key_words = levels->key_words, count = step->count;
    const size_t own_bit = 2 * (size_t)(level.first - level.low),
                 shift = 2 * (size_t)(step->level[1].low - level.low);
    const int32_t after = (int32_t)(step->level - levels->levels) + 1, most = step->most;
    /* The frontier's live literals: two words of them make one of its key. */
    uint64_t masks[EFIL_MOST_WINDOW_WORDS + 1] = {0}, shifted[EFIL_MOST_WINDOW_WORDS + 1] = {0};
    for (int32_t i = 0, rest = 2 * (level.end - step->level[1].low); rest > 0; i++, rest -= 64)
        masks[i] = LIVE_LITERALS >> (64 - efil_min(rest, 64));
    uint64_t *into = step->states, *place = step->nodes;
    size_t passed = 0;
    for (const uint64_t *state = into, *end = state + count * (words + 1); state < end; state += words + 1) {
        const uint64_t header = *state, *literals = state + 1, own = bits_at(literals, words, own_bit);
        int32_t population = (int32_t)(header >> EFIL_POPULATION_SHIFT);
        if (most != INT32_MAX) {
            uint64_t ahead = bits_at(literals, words, 2 * (size_t)(level.end - level.low));
            population += weight_of(own, level.own_weights);
            if (population + weight_of(ahead, level.next_weights) > most) continue;
        }
        int32_t size = most == INT32_MAX ? efil_min(population + 1, UINT16_MAX) : population;
        uint16_t flags = (uint16_t)(header >> EFIL_FLAGS_SHIFT);
        if (!compare(levels, &level, literals, &flags)) continue;
        for (size_t i = 0; i < words; i++)
            into[1 + i] = shifted[i] = bits_at(literals, words, shift + 64 * i);
        into[0] = (((header >> EFIL_DEPTH_SHIFT) + 1) & EFIL_DEPTH_MASK) << EFIL_DEPTH_SHIFT |
                  (uint64_t)flags << EFIL_FLAGS_SHIFT | (uint64_t)size << EFIL_POPULATION_SHIFT;
        efil_trail_node *node = (efil_trail_node *)place;
        *node = (efil_trail_node){.parent = header & EFIL_NODE_MASK,
                                  .values = live_of((uint32_t)own),
                                  .length = (uint8_t)(level.end - level.first),
                                  .level = (uint16_t)(after == levels->end ? levels->start : after),
                                  .flags = flags,
                                  .population = most == INT32_MAX ? 0 : (uint16_t)population};
        int thickness = 0;
        for (size_t i = 0; i < key_words; i++) {
            uint64_t key = (shifted[2 * i] & masks[2 * i]) | (shifted[2 * i + 1] & masks[2 * i + 1]) << 1;
            node->frontier[i] = key;
            thickness += __builtin_popcountll(key);
        }
        step->thickness[passed++] = (uint16_t)thickness;
        into += words + 1;
        place = node->frontier + key_words;
    }
    step->count = passed;
}
