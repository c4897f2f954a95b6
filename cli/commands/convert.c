#include "command.h"

#include <string.h>

static const option MERGE = {"merge", .help = "unite all the boards into one"};
static const option CROP = {
    "crop", 0, VALUE_RECT, "X,Y,WxH", .once = true, .help = "keep only the cells in this rectangle"};
static const option ROTATE = {"rotate",         0,
                              VALUE_CHOICE,     "[DEGREES]",
                              "90|180|270|-90", .if_bare = "90",
                              .once = true,     .help = "turn clockwise, by 90 unless given"};
static const option FLIP = {
    "flip",
    0,
    VALUE_CHOICE,
    "[WAY]",
    "x|h|horizontal|y|v|vertical|diagonal",
    .if_bare = "x",
    .once = true,
    .help = "swap left and right (x, the default), top and bottom (y), or rows and columns"};
static const option MOVE = {
    "move", 0, VALUE_OFFSET, "DX,DY", .once = true, .help = "move the cells right by DX and down by DY"};

/* For each choice of the options above. */
static const efil_transform ROTATIONS[] = {EFIL_ROTATE_90, EFIL_ROTATE_180, EFIL_ROTATE_270, EFIL_ROTATE_270};
static const efil_transform FLIPS[] = {EFIL_FLIP_X, EFIL_FLIP_X, EFIL_FLIP_X,   EFIL_FLIP_Y,
                                       EFIL_FLIP_Y, EFIL_FLIP_Y, EFIL_TRANSPOSE};

static bool records_position(efil_format format) {
    return format == EFIL_FORMAT_RLE || format == EFIL_FORMAT_LIFE105 || format == EFIL_FORMAT_LIFE106 ||
           format == EFIL_FORMAT_MACROCELL;
}

static efil_status edit(context *run, efil_board *board) {
    const option_value *crop = value_of(run, &CROP), *rotate = value_of(run, &ROTATE),
                       *flip = value_of(run, &FLIP), *move = value_of(run, &MOVE);
    if (crop) {
        efil_box box = efil_box_of(crop->rect);
        TRY(efil_board_crop(board, &box, budget_now(run), &run->error));
    }
    if (rotate) TRY(efil_board_transform(board, ROTATIONS[rotate->choice], budget_now(run), &run->error));
    if (flip) TRY(efil_board_transform(board, FLIPS[flip->choice], budget_now(run), &run->error));
    if (!move) return EFIL_OK;
    efil_format format = format_for(run, board);
    if (is_on_plane(board) && !records_position(format))
        note_once(run, "the %s format does not record the position, so --move is lost: try --to rle",
                  efil_format_name(format));
    efil_int dx = efil_int_of(move->rect.left), dy = efil_int_of(move->rect.top);
    return efil_board_move(board, &dx, &dy, budget_now(run), &run->error);
}

/* Takes the board over. */
static efil_status print_edited(context *run, efil_board *board) {
    efil_status status = edit(run, board);
    if (status == EFIL_OK) status = print_board_or_json(run, board);
    efil_board_free(board);
    return status;
}

static efil_status convert_board(context *run, const efil_board *board) {
    (void)board;
    efil_board *own;
    TRY(take_board(run, &own));
    return print_edited(run, own);
}

static bool has_notes(const efil_board *board) {
    return *efil_board_name(board) || *efil_board_author(board) || *efil_board_comments(board);
}

static efil_status refuse_loss(context *run, const char *lost) {
    return fail(run, EFIL_BAD_INPUT, "writing over this input would lose %s: choose another output", lost);
}

/* The union keeps only the first board's comments and grid. */
static efil_status check_what_is_dropped(context *run, const efil_board *all, const efil_board *board) {
    const efil_topology *kept = efil_board_topology(all), *own = efil_board_topology(board);
    bool drops_grid = !is_on_plane(board) && (own->surface != kept->surface || own->width != kept->width ||
                                              own->height != kept->height);
    if (!run->input.is_overwritten) {
        if (drops_grid) note_once(run, "the merged board has the topology and size of the first");
        return EFIL_OK;
    }
    if (run->at.number > 1) return refuse_loss(run, "a board");
    if (drops_grid) return refuse_loss(run, "its grid, unless it is named first");
    return has_notes(board) ? refuse_loss(run, "its comments, unless it is named first") : EFIL_OK;
}

/* run->state is the union so far. */
static efil_status merge_board(context *run, const efil_board *board) {
    efil_board *all = run->state;
    if (!all) {
        TRY(take_board(run, &all));
        run->state = all;
        return EFIL_OK;
    }
    const efil_rule *rule = efil_board_rule(board);
    if (memcmp(rule->table, efil_board_rule(all)->table, sizeof rule->table) != 0)
        return fail(run, EFIL_BAD_INPUT, "its rule is not the first board's: choose one with --rule");
    TRY(check_what_is_dropped(run, all, board));
    return efil_board_combine(all, board, EFIL_UNITE, budget_now(run), &run->error);
}

static efil_status merge_boards(context *run) {
    efil_status status = for_each_board(run, &(batch){.answer = merge_board, .in_turn = true});
    run->keep_output = false;
    run->at = (place){.index = 1};
    if (status == EFIL_OK && run->state) return print_edited(run, run->state);
    efil_board_free(run->state);
    return status;
}

static efil_status run_convert(context *run) {
    if (given(run, &MERGE)) return merge_boards(run);
    /* Reading and writing go in order, so only edits and JSON leave work for other threads. */
    bool in_turn = !run->asked.own_count && !run->asked.given[OPTION_JSON];
    return for_each_board(run, &(batch){.answer = convert_board, .in_turn = in_turn});
}

const command_entry CONVERT_COMMAND = {
    .name = "convert",
    .operand = "[FILE...]",
    .summary = "write the board in another format, or crop, turn or move it",
    .details = "The format is that of --to, or else of the output's extension. A note says what it cannot "
               "record. Edits are made in the order of the options below, however they are typed, and each "
               "once. A turn or a flip "
               "keeps the frame's top-left corner where it is.",
    .examples = "efil convert gun.rle -o gun.mc.gz\n"
                "efil convert --to cells glider.rle\n"
                "efil convert --rotate 180 --move 40,30 glider.rle -o far.rle\n"
                "efil convert --merge gun.rle far.rle\n",
    .shared = TAKES_BATCH | TAKES(TO) | TAKES(JSON),
    .own = {&MERGE, &CROP, &ROTATE, &FLIP, &MOVE},
    .run = run_convert,
};
