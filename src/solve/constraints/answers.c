/* A plan is a depth and a number of parts, and a part's result is the answers that it gave. For the rows, a
 * part is a share of the partial answers of that depth. For clause learning alone it is a case. An endless
 * system is one part. */
#include "solve/constraints/answers.h"

#include "base/minmax.h"
#include "distribute/parts.h"
#include "solve/constraints/endless.h"
#include "solve/constraints/learning.h"
#include "solve/constraints/rows/search.h"

#include <assert.h>
#include <string.h>

enum { WORK_PER_CONFLICT = 1000, WORK_TO_LOAD_GATE = 1000, WORK_PER_TURN = 1 << 17 };
/* The work before a search is cut into parts, which begin afresh. One thread gains only a measure of
 * progress. */
enum { WORK_BEFORE_SHARING = 1 << 20, WORK_BEFORE_MEASURING = 1 << 26 };
/* More parts balance the load and lose less to a stop, but each ends with its lanes half empty. */
enum {
    PARTS_PER_WORKER = 32,
    PARTS_WHEN_SAVING = 1024,
    STATES_PER_PART = 8,
    MOST_PARTS = 1 << EFIL_DEEPEST_CASE
};
/* Frontiers of more variables than these give clause learning a larger share. */
enum { ROOMY_FRONTIER = 100, VAST_FRONTIER = 200 };
static const double SHARE_IF_NARROW = 0.125, SHARE_IF_ROOMY = 1, SHARE_IF_VAST = 4;
/* A case may be hard to rule out while an answer lies in plain sight, so one turn in so many is for the
 * whole. */
enum { CONFLICTS_PER_CASE_TURN = 1 << 13, TURNS_PER_WHOLE = 4 };
enum { SOLVER_BYTES_PER_GATE = 40000 };

typedef struct searcher {
    struct team_search *team;
    efil_trail trail;
    efil_row_search rows;
    efil_learning learning;
    efil_job learning_job; /* a branch, since the rows can go on without a solver that does not fit */
    efil_error learning_error;
    double credit;      /* work that is owed to clause learning */
    uint64_t learnt;    /* work that it has had */
    efil_bytes *result; /* of the part in hand, if it is to be saved */
} searcher;

typedef struct team_search {
    efil_collector collector;
    efil_levels levels;
    efil_checkpoint *checkpoint;
    searcher *searchers;
    int workers;
    size_t memory_each;
    uint64_t depth, parts;
    bool planned; /* in this run, so that no part comes from a checkpoint */
} team_search;

static efil_status take_answer(void *context, const uint8_t *values, size_t count) {
    searcher *own = context;
    return efil_collector_offer(&own->team->collector, values, count, own->result);
}

static efil_wanted wanted_by(searcher *own, uint64_t seed) {
    efil_collector *collector = &own->team->collector;
    return (efil_wanted){collector->inquiry->seed + seed, &collector->most, take_answer, own};
}

/* ---- One thread's turns ---- */

static efil_status learn(searcher *own, efil_case part, uint64_t conflicts, bool *exhausted) {
    team_search *team = own->team;
    if (!own->learning.system) {
        efil_job_branch(&own->learning_job, &team->collector.job, 1, 0,
                        team->levels.levels ? team->memory_each : 0, &own->learning_error);
        EFIL_TRY(efil_learning_open(&own->learning, team->collector.system,
                                    wanted_by(own, (uint64_t)(own - team->searchers)), &own->learning_job));
    }
    own->learnt += conflicts * WORK_PER_CONFLICT;
    EFIL_TRY(efil_learning_run(&own->learning, part, conflicts, exhausted));
    return *exhausted && !part.depth ? efil_collector_finish(&team->collector) : EFIL_OK;
}

/* How much work clause learning gets for each unit that the rows get. */
static double learning_share(const searcher *own) {
    const team_search *team = own->team;
    int32_t frontier = team->levels.widest_frontier;
    if (efil_job_status(&own->learning_job) != EFIL_OK) return 0;
    if (frontier > ROOMY_FRONTIER) return frontier > VAST_FRONTIER ? SHARE_IF_VAST : SHARE_IF_ROOMY;
    return own == team->searchers ? SHARE_IF_NARROW : 0;
}

static efil_status take_turns(searcher *own, uint64_t until, efil_job *job, bool *exhausted) {
    while (own->rows.work + own->learnt < until) {
        EFIL_TRY(efil_row_search_run(&own->rows, own->rows.work + WORK_PER_TURN, job, exhausted));
        if (*exhausted) break;
        own->credit += learning_share(own) * WORK_PER_TURN;
        if (own->credit < WORK_PER_TURN) continue;
        if (learn(own, (efil_case){0}, (uint64_t)own->credit / WORK_PER_CONFLICT, &(bool){false}) != EFIL_OK)
            efil_learning_close(&own->learning);
        own->credit = 0;
    }
    return efil_job_status(&own->team->collector.job);
}

static efil_status learn_case(searcher *own, efil_case part, uint64_t until) {
    bool lists = own->team->collector.inquiry->aim == EFIL_EVERY_ANSWER, exhausted = false;
    for (uint64_t turn = 1; !exhausted && own->learnt < until; turn++) {
        uint64_t conflicts =
            efil_min((until - own->learnt) / WORK_PER_CONFLICT + 1, (uint64_t)CONFLICTS_PER_CASE_TURN);
        efil_status status =
            learn(own, lists || turn % TURNS_PER_WHOLE ? part : (efil_case){0}, conflicts, &exhausted);
        if (status == EFIL_OK) continue;
        efil_job_adopt(&own->learning_job);
        return status;
    }
    return EFIL_OK;
}

static void close_rows(searcher *own, efil_job *job) {
    efil_row_search_close(&own->rows, job);
    efil_trail_free(&own->trail, job);
}

static efil_status open_rows(searcher *own, efil_job *job) {
    const team_search *team = own->team;
    bool lists = team->collector.inquiry->aim == EFIL_EVERY_ANSWER;
    close_rows(own, job);
    efil_trail_init(&own->trail, team->levels.key_words, lists ? EFIL_ALLOW_ALL : EFIL_ALLOW_SMALLEST,
                    team->memory_each);
    return efil_row_search_open(&own->rows, &team->levels, &own->trail, wanted_by(own, 0), job);
}

/* ---- Parts ---- */

/* Most searches end here, on one thread. */
static efil_status try_whole(team_search *team, efil_job *job) {
    efil_inquiry *inquiry = team->collector.inquiry;
    searcher *own = team->searchers;
    bool exhausted = false, alone = team->workers == 1 && !team->checkpoint;
    uint64_t until = inquiry->work ? inquiry->work : alone ? WORK_BEFORE_MEASURING : WORK_BEFORE_SHARING;
    if (inquiry->split_at_once) return EFIL_OK;
    if (team->levels.levels) {
        EFIL_TRY(open_rows(own, job));
        EFIL_TRY(take_turns(own, until, job, &exhausted));
    } else {
        EFIL_TRY(learn_case(own, (efil_case){0}, alone && !inquiry->work ? UINT64_MAX : until));
        /* It would not find these answers again, for the parts that must save them. */
        if (team->checkpoint && inquiry->aim == EFIL_EVERY_ANSWER) efil_learning_close(&own->learning);
    }
    inquiry->gave_up = inquiry->work && !exhausted;
    return exhausted || inquiry->work ? efil_collector_finish(&team->collector) : EFIL_OK;
}

static efil_status cut_rows(team_search *team, efil_job *job) {
    searcher *own = team->searchers;
    size_t held = 1;
    EFIL_TRY(open_rows(own, job));
    for (; held && held < team->parts * STATES_PER_PART && team->depth + 1 < (uint64_t)team->levels.end;
         team->depth++)
        EFIL_TRY(efil_row_search_deepen(&own->rows, job, &held));
    team->parts = efil_min(team->parts, (uint64_t)held);
    return held ? EFIL_OK : efil_collector_finish(&team->collector);
}

static uint64_t deepest_cut(const team_search *team) {
    const efil_system *system = team->collector.system;
    if (system->cycle) return 0;
    return (uint64_t)(team->levels.levels ? team->levels.end - 1
                                          : efil_min(system->variables - 1, (int)EFIL_DEEPEST_CASE));
}

static efil_status plan(void *context, efil_job *job, efil_bytes *plan) {
    team_search *team = context;
    team->planned = true;
    team->parts = 1;
    if (!team->collector.system->cycle) {
        EFIL_TRY(try_whole(team, job));
        team->parts =
            efil_max((uint64_t)team->workers * PARTS_PER_WORKER, team->checkpoint ? PARTS_WHEN_SAVING : 1U);
        team->parts = efil_min(team->parts, (uint64_t)MOST_PARTS);
        if (team->levels.levels) EFIL_TRY(cut_rows(team, job));
    }
    if (!team->levels.levels) {
        while ((uint64_t)1 << team->depth < team->parts && team->depth < deepest_cut(team)) team->depth++;
        team->parts = (uint64_t)1 << team->depth;
    }
    EFIL_TRY(efil_pack_number(plan, team->depth, job));
    return efil_pack_number(plan, team->parts, job);
}

static efil_status prepare(void *context, const efil_bytes *plan, efil_job *job, uint64_t *count,
                           int *workers) {
    team_search *team = context;
    efil_span rest = efil_span_of(plan);
    team->depth = efil_unpack_number(&rest);
    *count = team->parts = efil_unpack_number(&rest);
    if (rest.overrun || rest.size || team->depth > deepest_cut(team) || !*count || *count > MOST_PARTS ||
        (team->levels.levels ? !team->depth && *count > 1 : *count != (uint64_t)1 << team->depth))
        return efil_fail(job, EFIL_BAD_INPUT, "the saved plan does not fit this search");
    *workers = team->workers;
    if (team->levels.levels) return EFIL_OK;
    double room = (double)efil_memory_left(job) / SOLVER_BYTES_PER_GATE /
                  (double)(team->collector.system->gate_count + 1);
    *workers = efil_job_threads_up_to(job, room / 2);
    return EFIL_OK;
}

static efil_status search_share(searcher *own, uint64_t part, efil_job *job) {
    const team_search *team = own->team;
    if (!own->rows.levels) {
        EFIL_TRY(open_rows(own, job));
        for (uint64_t depth = 0; depth < team->depth; depth++)
            EFIL_TRY(efil_row_search_deepen(&own->rows, job, &(size_t){0}));
    }
    EFIL_TRY(efil_row_search_release(&own->rows, part, team->parts, job));
    return take_turns(own, UINT64_MAX, job, &(bool){false});
}

static efil_status solve(void *context, uint64_t part, int worker, efil_job *job, efil_bytes *result) {
    team_search *team = context;
    searcher *own = &team->searchers[worker];
    if (team->collector.system->cycle)
        return efil_search_endless(&team->collector, &team->levels, team->checkpoint, result);
    own->result = team->checkpoint ? result : NULL;
    efil_status status = team->levels.levels
                             ? search_share(own, part, job)
                             : learn_case(own, (efil_case){(int)team->depth, (uint32_t)part}, UINT64_MAX);
    own->result = NULL;
    /* The part is finished only in that it has nothing smaller than this. */
    return status == EFIL_OK && team->checkpoint ? efil_collector_save_best(&team->collector, result)
                                                 : status;
}

static efil_status collect(void *context, uint64_t part, const efil_bytes *result, efil_job *job) {
    (void)part, (void)job;
    team_search *team = context;
    return team->planned ? EFIL_OK : efil_collector_restore(&team->collector, efil_span_of(result));
}

static efil_status pack_literals(efil_bytes *bytes, const efil_literal *literals, size_t count,
                                 efil_job *job) {
    for (size_t i = 0; i < count; i++) EFIL_TRY(efil_pack_number(bytes, (uint32_t)literals[i], job));
    return efil_pack_number(bytes, count, job);
}

/* The levels are in it because what was saved means nothing once they are cut otherwise. */
static efil_status describe(const team_search *team, efil_bytes *problem, efil_job *job) {
    const efil_system *system = team->collector.system;
    const efil_inquiry *inquiry = team->collector.inquiry;
    const efil_levels *levels = &team->levels;
    char rule[EFIL_RULE_TEXT_SIZE];
    efil_rule_format(&system->spacetime->rule, rule);
    EFIL_TRY(efil_pack_string(problem, (efil_span){rule, strlen(rule), false}, job));
    efil_literal facts[] = {(int32_t)inquiry->aim, inquiry->most, (int32_t)system->cycle,
                            (int32_t)system->lead, (int32_t)levels->words};
    EFIL_TRY(pack_literals(problem, facts, sizeof facts / sizeof *facts, job));
    for (size_t i = 0; i < system->gate_count; i++)
        EFIL_TRY(pack_literals(problem, system->gates[i].cells, EFIL_GATE_LITERALS, job));
    for (size_t i = 0; i < system->pair_count; i++)
        EFIL_TRY(pack_literals(problem, (efil_literal[]){system->pairs[i].a, system->pairs[i].b}, 2, job));
    for (int32_t i = 0; levels->levels && i < levels->end; i++)
        EFIL_TRY(
            pack_literals(problem, (efil_literal[]){levels->levels[i].low, levels->levels[i].end}, 2, job));
    return pack_literals(problem, system->counted, system->counted_count, job);
}

static efil_status search(team_search *team, efil_parts *parts) {
    const efil_system *system = team->collector.system;
    efil_job *job = &team->collector.job;
    if (!team->collector.inquiry->without_rows) EFIL_TRY(efil_levels_init(&team->levels, system, job));
    if (system->cycle && !team->levels.levels)
        return efil_fail(job, EFIL_OUT_OF_REACH, "this is too wide to search at any length: give a box");
    team->checkpoint = job->budget.checkpoint;
    team->workers = team->collector.inquiry->work || system->cycle ? 1 : efil_job_threads(job);
    team->memory_each = efil_memory_left(job) / 2 / (size_t)team->workers + 1;
    team->searchers = efil_alloc(job, (size_t)team->workers, sizeof *team->searchers);
    if (!team->searchers) return efil_failure(job);
    for (int i = 0; i < team->workers; i++) team->searchers[i].team = team;
    team->searchers->credit = -(double)system->gate_count * WORK_TO_LOAD_GATE;
    if (team->checkpoint) EFIL_TRY(describe(team, &parts->problem, job));
    EFIL_TRY(efil_report(job, parts->stage, -1));
    return efil_parts_run(parts, job);
}

efil_status efil_system_answer(const efil_system *system, efil_inquiry *inquiry, efil_job *job) {
    assert(!system->cycle || !inquiry->work);
    inquiry->gave_up = false;
    if (system->contradictory) return EFIL_OK;
    EFIL_TRY(efil_check(job));
    team_search team = {0};
    efil_collector_open(&team.collector, system, inquiry, job);
    efil_parts parts = {.stage = "searching",
                        .title = inquiry->title,
                        .context = &team,
                        .plan = plan,
                        .prepare = prepare,
                        .solve = solve,
                        .collect = collect};
    efil_status status = search(&team, &parts);
    efil_job *own_job = &team.collector.job;
    for (int i = 0; team.searchers && i < team.workers; i++) {
        close_rows(&team.searchers[i], own_job);
        efil_learning_close(&team.searchers[i].learning);
    }
    efil_release(own_job, team.searchers);
    efil_bytes_free(&parts.problem, own_job);
    efil_levels_free(&team.levels, own_job);
    return efil_collector_close(&team.collector, status, job);
}
