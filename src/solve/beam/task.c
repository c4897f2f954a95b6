#include "solve/beam/task.h"

#include "base/minmax.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

enum {
    RIM = EFIL_CUTOUT_RIM,
    /* How far from a change in the child its parent may change. A crowded child has few parents, and they
     * differ over long distances: halving this costs as much depth as halving the time. */
    LEEWAY = 12,
    /* How far from its child's cells a parent's may lie. One more is a fifth slower, and no deeper. */
    SPARK = 2,
};

/* The shortest run of a front's side, perhaps wrapping, that holds all that is used. */
static void span_of(const bool *used, int64_t size, int64_t *start, int64_t *length) {
    int64_t first = 0, widest = 0;
    while (!used[first]) first++;
    for (int64_t at = first + 1, last = first; at <= first + size; at++) {
        if (!used[at < size ? at : at - size]) continue;
        if (at - last > widest) widest = at - last, *start = at % size;
        last = at;
    }
    *length = size - widest + 1;
}

efil_rect efil_rect_of_variant(const efil_front *front, const efil_variant *variant) {
    bool columns[EFIL_FRONT_SIDE] = {0}, rows[EFIL_FRONT_SIDE] = {0};
    int64_t left = INT_MAX, top = INT_MAX, right = 0, bottom = 0;
    for (size_t i = efil_variant_first_at(variant, front->depth - 1); i < variant->count; i++) {
        int x = efil_cell_x(variant->cells[i]), y = efil_cell_y(variant->cells[i]);
        columns[x] = rows[y] = true;
        left = efil_min(left, x), right = efil_max(right, x), top = efil_min(top, y),
        bottom = efil_max(bottom, y);
    }
    assert(left <= right);
    efil_rect box = {left, top, right - left + 1, bottom - top + 1};
    if (front->wraps) {
        span_of(columns, front->area.width, &box.left, &box.width);
        span_of(rows, front->area.height, &box.top, &box.height);
    }
    return efil_rect_grown(box, LEEWAY);
}

/* Every cell within some distance of one in `rows`. */
static void dilate(const uint64_t *rows, int height, int by, uint64_t *near) {
    for (int y = 0; y < height; y++) {
        near[y] = 0;
        for (int v = efil_max(y - by, 0); v <= efil_min(y + by, height - 1); v++) near[y] |= rows[v];
        for (int i = 0; i < by; i++) near[y] |= near[y] << 1 | near[y] >> 1;
    }
}

/* Changes the window's child to the variant's, and frees only the cells near what changed. */
static void apply_variant(const efil_front *front, const efil_rewind_task *work, efil_cutout *window) {
    uint64_t changed[EFIL_CUTOUT_SIDE] = {0}, near[EFIL_CUTOUT_SIDE];
    const efil_variant *variant = work->variant;
    int width = (int)front->area.width, height = (int)front->area.height;
    for (size_t i = efil_variant_first_at(variant, front->depth - 1); i < variant->count; i++) {
        /* On a torus a window's rim may show a cell twice. */
        int left = (efil_cell_x(variant->cells[i]) - (int)work->rect.left + RIM + 2 * width) % width;
        int top = (efil_cell_y(variant->cells[i]) - (int)work->rect.top + RIM + 2 * height) % height;
        for (int y = top; y < window->height; y += height)
            for (int x = left; x < window->width; x += width) changed[y] |= (uint64_t)1 << x;
    }
    dilate(changed, window->height, LEEWAY, near);
    for (int y = 0; y < window->height; y++) {
        window->child[y] ^= changed[y];
        if (!window->wraps) window->free[y] &= near[y];
    }
}

/* A parent has little use for cells far from any of its child's. Returns whether any are left free. */
static bool fix_empty_space(efil_cutout *window) {
    uint64_t near[EFIL_CUTOUT_SIDE], any = 0;
    dilate(window->child, window->height, SPARK, near);
    for (int y = 0; y < window->height; y++) any |= window->free[y] &= near[y] | window->parent[y];
    return any;
}

static efil_status note_parent(const efil_front *front, efil_rewind_task *work, const efil_cutout *window,
                               const efil_cutout_parent *parent, int energy, efil_job *job) {
    size_t inherited = work->variant ? work->variant->count : 0, own = 0;
    for (int y = 0; y < window->height; y++)
        own += (size_t)__builtin_popcountll((parent->rows[y] ^ window->parent[y]) & window->free[y]);
    if (!own) return EFIL_OK;
    efil_variant *made = efil_variants_add(&work->found, inherited + own, job);
    if (!made) return efil_failure(job);
    if (inherited) memcpy(made->cells, work->variant->cells, inherited * sizeof *made->cells);
    made->count = (uint32_t)inherited;
    made->energy = energy;
    made->may_part = !inherited;
    for (int y = 0; y < window->height; y++)
        for (uint64_t rest = (parent->rows[y] ^ window->parent[y]) & window->free[y]; rest; rest &= rest - 1)
            made->cells[made->count++] =
                efil_front_cell_at(front, front->depth, (int)work->rect.left - RIM + __builtin_ctzll(rest),
                                   (int)work->rect.top - RIM + y);
    efil_sort_cells(made->cells + inherited, own);
    return EFIL_OK;
}

static int energy_of_misses(const efil_front *front, const efil_variant *variant) {
    int energy = 0;
    for (size_t i = 0; i < variant->count && efil_cell_depth(variant->cells[i]) == 0; i++)
        energy += front->flags[efil_front_place(front, variant->cells[i])] & EFIL_MISSED ? -front->miss
                                                                                         : front->miss;
    return energy;
}

void efil_rewind_task_solve(efil_rewind_task *work, const efil_front *front, efil_trellis *trellis,
                            efil_job *job) {
    efil_cutout window;
    efil_front_cut(front, work->rect, &window);
    int faults, before = efil_cutout_energy(&window, front->energy, &faults);
    work->effort.faultless &= !faults;
    if (work->variant) {
        apply_variant(front, work, &window);
        before -= energy_of_misses(front, work->variant);
    }
    if (!window.wraps && !front->energy->blocks[0].result && !fix_empty_space(&window)) return;
    if (efil_trellis_solve(trellis, &window, front->energy, work->effort, job) != EFIL_OK) return;
    for (int i = 0; i < trellis->parent_count; i++) {
        int energy = trellis->parents[i].energy - before;
        if (energy > EFIL_WIDEST_GAP && work->effort.parents > 1) break;
        if (note_parent(front, work, &window, &trellis->parents[i], energy, job) != EFIL_OK) return;
    }
}
