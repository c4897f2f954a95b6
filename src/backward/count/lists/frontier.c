#include "backward/count/lists/frontier.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <assert.h>
#include <string.h>

/* Larger slabs and blocks need fewer allocations, and waste more when they are half full. */
enum { FIRST_SLAB_WORDS = 1 << 10, HEAP_SLAB_WORDS = 3 << 12, HUGE_SLAB_WORDS = 1 << 21 };
enum { FIRST_RECORDS = 4, MOST_WORDS = 2048 };
/* Insertion beats the radix sort up to FEW_ENTRIES. Longer digits save passes, but their counts leave the
 * cache. */
enum { FEW_ENTRIES = 48, MOST_DIGIT_BITS = 11 };

/* Slabs grow with the frontier, from sizes that the heap reuses to sizes that get huge pages. */
static size_t slab_words(const efil_frontier *frontier) {
    size_t words = frontier->size * (1 + frontier->limbs) / 4;
    return words >= HUGE_SLAB_WORDS   ? HUGE_SLAB_WORDS
           : words >= HEAP_SLAB_WORDS ? HEAP_SLAB_WORDS
                                      : words + FIRST_SLAB_WORDS;
}

static void *carve(efil_frontier *frontier, size_t words, efil_job *job) {
    efil_block *slab = frontier->slabs;
    if (!slab || slab->capacity - slab->used < words) {
        size_t capacity = words + slab_words(frontier);
        slab = efil_alloc(job, sizeof *slab + capacity * sizeof *slab->words, 1);
        if (!slab) return NULL;
        *slab = (efil_block){frontier->slabs, 0, capacity};
        frontier->slabs = slab;
    }
    slab->used += words;
    return slab->words + slab->used - words;
}

efil_block *efil_frontier_extend(efil_frontier *frontier, size_t bucket, efil_job *job) {
    /* Blocks grow with the frontier too, so that those half full never waste much. */
    size_t words = 1 + frontier->limbs, records = FIRST_RECORDS + frontier->size / EFIL_BUCKETS / 2;
    if (records * words > MOST_WORDS) records = MOST_WORDS / words + 1;
    efil_block *block = carve(frontier, sizeof *block / sizeof *block->words + records * words, job);
    if (!block) return NULL;
    *block = (efil_block){frontier->buckets[bucket], 0, records * words};
    return frontier->buckets[bucket] = block;
}

static void move_list(efil_block **list, efil_block **other) {
    efil_block **end = other;
    if (*list) {
        while (*end) end = &(*end)->next;
        *end = *list;
    }
    *list = *other;
    *other = NULL;
}

void efil_frontier_absorb(efil_frontier *frontier, efil_frontier *other) {
    assert(frontier->limbs == other->limbs);
    for (size_t bucket = 0; bucket < EFIL_BUCKETS; bucket++)
        move_list(&frontier->buckets[bucket], &other->buckets[bucket]);
    move_list(&frontier->slabs, &other->slabs);
    frontier->size += other->size;
    frontier->bits = efil_max(frontier->bits, other->bits);
    other->size = 0;
}

void efil_frontier_free(efil_frontier *frontier, efil_job *job) {
    while (frontier->slabs) {
        efil_block *slab = frontier->slabs;
        frontier->slabs = slab->next;
        efil_release(job, slab);
    }
    memset(frontier->buckets, 0, sizeof frontier->buckets);
    frontier->size = 0;
    frontier->elsewhere = 0;
}

static void sort_by_insertion(efil_entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        efil_entry moving = entries[i];
        size_t to = i;
        for (; to && entries[to - 1].state > moving.state; to--) entries[to] = entries[to - 1];
        entries[to] = moving;
    }
}

static void sort_by_digit(efil_sorted *sorted, int shift, int bits) {
    size_t starts[1 << MOST_DIGIT_BITS], digits = (size_t)1 << bits, count = sorted->count;
    efil_entry *from = sorted->entries, *to = sorted->spare;
    memset(starts, 0, digits * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[from[i].state >> shift & (digits - 1)]++;
    for (size_t digit = 0, start = 0; digit < digits; digit++) {
        size_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) to[starts[from[i].state >> shift & (digits - 1)]++] = from[i];
    sorted->entries = to;
    sorted->spare = from;
}

/* A radix sort, lowest digit first. */
void efil_sorted_sort(efil_sorted *sorted, int width) {
    if (sorted->count <= FEW_ENTRIES) {
        sort_by_insertion(sorted->entries, sorted->count);
        return;
    }
    int passes = (width + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS, bits = (width + passes - 1) / passes;
    for (int row = 0; row < 64; row += 32)
        for (int low = 0; low < width; low += bits)
            sort_by_digit(sorted, row + low, efil_min(width - low, bits));
}

efil_status efil_sorted_make_room(efil_sorted *sorted, size_t count, efil_job *job) {
    if (count <= sorted->capacity) return EFIL_OK;
    efil_sorted_free(sorted, job);
    size_t capacity = count + count / 4;
    sorted->entries = efil_alloc(job, capacity, sizeof *sorted->entries);
    sorted->spare = efil_alloc(job, capacity, sizeof *sorted->spare);
    if (!sorted->entries || !sorted->spare) return efil_failure(job);
    sorted->capacity = capacity;
    return EFIL_OK;
}

efil_status efil_frontier_load(const efil_frontier *frontier, size_t first, size_t buckets, int width,
                               efil_sorted *sorted, efil_job *job) {
    assert(first + buckets <= EFIL_BUCKETS);
    size_t words = 0, record_words = 1 + frontier->limbs;
    for (size_t bucket = first; bucket < first + buckets; bucket++)
        for (const efil_block *block = frontier->buckets[bucket]; block; block = block->next)
            words += block->used;
    EFIL_TRY(efil_sorted_make_room(sorted, words / record_words, job));
    sorted->count = words / record_words;
    efil_entry *entry = sorted->entries;
    for (size_t bucket = first; bucket < first + buckets; bucket++)
        for (const efil_block *block = frontier->buckets[bucket]; block; block = block->next)
            for (size_t i = 0; i < block->used; i += record_words, entry++) {
                entry->state = block->words[i];
                if (frontier->bits > 64)
                    entry->ways.large = &block->words[i + 1];
                else if (frontier->limbs)
                    entry->ways.small = block->words[i + 1];
            }
    efil_sorted_sort(sorted, width);
    return EFIL_OK;
}

void efil_sorted_free(efil_sorted *sorted, efil_job *job) {
    efil_release(job, sorted->entries);
    efil_release(job, sorted->spare);
    *sorted = (efil_sorted){0};
}
