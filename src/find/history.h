/* A pattern that has been found, and its check, which shares nothing with the search. */
#ifndef EFIL_FIND_HISTORY_H
#define EFIL_FIND_HISTORY_H

#include "find/request.h"

typedef struct efil_history {
    const efil_request *request;
    efil_bitmap *generations; /* as many as the request has, each over its box */
} efil_history;

/* Whether it keeps to the rule, the true period, the move and the limit on population. */
bool efil_history_is_answer(const efil_history *answer, const efil_job *job);

#endif
