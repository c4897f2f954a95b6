#include "solve/constraints/rows/search.h"

#include "base/array.h"
#include "base/minmax.h"

#include <assert.h>
#include <string.h>

/* One step in so many takes the deepest states, however few: that reaches an answer sooner, with idle lanes.
 */
enum { STEPS_PER_DIVE = 32 };

enum { PRIORITIES = 256, MOST_DECIDED = 2 * EFIL_MOST_BRANCHED };
/* A seeded search tries live before dead in one step of so many: more would give crowded answers. */
enum { STEPS_PER_SWAP = 4 };
/* About as many states as a thread takes between two meetings. */
enum { STATES_DEALT = 1 << 14 };

static efil_state_stack *held_of(const efil_row_search *rows) { return &rows->stacks[rows->levels->end]; }
static efil_state_stack *waiting_of(const efil_row_search *rows) { return held_of(rows) + 1; }

static efil_status make_room(const efil_row_search *rows, efil_state_stack *stack, size_t more,
                             efil_job *job) {
    return EFIL_RESERVE(stack->words, stack->capacity, (stack->count + more) * rows->stride, job);
}

static efil_status push(const efil_row_search *rows, efil_state_stack *stack, const uint64_t *states,
                        size_t count, efil_job *job) {
    EFIL_TRY(make_room(rows, stack, count, job));
    memcpy(stack->words + stack->count * rows->stride, states, count * rows->stride * sizeof *states);
    stack->count += count;
    return EFIL_OK;
}

static efil_status move_states(const efil_row_search *rows, efil_state_stack *from, efil_state_stack *into,
                               size_t count, efil_job *job) {
    EFIL_TRY(push(rows, into, from->words + (from->count - count) * rows->stride, count, job));
    from->count -= count;
    return EFIL_OK;
}

static efil_status push_root(efil_row_search *rows, efil_job *job) {
    const efil_levels *levels = rows->levels;
    const efil_level *level = &levels->levels[levels->start];
    EFIL_TRY(efil_trail_grow(rows->trail, MOST_DECIDED, job));
    efil_trail_at(rows->trail, rows->trail->count++)->level = (uint16_t)levels->start;
    uint64_t root[EFIL_MOST_WINDOW_WORDS + 1] = {(uint64_t)levels->fixed_population << EFIL_POPULATION_SHIFT};
    for (int32_t dead = 1; dead < 2 * (level->first - level->low); dead += 2)
        root[1 + dead / 64] |= (uint64_t)1 << dead % 64;
    return push(rows, &rows->stacks[levels->start], root, 1, job);
}

efil_status efil_row_search_open(efil_row_search *rows, const efil_levels *levels, efil_trail *trail,
                                 efil_wanted wanted, efil_job *job) {
    *rows = (efil_row_search){.levels = levels,
                              .trail = trail,
                              .wanted = wanted,
                              .brancher = EFIL_SIMD_PICK(efil_brancher, job->budget.simd),
                              .pass = EFIL_SIMD_PICK(efil_pass_level, job->budget.simd),
                              .random = efil_random_stream(wanted.seed, 0),
                              .stride = levels->words + 1,
                              .deepest = levels->start};
    size_t stacks = (size_t)levels->end + 1 + (levels->system->cycle ? PRIORITIES : 0);
    rows->planes =
        efil_alloc(job, 2 * (size_t)levels->system->variables + 64 * levels->words, EFIL_WIDEST_VECTOR_BYTES);
    rows->scratch =
        efil_alloc(job, levels->cones.step_count ? EFIL_LOOKAHEAD_VECTORS : 1, EFIL_WIDEST_VECTOR_BYTES);
    rows->decided = efil_alloc(job, MOST_DECIDED * rows->stride, sizeof *rows->decided);
    rows->stacks = efil_alloc(job, stacks, sizeof *rows->stacks);
    if (!rows->planes || !rows->scratch || !rows->decided || !rows->stacks) return efil_failure(job);
    rows->stack_count = stacks;
    return trail->count ? EFIL_OK : push_root(rows, job);
}

void efil_row_search_close(efil_row_search *rows, efil_job *job) {
    for (size_t i = 0; i < rows->stack_count; i++) efil_release(job, rows->stacks[i].words);
    efil_release(job, rows->stacks);
    efil_release(job, rows->planes);
    efil_release(job, rows->decided);
    efil_release(job, rows->values);
    efil_release(job, rows->scratch);
    *rows = (efil_row_search){0};
}

/* ---- Room in the trail ---- */

/* Marks the node of each state or, if `renumbering`, gives the state its node's new number. */
static void visit_states(const efil_row_search *rows, uint32_t *numbers, bool renumbering) {
    for (const efil_state_stack *stack = rows->stacks; stack < rows->stacks + rows->stack_count; stack++)
        for (size_t i = 0; i < stack->count; i++) {
            uint64_t *header = &stack->words[i * rows->stride], node = *header & EFIL_NODE_MASK;
            if (renumbering)
                *header += numbers[node] - node;
            else
                numbers[node] = 1;
        }
}

static efil_status forget(const efil_row_search *all, efil_job *job) {
    efil_trail *trail = all->trail;
    uint32_t *numbers = efil_alloc(job, trail->count, sizeof *numbers);
    if (!numbers) return efil_failure(job);
    for (int i = 0; i < trail->users; i++) visit_states(&all[i], numbers, false);
    efil_trail_keep(trail, numbers);
    for (int i = 0; i < trail->users; i++) visit_states(&all[i], numbers, true);
    efil_release(job, numbers);
    return EFIL_OK;
}

static efil_status make_room_in_trail(const efil_row_search *all, efil_job *job) {
    efil_trail *trail = all->trail;
    if (efil_trail_has_room(trail, MOST_DECIDED)) return EFIL_OK;
    if (2 * trail->capacity > trail->most && trail->count > trail->capacity / 2) EFIL_TRY(forget(all, job));
    return efil_trail_grow(trail, MOST_DECIDED, job);
}

/* ---- Passing a level ---- */

static efil_status hand_over(efil_row_search *rows, const efil_trail_node *last, efil_job *job) {
    const efil_levels *levels = rows->levels;
    efil_trail *trail = rows->trail;
    const efil_trail_node *root = efil_trail_at(trail, 0);
    size_t count = (size_t)levels->levels[levels->start].first;
    for (const efil_trail_node *node = last; node != root; node = efil_trail_at(trail, node->parent))
        count += node->length;
    EFIL_TRY(EFIL_RESERVE(rows->values, rows->values_capacity, count, job));
    uint8_t *value = rows->values + count;
    for (const efil_trail_node *node = last; node != root; node = efil_trail_at(trail, node->parent))
        for (int i = node->length; i--;) *--value = node->values >> i & 1;
    /* Many answers end alike. */
    if (trail->allowance > 0) efil_trail_reopen(trail, last);
    return rows->wanted.take(rows->wanted.context, rows->values, count);
}

/* A ship with a thin frontier is nearest to its end. Once memory runs short the newest go first, which keeps
 * few waiting. */
static efil_state_stack *stack_for(const efil_row_search *rows, const efil_trail_node *node, uint64_t header,
                                   int thickness) {
    if (node->level != rows->levels->start)
        return node->level == rows->held_level ? held_of(rows) : &rows->stacks[node->level];
    if (rows->trail->capacity > rows->trail->most / 4) return waiting_of(rows);
    int priority = thickness * rows->thickness_weight;
    if (rows->size_per_priority) priority += (int)(header >> EFIL_POPULATION_SHIFT) / rows->size_per_priority;
    return waiting_of(rows) + efil_min(priority, PRIORITIES - 1);
}

typedef enum outcome { GOES_ON, ANSWER, USELESS } outcome;

static outcome outcome_of(const efil_levels *levels, const efil_trail_node *node, int thickness) {
    if (!levels->system->cycle) return node->level == levels->start ? ANSWER : GOES_ON;
    if (thickness) return GOES_ON;
    if (!(levels->required & ~node->flags)) return ANSWER;
    /* What has ended without helping any condition but the first may as well not be there. */
    int met = node->flags & levels->required;
    return met == 1 || (!met && node->level == levels->lead) ? USELESS : GOES_ON;
}

static bool is_to_be_entered(const efil_trail *trail, uint64_t header) {
    return trail->allowance != EFIL_ALLOW_ALL &&
           !(trail->sparse && header >> EFIL_DEPTH_SHIFT & EFIL_DEPTH_MASK);
}

static efil_status advance(efil_row_search *rows, const efil_level *level, size_t count, efil_job *job) {
    efil_trail *trail = rows->trail;
    size_t first = atomic_fetch_add(&trail->count, count), next = first, stride = rows->stride, asked = 0,
           met = 0;
    size_t node_bytes = trail->node_words * sizeof(uint64_t);
    efil_passing step;
    step.levels = rows->levels;
    step.level = level;
    step.most = atomic_load(rows->wanted.most);
    step.states = rows->decided;
    step.count = count;
    step.nodes = (uint64_t *)efil_trail_at(trail, first);
    rows->pass(&step);
    uint32_t hashes[MOST_DECIDED];
    for (size_t i = 0; i < step.count; i++) {
        hashes[i] = 0;
        if (!is_to_be_entered(trail, step.states[i * stride])) continue;
        hashes[i] = efil_trail_hash(trail, efil_trail_at(trail, first + i));
        __builtin_prefetch((const void *)&trail->slots[efil_trail_home(trail, hashes[i])]);
    }
    for (size_t i = 0; i < step.count; i++) {
        const uint64_t *state = step.states + i * stride;
        efil_trail_node *node = efil_trail_at(trail, next);
        if (next != first + i) memcpy(node, efil_trail_at(trail, first + i), node_bytes);
        outcome result = outcome_of(rows->levels, node, step.thickness[i]);
        if (result == ANSWER) EFIL_TRY(hand_over(rows, node, job));
        if (result != GOES_ON) continue;
        bool enters = is_to_be_entered(trail, *state);
        asked += enters;
        if (enters && !efil_trail_enter(trail, next, hashes[i])) {
            met++;
            continue;
        }
        efil_state_stack *stack = stack_for(rows, node, *state, step.thickness[i]);
        if ((stack->count + 1) * stride > stack->capacity) EFIL_TRY(make_room(rows, stack, 1, job));
        uint64_t *into = stack->words + stack->count++ * stride;
        into[0] = *state | next++;
        for (size_t word = 1; word < stride; word++) into[word] = state[word];
    }
    rows->deepest =
        efil_max(rows->deepest, efil_min((int32_t)(level - rows->levels->levels) + 1, rows->levels->end - 1));
    trail->asked += asked;
    trail->met += met;
    trail->entries += asked - met;
    /* What is left over goes back, unless another thread has taken nodes since. */
    if (trail->users > 1) memset(efil_trail_at(trail, next), 0, (first + count - next) * node_bytes);
    atomic_compare_exchange_strong(&trail->count, &(size_t){first + count}, next);
    return EFIL_OK;
}

/* ---- Choosing what is next ---- */

static efil_status admit_waiting(efil_row_search *rows, efil_job *job) {
    efil_state_stack *stack = &rows->stacks[rows->levels->start];
    for (efil_state_stack *from = waiting_of(rows);
         from < rows->stacks + rows->stack_count && stack->count < rows->brancher->most; from++) {
        if (!from->count) continue;
        size_t count = efil_min(from->count, rows->brancher->most - stack->count);
        EFIL_TRY(move_states(rows, from, stack, count, job));
    }
    return EFIL_OK;
}

/* The deepest level that fills the lanes, or else the shallowest, which feeds the others. Now and then it is
 * the deepest of all, so that an answer does not wait for company. Negative if all are empty. */
static int32_t choose_level(efil_row_search *rows) {
    int32_t start = rows->levels->start, shallowest = -1;
    while (rows->deepest > start && !rows->stacks[rows->deepest].count) rows->deepest--;
    size_t enough = ++rows->steps % STEPS_PER_DIVE ? rows->brancher->most : 1;
    for (int32_t level = rows->deepest; level >= start; level--) {
        if (rows->stacks[level].count >= enough) return level;
        if (rows->stacks[level].count) shallowest = level;
    }
    return shallowest;
}

efil_status efil_row_search_run(efil_row_search *rows, uint64_t until, efil_job *job, bool *exhausted) {
    enum { STEPS_PER_CHECK = 16 };
    efil_trail *trail = rows->trail;
    for (*exhausted = false; rows->work < until && !trail->paused;) {
        if (rows->steps % STEPS_PER_CHECK == 0) EFIL_TRY(efil_check(job));
        if (trail->users > 1 && !efil_trail_has_room(trail, MOST_DECIDED)) break;
        if (trail->users == 1) EFIL_TRY(make_room_in_trail(rows, job));
        EFIL_TRY(admit_waiting(rows, job));
        int32_t chosen = choose_level(rows);
        *exhausted = chosen < 0;
        if (*exhausted) break;
        efil_state_stack *stack = &rows->stacks[chosen];
        efil_branching step = {.levels = rows->levels,
                               .level = &rows->levels->levels[chosen],
                               .planes = rows->planes,
                               .scratch = rows->scratch,
                               .live_last =
                                   rows->wanted.seed && !efil_random_below(&rows->random, STEPS_PER_SWAP),
                               .count = efil_min(stack->count, rows->brancher->most),
                               .decided = rows->decided};
        EFIL_TRY(make_room(rows, stack, step.count, job));
        stack->count -= step.count;
        step.states = step.open = stack->words + stack->count * rows->stride;
        rows->brancher->branch(&step);
        stack->count += step.open_count;
        rows->work += 1 + step.level->end_gate - step.level->first_gate;
        efil_status status = advance(rows, step.level, step.decided_count, job);
        rows->torn = status != EFIL_OK;
        EFIL_TRY(status);
    }
    return EFIL_OK;
}

/* ---- Parts ---- */

efil_status efil_row_search_release(efil_row_search *rows, uint64_t share, uint64_t shares, efil_job *job) {
    efil_state_stack *held = held_of(rows);
    size_t kept = 0;
    rows->held_level = 0;
    for (size_t i = 0; i < held->count; i++) {
        const uint64_t *state = held->words + i * rows->stride;
        const efil_trail_node *node = efil_trail_at(rows->trail, *state & EFIL_NODE_MASK);
        if (efil_trail_hash(rows->trail, node) % shares != share) {
            memmove(held->words + kept++ * rows->stride, state, rows->stride * sizeof *state);
            continue;
        }
        EFIL_TRY(push(rows, &rows->stacks[node->level], state, 1, job));
        rows->deepest = efil_max(rows->deepest, (int32_t)node->level);
    }
    held->count = kept;
    return EFIL_OK;
}

efil_status efil_row_search_deepen(efil_row_search *rows, efil_job *job, size_t *held) {
    int32_t depth = rows->held_level + 1;
    EFIL_TRY(efil_row_search_release(rows, 0, 1, job));
    rows->held_level = depth;
    bool exhausted;
    EFIL_TRY(efil_row_search_run(rows, UINT64_MAX, job, &exhausted));
    *held = held_of(rows)->count;
    return EFIL_OK;
}

/* ---- Sharing a trail ---- */

/* Brings each search up to an even share of one priority's states, or to `most`. Lowers that by the share. */
static efil_status deal(efil_row_search *all, size_t index, size_t *most, efil_job *job) {
    int users = all->trail->users;
    size_t total = 0;
    for (int i = 0; i < users; i++) total += all[i].stacks[index].count;
    size_t share = efil_min(total / (size_t)users, *most);
    *most -= share;
    for (int poor = 0, rich = 0; poor < users && rich < users;) {
        efil_state_stack *into = &all[poor].stacks[index], *from = &all[rich].stacks[index];
        if (into->count >= share)
            poor++;
        else if (from->count <= share)
            rich++;
        else
            EFIL_TRY(move_states(all, from, into, efil_min(share - into->count, from->count - share), job));
    }
    return EFIL_OK;
}

static size_t count_states(const efil_row_search *all) {
    size_t states = 0;
    for (const efil_row_search *rows = all; rows < all + all->trail->users; rows++)
        for (size_t i = 0; i < rows->stack_count; i++) states += rows->stacks[i].count;
    return states;
}

efil_status efil_row_searches_meet(efil_row_search *all, efil_job *job, size_t *states) {
    assert(all->levels->system->cycle);
    all->trail->paused = false;
    *states = count_states(all);
    size_t most = STATES_DEALT;
    for (size_t index = (size_t)all->levels->end + 1; most && index < all->stack_count; index++)
        EFIL_TRY(deal(all, index, &most, job));
    return make_room_in_trail(all, job);
}

void efil_row_searches_save(const efil_row_search *all, efil_snapshot *snapshot) {
    const efil_trail *trail = all->trail;
    efil_snapshot_put_size(snapshot, trail->count);
    efil_snapshot_put(snapshot, trail->nodes, trail->count * trail->node_words * sizeof(uint64_t));
    for (size_t index = 0; index < all->stack_count; index++) {
        size_t count = 0;
        for (int i = 0; i < trail->users; i++) count += all[i].stacks[index].count;
        efil_snapshot_put_size(snapshot, count);
        for (const efil_row_search *rows = all; rows < all + trail->users; rows++)
            efil_snapshot_put(snapshot, rows->stacks[index].words,
                              rows->stacks[index].count * rows->stride * sizeof(uint64_t));
    }
}

static efil_status restore_trail(efil_trail *trail, efil_snapshot *snapshot) {
    size_t count, entries = 0;
    EFIL_TRY(efil_snapshot_get_size(snapshot, EFIL_NODE_MASK, &count));
    if (!count) return efil_snapshot_refuse(snapshot);
    trail->count = count;
    EFIL_TRY(efil_trail_grow(trail, 0, snapshot->job));
    EFIL_TRY(efil_snapshot_get(snapshot, trail->nodes, count * trail->node_words * sizeof(uint64_t)));
    for (size_t i = 1; i < count; i++) {
        const efil_trail_node *node = efil_trail_at(trail, i);
        if (node->parent >= i || node->length > EFIL_MOST_NODE_VALUES) return efil_snapshot_refuse(snapshot);
        entries += node->entered != 0;
    }
    trail->entries = entries;
    EFIL_TRY(efil_trail_grow(trail, 0, snapshot->job));
    efil_trail_index(trail);
    return EFIL_OK;
}

efil_status efil_row_search_restore(efil_row_search *rows, efil_snapshot *snapshot) {
    EFIL_TRY(restore_trail(rows->trail, snapshot));
    rows->deepest = rows->levels->end - 1;
    for (efil_state_stack *stack = rows->stacks; stack < rows->stacks + rows->stack_count; stack++) {
        bool used = stack >= rows->stacks + rows->levels->start && stack != held_of(rows);
        size_t count;
        EFIL_TRY(
            efil_snapshot_get_size(snapshot, used ? SIZE_MAX / sizeof(uint64_t) / rows->stride : 0, &count));
        stack->count = 0;
        if (!count) continue;
        EFIL_TRY(make_room(rows, stack, count, snapshot->job));
        EFIL_TRY(efil_snapshot_get(snapshot, stack->words, count * rows->stride * sizeof(uint64_t)));
        for (; stack->count < count; stack->count++)
            if ((stack->words[stack->count * rows->stride] & EFIL_NODE_MASK) >= rows->trail->count)
                return efil_snapshot_refuse(snapshot);
    }
    return EFIL_OK;
}
