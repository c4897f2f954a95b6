/* Rules as people spell them. */
#include "board/rule.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { COUNTS = 9, LONGEST_RULE = 400 };

static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Hensel's letters for the arrangements of each number of neighbours, with one member of each. In octal a
 * neighbourhood has a digit for each row. Counts above 4 use the complements. */
static const char LETTERS[] = "cekainyqjrtwz";
static const int LETTER_COUNTS[COUNTS] = {1, 2, 6, 10, 13, 10, 6, 2, 1};
static const uint16_t MEMBERS[5][EFIL_MOST_LETTERS] = {
    {0},
    {0400, 0200},
    {0500, 0240, 0140, 0600, 0050, 0104},
    {0504, 0250, 0214, 0640, 0700, 0540, 0414, 0304, 0340, 0450},
    {0505, 0252, 0614, 0740, 0550, 0704, 0514, 0314, 0254, 0650, 0454, 0344, 0154},
};

int efil_hensel_letters(int count) { return LETTER_COUNTS[count]; }

unsigned efil_hensel_member(int count, int letter) {
    return count <= 4 ? MEMBERS[count][letter] : MEMBERS[8 - count][letter] ^ EFIL_MOORE;
}

static unsigned all_letters(int count) { return (1U << LETTER_COUNTS[count]) - 1; }

static void set_entry(uint64_t table[8], unsigned cells) { table[cells / 64] |= (uint64_t)1 << cells % 64; }

/* A B/S string taken apart. */
typedef struct conditions {
    unsigned letters[2][COUNTS]; /* by centre, then by count */
    unsigned neighbours;
    bool has_letters;
} conditions;

/* Each reader below returns why the text is no rule, or NULL. */

static const char *read_counts(const char **text, unsigned letters[COUNTS], bool *has_letters) {
    const char *at = *text;
    while (*at >= '0' && *at <= '9') {
        int count = *at++ - '0';
        if (count > 8) return "a cell has at most 8 neighbours";
        bool excluded = *at == '-';
        at += excluded;
        unsigned named = 0;
        for (const char *letter; *at && (letter = strchr(LETTERS, *at)); at++)
            named |= 1U << (letter - LETTERS);
        if (named & ~all_letters(count) || (named && count % 8 == 0))
            return "a letter follows a count that has no such arrangement";
        if (excluded && !named) return "a minus sign needs letters after it";
        *has_letters |= named != 0;
        letters[count] |= excluded || !named ? all_letters(count) & ~named : named;
    }
    *text = at;
    return NULL;
}

/* Halves marked B and S come in either order; unmarked, survival is first. */
static const char *read_conditions(const char *at, conditions *rule) {
    unsigned halves[2][COUNTS] = {{0}};
    char marks[2] = {0};
    bool divided = false;
    for (int half = 0; half < 2; half++) {
        if (*at == 'b' || *at == 's') marks[half] = *at++;
        const char *why = read_counts(&at, halves[half], &rule->has_letters);
        if (why) return why;
        if (half == 0 && (divided = *at == '/' || *at == '_')) at++;
    }
    if (*at == '/' || *at == 'g') return divided ? "rules with more than two states are not supported" : "";
    rule->neighbours = *at == 'v' ? EFIL_VON_NEUMANN : *at == 'h' ? EFIL_HEXAGONAL : EFIL_MOORE;
    if (at[rule->neighbours != EFIL_MOORE] || (marks[0] == marks[1] && (marks[0] || !divided))) return "";
    int birth = marks[0] == 'b' || marks[1] == 's' ? 0 : 1;
    memcpy(rule->letters[0], halves[birth], sizeof halves[0]);
    memcpy(rule->letters[1], halves[!birth], sizeof halves[0]);
    return NULL;
}

static efil_rule isotropic_rule(const conditions *read) {
    uint64_t table[8] = {0};
    for (unsigned centre = 0; centre < 2; centre++)
        for (int count = 0; count < COUNTS; count++)
            for (unsigned rest = read->letters[centre][count]; rest; rest &= rest - 1)
                for (unsigned symmetry = 0; symmetry < EFIL_SQUARE_SYMMETRIES; symmetry++)
                    set_entry(table, efil_neighbourhood_transform(
                                         efil_hensel_member(count, __builtin_ctz(rest)), symmetry) |
                                         centre * EFIL_CENTRE);
    return efil_rule_from_table(table);
}

static const char *read_birth_survival(const char *text, efil_rule *rule) {
    conditions read = {0};
    const char *why = read_conditions(text, &read);
    if (why) return why;
    if (read.has_letters) {
        *rule = isotropic_rule(&read);
        return read.neighbours == EFIL_MOORE ? NULL : "letters cannot be combined with the V or H suffix";
    }
    unsigned masks[2] = {0};
    for (int count = 0; count < COUNTS; count++)
        for (int centre = 0; centre < 2; centre++)
            masks[centre] |= read.letters[centre][count] ? 1U << count : 0;
    if ((masks[0] | masks[1]) >> __builtin_popcount(read.neighbours) > 1)
        return "a count is larger than the neighbourhood";
    *rule = efil_rule_from_counts(masks[0], masks[1], read.neighbours);
    return NULL;
}

/* Golly's order for a hexagonal MAP, from the index's highest bit: S, SE, W, centre, E, NW, N. */
static const unsigned HEXAGONAL_ORDER[] = {2, 1, 32, EFIL_CENTRE, 8, 256, 128};

/* The table in base 64, over the 9, 7 or 5 cells that its length implies. */
static const char *read_map(const char *digits, efil_rule *rule) {
    size_t length = strspn(digits, BASE64);
    unsigned used = length == 86 ? EFIL_MOORE : length == 22 ? EFIL_HEXAGONAL : EFIL_VON_NEUMANN;
    if ((used == EFIL_VON_NEUMANN && length != 6) || (digits[length] && strcmp(digits + length, "==") != 0))
        return "MAP needs 86, 22 or 6 base-64 digits";
    uint64_t table[8] = {0};
    for (unsigned cells = 0; cells < EFIL_NEIGHBOURHOODS; cells++) {
        unsigned index = 0;
        if (used == EFIL_HEXAGONAL)
            for (size_t i = 0; i < sizeof HEXAGONAL_ORDER / sizeof *HEXAGONAL_ORDER; i++)
                index = 2 * index + ((cells & HEXAGONAL_ORDER[i]) != 0);
        else
            for (unsigned bit = 256; bit; bit >>= 1)
                if (bit & (used | EFIL_CENTRE)) index = 2 * index + ((cells & bit) != 0);
        if ((strchr(BASE64, digits[index / 6]) - BASE64) >> (5 - index % 6) & 1) set_entry(table, cells);
    }
    *rule = efil_rule_from_table(table);
    return NULL;
}

/* A one-dimensional automaton, whose history grows downwards and stays. */
static const char *read_wolfram(const char *digits, efil_rule *rule) {
    unsigned number = 0;
    for (; isdigit((unsigned char)*digits) && number < 256; digits++)
        number = 10 * number + (unsigned)(*digits - '0');
    if (*digits || number > 254 || number % 2) return "W needs an even number from 0 to 254";
    uint64_t table[8] = {0};
    for (unsigned cells = 0; cells < EFIL_NEIGHBOURHOODS; cells++)
        if (cells & EFIL_CENTRE || number >> (cells >> 6) & 1) set_entry(table, cells);
    *rule = efil_rule_from_table(table);
    return NULL;
}

/* In lower case, with nothing but letters and digits. */
static const struct {
    const char *name, *rule;
} NAMED_RULES[] = {
    {"life", "b3s23"},
    {"conway", "b3s23"},
    {"conwayslife", "b3s23"},
    {"gameoflife", "b3s23"},
    {"conwaysgameoflife", "b3s23"},
    {"highlife", "b36s23"},
    {"seeds", "b2s"},
    {"daynight", "b3678s34678"},
    {"dayandnight", "b3678s34678"},
    {"morley", "b368s245"},
    {"move", "b368s245"},
    {"maze", "b3s12345"},
    {"mazectric", "b3s1234"},
    {"replicator", "b1357s1357"},
    {"2x2", "b36s125"},
    {"34life", "b34s34"},
    {"diamoeba", "b35678s5678"},
    {"drylife", "b37s23"},
    {"pedestrianlife", "b38s23"},
    {"lifewithoutdeath", "b3s012345678"},
    {"anneal", "b4678s35678"},
    {"coral", "b3s45678"},
    {"tlife", "b3s2-i34q"},
};

/* The rule that has this name, or else the text itself. */
static const char *look_up(const char *text) {
    char name[LONGEST_RULE + 1], *end = name;
    for (const char *at = text; *at; at++)
        if (!strchr("&'-_", *at)) *end++ = *at;
    *end = '\0';
    for (size_t i = 0; i < sizeof NAMED_RULES / sizeof *NAMED_RULES; i++)
        if (strcmp(name, NAMED_RULES[i].name) == 0) return NAMED_RULES[i].rule;
    return text;
}

/* Golly's families that colour the cells of a two-state rule. Odd states are live. */
static const struct {
    const char *suffix;
    int states;
} MARKED_FAMILIES[] = {{"history", 7}, {"super", 26}};

/* Also takes the suffix off `length`. */
static int take_family(const char *text, size_t *length) {
    /* These are the lengths of whole MAP rules, whose digits may spell anything. */
    if ((*length == 89 || *length == 25 || *length == 9) && strncasecmp(text, "map", 3) == 0) return 0;
    for (size_t i = 0; i < sizeof MARKED_FAMILIES / sizeof *MARKED_FAMILIES; i++) {
        size_t size = strlen(MARKED_FAMILIES[i].suffix);
        if (*length <= size || strncasecmp(text + *length - size, MARKED_FAMILIES[i].suffix, size) != 0)
            continue;
        *length -= size;
        return MARKED_FAMILIES[i].states;
    }
    return 0;
}

int efil_rule_marked_states(const char *text, size_t length) {
    const char *colon = memchr(text, ':', length);
    if (colon) length = (size_t)(colon - text);
    while (length && isspace((unsigned char)text[length - 1])) length--;
    return take_family(text, &length);
}

static const char *read_rule(char *spelt, efil_rule *rule) {
    size_t length = strlen(spelt);
    /* A remark, as in "B36/S23 (HighLife)". */
    if (length && spelt[length - 1] == ')') length = strcspn(spelt, "(");
    take_family(spelt, &length);
    spelt[length] = '\0';
    if (strncasecmp(spelt, "map", 3) == 0) return read_map(spelt + 3, rule);
    for (char *at = spelt; *at; at++) *at = (char)tolower((unsigned char)*at);
    if (strcmp(spelt, "b3/s23") == 0) {
        *rule = efil_rule_life();
        return NULL;
    }
    const char *text = look_up(spelt);
    if (strchr(text, ':')) return "a grid cannot be given here";
    if (text[0] == 'w' && isdigit((unsigned char)text[1])) return read_wolfram(text + 1, rule);
    if (text[0] == 'r' && isdigit((unsigned char)text[1]) && strchr(text, ','))
        return "rules with a wider neighbourhood are not supported";
    return read_birth_survival(text, rule);
}

efil_status efil_rule_read(const char *text, size_t length, uint64_t line, efil_job *job, efil_rule *rule) {
    char packed[LONGEST_RULE + 1] = {0};
    size_t size = 0;
    for (size_t i = 0; i < length && size < LONGEST_RULE; i++)
        if (!isspace((unsigned char)text[i])) packed[size++] = (char)(text[i] ? text[i] : '?');
    const char *why = size == LONGEST_RULE ? "it is too long" : read_rule(packed, rule);
    if (!why) return EFIL_OK;
    return efil_fail_at(job, line, "unknown rule '%.*s': %s", length < 100 ? (int)length : 100, text,
                        *why ? why : "expected a two-state rule such as B3/S23");
}

efil_status efil_rule_parse(const char *text, efil_rule *rule, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, NULL, error));
    return efil_rule_read(text, strlen(text), 0, &job, rule);
}

static char *write_counts(char *at, unsigned mask) {
    for (int count = 0; count < COUNTS; count++)
        if (mask >> count & 1) *at++ = (char)('0' + count);
    return at;
}

static bool format_counts(const efil_rule *rule, unsigned neighbours, const char *suffix, char *text) {
    uint16_t birth = rule->birth, survival = rule->survival;
    if (!rule->totalistic && !efil_rule_counts(rule, neighbours, &birth, &survival)) return false;
    stpcpy(write_counts(stpcpy(write_counts(stpcpy(text, "B"), birth), "/S"), survival), suffix);
    return true;
}

/* Alphabetical, and with a minus sign only where that is shorter. */
static char *write_letters(char *at, const efil_rule *rule, unsigned centre) {
    for (int count = 0; count < COUNTS; count++) {
        unsigned letters = 0;
        for (int letter = 0; letter < LETTER_COUNTS[count]; letter++)
            letters |= (unsigned)efil_rule_next(rule, efil_hensel_member(count, letter) | centre) << letter;
        if (!letters) continue;
        *at++ = (char)('0' + count);
        unsigned missing = all_letters(count) & ~letters;
        if (!missing) continue;
        if (__builtin_popcount(missing) + 1 < __builtin_popcount(letters)) {
            *at++ = '-';
            letters = missing;
        }
        for (const char *letter = "aceijknqrtwyz"; *letter; letter++)
            if (letters >> (strchr(LETTERS, *letter) - LETTERS) & 1) *at++ = *letter;
    }
    return at;
}

static void format_map(const efil_rule *rule, char *text) {
    text = stpcpy(text, "MAP");
    for (unsigned first = 0; first < EFIL_NEIGHBOURHOODS; first += 6) {
        unsigned digit = 0;
        for (unsigned cells = first; cells < first + 6; cells++)
            digit = 2 * digit + (cells < EFIL_NEIGHBOURHOODS && efil_rule_next(rule, cells));
        *text++ = BASE64[digit];
    }
    *text = '\0';
}

char *efil_rule_format(const efil_rule *rule, char text[EFIL_RULE_TEXT_SIZE]) {
    if (format_counts(rule, EFIL_MOORE, "", text) || format_counts(rule, EFIL_VON_NEUMANN, "V", text) ||
        format_counts(rule, EFIL_HEXAGONAL, "H", text))
        return text;
    if (efil_rule_has_symmetry(rule, 1) && efil_rule_has_symmetry(rule, 4))
        *write_letters(stpcpy(write_letters(stpcpy(text, "B"), rule, 0), "/S"), rule, EFIL_CENTRE) = '\0';
    else
        format_map(rule, text);
    return text;
}
