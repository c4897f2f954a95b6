#include "objects/separation/ash.h"

#include "base/array.h"
#include "base/minmax.h"
#include "board/islands.h"
#include "board/topology.h"
#include "objects/separation/padded.h"

#include <assert.h>
#include <string.h>

/* Periods are tried in these steps. The first has nearly all ships, and the second nearly all oscillators. */
enum { SHORT_PERIOD = 4, USUAL_PERIOD = EFIL_USUAL_PERIOD, PERIOD_FACTOR = 4 };

/* How far beyond its box a periodic pattern may range. More would make every long try dearer. */
enum { WIDEST_MARGIN = 256 };
enum { GENERATIONS_PER_CHECK = 4 };

typedef struct efil_island_path {
    efil_path path;
    efil_cycle cycle;
    size_t island;
} efil_island_path;

void efil_separator_init(efil_separator *separator, const efil_rule *rule) {
    *separator = (efil_separator){0};
    efil_catalogue_init(&separator->catalogue, rule);
    efil_stepper_init(&separator->stepper, rule);
}

void efil_separator_free(efil_separator *separator, efil_job *job) {
    efil_catalogue_free(&separator->catalogue, job);
    efil_release(job, separator->ash.pieces);
    efil_stepper_free(&separator->stepper, job);
    efil_bitmap_free(&separator->cells, job);
    efil_bitmap_free(&separator->later, job);
    efil_bitmap_free(&separator->envelope, job);
    efil_release(job, separator->paths);
}

static efil_status step_later(efil_separator *separator, const efil_topology *grid, efil_job *job) {
    if (grid) return efil_stepper_advance(&separator->stepper, grid, &separator->later, 1, NULL, job);
    efil_bitmap earlier = separator->later, *next = &separator->stepper.spare;
    EFIL_TRY(efil_bitmap_reuse(next, earlier.width, earlier.height, job));
    EFIL_SIMD_PICK(efil_step_padded, job->budget.simd)(&separator->stepper.circuit, &earlier, next);
    separator->later = *next;
    *next = earlier;
    return EFIL_OK;
}

static efil_status find_envelope(efil_separator *separator, const efil_topology *grid, uint64_t generations,
                                 efil_job *job) {
    const efil_bitmap *cells = &separator->cells;
    size_t words = cells->stride * (size_t)cells->height;
    EFIL_TRY(efil_bitmap_reuse(&separator->later, cells->width, cells->height, job));
    EFIL_TRY(efil_bitmap_reuse(&separator->envelope, cells->width, cells->height, job));
    memcpy(separator->later.words, cells->words, words * sizeof(uint64_t));
    memcpy(separator->envelope.words, cells->words, words * sizeof(uint64_t));
    for (uint64_t age = 1; age < generations; age++) {
        EFIL_TRY(step_later(separator, grid, job));
        uint64_t *restrict envelope = separator->envelope.words;
        const uint64_t *restrict later = separator->later.words;
        for (size_t i = 0; i < words; i++) envelope[i] |= later[i];
        if (age % GENERATIONS_PER_CHECK == 0) EFIL_TRY(efil_check(job));
    }
    return EFIL_OK;
}

static int margin_for(uint64_t generations) {
    return (int)efil_min(generations, (uint64_t)WIDEST_MARGIN) + EFIL_PADDING;
}

efil_status efil_separate_cells(efil_separator *separator, efil_rect frame, const efil_topology *topology,
                                uint64_t generations, uint64_t patience, efil_job *job, bool *all_periodic) {
    EFIL_TRY(find_envelope(separator, topology, generations, job));
    /* What has come too near the edges has not been stepped rightly. */
    if (!topology && generations > WIDEST_MARGIN &&
        !efil_rect_holds(efil_rect_grown((efil_rect){0, 0, frame.width, frame.height}, -EFIL_PADDING),
                         efil_bitmap_box(&separator->envelope))) {
        assert(all_periodic);
        *all_periodic = false;
        return EFIL_OK;
    }
    efil_enveloped pattern = {&separator->cells, &separator->envelope, topology, frame.left, frame.top};
    return efil_take_clusters(&pattern, patience, &separator->catalogue, job, &separator->ash, all_periodic);
}

efil_status efil_separate(efil_separator *separator, const efil_board *board, efil_rect box,
                          uint64_t generations, uint64_t patience, efil_job *job, bool *all_periodic) {
    efil_rect frame = efil_rect_grown(box, margin_for(generations));
    bool meets_edges = board->topology.surface != EFIL_PLANE &&
                       (generations > WIDEST_MARGIN || !efil_rect_holds(board->frame, frame));
    efil_topology grid;
    if (meets_edges) {
        efil_rect along = frame;
        frame = board->frame;
        grid = efil_topology_cut(&board->topology, along, &frame);
    }
    EFIL_TRY(efil_bitmap_blank(&separator->cells, frame.width, frame.height, job));
    efil_board_paint(board, frame.left, frame.top, &separator->cells);
    return efil_separate_cells(separator, frame, meets_edges ? &grid : NULL, generations, patience, job,
                               all_periodic);
}

static efil_status add_path(efil_separator *separator, efil_island_path path, efil_job *job) {
    EFIL_TRY(EFIL_RESERVE(separator->paths, separator->path_capacity, separator->path_count + 1, job));
    separator->paths[separator->path_count++] = path;
    return EFIL_OK;
}

/* A path for each ship among the pieces from `first` on, and one for all the rest. */
static efil_status add_paths(efil_separator *separator, size_t first, efil_job *job) {
    efil_path rest = efil_path_of((efil_cycle){0});
    for (size_t i = first; i < separator->ash.count; i++) {
        efil_piece_of_ash piece = separator->ash.pieces[i];
        const efil_motion *motion = &separator->catalogue.entries[piece.entry].motion;
        if (efil_cycle_moves(motion->cycle))
            EFIL_TRY(add_path(
                separator,
                (efil_island_path){efil_path_moved(motion->path, piece.x, piece.y, 0), motion->cycle, first},
                job));
        else
            efil_path_widen(&rest, efil_piece_extent(&separator->catalogue, piece), 0);
    }
    return add_path(separator, (efil_island_path){.path = rest}, job);
}

/* Ships of one island and one speed have kept apart for the longer period. If the shorter divides it, they
 * always will. */
static bool fly_together(const efil_island_path *one, const efil_island_path *other) {
    efil_cycle a = one->cycle, b = other->cycle;
    return one->island == other->island && a.period && b.period &&
           efil_max(a.period, b.period) % efil_min(a.period, b.period) == 0 &&
           a.dx * (int64_t)b.period == b.dx * (int64_t)a.period &&
           a.dy * (int64_t)b.period == b.dy * (int64_t)a.period;
}

static efil_status ships_escape(const efil_separator *separator, const efil_ash_effort *effort, efil_job *job,
                                bool *escape) {
    const efil_island_path *end = separator->paths + separator->path_count;
    *escape = false;
    for (const efil_island_path *one = separator->paths; one < end; one++) {
        for (size_t i = 0; i < effort->escaping_count; i++)
            if (efil_last_meeting(&one->path, &effort->escaping[i]) >= 0) return EFIL_OK;
        if (!one->cycle.period) continue;
        for (const efil_island_path *other = separator->paths; other < end; other++)
            if (!fly_together(one, other) && efil_last_meeting(&one->path, &other->path) >= 0) return EFIL_OK;
        EFIL_TRY(efil_check(job));
    }
    *escape = true;
    return EFIL_OK;
}

static efil_status try_period(efil_separator *separator, const efil_board *board, efil_rect box,
                              uint64_t period, const efil_ash_effort *effort, efil_job *job, bool *periodic) {
    double area = efil_rect_area(efil_rect_grown(box, margin_for(period)));
    size_t first = separator->ash.count;
    *periodic = false;
    if (area * (double)period > effort->cell_updates) return EFIL_OK;
    EFIL_TRY(efil_separate(separator, board, box, period, period, job, periodic));
    if (*periodic) return add_paths(separator, first, job);
    separator->ash.count = first;
    return EFIL_OK;
}

static efil_status try_periods(efil_separator *separator, const efil_board *board, efil_rect box,
                               uint64_t longest, const efil_ash_effort *effort, efil_job *job,
                               bool *periodic) {
    EFIL_TRY(try_period(separator, board, box, SHORT_PERIOD, effort, job, periodic));
    for (uint64_t period = USUAL_PERIOD; period <= longest && !*periodic; period *= PERIOD_FACTOR)
        EFIL_TRY(try_period(separator, board, box, period, effort, job, periodic));
    return EFIL_OK;
}

/* Islands are two margins apart, so only their ships can meet, and each is tried alone. */
static efil_status try_islands(efil_separator *separator, const efil_board *board, efil_rect box,
                               uint64_t longest, const efil_ash_effort *effort, efil_job *job,
                               bool *periodic) {
    int reach = (2 * margin_for(longest) + EFIL_BLOCK_SIDE - 1) / EFIL_BLOCK_SIDE;
    if (efil_max(box.width, box.height) <= (int64_t)reach * EFIL_BLOCK_SIDE)
        return try_periods(separator, board, box, longest, effort, job, periodic);
    efil_islands islands;
    efil_status status = efil_find_islands(board, box, reach, job, &islands);
    *periodic = true;
    for (size_t first = 0, end; first < islands.count && *periodic && status == EFIL_OK; first = end) {
        efil_board *island;
        end = efil_island_end(&islands, first);
        status = efil_island_board(&islands, first, end, islands.blocks[first].island, board, job, &island);
        if (status == EFIL_OK) status = efil_board_box(island, job, &box);
        if (status == EFIL_OK) status = try_periods(separator, island, box, longest, effort, job, periodic);
        efil_board_release(island, job);
    }
    efil_islands_free(&islands, job);
    return status;
}

efil_status efil_prove_ash(efil_separator *separator, const efil_board *board, efil_rect box,
                           const efil_ash_effort *effort, efil_job *job, bool *settled) {
    *settled = false;
    for (uint64_t period = USUAL_PERIOD; period <= effort->longest_period && !*settled;
         period *= PERIOD_FACTOR) {
        separator->ash.count = separator->path_count = 0;
        EFIL_TRY(try_islands(separator, board, box, period, effort, job, settled));
        if (*settled) EFIL_TRY(ships_escape(separator, effort, job, settled));
    }
    return EFIL_OK;
}
