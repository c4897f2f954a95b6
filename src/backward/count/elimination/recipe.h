/* An order is grown from one gate, by always taking the gate that is cheapest to complete. A *recipe* says
 * where to start and what is cheap. */
#ifndef EFIL_BACKWARD_COUNT_ELIMINATION_RECIPE_H
#define EFIL_BACKWARD_COUNT_ELIMINATION_RECIPE_H

#include "backward/count/elimination/network.h"
#include "base/random.h"

/* More bumps can steer an order more finely, and take longer to find. */
enum { EFIL_BUMPS = 8 };
enum { EFIL_STRAIGHT_RECIPES = 2 };

/* A round hill or hollow in the cost of the gates. */
typedef struct efil_bump {
    double x, y, radius, height;
} efil_bump;

typedef struct efil_recipe {
    size_t first_gate;
    double per_variable;       /* the cost of one that enters, beside its entropy */
    double refund;             /* the share of a leaving variable's cost that is given back */
    double entropy_cost;       /* of gates among variables of high entropy */
    double spread_x, spread_y; /* the cost of each cell's distance from the first gate */
    double parent_cost;        /* of the parent's gates, so that they run ahead of earlier ones or lag */
    double parent_discount;    /* the share taken off the cost of the parent's variables */
    efil_bump bumps[EFIL_BUMPS];
} efil_recipe;

/* The first EFIL_STRAIGHT_RECIPES go straight down and straight across, as a sweep of rows would. Any other
 * number is drawn at random. */
efil_recipe efil_recipe_fresh(const efil_network *network, size_t number, efil_random *random);
efil_recipe efil_recipe_varied(const efil_network *network, efil_recipe made, efil_random *random);

/* One thread's workspace. Free it even if making it fails. */
typedef struct efil_grower {
    struct efil_gate_state *gates;
    uint32_t *listed;    /* the gates that touch the frontier */
    uint32_t *open_uses; /* by variable: its gates that are not complete */
    bool *entered;
    size_t listed_count, entered_count;
} efil_grower;

efil_status efil_grower_init(efil_grower *space, const efil_network *network, efil_job *job);
void efil_grower_free(efil_grower *space, efil_job *job);
/* Lists the variables in order. False if the frontier grows far too wide. */
bool efil_recipe_grow(const efil_network *network, efil_grower *space, const efil_recipe *used,
                      uint32_t *order);

#endif
