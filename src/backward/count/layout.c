#include "backward/count/layout.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>

/* Fitted to soups. The forecast of states tends to be two or three times too high, and this allows for it. */
static const double SECONDS_PER_STATE = 60e-9, BYTES_PER_STATE = 24;
/* A sweep's numbers cost as much again for every so many cells. A layer that is 2^n times too large for the
 * memory doubles the work n / this times. */
static const double CELLS_PER_LIMB_COST = 4000, BITS_PER_REPEAT = 3;
/* For each column, two states of adjacent layers must agree on a cell, and pass a check three times in four.
 */
static const double EDGE_BITS_PER_COLUMN = 1.42;
/* The eighths of the memory that strips may take. The narrowest are worth nearly any share. */
enum { NARROWEST_EIGHTHS = 7, WIDER_EIGHTHS = 2 };
/* Strips are also solved the other way round only if that could save this many times their cost. */
static const double WORTH_TURNING = 8;
/* Past this many more columns, the other way round is never the cheaper. */
enum { MOST_EXTRA_COLUMNS = 3 };

static void take_forecast(efil_layout *layout) {
    layout->states = 0;
    layout->narrowest = layout->widest = 0;
    for (size_t layer = 0; layer < efil_lattice_layers(&layout->lattice); layer++) {
        double bits = layout->forecast[layer] =
            efil_strips_forecast(&layout->strips, &layout->lattice, layer);
        if (bits < layout->forecast[layout->narrowest]) layout->narrowest = layer;
        if (bits > layout->forecast[layout->widest]) layout->widest = layer;
        layout->states += exp2(bits);
    }
    layout->has_no_parents = isinf(layout->forecast[layout->narrowest]);
}

static bool strips_fit(const efil_layout *layout, int span, efil_job *job) {
    return span <= layout->lattice.width && span <= EFIL_MAX_SPAN &&
           efil_strips_bytes(&layout->lattice, span, job) <=
               efil_memory_left(job) / 8 * (span == EFIL_MIN_SPAN ? NARROWEST_EIGHTHS : WIDER_EIGHTHS);
}

static efil_status solve_strips(efil_layout *layout, int span, efil_job *job) {
    EFIL_TRY(efil_strips_solve(&layout->strips, &layout->lattice, span, job));
    take_forecast(layout);
    return EFIL_OK;
}

static efil_status lay_out(efil_layout *layout, const efil_problem *problem, bool turned, efil_job *job,
                           bool *fits) {
    *layout = (efil_layout){.turned = turned};
    return efil_lattice_init(&layout->lattice, problem, turned, job, fits);
}

static efil_status solve_narrowest_strips(efil_layout *layout, efil_job *job) {
    layout->forecast = efil_alloc(job, efil_lattice_layers(&layout->lattice), sizeof *layout->forecast);
    if (!layout->forecast) return efil_failure(job);
    if (strips_fit(layout, EFIL_MIN_SPAN, job)) return solve_strips(layout, EFIL_MIN_SPAN, job);
    take_forecast(layout);
    return EFIL_OK;
}

static efil_status refuse(const efil_problem *problem, efil_job *job) {
    int64_t width = problem->parent.width, height = problem->parent.height;
    if ((width > EFIL_MAX_WIDTH && height > EFIL_MAX_WIDTH) || width >= EFIL_MAX_HEIGHT ||
        height >= EFIL_MAX_HEIGHT)
        return efil_fail(job, EFIL_OUT_OF_REACH,
                         "a parent would be %" PRId64 "x%" PRId64
                         ", and counting needs at most %d cells one way and 2^20 the other",
                         width, height, EFIL_MAX_WIDTH);
    return efil_fail(job, EFIL_OUT_OF_REACH, "this grid's joined edges are too long to count across");
}

efil_status efil_layout_start_as(efil_layout *layout, const efil_problem *problem, bool turned,
                                 efil_job *job) {
    bool fits;
    EFIL_TRY(lay_out(layout, problem, turned, job, &fits));
    return fits ? solve_narrowest_strips(layout, job) : refuse(problem, job);
}

/* Bits that a sweep must carry, at worst. */
static int state_bits(const efil_lattice *lattice) {
    return (lattice->closes ? 4 : 2) * lattice->width + lattice->pin_count;
}

static void swap(efil_layout *a, efil_layout *b) {
    efil_layout held = *a;
    *a = *b;
    *b = held;
}

static efil_status choose(efil_layout *layout, efil_layout *other, const efil_problem *problem,
                          efil_job *job) {
    bool fits, other_fits;
    EFIL_TRY(lay_out(layout, problem, false, job, &fits));
    EFIL_TRY(lay_out(other, problem, true, job, &other_fits));
    if (!fits && !other_fits) return refuse(problem, job);
    if (!fits || (other_fits && state_bits(&other->lattice) < state_bits(&layout->lattice)))
        swap(layout, other);
    EFIL_TRY(solve_narrowest_strips(layout, job));
    const efil_lattice *first = &layout->lattice, *second = &other->lattice;
    if (!fits || !other_fits || !layout->strips.count || layout->has_no_parents ||
        second->pin_count != first->pin_count || second->width > first->width + MOST_EXTRA_COLUMNS ||
        !strips_fit(other, EFIL_MIN_SPAN, job) ||
        layout->states * SECONDS_PER_STATE < WORTH_TURNING * efil_strips_seconds(second, EFIL_MIN_SPAN))
        return EFIL_OK;
    EFIL_TRY(solve_narrowest_strips(other, job));
    /* Where nearly every state is reached, the narrower layout is better whatever the forecast. */
    if (other->has_no_parents || ldexp(other->states, second->width - first->width) < layout->states)
        swap(layout, other);
    return EFIL_OK;
}

efil_status efil_layout_start(efil_layout *layout, const efil_problem *problem, efil_job *job) {
    efil_layout other = {0};
    efil_status status = choose(layout, &other, problem, job);
    efil_layout_free(&other, job);
    return status;
}

efil_status efil_layout_widen(efil_layout *layout, double seconds, efil_job *job) {
    int span = layout->strips.span;
    while (span && strips_fit(layout, span + 1, job) &&
           efil_strips_seconds(&layout->lattice, span + 1) <= seconds)
        span++;
    return span > layout->strips.span && !layout->has_no_parents ? solve_strips(layout, span, job) : EFIL_OK;
}

void efil_layout_free(efil_layout *layout, efil_job *job) {
    efil_lattice_free(&layout->lattice, job);
    efil_strips_free(&layout->strips, job);
    efil_release(job, layout->forecast);
    layout->forecast = NULL;
}

double efil_layout_sweep_seconds(const efil_layout *layout, size_t memory) {
    const efil_lattice *lattice = &layout->lattice;
    double longer_numbers = 1 + (double)lattice->height * lattice->width / CELLS_PER_LIMB_COST;
    double fitting = log2((double)memory / BYTES_PER_STATE + 1), repeats = 0, states = 0;
    for (size_t layer = efil_first_listed_layer(lattice, EFIL_DOWN);
         layer <= efil_first_listed_layer(lattice, EFIL_UP); layer++) {
        states += exp2(layout->forecast[layer]);
        repeats += fmax(0, layout->forecast[layer] - fitting) / BITS_PER_REPEAT;
    }
    double seeding = exp2(__builtin_popcount(lattice->lines[0].free));
    return (states * longer_numbers * exp2(repeats) + 2 * seeding) * SECONDS_PER_STATE;
}

double efil_layout_edges_from(const efil_layout *layout, size_t layer) {
    return exp2(layout->forecast[layer] + layout->forecast[layer + 1] -
                EDGE_BITS_PER_COLUMN * layout->lattice.width);
}

double efil_layout_edges(const efil_layout *layout) {
    double edges = layout->states;
    for (size_t layer = 0; layer + 1 < efil_lattice_layers(&layout->lattice); layer++)
        edges += efil_layout_edges_from(layout, layer);
    return edges;
}
