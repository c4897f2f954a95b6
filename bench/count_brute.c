/* Contest input by plain brute force: each case tries every parent, and gives up on one at its first wrong
 * cell. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

static bool is_parent(uint32_t parent, uint32_t child, int rows, int columns) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            uint32_t nine = 0, centre = parent >> (y * columns + x) & 1;
            for (int v = y + rows - 1; v <= y + rows + 1; v++)
                for (int u = x + columns - 1; u <= x + columns + 1; u++)
                    nine += parent >> (v % rows * columns + u % columns) & 1;
            if ((nine == 3 || (nine == 4 && centre)) != (child >> (y * columns + x) & 1)) return false;
        }
    return true;
}

int main(void) {
    int rows, columns, live, y, x;
    for (int number = 1; scanf("%d %d %d", &rows, &columns, &live) == 3 && rows * columns <= 16; number++) {
        uint32_t child = 0, count = 0;
        for (; live && scanf("%d %d", &y, &x) == 2; live--) child |= 1U << (y * columns + x);
        for (uint32_t parent = 0; parent >> rows * columns == 0; parent++)
            count += is_parent(parent, child, rows, columns);
        if (count)
            printf("Case %d: %u possible ancestors.\n", number, count);
        else
            printf("Case %d: Garden of Eden.\n", number);
    }
    return 0;
}
