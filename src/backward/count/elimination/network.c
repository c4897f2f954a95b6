#include "backward/count/elimination/network.h"

#include "backward/count/strips/strips.h"
#include "base/array.h"
#include "board/rule.h"
#include "solve/spacetime.h"

#include <string.h>

/* Of a cell that no filter sees. */
static const float USUAL_ENTROPY = 0.9F;

/* The indices of one word of a table that have this bit set. */
static uint64_t indices_with(int bit, size_t word) {
    return bit < 6 ? ~efil_windows_without(bit) : -(uint64_t)(word >> (bit - 6) & 1);
}

void efil_constraint_ignore(uint64_t *table, int bits, int bit) {
    size_t words = efil_constraint_words(bits);
    if (bit < 6) {
        uint64_t without = efil_windows_without(bit);
        for (size_t i = 0; i < (words & ~(size_t)7); i++)
            table[i] |= (table[i] >> (1 << bit) & without) | (table[i] & without) << (1 << bit);
        return;
    }
    for (size_t run = (size_t)1 << (bit - 6), start = 0; start < words; start += 2 * run)
        for (size_t i = start; i < start + run; i++) table[i] = table[i + run] |= table[i];
}

void efil_constraint_bring_first(uint64_t *table, int bits, int bit) {
    size_t words = efil_constraint_words(bits), run = bit < 6 ? 0 : (size_t)1 << (bit - 6);
    int distance = bit < 6 ? (1 << bit) - 1 : 0;
    uint64_t odd = indices_with(0, 0);
    for (size_t i = 0; i < words && bit; i++) {
        if (i & run) continue;
        uint64_t other = run ? table[i + run] << 1 : table[i] >> distance,
                 differing = (table[i] ^ other) & odd & ~indices_with(bit, i);
        table[i] ^= differing;
        table[i + run] ^= run ? differing >> 1 : differing << distance;
    }
}

uint64_t *efil_network_add(efil_network *network, int bits, const int32_t *scope, efil_job *job) {
    size_t first = network->table_words, words = efil_constraint_words(bits);
    assert(words % 8 == 0 && bits <= EFIL_MOST_SCOPE);
    if (EFIL_RESERVE(network->tables, network->table_capacity, first + words, job) != EFIL_OK ||
        EFIL_RESERVE(network->constraints, network->constraint_capacity, network->constraint_count + 1,
                     job) != EFIL_OK)
        return NULL;
    efil_constraint *added = &network->constraints[network->constraint_count++];
    *added = (efil_constraint){.bits = bits, .table = first};
    memcpy(added->scope, scope, (size_t)bits * sizeof *scope);
    network->table_words += words;
    return memset(network->tables + first, 0, words * sizeof *network->tables);
}

void efil_network_simplify_last(efil_network *network) {
    efil_constraint *last = &network->constraints[network->constraint_count - 1];
    uint64_t *table = network->tables + last->table, any = 0;
    size_t words = efil_constraint_words(last->bits);
    for (int bit = 0; bit < last->bits; bit++) {
        int first = 0;
        while (last->scope[first] != last->scope[bit]) first++;
        bool dead = last->scope[bit] == EFIL_NO_VARIABLE;
        if (!dead && first == bit) continue;
        for (size_t i = 0; i < words; i++)
            table[i] &= ~(indices_with(bit, i) ^ (dead ? 0 : indices_with(first, i)));
        efil_constraint_ignore(table, last->bits, bit);
        last->scope[bit] = EFIL_NO_VARIABLE;
    }
    for (size_t i = 0; i < words; i++) any |= table[i];
    network->unsolvable |= !any;
}

efil_status efil_network_index(efil_network *network, efil_job *job) {
    efil_release(job, network->uses);
    network->uses = efil_alloc(job, network->constraint_count + 1, EFIL_MOST_SCOPE * sizeof *network->uses);
    if (!network->uses) return efil_failure(job);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0, next = 0; i < network->variable_count; i++) {
            efil_variable *variable = &network->variables[i];
            variable->first_use = next;
            next += variable->use_count;
            variable->use_count = 0;
        }
        for (uint32_t i = 0; i < network->constraint_count; i++)
            for (int bit = 0; bit < network->constraints[i].bits; bit++) {
                if (network->constraints[i].scope[bit] == EFIL_NO_VARIABLE) continue;
                efil_variable *variable = &network->variables[network->constraints[i].scope[bit]];
                if (pass) network->uses[variable->first_use + variable->use_count] = i;
                variable->use_count++;
            }
    }
    return EFIL_OK;
}

/* `numbers` gets the variable of each of the space-time's cells. */
static efil_status number_cells(efil_network *network, const efil_spacetime *past, int32_t *numbers,
                                efil_job *job) {
    size_t places = (size_t)(past->steps * (past->area.width + 2) * (past->area.height + 2));
    for (size_t i = 0; i < places; i++) numbers[past->places[i]] = past->places[i] != EFIL_DEAD_CELL;
    network->variables = efil_alloc(job, (size_t)past->live_cell, sizeof *network->variables);
    if (!network->variables) return efil_failure(job);
    for (int32_t cell = 0; cell <= past->live_cell; cell++) {
        bool is_used = numbers[cell];
        numbers[cell] = is_used ? (int32_t)network->variable_count : EFIL_NO_VARIABLE;
        if (!is_used) continue;
        efil_spot spot = efil_spacetime_spot_of(past, cell);
        network->variables[network->variable_count++] =
            (efil_variable){spot.x, spot.y, .entropy = USUAL_ENTROPY};
    }
    return EFIL_OK;
}

static efil_status add_gate(efil_network *network, const efil_spacetime *past, const int32_t *numbers,
                            efil_spot spot, efil_job *job) {
    int32_t cells[EFIL_GATE_LITERALS], scope[EFIL_GATE_LITERALS];
    if (!efil_spacetime_gate(past, spot, cells)) return EFIL_OK;
    for (int bit = 0; bit < EFIL_GATE_LITERALS; bit++) scope[bit] = numbers[cells[bit]];
    uint64_t *table = efil_network_add(network, EFIL_GATE_LITERALS, scope, job);
    if (!table) return efil_failure(job);
    /* A bit with no variable is dead, so a result that must be live is turned round. */
    bool inverted = cells[EFIL_GATE_RESULT] == past->live_cell;
    for (unsigned around = 0; around < EFIL_NEIGHBOURHOODS; around++) {
        unsigned index = around | (unsigned)(efil_rule_next(&past->rule, around) != inverted)
                                      << EFIL_GATE_RESULT;
        table[index / 64] |= 1ULL << index % 64;
    }
    efil_network_simplify_last(network);
    network->gate_count++;
    return EFIL_OK;
}

static efil_status read_spacetime(efil_network *network, const efil_spacetime *past, int32_t *numbers,
                                  efil_job *job) {
    network->width = (int32_t)past->area.width;
    network->height = (int32_t)past->area.height;
    EFIL_TRY(number_cells(network, past, numbers, job));
    for (efil_spot spot = {0}; spot.step < past->steps; spot.step++)
        for (spot.y = 0; spot.y < network->height; spot.y++)
            for (spot.x = 0; spot.x < network->width; spot.x++)
                EFIL_TRY(add_gate(network, past, numbers, spot, job));
    efil_rect parent = network->last_step.parent;
    int32_t *next = network->of_parent =
        efil_alloc(job, efil_problem_variables(&network->last_step) + 1, sizeof *network->of_parent);
    if (!next) return efil_failure(job);
    for (int64_t y = parent.top - past->area.top; y < parent.top - past->area.top + parent.height; y++)
        for (int64_t x = 0; x < parent.width; x++)
            *next++ = numbers[1 + y * network->width + x + parent.left - past->area.left];
    for (const int32_t *cell = network->of_parent; cell < next; cell++)
        if (*cell != EFIL_NO_VARIABLE) network->variables[*cell].is_parent = true;
    return efil_network_index(network, job);
}

efil_status efil_network_init(efil_network *network, const efil_board *board, int steps, int64_t margin,
                              efil_job *job) {
    *network = (efil_network){.wraps = board->topology.surface == EFIL_TORUS};
    EFIL_TRY(efil_problem_of_board(&network->last_step, board, margin + steps - 1, job));
    efil_rect last = network->last_step.parent;
    if (board->topology.surface == EFIL_PATCH) last = efil_rect_grown(last, steps - 1);
    if ((double)last.width * (double)last.height * steps > EFIL_MOST_NETWORK_CELLS)
        return efil_fail(job, EFIL_OUT_OF_REACH,
                         "counting several generations back needs at most %d cells in them all",
                         EFIL_MOST_NETWORK_CELLS);
    efil_spacetime past;
    efil_status status = efil_spacetime_init(&past, board, steps, margin, job);
    int32_t *numbers =
        status == EFIL_OK ? efil_alloc(job, (size_t)past.live_cell + 1, sizeof *numbers) : NULL;
    status = numbers ? read_spacetime(network, &past, numbers, job) : efil_failure(job);
    efil_release(job, numbers);
    efil_spacetime_free(&past, job);
    return status;
}

void efil_network_free(efil_network *network, efil_job *job) {
    efil_release(job, network->variables);
    efil_release(job, network->constraints);
    efil_release(job, network->tables);
    efil_release(job, network->uses);
    efil_release(job, network->of_parent);
    efil_problem_free(&network->last_step, job);
    *network = (efil_network){0};
}
