/* The engine that chooses among the others. It runs in intervals, and after each compares the present
 * engine's counted work with forecasts for the others. No clock is read, so on one thread a run always makes
 * the same choices.
 *
 * The two flat engines, dense and tiled, are easy to forecast. HashLife is not: it takes about twice as long
 * as the tiles for what is new to it, and next to nothing for the rest. It takes over when the cells repeat
 * in space, when the tiles have met most of their windows before, or as a blind trial on a very long run.
 * After a time to learn in, it hands back if it falls behind the flat engines.
 *
 * Ages and lengths are in generations. Costs and rates are those of forecast.h. */
#ifndef EFIL_FORWARD_AUTO_CHOOSER_H
#define EFIL_FORWARD_AUTO_CHOOSER_H

#include "forward/engine.h"
#include "forward/kernel/circuit.h"

/* An engine that gets so far in one interval has no rival. */
#define EFIL_LONGEST_INTERVAL 0x1p40

typedef struct efil_chooser {
    efil_board *board;
    efil_job *job;
    efil_circuit circuit;
    const efil_engine_calls *engine;
    void *state; /* NULL before the first interval */

    double age, engine_age;         /* since the start, and since the last change of engine */
    double last_age;                /* where the caller means to stop; 0 if it has not said */
    double horizon;                 /* what is likely still to come */
    double interval, interval_left; /* an interval may take several calls */
    double last_call;
    bool tracing; /* the flat engines measure as they step, where HashLife would walk its tree each time */

    double spent;         /* on all intervals so far */
    double interval_work; /* the engine's count when the interval began */
    double flat_rate;     /* the better flat engine's, when it was last known */
    double population;    /* after the last dense interval */
    struct efil_novelty *novelty;

    double next_trial;       /* the age before which HashLife is not tried again */
    double next_blind_trial; /* likewise, with no sign that it will win */
    double trial;            /* how long HashLife has to learn */
    double last_rate;        /* in its last interval */
    double lag, allowance;   /* how far it has fallen behind `flat_rate`, and how far it may */
} efil_chooser;

/* Each chooses an engine, opens it if it is a new one, and begins an interval. */
efil_status efil_chooser_start(efil_chooser *run);
efil_status efil_chooser_review(efil_chooser *run);

/* Tells of a call for that many generations. */
void efil_chooser_expect(efil_chooser *run, double generations);

#endif
