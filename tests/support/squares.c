#include "squares.h"

#include "base/endian.h"
#include "support.h"

#include <string.h>

static efil_status append_word(efil_bytes *bytes, uint64_t word, efil_job *job) {
    char stored[sizeof word];
    efil_store_le32(stored, (uint32_t)word);
    efil_store_le32(stored + 4, (uint32_t)(word >> 32));
    return efil_bytes_append(bytes, stored, sizeof stored, job);
}

static efil_status read_word(const efil_bytes *bytes, uint64_t *word, efil_job *job) {
    if (bytes->size != sizeof *word) return efil_fail(job, EFIL_BAD_INPUT, "not a word");
    *word = efil_load_le32(bytes->data) | (uint64_t)efil_load_le32(bytes->data + 4) << 32;
    return EFIL_OK;
}

static efil_status plan(void *context, efil_job *job, efil_bytes *bytes) {
    const squares *toy = context;
    return append_word(bytes, toy->planned, job);
}

static efil_status prepare(void *context, const efil_bytes *bytes, efil_job *job, uint64_t *count,
                           int *workers) {
    (void)workers;
    squares *toy = context;
    EFIL_TRY(read_word(bytes, &toy->count, job));
    *count = toy->count;
    return *count <= MOST_SQUARES ? EFIL_OK : efil_fail(job, EFIL_BAD_INPUT, "too many squares");
}

static efil_status solve(void *context, uint64_t part, int worker, efil_job *job, efil_bytes *result) {
    (void)worker;
    squares *toy = context;
    if (job->budget.checkpoint || job->budget.cluster)
        return efil_fail(job, EFIL_INTERNAL_ERROR, "a part could save or share on its own");
    if (toy->on_part) EFIL_TRY(toy->on_part(toy, part, job));
    toy->solved[part]++;
    toy->solved_in_all++;
    return append_word(result, part * part, job);
}

static efil_status collect(void *context, uint64_t part, const efil_bytes *result, efil_job *job) {
    squares *toy = context;
    uint64_t square = 0;
    EFIL_TRY(read_word(result, &square, job));
    toy->sum += square;
    toy->collected[part]++;
    return EFIL_OK;
}

static void forget(void *context, efil_job *job) {
    (void)job;
    squares *toy = context;
    toy->forgot_its_plan = true;
}

efil_status run_squares(squares *toy, const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    efil_bytes problem = {.data = (char *)toy->name, .size = strlen(toy->name)};
    return efil_parts_run(
        &(efil_parts){"squaring", toy->name, problem, toy, plan, prepare, solve, collect, .forget = forget},
        &job);
}

void assert_squares_complete(const squares *toy, uint64_t count) {
    assert_int_equal(toy->count, count);
    for (uint64_t part = 0; part < count; part++) assert_int_equal(toy->collected[part], 1);
    assert_int_equal(toy->sum, (count - 1) * count * (2 * count - 1) / 6);
}
