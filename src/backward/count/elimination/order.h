/* The search for a good order: one whose frontier stays among the crowded cells, and closes round the empty
 * regions last. */
#ifndef EFIL_BACKWARD_COUNT_ELIMINATION_ORDER_H
#define EFIL_BACKWARD_COUNT_ELIMINATION_ORDER_H

#include "backward/count/elimination/network.h"

typedef struct efil_order {
    uint32_t *variables;
    double *states; /* the forecast for each step */
    double seconds; /* of one core, by that forecast; infinite if every order had too wide a frontier */
} efil_order;

/* Gives the network filters, and searches, for a share of the best order's time or of `rival_seconds`,
 * whichever is less. The result does not depend on the clock, nor unless it is hopeless, on threads. Free it
 * even if this fails. */
efil_status efil_order_find(efil_order *order, efil_network *network, double rival_seconds, efil_job *job);
/* The filters that efil_order_find would give for an order of so many seconds. */
efil_status efil_order_filter(efil_network *network, double seconds, efil_job *job);
void efil_order_free(efil_order *order, efil_job *job);

#endif
