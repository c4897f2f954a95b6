#include "backward/count/symmetry.h"

#include "board/rule.h"

static uint32_t row_image(uint32_t row, efil_symmetry symmetry, int width) {
    return efil_rotate_row(symmetry.mirror ? efil_mirror_row(row, width) : row, symmetry.turn, width);
}

static uint64_t state_image(uint64_t state, efil_symmetry symmetry, int width) {
    uint64_t image = efil_state(row_image(efil_high_row(state), symmetry, width),
                                row_image(efil_low_row(state), symmetry, width));
    return symmetry.flip ? efil_swap_rows(image) : image;
}

/* A child row has one more column at each side. */
static uint64_t child_image(uint64_t row, efil_symmetry symmetry, int width) {
    uint64_t left = row & 1, right = row >> (width + EFIL_EDGE) & 1;
    uint64_t inner = row_image((uint32_t)(row >> EFIL_EDGE) & efil_low_bits(width), symmetry, width);
    return inner << EFIL_EDGE | (symmetry.mirror ? right : left) |
           (symmetry.mirror ? left : right) << (width + EFIL_EDGE);
}

static bool rule_has_symmetry(const efil_lattice *lattice, efil_symmetry symmetry) {
    efil_symmetry in_place = {.mirror = symmetry.mirror};
    for (unsigned cells = 0; cells < EFIL_NEIGHBOURHOODS; cells++) {
        unsigned behind = cells & 7, middle = cells >> 3 & 7, ahead = cells >> 6;
        if (efil_triples_allow(&lattice->gives_live[EFIL_DOWN], behind, middle, ahead) !=
            efil_triples_allow(&lattice->gives_live[symmetry.flip ? EFIL_UP : EFIL_DOWN],
                               row_image(behind, in_place, 3), row_image(middle, in_place, 3),
                               row_image(ahead, in_place, 3)))
            return false;
    }
    return true;
}

bool efil_lattice_has_symmetry(const efil_lattice *lattice, efil_symmetry symmetry, size_t axis) {
    int width = lattice->width;
    if (lattice->closes && !lattice->cyclic) return false;
    if ((symmetry.turn || (symmetry.mirror && lattice->period)) && lattice->period != width) return false;
    /* The first and last rows of a cyclic lattice only repeat others. */
    size_t repeats = lattice->cyclic, rows = lattice->height - 2 * repeats;
    for (size_t y = repeats; y < repeats + rows; y++) {
        size_t opposite = lattice->cyclic ? (2 * axis + rows - y) % rows + 1 : rows - 1 - y;
        const efil_lattice_row *line = &lattice->lines[y],
                               *image = &lattice->lines[symmetry.flip ? opposite : y];
        if (row_image(line->free, symmetry, width) != image->free ||
            row_image(line->live, symmetry, width) != image->live ||
            child_image(line->cared, symmetry, width) != image->cared ||
            child_image(line->wanted, symmetry, width) != image->wanted)
            return false;
    }
    return rule_has_symmetry(lattice, symmetry);
}

void efil_symmetries_find(efil_symmetries *symmetries, const efil_lattice *lattice, size_t layer) {
    *symmetries = (efil_symmetries){.width = lattice->width, .count = 1};
    for (int i = 1; i < 4 * lattice->width; i++) {
        efil_symmetry symmetry = {.mirror = i & 1, .flip = i & 2, .turn = i / 4};
        if (efil_lattice_has_symmetry(lattice, symmetry, layer))
            symmetries->each[symmetries->count++] = symmetry;
    }
}

uint32_t efil_orbit_size(const efil_symmetries *symmetries, uint64_t state) {
    uint32_t keeping = 1;
    for (uint32_t i = 1; i < symmetries->count; i++) {
        uint64_t image = state_image(state, symmetries->each[i], symmetries->width);
        if (image < state) return 0;
        keeping += image == state;
    }
    return symmetries->count / keeping;
}
