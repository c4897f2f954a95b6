/* Any bytes as a snapshot. Whatever is restored must be a board that every writer and engine can take. */
#include <efil.h>
#include <stdlib.h>

static const efil_budget BUDGET = {.threads = 1, .seconds = 0.2, .memory = 64 << 20};

static bool take_some(void *context, const void *bytes, size_t size) {
    (void)bytes;
    return (*(size_t *)context += size) < 1 << 18;
}

static void write_as_default(const efil_board *board) {
    efil_output *output;
    size_t written = 0;
    if (efil_output_open_callback(take_some, &written, &output, NULL) != EFIL_OK) return;
    if (efil_board_write(board, EFIL_FORMAT_DEFAULT, output, &BUDGET, NULL) == EFIL_INTERNAL_ERROR) abort();
    efil_output_free(output);
}

static void store_again(const efil_board *board) {
    efil_output *output;
    efil_board *again = NULL;
    size_t size;
    bool same;
    if (efil_output_open_memory(&output, NULL) != EFIL_OK) return;
    if (efil_board_snapshot(board, output, &BUDGET, NULL) == EFIL_OK) {
        const char *bytes = efil_output_bytes(output, &size);
        if (efil_board_restore(bytes, size, &BUDGET, &again, NULL) == EFIL_BAD_INPUT) abort();
        if (again && efil_board_equal(board, again, &BUDGET, &same, NULL) == EFIL_OK && !same) abort();
    }
    efil_board_free(again);
    efil_output_free(output);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    efil_board *board;
    if (efil_board_restore(bytes, size, &BUDGET, &board, NULL) != EFIL_OK) return 0;
    write_as_default(board);
    store_again(board);
    if (efil_step(board, 2, &BUDGET, NULL) == EFIL_INTERNAL_ERROR) abort();
    efil_board_free(board);
    return 0;
}
