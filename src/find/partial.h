/* A pattern with unknown cells. */
#ifndef EFIL_FIND_PARTIAL_H
#define EFIL_FIND_PARTIAL_H

#include "io/source.h"
#include "solve/spacetime.h"

#include <efil/find.h>

typedef struct efil_partial_cell {
    efil_literal same_as; /* a constant, an earlier cell or itself, numbered from 1 */
    bool exempt;          /* it need not follow from the generation before */
} efil_partial_cell;

struct efil_partial {
    efil_rule rule;
    efil_rect frame;
    int64_t generations;
    efil_partial_cell *cells; /* entry i is cell i + 1: row by row, from generation 0 on */
    size_t count, capacity;
};

/* Whether the text's first row is one of Logic Life Search's. */
bool efil_looks_like_lls(const char *text, size_t size);
efil_status efil_read_lls(const char *text, size_t size, efil_job *job, efil_partial *partial);

#endif
