#include "solve/beam/rewind.h"

#include "base/array.h"
#include "base/minmax.h"
#include "base/threads.h"

#include <math.h>
#include <string.h>

enum {
    BYTES_FOR_WORKER = 32 << 20, /* its trellis, and as much again left for variants */
    /* A fault must outweigh any ugly way round it, but beliefs need its odds to fit a float. */
    FAULT = 30 * EFIL_NAT,
    /* A window is solved along its length, so only its width makes it harder. Narrower tiles have more edges.
     */
    TILE_WIDTH = 28,
    TILE_LENGTH = 50,
    OVERLAP = 4,
    WHOLE_TORUS = 32, /* up to this side, tiles would be mostly seams */
    SMALLEST_RADIUS = 7,
    RADII = 5,                   /* of the windows that are placed at random */
    VARIANTS_FOR_EXPLORING = 30, /* for each such window in a step */
    FAULT_CLUSTER = 5,           /* faults this near each other share a window */
    JITTER = 2,                  /* of that window's centre, so that a second try differs */
    /* Spare variants cost only memory until there is a fault that the others do not cure. */
    SPARES_FOR_EACH = 8,
    FEWEST_SPARES = 100,
    /* Then they are followed in so many rounds, if they change the child this near to one of a few faults. */
    RESCUES = 3,
    FEWEST_RESCUERS = 8,
    MOST_RESCUED = 16,
    RESCUE_REACH = 2,
    BYTES_FOR_VARIANT = 1 << 18, /* with its spares and runners-up, at every depth that is remembered */
    MENDINGS = 2,                /* at a step's end; more cost time that a retreat could use */
    MOST_TROUBLE = 4,            /* more would crowd out the other tiles' variants */
    /* More faults than these, and one for so many live cells, are past mending. */
    FEW_FAULTS = 8,
    CELLS_FOR_FAULT = 16,
};

/* At a breadth of 1. Fitted to five-letter words: any more of one gains no more than the same time spent on
 * variants. */
static const efil_trellis_effort DRAFT = {8, 400, 16 * EFIL_NAT, 1, 0, false};
static const efil_trellis_effort POLISH = {8, 600, 17 * EFIL_NAT, EFIL_MOST_PARENTS, 12 * EFIL_NAT, true};
static const efil_trellis_effort FOLLOW = {8, 200, 16 * EFIL_NAT, 20, 12 * EFIL_NAT, true};
static const efil_trellis_effort MEND = {12, 800, 20 * EFIL_NAT, 16, 12 * EFIL_NAT, false};
/* A trellis's beam grows as this power of the breadth, between these breadths. */
static const double BEAM_POWER = 0.3, LEAST_BREADTH = 0.1, MOST_BREADTH = 16;

static void forget_level(efil_rewind_level *level, efil_job *job) {
    efil_bitmap_free(&level->cells, job);
    efil_variants_free(&level->variants, job);
    level->depth = 0;
}

static efil_rewind_level *level_at(efil_rewind *beam, int depth) {
    return depth ? &beam->levels[depth % EFIL_REWIND_MEMORY] : &beam->start;
}

/* Takes over the variants that were found. */
static efil_status remember_level(efil_rewind *beam) {
    efil_rewind_level *level = level_at(beam, beam->front.depth);
    forget_level(level, beam->job);
    EFIL_TRY(efil_front_save(&beam->front, beam->front.area, beam->job, &level->cells));
    level->depth = beam->front.depth;
    return efil_variants_move(&beam->found, &level->variants, beam->job);
}

efil_status efil_rewind_open(efil_rewind *beam, const efil_board *board, efil_rect frame, int64_t margin,
                             efil_energy *energy, uint64_t seed, efil_job *job) {
    *beam = (efil_rewind){
        .job = job,
        .energy = energy,
        .random = efil_random_stream(seed, 0),
        .workers = efil_job_threads_up_to(job, (double)efil_memory_left(job) / BYTES_FOR_WORKER + 1)};
    if (!beam->energy) return efil_failure(job);
    efil_energy_price_faults(beam->energy, FAULT);
    EFIL_TRY(efil_front_init(&beam->front, board, frame, margin, beam->energy, job));
    beam->trouble = efil_alloc(job, efil_trouble_tiles(&beam->front), sizeof *beam->trouble);
    beam->marks = efil_alloc(job, efil_front_size(&beam->front), sizeof *beam->marks);
    beam->trellises = efil_alloc(job, (size_t)beam->workers, sizeof *beam->trellises);
    return beam->trouble && beam->marks && beam->trellises ? remember_level(beam) : efil_failure(job);
}

void efil_rewind_close(efil_rewind *beam) {
    efil_job *job = beam->job;
    for (int i = 0; beam->trellises && i < beam->workers; i++) efil_trellis_free(&beam->trellises[i], job);
    for (size_t i = 0; i < beam->task_count; i++) efil_variants_free(&beam->tasks[i].found, job);
    for (int i = 0; i < EFIL_REWIND_MEMORY; i++) forget_level(&beam->levels[i], job);
    forget_level(&beam->start, job);
    efil_variants_free(&beam->found, job);
    efil_front_free(&beam->front, job);
    efil_release(job, beam->trellises);
    efil_release(job, beam->tasks);
    efil_release(job, beam->marks);
    efil_release(job, beam->trouble);
    efil_release(job, beam->energy);
    *beam = (efil_rewind){0};
}

void efil_rewind_retreat(efil_rewind *beam, int depth) {
    if (depth <= 0 || level_at(beam, depth)->depth != depth) {
        depth = 0;
        memset(beam->trouble, 0, efil_trouble_tiles(&beam->front));
        for (size_t i = 0; i < efil_front_size(&beam->front); i++)
            beam->front.flags[i] &= (uint8_t)~EFIL_MISSED;
    }
    efil_front_load(&beam->front, &level_at(beam, depth)->cells, beam->front.area, depth);
}

efil_status efil_rewind_resume(efil_rewind *beam, const efil_bitmap *cells, efil_rect frame, int depth) {
    efil_front_load(&beam->front, cells, frame, depth);
    return remember_level(beam);
}

/* ---- Windows ---- */

static void solve_task(void *context, size_t index, int worker) {
    const efil_rewind *beam = context;
    efil_rewind_task_solve(&beam->tasks[index], &beam->front, &beam->trellises[worker], beam->job);
}

static efil_status add_task(efil_rewind *beam, efil_rect rect, const efil_variant *variant,
                            efil_trellis_effort effort) {
    rect = efil_front_fit(&beam->front, rect);
    if (efil_rect_is_empty(rect)) return EFIL_OK;
    EFIL_TRY(EFIL_RESERVE(beam->tasks, beam->task_capacity, beam->task_count + 1, beam->job));
    effort.beam =
        (int)(effort.beam * pow(fmin(fmax(beam->breadth, LEAST_BREADTH), MOST_BREADTH), BEAM_POWER));
    effort.faultless &= !beam->lenient;
    beam->tasks[beam->task_count++] = (efil_rewind_task){rect, variant, effort, {0}};
    return EFIL_OK;
}

static efil_status run_tasks(efil_rewind *beam) {
    if (!beam->task_count) return EFIL_OK;
    EFIL_TRY(efil_parallel_for(beam->job, beam->workers, beam->task_count, solve_task, beam));
    for (size_t i = 0; i < beam->task_count; i++)
        EFIL_TRY(efil_variants_move(&beam->tasks[i].found, &beam->found, beam->job));
    beam->task_count = 0;
    for (int i = 0; i < beam->workers; i++) {
        beam->work += beam->trellises[i].work;
        beam->trellises[i].work = 0;
    }
    return EFIL_OK;
}

static efil_status run_and_adopt(efil_rewind *beam) {
    EFIL_TRY(run_tasks(beam));
    return efil_variants_adopt(&beam->found, &beam->front, beam->marks, beam->job);
}

static efil_rect tile_for(efil_rect box) {
    return box.width > box.height ? (efil_rect){0, 0, TILE_LENGTH, TILE_WIDTH}
                                  : (efil_rect){0, 0, TILE_WIDTH, TILE_LENGTH};
}

static void mark_drafted(efil_front *front, efil_rect rect) {
    for (int64_t y = rect.top; y < rect.top + rect.height; y++)
        for (int64_t x = rect.left; x < rect.left + rect.width; x++)
            front->flags[efil_front_at(front, (int)x, (int)y)] &= (uint8_t)~EFIL_UNDRAFTED;
}

/* In four rounds, so that the tiles that are solved together lie apart. Each overlaps its neighbours, whose
 * edges were chosen without knowing what lay beyond. */
static efil_status draft(efil_rewind *beam, efil_rect box) {
    efil_front *front = &beam->front;
    efil_rect tile = tile_for(box);
    int64_t across = (box.width + tile.width - 1) / tile.width,
            down = (box.height + tile.height - 1) / tile.height;
    if (front->wraps) across += across % 2, down += down % 2;
    if (beam->whole.width) across = down = 1, box = beam->whole;
    for (int round = 0; round < 4; round++) {
        for (int64_t row = round / 2; row < down; row += 2)
            for (int64_t column = round % 2; column < across; column += 2)
                EFIL_TRY(add_task(beam,
                                  efil_rect_grown(efil_rect_tile(box, across, down, column, row), OVERLAP),
                                  NULL, DRAFT));
        size_t tiles = beam->task_count;
        EFIL_TRY(run_tasks(beam));
        for (size_t i = 0; i < tiles; i++) mark_drafted(front, beam->tasks[i].rect);
        for (size_t i = 0; i < beam->found.count; i++)
            efil_front_flip(front, beam->found.items[i].cells, beam->found.items[i].count);
        efil_variants_free(&beam->found, beam->job);
    }
    mark_drafted(front, front->open);
    return EFIL_OK;
}

static int64_t random_below(efil_rewind *beam, int64_t bound) {
    return (int64_t)efil_random_below(&beam->random, (uint64_t)bound);
}

/* How a side is covered by tiles of some length, at a random offset unless one covers it. */
typedef struct covering {
    int64_t first, stride, end;
} covering;

static covering cover(efil_rewind *beam, int64_t start, int64_t length, int64_t tile) {
    int64_t stride = tile - OVERLAP;
    if (beam->front.wraps) return (covering){random_below(beam, stride), stride, length};
    if (length <= tile) return (covering){start, tile, start + 1};
    return (covering){start - random_below(beam, stride), stride, start + length - OVERLAP};
}

/* Solves the whole again, in tiles whose edges fall somewhere new. That also finds its runners-up. */
static efil_status polish(efil_rewind *beam, efil_rect box) {
    efil_rect tile = tile_for(box);
    if (beam->whole.width) {
        EFIL_TRY(add_task(beam, beam->whole, NULL, POLISH));
        return run_and_adopt(beam);
    }
    if (beam->front.wraps) tile = efil_front_fit(&beam->front, tile);
    covering across = cover(beam, box.left, box.width, tile.width),
             down = cover(beam, box.top, box.height, tile.height);
    for (int64_t y = down.first; y < down.end; y += down.stride)
        for (int64_t x = across.first; x < across.end; x += across.stride)
            EFIL_TRY(add_task(beam, (efil_rect){x, y, tile.width, tile.height}, NULL, POLISH));
    return run_and_adopt(beam);
}

static efil_rect window_around(efil_rewind *beam, efil_rect centre) {
    return efil_rect_grown(centre, SMALLEST_RADIUS + random_below(beam, RADII));
}

/* Small windows have runners-up that a large one's beam has no room for. */
static efil_status explore(efil_rewind *beam, efil_rect box, size_t windows) {
    for (size_t i = 0; i < windows; i++) {
        efil_rect centre = {box.left + random_below(beam, box.width),
                            box.top + random_below(beam, box.height), 1, 1};
        EFIL_TRY(add_task(beam, window_around(beam, centre), NULL, POLISH));
    }
    return run_and_adopt(beam);
}

static void mark_rect(efil_rewind *beam, efil_rect rect) {
    for (int64_t y = rect.top; y < rect.top + rect.height; y++)
        for (int64_t x = rect.left; x < rect.left + rect.width; x++)
            beam->marks[efil_front_at(&beam->front, (int)x, (int)y)] = 1;
}

static void clear_marks(efil_rewind *beam) {
    memset(beam->marks, 0, efil_front_size(&beam->front) * sizeof *beam->marks);
}

/* A wide beam on a window around each cluster of faults. */
static efil_status mend(efil_rewind *beam, efil_rect box) {
    efil_front *front = &beam->front;
    if (!front->faults || beam->lenient || efil_rewind_is_hopeless(beam)) return EFIL_OK;
    for (int y = (int)box.top; y < box.top + box.height; y++)
        for (int x = (int)box.left; x < box.left + box.width; x++) {
            if (!efil_front_is_fault(front, x, y) || beam->marks[efil_front_at(front, x, y)]) continue;
            mark_rect(beam, efil_rect_grown((efil_rect){x, y, 1, 1}, FAULT_CLUSTER));
            efil_rect centre = {x - JITTER + random_below(beam, 2 * JITTER + 1),
                                y - JITTER + random_below(beam, 2 * JITTER + 1), 1, 1};
            EFIL_TRY(add_task(beam, window_around(beam, centre), NULL, MEND));
        }
    clear_marks(beam);
    return run_and_adopt(beam);
}

static efil_status add_variant_task(efil_rewind *beam, const efil_variant *variant) {
    return add_task(beam, beam->whole.width ? beam->whole : efil_rect_of_variant(&beam->front, variant),
                    variant, FOLLOW);
}

/* Strikes off the faults that a parent found since `first` would cure, and returns how many are left. */
static size_t drop_cured(efil_rewind *beam, size_t first, efil_front_cell *faults, size_t count) {
    for (size_t i = first; i < beam->found.count && count; i++) {
        const efil_variant *cure = &beam->found.items[i];
        if (cure->energy >= 0) continue;
        int64_t before = beam->front.faults;
        efil_front_flip(&beam->front, cure->cells, cure->count);
        for (size_t j = count; j-- > 0 && beam->front.faults < before;)
            if (!efil_front_is_fault(&beam->front, efil_cell_x(faults[j]), efil_cell_y(faults[j])))
                faults[j] = faults[--count];
        efil_front_flip(&beam->front, cure->cells, cure->count);
    }
    return count;
}

/* Queues up to `most` variants, from `*next` on, that change the child at a marked cell. */
static efil_status add_rescuers(efil_rewind *beam, const efil_variants *variants, size_t *next, size_t most) {
    for (; *next < variants->count && beam->task_count < most; ++*next) {
        const efil_variant *variant = &variants->items[*next];
        size_t i = efil_variant_first_at(variant, beam->front.depth - 1);
        while (i < variant->count && !beam->marks[efil_front_place(&beam->front, variant->cells[i])]) i++;
        if (i < variant->count) EFIL_TRY(add_variant_task(beam, variant));
    }
    return EFIL_OK;
}

/* Finds the parents of the best variants, and of spare ones near a fault that those do not cure. All are
 * stated against the child as it is, so none is adopted before the end. */
static efil_status follow(efil_rewind *beam, efil_rect box, const efil_variants *variants, size_t most) {
    efil_front_cell faults[MOST_RESCUED];
    size_t next = 0, count = 0;
    for (int y = (int)box.top;
         y < box.top + box.height && beam->front.faults <= MOST_RESCUED && !beam->lenient; y++)
        for (int x = (int)box.left; x < box.left + box.width; x++)
            if (efil_front_is_fault(&beam->front, x, y))
                faults[count++] = efil_front_cell_at(&beam->front, 0, x, y);
    for (; next < efil_min(most, variants->count); next++)
        EFIL_TRY(add_variant_task(beam, &variants->items[next]));
    for (int round = 0; round < RESCUES && beam->task_count; round++) {
        size_t first = beam->found.count;
        EFIL_TRY(run_tasks(beam));
        count = drop_cured(beam, first, faults, count);
        if (!count) break;
        for (size_t i = 0; i < count; i++)
            mark_rect(beam, efil_rect_grown((efil_rect){efil_cell_x(faults[i]), efil_cell_y(faults[i]), 1, 1},
                                            RESCUE_REACH));
        EFIL_TRY(add_rescuers(beam, variants, &next, most / 2 + FEWEST_RESCUERS));
        clear_marks(beam);
    }
    return run_and_adopt(beam);
}

/* ---- A step ---- */

static void note_trouble(efil_rewind *beam) {
    const efil_front *front = &beam->front;
    for (int y = 0; y < front->area.height; y++)
        for (int x = 0; x < front->area.width; x++) {
            if (!efil_front_is_fault(front, x, y)) continue;
            for (int near = 0; near < 9; near++) {
                efil_front_cell cell =
                    efil_front_cell_at(front, 0, x + (near % 3 - 1) * EFIL_TROUBLE_TILE * 3 / 4,
                                       y + (near / 3 - 1) * EFIL_TROUBLE_TILE * 3 / 4);
                beam->marks[efil_trouble_tile(front, efil_cell_x(cell), efil_cell_y(cell))] = 1;
            }
        }
    for (size_t tile = 0; tile < efil_trouble_tiles(front); tile++) {
        beam->trouble[tile] =
            (uint8_t)efil_min(beam->trouble[tile] + beam->marks[tile], (unsigned)MOST_TROUBLE);
        beam->marks[tile] = 0;
    }
}

/* Changes the child to what the parent really becomes. */
static void accept_faults(efil_front *front) {
    for (int y = 0; y < front->area.height; y++)
        for (int x = 0; x < front->area.width; x++)
            if (efil_front_is_fault(front, x, y))
                efil_front_flip(front, &(efil_front_cell){efil_front_cell_at(front, front->depth - 1, x, y)},
                                1);
}

void efil_rewind_allow_faults(efil_rewind *beam, int price) {
    beam->lenient = true;
    efil_energy_price_faults(beam->energy, price);
    if (beam->front.depth == 0) beam->front.miss = price;
}

bool efil_rewind_is_hopeless(const efil_rewind *beam) {
    return beam->front.faults > FEW_FAULTS + (int64_t)beam->population / CELLS_FOR_FAULT;
}

/* Just past the band of rows or columns with the fewest of the child's cells. A window's rim is chosen with
 * the least foresight, so it does best where there is the least to choose. */
static int past_emptiest_band(const efil_front *front, bool columns) {
    int length = (int)(columns ? front->area.height : front->area.width), best = 0, fewest = INT32_MAX;
    for (int end = 0; end < (columns ? front->area.width : front->area.height); end++) {
        int count = 0;
        for (int line = end - EFIL_CUTOUT_RIM - 1; line < end; line++)
            for (int i = 0; i < length; i++)
                count +=
                    front->flags[columns ? efil_front_at(front, line, i) : efil_front_at(front, i, line)] &
                    EFIL_CHILD_LIVES;
        if (count < fewest) fewest = count, best = end;
    }
    return best;
}

static efil_status find_parent(efil_rewind *beam, efil_rect box, const efil_variants *variants, size_t most) {
    const efil_front *front = &beam->front;
    if (front->wraps && efil_max(box.width, box.height) <= WHOLE_TORUS)
        beam->whole = (efil_rect){past_emptiest_band(front, true), past_emptiest_band(front, false),
                                  box.width - EFIL_CUTOUT_RIM, box.height - EFIL_CUTOUT_RIM};
    EFIL_TRY(draft(beam, box));
    EFIL_TRY(polish(beam, box));
    EFIL_TRY(mend(beam, box));
    EFIL_TRY(follow(beam, box, variants, most));
    EFIL_TRY(explore(beam, box, most / VARIANTS_FOR_EXPLORING));
    for (int tries = 0; tries < MENDINGS; tries++) EFIL_TRY(mend(beam, box));
    return EFIL_OK;
}

efil_status efil_rewind_step(efil_rewind *beam) {
    efil_front *front = &beam->front;
    const efil_variants *variants = &level_at(beam, front->depth)->variants;
    efil_rect box;
    beam->population = efil_front_go_back(front, &box);
    size_t most = (size_t)fmin(beam->breadth * (double)beam->population + 1,
                               (double)efil_memory_left(beam->job) / BYTES_FOR_VARIANT);
    if (efil_rect_is_empty(box))
        mark_drafted(front, front->open);
    else
        EFIL_TRY(find_parent(beam, box, variants, most));
    if (beam->lenient) accept_faults(front);
    if (front->faults) {
        note_trouble(beam);
        efil_variants_free(&beam->found, beam->job);
        return EFIL_OK;
    }
    efil_variant_choice choice = {most, beam->lenient ? 0 : SPARES_FOR_EACH * most + FEWEST_SPARES,
                                  beam->trouble, beam->lenient && front->depth == 1};
    EFIL_TRY(efil_variants_choose(&beam->found, front, choice, beam->marks, beam->job));
    return remember_level(beam);
}
