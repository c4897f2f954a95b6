/* One frontier starts at the top and one at the bottom, and the smaller always moves next. A frontier swells
 * while it crosses an empty region, so they tend to meet in the middle of the worst one.
 *
 * If a layer outgrows the memory, one cell of its new row is fixed dead and then live, and the rest of the
 * count is done for each of these two *slices*.
 *
 * Peers take each step together, and decide everything by what they hold between them. */
#include "backward/count/lists/lists.h"

#include "backward/count/lists/advance.h"
#include "backward/count/lists/sharing.h"
#include "backward/count/symmetry.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From each bucket, to choose where to slice. More would give more even slices. */
enum { BLOCKS_SAMPLED = 64 };

/* A step that may have to be saved is taken in pieces, of which a stop loses one. Smaller pieces leave more
 * blocks half full, and threads idle. */
enum { LEAST_STATES_FOR_PIECES = 1 << 15, LEAST_PIECE_BUCKETS = 16, PIECE_BUCKETS_PER_THREAD = 8 };

typedef struct sweep {
    efil_lattice *lattice;
    const efil_layout *layout;
    efil_sweeper *sweeper;
    efil_natural *total;
    efil_job *job;
    efil_snapshot *snapshot; /* may be NULL */
    efil_peers *peers;       /* likewise */
    size_t threads;          /* the most that a peer has */
} sweep;

/* By direction. A frontier is NULL until it is seeded, and `made` holds it unless it is an outer slice's. */
typedef struct ends {
    const efil_frontier *frontiers[2];
    efil_frontier made[2];
    double done, share; /* of the whole count: what is finished, and what this slice has left */
    const struct ends *outer;
    /* The step in hand has taken so many buckets, and unless it is the join, has made `next`. */
    size_t buckets_done;
    efil_frontier next;
    /* Once it is sliced: the cell as a mask, its row, and its value in the slice in hand. */
    size_t cell, row, value;
} ends;

static efil_status meet(const sweep *sweeping, const ends *outer);

/* ---- Saving ---- */

static void write_ends(const ends *at, efil_snapshot *snapshot) {
    if (at->outer) write_ends(at->outer, snapshot);
    for (int i = 0; i < 2; i++) {
        efil_snapshot_put_size(snapshot, at->frontiers[i] == &at->made[i]);
        if (at->frontiers[i] == &at->made[i]) efil_frontier_save(&at->made[i], snapshot);
    }
    efil_snapshot_put(snapshot, (double[]){at->done, at->share}, 2 * sizeof(double));
    const size_t numbers[] = {at->cell, at->row, at->value, at->buckets_done,
                              efil_frontier_states(&at->next) > 0};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        efil_snapshot_put_size(snapshot, numbers[i]);
    if (efil_frontier_states(&at->next)) efil_frontier_save(&at->next, snapshot);
}

typedef struct position {
    const ends *innermost;
    const efil_natural *total;
} position;

static void write_snapshot(const void *context, efil_snapshot *snapshot) {
    const position *reached = context;
    write_ends(reached->innermost, snapshot);
    efil_natural_save(reached->total, snapshot);
}

static double frontier_bytes(const efil_frontier *frontier) {
    return (double)efil_frontier_states(frontier) * (double)((1 + frontier->limbs) * sizeof(mp_limb_t));
}

/* Returns `status`, unless a save fails. */
static efil_status save_if_wanted(const sweep *sweeping, const ends *at, efil_status status) {
    if (!sweeping->snapshot) return status;
    double bytes = frontier_bytes(&at->next);
    for (const ends *level = at; level; level = level->outer)
        bytes += frontier_bytes(&level->made[0]) + frontier_bytes(&level->made[1]);
    if (efil_snapshot_is_wanted(sweeping->snapshot, status, status == EFIL_OK, bytes))
        EFIL_TRY(efil_snapshot_save(sweeping->snapshot, EFIL_SNAPSHOT_OF_LISTS, write_snapshot,
                                    &(position){at, sweeping->total}));
    return status;
}

static efil_direction smaller_end(const ends *at) {
    const efil_frontier *top = at->frontiers[EFIL_DOWN], *bottom = at->frontiers[EFIL_UP];
    return top && (!bottom || efil_frontier_states(bottom) < efil_frontier_states(top)) ? EFIL_UP : EFIL_DOWN;
}

static bool have_met(const ends *at) {
    return at->frontiers[EFIL_DOWN] && at->frontiers[EFIL_UP] &&
           at->frontiers[EFIL_DOWN]->layer + 1 == at->frontiers[EFIL_UP]->layer;
}

static bool is_sound(const sweep *sweeping, const ends *at) {
    const efil_frontier *top = at->frontiers[EFIL_DOWN], *bottom = at->frontiers[EFIL_UP],
                        *moving = at->frontiers[smaller_end(at)];
    if (top ? top->layer >= (bottom ? bottom->layer : efil_lattice_layers(sweeping->lattice) - 1)
            : bottom != NULL)
        return false;
    bool has_made = efil_frontier_states(&at->next);
    if (at->cell)
        return !at->buckets_done && !has_made && __builtin_popcountll(at->cell) == 1 &&
               at->cell & sweeping->lattice->lines[at->row].free;
    if (!at->buckets_done) return !has_made;
    return moving && at->buckets_done % LEAST_PIECE_BUCKETS == 0 &&
           (!has_made || (!have_met(at) && at->next.layer == efil_layer_ahead(moving) &&
                          at->next.limbs == efil_limbs_ahead(moving, sweeping->lattice->width)));
}

/* Reads one level. The innermost is the one that is not sliced. */
static efil_status restore_ends(const sweep *sweeping, ends *at) {
    efil_snapshot *snapshot = sweeping->snapshot;
    size_t present;
    for (efil_direction i = EFIL_DOWN; i <= EFIL_UP; i++) {
        EFIL_TRY(efil_snapshot_get_size(snapshot, 1, &present));
        if (!present) continue;
        at->frontiers[i] = &at->made[i];
        EFIL_TRY(efil_frontier_restore(&at->made[i], i, sweeping->lattice, snapshot));
    }
    double progress[2] = {0};
    EFIL_TRY(efil_snapshot_get(snapshot, progress, sizeof progress));
    at->done = fmin(1, fmax(0, progress[0]));
    at->share = fmin(1, fmax(0, progress[1]));
    EFIL_TRY(efil_snapshot_get_size(snapshot, UINT32_MAX, &at->cell));
    EFIL_TRY(efil_snapshot_get_size(snapshot, sweeping->lattice->height - 1, &at->row));
    EFIL_TRY(efil_snapshot_get_size(snapshot, 1, &at->value));
    EFIL_TRY(efil_snapshot_get_size(snapshot, EFIL_BUCKETS, &at->buckets_done));
    EFIL_TRY(efil_snapshot_get_size(snapshot, 1, &present));
    if (present) EFIL_TRY(efil_frontier_restore(&at->next, smaller_end(at), sweeping->lattice, snapshot));
    if (!is_sound(sweeping, at)) return efil_snapshot_refuse(snapshot);
    if (at->cell) return EFIL_OK;
    EFIL_TRY(efil_natural_restore(sweeping->total, sweeping->lattice, snapshot));
    return efil_snapshot_end_reading(snapshot);
}

/* ---- Sweeping ---- */

/* The free cell of the middle row that splits a sample most evenly, as a mask; 0 if none splits it. */
static uint32_t choose_cell(const efil_frontier *sample, uint32_t free) {
    long balance[EFIL_MAX_WIDTH] = {0}, best = 0;
    for (size_t bucket = 0; bucket < EFIL_BUCKETS; bucket++) {
        const efil_block *block = sample->buckets[bucket];
        for (int taken = 0; block && taken < BLOCKS_SAMPLED; block = block->next, taken++, best++)
            for (int x = 0; x < EFIL_MAX_WIDTH; x++)
                balance[x] += efil_high_row(block->words[0]) >> x & 1 ? 1 : -1;
    }
    uint32_t cell = 0;
    for (int x = 0; x < EFIL_MAX_WIDTH; x++)
        if (free >> x & 1 && labs(balance[x]) < best) {
            best = labs(balance[x]);
            cell = 1U << x;
        }
    return cell;
}

static efil_status slice(const sweep *sweeping, ends *at) {
    efil_lattice_row *line = &sweeping->lattice->lines[at->row], whole = *line;
    assert(line->free & at->cell);
    efil_status status = EFIL_OK;
    for (; at->value < 2 && status == EFIL_OK; at->value++) {
        efil_row_fix(line, (uint32_t)at->cell, at->value ? UINT32_MAX : 0);
        status = meet(sweeping, at);
    }
    *line = whole;
    return status;
}

/* The next step's share of the whole count, if a step costs what its layers are forecast to hold. */
static double share_of_step(const sweep *sweeping, const ends *at, efil_direction moving) {
    const double *forecast = sweeping->layout->forecast;
    if (!at->frontiers[EFIL_UP]) return 0;
    double left = 0;
    for (size_t layer = at->frontiers[EFIL_DOWN]->layer; layer < at->frontiers[EFIL_UP]->layer; layer++)
        left += exp2(forecast[layer]) + exp2(forecast[layer + 1]);
    const efil_frontier *from = at->frontiers[moving];
    return at->share * (exp2(forecast[from->layer]) + exp2(forecast[efil_layer_ahead(from)])) / left;
}

static size_t piece_buckets(const sweep *sweeping, const ends *at, const efil_frontier *from) {
    size_t buckets = LEAST_PIECE_BUCKETS, wanted = sweeping->threads * PIECE_BUCKETS_PER_THREAD;
    if ((!sweeping->snapshot && !sweeping->peers) ||
        efil_frontier_states(from) / efil_peers_count(sweeping->peers) < LEAST_STATES_FOR_PIECES)
        wanted = EFIL_BUCKETS;
    while (buckets < wanted && buckets < EFIL_BUCKETS && at->buckets_done % (2 * buckets) == 0) buckets *= 2;
    return buckets;
}

/* If memory runs out, `next` has all that was made, as a sample. */
static efil_status advance_in_pieces(const sweep *sweeping, ends *at, const efil_frontier *from,
                                     efil_job *job) {
    while (at->buckets_done < EFIL_BUCKETS) {
        size_t buckets = piece_buckets(sweeping, at, from);
        efil_frontier piece;
        efil_sweeper_confine(sweeping->sweeper, at->buckets_done, buckets);
        efil_frontier_advance(sweeping->sweeper, from, job, &piece);
        efil_status status = efil_frontier_take_piece(&at->next, &piece, sweeping->peers, job);
        if (status == EFIL_OUT_OF_MEMORY) return status;
        if (status == EFIL_OK) at->buckets_done += buckets;
        EFIL_TRY(save_if_wanted(sweeping, at, status));
    }
    return EFIL_OK;
}

static efil_status seed(const sweep *sweeping, ends *at, efil_direction direction, efil_job *job) {
    size_t layer = efil_first_listed_layer(sweeping->lattice, direction);
    efil_frontier piece;
    efil_frontier_seed(sweeping->sweeper, layer, direction, true, job, &piece);
    return efil_frontier_take_piece(&at->next, &piece, sweeping->peers, job);
}

static efil_status join_in_pieces(const sweep *sweeping, ends *at, efil_direction direction) {
    while (at->buckets_done < EFIL_BUCKETS) {
        size_t buckets = piece_buckets(sweeping, at, at->frontiers[direction]);
        efil_natural piece = {0};
        efil_sweeper_confine(sweeping->sweeper, at->buckets_done, buckets);
        efil_frontier_join(sweeping->sweeper, at->frontiers[direction], at->frontiers[!direction],
                           sweeping->job, &piece);
        efil_status status = efil_peers_agree(sweeping->peers, sweeping->job, NULL), added = EFIL_OK;
        if (status == EFIL_OK) {
            added = efil_natural_add_shares(sweeping->total, &piece, sweeping->peers, sweeping->job);
            at->buckets_done += buckets;
        }
        efil_natural_free(&piece, sweeping->job);
        EFIL_TRY(added);
        EFIL_TRY(save_if_wanted(sweeping, at, status));
    }
    return EFIL_OK;
}

/* Moves one end on, or else chooses a cell by which to slice. */
static efil_status move(const sweep *sweeping, ends *at, efil_direction direction) {
    efil_job *job = sweeping->job, attempt;
    efil_error error;
    efil_job_branch(&attempt, job, 0, 0, efil_memory_left(job) / 2 + 1, &error);
    efil_frontier *next = &at->next;
    efil_status status = at->frontiers[direction]
                             ? advance_in_pieces(sweeping, at, at->frontiers[direction], &attempt)
                             : seed(sweeping, at, direction, &attempt);
    at->buckets_done = 0;
    if (status == EFIL_OK) {
        efil_frontier_free(&at->made[direction], job);
        at->made[direction] = *next;
        at->frontiers[direction] = &at->made[direction];
        *next = (efil_frontier){0};
        return EFIL_OK;
    }
    /* Only the attempt's own lack of memory is mended by slicing, and not that of a save. */
    if (status != EFIL_OUT_OF_MEMORY || efil_job_status(job) == EFIL_OUT_OF_MEMORY)
        return efil_job_adopt(&attempt);
    at->row = efil_middle_row(next->layer, direction);
    efil_totals choice = {.most = choose_cell(next, sweeping->lattice->lines[at->row].free)};
    efil_frontier_free(next, job);
    *next = (efil_frontier){0};
    EFIL_TRY(efil_peers_agree(sweeping->peers, NULL, &choice));
    at->cell = (size_t)choice.most;
    return at->cell ? EFIL_OK : efil_fail(job, status, "there is too little memory for this count");
}

static efil_status bring_together(const sweep *sweeping, ends *at) {
    if (efil_snapshot_is_reading(sweeping->snapshot)) EFIL_TRY(restore_ends(sweeping, at));
    while (!at->cell) {
        efil_direction smaller = smaller_end(at);
        double share_now = share_of_step(sweeping, at, smaller);
        efil_sweeper_report_as(sweeping->sweeper, sweeping->job, at->done, share_now);
        if (have_met(at)) return join_in_pieces(sweeping, at, smaller);
        EFIL_TRY(move(sweeping, at, smaller));
        if (at->cell) break;
        if (!efil_frontier_states(&at->made[smaller])) return EFIL_OK;
        at->done += share_now;
        at->share -= share_now;
    }
    return slice(sweeping, at);
}

/* Counts a slice of `outer`, or without one, the whole lattice. */
static efil_status meet(const sweep *sweeping, const ends *outer) {
    ends *at = efil_alloc(sweeping->job, 1, sizeof *at);
    if (!at) return efil_failure(sweeping->job);
    at->share = 1;
    if (outer) {
        memcpy(at->frontiers, outer->frontiers, sizeof at->frontiers);
        at->outer = outer;
        at->share = outer->share / 2;
        at->done = outer->done + (double)outer->value * at->share;
    }
    efil_status status = bring_together(sweeping, at);
    for (int i = 0; i < 2; i++) efil_frontier_free(&at->made[i], sweeping->job);
    efil_frontier_free(&at->next, sweeping->job);
    efil_release(sweeping->job, at);
    return status;
}

efil_status efil_count_lists(efil_lattice *lattice, const efil_layout *layout, efil_snapshot *snapshot,
                             efil_peers *peers, efil_job *job, efil_natural *total) {
    efil_totals threads = {.most = snapshot || peers ? (uint64_t)efil_job_threads(job) : 1};
    EFIL_TRY(efil_peers_agree(peers, job, &threads));
    efil_sweeper *sweeper = efil_sweeper_new(lattice, &layout->strips, job);
    if (!sweeper) return efil_failure(job);
    efil_sweeper_share_seeding(sweeper, peers);
    efil_status status =
        meet(&(sweep){lattice, layout, sweeper, total, job, snapshot, peers, (size_t)threads.most}, NULL);
    efil_sweeper_free(sweeper, job);
    return status;
}

/* ---- Start by start ---- */

static efil_status add_start(const sweep *sweeping, uint64_t start, mp_limb_t copies, efil_natural *total) {
    efil_lattice *lattice = sweeping->lattice;
    size_t size = lattice->height * sizeof *lattice->lines;
    efil_status status = EFIL_OK;
    static const ends UNREPORTED = {.done = -1};
    if (efil_lattice_fix_ends(lattice, start)) status = meet(sweeping, &UNREPORTED);
    memcpy(lattice->lines, sweeping->layout->lattice.lines, size);
    if (status == EFIL_OK)
        status = efil_natural_add_product(total, sweeping->total->limbs, sweeping->total->size, &copies, 1,
                                          sweeping->job);
    efil_natural_free(sweeping->total, sweeping->job);
    return status;
}

/* Those of a layer from `low` to `high`, in order. */
static efil_status list_starts(const sweep *sweeping, uint64_t low, uint64_t high, efil_sorted *starts) {
    efil_frontier seeds;
    efil_status status = efil_frontier_seed(sweeping->sweeper, 0, EFIL_DOWN, false, sweeping->job, &seeds);
    for (int filling = 0; filling < 2 && status == EFIL_OK; filling++) {
        size_t count = 0;
        for (size_t bucket = 0; bucket < EFIL_BUCKETS; bucket++)
            for (const efil_block *block = seeds.buckets[bucket]; block; block = block->next)
                for (size_t i = 0; i < block->used; i++) {
                    uint64_t start = efil_swap_rows(block->words[i]);
                    if (filling && start >= low && start <= high) starts->entries[count].state = start;
                    count += start >= low && start <= high;
                }
        if (!filling) status = efil_sorted_make_room(starts, count, sweeping->job);
        if (filling) starts->count = count;
    }
    efil_frontier_free(&seeds, sweeping->job);
    efil_sorted_sort(starts, sweeping->lattice->width);
    return status;
}

static efil_status add_starts(const sweep *sweeping, const efil_sorted *starts, const efil_cursor *cursor,
                              efil_natural *total) {
    efil_symmetries symmetries;
    efil_symmetries_find(&symmetries, sweeping->lattice, 0);
    for (size_t i = 0; i < starts->count; i++) {
        uint64_t start = starts->entries[i].state;
        uint32_t copies = efil_orbit_size(&symmetries, start);
        if (!copies) continue;
        EFIL_TRY(efil_cursor_reach(cursor, start, total, sweeping->job));
        EFIL_TRY(add_start(sweeping, start, copies, total));
    }
    return EFIL_OK;
}

efil_status efil_count_start_by_start(const efil_layout *layout, const efil_cursor *cursor, uint64_t high,
                                      efil_job *job, efil_natural *total) {
    efil_lattice lattice;
    EFIL_TRY(efil_lattice_copy(&layout->lattice, job, &lattice));
    sweep sweeping = {&lattice,           layout, efil_sweeper_new(&lattice, &layout->strips, job),
                      &(efil_natural){0}, job,    .threads = 1};
    efil_sorted starts = {0};
    efil_status status =
        sweeping.sweeper ? list_starts(&sweeping, cursor->first, high, &starts) : efil_failure(job);
    if (status == EFIL_OK) status = add_starts(&sweeping, &starts, cursor, total);
    efil_sorted_free(&starts, job);
    efil_sweeper_free(sweeping.sweeper, job);
    efil_release(job, lattice.lines);
    return status;
}
