/* Prints a board that becomes the given one after some generations, if one is found within a minute.
 *
 *     cc back.c $(pkg-config --cflags --libs efil) -o back && ./back glider.rle 2 */
#include <efil.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: back FILE GENERATIONS\n", stderr);
        return EXIT_FAILURE;
    }
    efil_budget budget = {.seconds = 60};
    efil_error error;
    efil_board *board = NULL;
    efil_ancestor found = {0};
    efil_output *output = NULL;
    bool failed = efil_board_load(argv[1], NULL, NULL, &board, &error) ||
                  efil_back(board, strtoull(argv[2], NULL, 10), NULL, &budget, &found, &error) ||
                  efil_output_open_descriptor(STDOUT_FILENO, &output, &error) ||
                  efil_board_write(found.board, efil_board_format(board), output, NULL, &error) ||
                  efil_output_commit(output, &error);
    if (failed)
        fprintf(stderr, "back: %s: %s\n", error.status == EFIL_NO ? "proved" : "gave up", error.message);
    efil_output_free(output);
    efil_board_free(found.board);
    efil_board_free(board);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
