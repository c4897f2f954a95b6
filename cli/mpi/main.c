/* efil-mpi: the same command line, on the ranks of an MPI job.
 *
 * The leader runs the command as efil would. The others get a copy of its input and sleep. When the leader
 * begins a job that can be shared, it names the board that it has come to, and they run the command on that
 * board, in silence, which leads them to the same parts. */
#include "command.h"
#include "transport.h"

#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 20, MOST_BLOCKS = 1 << 10 };

static int processes_on_this_machine(void) {
    MPI_Comm machine;
    int count;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &count);
    MPI_Comm_free(&machine);
    return count;
}

/* Fills the block unless the input ends first. Negative if it cannot be read. */
static int read_block(int descriptor, char *block) {
    ssize_t size = 0, count = 1;
    while (size < BLOCK_SIZE && (count = read(descriptor, block + size, (size_t)(BLOCK_SIZE - size))) > 0)
        size += count;
    return count < 0 ? -1 : (int)size;
}

/* Gives every rank the leader's input, as a file in memory. */
static bool share_input(context *run, bool leads) {
    static char block[BLOCK_SIZE];
    const char *path = run->asked.path, *name = path ? path : "<stdin>";
    int source = leads && path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    for (int blocks = 0, size = BLOCK_SIZE; size == BLOCK_SIZE; blocks++) {
        if (blocks == MOST_BLOCKS) return complain("%s: a cluster's input must be under 1 GiB", name), false;
        if (leads) size = source < 0 ? -1 : read_block(source, block);
        if (size < 0) complain("%s: cannot %s: %s", name, source < 0 ? "open" : "read", strerror(errno));
        MPI_Bcast(&size, 1, MPI_INT, LEADER, MPI_COMM_WORLD);
        if (size < 0) return false;
        MPI_Bcast(block, size, MPI_BYTE, LEADER, MPI_COMM_WORLD);
        if (!blocks) run->input_copy = memfd_create("input", MFD_CLOEXEC);
        if (write(run->input_copy, block, (size_t)size) != size) MPI_Abort(MPI_COMM_WORLD, EXIT_UNKNOWN);
    }
    lseek(run->input_copy, 0, SEEK_SET);
    return true;
}

static void follow(context *run, transport *link) {
    /* A launcher signals every rank. Were this one to die, the leader would be killed before it could save.
     */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    run->start = seconds_now();
    bool usable =
        efil_output_open_descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC), &run->output, NULL) == EFIL_OK;
    for (uint64_t board; await_summons(link, &board);) {
        /* The input is read once, so a second summons to the same board cannot be answered. */
        if (!usable || (run->reader && board <= run->boards_read)) continue;
        run->only_board = board;
        usable = call_handler(run) != EFIL_BAD_INPUT;
    }
    efil_reader_free(run->reader);
    efil_output_free(run->output);
}

static int take_part(int argc, char **argv) {
    context run = {.survives_signal = true};
    request *asked = &run.asked;
    transport link;
    open_transport(&link, &run.boards_read);
    bool leads = link.cluster.rank == LEADER;
    if (!leads) silence_all_messages();

    /* Ranks may differ on whether an instruction set is available. */
    int valid = parse_command_line(argc, argv, asked), all_valid;
    MPI_Allreduce(&valid, &all_valid, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (valid && !all_valid) complain("another rank cannot follow this command line");
    if (!all_valid) return EXIT_BAD_INPUT;

    bool shared = asked->command != COMMANDS && takes_option(asked->command, OPTION_CHECKPOINT) &&
                  !asked->given[OPTION_HELP] && !asked->given[OPTION_VERSION];
    if (shared) {
        if (!share_input(&run, leads)) return EXIT_BAD_INPUT;
        efil_budget_share_machine(&asked->budget, processes_on_this_machine());
        asked->budget.cluster = &link.cluster;
    }
    exit_code code = EXIT_DONE;
    if (leads)
        code = run_command(&run);
    else
        follow(&run, &link);
    close_transport(&link);
    return stop_signal() ? 128 + stop_signal() : (int)code;
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int code = take_part(argc, argv);
    /* Launchers differ in how they merge exit codes, so every rank gives the same. */
    MPI_Bcast(&code, 1, MPI_INT, LEADER, MPI_COMM_WORLD);
    MPI_Finalize();
    return code;
}
