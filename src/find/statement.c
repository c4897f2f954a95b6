/* Generation t is step `generations` - 1 - t of the space-time. */
#include "base/minmax.h"
#include "find/request.h"
#include "solve/constraints/symmetry.h"

#include <stdlib.h>

/* Rows of an endless box's sample that come before its cycle, to keep the windows clear of its end. */
enum { SAMPLE_START = 6 };
/* Copies are told apart in so many rows; a pattern that is like its copy that far is rare. */
enum { ORDERED_ROWS = 3 };

/* ---- Cells and ties ---- */

/* A cell of any generation up to the last but one of the second period. */
static efil_literal cell_at(const efil_request *request, const efil_spacetime *spacetime, int64_t x,
                            int64_t y, int64_t generation) {
    if (generation >= request->generations)
        x -= request->move.x, y -= request->move.y, generation -= request->period;
    return efil_spacetime_at(spacetime, spacetime->steps - 1 - (int)generation, (efil_point){x, y});
}

static efil_literal literal_of_partial(const efil_request *request, const efil_spacetime *spacetime,
                                       efil_literal literal) {
    int64_t index = literal / 2 - 1, width = request->box.width, height = request->box.height;
    if (literal <= EFIL_ALWAYS) return literal;
    return cell_at(request, spacetime, index % width, index / width % height, index / width / height) ^
           (literal & 1);
}

static void copy_partial(const efil_request *request, efil_spacetime *spacetime) {
    for (size_t i = 0; i < request->partial->count; i++) {
        efil_partial_cell given = request->partial->cells[i];
        efil_literal own = literal_of_partial(request, spacetime, (efil_literal)(2 * (i + 1)));
        efil_spacetime_tie(spacetime, own, literal_of_partial(request, spacetime, given.same_as));
        efil_spot before = efil_spacetime_spot_of(spacetime, own / 2);
        if (given.exempt && ++before.step < spacetime->steps)
            spacetime->results[efil_spacetime_position(spacetime, before)] = EFIL_NO_RESULT;
    }
}

/* Where a cell is after half a period. On a diagonal, an odd move puts the axis half a cell aside. */
static efil_point glide_of(const efil_request *request, efil_point point) {
    efil_point move = request->move, image = efil_image_in(request->box, efil_mirror_along(move), point);
    return (efil_point){image.x + move.x - move.x / 2, image.y + move.y / 2};
}

/* Whether a cell of the box is within the width, if that is counted in diagonals. */
static bool is_in_strip(const efil_request *request, int64_t x, int64_t y) {
    if (!request->axis.x || !request->axis.y) return true;
    int64_t last = request->box.width - 1;
    int64_t diagonal = (request->move.x > 0 ? x : last - x) - (request->move.y > 0 ? y : last - y);
    return diagonal >= -(request->width - 1) / 2 && diagonal <= request->width / 2;
}

static void tie_generation(const efil_request *request, int64_t t, efil_spacetime *spacetime) {
    efil_rect all = spacetime->area;
    efil_point move = request->move;
    efil_tie_images(spacetime, spacetime->steps - 1 - (int)t, request->box, request->symmetry);
    for (int64_t y = all.top; y < all.top + all.height; y++)
        for (int64_t x = all.left; x < all.left + all.width; x++) {
            efil_literal own = cell_at(request, spacetime, x, y, t);
            if (!is_in_strip(request, x, y)) efil_spacetime_tie(spacetime, own, EFIL_NEVER);
            if (request->period && t >= request->period)
                efil_spacetime_tie(spacetime, own,
                                   cell_at(request, spacetime, x - move.x, y - move.y, t - request->period));
            if (request->glides && t < request->period / 2) {
                efil_point image = glide_of(request, (efil_point){x, y});
                efil_spacetime_tie(spacetime, own,
                                   cell_at(request, spacetime, image.x, image.y, t + request->period / 2));
            }
            if (t + 1 == request->generations && t + 1 == request->period)
                spacetime->results[(y - all.top) * all.width + x - all.left] =
                    cell_at(request, spacetime, x, y, t + 1) / 2;
        }
}

static efil_status lay_out(const efil_request *request, efil_job *job, efil_spacetime *spacetime) {
    int64_t across = efil_max(llabs(request->move.x), 1), down = efil_max(llabs(request->move.y), 1);
    EFIL_TRY(efil_system_check_size(request->box, request->generations, job));
    efil_rect area = {-across, -down, request->box.width + 2 * across, request->box.height + 2 * down};
    EFIL_TRY(efil_system_check_size(area, request->generations, job));
    EFIL_TRY(efil_spacetime_init_box(spacetime, &request->rule, request->box, area, (int)request->generations,
                                     job));
    if (request->partial) copy_partial(request, spacetime);
    for (int64_t t = 0; t < request->generations; t++) tie_generation(request, t, spacetime);
    return EFIL_OK;
}

/* ---- The order of the search ---- */

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : llabs(a); }

/* A ship is searched from its front, where far fewer starts are possible than at its back. A row moves with
 * it, so that its generations fall between one another. */
static efil_search_direction direction_of(const efil_request *request, int x, int y) {
    int64_t speed = x * request->move.x + y * request->move.y, scale = efil_max(request->period, 1);
    /* Generations that would share a row are put one after another, which keeps their cones narrow. */
    bool shared = common_divisor(scale, speed) > 1 && request->generations == scale;
    int64_t sign = speed > 0 ? -1 : 1, spread = shared ? scale : 1,
            step = sign * spread * (speed ? scale : 1);
    return (efil_search_direction){(int32_t)(x * step), (int32_t)(y * step),
                                   (int32_t)(-sign * speed * spread + shared)};
}

static efil_status put_in_order(const efil_request *request, efil_job *job, efil_statement *statement) {
    bool sideways =
        llabs(request->move.x) > llabs(request->move.y) ||
        (llabs(request->move.x) == llabs(request->move.y) && request->box.width > request->box.height);
    efil_search_direction directions[] = {direction_of(request, sideways, !sideways),
                                          direction_of(request, !sideways, sideways),
                                          direction_of(request, 1, 1), direction_of(request, 1, -1)};
    bool endless = efil_request_is_endless(request);
    if (endless) directions[0] = direction_of(request, (int)request->axis.x, (int)request->axis.y);
    return efil_system_init(&statement->system, &statement->spacetime, directions, endless ? 1 : 4, job);
}

/* ---- Conditions ---- */

/* Demands a live cell in `part`. With a `fraction`, demands instead that the pattern is not yet itself again
 * after that fraction of its period. */
static efil_status demand_difference(const efil_request *request, efil_rect part, int64_t fraction,
                                     efil_job *job, efil_system *system) {
    EFIL_TRY(efil_system_add_condition(system, false, job));
    for (int64_t t = 0; t < request->period; t++)
        for (int64_t y = part.top; y < part.top + part.height; y++)
            for (int64_t x = part.left; x < part.left + part.width; x++) {
                efil_literal later =
                    fraction ? cell_at(request, system->spacetime, x + request->move.x / fraction,
                                       y + request->move.y / fraction, t + request->period / fraction)
                             : EFIL_NEVER;
                EFIL_TRY(
                    efil_system_add_pair(system, cell_at(request, system->spacetime, x, y, t), later, job));
            }
    return EFIL_OK;
}

/* The cells in which some copy of each pattern has a live one: the first row, if it can slide that far. */
static efil_rect front_of(const efil_request *request, efil_search_direction direction) {
    efil_rect front = request->box;
    unsigned mirror = 1U << (direction.y ? EFIL_FLIP_X : EFIL_FLIP_Y),
             others = request->symmetry - EFIL_ASYMMETRIC;
    bool slides =
        !others || others == mirror || others == 1U << EFIL_TRANSPOSE || others == 1U << EFIL_ANTITRANSPOSE;
    if (request->glides)
        slides = efil_mirror_along(request->move) == (direction.y ? EFIL_FLIP_X : EFIL_FLIP_Y);
    if (!slides || request->partial || efil_request_is_endless(request) || request->goal == EFIL_FIND_COPIES)
        return front;
    if (direction.y) return (efil_rect){0, direction.y > 0 ? 0 : front.height - 1, front.width, 1};
    return (efil_rect){direction.x > 0 ? 0 : front.width - 1, 0, 1, front.height};
}

/* Demands that the pattern comes no later than its copy, taking the variables in order. `cells` has one for
 * each. */
static efil_status order_before(const efil_request *request, const int32_t *cells, unsigned transform,
                                int64_t later, efil_job *job, efil_system *system) {
    int64_t last_row =
        system->rows[1] + ORDERED_ROWS * efil_max(abs(system->direction.x), abs(system->direction.y));
    EFIL_TRY(efil_system_add_condition(system, true, job));
    for (int32_t i = 1;
         i < system->variables && (efil_request_is_endless(request) || system->rows[i] < last_row); i++) {
        const efil_spacetime *spacetime = system->spacetime;
        efil_spot spot = efil_spacetime_spot_of(spacetime, cells[i]);
        efil_point image =
            efil_image_in(request->box, transform,
                          (efil_point){spacetime->area.left + spot.x, spacetime->area.top + spot.y});
        efil_literal copy = cell_at(request, spacetime, image.x, image.y,
                                    (spacetime->steps - 1 - spot.step + later) % request->period);
        EFIL_TRY(efil_system_add_pair(system, 2 * cells[i], copy, job));
    }
    return EFIL_OK;
}

/* Drops most mirror images, and an oscillator's other phases. */
static efil_status drop_copies(const efil_request *request, efil_job *job, efil_system *system) {
    /* Each copy costs a bit in every state, and comparisons at the first levels. */
    enum { MOST_COPIES = 12 };
    if (request->partial || request->goal == EFIL_FIND_COPIES || (system->direction.x && system->direction.y))
        return EFIL_OK;
    unsigned mirror = system->direction.y ? EFIL_FLIP_X : EFIL_FLIP_Y;
    bool one_diagonal = (request->symmetry >> EFIL_TRANSPOSE ^ request->symmetry >> EFIL_ANTITRANSPOSE) & 1;
    bool mirrors = efil_rule_has_symmetry(&request->rule, mirror) &&
                   efil_request_keeps_move(request, mirror) && !one_diagonal &&
                   !(request->symmetry >> mirror & 1);
    bool any_phase = !request->move.x && !request->move.y && request->most == INT32_MAX &&
                     request->goal != EFIL_FIND_SMALLEST;
    int32_t *cells = efil_alloc(job, (size_t)system->variables, sizeof *cells);
    if (!cells) return efil_failure(job);
    for (int32_t cell = system->spacetime->live_cell - 1; cell; cell--) cells[system->cells[cell] / 2] = cell;
    efil_status status = EFIL_OK;
    int copies = 0;
    for (int64_t later = 0; later < (any_phase ? request->period : 1); later++)
        for (unsigned flip = !later; flip <= mirrors && status == EFIL_OK && copies++ < MOST_COPIES; flip++)
            status = order_before(request, cells, flip * mirror, later, job, system);
    efil_release(job, cells);
    return status;
}

static efil_status add_conditions(const efil_request *request, efil_job *job, efil_system *system) {
    EFIL_TRY(demand_difference(request, front_of(request, system->direction), 0, job, system));
    int64_t rest = common_divisor(common_divisor(request->period, request->move.x), request->move.y);
    for (int64_t prime = 2; rest > 1; prime++) {
        if (rest % prime == 0)
            EFIL_TRY(demand_difference(request, system->spacetime->area, prime, job, system));
        while (rest % prime == 0) rest /= prime;
    }
    return drop_copies(request, job, system);
}

static void mark_cycle(const efil_request *request, efil_system *system) {
    efil_point move = request->move;
    bool diagonal = request->axis.x && request->axis.y;
    int64_t speed = efil_max(llabs(move.x), llabs(move.y)), divisor = common_divisor(request->period, speed);
    int64_t step = efil_max(abs(system->direction.x), abs(system->direction.y)),
            row = diagonal ? 2 * step : step;
    int64_t spread = speed ? step / request->period : step, first = system->rows[1];
    system->start = first - (first % spread + spread) % spread +
                    (SAMPLE_START + speed + (diagonal ? request->width / 2 : 0)) * row;
    system->cycle = system->lead = row;
    /* Each phase of a ship that keeps to its strip is one too, unless generation 0 is singled out to be
     * counted. So its front may be in the first row that it can be in; and if each generation has rows of its
     * own, all rows are alike. */
    if (!speed || (move.x && move.y && !diagonal) || request->most != INT32_MAX ||
        request->goal == EFIL_FIND_SMALLEST)
        return;
    system->lead = diagonal ? 2 * divisor * spread : spread;
    if (!diagonal && divisor == 1) system->cycle = 1;
    if (!diagonal && divisor > 1) {
        const int64_t *next = system->rows + 1;
        while (*next < system->start) next++;
        system->lead = *next - system->start + 1;
    }
}

efil_status efil_request_state(const efil_request *request, efil_job *job, efil_statement *statement) {
    *statement = (efil_statement){0};
    efil_system *system = &statement->system;
    EFIL_TRY(lay_out(request, job, &statement->spacetime));
    EFIL_TRY(put_in_order(request, job, statement));
    if (efil_request_is_endless(request)) mark_cycle(request, system);
    EFIL_TRY(efil_system_count(system, statement->spacetime.steps - 1, job));
    return request->period ? add_conditions(request, job, system) : EFIL_OK;
}

void efil_statement_free(efil_statement *statement, efil_job *job) {
    efil_system_free(&statement->system, job);
    efil_spacetime_free(&statement->spacetime, job);
}
