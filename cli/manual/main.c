#include "manual.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*write)(void);
} DOCUMENTS[] = {{"man", write_man_page},
                 {"markdown", write_markdown},
                 {"bash", write_bash_completion},
                 {"zsh", write_zsh_completion}};

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < sizeof DOCUMENTS / sizeof *DOCUMENTS; i++) {
        if (strcmp(argv[1], DOCUMENTS[i].name) != 0) continue;
        DOCUMENTS[i].write();
        return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_DONE : EXIT_BAD_INPUT;
    }
    fputs("usage: efil_manual man|markdown|bash|zsh\n", stderr);
    return EXIT_BAD_INPUT;
}
