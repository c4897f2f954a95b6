#include "options.h"

#include "messages.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_LONG_CODE = 256, LONGEST_WORD = 32 };

static bool refuse(option_id option, const char *text, const char *wanted) {
    complain("--%s: '%.40s' is not %s", OPTION_TABLE[option].name, text, wanted);
    return false;
}

static bool read_wide(option_id option, const char *text, int64_t least, efil_int *value) {
    efil_error error;
    efil_int floor = efil_int_of(least);
    if (efil_int_parse(text, value, &error) != EFIL_OK) {
        complain("--%s: %s", OPTION_TABLE[option].name, error.message);
        return false;
    }
    return efil_int_compare(value, &floor) >= 0 || refuse(option, text, "positive");
}

static bool read_narrow(option_id option, const char *text, int64_t least, uint64_t most, uint64_t *value) {
    efil_int wide, ceiling = {{most}};
    char wanted[64];
    if (!read_wide(option, text, least, &wide)) return false;
    *value = wide.words[0];
    snprintf(wanted, sizeof wanted, "within the limit of %ju", (uintmax_t)most);
    return efil_int_compare(&wide, &ceiling) <= 0 || refuse(option, text, wanted);
}

static bool read_real(option_id option, const char *text, double least, double most, const char *wanted,
                      double *value) {
    char *end;
    *value = strtod(text, &end);
    if (end > text && *end == '^') *value = pow(*value, strtod(end + 1, &end));
    return (end > text && !*end && *value >= least && *value <= most) || refuse(option, text, wanted);
}

/* The position of `text` among the option's words. */
static bool read_choice(option_id option, const char *text, int *choice) {
    const char *word = OPTION_TABLE[option].value;
    for (*choice = 0;; ++*choice, word++) {
        size_t length = strcspn(word, "|");
        if (length == strlen(text) && strncasecmp(word, text, length) == 0) return true;
        word += length;
        if (*word) continue;
        complain("--%s: '%.40s' is not one of %s", OPTION_TABLE[option].name, text,
                 OPTION_TABLE[option].value);
        return false;
    }
}

static bool read_size(const char *text, efil_overrides *overrides) {
    char width_text[LONGEST_WORD];
    size_t length = strcspn(text, "xX,");
    if (length >= sizeof width_text) return refuse(OPTION_SIZE, text, "a size such as 40x20");
    snprintf(width_text, sizeof width_text, "%.*s", (int)length, text);
    uint64_t width, height;
    if (!read_narrow(OPTION_SIZE, width_text, 1, INT64_MAX, &width) ||
        !read_narrow(OPTION_SIZE, text[length] ? text + length + 1 : text, 1, INT64_MAX, &height))
        return false;
    overrides->width = (int64_t)width;
    overrides->height = (int64_t)height;
    return true;
}

static bool read_memory(const char *text, size_t *bytes) {
    static const char units[] = "KMGT";
    char *end;
    double amount = strtod(text, &end);
    if (*end == '^') amount = pow(amount, strtod(end + 1, &end));
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        amount = ldexp(amount, 10 * (int)(unit - units + 1));
        end += end[1] == 'i' ? 2 : 1;
    }
    if ((*end && strcasecmp(end, "B") != 0) || !(amount >= 1 && amount < 0x1p62))
        return refuse(OPTION_MEMORY, text, "a size such as 512M or 4G");
    *bytes = (size_t)amount;
    return true;
}

static bool choose_surface(efil_surface surface, request *asked) {
    bool clash = asked->overrides.surface && asked->overrides.surface != surface;
    if (clash)
        complain("--%s and --%s cannot be combined", efil_surface_name(asked->overrides.surface),
                 efil_surface_name(surface));
    asked->overrides.surface = surface;
    return !clash;
}

static bool read_value(option_id option, const char *text, request *asked) {
    uint64_t number = 0;
    int choice = 0;
    bool valid = true;
    switch (option) {
    case OPTION_GENERATIONS: return read_wide(option, text, 0, &asked->generations);
    case OPTION_EVERY: return read_wide(option, text, 1, &asked->every);
    case OPTION_LIMIT: return read_narrow(option, text, 1, UINT64_MAX, &asked->limit);
    case OPTION_SEED: return read_narrow(option, text, 0, UINT64_MAX, &asked->seed);
    case OPTION_DENSITY: return read_real(option, text, 0, 1, "a chance from 0 to 1", &asked->density);
    case OPTION_SCALE:
        return read_real(option, text, 1e-300, 1e4, "a scale above 0 and up to 10000", &asked->scale);
    case OPTION_TIME:
        return read_real(option, text, 1e-9, 1e30, "a positive number of seconds", &asked->budget.seconds);
    case OPTION_SIZE: return read_size(text, &asked->overrides);
    case OPTION_MEMORY: return read_memory(text, &asked->budget.memory);
    case OPTION_BOUNDED: return choose_surface(EFIL_BOUNDED, asked);
    case OPTION_TORUS: return choose_surface(EFIL_TORUS, asked);
    case OPTION_PLANE: return choose_surface(EFIL_PLANE, asked);
    case OPTION_PATCH: return choose_surface(EFIL_PATCH, asked);
    case OPTION_PROOF: asked->proof = text; break;
    case OPTION_RULE: asked->overrides.rule = text; break;
    case OPTION_CHECKPOINT: asked->checkpoint_path = text; break;
    case OPTION_OUTPUT: asked->output_path = strcmp(text, "-") == 0 ? NULL : text; break;
    case OPTION_MARGIN:
        valid = read_narrow(option, text, 0, 1 << 20, &number);
        asked->margin = (int64_t)number;
        break;
    case OPTION_THREADS:
        valid = read_narrow(option, text, 1, 1024, &number);
        asked->budget.threads = (int)number;
        break;
    case OPTION_ENGINE:
        valid = read_choice(option, text, &choice);
        asked->engine = (efil_engine)choice;
        break;
    case OPTION_TO:
        valid = read_choice(option, text, &choice);
        asked->format = efil_format_named(text);
        break;
    case OPTION_SIMD:
        valid = read_choice(option, text, &choice) && (efil_simd_available((efil_simd)choice) ||
                                                       refuse(option, text, "available on this processor"));
        asked->budget.simd = (efil_simd)choice;
        break;
    default: break;
    }
    return valid;
}

/* Insertions, deletions and changes, with a swap of neighbours counting as one. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best =
                i && j ? cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]) : i + j;
            if (i && cost[i - 1][j] + 1 < best) best = cost[i - 1][j] + 1;
            if (j && cost[i][j - 1] + 1 < best) best = cost[i][j - 1] + 1;
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
                cost[i - 2][j - 2] + 1 < best)
                best = cost[i - 2][j - 2] + 1;
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

static bool refuse_word(const char *word, bool is_option) {
    const char *closest = NULL, *bare = word + strspn(word, "-");
    size_t least = strlen(bare) > 3 ? 3 : 2;
    for (int i = 0; i < (is_option ? OPTIONS : COMMANDS); i++) {
        const char *name = is_option ? OPTION_TABLE[i].name : COMMAND_TABLE[i].name;
        size_t distance =
            strlen(bare) > 2 && strncmp(name, bare, strlen(bare)) == 0 ? 0 : edit_distance(bare, name);
        if (distance < least) closest = name, least = distance;
    }
    const char *kind = is_option ? "option" : "command";
    if (closest)
        complain("unknown %s '%.40s'; did you mean '%s%s'?", kind, word, is_option ? "--" : "", closest);
    else
        complain("unknown %s '%.40s'; see 'efil --help'", kind, word);
    return false;
}

static bool read_options(int argc, char **argv, request *asked) {
    struct option names[OPTIONS + 1] = {{0}};
    char letters[2 * OPTIONS + 2] = ":", *next_letter = letters + 1;
    for (int i = 0; i < OPTIONS; i++) {
        const option_entry *entry = &OPTION_TABLE[i];
        names[i] = (struct option){entry->name, entry->value ? required_argument : no_argument, NULL,
                                   FIRST_LONG_CODE + i};
        if (entry->letter) *next_letter++ = entry->letter;
        if (entry->letter && entry->value) *next_letter++ = ':';
    }
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (code == ':') return complain("%.40s needs a value", argv[optind - 1]), false;
        if (code == '?' && optopt >= FIRST_LONG_CODE)
            return complain("--%s takes no value", OPTION_TABLE[optopt - FIRST_LONG_CODE].name), false;
        if (code == '?')
            return refuse_word(optopt ? (char[]){'-', (char)optopt, '\0'} : argv[optind - 1], true);
        option_id option = 0;
        while (code != FIRST_LONG_CODE + (int)option && code != OPTION_TABLE[option].letter) option++;
        asked->given[option] = true;
        if (!read_value(option, optarg, asked)) return false;
    }
    return true;
}

static bool read_operands(int count, char **words, request *asked) {
    if (count && strcmp(words[0], "help") == 0) {
        asked->given[OPTION_HELP] = true;
        count--;
        words++;
    }
    if (!count) return true;
    for (asked->command = 0; strcmp(words[0], COMMAND_TABLE[asked->command].name) != 0;)
        if (++asked->command == COMMANDS) return refuse_word(words[0], false);
    int most = *COMMAND_TABLE[asked->command].operand ? 2 : 1;
    if (count > most) return complain("%s: unexpected argument '%.200s'", words[0], words[most]), false;
    if (count == 2 && strcmp(words[1], "-") != 0) asked->path = words[1];
    for (option_id option = 0; option < OPTIONS; option++)
        if (asked->given[option] && !takes_option(asked->command, option))
            return complain("%s does not take --%s; see 'efil %s --help'", words[0],
                            OPTION_TABLE[option].name, words[0]),
                   false;
    return true;
}

bool parse_command_line(int argc, char **argv, request *asked) {
    *asked = (request){.command = COMMANDS,
                       .generations = efil_int_of(1),
                       .every = efil_int_of(1),
                       .margin = 1,
                       .density = 0.5};
    if (!read_options(argc, argv, asked) || !read_operands(argc - optind, argv + optind, asked)) return false;
    if (!asked->format && asked->output_path) asked->format = efil_format_of_path(asked->output_path);
    return true;
}
