#include "backward/count/estimate/guide.h"

#include "backward/count/table/butterfly.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

enum { SPAN = EFIL_GUIDE_SPAN, HALF = EFIL_WINDOWS / 2, TOP_BITS = 63 - SPAN };

/* Counts in fixed point, rounded up so that none vanishes. They run against the guide's direction, so what is
 * the row behind for them is the row that the guided sweep adds. */
typedef struct workspace {
    _Alignas(64) uint64_t wide[2][EFIL_WINDOWS][EFIL_WINDOWS], overlap[2][HALF][HALF];
    uint64_t scratch[4 * EFIL_WINDOWS];
    uint64_t wide_top, overlap_top; /* all of each table, ORed */
} workspace;

typedef struct maker {
    efil_guide *guide;
    const efil_strips *strips;
    size_t last_layer;
    workspace *workspaces;
    efil_job *job;
} maker;

static uint64_t rescale(uint64_t ways, uint64_t top) {
    int excess = 64 - __builtin_clzll(top | 1) - TOP_BITS;
    return excess > 0 ? (ways >> excess) + (ways != 0) : ways << -excess;
}

/* Transposes the counts that a step has made, keeping only the windows that the filter allows. */
static void keep_allowed(const maker *making, size_t layer, int strip, workspace *space) {
    const efil_strips *strips = making->strips;
    int index = (strip - strips->first) % strips->count, turn = index % SPAN;
    const uint64_t *allowed =
        efil_strips_sieve(strips, layer, EFIL_DOWN, NULL).tables + (size_t)index * efil_table_words(SPAN);
    bool down = making->guide->direction == EFIL_DOWN;
    memset(space->wide[1], 0, sizeof space->wide[1]);
    memset(space->overlap[1], 0, sizeof space->overlap[1]);
    for (uint32_t word = 0; word < efil_table_words(SPAN); word++)
        for (uint64_t bits = allowed[word]; bits; bits &= bits - 1) {
            uint32_t place = 64 * word + (uint32_t)__builtin_ctzll(bits);
            uint32_t upper = efil_rotate_row(place / EFIL_WINDOWS, turn, SPAN),
                     lower = efil_rotate_row(place % EFIL_WINDOWS, turn, SPAN);
            uint32_t middle = down ? upper : lower, ahead = down ? lower : upper;
            space->wide[1][middle][ahead] = rescale(space->wide[0][ahead][middle], space->wide_top);
            space->overlap[1][middle % HALF][ahead % HALF] =
                rescale(space->overlap[0][ahead % HALF][middle % HALF], space->overlap_top);
        }
}

static void write_factors(const workspace *space, bool as_ratio, efil_factors *table) {
    for (size_t middle = 0; middle < EFIL_WINDOWS; middle++) {
        float values[EFIL_WINDOWS], greatest = 0;
        for (size_t ahead = 0; ahead < EFIL_WINDOWS; ahead++) {
            int64_t below =
                as_ratio ? (int64_t)space->overlap[1][middle % HALF][ahead % HALF] | 1 : 1LL << TOP_BITS;
            values[ahead] = (float)(int64_t)space->wide[1][middle][ahead] / (float)below;
            greatest = values[ahead] > greatest ? values[ahead] : greatest;
        }
        table->scales[middle] = greatest;
        for (size_t ahead = 0; greatest > 0 && ahead < EFIL_WINDOWS; ahead++) {
            float factor = values[ahead] * (1 / greatest);
            uint32_t bits;
            memcpy(&bits, &factor, sizeof bits);
            table->factors[middle][ahead] = (uint16_t)(bits >> 16);
        }
    }
}

static uint64_t any_of(const uint64_t *ways, size_t count) {
    uint64_t any = 0;
    for (size_t i = 0; i < (count & ~(size_t)7); i++) any |= ways[i];
    return any;
}

/* Steps the square table that follows `to`. Returns the result, ORed. */
static uint64_t step_table(const maker *making, const efil_transfer *transfer, uint64_t *to,
                           uint64_t *scratch) {
    size_t size = (size_t)1 << transfer->width;
    uint64_t top = 0;
    memcpy(to, to + size * size, size * size * sizeof *to);
    for (uint32_t middle = 0; middle < size; middle++, to += size) {
        if (!any_of(to, size)) continue;
        EFIL_SIMD_PICK(efil_butterfly, making->job->budget.simd)(transfer, middle, to, scratch);
        top |= any_of(to, size);
    }
    return top;
}

static void step(const maker *making, size_t layer, int strip, workspace *space) {
    const efil_lattice *lattice = making->guide->lattice;
    efil_direction against = making->guide->direction == EFIL_DOWN ? EFIL_UP : EFIL_DOWN;
    efil_transfer whole, own = {.width = SPAN};
    efil_lattice_transfer(lattice, efil_middle_row(layer, against), against, &whole);
    for (int x = 0; x < SPAN; x++) own.allowed[x] = whole.allowed[(strip + x) % lattice->width];
    space->wide_top = step_table(making, &own, (uint64_t *)space->wide, space->scratch);
    own.width--;
    space->overlap_top = step_table(making, &own, (uint64_t *)space->overlap, space->scratch);
}

static void count_strip(void *context, size_t index, int worker) {
    const maker *making = context;
    const efil_guide *guide = making->guide;
    workspace *space = &making->workspaces[worker];
    int strip = (int)index;
    bool down = guide->direction == EFIL_DOWN;
    memset(space->wide[0], 1, sizeof space->wide[0]);
    memset(space->overlap[0], 1, sizeof space->overlap[0]);
    space->wide_top = space->overlap_top = space->wide[0][0][0];
    size_t layer = down ? efil_lattice_layers(guide->lattice) - 1 : 0,
           end = down ? guide->first_layer : making->last_layer;
    for (;; layer = down ? layer - 1 : layer + 1) {
        keep_allowed(making, layer, strip, space);
        if (layer >= guide->first_layer && layer <= making->last_layer) {
            efil_factors *tables = efil_guide_tables(guide, layer);
            write_factors(space, strip || efil_lattice_wraps(guide->lattice), &tables[strip]);
            if (!strip) write_factors(space, false, &tables[guide->strips]);
        }
        if (layer == end || efil_check(making->job) != EFIL_OK) return;
        step(making, layer, strip, space);
    }
}

efil_status efil_guide_init(efil_guide *guide, const efil_lattice *lattice, const efil_strips *strips,
                            efil_direction direction, size_t first, size_t last, efil_job *job) {
    size_t tables = (last - first + 1) * (size_t)(strips->count + 1);
    *guide = (efil_guide){lattice, direction, strips->count, first,
                          efil_alloc(job, tables, sizeof *guide->tables)};
    int workers = efil_min(efil_workers_within(job, sizeof(workspace)), strips->count);
    maker making = {guide, strips, last, efil_alloc(job, (size_t)workers, sizeof(workspace)), job};
    efil_status status = guide->tables && making.workspaces
                             ? efil_parallel_for(job, workers, (size_t)strips->count, count_strip, &making)
                             : efil_failure(job);
    efil_release(job, making.workspaces);
    return status;
}

void efil_guide_free(efil_guide *guide, efil_job *job) {
    efil_release(job, guide->tables);
    guide->tables = NULL;
}

double efil_guide_guess(const efil_guide *guide, size_t layer, uint64_t state) {
    const efil_factors *tables = efil_guide_tables(guide, layer);
    double guess = 1;
    for (int strip = 0; strip < guide->strips; strip++) {
        uint32_t ahead = efil_guide_window(efil_high_row(state), strip, guide->lattice->width);
        uint32_t middle = efil_guide_window(efil_low_row(state), strip, guide->lattice->width);
        guess *= (double)tables[strip].scales[middle] * efil_factor(tables[strip].factors[middle][ahead]);
    }
    return guess;
}
