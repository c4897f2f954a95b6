/* A check on OEIS A134963, the patterns in an n by n box that vanish in one step, which shares no code with
 * the library. It counts modulo a prime, or in floating point, in a table of 4^n four-byte numbers.
 *
 * Usage: bench_count_vanishing N [PRIME], for odd N from 3 to 15 and PRIME below 2^30 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A lane for each of four middle rows. Without a prime, the lanes hold floats. */
enum { LANES = 4 };
typedef int32_t numbers __attribute__((vector_size(4 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));

typedef struct sweep {
    int side;
    int32_t prime;
    size_t rows;
    int32_t *table; /* by the middle row, then the row above */
    numbers *now, *next;
} sweep;

static inline numbers add(numbers a, numbers b, int32_t prime) {
    return prime ? a + b - ((a + b >= prime) & prime) : (numbers)((floats)a + (floats)b);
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
static void step_column(sweep *run, int x, uint32_t middle) {
    int32_t prime = run->prime;
    for (uint32_t below = 0; below < 8; below++) {
        numbers keep[8], *from = run->now + (x > 1 ? below & 3 : 0) * run->rows,
                         *to = run->next + below * run->rows / 2;
        for (uint32_t above = 0; above < 8; above++)
            for (uint32_t lane = 0; lane < LANES; lane++)
                keep[above][lane] =
                    -stays_dead(run->side, x, above << (x - 1), middle + lane, below << (x - 1));
        for (const numbers *end = from + run->rows; from < end; from += 8, to += 4) {
#pragma GCC unroll 4
            for (size_t i = 0; i < 8; i += 2)
                to[i / 2] = add(from[i] & keep[i], from[i + 1] & keep[i + 1], prime);
        }
    }
    numbers *used = run->now;
    run->now = run->next;
    run->next = used;
}

/* Leaves the ways of each row below in `next`. */
static void step_rows(sweep *run, uint32_t middle) {
    for (size_t i = 0; i < run->rows; i++)
        for (size_t lane = 0; lane < LANES; lane++)
            run->now[i][lane] = run->table[(middle + lane) * run->rows + i];
    for (int x = 1; x < run->side - 1; x++) step_column(run, x, middle);
    for (size_t row = 0; row < run->rows; row++) {
        const numbers *four = run->now + 4 * row;
        run->next[row] =
            add(add(four[0], four[1], run->prime), add(four[2], four[3], run->prime), run->prime);
    }
}

static void step_table(sweep *run, size_t middles) {
    for (uint32_t middle = 0; middle < middles; middle += LANES) {
        step_rows(run, middle);
        for (size_t row = 0; row < run->rows; row++)
            for (size_t lane = 0; lane < LANES; lane++)
                run->table[(middle + lane) * run->rows + row] = run->next[row][lane];
    }
    for (size_t left = 0; left < run->rows; left += 8)
        for (size_t y = 0; y < left + 8; y++)
            for (size_t x = left > y ? left : y; x < left + 8; x++) {
                int32_t held = run->table[y * run->rows + x];
                run->table[y * run->rows + x] = run->table[x * run->rows + y];
                run->table[x * run->rows + y] = held;
            }
}

/* The bottom half of the box is the top half upside down. */
static void print_total(sweep *run) {
    int64_t residue = 0;
    double total = 0;
    for (uint32_t middle = 0; middle < run->rows; middle += LANES) {
        step_rows(run, middle);
        for (size_t row = 0; row < run->rows; row++)
            for (size_t lane = 0; lane < LANES; lane++) {
                numbers pair = {run->next[row][lane], run->table[(middle + lane) * run->rows + row]};
                if (run->prime)
                    residue = (residue + (int64_t)pair[0] * pair[1]) % run->prime;
                else
                    total += (double)((floats)pair)[0] * ((floats)pair)[1];
            }
    }
    printf("%.10g\n", run->prime ? (double)residue : total);
}

int main(int argc, char **argv) {
    long side = argc > 1 ? strtol(argv[1], NULL, 10) : 0, prime = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    if (side < 3 || side > 15 || side % 2 == 0 || prime < 0 || prime >= 1 << 30) return 2;
    size_t rows = (size_t)1 << side;
    int32_t *table = calloc(rows * rows, sizeof *table);
    numbers *registers = aligned_alloc(sizeof *registers, 8 * rows * sizeof *registers);
    if (table && registers) {
        sweep run = {(int)side, (int32_t)prime, rows, table, registers, registers + 4 * rows};
        table[0] = prime ? 1 : ((numbers)(floats){1})[0];
        for (long row = 0; row <= side / 2; row++) step_table(&run, row ? rows : LANES);
        print_total(&run);
    }
    int status = table && registers ? 0 : 3;
    free(table);
    free(registers);
    return status;
}
