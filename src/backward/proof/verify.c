/* Reads DIMACS and DRAT text, and puts each clause to the claim or to the checker. */
#include "backward/proof/verify.h"

#include "backward/proof/claim.h"
#include "backward/proof/drat.h"

#include <efil/ancestors.h>
#include <inttypes.h>
#include <string.h>

static const char *const NAMES[EFIL_PROOF_FILES] = {"board.cells", "formula.cnf", "proof.drat"};

typedef struct verifier {
    efil_job *job;
    efil_source *source;
    efil_claim claim;
    efil_checker *checker;
    efil_bytes clause;
} verifier;

static const int *literals_of(const verifier *state) { return (const int *)state->clause.data; }
static size_t size_of(const verifier *state) { return state->clause.size / sizeof(int); }

static efil_status reject(const verifier *state, const char *reason) {
    return efil_fail_at(state->job, state->source->line, "%s", reason);
}

/* The next byte that is neither space nor in a comment. */
static int skip_comments(efil_source *source) {
    int next;
    while ((next = efil_source_skip_space(source)) == 'c') efil_source_skip_line(source);
    return next;
}

static efil_status read_number(const verifier *state, int64_t limit, int64_t *number) {
    efil_source *source = state->source;
    int next = efil_source_skip_space(source);
    if (next == EOF) return reject(state, "the file ends in the middle of a line");
    bool negative = next == '-';
    source->at += negative;
    int64_t value = -1;
    for (; (next = efil_source_peek(source)) >= '0' && next <= '9'; source->at++) {
        value = (value < 0 ? 0 : 10 * value) + (next - '0');
        if (value > limit) return reject(state, "a number is out of range");
    }
    if (value < 0 || (next != EOF && next != ' ' && next != '\t' && next != '\n'))
        return reject(state, "expected a whole number");
    *number = negative ? -value : value;
    return EFIL_OK;
}

static efil_status read_clause(verifier *state, int64_t variables) {
    state->clause.size = 0;
    for (;;) {
        int64_t number = 0;
        EFIL_TRY(read_number(state, variables, &number));
        if (!number) return EFIL_OK;
        EFIL_TRY(efil_bytes_append(&state->clause, &(int){(int)number}, sizeof(int), state->job));
    }
}

static efil_status check_formula(verifier *state) {
    static const char HEADER[] = "p cnf ";
    efil_source *source = state->source;
    skip_comments(source);
    if (efil_source_fill(source, sizeof HEADER) < sizeof HEADER ||
        memcmp(source->at, HEADER, sizeof HEADER - 1) != 0)
        return reject(state, "expected \"p cnf\"");
    source->at += sizeof HEADER - 1;
    int64_t variables = 0, declared = 0, clauses = 0;
    EFIL_TRY(read_number(state, EFIL_MAX_PROOF_VARIABLE, &variables));
    EFIL_TRY(read_number(state, INT64_MAX / 16, &declared));
    if (variables != state->claim.variables)
        return reject(state, "the variables are not the cells of a parent");
    for (; skip_comments(source) != EOF; clauses++) {
        if (clauses % 256 == 0) EFIL_TRY(efil_check(state->job));
        EFIL_TRY(read_clause(state, variables));
        if (!efil_claim_implies(&state->claim, literals_of(state), size_of(state)))
            return reject(state, "this clause does not follow from the board and the rule");
        EFIL_TRY(efil_checker_assume(state->checker, literals_of(state), size_of(state)));
    }
    return clauses == declared ? efil_job_status(state->job)
                               : reject(state, "the number of clauses is not the one that was declared");
}

static efil_status check_steps(verifier *state) {
    efil_source *source = state->source;
    /* A proof may bring in variables of its own, but no more than it has had room to define. */
    int64_t variables = state->claim.variables + (1 << 16);
    for (int next; (next = skip_comments(source)) != EOF; variables += variables < EFIL_MAX_PROOF_VARIABLE) {
        double done = source->size == UINT64_MAX ? -1 : (double)source->taken / (double)source->size;
        EFIL_TRY(efil_report(state->job, "verifying", done));
        source->at += next == 'd';
        EFIL_TRY(read_clause(state, variables));
        if (next == 'd') {
            EFIL_TRY(efil_checker_delete(state->checker, literals_of(state), size_of(state)));
            continue;
        }
        bool follows;
        EFIL_TRY(efil_checker_derive(state->checker, literals_of(state), size_of(state), &follows));
        if (!follows) return reject(state, "this step does not follow from the clauses before it");
        if (!size_of(state)) return EFIL_OK;
    }
    return reject(state, "the proof ends before the empty clause");
}

efil_status efil_verify_sources(efil_source sources[EFIL_PROOF_FILES], efil_job *job, int *at_fault,
                                efil_board **proved) {
    verifier state = {.job = job, .checker = efil_checker_new(job)};
    *at_fault = EFIL_PROOF_BOARD;
    efil_status status =
        state.checker ? efil_claim_read(&state.claim, &sources[*at_fault], job) : efil_failure(job);
    while (status == EFIL_OK && *at_fault < EFIL_PROOF_STEPS) {
        state.source = &sources[++*at_fault];
        status = *at_fault == EFIL_PROOF_FORMULA ? check_formula(&state) : check_steps(&state);
    }
    if (status == EFIL_OK && proved) {
        *proved = state.claim.board;
        state.claim.board = NULL;
    }
    efil_bytes_free(&state.clause, job);
    efil_checker_free(state.checker);
    efil_claim_free(&state.claim, job);
    return status;
}

char *efil_proof_path(const char *directory, int file, char path[EFIL_PROOF_PATH_SIZE]) {
    snprintf(path, EFIL_PROOF_PATH_SIZE, "%s/%s", directory, NAMES[file]);
    return path;
}

efil_status efil_verify(const char *directory, const efil_budget *budget, efil_board **proved,
                        efil_error *error) {
    efil_job job, reading;
    efil_error cause = {0};
    EFIL_TRY(efil_job_start(&job, budget, error));
    efil_job_branch(&reading, &job, 0, 0, 0, &cause);
    efil_source sources[EFIL_PROOF_FILES];
    efil_status status = EFIL_OK;
    int opened = 0, at_fault = 0;
    for (; status == EFIL_OK && opened < EFIL_PROOF_FILES; opened++) {
        char path[EFIL_PROOF_PATH_SIZE];
        at_fault = opened;
        status =
            efil_source_open(&sources[opened], efil_proof_path(directory, opened, path), false, &reading);
    }
    if (status == EFIL_OK) status = efil_verify_sources(sources, &reading, &at_fault, proved);
    while (opened) efil_source_close(&sources[--opened]);
    if (status == EFIL_BAD_INPUT)
        return efil_fail(&job, EFIL_NO, "%.150s/%s:%" PRIu64 ": %.200s", directory, NAMES[at_fault],
                         cause.line, cause.message);
    if (status == EFIL_IO_ERROR)
        return efil_fail(&job, status, "%.150s/%s: %.200s", directory, NAMES[at_fault], cause.message);
    return status == EFIL_OK ? EFIL_OK : efil_job_adopt(&reading);
}
