#include "solve/beam/trellis.h"

#include "base/array.h"
#include "base/minmax.h"
#include "base/random.h"
#include "board/transform.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    RIM = EFIL_CUTOUT_RIM,
    BUCKETS = 64,        /* into which guesses are sorted for pruning */
    PATHS_PER_TURN = 32, /* that take a cell in the time of a gate's turn */
    MOST_RUNNERS_UP = 1024,
    BANNED = 1 << 29 /* added to a guess, it puts a path out of reach */
};
/* Just below 1, so that beliefs settle in a few sweeps without freezing. */
static const float WARMTH = 0.995F;
/* The weight of a state that a fixed cell rules out. Messages are divided by it, so it is not 0. */
static const float IMPOSSIBLE = 1e-14F;

typedef struct efil_trellis_gate {
    efil_opinion in[EFIL_SIDES];
} gate;

/* A parent up to some cell of a row. */
typedef struct efil_trellis_path {
    uint64_t row;
    int32_t guess; /* at its energy with all that is still to come, less a constant */
    uint32_t block;
    int32_t energy;
    uint32_t node;
} path;

/* The paths that end a row alike. Its slack is how much more energy the best parent through it has than the
 * best of all. */
typedef struct efil_trellis_node {
    uint64_t rows[RIM];
    int32_t guess, energy, slack;
    uint32_t link_in, link_out; /* the best of each */
    uint32_t head;              /* on a torus, the node that holds its first rows, which it must end with */
} node;

typedef struct efil_trellis_link {
    uint32_t from, to;
    int32_t energy, y;
} link;

typedef struct solving {
    efil_trellis *trellis;
    const efil_cutout *window;
    const efil_energy *energy;
    efil_trellis_effort effort;
    efil_job *job;
    uint64_t active[EFIL_CUTOUT_SIDE]; /* the gates that touch a free cell */
    uint64_t open[EFIL_CUTOUT_SIDE];   /* the blocks that do, each at its bottom-right cell */
    path *paths, *spare;
    int32_t reach;
    size_t path_count, first_node, node_count, link_count; /* the last row's nodes are from first_node on */
} solving;

static bool bit_of(uint64_t row, int x) { return row >> x & 1; }

static gate *gate_at(const solving *task, int x, int y) {
    return &task->trellis->gates[y * task->window->width + x];
}

static const float *weights_at(const solving *task, int x, int y) {
    const efil_cutout *window = task->window;
    return bit_of(window->specified[y], x) ? task->energy->prior.known[bit_of(window->child[y], x)]
                                           : task->energy->any_result;
}

/* ---- Beliefs ---- */

static unsigned neighbourhood_at(const uint64_t *rows, int x, int y) {
    unsigned cells = 0;
    for (int i = 0; i < 9; i++) cells = 2 * cells + bit_of(rows[y - 1 + i / 3], x - 1 + i % 3);
    return cells;
}

static bool has_neighbour(const solving *task, int x, int y, int side) {
    return task->window->wraps || bit_of(task->active[y + (side == EFIL_SOUTH) - (side == EFIL_NORTH)],
                                         x + (side == EFIL_EAST) - (side == EFIL_WEST));
}

/* A neighbour that is not active has only fixed cells, and says so. */
static void set_up_gates(solving *task) {
    const efil_cutout *window = task->window;
    for (int y = RIM - 1; y < window->height - 1; y++) {
        uint64_t column = window->free[y - 1] | window->free[y] | window->free[y + 1];
        task->active[y] = window->wraps ? window->free[0] << (RIM - 1) : column << 1 | column | column >> 1;
    }
    for (int y = window->wraps ? 0 : RIM; y < window->height; y++) {
        uint64_t column =
            window->wraps ? window->free[0]
                          : window->free[y - 3] | window->free[y - 2] | window->free[y - 1] | window->free[y];
        task->open[y] = column | column << 1 | column << 2 | column << 3;
    }
    for (int y = RIM - 1; y < window->height - 1; y++)
        for (uint64_t rest = task->active[y]; rest; rest &= rest - 1) {
            int x = __builtin_ctzll(rest);
            efil_opinion *in = gate_at(task, x, y)->in;
            memcpy(in, task->energy->prior.resting, sizeof task->energy->prior.resting);
            for (int side = 0; side < EFIL_SIDES; side++) {
                if (has_neighbour(task, x, y, side)) continue;
                for (int state = 0; state < EFIL_SHARED_STATES; state++) in[side].weights[state] = IMPOSSIBLE;
                in[side].weights[efil_shared_state(neighbourhood_at(window->parent, x, y), side)] = 1;
            }
        }
}

static void sweep(solving *task, bool backwards) {
    efil_turn_taker *take_turn = EFIL_SIMD_PICK(efil_take_turn, task->job->budget.simd);
    int width = task->window->width, height = task->window->height;
    int across = width - RIM, down = (height - RIM) * width;
    for (int row = 0; row < height; row++) {
        int y = backwards ? height - 1 - row : row;
        for (uint64_t rest = task->active[y]; rest;) {
            int x = backwards ? 63 - __builtin_clzll(rest) : __builtin_ctzll(rest);
            rest ^= (uint64_t)1 << x;
            gate *here = gate_at(task, x, y);
            efil_turn turn = {.in = here->in,
                              .known = weights_at(task, x, y),
                              .prior = &task->energy->prior,
                              .warmth = WARMTH,
                              .centre_odds = 1};
            /* Only a torus has a neighbour past the first or last gate. */
            const int offsets[EFIL_SIDES] = {y == RIM - 1 ? down - width : -width,
                                             y == height - 2 ? width - down : width,
                                             x == RIM - 1 ? across - 1 : -1, x == width - 2 ? 1 - across : 1};
            for (int side = 0; side < EFIL_SIDES; side++)
                if (has_neighbour(task, x, y, side)) turn.out[side] = &here[offsets[side]].in[side ^ 1];
            take_turn(&turn);
            task->trellis->work++;
        }
    }
}

/* ---- The beam ---- */

static unsigned shifted_block(unsigned block, const uint64_t above[RIM], int x) {
    return (block << 1 & 0xEEEE) |
           (unsigned)(bit_of(above[0], x) << 12 | bit_of(above[1], x) << 8 | bit_of(above[2], x) << 4);
}

/* The window's own block that ends just left of (x, y), without its first column. */
static unsigned block_before(const efil_cutout *window, int x, int y) {
    unsigned block = 0;
    for (int at = x - RIM; at < x; at++)
        block = shifted_block(block, window->parent + y - RIM, at) | bit_of(window->parent[y], at);
    return block;
}

/* What a fault costs in the gate that cell (x, y) completes. */
static int fault_price(const efil_cutout *window, const efil_energy *energy, int x, int y) {
    return bit_of(window->specified[y - 1], x - 1) ? energy->fault : 0;
}

/* Of the window's own blocks, but for those that are `skipped`. */
static int own_energy(const efil_cutout *window, const efil_energy *energy, const uint64_t *skipped,
                      int *faults) {
    int sum = 0;
    *faults = 0;
    for (int y = RIM; y < window->height; y++) {
        unsigned block = block_before(window, RIM, y);
        for (int x = RIM; x < window->width; x++) {
            block = shifted_block(block, window->parent + y - RIM, x) | bit_of(window->parent[y], x);
            if (bit_of(skipped[y], x)) continue;
            sum += energy->blocks[block].energy;
            *faults += energy->blocks[block].result != bit_of(window->child[y - 1], x - 1) &&
                       fault_price(window, energy, x, y);
        }
    }
    return sum + *faults * energy->fault;
}

int efil_cutout_energy(const efil_cutout *window, const efil_energy *energy, int *faults) {
    return own_energy(window, energy, (const uint64_t[EFIL_CUTOUT_SIDE]){0}, faults);
}

static void begin_row(solving *task, int y) {
    uint64_t fixed = task->window->wraps ? 0 : task->window->parent[y] & ~task->window->free[y];
    task->path_count = task->node_count - task->first_node;
    for (size_t i = 0; i < task->path_count; i++) {
        const node *from = &task->trellis->nodes[task->first_node + i];
        task->paths[i] = (path){fixed, from->guess, 0, from->energy, (uint32_t)(task->first_node + i)};
    }
}

/* Keeps about a beam's worth of the best, and narrows the reach to what that took. */
static void prune(solving *task, int32_t best) {
    size_t beam = (size_t)task->effort.beam, kept = 0;
    int32_t step = task->reach / BUCKETS + 1;
    float scale = 1 / (float)step;
    uint32_t counts[BUCKETS + 1] = {0};
    path *paths = task->paths;
    for (size_t i = 0; i < task->path_count; i++)
        counts[efil_min((int)((float)(paths[i].guess - best) * scale), (int)BUCKETS)]++;
    int buckets = 1;
    for (size_t sum = counts[0]; buckets < BUCKETS && sum + counts[buckets] <= beam; buckets++)
        sum += counts[buckets];
    task->reach = buckets * step;
    for (size_t i = 0; i < task->path_count && kept < beam; i++) {
        paths[kept] = paths[i];
        kept += paths[i].guess < best + task->reach;
    }
    task->path_count = kept;
}

/* What all paths share as they take one cell. */
typedef struct cell_step {
    const efil_block_energy *blocks;
    const node *nodes;
    const int32_t *guide;
    int32_t prices[2], bans[2]; /* by result: on the energy, and on the guess */
    int x;
} cell_step;

/* Makes the spare paths, up to `end`, the present ones. The leader comes first, so that the next cell's bar
 * is high from the start. */
static void turn_over(solving *task, path *leader, const path *end) {
    path *made = task->spare, swapped = *leader;
    *leader = *made;
    *made = swapped;
    task->spare = task->paths;
    task->paths = made;
    task->path_count = (size_t)(end - made);
}

/* Gives each path the cells from `first` to `last`. Keeps those within reach of the best so far, and returns
 * its guess. */
static inline __attribute__((always_inline)) int32_t extend(solving *task, const cell_step *step,
                                                            unsigned first, unsigned last) {
    int32_t best = BANNED / 2, reach = task->reach;
    path *to = task->spare, *leader = to;
    for (const path *from = task->paths, *end = from + task->path_count; from < end; from++) {
        unsigned block = shifted_block(from->block, step->nodes[from->node].rows, step->x);
#pragma GCC unroll 2
        for (unsigned cell = first; cell <= last; cell++) {
            const efil_block_energy *entry = &step->blocks[block + cell];
            int32_t guess =
                from->guess + step->guide[entry->gate] + entry->beyond_gate + step->bans[entry->result];
            *to = (path){from->row | (uint64_t)cell << step->x, guess, block + cell,
                         from->energy + entry->energy + step->prices[entry->result], from->node};
            if (guess < best) best = guess, leader = to;
            to += guess < best + reach;
        }
    }
    turn_over(task, leader, to);
    return best;
}

static bool is_on_seam(const efil_cutout *window, int x, int y) {
    return window->wraps && (efil_min(x, y) < RIM || x >= window->width - RIM || y >= window->height - RIM);
}

/* As extend, where a torus's rim is chosen or repeated. */
static int32_t extend_on_seam(solving *task, const cell_step *step, int y) {
    int x = step->x, across = task->window->width - RIM, down = task->window->height - RIM;
    int32_t best = BANNED / 2, reach = task->reach;
    int32_t counted = efil_min(x, y) >= RIM ? -1 : 0;
    path *to = task->spare, *leader = to;
    for (const path *from = task->paths, *end = from + task->path_count; from < end; from++) {
        const node *above = &step->nodes[from->node];
        unsigned block = shifted_block(from->block, above->rows, x), first = 0, last = 1;
        if (x >= across)
            first = last = bit_of(from->row, x - across);
        else if (y >= down)
            first = last = bit_of(step->nodes[above->head].rows[y - down], x);
        for (unsigned cell = first; cell <= last; cell++) {
            const efil_block_energy *entry = &step->blocks[block + cell];
            int32_t guess = from->guess + step->guide[entry->gate] + (entry->beyond_gate & counted) +
                            step->bans[entry->result];
            *to =
                (path){from->row | (uint64_t)cell << x, guess, block + cell,
                       from->energy + ((entry->energy + step->prices[entry->result]) & counted), from->node};
            if (guess < best) best = guess, leader = to;
            to += guess < best + reach;
        }
    }
    turn_over(task, leader, to);
    return best;
}

/* For the gate that cell (x, y) ends, of which only so many last columns and rows are known. */
static void weigh(const solving *task, int x, int y, int columns, int rows, int32_t surprises[512]) {
    static const unsigned COLUMNS[] = {0, 0111, 0333, 0777}, ROWS[] = {0, 0007, 0077, 0777};
    x += x < RIM ? task->window->width - RIM - 1 : -1;
    y += y < RIM ? task->window->height - RIM - 1 : -1;
    EFIL_SIMD_PICK(efil_weigh_last_cell, task->job->budget.simd)
    (gate_at(task, x, y)->in, weights_at(task, x, y),
     efil_belief_index(0777 & ~(COLUMNS[columns] & ROWS[rows])), surprises);
}

/* Sets the surprise of cell (x, y), and returns false if it has none. A cell in a torus's first two rows or
 * columns is weighed by the part of its gate that is known, and by the rest when it comes round again. */
static bool find_guide(const solving *task, int x, int y, int32_t surprises[512]) {
    int across = task->window->width - RIM, down = task->window->height - RIM;
    bool again = task->window->wraps && (x >= across || y >= down);
    if (task->window->wraps
            ? again && (efil_min(x, y) < RIM - 1 || x == across + RIM - 1 || y == down + RIM - 1)
            : !bit_of(task->active[y - 1], x - 1))
        return false;
    weigh(task, x, y, efil_min(x + 1, 3), efil_min(y + 1, 3), surprises);
    if (!again) return true;
    _Alignas(64) int32_t paid[512];
    weigh(task, x, y, efil_min(x % across + 1, 3), efil_min(y % down + 1, 3), paid);
    for (int i = 0; i < 512; i++) surprises[i] -= paid[i];
    return true;
}

static void take_cell(solving *task, int x, int y) {
    static const int32_t NO_GUIDE[512] = {0};
    const efil_cutout *window = task->window;
    _Alignas(64) int32_t surprises[512];
    cell_step step = {task->energy->blocks, task->trellis->nodes,
                      find_guide(task, x, y, surprises) ? surprises : NO_GUIDE, .x = x};
    if (!window->wraps && !bit_of(task->open[y], x - 1))
        for (size_t i = 0, block = block_before(window, x, y); i < task->path_count; i++)
            task->paths[i].block = (uint32_t)block;
    if (efil_min(x, y) >= RIM - 1) {
        int wrong = !bit_of(window->child[y - 1], x - 1);
        step.prices[wrong] = fault_price(window, task->energy, x, y);
        if (task->effort.faultless && step.prices[wrong]) step.bans[wrong] = BANNED;
    }
    task->trellis->work += 1 + task->path_count / PATHS_PER_TURN;
    int32_t best = is_on_seam(window, x, y)       ? extend_on_seam(task, &step, y)
                   : bit_of(window->free[y], x)   ? extend(task, &step, 0, 1)
                   : bit_of(window->parent[y], x) ? extend(task, &step, 1, 1)
                                                  : extend(task, &step, 0, 0);
    /* The reach follows the crowd, so that sorting it out is seldom needed. */
    size_t beam = (size_t)task->effort.beam;
    if (task->path_count > beam + beam / 2)
        prune(task, best);
    else if (task->path_count > beam)
        task->reach -= task->reach / 32;
    else
        task->reach = efil_min(task->reach + (task->path_count < beam / 2 ? EFIL_NAT : EFIL_NAT / 4),
                               task->effort.reach);
}

static efil_status end_row(solving *task, int y) {
    efil_trellis *trellis = task->trellis;
    size_t slots = 4;
    while (slots < 2 * task->path_count) slots *= 2;
    EFIL_TRY(
        EFIL_RESERVE(trellis->nodes, trellis->node_capacity, task->node_count + task->path_count, task->job));
    EFIL_TRY(
        EFIL_RESERVE(trellis->links, trellis->link_capacity, task->link_count + task->path_count, task->job));
    EFIL_TRY(EFIL_RESERVE(trellis->slots, trellis->slot_capacity, slots, task->job));
    memset(trellis->slots, 0, slots * sizeof *trellis->slots);
    task->first_node = task->node_count;
    node *nodes = trellis->nodes;
    for (const path *each = task->paths; each < task->paths + task->path_count; each++) {
        const uint64_t *above = nodes[each->node].rows;
        node made = {{above[1], above[2], each->row},
                     each->guess,
                     each->energy,
                     INT32_MAX,
                     (uint32_t)task->link_count,
                     0,
                     task->window->wraps && y == RIM - 1 ? (uint32_t)task->node_count
                                                         : nodes[each->node].head};
        bool is_last = y == task->window->height - 1;
        size_t slot =
            is_last ? 0
                    : (size_t)efil_mix(efil_mix(efil_mix(above[1] + made.head) + above[2]) + each->row) &
                          (slots - 1);
        while (trellis->slots[slot] && !is_last &&
               (nodes[trellis->slots[slot]].head != made.head ||
                memcmp(nodes[trellis->slots[slot]].rows, made.rows, sizeof made.rows) != 0))
            slot = (slot + 1) & (slots - 1);
        bool first = !trellis->slots[slot];
        if (first) trellis->slots[slot] = (uint32_t)task->node_count++;
        if (first || made.energy < nodes[trellis->slots[slot]].energy) nodes[trellis->slots[slot]] = made;
        trellis->links[task->link_count++] = (link){each->node, trellis->slots[slot], each->energy, y};
    }
    return EFIL_OK;
}

/* ---- The answers ---- */

/* The best parent that uses a link. */
static void trace(const solving *task, const link *through, efil_cutout_parent *parent) {
    const node *nodes = task->trellis->nodes;
    const link *links = task->trellis->links;
    memcpy(parent->rows, task->window->parent, sizeof parent->rows);
    uint32_t at = through->from;
    for (int y = through->y - 1; at; y--, at = links[nodes[at].link_in].from)
        parent->rows[y] = nodes[at].rows[RIM - 1];
    at = through->to;
    for (int y = through->y; y < task->window->height; y++, at = links[nodes[at].link_out].to)
        parent->rows[y] = nodes[at].rows[RIM - 1];
    if (task->window->wraps) parent->rows[task->window->height - 1] = parent->rows[RIM - 1];
}

/* Changes that lie apart can be made one at a time, so there is no need to list them together. */
static bool differs_in_one_place(const efil_cutout_parent *a, const efil_cutout_parent *b,
                                 const efil_cutout *window) {
    uint64_t columns = 0;
    for (int y = 0; y < window->height; y++) columns |= a->rows[y] ^ b->rows[y];
    columns |= columns << 1 | columns << 2;
    if (window->wraps) return __builtin_popcountll((columns & ~(columns << 1)) >> RIM & window->free[0]) <= 1;
    return !((columns + (columns & -columns)) & columns);
}

static int compare_words(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void list_parents(const solving *task) {
    efil_trellis *trellis = task->trellis;
    node *nodes = trellis->nodes, *last = &nodes[task->first_node];
    assert(task->node_count == task->first_node + 1);
    uint64_t runners_up[MOST_RUNNERS_UP]; /* the slack, then the link */
    size_t count = 0;
    int32_t gap = task->effort.gap;
    last->slack = 0;
    for (size_t i = task->link_count; i-- > 0;) {
        const link *each = &trellis->links[i];
        if (nodes[each->to].slack > gap) continue;
        int32_t slack = nodes[each->to].slack + each->energy - nodes[each->to].energy;
        if (slack > gap) continue;
        if (slack < nodes[each->from].slack) {
            nodes[each->from].slack = slack;
            nodes[each->from].link_out = (uint32_t)i;
        }
        if (nodes[each->to].link_in == i) continue;
        runners_up[count++] = (uint64_t)slack << 32 | i;
        if (count < MOST_RUNNERS_UP) continue;
        qsort(runners_up, count, sizeof *runners_up, compare_words);
        count /= 2;
        gap = (int32_t)(runners_up[count] >> 32);
    }
    qsort(runners_up, count, sizeof *runners_up, compare_words);
    trace(task, &trellis->links[last->link_in], &trellis->parents[0]);
    trellis->parents[0].energy = last->energy;
    trellis->parent_count = 1;
    for (size_t i = 0; i < count && trellis->parent_count < task->effort.parents; i++) {
        efil_cutout_parent *parent = &trellis->parents[trellis->parent_count];
        trace(task, &trellis->links[(uint32_t)runners_up[i]], parent);
        parent->energy = last->energy + (int)(runners_up[i] >> 32);
        trellis->parent_count += differs_in_one_place(parent, trellis->parents, task->window);
    }
}

static efil_status solve_by_rows(efil_trellis *trellis, const efil_cutout *window, const efil_energy *energy,
                                 efil_trellis_effort effort, efil_job *job) {
    size_t room = 3 * (size_t)effort.beam + 1;
    EFIL_TRY(
        EFIL_RESERVE(trellis->gates, trellis->gate_capacity, (size_t)(window->width * window->height), job));
    EFIL_TRY(EFIL_RESERVE(trellis->paths, trellis->path_capacity, 2 * room, job));
    EFIL_TRY(EFIL_RESERVE(trellis->nodes, trellis->node_capacity, 1, job));
    solving task = {trellis,
                    window,
                    energy,
                    effort,
                    job,
                    .paths = trellis->paths,
                    .spare = trellis->paths + room,
                    .reach = effort.reach,
                    .node_count = 1};
    set_up_gates(&task);
    /* The last sweep brings word from the cells that the beam comes to last. */
    for (int left = effort.sweeps; left > 0; left--) {
        EFIL_TRY(efil_check(job));
        sweep(&task, left % 2);
    }
    int faults, fixed_energy = own_energy(window, energy, task.open, &faults);
    trellis->nodes[0] = (node){{window->parent[0], window->parent[1], window->parent[2]},
                               .energy = fixed_energy,
                               .slack = INT32_MAX};
    for (int y = window->wraps ? 0 : RIM; y < window->height; y++) {
        EFIL_TRY(efil_check(job));
        begin_row(&task, y);
        for (uint64_t rest = task.open[y]; rest && task.path_count; rest &= rest - 1)
            take_cell(&task, __builtin_ctzll(rest), y);
        if (!task.path_count) return EFIL_OK;
        EFIL_TRY(end_row(&task, y));
    }
    list_parents(&task);
    return EFIL_OK;
}

static void transpose(uint64_t rows[EFIL_CUTOUT_SIDE]) { efil_transform_block(rows, EFIL_TRANSPOSE); }

static bool is_wide(const efil_cutout *window) {
    uint64_t columns = 0;
    int rows = 0;
    for (int y = 0; y < window->height; y++) {
        columns |= window->free[y];
        rows += window->free[y] != 0;
    }
    return __builtin_popcountll(columns) > rows;
}

/* The beam that a row needs grows with its length. */
efil_status efil_trellis_solve(efil_trellis *trellis, const efil_cutout *window, const efil_energy *energy,
                               efil_trellis_effort effort, efil_job *job) {
    assert(window->width > 2 * RIM && window->width <= EFIL_CUTOUT_SIDE);
    assert(window->height > 2 * RIM && window->height <= EFIL_CUTOUT_SIDE);
    assert(effort.parents <= EFIL_MOST_PARENTS && effort.beam > 0 && effort.beam <= EFIL_WIDEST_BEAM);
    trellis->parent_count = 0;
    if (!energy->transposable || !is_wide(window)) return solve_by_rows(trellis, window, energy, effort, job);
    efil_cutout turned = *window;
    turned.width = window->height;
    turned.height = window->width;
    transpose(turned.parent);
    transpose(turned.free);
    transpose(turned.child);
    transpose(turned.specified);
    EFIL_TRY(solve_by_rows(trellis, &turned, energy, effort, job));
    for (int i = 0; i < trellis->parent_count; i++) transpose(trellis->parents[i].rows);
    return EFIL_OK;
}

void efil_trellis_free(efil_trellis *trellis, efil_job *job) {
    efil_release(job, trellis->gates);
    efil_release(job, trellis->paths);
    efil_release(job, trellis->nodes);
    efil_release(job, trellis->links);
    efil_release(job, trellis->slots);
}
