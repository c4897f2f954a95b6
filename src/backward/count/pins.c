#include "backward/count/pins.h"

#include "backward/count/graph/trace.h"
#include "backward/count/lists/lists.h"

static void fix_cells(efil_lattice *lattice, efil_cut cut, uint64_t values) {
    for (; lattice->pin_count; values >>= 1) efil_lattice_fix(lattice, lattice->pins[0], values & 1);
    for (uint64_t cells = cut.cells; cells; cells &= cells - 1, values >>= 1) {
        int bit = __builtin_ctzll(cells);
        efil_row_fix(&lattice->lines[cut.layer + (bit < 32)], 1U << bit % 32, values & 1 ? UINT32_MAX : 0);
    }
}

static efil_status add_value(const efil_layout *layout, efil_cut cut, const efil_cursor *cursor,
                             efil_job *job, efil_natural *total) {
    efil_lattice lattice;
    EFIL_TRY(efil_lattice_copy(&layout->lattice, job, &lattice));
    fix_cells(&lattice, cut, cursor->values);
    efil_trace trace = {0};
    efil_status status = lattice.closes ? efil_trace_init(&trace, &lattice, &layout->strips, 0, job)
                                        : efil_count_lists(&lattice, layout, NULL, NULL, job, total);
    if (status == EFIL_OK && lattice.closes)
        status = efil_trace_add(&trace, cursor, UINT64_MAX, 0, job, total);
    efil_trace_free(&trace, job);
    efil_release(job, lattice.lines);
    return status;
}

efil_status efil_count_pinned(const efil_layout *layout, efil_cut cut, uint64_t part, uint64_t parts,
                              efil_bookmark *bookmark, efil_job *job, efil_natural *total) {
    efil_cursor cursor = {bookmark, part, 0};
    EFIL_TRY(efil_cursor_resume(&cursor, job, total));
    int bits = layout->lattice.pin_count + __builtin_popcountll(cut.cells);
    for (; cursor.values >> bits == 0; cursor.values += parts, cursor.first = 0) {
        EFIL_TRY(efil_cursor_reach(&cursor, cursor.first, total, job));
        EFIL_TRY(add_value(layout, cut, &cursor, job, total));
    }
    return EFIL_OK;
}
