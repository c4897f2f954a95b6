/* Any bytes as a Kaggle file. Whatever reads as a batch must read again once it has been written. */
#include <efil.h>
#include <stdlib.h>

static const efil_budget BUDGET = {.threads = 1, .seconds = 0.5, .memory = 64 << 20};

static efil_status read_batch(const void *bytes, size_t size, efil_batch **batch) {
    efil_reader *reader = NULL;
    efil_status status = efil_reader_open_memory(bytes, size, NULL, &BUDGET, &reader, NULL);
    if (status == EFIL_OK) status = efil_batch_read(reader, &BUDGET, batch, NULL);
    efil_reader_free(reader);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    efil_batch *batch = NULL, *again = NULL;
    efil_output *output = NULL;
    if (read_batch(bytes, size, &batch) != EFIL_OK) return 0;
    efil_batch_step(batch, &BUDGET, &(efil_batch_score){0}, NULL);
    if (efil_output_open_memory(&output, NULL) == EFIL_OK &&
        efil_batch_write(batch, EFIL_STOP, output, &BUDGET, NULL) == EFIL_OK) {
        const char *text = efil_output_bytes(output, &size);
        if (read_batch(text, size, &again) == EFIL_BAD_INPUT) abort();
    }
    efil_output_free(output);
    efil_batch_free(again);
    efil_batch_free(batch);
    return 0;
}
