#include "io/output.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A larger buffer makes fewer system calls, but falls out of the cache. */
enum { BUFFER_SIZE = 4 * EFIL_OUTPUT_BLOCK, LONGEST_PRINT = 4096 };

static void send(efil_output *output, const char *bytes, size_t size) {
    if (output->committed && size) efil_fail(&output->job, EFIL_BAD_INPUT, "the output has been committed");
    if (size && efil_job_status(&output->job) == EFIL_OK)
        efil_sink_write(&output->sink, bytes, size, &output->job);
}

void efil_output_spill(efil_output *output) {
    send(output, output->buffer, (size_t)(output->at - output->buffer));
    output->at = output->buffer;
}

void efil_output_end_stack(efil_output *output) {
    if (output->end_stack) output->end_stack(output);
    output->end_stack = NULL;
    output->stack.size = 0;
}

efil_status efil_output_grow_stack(efil_output *output, size_t extra, efil_job *job) {
    if (efil_bytes_have_room(&output->stack, extra)) return EFIL_OK;
    EFIL_TRY(efil_charge(job, (long long)output->stack.capacity));
    return efil_bytes_reserve(&output->stack, extra, job);
}

void efil_output_put(efil_output *output, const void *bytes, size_t size) {
    if (size > EFIL_OUTPUT_BLOCK) {
        efil_output_spill(output);
        send(output, bytes, size);
    } else if (size) {
        memcpy(efil_output_reserve(output, size), bytes, size);
        output->at += size;
    }
}

void efil_output_put_text(efil_output *output, const char *text) {
    efil_output_put(output, text, strlen(text));
}

void efil_output_print(efil_output *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(efil_output_reserve(output, LONGEST_PRINT), LONGEST_PRINT, format, arguments);
    va_end(arguments);
    if (length >= 0 && length < LONGEST_PRINT)
        output->at += length;
    else
        efil_fail(&output->job, EFIL_INTERNAL_ERROR, "a line of output was too long");
}

static efil_status tell_caller(efil_output *output, efil_error *error) {
    efil_status status = efil_job_status(&output->job);
    if (status != EFIL_OK && error) *error = output->failure;
    return status;
}

static efil_status tell_job(efil_status status, const efil_error *error, efil_job *job) {
    return status == EFIL_OK ? EFIL_OK : efil_fail(job, status, "%s", error->message);
}

efil_status efil_output_check(efil_output *output, efil_job *job) {
    EFIL_TRY(tell_job(efil_job_status(&output->job), &output->failure, job));
    return efil_check(job);
}

efil_status efil_output_open_memory(efil_output **output, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, NULL, error));
    efil_output *made = efil_alloc_unzeroed(&job, sizeof *made + BUFFER_SIZE);
    if (!made) return efil_failure(&job);
    *made = (efil_output){0};
    made->at = made->buffer = (char *)(made + 1);
    made->end = made->buffer + BUFFER_SIZE;
    *output = made;
    return efil_job_start(&made->job, NULL, &made->failure);
}

static efil_status finish_opening(efil_output *made, efil_output **output, efil_error *error) {
    efil_status status = tell_caller(made, error);
    if (status == EFIL_OK)
        *output = made;
    else
        efil_output_free(made);
    return status;
}

efil_status efil_output_open(const char *path, efil_output **output, efil_error *error) {
    efil_output *made;
    EFIL_TRY(efil_output_open_memory(&made, error));
    efil_sink_open(&made->sink, path, &made->job);
    return finish_opening(made, output, error);
}

efil_status efil_output_open_descriptor(int descriptor, efil_output **output, efil_error *error) {
    efil_output *made;
    EFIL_TRY(efil_output_open_memory(&made, error));
    efil_sink_open_descriptor(&made->sink, descriptor, &made->job);
    return finish_opening(made, output, error);
}

efil_status efil_output_open_callback(efil_write_callback write, void *context, efil_output **output,
                                      efil_error *error) {
    efil_output *made;
    EFIL_TRY(efil_output_open_memory(&made, error));
    if (!write) efil_fail(&made->job, EFIL_BAD_INPUT, "the output's callback is missing");
    made->sink = (efil_sink){.write = write, .context = context};
    return finish_opening(made, output, error);
}

void efil_output_limit_waiting(efil_output *output, const efil_budget *budget) {
    efil_budget waiting = {0};
    if (budget)
        waiting = (efil_budget){
            .seconds = budget->seconds, .on_progress = budget->on_progress, .context = budget->context};
    if (efil_job_status(&output->job) == EFIL_OK) efil_job_resume(&output->job, &waiting, &output->failure);
}

efil_status efil_output_create(const char *path, efil_job *job, efil_output **output) {
    efil_error error;
    return tell_job(efil_output_open(path, output, &error), &error, job);
}

efil_status efil_output_write(efil_output *output, const void *bytes, size_t size, efil_error *error) {
    efil_output_end_stack(output);
    efil_output_put(output, bytes, size);
    return tell_caller(output, error);
}

efil_status efil_output_flush(efil_output *output, efil_error *error) {
    efil_output_spill(output);
    return tell_caller(output, error);
}

efil_status efil_output_commit(efil_output *output, efil_error *error) {
    efil_output_end_stack(output);
    efil_output_spill(output);
    if (!output->committed && efil_job_status(&output->job) == EFIL_OK)
        efil_sink_commit(&output->sink, output->durable, &output->job);
    output->committed = true;
    return tell_caller(output, error);
}

efil_status efil_output_finish(efil_output *output, efil_job *job) {
    return tell_job(efil_output_commit(output, NULL), &output->failure, job);
}

const char *efil_output_bytes(efil_output *output, size_t *size) {
    efil_output_end_stack(output);
    efil_output_spill(output);
    if (size) *size = output->sink.memory.size;
    return output->sink.memory.size ? output->sink.memory.data : "";
}

void efil_output_free(efil_output *output) {
    if (!output) return;
    efil_sink_free(&output->sink);
    efil_bytes_free(&output->stack, NULL);
    efil_release(NULL, output);
}
