#include "find/request.h"

#include "base/minmax.h"
#include "solve/constraints/symmetry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* It keeps the windows clear of a sample's ends. */
enum { SAMPLE_LENGTH = 18 };

bool efil_request_keeps_move(const efil_request *request, unsigned transform) {
    efil_point image = efil_image_in((efil_rect){0, 0, 1, 1}, transform, request->move);
    return image.x == request->move.x && image.y == request->move.y;
}

unsigned efil_mirror_along(efil_point axis) {
    if (!axis.x || !axis.y) return axis.x ? EFIL_FLIP_Y : EFIL_FLIP_X;
    return axis.x * axis.y > 0 ? EFIL_TRANSPOSE : EFIL_ANTITRANSPOSE;
}

void efil_request_lengthen(efil_request *request, int64_t cells) {
    if (request->axis.x) request->box.width += cells;
    if (request->axis.y) request->box.height += cells;
}

/* The row, column or diagonal that is nearest to the move. */
static void lay_out_strip(efil_request *request, int64_t width) {
    efil_point move = request->move;
    int64_t across = llabs(move.x), down = llabs(move.y);
    request->axis = (efil_point){across && across >= down, across > down ? 0 : 1};
    if (across == down && move.x * move.y < 0) request->axis.y = -1;
    request->width = width;
    bool diagonal = request->axis.x && request->axis.y;
    request->box.width = diagonal || !request->axis.x ? width : 0;
    request->box.height = diagonal || !request->axis.y ? width : 0;
    efil_request_lengthen(request, SAMPLE_LENGTH + efil_max(across, down));
}

static efil_status read_box(const efil_find_options *options, efil_job *job, efil_request *request) {
    const efil_partial *partial = options->partial;
    if (partial && (options->width || options->height))
        return efil_fail(job, EFIL_BAD_INPUT,
                         "a partial pattern has a box of its own: give no size or width");
    if (!partial && (options->width < 1 || options->height < 0))
        return efil_fail(job, EFIL_BAD_INPUT, "a search needs a size, a width or a partial pattern");
    if (options->period > EFIL_LONGEST_FOUND_PERIOD)
        return efil_fail(job, EFIL_OUT_OF_REACH, "a search takes periods up to %d",
                         EFIL_LONGEST_FOUND_PERIOD);
    int64_t given = partial ? partial->generations : 1, period = (int64_t)options->period;
    request->period = period = period || given > 1 ? period : 1;
    request->generations = efil_max(given, period);
    request->move = (efil_point){options->move_x, options->move_y};
    if (!period && (options->move_x || options->move_y))
        return efil_fail(job, EFIL_BAD_INPUT, "a move needs a period");
    if (efil_max(options->move_x, options->move_y) > period ||
        efil_min(options->move_x, options->move_y) < -period)
        return efil_fail(
            job, EFIL_BAD_INPUT,
            "nothing moves faster than one cell a generation, so this move needs a longer period");
    request->box.width = partial ? partial->frame.width : options->width;
    request->box.height = partial ? partial->frame.height : options->height;
    if (partial || options->height) return EFIL_OK;
    lay_out_strip(request, efil_min(options->width, (int64_t)EFIL_MAX_SYSTEM_CELLS));
    if (options->goal == EFIL_FIND_COPIES)
        return efil_fail(job, EFIL_BAD_INPUT, "a width has no end of positions: to list copies, give a size");
    if (request->most != INT32_MAX && request->most > INT16_MAX)
        return efil_fail(job, EFIL_OUT_OF_REACH, "with a width, the population limit is at most %d",
                         INT16_MAX);
    return EFIL_OK;
}

static efil_status read_glide(efil_job *job, efil_request *request) {
    efil_point move = request->move;
    bool diagonal = move.x && move.y;
    request->glides = true;
    request->symmetry = EFIL_ASYMMETRIC;
    if (diagonal ? llabs(move.x) != llabs(move.y) : !move.x && !move.y)
        return efil_fail(job, EFIL_BAD_INPUT, "a glide needs a move along a row, a column or a diagonal");
    if (request->period % 2 || (!diagonal && (move.x + move.y) % 2))
        return efil_fail(job, EFIL_BAD_INPUT,
                         "a glide needs an even period and, unless it is diagonal, an even move");
    if (diagonal && request->box.width != request->box.height)
        return efil_fail(job, EFIL_BAD_INPUT, "a diagonal glide needs a square or a width");
    if (!efil_rule_has_symmetry(&request->rule, efil_mirror_along(move)))
        return efil_fail(job, EFIL_BAD_INPUT, "this rule does not keep the symmetry glide");
    return EFIL_OK;
}

static efil_status read_symmetry(const char *name, efil_job *job, efil_request *request) {
    if (name && !strcasecmp(name, "glide")) return read_glide(job, request);
    bool endless = efil_request_is_endless(request);
    EFIL_TRY(efil_symmetry_read(name, endless ? (efil_rect){0} : request->box, job, &request->symmetry));
    for (unsigned transform = 1; transform < EFIL_SQUARE_SYMMETRIES; transform++) {
        if (!(request->symmetry >> transform & 1)) continue;
        if (!efil_rule_has_symmetry(&request->rule, transform))
            return efil_fail(job, EFIL_BAD_INPUT, "this rule does not keep the symmetry %s", name);
        if (!efil_request_keeps_move(request, transform))
            return efil_fail(job, EFIL_BAD_INPUT,
                             "a pattern with the symmetry %s cannot move by %" PRId64 ",%" PRId64, name,
                             request->move.x, request->move.y);
        if (endless && transform != efil_mirror_along(request->axis))
            return efil_fail(
                job, EFIL_BAD_INPUT,
                "with a width and no move, the symmetry can only be C1 or D2|: give a size for %s", name);
    }
    return EFIL_OK;
}

efil_status efil_request_read(const efil_find_options *options, efil_job *job, efil_request *request) {
    uint64_t most = options->max_population;
    *request = (efil_request){.partial = options->partial,
                              .rule = options->partial ? options->partial->rule : efil_rule_life(),
                              .most = most && most < INT32_MAX ? (int32_t)most : INT32_MAX,
                              .goal = options->goal};
    if ((unsigned)options->goal > EFIL_FIND_COPIES)
        return efil_fail(job, EFIL_BAD_INPUT, "there is no such goal");
    if (options->partial && options->goal == EFIL_FIND_ALL) request->goal = EFIL_FIND_COPIES;
    if (options->rule && strchr(options->rule, ':'))
        return efil_fail(job, EFIL_BAD_INPUT,
                         "patterns are found on the plane, so the rule cannot name a grid");
    if (options->rule) EFIL_TRY(efil_rule_read(options->rule, strlen(options->rule), 0, job, &request->rule));
    if (efil_rule_next(&request->rule, 0))
        return efil_fail(job, EFIL_BAD_INPUT, "a B0 rule would fill the endless plane in one step");
    EFIL_TRY(read_box(options, job, request));
    return read_symmetry(options->symmetry, job, request);
}
