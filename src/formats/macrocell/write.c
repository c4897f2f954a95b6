/* The file's root is centred on the origin, and the tree's may be anywhere, so each node of the file is a
 * window on the tree. */
#include "base/integer.h"
#include "board/tree/level.h"
#include "board/tree/window.h"
#include "formats/grid/spelling.h"
#include "formats/text/notes.h"
#include "formats/writing.h"

enum { SQUARE_LEVEL = 3, SQUARE_SIDE = 8, FIRST_SLOTS = 256, LINE_ROOM = 128 };

/* The number of a line. Its key is the line's content or, with a negative level, a window that it shows. */
typedef struct entry {
    efil_quad key;
    int32_t level;
    uint32_t number; /* 0 in a free slot */
} entry;

typedef struct macrocell {
    efil_tree_windows windows;
    efil_output *output;
    efil_job *job;
    entry *table;
    size_t slots, used, unchecked;
    uint32_t lines;
} macrocell;

static entry *find(const macrocell *file, int level, efil_quad key) {
    size_t slot = efil_quad_hash(key) + (unsigned)level * 0x9E3779B9U;
    for (;; slot++) {
        entry *found = &file->table[slot & (file->slots - 1)];
        if (!found->number || (found->level == level && !memcmp(&found->key, &key, sizeof key))) return found;
    }
}

static efil_status resize_table(macrocell *file, size_t slots) {
    entry *old = file->table, *table = efil_alloc(file->job, slots, sizeof *table);
    if (!table) return efil_failure(file->job);
    size_t old_slots = file->slots;
    file->table = table;
    file->slots = slots;
    for (size_t i = 0; i < old_slots; i++)
        if (old[i].number) *find(file, old[i].level, old[i].key) = old[i];
    efil_release(file->job, old);
    return EFIL_OK;
}

static efil_status remember(macrocell *file, entry *slot, entry known) {
    *slot = known;
    return ++file->used > file->slots / 4 * 3 ? resize_table(file, 2 * file->slots) : EFIL_OK;
}

static char *spell_square(char *at, uint64_t square) {
    for (; square; square >>= SQUARE_SIDE) {
        unsigned row = square & 0xFF;
        uint64_t text = efil_spell_byte((uint8_t)row, '.', '*');
        memcpy(at, &text, sizeof text);
        at += 31 - __builtin_clz(2 * row + 1);
        *at++ = '$';
    }
    return at;
}

static char *spell_branch(char *at, int level, efil_quad numbers) {
    at = efil_put_decimal(at, level);
    for (int corner = 0; corner < 4; corner++) {
        *at++ = ' ';
        at = efil_put_decimal(at, numbers.child[corner]);
    }
    return at;
}

/* Writes a line unless it has been written. An 8x8 square's content is its 64 cells. */
static efil_status write_line(macrocell *file, int level, efil_quad content, uint32_t *number) {
    *number = 0;
    if (efil_quad_is_empty(content)) return EFIL_OK;
    entry *slot = find(file, level, content);
    if ((*number = slot->number)) return EFIL_OK;
    if (file->lines == UINT32_MAX - 1)
        return efil_fail(file->job, EFIL_BAD_INPUT, "there are 2^32 nodes or more");
    char *at = efil_output_reserve(file->output, LINE_ROOM);
    at = level == SQUARE_LEVEL ? spell_square(at, content.child[0] | (uint64_t)content.child[1] << 32)
                               : spell_branch(at, level, content);
    *at++ = '\n';
    file->output->at = at;
    *number = ++file->lines;
    EFIL_TRY(efil_writing_pace(&file->unchecked, LINE_ROOM, file->output, file->job));
    return remember(file, slot, (entry){content, level, *number});
}

/* Writes the square of that level whose top-left is bit x of rows[0]. */
static efil_status write_cells(macrocell *file, int level, const uint32_t *rows, int x, uint32_t *number) {
    efil_quad content = {0};
    int half = 1 << (level - 1);
    if (level == SQUARE_LEVEL)
        for (int y = 0; y < SQUARE_SIDE; y++)
            content.child[y / 4] |= (rows[y] >> x & 0xFF) << y % 4 * SQUARE_SIDE;
    for (int corner = 0; corner < 4 && level > SQUARE_LEVEL; corner++)
        EFIL_TRY(write_cells(file, level - 1, rows + corner / 2 * half, x + corner % 2 * half,
                             &content.child[corner]));
    return write_line(file, level, content, number);
}

static efil_status write_window(macrocell *file, int level, efil_quad square, uint32_t *number) {
    const uint32_t known_empty = UINT32_MAX;
    *number = efil_quad_is_empty(square) ? known_empty : find(file, -level, square)->number;
    if (!*number) {
        if (level == EFIL_LEAF_LEVEL) {
            efil_leaf cells = efil_tree_leaf_window(&file->windows, square);
            EFIL_TRY(write_cells(file, level, cells.rows, 0, number));
        } else {
            efil_quad content;
            for (int quarter = 0; quarter < 4; quarter++)
                EFIL_TRY(write_window(file, level - 1,
                                      efil_tree_quarter_window(&file->windows, level, square, quarter),
                                      &content.child[quarter]));
            EFIL_TRY(write_line(file, level, content, number));
        }
        return remember(file, find(file, -level, square),
                        (entry){square, -level, *number ? *number : known_empty});
    }
    if (*number == known_empty) *number = 0;
    return EFIL_OK;
}

/* The lowest level, from `level` on, whose centred square reaches from `start` for `size`. */
static int level_to_hold(int level, efil_int start, const efil_int *size) {
    efil_int end = efil_int_add(&start, size), minus_one = efil_int_of(-1);
    const efil_int cells[] = {start, efil_int_add(&end, &minus_one)};
    for (int i = 0; i < 2; i++) {
        efil_int distance =
            efil_int_sign(&cells[i]) < 0 ? efil_int_subtract(&minus_one, &cells[i]) : cells[i];
        int needed = (int)efil_int_bit_length(&distance) + 1;
        if (needed > level) level = needed;
    }
    return level;
}

/* `centre` is where the south-east quarter of the file's root begins, in the tree's coordinates. */
static efil_status write_tree(macrocell *file, const efil_tree *tree, int root_level,
                              const efil_int centre[2]) {
    efil_int half = efil_int_power_of_two((unsigned)root_level - 1);
    efil_int left = efil_int_subtract(&centre[0], &half), top = efil_int_subtract(&centre[1], &half);
    /* The two roots overlap, so a window of the higher one's level starts within a side of the tree's. */
    int level = tree->level > root_level ? tree->level : root_level;
    efil_quad square = efil_tree_first_window(tree, level, &left, &top, &file->windows);
    for (; level > root_level; level--)
        square = efil_tree_quarter_window(&file->windows, level, square, EFIL_NW);
    uint32_t root;
    EFIL_TRY(resize_table(file, FIRST_SLOTS));
    return write_window(file, level, square, &root);
}

static void write_head(const efil_board *board, efil_output *output) {
    char generation[EFIL_INT_TEXT_SIZE];
    efil_writing_begin(output);
    efil_output_put_text(output, "[M2] (efil " EFIL_VERSION ")\n#R ");
    efil_writing_put_rule(board, output);
    efil_output_put_byte(output, '\n');
    if (efil_int_sign(&board->generation))
        efil_output_print(output, "#G %s\n", efil_int_format(&board->generation, generation));
    efil_notes_write(board, EFIL_FORMAT_MACROCELL, "#C Name: ", "#C Author: ", "#C ", output);
}

efil_status efil_write_macrocell(const efil_board *board, efil_output *output, efil_job *job) {
    efil_box box;
    EFIL_TRY(efil_board_tally(board, job, NULL, &box));
    int64_t right, down;
    efil_writing_shift(board, &right, &down);
    const efil_int centre[2] = {efil_int_of(-right), efil_int_of(1 - down)};
    int level = level_to_hold(EFIL_LEAF_LEVEL, efil_int_subtract(&box.left, &centre[0]), &box.width);
    level = level_to_hold(level, efil_int_subtract(&box.top, &centre[1]), &box.height);
    if (level > EFIL_TREE_MAX_LEVEL)
        return efil_fail(job, EFIL_BAD_INPUT, "the pattern is past the limit of %d levels",
                         EFIL_TREE_MAX_LEVEL);
    write_head(board, output);
    if (!efil_int_sign(&box.width)) {
        /* With no nodes, the file would look cut off. */
        efil_output_put_text(output, "4 0 0 0 0\n");
        return EFIL_OK;
    }
    efil_tree *made = NULL;
    if (!board->tree)
        EFIL_TRY(efil_tree_from_bitmap(&board->cells, board->frame.left, board->frame.top, job, &made));
    macrocell file = {.output = output, .job = job};
    efil_status status = write_tree(&file, board->tree ? board->tree : made, level, centre);
    efil_release(job, file.table);
    efil_tree_free(made, job);
    return status;
}
