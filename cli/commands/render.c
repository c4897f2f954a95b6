#include "commands/render.h"

enum { DEFAULT_GENERATIONS = 100 };

const option PICTURE_VIEW = {"view", 0, VALUE_RECT, "X,Y,WxH", .help = "the cells that a picture shows"};
const option PICTURE_FPS = {"fps",
                            0,
                            VALUE_REAL,
                            "N",
                            .least = 0.01,
                            .most = EFIL_MAX_FPS,
                            .wanted = "a rate from 0.01 to 50",
                            .help = "a GIF's frames a second"};
const option PICTURE_HOLD = {"hold",
                             0,
                             VALUE_REAL,
                             "SECONDS",
                             .most = EFIL_MAX_HOLD,
                             .wanted = "a time from 0 to 600 seconds",
                             .help = "how long a GIF rests on its last frame"};
const option PICTURE_THEME = {"theme", 0, VALUE_CHOICE, "light|dark|ember|ocean",
                              .help = "a picture's colours"};

static efil_still still_of(const context *run) {
    const option_value *view = value_of(run, &PICTURE_VIEW), *theme = value_of(run, &PICTURE_THEME);
    return (efil_still){.scale = run->asked.scale,
                        .view = view ? view->rect : (efil_rect){0},
                        .theme = theme ? (efil_theme)theme->choice : EFIL_THEME_LIGHT,
                        .engine = run->asked.engine};
}

static efil_animation animation_of(const context *run, const efil_int *generations) {
    efil_still still = still_of(run);
    double hold = real_of(run, &PICTURE_HOLD, 0);
    return (efil_animation){.generations = *generations,
                            .every = run->asked.every,
                            .engine = still.engine,
                            .scale = still.scale,
                            .view = still.view,
                            .theme = still.theme,
                            .fps = real_of(run, &PICTURE_FPS, 0),
                            .hold = given(run, &PICTURE_HOLD) && hold == 0 ? -1 : hold};
}

static efil_status check_timing(context *run, bool animated) {
    if (animated || !(given(run, &PICTURE_FPS) || given(run, &PICTURE_HOLD))) return EFIL_OK;
    return fail(run, EFIL_BAD_INPUT, "--fps and --hold are for a GIF: give -o FILE.gif");
}

static bool has_style(const context *run) {
    return run->asked.given[OPTION_SCALE] || given(run, &PICTURE_VIEW) || given(run, &PICTURE_THEME);
}

efil_status check_picture_options(context *run) {
    if (!output_is_picture(run) && (given(run, &PICTURE_VIEW) || given(run, &PICTURE_THEME)))
        return fail(run, EFIL_BAD_INPUT,
                    "--view and --theme are for a picture: give -o FILE.gif or FILE.png");
    if (!output_is_picture(run) && run->asked.given[OPTION_SCALE])
        note("--scale has no effect without a picture: give -o FILE.png");
    if (wants_drawn_past(run) && run->asked.given[OPTION_JSON]) note("--json has no effect on a picture");
    return check_timing(run, output_is_gif(run));
}

bool wants_drawn_past(const context *run) {
    return output_is_gif(run) || (output_is_picture(run) && has_style(run));
}

efil_status draw_past(context *run, const efil_board *ancestor, const efil_int *generations) {
    TRY(open_picture(run));
    efil_budget budget = budget_untimed(run);
    efil_still still = still_of(run);
    if (!output_is_gif(run)) return efil_render_still(ancestor, &still, run->output, &budget, &run->error);
    efil_animation animation = animation_of(run, generations);
    animation.reveal = true;
    return efil_render_run(ancestor, &animation, run->output, &budget, &run->error);
}

static bool is_animated(const context *run) {
    return !run->asked.format && (run->asked.given[OPTION_GENERATIONS] || output_is_gif(run));
}

static efil_status draw_board(context *run, const efil_board *board) {
    TRY(open_picture(run));
    bool runs = run->asked.given[OPTION_GENERATIONS];
    if (is_animated(run)) {
        efil_int generations = runs ? run->asked.generations : efil_int_of(DEFAULT_GENERATIONS);
        efil_animation animation = animation_of(run, &generations);
        return efil_render_run(board, &animation, run->output, budget_now(run), &run->error);
    }
    efil_still still = still_of(run);
    if (runs) still.generations = run->asked.generations;
    return efil_render_still(board, &still, run->output, budget_now(run), &run->error);
}

static efil_status run_render(context *run) {
    const request *asked = &run->asked;
    if (asked->format && asked->format != EFIL_FORMAT_PNG)
        return fail(run, EFIL_BAD_INPUT, "render draws PNG and GIF: for %s, use convert",
                    efil_format_name(asked->format));
    if (asked->given[OPTION_EVERY] && !is_animated(run))
        return fail(run, EFIL_BAD_INPUT, "--every is for a GIF: give -n N, and an output that is not a PNG");
    TRY(check_timing(run, is_animated(run)));
    return for_each_board(run, &(batch){.answer = draw_board, .in_turn = true});
}

const command_entry RENDER_COMMAND = {
    .name = "render",
    .operand = "[FILE...]",
    .summary = "draw a PNG, or with -n an animated GIF",
    .details = "With -n the view holds the action and lets escaping ships go, unless --view is given. A "
               "pattern that is larger than the picture is drawn as density. "
               "Several boards get numbered files: x.png, x-2.png and so on, or with the number in place of "
               "%d in the output's name.",
    .examples = "efil render gun.rle -o gun.png\n"
                "efil render -n 120 gun.rle -o gun.gif\n"
                "efil render --view -10,-10,80x60 --fps 30 --theme ember gun.rle -o gun.gif\n",
    .shared = TAKES_BATCH | TAKES(GENERATIONS) | TAKES(EVERY) | TAKES(ENGINE) | TAKES(SCALE) | TAKES(TO),
    .own = {PICTURE_OPTIONS},
    .run = run_render,
};
