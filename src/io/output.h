/* Buffered output. Writers put bytes without checking each call: the first failure sticks, later bytes are
 * dropped, and efil_output_check reports it. */
#ifndef EFIL_IO_OUTPUT_H
#define EFIL_IO_OUTPUT_H

#include "io/sink.h"

#include <assert.h>

/* The most that can be reserved at once. */
enum { EFIL_OUTPUT_BLOCK = 1 << 16 };

struct efil_output {
    char *at, *end;  /* the free part of the buffer */
    uint64_t boards; /* written so far */
    bool durable;    /* commit waits until the file is on the disk */

    /* A format that joins boards into one stack leaves a call that ends it, and what that call needs. */
    void (*end_stack)(struct efil_output *output);
    efil_bytes stack;

    char *buffer;
    bool committed;
    efil_sink sink;
    efil_job job; /* holds the first failure, and the limits on waiting */
    efil_error failure;
};

void efil_output_spill(efil_output *output);
void efil_output_end_stack(efil_output *output);
/* Makes room in the stack. What it holds from earlier calls counts against this job's memory limit too. */
efil_status efil_output_grow_stack(efil_output *output, size_t extra, efil_job *job);

/* Room for `size` bytes. Write there, then set output->at to the end of what was written. */
static inline char *efil_output_reserve(efil_output *output, size_t size) {
    assert(size <= EFIL_OUTPUT_BLOCK && output->at <= output->end);
    if ((size_t)(output->end - output->at) < size) efil_output_spill(output);
    return output->at;
}

static inline void efil_output_put_byte(efil_output *output, char byte) {
    *efil_output_reserve(output, 1) = byte;
    output->at++;
}

void efil_output_put(efil_output *output, const void *bytes, size_t size);
void efil_output_put_text(efil_output *output, const char *text);
/* At most 4,095 bytes at a time. */
void efil_output_print(efil_output *output, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* efil_check, which also makes a failed write the job's failure. */
efil_status efil_output_check(efil_output *output, efil_job *job);

/* The public calls, for use within a job. */
efil_status efil_output_create(const char *path, efil_job *job, efil_output **output);
efil_status efil_output_finish(efil_output *output, efil_job *job);

#endif
