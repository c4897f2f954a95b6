/* The pixels are moved, by up to half of one, to line up with the board's own squares. A pixel is then one
 * node of a tree, whose density is worked out once for each distinct node, or a bit field in a few words,
 * which are counted all at once. */
#include "picture/render/shade.h"

#include "base/integer.h"
#include "base/minmax.h"
#include "base/population.h"
#include "board/tree/tree.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* A node that is no more than this many levels above a pixel has a place that fits 64 bits. */
enum { NARROW_LEVELS = 50 };
/* Fainter shades would tell more densities apart, but a lone cell could then be missed. */
enum { FAINTEST_SHADE = 3 };
/* The weight of cells that lie just outside the view, on its edge. */
static const float OUTSIDE_WEIGHT = 0.25F;

typedef struct shading {
    const efil_tree *tree;
    int zoom;
    int64_t width, height;
    uint8_t *shades, live_shade;
    float *densities;      /* of the pixels, if zoomed out */
    float *node_densities; /* of the nodes that are a pixel each, if any are */
    int64_t cut_x, cut_y;  /* the column and row just outside that have cells of the view; 0 if none do */
} shading;

/* What lining up has moved out of the picture is drawn faintly on its edge, so that no cell goes unseen. */
static inline void add_density(const shading *picture, int64_t x, int64_t y, float density) {
    if (x < 0 || x >= picture->width) {
        if (x != picture->cut_x) return;
        x += x < 0 ? 1 : -1;
        density *= OUTSIDE_WEIGHT;
    }
    if (y < 0 || y >= picture->height) {
        if (y != picture->cut_y) return;
        y += y < 0 ? 1 : -1;
        density *= OUTSIDE_WEIGHT;
    }
    picture->densities[y * picture->width + x] += density;
}

static void draw_cells(const shading *picture, const uint64_t *rows, size_t stride, int64_t count, int64_t x,
                       int64_t y) {
    if (x <= -64 || x >= picture->width) return;
    uint64_t visible = (x < 0 ? UINT64_MAX << -x : UINT64_MAX) &
                       (picture->width - x < 64 ? ~(UINT64_MAX << (picture->width - x)) : UINT64_MAX);
    uint8_t shade = picture->live_shade;
    for (int64_t row = y < 0 ? -y : 0; row < count && y + row < picture->height; row++) {
        uint8_t *shades = picture->shades + (y + row) * picture->width;
        for (uint64_t cells = rows[(size_t)row * stride] & visible; cells; cells &= cells - 1)
            shades[x + __builtin_ctzll(cells)] = shade;
    }
}

/* The lower half of every field of 2^(level + 1) bits. */
static const uint64_t LOW_HALVES[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                      0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};

/* Counts the squares of that level, up to a leaf's, in one word of a few rows. Even and odd squares are
 * summed apart, so that each has a field of twice its width. */
static inline void count_squares(const uint64_t *rows, size_t stride, int64_t count, int level,
                                 uint64_t sums[2]) {
    sums[0] = sums[1] = 0;
    for (int64_t y = 0; y < count; y++) {
        uint64_t fields = rows[(size_t)y * stride];
        for (int i = 0; i < level; i++)
            fields = (fields & LOW_HALVES[i]) + (fields >> (1 << i) & LOW_HALVES[i]);
        sums[0] += fields & LOW_HALVES[level];
        sums[1] += fields >> (1 << level) & LOW_HALVES[level];
    }
}

static float share_of_pixel(int level, int zoom) { return fmaxf(ldexpf(1, 2 * (level - zoom)), FLT_MIN); }

/* Draws one word of up to 64 rows, whose top-left is in pixel (x, y). */
static void draw_block(const shading *picture, const uint64_t *rows, size_t stride, int64_t count, int64_t x,
                       int64_t y) {
    if (!picture->zoom) {
        draw_cells(picture, rows, stride, count, x, y);
        return;
    }
    int level = efil_min(picture->zoom, EFIL_LEAF_LEVEL), side = 1 << level;
    int step = picture->zoom == level;
    float share = share_of_pixel(0, picture->zoom);
    for (int64_t top = 0; top < count; top += side, y += step) {
        uint64_t sums[2];
        count_squares(rows + (size_t)top * stride, stride, efil_min(count - top, side), level, sums);
        for (int square = 0; (sums[0] | sums[1]) && square < 64 / side; square++) {
            uint64_t cells = sums[square % 2] >> (square / 2 * 2 * side) & UINT64_MAX >> (64 - 2 * side);
            add_density(picture, x + square * step, y, (float)(int)cells * share);
        }
    }
}

static bool is_near_view(const shading *picture, int64_t x, int64_t y, int64_t side) {
    return x <= picture->width && y <= picture->height && x + side >= 0 && y + side >= 0;
}

static void draw_bitmap(const shading *picture, const efil_bitmap *cells, int64_t left, int64_t top) {
    int zoom = efil_min(picture->zoom, 62); /* a wider shift is undefined, and no bitmap is so wide */
    int64_t side = efil_max((int64_t)EFIL_BLOCK_SIDE >> zoom, 1);
    for (int64_t y = 0; y < cells->height; y += EFIL_BLOCK_SIDE) {
        int64_t rows = efil_min(cells->height - y, EFIL_BLOCK_SIDE);
        for (int64_t x = 0; x < cells->width; x += EFIL_BLOCK_SIDE)
            if (is_near_view(picture, left + (x >> zoom), top + (y >> zoom), side))
                draw_block(picture, efil_bitmap_row(cells, y) + x / 64, cells->stride, rows,
                           left + (x >> zoom), top + (y >> zoom));
    }
}

static void draw_node(const shading *picture, int level, efil_node node, int64_t x, int64_t y) {
    if (!node) return;
    if (picture->node_densities && level <= picture->zoom) {
        add_density(picture, x, y, picture->node_densities[node]);
        return;
    }
    assert(level > picture->zoom && level - picture->zoom <= NARROW_LEVELS);
    int64_t half = (int64_t)1 << (level - 1 - picture->zoom);
    if (!is_near_view(picture, x, y, 2 * half)) return;
    if (level == EFIL_BLOCK_LEVEL && !picture->node_densities) {
        uint64_t rows[EFIL_BLOCK_SIDE];
        efil_tree_read_block(picture->tree, node, rows);
        draw_block(picture, rows, 1, EFIL_BLOCK_SIDE, x, y);
        return;
    }
    const efil_node *child = efil_tree_children(picture->tree, level, node);
    if (half == 1 && picture->node_densities) {
        for (int corner = 0; corner < 4; corner++)
            add_density(picture, x + corner % 2, y + corner / 2, picture->node_densities[child[corner]]);
        return;
    }
    for (int corner = 0; corner < 4; corner++)
        draw_node(picture, level - 1, child[corner], x + corner % 2 * half, y + corner / 2 * half);
}

static efil_int negated(const efil_int *value) { return efil_int_subtract(&(efil_int){0}, value); }

/* The node NARROW_LEVELS above a pixel that holds pixel (x, y) of the root. */
static efil_node narrow_node_at(const shading *picture, efil_int x, efil_int y) {
    const efil_tree *tree = picture->tree;
    unsigned bits = (unsigned)(tree->level - picture->zoom);
    if (efil_int_sign(&x) < 0 || efil_int_sign(&y) < 0 || efil_int_bit_length(&x) > bits ||
        efil_int_bit_length(&y) > bits)
        return 0;
    efil_node node = tree->root;
    for (int level = tree->level; bits-- > NARROW_LEVELS; level--)
        node = efil_tree_children(tree, level, node)[efil_int_bit(&x, bits) + 2 * efil_int_bit(&y, bits)];
    return node;
}

/* The view meets at most four such nodes. */
static void draw_deep_tree(const shading *picture, const efil_int *left, const efil_int *top) {
    const int64_t side = (int64_t)1 << NARROW_LEVELS;
    efil_int view_left = negated(left), view_top = negated(top);
    for (int64_t y = (int64_t)(top->words[0] & (uint64_t)(side - 1)) - side; y < picture->height; y += side)
        for (int64_t x = (int64_t)(left->words[0] & (uint64_t)(side - 1)) - side; x < picture->width;
             x += side)
            draw_node(
                picture, picture->zoom + NARROW_LEVELS,
                narrow_node_at(picture, efil_int_add_small(&view_left, x), efil_int_add_small(&view_top, y)),
                x, y);
}

/* Of the nodes that are a pixel each, or of the root's level if that is lower. */
static efil_status find_node_densities(shading *picture, efil_job *job) {
    const efil_tree *tree = picture->tree;
    efil_population_function *population = EFIL_SIMD_PICK(efil_population, job->budget.simd);
    int top = efil_min(picture->zoom, tree->level);
    for (int level = EFIL_LEAF_LEVEL; level <= top; level++) {
        float *below = picture->node_densities,
              *densities = efil_alloc(job, efil_tree_count(tree, level), sizeof *densities);
        if (!densities) return efil_failure(job);
        float share = level < top ? 1 : share_of_pixel(level, picture->zoom);
        for (efil_node node = 1; node < efil_tree_count(tree, level); node++) {
            float density = 0;
            if (level == EFIL_LEAF_LEVEL) {
                uint64_t words[sizeof(efil_leaf) / sizeof(uint64_t)];
                memcpy(words, efil_tree_leaf(tree, node), sizeof words);
                density = (float)population(words, sizeof words / sizeof *words) /
                          (EFIL_LEAF_SIDE * EFIL_LEAF_SIDE);
            }
            for (int corner = 0; corner < 4 && below; corner++)
                density += below[efil_tree_children(tree, level, node)[corner]] / 4;
            densities[node] = efil_max(density * share, FLT_MIN);
        }
        efil_release(job, below);
        picture->node_densities = densities;
    }
    return EFIL_OK;
}

/* The pixel whose start is nearest to a cell, along an axis that has `count` of them from cell `first` on. */
static efil_int line_up(const efil_int *cell, const efil_int *first, int zoom, int64_t count, int64_t *cut) {
    efil_int offset = efil_int_subtract(cell, first);
    bool before = efil_int_sign(&offset) < 0;
    if (before) offset = negated(&offset);
    efil_int pixels = efil_int_shift_right(&offset, (unsigned)zoom),
             exact = efil_int_shift_left(&pixels, (unsigned)zoom);
    bool rounds_up = zoom && efil_int_bit(&offset, (unsigned)zoom - 1);
    *cut = !efil_int_compare(&exact, &offset) ? 0 : rounds_up == before ? -1 : count;
    pixels = efil_int_add_small(&pixels, rounds_up);
    return before ? negated(&pixels) : pixels;
}

static efil_status draw_board(shading *picture, const efil_board *board, const efil_view *view,
                              efil_job *job) {
    const efil_tree *tree = board->tree;
    efil_box cells = efil_box_of(board->frame);
    cells.left = line_up(tree ? &tree->left : &cells.left, &view->left, picture->zoom, picture->width,
                         &picture->cut_x);
    cells.top =
        line_up(tree ? &tree->top : &cells.top, &view->top, picture->zoom, picture->height, &picture->cut_y);
    if (tree) EFIL_TRY(find_node_densities(picture, job));
    efil_rect near;
    if (tree && tree->level - picture->zoom > NARROW_LEVELS) {
        draw_deep_tree(picture, &cells.left, &cells.top);
    } else if (!efil_box_to_rect(&(efil_box){.left = cells.left, .top = cells.top}, &near)) {
        return EFIL_OK;
    } else if (tree) {
        draw_node(picture, tree->level, tree->root, near.left, near.top);
    } else {
        draw_bitmap(picture, &board->cells, near.left, near.top);
        picture->live_shade = EFIL_SHADE_UNSPECIFIED;
        if (!picture->zoom && board->unknown.words)
            draw_bitmap(picture, &board->unknown, near.left, near.top);
    }
    return EFIL_OK;
}

/* The square root lifts thin parts, such as a stream of gliders, to where they can be seen. */
static void shade_densities(const float *densities, size_t count, float *darkest, uint8_t *shades) {
    float highest = *darkest;
    for (size_t i = 0; i < count; i++)
        if (__builtin_expect(densities[i] > highest, 0)) highest = densities[i];
    *darkest = highest;
    float factor = highest > 0 ? (EFIL_SHADE_DARKEST - FAINTEST_SHADE) / sqrtf(highest) : 0;
    for (size_t i = 0; i < count; i++)
        if (densities[i] > 0) shades[i] = (uint8_t)(FAINTEST_SHADE + 0.5F + factor * sqrtf(densities[i]));
}

efil_status efil_shade(const efil_board *board, efil_view *view, efil_job *job, uint8_t *shades) {
    if (view->width < 1 || view->height < 1 || view->zoom_out < 0 || view->zoom_out > EFIL_MAX_ZOOM_OUT)
        return efil_fail(job, EFIL_BAD_INPUT, "a view needs pixels, and a zoom from 0 to %d",
                         EFIL_MAX_ZOOM_OUT);
    size_t count = (size_t)view->width * (size_t)view->height;
    shading picture = {.tree = board->tree,
                       .zoom = view->zoom_out,
                       .width = view->width,
                       .height = view->height,
                       .shades = shades,
                       .live_shade = EFIL_SHADE_DARKEST};
    memset(shades, EFIL_SHADE_EMPTY, count);
    if (picture.zoom && !(picture.densities = efil_alloc(job, count, sizeof(float))))
        return efil_failure(job);
    efil_status status = draw_board(&picture, board, view, job);
    if (picture.zoom) shade_densities(picture.densities, count, &view->darkest, shades);
    efil_release(job, picture.densities);
    efil_release(job, picture.node_densities);
    return status;
}

efil_status efil_board_shade(const efil_board *board, efil_view *view, uint8_t *shades,
                             const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    return efil_shade(board, view, &job, shades);
}
