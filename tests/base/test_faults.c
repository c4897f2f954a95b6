/* Each allocation fails in turn, in the public calls that have no such test beside their feature. */
#include "support/faults.h"
#include "support/support.h"

#include <efil.h>
#include <string.h>

/* What an attempt makes. A failed call sets none of it. */
typedef struct made {
    efil_board *board, *other;
    efil_reader *reader;
    efil_output *output;
    efil_batch *batch, *test;
    efil_census *census, *other_census;
    efil_partial *partial;
    efil_count_cache *cache;
    efil_ancestor ancestor;
} made;

typedef efil_status calls(made *own, efil_error *error);

static const efil_budget BUDGET = {.threads = 1};
static const char GLIDER[] = "bo$2bo$3o!";

static bool give_a_byte(void *context, void *into, size_t room, size_t *count) {
    const char **text = context;
    *count = room && **text;
    memcpy(into, *text, *count);
    *text += *count;
    return true;
}

static bool discard(void *context, const void *bytes, size_t size) {
    return (void)context, (void)bytes, (void)size, true;
}

static bool take(void *context, const efil_board *board) { return (void)context, (void)board, true; }

static efil_status read_and_stack(made *own, efil_error *error) {
    const char *text = "[[[0,1],[1,1]], [[1,0],[0,0]]]";
    EFIL_TRY(efil_reader_open_callback(give_a_byte, (void *)&text, NULL, &BUDGET, &own->reader, error));
    EFIL_TRY(efil_reader_next(own->reader, &BUDGET, &own->board, error));
    EFIL_TRY(efil_reader_next(own->reader, &BUDGET, &own->other, error));
    assert_int_equal(efil_board_cell(own->other, 0, 0), EFIL_LIVE);
    EFIL_TRY(efil_output_open_callback(discard, NULL, &own->output, error));
    EFIL_TRY(efil_board_write(own->board, EFIL_FORMAT_NPY, own->output, &BUDGET, error));
    EFIL_TRY(efil_board_write(own->other, EFIL_FORMAT_NPY, own->output, &BUDGET, error));
    return efil_output_commit(own->output, error);
}

static efil_status edit_and_store(made *own, efil_error *error) {
    efil_point points[6];
    uint8_t shades[64];
    EFIL_TRY(efil_board_parse(GLIDER, NULL, &BUDGET, &own->board, error));
    EFIL_TRY(efil_board_set_cell(own->board, 5000, 5000, EFIL_LIVE, error));
    EFIL_TRY(efil_board_get_points(own->board, points, 6, &(size_t){0}, &BUDGET, error));
    EFIL_TRY(efil_board_shade(own->board, &(efil_view){.zoom_out = 10, .width = 8, .height = 8}, shades,
                              &BUDGET, error));
    EFIL_TRY(efil_output_open_memory(&own->output, error));
    EFIL_TRY(efil_board_snapshot(own->board, own->output, &BUDGET, error));
    EFIL_TRY(efil_output_commit(own->output, error));
    EFIL_TRY(efil_board_set_cell(own->board, 5000, 5000, EFIL_DEAD, error));
    EFIL_TRY(efil_board_reframe(own->board, NULL, &BUDGET, error));
    return efil_board_set_topology(own->board, &(efil_topology){.surface = EFIL_TORUS}, &BUDGET, error);
}

static efil_status draw(made *own, efil_error *error) {
    const efil_pixels pixels = {
        .bytes = (const uint8_t *)"\0\377\377\0", .width = 2, .height = 2, .channels = 1};
    EFIL_TRY(
        efil_draw_pixels(&pixels, &(efil_drawing){.width = 6, .height = 6}, &BUDGET, &own->board, error));
    EFIL_TRY(efil_board_set_cell(own->board, 0, 0, EFIL_UNSPECIFIED, error));
    return efil_partial_of_board(own->board, &BUDGET, &own->partial, error);
}

static efil_status merge_censuses(made *own, efil_error *error) {
    EFIL_TRY(efil_soup_named("efil", "D8_1", NULL, &BUDGET, &own->other, error));
    EFIL_TRY(efil_board_parse("2o$2o!", NULL, &BUDGET, &own->board, error));
    EFIL_TRY(efil_census_new(&own->census, error));
    EFIL_TRY(efil_census_new(&own->other_census, error));
    EFIL_TRY(efil_census_add(own->other_census, own->board, 1, 0, &BUDGET, error));
    EFIL_TRY(efil_census_merge(own->census, own->other_census, error));
    EFIL_TRY(efil_output_open_memory(&own->output, error));
    return efil_census_write(own->census, own->output, error);
}

static efil_status read_batch(const char *text, made *own, efil_batch **batch, efil_error *error) {
    efil_reader_free(own->reader);
    own->reader = NULL;
    EFIL_TRY(efil_reader_open_memory(text, strlen(text), NULL, &BUDGET, &own->reader, error));
    return efil_batch_read(own->reader, &BUDGET, batch, error);
}

static efil_status join_batches(made *own, efil_error *error) {
    EFIL_TRY(read_batch("id,start_0,start_1,start_2,start_3\na,1,1,1,0\n", own, &own->batch, error));
    EFIL_TRY(read_batch("id,delta,stop_0,stop_1,stop_2,stop_3\na,1,0,0,0,0\n", own, &own->test, error));
    EFIL_TRY(efil_batch_join(own->batch, own->test, &BUDGET, error));
    EFIL_TRY(efil_batch_board(own->batch, 0, EFIL_STOP, &BUDGET, &own->board, error));
    EFIL_TRY(efil_output_open_memory(&own->output, error));
    return efil_batch_write(own->batch, EFIL_STOP, own->output, &BUDGET, error);
}

static efil_status go_back(made *own, efil_error *error) {
    efil_int far = efil_int_of(5001);
    EFIL_TRY(efil_board_parse("3o!", NULL, &BUDGET, &own->board, error));
    EFIL_TRY(efil_back_wide(own->board, &far, NULL, &BUDGET, &own->ancestor, error));
    EFIL_TRY(efil_board_parse("2 2\n**\n**\n", NULL, &BUDGET, &own->other, error));
    EFIL_TRY(efil_count_cache_new(&own->cache, error));
    return efil_back_all(own->other, 1, NULL, take, NULL, &BUDGET, error);
}

static efil_status attempt(void *context, efil_error *error) {
    made own = {0};
    efil_status status = (*(calls *const *)context)(&own, error);
    efil_board_free(own.board);
    efil_board_free(own.other);
    efil_board_free(own.ancestor.board);
    efil_reader_free(own.reader);
    efil_output_free(own.output);
    efil_batch_free(own.batch);
    efil_batch_free(own.test);
    efil_census_free(own.census);
    efil_census_free(own.other_census);
    efil_partial_free(own.partial);
    efil_count_cache_free(own.cache);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    calls *groups[] = {read_and_stack, edit_and_store, draw, merge_censuses, join_batches, go_back};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        assert_survives_faults(attempt, (void *)&groups[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
