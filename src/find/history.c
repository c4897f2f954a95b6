#include "find/history.h"

#include "base/minmax.h"

static bool is_live(const efil_bitmap *cells, int64_t x, int64_t y) {
    return x >= 0 && y >= 0 && x < cells->width && y < cells->height && efil_bitmap_get(cells, x, y);
}

/* Takes a generation after the last to be an earlier one, moved. */
static bool live_at(const efil_history *answer, int64_t x, int64_t y, int64_t t) {
    const efil_request *request = answer->request;
    if (t < request->generations) return is_live(&answer->generations[t], x, y);
    return is_live(&answer->generations[t - request->period], x - request->move.x, y - request->move.y);
}

static bool is_exempt(const efil_partial *partial, int64_t x, int64_t y, int64_t t) {
    if (!partial || t >= partial->generations) return false;
    efil_rect frame = partial->frame;
    return x >= 0 && y >= 0 && x < frame.width && y < frame.height &&
           partial->cells[(t * frame.height + y) * frame.width + x].exempt;
}

/* Runs generation t forwards cell by cell. */
static bool leads_to_next(const efil_history *answer, int64_t t) {
    const efil_request *request = answer->request;
    const efil_bitmap *cells = &answer->generations[t];
    efil_point move = request->move;
    for (int64_t y = efil_min(move.y, -1); y < cells->height + efil_max(move.y, 1); y++) {
        unsigned around = 0;
        for (int64_t x = efil_min(move.x, -1); x < cells->width + efil_max(move.x, 1); x++) {
            around = around << 1 & 0666;
            for (int dy = -1; dy <= 1; dy++)
                around |= is_live(cells, x + 1, y + dy) ? efil_neighbour_bit(1, dy) : 0;
            if (efil_rule_next(&request->rule, around) != live_at(answer, x, y, t + 1) &&
                !is_exempt(request->partial, x, y, t + 1))
                return false;
        }
    }
    return true;
}

/* Whether generation t is generation 0, moved by that share of the whole move. */
static bool repeats_at(const efil_history *answer, int64_t t) {
    const efil_request *request = answer->request;
    efil_point move = {request->move.x * t, request->move.y * t};
    if (request->period % t || move.x % request->period || move.y % request->period) return false;
    move = (efil_point){move.x / request->period, move.y / request->period};
    for (int64_t from = 0; from < request->period; from++)
        for (int64_t y = -request->period; y < answer->generations->height + request->period; y++)
            for (int64_t x = -request->period; x < answer->generations->width + request->period; x++)
                if (live_at(answer, x, y, from) != live_at(answer, x + move.x, y + move.y, from + t))
                    return false;
    return true;
}

bool efil_history_is_answer(const efil_history *answer, const efil_job *job) {
    const efil_request *request = answer->request;
    uint64_t cells = 0;
    for (int64_t t = 0; t < request->generations; t++) {
        if ((t + 1 < request->generations || t + 1 == request->period) && !leads_to_next(answer, t))
            return false;
        if (t && t < request->period && repeats_at(answer, t)) return false;
        cells += efil_bitmap_population(&answer->generations[t], job);
    }
    return (cells || !request->period) &&
           efil_bitmap_population(answer->generations, job) <= (uint64_t)request->most;
}
