#include "board/setting.h"

#include "board/rule.h"
#include "board/topology.h"

#include <inttypes.h>
#include <string.h>

efil_status efil_setting_read(const efil_overrides *overrides, efil_job *job, efil_setting *setting) {
    *setting = (efil_setting){0};
    if (!overrides) return EFIL_OK;
    setting->surface = overrides->surface;
    setting->width = overrides->width;
    setting->height = overrides->height;
    if ((unsigned)setting->surface > EFIL_PATCH)
        return efil_fail(job, EFIL_BAD_INPUT, "a twisted grid is given by a rule's suffix, such as :K30*,20");
    if ((setting->width || setting->height) && (setting->width < 1 || setting->width > EFIL_MAX_SIDE ||
                                                setting->height < 1 || setting->height > EFIL_MAX_SIDE))
        return efil_fail(job, EFIL_BAD_INPUT, "a grid's sides must be from 1 to 2^40");
    if (!overrides->rule) return EFIL_OK;
    size_t length = strcspn(overrides->rule, ":");
    setting->has_rule = true;
    setting->has_grid = overrides->rule[length] == ':';
    EFIL_TRY(efil_rule_read(overrides->rule, length, 0, job, &setting->rule));
    const char *suffix = overrides->rule + length + 1;
    return setting->has_grid ? efil_topology_read(suffix, strlen(suffix), 0, job, &setting->grid) : EFIL_OK;
}

efil_status efil_setting_file_rule(const efil_setting *setting, const char *text, size_t length,
                                   uint64_t line, efil_job *job, efil_board *board) {
    const char *colon = memchr(text, ':', length);
    size_t rule_length = colon ? (size_t)(colon - text) : length;
    if (!setting->has_rule) EFIL_TRY(efil_rule_read(text, rule_length, line, job, &board->rule));
    return colon ? efil_setting_file_grid(setting, colon + 1, length - rule_length - 1, line, job, board)
                 : EFIL_OK;
}

efil_status efil_setting_file_grid(const efil_setting *setting, const char *text, size_t length,
                                   uint64_t line, efil_job *job, efil_board *board) {
    bool is_replaced =
        setting->has_grid || setting->surface == EFIL_PLANE || (setting->surface && setting->width);
    return is_replaced ? EFIL_OK : efil_topology_read(text, length, line, job, &board->topology);
}

static efil_topology suffix_grid(const efil_setting *setting, const efil_board *board) {
    return setting->has_grid ? setting->grid : board->topology;
}

bool efil_setting_is_centred(const efil_setting *setting, const efil_board *board) {
    return suffix_grid(setting, board).width && !setting->width && setting->surface != EFIL_PLANE;
}

static efil_topology chosen_topology(const efil_setting *setting, const efil_board *board) {
    efil_topology topology = suffix_grid(setting, board);
    if (setting->surface) return (efil_topology){.surface = setting->surface};
    if (!setting->width) return topology;
    /* A size alone asks for a grid, of the file's kind if it has one. */
    if (topology.surface == EFIL_PLANE) topology.surface = EFIL_BOUNDED;
    return topology;
}

static efil_status centre_on_origin(efil_board *board, efil_job *job) {
    EFIL_TRY(efil_board_make_dense(board, job));
    board->frame.left = -(board->frame.width / 2);
    board->frame.top = -(board->frame.height / 2);
    return EFIL_OK;
}

/* Slides a grid that is centred on an oversized frame until it holds the cells, if it can. */
static int64_t slide_over(int64_t start, int64_t size, int64_t cells_start, int64_t cells_size) {
    if (!cells_size) return start;
    if (start + size < cells_start + cells_size) start = cells_start + cells_size - size;
    return start > cells_start ? cells_start : start;
}

static efil_status fit_grid(efil_board *board, efil_rect grid, bool may_slide, uint64_t line, efil_job *job) {
    efil_rect box;
    EFIL_TRY(efil_board_box(board, job, &box));
    if (may_slide) {
        grid.left = slide_over(grid.left, grid.width, box.left, box.width);
        grid.top = slide_over(grid.top, grid.height, box.top, box.height);
    }
    if (!efil_rect_holds(grid, box))
        return efil_fail_at(job, line,
                            "the live cells (%" PRId64 "x%" PRId64 " from %" PRId64 ",%" PRId64
                            ") do not fit the grid (%" PRId64 "x%" PRId64 " from %" PRId64 ",%" PRId64 ")",
                            box.width, box.height, box.left, box.top, grid.width, grid.height, grid.left,
                            grid.top);
    return efil_board_set_frame(board, grid, job);
}

static efil_status make_tube(efil_board *board, uint64_t line, efil_job *job) {
    if (efil_board_has_unspecified(board))
        return efil_fail_at(job, line, "a grid with an endless side cannot have '?' cells");
    return efil_board_make_sparse(board, job);
}

static efil_status place_grid(const efil_setting *setting, bool positioned, uint64_t line, efil_job *job,
                              efil_board *board) {
    if (efil_setting_is_centred(setting, board)) {
        efil_topology size = suffix_grid(setting, board);
        if (!positioned) EFIL_TRY(centre_on_origin(board, job));
        if (efil_topology_is_tube(&size)) EFIL_TRY(make_tube(board, line, job));
        efil_rect grid = {-(size.width / 2), -(size.height / 2), size.width, size.height};
        return fit_grid(board, grid, false, line, job);
    }
    efil_rect frame;
    EFIL_TRY(efil_board_extent(board, job, &frame));
    if (!setting->width) return efil_board_set_frame(board, frame, job);
    efil_rect grid = {frame.left + frame.width / 2 - setting->width / 2,
                      frame.top + frame.height / 2 - setting->height / 2, setting->width, setting->height};
    return fit_grid(board, grid, true, line, job);
}

efil_status efil_setting_apply(const efil_setting *setting, bool positioned, uint64_t line, efil_job *job,
                               efil_board *board) {
    if (setting->has_rule) board->rule = setting->rule;
    efil_topology topology = chosen_topology(setting, board);
    if (topology.surface != EFIL_PLANE || setting->width)
        EFIL_TRY(place_grid(setting, positioned, line, job, board));
    if (topology.surface != EFIL_PLANE) {
        topology.width = board->frame.width;
        topology.height = board->frame.height;
    }
    board->topology = topology;
    if (!efil_topology_is_finite(&topology)) return EFIL_OK;
    if (topology.width < 1 || topology.height < 1)
        return efil_fail_at(job, line, "an empty pattern has no frame to use as a grid: give a size");
    if (efil_topology_is_too_large(&topology))
        return efil_fail_at(job, line, "a side of the grid is past the limit of 2^40");
    if (topology.surface == EFIL_SPHERE && topology.width != topology.height)
        return efil_fail_at(job, line, "a sphere must be square");
    /* A suffix's shift was for the suffix's size. */
    return efil_topology_fit(&board->topology, topology.width, topology.height, job);
}
