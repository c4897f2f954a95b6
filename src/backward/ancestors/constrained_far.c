/* Going far back under constraints, by a chain of parents.
 *
 * Each *link* is a sparse parent; after every other retreat, one that has a parent itself. A parent that is
 * off the board's cycle never had the board in its past, so from there the usual search can take over, unless
 * a symmetry must be kept. Whenever the chain's work has doubled, all steps get as much as one problem, which
 * alone can show that there is no ancestor. */
#include "backward/ancestors/answer.h"
#include "backward/ancestors/back.h"
#include "backward/ancestors/constrained.h"
#include "base/minmax.h"
#include "solve/constraints/answers.h"
#include "solve/constraints/symmetry.h"

/* More work or a wider margin makes a link sparser and slower to find. Both grow while the chain is stuck. */
enum {
    LINK_WORK = 1 << 17,
    LINK_MARGIN = 2,
    WIDER_MARGINS = 3,
    STICKS_PER_DOUBLING = 4,
    MOST_DOUBLINGS = 24
};

typedef struct chain {
    const efil_board *board;
    int generations;
    bool any_depth;
    const efil_back_options *options;
    efil_job *job;
    efil_ancestor *deepest;
    efil_rect frame;
    efil_board *on_cycle; /* the parent that is part of the board's own cycle, if it is to be excluded */
    efil_board **links;   /* entry i lies i + 1 generations back */
    int length;
    int sticks; /* since the last gain in depth */
    uint64_t tries, work;
} chain;

static bool is_done(const chain *self) { return self->deepest->generations == (uint64_t)self->generations; }

static bool is_on_plane(const chain *self) { return self->board->topology.surface == EFIL_PLANE; }

/* How far a board's frame sticks out of the first one's. */
static int64_t overhang_of(const chain *self, const efil_board *board) {
    efil_rect own = board->frame, first = self->frame;
    int64_t before = efil_max(first.left - own.left, first.top - own.top);
    int64_t after = efil_max(own.left + own.width - first.left - first.width,
                             own.top + own.height - first.top - first.height);
    return is_on_plane(self) ? efil_max(efil_max(before, after), 0) : 0;
}

/* Takes the board over. */
static void keep_if_deeper(chain *self, efil_board *board, uint64_t depth, int64_t margin) {
    if (depth <= self->deepest->generations) {
        efil_board_free(board);
        return;
    }
    efil_board_free(self->deepest->board);
    *self->deepest = (efil_ancestor){.board = board, .margin = margin, .generations = depth};
    self->sticks = 0;
    if (self->options->on_deeper) self->options->on_deeper(self->options->context, self->deepest);
}

static efil_status keep_copy(chain *self, const efil_board *board, uint64_t depth) {
    if (depth <= self->deepest->generations) return EFIL_OK;
    efil_board *copy;
    EFIL_TRY(efil_copy_out(board, self->job, &copy));
    keep_if_deeper(self, copy, depth, overhang_of(self, board));
    return EFIL_OK;
}

/* A branch that found no ancestor has not failed the job. */
static efil_status adopt_unless_no(efil_job *branch) {
    return efil_job_status(branch) == EFIL_NO ? efil_check(branch->parent) : efil_job_adopt(branch);
}

/* ---- Links ---- */

static efil_status add_link(chain *self, bool *added) {
    const efil_board *last = self->length ? self->links[self->length - 1] : self->board;
    int steps = 1 + self->sticks % 2;
    bool bounded = is_on_plane(self) && self->options->has_margin;
    int64_t room = bounded ? self->options->margin - (self->length ? overhang_of(self, last) : 0) : INT32_MAX;
    efil_constrained asked = {
        .board = last,
        .generations = (uint64_t)efil_min(steps, self->generations - self->length),
        .options = {.goal = EFIL_GOAL_SMALLEST,
                    .has_margin = true,
                    .margin =
                        efil_min(room, LINK_MARGIN + self->sticks / STICKS_PER_DOUBLING % WIDER_MARGINS),
                    .seed = self->options->seed + self->tries,
                    .symmetry = self->options->symmetry},
        .excluded = self->length ? NULL : self->on_cycle,
        .wants_parent = true,
        .work = (uint64_t)LINK_WORK << efil_min(self->sticks / STICKS_PER_DOUBLING, (int)MOST_DOUBLINGS)};
    self->work += asked.work;
    efil_job branch;
    efil_error error;
    efil_job_branch(&branch, self->job, 0, 0, 0, &error);
    efil_solve_constrained(&asked, &branch);
    *added = asked.found.board && (!bounded || overhang_of(self, asked.found.board) <= self->options->margin);
    if (!*added) {
        efil_board_free(asked.found.board);
        return adopt_unless_no(&branch);
    }
    self->links[self->length++] = asked.found.board;
    return keep_copy(self, asked.found.board, (uint64_t)self->length);
}

static void retreat(chain *self, int links) {
    for (; links && self->length; links--) efil_board_free(self->links[--self->length]);
}

static void show_deeper(void *context, const efil_ancestor *ancestor) {
    keep_copy(context, ancestor->board, ancestor->generations + 1);
}

static efil_status hand_to_usual_search(chain *self) {
    const efil_board *parent = self->links[0];
    efil_back_options options = {.has_margin = self->options->has_margin,
                                 .margin = efil_max(self->options->margin - overhang_of(self, parent), 0),
                                 .seed = self->options->seed,
                                 .on_deeper = show_deeper,
                                 .context = self};
    efil_job branch;
    efil_error error;
    efil_ancestor found = {0};
    efil_job_branch(&branch, self->job, 0, 0, 0, &error);
    uint64_t rest = (uint64_t)self->generations - 1;
    efil_status status = self->any_depth ? efil_find_deepest(parent, rest, &options, &branch, &found)
                                         : efil_find_ancestor(parent, rest, &options, &branch, &found);
    if (found.board) keep_if_deeper(self, found.board, found.generations + 1, overhang_of(self, found.board));
    /* A limit on the whole job is reported without the branch's account of its own depth. */
    if (status != EFIL_OK) EFIL_TRY(efil_check(self->job));
    return status == EFIL_OK ? EFIL_OK : adopt_unless_no(&branch);
}

static efil_status extend(chain *self) {
    bool added;
    EFIL_TRY(add_link(self, &added));
    if (added && (self->options->symmetry || is_done(self))) return EFIL_OK;
    if (added) EFIL_TRY(hand_to_usual_search(self));
    self->tries++;
    retreat(self, 1 + self->sticks++ % STICKS_PER_DOUBLING);
    return EFIL_OK;
}

/* ---- Taking turns ---- */

static efil_status solve_whole(chain *self, uint64_t work) {
    efil_constrained asked = {.board = self->board,
                              .generations = self->any_depth ? self->deepest->generations + 1
                                                             : (uint64_t)self->generations,
                              .options = *self->options,
                              .work = work};
    EFIL_TRY(efil_solve_constrained(&asked, self->job));
    if (!asked.found.board) return EFIL_OK;
    keep_if_deeper(self, asked.found.board, asked.generations, asked.found.margin);
    self->deepest->smallest = asked.found.smallest;
    return EFIL_OK;
}

/* Leaves `links` NULL if there can be no chain. */
static efil_status start_chain(chain *self) {
    const efil_board *board = self->board;
    unsigned symmetry;
    EFIL_TRY(efil_board_extent(board, self->job, &self->frame));
    EFIL_TRY(efil_symmetry_read(self->options->symmetry, self->frame, self->job, &symmetry));
    if (self->generations <= 1 || self->options->goal != EFIL_GOAL_NATURAL ||
        board->topology.surface == EFIL_PATCH || efil_board_has_unspecified(board) ||
        (self->options->symmetry && !efil_symmetry_lasts(board, symmetry)))
        return EFIL_OK;
    uint64_t period = 0;
    if (self->options->different)
        EFIL_TRY(efil_time_to_return(board, (uint64_t)self->generations, self->job, &period));
    if (period) EFIL_TRY(efil_copy_out(board, self->job, &self->on_cycle));
    if (period) EFIL_TRY(efil_play_forwards(self->on_cycle, period - 1, self->job));
    self->links = efil_alloc(self->job, (size_t)self->generations, sizeof(efil_board *));
    return self->links ? EFIL_OK : efil_failure(self->job);
}

static efil_status take_turns(chain *self) {
    EFIL_TRY(start_chain(self));
    for (uint64_t last_turn = 0; !is_done(self);) {
        if (self->links) EFIL_TRY(extend(self));
        if (is_done(self) || (self->links && (!self->sticks || self->work < 2 * last_turn))) continue;
        EFIL_TRY(solve_whole(self, (self->work - last_turn) / 2));
        last_turn = self->work;
    }
    return EFIL_OK;
}

efil_status efil_find_constrained(const efil_board *board, uint64_t generations, bool any_depth,
                                  const efil_back_options *options, efil_job *job, efil_ancestor *found) {
    *found = (efil_ancestor){0};
    if (!generations || options->goal == EFIL_GOAL_NEAREST)
        return efil_fail(job, EFIL_BAD_INPUT,
                         "a symmetric or different ancestor must be exact, and at least 1 generation back");
    EFIL_TRY(efil_check_back_options(generations, options, job));
    chain self = {board, (int)generations, any_depth, options, job, .deepest = found};
    efil_status status = take_turns(&self);
    retreat(&self, self.length);
    efil_release(job, self.links);
    efil_board_free(self.on_cycle);
    return status;
}
