/* Runs a search, and hands over its answers. */
#include "base/minmax.h"
#include "board/apgcode.h"
#include "board/board.h"
#include "find/history.h"
#include "objects/separation/object_table.h"
#include "solve/constraints/answers.h"
#include "solve/constraints/symmetry.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct finder {
    efil_job *job;
    efil_request request;
    efil_statement statement;
    bool every_generation, found;
    efil_board_taker *take;
    void *context;
    efil_object_table seen;
    efil_bytes name;
    bool holds_back;       /* the next answer is not proved smallest */
    efil_bitmap *fallback; /* its generations */
} finder;

static efil_status is_new(finder *self, const efil_history *answer, efil_job *job, bool *fresh) {
    *fresh = self->request.goal != EFIL_FIND_ALL;
    if (*fresh) return EFIL_OK;
    self->name.size = 0;
    for (int64_t t = 0; t < self->request.period; t++)
        EFIL_TRY(efil_apgcode_improve(&answer->generations[t], &self->request.rule, job, &self->name));
    size_t known = self->seen.count;
    uint32_t number;
    EFIL_TRY(efil_object_number(&self->seen, self->name.data, self->name.size, job, &number));
    *fresh = self->seen.count > known;
    return EFIL_OK;
}

/* A completion or a copy keeps its box. Any other answer is cut down to the cells that it shows. */
static efil_status hand_over(finder *self, const efil_history *answer, efil_job *job, bool *enough) {
    const efil_request *request = answer->request;
    int64_t shown = self->every_generation ? request->generations : 1;
    efil_rect frame = request->partial ? request->partial->frame : request->box;
    if (!request->partial && request->goal != EFIL_FIND_COPIES) {
        efil_rect used = efil_bitmap_box(answer->generations);
        for (int64_t t = 1; t < shown; t++)
            used = efil_rect_around(used, efil_bitmap_box(&answer->generations[t]));
        for (int64_t t = 0; t < shown; t++) EFIL_TRY(efil_bitmap_crop(&answer->generations[t], used, job));
        frame = (efil_rect){0, 0, used.width, used.height};
    }
    self->found = true;
    for (int64_t t = 0; t < shown && !*enough; t++) {
        efil_board view = {.rule = request->rule,
                           .topology.surface = EFIL_PLANE,
                           .format = EFIL_FORMAT_RLE,
                           .has_frame = true,
                           .frame = frame,
                           .cells = answer->generations[t],
                           .generation = efil_int_of(t)};
        *enough = !self->take(self->context, &view);
    }
    return EFIL_OK;
}

static efil_status read_off(const efil_history *answer, const efil_statement *statement,
                            const uint8_t *values, size_t count, efil_job *job) {
    const efil_spacetime *spacetime = &statement->spacetime;
    efil_system_write(&statement->system, values, count);
    for (int t = 0; t < spacetime->steps; t++)
        EFIL_TRY(efil_spacetime_export_step(spacetime, spacetime->steps - 1 - t, spacetime->ancestor, job,
                                            &answer->generations[t]));
    return EFIL_OK;
}

/* An endless search's answer is read off a sample that is long enough for it. */
static efil_status read_off_endless(const efil_history *answer, const efil_system *sample,
                                    const uint8_t *values, size_t count, efil_job *job) {
    efil_request longer = *answer->request;
    size_t in_a_row = efil_system_cycle_variables(sample) * (size_t)(sample->cycle == 1 ? longer.period : 1);
    efil_request_lengthen(&longer, (int64_t)(count / in_a_row));
    efil_statement statement;
    efil_status status = efil_request_state(&longer, job, &statement);
    if (status == EFIL_OK) status = read_off(answer, &statement, values, count, job);
    efil_statement_free(&statement, job);
    return status;
}

static void free_generations(const efil_request *request, efil_bitmap *generations, efil_job *job) {
    for (int64_t t = 0; generations && t < request->generations; t++) efil_bitmap_free(&generations[t], job);
    efil_release(job, generations);
}

static efil_status hold_back(finder *self, const efil_history *answer, efil_job *job) {
    for (int64_t t = 0; t < self->request.generations; t++)
        if (efil_bitmap_copy(&answer->generations[t], self->job, &self->fallback[t]) != EFIL_OK)
            return efil_fail(job, EFIL_OUT_OF_MEMORY, "out of memory");
    self->found = true;
    return EFIL_OK;
}

static efil_status check_and_pass_on(finder *self, const efil_history *answer, efil_job *job, bool *enough) {
    if (!efil_history_is_answer(answer, job))
        return efil_fail(job, EFIL_INTERNAL_ERROR, "a pattern did not pass its check, and is withheld");
    if (self->holds_back) return hold_back(self, answer, job);
    bool worse =
        self->fallback && self->fallback->words &&
        efil_bitmap_population(self->fallback, job) < efil_bitmap_population(answer->generations, job);
    return worse ? EFIL_OK : hand_over(self, answer, job, enough);
}

static efil_status take_values(void *context, const uint8_t *values, size_t count, efil_job *job,
                               bool *enough) {
    finder *self = context;
    efil_history answer = {&self->request,
                           efil_alloc(job, (size_t)self->request.generations, sizeof(efil_bitmap))};
    if (!answer.generations) return efil_failure(job);
    efil_status status = efil_request_is_endless(&self->request)
                             ? read_off_endless(&answer, &self->statement.system, values, count, job)
                             : read_off(&answer, &self->statement, values, count, job);
    bool fresh = false;
    if (status == EFIL_OK) status = is_new(self, &answer, job, &fresh);
    if (fresh) status = check_and_pass_on(self, &answer, job, enough);
    free_generations(&self->request, answer.generations, job);
    return status;
}

enum { TITLE_SIZE = 200 };

/* Such as "oscillator of period 3 in a 6x6 box". */
static void describe(const efil_request *request, const char *symmetry, char text[TITLE_SIZE]) {
    char what[80] = "", where[64] = "that completes this one", limit[40] = "";
    if (request->move.x || request->move.y)
        snprintf(what, sizeof what, "ship of period %" PRId64 " that moves by %" PRId64 ",%" PRId64,
                 request->period, request->move.x, request->move.y);
    else if (request->period > 1)
        snprintf(what, sizeof what, "oscillator of period %" PRId64, request->period);
    else
        snprintf(what, sizeof what, request->period ? "still life" : "pattern");
    if (efil_request_is_endless(request))
        snprintf(where, sizeof where, "within a width of %" PRId64, request->width);
    else if (!request->partial)
        snprintf(where, sizeof where, "within %" PRId64 "x%" PRId64, request->box.width, request->box.height);
    if (request->most != INT32_MAX) snprintf(limit, sizeof limit, ", of up to %d cells", (int)request->most);
    snprintf(text, TITLE_SIZE, "%s%s%s %s%s", symmetry ? symmetry : "", symmetry ? " " : "", what, where,
             limit);
}

static efil_status search(finder *self, efil_inquiry *inquiry, efil_job *job) {
    efil_status status = efil_request_state(&self->request, job, &self->statement);
    if (status == EFIL_OK) status = efil_system_answer(&self->statement.system, inquiry, job);
    efil_statement_free(&self->statement, job);
    return status;
}

/* ---- Easier searches first ---- */

/* Each try may waste a fraction of a second, so only boxes with this many cells in a row of all generations
 * get them. A ship's rows are the easier. */
enum { ROOMY_ROW = 35, ROOMY_ROW_OF_SHIP = 41 };

static bool is_roomy(const efil_request *request) {
    bool mirrored = request->glides || request->symmetry & (1U << EFIL_FLIP_X | 1U << EFIL_FLIP_Y |
                                                            1U << EFIL_TRANSPOSE | 1U << EFIL_ANTITRANSPOSE);
    if (request->partial || efil_request_is_endless(request) || request->goal > EFIL_FIND_SMALLEST ||
        efil_rect_area(request->box) > EFIL_MAX_SYSTEM_CELLS)
        return false;
    int64_t row = efil_min(request->box.width, request->box.height) * request->period / (mirrored ? 2 : 1);
    return row >= (request->move.x || request->move.y ? ROOMY_ROW_OF_SHIP : ROOMY_ROW);
}

/* Narrows a request to a box of that side and to that symmetry. False if an answer might then not be the
 * whole's. */
static bool narrow_to(efil_request *request, int64_t side, unsigned symmetry) {
    /* A box that is all but the whole would take a good part of its time. */
    enum { LEAST_GAIN = 2 };
    efil_rect box = request->box;
    bool more = symmetry != request->symmetry,
         centred = request->symmetry != EFIL_ASYMMETRIC || request->glides;
    /* A ship needs its length. */
    request->box.width = request->move.x && !request->move.y ? box.width : side;
    request->box.height = request->move.y && !request->move.x ? box.height : side;
    bool stays = !request->move.x && !request->move.y;
    if (centred && stays && !(symmetry & EFIL_SWAPPING)) request->box.height += (box.height - side) & 1;
    bool fits = side + (more ? 0 : LEAST_GAIN) <= efil_min(box.width, box.height) &&
                request->box.height <= box.height && !(centred && (box.width - request->box.width) % 2) &&
                !(centred && (box.height - request->box.height) % 2) && !(request->symmetry & ~symmetry) &&
                !(more && request->glides);
    for (unsigned transform = 1; transform < EFIL_SQUARE_SYMMETRIES; transform++)
        fits &= !(symmetry >> transform & 1) || (efil_rule_has_symmetry(&request->rule, transform) &&
                                                 efil_request_keeps_move(request, transform));
    request->symmetry = symmetry;
    return fits;
}

/* Room makes a search slower, and symmetry faster. Each symmetry gets ever larger boxes, until one is too
 * hard. */
static efil_status try_easier_searches(finder *self, efil_inquiry inquiry, efil_job *job) {
    enum { FIRST_SIDE = 5, LAST_SIDE = 24, KINDS = 4 };
    const efil_request whole = self->request;
    const unsigned mirrored = EFIL_ASYMMETRIC | 1U << efil_mirror_along(whole.move);
    const unsigned symmetries[KINDS] = {whole.symmetry, EFIL_FULLY_SYMMETRIC, EFIL_TWICE_MIRRORED, mirrored};
    bool too_hard[KINDS] = {false};
    if (!is_roomy(&whole)) return EFIL_OK;
    inquiry.aim = EFIL_ANY_ANSWER;
    inquiry.work = EFIL_BRIEF_WORK;
    for (int64_t side = FIRST_SIDE; side <= LAST_SIDE; side++)
        for (int kind = 0; kind < KINDS && !self->found; kind++) {
            if (!too_hard[kind] && (!kind || symmetries[kind] != whole.symmetry) &&
                narrow_to(&self->request, side, symmetries[kind])) {
                EFIL_TRY(search(self, &inquiry, job));
                too_hard[kind] = inquiry.gave_up;
            }
            self->request = whole;
        }
    return EFIL_OK;
}

/* An easier search's answer is one to beat, and to fall back on if a limit comes. */
static efil_status search_smallest(finder *self, efil_inquiry inquiry, efil_job *job) {
    self->fallback = efil_alloc(job, (size_t)self->request.generations, sizeof *self->fallback);
    if (!self->fallback) return efil_failure(job);
    self->holds_back = true;
    EFIL_TRY(try_easier_searches(self, inquiry, job));
    bool has_fallback = self->found;
    self->holds_back = self->found = false;
    /* What a checkpoint is of must not depend on the processor, as that answer does. */
    if (has_fallback && !job->budget.checkpoint)
        inquiry.most = (int32_t)efil_bitmap_population(self->fallback, job) - 1;
    efil_status status = search(self, &inquiry, job);
    if (has_fallback && !self->found && status != EFIL_CANCELLED && status != EFIL_BAD_INPUT)
        EFIL_TRY(hand_over(self, &(efil_history){&self->request, self->fallback}, job, &(bool){false}));
    return status;
}

static efil_status search_any(finder *self, efil_inquiry inquiry, efil_job *job) {
    EFIL_TRY(try_easier_searches(self, inquiry, job));
    return self->found ? EFIL_OK : search(self, &inquiry, job);
}

efil_status efil_find(const efil_find_options *options, efil_board_taker *take, void *context,
                      const efil_budget *budget, efil_error *error) {
    efil_job job;
    finder self = {
        .job = &job, .every_generation = options->every_generation, .take = take, .context = context};
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_request_read(options, &job, &self.request));
    char title[TITLE_SIZE];
    describe(&self.request, options->symmetry, title);
    efil_inquiry inquiry = {.aim = options->goal == EFIL_FIND_ONE        ? EFIL_ANY_ANSWER
                                   : options->goal == EFIL_FIND_SMALLEST ? EFIL_SMALLEST_ANSWER
                                                                         : EFIL_EVERY_ANSWER,
                            .most = self.request.most,
                            .title = title,
                            .take = take_values,
                            .context = &self};
    efil_status status =
        (inquiry.aim == EFIL_SMALLEST_ANSWER ? search_smallest : search_any)(&self, inquiry, &job);
    free_generations(&self.request, self.fallback, &job);
    efil_object_table_free(&self.seen, &job);
    efil_bytes_free(&self.name, &job);
    return status == EFIL_OK && !self.found ? efil_fail(&job, EFIL_NO, "there is no %s", title) : status;
}
