#include "solve/beam/front.h"

#include "base/minmax.h"
#include "board/rule.h"
#include "board/topology.h"

#include <assert.h>

enum {
    RIM = EFIL_CUTOUT_RIM,
    BORDER = 4,          /* so that no block holds open cells from both sides */
    NARROWEST_TORUS = 8, /* a window on it has five free cells */
};

static efil_rect open_part(const efil_board *board, efil_rect frame, int64_t margin) {
    return efil_topology_is_finite(&board->topology) ? frame : efil_rect_grown(frame, margin);
}

bool efil_front_suits(const efil_board *board, efil_rect frame, int64_t margin) {
    efil_rect area = efil_rect_grown(open_part(board, frame, margin), BORDER);
    if (efil_topology_is_tube(&board->topology) || !frame.width || !frame.height ||
        efil_max(area.width, area.height) > EFIL_FRONT_SIDE)
        return false;
    if (efil_topology_is_plain_torus(&board->topology))
        return efil_min(frame.width, frame.height) >= NARROWEST_TORUS;
    efil_surface surface = board->topology.surface;
    return surface == EFIL_BOUNDED ||
           ((surface == EFIL_PLANE || surface == EFIL_PATCH) && !efil_rule_next(&board->rule, 0));
}

static int32_t *wrapping_table(int64_t size, efil_job *job) {
    int32_t *table = efil_alloc(job, (size_t)(size + 2 * EFIL_FRONT_OVERHANG), sizeof *table);
    for (int64_t i = 0; table && i < size + 2 * EFIL_FRONT_OVERHANG; i++)
        table[i] = (int32_t)(((i - EFIL_FRONT_OVERHANG) % size + size) % size);
    return table;
}

static void mark_grid(efil_front *front, const efil_board *board, efil_rect frame) {
    uint8_t *flags = front->flags;
    for (int64_t y = 0; y < front->area.height; y++)
        for (int64_t x = 0; x < front->area.width; x++, flags++) {
            efil_rect cell = {front->area.left + x, front->area.top + y, 1, 1};
            if (!efil_rect_has_cell(front->open, x, y))
                *flags = EFIL_LOCKED | (board->topology.surface == EFIL_BOUNDED ? EFIL_OFF_GRID : 0);
            if (efil_rect_holds(frame, cell)
                    ? board->unknown.words &&
                          efil_bitmap_get(&board->unknown, cell.left - frame.left, cell.top - frame.top)
                    : board->topology.surface == EFIL_PATCH)
                *flags |= EFIL_UNSPECIFIED_IN_TARGET;
        }
}

efil_status efil_front_init(efil_front *front, const efil_board *board, efil_rect frame, int64_t margin,
                            const efil_energy *energy, efil_job *job) {
    assert(efil_front_suits(board, frame, margin));
    bool wraps = efil_topology_is_plain_torus(&board->topology);
    int border = wraps ? 0 : BORDER;
    efil_rect open = open_part(board, frame, margin);
    *front = (efil_front){
        energy, efil_rect_grown(open, border), {border, border, open.width, open.height}, .wraps = wraps};
    front->flags = efil_alloc(job, efil_front_size(front), sizeof *front->flags);
    front->blocks = efil_alloc(job, efil_front_size(front), sizeof *front->blocks);
    front->columns = wrapping_table(front->area.width, job);
    front->rows = wrapping_table(front->area.height, job);
    if (!front->flags || !front->blocks || !front->columns || !front->rows) return efil_failure(job);
    mark_grid(front, board, frame);
    efil_bitmap cells;
    EFIL_TRY(efil_bitmap_new(&cells, frame.width, frame.height, job));
    efil_board_paint(board, frame.left, frame.top, &cells);
    efil_front_load(front, &cells, frame, 0);
    efil_bitmap_free(&cells, job);
    return EFIL_OK;
}

void efil_front_free(efil_front *front, efil_job *job) {
    efil_release(job, front->flags);
    efil_release(job, front->blocks);
    efil_release(job, front->columns);
    efil_release(job, front->rows);
    *front = (efil_front){0};
}

static bool has_gate(const efil_front *front, uint8_t flags) {
    return !(flags & (front->depth == 1 ? EFIL_OFF_GRID | EFIL_UNSPECIFIED_IN_TARGET : EFIL_OFF_GRID));
}

bool efil_front_is_fault(const efil_front *front, int x, int y) {
    uint8_t flags = front->flags[efil_front_at(front, x, y)];
    return has_gate(front, flags) &&
           front->energy->blocks[front->blocks[efil_front_at(front, x + 1, y + 1)]].result !=
               (flags & EFIL_CHILD_LIVES);
}

/* Returns the change in the blocks' energy. */
static int flip_parent(efil_front *front, int x, int y) {
    const efil_block_energy *table = front->energy->blocks;
    int change = 0;
    for (int dy = 0; dy <= RIM; dy++)
        for (int dx = 0; dx <= RIM; dx++) {
            uint16_t *block = &front->blocks[efil_front_at(front, x + dx, y + dy)];
            efil_block_energy before = table[*block],
                              after = table[ *block ^= (uint16_t)(1U << (4 * dy + dx))];
            change += after.energy - before.energy;
            if (after.result == before.result) continue;
            uint8_t flags = front->flags[efil_front_at(front, x + dx - 1, y + dy - 1)];
            if (has_gate(front, flags)) front->faults += after.result != (flags & EFIL_CHILD_LIVES) ? 1 : -1;
        }
    return change;
}

int efil_front_flip(efil_front *front, const efil_front_cell *cells, size_t count) {
    int64_t faults = front->faults;
    int change = 0;
    for (size_t i = 0; i < count; i++) {
        int x = efil_cell_x(cells[i]), y = efil_cell_y(cells[i]), depth = efil_cell_depth(cells[i]);
        uint8_t *flags = &front->flags[efil_front_place(front, cells[i])];
        if (depth == front->depth) change += flip_parent(front, x, y);
        if (depth == front->depth - 1 && has_gate(front, *flags)) {
            front->faults += efil_front_is_fault(front, x, y) ? -1 : 1;
            *flags ^= EFIL_CHILD_LIVES;
        }
        if (depth == 0) change += (*flags ^= EFIL_MISSED) & EFIL_MISSED ? front->miss : -front->miss;
    }
    return change + (int)(front->faults - faults) * front->energy->fault;
}

uint64_t efil_front_go_back(efil_front *front, efil_rect *box) {
    front->depth++;
    assert(front->depth < EFIL_FRONT_DEPTH);
    int64_t left = front->area.width, top = front->area.height, right = -1, bottom = -1;
    uint64_t population = 0;
    unsigned empty_gives = front->energy->blocks[0].result;
    front->faults = 0;
    for (int64_t y = 0, i = 0; y < front->area.height; y++)
        for (int64_t x = 0; x < front->area.width; x++, i++) {
            unsigned lives = front->blocks[i] & 1,
                     flags = front->flags[i] & ~(unsigned)(EFIL_CHILD_LIVES | EFIL_UNDRAFTED);
            front->flags[i] = (uint8_t)(flags | lives | (flags & EFIL_LOCKED ? 0 : EFIL_UNDRAFTED));
            front->blocks[i] = 0;
            population += lives;
            if (lives == empty_gives || !has_gate(front, front->flags[i])) continue;
            front->faults++;
            left = efil_min(left, x), right = efil_max(right, x), top = efil_min(top, y), bottom = y;
        }
    *box = front->wraps
               ? front->open
               : efil_rect_overlap(
                     front->open,
                     efil_rect_grown((efil_rect){left, top, right - left + 1, bottom - top + 1}, RIM));
    return population;
}

void efil_front_load(efil_front *front, const efil_bitmap *cells, efil_rect frame, int depth) {
    efil_rect area = front->area, part = efil_rect_overlap(frame, area);
    for (size_t i = 0; i < efil_front_size(front); i++) front->blocks[i] = 0;
    for (int64_t y = part.top; y < part.top + part.height; y++)
        for (int64_t x = part.left; x < part.left + part.width; x++)
            if (efil_bitmap_get(cells, x - frame.left, y - frame.top))
                flip_parent(front, (int)(x - area.left), (int)(y - area.top));
    front->depth = depth;
    front->faults = 0;
}

efil_status efil_front_save(const efil_front *front, efil_rect frame, efil_job *job, efil_bitmap *cells) {
    EFIL_TRY(efil_bitmap_new(cells, frame.width, frame.height, job));
    efil_rect area = front->area, part = efil_rect_overlap(frame, area);
    for (int64_t y = part.top; y < part.top + part.height; y++) {
        const uint16_t *row = front->blocks + (y - area.top) * area.width;
        for (int64_t x = part.left; x < part.left + part.width; x++)
            if (row[x - area.left] & 1) efil_bitmap_put(cells, x - frame.left, y - frame.top, true);
    }
    return EFIL_OK;
}

static void shorten(int64_t *start, int64_t *length, int64_t most) {
    if (*length <= most) return;
    *start += (*length - most) / 2;
    *length = most;
}

efil_rect efil_front_fit(const efil_front *front, efil_rect rect) {
    if (!front->wraps) rect = efil_rect_overlap(rect, front->open);
    shorten(&rect.left, &rect.width, efil_min(front->area.width - RIM, EFIL_CUTOUT_SIDE - 2 * RIM));
    shorten(&rect.top, &rect.height, efil_min(front->area.height - RIM, EFIL_CUTOUT_SIDE - 2 * RIM));
    return rect;
}

static bool is_whole_torus(const efil_front *front, efil_rect rect) {
    return front->wraps && rect.width + RIM == front->area.width && rect.height + RIM == front->area.height;
}

void efil_front_cut(const efil_front *front, efil_rect rect, efil_cutout *window) {
    *window = (efil_cutout){.width = (int)rect.width + 2 * RIM,
                            .height = (int)rect.height + 2 * RIM,
                            .wraps = is_whole_torus(front, rect)};
    uint64_t inside = (((uint64_t)1 << rect.width) - 1) << RIM, unknown[EFIL_CUTOUT_SIDE] = {0};
    for (int y = 0; y < window->height; y++) {
        uint64_t parent = 0, child = 0, specified = 0, undrafted = 0;
        for (int x = 0; x < window->width; x++) {
            size_t at = efil_front_at(front, (int)rect.left - RIM + x, (int)rect.top - RIM + y);
            uint8_t flags = front->flags[at];
            parent |= (uint64_t)(front->blocks[at] & 1) << x;
            child |= (uint64_t)(flags & EFIL_CHILD_LIVES) << x;
            specified |= (uint64_t)has_gate(front, flags) << x;
            undrafted |= (uint64_t)((flags & EFIL_UNDRAFTED) != 0) << x;
        }
        window->parent[y] = parent;
        window->child[y] = child;
        window->specified[y] = specified;
        window->free[y] = y >= RIM && y < window->height - RIM ? inside : 0;
        if (window->wraps) window->free[y] = y < window->height - RIM ? inside | inside >> RIM : 0;
        unknown[y] = window->wraps ? 0 : undrafted & ~window->free[y];
    }
    /* A gate that touches a cell which is neither free nor chosen is left for a later window. */
    for (int y = 1; y < window->height - 1; y++) {
        uint64_t column = unknown[y - 1] | unknown[y] | unknown[y + 1];
        window->specified[y] &= ~(column << 1 | column | column >> 1);
    }
}
