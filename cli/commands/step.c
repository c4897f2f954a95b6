#include "commands/kaggle.h"

#include "os/os.h"

static const option STATS = {"stats", .help = "print population and box as CSV, in place of boards"};

/* More samples to a call cost less each, and keep the reader waiting for the first of them. */
enum { FEWEST_SAMPLES = 64, MOST_SAMPLES = 1024 };
static const double TRACE_SECONDS = 0.02;

enum { FIELDS = 6, LONGEST_LINE = FIELDS * 21, LINES_AT_ONCE = 64 };

static efil_status print_stats(context *run, const efil_stats *stats) {
    const efil_box *box = &stats->box;
    if (run->asked.given[OPTION_JSON])
        return print_json(run, json_pack("{so so so so so so}", "generation", json_of_int(&stats->generation),
                                         "population", json_of_int(&stats->population), "left",
                                         json_of_int(&box->left), "top", json_of_int(&box->top), "width",
                                         json_of_int(&box->width), "height", json_of_int(&box->height)));
    char text[6][EFIL_INT_TEXT_SIZE];
    return print(run, "%s,%s,%s,%s,%s,%s\n", efil_int_format(&stats->generation, text[0]),
                 efil_int_format(&stats->population, text[1]), efil_int_format(&box->left, text[2]),
                 efil_int_format(&box->top, text[3]), efil_int_format(&box->width, text[4]),
                 efil_int_format(&box->height, text[5]));
}

/* With --stats it leaves them in `stats`. */
static efil_status print_generation(context *run, efil_run *life, efil_stats *stats) {
    if (given(run, &STATS)) {
        TRY(efil_run_measure(life, budget_now(run), stats, &run->error));
        if (!run->asked.given[OPTION_JSON])
            TRY(print_once(run, "generation,population,left,top,width,height\n"));
        return print_stats(run, stats);
    }
    const efil_board *board;
    TRY(efil_run_board(life, budget_now(run), &board, &run->error));
    if (!run->asked.given[OPTION_JSON]) return print_board(run, board);
    return print_json(run, json_pack("{so so}", "generation", json_of_int(efil_board_generation(board)),
                                     "board", json_of_board(run, board)));
}

/* printf would take longer over a line than a small board takes over a generation. */
static char *put_number(char *at, int64_t number) {
    if (number < 0) *at++ = '-';
    uint64_t rest = (uint64_t)(number < 0 ? -number : number);
    char *end = at + 1;
    for (uint64_t power = 10; power <= rest; power *= 10) end++;
    for (char *digit = end; digit > at; rest /= 10) *--digit = (char)('0' + rest % 10);
    return end;
}

static efil_status print_samples(context *run, const efil_measurement *samples, size_t count,
                                 int64_t generation, int64_t stride) {
    char text[LINES_AT_ONCE * LONGEST_LINE], *end = text;
    for (const efil_measurement *one = samples; one < samples + count; one++) {
        generation += stride;
        if (run->asked.given[OPTION_JSON]) {
            TRY(print_stats(run, &(efil_stats){efil_int_of(generation), efil_int_of(one->population),
                                               efil_box_of(one->box)}));
            continue;
        }
        const int64_t fields[FIELDS] = {generation,   one->population, one->box.left,
                                        one->box.top, one->box.width,  one->box.height};
        for (int i = 0; i < FIELDS; i++) {
            end = put_number(end, fields[i]);
            *end++ = i + 1 < FIELDS ? ',' : '\n';
        }
        if (end + LONGEST_LINE <= text + sizeof text && one + 1 < samples + count) continue;
        TRY(print_text(run, text, (size_t)(end - text)));
        end = text;
    }
    return EFIL_OK;
}

static void show_stage(context *run, const efil_int *left, double length) {
    double whole = efil_int_to_double(&run->asked.generations);
    set_progress_range(run, "stepping", 1 - efil_int_to_double(left) / whole, length / whole);
}

/* Prints the figures of short whole strides many at a time, and takes those strides from `left`. */
static efil_status trace(context *run, efil_run *life, const efil_stats *start, efil_int *left) {
    int64_t stride, to_go, generation;
    if (!efil_trace_suits(start, &run->asked.every, left) || !efil_int_to_int64(&run->asked.every, &stride) ||
        !efil_int_to_int64(left, &to_go) || !efil_int_to_int64(&start->generation, &generation))
        return EFIL_OK;
    efil_measurement samples[MOST_SAMPLES];
    for (int64_t count = FEWEST_SAMPLES; to_go >= stride;) {
        if (count > to_go / stride) count = to_go / stride;
        show_stage(run, left, (double)(count * stride));
        TRY(check_limits(run));
        double began = efil_os_now();
        TRY(efil_run_trace(life, (uint64_t)stride, (size_t)count, budget_now(run), samples, &run->error));
        bool quick = efil_os_now() - began < TRACE_SECONDS;
        TRY(print_samples(run, samples, (size_t)count, generation, stride));
        generation += count * stride;
        to_go -= count * stride;
        *left = efil_int_of(to_go);
        if (quick && count < MOST_SAMPLES) count *= 2;
        if (!quick && count > FEWEST_SAMPLES) count /= 2;
    }
    return EFIL_OK;
}

static efil_status play(context *run, efil_run *life) {
    const request *asked = &run->asked;
    bool in_stages = asked->given[OPTION_EVERY];
    efil_int left = asked->generations;
    efil_stats stats;
    efil_run_expect(life, &left);
    if (in_stages || !efil_int_sign(&left)) TRY(print_generation(run, life, &stats));
    if (in_stages && given(run, &STATS)) TRY(trace(run, life, &stats, &left));
    while (efil_int_sign(&left)) {
        efil_int stride = in_stages && efil_int_compare(&asked->every, &left) < 0 ? asked->every : left;
        if (in_stages) show_stage(run, &left, efil_int_to_double(&stride));
        TRY(check_limits(run));
        TRY(efil_run_advance(life, &stride, budget_now(run), &run->error));
        TRY(print_generation(run, life, &stats));
        left = efil_int_subtract(&left, &stride);
    }
    return EFIL_OK;
}

static efil_status step_board(context *run, const efil_board *board) {
    (void)board;
    TRY(refuse_kaggle_among_boards(run));
    efil_board *start;
    efil_run *life;
    TRY(take_board(run, &start));
    TRY(efil_run_new(start, run->asked.engine, budget_now(run), &life, &run->error));
    efil_status status = play(run, life);
    efil_run_free(life);
    return status;
}

static efil_status run_step(context *run) {
    if (given(run, &STATS) && run->asked.given[OPTION_TO] && run->asked.format != EFIL_FORMAT_CSV)
        note("--to has no effect with --stats, which prints CSV or, with --json, objects");
    TRY(open_input(run));
    if (efil_reader_format(run->input.reader) == EFIL_FORMAT_CSV) return step_kaggle(run);
    return for_each_board(run, &(batch){.answer = step_board});
}

const command_entry STEP_COMMAND = {
    .name = "step",
    .operand = "[FILE...]",
    .summary = "print the board N generations on",
    .details = "N is 1 unless given, and may be 0. Grid text is bounded, and most other files are on the "
               "plane, unless a flag or the rule's suffix says otherwise. Each row of a Kaggle file runs for "
               "its own delta, and a submission is scored against the test file beside it.",
    .examples = "efil step board.txt\n"
                "efil step -n 1e9 --stats gun.rle\n"
                "efil step -n 100 --every 10 --torus board.txt\n"
                "efil step submission.csv test.csv -o stops.csv\n",
    .shared = TAKES_BATCH | TAKES(GENERATIONS) | TAKES(EVERY) | TAKES(ENGINE) | TAKES(TO) | TAKES(JSON),
    .own = {&STATS},
    .run = run_step,
};
