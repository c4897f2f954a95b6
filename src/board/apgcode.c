/* A pattern is cut into strips five rows high, separated by 'z'. Each column of a strip is one of the digits
 * 0 to v, with its top cell as the lowest bit. 'w' is two empty columns, 'x' three, and 'y' with a digit four
 * or more; empty columns at the end of a strip are left out. */
#include "board/apgcode.h"

#include "board/rule.h"

#include <efil/edit.h>
#include <string.h>

/* A byte for each column of each strip. */
typedef struct strips {
    uint8_t *columns;
    size_t width, count;
} strips;

static efil_status cut_strips(const efil_bitmap *cells, efil_rect box, unsigned symmetry, efil_job *job,
                              strips *cut) {
    cut->width = (size_t)(symmetry & EFIL_TRANSPOSE ? box.height : box.width);
    cut->count = (size_t)((symmetry & EFIL_TRANSPOSE ? box.width : box.height) - 1) / EFIL_APGCODE_STRIP + 1;
    cut->columns = efil_alloc(job, cut->count, cut->width);
    if (!cut->columns) return efil_failure(job);
    for (int64_t row = 0; row < box.height; row++) {
        for (int64_t start = 0; start < box.width; start += 64) {
            uint64_t word = efil_bitmap_word_at(cells, box.left + start, box.top + row);
            for (; word; word &= word - 1) {
                int64_t column = start + __builtin_ctzll(word);
                size_t x = (size_t)(symmetry & EFIL_FLIP_X ? box.width - 1 - column : column);
                size_t y = (size_t)(symmetry & EFIL_FLIP_Y ? box.height - 1 - row : row);
                size_t across = symmetry & EFIL_TRANSPOSE ? y : x, down = symmetry & EFIL_TRANSPOSE ? x : y;
                cut->columns[down / EFIL_APGCODE_STRIP * cut->width + across] |=
                    (uint8_t)(1U << down % EFIL_APGCODE_STRIP);
            }
        }
    }
    return EFIL_OK;
}

static char *write_gap(char *at, size_t columns) {
    for (; columns > EFIL_APGCODE_LONGEST_Y; columns -= EFIL_APGCODE_LONGEST_Y) at = stpcpy(at, "yz");
    if (columns >= EFIL_APGCODE_SHORTEST_Y) {
        *at++ = 'y';
        *at++ = EFIL_APGCODE_DIGITS[columns - EFIL_APGCODE_SHORTEST_Y];
    } else if (columns) {
        *at++ = "0wx"[columns - 1];
    }
    return at;
}

static efil_status write_strips(const strips *cut, efil_job *job, efil_bytes *code) {
    code->size = 0;
    for (size_t strip = 0; strip < cut->count; strip++) {
        EFIL_TRY(efil_bytes_reserve(code, cut->width + 1, job));
        char *at = code->data + code->size;
        if (strip) *at++ = 'z';
        const uint8_t *columns = cut->columns + strip * cut->width;
        for (size_t x = 0, written = 0; x < cut->width; x++) {
            if (!columns[x]) continue;
            at = write_gap(at, x - written);
            *at++ = EFIL_APGCODE_DIGITS[columns[x]];
            written = x + 1;
        }
        *at = '\0';
        code->size = (size_t)(at - code->data);
    }
    return efil_check(job);
}

static bool precedes(const efil_bytes *code, const efil_bytes *other) {
    if (!other->size) return true;
    return code->size == other->size ? strcmp(code->data, other->data) < 0 : code->size < other->size;
}

efil_status efil_apgcode_improve(const efil_bitmap *cells, const efil_rule *rule, efil_job *job,
                                 efil_bytes *best) {
    efil_rect box = efil_bitmap_box(cells);
    if (!box.width) {
        best->size = 0;
        return efil_bytes_append(best, "0", 1, job);
    }
    efil_bytes code = {0};
    efil_status status = EFIL_OK;
    for (unsigned symmetry = 0; symmetry < EFIL_SQUARE_SYMMETRIES && status == EFIL_OK; symmetry++) {
        if (!efil_rule_has_symmetry(rule, symmetry)) continue;
        strips cut;
        status = cut_strips(cells, box, symmetry, job, &cut);
        if (status == EFIL_OK) status = write_strips(&cut, job, &code);
        efil_release(job, cut.columns);
        if (status != EFIL_OK || !precedes(&code, best)) continue;
        efil_bytes beaten = *best;
        *best = code;
        code = beaten;
    }
    efil_bytes_free(&code, job);
    return status;
}
