#include "manual.h"

#include <stdio.h>
#include <string.h>

static bool is_choice(const char *value) { return value && strchr(value, '|'); }
static bool names(const char *value, const char *kind) { return value && strstr(value, kind); }

static void put_choices(const char *value) {
    for (; *value; value++) putchar(*value == '|' ? ' ' : *value);
}

/* ---- bash ---- */

static void put_bash_values(void) {
    puts("    case $previous in");
    for (const option_entry *option = OPTION_TABLE; option < OPTION_TABLE + OPTIONS; option++) {
        if (!option->value) continue;
        printf("    --%s", option->name);
        if (option->letter) printf(" | -%c", option->letter);
        if (is_choice(option->value)) {
            fputs(") _efil_offer -W '", stdout);
            put_choices(option->value);
            puts("'; return ;;");
        } else {
            printf(") %sreturn ;;\n", names(option->value, "FILE")  ? "_efil_offer -f; "
                                      : names(option->value, "DIR") ? "_efil_offer -d; "
                                                                    : "");
        }
    }
    puts("    esac");
}

static void put_bash_command(command_id command) {
    const char *operand = COMMAND_TABLE[command].operand;
    printf("    %s) operand=%s options='", COMMAND_TABLE[command].name,
           names(operand, "FILE")  ? "-f"
           : names(operand, "DIR") ? "-d"
                                   : "''");
    for (option_id id = 0; id < OPTIONS; id++) {
        if (!takes_option(command, id)) continue;
        if (OPTION_TABLE[id].letter) printf(" -%c", OPTION_TABLE[id].letter);
        printf(" --%s", OPTION_TABLE[id].name);
    }
    puts("' ;;");
}

void write_bash_completion(void) {
    fputs("# bash completion for efil\n\n"
          "_efil_offer() {\n"
          "    [[ $1 == -W ]] || compopt -o filenames 2>/dev/null\n"
          "    mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$current\")\n"
          "}\n\n"
          "_efil() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local word command='' operand='' options='--help --version' commands='",
          stdout);
    for (command_id id = 0; id < COMMANDS; id++) printf(" %s", COMMAND_TABLE[id].name);
    puts(" '\n"
         "    COMPREPLY=()\n"
         "    # bash splits --option=value into three words.\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $current == = ]] && current=''");
    put_bash_values();
    puts("    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
         "        [[ -z $command && $commands == *\" $word \"* ]] && command=$word\n"
         "    done\n"
         "    case $command in");
    for (command_id id = 0; id < COMMANDS; id++) put_bash_command(id);
    puts("    esac\n"
         "    if [[ $current == -* ]]; then\n"
         "        _efil_offer -W \"$options\"\n"
         "    elif [[ -z $command ]]; then\n"
         "        _efil_offer -W \"$commands\"\n"
         "    elif [[ $operand ]]; then\n"
         "        _efil_offer \"$operand\"\n"
         "    fi\n"
         "}\n\n"
         "complete -F _efil efil efil-mpi");
}

/* ---- zsh ---- */

/* Inside single quotes, for _arguments. */
static void put_zsh_text(const char *text) {
    for (; *text; text++) {
        if (*text == '\'') fputs("'\\'", stdout);
        if (strchr("[]:", *text)) putchar('\\');
        putchar(*text);
    }
}

static void put_zsh_action(const char *value) {
    if (is_choice(value)) {
        fputs(":value:(", stdout);
        put_choices(value);
        putchar(')');
    } else if (names(value, "FILE") || names(value, "DIR")) {
        fputs(names(value, "FILE") ? ":file:_files" : ":folder:_files -/", stdout);
    } else if (value) {
        printf(":%s: ", value);
    }
}

static void put_zsh_option(const option_entry *option) {
    const char *joined = option->value ? "=" : "";
    fputs(" \\\n        ", stdout);
    if (option->letter)
        printf("'(-%c --%s)'{-%c%s,--%s%s}'[", option->letter, option->name, option->letter,
               option->value ? "+" : "", option->name, joined);
    else
        printf("'--%s%s[", option->name, joined);
    put_zsh_text(option->help);
    putchar(']');
    put_zsh_action(option->value);
    putchar('\'');
}

void write_zsh_completion(void) {
    puts("#compdef efil efil-mpi\n\n"
         "if ((CURRENT == 2)); then\n"
         "    local -a commands=(");
    for (command_id id = 0; id < COMMANDS; id++) {
        printf("        '%s:", COMMAND_TABLE[id].name);
        put_zsh_text(COMMAND_TABLE[id].summary);
        puts("'");
    }
    puts("    )\n"
         "    _describe command commands\n"
         "    return\n"
         "fi\n\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (command_id command = 0; command < COMMANDS; command++) {
        printf("%s)\n    _arguments -s", COMMAND_TABLE[command].name);
        for (option_id id = 0; id < OPTIONS; id++)
            if (takes_option(command, id)) put_zsh_option(&OPTION_TABLE[id]);
        if (*COMMAND_TABLE[command].operand) {
            fputs(" \\\n        '1", stdout);
            put_zsh_action(COMMAND_TABLE[command].operand);
            putchar('\'');
        }
        puts("\n    ;;");
    }
    puts("esac");
}
