/* What is to be found, checked and then stated as a space-time. */
#ifndef EFIL_FIND_REQUEST_H
#define EFIL_FIND_REQUEST_H

#include "find/partial.h"
#include "solve/constraints/system.h"

typedef struct efil_request {
    const efil_partial *partial; /* or NULL */
    efil_rule rule;
    efil_rect box;       /* at the origin; if it is endless, a sample */
    efil_point axis;     /* along which it is endless; or 0,0 */
    int64_t width;       /* across that axis, in rows, columns or diagonals */
    int64_t period;      /* 0 if it need not repeat */
    int64_t generations; /* that lie in the box */
    efil_point move;
    unsigned symmetry;
    bool glides;  /* after half its period it is its own mirror image */
    int32_t most; /* live cells; INT32_MAX for no limit */
    efil_find_goal goal;
} efil_request;

/* It holds a pointer into itself, so it cannot be moved. */
typedef struct efil_statement {
    efil_spacetime spacetime;
    efil_system system;
} efil_statement;

efil_status efil_request_read(const efil_find_options *options, efil_job *job, efil_request *request);

static inline bool efil_request_is_endless(const efil_request *request) {
    return request->axis.x || request->axis.y;
}

/* A longer sample numbers its variables alike, as far as the search of a shorter one uses them. */
void efil_request_lengthen(efil_request *request, int64_t cells);
/* Whether the move is the same in a pattern's image. */
bool efil_request_keeps_move(const efil_request *request, unsigned transform);
/* The reflection whose axis lies along a row, a column or a diagonal. */
unsigned efil_mirror_along(efil_point axis);

/* The statement must be freed even if this fails. */
efil_status efil_request_state(const efil_request *request, efil_job *job, efil_statement *statement);
void efil_statement_free(efil_statement *statement, efil_job *job);

#endif
