/* A GIF of a run. On the plane the board is run twice: first to find the view, which costs far less than
 * keeping the frames would, and then to draw them. */
#include "base/integer.h"
#include "base/minmax.h"
#include "picture/render/film.h"
#include "picture/render/framing.h"
#include "picture/render/replay.h"

#include <math.h>

/* Times are in hundredths of a second, as a GIF has them. */
enum {
    SECOND = 100,
    WANTED_LENGTH = 400, /* of a run, which sets the delay between these two */
    SHORTEST_DELAY = 4,
    LONGEST_DELAY = 50,
    RUN_HOLD = 100,
    REVEAL_OPENING = 80, /* long enough to see that the first frame shows nothing */
    REVEAL_HOLD = 300,   /* long enough to read the last */
    REVEAL_LENGTH = 300,
    REVEAL_SHORTEST_DELAY = 7,
    REVEAL_LONGEST_DELAY = 25,
    SLOWING_FRAMES = 4, /* before a reveal's last, which take up to twice as long */
};

/* The part of the work that finding the view is, for the progress report. */
static const double FRAMING_SHARE = 0.2;
static const double LEAST_FPS = 0.01;

typedef struct animator {
    const efil_board *board;
    const efil_animation *asked;
    efil_int every;
    int frames, frame;
    efil_job *job;

    efil_box cells, last; /* the view, and the box of the last generation */
    bool has_trails;
    efil_raster raster;
    efil_film film;
} animator;

typedef efil_status frame_action(animator *making, efil_replay *replay);

/* Calls `act` at each frame, as that part of the progress. */
static efil_status play(animator *making, frame_action *act, double from, double to) {
    efil_replay replay;
    efil_status status = efil_replay_start(&replay, making->board, making->asked->engine, making->job);
    efil_int left = making->asked->generations;
    if (status == EFIL_OK) efil_run_expect(replay.run, &left);
    for (making->frame = 0; making->frame < making->frames && status == EFIL_OK; making->frame++) {
        replay.progress = from + (to - from) * making->frame / making->frames;
        if (making->frame) {
            efil_int stride = efil_int_compare(&making->every, &left) < 0 ? making->every : left;
            status = efil_replay_advance(&replay, &stride);
            left = efil_int_subtract(&left, &stride);
        }
        if (status == EFIL_OK) status = act(making, &replay);
    }
    efil_replay_free(&replay);
    return status;
}

static efil_status widen_view(animator *making, efil_replay *replay) {
    efil_stats stats;
    EFIL_TRY(efil_replay_measure(replay, &stats));
    making->last = stats.box;
    efil_frame_widen(&making->cells, &stats.box);
    return EFIL_OK;
}

static efil_status find_view(animator *making) {
    const efil_animation *asked = making->asked;
    /* An ancestor's frame is only where the search looked. */
    if (asked->reveal) making->cells = (efil_box){0};
    EFIL_TRY(play(making, widen_view, 0, FRAMING_SHARE));
    if (!asked->reveal)
        return efil_frame_action(making->board, &asked->generations, asked->engine, making->job,
                                 &making->cells);
    efil_frame_subject(&making->last, &making->cells);
    return EFIL_OK;
}

static int usual_delay(const animator *making) {
    const efil_animation *asked = making->asked;
    /* Rounding the times, and not the delays, keeps the rate right. */
    if (asked->fps > 0)
        return (int)(llround((making->frame + 1.0) * SECOND / asked->fps) -
                     llround((double)making->frame * SECOND / asked->fps));
    int length = asked->reveal ? REVEAL_LENGTH : WANTED_LENGTH;
    int shortest = asked->reveal ? REVEAL_SHORTEST_DELAY : SHORTEST_DELAY;
    int longest = asked->reveal ? REVEAL_LONGEST_DELAY : LONGEST_DELAY;
    int delay = efil_min(efil_max(length / making->frames, shortest), longest);
    if (!asked->reveal) return delay;
    int slowing = efil_max(making->frame - (making->frames - 2 - SLOWING_FRAMES), 0);
    return making->frame ? delay + delay * slowing / SLOWING_FRAMES : REVEAL_OPENING;
}

static int delay_of(const animator *making) {
    const efil_animation *asked = making->asked;
    if (making->frame < making->frames - 1 || asked->hold < 0) return usual_delay(making);
    if (asked->hold > 0) return efil_max((int)lround(asked->hold * SECOND), SECOND / EFIL_MAX_FPS);
    return efil_max(asked->reveal ? REVEAL_HOLD : RUN_HOLD, usual_delay(making));
}

/* Colours the cells by their last few frames. */
static void add_trails(const uint8_t *before, uint8_t *squares, size_t count) {
    static const uint8_t NEXT[EFIL_SQUARE_KINDS][2] = {
        /* if dead now, and if live */
        [EFIL_SQUARE_DEAD] = {EFIL_SQUARE_DEAD, EFIL_SQUARE_NEWBORN},
        [EFIL_SQUARE_LIVE] = {EFIL_SQUARE_JUST_DIED, EFIL_SQUARE_LIVE},
        [EFIL_SQUARE_NEWBORN] = {EFIL_SQUARE_JUST_DIED, EFIL_SQUARE_LIVE},
        [EFIL_SQUARE_JUST_DIED] = {EFIL_SQUARE_FADING, EFIL_SQUARE_NEWBORN},
        [EFIL_SQUARE_FADING] = {EFIL_SQUARE_FADED, EFIL_SQUARE_NEWBORN},
        [EFIL_SQUARE_FADED] = {EFIL_SQUARE_DEAD, EFIL_SQUARE_NEWBORN},
    };
    for (size_t i = 0; i < count; i++) squares[i] = NEXT[before[i]][squares[i] == EFIL_SQUARE_LIVE];
}

static efil_status add_frame(animator *making, efil_replay *replay) {
    const efil_board *board;
    efil_raster *raster = &making->raster;
    EFIL_TRY(efil_replay_board(replay, &board));
    EFIL_TRY(efil_raster_draw(raster, board, making->job));
    /* The frame that the run rests on is shown plain. */
    bool rests = making->frame == making->frames - 1 && (making->asked->reveal || making->asked->hold >= 0);
    if (making->has_trails && making->frame && !rests)
        add_trails(efil_film_last(&making->film), raster->squares, efil_raster_area(raster));
    return efil_film_add(&making->film, delay_of(making));
}

static efil_status count_frames(animator *making) {
    const efil_int *generations = &making->asked->generations;
    if (efil_int_sign(generations) < 0 || efil_int_sign(&making->every) < 0)
        return efil_fail(making->job, EFIL_BAD_INPUT, "a run cannot go backwards");
    if (!efil_int_sign(&making->every)) making->every = efil_int_of(1);
    making->frames = 1;
    for (efil_int shown = {0}; efil_int_compare(&shown, generations) < 0;
         shown = efil_int_add(&shown, &making->every))
        if (++making->frames > EFIL_MAX_FRAMES)
            return efil_fail(
                making->job, EFIL_BAD_INPUT,
                "the GIF is past the limit of %d frames: show only every Kth generation (--every K)",
                EFIL_MAX_FRAMES);
    return EFIL_OK;
}

static efil_status check_timing(const efil_animation *asked, efil_job *job) {
    if (asked->fps != 0 && !(asked->fps >= LEAST_FPS && asked->fps <= EFIL_MAX_FPS))
        return efil_fail(job, EFIL_BAD_INPUT, "a GIF plays from %g to %d frames a second", LEAST_FPS,
                         EFIL_MAX_FPS);
    if (!(asked->hold <= EFIL_MAX_HOLD))
        return efil_fail(job, EFIL_BAD_INPUT, "a GIF rests for at most %d seconds", EFIL_MAX_HOLD);
    return EFIL_OK;
}

static efil_status animate(animator *making, efil_output *output) {
    efil_job *job = making->job;
    const efil_animation *asked = making->asked;
    efil_raster *raster = &making->raster;
    efil_theme_colours theme;
    EFIL_TRY(efil_theme_look_up(asked->theme, job, &theme));
    EFIL_TRY(check_timing(asked, job));
    EFIL_TRY(count_frames(making));
    EFIL_TRY(efil_frame_board(making->board, asked->view, job, &making->cells));
    bool finds_view = making->board->topology.surface == EFIL_PLANE && !efil_view_is_given(asked->view);
    if (finds_view) EFIL_TRY(find_view(making));
    EFIL_TRY(efil_raster_new(raster, making->cells, asked->scale, EFIL_MOVING_SIDE, finds_view, job));
    making->has_trails = (theme.has_trails || asked->reveal) && !raster->view.zoom_out;
    efil_raster_set_theme(raster, &theme, making->has_trails ? EFIL_SQUARE_KINDS : EFIL_SQUARE_LIVE + 1);
    EFIL_TRY(efil_film_begin(&making->film, raster, output, job));
    EFIL_TRY(play(making, add_frame, finds_view ? FRAMING_SHARE : 0, 1));
    return efil_film_end(&making->film);
}

efil_status efil_render_run(const efil_board *board, const efil_animation *animation, efil_output *output,
                            const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    animator making = {.board = board, .asked = animation, .every = animation->every, .job = &job};
    efil_status status = animate(&making, output);
    efil_film_free(&making.film);
    efil_raster_free(&making.raster, &job);
    return status;
}
