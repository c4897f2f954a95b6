#include "solve/sat/clauses.h"

enum { ALL_CELLS = EFIL_NEIGHBOURHOODS - 1, TABLE_WORDS = EFIL_NEIGHBOURHOODS / 64 };

/* A set of neighbourhoods. */
typedef struct table {
    uint64_t words[TABLE_WORDS];
} table;

static table table_of(efil_cube cube) {
    static const uint64_t LIVE_AT[6] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                        0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
    uint64_t word = UINT64_MAX;
    for (int bit = 0; bit < 6; bit++)
        if (cube.fixed >> bit & 1) word &= cube.live >> bit & 1 ? LIVE_AT[bit] : ~LIVE_AT[bit];
    table set;
    for (int i = 0; i < TABLE_WORDS; i++) set.words[i] = (i & cube.fixed >> 6) == cube.live >> 6 ? word : 0;
    return set;
}

static bool lies_within(efil_cube cube, const table *set) {
    table own = table_of(cube);
    uint64_t outside = 0;
    for (int i = 0; i < TABLE_WORDS; i++) outside |= own.words[i] & ~set->words[i];
    return !outside;
}

static void unite(table *set, efil_cube cube) {
    table own = table_of(cube);
    for (int i = 0; i < TABLE_WORDS; i++) set->words[i] |= own.words[i];
}

/* Frees one cell after another, the centre first, while the cube stays within the set. */
static efil_cube largest_around(unsigned neighbourhood, const table *set) {
    efil_cube cube = {ALL_CELLS, (uint16_t)neighbourhood};
    for (int i = 0; i < 9; i++) {
        unsigned kept = ~(1U << (EFIL_GATE_CENTRE + i) % 9);
        efil_cube wider = {(uint16_t)(cube.fixed & kept), (uint16_t)(cube.live & kept)};
        if (lies_within(wider, set)) cube = wider;
    }
    return cube;
}

void efil_cubes_of_rule(const efil_rule *rule, efil_cubes *cubes) {
    for (int result = 0; result < 2; result++) {
        table set, covered = {{0}};
        for (int i = 0; i < TABLE_WORDS; i++) set.words[i] = result ? rule->table[i] : ~rule->table[i];
        int count = 0;
        for (unsigned neighbourhood = 0; neighbourhood < EFIL_NEIGHBOURHOODS; neighbourhood++) {
            efil_cube point = {ALL_CELLS, (uint16_t)neighbourhood};
            if (!lies_within(point, &set) || lies_within(point, &covered)) continue;
            cubes->cubes[result][count] = largest_around(neighbourhood, &set);
            unite(&covered, cubes->cubes[result][count++]);
        }
        cubes->count[result] = count;
    }
}

void efil_gate_clauses(const efil_cubes *cubes, const efil_literal gate[EFIL_GATE_LITERALS],
                       efil_clause_taker *take, void *context) {
    unsigned fixed = 0, live = 0;
    for (int i = 0; i < 9; i++) {
        live |= (unsigned)(gate[i] == EFIL_ALWAYS) << i;
        fixed |= (unsigned)(gate[i] <= EFIL_ALWAYS) << i;
    }
    for (int result = 0; result < 2; result++) {
        efil_literal as_it_must = gate[EFIL_GATE_RESULT] ^ !result;
        if (as_it_must == EFIL_ALWAYS) continue;
        for (int c = 0; c < cubes->count[result]; c++) {
            efil_cube cube = cubes->cubes[result][c];
            if ((cube.live ^ live) & cube.fixed & fixed) continue;
            int literals[EFIL_GATE_LITERALS + 1];
            size_t count = 0;
            for (unsigned rest = cube.fixed & ~fixed; rest; rest &= rest - 1) {
                int i = __builtin_ctz(rest);
                literals[count++] = efil_signed(gate[i] ^ (cube.live >> i & 1));
            }
            if (as_it_must != EFIL_NEVER) literals[count++] = efil_signed(as_it_must);
            take(context, literals, count);
        }
    }
}
