/* A result may go over the cells that the next row reads, so each loop holds its last one back for a turn. */
#include "forward/kernel/line.h"

#include "forward/kernel/any_table.h"
#include "forward/kernel/any_table_vbmi.h"
#include "forward/kernel/exceptions.h"

#include <assert.h>

/* With more exceptions than these, the next way is quicker. */
enum { MOST_EXCEPTIONS = 7, MOST_EXCEPTIONS_WITH_VBMI = 3 };

typedef void line_function(const efil_circuit *circuit, const efil_vector *cell, ptrdiff_t across,
                           efil_vector *to, ptrdiff_t count);

/* Left to allot registers loop by loop, gcc spills the outer loop's to make room for the inner's largest
 * case. */
#ifdef __clang__
#define AS_ONE_REGION
#else
#define AS_ONE_REGION __attribute__((optimize("ira-region=one")))
#endif

static AS_ONE_REGION void by_exceptions(const efil_circuit *circuit, const efil_vector *cell,
                                        ptrdiff_t across, efil_vector *to, ptrdiff_t count) {
    efil_row above = efil_row_across(cell - 1, across), upper = efil_row_across(cell, across);
    efil_vector held = {0};
    for (ptrdiff_t y = 0; y < count; y += 2) {
        efil_row lower = efil_row_across(cell + y + 1, across), below = efil_row_across(cell + y + 2, across);
        upper.centre = cell[y];
        efil_two next =
            efil_flip_exceptions(circuit, cell + y, across, efil_counts(circuit, above, upper, lower, below));
        if (y) to[y - 1] = held;
        to[y] = next.upper;
        held = next.lower;
        above = lower;
        upper = below;
    }
    if (count % 2 == 0) to[count - 1] = held;
}

static void by_isotropy(const efil_circuit *circuit, const efil_vector *cell, ptrdiff_t across,
                        efil_vector *to, ptrdiff_t count) {
    efil_vector functions[16], held = {0};
    for (ptrdiff_t y = 0; y < count; y++) {
        efil_arrangement around = efil_arrangement_at(cell + y, across, false);
        efil_tabulate(around.facing_edges, cell[y], functions);
        if (y) to[y - 1] = held;
        held = efil_isotropic(around, functions, efil_leaves_afresh(circuit->leaves));
    }
    to[count - 1] = held;
}

static void by_table(const efil_circuit *circuit, const efil_vector *cell, ptrdiff_t across, efil_vector *to,
                     ptrdiff_t count) {
    efil_vector held = {0};
    for (ptrdiff_t y = 0; y < count; y += 2) {
        efil_vector cells[12];
#pragma GCC unroll 12
        for (int i = 0; i < 12; i++) cells[i] = cell[y + 2 - i / 3 + (1 - i % 3) * across];
        efil_two next = efil_any_table(circuit, cells);
        if (y) to[y - 1] = held;
        to[y] = next.upper;
        held = next.lower;
    }
    if (count % 2 == 0) to[count - 1] = held;
}

static line_function *quickest_way(const efil_circuit *circuit) {
#ifdef __AVX512F__
    if (efil_has_vbmi())
        return circuit->isotropic && circuit->exception_count <= MOST_EXCEPTIONS_WITH_VBMI
                   ? by_exceptions
                   : efil_line_by_vbmi;
#endif
    if (!circuit->isotropic) return by_table;
    return circuit->exception_count <= MOST_EXCEPTIONS ? by_exceptions : by_isotropy;
}

void EFIL_SIMD_NAME(efil_step_line)(const efil_circuit *circuit, const efil_vector *cell, ptrdiff_t across,
                                    efil_vector *to, ptrdiff_t count) {
    assert(circuit->kind == EFIL_CIRCUIT_TABLE && count > 0);
    quickest_way(circuit)(circuit, cell, across, to, count);
}
