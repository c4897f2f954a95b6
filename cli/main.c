#include "command.h"

int main(int argc, char **argv) {
    context run = {0};
    if (!parse_command_line(argc, argv, &run.asked)) return EXIT_BAD_INPUT;
    return (int)run_command(&run);
}
