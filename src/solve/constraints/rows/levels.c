#include "solve/constraints/rows/levels.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "solve/constraints/rows/trail.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* More look-ahead cuts dead ends sooner, and makes each step dearer. */
enum { LOOK_AHEAD_ROWS = 2 };
/* Longer levels meet in the table of states less often, and ask it less often. */
enum { LEVEL_VARIABLES = 12 };
_Static_assert((int)LEVEL_VARIABLES <= EFIL_MOST_NODE_VALUES, "a level's values fit a node");
/* Cones take a few milliseconds to make, and gain nothing on one generation. */
enum { FEWEST_VARIABLES_FOR_CONES = 48 };
/* Levels and populations are kept in 16 bits. */
enum { MOST_VARIABLES = 1 << 15 };

static void find_ranges(efil_levels *levels, const efil_rule *rule) {
    for (int count = 0; count <= 8; count++) {
        int next = (rule->birth >> count & 1) | (rule->survival >> count & 1) << 1;
        if (count && levels->ranges[levels->range_count - 1].next == next)
            levels->ranges[levels->range_count - 1].most = count;
        else
            levels->ranges[levels->range_count++] = (efil_count_range){count, count, next};
    }
}

static void make_diagram(efil_levels *levels, const efil_rule *rule) {
    /* The node for each value of the literals before the present one. */
    uint16_t nodes[1 << EFIL_GATE_LITERALS];
    for (unsigned known = 0; known < 1U << EFIL_GATE_LITERALS; known++)
        nodes[known] = efil_rule_next(rule, known % EFIL_NEIGHBOURHOODS) == known >> EFIL_GATE_RESULT;
    int size = levels->diagram_ends[EFIL_GATE_LITERALS] = 2;
    for (int literal = EFIL_GATE_RESULT; literal >= 0; literal--) {
        for (unsigned known = 0; known < 1U << literal; known++) {
            efil_decision node = {(uint16_t)literal, {nodes[known], nodes[known | 1U << literal]}};
            int i = levels->diagram_ends[literal + 1];
            while (i < size && memcmp(&levels->diagram[i], &node, sizeof node) != 0) i++;
            assert(i < EFIL_MOST_DIAGRAM_NODES);
            if (i == size) levels->diagram[size++] = node;
            nodes[known] = (uint16_t)i;
        }
        levels->diagram_ends[literal] = size;
    }
}

static int compare_comparisons(const void *first, const void *second) {
    const efil_comparison *a = first, *b = second;
    return a->last != b->last ? a->last - b->last : a->position - b->position;
}

/* Returns how many there are. */
static size_t list_comparisons(efil_levels *levels) {
    const efil_system *system = levels->system;
    size_t count = 0;
    for (size_t c = 0; c < efil_min(system->condition_count, (size_t)EFIL_MOST_CONDITIONS); c++) {
        efil_condition condition = system->conditions[c];
        uint16_t flag = (uint16_t)(1U << c);
        if (!condition.ordered) levels->required |= flag;
        int32_t last = 1;
        for (size_t i = condition.first; i < condition.end; i++) {
            efil_pair pair = system->pairs[i];
            last = efil_max(condition.ordered ? last : 1, efil_max(pair.a, pair.b) / 2);
            levels->comparisons[count++] = (efil_comparison){pair, last, (int32_t)i, flag, condition.ordered};
        }
    }
    qsort(levels->comparisons, count, sizeof *levels->comparisons, compare_comparisons);
    return count;
}

/* Returns how many there are. */
static int32_t cut_rows(efil_levels *levels) {
    const efil_system *system = levels->system;
    int32_t count = 0;
    for (int32_t first = 1, end = 1; first < system->variables; first = end) {
        while (end < system->variables && system->rows[end] == system->rows[first]) end++;
        int32_t length = end - first, pieces = (length - 1) / LEVEL_VARIABLES + 1;
        for (int32_t i = 0; i < pieces; i++)
            levels->levels[count++] =
                (efil_level){.first = first + length * i / pieces, .end = first + length * (i + 1) / pieces};
        if (system->cycle && system->rows[first] < system->start) levels->start = count;
        if (!system->cycle || system->rows[first] < system->start + system->cycle) levels->end = count;
        if (system->rows[first] < system->start + system->lead) levels->lead = count;
    }
    if (levels->lead == levels->end) levels->lead = levels->start;
    levels->levels[count] = (efil_level){.first = system->variables, .end = system->variables};
    return count;
}

static void look_ahead(efil_levels *levels, int32_t count, size_t comparisons) {
    const efil_system *system = levels->system;
    int64_t row_step = efil_max(abs(system->direction.x), abs(system->direction.y));
    if (system->direction.x && system->direction.y) row_step *= 2;
    efil_level reached = {.high = 1};
    for (efil_level *level = levels->levels; level <= levels->levels + count; level++) {
        int64_t horizon = system->rows[level->end - 1] + row_step * LOOK_AHEAD_ROWS;
        while (reached.high < system->variables && system->rows[reached.high] <= horizon) reached.high++;
        level->high = reached.high;
        level->first_gate = reached.first_open_gate;
        while (reached.first_open_gate < system->gate_count &&
               system->gates[reached.first_open_gate].last < level->end)
            reached.first_open_gate++;
        level->first_open_gate = reached.first_open_gate;
        while (reached.end_gate < system->gate_count && system->gates[reached.end_gate].last < level->high)
            reached.end_gate++;
        level->end_gate = reached.end_gate;
        level->first_comparison = reached.end_comparison;
        while (reached.end_comparison < comparisons &&
               levels->comparisons[reached.end_comparison].last < level->end)
            level->comparing |= levels->comparisons[reached.end_comparison++].flag;
        level->end_comparison = reached.end_comparison;
    }
}

static int32_t lower_of(int32_t variable, efil_literal literal) {
    return literal / 2 ? efil_min(variable, literal / 2) : variable;
}

static void look_back(efil_levels *levels, int32_t count) {
    int32_t low = levels->system->variables;
    uint16_t due = levels->required;
    for (int32_t index = count; index >= 0; index--) {
        efil_level *level = &levels->levels[index];
        low = efil_min(low, level->first);
        for (size_t g = level->first_gate; g < level->first_open_gate; g++)
            for (int i = 0; i < EFIL_GATE_LITERALS; i++)
                low = lower_of(low, levels->system->gates[g].cells[i]);
        for (size_t i = level->first_comparison; i < level->end_comparison; i++)
            low = lower_of(lower_of(low, levels->comparisons[i].pair.a), levels->comparisons[i].pair.b);
        level->low = low;
        level->due = levels->system->cycle ? 0 : due;
        due &= (uint16_t)~level->comparing;
        if (index < levels->start || index >= levels->end) continue;
        levels->words = efil_max(levels->words, (size_t)(2 * (level->high - low) + 63) / 64);
        levels->widest_frontier = efil_max(levels->widest_frontier, level->first - low);
    }
    levels->key_words = (size_t)(levels->widest_frontier + 63) / 64;
}

/* Sets `fits` unless some literal counts too often. */
static efil_status weigh(efil_levels *levels, efil_job *job, bool *fits) {
    const efil_system *system = levels->system;
    int32_t *weights = efil_alloc(job, 2 * (size_t)system->variables + 128, sizeof *weights);
    if (!weights) return efil_failure(job);
    for (size_t i = 0; i < system->counted_count; i++) weights[system->counted[i]]++;
    levels->fixed_population = weights[EFIL_ALWAYS];
    for (efil_level *level = levels->levels + levels->start; level < levels->levels + levels->end; level++)
        for (int32_t i = 0; i < 64; i++) {
            int32_t own = i < 2 * (level->end - level->first) ? weights[2 * level->first + i] : 0;
            int32_t next = weights[2 * level->end + i];
            *fits &= own < 1 << EFIL_WEIGHT_BITS;
            for (int bit = 0; bit < EFIL_WEIGHT_BITS; bit++) {
                level->own_weights[bit] |= (uint64_t)(own >> bit & 1) << i;
                level->next_weights[bit] |= (uint64_t)(next >> bit & 1) << i;
            }
        }
    efil_release(job, weights);
    return EFIL_OK;
}

static efil_status add_cones(efil_levels *levels, efil_job *job) {
    const efil_system *system = levels->system;
    if (system->spacetime->steps == 1 || system->variables < FEWEST_VARIABLES_FOR_CONES) return EFIL_OK;
    for (efil_level *level = levels->levels + levels->start; level < levels->levels + levels->end; level++) {
        int32_t first = level->first;
        while (first > level->low && system->rows[first - 1] == system->rows[first]) first--;
        EFIL_TRY(efil_check(job));
        level->first_cone_step = levels->cones.step_count;
        EFIL_TRY(efil_lookahead_add(&levels->cones, system, first, level->end, level->first_open_gate,
                                    level->end_gate, job));
        level->end_cone_step = levels->cones.step_count;
    }
    return EFIL_OK;
}

efil_status efil_levels_init(efil_levels *levels, const efil_system *system, efil_job *job) {
    *levels = (efil_levels){.system = system};
    bool fits = system->variables > 1 && system->variables <= MOST_VARIABLES &&
                system->counted_count <= MOST_VARIABLES;
    for (size_t c = EFIL_MOST_CONDITIONS; c < system->condition_count; c++)
        fits &= system->conditions[c].ordered;
    if (!fits) return EFIL_OK;
    levels->levels = efil_alloc(job, (size_t)system->variables, sizeof *levels->levels);
    levels->comparisons = efil_alloc(job, system->pair_count + 1, sizeof *levels->comparisons);
    if (!levels->levels || !levels->comparisons) return efil_failure(job);
    int32_t count = cut_rows(levels);
    look_ahead(levels, count, list_comparisons(levels));
    look_back(levels, count);
    EFIL_TRY(weigh(levels, job, &fits));
    if (!fits || levels->words > EFIL_MOST_WINDOW_WORDS)
        efil_levels_free(levels, job);
    else if (system->spacetime->rule.totalistic)
        find_ranges(levels, &system->spacetime->rule);
    else
        make_diagram(levels, &system->spacetime->rule);
    return levels->levels ? add_cones(levels, job) : EFIL_OK;
}

void efil_levels_free(efil_levels *levels, efil_job *job) {
    efil_release(job, levels->levels);
    efil_release(job, levels->comparisons);
    efil_lookahead_free(&levels->cones, job);
    levels->levels = NULL;
    levels->comparisons = NULL;
}
