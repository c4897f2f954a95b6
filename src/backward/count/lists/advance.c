#include "backward/count/lists/advance.h"

#include "backward/count/lists/matcher.h"
#include "backward/count/lists/tally.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

#include <assert.h>
#include <limits.h>

/* Reading the clock more often would stop sooner, and cost time. */
enum { BATCHES_PER_CHECK = 64, ROWS_PER_CHECK = 4096 };
/* Buffers are kept between steps only while the memory left is this many times their size. */
enum { SPARE_MEMORY = 32 };
/* The entries and the spare of `sorted` and of `facing`. */
enum { SORTING_ARRAYS = 4 };
enum { NIBBLES = EFIL_BATCH / 4 };

typedef struct workspace {
    efil_matcher matcher;
    struct efil_sweeper *sweeper;
    efil_job *job;
    efil_sorted sorted, facing;
    efil_tally tally;
    bool is_small; /* no sum of the group's ways can overflow a limb */
    efil_frontier made;
    mp_limb_t top_limbs; /* all those of `made`, ORed */
    efil_natural total;
    size_t batches;

    const efil_entry *batch;
    mp_limb_t sums[NIBBLES][16]; /* the batch's ways, summed for each subset of each four states */
} workspace;

struct efil_sweeper {
    const efil_lattice *lattice;
    const efil_strips *strips;
    const efil_match_kernels *kernels;
    uint64_t *sieve_scratch;
    size_t sieve_words;

    /* The step in hand. */
    efil_transfer transfer;
    const efil_frontier *from, *facing;
    size_t limbs_from, limbs_to, buckets_per_load, first_bucket, buckets;
    efil_lattice_row seed_line;
    efil_transfer back;
    efil_match_taker *take_seeds;
    const efil_peers *peers;
    efil_job *reporter;
    double done, share;

    int workspace_count;
    workspace *workspaces[];
};

efil_sweeper *efil_sweeper_new(const efil_lattice *lattice, const efil_strips *strips, efil_job *job) {
    int threads = efil_workers_within(job, EFIL_ROOM_PER_WORKSPACE * sizeof(workspace));
    efil_sweeper *sweeper = efil_alloc(job, sizeof *sweeper + (size_t)threads * sizeof(workspace *), 1);
    if (!sweeper) return NULL;
    sweeper->lattice = lattice;
    sweeper->strips = strips;
    sweeper->kernels = EFIL_SIMD_PICK(efil_match_kernels, job->budget.simd);
    sweeper->workspace_count = threads;
    sweeper->buckets = EFIL_BUCKETS;
    return sweeper;
}

static void free_buffers(workspace *space, efil_job *job) {
    efil_sorted_free(&space->sorted, job);
    efil_sorted_free(&space->facing, job);
    efil_tally_free(&space->tally, job);
}

void efil_sweeper_free(efil_sweeper *sweeper, efil_job *job) {
    if (!sweeper) return;
    for (int i = 0; i < sweeper->workspace_count && sweeper->workspaces[i]; i++) {
        free_buffers(sweeper->workspaces[i], job);
        efil_release(job, sweeper->workspaces[i]);
    }
    efil_release(job, sweeper->sieve_scratch);
    efil_release(job, sweeper);
}

void efil_sweeper_report_as(efil_sweeper *sweeper, efil_job *job, double done, double share) {
    sweeper->reporter = job;
    sweeper->done = done;
    sweeper->share = share;
}

void efil_sweeper_confine(efil_sweeper *sweeper, size_t first, size_t count) {
    assert(first % count == 0 && EFIL_BUCKETS % count == 0 && first < EFIL_BUCKETS);
    sweeper->first_bucket = first;
    sweeper->buckets = count;
}

void efil_sweeper_share_seeding(efil_sweeper *sweeper, const efil_peers *peers) { sweeper->peers = peers; }

static void sum_subsets(workspace *space, size_t count) {
    assert(count <= EFIL_BATCH);
    for (size_t i = 0; i < count; i++) {
        mp_limb_t *sums = space->sums[i / 4], ways = space->batch[i].ways.small;
        size_t without = (size_t)1 << i % 4;
        for (size_t subset = 0; subset < without; subset++) sums[without + subset] = sums[subset] + ways;
    }
}

static inline mp_limb_t small_sum(const workspace *space, uint32_t sources) {
    mp_limb_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < NIBBLES; i++) sum += space->sums[i][sources >> 4 * i & 15];
    return sum;
}

static inline void add_ways(const workspace *space, uint32_t sources, mp_limb_t *ways) {
    size_t from = space->sweeper->limbs_from, to = space->sweeper->limbs_to;
    if (space->is_small) *ways += small_sum(space, sources);
    for (; !space->is_small && to && sources; sources &= sources - 1)
        mpn_add(ways, ways, (mp_size_t)to, efil_entry_ways(&space->batch[__builtin_ctz(sources)], from),
                (mp_size_t)from);
}

static inline mp_limb_t *make_state(workspace *space, uint32_t row) {
    return efil_frontier_add(&space->made, efil_state(row, space->matcher.middle), space->job);
}

/* Only a long list of matches is worth a look at the clock. */
static inline bool goes_on_after(const workspace *space, size_t matches) {
    return matches < EFIL_MATCH_BLOCK / 2 || efil_check(space->job) == EFIL_OK;
}

static bool take_as_states(void *context, const uint32_t *rows, const uint32_t *sources, size_t count) {
    workspace *space = context;
    size_t limbs = space->made.limbs;
    for (size_t i = 0; i < count; i++) {
        mp_limb_t *ways = make_state(space, rows[i]);
        if (!ways) return false;
        if (limbs == 1)
            *ways = small_sum(space, sources[i]);
        else
            add_ways(space, sources[i], ways);
        if (limbs) space->top_limbs |= ways[limbs - 1];
    }
    return goes_on_after(space, count);
}

static bool take_as_second_layer(void *context, const uint32_t *rows, const uint32_t *sources, size_t count) {
    workspace *space = context;
    uint32_t behind[sizeof(efil_partial_rows){0}.rows / sizeof *rows];
    space->sweeper->kernels->count_behind(&space->sweeper->back, space->matcher.middle, rows, count, behind);
    for (size_t i = 0; i < count; i++) {
        if (!behind[i]) continue;
        mp_limb_t *ways = make_state(space, rows[i]);
        if (!ways) return false;
        space->top_limbs |= *ways = behind[i];
    }
    (void)sources;
    return goes_on_after(space, count);
}

static bool take_into_tally(void *context, const uint32_t *rows, const uint32_t *sources, size_t count) {
    workspace *space = context;
    if (efil_tally_reserve(&space->tally, count, space->job) != EFIL_OK) return false;
    for (size_t i = 0; i < count; i++) add_ways(space, sources[i], efil_tally_ways(&space->tally, rows[i]));
    return goes_on_after(space, count);
}

static bool take_if_tallied(void *context, const uint32_t *rows, const uint32_t *sources, size_t count) {
    workspace *space = context;
    const efil_tally *tally = &space->tally;
    for (size_t i = 0; i < count; i++) {
        uint32_t record = *efil_tally_slot(tally, rows[i]);
        if (record) add_ways(space, sources[i], tally->ways + (record - 1) * tally->limbs);
    }
    return goes_on_after(space, count);
}

static bool match_group(workspace *space, const efil_entry *group, size_t size, efil_match_taker *take) {
    for (size_t start = 0; start < size; start += EFIL_BATCH) {
        size_t count = efil_min(size - start, (size_t)EFIL_BATCH);
        uint32_t behind[EFIL_BATCH];
        for (size_t i = 0; i < count; i++) behind[i] = efil_low_row(group[start + i].state);
        space->batch = group + start;
        if (space->is_small) sum_subsets(space, count);
        if (!space->sweeper->kernels->match(&space->matcher, behind, count, take, space)) return false;
        if (++space->batches % BATCHES_PER_CHECK == 0 && efil_check(space->job) != EFIL_OK) return false;
    }
    return true;
}

static bool clear_tally(workspace *space, size_t expected) {
    return efil_tally_clear(&space->tally, space->sweeper->transfer.width, space->sweeper->limbs_to, expected,
                            space->job) == EFIL_OK;
}

static bool is_small(const efil_sweeper *sweeper, const efil_entry *group, size_t size) {
    if (sweeper->limbs_from != 1 || sweeper->limbs_to == 1) return sweeper->limbs_to == 1;
    __uint128_t sum = 0;
    for (size_t i = 0; i < size; i++) sum += group[i].ways.small;
    return !(sum >> 64);
}

static bool advance_group(workspace *space, const efil_entry *group, size_t size) {
    space->is_small = is_small(space->sweeper, group, size);
    if (size <= EFIL_BATCH) return match_group(space, group, size, take_as_states);
    if (!clear_tally(space, size) || !match_group(space, group, size, take_into_tally)) return false;
    const efil_tally *tally = &space->tally;
    size_t limbs = tally->limbs;
    for (size_t i = 0; i < tally->count; i++) {
        mp_limb_t *ways = make_state(space, tally->rows[i]);
        if (!ways) return false;
        for (size_t limb = 0; limb < limbs; limb++) ways[limb] = tally->ways[i * limbs + limb];
        if (limbs) space->top_limbs |= ways[limbs - 1];
    }
    return true;
}

static bool join_group(workspace *space, const efil_entry *group, size_t size, const efil_entry *facing,
                       size_t facing_size) {
    space->is_small = is_small(space->sweeper, group, size);
    efil_tally *tally = &space->tally;
    if (!clear_tally(space, facing_size) || efil_tally_reserve(tally, facing_size, space->job) != EFIL_OK)
        return false;
    for (size_t i = 0; i < facing_size; i++) efil_tally_ways(tally, efil_low_row(facing[i].state));
    if (!match_group(space, group, size, take_if_tallied)) return false;
    size_t limbs = efil_limbs_for(space->sweeper->facing->bits);
    if (space->is_small && limbs == 1) {
        efil_wide_sum sum = {0};
        for (size_t i = 0; i < facing_size; i++)
            efil_wide_sum_add(&sum, tally->ways[i * tally->limbs], facing[i].ways.small);
        return efil_natural_add_wide_sum(&space->total, sum, 0, space->job) == EFIL_OK;
    }
    for (size_t i = 0; i < facing_size; i++) {
        const mp_limb_t *ways = tally->ways + i * tally->limbs;
        if ((tally->limbs > 1 || *ways) &&
            efil_natural_add_product(&space->total, ways, tally->limbs, efil_entry_ways(&facing[i], limbs),
                                     limbs, space->job) != EFIL_OK)
            return false;
    }
    return true;
}

static bool load(workspace *space, const efil_frontier *frontier, size_t index, efil_sorted *sorted) {
    const efil_sweeper *sweeper = space->sweeper;
    size_t buckets = sweeper->buckets_per_load, first = sweeper->first_bucket + index * buckets;
    if (sweeper->reporter)
        efil_report(sweeper->reporter, "counting",
                    sweeper->done + sweeper->share * (double)first / EFIL_BUCKETS);
    return efil_frontier_load(frontier, first, buckets, sweeper->transfer.width, sorted, space->job) ==
           EFIL_OK;
}

static void advance_buckets(void *context, size_t index, int worker) {
    const efil_sweeper *sweeper = context;
    workspace *space = sweeper->workspaces[worker];
    if (!load(space, sweeper->from, index, &space->sorted)) return;
    for (size_t start = 0, size; start < space->sorted.count; start += size) {
        const efil_entry *group = space->sorted.entries + start;
        size = efil_group_size(&space->sorted, start);
        if (sweeper->kernels->aim(&space->matcher, efil_high_row(group->state)) &&
            !advance_group(space, group, size))
            return;
    }
}

static void join_buckets(void *context, size_t index, int worker) {
    const efil_sweeper *sweeper = context;
    workspace *space = sweeper->workspaces[worker];
    const efil_sorted *facing = &space->facing;
    if (!load(space, sweeper->from, index, &space->sorted) ||
        !load(space, sweeper->facing, index, &space->facing))
        return;
    for (size_t start = 0, size, other = 0; start < space->sorted.count; start += size) {
        const efil_entry *group = space->sorted.entries + start;
        uint32_t middle = efil_high_row(group->state);
        size = efil_group_size(&space->sorted, start);
        while (other < facing->count && efil_high_row(facing->entries[other].state) < middle) other++;
        if (other < facing->count && efil_high_row(facing->entries[other].state) == middle &&
            sweeper->kernels->aim(&space->matcher, middle) &&
            !join_group(space, group, size, facing->entries + other, efil_group_size(facing, other)))
            return;
    }
}

/* Spreads the low bits of `bits` over the set bits of `places`. */
static uint32_t deposit(size_t bits, uint32_t places) {
    uint32_t row = 0;
    for (; bits; bits >>= 1, places &= places - 1) row |= bits & 1 ? places & -places : 0;
    return row;
}

/* Gives one value of the row behind every middle row that can go with it. */
static void seed_row(void *context, size_t index, int worker) {
    const efil_sweeper *sweeper = context;
    workspace *space = sweeper->workspaces[worker];
    space->is_small = sweeper->limbs_to;
    size_t value = index * efil_peers_count(sweeper->peers) + efil_peers_own(sweeper->peers);
    if (sweeper->kernels->aim(&space->matcher,
                              deposit(value, sweeper->seed_line.free) | sweeper->seed_line.live))
        match_group(space, &(efil_entry){.ways.small = 1}, 1, sweeper->take_seeds);
    if (index % ROWS_PER_CHECK == 0) efil_check(space->job);
}

static efil_status prepare(efil_sweeper *sweeper, const efil_frontier *to, int workers, efil_job *job) {
    size_t words = to->direction == EFIL_UP ? efil_strips_layer_words(sweeper->strips) : 0;
    if (words > sweeper->sieve_words) {
        efil_release(job, sweeper->sieve_scratch);
        sweeper->sieve_scratch = efil_alloc(job, words, sizeof *sweeper->sieve_scratch);
        sweeper->sieve_words = sweeper->sieve_scratch ? words : 0;
        if (!sweeper->sieve_scratch) return efil_failure(job);
    }
    efil_sieve sieve = efil_strips_sieve(sweeper->strips, to->layer, to->direction, sweeper->sieve_scratch);
    for (int i = 0; i < workers; i++) {
        if (!sweeper->workspaces[i]) sweeper->workspaces[i] = efil_alloc(job, 1, sizeof(workspace));
        workspace *space = sweeper->workspaces[i];
        if (!space) return efil_failure(job);
        space->matcher.transfer = &sweeper->transfer;
        space->matcher.sieve = sieve;
        space->sweeper = sweeper;
        space->job = job;
        space->made = *to;
        space->top_limbs = 0;
    }
    return EFIL_OK;
}

/* Does the work for each index, and gathers what the threads made in `to` or `total`. */
static efil_status run_step(efil_sweeper *sweeper, size_t states, size_t count,
                            void (*work)(void *, size_t, int), efil_job *job, efil_frontier *to,
                            efil_natural *total) {
    int workers = efil_workers_for_states(states, sweeper->workspace_count);
    EFIL_TRY(prepare(sweeper, to, workers, job));
    efil_parallel_for(job, workers, count, work, sweeper);
    for (int i = 0; i < workers; i++) {
        workspace *space = sweeper->workspaces[i];
        if (to->limbs) space->made.bits = 64 * (to->limbs - 1) + efil_bit_length(&space->top_limbs, 1);
        efil_frontier_absorb(to, &space->made);
        if (total) efil_natural_add(total, space->total.limbs, space->total.size, job);
        efil_natural_free(&space->total, job);
        /* Buffers are worth keeping for the next step, unless they are what it will lack. */
        size_t bytes = SORTING_ARRAYS * space->sorted.capacity * sizeof(efil_entry) +
                       space->tally.ways_capacity * sizeof(mp_limb_t);
        if (efil_job_status(job) != EFIL_OK || bytes > efil_memory_left(job) / SPARE_MEMORY / (size_t)workers)
            free_buffers(space, job);
    }
    return efil_check(job);
}

efil_status efil_frontier_seed(efil_sweeper *sweeper, size_t layer, efil_direction direction, bool weighted,
                               efil_job *job, efil_frontier *seeds) {
    *seeds = (efil_frontier){.layer = layer, .direction = direction, .limbs = weighted};
    sweeper->limbs_from = sweeper->limbs_to = weighted;
    sweeper->seed_line = sweeper->lattice->lines[layer + (direction == EFIL_UP)];
    efil_lattice_free_transfer(sweeper->lattice, efil_middle_row(layer, direction), &sweeper->transfer);
    bool second =
        weighted && layer != (direction == EFIL_DOWN ? 0 : efil_lattice_layers(sweeper->lattice) - 1);
    if (second)
        efil_lattice_transfer(sweeper->lattice, layer + (direction == EFIL_UP), !direction, &sweeper->back);
    sweeper->take_seeds = second ? take_as_second_layer : take_as_states;
    size_t cells = (size_t)__builtin_popcount(sweeper->seed_line.free),
           peers = efil_peers_count(sweeper->peers);
    if (cells >= sizeof(size_t) * CHAR_BIT)
        return efil_fail(job, EFIL_OUT_OF_REACH, "a 32-bit program cannot go through a row of %zu free cells",
                         cells);
    size_t count = (((size_t)1 << cells) + peers - 1 - efil_peers_own(sweeper->peers)) / peers;
    return run_step(sweeper, count, count, seed_row, job, seeds, NULL);
}

/* Sets up the step from a frontier, and returns the empty frontier that it leads to. */
static efil_frontier plan_step(efil_sweeper *sweeper, const efil_frontier *from) {
    sweeper->from = from;
    sweeper->limbs_from = from->limbs ? efil_limbs_for(from->bits) : 0;
    sweeper->limbs_to = efil_limbs_ahead(from, sweeper->lattice->width);
    sweeper->buckets_per_load = efil_min(efil_buckets_per_load(from->size), sweeper->buckets);
    efil_lattice_transfer(sweeper->lattice, efil_middle_row(from->layer, from->direction), from->direction,
                          &sweeper->transfer);
    return (efil_frontier){
        .layer = efil_layer_ahead(from), .direction = from->direction, .limbs = sweeper->limbs_to};
}

efil_status efil_frontier_advance(efil_sweeper *sweeper, const efil_frontier *from, efil_job *job,
                                  efil_frontier *to) {
    *to = plan_step(sweeper, from);
    return run_step(sweeper, from->size, sweeper->buckets / sweeper->buckets_per_load, advance_buckets, job,
                    to, NULL);
}

efil_status efil_frontier_join(efil_sweeper *sweeper, const efil_frontier *from, const efil_frontier *facing,
                               efil_job *job, efil_natural *total) {
    assert(from->direction != facing->direction && efil_layer_ahead(from) == facing->layer);
    efil_frontier unused = plan_step(sweeper, from);
    sweeper->facing = facing;
    sweeper->buckets_per_load = efil_min(efil_buckets_per_load(from->size + facing->size), sweeper->buckets);
    return run_step(sweeper, from->size, sweeper->buckets / sweeper->buckets_per_load, join_buckets, job,
                    &unused, total);
}
