#include "backward/count/strips/strips.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "base/threads.h"

#include <math.h>
#include <string.h>

typedef struct solver {
    efil_strips strips;
    const efil_lattice *lattice;
    const efil_strip_kernels *kernels;
    efil_job *job;
    uint64_t *scratch;
    int passes;
} solver;

static int count_for(const efil_lattice *lattice, int span) {
    return efil_lattice_wraps(lattice) ? lattice->width : lattice->width - span + 1;
}

static uint64_t *table_at(const efil_strips *strips, size_t layer, int strip) {
    return strips->tables + layer * efil_strips_layer_words(strips) +
           (size_t)strip * efil_table_words(strips->span);
}

static size_t scratch_words(int span) { return 2 * efil_table_words(span) + efil_strip_scratch_words(span); }

static size_t layer_bytes(const efil_lattice *lattice, int span) {
    return (size_t)count_for(lattice, span) * efil_table_words(span) * sizeof(uint64_t);
}

/* It can pass a 32-bit size_t. */
static uint64_t table_bytes(const efil_lattice *lattice, int span) {
    return (uint64_t)efil_lattice_layers(lattice) * layer_bytes(lattice, span);
}

/* If there are threads to spare, several share each strip. */
static int workers_for(const efil_lattice *lattice, int span, const efil_job *job) {
    int threads = span > EFIL_MIN_SPAN ? efil_job_threads(job) : 1, count = count_for(lattice, span);
    int most_sharers = 1 << (span - EFIL_MIN_SPAN);
    return threads <= count ? threads : count * efil_min(threads / count, most_sharers);
}

uint64_t efil_strips_bytes(const efil_lattice *lattice, int span, const efil_job *job) {
    return table_bytes(lattice, span) +
           (uint64_t)workers_for(lattice, span, job) * scratch_words(span) * sizeof(uint64_t);
}

double efil_strips_seconds(const efil_lattice *lattice, int span) {
    const double seconds_per_byte_and_column = 2.6e-10;
    return seconds_per_byte_and_column * span * (double)table_bytes(lattice, span);
}

static void allow_values(const solver *solving, size_t layer, int strip) {
    const efil_strips *strips = &solving->strips;
    int span = strips->span, width = solving->lattice->width;
    uint32_t free[2], live[2];
    for (size_t i = 0; i < 2; i++) {
        const efil_lattice_row *line = &solving->lattice->lines[layer + i];
        free[i] = efil_strip_window(line->free, width, span, strips->first, strip);
        live[i] = efil_strip_window(line->live, width, span, strips->first, strip);
    }
    size_t words = efil_window_words(span);
    uint64_t *table = table_at(strips, layer, strip), *first = table + live[0] * words;
    for (uint32_t cells = free[1];; cells = (cells - 1) & free[1]) {
        first[(cells | live[1]) / 64] |= 1ULL << (cells | live[1]) % 64;
        if (!cells) break;
    }
    for (uint32_t cells = free[0]; cells; cells = (cells - 1) & free[0])
        memcpy(table + (cells | live[0]) * words, first, words * 8);
}

static void advance_strip(const solver *solving, const efil_transfer *transfer, size_t layer,
                          efil_direction direction, int strip, const efil_worker *worker) {
    const efil_strips *strips = &solving->strips;
    const efil_strip_kernels *kernels = solving->kernels;
    int span = strips->span;
    efil_strip_step step = {.span = span,
                            .strip = strip,
                            .share = (size_t)(worker->index / strips->count),
                            .shares = (size_t)((worker->count + strips->count - 1) / strips->count),
                            .scratch = solving->scratch + (size_t)worker->index * scratch_words(span)};
    for (int x = 0; x < span - 2; x++)
        step.allowed[x] =
            transfer->allowed[(strips->first + strip + x + 1 + transfer->width) % transfer->width];
    /* The first of a strip's sharers holds its tables, and does all but the step itself. */
    uint64_t *halfway = solving->scratch + (size_t)(worker->index % strips->count) * scratch_words(span) +
                        efil_strip_scratch_words(span);
    uint64_t *reached = halfway + efil_table_words(span), *table = table_at(strips, layer, strip);
    if (direction == EFIL_UP && !step.share)
        kernels->transpose(span, table_at(strips, layer + 1, strip), halfway);
    if (direction == EFIL_UP && step.shares > 1) efil_barrier(worker, false);
    if (direction == EFIL_UP)
        kernels->advance(&step, halfway, reached);
    else
        kernels->advance(&step, table_at(strips, layer - 1, strip), halfway);
    if (step.shares > 1) efil_barrier(worker, false);
    if (step.share) return;
    if (direction == EFIL_DOWN) kernels->transpose(span, halfway, reached);
    kernels->intersect(span, reached, table);
    if (solving->lattice->cyclic && (layer == 0 || layer == strips->layers - 1))
        kernels->intersect(span, table, table_at(strips, strips->layers - 1 - layer, strip));
}

/* Passes each strip's news along the layer, rightwards and then leftwards. */
static void reconcile(const solver *solving, size_t layer) {
    const efil_strips *strips = &solving->strips;
    int span = strips->span;
    for (int i = 0; i + 1 < strips->count; i++)
        solving->kernels->agree(span, i % span, table_at(strips, layer, i), table_at(strips, layer, i + 1));
    for (int i = strips->count - 2; i >= 0; i--)
        solving->kernels->agree(span, i % span, table_at(strips, layer, i + 1), table_at(strips, layer, i));
}

/* A narrow strip takes less time than reading the clock is worth. */
static bool should_stop(const solver *solving) {
    return solving->strips.span > EFIL_MIN_SPAN && efil_check(solving->job) != EFIL_OK;
}

static bool pass(const solver *solving, efil_direction direction, const efil_worker *worker) {
    const efil_strips *strips = &solving->strips;
    size_t last = strips->layers - 1;
    for (size_t step = 1; step <= last; step++) {
        size_t layer = direction == EFIL_DOWN ? step : last - step;
        efil_transfer transfer;
        efil_lattice_transfer(solving->lattice, direction == EFIL_DOWN ? layer : layer + 1, direction,
                              &transfer);
        for (int strip = worker->index % strips->count; strip < strips->count; strip += worker->count) {
            advance_strip(solving, &transfer, layer, direction, strip, worker);
            if (should_stop(solving)) break;
        }
        efil_barrier(worker, false);
        if (worker->index == 0) reconcile(solving, layer);
        if (efil_barrier(worker, efil_check(solving->job) != EFIL_OK)) return false;
    }
    return true;
}

static void solve(void *context, const efil_worker *worker) {
    const solver *solving = context;
    /* This first touch of up to gigabytes can keep the kernel busy for seconds. */
    size_t share = (solving->strips.layers + (size_t)worker->count - 1) / (size_t)worker->count,
           first = share * (size_t)worker->index;
    for (size_t layer = first; layer < first + share && layer < solving->strips.layers; layer++)
        for (int strip = 0; strip < solving->strips.count && !should_stop(solving); strip++)
            allow_values(solving, layer, strip);
    if (efil_barrier(worker, efil_job_status(solving->job) != EFIL_OK)) return;
    for (int i = 0; i < solving->passes; i++)
        if (!pass(solving, i % 2 ? EFIL_UP : EFIL_DOWN, worker)) return;
}

efil_status efil_strips_solve(efil_strips *strips, const efil_lattice *lattice, int span, efil_job *job) {
    solver solving = {.strips = {.span = span,
                                 .count = count_for(lattice, span),
                                 .first = efil_lattice_wraps(lattice) ? 1 - span : 0,
                                 .layers = efil_lattice_layers(lattice),
                                 .simd = job->budget.simd},
                      .lattice = lattice,
                      .kernels = EFIL_SIMD_PICK(efil_strip_kernels, job->budget.simd),
                      .job = job,
                      .passes = 2 + (count_for(lattice, span) > 1) + lattice->cyclic};
    int workers = workers_for(lattice, span, job);
    solving.strips.tables = efil_alloc(job, solving.strips.layers, layer_bytes(lattice, span));
    solving.scratch = efil_alloc(job, (size_t)workers * scratch_words(span), sizeof *solving.scratch);
    efil_status status = solving.strips.tables && solving.scratch
                             ? efil_parallel(job, workers, solve, &solving)
                             : efil_failure(job);
    efil_release(job, solving.scratch);
    efil_strips_free(status == EFIL_OK ? strips : &solving.strips, job);
    if (status == EFIL_OK) *strips = solving.strips;
    return status;
}

void efil_strips_free(efil_strips *strips, efil_job *job) {
    efil_release(job, strips->tables);
    *strips = (efil_strips){0};
}

/* Each strip multiplies the states of those before it by its mean number of ways to extend their overlap. */
double efil_strips_forecast(const efil_strips *strips, const efil_lattice *lattice, size_t layer) {
    const efil_lattice_row *lines = lattice->lines + layer;
    double bits = strips->count ? 0 : __builtin_popcount(lines[0].free) + __builtin_popcount(lines[1].free);
    for (int strip = 0; strip < strips->count; strip++) {
        uint64_t windows, overlaps;
        EFIL_SIMD_PICK(efil_strip_kernels, strips->simd)
            ->counts(strips->span, (strip + strips->span - 1) % strips->span, table_at(strips, layer, strip),
                     &windows, &overlaps);
        if (!windows) return -INFINITY;
        bits += log2((double)windows / (strip || efil_lattice_wraps(lattice) ? (double)overlaps : 1));
    }
    return bits;
}

efil_sieve efil_strips_sieve(const efil_strips *strips, size_t layer, efil_direction direction,
                             uint64_t *scratch) {
    efil_sieve sieve = {strips->span, strips->count, strips->first, scratch};
    if (strips->count && direction == EFIL_DOWN) sieve.tables = table_at(strips, layer, 0);
    for (int strip = 0; strip < strips->count && direction == EFIL_UP; strip++)
        EFIL_SIMD_PICK(efil_strip_kernels, strips->simd)
            ->transpose(strips->span, table_at(strips, layer, strip),
                        scratch + (size_t)strip * efil_table_words(strips->span));
    return sieve;
}
