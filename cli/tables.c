#include "options.h"

const command_entry COMMAND_TABLE[COMMANDS] = {
    [COMMAND_STEP] = {"step", "[FILE]", "print the board N generations on",
                      "efil step board.txt\n"
                      "efil step -n 1e9 --stats gun.rle\n"
                      "efil step -n 100 --every 10 --torus board.txt\n"},
    [COMMAND_COUNT] = {"count", "[FILE]", "count the boards that become this one",
                       "efil count contest.in\n"
                       "efil count --estimate --time 10 board.txt\n"
                       "efil count --cells -o odds.png board.txt\n"},
    [COMMAND_BACK] = {"back", "[FILE]", "print a board that becomes this one after N generations",
                      "efil back -n 3 board.txt\n"
                      "efil back --all --limit 10 board.txt\n"
                      "efil back test.csv --time 1 -o submission.csv\n"},
    [COMMAND_EDEN] = {"eden", "[FILE]", "decide whether the board has no parent at all",
                      "efil eden orphan.rle\n"
                      "efil eden --proof proof orphan.rle\n"},
    [COMMAND_VERIFY] = {"verify", "DIR", "check a proof written by eden --proof", "efil verify proof\n"},
    [COMMAND_INFO] = {"info", "[FILE]", "print the format, rule, topology, generation, population and box",
                      "efil info --json gun.rle\n"},
    [COMMAND_IDENTIFY] = {"identify", "[FILE]",
                          "name a still life, oscillator or spaceship, or say when it settles",
                          "efil identify glider.rle\n"},
    [COMMAND_CONVERT] = {"convert", "[FILE]", "write the same board in another format",
                         "efil convert gun.rle -o gun.mc.gz\n"
                         "efil convert --to cells glider.rle\n"},
    [COMMAND_SOUP] = {"soup", "", "print a random board; a seed gives the same board everywhere",
                      "efil soup --size 40x20 --density 0.35 --seed 7\n"},
    [COMMAND_RENDER] = {"render", "[FILE]", "draw a PNG, or with -n an animated GIF",
                        "efil render gun.rle -o gun.png\n"
                        "efil render -n 120 gun.rle -o gun.gif\n"},
    [COMMAND_WATCH] = {"watch", "[FILE]", "play the board in the terminal",
                       "efil soup --size 200 | efil watch --torus\n"},
};

enum {
    STEP = 1 << COMMAND_STEP,
    COUNT = 1 << COMMAND_COUNT,
    BACK = 1 << COMMAND_BACK,
    EDEN = 1 << COMMAND_EDEN,
    VERIFY = 1 << COMMAND_VERIFY,
    INFO = 1 << COMMAND_INFO,
    IDENTIFY = 1 << COMMAND_IDENTIFY,
    CONVERT = 1 << COMMAND_CONVERT,
    SOUP = 1 << COMMAND_SOUP,
    RENDER = 1 << COMMAND_RENDER,
    WATCH = 1 << COMMAND_WATCH,
    EVERY_COMMAND = (1 << COMMANDS) - 1,
    WITH_BOARD = EVERY_COMMAND & ~VERIFY,
};

const option_entry OPTION_TABLE[OPTIONS] = {
    [OPTION_GENERATIONS] = {"generations", 'n', "N", STEP | BACK | IDENTIFY | RENDER,
                            "how many generations, such as 1000, 1e6 or 2^20"},
    [OPTION_EVERY] = {"every", 0, "K", STEP | RENDER | WATCH,
                      "show the first generation, every Kth and the last"},
    [OPTION_STATS] = {"stats", 0, NULL, STEP, "print population and box as CSV, in place of boards"},
    [OPTION_ENGINE] = {"engine", 0, "auto|dense|tiles|hashlife", STEP | RENDER | WATCH,
                       "how to run the board"},
    [OPTION_MARGIN] = {"margin", 0, "M", COUNT | BACK,
                       "on the plane, how far outside the frame a parent may reach"},
    [OPTION_ESTIMATE] = {"estimate", 0, NULL, COUNT,
                         "give a value and a 95% interval where exact is too dear"},
    [OPTION_CELLS] = {"cells", 0, NULL, COUNT,
                      "the share of parents in which each cell is alive, as CSV or PNG"},
    [OPTION_ALL] = {"all", 0, NULL, BACK, "print every ancestor"},
    [OPTION_LIMIT] = {"limit", 0, "K", BACK, "print at most K ancestors"},
    [OPTION_RANDOM] = {"random", 0, NULL, BACK, "draw a parent uniformly from all of them"},
    [OPTION_SMALLEST] = {"smallest", 0, NULL, BACK, "the ancestor with the fewest live cells"},
    [OPTION_NEAREST] = {"nearest", 0, NULL, BACK, "if no ancestor is found, print the closest miss"},
    [OPTION_PROOF] = {"proof", 0, "DIR", EDEN, "write the board, the clauses and a DRAT proof there"},
    [OPTION_SHRINK] = {"shrink", 0, NULL, EDEN,
                       "print an orphan from which no specified cell can be dropped"},
    [OPTION_DENSITY] = {"density", 0, "P", SOUP, "the chance that a cell is live (default 0.5)"},
    [OPTION_SCALE] = {"scale", 0, "PIXELS", RENDER | COUNT | BACK, "pixels for a cell's side in a picture"},
    [OPTION_BOUNDED] = {"bounded", 0, NULL, WITH_BOARD, "cells off the grid are always dead"},
    [OPTION_TORUS] = {"torus", 0, NULL, WITH_BOARD, "the edges wrap"},
    [OPTION_PLANE] = {"plane", 0, NULL, WITH_BOARD, "there are no edges"},
    [OPTION_PATCH] = {"patch", 0, NULL, WITH_BOARD, "backwards only: ignore all outside the specified cells"},
    [OPTION_SIZE] = {"size", 0, "WxH", WITH_BOARD, "the grid, width first; one number for a square"},
    [OPTION_RULE] = {"rule", 0, "RULE", WITH_BOARD, "such as B36/S23, B2-a/S12 or B3/S23:T30,20"},
    [OPTION_OUTPUT] = {"output", 'o', "FILE", EVERY_COMMAND & ~WATCH,
                       "write there, in the format of its extension; .gz compresses"},
    [OPTION_TO] = {"to", 0, "grid|rle|cells|life105|life106|mc|apgcode|png|csv",
                   STEP | COUNT | BACK | EDEN | CONVERT | SOUP | RENDER, "the output's format"},
    [OPTION_JSON] = {"json", 0, NULL, STEP | COUNT | BACK | EDEN | VERIFY | INFO | IDENTIFY,
                     "print one JSON object a line"},
    [OPTION_THREADS] = {"threads", 0, "N", EVERY_COMMAND, "how many threads (default: all)"},
    [OPTION_SIMD] = {"simd", 0, "auto|scalar|sse2|avx2|avx512|neon", EVERY_COMMAND, "the instruction set"},
    [OPTION_TIME] = {"time", 0, "SECONDS", EVERY_COMMAND & ~WATCH, "stop after this long"},
    [OPTION_MEMORY] = {"memory", 0, "SIZE", EVERY_COMMAND, "use at most this much, such as 512M or 4G"},
    [OPTION_SEED] = {"seed", 0, "S", COUNT | BACK | EDEN | SOUP, "makes random choices repeatable"},
    [OPTION_CHECKPOINT] = {"checkpoint", 0, "FILE", COUNT | BACK,
                           "save work there; the same command resumes"},
    [OPTION_QUIET] = {"quiet", 'q', NULL, EVERY_COMMAND, "print no notes and no progress"},
    [OPTION_HELP] = {"help", 'h', NULL, EVERY_COMMAND, "print help"},
    [OPTION_VERSION] = {"version", 0, NULL, EVERY_COMMAND, "print the version"},
};
