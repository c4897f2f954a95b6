/* One table comes down from the top and one up from the bottom, so that each holds numbers of only half the
 * final length; if the lattice is its own image upside down, one serves as both. A number is split into
 * digits with enough spare bits for a step's sums, each digit in a table of its own, and tables are added as
 * the numbers grow. Modulo a prime there is room for only one table, so unless it can serve as both, it comes
 * down all the way. */
#include "backward/count/table/digits.h"

#include "backward/count/symmetry.h"
#include "backward/count/table/butterfly.h"
#include "backward/count/table/progress.h"
#include "backward/count/table/transpose.h"
#include "backward/count/workers.h"
#include "base/minmax.h"

typedef struct workspace {
    _Alignas(64) uint64_t *ways;
    uint64_t *carries, *facing, *scratch;
    uint64_t top;
    efil_natural total;
    efil_wide_sum *sums;
} workspace;

/* Its four arrays together, in lines of a table. */
enum { WORKSPACE_ROWS = 7 };
/* Threads are started for tables at least so wide, and while their workspaces take at most one part in so
 * many of the memory. */
enum { LEAST_WIDTH_FOR_THREADS = 8, MEMORY_PER_WORKSPACE = 16 };

/* How many times in a stage a save is considered. Each time, the threads wait for the slowest. */
enum { ROUNDS_PER_STAGE = 32, LEAST_ITEMS_PER_WORKER = 16 };

typedef struct sweep {
    const efil_lattice *lattice;
    const efil_table_pass *pass;
    efil_snapshot *snapshot;
    efil_peers *peers;
    efil_table_progress at;
    void (*work)(void *context, size_t item, int worker);
    atomic_bool spoiled; /* an item could not be finished */

    efil_table_shape shape;
    efil_butterfly_kernel *butterfly;
    uint32_t prime; /* or 0 */
    int digit_bits, workers;
    size_t most_workers; /* on any peer */
    size_t rows, steps;
    workspace *workspaces;
    efil_job *job;
    /* The step in hand. Without a side to face, it leads to the last layer. */
    efil_transfer transfer;
    efil_table_side *moving;
    const efil_table_side *facing;
} sweep;

/* Returns `status`, unless a save fails. */
static efil_status save_if_wanted(sweep *sweeping, efil_status status, bool finished_some) {
    double tables = (double)(sweeping->at.ends[0].table_count + sweeping->at.ends[1].table_count);
    double bytes = tables * (double)sweeping->shape.lines * (double)sweeping->shape.pitch;
    if (!sweeping->spoiled && efil_snapshot_is_wanted(sweeping->snapshot, status, finished_some, bytes))
        EFIL_TRY(
            efil_table_progress_save(&sweeping->at, sweeping->pass, &sweeping->shape, sweeping->snapshot));
    return status;
}

/* Items are finished once begun, so after a stop those that are done are just the first so many. */
static void do_next_item(void *context, size_t index, int worker) {
    sweep *sweeping = context;
    sweeping->work(context, sweeping->at.items_done++, worker);
    (void)index;
}

/* Peers finish a round even if they are stopped, so that they all stop at the same item. */
static void run_round(sweep *sweeping, size_t items) {
    efil_job unstopped;
    efil_job_start(&unstopped, NULL, NULL);
    efil_job *job = sweeping->peers ? &unstopped : sweeping->job;
    efil_parallel_for(job, sweeping->workers, items, do_next_item, sweeping);
    if (efil_job_status(&unstopped) == EFIL_OK) return;
    sweeping->spoiled = true;
    efil_fail(sweeping->job, efil_job_status(&unstopped), "cannot start a thread");
}

static void add_wide_sum(sweep *sweeping, efil_natural *total, efil_wide_sum sum, size_t shift) {
    if (efil_natural_add_wide_sum(total, sum, shift, sweeping->job) != EFIL_OK) sweeping->spoiled = true;
}

/* Gathers what the threads and the peers have found. */
static efil_status end_round(sweep *sweeping) {
    efil_job *job = sweeping->job;
    efil_natural found = {0};
    efil_totals totals = {0};
    for (workspace *space = sweeping->workspaces; space < sweeping->workspaces + sweeping->workers; space++) {
        totals.ored |= space->top;
        space->top = 0;
        for (size_t i = 0; space->sums && i < 2 * sweeping->moving->table_count; i++) {
            add_wide_sum(sweeping, &found, space->sums[i], i * (size_t)sweeping->digit_bits);
            space->sums[i] = (efil_wide_sum){0};
        }
        if (space->total.size &&
            efil_natural_add(&found, space->total.limbs, space->total.size, job) != EFIL_OK)
            sweeping->spoiled = true;
        efil_natural_free(&space->total, job);
    }
    if (sweeping->at.under_way >= EFIL_JOINING &&
        efil_natural_add_shares(&sweeping->at.total, &found, sweeping->peers, job) != EFIL_OK)
        sweeping->spoiled = true;
    efil_natural_free(&found, job);
    totals.sum = sweeping->spoiled;
    efil_status status = efil_peers_agree(sweeping->peers, job, &totals);
    sweeping->spoiled = totals.sum;
    sweeping->at.next_top |= totals.ored;
    return status;
}

/* When transposing, an item is a band of one table. When squaring, it is a band of them all. */
static efil_transposition task_of(const sweep *sweeping, size_t item, int worker) {
    efil_transposition task = {&sweeping->shape, sweeping->moving->tables, sweeping->moving->table_count,
                               sweeping->workspaces[worker].sums};
    if (task.sums) return task;
    task.tables += item / efil_table_bands(&sweeping->shape);
    task.table_count = 1;
    return task;
}

static void transpose_band(void *context, size_t item, int worker) {
    const sweep *sweeping = context;
    efil_transposition task = task_of(sweeping, item, worker);
    efil_transpose_held(&task, item % efil_table_bands(&sweeping->shape));
    efil_check(sweeping->job);
}

static efil_status run_stage(sweep *sweeping, size_t items, void (*work)(void *, size_t, int)) {
    size_t peers = sweeping->shape.peers, bands = efil_table_bands(&sweeping->shape), round = items;
    /* A whole number of turns gives the peers equal shares. */
    size_t turn = work == transpose_band ? peers : EFIL_TILE_LINES * peers;
    if (sweeping->snapshot || sweeping->peers)
        round = efil_max(items / ROUNDS_PER_STAGE, sweeping->most_workers * peers * LEAST_ITEMS_PER_WORKER) /
                turn * turn;
    sweeping->work = work;
    for (size_t before; (before = sweeping->at.items_done) < items;) {
        size_t count = efil_min(round, items - before);
        if (work == transpose_band) {
            size_t band = before % bands;
            efil_transposition task = task_of(sweeping, before, 0);
            count = efil_min(count, bands - band);
            EFIL_TRY(efil_transpose_shared(&task, band, band + count, sweeping->peers));
        }
        run_round(sweeping, count);
        efil_status status = end_round(sweeping);
        EFIL_TRY(save_if_wanted(sweeping, status, sweeping->at.items_done > before));
    }
    sweeping->at.items_done = 0;
    return EFIL_OK;
}

static bool holds(const sweep *sweeping, size_t line) {
    return efil_table_holder(&sweeping->shape, line) == sweeping->shape.own;
}

static void seed_line(void *context, size_t line, int worker) {
    const sweep *sweeping = context;
    const efil_table_side *end = sweeping->moving;
    const efil_lattice_row *lines = sweeping->lattice->lines + end->layer;
    uint64_t *ways = sweeping->workspaces[worker].ways;
    if (!holds(sweeping, line) ||
        !efil_row_allows(&lines[end->direction == EFIL_DOWN], efil_table_middle(&sweeping->shape, line)))
        return;
    for (uint32_t row = 0; row < sweeping->rows; row++)
        ways[row] = efil_row_allows(&lines[end->direction == EFIL_UP], row);
    efil_table_write(&sweeping->shape, end->tables[0], line, ways);
    efil_check(sweeping->job);
}

static efil_status seed(sweep *sweeping, efil_table_side *end) {
    if (end->table_count) return EFIL_OK;
    end->layer = end->direction == EFIL_DOWN ? 0 : efil_lattice_layers(sweeping->lattice) - 1;
    end->top = 1;
    EFIL_TRY(efil_side_add_table(end, &sweeping->shape, sweeping->peers, sweeping->job));
    sweeping->moving = end;
    efil_parallel_for(sweeping->job, sweeping->workers, sweeping->shape.lines, seed_line, sweeping);
    efil_status status = efil_peers_agree(sweeping->peers, sweeping->job, NULL);
    if (status == EFIL_OK) return EFIL_OK;
    /* A side whose seeding was stopped has not begun. */
    efil_side_drop_tables(end, sweeping->job);
    return save_if_wanted(sweeping, status, false);
}

/* Takes the step on one digit of a line, and leaves the result in `ways`. If the top table has grown past a
 * digit, its excess is the next digit. False if the digit is all 0. */
static bool step_digit(const sweep *sweeping, size_t line, size_t digit, size_t tables, workspace *space) {
    const efil_table_side *end = sweeping->moving;
    uint64_t *restrict ways = space->ways, mask = (1ULL << sweeping->digit_bits) - 1;
    uint64_t any =
        efil_table_read(&sweeping->shape, end->tables[digit < tables ? digit : digit - 1], line, ways);
    if (digit == tables)
        for (size_t i = 0; i < sweeping->rows; i++) ways[i] >>= sweeping->digit_bits;
    else if (any > mask)
        for (size_t i = 0; i < sweeping->rows; i++) ways[i] &= mask;
    if (any)
        sweeping->butterfly(&sweeping->transfer, efil_table_middle(&sweeping->shape, line), ways,
                            space->scratch);
    return any;
}

static void report_progress(const sweep *sweeping, size_t line) {
    double steps = (double)sweeping->at.steps_done + (double)line / (double)sweeping->shape.lines;
    const efil_table_pass *pass = sweeping->pass;
    if (line % EFIL_TILE_LINES != EFIL_TILE_LINES - 1) return;
    efil_report(pass->reporter, "counting", pass->done + pass->share * steps / (double)sweeping->steps);
    efil_check(sweeping->job);
}

/* Sizes are multiples of 8, and saying so lets the compiler vectorise these loops. */
static void carry(uint64_t *restrict ways, uint64_t *restrict carries, size_t rows, bool first, int bits) {
    uint64_t mask = (1ULL << bits) - 1, carried = first ? 0 : UINT64_MAX;
    for (size_t i = 0; i < (rows & ~(size_t)7); i++) {
        uint64_t sum = ways[i] + (carries[i] & carried);
        carries[i] = sum >> bits;
        ways[i] = sum & mask;
    }
}

static uint64_t carry_into_top(uint64_t *restrict ways, const uint64_t *restrict carries, size_t rows,
                               bool first) {
    uint64_t any = 0, carried = first ? 0 : UINT64_MAX;
    for (size_t i = 0; i < (rows & ~(size_t)7); i++) any |= ways[i] += carries[i] & carried;
    return any;
}

static void reduce(uint64_t *ways, size_t rows, uint32_t prime) {
    uint64_t reciprocal = UINT64_MAX / prime;
    for (size_t i = 0; i < rows; i++) {
        uint64_t rest = ways[i] - (uint64_t)((__uint128_t)ways[i] * reciprocal >> 64) * prime;
        ways[i] = rest >= prime ? rest - prime : rest;
    }
}

static size_t digits_of(const sweep *sweeping, const efil_table_side *end) {
    return end->table_count + !!(end->top >> sweeping->digit_bits);
}

static void step_line(void *context, size_t line, int worker) {
    const sweep *sweeping = context;
    const efil_table_side *end = sweeping->moving;
    workspace *space = &sweeping->workspaces[worker];
    size_t tables = end->table_count;
    if (!holds(sweeping, line)) return;
    if (end->top >> sweeping->digit_bits && tables > 1) {
        /* The top table is new, and takes the excess of the one below. */
        efil_table_read(&sweeping->shape, end->tables[tables - 2], line, space->ways);
        for (size_t i = 0; i < sweeping->rows; i++) space->ways[i] >>= sweeping->digit_bits;
        efil_table_write(&sweeping->shape, end->tables[tables - 1], line, space->ways);
    }
    for (size_t digit = 0; digit < tables; digit++) {
        if (!step_digit(sweeping, line, digit, tables, space) && tables == 1) break;
        if (sweeping->prime)
            reduce(space->ways, sweeping->rows, sweeping->prime);
        else if (digit + 1 < tables)
            carry(space->ways, space->carries, sweeping->rows, !digit, sweeping->digit_bits);
        else
            space->top |= carry_into_top(space->ways, space->carries, sweeping->rows, !digit);
        efil_table_write(&sweeping->shape, end->tables[digit], line, space->ways);
    }
    report_progress(sweeping, line);
}

static void aim(sweep *sweeping, efil_table_side *end) {
    sweeping->moving = end;
    efil_lattice_transfer(sweeping->lattice, efil_middle_row(end->layer, end->direction), end->direction,
                          &sweeping->transfer);
}

static efil_status advance(sweep *sweeping, efil_table_side *end, size_t layer) {
    bool down = end->direction == EFIL_DOWN;
    for (; down ? end->layer < layer : end->layer > layer; sweeping->at.steps_done++) {
        aim(sweeping, end);
        if (sweeping->at.under_way == EFIL_BETWEEN_STEPS) {
            if (digits_of(sweeping, end) > end->table_count)
                EFIL_TRY(efil_side_add_table(end, &sweeping->shape, sweeping->peers, sweeping->job));
            sweeping->at.under_way = EFIL_STEPPING;
        }
        if (sweeping->at.under_way == EFIL_STEPPING)
            EFIL_TRY(run_stage(sweeping, sweeping->shape.lines, step_line));
        sweeping->at.under_way = EFIL_TRANSPOSING;
        EFIL_TRY(run_stage(sweeping, end->table_count * efil_table_bands(&sweeping->shape), transpose_band));
        sweeping->at.under_way = EFIL_BETWEEN_STEPS;
        end->layer = down ? end->layer + 1 : end->layer - 1;
        end->top = sweeping->at.next_top;
        sweeping->at.next_top = 0;
    }
    return EFIL_OK;
}

static void add_products(sweep *sweeping, workspace *space, size_t shift) {
    efil_wide_sum sum = {0};
    for (size_t i = 0; i < sweeping->rows; i++)
        efil_wide_sum_add(&sum, space->ways[i], sweeping->facing ? space->facing[i] : 1);
    add_wide_sum(sweeping, &space->total, sum, shift);
}

static void join_line(void *context, size_t line, int worker) {
    sweep *sweeping = context;
    const efil_table_shape *shape = &sweeping->shape;
    const efil_table_side *facing = sweeping->facing;
    workspace *space = &sweeping->workspaces[worker];
    size_t twice = !efil_table_is_palindrome(shape, line);
    if (!holds(sweeping, line)) return;
    for (size_t digit = 0; digit < digits_of(sweeping, sweeping->moving); digit++) {
        if (!step_digit(sweeping, line, digit, sweeping->moving->table_count, space)) continue;
        for (size_t table = 0; table < (facing ? facing->table_count : 1); table++)
            if (!facing || efil_table_read(shape, facing->tables[table], line, space->facing))
                add_products(sweeping, space, (digit + table) * (size_t)sweeping->digit_bits + twice);
    }
    report_progress(sweeping, line);
}

/* In the middle layer of a lattice that flips, the ways from below are the table transposed. */
static efil_status square(sweep *sweeping, efil_table_side *top) {
    size_t each = 2 * top->table_count;
    efil_wide_sum *sums = efil_alloc(sweeping->job, (size_t)sweeping->workers * each, sizeof *sums);
    efil_status status = efil_peers_agree(sweeping->peers, sweeping->job, NULL);
    if (status != EFIL_OK) status = save_if_wanted(sweeping, status, false);
    if (status == EFIL_OK) {
        for (int i = 0; i < sweeping->workers; i++) sweeping->workspaces[i].sums = sums + (size_t)i * each;
        sweeping->moving = top;
        sweeping->at.under_way = EFIL_SQUARING;
        status = run_stage(sweeping, efil_table_bands(&sweeping->shape), transpose_band);
    }
    efil_release(sweeping->job, sums);
    return status;
}

/* Whether the top can serve as the bottom too. A saved sweep may have started the bottom, or passed the
 * middle. */
static bool needs_one_side(const sweep *sweeping, size_t last) {
    const efil_table_side *top = &sweeping->at.ends[EFIL_DOWN];
    bool leaving = sweeping->at.under_way == EFIL_STEPPING || sweeping->at.under_way == EFIL_TRANSPOSING;
    return efil_lattice_flips(sweeping->lattice) && !sweeping->at.ends[EFIL_UP].table_count && last > 2 &&
           top->layer + leaving <= last / 2;
}

static efil_status sweep_to_total(sweep *sweeping) {
    efil_table_side *top = &sweeping->at.ends[EFIL_DOWN], *bottom = &sweeping->at.ends[EFIL_UP];
    if (efil_snapshot_is_reading(sweeping->snapshot))
        EFIL_TRY(efil_table_progress_restore(&sweeping->at, &sweeping->shape, sweeping->lattice,
                                             sweeping->snapshot));
    size_t last = efil_lattice_layers(sweeping->lattice) - 1;
    bool one_side = needs_one_side(sweeping, last), squares = one_side && last % 2 == 0;
    size_t meeting = sweeping->prime && !one_side ? last - 1 : last / 2;
    if (top->layer > meeting || (bottom->table_count && bottom->layer <= meeting) ||
        (sweeping->at.under_way == EFIL_SQUARING && !squares))
        return efil_snapshot_refuse(sweeping->snapshot);
    sweeping->steps = one_side ? meeting + !squares : last;
    sweeping->facing = one_side ? top : sweeping->prime ? NULL : bottom;
    EFIL_TRY(seed(sweeping, top));
    if (sweeping->facing == bottom) {
        EFIL_TRY(seed(sweeping, bottom));
        EFIL_TRY(advance(sweeping, bottom, meeting + 1));
    }
    EFIL_TRY(advance(sweeping, top, meeting));
    if (squares) return square(sweeping, top);
    aim(sweeping, top);
    sweeping->at.under_way = EFIL_JOINING;
    return run_stage(sweeping, sweeping->shape.lines, join_line);
}

efil_status efil_sweep_tables(const efil_lattice *lattice, const efil_table_pass *pass,
                              efil_snapshot *snapshot, efil_peers *peers, efil_job *job,
                              efil_natural *total) {
    size_t rows = (size_t)1 << lattice->width,
           room = rows * WORKSPACE_ROWS * sizeof(uint64_t) * MEMORY_PER_WORKSPACE;
    sweep sweeping = {.lattice = lattice,
                      .pass = pass,
                      .snapshot = snapshot,
                      .peers = peers,
                      .at.ends[EFIL_UP].direction = EFIL_UP,
                      .shape = efil_table_measure(lattice->width, efil_lattice_mirrors(lattice), pass->bytes,
                                                  efil_peers_count(peers), efil_peers_own(peers)),
                      .butterfly = EFIL_SIMD_PICK(efil_butterfly, job->budget.simd),
                      .prime = (uint32_t)pass->prime,
                      .digit_bits = 63 - lattice->width,
                      .workers =
                          lattice->width < LEAST_WIDTH_FOR_THREADS ? 1 : efil_workers_within(job, room),
                      .rows = rows,
                      .job = job};
    sweeping.workspaces = efil_alloc(job, (size_t)sweeping.workers, sizeof *sweeping.workspaces);
    uint64_t *words = efil_alloc(job, (size_t)sweeping.workers * WORKSPACE_ROWS * rows, sizeof *words);
    efil_table_list_rows(&sweeping.shape, job);
    efil_totals workers = {.most = (uint64_t)sweeping.workers};
    efil_status status = efil_peers_agree(peers, job, &workers);
    sweeping.most_workers = (size_t)workers.most;
    if (status == EFIL_OK) {
        for (int i = 0; i < sweeping.workers; i++) {
            uint64_t *own = words + (size_t)i * WORKSPACE_ROWS * rows;
            sweeping.workspaces[i] = (workspace){own, own + rows, own + 2 * rows, .scratch = own + 3 * rows};
        }
        status = sweep_to_total(&sweeping);
    }
    if (status == EFIL_OK) {
        efil_natural_free(total, job);
        *total = sweeping.at.total;
        sweeping.at.total = (efil_natural){0};
    }
    efil_natural_free(&sweeping.at.total, job);
    for (efil_table_side *end = sweeping.at.ends; end < sweeping.at.ends + 2; end++) {
        efil_side_drop_tables(end, job);
        efil_release(job, end->tables);
    }
    efil_release(job, sweeping.shape.rows);
    efil_release(job, sweeping.workspaces);
    efil_release(job, words);
    return status;
}
