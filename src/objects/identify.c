/* The pattern is run, and at ever longer intervals a proof is sought that it has settled (settling.h). The
 * proof's objects, run backwards along their cycles, are then compared with the real past to find when that
 * began. With no proof, its growth is looked into (growth.h). */
#include "objects/settling.h"

#include "base/integer.h"
#include "board/rule.h"
#include "objects/growth.h"

#include <efil/objects.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Time for the last ships to be islands of their own, and the longest period tried before anything is run. */
enum { PARTING_TIME = 2048, FIRST_PATIENCE = 256 };
/* A grid's pattern may explode on the plane, so it is followed there only this far. */
enum { LONGEST_PERIOD_OFF_GRID = 4096 };

/* A population this far above its record is still growing, and not worth an attempt at a proof. */
static const double GROWTH_FACTOR = 1.1, GROWTH_CELLS = 50;

static const uint64_t LONGEST_PERIOD = (uint64_t)1 << 53;

typedef struct inquiry {
    const efil_board *board;
    efil_job *job; /* a branch, so that the engines' progress is not shown as the whole's */
    uint64_t limit;
    bool limits_growth;
    efil_runner runner, other;
    efil_board *unsettled; /* the latest generation known to be unsettled */
    efil_settling proof;
    uint64_t proved_at;
    efil_bytes code;
    efil_trend trend;
    efil_growth growth;
    efil_separator separator;
} inquiry;

static efil_status give_up(const inquiry *asked, uint64_t population) {
    return efil_fail(asked->job, EFIL_OUT_OF_REACH,
                     "not settled within %" PRIu64 " generations: the population is %" PRIu64
                     " at generation %" PRIu64,
                     efil_min(asked->runner.age, asked->limit), population, asked->runner.age);
}

static efil_patience patience_at(uint64_t age, uint64_t limit) {
    uint64_t short_period = FIRST_PATIENCE + age / 32, whole = FIRST_PATIENCE + age;
    if (age >= limit) return (efil_patience){short_period, limit, limit};
    return (efil_patience){short_period, efil_min(short_period, limit), efil_min(whole, limit)};
}

/* A pattern that is far larger than it has ever been gets no proof, so that growing ones cost only their run.
 */
static efil_status run_until_proof(inquiry *asked) {
    efil_outline now;
    EFIL_TRY(efil_runner_start(&asked->runner, asked->board, asked->job));
    EFIL_TRY(efil_runner_reach(&asked->runner, 0, asked->job, &now));
    double record = (double)now.population, too_many = EFIL_MOST_GROWTH * record + EFIL_EXTRA_CELLS;
    for (uint64_t age = 0, earlier = 0; earlier < asked->limit + PARTING_TIME;
         earlier = age, age += (age / 2 + 128) / 8 * 8) {
        asked->proved_at = age;
        EFIL_TRY(efil_runner_reach(&asked->runner, age, asked->job, &now));
        if (efil_report(asked->job->parent, "identifying",
                        (double)earlier / (double)(asked->limit + PARTING_TIME)) != EFIL_OK)
            return efil_check(asked->job);
        efil_trend_add(&asked->trend, (efil_sample){age, now.population});
        if (asked->limits_growth && (double)now.population > too_many) break;
        bool growing = (double)now.population > GROWTH_FACTOR * record + GROWTH_CELLS;
        if ((double)now.population > record) record = (double)now.population;
        if (growing) continue;
        EFIL_TRY(efil_runner_store(&asked->runner, asked->job));
        EFIL_TRY(efil_prove_settling(asked->runner.board, now.box, patience_at(age, asked->limit), asked->job,
                                     &asked->proof));
        if (asked->proof.count) return EFIL_OK;
    }
    return EFIL_OK;
}

/* Which phase an object has at an age up to the proof's, and how many whole periods before it. */
static uint64_t phase_at(const inquiry *asked, const efil_object *object, uint64_t age, int64_t *periods) {
    uint64_t before = asked->proved_at - age, period = object->cycle.period;
    *periods = (int64_t)((before + period - 1) / period);
    return (uint64_t)*periods * period - before;
}

/* Whether the runner's cells, at `age`, are just the proof's objects. */
static efil_status has_settled(inquiry *asked, uint64_t age, uint64_t population, bool *settled) {
    *settled = true;
    for (size_t i = 0; i < asked->proof.count && *settled; i++) {
        const efil_object *object = &asked->proof.objects[i];
        efil_outline outline;
        int64_t periods;
        EFIL_TRY(efil_runner_start(&asked->other, object->board, asked->job));
        EFIL_TRY(
            efil_runner_reach(&asked->other, phase_at(asked, object, age, &periods), asked->job, &outline));
        EFIL_TRY(efil_runner_store(&asked->other, asked->job));
        *settled = efil_board_covers(asked->runner.board, asked->other.board, outline.box,
                                     -periods * object->cycle.dx, -periods * object->cycle.dy);
        population -= outline.population;
    }
    *settled &= !population;
    return EFIL_OK;
}

/* Bisects for an age, from `first` on, that is settled when the one before it is not. */
static efil_status bisect(inquiry *asked, uint64_t first, uint64_t *settled_at) {
    const efil_board *start = asked->board;
    uint64_t start_age = 0, last = asked->proved_at;
    for (uint64_t age = first; first < last; age = first + (last - first) / 2) {
        efil_outline outline;
        bool settled;
        EFIL_TRY(efil_runner_start(&asked->runner, start, asked->job));
        EFIL_TRY(efil_runner_reach(&asked->runner, age - start_age, asked->job, &outline));
        EFIL_TRY(efil_runner_store(&asked->runner, asked->job));
        EFIL_TRY(has_settled(asked, age, outline.population, &settled));
        if (settled) {
            last = age;
            continue;
        }
        efil_board_release(asked->unsettled, asked->job);
        start = asked->unsettled = efil_board_clone(asked->runner.board, asked->job);
        if (!start) return efil_failure(asked->job);
        start_age = age;
        first = age + 1;
    }
    *settled_at = last;
    return EFIL_OK;
}

/* A ship can pass so near something that sparks fly, and yet both carry on as before. This finds the age
 * after the last such event from `first` on, or 0, by the population. */
static efil_status find_last_spark(inquiry *asked, uint64_t first, uint64_t *calm_from) {
    *calm_from = 0;
    EFIL_TRY(efil_runner_start(&asked->runner, asked->board, asked->job));
    for (uint64_t age = first; (double)age <= (double)asked->proved_at - asked->proof.parted; age++) {
        efil_outline outline;
        int64_t periods;
        EFIL_TRY(efil_runner_reach(&asked->runner, age, asked->job, &outline));
        for (const efil_object *object = asked->proof.objects;
             object < asked->proof.objects + asked->proof.count; object++)
            outline.population -= object->populations[phase_at(asked, object, age, &periods)];
        if (outline.population) *calm_from = age + 1;
    }
    return EFIL_OK;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The cycle of the whole pattern, which it has if all of its objects keep the same pace. */
static efil_cycle joint_cycle(const efil_settling *proof) {
    size_t first = proof->count > 1 && !proof->objects->populations[0];
    efil_cycle joint = proof->objects[first].cycle;
    for (size_t i = first + 1; i < proof->count; i++) {
        efil_cycle own = proof->objects[i].cycle;
        uint64_t divisor = common_divisor(joint.period, own.period);
        if (!joint.period || !divisor || own.period / divisor > LONGEST_PERIOD / joint.period)
            return (efil_cycle){0};
        int64_t rounds = (int64_t)(own.period / divisor), own_rounds = (int64_t)(joint.period / divisor);
        joint = (efil_cycle){joint.period * (uint64_t)rounds, joint.dx * rounds, joint.dy * rounds};
        if (joint.dx != own.dx * own_rounds || joint.dy != own.dy * own_rounds) return (efil_cycle){0};
    }
    return joint;
}

/* A code describes a pattern on the plane, so one on a finite grid gets it only if it has the same cycle
 * there. */
static efil_status find_apgcode(inquiry *asked, efil_rect box, efil_identity *identity) {
    efil_board on_plane = *asked->board;
    on_plane.topology = (efil_topology){.surface = EFIL_PLANE};
    on_plane.has_frame = !on_plane.tree; /* a grid may be far larger than its cells */
    if (asked->board->topology.surface != EFIL_PLANE) {
        efil_cycle cycle = {0};
        uint64_t patience = efil_min(identity->period, (uint64_t)LONGEST_PERIOD_OFF_GRID);
        if (!efil_rule_next(&on_plane.rule, 0))
            EFIL_TRY(efil_find_cycle(&on_plane, patience, asked->job, &cycle));
        if (cycle.period != identity->period || efil_cycle_moves(cycle)) return EFIL_OK;
    }
    efil_cycle cycle = {identity->period, identity->dx, identity->dy};
    EFIL_TRY(efil_name_board(&asked->separator.catalogue.alone, &on_plane, box, cycle, identity->population,
                             asked->job, &asked->code));
    identity->apgcode = asked->code.data;
    asked->code = (efil_bytes){0};
    return EFIL_OK;
}

static int compare_emissions(const void *first, const void *second) {
    const efil_emission *a = first, *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->apgcode, b->apgcode);
}

/* The list and its texts are one block. */
static efil_status list_emissions(const inquiry *asked, efil_identity *identity) {
    const efil_object_table *objects = &asked->separator.catalogue.objects;
    const efil_growth *growth = &asked->growth;
    if (!growth->emitted) return EFIL_OK;
    identity->emits =
        efil_alloc(asked->job, growth->object_count * sizeof *identity->emits + objects->codes.size, 1);
    if (!identity->emits) return efil_failure(asked->job);
    char *codes = (char *)(identity->emits + growth->object_count);
    if (objects->codes.size) memcpy(codes, objects->codes.data, objects->codes.size);
    for (size_t i = 0; i < growth->object_count; i++)
        if (growth->emitted[i])
            identity->emits[identity->emit_count++] =
                (efil_emission){codes + objects->entries[i].code, growth->emitted[i]};
    qsort(identity->emits, identity->emit_count, sizeof *identity->emits, compare_emissions);
    return EFIL_OK;
}

static efil_status identify_growth(inquiry *asked, efil_identity *identity) {
    const efil_growth *growth = &asked->growth;
    EFIL_TRY(efil_observe_growth(asked->board, &asked->trend, EFIL_LONGEST_WATCH, &asked->separator,
                                 asked->job, &asked->growth));
    if (!growth->observed) return give_up(asked, asked->trend.latest.population);
    efil_int age = efil_int_of_unsigned(growth->from.age);
    *identity =
        (efil_identity){.kind = growth->kind,
                        .period = growth->engine.period ? growth->engine.period : growth->population_period,
                        .dx = growth->engine.dx,
                        .dy = growth->engine.dy,
                        .generation = efil_int_add(&asked->board->generation, &age),
                        .population = growth->from.population};
    return list_emissions(asked, identity);
}

static efil_status identify(inquiry *asked, efil_identity *identity) {
    uint64_t settled_at, calm_from;
    efil_outline outline;
    EFIL_TRY(run_until_proof(asked));
    if (!asked->proof.count) return identify_growth(asked, identity);
    EFIL_TRY(bisect(asked, 0, &settled_at));
    EFIL_TRY(find_last_spark(asked, settled_at, &calm_from));
    if (calm_from) EFIL_TRY(bisect(asked, calm_from, &settled_at));
    EFIL_TRY(efil_runner_start(&asked->runner, asked->board, asked->job));
    EFIL_TRY(efil_runner_reach(&asked->runner, settled_at, asked->job, &outline));
    if (settled_at > asked->limit) return give_up(asked, outline.population);

    efil_cycle joint = joint_cycle(&asked->proof), cycle = joint.period ? joint : asked->proof.objects->cycle;
    efil_int age = efil_int_of_unsigned(settled_at);
    *identity = (efil_identity){.proved = true,
                                .period = cycle.period,
                                .dx = cycle.dx,
                                .dy = cycle.dy,
                                .population = outline.population,
                                .generation = efil_int_add(&asked->board->generation, &age)};
    if (settled_at || !joint.period) {
        identity->kind = outline.population || cycle.period > 1 ? EFIL_SETTLES : EFIL_DIES;
        return EFIL_OK;
    }
    identity->kind = efil_cycle_moves(cycle) ? EFIL_SPACESHIP
                     : cycle.period > 1      ? EFIL_OSCILLATOR
                     : outline.population    ? EFIL_STILL_LIFE
                                             : EFIL_EMPTY;
    return find_apgcode(asked, outline.box, identity);
}

efil_status efil_identify(const efil_board *board, uint64_t generations, const efil_budget *budget,
                          efil_identity *identity, efil_error *error) {
    efil_job job, branch;
    efil_error cause;
    EFIL_TRY(efil_job_start(&job, budget, error));
    efil_job_branch(&branch, &job, 0, 0, 0, &cause);
    inquiry asked = {.board = board, .job = &branch, .limits_growth = !generations};
    asked.limit = efil_settling_limit(generations);
    efil_separator_init(&asked.separator, &board->rule);
    efil_status status = identify(&asked, identity);
    efil_separator_free(&asked.separator, &branch);
    efil_growth_free(&asked.growth, &branch);
    efil_runner_end(&asked.runner, &branch);
    efil_runner_end(&asked.other, &branch);
    efil_board_release(asked.unsettled, &branch);
    efil_settling_free(&asked.proof, &branch);
    efil_bytes_free(&asked.code, &branch);
    return status == EFIL_OK ? EFIL_OK : efil_job_adopt(&branch);
}

void efil_identity_free(efil_identity *identity) {
    efil_release(NULL, identity->apgcode);
    efil_release(NULL, identity->emits);
    identity->apgcode = NULL;
    identity->emits = NULL;
    identity->emit_count = 0;
}

const char *efil_kind_name(efil_kind kind) {
    static const char *const names[] = {"empty",
                                        "still life",
                                        "oscillator",
                                        "spaceship",
                                        "dies",
                                        "settles",
                                        "gun",
                                        "puffer",
                                        "rake",
                                        "linear growth",
                                        "faster than linear growth"};
    return (unsigned)kind <= EFIL_FASTER_GROWTH ? names[kind] : "unknown";
}
