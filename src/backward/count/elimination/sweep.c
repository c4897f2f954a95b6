#include "backward/count/elimination/sweep.h"

#include "backward/count/elimination/states.h"
#include "base/array.h"
#include "base/minmax.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A list may fill this share of the memory that is left: a step needs room for five such, the arrays grow by
 * doubling, and the halves that are set aside need more. A step on the most states takes a fifth of a second,
 * between looks at the clock. */
enum { MEMORY_PER_LIST = 16, FEWEST_STATES = 256, MOST_STATES = 1 << 24 };
/* Shorter lists merge less, but bring bookmarks closer together. */
enum { MOST_STATES_IF_SAVED = 1 << 22 };
/* When a forecast's sample dies out, the states that it stood for are taken to dwindle by this each step. */
static const double DWINDLING = 0.97;
/* The bits by which a frontier's states may exceed what the entropies of its variables add up to. */
static const double ENTROPY_SLACK = 2;

/* A list is halved before a step, at the first state of the upper half. The forks that lead to the list in
 * hand make a bookmark: all that lies below an upper half has been counted. */
typedef struct fork_taken {
    uint64_t step, upper, state[EFIL_STATE_WORDS];
} fork_taken;

/* Half a list, set aside before a step. */
typedef struct waiting {
    struct waiting *next;
    size_t fork, bytes;
    double share; /* of the work */
    efil_states states;
    uint64_t words[];
} waiting;

struct efil_eliminator {
    efil_checks checks;
    efil_states now, next, spare;
    uint8_t *allowed;
    size_t allowed_capacity;
    waiting *stack;
    size_t stack_bytes;
    fork_taken *forks;
    size_t fork_count, fork_capacity;
};

efil_eliminator *efil_eliminator_new(efil_job *job) { return efil_alloc(job, 1, sizeof(efil_eliminator)); }

static void pop(efil_eliminator *self, efil_job *job) {
    waiting *top = self->stack;
    self->stack = top->next;
    self->stack_bytes -= top->bytes;
    efil_release(job, top);
}

void efil_eliminator_free(efil_eliminator *eliminator, efil_job *job) {
    if (!eliminator) return;
    while (eliminator->stack) pop(eliminator, job);
    efil_release(job, eliminator->now.words);
    efil_release(job, eliminator->next.words);
    efil_release(job, eliminator->spare.words);
    efil_release(job, eliminator->allowed);
    efil_release(job, eliminator->forks);
    efil_release(job, eliminator);
}

static efil_status make_room(efil_states *states, size_t records, size_t limbs, efil_job *job) {
    return EFIL_RESERVE(states->words, states->capacity, records * (EFIL_STATE_WORDS + limbs), job);
}

static efil_status start(efil_eliminator *self, const efil_schedule *schedule, efil_job *job) {
    efil_states *now = &self->now;
    EFIL_TRY(make_room(now, 1, 1, job));
    now->words[0] = now->words[1] = 0;
    now->words[EFIL_STATE_WORDS] = now->top = now->limbs = 1;
    now->count = !schedule->network->unsolvable;
    return EFIL_OK;
}

static efil_status add_limb(efil_states *states, efil_job *job) {
    size_t words = efil_record_words(states);
    EFIL_TRY(make_room(states, states->count, states->limbs + 1, job));
    for (size_t i = states->count; i--;) {
        memmove(states->words + i * (words + 1), states->words + i * words, words * sizeof *states->words);
        states->words[i * (words + 1) + words] = 0;
    }
    states->limbs++;
    states->top = 0;
    return EFIL_OK;
}

static int slot_count(efil_slots slots) {
    return __builtin_popcountll(slots.low) + __builtin_popcountll(slots.high);
}

/* How many more bits the ways could need than they have, after a step. */
static int excess_bits(const efil_states *states, const efil_schedule *schedule, size_t step) {
    int before = step ? slot_count(schedule->steps[step - 1].staying) : 0,
        leaving = before + 1 - slot_count(schedule->steps[step].staying);
    return efil_min(leaving, 65 - __builtin_clzll(states->count)) - __builtin_clzll(states->top | 1);
}

static efil_status advance(efil_eliminator *self, const efil_schedule *schedule, size_t step, int values,
                           efil_job *job) {
    const efil_state_kernels *kernels = EFIL_SIMD_PICK(efil_state_kernels, job->budget.simd);
    efil_states *now = &self->now;
    assert(now->count);
    if (excess_bits(now, schedule, step) > 0) EFIL_TRY(add_limb(now, job));
    EFIL_TRY(EFIL_RESERVE(self->allowed, self->allowed_capacity, now->count, job));
    memset(self->allowed, values, now->count);
    uint32_t chosen[EFIL_MOST_CHECKS];
    size_t count = efil_schedule_choose_checks(schedule, step, chosen), made = 2 * now->count;
    for (size_t first = 0; first < count; first += EFIL_CHECKS_PER_GROUP) {
        efil_checks_make(&self->checks, schedule, step, chosen + first,
                         efil_min(count - first, (size_t)EFIL_CHECKS_PER_GROUP));
        made = kernels->check(&self->checks, now, self->allowed);
    }
    EFIL_TRY(make_room(&self->next, made + 2, now->limbs, job));
    EFIL_TRY(make_room(&self->spare, efil_min(made, now->count) + 2, now->limbs, job));
    kernels->extend(&schedule->steps[step], now, self->allowed, self->spare.words, &self->next);
    efil_states used = *now;
    *now = self->next;
    self->next = used;
    return efil_check(job);
}

/* ---- Every state ---- */

static bool holds(const uint64_t *state, int slot) { return state[slot / 64] >> slot % 64 & 1; }

/* The slot of the most significant variable in which two states differ before a step; -1 if there is none. */
static int parting_slot(const efil_schedule *schedule, size_t step, const uint64_t *a, const uint64_t *b) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < step; i++)
        if (schedule->steps[i].last >= step &&
            holds(a, schedule->steps[i].slot) != holds(b, schedule->steps[i].slot) &&
            (best == SIZE_MAX || efil_schedule_outranks(schedule, i, best)))
            best = i;
    return best == SIZE_MAX ? -1 : schedule->steps[best].slot;
}

/* Where the most significant variable changes, within the middle half of the list. The two sides could not
 * have merged until it leaves. */
static const uint64_t *find_parting(const efil_states *states, const efil_schedule *schedule, size_t step) {
    size_t low = states->count / 4, high = states->count - 1 - low;
    int slot = parting_slot(schedule, step, efil_state_record(states, low), efil_state_record(states, high));
    assert(slot >= 0);
    while (low + 1 < high) {
        size_t middle = (low + high) / 2;
        *(holds(efil_state_record(states, middle), slot) ? &high : &low) = middle;
    }
    return efil_state_record(states, high);
}

static size_t states_below(const efil_states *states, const efil_schedule *schedule, const fork_taken *fork) {
    size_t below = 0;
    for (size_t left = states->count; left; left /= 2) {
        int slot = parting_slot(schedule, (size_t)fork->step, efil_state_record(states, below + left / 2),
                                fork->state);
        below += slot >= 0 && holds(fork->state, slot) ? left - left / 2 : 0;
    }
    return below;
}

typedef struct exact_sweep {
    efil_eliminator *self;
    const efil_schedule *schedule;
    efil_span retraced; /* the forks of a bookmark that are still ahead */
    size_t step;
    double done, share; /* of the work: what is finished, and what the list in hand stands for */
    efil_job *job;
} exact_sweep;

/* Goes on with one half. If that is the lower, the upper is set aside. */
static efil_status take_fork(exact_sweep *sweeping, fork_taken fork) {
    efil_eliminator *self = sweeping->self;
    efil_states *now = &self->now;
    EFIL_TRY(EFIL_RESERVE(self->forks, self->fork_capacity, self->fork_count + 1, sweeping->job));
    self->forks[self->fork_count++] = fork;
    size_t lower = states_below(now, sweeping->schedule, &fork),
           bytes = (now->count - lower) * efil_record_words(now) * sizeof *now->words;
    sweeping->share /= 2;
    if (fork.upper) {
        memmove(now->words, efil_state_record(now, lower), bytes);
        now->count -= lower;
        sweeping->done += sweeping->share;
        return EFIL_OK;
    }
    waiting *half = efil_alloc(sweeping->job, 1, sizeof *half + bytes);
    if (!half) return efil_failure(sweeping->job);
    *half = (waiting){self->stack, self->fork_count - 1, bytes, sweeping->share, *now};
    half->states.count -= lower;
    memcpy(half->words, efil_state_record(now, lower), bytes);
    now->count = lower;
    self->stack = half;
    self->stack_bytes += bytes;
    return EFIL_OK;
}

static efil_status take_up(exact_sweep *sweeping) {
    efil_eliminator *self = sweeping->self;
    const waiting *half = self->stack;
    efil_states *now = &self->now;
    EFIL_TRY(make_room(now, half->states.count, half->states.limbs, sweeping->job));
    memcpy(now->words, half->words, half->bytes);
    *now = (efil_states){now->words, half->states.count, now->capacity, half->states.limbs, half->states.top};
    self->forks[half->fork].upper = true;
    self->fork_count = half->fork + 1;
    sweeping->step = (size_t)self->forks[half->fork].step;
    sweeping->share = half->share;
    sweeping->retraced.size = 0;
    pop(self, sweeping->job);
    return EFIL_OK;
}

static bool is_too_long(const efil_eliminator *self, size_t memory, size_t most) {
    size_t left = memory > self->stack_bytes ? memory - self->stack_bytes : 0,
           fitting = left / MEMORY_PER_LIST / sizeof(uint64_t) / efil_record_words(&self->now);
    return self->now.count > efil_max((size_t)FEWEST_STATES, efil_min(fitting, most));
}

/* Takes the forks that come before this step: a bookmark's, and after the last of those, any that are needed.
 */
static efil_status take_forks(exact_sweep *sweeping, size_t memory, size_t most) {
    fork_taken fork;
    while (sweeping->retraced.size) {
        memcpy(&fork, sweeping->retraced.data, sizeof fork);
        if (fork.step != sweeping->step) return EFIL_OK;
        efil_unpack_bytes(&sweeping->retraced, sizeof fork);
        EFIL_TRY(take_fork(sweeping, fork));
    }
    while (is_too_long(sweeping->self, memory, most)) {
        const uint64_t *state = find_parting(&sweeping->self->now, sweeping->schedule, sweeping->step);
        EFIL_TRY(take_fork(sweeping, (fork_taken){sweeping->step, false, {state[0], state[1]}}));
    }
    return EFIL_OK;
}

efil_status efil_eliminate_exactly(efil_eliminator *eliminator, const efil_schedule *schedule,
                                   const uint32_t *cut, size_t cut_count, uint64_t values, size_t memory,
                                   efil_bookmark *bookmark, efil_job *job, efil_natural *total) {
    const efil_states *now = &eliminator->now;
    exact_sweep sweeping = {eliminator, schedule, .share = 1, .job = job};
    EFIL_TRY(efil_count_open_bookmark(bookmark, sizeof(fork_taken), job, total, &sweeping.retraced));
    EFIL_TRY(start(eliminator, schedule, job));
    eliminator->fork_count = 0;
    for (;;) {
        for (; sweeping.step < schedule->network->variable_count && now->count; sweeping.step++) {
            EFIL_TRY(take_forks(&sweeping, memory, bookmark ? MOST_STATES_IF_SAVED : MOST_STATES));
            int allowed = EFIL_EITHER_VALUE;
            for (size_t i = 0; i < cut_count; i++)
                if (cut[i] == sweeping.step) allowed = 1 << (values >> i & 1);
            if (now->count) EFIL_TRY(advance(eliminator, schedule, sweeping.step, allowed, job));
        }
        assert(now->count <= 1);
        for (size_t i = 0; i < now->count * now->limbs; i++)
            EFIL_TRY(efil_natural_add_shifted(total, now->words[EFIL_STATE_WORDS + i], 64 * i, job));
        if (!eliminator->stack) return EFIL_OK;
        sweeping.done += sweeping.share;
        EFIL_TRY(take_up(&sweeping));
        if (efil_bookmark_is_due(bookmark))
            EFIL_TRY(efil_count_leave_bookmark(bookmark, eliminator->forks,
                                               eliminator->fork_count * sizeof(fork_taken), total, job));
        EFIL_TRY(efil_report(job, "counting", sweeping.done));
    }
}

/* ---- Samples ---- */

enum { SMALL_RECORD = EFIL_STATE_WORDS + 1 };

/* The least power of two by which to divide the ways, so that about `size` states are left. */
static int choose_shift(const efil_states *states, size_t size) {
    double counts[64] = {0}, sums[64] = {0}, whole = (double)states->count, light = 0;
    for (size_t i = 0; i < states->count; i++) {
        uint64_t ways = states->words[i * SMALL_RECORD + EFIL_STATE_WORDS];
        int length = 63 - __builtin_clzll(ways);
        counts[length]++;
        sums[length] += (double)ways;
    }
    int shift = 0;
    for (; shift < 63 && whole + ldexp(light, -shift) > (double)size; shift++) {
        whole -= counts[shift];
        light += sums[shift];
    }
    return shift;
}

/* Each state's remainder is carried into the next, from a random start, so all are right on average. */
static void round_ways(efil_states *states, int shift, efil_random *random) {
    uint64_t mask = (1ULL << shift) - 1, carried = efil_random_word(random) & mask, *to = states->words;
    for (const uint64_t *from = to, *end = to + states->count * SMALL_RECORD; from < end;
         from += SMALL_RECORD) {
        carried += from[EFIL_STATE_WORDS] & mask;
        uint64_t ways = (from[EFIL_STATE_WORDS] >> shift) + (carried >> shift);
        carried &= mask;
        to[0] = from[0];
        to[1] = from[1];
        to[EFIL_STATE_WORDS] = ways;
        to += ways ? SMALL_RECORD : 0;
    }
    states->count = (size_t)(to - states->words) / SMALL_RECORD;
    states->top = (states->top >> shift) * 2 + 1;
}

efil_status efil_eliminate_roughly(efil_eliminator *eliminator, const efil_schedule *schedule, size_t size,
                                   efil_random *random, efil_job *job, double *bits) {
    efil_states *now = &eliminator->now;
    EFIL_TRY(start(eliminator, schedule, job));
    *bits = 0;
    for (size_t step = 0; step < schedule->network->variable_count && now->count; step++) {
        int shift = now->count > size ? choose_shift(now, size) : 0,
            excess = excess_bits(now, schedule, step);
        if (excess >= 0) shift = efil_max(shift, excess + 2);
        if (shift) round_ways(now, shift, random);
        *bits += shift;
        if (now->count) EFIL_TRY(advance(eliminator, schedule, step, EFIL_EITHER_VALUE, job));
        assert(now->limbs == 1);
    }
    *bits += now->count ? log2((double)now->words[EFIL_STATE_WORDS]) : -INFINITY;
    return EFIL_OK;
}

/* Keeps or drops together the states that agree in their late variables, so that those kept still merge as
 * they would have. Returns by how much that divides them. */
static double halve(efil_states *states, efil_slots late, uint64_t salt) {
    uint64_t *to = states->words;
    size_t before = states->count;
    for (const uint64_t *from = to, *end = to + before * SMALL_RECORD; from < end; from += SMALL_RECORD) {
        uint64_t hash = efil_mix(((from[0] & late.low) ^ salt) + (from[1] & late.high) * (salt | 1));
        to[0] = from[0];
        to[1] = from[1];
        to += hash & 1 ? SMALL_RECORD : 0;
    }
    if (to != states->words) states->count = (size_t)(to - states->words) / SMALL_RECORD;
    return (double)before / (double)states->count;
}

efil_status efil_eliminate_forecast(efil_eliminator *eliminator, const efil_schedule *schedule, size_t size,
                                    double bound, efil_random *random, efil_job *job, double *states,
                                    double *sum, bool *died_out) {
    efil_states *now = &eliminator->now;
    EFIL_TRY(start(eliminator, schedule, job));
    double scale = 1, lost = 0;
    *sum = 0;
    for (size_t step = 0; step < schedule->network->variable_count && *sum <= bound; step++) {
        const efil_schedule_step *own = &schedule->steps[step];
        if (now->count) {
            lost = scale - 1;
            now->top = 1; /* the ways do not matter, and are reset before they could wrap round to 0 */
            for (size_t i = 0; step % 2 && i < now->count; i++)
                now->words[i * SMALL_RECORD + EFIL_STATE_WORDS] = 1;
            EFIL_TRY(advance(eliminator, schedule, step, EFIL_EITHER_VALUE, job));
        }
        /* Once the late variables have left, a sample grows back to the whole, which the entropy bounds. */
        if (now->count) scale = fmax(1, fmin(scale, exp2(own->entropy + ENTROPY_SLACK) / (double)now->count));
        *sum += states[step] = now->count ? scale * (double)now->count : (lost *= DWINDLING);
        if (now->count > size)
            scale *= halve(now, now->count > 2 * size ? own->staying : own->late, efil_random_word(random));
    }
    *died_out = !now->count && lost > 0;
    return EFIL_OK;
}
