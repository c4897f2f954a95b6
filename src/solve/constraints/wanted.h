/* What the searches of one system are after, and where they hand it. */
#ifndef EFIL_SOLVE_CONSTRAINTS_WANTED_H
#define EFIL_SOLVE_CONSTRAINTS_WANTED_H

#include "solve/constraints/system.h"

/* An answer has a value for each variable; an endless system's has as many as it needs. */
typedef efil_status efil_values_taker(void *context, const uint8_t *values, size_t count);

typedef struct efil_wanted {
    uint64_t seed;          /* 0 tries every cell dead first */
    const atomic_int *most; /* live cells; it may fall meanwhile; INT32_MAX for no limit */
    efil_values_taker *take;
    void *context;
} efil_wanted;

#endif
