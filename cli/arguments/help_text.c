#include "arguments/help.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

const char TAGLINE[] = "Conway's Game of Life, forwards and backwards";

const char CONVENTIONS[] =
    "No FILE, or -, is standard input. Each board of each FILE gets its answer, in order: a no or a limit on "
    "one does not stop the rest, and the exit code is the highest of theirs. The format is told from the "
    "content, and the output keeps it unless told otherwise. Numbers may be written 1000000, 1e6 or 2^20. "
    "Results go to standard output and messages to standard error; progress is shown only on a terminal.";

const char FIRST_EXAMPLES[] = "efil soup --size 20 --seed 1 | efil step -n 10 > board.txt\n"
                              "efil back board.txt\n"
                              "efil count --estimate board.txt\n";

const topic TOPIC_TABLE[TOPICS] = {
    {"Many boards",
     "A command takes any number of boards, from any number of files, and prints their answers in order. "
     "Only watch takes just one. A no or a limit on one board does not stop the rest: its message names the "
     "file, and the board's number in that file. Bad input stops the run with exit code 2. Otherwise the "
     "exit code is the highest of the boards'.\n"
     "With --json every board gets an object. Its index counts from 1 through the whole input, and its "
     "status is ok, no or unknown. An object without an answer has a message, and with several files each "
     "has its file. A board with several results, as from --every or --all, gets an object for each.\n"
     "--time-each limits each board. --time limits the whole run, even while it waits for input or output; "
     "with --json, the boards that can still be read at once are then listed as unknown.\n"
     "After the first 16 boards, small ones run side by side, each on one thread with a share of the memory. "
     "One that needs more memory is answered again alone, and so is a slow one, but for back and eden "
     "--shrink, whose answers depend on the threads. Memory does not grow with the number of boards. With "
     "--checkpoint, with pictures and under efil-mpi, boards run one at a time.\n"},
    {"Output files",
     "A file is replaced only when the run is over, and only by a result. If some boards have no answer, it "
     "gets the answers of the others. After bad input, a signal or the end of --time, it stays as it was. So "
     "it does if memory runs out while a board is being written, which stops the run.\n"
     "An input may be the output, unless that would lose something that it holds: a board, its rule, its "
     "grid, marks or comments. So step board.txt -o board.txt is allowed, and count board.txt -o board.txt "
     "is refused. So is a shell's > or >> to one of several inputs, or to one of 4 KiB or more.\n"
     "Boards of different text formats may share an output. PNG and npy cannot share one with another "
     "format, so "
     "give --to.\n"
     "A picture holds one board. With -o x.png, further boards go to x-2.png, x-3.png and so on, which must "
     "not exist. With -o x%d.png, each board's index takes the place of %d, and files are replaced.\n"
     "A name that promises what efil does not write, such as x.svg, x.jpg or x.html, is refused.\n"},
};

const char *const EXIT_MEANINGS[EXIT_CODES] = {
    [EXIT_DONE] = "done, or yes",
    [EXIT_PROVEN_NO] = "a proven no: there is no such ancestor, the board has a parent, or the proof fails",
    [EXIT_BAD_INPUT] = "bad input, bad usage, or a failed read or write",
    [EXIT_UNKNOWN] = "a time or memory limit came first, so the answer is unknown",
};

const option_group OPTION_GROUP_TABLE[OPTION_GROUPS] = {
    {"Options", 0, OPTION_FROM},
    {"The board", OPTION_FROM, OPTION_OUTPUT},
    {"The output", OPTION_OUTPUT, OPTION_THREADS},
    {"The run", OPTION_THREADS, OPTION_QUIET},
    {"Messages", OPTION_QUIET, SHARED_OPTIONS},
};

const char *option_usage(const option *of, char text[USAGE_SIZE]) {
    char letter[] = {of->letter ? '-' : '\0', of->letter, ',', ' ', '\0'};
    snprintf(text, USAGE_SIZE, "%s--%s%s%s", letter, of->name, of->value ? " " : "",
             of->value ? of->value : "");
    return text;
}

const char *option_help(const option *of, char text[HELP_SIZE]) {
    snprintf(text, HELP_SIZE, "%s", of->help);
    const char *separator = ": ";
    for (const char *word = of->choices; word && *word; separator = ", ") {
        size_t used = strlen(text), length = strcspn(word, "|");
        snprintf(text + used, HELP_SIZE - used, "%s%.*s", separator, (int)length, word);
        word += length + (word[length] == '|');
    }
    return text;
}

size_t list_options(const command_entry *taker, const option_group *group, const option *list[MOST_OPTIONS]) {
    assert(taker);
    size_t count = 0;
    for (const option_group *each = OPTION_GROUP_TABLE; each < OPTION_GROUP_TABLE + OPTION_GROUPS; each++) {
        if (group && group != each) continue;
        for (option_id id = each->first; id < each->end; id++)
            if (takes_option(taker, id)) list[count++] = &SHARED_OPTION_TABLE[id];
        for (const option *const *own = taker->own; each == OPTION_GROUP_TABLE && *own; own++)
            list[count++] = *own;
    }
    return count;
}

bool next_line(line *current) {
    if (!*current->rest) return false;
    current->text = current->rest;
    current->length = (int)strcspn(current->text, "\n");
    current->rest += current->length + 1;
    return true;
}
