/* Numbers and strings of bytes as checkpoints and messages hold them.
 *
 * A number is unsigned LEB128: seven bits a byte, lowest first, with the top bit set in all but the last. A
 * string is its length and then its bytes. */
#ifndef EFIL_DISTRIBUTE_PACKING_H
#define EFIL_DISTRIBUTE_PACKING_H

#include "base/memory.h"

enum { EFIL_LONGEST_NUMBER = 10 };

/* Bytes that belong to someone else. Unpacking consumes them from the front. */
typedef struct efil_span {
    const char *data;
    size_t size;
    bool overrun; /* something was unpacked that was not there; it came out as 0, or empty */
} efil_span;

static inline efil_span efil_span_of(const efil_bytes *bytes) {
    return (efil_span){bytes->data, bytes->size, false};
}

/* In a job of so many parts, the bookmark of part p is packed as if it were the result of part p + parts. */
typedef struct efil_finished_part {
    uint64_t part, nanoseconds;
    efil_span result;
} efil_finished_part;

/* Returns the number's length. */
size_t efil_encode_number(uint64_t number, char encoded[EFIL_LONGEST_NUMBER]);

/* Each appends all or nothing. */
efil_status efil_pack_number(efil_bytes *bytes, uint64_t number, efil_job *job);
efil_status efil_pack_string(efil_bytes *bytes, efil_span string, efil_job *job);
efil_status efil_pack_finished(efil_bytes *bytes, const efil_finished_part *finished, efil_job *job);

uint64_t efil_unpack_number(efil_span *span);
efil_span efil_unpack_bytes(efil_span *span, uint64_t size);
efil_span efil_unpack_string(efil_span *span);
efil_finished_part efil_unpack_finished(efil_span *span);

/* Stands for a problem: its 64-bit FNV-1a hash. */
uint64_t efil_fingerprint(const efil_bytes *problem);

#endif
