#include "distribute/packing.h"

size_t efil_encode_number(uint64_t number, char encoded[EFIL_LONGEST_NUMBER]) {
    size_t length = 0;
    for (; number >= 0x80; number >>= 7) encoded[length++] = (char)(number | 0x80);
    encoded[length++] = (char)number;
    return length;
}

efil_status efil_pack_number(efil_bytes *bytes, uint64_t number, efil_job *job) {
    char encoded[EFIL_LONGEST_NUMBER];
    return efil_bytes_append(bytes, encoded, efil_encode_number(number, encoded), job);
}

efil_status efil_pack_string(efil_bytes *bytes, efil_span string, efil_job *job) {
    EFIL_TRY(efil_bytes_reserve(bytes, EFIL_LONGEST_NUMBER + string.size, job));
    efil_pack_number(bytes, string.size, job);
    return efil_bytes_append(bytes, string.data, string.size, job);
}

efil_status efil_pack_finished(efil_bytes *bytes, const efil_finished_part *finished, efil_job *job) {
    EFIL_TRY(efil_bytes_reserve(bytes, 3 * EFIL_LONGEST_NUMBER + finished->result.size, job));
    efil_pack_number(bytes, finished->part, job);
    efil_pack_number(bytes, finished->nanoseconds, job);
    return efil_pack_string(bytes, finished->result, job);
}

efil_span efil_unpack_bytes(efil_span *span, uint64_t size) {
    efil_span taken = {"", 0, false};
    if (size > span->size) {
        *span = (efil_span){"", 0, true};
    } else if (size) {
        taken = (efil_span){span->data, (size_t)size, false};
        span->data += taken.size;
        span->size -= taken.size;
    }
    return taken;
}

uint64_t efil_unpack_number(efil_span *span) {
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)*efil_unpack_bytes(span, 1).data;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return span->overrun ? 0 : number;
    }
    *span = (efil_span){"", 0, true};
    return 0;
}

efil_span efil_unpack_string(efil_span *span) { return efil_unpack_bytes(span, efil_unpack_number(span)); }

efil_finished_part efil_unpack_finished(efil_span *span) {
    efil_finished_part finished;
    finished.part = efil_unpack_number(span);
    finished.nanoseconds = efil_unpack_number(span);
    finished.result = efil_unpack_string(span);
    return finished;
}

uint64_t efil_fingerprint(const efil_bytes *problem) {
    /* FNV-1a. Checkpoints store it, so it cannot change. */
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < problem->size; i++)
        hash = (hash ^ (unsigned char)problem->data[i]) * 0x100000001B3;
    return hash;
}
