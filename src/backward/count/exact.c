/* The parts of a count are disjoint sets of parents, so their counts add. A lattice that closes is cut by its
 * starts, and one with pins by their values. Any other is one part, which is saved as it goes and whose steps
 * the threads and the ranks share. A version 1 checkpoint may have it cut by a few cells of one layer. */
#include "backward/count/exact.h"

#include "backward/count/graph/trace.h"
#include "backward/count/lists/lists.h"
#include "backward/count/pins.h"
#include "backward/count/table/dense.h"
#include "backward/count/workers.h"
#include "base/minmax.h"
#include "distribute/parts.h"

#include <assert.h>
#include <efil/distribute.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* More parts balance the load and lose less to a stop, but each repeats some set-up and fills the checkpoint.
 */
enum { MOST_PARTS = 1 << 16, MOST_PARTS_WITHOUT_GRAPH = 256, PARTS_PER_SOLVER = 32 };
/* With less memory than this each, fewer pinned counts run at once. */
enum { BYTES_PER_PINNED_COUNT = 1 << 26 };
/* What a part should come to: in seconds, by the forecast, or in a graph's edges times its batches. */
static const double SECONDS_PER_PINNED_PART = 0.05;
static const double LEAST_EDGES = 1e7, MOST_EDGES = 1e9;

/* A sweep that is forecast to be shorter is not worth the ranks' messages. */
static const double LEAST_SHARED_SECONDS = 0.1;

/* Below so many seconds, searching for an order costs more than it can gain. An order must beat the rows'
 * forecast by this factor, since wider strips will still shorten that. */
static const double LEAST_FOR_AN_ORDER = 60, ORDER_MUST_GAIN = 16;

/* A checkpoint saves a plan as little-endian words. */
typedef struct plan {
    uint64_t turned;
    uint64_t layer; /* where the graph starts, or which is cut */
    uint64_t cut;   /* the cells of that layer, as a state, whose values number the parts */
    uint64_t parts;
    uint64_t first_starts[]; /* of each part, in order, if the lattice closes and has no pins */
} plan;

typedef struct counter {
    const efil_count_question *question;
    efil_elimination elimination; /* has no schedule unless it is the method */
    efil_layout own_layout;
    const efil_layout *layout;
    plan *chosen;
    bool tried_trace, is_lone_sweep;
    efil_checkpoint *checkpoint; /* if a lone part is to save its sweep there */
    efil_trace trace;            /* has no graph if that did not fit */
    efil_natural *count;
} counter;

static bool is_cut_by_starts(const efil_lattice *lattice) { return lattice->closes && !lattice->pin_count; }

/* A graph that does not fit is no failure, unless the plan needs it: lists start only from layer 0. */
static efil_status try_trace(counter *counting, size_t layer, bool needed, efil_job *job) {
    const efil_layout *layout = counting->layout;
    counting->tried_trace = true;
    if (layout->has_no_parents) return EFIL_OK;
    efil_job attempt;
    efil_error error;
    efil_job_branch(&attempt, job, 0, 0, 0, &error);
    efil_status status =
        efil_trace_init(&counting->trace, &layout->lattice, &layout->strips, layer, &attempt);
    if (status != EFIL_OK) efil_trace_free(&counting->trace, job);
    return status == EFIL_OUT_OF_MEMORY && !needed ? EFIL_OK : efil_job_adopt(&attempt);
}

/* Each part is a whole number of batches. Without a graph, they are even ranges of the upper row. */
static efil_status plan_starts(counter *counting, plan *header, efil_job *job, efil_bytes *written) {
    const efil_layout *layout = counting->layout;
    const efil_trace *trace = &counting->trace;
    EFIL_TRY(try_trace(counting, efil_graph_seam(layout), false, job));
    double batches = ceil((double)trace->start_count / EFIL_LANES), edges = trace->edges_per_batch + 1;
    double even = fmin(batches / (double)(PARTS_PER_SOLVER * efil_parts_solvers(job)), MOST_EDGES / edges);
    size_t size = EFIL_LANES * (size_t)ceil(fmax(fmax(even, LEAST_EDGES / edges), batches / MOST_PARTS));
    header->layer = trace->graph.first_layer;
    if (trace->start_count) header->parts = (trace->start_count + size - 1) / size;
    if (!trace->graph.layers && !layout->has_no_parents)
        header->parts = (uint64_t)fmin(MOST_PARTS_WITHOUT_GRAPH, exp2(layout->lattice.width));
    EFIL_TRY(efil_bytes_append(written, header, sizeof *header, job));
    for (uint64_t part = 0; part < header->parts; part++) {
        uint64_t first = part && trace->graph.layers ? efil_trace_state(trace, (size_t)part * size)
                                                     : (part << layout->lattice.width) / header->parts << 32;
        EFIL_TRY(efil_bytes_append(written, &first, sizeof first, job));
    }
    return EFIL_OK;
}

/* A board with little to tell its rows apart has symmetries, which only the sweeps of rows use. */
static bool may_gain_by_elimination(const efil_layout *layout, double seconds, efil_job *job) {
    const efil_problem *problem = layout->lattice.problem;
    return seconds > LEAST_FOR_AN_ORDER && !efil_prefers_dense(layout, efil_exact_memory(layout, job)) &&
           efil_problem_variables(problem) <= EFIL_MOST_NETWORK_CELLS &&
           efil_bitmap_population(&problem->live, job);
}

/* Keeps the elimination only if it is the quicker. Too little memory for it is no failure. */
static efil_status try_elimination(counter *counting, double rival_seconds, efil_job *job) {
    efil_job attempt;
    efil_error error;
    efil_job_branch(&attempt, job, 0, 0, 0, &error);
    efil_status status =
        efil_elimination_start(&counting->elimination, counting->question, rival_seconds, &attempt);
    if (status != EFIL_OK || counting->elimination.order.seconds >= rival_seconds)
        efil_elimination_free(&counting->elimination, job);
    return status == EFIL_OUT_OF_MEMORY ? EFIL_OK : efil_job_adopt(&attempt);
}

static efil_status choose_method(counter *counting, efil_job *job) {
    const efil_count_question *question = counting->question;
    efil_elimination *elimination = &counting->elimination;
    efil_layout *layout = &counting->own_layout;
    if (question->steps > 1) {
        EFIL_TRY(efil_elimination_start(elimination, question, INFINITY, job));
        return efil_exact_admit(elimination->order.seconds, job);
    }
    EFIL_TRY(efil_layout_start(layout, question->problem, job));
    EFIL_TRY(efil_exact_look(layout, job));
    double seconds = efil_exact_seconds(layout, efil_exact_memory(layout, job));
    if (question->board && may_gain_by_elimination(layout, seconds, job))
        EFIL_TRY(try_elimination(counting, seconds / ORDER_MUST_GAIN, job));
    if (elimination->schedule.steps) {
        efil_layout_free(layout, job);
        return efil_exact_admit(elimination->order.seconds, job);
    }
    counting->layout = layout;
    return efil_exact_commit(layout, 1, job);
}

static efil_status make_plan(void *context, efil_job *job, efil_bytes *written) {
    counter *counting = context;
    if (!counting->layout && !counting->elimination.schedule.steps) EFIL_TRY(choose_method(counting, job));
    if (!counting->layout) return efil_elimination_plan(&counting->elimination, job, written);
    const efil_layout *layout = counting->layout;
    plan header = {.turned = layout->turned, .parts = 1};
    if (is_cut_by_starts(&layout->lattice)) return plan_starts(counting, &header, job, written);
    if (layout->lattice.pin_count) {
        double wanted = efil_exact_seconds(layout, efil_memory_left(job)) / SECONDS_PER_PINNED_PART;
        header.parts = (uint64_t)fmax(1, fmin(fmin(exp2(layout->lattice.pin_count), MOST_PARTS), wanted));
    }
    return efil_bytes_append(written, &header, sizeof header, job);
}

static bool is_sound(const plan *chosen, size_t size, const efil_layout *layout) {
    const efil_lattice *lattice = &layout->lattice;
    uint64_t starts = is_cut_by_starts(lattice) ? chosen->parts : 0;
    if (chosen->turned != layout->turned || chosen->layer >= efil_lattice_layers(lattice) || !chosen->parts ||
        chosen->parts > MOST_PARTS || size != sizeof *chosen + starts * sizeof *chosen->first_starts)
        return false;
    for (size_t i = 0; i < starts; i++)
        if (i ? chosen->first_starts[i] <= chosen->first_starts[i - 1] : chosen->first_starts[i])
            return false;
    if (lattice->pin_count || lattice->closes)
        return !chosen->cut && chosen->layer < (starts && lattice->cyclic ? lattice->height - 2 : 1);
    const efil_lattice_row *lines = lattice->lines + chosen->layer;
    return !(chosen->cut & ~efil_state(lines[0].free, lines[1].free)) &&
           chosen->parts == (__uint128_t)1 << __builtin_popcountll(chosen->cut);
}

static efil_status follow_plan(void *context, const efil_bytes *written, efil_job *job, uint64_t *parts,
                               int *workers) {
    counter *counting = context;
    const efil_count_question *question = counting->question;
    if (efil_is_elimination_plan(written) && (!question || question->board))
        return efil_elimination_follow(&counting->elimination, question, written, job, parts, workers);
    if (question && question->steps > 1) return efil_count_refuse_plan(job);
    plan *chosen = counting->chosen = efil_alloc(job, sizeof *chosen + written->size, 1);
    if (!chosen) return efil_failure(job);
    if (written->size) memcpy(chosen, written->data, written->size);
    if (!counting->layout) {
        assert(question);
        counting->layout = &counting->own_layout;
        EFIL_TRY(efil_layout_start_as(&counting->own_layout, question->problem, chosen->turned, job));
        EFIL_TRY(efil_exact_get_ready(&counting->own_layout, 0, job));
    }
    const efil_layout *layout = counting->layout;
    if (!is_sound(chosen, written->size, layout)) return efil_count_refuse_plan(job);
    if (is_cut_by_starts(&layout->lattice) && !counting->tried_trace)
        EFIL_TRY(try_trace(counting, (size_t)chosen->layer, chosen->layer != 0, job));
    counting->is_lone_sweep =
        chosen->parts == 1 && efil_is_one_sweep(&layout->lattice) && !layout->has_no_parents;
    if (counting->is_lone_sweep && !(job->budget.cluster && job->budget.cluster->rank))
        counting->checkpoint = job->budget.checkpoint;
    /* A sweep shares each of its steps among the threads, and wants all the memory. */
    int most = counting->trace.workers ? counting->trace.workers : 1;
    if (layout->lattice.pin_count) most = efil_workers_within(job, BYTES_PER_PINNED_COUNT);
    *workers = efil_min(*workers, most);
    *parts = chosen->parts;
    return EFIL_OK;
}

static efil_status count_by_lists(const efil_layout *layout, efil_snapshot *snapshot, efil_peers *peers,
                                  efil_job *job, efil_natural *count) {
    efil_lattice lattice;
    EFIL_TRY(efil_lattice_copy(&layout->lattice, job, &lattice));
    efil_status status = efil_count_lists(&lattice, layout, snapshot, peers, job, count);
    efil_release(job, lattice.lines);
    return status;
}

/* The leader chooses the method. A sweep that was saved goes on by its own, whatever today's memory. */
static efil_status count_lone_sweep(const counter *counting, efil_peers *peers, efil_job *job,
                                    efil_natural *count) {
    const efil_layout *layout = counting->layout;
    size_t memory = efil_memory_of(efil_peers_count(peers), job);
    struct {
        bool saves, dense;
    } choice = {counting->checkpoint, efil_prefers_dense(layout, memory)};
    EFIL_TRY(efil_peers_broadcast(peers, &choice, sizeof choice));
    /* One peer's strips may be wider than the leader's. */
    efil_totals proofs = {.sum = layout->has_no_parents};
    EFIL_TRY(efil_peers_agree(peers, job, &proofs));
    if (proofs.sum) return EFIL_OK;
    efil_snapshot opened = {0}, *snapshot = choice.saves ? &opened : NULL;
    efil_status status = snapshot ? efil_snapshot_open(snapshot, counting->checkpoint, peers, job) : EFIL_OK;
    uint64_t kind = opened.reading ? opened.kind
                    : choice.dense ? EFIL_SNAPSHOT_OF_TABLES
                                   : EFIL_SNAPSHOT_OF_LISTS;
    if (status == EFIL_OK)
        status = kind == EFIL_SNAPSHOT_OF_TABLES
                     ? efil_count_dense(&layout->lattice, snapshot, peers, job, count)
                 : kind == EFIL_SNAPSHOT_OF_LISTS ? count_by_lists(layout, snapshot, peers, job, count)
                                                  : efil_snapshot_refuse(&opened);
    efil_snapshot_close(&opened);
    return status;
}

static efil_status count_part(const counter *counting, uint64_t part, int worker, efil_bookmark *bookmark,
                              efil_job *job, efil_natural *count) {
    if (!counting->layout)
        return efil_elimination_add_part(&counting->elimination, part, worker, bookmark, job, count);
    const plan *chosen = counting->chosen;
    assert(part < chosen->parts);
    if (counting->layout->has_no_parents) return EFIL_OK;
    if (counting->is_lone_sweep) return count_lone_sweep(counting, NULL, job, count);
    if (!is_cut_by_starts(&counting->layout->lattice))
        return efil_count_pinned(counting->layout, (efil_cut){(size_t)chosen->layer, chosen->cut}, part,
                                 chosen->parts, bookmark, job, count);
    efil_cursor cursor = {bookmark, part, chosen->first_starts[part]};
    EFIL_TRY(efil_cursor_resume(&cursor, job, count));
    uint64_t high = part + 1 < chosen->parts ? chosen->first_starts[part + 1] - 1 : UINT64_MAX;
    return counting->trace.graph.layers
               ? efil_trace_add(&counting->trace, &cursor, high, worker, job, count)
               : efil_count_start_by_start(counting->layout, &cursor, high, job, count);
}

/* A part's result is its count, as little-endian words. Frees the count. */
static efil_status write_result(efil_status status, efil_natural *count, efil_job *job, efil_bytes *result) {
    if (status == EFIL_OK) status = efil_bytes_append(result, count->limbs, efil_natural_bytes(count), job);
    efil_natural_free(count, job);
    return status;
}

static efil_status solve_from(void *context, uint64_t part, int worker, efil_bookmark *bookmark,
                              efil_job *job, efil_bytes *result) {
    efil_natural count = {0};
    return write_result(count_part(context, part, worker, bookmark, job, &count), &count, job, result);
}

static efil_status solve_part(void *context, uint64_t part, int worker, efil_job *job, efil_bytes *result) {
    return solve_from(context, part, worker, NULL, job, result);
}

/* A sweep that would not fit on one rank is forecast to be long. */
static bool wants_peers(void *context, efil_job *job) {
    const counter *counting = context;
    return counting->is_lone_sweep &&
           efil_exact_seconds(counting->layout, efil_memory_left(job)) >= LEAST_SHARED_SECONDS;
}

static efil_status solve_together(void *context, efil_peers *peers, efil_job *job, efil_bytes *result) {
    const counter *counting = context;
    efil_natural count = {0};
    if (!counting->layout) return efil_fail(job, EFIL_IO_ERROR, "the leader cut the job differently");
    return write_result(count_lone_sweep(counting, peers, job, &count), &count, job, result);
}

static efil_status collect_part(void *context, uint64_t part, const efil_bytes *result, efil_job *job) {
    const counter *counting = context;
    if (result->size % sizeof(mp_limb_t))
        return efil_fail(job, EFIL_BAD_INPUT, "the saved count of part %" PRIu64 " is damaged", part);
    return efil_natural_add_bytes(counting->count, result->data, result->size, job);
}

static void forget_plan(void *context, efil_job *job) {
    counter *counting = context;
    efil_release(job, counting->chosen);
    efil_trace_free(&counting->trace, job);
    efil_layout_free(&counting->own_layout, job);
    efil_elimination_free(&counting->elimination, job);
    *counting = (counter){.question = counting->question, .count = counting->count};
}

static efil_parts parts_of(counter *counting) {
    return (efil_parts){.stage = "counting",
                        .context = counting,
                        .plan = make_plan,
                        .prepare = follow_plan,
                        .solve = solve_part,
                        .solve_from = solve_from,
                        .collect = collect_part,
                        .forget = forget_plan,
                        .wants_peers = wants_peers,
                        .solve_together = solve_together};
}

static efil_status describe(const efil_count_question *question, efil_job *job, efil_bytes *bytes) {
    const efil_problem *problem = question->problem;
    const efil_topology *topology = &problem->topology;
    int64_t shape[] = {topology->surface, topology->shift_x,    topology->shift_y,    topology->twist_x,
                       topology->twist_y, problem->child.width, problem->child.height};
    size_t cells = problem->live.stride * (size_t)problem->live.height * sizeof(uint64_t);
    EFIL_TRY(efil_bytes_append(bytes, shape, sizeof shape, job));
    if (question->steps > 1)
        EFIL_TRY(efil_bytes_append(bytes, &(int64_t){question->steps}, sizeof(int64_t), job));
    EFIL_TRY(efil_bytes_append(bytes, problem->rule.table, sizeof problem->rule.table, job));
    EFIL_TRY(efil_bytes_append(bytes, problem->live.words, cells, job));
    return efil_bytes_append(bytes, problem->unknown.words, cells, job);
}

efil_status efil_count_exact_past(const efil_count_question *question, efil_job *job, efil_natural *count) {
    const efil_problem *problem = question->problem;
    counter counting = {.question = question, .count = count};
    efil_parts parts = parts_of(&counting);
    char rule[EFIL_RULE_TEXT_SIZE], title[2 * EFIL_RULE_TEXT_SIZE] = "";
    parts.title = title;
    efil_status status = EFIL_OK;
    if (efil_count_is_spread(job)) {
        snprintf(title, sizeof title, "count: %" PRId64 "x%" PRId64 " %s, %s, %" PRIu64 " live cells",
                 problem->parent.width, problem->parent.height, efil_surface_name(problem->topology.surface),
                 efil_rule_format(&problem->rule, rule), efil_bitmap_population(&problem->live, job));
        if (question->steps > 1)
            snprintf(title + strlen(title), sizeof title - strlen(title), ", %d generations back",
                     question->steps);
        status = describe(question, job, &parts.problem);
    }
    if (status == EFIL_OK) status = efil_parts_run(&parts, job);
    efil_bytes_free(&parts.problem, job);
    forget_plan(&counting, job);
    return status;
}

efil_status efil_count_exact(const efil_problem *problem, efil_job *job, efil_natural *count) {
    return efil_count_exact_past(&(efil_count_question){problem, .steps = 1}, job, count);
}

static efil_status count_alone(counter *counting, efil_job *job) {
    efil_job alone;
    efil_error error;
    efil_job_branch(&alone, job, 0, 0, 0, &error);
    alone.budget.checkpoint = NULL;
    alone.budget.cluster = NULL;
    efil_parts parts = parts_of(counting);
    efil_parts_run(&parts, &alone);
    forget_plan(counting, job);
    return efil_job_adopt(&alone);
}

efil_status efil_count_laid_out(const efil_layout *layout, efil_job *job, efil_natural *count) {
    return count_alone(&(counter){.layout = layout, .count = count}, job);
}

efil_status efil_count_eliminating(efil_elimination *started, efil_job *job, efil_natural *count) {
    counter counting = {.elimination = *started, .count = count};
    counting.elimination.schedule.network = &counting.elimination.network;
    *started = (efil_elimination){0};
    return count_alone(&counting, job);
}
