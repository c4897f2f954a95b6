/* From the words of the command line to a request. */
#include "arguments/options.h"
#include "frame/messages.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <string.h>

/* What getopt_long returns for a word that is no option, and for our first long option. */
enum { WORD_CODE = 1, FIRST_LONG_CODE = 256 };
enum { LONGEST_WORD = 32, MOST_NAMES = 128 };

/* Every command's options, each name once: an option may come before the command that gives it a meaning. */
typedef struct vocabulary {
    const option *options[MOST_NAMES];
    int count;
} vocabulary;

static void learn(vocabulary *known, const option *entry) {
    for (int i = 0; i < known->count; i++) {
        const option *namesake = known->options[i];
        if (strcmp(namesake->name, entry->name) != 0) continue;
        assert(namesake->letter == entry->letter && !namesake->value == !entry->value);
        return;
    }
    assert(known->count < MOST_NAMES);
    known->options[known->count++] = entry;
}

static void learn_all(vocabulary *known) {
    for (option_id id = 0; id < SHARED_OPTIONS; id++)
        known->options[known->count++] = &SHARED_OPTION_TABLE[id];
    for (const command_entry *const *each = COMMAND_LIST; *each; each++)
        for (const option *const *own = (*each)->own; *own; own++) learn(known, *own);
}

/* ---- Misspellings ---- */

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

/* `known` is NULL for a command. */
static bool refuse_word(const char *word, const vocabulary *known) {
    const char *closest = NULL, *bare = word + strspn(word, "-");
    size_t least = strlen(bare) > 3 ? 3 : 2;
    for (int i = 0; known ? i < known->count : COMMAND_LIST[i] != NULL; i++) {
        const char *name = known ? known->options[i]->name : COMMAND_LIST[i]->name;
        size_t distance =
            strlen(bare) > 2 && strncmp(name, bare, strlen(bare)) == 0 ? 0 : edit_distance(bare, name);
        if (distance < least) closest = name, least = distance;
    }
    const char *kind = known ? "option" : "command";
    if (closest)
        complain("unknown %s '%.40s'; did you mean '%s%s'?", kind, word, known ? "--" : "", closest);
    else
        complain("unknown %s '%.40s'; see 'efil --help'", kind, word);
    return false;
}

/* ---- Words ---- */

static const char *text_after(const option *entry, int argc, char **argv) {
    if (!entry->value) return "";
    if (optarg) return optarg;
    const char *next = optind < argc ? argv[optind] : "";
    bool is_number = strpbrk(next, "0123456789") && !next[strspn(next, "-.0123456789")];
    return is_number || find_choice(entry, next) >= 0 ? argv[optind++] : entry->if_bare;
}

typedef struct mention {
    const char *text; /* the last one's; "" for a flag, and NULL if the option is not given */
    bool repeated;
} mention;

/* Fills in a mention for each known option. The other words move to the front of argv, and `*words` counts
 * them. */
static bool find_options(int argc, char **argv, const vocabulary *known, mention mentions[MOST_NAMES],
                         int *words) {
    struct option names[MOST_NAMES + 1] = {{0}};
    char letters[2 * MOST_NAMES + 3] = "-:", *next_letter = letters + 2;
    for (int i = 0; i < known->count; i++) {
        const option *entry = known->options[i];
        int takes = entry->if_bare ? optional_argument : entry->value ? required_argument : no_argument;
        names[i] = (struct option){entry->name, takes, NULL, FIRST_LONG_CODE + i};
        if (entry->letter) *next_letter++ = entry->letter;
        if (entry->letter && entry->value) *next_letter++ = ':';
    }
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1; optarg = NULL) {
        if (code == WORD_CODE) argv[++*words] = optarg;
        if (code == ':') return complain("%.40s needs a value", argv[optind - 1]), false;
        if (code == '?' && optopt >= FIRST_LONG_CODE)
            return complain("--%s takes no value", known->options[optopt - FIRST_LONG_CODE]->name), false;
        if (code == '?')
            return refuse_word(optopt ? (char[]){'-', (char)optopt, '\0'} : argv[optind - 1], known);
        for (int i = 0; i < known->count; i++)
            if (code == FIRST_LONG_CODE + i || code == known->options[i]->letter)
                mentions[i] = (mention){text_after(known->options[i], argc, argv), mentions[i].text != NULL};
    }
    while (optind < argc) argv[++*words] = argv[optind++];
    return true;
}

static bool read_operands(int count, char **words, request *asked) {
    if (count > 0 && strcmp(words[0], "help") == 0) {
        asked->given[OPTION_HELP] = true;
        count--;
        words++;
    }
    if (count <= 0) return true;
    for (const command_entry *const *each = COMMAND_LIST; *each && !asked->command; each++)
        if (strcmp(words[0], (*each)->name) == 0) asked->command = *each;
    if (!asked->command) return refuse_word(words[0], NULL);
    const char *operand = asked->command->operand;
    int most = strstr(operand, "...") ? count : *operand ? 2 : 1;
    if (count > most) return complain("%s: unexpected argument '%.200s'", words[0], words[most]), false;
    asked->operands = words + 1;
    asked->operand_count = (size_t)count - 1;
    return true;
}

/* ---- Meanings ---- */

static bool choose_surface(efil_surface surface, request *asked) {
    efil_surface other = asked->overrides.surface;
    if (other)
        complain("--%s and --%s cannot be combined", efil_surface_name(other), efil_surface_name(surface));
    asked->overrides.surface = surface;
    return !other;
}

static bool take_shared(option_id id, const char *text, request *asked) {
    option_value value;
    if (!parse_value(&SHARED_OPTION_TABLE[id], text, &value,
                     id == OPTION_EVERY ? &asked->every : &asked->generations))
        return false;
    asked->given[id] = true;
    switch (id) {
    case OPTION_BOUNDED: return choose_surface(EFIL_BOUNDED, asked);
    case OPTION_TORUS: return choose_surface(EFIL_TORUS, asked);
    case OPTION_PLANE: return choose_surface(EFIL_PLANE, asked);
    case OPTION_PATCH: return choose_surface(EFIL_PATCH, asked);
    case OPTION_ENGINE: asked->engine = (efil_engine)value.choice; break;
    case OPTION_MARGIN: asked->margin = (int64_t)value.whole; break;
    case OPTION_SCALE: asked->scale = value.real; break;
    case OPTION_RULE: asked->overrides.rule = text; break;
    case OPTION_OUTPUT: asked->output_path = strcmp(text, "-") == 0 ? NULL : text; break;
    case OPTION_FROM: asked->overrides.from = efil_format_named(text); break;
    case OPTION_TO: asked->format = efil_format_named(text); break;
    case OPTION_THREADS: asked->budget.threads = (int)value.whole; break;
    case OPTION_TIME: asked->budget.seconds = value.real; break;
    case OPTION_TIME_EACH: asked->seconds_each = value.real; break;
    case OPTION_MEMORY: asked->budget.memory = value.whole < SIZE_MAX ? (size_t)value.whole : SIZE_MAX; break;
    case OPTION_SEED: asked->seed = value.whole; break;
    case OPTION_CHECKPOINT: asked->checkpoint_path = text; break;
    case OPTION_SIZE:
        asked->overrides.width = value.rect.width;
        asked->overrides.height = value.rect.height;
        break;
    case OPTION_SIMD:
        asked->budget.simd = (efil_simd)value.choice;
        if (efil_simd_available(asked->budget.simd)) break;
        return complain("--simd: '%.40s' is not available on this processor", text), false;
    default: break;
    }
    return true;
}

/* `index` is the name's in the vocabulary, which begins with the shared options. */
static bool take_option(int index, const char *name, mention found, request *asked) {
    const command_entry *taker = asked->command;
    if (index < SHARED_OPTIONS && (!taker || takes_option(taker, (option_id)index)))
        return take_shared((option_id)index, found.text, asked);
    if (!taker) return true;
    for (const option *const *own = taker->own; *own; own++) {
        assert((*own)->type != VALUE_WIDE);
        if (strcmp((*own)->name, name) != 0) continue;
        if (found.repeated && (*own)->once)
            return complain("--%s is given twice: pipe one %s into another", name, taker->name), false;
        return parse_value(*own, found.text, &asked->own[asked->own_count++], NULL);
    }
    return complain("%s does not take --%s; see 'efil %s --help'", taker->name, name, taker->name), false;
}

bool parse_command_line(int argc, char **argv, request *asked) {
    *asked = (request){.generations = efil_int_of(1), .every = efil_int_of(1), .margin = 1};
    vocabulary known = {0};
    mention mentions[MOST_NAMES] = {0};
    int words = 0;
    learn_all(&known);
    if (!find_options(argc, argv, &known, mentions, &words) || !read_operands(words, argv + 1, asked))
        return false;
    for (int i = 0; i < known.count; i++)
        if (mentions[i].text && !take_option(i, known.options[i]->name, mentions[i], asked)) return false;
    /* The objects of --json hold boards in their own format, whatever the file is called. */
    efil_format named = asked->output_path ? efil_format_of_path(asked->output_path) : EFIL_FORMAT_DEFAULT;
    if (!asked->format && !(named == EFIL_FORMAT_JSON && asked->given[OPTION_JSON])) asked->format = named;
    return true;
}
