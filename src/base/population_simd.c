#include "base/population.h"

#include "base/vector.h"

static uint64_t count_bits(efil_vector vector) {
    uint64_t count = 0;
    for (int i = 0; i < EFIL_VECTOR_WORDS; i++) count += (uint64_t)__builtin_popcountll(vector[i]);
    return count;
}

EFIL_INLINE efil_vector add_four(efil_vector *ones, efil_vector *twos, const efil_vector *four) {
    efil_vector first = efil_add_pair(ones, efil_load(four), efil_load(four + 1));
    return efil_add_pair(twos, first, efil_add_pair(ones, efil_load(four + 2), efil_load(four + 3)));
}

/* Harley and Seal's method: adders reduce eight vectors to one, and only that one's bits are counted. */
uint64_t EFIL_SIMD_NAME(efil_population)(const uint64_t *words, size_t count) {
    enum { GROUP = 8 * EFIL_VECTOR_WORDS };
    efil_vector ones = {0}, twos = {0}, fours = {0};
    uint64_t total = 0;
    for (; count >= GROUP; count -= GROUP, words += GROUP) {
        efil_vector first = add_four(&ones, &twos, (const efil_vector *)words);
        total += 8 * count_bits(efil_add_pair(&fours, first,
                                              add_four(&ones, &twos, (const efil_vector *)words + 4)));
    }
    if (efil_any(ones | twos | fours))
        total += count_bits(ones) + 2 * count_bits(twos) + 4 * count_bits(fours);
    while (count--) total += (uint64_t)__builtin_popcountll(words[count]);
    return total;
}
