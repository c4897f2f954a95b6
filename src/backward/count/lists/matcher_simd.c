#include "backward/count/lists/matcher.h"

#include "backward/count/lists/lanes_simd.h"
#include "backward/count/strips/windows_simd.h"

static const uint64_t *viable_at(const efil_matcher *matcher, int column) {
    return matcher->viable + (size_t)(column - matcher->sieve.first) * efil_window_words(matcher->sieve.span);
}

static bool aim(efil_matcher *matcher, uint32_t middle) {
    const efil_sieve *sieve = &matcher->sieve;
    matcher->middle = middle;
    if (sieve->count <= 0) return true;
    int span = sieve->span, width = matcher->transfer->width, bit = 0;
    size_t words = efil_window_words(span), size = words / WINDOW_WORDS;
    window_set *viable = (window_set *)matcher->viable, any = {0};
    const window_set *rows[EFIL_MAX_WIDTH];
    for (int strip = 0; strip < sieve->count; strip++) {
        size_t window = efil_strip_window(middle, width, span, sieve->first, strip);
        rows[strip] = (const window_set *)(sieve->tables + (((size_t)strip << span) + window) * words);
        __builtin_prefetch(rows[strip]);
    }
    memcpy(viable, rows[0], words * 8);
    for (int strip = 1; strip < width - sieve->first; strip++, viable += size) {
        if (strip < sieve->count)
            for (size_t i = 0; i < size; i++) viable[size + i] = ignore_bit(viable, i, bit) & rows[strip][i];
        else
            for (size_t i = 0; i < size; i++) viable[size + i] = ignore_bit(viable, i, bit);
        bit = bit + 1 < span ? bit + 1 : 0;
    }
    for (size_t i = 0; i < size; i++) any |= viable[i];
    for (int i = 1; i < WINDOW_WORDS; i++) any[0] |= any[i];
    return any[0];
}

/* Bit i of `columns[x]` is cell x of row i. */
static void slice_columns(const uint32_t *rows, size_t count, int width, uint32_t columns[EFIL_MAX_WIDTH]) {
    uint32_t padded[EFIL_BATCH] = {0};
    memcpy(padded, rows, count * sizeof *rows);
    for (int x = 0; x < width; x++) {
        uint32_t column = 0;
#pragma GCC unroll 4
        for (int i = 0; i < EFIL_BATCH; i += LANES)
            column |= top_bits(*(lanes *)(padded + i) << (31 - x)) << i;
        columns[x] = column;
    }
}

EFIL_INLINE lanes choose(uint32_t choice, lanes set, lanes clear) { return clear ^ ((set ^ clear) & choice); }

/* Chooses among the four triples behind that `pairs` covers, by their first two cells. */
EFIL_INLINE lanes choose_of_four(uint32_t pairs, lanes ahead, uint32_t left, uint32_t centre) {
    lanes bits = every_lane(pairs) >> ahead;
    return choose(centre, choose(left, -(bits >> 24 & 1), -(bits >> 16 & 1)),
                  choose(left, -(bits >> 8 & 1), -(bits & 1)));
}

static void find_passing(efil_matcher *matcher, const uint32_t *behind, size_t count) {
    const efil_transfer *transfer = matcher->transfer;
    int width = transfer->width, edge = !transfer->wraps;
    uint32_t columns[EFIL_MAX_WIDTH + 2] = {0};
    slice_columns(behind, count, width, columns + 1);
    columns[0] = columns[width];
    columns[width + 1] = columns[1];
    uint64_t middle = matcher->middle;
    middle = middle >> (width - 1) | middle << 1 | middle << (width + 1);
    for (int x = edge; x < width - edge; x++) {
        uint64_t pairs = transfer->allowed[x].by_middle[middle >> x & 7];
        for (uint32_t first = 0; first < 8; first += LANES) {
            lanes ahead = lane_numbers() + first;
            *(lanes *)&matcher->passing[x][first] = choose(
                columns[x + 2], choose_of_four((uint32_t)(pairs >> 32), ahead, columns[x], columns[x + 1]),
                choose_of_four((uint32_t)pairs, ahead, columns[x], columns[x + 1]));
        }
    }
}

EFIL_INLINE size_t append(efil_partial_rows *list, size_t count, lanes rows, lanes sources, unsigned chosen) {
    *(lanes *)&list->rows[count] = pack(rows, chosen);
    *(lanes *)&list->sources[count] = pack(sources, chosen);
    return count + count_lanes(chosen);
}

EFIL_INLINE lanes place_cells(lanes cells, int span, int bit) {
    uint32_t all = efil_low_bits(span);
    return (cells << bit | (cells & all) >> (span - bit)) & all;
}

EFIL_INLINE lanes word_holding(const uint64_t *set, lanes window, int span) {
    return span == EFIL_MIN_SPAN ? look_up((const uint32_t *)set, window >> 5)
                                 : gather(set, (size_t)1 << (span - 5), window >> 5);
}

EFIL_INLINE unsigned holding(lanes word, lanes window) { return top_bits(word << (~window & 31)); }

/* Gives column x each of its values. `span` is 0 if there is no sieve. */
EFIL_INLINE size_t extend(const efil_matcher *matcher, int span, int x, int bit, const uint32_t *rows,
                          const uint32_t *sources, size_t count, efil_partial_rows *longer) {
    const uint32_t *passing = matcher->passing[x + 1];
    const uint64_t *viable = viable_at(matcher, x);
    size_t made = 0;
    for (size_t i = 0; i < count; i += LANES) {
        lanes row = *(const lanes *)(rows + i), source = *(const lanes *)(sources + i), cells = row >> x;
        lanes if_dead = source & look_up(passing, cells), if_live = source & look_up(passing, cells | 1);
        unsigned in_use = lanes_in_use(count - i);
        unsigned dead = nonzero_lanes(if_dead) & in_use, live = nonzero_lanes(if_live) & in_use;
        if (span) {
            lanes window = place_cells(cells, span, bit), word = word_holding(viable, window, span);
            dead &= holding(word, window);
            window |= 1U << bit;
            live &= holding(bit < 5 ? word : word_holding(viable, window, span), window);
        }
        made = append(longer, made, row, if_dead, dead);
        made = append(longer, made, row | 1U << x, if_live, live);
    }
    return made;
}

/* Applies the checks and the strips that reach across the ends of a row. */
EFIL_INLINE size_t wrap_round(const efil_matcher *matcher, int span, const uint32_t *rows,
                              const uint32_t *sources, size_t count, efil_partial_rows *kept) {
    int width = matcher->transfer->width;
    size_t made = 0;
    for (size_t i = 0; i < count; i += LANES) {
        lanes row = *(const lanes *)(rows + i), source = *(const lanes *)(sources + i);
        source &= look_up(matcher->passing[0], row << 1 | row >> (width - 1));
        source &= look_up(matcher->passing[width - 1], row << 2 | row >> (width - 2));
        unsigned chosen = nonzero_lanes(source) & lanes_in_use(count - i);
        for (int x = -1; span && x >= matcher->sieve.first && chosen; x--) {
            lanes window = place_cells(row << -x | row >> (width + x), span, x - matcher->sieve.first);
            chosen &= holding(word_holding(viable_at(matcher, x), window, span), window);
        }
        made = append(kept, made, row, source, chosen);
    }
    return made;
}

/* Calls `function` with a literal span. */
_Static_assert(EFIL_MIN_SPAN == 8 && EFIL_MAX_SPAN == 13, "every span is listed");
#define WITH_SPAN(function, matcher, span, ...)                                                              \
    ((span) < 10    ? (!(span)       ? function(matcher, 0, __VA_ARGS__)                                     \
                       : (span) == 8 ? function(matcher, 8, __VA_ARGS__)                                     \
                                     : function(matcher, 9, __VA_ARGS__))                                    \
     : (span) == 10 ? function(matcher, 10, __VA_ARGS__)                                                     \
     : (span) == 11 ? function(matcher, 11, __VA_ARGS__)                                                     \
     : (span) == 12 ? function(matcher, 12, __VA_ARGS__)                                                     \
                    : function(matcher, 13, __VA_ARGS__))

/* Completes rows that are known down to column x + 1. A long list goes on in blocks, to bound the memory. */
static bool complete(efil_matcher *matcher, int x, const uint32_t *rows, const uint32_t *sources,
                     size_t count) {
    int span = matcher->sieve.span, bit = span ? (x - matcher->sieve.first + span) % span : 0;
    for (; x >= 0 && count; x--, bit = bit ? bit - 1 : span - 1) {
        for (; count > EFIL_MATCH_BLOCK; count -= EFIL_MATCH_BLOCK)
            if (!complete(matcher, x, rows + count - EFIL_MATCH_BLOCK, sources + count - EFIL_MATCH_BLOCK,
                          EFIL_MATCH_BLOCK))
                return false;
        efil_partial_rows *longer = &matcher->levels[x + 1];
        count = WITH_SPAN(extend, matcher, span, x, bit, rows, sources, count, longer);
        rows = longer->rows;
        sources = longer->sources;
    }
    if (matcher->transfer->wraps) {
        count = WITH_SPAN(wrap_round, matcher, span, rows, sources, count, &matcher->levels[0]);
        rows = matcher->levels[0].rows;
        sources = matcher->levels[0].sources;
    }
    return !count || matcher->take(matcher->context, rows, sources, count);
}

static bool match(efil_matcher *matcher, const uint32_t *behind, size_t count, efil_match_taker *take,
                  void *context) {
    int width = matcher->transfer->width;
    matcher->take = take;
    matcher->context = context;
    find_passing(matcher, behind, count);
    efil_partial_rows *start = &matcher->levels[width];
    for (uint32_t cells = 0; cells < 4; cells++) {
        start->rows[cells] = cells << 30 >> (32 - width);
        start->sources[cells] = efil_low_bits((int)count);
    }
    return complete(matcher, width - 3, start->rows, start->sources, 4);
}

/* Goes along the rows with the ways for each value of the last two cells behind. */
static void count_behind(const efil_transfer *back, uint32_t middle, const uint32_t *rows, size_t count,
                         uint32_t *ways) {
    uint32_t allowed[EFIL_MAX_WIDTH][8];
    for (int x = 0; x < back->width - 2; x++)
        for (int triple = 0; triple < 8; triple++)
            allowed[x][triple] = (uint8_t)(back->allowed[x + 1].by_middle[middle >> x & 7] >> 8 * triple);
    for (size_t i = 0; i < count; i += LANES) {
        lanes row = *(const lanes *)(rows + i), one = every_lane(1), pairs[4] = {one, one, one, one};
        for (int x = 0; x < back->width - 2; x++) {
            lanes triples = look_up(allowed[x], row >> x), each[8];
#pragma GCC unroll 8
            for (int triple = 0; triple < 8; triple++)
                each[triple] = pairs[triple & 3] & -(triples >> triple & 1);
#pragma GCC unroll 4
            for (size_t pair = 0; pair < 4; pair++) pairs[pair] = each[2 * pair] + each[2 * pair + 1];
        }
        *(lanes *)(ways + i) = pairs[0] + pairs[1] + pairs[2] + pairs[3];
    }
}

const efil_match_kernels EFIL_SIMD_NAME(efil_match_kernels) = {aim, match, count_behind};
