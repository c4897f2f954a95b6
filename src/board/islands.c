#include "board/islands.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Every block is visited, so sharing in a tree is no help. */
enum { MOST_LEAVES = 1 << 22 };

efil_status efil_check_blocks(const efil_board *board, efil_job *job) {
    efil_tree_facts facts = {0};
    if (board->tree) EFIL_TRY(efil_tree_measure(board->tree, job, &facts));
    if (facts.leaves <= MOST_LEAVES) return EFIL_OK;
    return efil_fail(job, EFIL_OUT_OF_REACH,
                     "the pattern is too large to take apart: it covers over %d squares of 32 by 32 cells",
                     MOST_LEAVES);
}

bool efil_visit_blocks(const efil_board *board, efil_rect box, efil_block_visitor *visit, void *context) {
    if (board->tree) return efil_tree_visit(board->tree, box, visit, context);
    return efil_visit_bitmap(&board->cells, board->frame.left - box.left, board->frame.top - box.top, visit,
                             context);
}

typedef struct collector {
    efil_islands *islands;
    efil_job *job;
} collector;

/* A board's blocks lie on one lattice, which the first of them fixes. */
static bool collect_block(void *context, int64_t x, int64_t y, const uint64_t rows[EFIL_BLOCK_SIDE]) {
    const collector *into = context;
    efil_islands *islands = into->islands;
    if (!islands->count) {
        islands->left += x & 63;
        islands->top += y & 63;
    }
    if (efil_check(into->job) != EFIL_OK ||
        EFIL_RESERVE(islands->blocks, islands->capacity, islands->count + 1, into->job) != EFIL_OK)
        return false;
    efil_island_block *block = &islands->blocks[islands->count++];
    block->x = x >> 6;
    block->y = y >> 6;
    memcpy(block->rows, rows, sizeof block->rows);
    return true;
}

static int compare_places(const void *first, const void *second) {
    const efil_island_block *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static int compare_islands(const void *first, const void *second) {
    const efil_island_block *a = first, *b = second;
    return a->island != b->island ? (a->island > b->island) - (a->island < b->island) : compare_places(a, b);
}

/* While islands are being joined, a block's `island` leads towards the block that stands for it. */
static size_t representative(efil_island_block *blocks, size_t index) {
    while (blocks[index].island != index) index = blocks[index].island = blocks[blocks[index].island].island;
    return index;
}

static void join_neighbours(efil_island_block *blocks, size_t count, int reach) {
    int side = 2 * reach + 1;
    for (size_t index = 0; index < count; index++) {
        blocks[index].island = index;
        for (int earlier = 0; earlier < side * side / 2; earlier++) {
            efil_island_block place = {.x = blocks[index].x + earlier % side - reach,
                                       .y = blocks[index].y + earlier / side - reach};
            const efil_island_block *neighbour =
                bsearch(&place, blocks, index, sizeof *blocks, compare_places);
            if (neighbour)
                blocks[representative(blocks, neighbour->island)].island = representative(blocks, index);
        }
    }
    for (size_t index = 0; index < count; index++) blocks[index].island = representative(blocks, index);
}

efil_status efil_find_islands(const efil_board *board, efil_rect box, int reach, efil_job *job,
                              efil_islands *islands) {
    assert(reach >= 1);
    *islands = (efil_islands){.left = box.left, .top = box.top};
    EFIL_TRY(efil_check_blocks(board, job));
    if (!efil_visit_blocks(board, box, collect_block, &(collector){islands, job})) return efil_failure(job);
    if (!islands->count) return EFIL_OK;
    qsort(islands->blocks, islands->count, sizeof *islands->blocks, compare_places);
    join_neighbours(islands->blocks, islands->count, reach);
    qsort(islands->blocks, islands->count, sizeof *islands->blocks, compare_islands);
    return EFIL_OK;
}

void efil_islands_free(efil_islands *islands, efil_job *job) {
    efil_release(job, islands->blocks);
    *islands = (efil_islands){0};
}

size_t efil_island_end(const efil_islands *islands, size_t first) {
    assert(first < islands->count);
    size_t end = first;
    while (end < islands->count && islands->blocks[end].island == islands->blocks[first].island) end++;
    return end;
}

efil_status efil_island_board(const efil_islands *islands, size_t first, size_t end, size_t island,
                              const efil_board *model, efil_job *job, efil_board **board) {
    *board = efil_board_alloc(job);
    if (!*board) return efil_failure(job);
    (*board)->rule = model->rule;
    efil_tree_builder builder = {0};
    efil_status status = EFIL_OK;
    for (const efil_island_block *block = islands->blocks + first; first < end && status == EFIL_OK;
         first++, block++)
        if (block->island == island)
            status = efil_tree_builder_add(&builder, block->x, block->y, 1, block->rows, job);
    if (status == EFIL_OK)
        status = efil_tree_builder_finish(&builder, islands->left, islands->top, job, &(*board)->tree);
    efil_tree_builder_free(&builder, job);
    return status;
}
