/* What earlier generations are expected to look like. */
#ifndef EFIL_SOLVE_BELIEFS_PRIOR_H
#define EFIL_SOLVE_BELIEFS_PRIOR_H

#include "base/memory.h"
#include "solve/beliefs/belief.h"

#include <efil/setting.h>

typedef struct efil_priors {
    efil_prior natural; /* how often each 3x3 block occurs once the rule has worked on a random board */
    efil_prior lenient; /* the same, flattened: an ancestor need not have a parent itself */
    efil_prior random;  /* the random board itself */
    efil_prior sparse;  /* each live cell costs the same */
} efil_priors;

/* From so many soups, each a quarter of a millisecond. NULL if it fails. Free it with efil_release. */
efil_priors *efil_priors_learn(const efil_rule *rule, int soups, efil_job *job);

/* For a board that is far from having an ancestor, such as a photograph. */
typedef struct efil_noisy_priors {
    efil_prior young; /* what the rule makes of a random board in a step or two */
    efil_prior noisy; /* the same, with results that are often wrong */
    efil_prior any;   /* no cell costs anything */
} efil_noisy_priors;

efil_noisy_priors *efil_noisy_priors_learn(const efil_rule *rule, efil_job *job);

/* Fills a zeroed prior from how often each neighbourhood occurs. A strength below 1 flattens it. */
void efil_prior_fit(const efil_rule *rule, const double shares[512], double strength, efil_prior *prior);
/* Sets the odds of a gate that gives the wrong result. */
void efil_prior_allow_faults(efil_prior *prior, float odds);

#endif
