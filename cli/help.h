/* What --help, the manual page and docs/commands.md say beside the two tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "options.h"

/* The options from `first` to the next group's. The first group is of the commands' own options. */
typedef struct option_group {
    const char *title;
    option_id first, end;
} option_group;

enum { OPTION_GROUPS = 5, EXIT_CODES = EXIT_UNKNOWN + 1, USAGE_SIZE = 128 };

extern const char TAGLINE[], CONVENTIONS[], FIRST_EXAMPLES[];
extern const char *const COMMAND_DETAILS[COMMANDS], *const EXIT_MEANINGS[EXIT_CODES];
extern const option_group OPTION_GROUP_TABLE[OPTION_GROUPS];

/* Such as "-o, --output FILE". Returns `text`. */
const char *option_usage(option_id option, char text[USAGE_SIZE]);

/* Steps through text whose lines each end in '\n': `for (line l = {text}; next_line(&l);)`. */
typedef struct line {
    const char *rest, *text;
    int length;
} line;
bool next_line(line *current);

#endif
