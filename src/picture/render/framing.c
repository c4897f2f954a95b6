/* The action is the box of every cell that is not part of a small spaceship on its own. It is found from a
 * sample of generations, ever further apart, since a pattern that is still spreading soon shows it. */
#include "picture/render/framing.h"

#include "base/integer.h"
#include "base/minmax.h"
#include "board/islands.h"
#include "picture/render/replay.h"
#include "picture/render/ships.h"

#include <string.h>

enum {
    /* Round the action, in cells and as a part of its longer side: enough to see the ships leave. */
    ACTION_MARGIN = 12,
    ACTION_MARGIN_PARTS = 6,
    /* Round a subject: room for the past that a search finds, while the subject still fills the picture. */
    SUBJECT_REACH = 20,
    SUBJECT_REACH_PARTS = 2,
    /* Each sample is later than the last by this part of its generation. More catch more brief sparks. */
    SAMPLE_PARTS = 8,
    /* Sampling stops at any of these, which keep it to about a tenth of a second. */
    LAST_SAMPLE = 1 << 20,
    MAX_SAMPLED_POPULATION = 1 << 18,
    MAX_SHIP_CELLS = 1 << 16,
    /* If it stops early, the action counts only if it has grown by less than this part since half the time.
     */
    SETTLED_PARTS = 8,
    SETTLED_FROM_GENERATION = 256,
    SAMPLES_PER_DOUBLING = 6,
};

efil_status efil_frame_board(const efil_board *board, efil_rect view, efil_job *job, efil_box *cells) {
    if (efil_view_is_given(view)) {
        *cells = efil_box_of(view);
        return view.width > 0 && view.height > 0
                   ? EFIL_OK
                   : efil_fail(job, EFIL_BAD_INPUT, "a view needs a width and a height");
    }
    if (!board->has_frame) return efil_board_tally(board, job, NULL, cells);
    EFIL_TRY(efil_board_shown_frame(board, job, &view));
    *cells = efil_box_of(view);
    return EFIL_OK;
}

/* One axis of a box. */
typedef struct interval {
    efil_int start, end;
} interval;

static interval across(const efil_box *box) {
    return (interval){box->left, efil_int_add(&box->left, &box->width)};
}
static interval down(const efil_box *box) {
    return (interval){box->top, efil_int_add(&box->top, &box->height)};
}
static efil_int least(const efil_int *a, const efil_int *b) { return efil_int_compare(a, b) < 0 ? *a : *b; }
static efil_int greatest(const efil_int *a, const efil_int *b) {
    return efil_int_compare(a, b) > 0 ? *a : *b;
}

static interval hull(interval a, interval b) {
    return (interval){least(&a.start, &b.start), greatest(&a.end, &b.end)};
}

static interval overlap(interval a, interval b) {
    return (interval){greatest(&a.start, &b.start), least(&a.end, &b.end)};
}

static efil_box box_from(interval x, interval y) {
    return (efil_box){x.start, y.start, efil_int_subtract(&x.end, &x.start),
                      efil_int_subtract(&y.end, &y.start)};
}

static bool is_empty(const efil_box *box) {
    return efil_int_sign(&box->width) <= 0 || efil_int_sign(&box->height) <= 0;
}

void efil_frame_widen(efil_box *cells, const efil_box *other) {
    if (is_empty(other)) return;
    *cells = is_empty(cells) ? *other
                             : box_from(hull(across(cells), across(other)), hull(down(cells), down(other)));
}

static interval centre_on(interval subject, interval cells, const efil_int *reach) {
    efil_int before = efil_int_subtract(&subject.start, &cells.start);
    efil_int after = efil_int_subtract(&cells.end, &subject.end), room = greatest(&before, &after);
    room = least(&room, reach);
    return (interval){efil_int_subtract(&subject.start, &room), efil_int_add(&subject.end, &room)};
}

void efil_frame_subject(const efil_box *subject, efil_box *cells) {
    if (is_empty(subject)) return;
    efil_int longer = greatest(&subject->width, &subject->height), reach, usual = efil_int_of(SUBJECT_REACH);
    efil_int_divide(&longer, SUBJECT_REACH_PARTS, &reach);
    reach = greatest(&reach, &usual);
    *cells = box_from(centre_on(across(subject), across(cells), &reach),
                      centre_on(down(subject), down(cells), &reach));
}

typedef struct action {
    efil_replay replay;
    efil_ship_cache ships;
    const efil_board *board; /* the sample */
    efil_point corner;       /* of its live cells' box, from which its blocks are placed */
    size_t ship_cells;
    efil_rect box;
    bool only_ships; /* in the last sample */
} action;

static int64_t longer_side(efil_rect box) { return efil_max(box.width, box.height); }

static bool take_block(void *context, int64_t left, int64_t top, const uint64_t rows[EFIL_BLOCK_SIDE]) {
    action *found = context;
    left += found->corner.x;
    top += found->corner.y;
    if (efil_rect_holds(found->box, (efil_rect){left, top, EFIL_BLOCK_SIDE, EFIL_BLOCK_SIDE})) return true;
    for (int y = 0; y < EFIL_BLOCK_SIDE; y++) {
        for (uint64_t cells = rows[y]; cells; cells &= cells - 1) {
            efil_point cell = {left + __builtin_ctzll(cells), top + y};
            if (efil_rect_has_cell(found->box, cell.x, cell.y)) continue;
            bool is_ship;
            if (efil_is_in_ship(found->board, cell, &found->ships, &found->replay, &is_ship) != EFIL_OK)
                return false;
            found->ship_cells += is_ship;
            if (!is_ship) found->box = efil_rect_around(found->box, (efil_rect){cell.x, cell.y, 1, 1});
        }
    }
    return true;
}

/* Sets `taken` to false if the generation is too large to look through. */
static efil_status take_sample(action *found, bool *taken) {
    efil_replay *replay = &found->replay;
    efil_stats stats;
    efil_rect box;
    EFIL_TRY(efil_replay_measure(replay, &stats));
    size_t count = (size_t)efil_int_at_most(&stats.population, MAX_SAMPLED_POPULATION);
    *taken = count < MAX_SAMPLED_POPULATION && found->ship_cells < MAX_SHIP_CELLS &&
             efil_box_to_rect(&stats.box, &box);
    if (!*taken) return EFIL_OK;
    found->only_ships = false;
    if (efil_rect_holds(found->box, box)) return EFIL_OK;
    EFIL_TRY(efil_replay_board(replay, &found->board));
    size_t before = found->ship_cells;
    found->corner = (efil_point){box.left, box.top};
    efil_visit_blocks(found->board, box, take_block, found);
    found->only_ships = found->ship_cells - before == count;
    return efil_job_status(replay->job);
}

/* Sets `known` to false if the action may reach further than found->box. */
static efil_status sample_run(action *found, const efil_int *generations, bool *known) {
    uint64_t last = efil_int_at_most(generations, UINT64_MAX), now = 0;
    int64_t sides[SAMPLES_PER_DOUBLING + 1] = {0}; /* of the box at the latest samples, oldest first */
    while (now < last && now < LAST_SAMPLE) {
        uint64_t stride = efil_min(now / SAMPLE_PARTS + 1, last - now);
        efil_int wide_stride = efil_int_of_unsigned(stride);
        bool taken;
        EFIL_TRY(efil_replay_advance(&found->replay, &wide_stride));
        EFIL_TRY(take_sample(found, &taken));
        if (!taken) break;
        now += stride;
        memmove(sides, sides + 1, sizeof sides - sizeof *sides);
        sides[SAMPLES_PER_DOUBLING] = longer_side(found->box);
    }
    *known = now == last || (now >= SETTLED_FROM_GENERATION &&
                             longer_side(found->box) - sides[0] <= sides[0] / SETTLED_PARTS);
    return EFIL_OK;
}

static efil_box with_margin(efil_rect box) {
    return efil_box_of(efil_rect_grown(box, efil_max(ACTION_MARGIN, longer_side(box) / ACTION_MARGIN_PARTS)));
}

static efil_box common_part(const efil_box *a, const efil_box *b) {
    return box_from(overlap(across(a), across(b)), overlap(down(a), down(b)));
}

efil_status efil_frame_action(const efil_board *board, const efil_int *generations, efil_engine engine,
                              efil_job *job, efil_box *cells) {
    action found = {0};
    efil_box start;
    EFIL_TRY(efil_frame_board(board, (efil_rect){0}, job, &start));
    if (!efil_box_to_rect(&start, &found.box)) return EFIL_OK;
    efil_box shown = with_margin(found.box);
    shown = common_part(&shown, cells);
    if (memcmp(&shown, cells, sizeof shown) == 0) return EFIL_OK;
    bool known = false;
    efil_status status = efil_replay_start(&found.replay, board, engine, job);
    if (status == EFIL_OK) status = sample_run(&found, generations, &known);
    efil_replay_free(&found.replay);
    shown = with_margin(found.box);
    shown = common_part(&shown, cells);
    /* Where nothing stays behind, the ships are the subject. */
    if (status == EFIL_OK && known && !found.only_ships && !is_empty(&shown)) *cells = shown;
    return status;
}
