/* The command line: one table of commands and one of options, which parsing, help, the manual page and the
 * shell completions all read. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <efil.h>

typedef enum exit_code { EXIT_DONE, EXIT_PROVEN_NO, EXIT_BAD_INPUT, EXIT_UNKNOWN } exit_code;

typedef enum command_id {
    COMMAND_STEP,
    COMMAND_COUNT,
    COMMAND_BACK,
    COMMAND_EDEN,
    COMMAND_VERIFY,
    COMMAND_INFO,
    COMMAND_IDENTIFY,
    COMMAND_CONVERT,
    COMMAND_SOUP,
    COMMAND_RENDER,
    COMMAND_WATCH,
    COMMANDS
} command_id;

typedef enum option_id {
    OPTION_GENERATIONS,
    OPTION_EVERY,
    OPTION_STATS,
    OPTION_ENGINE,
    OPTION_MARGIN,
    OPTION_ESTIMATE,
    OPTION_CELLS,
    OPTION_ALL,
    OPTION_LIMIT,
    OPTION_RANDOM,
    OPTION_SMALLEST,
    OPTION_NEAREST,
    OPTION_PROOF,
    OPTION_SHRINK,
    OPTION_DENSITY,
    OPTION_SCALE,
    OPTION_PAUSED,
    OPTION_BOUNDED,
    OPTION_TORUS,
    OPTION_PLANE,
    OPTION_PATCH,
    OPTION_SIZE,
    OPTION_RULE,
    OPTION_OUTPUT,
    OPTION_TO,
    OPTION_JSON,
    OPTION_THREADS,
    OPTION_SIMD,
    OPTION_TIME,
    OPTION_MEMORY,
    OPTION_SEED,
    OPTION_CHECKPOINT,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTIONS
} option_id;

/* What the user asked for. A flag is just its entry in `given`. */
typedef struct request {
    command_id command;
    bool given[OPTIONS];
    const char *path;            /* the FILE or DIR; NULL for standard input */
    efil_int generations, every; /* 1 unless given */
    efil_engine engine;
    int64_t margin; /* 1 unless given */
    uint64_t limit;
    const char *proof;
    double density, scale;
    uint64_t seed; /* 0 unless given */
    efil_overrides overrides;
    const char *output_path, *checkpoint_path;
    efil_format format; /* from --to, or else from the output's extension */
    efil_budget budget; /* as given; calls take budget_now's */
} request;

typedef struct command_entry {
    const char *name, *operand, *summary;
    const char *examples; /* a line each */
} command_entry;

typedef struct option_entry {
    const char *name;
    char letter;       /* its short form, or 0 */
    const char *value; /* what follows it, such as "N" or "on|off"; NULL for a flag */
    unsigned commands; /* a bit for each command that takes it */
    const char *help;
} option_entry;

extern const command_entry COMMAND_TABLE[COMMANDS];
extern const option_entry OPTION_TABLE[OPTIONS];

static inline bool takes_option(command_id command, option_id option) {
    return OPTION_TABLE[option].commands >> command & 1;
}

/* Prints what is wrong and returns false. The command is COMMANDS if only help or the version is wanted. */
bool parse_command_line(int argc, char **argv, request *asked);

#endif
