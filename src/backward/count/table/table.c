#include "backward/count/table/table.h"

#include "base/memory.h"

#include <string.h>

efil_table_shape efil_table_measure(int width, bool mirrored, size_t bytes, size_t peers, size_t own) {
    size_t rows = (size_t)1 << width, palindromes = (size_t)1 << (width + 1) / 2;
    size_t lines = mirrored ? (rows + palindromes) / 2 : rows, slots = lines << mirrored;
    /* An odd number of cache lines keeps a column from falling into one set of the cache. */
    size_t pitch = ((slots * bytes + EFIL_CACHE_LINE - 1) / EFIL_CACHE_LINE | 1) * EFIL_CACHE_LINE;
    return (efil_table_shape){width, mirrored, lines, slots, bytes, pitch, NULL, peers, own};
}

efil_status efil_table_list_rows(efil_table_shape *shape, efil_job *job) {
    uint32_t *slot = shape->rows = efil_alloc(job, shape->slots, sizeof *shape->rows);
    if (!slot) return efil_failure(job);
    for (uint32_t row = 0; row < 1U << shape->width; row++) {
        uint32_t image = efil_mirror_row(row, shape->width);
        if (!shape->mirrored || row <= image) *slot++ = row;
        if (shape->mirrored && row <= image) *slot++ = image;
    }
    return EFIL_OK;
}

EFIL_SPECIALISED uint64_t unpack(size_t bytes, const efil_table_shape *shape, const char *line,
                                 uint64_t *restrict ways) {
    uint64_t any = 0;
#pragma GCC unroll 4
    for (size_t slot = 0; slot < shape->slots; slot++) {
        uint64_t value = 0;
        memcpy(&value, line + slot * bytes, bytes);
        any |= ways[shape->rows[slot]] = value;
    }
    return any;
}

uint64_t efil_table_read(const efil_table_shape *shape, const void *table, size_t line, uint64_t *ways) {
    return EFIL_WITH_SIZE(shape->bytes, unpack, shape, (const char *)table + efil_table_offset(shape, line),
                          ways);
}

EFIL_SPECIALISED void pack(size_t bytes, const efil_table_shape *shape, char *restrict line,
                           const uint64_t *ways) {
#pragma GCC unroll 4
    for (size_t slot = 0; slot < shape->slots; slot++)
        memcpy(line + slot * bytes, &ways[shape->rows[slot]], bytes);
}

void efil_table_write(const efil_table_shape *shape, void *table, size_t line, const uint64_t *ways) {
    char *start = (char *)table + efil_table_offset(shape, line);
    if (shape->bytes == sizeof *ways && !shape->mirrored)
        memcpy(start, ways, shape->slots * sizeof *ways);
    else
        EFIL_WITH_SIZE(shape->bytes, pack, shape, start, ways);
}
