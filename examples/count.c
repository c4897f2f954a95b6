/* Counts a board's parents, shows how far it has got, and stops on Ctrl-C.
 *
 *     cc count.c $(pkg-config --cflags --libs efil) -o count && ./count kata.txt */
#include <efil.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_bool interrupted;

static void on_interrupt(int number) {
    (void)number;
    interrupted = true;
}

static bool on_progress(void *context, const efil_progress *progress) {
    FILE *log = context;
    if (progress->fraction >= 0) fprintf(log, "%s: %.0f%%\n", progress->stage, 100 * progress->fraction);
    return !interrupted;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: count FILE\n", stderr);
        return EXIT_FAILURE;
    }
    signal(SIGINT, on_interrupt);
    const int64_t margin = 1;
    efil_budget budget = {.on_progress = on_progress, .context = stderr};
    efil_error error;
    efil_board *board = NULL;
    char *count = NULL;
    efil_status status = efil_board_load(argv[1], NULL, NULL, &board, &error);
    if (status == EFIL_OK) status = efil_count(board, margin, NULL, &budget, &count, &error);
    if (status == EFIL_OK)
        puts(count);
    else
        fprintf(stderr, "count: %s\n", error.message);
    efil_count_free(count);
    efil_board_free(board);
    return status == EFIL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
