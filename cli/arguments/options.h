/* Commands and options as data, which parsing, help, the manual page and the shell completions all read. */
#ifndef CLI_ARGUMENTS_OPTIONS_H
#define CLI_ARGUMENTS_OPTIONS_H

#include <efil.h>

typedef enum exit_code { EXIT_DONE, EXIT_PROVEN_NO, EXIT_BAD_INPUT, EXIT_UNKNOWN } exit_code;

/* How an option's value is read, and which member of option_value it sets. All but a flag set `text`. */
typedef enum value_type {
    VALUE_NONE,   /* a flag */
    VALUE_TEXT,   /* anything */
    VALUE_WHOLE,  /* `whole`, from `least` to `most`; a `most` of 0 is 2^64 - 1 */
    VALUE_WIDE,   /* a number of generations, from `least`; only shared options have a place for one */
    VALUE_REAL,   /* `real`, from `least` to `most`, which `wanted` puts in words */
    VALUE_CHOICE, /* `choice`: its position among the option's choices */
    VALUE_BYTES,  /* `whole`, from 512M or 4G */
    VALUE_SIZE,   /* `rect.width` and `rect.height`, from WxH or one number */
    VALUE_OFFSET, /* `rect.left` and `rect.top`, from X,Y */
    VALUE_RECT    /* `rect`, from X,Y,WxH */
} value_type;

/* The tag `option` is getopt's. */
typedef struct option_entry {
    const char *name;
    char letter; /* its short form, or 0 */
    value_type type;
    const char *value;   /* how help shows what follows it, such as "N" or "on|off" */
    const char *choices; /* such as "on|off", where that is too long for `value` */
    const char *help;
    double least, most;
    const char *wanted; /* such as "a chance from 0 to 1" */
    const char
        *if_bare; /* the value when the next word is neither a choice nor a number; NULL if one is needed */
    bool once; /* a repeat would read as one more step, so it is refused; otherwise the last value counts */
} option;

typedef struct option_value {
    const option *of;
    const char *text;
    uint64_t whole;
    double real;
    int choice;
    efil_rect rect;
} option_value;

/* The options that many commands take, or that the frame acts on. The rest are in their commands' files. */
typedef enum option_id {
    OPTION_GENERATIONS,
    OPTION_EVERY,
    OPTION_ENGINE,
    OPTION_MARGIN,
    OPTION_SCALE,
    OPTION_FROM,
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
    OPTION_TIME_EACH,
    OPTION_MEMORY,
    OPTION_SEED,
    OPTION_CHECKPOINT,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    SHARED_OPTIONS
} option_id;

extern const option SHARED_OPTION_TABLE[SHARED_OPTIONS];

#define TAKES(name) (1u << OPTION_##name)
enum {
    TAKEN_BY_ALL = TAKES(THREADS) | TAKES(SIMD) | TAKES(MEMORY) | TAKES(QUIET) | TAKES(HELP) | TAKES(VERSION),
    TAKES_SETTING = TAKES(BOUNDED) | TAKES(TORUS) | TAKES(PLANE) | TAKES(PATCH) | TAKES(SIZE) | TAKES(RULE),
    /* For a command that reads boards and answers each. */
    TAKES_BATCH = TAKES_SETTING | TAKES(FROM) | TAKES(OUTPUT) | TAKES(TIME) | TAKES(TIME_EACH),
};

enum { MOST_OWN_OPTIONS = 20, MOST_OPTIONS = SHARED_OPTIONS + MOST_OWN_OPTIONS };

struct context;

typedef struct command_entry {
    const char *name;
    const char *operand; /* "", one such as "DIR", or any number, as "[FILE...]" */
    const char *summary, *details;
    const char *examples; /* a line each */
    unsigned shared;      /* TAKES(...) bits, beside TAKEN_BY_ALL */
    /* Options of one name must agree, across commands, on their letter and on whether they are flags. */
    const option *own[MOST_OWN_OPTIONS + 1];
    const option *replaces_input; /* with this own option it reads no input; may be NULL */
    efil_status (*run)(struct context *run);
} command_entry;

/* In the order of --help. It ends in NULL. */
extern const command_entry *const COMMAND_LIST[];

/* NULL stands for no command. */
static inline bool takes_option(const command_entry *taker, option_id id) {
    return ((taker ? taker->shared : 0) | TAKEN_BY_ALL) >> id & 1;
}

/* What the user asked for. A shared flag is just its entry in `given`. */
typedef struct request {
    const command_entry *command; /* NULL if only help or the version is wanted */
    char **operands;
    size_t operand_count;

    bool given[SHARED_OPTIONS];
    efil_int generations, every; /* 1 unless given */
    efil_engine engine;
    int64_t margin; /* 1 unless given */
    double scale;
    uint64_t seed; /* 0 unless given */
    efil_overrides overrides;
    const char *output_path, *checkpoint_path;
    efil_format format; /* from --to, or else from the output's extension */
    efil_budget budget; /* as given; calls take budget_now's */
    double seconds_each;

    option_value own[MOST_OWN_OPTIONS];
    size_t own_count;
} request;

/* Prints what is wrong and returns false. */
bool parse_command_line(int argc, char **argv, request *asked);
/* The same for one option's value. `wide` gets a VALUE_WIDE. */
bool parse_value(const option *of, const char *text, option_value *value, efil_int *wide);

/* Such as "on|off", or NULL. */
const char *choices_of(const option *of);
/* The position of the text among those; negative if it is not there. */
int find_choice(const option *of, const char *text);

#endif
