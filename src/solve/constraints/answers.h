/* Finds a system's answers. The row-by-row search and clause learning take turns, since either can be
 * hundreds of times as fast as the other, and a search that lasts is cut into parts. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ANSWERS_H
#define EFIL_SOLVE_CONSTRAINTS_ANSWERS_H

#include "solve/constraints/system.h"

typedef enum efil_answer_goal { EFIL_ANY_ANSWER, EFIL_EVERY_ANSWER, EFIL_SMALLEST_ANSWER } efil_answer_goal;

/* Work is counted, not timed, so that one thread always gives the same answer. Its unit is a gate applied to
 * all lanes, and this is about a fifth of a second. */
enum { EFIL_BRIEF_WORK = 1 << 20 };

typedef struct efil_inquiry {
    efil_answer_goal aim;
    int32_t most;      /* live cells; INT32_MAX for no limit */
    const char *title; /* for a checkpoint */
    /* Gets a value for each variable; of an endless system, for as many as the answer needs. It is called by
     * one thread at a time. The smallest comes alone, at the end: if a limit comes first, it is the best so
     * far. */
    efil_status (*take)(void *context, const uint8_t *values, size_t count, efil_job *job, bool *enough);
    void *context;
    uint64_t seed;      /* 0 tries every cell dead first */
    uint64_t work;      /* if not 0, one thread gives up after so much; not for an endless system */
    bool gave_up;       /* is set then */
    bool split_at_once; /* for tests: even a short search is shared */
    bool without_rows;  /* for tests: as if it were too wide */
} efil_inquiry;

/* EFIL_OK once there are enough answers, or no more: that may be none. */
efil_status efil_system_answer(const efil_system *system, efil_inquiry *inquiry, efil_job *job);

#endif
