#include "backward/count/lists/sharing.h"

#include "base/minmax.h"

#include <string.h>

/* A peer sends about so many words in one exchange. Longer messages wait less, and leave the cache. */
enum { WORDS_PER_EXCHANGE = 1 << 16, LEAST_WORDS_PER_MESSAGE = 1 << 11 };
/* How much of a snapshot is read at once: into a buffer, and into a piece. */
enum { WORDS_PER_READ = 2048, WORDS_PER_PIECE = 1 << 15 };

static size_t holder_of(uint64_t state, size_t peers) {
    uint64_t hash = efil_high_row(state) * 0xD6E8FEB86659FD93;
    return (size_t)(((hash ^ hash >> 32) * 0xD6E8FEB86659FD93 >> 32) * peers >> 32);
}

static inline bool add_record(efil_frontier *frontier, const char *record, efil_job *job) {
    uint64_t state;
    memcpy(&state, record, sizeof state);
    mp_limb_t *ways = efil_frontier_add(frontier, state, job);
    for (size_t i = 0; ways && i < frontier->limbs; i++)
        memcpy(&ways[i], record + (1 + i) * sizeof *ways, sizeof *ways);
    return ways;
}

typedef struct delivery {
    efil_frontier *frontier;
    efil_peers *peers;
    efil_job *job;
} delivery;

static bool take_records(void *context, size_t peer, efil_span message) {
    const delivery *delivering = context;
    size_t bytes = (1 + delivering->frontier->limbs) * sizeof(mp_limb_t);
    (void)peer;
    if (message.size % bytes) return false;
    bool room = efil_job_status(delivering->job) == EFIL_OK;
    for (size_t at = 0; at < message.size && room; at += bytes)
        room = add_record(delivering->frontier, message.data + at, delivering->job);
    return true;
}

static void send_block(const delivery *delivering, const efil_block *block) {
    size_t count = efil_peers_count(delivering->peers), own = efil_peers_own(delivering->peers);
    size_t words = 1 + delivering->frontier->limbs;
    for (const mp_limb_t *record = block->words; record < block->words + block->used; record += words) {
        size_t holder = holder_of(*record, count);
        if (holder == own) {
            if (!add_record(delivering->frontier, (const char *)record, delivering->job)) return;
            continue;
        }
        mp_limb_t *copy = efil_peers_compose(delivering->peers, holder, words * sizeof *record);
        for (size_t i = 0; copy && i < words; i++) copy[i] = record[i];
    }
}

/* `largest` is the most states that any peer's piece has. */
static efil_status scatter(delivery *delivering, const efil_frontier *piece, uint64_t largest) {
    uint64_t words = largest * (1 + piece->limbs),
             most = efil_max((size_t)WORDS_PER_EXCHANGE,
                             LEAST_WORDS_PER_MESSAGE * efil_peers_count(delivering->peers));
    size_t buckets = EFIL_BUCKETS;
    while (buckets > 1 && words * buckets > most * EFIL_BUCKETS) buckets /= 2;
    for (size_t bucket = 0; bucket < EFIL_BUCKETS;) {
        for (const efil_block *block = piece->buckets[bucket]; block; block = block->next)
            if (efil_job_status(delivering->job) == EFIL_OK) send_block(delivering, block);
        if (++bucket % buckets == 0)
            EFIL_TRY(efil_peers_exchange(delivering->peers, take_records, delivering));
    }
    return EFIL_OK;
}

static efil_status deliver(efil_frontier *frontier, const efil_frontier *piece, uint64_t largest,
                           efil_peers *peers, efil_job *job) {
    scatter(&(delivery){frontier, peers, job}, piece, largest);
    efil_totals totals = {.sum = frontier->size, .most = efil_max(frontier->bits, piece->bits)};
    EFIL_TRY(efil_peers_agree(peers, job, &totals));
    frontier->elsewhere = totals.sum - frontier->size;
    frontier->bits = (size_t)totals.most;
    return EFIL_OK;
}

efil_status efil_frontier_take_piece(efil_frontier *frontier, efil_frontier *piece, efil_peers *peers,
                                     efil_job *job) {
    efil_totals totals = {.most = piece->size};
    efil_status status = efil_peers_agree(peers, job, &totals);
    frontier->layer = piece->layer;
    frontier->direction = piece->direction;
    frontier->limbs = piece->limbs;
    if (status == EFIL_OK && peers)
        status = deliver(frontier, piece, totals.most, peers, job);
    else if (status == EFIL_OK || status == EFIL_OUT_OF_MEMORY)
        efil_frontier_absorb(frontier, piece);
    efil_frontier_free(piece, job);
    return status;
}

static void save_share(const void *context, efil_snapshot *snapshot) {
    const efil_frontier *frontier = context;
    for (size_t bucket = 0; bucket < EFIL_BUCKETS; bucket++)
        for (const efil_block *block = frontier->buckets[bucket]; block; block = block->next)
            efil_snapshot_put(snapshot, block->words, block->used * sizeof *block->words);
}

void efil_frontier_save(const efil_frontier *frontier, efil_snapshot *snapshot) {
    efil_snapshot_put_size(snapshot, frontier->layer);
    efil_snapshot_put_size(snapshot, frontier->limbs);
    efil_snapshot_put_size(snapshot, frontier->bits);
    efil_snapshot_put(snapshot, &(uint64_t){efil_frontier_states(frontier)}, sizeof(uint64_t));
    for (size_t peer = 0; peer < efil_peers_count(snapshot->peers); peer++)
        efil_snapshot_put_share(snapshot, peer, save_share, frontier);
}

typedef struct reader {
    efil_snapshot *snapshot;
    uint64_t cells; /* that a state may have */
    mp_limb_t *records;
    size_t room; /* in records */
} reader;

/* Only the leader does this. */
static efil_status read_records(const reader *reading, uint64_t left, efil_frontier *frontier) {
    efil_snapshot *snapshot = reading->snapshot;
    size_t words = 1 + frontier->limbs;
    for (size_t count; left; left -= count) {
        const mp_limb_t *records = reading->records;
        count = (size_t)efil_min((uint64_t)reading->room, left);
        EFIL_TRY(efil_snapshot_get_share(snapshot, EFIL_LEADER, reading->records,
                                         count * words * sizeof *records));
        for (const mp_limb_t *record = records; record < records + count * words; record += words) {
            if (*record & ~reading->cells) return efil_snapshot_refuse(snapshot);
            if (!add_record(frontier, (const char *)record, snapshot->job))
                return efil_failure(snapshot->job);
        }
    }
    return EFIL_OK;
}

static efil_status read_in_pieces(const reader *reading, uint64_t left, efil_frontier *frontier) {
    efil_peers *peers = reading->snapshot->peers;
    for (uint64_t count; left; left -= count) {
        efil_frontier piece = {frontier->layer, frontier->direction, .limbs = frontier->limbs};
        count = efil_min((uint64_t)reading->room * (WORDS_PER_PIECE / WORDS_PER_READ), left);
        if (efil_peers_own(peers) == EFIL_LEADER) read_records(reading, count, &piece);
        EFIL_TRY(efil_frontier_take_piece(frontier, &piece, peers, reading->snapshot->job));
    }
    return EFIL_OK;
}

efil_status efil_frontier_restore(efil_frontier *frontier, efil_direction direction,
                                  const efil_lattice *lattice, efil_snapshot *snapshot) {
    uint64_t states = 0;
    *frontier = (efil_frontier){.direction = direction};
    EFIL_TRY(efil_snapshot_get_size(snapshot, efil_lattice_layers(lattice) - 1, &frontier->layer));
    EFIL_TRY(efil_snapshot_get_size(snapshot, efil_most_limbs(lattice), &frontier->limbs));
    EFIL_TRY(efil_snapshot_get_size(snapshot, 64 * frontier->limbs, &frontier->bits));
    EFIL_TRY(efil_snapshot_get(snapshot, &states, sizeof states));
    if (!frontier->limbs) return efil_snapshot_refuse(snapshot);
    reader reading = {snapshot, efil_state(efil_low_bits(lattice->width), efil_low_bits(lattice->width)),
                      .room = WORDS_PER_READ / (1 + frontier->limbs) + 1};
    reading.records = efil_alloc(snapshot->job, reading.room, (1 + frontier->limbs) * sizeof(mp_limb_t));
    if (!reading.records) return efil_failure(snapshot->job);
    efil_status status = (snapshot->peers ? read_in_pieces : read_records)(&reading, states, frontier);
    efil_release(snapshot->job, reading.records);
    return status;
}
