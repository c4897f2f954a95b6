/* Allocation within a job's memory limit. Blocks are zeroed and aligned for any vector. Large ones are mapped
 * on huge pages, and cost nothing until they are touched. */
#ifndef EFIL_BASE_MEMORY_H
#define EFIL_BASE_MEMORY_H

#include "base/job.h"

/* Room for count x size bytes, or NULL with EFIL_OUT_OF_MEMORY recorded in the job. */
void *efil_alloc(efil_job *job, size_t count, size_t size) __attribute__((malloc, assume_aligned(64)));
/* The same, but not zeroed: for a buffer of which a small job touches little. */
void *efil_alloc_unzeroed(efil_job *job, size_t size) __attribute__((malloc, assume_aligned(64)));
/* A block that is resized to this size or more is mapped, so that it need not be copied again. */
enum { EFIL_COPIED_BELOW = 1 << 18 };
/* Changes a block's size, as realloc does, with the new part zeroed. On failure the old block stands. */
void *efil_resize(efil_job *job, void *block, size_t count, size_t size);
/* Either may be NULL: pass no job for a block that has outlived its own. */
void efil_release(efil_job *job, void *block);

/* Counts memory that another library holds; negative gives it back. Fails as efil_alloc does. */
efil_status efil_charge(efil_job *job, long long bytes);
/* How much more the job may allocate. */
size_t efil_memory_left(efil_job *job);

/* A growing string of bytes, with a NUL after them. Zeroed, it is empty. */
typedef struct efil_bytes {
    char *data;
    size_t size, capacity;
} efil_bytes;

static inline bool efil_bytes_have_room(const efil_bytes *bytes, size_t extra) {
    return extra < bytes->capacity - bytes->size;
}

/* Makes room for `extra` more bytes. */
efil_status efil_bytes_reserve(efil_bytes *bytes, size_t extra, efil_job *job);
efil_status efil_bytes_append(efil_bytes *bytes, const void *data, size_t size, efil_job *job);
void efil_bytes_free(efil_bytes *bytes, efil_job *job);

#endif
