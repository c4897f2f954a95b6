#include "share.h"

#include "os/process/process.h"
#include "transport.h"

#include <errno.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 20, LARGEST_INPUT = 1 << 30 };

/* The other ranks are waiting for this one, so it cannot fail alone. */
static void *must_have(void *block) {
    if (block) return block;
    MPI_Abort(MPI_COMM_WORLD, EXIT_UNKNOWN);
    abort();
}

static bool within_time(void *seconds, double seconds_blocked) {
    return *(const double *)seconds <= 0 || seconds_blocked < *(const double *)seconds;
}

static exit_code read_whole(const efil_os_file *file, const char *name, double seconds, input_copy *copy) {
    char *bytes = NULL;
    for (size_t size = 0, capacity = 0, count = 1; count; size += count) {
        if (size >= LARGEST_INPUT)
            return complain("%s: a cluster's input must be under 1 GiB", name), EXIT_BAD_INPUT;
        if (size == capacity) bytes = must_have(realloc(bytes, capacity += capacity / 2 + BLOCK_SIZE));
        *copy = (input_copy){bytes, size};
        if (efil_os_read(file, bytes + size, capacity - size, &count,
                         (efil_os_patience){within_time, &seconds}))
            continue;
        if (errno == ECANCELED) return complain("the time limit came first"), EXIT_UNKNOWN;
        return complain("%s: cannot read: %s", name, strerror(errno)), EXIT_BAD_INPUT;
    }
    return EXIT_DONE;
}

static exit_code load(const char *path, double seconds, input_copy *copy) {
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "<stdin>" : path;
    efil_os_file file;
    if (!(is_stdin ? efil_os_borrow(EFIL_OS_STDIN, false, &file) : efil_os_open_for_reading(path, &file)))
        return complain("%s: cannot open: %s", name, strerror(errno)), EXIT_BAD_INPUT;
    exit_code code = read_whole(&file, name, seconds, copy);
    efil_os_close(&file);
    return code;
}

static exit_code share_file(const char *path, double seconds, bool leads, input_copy *copy) {
    exit_code code = leads ? load(path, seconds, copy) : EXIT_DONE;
    int size = code ? -(int)code : (int)copy->size;
    MPI_Bcast(&size, 1, MPI_INT, LEADER, MPI_COMM_WORLD);
    if (size < 0) return (exit_code)-size;
    if (!leads) *copy = (input_copy){must_have(malloc((size_t)size + 1)), (size_t)size};
    MPI_Bcast((void *)copy->bytes, size, MPI_BYTE, LEADER, MPI_COMM_WORLD);
    return EXIT_DONE;
}

exit_code share_input(context *run, bool leads) {
    static input_copy *copies; /* so that a leak checker sees that they are still in use */
    const request *asked = &run->asked;
    size_t files = asked->operand_count ? asked->operand_count : 1;
    run->input.copies = copies = must_have(calloc(files, sizeof *copies));
    exit_code code = EXIT_DONE;
    for (size_t i = 0; i < files && !code; i++)
        code = share_file(asked->operand_count ? asked->operands[i] : "-", asked->budget.seconds, leads,
                          &copies[i]);
    return code;
}

void share_machine(efil_budget *budget) {
    MPI_Comm machine;
    int count, own;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &count);
    MPI_Comm_rank(machine, &own);
    efil_processors ours, *sets = must_have(calloc((size_t)count, sizeof *sets));
    efil_processors_allowed(&ours);
    MPI_Allgather(&ours, sizeof ours, MPI_BYTE, sets, sizeof ours, MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    efil_budget_share_processors(budget, sets, count, own);
    free(sets);
}
