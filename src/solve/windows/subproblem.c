#include "solve/windows/subproblem.h"

#include "base/array.h"
#include "board/rule.h"
#include "board/topology.h"

#include <assert.h>

/* Position (x, y) of a sheet's rectangle, or of the ring around it. */
static efil_spot spot_in(const efil_spacetime *spacetime, int step, efil_rect rect, int64_t x, int64_t y) {
    x += rect.left;
    y += rect.top;
    efil_topology_resolve(&spacetime->topology, &x, &y);
    return (efil_spot){step, (int32_t)x, (int32_t)y};
}

static int32_t slot_of(const efil_subproblem *subproblem, int32_t cell) {
    if (subproblem->slots[cell]) return subproblem->slots[cell];
    return subproblem->spacetime->cells[cell] ? efil_subproblem_live_slot(subproblem) : EFIL_DEAD_CELL;
}

static bool is_fixed(const efil_subproblem *subproblem, int32_t cell) {
    return !subproblem->slots[cell] && cell != EFIL_DEAD_CELL && cell != subproblem->spacetime->live_cell;
}

static void copy_gate(const efil_subproblem *subproblem, efil_spot spot, efil_gate *gate) {
    int32_t cells[EFIL_GATE_LITERALS];
    bool exists = efil_spacetime_gate(subproblem->spacetime, spot, cells);
    gate->result = exists ? slot_of(subproblem, cells[EFIL_GATE_RESULT]) : EFIL_NO_RESULT;
    gate->touches_fixed = exists && is_fixed(subproblem, cells[EFIL_GATE_RESULT]);
    for (int i = 0; i < EFIL_GATE_RESULT; i++) {
        gate->inputs[i] = slot_of(subproblem, cells[i]);
        gate->touches_fixed |= is_fixed(subproblem, cells[i]);
    }
}

static void look_around(const efil_subproblem *subproblem, int step, efil_rect rect, int64_t x, int64_t y,
                        efil_gate *gate) {
    const efil_spacetime *spacetime = subproblem->spacetime;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int32_t cell = *efil_spacetime_place(spacetime, spot_in(spacetime, step, rect, x + dx, y + dy));
            if (subproblem->slots[cell]) continue;
            gate->fixed |= (uint16_t)efil_neighbour_bit(dx, dy);
            if (spacetime->cells[cell]) gate->live |= (uint16_t)efil_neighbour_bit(dx, dy);
        }
}

/* Gives each free cell its slot. One that an unfolded subproblem meets twice keeps the first. */
static void free_cells(efil_subproblem *subproblem, int step, const efil_sheet *sheet) {
    const efil_spacetime *spacetime = subproblem->spacetime;
    efil_rect rect = sheet->gates;
    bool wraps = efil_topology_is_plain_torus(&spacetime->topology);
    size_t i = sheet->first;
    for (int64_t y = 0; y < rect.height; y++)
        for (int64_t x = 0; x < rect.width; x++, i++) {
            efil_spot spot = spot_in(spacetime, step, rect, x, y);
            bool is_free = wraps ? efil_spacetime_index_in(spacetime, sheet->cells, spot.x, spot.y) >= 0
                                 : efil_rect_has_cell(sheet->cells, rect.left + x, rect.top + y);
            int32_t cell = *efil_spacetime_place(spacetime, spot);
            subproblem->gates[i] = (efil_gate){.cell = is_free && !subproblem->slots[cell] ? cell : 0};
            subproblem->values[i + 1] = spacetime->cells[cell];
            if (subproblem->gates[i].cell) subproblem->slots[cell] = (int32_t)i + 1;
        }
}

static void copy_sheet(efil_subproblem *subproblem, int step, const efil_sheet *sheet) {
    efil_rect rect = sheet->gates;
    efil_gate *gate = subproblem->gates + sheet->first;
    for (int64_t y = 0; y < rect.height; y++)
        for (int64_t x = 0; x < rect.width; x++, gate++) {
            copy_gate(subproblem, spot_in(subproblem->spacetime, step, rect, x, y), gate);
            if (x == 0 || y == 0 || x == rect.width - 1 || y == rect.height - 1)
                look_around(subproblem, step, rect, x, y, gate);
        }
}

static void lay_out_sheets(efil_subproblem *subproblem) {
    const efil_spacetime *spacetime = subproblem->spacetime;
    efil_rect widest = efil_rect_grown(subproblem->core, subproblem->sheet_count + 2);
    bool unfolded = efil_spacetime_is_twisted(spacetime) && widest.width <= spacetime->area.width &&
                    widest.height <= spacetime->area.height;
    subproblem->gate_count = 0;
    for (int i = 0; i < subproblem->sheet_count; i++) {
        efil_sheet *sheet = &subproblem->sheets[i];
        efil_rect cells = efil_rect_grown(subproblem->core, i), gates = efil_rect_grown(cells, 1);
        sheet->cells = unfolded ? cells : efil_spacetime_fit(spacetime, cells);
        sheet->gates = unfolded ? gates : efil_spacetime_fit(spacetime, gates);
        sheet->first = subproblem->gate_count;
        sheet->end = subproblem->gate_count += (size_t)(sheet->gates.width * sheet->gates.height);
    }
}

static efil_status make_room(efil_subproblem *subproblem, efil_job *job) {
    if (subproblem->gates && subproblem->values && subproblem->gate_count <= subproblem->capacity)
        return EFIL_OK;
    efil_release(job, subproblem->gates);
    efil_release(job, subproblem->values);
    subproblem->capacity = 0;
    subproblem->gates = efil_alloc(job, subproblem->gate_count, sizeof *subproblem->gates);
    subproblem->values = efil_alloc(job, subproblem->gate_count + 2, 1);
    if (!subproblem->gates || !subproblem->values) return efil_failure(job);
    subproblem->capacity = subproblem->gate_count;
    return EFIL_OK;
}

efil_status efil_subproblem_cut(efil_subproblem *subproblem, const efil_spacetime *spacetime, efil_rect core,
                                int first_step, efil_job *job) {
    assert(first_step >= 0 && first_step < spacetime->steps);
    EFIL_TRY(EFIL_RESERVE(subproblem->sheets, subproblem->sheet_capacity, (size_t)spacetime->steps, job));
    if (!subproblem->slots)
        subproblem->slots = efil_alloc(job, (size_t)spacetime->live_cell + 1, sizeof *subproblem->slots);
    if (!subproblem->slots) return efil_failure(job);
    subproblem->spacetime = spacetime;
    subproblem->core = core;
    subproblem->first_step = first_step;
    subproblem->sheet_count = spacetime->steps - first_step;
    lay_out_sheets(subproblem);
    EFIL_TRY(make_room(subproblem, job));
    for (int i = 0; i < subproblem->sheet_count && efil_check(job) == EFIL_OK; i++) {
        free_cells(subproblem, first_step + i, &subproblem->sheets[i]);
        copy_sheet(subproblem, first_step + i, &subproblem->sheets[i]);
    }
    subproblem->values[efil_subproblem_live_slot(subproblem)] = 1;
    for (size_t i = 0; i < subproblem->gate_count; i++) subproblem->slots[subproblem->gates[i].cell] = 0;
    return efil_job_status(job);
}

void efil_subproblem_free(efil_subproblem *subproblem, efil_job *job) {
    efil_release(job, subproblem->sheets);
    efil_release(job, subproblem->slots);
    efil_release(job, subproblem->gates);
    efil_release(job, subproblem->values);
    *subproblem = (efil_subproblem){0};
}

size_t efil_subproblem_faults(const efil_subproblem *subproblem) {
    size_t faults = 0;
    for (const efil_gate *gate = subproblem->gates; gate < subproblem->gates + subproblem->gate_count;
         gate++) {
        if (gate->result == EFIL_NO_RESULT) continue;
        unsigned neighbourhood = 0;
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) neighbourhood |= (unsigned)subproblem->values[gate->inputs[i]] << i;
        faults +=
            efil_rule_next(&subproblem->spacetime->rule, neighbourhood) != subproblem->values[gate->result];
    }
    return faults;
}

void efil_subproblem_swap(efil_subproblem *subproblem, efil_spacetime *spacetime) {
    for (size_t i = 0; i < subproblem->gate_count; i++) {
        int32_t cell = subproblem->gates[i].cell;
        if (!cell) continue;
        uint8_t value = subproblem->values[i + 1];
        subproblem->values[i + 1] = spacetime->cells[cell];
        spacetime->cells[cell] = value;
    }
}

size_t efil_subproblem_faults_around(const efil_subproblem *subproblem) {
    size_t faults = 0;
    for (int i = 0; i < subproblem->sheet_count; i++)
        faults += efil_spacetime_faults(subproblem->spacetime, subproblem->first_step + i,
                                        efil_spacetime_reach(subproblem->spacetime, subproblem->core, i + 1));
    return faults;
}
