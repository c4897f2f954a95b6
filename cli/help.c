#include "command.h"

#include <stdio.h>

static efil_status print_overview(context *run) {
    TRY(print(run, "efil runs Conway's Game of Life forwards and backwards.\n\n"
                   "Usage: efil COMMAND [options] [FILE]\n\nCommands:\n"));
    for (command_id id = 0; id < COMMANDS; id++)
        TRY(print(run, "  %-9s %s\n", COMMAND_TABLE[id].name, COMMAND_TABLE[id].summary));
    return print(run,
                 "\nNo FILE, or -, is standard input. 'efil COMMAND --help' lists options and examples.\n");
}

efil_status print_help(context *run, command_id command) {
    if (command == COMMANDS) return print_overview(run);
    const command_entry *entry = &COMMAND_TABLE[command];
    TRY(print(run, "Usage: efil %s [options] %s\n\n%s\n\nOptions:\n", entry->name, entry->operand,
              entry->summary));
    for (option_id id = 0; id < OPTIONS; id++) {
        const option_entry *option = &OPTION_TABLE[id];
        if (takes_option(command, id))
            TRY(print(run, "  --%s %s\n      %s\n", option->name, option->value ? option->value : "",
                      option->help));
    }
    return print(run, "\nExamples:\n%s", entry->examples);
}
