#include "base/memory.h"

#include "base/machine.h"
#include "base/minmax.h"
#include "os/os.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

enum {
    HEADER = EFIL_OS_ALIGNMENT, /* before each block; holds the size of both together, and whether they are
                                   mapped */
    LARGEST_PAGE = 1 << 16,
    MAPPED_FROM = 1 << 20, /* a mapping needs no zeroing, but costs a system call and a fault for each page */
    HUGE_FROM = 1 << 24    /* huge pages save faults and TLB misses, but each is zeroed whole */
};

/* No machine has as much, and sums of such sizes cannot overflow. */
static const uint64_t LARGEST_BLOCK = SIZE_MAX > UINT32_MAX ? (uint64_t)1 << 52 : (uint64_t)1 << 31;

/* Asking the machine takes several system calls, which a small job should not pay for. */
static const long long ALWAYS_AVAILABLE = 4 << 20;

static long long limit_of(efil_job *job) {
    if (job->budget.memory) return (long long)efil_min((uint64_t)job->budget.memory, (uint64_t)LLONG_MAX);
    if (job->parent) return LLONG_MAX;
    if (!job->default_memory) job->default_memory = (long long)efil_machine_memory();
    return job->default_memory;
}

size_t efil_memory_left(efil_job *job) {
    long long left = LLONG_MAX;
    for (; job; job = job->parent) {
        long long used = job->used;
        left = efil_min(left, limit_of(job) - efil_max(used, 0));
    }
    return left > 0 ? (size_t)efil_min((uint64_t)left, (uint64_t)SIZE_MAX) : 0;
}

static void account(efil_job *job, long long bytes) {
    for (; job; job = job->parent) atomic_fetch_add_explicit(&job->used, bytes, memory_order_relaxed);
}

efil_status efil_charge(efil_job *job, long long bytes) {
    account(job, bytes);
    for (efil_job *owner = job; owner && bytes > 0; owner = owner->parent) {
        long long used = owner->used;
        if ((used <= ALWAYS_AVAILABLE && !owner->budget.memory) || used <= limit_of(owner)) continue;
        account(job, -bytes);
        return efil_fail(job, EFIL_OUT_OF_MEMORY, "the memory limit of %.6g MiB came first",
                         (double)limit_of(owner) / (1 << 20));
    }
    return EFIL_OK;
}

static size_t total_of(const void *block) { return *(const size_t *)((const char *)block - HEADER); }

static bool total_for(efil_job *job, size_t count, size_t size, size_t *total) {
    if (!__builtin_mul_overflow(count, size, total) && *total < LARGEST_BLOCK) {
        *total += HEADER;
        return true;
    }
    efil_fail(job, EFIL_OUT_OF_MEMORY,
              SIZE_MAX > UINT32_MAX ? "this needs more memory than any machine has"
                                    : "this needs more memory than a 32-bit program has");
    return false;
}

/* Turns what the system gave for `charged` more bytes into a block. */
static void *hand_out(efil_job *job, void *start, size_t total, bool mapped, long long charged) {
    if (!start) {
        account(job, -charged);
        efil_fail(job, EFIL_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    if (total >= HUGE_FROM) efil_os_prefer_huge_pages(start, total);
    assert((uintptr_t)start % EFIL_OS_ALIGNMENT == 0);
    ((size_t *)start)[0] = total;
    ((size_t *)start)[1] = mapped;
    return (char *)start + HEADER;
}

static bool is_mapped(const void *block) {
    return ((const size_t *)(const void *)((const char *)block - HEADER))[1];
}

static void *allocate(efil_job *job, size_t count, size_t size, size_t mapped_from, bool zeroed) {
    size_t total;
    if (!total_for(job, count, size, &total) || efil_charge(job, (long long)total) != EFIL_OK) return NULL;
    bool mapped = total >= mapped_from;
    void *start = mapped ? efil_os_map(total) : efil_os_allocate(total);
    if (start && !mapped && zeroed) memset(start, 0, total);
    return hand_out(job, start, total, mapped, (long long)total);
}

void *efil_alloc(efil_job *job, size_t count, size_t size) {
    return allocate(job, count, size, MAPPED_FROM, true);
}

void *efil_alloc_unzeroed(efil_job *job, size_t size) { return allocate(job, 1, size, SIZE_MAX, false); }

void *efil_resize(efil_job *job, void *block, size_t count, size_t size) {
    if (!block) return efil_alloc(job, count, size);
    size_t total, old_total = total_of(block);
    if (!total_for(job, count, size, &total)) return NULL;
    if (is_mapped(block) && total >= EFIL_COPIED_BELOW) {
        long long growth = (long long)total - (long long)old_total;
        /* The rest of the last page stays mapped, and must be zero if the block grows again. */
        size_t page_end = (total + LARGEST_PAGE - 1) / LARGEST_PAGE * LARGEST_PAGE;
        if (growth < 0) memset((char *)block - HEADER + total, 0, efil_min(page_end, old_total) - total);
        if (efil_charge(job, growth) != EFIL_OK) return NULL;
        return hand_out(job, efil_os_remap((char *)block - HEADER, old_total, total), total, true, growth);
    }
    void *moved = allocate(job, count, size, EFIL_COPIED_BELOW, true);
    if (!moved) return NULL;
    memcpy(moved, block, efil_min(total, old_total) - HEADER);
    efil_release(job, block);
    return moved;
}

void efil_release(efil_job *job, void *block) {
    if (!block) return;
    size_t total = total_of(block);
    account(job, -(long long)total);
    if (is_mapped(block))
        efil_os_unmap((char *)block - HEADER, total);
    else
        efil_os_free((char *)block - HEADER);
}

efil_status efil_bytes_reserve(efil_bytes *bytes, size_t extra, efil_job *job) {
    if (efil_bytes_have_room(bytes, extra)) return EFIL_OK;
    size_t capacity;
    if (__builtin_add_overflow(extra, bytes->size + bytes->size / 2 + EFIL_OS_ALIGNMENT, &capacity))
        capacity = SIZE_MAX;
    char *data = efil_resize(job, bytes->data, capacity, 1);
    if (!data) return efil_failure(job);
    bytes->data = data;
    bytes->capacity = capacity;
    return EFIL_OK;
}

efil_status efil_bytes_append(efil_bytes *bytes, const void *data, size_t size, efil_job *job) {
    EFIL_TRY(efil_bytes_reserve(bytes, size, job));
    if (size) memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
    return EFIL_OK;
}

void efil_bytes_free(efil_bytes *bytes, efil_job *job) {
    efil_release(job, bytes->data);
    *bytes = (efil_bytes){0};
}
