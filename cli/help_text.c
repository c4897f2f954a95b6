#include "help.h"

#include <stdio.h>
#include <string.h>

const char TAGLINE[] = "Conway's Game of Life, forwards and backwards";

const char CONVENTIONS[] =
    "No FILE, or -, is standard input. The format is told from the content, and the output keeps it unless "
    "told "
    "otherwise. Numbers may be written 1000000, 1e6 or 2^20. Results go to standard output and messages to "
    "standard error; progress is shown only on a terminal.";

const char FIRST_EXAMPLES[] = "efil soup --size 20 --seed 1 | efil step -n 10 > board.txt\n"
                              "efil back board.txt\n"
                              "efil count --estimate board.txt\n";

const char *const COMMAND_DETAILS[COMMANDS] = {
    [COMMAND_STEP] =
        "N is 1 unless given, and may be 0. Grid text is bounded, and most other files are on the "
        "plane, unless a flag or the rule's suffix says otherwise.",
    [COMMAND_COUNT] =
        "The count is exact, however large, unless --estimate is given. On the plane it is of the parents "
        "within the margin, which is 1 unless given. Contest input gets the contest's lines.",
    [COMMAND_BACK] =
        "Each answer is run forwards and checked before it is printed. Exit code 1 means that no such "
        "ancestor exists. On the plane the margin grows as needed, unless it is given. A Kaggle CSV file is "
        "solved as a batch, with --time for each board (default 1), and can take --checkpoint.",
    [COMMAND_EDEN] =
        "Prints 'Garden of Eden.' and exits 0, or 'Not a Garden of Eden.' and exits 1. On the plane, "
        "a parent may be of any size.",
    [COMMAND_VERIFY] =
        "Checks that the clauses follow from the board and the rule, and that the proof refutes "
        "them. Exit code 1 means that the proof does not hold.",
    [COMMAND_INFO] = "The box is that of the live cells.",
    [COMMAND_IDENTIFY] = "Gives the period, the displacement and the apgcode. It looks as far as generation "
                         "N, which is 100000 unless given.",
    [COMMAND_CONVERT] =
        "The format is that of --to, or else of the output's extension. A note says what it cannot "
        "record.",
    [COMMAND_SOUP] = "The size is 16x16 and the seed is random, unless given. Grid text is bounded, and in "
                     "other formats the soup lies on the plane, unless a flag says otherwise.",
    [COMMAND_RENDER] =
        "The view holds the whole run. A pattern that is larger than the picture is drawn as density.",
    [COMMAND_WATCH] =
        "Keys: space pauses, n steps, b goes back to a parent, + and - change the speed, the arrows pan, i "
        "and o zoom, f fits the pattern, m switches between blocks and braille, and q quits.",
};

const char *const EXIT_MEANINGS[EXIT_CODES] = {
    [EXIT_DONE] = "done, or yes",
    [EXIT_PROVEN_NO] = "a proven no: there is no such ancestor, the board has a parent, or the proof fails",
    [EXIT_BAD_INPUT] = "bad input, bad usage, or a failed read or write",
    [EXIT_UNKNOWN] = "a time or memory limit came first, so the answer is unknown",
};

const option_group OPTION_GROUP_TABLE[OPTION_GROUPS] = {
    {"Options", 0, OPTION_BOUNDED},
    {"The board", OPTION_BOUNDED, OPTION_OUTPUT},
    {"The output", OPTION_OUTPUT, OPTION_THREADS},
    {"The run", OPTION_THREADS, OPTION_QUIET},
    {"Messages", OPTION_QUIET, OPTIONS},
};

const char *option_usage(option_id option, char text[USAGE_SIZE]) {
    const option_entry *entry = &OPTION_TABLE[option];
    char letter[] = {entry->letter ? '-' : '\0', entry->letter, ',', ' ', '\0'};
    snprintf(text, USAGE_SIZE, "%s--%s%s%s", letter, entry->name, entry->value ? " " : "",
             entry->value ? entry->value : "");
    return text;
}

bool next_line(line *current) {
    if (!*current->rest) return false;
    current->text = current->rest;
    current->length = (int)strcspn(current->text, "\n");
    current->rest += current->length + 1;
    return true;
}
