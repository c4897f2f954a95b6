#include "backward/ancestors/constrained.h"

#include "backward/ancestors/answer.h"
#include "board/topology.h"
#include "solve/constraints/answers.h"
#include "solve/constraints/symmetry.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

/* On the plane the margin is doubled until it is this much more than the generations. */
enum { WIDEST_EXTRA_MARGIN = 4 };

typedef struct constrained_search {
    efil_constrained *asked;
    int64_t margin;
    efil_parent_taker *take; /* NULL if one ancestor is wanted */
    void *context;
    efil_rect *frame;
    efil_spacetime spacetime;
    efil_system system;
    unsigned symmetry;
    bool found, gave_up, asymmetric; /* the last if the board itself rules the symmetry out */
} constrained_search;

efil_status efil_time_to_return(const efil_board *board, uint64_t most, efil_job *job, uint64_t *period) {
    efil_board *future;
    EFIL_TRY(efil_copy_out(board, job, &future));
    uint64_t misses = 1, steps = 0;
    for (; steps < most && misses && efil_check(job) == EFIL_OK; steps++)
        if (efil_play_forwards(future, 1, job) == EFIL_OK) efil_misses_of(board, 0, future, job, &misses);
    efil_board_free(future);
    *period = misses ? 0 : steps;
    return efil_job_status(job);
}

efil_status efil_drop_idle_constraints(const efil_board *board, uint64_t generations, efil_job *job,
                                       efil_back_options *options) {
    if (options->symmetry && !strcasecmp(options->symmetry, "C1")) options->symmetry = NULL;
    if (!options->different || generations > EFIL_MAX_STEPS || board->topology.surface == EFIL_PATCH ||
        efil_board_has_unspecified(board))
        return EFIL_OK;
    /* Only a board that comes back can be in its own past. */
    uint64_t period;
    EFIL_TRY(efil_time_to_return(board, generations, job, &period));
    options->different = period > 0;
    return EFIL_OK;
}

/* ---- Stating it ---- */

bool efil_symmetry_lasts(const efil_board *board, unsigned symmetry) {
    const efil_topology *topology = &board->topology;
    bool lasts = topology->surface == EFIL_PLANE || topology->surface == EFIL_BOUNDED ||
                 efil_topology_is_plain_torus(topology);
    for (unsigned transform = 1; transform < EFIL_SQUARE_SYMMETRIES; transform++)
        lasts &= !(symmetry >> transform & 1) || efil_rule_has_symmetry(&board->rule, transform);
    return lasts;
}

static bool board_has_symmetry(const efil_spacetime *spacetime, unsigned symmetry) {
    efil_rect whole = efil_spacetime_whole(spacetime);
    for (unsigned transform = 1; transform < EFIL_SQUARE_SYMMETRIES; transform++)
        for (int64_t i = 0; symmetry >> transform & 1 && i < whole.width * whole.height; i++) {
            efil_point image =
                efil_image_in(whole, transform, (efil_point){i % whole.width, i / whole.width});
            int32_t own = spacetime->results[i], other = spacetime->results[image.y * whole.width + image.x];
            if (own != other && own != EFIL_NO_RESULT && other != EFIL_NO_RESULT) return false;
        }
    return true;
}

/* Demands that one step's parent is not the board or, if it is given, not `other`. */
static efil_status demand_difference(efil_system *system, int step, const efil_board *other, efil_job *job) {
    const efil_spacetime *spacetime = system->spacetime;
    efil_rect area = spacetime->area;
    int32_t size = (int32_t)spacetime->size;
    EFIL_TRY(efil_system_add_condition(system, false, job));
    for (int32_t i = 0; i < size; i++) {
        if (spacetime->results[i] == EFIL_NO_RESULT) continue;
        bool live =
            other ? efil_board_cell(other, area.left + i % area.width, area.top + i / area.width) == EFIL_LIVE
                  : spacetime->results[i] == spacetime->live_cell;
        EFIL_TRY(
            efil_system_add_pair(system, 2 * (1 + step * size + i), live ? EFIL_ALWAYS : EFIL_NEVER, job));
    }
    return EFIL_OK;
}

static efil_status state_system(constrained_search *self, efil_job *job) {
    static const efil_search_direction DIRECTIONS[] = {{0, 1, 0}, {1, 0, 0}};
    const efil_constrained *asked = self->asked;
    efil_spacetime *spacetime = &self->spacetime;
    int steps = (int)asked->generations;
    efil_rect frame;
    EFIL_TRY(efil_board_extent(asked->board, job, &frame));
    EFIL_TRY(efil_symmetry_read(asked->options.symmetry, frame, job, &self->symmetry));
    EFIL_TRY(efil_system_check_size(frame, steps, job));
    EFIL_TRY(efil_spacetime_init(spacetime, asked->board, steps, self->margin, job));
    EFIL_TRY(efil_spacetime_allow_ties(spacetime, job));
    bool lasts = efil_symmetry_lasts(asked->board, self->symmetry);
    spacetime->contradictory = self->asymmetric = lasts && !board_has_symmetry(spacetime, self->symmetry);
    for (int step = lasts ? 0 : steps - 1; step < steps; step++)
        efil_tie_images(spacetime, step, spacetime->area, self->symmetry);
    EFIL_TRY(
        efil_system_init(&self->system, spacetime, DIRECTIONS, sizeof DIRECTIONS / sizeof *DIRECTIONS, job));
    for (int step = 0; asked->options.different && step < steps; step++)
        EFIL_TRY(demand_difference(&self->system, step, NULL, job));
    if (asked->excluded) EFIL_TRY(demand_difference(&self->system, 0, asked->excluded, job));
    return efil_system_count(&self->system, steps - 1, job);
}

/* ---- Pruning ---- */

static bool meets_conditions(const efil_system *system, const int32_t *cell_of) {
    const uint8_t *cells = system->spacetime->cells;
    for (size_t c = 0; c < system->condition_count; c++) {
        const efil_pair *pair = system->pairs + system->conditions[c].first,
                        *end = system->pairs + system->conditions[c].end;
        while (pair < end && (cells[cell_of[pair->a / 2]] ^ (pair->a & 1)) == (pair->b == EFIL_ALWAYS))
            pair++;
        if (pair == end) return false;
    }
    return true;
}

/* Sets a cell of the ancestor and its images. Returns whether the board still comes out right. */
static bool set_with_images(constrained_search *self, efil_point point, bool live) {
    efil_spacetime *spacetime = &self->spacetime;
    size_t misses = 0;
    for (int pass = 0; pass < 2; pass++)
        for (unsigned transform = 0; transform < EFIL_SQUARE_SYMMETRIES; transform++) {
            if (!(self->symmetry >> transform & 1)) continue;
            efil_point image = efil_image_in(efil_spacetime_whole(spacetime), transform, point);
            efil_spacetime_earliest(spacetime)[image.y * spacetime->area.width + image.x] = live;
            if (pass) misses += efil_spacetime_play(spacetime, (efil_rect){image.x, image.y, 1, 1});
        }
    return !misses;
}

/* Kills each cell that the ancestor can do without, until the time is up. */
static efil_status prune(constrained_search *self, efil_job *job) {
    const efil_system *system = &self->system;
    efil_spacetime *spacetime = &self->spacetime;
    int32_t *cell_of = efil_alloc(job, (size_t)system->variables, sizeof *cell_of);
    if (!cell_of) return efil_failure(job);
    for (int32_t cell = 1; cell < spacetime->live_cell; cell++) cell_of[system->cells[cell] / 2] = cell;
    cell_of[0] = EFIL_DEAD_CELL;
    for (int64_t i = 0; i < (int64_t)spacetime->size && efil_seconds_left(job) > 0; i++) {
        efil_point point = {i % spacetime->area.width, i / spacetime->area.width};
        if (efil_spacetime_earliest(spacetime)[i] &&
            !(set_with_images(self, point, false) && meets_conditions(system, cell_of)))
            set_with_images(self, point, true);
    }
    efil_release(job, cell_of);
    return EFIL_OK;
}

/* ---- Searching ---- */

static efil_status keep_ancestor(constrained_search *self, efil_job *job) {
    efil_constrained *asked = self->asked;
    EFIL_TRY(prune(self, job));
    efil_spacetime shown = self->spacetime;
    if (asked->wants_parent) {
        shown.steps = 1;
        shown.ancestor = shown.area;
    }
    asked->found = (efil_ancestor){.margin = self->margin, .generations = (uint64_t)shown.steps};
    return efil_answer_of_spacetime(asked->board, &shown, 0, job, &asked->found.board);
}

static efil_status take_values(void *context, const uint8_t *values, size_t count, efil_job *job,
                               bool *enough) {
    constrained_search *self = context;
    efil_system_write(&self->system, values, count);
    self->found = true;
    if (!self->take) return keep_ancestor(self, job);
    efil_bitmap cells;
    EFIL_TRY(efil_spacetime_export(&self->spacetime, job, &cells));
    *self->frame = self->spacetime.ancestor;
    *enough = !self->take(self->context, &cells);
    efil_bitmap_free(&cells, job);
    return EFIL_OK;
}

static efil_status search_once(constrained_search *self, efil_job *job) {
    const efil_constrained *asked = self->asked;
    efil_inquiry inquiry = {.aim = self->take                                  ? EFIL_EVERY_ANSWER
                                   : asked->options.goal == EFIL_GOAL_SMALLEST ? EFIL_SMALLEST_ANSWER
                                                                               : EFIL_ANY_ANSWER,
                            .most = INT32_MAX,
                            .title = "ancestors",
                            .take = take_values,
                            .context = self,
                            .seed = asked->options.seed,
                            .work = asked->work};
    efil_status status = state_system(self, job);
    if (status == EFIL_OK) status = efil_system_answer(&self->system, &inquiry, job);
    self->gave_up = inquiry.gave_up;
    efil_system_free(&self->system, job);
    efil_spacetime_free(&self->spacetime, job);
    return status;
}

static efil_status search(constrained_search *self, efil_job *job) {
    const efil_back_options *options = &self->asked->options;
    int steps = (int)self->asked->generations;
    bool plane = self->asked->board->topology.surface == EFIL_PLANE,
         widens = plane && !options->has_margin && !self->take;
    for (int extra = 1; extra <= (widens ? WIDEST_EXTRA_MARGIN : 1); extra *= 2) {
        self->margin = !plane ? 0 : options->has_margin ? options->margin : widens ? steps + extra : 1;
        EFIL_TRY(search_once(self, job));
        if (self->found || self->gave_up) return EFIL_OK;
        if (self->asymmetric)
            return efil_fail(job, EFIL_NO,
                             "there is no %s ancestor, since the board does not have that symmetry",
                             options->symmetry);
    }
    char where[80] = "";
    if (plane)
        snprintf(where, sizeof where, " within a margin of %" PRId64 "; a larger one is not ruled out",
                 self->margin);
    return efil_fail(job, widens ? EFIL_OUT_OF_REACH : EFIL_NO,
                     "there is no %s%s%sancestor %d generation%s back%s",
                     options->different ? "different " : "", options->symmetry ? options->symmetry : "",
                     options->symmetry ? " " : "", steps, steps == 1 ? "" : "s", where);
}

efil_status efil_solve_constrained(efil_constrained *asked, efil_job *job) {
    constrained_search self = {.asked = asked};
    asked->found = (efil_ancestor){0};
    efil_status status = search(&self, job);
    asked->found.smallest = status == EFIL_OK && !self.gave_up && asked->options.goal == EFIL_GOAL_SMALLEST;
    return asked->found.board ? EFIL_OK : status;
}

efil_status efil_list_constrained(const efil_board *board, uint64_t generations,
                                  const efil_back_options *options, efil_parent_taker *take, void *context,
                                  efil_job *job, efil_rect *frame) {
    efil_constrained asked = {.board = board, .generations = generations, .options = *options};
    return search(&(constrained_search){.asked = &asked, .take = take, .context = context, .frame = frame},
                  job);
}
