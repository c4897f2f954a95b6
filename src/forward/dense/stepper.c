/* A grid that fits the cache becomes one slab, and stays so for all its generations. A larger one is cut into
 * tiles. In each pass a tile is loaded into a slab with a halo of its neighbours' cells, and runs for as many
 * generations as the halo is deep, which is how long errors at the slab's edge take to cross it. Memory is
 * then read once in 64 generations, and threads meet as seldom.
 *
 * A few generations, or edges that twist or shift, go a generation a pass, in bands. */
#include "forward/dense/stepper.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "base/threads.h"
#include "board/rect.h"
#include "board/rule.h"
#include "board/topology.h"
#include "forward/dense/band.h"
#include "forward/dense/slab.h"

#include <assert.h>

enum {
    HALO = 64, /* a word, so that tiles stay aligned */
    /* A larger slab wastes less on its halo, but must stay in the second-level cache. */
    SLAB_WORDS = 64 * 1792,
    TABLE_SLAB_WORDS = 4 * SLAB_WORDS, /* such a rule is too slow for the cache to matter */
    SHORTEST_TILE = 4 * HALO,
    /* Smaller bands balance the threads better, and repeat more rows. */
    BAND_WORDS = 1 << 14,
    /* Fewer do not repay laying a slab out. */
    FEWEST_SLAB_GENERATIONS = 12,
    /* A thread is worth having only with this many word updates in a pass, and in all. */
    WORK_PER_PASS = 1 << 14,
    WORK_PER_THREAD = 1 << 20,
    WORK_PER_CHECK = 1 << 20,
    /* Measurements of a slab. More share one set-up, and take more of the stack. */
    MOST_AT_ONCE = 128,
};

typedef struct plan {
    efil_stepper *stepper;
    const efil_topology *topology;
    efil_bitmap *bitmaps[2]; /* pass i reads bitmaps[i % 2] and writes the other */
    efil_job *job;
    uint64_t generations, passes;
    bool in_slabs;
    int64_t across, down; /* the number of tiles or bands */
    size_t bytes_per_slab;
    const efil_log *log;
    size_t first_sample, sample_count; /* those of the log that fall in this call */
    efil_measurement *shares;          /* so many for each thread */
    atomic_llong next_task[2];         /* by the pass's parity */
} plan;

static int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

/* One axis of a tile: the cells that it gives, and those that it reads. */
typedef struct span {
    int64_t start, size, read_start, read_size;
    bool wraps;
} span;

static span span_of(int64_t index, int64_t count, int64_t size, int64_t unit, int64_t halo, bool torus) {
    if (count == 1) return (span){0, size, 0, size, torus};
    int64_t units = divide_up(size, unit), share = units / count, extra = units % count;
    int64_t start = (index * share + efil_min(index, extra)) * unit;
    int64_t end = efil_min(start + (share + (index < extra)) * unit, size);
    int64_t read_start = torus || start > halo ? start - halo : 0;
    int64_t read_end = torus ? end + halo : efil_min(end + halo, size);
    return (span){start, end - start, read_start, read_end - read_start, false};
}

static const efil_circuit *circuit_for(const plan *work, const efil_slab *slab) {
    return slab->lines_are_rows ? &work->stepper->transposed : &work->stepper->circuit;
}

static uint64_t generations_per_check(const efil_slab *slab) {
    return WORK_PER_CHECK / (slab->bytes / sizeof(uint64_t)) + HALO;
}

static void step_slab(const plan *work, efil_slab *slab, uint64_t generations) {
    const efil_circuit *circuit = circuit_for(work, slab);
    const uint64_t per_check = generations_per_check(slab);
    for (; generations > per_check && efil_check(work->job) == EFIL_OK; generations -= per_check)
        EFIL_SIMD_PICK(efil_slab_step, work->job->budget.simd)(slab, circuit, per_check);
    if (generations <= per_check)
        EFIL_SIMD_PICK(efil_slab_step, work->job->budget.simd)(slab, circuit, generations);
}

static void add_measurement(efil_measurement *sum, efil_measurement more, int64_t dx, int64_t dy) {
    if (!more.population) return;
    sum->population += more.population;
    sum->box = efil_rect_around(sum->box, efil_rect_moved(more.box, dx, dy));
}

/* Steps a tile from one generation of the log to another. `inside` is its part of the slab, which is at (x,
 * y). */
static void step_and_measure(const plan *work, efil_slab *slab, uint64_t now, uint64_t end, efil_rect inside,
                             int64_t x, int64_t y, int worker) {
    efil_slab_trace_function *trace = EFIL_SIMD_PICK(efil_slab_trace, work->job->budget.simd);
    const uint64_t stride = work->log->stride;
    const uint64_t most = efil_min(1 + generations_per_check(slab) / stride, (uint64_t)MOST_AT_ONCE);
    efil_measurement found[MOST_AT_ONCE], *share = work->shares + (size_t)worker * work->sample_count +
                                                   ((size_t)(now / stride) - work->first_sample);
    for (uint64_t next = now - now % stride + stride; next <= end; next = now + stride) {
        const size_t count = (size_t)efil_min(1 + (end - next) / stride, most);
        step_slab(work, slab, next - now);
        trace(slab, circuit_for(work, slab), inside, stride, count, found);
        for (size_t i = 0; i < count; i++) add_measurement(share++, found[i], x, y);
        now = next + (count - 1) * stride;
        if (efil_check(work->job) != EFIL_OK) return;
    }
    step_slab(work, slab, end - now);
}

static void step_tile(const plan *work, int64_t task, uint64_t pass, int worker) {
    const efil_slab_calls *layout = EFIL_SIMD_PICK(efil_slab_layout, work->job->budget.simd);
    const efil_bitmap *from = work->bitmaps[pass % 2];
    const uint64_t each = work->generations / work->passes, longer = work->generations % work->passes;
    const uint64_t generations = each + (pass < longer);
    bool torus = work->topology->surface == EFIL_TORUS;
    assert(generations <= HALO || work->across * work->down == 1);
    span x = span_of(task % work->across, work->across, from->width, 64, HALO, torus);
    span y = span_of(task / work->across, work->down, from->height, 1, (int64_t)generations, torus);
    efil_slab slab = layout->shape(x.read_size, y.read_size, x.wraps, y.wraps);
    slab.vectors = (char *)work->stepper->slabs + (size_t)worker * work->bytes_per_slab;
    layout->load(&slab, from, x.read_start, y.read_start);
    efil_rect inside = {x.start - x.read_start, y.start - y.read_start, x.size, y.size};
    if (work->log) {
        const uint64_t now = work->log->elapsed + pass * each + efil_min(pass, longer);
        step_and_measure(work, &slab, now, now + generations, inside, x.read_start, y.read_start, worker);
    } else {
        step_slab(work, &slab, generations);
    }
    layout->store(&slab, inside, work->bitmaps[!(pass % 2)], x.start, y.start);
}

static void step_band(const plan *work, int64_t task, uint64_t pass) {
    const efil_bitmap *from = work->bitmaps[pass % 2];
    span y = span_of(task, work->down, from->height, 1, 0, false);
    EFIL_SIMD_PICK(efil_band_step, work->job->budget.simd)
    (&work->stepper->circuit, work->topology, from, y.start, y.size, work->bitmaps[!(pass % 2)]);
}

static void run_passes(void *context, const efil_worker *worker) {
    plan *work = context;
    int64_t tasks = work->across * work->down;
    for (uint64_t pass = 0; pass < work->passes; pass++) {
        if (worker->index == 0) work->next_task[!(pass % 2)] = 0;
        for (int64_t task; (task = work->next_task[pass % 2]++) < tasks;) {
            if (work->in_slabs)
                step_tile(work, task, pass, worker->index);
            else
                step_band(work, task, pass);
            if ((tasks > 1 || pass % 64 == 63) && efil_check(work->job) != EFIL_OK) break;
        }
        if (efil_barrier(worker, efil_job_status(work->job) != EFIL_OK)) return;
    }
}

static int useful_threads(const plan *work) {
    const efil_bitmap *cells = work->bitmaps[0];
    double words = (double)cells->stride * (double)cells->height;
    double by_pass = words / WORK_PER_PASS, by_total = words * (double)work->generations / WORK_PER_THREAD;
    double most = by_pass < by_total ? by_pass : by_total;
    if (most < 2) return 1;
    int threads = efil_job_threads(work->job);
    return most < threads ? (int)most : threads;
}

static void plan_bands(plan *work, int threads) {
    const efil_bitmap *cells = work->bitmaps[0];
    int64_t bands =
        divide_up(divide_up((int64_t)cells->stride * cells->height, BAND_WORDS), threads) * threads;
    work->across = 1;
    work->down = efil_min(bands, divide_up(cells->height, 16));
    work->passes = work->generations;
}

static void plan_tiles(plan *work, int threads) {
    const int64_t stride = (int64_t)work->bitmaps[0]->stride, height = work->bitmaps[0]->height;
    const int64_t widest = EFIL_SLAB_MAX_WIDTH / 64;
    work->across = stride <= widest ? 1 : divide_up(stride, widest - 2);
    int64_t words = work->across == 1 ? stride : divide_up(stride, work->across) + 2;
    int64_t tallest =
        (work->stepper->circuit.kind == EFIL_CIRCUIT_TABLE ? TABLE_SLAB_WORDS : SLAB_WORDS) / (words + 2);
    work->down = height <= tallest ? 1 : divide_up(height, tallest - 2 * HALO);
    /* Shorter tiles, if that gives every thread the same number. */
    int64_t even = divide_up(divide_up(work->across * work->down, threads) * threads, work->across);
    while (even * work->across % threads && even * work->across < 8 * threads) even++;
    if (work->across * work->down < 8 * threads && height / SHORTEST_TILE > work->down)
        work->down = efil_min(even, height / SHORTEST_TILE);
    work->passes = work->across * work->down == 1 ? 1 : (work->generations - 1) / HALO + 1;
    /* Enough for any tile, whichever way its lines run and however its rows are rounded. */
    int64_t rows = divide_up(height, work->down) + (work->down > 1 ? 2 * HALO : 0);
    work->bytes_per_slab = (size_t)((words + 4) * divide_up(rows + 8 * 4, 8)) * 64;
}

static efil_status make_room(plan *work, int threads) {
    efil_stepper *stepper = work->stepper;
    size_t slab_bytes = (size_t)threads * work->bytes_per_slab;
    if (slab_bytes > stepper->slab_bytes) {
        efil_release(work->job, stepper->slabs);
        stepper->slabs = efil_alloc(work->job, slab_bytes, 1);
        stepper->slab_bytes = stepper->slabs ? slab_bytes : 0;
        if (!stepper->slabs) return efil_failure(work->job);
    }
    const efil_bitmap *cells = work->bitmaps[0];
    /* A lone slab holds all the cells, so it can write back over them. */
    if (work->in_slabs && work->across * work->down == 1) work->bitmaps[1] = work->bitmaps[0];
    return work->bitmaps[1] == cells
               ? EFIL_OK
               : efil_bitmap_reuse(&stepper->spare, cells->width, cells->height, work->job);
}

/* Each thread sums its own tiles' measurements, and those sums are then added to the log's. */
static efil_status run_with_log(plan *work, int threads, efil_log *log) {
    work->log = log;
    work->first_sample = (size_t)(log->elapsed / log->stride);
    work->sample_count = (size_t)((log->elapsed + work->generations) / log->stride) - work->first_sample;
    const size_t shares = (size_t)threads * work->sample_count;
    work->shares = efil_alloc(work->job, shares + 1, sizeof *work->shares);
    if (!work->shares) return efil_failure(work->job);
    efil_status status = efil_parallel(work->job, threads, run_passes, work);
    for (size_t thread = 0; thread < (size_t)threads; thread++)
        for (size_t i = 0; i < work->sample_count; i++)
            add_measurement(&log->samples[work->first_sample + i],
                            work->shares[thread * work->sample_count + i], log->left, log->top);
    efil_release(work->job, work->shares);
    log->elapsed += work->generations;
    return status;
}

static bool suits_slabs(const efil_topology *topology) {
    return topology->surface == EFIL_BOUNDED || efil_topology_is_plain_torus(topology);
}

bool efil_stepper_can_log(const efil_topology *topology) {
    return topology->surface == EFIL_PLANE || suits_slabs(topology);
}

void efil_stepper_init(efil_stepper *stepper, const efil_rule *rule) {
    *stepper = (efil_stepper){.circuit = efil_circuit_of(rule)};
    stepper->transposed = stepper->circuit;
    if (rule->totalistic || stepper->circuit.isotropic) return;
    const efil_rule transposed = efil_rule_transposed(rule);
    stepper->transposed = efil_circuit_of(&transposed);
}

efil_status efil_stepper_advance(efil_stepper *stepper, const efil_topology *topology, efil_bitmap *cells,
                                 uint64_t generations, efil_log *log, efil_job *job) {
    assert(!log || suits_slabs(topology));
    if (!generations) return EFIL_OK;
    plan work = {.stepper = stepper,
                 .topology = topology,
                 .bitmaps = {cells, &stepper->spare},
                 .job = job,
                 .generations = generations,
                 .in_slabs = log || (generations >= FEWEST_SLAB_GENERATIONS && suits_slabs(topology))};
    int threads = useful_threads(&work);
    (work.in_slabs ? plan_tiles : plan_bands)(&work, threads);
    threads = (int)efil_min(threads, work.across * work.down);
    EFIL_TRY(make_room(&work, threads));
    EFIL_TRY(log ? run_with_log(&work, threads, log) : efil_parallel(job, threads, run_passes, &work));
    efil_bitmap result = *work.bitmaps[work.passes % 2];
    *work.bitmaps[work.passes % 2] = *cells;
    *cells = result;
    return EFIL_OK;
}

void efil_stepper_free(efil_stepper *stepper, efil_job *job) {
    efil_bitmap_free(&stepper->spare, job);
    efil_release(job, stepper->slabs);
    stepper->slabs = NULL;
    stepper->slab_bytes = 0;
}
