/* A check on OEIS A134963, the patterns in an n by n box that vanish in one step, which shares no code with
 * the library. It counts modulo a prime, in a table of 4^n two-byte numbers.
 *
 * Usage: bench_count_vanishing N PRIME, for N from 5 to 16 and PRIME below 2^14 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A lane for each of some middle rows. The table is transposed in tiles, and its lines are padded by a tile.
 */
enum { LANES = 16, TILE = 32 };
typedef int16_t numbers __attribute__((vector_size(2 * LANES)));

typedef struct sweep {
    int side;
    int16_t prime;
    size_t rows;
    int16_t *table; /* by the middle row, then the row above */
    numbers *now, *next;
    uint32_t *images; /* of the rows, in a mirror */
    uint32_t middles[LANES];
} sweep;

static inline int16_t *entry(const sweep *run, size_t middle, size_t above) {
    return &run->table[middle * (run->rows + TILE) + above];
}

static inline void add(numbers *sum, const numbers *other, int16_t prime) {
    *sum += *other;
    *sum -= (*sum >= prime) & prime;
}

/* Whether column x stays dead, and so do the two beyond it if it is next to an edge column. */
static bool stays_dead(int side, int x, uint32_t above, uint32_t middle, uint32_t below) {
    for (int centre = x == 1 ? -1 : x; centre <= (x == side - 2 ? side : x); centre++) {
        uint32_t three = 7U << (centre + 1);
        int live = __builtin_popcount(above << 2 & three) + __builtin_popcount(middle << 2 & three) +
                   __builtin_popcount(below << 2 & three);
        if (live == 3 || (live == 4 && middle << 2 >> (centre + 2) & 1)) return false;
    }
    return true;
}

/* The index is a shift register: a cell above leaves at the bottom as a cell below enters at the top. The
 * first column makes up its top two bits. */
static void step_column(sweep *run, int x) {
    int16_t prime = run->prime;
    for (uint32_t below = 0; below < 8; below++) {
        numbers keep[8], *from = run->now + (x > 1 ? below & 3 : 0) * run->rows,
                         *to = run->next + below * run->rows / 2;
        for (uint32_t above = 0; above < 8; above++)
            for (uint32_t lane = 0; lane < LANES; lane++)
                keep[above][lane] = (int16_t)-stays_dead(run->side, x, above << (x - 1), run->middles[lane],
                                                         below << (x - 1));
        for (const numbers *end = from + run->rows; from < end; from += 8, to += 4) {
#pragma GCC unroll 4
            for (size_t i = 0; i < 8; i += 2) {
                numbers dead = from[i] & keep[i], live = from[i + 1] & keep[i + 1];
                add(&dead, &live, prime);
                to[i / 2] = dead;
            }
        }
    }
    numbers *used = run->now;
    run->now = run->next;
    run->next = used;
}

/* Leaves the ways of each row below in `next`. */
static void step_rows(sweep *run) {
    for (size_t i = 0; i < run->rows; i++)
        for (size_t lane = 0; lane < LANES; lane++) run->now[i][lane] = *entry(run, run->middles[lane], i);
    for (int x = 1; x < run->side - 1; x++) step_column(run, x);
    for (size_t row = 0; row < run->rows; row++) {
        run->next[row] = run->now[4 * row];
        for (size_t i = 1; i < 4; i++) add(&run->next[row], &run->now[4 * row + i], run->prime);
    }
}

/* Only one of two middle rows that mirror each other is stepped. Spare lanes repeat the first. */
static void step_lines(sweep *run, uint32_t end) {
    for (uint32_t middle = 0; middle < end;) {
        size_t used = 0;
        for (; used < LANES && middle < end; middle++)
            if (middle <= run->images[middle]) run->middles[used++] = middle;
        for (size_t lane = used; lane < LANES; lane++) run->middles[lane] = run->middles[0];
        step_rows(run);
        for (size_t lane = 0; lane < used; lane++) {
            int16_t *own = entry(run, run->middles[lane], 0),
                    *image = entry(run, run->images[run->middles[lane]], 0);
            for (size_t row = 0; row < run->rows; row++) own[row] = run->next[row][lane];
            for (size_t row = 0; row < run->rows && image != own; row++) image[row] = own[run->images[row]];
        }
    }
}

static void transpose(const sweep *run) {
    for (size_t left = 0; left < run->rows; left += TILE)
        for (size_t y = 0; y < left + TILE; y++)
            for (size_t x = left > y ? left : y; x < left + TILE; x++) {
                int16_t held = *entry(run, y, x);
                *entry(run, y, x) = *entry(run, x, y);
                *entry(run, x, y) = held;
            }
}

/* The bottom half of the box is the top half upside down. They share one row, or two. */
static int64_t join_at_one_row(sweep *run) {
    int64_t total = 0;
    for (uint32_t middle = 0; middle < run->rows; middle += LANES) {
        for (uint32_t lane = 0; lane < LANES; lane++) run->middles[lane] = middle + lane;
        step_rows(run);
        for (size_t row = 0; row < run->rows; row++)
            for (size_t lane = 0; lane < LANES; lane++)
                total += (int64_t)run->next[row][lane] * *entry(run, middle + lane, row);
    }
    return total;
}

static int64_t join_at_two_rows(const sweep *run) {
    int64_t total = 0;
    for (size_t left = 0; left < run->rows; left += TILE)
        for (size_t y = 0; y < run->rows; y++)
            for (size_t x = left; x < left + TILE; x++)
                total += (int64_t)*entry(run, y, x) * *entry(run, x, y);
    return total;
}

int main(int argc, char **argv) {
    long side = argc == 3 ? strtol(argv[1], NULL, 10) : 0, prime = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (side < 5 || side > 16 || prime < 2 || prime >= 1 << 14) return 2;
    size_t rows = (size_t)1 << side;
    int16_t *table = calloc(rows, (rows + TILE) * sizeof *table);
    numbers *registers = aligned_alloc(sizeof *registers, 8 * rows * sizeof *registers);
    uint32_t *images = calloc(rows, sizeof *images);
    if (table && registers && images) {
        sweep run = {(int)side, (int16_t)prime, rows, table, registers, registers + 4 * rows, images, {0}};
        for (uint32_t row = 1; row < rows; row++) images[row] = images[row / 2] / 2 | (row & 1) << (side - 1);
        table[0] = 1;
        for (long row = 0; row <= side / 2; row++) {
            step_lines(&run, row ? (uint32_t)rows : 1);
            transpose(&run);
        }
        printf("%d\n", (int)((side % 2 ? join_at_one_row(&run) : join_at_two_rows(&run)) % prime));
    }
    int status = table && registers && images ? 0 : 3;
    free(images);
    free(table);
    free(registers);
    return status;
}
