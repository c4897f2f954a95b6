/* Prints a board some generations on.
 *
 *     cc step.c $(pkg-config --cflags --libs efil) -o step && ./step glider.rle 100 */
#include <efil.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: step FILE GENERATIONS\n", stderr);
        return EXIT_FAILURE;
    }
    efil_error error;
    efil_board *board = NULL;
    efil_output *output = NULL;
    bool failed = efil_board_load(argv[1], NULL, NULL, &board, &error) ||
                  efil_step(board, strtoull(argv[2], NULL, 10), NULL, &error) ||
                  efil_output_open_descriptor(STDOUT_FILENO, &output, &error) ||
                  efil_board_write(board, EFIL_FORMAT_DEFAULT, output, NULL, &error) ||
                  efil_output_commit(output, &error);
    if (failed) fprintf(stderr, "step: %s\n", error.message);
    efil_output_free(output);
    efil_board_free(board);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
