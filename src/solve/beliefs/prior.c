#include "solve/beliefs/prior.h"

#include "board/rule.h"
#include "solve/beliefs/soup.h"

#include <math.h>

/* The soup's generations that are learnt from. Later ones would make for sparser ancestors, and fewer. */
enum { FIRST_COUNTED = 3, LAST_COUNTED = 8 };
/* Less strength allows stranger ancestors, and lower odds press harder for few cells. */
static const double LENIENT_STRENGTH = 0.75, SPARSE_ODDS = 0.05;
/* A gate can be broken at a price, so that one impossible spot does not spoil the rest. */
static const float WRONG_RESULT = 1e-7F;
/* Higher odds change more of a noisy board, and leave fewer faults in the steps before it. */
static const float NOISY_RESULT = 0.11F;

static void survey_soups(const efil_rule *rule, int soups, int first, int last,
                         double shares[EFIL_NEIGHBOURHOODS]) {
    uint32_t counts[EFIL_NEIGHBOURHOODS] = {0};
    for (int soup = 0; soup < soups; soup++)
        efil_count_soup_blocks(rule, (uint64_t)soup, first, last, false, counts);
    /* Nothing is impossible for not having been seen. */
    for (unsigned block = 0; block < EFIL_NEIGHBOURHOODS; block++) shares[block] = 0.5;
    for (unsigned symmetry = 0; symmetry < EFIL_SQUARE_SYMMETRIES; symmetry++) {
        if (!efil_rule_has_symmetry(rule, symmetry)) continue;
        for (unsigned block = 0; block < EFIL_NEIGHBOURHOODS; block++)
            shares[efil_neighbourhood_transform(block, symmetry)] += counts[block];
    }
}

/* Blocks overlap, so a block's weight is its share with what its neighbours also count divided out. */
void efil_prior_fit(const efil_rule *rule, const double shares[EFIL_NEIGHBOURHOODS], double strength,
                    efil_prior *prior) {
    static const unsigned SHARED[EFIL_SIDES] = {0770, 0077, 0666, 0333};
    static const unsigned CORNERS[EFIL_SIDES][2] = {{0660, 0330}, {0066, 0033}, {0660, 0066}, {0330, 0033}};
    double sum = 0, overlaps[EFIL_NEIGHBOURHOODS];
    for (unsigned block = 0; block < EFIL_NEIGHBOURHOODS; block++) {
        sum += shares[block];
        overlaps[block] = 1;
    }
    for (int side = 0; side < EFIL_SIDES; side++) {
        const unsigned *masks = CORNERS[side];
        double edges[EFIL_NEIGHBOURHOODS] = {0}, corners[2][EFIL_NEIGHBOURHOODS] = {{0}};
        for (unsigned block = 0; block < EFIL_NEIGHBOURHOODS; block++) {
            edges[block & SHARED[side]] += shares[block] / sum;
            for (int i = 0; i < 2; i++) corners[i][block & masks[i]] += shares[block] / sum;
        }
        /* An edge's own cells, with the others dead, come before any block that has them. */
        for (unsigned block = 0; block < EFIL_NEIGHBOURHOODS; block++) {
            if ((block & SHARED[side]) == block) {
                double both = corners[0][block & masks[0]] * corners[1][block & masks[1]];
                edges[block] = sqrt(edges[block] / sqrt(sqrt(both)));
                prior->resting[side].weights[efil_shared_state(block, side)] =
                    (float)pow(edges[block], strength);
            }
            overlaps[block] *= edges[block & SHARED[side]];
        }
    }
    for (unsigned block = 0; block < EFIL_NEIGHBOURHOODS; block++)
        prior->weights[efil_rule_next(rule, block)][efil_belief_index(block)] =
            (float)pow(shares[block] / sum / overlaps[block], strength);
    efil_prior_allow_faults(prior, WRONG_RESULT);
}

void efil_prior_allow_faults(efil_prior *prior, float odds) {
    for (int result = 0; result < 2; result++)
        for (int i = 0; i < EFIL_NEIGHBOURHOODS; i++)
            prior->known[result][i] = prior->weights[result][i] + prior->weights[!result][i] * odds;
}

static void fit_independent_cells(const efil_rule *rule, double odds, efil_prior *prior) {
    double shares[EFIL_NEIGHBOURHOODS] = {1};
    for (unsigned block = 1; block < EFIL_NEIGHBOURHOODS; block++)
        shares[block] = shares[block & (block - 1)] * odds;
    efil_prior_fit(rule, shares, 1, prior);
}

efil_priors *efil_priors_learn(const efil_rule *rule, int soups, efil_job *job) {
    efil_priors *priors = efil_alloc(job, 1, sizeof *priors);
    if (!priors) return NULL;
    fit_independent_cells(rule, SPARSE_ODDS, &priors->sparse);
    fit_independent_cells(rule, EFIL_SOUP_DENSITY / (1 - EFIL_SOUP_DENSITY), &priors->random);
    double shares[EFIL_NEIGHBOURHOODS];
    survey_soups(rule, soups, FIRST_COUNTED, LAST_COUNTED, shares);
    efil_prior_fit(rule, shares, 1, &priors->natural);
    efil_prior_fit(rule, shares, LENIENT_STRENGTH, &priors->lenient);
    return priors;
}

efil_noisy_priors *efil_noisy_priors_learn(const efil_rule *rule, efil_job *job) {
    enum { SOUPS = 8, YOUNGEST = 1, OLDEST = 2 };
    efil_noisy_priors *priors = efil_alloc(job, 1, sizeof *priors);
    if (!priors) return NULL;
    fit_independent_cells(rule, 1, &priors->any);
    double shares[EFIL_NEIGHBOURHOODS];
    survey_soups(rule, SOUPS, YOUNGEST, OLDEST, shares);
    efil_prior_fit(rule, shares, 1, &priors->young);
    priors->noisy = priors->young;
    efil_prior_allow_faults(&priors->noisy, NOISY_RESULT);
    return priors;
}
