#include "solve/constraints/symmetry.h"

#include <inttypes.h>
#include <strings.h>

static const struct {
    const char *name;
    unsigned transforms;
} SYMMETRIES[] = {
    {"C1", 0},
    {"C2", 1 << EFIL_ROTATE_180},
    {"C4", 1 << EFIL_ROTATE_90 | 1 << EFIL_ROTATE_180 | 1 << EFIL_ROTATE_270},
    {"D2|", 1 << EFIL_FLIP_X},
    {"D2-", 1 << EFIL_FLIP_Y},
    {"D2/", 1 << EFIL_ANTITRANSPOSE},
    {"D2\\", 1 << EFIL_TRANSPOSE},
    {"D4+", EFIL_TWICE_MIRRORED},
    {"D4X", 1 << EFIL_TRANSPOSE | 1 << EFIL_ANTITRANSPOSE | 1 << EFIL_ROTATE_180},
    {"D8", EFIL_FULLY_SYMMETRIC},
};

efil_status efil_symmetry_read(const char *name, efil_rect box, efil_job *job, unsigned *symmetry) {
    for (size_t i = 0; i < sizeof SYMMETRIES / sizeof *SYMMETRIES; i++) {
        if (strcasecmp(name ? name : "C1", SYMMETRIES[i].name) != 0) continue;
        *symmetry = SYMMETRIES[i].transforms | EFIL_ASYMMETRIC;
        if (!(*symmetry & EFIL_SWAPPING) || box.width == box.height) return EFIL_OK;
        return efil_fail(job, EFIL_BAD_INPUT, "the symmetry %s needs a square, not %" PRId64 "x%" PRId64,
                         SYMMETRIES[i].name, box.width, box.height);
    }
    return efil_fail(
        job, EFIL_BAD_INPUT,
        "'%.40s' is no symmetry: choose C1, C2, C4, D2|, D2-, D2/, D2\\, D4+, D4X, D8 or, for a ship, glide",
        name);
}

efil_point efil_image_in(efil_rect box, unsigned transform, efil_point point) {
    int64_t x = point.x - box.left, y = point.y - box.top;
    if (transform & EFIL_FLIP_X) x = box.width - 1 - x;
    if (transform & EFIL_FLIP_Y) y = box.height - 1 - y;
    bool swap = transform & EFIL_TRANSPOSE;
    return (efil_point){box.left + (swap ? y : x), box.top + (swap ? x : y)};
}

void efil_tie_images(efil_spacetime *spacetime, int step, efil_rect box, unsigned symmetry) {
    for (unsigned transform = 1; transform < EFIL_SQUARE_SYMMETRIES; transform++)
        for (efil_point at = {0, box.top}; symmetry >> transform & 1 && at.y < box.top + box.height; at.y++)
            for (at.x = box.left; at.x < box.left + box.width; at.x++)
                efil_spacetime_tie(spacetime, efil_spacetime_at(spacetime, step, at),
                                   efil_spacetime_at(spacetime, step, efil_image_in(box, transform, at)));
}
