#include "backward/search/window.h"

#include "core/rule.h"

/* The slot of a cell of some step. Sets `leans` if it is one that stands still. */
static int32_t slot_of(const efil_window *window, int step, int32_t cell, bool *leans) {
    const efil_history *history = window->history;
    int32_t constant = history->cells[cell] ? efil_window_live_slot(window) : EFIL_DEAD_CELL;
    if (cell == EFIL_DEAD_CELL || cell == history->live_cell) return constant;
    if (step >= window->first_step) {
        const efil_sheet *sheet = &window->sheets[step - window->first_step];
        int32_t position = cell - 1 - step * (int32_t)history->size, width = (int32_t)history->area.width;
        int32_t x = position % width, y = position / width;
        if (efil_history_index_in(history, sheet->cells, x, y) >= 0)
            return 1 + (int32_t)sheet->first + (int32_t)efil_history_index_in(history, sheet->gates, x, y);
    }
    *leans = true;
    return constant;
}

static efil_gate copy_gate(const efil_window *window, efil_spot spot) {
    const efil_history *history = window->history;
    const int32_t *place = efil_history_place(history, spot);
    efil_gate gate = {.result = history->results[efil_history_position(history, spot)]};
    if (gate.result != EFIL_NO_RESULT) gate.result = slot_of(window, spot.step - 1, gate.result, &gate.leans);
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            gate.inputs[__builtin_ctz(efil_neighbour_bit(dx, dy))] =
                slot_of(window, spot.step, place[dy * (history->area.width + 2) + dx], &gate.leans);
    int32_t centre = gate.inputs[EFIL_GATE_CENTRE];
    if (centre != EFIL_DEAD_CELL && centre != efil_window_live_slot(window)) gate.cell = *place;
    return gate;
}

static efil_status make_room(efil_window *window, efil_job *job) {
    if (window->gates && window->gate_count <= window->capacity) return EFIL_OK;
    efil_release(job, window->gates);
    efil_release(job, window->values);
    window->gates = efil_alloc(job, window->gate_count, sizeof *window->gates);
    window->values = efil_alloc(job, window->gate_count + 2, 1);
    if (!window->gates || !window->values) return efil_failure(job);
    window->capacity = window->gate_count;
    return EFIL_OK;
}

efil_status efil_window_cut(efil_window *window, const efil_history *history, efil_rect core, int first_step,
                            efil_job *job) {
    if (!window->sheets) window->sheets = efil_alloc(job, (size_t)history->steps, sizeof *window->sheets);
    if (!window->sheets) return efil_failure(job);
    window->history = history;
    window->core = core;
    window->first_step = first_step;
    window->sheet_count = history->steps - first_step;
    window->gate_count = 0;
    for (int i = 0; i < window->sheet_count; i++) {
        efil_sheet *sheet = &window->sheets[i];
        sheet->cells = efil_history_fit(history, efil_rect_grown(core, i));
        sheet->gates = efil_history_fit(history, efil_rect_grown(core, i + 1));
        sheet->first = window->gate_count;
        sheet->end = window->gate_count += (size_t)(sheet->gates.width * sheet->gates.height);
    }
    EFIL_TRY(make_room(window, job));

    efil_gate *gate = window->gates;
    uint8_t *value = window->values + 1;
    for (int i = 0; i < window->sheet_count; i++) {
        efil_rect rect = window->sheets[i].gates;
        for (int64_t y = 0; y < rect.height; y++) {
            for (int64_t x = 0; x < rect.width; x++, gate++) {
                *gate = copy_gate(window, efil_history_spot(history, first_step + i, rect, x, y));
                *value++ = history->cells[gate->cell];
            }
            if (y % 64 == 63) EFIL_TRY(efil_check(job));
        }
    }
    *value = 1;
    return EFIL_OK;
}

void efil_window_free(efil_window *window, efil_job *job) {
    efil_release(job, window->sheets);
    efil_release(job, window->gates);
    efil_release(job, window->values);
    *window = (efil_window){0};
}

size_t efil_window_faults(const efil_window *window) {
    size_t faults = 0;
    for (const efil_gate *gate = window->gates; gate < window->gates + window->gate_count; gate++) {
        if (gate->result == EFIL_NO_RESULT) continue;
        unsigned neighbourhood = 0;
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) neighbourhood |= (unsigned)window->values[gate->inputs[i]] << i;
        faults += efil_rule_next(&window->history->rule, neighbourhood) != window->values[gate->result];
    }
    return faults;
}

void efil_window_swap(efil_window *window, efil_history *history) {
    for (size_t i = 0; i < window->gate_count; i++) {
        int32_t cell = window->gates[i].cell;
        if (!cell) continue;
        uint8_t value = window->values[i + 1];
        window->values[i + 1] = history->cells[cell];
        history->cells[cell] = value;
    }
}

size_t efil_window_faults_around(const efil_window *window) {
    size_t faults = 0;
    for (int i = 0; i < window->sheet_count; i++)
        faults += efil_history_faults(window->history, window->first_step + i,
                                      efil_history_reach(window->history, window->core, i + 1));
    return faults;
}
