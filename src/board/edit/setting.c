/* Changing a board's rule, topology and generation. */
#include "board/setting.h"

#include "base/integer.h"
#include "board/edit/edit.h"
#include "board/rule.h"
#include "board/topology.h"

void efil_board_set_rule(efil_board *board, const efil_rule *rule) {
    board->rule = efil_rule_from_table(rule->table);
}

efil_status efil_board_set_generation(efil_board *board, const efil_int *generation, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, NULL, error));
    efil_int most = efil_int_power_of_two(EFIL_MAX_GENERATION_BITS);
    if (efil_int_sign(generation) < 0 || efil_int_compare(generation, &most) > 0)
        return efil_fail(&job, EFIL_BAD_INPUT, "a generation must be from 0 to 2^%d",
                         EFIL_MAX_GENERATION_BITS);
    board->generation = *generation;
    return EFIL_OK;
}

efil_status efil_board_set_topology(efil_board *board, const efil_topology *topology,
                                    const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    if (topology->surface == EFIL_PLANE) {
        board->topology = (efil_topology){.surface = EFIL_PLANE};
        return EFIL_OK;
    }
    efil_rect frame;
    efil_topology grid = *topology;
    EFIL_TRY(efil_board_extent(board, &job, &frame));
    if ((grid.width || grid.height) && (grid.width != frame.width || grid.height != frame.height))
        return efil_fail(&job, EFIL_BAD_INPUT, "the grid's size is not the frame's");
    EFIL_TRY(efil_topology_fit(&grid, frame.width, frame.height, &job));
    EFIL_TRY(efil_board_set_frame(board, frame, &job));
    board->topology = grid;
    return EFIL_OK;
}

static efil_status apply_setting(efil_board *board, const efil_setting *setting, efil_job *job) {
    /* With its size, the board's own grid would be taken for a rule's suffix. */
    board->topology.width = board->topology.height = 0;
    if (efil_setting_is_centred(setting, board)) {
        efil_rect extent;
        EFIL_TRY(efil_board_extent(board, job, &extent));
        efil_board_centre(board, extent);
    }
    if (efil_board_has_unspecified(board) && setting->width + setting->grid.width) {
        int64_t marked = (int64_t)efil_bitmap_population(&board->unknown, job);
        EFIL_TRY(efil_setting_apply(setting, true, 0, job, board));
        if ((int64_t)efil_bitmap_population(&board->unknown, job) != marked)
            return efil_fail(job, EFIL_BAD_INPUT, "the '?' cells do not fit the grid");
    } else {
        EFIL_TRY(efil_setting_apply(setting, true, 0, job, board));
    }
    if (board->topology.surface == EFIL_PLANE) return EFIL_OK;
    return efil_topology_fit(&board->topology, board->frame.width, board->frame.height, job);
}

efil_status efil_board_override(efil_board *board, const efil_overrides *overrides, const efil_budget *budget,
                                efil_error *error) {
    efil_job job;
    efil_setting setting;
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_setting_read(overrides, &job, &setting));
    if (!setting.has_grid && !setting.surface && !setting.width) {
        if (setting.has_rule) board->rule = setting.rule;
        return EFIL_OK;
    }
    efil_board *changed = efil_board_clone(board, &job);
    if (!changed) return efil_failure(&job);
    efil_status status = apply_setting(changed, &setting, &job);
    if (status == EFIL_OK) {
        efil_board earlier = *board;
        *board = *changed;
        *changed = earlier;
    }
    efil_board_release(changed, &job);
    return status;
}
