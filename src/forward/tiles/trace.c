/* The population and the box of every generation within a step, from the tiles' tallies. */
#include "forward/tiles/tiles.h"

#include "base/array.h"
#include "base/memory.h"

enum { SIDE = EFIL_TILE_SIDE, MARGIN = EFIL_TILE_MARGIN };

/* More slack puts more tiles on the rim, and lets the box shrink further before all are looked at again. */
enum { RIM_SLACK = 4 };
/* A growing box leaves tiles on the rim for nothing, so it is found afresh after this many looks a tile. */
enum { LOOKS_PER_TILE = 8 };

efil_status efil_tiles_begin_trace(efil_tiles *plane, efil_job *job) {
    if (plane->trace) return EFIL_OK;
    plane->trace = efil_alloc(job, 1, sizeof *plane->trace);
    if (!plane->trace) return efil_failure(job);
    plane->trace->tallies = efil_alloc(job, plane->capacity, sizeof(efil_tile_tally));
    plane->stride = 0;
    return efil_job_status(job);
}

void efil_tiles_end_trace(efil_tiles *plane, efil_job *job) {
    if (!plane->trace) return;
    efil_release(job, plane->trace->tallies);
    efil_release(job, plane->trace->rim);
    efil_release(job, plane->trace);
    plane->trace = NULL;
}

typedef struct edges {
    int64_t left, top, right, bottom;
} edges;

static void widen_to_tile(const efil_tiles *plane, uint32_t index, edges boxes[MARGIN]) {
    const efil_tile_tally *tally = &plane->trace->tallies[index];
    uint64_t columns[MARGIN] = {0}, rows[MARGIN] = {0};
    for (int band = 0; band < EFIL_TALLY_BANDS; band++)
#pragma GCC unroll 8
        for (int i = 0; i < MARGIN; i++) {
            columns[i] |= tally->outlines[band][i];
            rows[i] |= (tally->outlines[band][i] & 0xFF) << band * EFIL_TALLY_ROWS;
        }
    int64_t x = plane->tiles[index].x * SIDE, y = plane->tiles[index].y * SIDE;
    for (int i = 0; i < plane->stride; i++) {
        if (!rows[i]) continue;
        efil_rows down = efil_rows_of(rows[i]), across = efil_rows_of(columns[i] >> MARGIN);
        edges old = boxes[i];
        boxes[i] = (edges){efil_min(old.left, x + across.first), efil_min(old.top, y + down.first),
                           efil_max(old.right, x + across.end), efil_max(old.bottom, y + down.end)};
    }
}

/* Puts on the rim those of the tiles made since the last call that are not within `inner`. */
static efil_status extend_rim(efil_tiles *plane, efil_job *job) {
    efil_tiles_trace *trace = plane->trace;
    for (; trace->sorted < plane->count; trace->sorted++) {
        const efil_tile *tile = &plane->tiles[trace->sorted];
        if (efil_rect_holds(trace->inner, (efil_rect){tile->x * SIDE, tile->y * SIDE, SIDE, SIDE})) continue;
        EFIL_TRY(EFIL_RESERVE(trace->rim, trace->rim_capacity, trace->rim_count + 1, job));
        trace->rim[trace->rim_count++] = trace->sorted;
    }
    return EFIL_OK;
}

/* The boxes of the tiles on the rim. Returns what they all have in common. */
static efil_rect measure_rim(const efil_tiles *plane, efil_rect boxes[MARGIN]) {
    edges found[MARGIN];
    for (int i = 0; i < MARGIN; i++) found[i] = (edges){INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};
    for (size_t i = 0; i < plane->trace->rim_count; i++) widen_to_tile(plane, plane->trace->rim[i], found);
    efil_rect common = {0};
    for (int i = 0; i < plane->stride; i++) {
        edges box = found[i];
        boxes[i] = box.left > box.right
                       ? (efil_rect){0}
                       : (efil_rect){box.left, box.top, box.right - box.left, box.bottom - box.top};
        common = i ? efil_rect_overlap(common, boxes[i]) : boxes[i];
    }
    return common;
}

void efil_tiles_forget_rim(efil_tiles_trace *trace, efil_rect inner) {
    trace->inner = inner.width > 0 && inner.height > 0 ? inner : (efil_rect){0};
    trace->rim_count = trace->sorted = 0;
    trace->looks = 0;
}

efil_status efil_tiles_take_samples(efil_tiles *plane, efil_job *job) {
    efil_tiles_trace *trace = plane->trace;
    efil_rect boxes[MARGIN];
    EFIL_TRY(extend_rim(plane, job));
    efil_rect common = measure_rim(plane, boxes);
    if (!efil_rect_holds(common, trace->inner)) {
        efil_tiles_forget_rim(trace, (efil_rect){0});
        return efil_tiles_take_samples(plane, job);
    }
    trace->looks += trace->rim_count;
    if (efil_rect_is_empty(trace->inner) || trace->looks > LOOKS_PER_TILE * (uint64_t)plane->count)
        efil_tiles_forget_rim(trace, efil_rect_grown(common, -RIM_SLACK));
    for (int i = 0; i < plane->stride; i++) {
        if (++trace->since_sample < trace->every) continue;
        trace->since_sample = 0;
        *trace->next++ = (efil_measurement){
            trace->populations[i],
            boxes[i].width ? efil_rect_moved(boxes[i], plane->left, plane->top) : (efil_rect){0}};
    }
    return EFIL_OK;
}
