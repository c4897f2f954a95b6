/* Plays a board in the terminal: each frame takes the keys, steps if it is time to, and draws. */
#include "os/os.h"
#include "os/process/process.h"
#include "watch/screen.h"
#include "watch/terminal.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    FRAMES_PER_SECOND = 60,
    SLOWEST = -6,
    FASTEST = 200,
    CAPTION_ROWS = 2,
    SEARCH_SECONDS = 20,
    CAPTION_SIZE = 1024
};

static const char KEYS[] =
    "space pause  n step  b back  +/- speed  arrows pan  i/o zoom  f fit  m dots  q quit";

typedef struct player {
    context *run;
    efil_run *life;
    efil_stats stats;
    char title[256], hint[CAPTION_SIZE];
    bool is_finite;
    efil_box grid;

    camera eye;
    screen display;
    bool follows;     /* the camera keeps the pattern in view, until the user moves it */
    bool dots_chosen; /* by the user */
    int speed;        /* each step up doubles the frame rate, and from 0 on the generations in a frame */
    bool paused, quit, needs_drawing;

    double next_frame, counting_since, frame_rate;
    int frames_counted;
} player;

static const efil_box *subject(const player *show) {
    return show->is_finite ? &show->grid : &show->stats.box;
}

static void fit(player *show) {
    fit_camera(&show->eye, subject(show), !show->dots_chosen);
    show->follows = true;
}

static efil_int stride_of(const player *show) {
    efil_int stride = show->run->asked.every;
    for (int i = 0; i < show->speed; i++) stride = efil_int_add(&stride, &stride);
    return stride;
}

/* In full while that is short. */
static const char *brief(const efil_int *value, char text[EFIL_INT_TEXT_SIZE]) {
    size_t digits = strlen(efil_int_format(value, text));
    if (digits > 15) snprintf(text, EFIL_INT_TEXT_SIZE, "%c.%c%ce%zu", text[0], text[1], text[2], digits - 1);
    return text;
}

static efil_status draw_status(player *show) {
    char status[CAPTION_SIZE], pace[64] = "paused", zoom[32], text[3][EFIL_INT_TEXT_SIZE];
    efil_int stride = stride_of(show);
    int out = show->eye.zoom_out;
    if (!show->paused) snprintf(pace, sizeof pace, "%.0f fps", show->frame_rate);
    if (out > 20)
        snprintf(zoom, sizeof zoom, "1:2^%d", out);
    else
        snprintf(zoom, sizeof zoom, "%d:%d", magnification(&show->eye), out > 0 ? 1 << out : 1);
    snprintf(status, sizeof status, "generation %.20s  population %.20s  %s  step %.20s  zoom %s  %s",
             brief(&show->stats.generation, text[0]), brief(&show->stats.population, text[1]), pace,
             brief(&stride, text[2]), zoom, show->title);
    return draw_captions(show->run, &show->display, status, show->hint);
}

static efil_status draw(player *show) {
    context *run = show->run;
    const efil_board *board;
    int columns, rows;
    bool resized = terminal_changed(&columns, &rows);
    if (!resized && !show->needs_drawing) return EFIL_OK;
    show->needs_drawing = false;
    if (resized) {
        show->eye.columns = columns;
        show->eye.rows = rows > CAPTION_ROWS ? rows - CAPTION_ROWS : 1;
        TRY(resize_screen(run, &show->display, columns, show->eye.rows));
    }
    TRY(efil_run_measure(show->life, budget_now(run), &show->stats, &run->error));
    bool is_lost = efil_int_sign(&subject(show)->width) && !camera_shows(&show->eye, subject(show));
    if (show->follows && (resized || is_lost)) fit(show);
    TRY(efil_run_board(show->life, budget_now(run), &board, &run->error));
    TRY(draw_board(run, &show->display, board, &show->eye));
    return draw_status(show);
}

static bool on_progress(void *argument, const efil_progress *progress) {
    player *show = argument;
    (void)progress;
    show->quit |= key_is_waiting('q');
    return !show->quit && !stop_signal();
}

static bool on_search_progress(void *argument, const efil_progress *progress) {
    return on_progress(argument, progress) && !key_is_waiting(' ');
}

static efil_status advance(player *show, efil_int generations) {
    efil_budget budget = *budget_now(show->run);
    budget.on_progress = on_progress;
    budget.context = show;
    show->needs_drawing = true;
    return efil_run_advance(show->life, &generations, &budget, &show->run->error);
}

static efil_status start(player *show, efil_board *board) {
    efil_run_free(show->life);
    show->life = NULL;
    return efil_run_new(board, show->run->asked.engine, budget_now(show->run), &show->life,
                        &show->run->error);
}

/* Finding no parent is news for the hint line, not a failure. */
static efil_status go_back(player *show) {
    context *run = show->run;
    const efil_board *board;
    snprintf(show->hint, sizeof show->hint, "looking for a parent; space gives up");
    TRY(draw_status(show));
    TRY(efil_run_board(show->life, budget_now(run), &board, &run->error));
    efil_budget budget = *budget_now(run);
    budget.seconds = SEARCH_SECONDS;
    budget.on_progress = on_search_progress;
    budget.context = show;
    efil_ancestor parent;
    efil_error why;
    efil_status status = efil_back(board, 1, NULL, &budget, &parent, &why);
    if (status == EFIL_OK)
        snprintf(show->hint, sizeof show->hint, "went back to one of its parents");
    else
        snprintf(show->hint, sizeof show->hint, "%s%s",
                 status == EFIL_NO ? "" : "no parent found: ", why.message);
    if (status == EFIL_CANCELLED)
        while (next_key(0) != KEY_NONE) continue;
    return status == EFIL_OK ? start(show, parent.board) : EFIL_OK;
}

static bool move_camera(camera *eye, int key) {
    switch (key) {
    case KEY_LEFT:
    case 'h': pan_camera(eye, -1, 0); return true;
    case KEY_RIGHT:
    case 'l': pan_camera(eye, 1, 0); return true;
    case KEY_UP:
    case 'k': pan_camera(eye, 0, -1); return true;
    case KEY_DOWN:
    case 'j': pan_camera(eye, 0, 1); return true;
    case 'i': zoom_camera(eye, -1); return true;
    case 'o': zoom_camera(eye, 1); return true;
    default: return false;
    }
}

static efil_status take_key(player *show, int key) {
    snprintf(show->hint, sizeof show->hint, "%s", KEYS);
    show->needs_drawing = true;
    switch (key) {
    case 'q':
    case KEY_ESCAPE:
    case KEY_HANG_UP: show->quit = true; break;
    case ' ':
    case 'p': show->paused = !show->paused; break;
    case 'n':
    case '.': show->paused = true; return advance(show, show->run->asked.every);
    case 'b':
    case ',': show->paused = true; return go_back(show);
    case '+':
    case '=': show->speed += show->speed < FASTEST; break;
    case '-': show->speed -= show->speed > SLOWEST; break;
    case 'f': fit(show); break;
    case 'm':
        show->eye.braille = !show->eye.braille;
        show->dots_chosen = true;
        if (show->follows) fit(show);
        break;
    default: show->follows &= !move_camera(&show->eye, key);
    }
    return EFIL_OK;
}

static double frame_seconds(const player *show) {
    return ldexp(1.0 / FRAMES_PER_SECOND, show->speed < 0 ? -show->speed : 0);
}

static efil_status play_frame(player *show, double now) {
    /* A late frame is made up for, but a long delay is not. */
    show->next_frame = fmax(show->next_frame, now - 2.0 / FRAMES_PER_SECOND) + frame_seconds(show);
    show->frames_counted++;
    if (now - show->counting_since >= 1) {
        show->frame_rate = show->frames_counted / (now - show->counting_since);
        show->counting_since = now;
        show->frames_counted = 0;
    }
    return advance(show, stride_of(show));
}

static efil_status play(player *show) {
    const double longest_wait = 0.25; /* a signal just before a wait does not end it */
    show->counting_since = efil_os_now();
    show->next_frame = show->counting_since + frame_seconds(show);
    while (!show->quit && !stop_signal()) {
        TRY(draw(show));
        int key =
            next_key(show->paused ? longest_wait : fmin(show->next_frame - efil_os_now(), longest_wait));
        if (key != KEY_NONE) TRY(take_key(show, key));
        double now = efil_os_now();
        if (show->paused) {
            show->counting_since = show->next_frame = now;
            show->frames_counted = 0;
        } else if (now >= show->next_frame && !show->quit) {
            TRY(play_frame(show, now));
        }
    }
    return EFIL_OK;
}

static void describe(player *show, const efil_board *board) {
    char rule[EFIL_RULE_TEXT_SIZE];
    const char *name = *efil_board_name(board)          ? efil_board_name(board)
                       : show->run->asked.operand_count ? show->run->at.file
                                                        : NULL;
    snprintf(show->title, sizeof show->title, "%.24s  %.200s", efil_rule_format(efil_board_rule(board), rule),
             name ? name : "");
    snprintf(show->hint, sizeof show->hint, "%s", KEYS);
    efil_rect frame;
    show->is_finite = efil_board_frame(board, &frame) && !is_on_plane(board) &&
                      frame.width != EFIL_ENDLESS_SIDE && frame.height != EFIL_ENDLESS_SIDE;
    show->grid = efil_box_of(frame);
}

static const option PAUSED = {"paused", .help = "wait at the first generation until space is pressed"};

static efil_status run_watch(context *run) {
    if (!efil_os_is_terminal(EFIL_OS_STDOUT))
        return fail(run, EFIL_BAD_INPUT,
                    "watch needs a terminal: use step --every K for text, or render -n N for a GIF");
    efil_board *board;
    TRY(open_output(run));
    TRY(read_one_board(run, &board));
    player show = {.run = run, .follows = true, .paused = given(run, &PAUSED)};
    describe(&show, board);
    TRY(start(&show, board));
    efil_status status;
    if (open_terminal()) {
        status = play(&show);
        efil_output_flush(run->output, NULL);
        close_terminal();
    } else {
        status = fail(run, EFIL_IO_ERROR, "watch needs a terminal to read keys from: %s", strerror(errno));
    }
    free_screen(&show.display);
    efil_run_free(show.life);
    return status == EFIL_CANCELLED ? EFIL_OK : status;
}

const command_entry WATCH_COMMAND = {
    .name = "watch",
    .operand = "[FILE]",
    .summary = "play the board in the terminal",
    .details = "Keys: space pauses, n steps, b goes back to a parent, + and - change the speed, the arrows "
               "pan, i and o zoom, f fits the pattern, m switches between blocks and braille, and q quits.",
    .examples = "efil soup --size 200 | efil watch --torus\n",
    .shared = TAKES_SETTING | TAKES(FROM) | TAKES(EVERY) | TAKES(ENGINE),
    .own = {&PAUSED},
    .run = run_watch,
};
