#include "backward/eden/certificate.h"

#include "backward/proof/verify.h"
#include "board/topology.h"
#include "io/output.h"
#include "os/os.h"
#include "solve/sat/formula.h"

#include <inttypes.h>

static void write_board(const efil_board *board, efil_output *output) {
    char rule[EFIL_RULE_TEXT_SIZE], grid[EFIL_GRID_TEXT_SIZE];
    efil_output_print(output, "!Rule: %s%s\n", efil_rule_format(&board->rule, rule),
                      efil_topology_format(&board->topology, grid));
    for (int64_t y = 0; y < board->frame.height; y++) {
        for (int64_t x = 0; x < board->frame.width; x++)
            efil_output_put_byte(output,
                                 ".O?"[efil_board_cell(board, board->frame.left + x, board->frame.top + y)]);
        efil_output_put_byte(output, '\n');
    }
}

static void count_clause(void *total, int *literals, size_t count) {
    (void)literals, (void)count;
    ++*(uint64_t *)total;
}

static void write_clause(void *output, int *literals, size_t count) {
    for (size_t i = 0; i < count; i++) efil_output_print(output, "%d ", literals[i]);
    efil_output_put_text(output, "0\n");
}

static efil_status write_formula(efil_subproblem *subproblem, efil_output *output, efil_job *job) {
    efil_gate_list gates = efil_gates_of(subproblem, EFIL_ALL_GATES);
    efil_literal gate[EFIL_GATE_LITERALS];
    efil_cubes cubes;
    efil_cubes_of_rule(gates.rule, &cubes);
    uint64_t clauses = 0;
    for (size_t i = 0; i < gates.count; i++)
        if (gates.read(gates.source, i, gate)) efil_gate_clauses(&cubes, gate, count_clause, &clauses);
    efil_rect parent = subproblem->spacetime->area;
    efil_output_print(output, "c The cells of a %" PRId64 "x%" PRId64 " parent, row by row.\n", parent.width,
                      parent.height);
    efil_output_print(output, "p cnf %d %" PRIu64 "\n", gates.cells, clauses);
    for (size_t i = 0; i < gates.count; i++) {
        if (gates.read(gates.source, i, gate)) efil_gate_clauses(&cubes, gate, write_clause, output);
        EFIL_TRY(efil_output_check(output, job));
    }
    return EFIL_OK;
}

/* Passes the solver's lines on, up to the empty clause: only deletions follow it. */
typedef struct proof_pipe {
    efil_output *output;
    efil_job *job;
    bool within_line, ended;
} proof_pipe;

static void pass_on(void *context, const char *bytes, size_t size) {
    proof_pipe *pipe = context;
    size_t length = 0;
    for (; length < size; length++) {
        pipe->ended |= !pipe->within_line && bytes[length] == '0';
        if (pipe->ended) break;
        pipe->within_line = bytes[length] != '\n';
    }
    efil_output_put(pipe->output, bytes, length);
    efil_output_check(pipe->output, pipe->job);
}

static efil_status write_proof(efil_subproblem *subproblem, efil_output *output, efil_job *job) {
    proof_pipe pipe = {.output = output, .job = job};
    efil_os_capture capture = {.receive = pass_on, .context = &pipe};
    if (!efil_os_capture_open(&capture)) return efil_fail_system(job, "cannot record the proof");
    efil_formula formula;
    efil_verdict verdict = EFIL_UNDECIDED;
    efil_status status = efil_formula_open(&formula, subproblem, EFIL_ALL_GATES, capture.stream, job);
    if (status == EFIL_OK) status = efil_formula_solve(&formula, NULL, EFIL_ENDLESS, &verdict);
    efil_formula_close(&formula);
    if (!efil_os_capture_close(&capture)) status = efil_fail_system(job, "cannot record the proof");
    EFIL_TRY(status);
    if (verdict != EFIL_UNSATISFIABLE)
        return efil_fail(job, EFIL_INTERNAL_ERROR, "the solver found a parent of an orphan");
    efil_output_put_text(output, "0\n");
    return efil_output_check(output, job);
}

static efil_status write_files(const efil_board *orphan, efil_subproblem *subproblem, const char *directory,
                               efil_output *outputs[EFIL_PROOF_FILES], efil_job *job) {
    if (!efil_os_make_folder(directory)) return efil_fail_system(job, "cannot make %.200s", directory);
    for (int i = 0; i < EFIL_PROOF_FILES; i++) {
        char path[EFIL_PROOF_PATH_SIZE];
        EFIL_TRY(efil_output_create(efil_proof_path(directory, i, path), job, &outputs[i]));
    }
    EFIL_TRY(efil_report(job, "proving", -1));
    write_board(orphan, outputs[EFIL_PROOF_BOARD]);
    EFIL_TRY(write_proof(subproblem, outputs[EFIL_PROOF_STEPS], job));
    EFIL_TRY(write_formula(subproblem, outputs[EFIL_PROOF_FORMULA], job));
    for (int i = EFIL_PROOF_FILES - 1; i >= 0; i--) EFIL_TRY(efil_output_finish(outputs[i], job));
    return EFIL_OK;
}

efil_status efil_write_certificate(const efil_board *orphan, const char *directory, efil_job *job) {
    efil_spacetime spacetime;
    efil_subproblem subproblem = {0};
    efil_output *outputs[EFIL_PROOF_FILES] = {0};
    efil_status status = efil_spacetime_init(&spacetime, orphan, 1, 0, job);
    if (status == EFIL_OK)
        status = efil_subproblem_cut(&subproblem, &spacetime, efil_spacetime_whole(&spacetime), 0, job);
    if (status == EFIL_OK) status = write_files(orphan, &subproblem, directory, outputs, job);
    for (int i = 0; i < EFIL_PROOF_FILES; i++) efil_output_free(outputs[i]);
    efil_subproblem_free(&subproblem, job);
    efil_spacetime_free(&spacetime, job);
    return status;
}
