/* Finding a period in a few times its square root of looks at the pattern, by baby and giant steps. One
 * runner notes each of the first S generations; another goes S generations at a time, and is compared with
 * all the notes. The distances from it back to them are all the whole numbers, in order. S doubles as the
 * search goes on. */
#include "objects/cycle.h"

#include "base/random.h"
#include "board/islands.h"
#include "objects/runner.h"

typedef struct note {
    efil_outline outline;
    uint64_t fingerprint;
} note;

typedef struct cycle_search {
    efil_runner baby, giant;
    efil_runner follower; /* adds fingerprints to the notes, but only as far as outlines have matched */
    size_t fingerprints;
    efil_bytes notes;
} cycle_search;

/* Linear in the word, so that a word which two blocks share counts as it would whole. */
static __uint128_t weigh(uint64_t word, int64_t column, int64_t y) {
    return (__uint128_t)word * efil_mix(((uint64_t)column + 2) * 0x9E3779B97F4A7C15 + (uint64_t)y);
}

static bool weigh_block(void *context, int64_t x, int64_t y, const uint64_t rows[EFIL_BLOCK_SIDE]) {
    __uint128_t *sum = context;
    for (int row = 0; row < EFIL_BLOCK_SIDE; row++)
        if (rows[row])
            *sum += weigh(rows[row] << (x & 63), x >> 6, y + row) +
                    weigh(rows[row] >> 1 >> (63 - (x & 63)), (x >> 6) + 1, y + row);
    return true;
}

/* The same for the same cells, wherever they are and in whichever form. */
static efil_status take_fingerprint(efil_runner *runner, note *taken, efil_job *job) {
    __uint128_t sum = 0;
    EFIL_TRY(efil_runner_store(runner, job));
    EFIL_TRY(efil_check_blocks(runner->board, job));
    efil_visit_blocks(runner->board, taken->outline.box, weigh_block, &sum);
    taken->fingerprint = (uint64_t)sum ^ (uint64_t)(sum >> 64);
    return EFIL_OK;
}

static bool look_alike(const efil_outline *a, const efil_outline *b, bool can_move) {
    return a->population == b->population && a->box.width == b->box.width && a->box.height == b->box.height &&
           (can_move || (a->box.left == b->box.left && a->box.top == b->box.top));
}

/* How far the giant is past the latest note that it matches, or 0. */
static efil_status match_giant(cycle_search *search, uint64_t age, bool can_move, efil_job *job,
                               uint64_t *distance) {
    note *notes = (note *)(void *)search->notes.data;
    note now = {0};
    bool fingerprinted = false;
    EFIL_TRY(efil_runner_reach(&search->giant, age, job, &now.outline));
    for (size_t index = search->notes.size / sizeof *notes; index-- && !*distance;) {
        if (!look_alike(&notes[index].outline, &now.outline, can_move)) continue;
        if (!fingerprinted) EFIL_TRY(take_fingerprint(&search->giant, &now, job));
        fingerprinted = true;
        for (; search->fingerprints <= index; search->fingerprints++) {
            note *earlier = &notes[search->fingerprints];
            EFIL_TRY(efil_runner_reach(&search->follower, search->fingerprints, job, &earlier->outline));
            EFIL_TRY(take_fingerprint(&search->follower, earlier, job));
        }
        if (notes[index].fingerprint == now.fingerprint) *distance = age - index;
    }
    return EFIL_OK;
}

static efil_status search_for_cycle(cycle_search *search, const efil_board *board, uint64_t limit,
                                    efil_job *job, efil_cycle *cycle) {
    bool can_move = board->topology.surface == EFIL_PLANE;
    uint64_t period = 0;
    EFIL_TRY(efil_runner_start(&search->baby, board, job));
    EFIL_TRY(efil_runner_start(&search->giant, board, job));
    EFIL_TRY(efil_runner_start(&search->follower, board, job));
    for (uint64_t stride = 1, noted = 0; !period && search->giant.age < limit;) {
        if (search->giant.age >= 2 * stride * stride) stride *= 2;
        for (; noted < stride; noted++) {
            note taken = {0};
            EFIL_TRY(efil_runner_reach(&search->baby, noted, job, &taken.outline));
            EFIL_TRY(efil_bytes_append(&search->notes, &taken, sizeof taken, job));
        }
        EFIL_TRY(match_giant(search, search->giant.age + stride, can_move, job, &period));
    }
    if (!period || period > limit) return EFIL_OK;

    /* The match may be of later generations only, and a fingerprint is no proof. */
    efil_outline first, again;
    EFIL_TRY(efil_runner_start(&search->giant, board, job));
    EFIL_TRY(efil_runner_reach(&search->giant, 0, job, &first));
    EFIL_TRY(efil_runner_reach(&search->giant, period, job, &again));
    EFIL_TRY(efil_runner_store(&search->giant, job));
    efil_cycle found = {period, again.box.left - first.box.left, again.box.top - first.box.top};
    if (look_alike(&first, &again, can_move) &&
        efil_board_covers(search->giant.board, board, first.box, found.dx, found.dy))
        *cycle = found;
    return EFIL_OK;
}

efil_status efil_find_cycle(const efil_board *board, uint64_t limit, efil_job *job, efil_cycle *cycle) {
    cycle_search search = {0};
    *cycle = (efil_cycle){0};
    efil_status status = search_for_cycle(&search, board, limit, job, cycle);
    efil_runner_end(&search.baby, job);
    efil_runner_end(&search.giant, job);
    efil_runner_end(&search.follower, job);
    efil_bytes_free(&search.notes, job);
    return status;
}
