#include "commands/identify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const option SOUPS = {
    "soups", 0,          VALUE_WHOLE,
    "N",     .least = 1, .help = "in place of files, Catagolue's soups TEXT0, TEXT1 and so on"};
static const option ROOT = {"root", 0, VALUE_TEXT, "TEXT", .help = "what the soups' names begin with"};
static const option SYMMETRY = {"symmetry", 0, VALUE_TEXT, "S",
                                .help = "the soups' symmetry, such as C1 (the default), D8_1 or 8x32"};

typedef struct totals {
    efil_census *census;
    uint64_t generations;
    efil_error failure; /* of a merge */
} totals;

/* Each thread counts its own boards. An answer that has succeeded, and has printed nothing, is never run
 * again. */
typedef struct subtotal {
    efil_census *census;
    totals *all;
} subtotal;

static void merge_subtotal(void *scratch) {
    subtotal *own = scratch;
    if (own->census) efil_census_merge(own->all->census, own->census, &own->all->failure);
    efil_census_free(own->census);
    free(own);
}

static efil_status add_board(context *run, const efil_board *board) {
    if (!run->scratch) run->scratch = calloc(1, sizeof(subtotal));
    subtotal *own = run->scratch;
    if (!own) return fail(run, EFIL_OUT_OF_MEMORY, "out of memory");
    own->all = run->state;
    if (!own->census) TRY(efil_census_new(&own->census, &run->error));
    return efil_census_add(own->census, board, run->at.index, own->all->generations, budget_now(run),
                           &run->error);
}

static efil_status add_soups(context *run, efil_census *census) {
    const request *asked = &run->asked;
    static const option_id for_boards[] = {OPTION_GENERATIONS, OPTION_FROM, OPTION_BOUNDED,  OPTION_TORUS,
                                           OPTION_PATCH,       OPTION_SIZE, OPTION_TIME_EACH};
    for (size_t i = 0; i < sizeof for_boards / sizeof *for_boards; i++)
        if (asked->given[for_boards[i]])
            return fail(run, EFIL_BAD_INPUT, "--%s is for boards, not for --soups",
                        SHARED_OPTION_TABLE[for_boards[i]].name);
    if (asked->operand_count) return fail(run, EFIL_BAD_INPUT, "give either files or --soups");
    if (!given(run, &ROOT))
        return fail(run, EFIL_BAD_INPUT, "--soups needs --root, the text that their names begin with");
    efil_soups soups = {.root = text_of(run, &ROOT),
                        .symmetry = text_of(run, &SYMMETRY),
                        .rule = asked->overrides.rule,
                        .count = whole_of(run, &SOUPS, 0)};
    return efil_census_add_soups(census, &soups, budget_now(run), &run->error);
}

static efil_status print_census(context *run, efil_census *census, uint64_t *unsettled) {
    const efil_census_row *rows;
    size_t count;
    TRY(efil_census_rows(census, &rows, &count, &run->error));
    const char *root = given(run, &ROOT) ? text_of(run, &ROOT) : "";
    for (const efil_census_row *row = rows; row < rows + count; row++) {
        if (strcmp(row->apgcode, EFIL_CODE_UNCLASSIFIED) == 0) *unsettled = row->count;
        if (run->asked.given[OPTION_JSON])
            TRY(print_json(run, json_pack("{ss ss so so}", "apgcode", row->apgcode, "name", row->name,
                                          "count", json_sprintf("%" PRIu64, row->count), "first_soup",
                                          json_sprintf("%s%" PRIu64, root, row->first))));
    }
    if (run->asked.given[OPTION_JSON]) return EFIL_OK;
    TRY(open_output(run));
    return efil_census_write(census, run->output, &run->error);
}

/* The table is of the boards that were answered, so a limit on one does not cost the rest. */
static efil_status take_census(context *run, totals *all) {
    uint64_t unsettled = 0;
    if (given(run, &SOUPS)) {
        TRY(add_soups(run, all->census));
        return print_census(run, all->census, &unsettled);
    }
    if (given(run, &ROOT) || given(run, &SYMMETRY) || run->asked.checkpoint_path)
        return fail(run, EFIL_BAD_INPUT, "--root, --symmetry and --checkpoint go with --soups");
    TRY(generation_limit(run, &all->generations));
    run->state = all;
    efil_status status = for_each_board(run, &(batch){.answer = add_board, .free_scratch = merge_subtotal});
    run->state = NULL;
    if (all->failure.status != EFIL_OK) return (run->error = all->failure).status;
    if (status == EFIL_BAD_INPUT || status == EFIL_IO_ERROR || status == EFIL_CANCELLED) return status;
    run->at = (place){0};
    TRY(print_census(run, all->census, &unsettled));
    run->keep_output = status == EFIL_OK;
    if (status != EFIL_OK) return fail(run, status, "the table leaves out the boards that met a limit");
    return unsettled
               ? fail(run, EFIL_OUT_OF_REACH,
                      "%" PRIu64 " of the boards did not settle: -n sets how long each may run", unsettled)
               : EFIL_OK;
}

static efil_status run_census(context *run) {
    TRY(check_text_may_be_written(run));
    totals all = {0};
    TRY(efil_census_new(&all.census, &run->error));
    efil_status status = take_census(run, &all);
    efil_census_free(all.census);
    return status;
}

const command_entry CENSUS_COMMAND = {
    .name = "census",
    .operand = "[FILE...]",
    .summary = "list the objects that boards or soups settle into",
    .details = "Prints one CSV table for all the boards, commonest object first, with escaped ships "
               "included. first_soup is the number of the first board, or the name of the first soup, that "
               "has one. A board runs for N generations at most, which is 100000 unless given.",
    .examples = "efil census acorn.rle\n"
                "efil census --soups 1e6 --root mine_ --checkpoint saved\n",
    .shared = TAKES_BATCH | TAKES(GENERATIONS) | TAKES(JSON) | TAKES(CHECKPOINT),
    .own = {&SOUPS, &ROOT, &SYMMETRY},
    .replaces_input = &SOUPS,
    .run = run_census,
};
