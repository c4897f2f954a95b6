/* Copying and measuring. Both sweep down from the root, holding the distinct nodes of one level at a time, so
 * they cost what the root reaches, however much else is in the store. */
#include "board/tree/tree.h"

#include "base/integer.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "base/population.h"

#include <assert.h>
#include <gmp.h>
#include <string.h>

/* The distinct nodes of one level that the root reaches, ranked from 1 as they are met. Rank 0 is the empty
 * node. */
typedef struct reached_nodes {
    efil_node *nodes; /* by rank */
    uint32_t *ranks;  /* a hash table */
    size_t count, slot_count;
} reached_nodes;

static efil_status reached_new(reached_nodes *made, size_t most, efil_job *job) {
    *made = (reached_nodes){.count = 1, .slot_count = 2 * most};
    made->nodes = efil_alloc(job, most + 1 + made->slot_count, sizeof *made->nodes);
    if (!made->nodes) return EFIL_OUT_OF_MEMORY;
    made->ranks = made->nodes + most + 1;
    return efil_check(job);
}

static size_t most_below(const efil_tree *tree, int level, const reached_nodes *above) {
    return efil_min(4 * above->count, (size_t)efil_tree_count(tree, level - 1));
}

static uint32_t rank_of(reached_nodes *met, efil_node node) {
    if (!node) return 0;
    size_t slot = (size_t)((uint64_t)(uint32_t)(node * 0x9E3779B9) * met->slot_count >> 32);
    for (; met->ranks[slot]; slot = slot + 1 == met->slot_count ? 0 : slot + 1)
        if (met->nodes[met->ranks[slot]] == node) return met->ranks[slot];
    met->nodes[met->count] = node;
    return met->ranks[slot] = (uint32_t)met->count++;
}

/* ---- Copying: a node's rank is its number in the copy, since they are added in that order. ---- */

static efil_status copy_level(const efil_tree *tree, int level, const reached_nodes *above,
                              reached_nodes *below, efil_tree *copy, efil_job *job) {
    EFIL_TRY(reached_new(below, most_below(tree, level, above), job));
    for (size_t rank = 1; rank < above->count; rank++) {
        const efil_node *child = efil_tree_children(tree, level, above->nodes[rank]);
        efil_quad quad;
        efil_node added;
        for (int corner = 0; corner < 4; corner++) quad.child[corner] = rank_of(below, child[corner]);
        EFIL_TRY(efil_tree_join(copy, level, quad, job, &added));
        assert(added == rank);
    }
    return EFIL_OK;
}

efil_status efil_tree_copy(const efil_tree *tree, efil_job *job, efil_tree **copy) {
    efil_tree *made;
    EFIL_TRY(efil_tree_new(job, &made));
    reached_nodes nodes;
    efil_status status = reached_new(&nodes, 1, job);
    if (status == EFIL_OK)
        status =
            efil_tree_set_root(made, tree->level, rank_of(&nodes, tree->root), &tree->left, &tree->top, job);
    for (int level = tree->level; level > EFIL_LEAF_LEVEL && status == EFIL_OK; level--) {
        reached_nodes above = nodes;
        status = copy_level(tree, level, &above, &nodes, made, job);
        efil_release(job, above.nodes);
    }
    efil_node added;
    for (size_t rank = 1; rank < nodes.count && status == EFIL_OK; rank++)
        status = efil_tree_add_leaf(made, efil_tree_leaf(tree, nodes.nodes[rank]), job, &added);
    efil_release(job, nodes.nodes);
    made->stored_when_tidy = efil_tree_stored(made);
    if (status == EFIL_OK)
        *copy = made;
    else
        efil_tree_free(made, job);
    return status;
}

/* ---- Measuring ---- */

enum { LEFT, TOP, RIGHT, BOTTOM, EDGES };

/* For each edge, a bit for each corner that touches it. */
static const unsigned CORNERS_ON[EDGES] = {0x5, 0x3, 0xA, 0xC};

/* Reached nodes, with a record of 1 + `words` words for each rank: a bit for each edge of the box that the
 * node can decide, by lying in the outermost column or row of nodes; then how often the node occurs. */
typedef struct counted_nodes {
    reached_nodes reached;
    uint64_t *records;
    size_t words;
} counted_nodes;

static uint64_t *record_of(const counted_nodes *counted, size_t rank) {
    return counted->records + rank * (1 + counted->words);
}

static efil_status counted_new(counted_nodes *made, size_t most, int depth, efil_job *job) {
    *made = (counted_nodes){.words = (size_t)depth / 32 + 1};
    EFIL_TRY(reached_new(&made->reached, most, job));
    made->records = efil_alloc(job, most + 1, (1 + made->words) * sizeof *made->records);
    return made->records ? EFIL_OK : efil_failure(job);
}

static void counted_free(counted_nodes *counted, efil_job *job) {
    efil_release(job, counted->reached.nodes);
    efil_release(job, counted->records);
}

/* Widens each margin whose outermost children are all empty, and says which edges each corner can decide. */
static void follow_edges(const efil_tree *tree, int level, const counted_nodes *above,
                         efil_int margins[EDGES], uint64_t edges_of_corner[4]) {
    unsigned occupied[EDGES] = {0};
    for (size_t rank = 1; rank < above->reached.count; rank++) {
        uint64_t edges = *record_of(above, rank);
        if (!edges) continue;
        const efil_node *child = efil_tree_children(tree, level, above->reached.nodes[rank]);
        for (int corner = 0; corner < 4; corner++)
            for (int edge = 0; edge < EDGES; edge++)
                if (child[corner] && edges >> edge & 1) occupied[edge] |= 1U << corner;
    }
    for (int edge = 0; edge < EDGES; edge++) {
        unsigned corners = CORNERS_ON[edge];
        if (!(occupied[edge] & corners)) {
            corners = ~corners;
            margins[edge].words[(level - 1) / 64] |= (uint64_t)1 << (level - 1) % 64;
        }
        for (int corner = 0; corner < 4; corner++) edges_of_corner[corner] |= (corners >> corner & 1) << edge;
    }
}

static efil_status measure_level(const efil_tree *tree, int level, const counted_nodes *above,
                                 counted_nodes *below, efil_int margins[EDGES], efil_job *job) {
    EFIL_TRY(counted_new(below, most_below(tree, level, &above->reached), tree->level - level + 1, job));
    uint64_t edges_of_corner[4] = {0};
    follow_edges(tree, level, above, margins, edges_of_corner);
    for (size_t rank = 1; rank < above->reached.count; rank++) {
        const efil_node *child = efil_tree_children(tree, level, above->reached.nodes[rank]);
        const uint64_t *from = record_of(above, rank);
        for (int corner = 0; corner < 4; corner++) {
            if (!child[corner]) continue;
            uint64_t *to = record_of(below, rank_of(&below->reached, child[corner]));
            to[0] |= from[0] & edges_of_corner[corner];
            mpn_add(to + 1, to + 1, (mp_size_t)below->words, from + 1, (mp_size_t)above->words);
        }
    }
    return EFIL_OK;
}

static void measure_leaves(const efil_tree *tree, const counted_nodes *leaves, efil_int margins[EDGES],
                           efil_tree_facts *facts, const efil_job *job) {
    efil_population_function *count_cells = EFIL_SIMD_PICK(efil_population, job->budget.simd);
    uint32_t occupied[EDGES] = {0}; /* columns or rows */
    mp_size_t words = (mp_size_t)leaves->words;
    uint64_t *population = facts->population.words;
    efil_int occurrences = {0};
    for (size_t rank = 1; rank < leaves->reached.count; rank++) {
        const efil_leaf *leaf = efil_tree_leaf(tree, leaves->reached.nodes[rank]);
        const uint64_t *record = record_of(leaves, rank);
        uint64_t cells[sizeof *leaf / 8];
        memcpy(cells, leaf, sizeof cells);
        population[words] +=
            mpn_addmul_1(population, record + 1, words, count_cells(cells, sizeof cells / 8));
        mpn_add(occurrences.words, occurrences.words, words + 1, record + 1, words);
        for (int edge = 0; record[0] >> edge; edge++)
            for (int y = 0; y < EFIL_LEAF_SIDE && record[0] >> edge & 1; y++)
                occupied[edge] |= edge % 2 ? (uint32_t)(leaf->rows[y] != 0) << y : leaf->rows[y];
    }
    facts->leaves = efil_int_to_double(&occurrences);
    facts->distinct_leaves = leaves->reached.count - 1;
    for (int edge = 0; edge < EDGES; edge++)
        margins[edge].words[0] |=
            (uint64_t)(edge < RIGHT ? __builtin_ctz(occupied[edge]) : __builtin_clz(occupied[edge]));
}

static efil_int side_within(int level, const efil_int *before, const efil_int *after) {
    efil_int side = efil_int_power_of_two((unsigned)level), both = efil_int_add(before, after);
    return efil_int_subtract(&side, &both);
}

efil_status efil_tree_measure(const efil_tree *tree, efil_job *job, efil_tree_facts *facts) {
    *facts = (efil_tree_facts){0};
    if (!tree->root) return EFIL_OK;
    efil_int margins[EDGES] = {0}; /* from the root's edges to the box's */
    counted_nodes nodes;
    efil_status status = counted_new(&nodes, 1, 0, job);
    if (status == EFIL_OK) {
        uint64_t *record = record_of(&nodes, rank_of(&nodes.reached, tree->root));
        record[0] = (1U << EDGES) - 1;
        record[1] = 1;
    }
    for (int level = tree->level; level > EFIL_LEAF_LEVEL && status == EFIL_OK; level--) {
        counted_nodes above = nodes;
        status = measure_level(tree, level, &above, &nodes, margins, job);
        counted_free(&above, job);
    }
    if (status == EFIL_OK) {
        measure_leaves(tree, &nodes, margins, facts, job);
        facts->box =
            (efil_box){efil_int_add(&tree->left, &margins[LEFT]), efil_int_add(&tree->top, &margins[TOP]),
                       side_within(tree->level, &margins[LEFT], &margins[RIGHT]),
                       side_within(tree->level, &margins[TOP], &margins[BOTTOM])};
    }
    counted_free(&nodes, job);
    return status;
}

efil_status efil_tree_tally(const efil_tree *tree, efil_job *job, efil_int *population, efil_box *box) {
    efil_tree_facts facts;
    EFIL_TRY(efil_tree_measure(tree, job, &facts));
    *population = facts.population;
    *box = facts.box;
    return EFIL_OK;
}
