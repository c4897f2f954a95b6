/* The command reference, laid out once and marked up either as a manual page or as Markdown. */
#include "manual.h"

#include <ctype.h>
#include <stdio.h>

/* What goes before and after a piece of text. */
typedef struct brackets {
    const char *open, *close;
} brackets;

typedef struct markup {
    brackets section, subsection, paragraph, code, term;
    const char *list; /* what goes before the first term */
    bool roff;
} markup;

static const markup ROFF = {.section = {".SH ", "\n"},
                            .subsection = {".SS ", "\n"},
                            .paragraph = {".PP\n", "\n"},
                            .code = {".PP\n.RS 4\n.nf\n", ".fi\n.RE\n"},
                            .list = "",
                            .term = {".TP\n\\fB", "\\fR\n"},
                            .roff = true};

static const markup MARKDOWN = {.section = {"\n## ", "\n"},
                                .subsection = {"\n### ", "\n"},
                                .paragraph = {"\n", "\n"},
                                .code = {"\n```sh\n", "```\n"},
                                .list = "\n",
                                .term = {"- `", "`: "}};

static void put_text(const markup *style, const char *text) {
    for (; *text; text++) {
        if (style->roff && *text == '-')
            fputs("\\-", stdout);
        else if (style->roff && *text == '^')
            fputs("\\(ha", stdout);
        else if (style->roff && *text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text);
    }
}

static void put(const markup *style, brackets around, const char *text) {
    fputs(around.open, stdout);
    put_text(style, text);
    fputs(around.close, stdout);
}

static void put_section(const markup *style, const char *title) {
    fputs(style->section.open, stdout);
    for (; *title; title++) putchar(style->roff ? toupper(*title) : *title);
    fputs(style->section.close, stdout);
}

/* Names the commands that take an option, or those that do not if they are fewer. */
static void put_takers(option_id option) {
    int takers = __builtin_popcount(OPTION_TABLE[option].commands);
    bool most = 2 * takers > COMMANDS;
    const char *separator = most ? " (not for " : " (for ";
    for (command_id id = 0; id < COMMANDS; id++) {
        if (takes_option(id, option) == most) continue;
        printf("%s%s", separator, COMMAND_TABLE[id].name);
        separator = ", ";
    }
    if (takers < COMMANDS) putchar(')');
}

/* Those that one command takes, or all of them for COMMANDS. */
static void put_options(const markup *style, const option_group *group, command_id command) {
    const char *opening = style->list;
    for (option_id id = group->first; id < group->end; id++) {
        char usage[USAGE_SIZE];
        if (command != COMMANDS && !takes_option(command, id)) continue;
        fputs(opening, stdout);
        opening = "";
        put(style, style->term, option_usage(id, usage));
        put_text(style, OPTION_TABLE[id].help);
        if (command == COMMANDS) put_takers(id);
        putchar('\n');
    }
}

static void put_command(const markup *style, command_id id) {
    const command_entry *entry = &COMMAND_TABLE[id];
    char text[1024];
    snprintf(text, sizeof text, "efil %s%s%s", entry->name, *entry->operand ? " " : "", entry->operand);
    put(style, style->subsection, text);
    snprintf(text, sizeof text, "%c%s. %s", toupper(*entry->summary), entry->summary + 1,
             COMMAND_DETAILS[id]);
    put(style, style->paragraph, text);
    put_options(style, &OPTION_GROUP_TABLE[0], id);
    put(style, style->code, entry->examples);
}

static void put_reference(const markup *style) {
    put(style, style->paragraph, CONVENTIONS);
    put(style, style->code, FIRST_EXAMPLES);
    put_section(style, "Commands");
    for (command_id id = 0; id < COMMANDS; id++) put_command(style, id);
    put_section(style, "Shared options");
    for (const option_group *group = OPTION_GROUP_TABLE + 1; group < OPTION_GROUP_TABLE + OPTION_GROUPS;
         group++) {
        put(style, style->subsection, group->title);
        put_options(style, group, COMMANDS);
    }
    put_section(style, "Exit status");
    fputs(style->list, stdout);
    for (int code = 0; code < EXIT_CODES; code++) {
        printf("%s%d%s", style->term.open, code, style->term.close);
        put(style, (brackets){"", "\n"}, EXIT_MEANINGS[code]);
    }
}

void write_man_page(void) {
    printf(".TH EFIL 1 \"\" \"efil %s\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\nefil \\- %s\n", EFIL_VERSION,
           TAGLINE);
    puts(".SH SYNOPSIS\n\\fBefil\\fR \\fICOMMAND\\fR [\\fIoptions\\fR] [\\fIFILE\\fR]\n.SH DESCRIPTION");
    put_reference(&ROFF);
    put_section(&ROFF, "See also");
    puts("The tutorial and the rest of the manual are in share/doc/efil, under the installation's prefix.");
}

void write_markdown(void) {
    puts("<!-- Made from cli/tables.c and cli/help_text.c by `cmake --build build --target docs`. -->\n"
         "# Commands\n\n```\nefil COMMAND [options] [FILE]\n```");
    put_reference(&MARKDOWN);
}
