#include "command.h"
#include "os/process/process.h"

#include <string.h>

enum { DEFAULT_SIDE = 16 };
static const double DEFAULT_DENSITY = 0.5;
/* Board K's seed is so far past board K - 1's, so that runs from nearby seeds share no board. */
static const uint64_t SEED_STRIDE = 0x9E3779B97F4A7C15;

static const option DENSITY = {"density",
                               0,
                               VALUE_REAL,
                               "P",
                               .most = 1,
                               .wanted = "a chance from 0 to 1",
                               .help = "the chance that a cell is live (default 0.5)"};
static const option COUNT = {"count", 0, VALUE_WHOLE, "K", .least = 1, .help = "print K boards"};

static const option ID = {"id", 0, VALUE_TEXT, "NAME",
                          .help = "Catagolue's soup of that name, as in a census's first_soup"};
static const option SYMMETRY = {"symmetry", 0, VALUE_TEXT, "S", .help = "that soup's symmetry (default C1)"};

/* With a grid in the rule and no --size, the soup fills that grid, or the width of a tube. */
static efil_status choose_size(context *run, int64_t *width, int64_t *height) {
    const efil_overrides *overrides = &run->asked.overrides;
    *width = overrides->width ? overrides->width : DEFAULT_SIDE;
    *height = overrides->height ? overrides->height : DEFAULT_SIDE;
    if (overrides->width || !overrides->rule || !strchr(overrides->rule, ':')) return EFIL_OK;
    efil_board *probe;
    TRY(efil_board_new(1, 1, overrides, budget_now(run), &probe, &run->error));
    const efil_topology *grid = efil_board_topology(probe);
    if (grid->width && grid->width != EFIL_ENDLESS_SIDE) *width = grid->width;
    if (grid->height && grid->height != EFIL_ENDLESS_SIDE) *height = grid->height;
    efil_board_free(probe);
    return EFIL_OK;
}

static bool holds_a_grid(efil_format format) {
    return format <= EFIL_FORMAT_GRID || format == EFIL_FORMAT_MATRIX || format == EFIL_FORMAT_JSON ||
           format == EFIL_FORMAT_NPY;
}

static efil_status print_named_soup(context *run) {
    if (given(run, &DENSITY) || given(run, &COUNT) || run->asked.given[OPTION_SEED])
        return fail(run, EFIL_BAD_INPUT,
                    "--id names one soup, so --density, --count and --seed do not apply");
    efil_board *board;
    TRY(efil_soup_named(text_of(run, &ID), text_of(run, &SYMMETRY), &run->asked.overrides, budget_now(run),
                        &board, &run->error));
    if (!run->asked.format) run->asked.format = EFIL_FORMAT_RLE;
    run->at.index = 1;
    efil_status status = print_board_or_json(run, board);
    efil_board_free(board);
    return status;
}

static efil_status run_soup(context *run) {
    if (given(run, &ID)) return print_named_soup(run);
    if (given(run, &SYMMETRY)) return fail(run, EFIL_BAD_INPUT, "--symmetry is for a soup named by --id");
    request *asked = &run->asked;
    int64_t width, height;
    TRY(choose_size(run, &width, &height));
    if (!asked->given[OPTION_SEED] && !efil_os_random_seed(&asked->seed))
        return fail(run, EFIL_IO_ERROR, "the system gave no random seed: pass --seed");
    /* In the formats of the plane, a soup lies on the plane unless a grid is asked for. */
    efil_overrides overrides = asked->overrides;
    bool grid_in_rule = overrides.rule && strchr(overrides.rule, ':');
    if (!overrides.surface && !grid_in_rule && !holds_a_grid(asked->format)) overrides.surface = EFIL_PLANE;
    if (grid_in_rule) overrides.width = overrides.height = 0;
    for (uint64_t made = 0, count = whole_of(run, &COUNT, 1); made < count; made++) {
        efil_board *board;
        TRY(check_limits(run));
        TRY(efil_soup(width, height, real_of(run, &DENSITY, DEFAULT_DENSITY),
                      asked->seed + made * SEED_STRIDE, &overrides, budget_now(run), &board, &run->error));
        run->at.index = made + 1;
        efil_status status = print_board_or_json(run, board);
        efil_board_free(board);
        TRY(status);
    }
    return EFIL_OK;
}

const command_entry SOUP_COMMAND = {
    .name = "soup",
    .operand = "",
    .summary = "print a random board; a seed gives the same board everywhere",
    .details = "The size is 16x16 and the seed is random, unless given. Grids of symbols or numbers are "
               "bounded, and in other formats the soup lies on the plane, unless a flag says otherwise. A "
               "soup named by --id is RLE on the plane.",
    .examples = "efil soup --size 40x20 --density 0.35 --seed 7\n"
                "efil soup --size 5 --torus --count 1000 | efil count\n",
    .shared = TAKES_SETTING | TAKES(OUTPUT) | TAKES(TO) | TAKES(JSON) | TAKES(TIME) | TAKES(SEED),
    .own = {&DENSITY, &COUNT, &ID, &SYMMETRY},
    .run = run_soup,
};
