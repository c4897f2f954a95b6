#include "backward/count/table/dense.h"

#include "backward/count/symmetry.h"
#include "backward/count/table/digits.h"
#include "backward/count/table/table.h"

#include <assert.h>
#include <math.h>

/* The primes below 256 multiply to more than 2^330, and those below 65,536 to more than 2^94,000. */
enum { BITS_IN_BYTE_PRIMES = 330, BITS_IN_SHORT_PRIMES = 94000 };
/* Narrower halves would lose too many checks to be worth counting. */
enum { LEAST_HALF_WIDTH = 4 };
/* A thread's workspace, for each value of a row. */
enum { WORKSPACE_BYTES_PER_ROW = 64 };
/* About the most that the count of an empty board gains from a cell. */
static const double BITS_PER_CELL = 0.6;
/* For the forecast: what a step costs for each entry, and for each of its columns, and how many bits of the
 * count call for another digit table. */
static const double SECONDS_PER_ENTRY = 2e-9, SECONDS_PER_COLUMN = 0.35e-9, BITS_PER_TABLE = 80;

static size_t free_cells(const efil_lattice *lattice) {
    size_t cells = 0;
    for (size_t y = 0; y < lattice->height; y++) cells += (size_t)__builtin_popcount(lattice->lines[y].free);
    return cells;
}

/* On each of so many peers, with one thread's workspace. */
static double table_bytes(const efil_lattice *lattice, size_t bytes, size_t peers) {
    efil_table_shape shape =
        efil_table_measure(lattice->width, efil_lattice_mirrors(lattice), bytes, peers, 0);
    return (double)efil_table_lines_held(&shape) * (double)shape.pitch +
           WORKSPACE_BYTES_PER_ROW * exp2(lattice->width);
}

static double exact_tables(const efil_lattice *lattice) { return efil_lattice_flips(lattice) ? 1 : 2; }

/* The widest slots for residues that fit; 0 if none do. */
static size_t residue_bytes(const efil_lattice *lattice, size_t memory, size_t peers) {
    size_t cells = free_cells(lattice), least = cells < BITS_IN_BYTE_PRIMES    ? 1
                                                : cells < BITS_IN_SHORT_PRIMES ? 2
                                                                               : 4;
    for (size_t bytes = 4; bytes >= least; bytes /= 2)
        if (table_bytes(lattice, bytes, peers) <= (double)memory) return bytes;
    return 0;
}

double efil_dense_seconds(const efil_lattice *lattice, size_t memory) {
    if (lattice->width > EFIL_MAX_DENSE_WIDTH || efil_lattice_wraps(lattice) || lattice->closes)
        return INFINITY;
    double bits = (double)free_cells(lattice) * BITS_PER_CELL, digits = 1 + floor(bits / 2 / BITS_PER_TABLE);
    double pass = (double)(lattice->height - 2) * table_bytes(lattice, 1, 1) *
                  (SECONDS_PER_ENTRY + SECONDS_PER_COLUMN * lattice->width) /
                  (efil_lattice_flips(lattice) ? 2 : 1);
    if (digits * exact_tables(lattice) * table_bytes(lattice, 8, 1) <= (double)memory) return pass * digits;
    size_t bytes = residue_bytes(lattice, memory, 1);
    return bytes ? pass * ceil(bits / (8 * (double)bytes - 1)) : INFINITY;
}

/* Adds the bits in the count of some columns alone, with only the checks that lie within them. */
static efil_status add_bits_of_columns(const efil_lattice *lattice, int left, int width, efil_job *job,
                                       size_t *bits) {
    efil_lattice columns;
    EFIL_TRY(efil_lattice_copy(lattice, job, &columns));
    columns.width = width;
    uint64_t checks = (1ULL << (width + 2 * EFIL_EDGE)) - 1;
    if (left) checks &= ~3ULL;
    if (left + width < lattice->width) checks &= ~(3ULL << width);
    for (efil_lattice_row *line = columns.lines; line < columns.lines + columns.height; line++)
        *line = (efil_lattice_row){line->free >> left & efil_low_bits(width),
                                   line->live >> left & efil_low_bits(width), line->cared >> left & checks,
                                   line->wanted >> left & checks};
    efil_natural count = {0};
    efil_job quiet;
    efil_error error;
    efil_job_branch(&quiet, job, 0, 0, 0, &error);
    efil_count_dense(&columns, NULL, NULL, &quiet, &count);
    *bits += efil_bit_length(count.limbs, count.size);
    efil_natural_free(&count, job);
    efil_release(job, columns.lines);
    return efil_job_adopt(&quiet);
}

/* The count is below 2^bits. The two halves, counted apart, give a far closer bound than the free cells do.
 */
static efil_status bound_bits(const efil_lattice *lattice, efil_job *job, size_t *bits) {
    int half = lattice->width / 2;
    *bits = half < LEAST_HALF_WIDTH ? free_cells(lattice) + 1 : 0;
    if (*bits) return EFIL_OK;
    EFIL_TRY(add_bits_of_columns(lattice, 0, half, job, bits));
    return add_bits_of_columns(lattice, half, lattice->width - half, job, bits);
}

static uint32_t prime_below(uint64_t bound) {
    assert(bound > 2);
    for (uint32_t number = (uint32_t)(bound - 1);; number--) {
        uint64_t factor = 2;
        while (factor * factor <= number && number % factor) factor++;
        if (factor * factor > number) return number;
    }
}

typedef struct table_count {
    const efil_lattice *lattice;
    efil_table_pass pass;
    efil_snapshot *snapshot;
    efil_peers *peers;
    efil_job *job;
} table_count;

/* From the pass's own prime downwards. */
static efil_status count_by_residues(table_count *counting, efil_natural *total) {
    efil_table_pass *pass = &counting->pass;
    efil_job *job = counting->job;
    size_t bits;
    EFIL_TRY(bound_bits(counting->lattice, job, &bits));
    for (;; pass->prime = prime_below(pass->prime)) {
        efil_natural congruent = {0};
        double known = efil_natural_log2(&pass->product), each = log2((double)pass->prime);
        double all = known + each * fmax(1, ceil(((double)bits - known) / each));
        pass->done = known / all;
        pass->share = each / all;
        efil_status status =
            efil_sweep_tables(counting->lattice, pass, counting->snapshot, counting->peers, job, &congruent);
        if (status == EFIL_OK)
            status = efil_natural_lift(&pass->count, &pass->product, &congruent, (uint32_t)pass->prime, job);
        efil_natural_free(&congruent, job);
        EFIL_TRY(status);
        if (efil_bit_length(pass->product.limbs, pass->product.size) > bits)
            return efil_natural_add(total, pass->count.limbs, pass->count.size, job);
        if (pass->prime == 2)
            return efil_fail(job, EFIL_BAD_INPUT, "the saved sweep does not fit this count");
    }
}

static efil_status restore_pass(const efil_lattice *lattice, efil_table_pass *pass, efil_snapshot *snapshot) {
    EFIL_TRY(efil_snapshot_get_size(snapshot, UINT32_MAX, &pass->prime));
    EFIL_TRY(efil_snapshot_get_size(snapshot, sizeof(uint64_t), &pass->bytes));
    EFIL_TRY(efil_natural_restore(&pass->count, lattice, snapshot));
    EFIL_TRY(efil_natural_restore(&pass->product, lattice, snapshot));
    bool sound = pass->prime ? pass->prime > 1 && pass->product.size && pass->bytes <= 4 &&
                                   __builtin_popcountll(pass->bytes) == 1
                             : pass->bytes == sizeof(uint64_t) && !pass->count.size && !pass->product.size;
    return sound && !isinf(efil_dense_seconds(lattice, SIZE_MAX)) ? EFIL_OK : efil_snapshot_refuse(snapshot);
}

static efil_status count_in_passes(table_count *counting, efil_natural *total) {
    const efil_lattice *lattice = counting->lattice;
    efil_table_pass *pass = &counting->pass;
    efil_snapshot *snapshot = counting->snapshot;
    efil_job *job = counting->job, attempt;
    bool resumed = efil_snapshot_is_reading(snapshot);
    if (resumed) EFIL_TRY(restore_pass(lattice, pass, snapshot));
    if (pass->prime) return count_by_residues(counting, total);
    /* Every peer must fit its share. */
    efil_totals shortage = {.most = ~(uint64_t)efil_memory_left(job)};
    EFIL_TRY(efil_peers_agree(counting->peers, job, &shortage));
    size_t memory = (size_t)~shortage.most, peers = efil_peers_count(counting->peers),
           bytes = residue_bytes(lattice, memory, peers);
    efil_error error;
    efil_job_branch(&attempt, job, 0, 0, 0, &error);
    efil_status status =
        !resumed && bytes && exact_tables(lattice) * table_bytes(lattice, 8, peers) > (double)memory
            ? EFIL_OUT_OF_MEMORY
            : efil_sweep_tables(lattice, pass, snapshot, counting->peers, &attempt, total);
    /* A saved sweep that does not fit is left for a run with more memory. */
    if (status != EFIL_OUT_OF_MEMORY || !bytes || efil_snapshot_is_reading(snapshot))
        return efil_job_adopt(&attempt);
    pass->bytes = bytes;
    pass->prime = prime_below(1ULL << 8 * bytes);
    EFIL_TRY(efil_natural_add_shifted(&pass->product, 1, 0, job));
    return count_by_residues(counting, total);
}

efil_status efil_count_dense(const efil_lattice *lattice, efil_snapshot *snapshot, efil_peers *peers,
                             efil_job *job, efil_natural *total) {
    table_count counting = {
        lattice, {.bytes = sizeof(uint64_t), .reporter = job, .share = 1}, snapshot, peers, job};
    efil_status status = count_in_passes(&counting, total);
    efil_natural_free(&counting.pass.count, job);
    efil_natural_free(&counting.pass.product, job);
    return status;
}
