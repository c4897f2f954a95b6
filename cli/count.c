#include "command.h"

#include <inttypes.h>
#include <string.h>

typedef struct counting {
    efil_count_cache *cache;
    uintmax_t cases;
    bool told_of_margin;
} counting;

static bool is_contest(const context *run) { return efil_reader_format(run->reader) == EFIL_FORMAT_CONTEST; }

static efil_status print_count(context *run, const counting *state, const efil_board *board,
                               const char *count) {
    if (run->asked.given[OPTION_JSON])
        return print_json(run, json_pack("{sb ss}", "exact", true, "count", count));
    if (!is_contest(run)) return print(run, "%s\n", count);
    /* On the plane, no parent within a margin proves nothing. */
    if (strcmp(count, "0") == 0 && efil_board_topology(board)->surface != EFIL_PLANE)
        return print(run, "Case %ju: Garden of Eden.\n", state->cases);
    return print(run, "Case %ju: %s possible ancestors.\n", state->cases, count);
}

static efil_status count_exactly(context *run, const counting *state, const efil_board *board) {
    char *count;
    efil_status status =
        efil_count(board, run->asked.margin, state->cache, budget_now(run), &count, &run->error);
    if (status != EFIL_OK) return status;
    status = print_count(run, state, board, count);
    efil_count_free(count);
    return status;
}

static efil_status count_board(context *run, counting *state, const efil_board *board) {
    state->cases++;
    TRY(check_limits(run));
    return count_exactly(run, state, board);
}

efil_status command_count(context *run) {
    counting state = {0};
    TRY(open_input(run));
    TRY(efil_count_cache_new(&state.cache, &run->error));
    efil_status status;
    for (efil_board *board;
         (status = efil_reader_next(run->reader, budget_now(run), &board, &run->error)) == EFIL_OK &&
         board;) {
        status = count_board(run, &state, board);
        efil_board_free(board);
        if (status != EFIL_OK) break;
    }
    efil_count_cache_free(state.cache);
    return status;
}
