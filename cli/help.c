#include "help.h"

#include "command.h"

#include <ctype.h>
#include <string.h>

enum { WIDTH = 79, COMMAND_COLUMN = 12, OPTION_COLUMN = 25, EXIT_CODE_COLUMN = 5 };

/* Prints text from `column`, where the cursor is, and goes on in that column on further lines. */
static efil_status print_wrapped(context *run, int column, const char *text) {
    for (int indent = 0; *text; indent = column) {
        int length = (int)strlen(text);
        if (length > WIDTH - column) {
            const char *space = memrchr(text, ' ', (size_t)(WIDTH - column) + 1);
            length = (int)(space ? (size_t)(space - text) : strcspn(text, " "));
        }
        TRY(print(run, "%*s%.*s\n", indent, "", length, text));
        text += length + (text[length] == ' ');
    }
    return EFIL_OK;
}

static efil_status print_entry(context *run, const char *term, int column, const char *text) {
    if ((int)strlen(term) + 4 > column)
        TRY(print(run, "  %s\n%*s", term, column, ""));
    else
        TRY(print(run, "  %-*s", column - 2, term));
    return print_wrapped(run, column, text);
}

static efil_status print_examples(context *run, const char *examples) {
    TRY(print(run, "\nExamples:\n"));
    for (line example = {.rest = examples}; next_line(&example);)
        TRY(print(run, "  %.*s\n", example.length, example.text));
    return EFIL_OK;
}

static efil_status print_overview(context *run) {
    TRY(print(run, "efil: %s\n\nUsage: efil COMMAND [options] [FILE]\n\nCommands:\n", TAGLINE));
    for (command_id id = 0; id < COMMANDS; id++)
        TRY(print_entry(run, COMMAND_TABLE[id].name, COMMAND_COLUMN, COMMAND_TABLE[id].summary));
    TRY(print(run, "\n"));
    TRY(print_wrapped(run, 0, CONVENTIONS));
    TRY(print(run, "\nExit codes:\n"));
    for (int code = 0; code < EXIT_CODES; code++)
        TRY(print_entry(run, (char[]){(char)('0' + code), '\0'}, EXIT_CODE_COLUMN, EXIT_MEANINGS[code]));
    TRY(print_examples(run, FIRST_EXAMPLES));
    return print(run, "\n'efil COMMAND --help' lists a command's options.\n");
}

static efil_status print_group(context *run, command_id command, const option_group *group) {
    bool titled = false;
    for (option_id id = group->first; id < group->end; id++) {
        char usage[USAGE_SIZE];
        if (!takes_option(command, id)) continue;
        if (!titled) TRY(print(run, "\n%s:\n", group->title));
        titled = true;
        TRY(print_entry(run, option_usage(id, usage), OPTION_COLUMN, OPTION_TABLE[id].help));
    }
    return EFIL_OK;
}

efil_status print_help(context *run, command_id command) {
    if (command == COMMANDS) return print_overview(run);
    const command_entry *entry = &COMMAND_TABLE[command];
    TRY(print(run, "Usage: efil %s [options]%s%s\n\n%c%s.\n\n", entry->name, *entry->operand ? " " : "",
              entry->operand, toupper(*entry->summary), entry->summary + 1));
    TRY(print_wrapped(run, 0, COMMAND_DETAILS[command]));
    for (int group = 0; group < OPTION_GROUPS; group++)
        TRY(print_group(run, command, &OPTION_GROUP_TABLE[group]));
    return print_examples(run, entry->examples);
}
